//! Works out which passages a state bars.

use crate::host::{Host, Later};
use crate::simulation::Context;
use crate::state::{Asker, Frame};

/// Bars them for the walks that are asked about next.
#[inline]
pub fn bar_passages(frame: &Frame<'_>, host: &mut Asker<'_>) -> Result<(), Later> {
    if frame.scene.task.passages.is_empty() { Ok(()) } else { bar_all(frame, host) }
}

fn bar_all(frame: &Frame<'_>, host: &mut Asker<'_>) -> Result<(), Later> {
    let (task, store) = (frame.scene.task, std::ptr::from_ref(frame.store).addr());
    let is_known =
        |it: &(usize, Vec<u64>)| !task.passages_vary || (it.0, &it.1[..]) == (store, frame.words);
    if host.memo.barred_in.as_ref().is_some_and(is_known) {
        return Ok(());
    }
    let mut barred = Vec::new();
    for (group, term) in &task.passages {
        for id in frame.scene.snapshot.passages(*group) {
            let frame = Frame { context: Context { it: Some(id), ..Context::GOAL }, ..*frame };
            frame.store.charge(30);
            barred.extend((!frame.holds(term, host)?).then_some(id));
        }
    }
    barred.sort_unstable();
    host.bar(&barred);
    host.memo.barred_in = Some((store, frame.words.into()));
    Ok(())
}

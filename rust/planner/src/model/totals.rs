//! The counts and sums that many agents ask of the same objects, each worked out once.

use std::any::Any;
use std::sync::Arc;

use parking_lot::Mutex;

use super::ObjectId;

/// No more are kept, so that looking one up stays cheaper than working it out.
const MOST: usize = 32;

/// The members, what was asked of them, and the answer.
type Total = (Arc<[ObjectId]>, Box<dyn Any + Send>, f64);

/// A clone is empty, since it is made in order to change an object.
#[derive(Debug, Default)]
pub(crate) struct Totals(Mutex<Vec<Total>>);

impl Clone for Totals {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Totals {
    #[inline]
    pub fn clear(&mut self) {
        self.0.get_mut().clear();
    }

    /// The answer to a question that reads nothing but these members' facts.
    pub fn get_or_work_out<Q: Any + Send + Clone + PartialEq, E>(
        &self,
        members: &Arc<[ObjectId]>,
        question: &Q,
        work: impl FnOnce() -> Result<f64, E>,
    ) -> Result<f64, E> {
        let is_it =
            |it: &&Total| Arc::ptr_eq(&it.0, members) && it.1.downcast_ref() == Some(question);
        if let Some(known) = self.0.lock().iter().find(is_it) {
            return Ok(known.2);
        }
        let total = work()?;
        let mut all = self.0.lock();
        if all.len() == MOST {
            all.remove(0);
        }
        all.push((members.clone(), Box::new(question.clone()), total));
        Ok(total)
    }
}

//! Saves what agents know and do, and takes it up again.
//!
//! `format` is the stored shape, `write` makes it from the state, and `restore` and `pursuit` put
//! it back. A save is checked whole before anything changes, so restoring cannot fail.

mod finder;
mod format;
mod knowledge;
mod matching;
mod migrate;
mod pursuit;
mod restore;
mod scalars;
mod tree;
mod write;

use serde::Deserialize;

use crate::host::Game;

use crate::runtime::Minds;
pub use format::SAVE_KEYS;
use format::{FORMAT, Save};

use matching::Matches;
pub use tree::{Child, Tree};

/// Why a save is refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LoadError {
    /// It is not what `save` wrote.
    #[error("the save is damaged: {0}")]
    Damaged(String),
    /// A later version wrote it.
    #[error("the save has format {0}, and this version reads format {FORMAT}. Update the addon")]
    Newer(u64),
    /// None of its nodes is there: the path of the first, and the cause or the way out.
    #[error("none of the save's nodes is here, such as \"{0:.200}\". {1}")]
    Foreign(String, String),
}

/// All that is known at and beneath the tree's root. It may be called from inside a hook.
pub fn save(
    minds: &Minds,
    game: &dyn Game,
    tree: &dyn Tree,
    with_world: bool,
) -> serde_json::Value {
    let (worlds, outer) = (tree.worlds(), tree.outer_world().filter(|_| with_world));
    let mut state = minds.state();
    state.world_mut().sweep(game);
    serde_json::to_value(write::to_save(&state, tree, &worlds, outer, with_world))
        .expect("every key is text")
}

/// Puts a save back, as a request, unless it is refused.
pub fn load(
    minds: &Minds,
    game: &dyn Game,
    tree: impl Tree + 'static,
    data: &serde_json::Value,
) -> Result<(), LoadError> {
    let save = read(data)?;
    // Any root is at ".", so that says nothing of whether the save is its own.
    let others = || save.owners().filter(|path| path.0 != ".");
    let mut matches = Matches::new(&save.siblings, &tree);
    if let Some(first) = others().next()
        && others().all(|path| matches.find(path).is_err())
    {
        let advice = "Add the nodes first, and pass the same root as to save_state";
        let why = others().find_map(|path| matches.find(path).err()?);
        return Err(LoadError::Foreign(first.to_string(), why.unwrap_or(advice.into())));
    }
    minds.request(game, move |session| restore::restore(session, &save, &tree));
    Ok(())
}

fn read(data: &serde_json::Value) -> Result<Save, LoadError> {
    let Some(format) = data.get("format") else {
        return Err(LoadError::Damaged(
            "it has no \"format\", so save_state did not make it".into(),
        ));
    };
    match u64::deserialize(format) {
        Ok(FORMAT) => {}
        Ok(1) => return read(&migrate::from_format_1(data)),
        Ok(newer) if newer > FORMAT => return Err(LoadError::Newer(newer)),
        _ => return Err(LoadError::Damaged("its \"format\" is no version number".into())),
    }
    let save: Save = serde_path_to_error::deserialize(data).map_err(|error| {
        let place = error.path().iter().next().map(|_| format!("{}: ", error.path()));
        LoadError::Damaged(format!(
            "{:.200}{:.200}",
            place.unwrap_or_default(),
            error.inner().to_string()
        ))
    })?;
    save.check().map_err(LoadError::Damaged)?;
    Ok(save)
}

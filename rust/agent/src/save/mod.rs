//! Saves what agents know and do, and takes it up again.
//!
//! `format` is the stored shape, `write` makes it from the state, and `restore` and `pursuit` put
//! it back. A save is checked whole before anything changes, so restoring cannot fail.

mod format;
mod pursuit;
mod restore;
mod scalars;
mod write;

use serde::Deserialize;

use crate::host::Game;
use crate::ids::{NodeId, WorldId};
use crate::session::Minds;
pub use format::SAVE_KEYS;
use format::{FORMAT, Save};

/// The nodes around the root of a save. Its methods run no script.
pub trait Tree {
    /// The node's path from the root: `.` for the root, and with `..` for what is not beneath it.
    /// `None` if it is gone, or in another tree.
    fn path_to(&self, node: NodeId) -> Option<String>;

    /// The node at such a path, and its name.
    fn find(&self, path: &str) -> Option<(NodeId, String)>;

    /// The worlds at or beneath the root. Only this method may touch the state.
    fn worlds(&self) -> Vec<(NodeId, WorldId)>;
}

/// Why a save is refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LoadError {
    /// It is not what `save` wrote.
    #[error("the save is damaged: {0}")]
    Damaged(String),
    /// A later version wrote it.
    #[error("the save has format {0}, and this version reads format {FORMAT}. Update the addon")]
    Newer(u64),
    /// None of its nodes is there. This is the path of the first.
    #[error(
        "none of the save's nodes is here, such as \"{0}\". Add the nodes first, and pass the same \
        root as to save_state"
    )]
    Foreign(String),
}

impl Minds {
    /// All that is known at and beneath the tree's root. It may be called from inside a hook.
    pub fn save(&self, game: &dyn Game, tree: &dyn Tree) -> serde_json::Value {
        let worlds = tree.worlds();
        let mut state = self.state();
        state.sweep(game);
        serde_json::to_value(state.to_save(tree, &worlds)).expect("every key is text")
    }

    /// Puts a save back, as a request, unless it is refused.
    pub fn load(
        &self,
        game: &dyn Game,
        tree: impl Tree + 'static,
        data: &serde_json::Value,
    ) -> Result<(), LoadError> {
        let save = read(data)?;
        // Any root is at ".", so that says nothing of whether the save is its own.
        let others = || save.owners().filter(|path| path.0 != ".");
        if let Some(first) = others().next()
            && others().all(|path| tree.find(path).is_none())
        {
            return Err(LoadError::Foreign(first.to_string()));
        }
        self.request(game, move |session| session.restore(&save, &tree));
        Ok(())
    }
}

fn read(data: &serde_json::Value) -> Result<Save, LoadError> {
    let Some(format) = data.get("format") else {
        return Err(LoadError::Damaged(
            "it has no \"format\", so save_state did not make it".into(),
        ));
    };
    match u64::deserialize(format) {
        Ok(FORMAT) => {}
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

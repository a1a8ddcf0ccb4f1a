//! The counts and sums that many agents ask of the same objects, each worked out once.

use std::any::Any;
use std::sync::Arc;

use parking_lot::Mutex;

use super::{Name, ObjectId};

/// No more are kept, so that looking one up stays cheaper than working it out.
const MOST: usize = 32;

#[derive(Debug)]
struct Total {
    members: Arc<[ObjectId]>,
    question: Box<dyn Any + Send + Sync>,
    /// The facts that the question reads.
    reads: Vec<Name>,
    answer: f64,
}

/// What a write to an object may change.
#[derive(Clone, Copy, Debug)]
pub enum Edit {
    /// Anything about it.
    Whole,
    /// This fact alone.
    Fact(Name),
    /// Where it is, and not whether it is in the game.
    Place,
}

#[derive(Debug, Default)]
pub(crate) struct Totals(Mutex<Vec<Arc<Total>>>);

impl Clone for Totals {
    fn clone(&self) -> Self {
        Self(Mutex::new(self.0.lock().clone()))
    }
}

impl Totals {
    /// Forgets the answers that an edit may change.
    #[inline]
    pub fn forget(&mut self, edit: Edit) {
        match edit {
            Edit::Whole => self.0.get_mut().clear(),
            Edit::Fact(name) => self.0.get_mut().retain(|it| !it.reads.contains(&name)),
            Edit::Place => {}
        }
    }

    /// The answer to a question that reads nothing but these facts of these members.
    pub fn get_or_work_out<Q: Any + Send + Sync + Clone + PartialEq, E>(
        &self,
        members: &Arc<[ObjectId]>,
        (question, reads): (&Q, impl FnOnce() -> Vec<Name>),
        work: impl FnOnce() -> Result<f64, E>,
    ) -> Result<f64, E> {
        let is_it = |it: &&Arc<Total>| {
            Arc::ptr_eq(&it.members, members) && it.question.downcast_ref() == Some(question)
        };
        if let Some(known) = self.0.lock().iter().find(is_it) {
            return Ok(known.answer);
        }
        let answer = work()?;
        let (members, question) = (members.clone(), Box::new(question.clone()));
        let mut all = self.0.lock();
        if all.len() == MOST {
            all.remove(0);
        }
        all.push(Arc::new(Total { members, question, reads: reads(), answer }));
        Ok(answer)
    }
}

//! Says why a search found no plan: a tree for the debugger, and its most telling branch in words.
//!
//! The facts come from whichever gave the proof. The reachability analysis knows which conditions
//! can never hold. A search that ran out of states knows how far each action ever got.

mod causes;
mod items;
mod places;
mod too_long;
mod tree;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::analysis::{self, Analysis, Outlook};
use crate::model::{ObjectId, Unavailable, Value};
use crate::outcome::{Obstacle, WhyNot, WhyNotKind};
use crate::state::{Cause, Evidence, Scene, Store};
use crate::task::{Check, Code, Op, Stage, Task, Writers, is_set, writers};
use crate::wording::list;
pub use places::tried_places;

/// How it is known that there is no plan.
#[derive(Debug, PartialEq)]
pub enum Proof {
    /// It is not: the search hit the limit that these words describe.
    None(String),
    Bounds,
    Search,
    /// A search ran out of states, but left no evidence of how far actions get.
    Bare,
    /// The search ran out of states within `max_steps`.
    TooLong,
}

/// All that is known about a failed search.
pub struct Inquiry<'a> {
    scene: Scene<'a>,
    outlook: Outlook<'a>,
    evidence: &'a Evidence,
    proof: Proof,
    /// The flags that were ever on, and ever off, in the search.
    seen: [Vec<u64>; 2],
    /// By word, whether the slot ever held more than a number in the search.
    filled: Vec<bool>,
    writers: Writers<'a>,
}

/// A tree with nothing but the goal.
pub fn bare(task: &Task, note: &str) -> WhyNot {
    WhyNot {
        kind: WhyNotKind::Goal,
        label: task.goal.name.to_string(),
        note: note.into(),
        blocked: true,
        children: Vec::new(),
    }
}

impl<'a> Inquiry<'a> {
    pub fn new(
        scene: Scene<'a>,
        store: &'a Store,
        analysis: &'a Analysis,
        searched: &'a Evidence,
        states: impl Iterator<Item = &'a [u64]>,
        proof: Proof,
    ) -> Self {
        let words = scene.task.layout.flag_words;
        let mut seen = [vec![0; words], vec![0; words]];
        let mut filled = vec![false; scene.task.layout.width];
        for state in states {
            for word in scene.task.layout.slot_words() {
                filled[word] |= store.number(state[word]).is_none();
            }
            for (word, flags) in state[..words].iter().enumerate() {
                seen[0][word] |= flags;
                seen[1][word] |= !flags;
            }
        }
        let evidence = if proof == Proof::Bounds { &analysis.evidence } else { searched };
        let writers = writers(scene.task.ops.iter().map(|op| &*op.action));
        Self {
            scene,
            outlook: analysis.outlook(scene, store),
            evidence,
            proof,
            seen,
            filled,
            writers,
        }
    }

    /// The root cause as a clause and by its kind, and the tree.
    pub fn explain(&self) -> (String, Option<Obstacle>, WhyNot) {
        let task = self.scene.task;
        let failures =
            task.checks.first_failures(task.goal.conditions.len(), |it| self.blocks_goal(it));
        let texts = |unmet_only: bool| {
            let conditions = task.goal.conditions.iter().enumerate();
            let listed = conditions.filter(|&(index, _)| !unmet_only || failures[index].is_some());
            list(&listed.map(|(_, condition)| &*condition.text).collect::<Vec<_>>())
        };
        let unmet = Some(texts(true)).filter(|unmet| !unmet.is_empty());
        let (children, cause) =
            tree::Builder::new(self, matches!(self.proof, Proof::Bounds | Proof::Search)).goal();
        let together = || {
            format!("{}{}", texts(false), if task.checks.all.len() > 1 { " together" } else { "" })
        };
        let (reason, obstacle) = match (&self.proof, &cause) {
            (Proof::None(limit), _) => {
                let (refusal, obstacle) = tree::Builder::new(self, true).refusal().unzip();
                let so_far = refusal.map(|words| format!("; so far, {words}")).unwrap_or_default();
                let goal = unmet.unwrap_or_else(together);
                (format!("{limit} before it could meet {goal}{so_far}"), obstacle)
            }
            (Proof::TooLong, _) => {
                let (steps, goal) = (task.goal.max_steps, unmet.unwrap_or_else(together));
                let unmet = task.goal.conditions.iter().filter(|it| self.fails(it, &Value::Null));
                let links = unmet.map(|it| self.prerequisites(it)).find(|links| !links.is_empty());
                let why =
                    links.map(|links| format!(": {}", links.join(", and "))).unwrap_or_default();
                let words =
                    format!("max_steps is {steps}, and no plan that short meets {goal}{why}");
                (words, Some(Obstacle::TooLong))
            }
            (_, Some((words, obstacle))) => (words.clone(), Some(*obstacle)),
            (_, None) => {
                (format!("no order of actions meets {}", together()), Some(Obstacle::MissingFact))
            }
        };
        let note = if cause.is_some() { "" } else { &reason };
        let tree = WhyNot { children, ..bare(task, note) };
        (reason, obstacle, tree)
    }

    /// Whether the goal's check with this index was never met.
    fn blocks_goal(&self, index: usize) -> bool {
        let check = &self.scene.task.checks.all[index];
        let was_tried =
            !matches!(self.proof, Proof::Bounds | Proof::Bare) && check.stage != Stage::Flag;
        self.never_holds(check) || was_tried && !self.evidence.met[index]
    }

    /// Whether a check is known to fail everywhere, whatever the target.
    fn never_holds(&self, check: &Check) -> bool {
        match check.code {
            Code::Flag(flag, value) if !matches!(self.proof, Proof::Bounds | Proof::Bare) => {
                !is_set(&self.seen[usize::from(!value)], flag)
            }
            _ => !self.outlook.may_hold(&check.code),
        }
    }

    /// Whether the op has targets that it could use, and none of them can ever pass a check.
    fn fails_for_all(&self, op: &Op, check: &Check) -> bool {
        let mut targets = self.usable_targets(op).peekable();
        targets.peek().is_some() && targets.all(|it| !self.outlook.at(&it).may_hold(&check.code))
    }

    /// Whether an op was kept from a target that `user` has no use for, as a tree is none for ore.
    fn was_stopped_elsewhere(&self, op: usize, user: &Op) -> bool {
        let setback = self.evidence.setbacks.get(op).filter(|it| it.cause >= Cause::Unnoticed);
        setback.is_some_and(|it| {
            let mut checks = user.checks.all[user.checks.at(Stage::Target)].iter();
            checks.any(|check| !self.outlook.at(&it.target).may_hold(&check.code))
        })
    }

    /// Of lookalikes it lists one.
    fn usable_targets<'o>(&'o self, op: &'o Op) -> impl Iterator<Item = Value> + 'o {
        let targets = analysis::samples(self.scene, op).iter().copied().map(Value::Object);
        targets.filter(|target| {
            let availability = self.scene.snapshot.availability(op.index, &op.action, target);
            availability != Err(Unavailable::NoTarget)
        })
    }

    /// The objects that actions could have used if others did not hold them.
    pub fn claimed(&self) -> Vec<ObjectId> {
        let mut claimed = IndexSet::<_, FxBuildHasher>::default();
        let Scene { task, snapshot } = self.scene;
        for (position, op) in task.ops.iter().enumerate().filter(|(_, op)| op.action.claims_target)
        {
            let untargeted = &op.checks.all[..op.checks.at(Stage::State).end];
            if op.bar(snapshot).is_some()
                || !untargeted.iter().all(|check| self.outlook.may_hold(&check.code))
            {
                continue;
            }
            let met =
                self.evidence.setbacks.get(position).and_then(|setback| setback.target.as_object());
            for id in analysis::candidates(self.scene, op).iter().copied().chain(met) {
                let is_held = snapshot.objects.claimed_by(id).is_some();
                if is_held
                    && analysis::obstacle(self.outlook, op, Some(&Value::Object(id)))
                        == Some(Cause::Claimed)
                {
                    claimed.insert(id);
                }
            }
        }
        claimed.into_iter().collect()
    }
}

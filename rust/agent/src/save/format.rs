//! The stored shape, as `docs/saving.md` describes it.
//!
//! Every key must be present, even if null, so that a save that has lost one is noticed.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::scalars::{Amount, Path, Point, Stored};

pub(super) const FORMAT: u64 = 2;

/// The keys of a save. Any other beside them is the game's, and need not be read.
pub const SAVE_KEYS: [&str; 7] =
    ["format", "world", "worlds", "objects", "agents", "siblings", "random_numbers"];

pub(super) type Facts = BTreeMap<String, Stored>;

/// A game may add keys of its own beside these.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Save {
    pub format: u64,
    /// The world around the root, unless it was left out.
    #[serde(deserialize_with = "Option::deserialize")]
    pub world: Option<Facts>,
    pub worlds: BTreeMap<Path, Facts>,
    pub objects: BTreeMap<Path, Facts>,
    pub agents: BTreeMap<Path, Mind>,
    pub siblings: Vec<Siblings>,
    /// Null in a save that was made before there were any.
    #[serde(deserialize_with = "Option::deserialize")]
    pub random_numbers: Option<RandomNumbers>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct RandomNumbers {
    /// Its high and low halves, since JSON would round the whole. Null if the world was left out.
    #[serde(deserialize_with = "Option::deserialize")]
    pub seed: Option<[u32; 2]>,
    pub next_serial: u32,
    /// Empty unless some expression is random.
    pub serials: BTreeMap<Path, u32>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Belief {
    /// Null if it has been freed.
    #[serde(deserialize_with = "Option::deserialize")]
    pub object: Option<Path>,
    pub name: String,
    pub serial: u32,
    /// Null if it has been forgotten.
    #[serde(deserialize_with = "Option::deserialize")]
    pub age: Option<Amount>,
    #[serde(deserialize_with = "Option::deserialize")]
    pub at: Option<Point>,
    pub facts: Facts,
    pub groups: Vec<String>,
    /// The facts of the agent, and of its world, that held it until it was freed.
    pub held_in: Vec<String>,
    pub held_in_world: Vec<String>,
}

/// The children of one node that are of one kind, in order.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Siblings {
    pub parent: Path,
    /// Null where it is not known.
    #[serde(deserialize_with = "Option::deserialize")]
    pub kind: Option<String>,
    pub goap: bool,
    pub names: Vec<String>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Mind {
    pub noticed: Vec<Path>,
    pub ages: BTreeMap<Path, Amount>,
    pub beliefs: Vec<Belief>,
    /// What its random numbers have moved on by.
    pub achieved: u32,
    pub misses: BTreeMap<Path, u32>,
    pub claims: Vec<Path>,
    pub cooldowns: BTreeMap<Path, Amount>,
    pub initials: BTreeMap<Path, Facts>,
    pub bars: Vec<Bar>,
    pub sensors: BTreeMap<Path, Sensor>,
    #[serde(deserialize_with = "Option::deserialize")]
    pub footing: Option<Footing>,
    #[serde(deserialize_with = "Option::deserialize")]
    pub order: Option<Order>,
    #[serde(deserialize_with = "Option::deserialize")]
    pub goal: Option<Goal>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Bar {
    pub action: Path,
    pub target: Stored,
    pub left: Amount,
    pub failures: u32,
    pub reason: String,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Order {
    pub action: Path,
    pub target: Stored,
    pub new: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Sensor {
    pub since: Amount,
    pub left: Amount,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Footing {
    pub target: Point,
    pub actor: Point,
    pub slack: Amount,
    pub on_map: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Goal {
    pub node: Path,
    pub initial: Facts,
    #[serde(deserialize_with = "Option::deserialize")]
    pub plan: Option<Plan>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Plan {
    pub partial: bool,
    pub reason: String,
    #[serde(deserialize_with = "Option::deserialize")]
    pub cause: Option<String>,
    pub cheapest: bool,
    pub may_improve: bool,
    /// The rank of its crew's job, if it is in one.
    #[serde(deserialize_with = "Option::deserialize")]
    pub crew: Option<u32>,
    pub reserved: Vec<Reserved>,
    pub steps: Vec<Step>,
    pub next: usize,
    /// Of the step at `next`, if it has started.
    #[serde(deserialize_with = "Option::deserialize")]
    pub progress: Option<Progress>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Step {
    /// Null if it has been freed.
    #[serde(deserialize_with = "Option::deserialize")]
    pub action: Option<Path>,
    pub target: Stored,
    pub cost: Amount,
    pub distance: Amount,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Reserved {
    /// How many steps after the next.
    pub ahead: usize,
    /// Null for the agent's world.
    #[serde(deserialize_with = "Option::deserialize")]
    pub holder: Option<Path>,
    pub fact: String,
    #[serde(deserialize_with = "Option::deserialize")]
    pub key: Option<String>,
    pub amount: Amount,
    pub rank: u32,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Progress {
    pub elapsed: Amount,
    pub from: Point,
    pub arrived: bool,
    pub performed: Amount,
    /// Its duration and its cooldown, once expressions have given them.
    #[serde(deserialize_with = "Option::deserialize")]
    pub timing: Option<[Amount; 2]>,
    /// The requirements that its own script has made false. Format 1 does not say.
    pub waived: Option<Vec<String>>,
    #[serde(deserialize_with = "Option::deserialize")]
    pub verdict: Option<Verdict>,
    pub freed: Vec<Freed>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Verdict {
    Success,
    /// Success, with the effects written already.
    Applied,
    Failure(String),
}

/// An object that is gone, and that the step's effects may still read.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Freed {
    pub is_target: bool,
    pub facts: Facts,
    pub held_by: Vec<Holding>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Holding {
    /// Null for the agent's world.
    #[serde(deserialize_with = "Option::deserialize")]
    pub holder: Option<Path>,
    pub fact: String,
}

impl Save {
    /// The nodes that loading changes.
    pub fn owners(&self) -> impl Iterator<Item = &Path> {
        self.agents.keys().chain(self.objects.keys()).chain(self.worlds.keys())
    }

    /// Finds the faults that its types allow.
    pub fn check(&self) -> Result<(), String> {
        if let Some(path) = self.owners().find(|path| !path.is_within_root()) {
            return Err(format!("\"{:.200}\" is not beneath the root", path.0));
        }
        for (path, mind) in &self.agents {
            if let Some(plan) = mind.goal.as_ref().and_then(|goal| goal.plan.as_ref())
                && plan.next >= plan.steps.len()
            {
                let place = format!("agents.{:.200}.goal.plan.next", path.0);
                return Err(format!("{place}: the plan has no step {}", plan.next));
            }
        }
        Ok(())
    }
}

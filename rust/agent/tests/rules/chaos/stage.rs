//! The game that the mischief strikes, and what must hold in it.

use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;
use std::time::Duration;

use goap_agent::{Ending, Performed};
use goap_planner::embed::Value;

use super::mischief::Deed;
use crate::fake::*;

const BEHAVIORS: usize = 8;

/// Goblins shelve loot, nap in beds, and drink at smart taps. Every action adds to their `tally`.
#[derive(Clone)]
pub struct Stage {
    level: Node,
    attic: Node,
    pub work: Node,
    notes: Rc<RefCell<Notes>>,
}

#[derive(Default)]
struct Notes {
    agents: Vec<Node>,
    /// Each with its capacity.
    objects: BTreeMap<Node, u32>,
    behaviors: Vec<Node>,
    ambushes: VecDeque<Deed>,
    /// What each actor's `tally` must be, unless a load has changed it.
    tallies: BTreeMap<Node, f64>,
    save: Option<serde_json::Value>,
}

fn living(nodes: impl IntoIterator<Item = Node>) -> Vec<Node> {
    nodes.into_iter().filter(|it| it.exists()).collect()
}

impl Stage {
    pub fn new() -> Self {
        change_map(|map| (map.wall, map.doors) = (Some(70.5), vec![0.0]));
        let level = root().child("Level");
        let (attic, work) = (level.world("Attic"), level.child("Work"));
        let stage = Self { level, attic, work, notes: Rc::default() };
        (0..BEHAVIORS).for_each(|kind| stage.add_behavior(kind));
        (0..7).for_each(|kind| stage.add_object(kind));
        (0..3).for_each(|kind| stage.add_agent(kind));
        stage
    }

    pub fn agents(&self) -> Vec<Node> {
        living(self.notes.borrow().agents.clone())
    }

    pub fn objects(&self) -> Vec<Node> {
        living(self.notes.borrow().objects.keys().copied())
    }

    pub fn behaviors(&self) -> Vec<Node> {
        living(self.notes.borrow().behaviors.clone())
    }

    pub fn place(&self, number: usize) -> Node {
        if number % 4 == 3 { self.attic } else { self.level }
    }

    pub fn add_agent(&self, kind: usize) {
        let name = format!("Goblin{}", self.notes.borrow().agents.len());
        let actor = self.place(kind).agent(&name).uses(self.work).configure(|it| it.speed = 300.0);
        actor.set("holding", Value::Null).set("tired", (kind % 3) as f64).set("thirst", 0.0);
        self.notes.borrow_mut().agents.push(actor);
        let stage = self.clone();
        actor.listen(move |line| {
            stage.check_tally(actor, line);
            stage.spring(actor);
        });
    }

    pub fn add_object(&self, kind: usize) {
        let group = ["shelves", "beds", "taps", "loot", "loot", "loot", "loot"][kind % 7];
        let name = format!("{group}{}", self.notes.borrow().objects.len());
        let object = self.level.object(&name, group, 120.0 - (kind % 7 * 17 + kind / 7) as f32);
        object.set("sorted", group != "loot");
        self.notes.borrow_mut().objects.insert(object, 1);
        if group == "taps" {
            let drink = object.action("Drink", "thirst = 0; tally += 1").walks().claims();
            self.script(drink.lasts(0.1).cooldown(0.3));
        }
    }

    pub fn add_behavior(&self, kind: usize) {
        let name = |name| format!("{name}{}", self.notes.borrow().behaviors.len());
        let action =
            |verb, effects| self.work.action(&name(verb), &format!("{effects}; tally += 1"));
        let goal = |noun, conditions| self.work.goal(&name(noun), conditions);
        let stage = self.clone();
        let behavior = match kind % BEHAVIORS {
            0 => goal("Sort", "shelved > initial(shelved)"),
            1 => goal("Rest", "tired == 0").utility("tired").cooldown(0.2),
            2 => goal("Quench", "thirst == 0").scored_by(move |actor| {
                stage.spring_rarely(actor);
                Some(2.5)
            }),
            3 => {
                let take = action("Take", "holding = target").walks_to("loot").claims();
                return self.script(take.requires("holding == null; not target.sorted"));
            }
            4 => {
                let effects = "holding.sorted = true; holding = null; shelved += 1";
                let shelve = action("Shelve", effects).walks_to("shelves").uninterruptible();
                return self.script(shelve.on_perform(move |step| {
                    stage.spring(step.actor);
                    let is_over = step.elapsed() > Some(0.2);
                    if is_over { Performed::Ended(Ending::Success) } else { Performed::Running }
                }));
            }
            5 => {
                return self
                    .script(action("Nap", "tired = 0").walks_to("beds").claims().lasts(0.2));
            }
            6 => {
                let doze = action("Doze", "tired = 0").cost("9").lambda(|_, _| true);
                let doze = doze.edit_action(|it| it.settings.timeout = 0.3);
                return self.script(doze.on_perform(|_| Performed::Awaiting));
            }
            _ => {
                let age = self.work.sensor(&name("Age"), 0.3, "age += delta");
                age.on_sense(move |actor, _| stage.spring(actor))
            }
        };
        self.notes.borrow_mut().behaviors.push(behavior);
    }

    fn script(&self, action: Node) {
        let (first, last) = (self.clone(), self.clone());
        action.on_start(move |step| first.spring(step.actor));
        action.on_stop(move |step, _| last.spring(step.actor));
        self.notes.borrow_mut().behaviors.push(action);
    }

    pub fn set_capacity(&self, object: Node, places: u32) {
        self.notes.borrow_mut().objects.insert(object, places);
        object.capacity(places);
    }

    pub fn save(&self) {
        self.notes.borrow_mut().save = Some(root().save().data);
    }

    pub fn load(&self) {
        let Some(data) = self.notes.borrow().save.clone() else { return };
        let notes = self.notes.clone();
        request(move |_| notes.borrow_mut().tallies.clear());
        root().load_data(&data).expect("the attic is always there");
    }

    pub fn commit(&self, deed: &Deed) {
        match deed.ambush {
            Some(_) => self.notes.borrow_mut().ambushes.push_back(deed.clone()),
            None => _ = deed.strike(self, None),
        }
    }

    /// Counts a hook, and commits the deed that was waiting for it.
    fn spring(&self, actor: Node) {
        let due = self.notes.borrow_mut().ambushes.pop_front_if(|deed| {
            deed.ambush = deed.ambush.and_then(|left| left.checked_sub(1));
            deed.ambush.is_none()
        });
        due.inspect(|deed| _ = deed.strike(self, Some(actor)));
    }

    /// For a hook that runs so often that it would take every ambush.
    fn spring_rarely(&self, actor: Node) {
        if questions().is_multiple_of(5) {
            self.spring(actor);
        }
    }

    /// Each success adds 1, and nothing else adds anything.
    fn check_tally(&self, actor: Node, line: &str) {
        let (tally, tallies) = (actor.number("tally"), &mut self.notes.borrow_mut().tallies);
        let gain = f64::from(u8::from(line.starts_with("did")));
        tallies.get(&actor).inspect(|&&before| assert_eq!(tally, before + gain, "{line}"));
        if line.starts_with("start") || gain > 0.0 {
            tallies.insert(actor, tally);
        }
    }

    pub fn check_claims(&self) {
        let agents = self.agents();
        for object in self.objects() {
            let (capacity, claimants) = (self.notes.borrow().objects[&object], object.claimants());
            assert!(
                capacity == 0 || claimants <= capacity as usize,
                "{} is overfull",
                object.name()
            );
            let holders =
                agents.iter().filter(|it| it.is_in_play() && it.held().contains(&object.name()));
            assert_eq!(
                holders.count(),
                claimants,
                "{} is held from outside the game",
                object.name()
            );
        }
    }

    /// No agent that has time to think is for long about to take up a goal.
    pub fn check_nobody_dawdles(&self) {
        self.notes.borrow_mut().ambushes.clear();
        change_map(|map| map.is_pending = false);
        tune(|it| it.frame_budget = Duration::from_millis(50));
        for actor in self.agents() {
            actor.configure(|it| it.manual = false).pause(false);
        }
        for actor in self.agents() {
            let goals = self.behaviors();
            run_until(|| goals.iter().all(|&goal| !actor.explain(goal).contains("queued")));
        }
    }

    /// Leaves a game that can be finished.
    pub fn restore_order(&self) {
        change_map(|map| map.doors = vec![0.0]);
        self.behaviors().into_iter().for_each(Node::free);
        (0..BEHAVIORS).for_each(|kind| self.add_behavior(kind));
        (0..3).for_each(|kind| self.add_object(kind));
        self.add_agent(0);
        let strays = self.agents().into_iter().chain(self.objects());
        strays.filter(|it| it.parent() != Some(self.level)).for_each(|it| it.reparent(self.level));
        for actor in self.agents() {
            actor.configure(|it| (it.active, it.knows_all_objects) = (true, true));
        }
    }

    pub fn is_finished(&self) -> bool {
        let is_content = |it: Node| !it.is("tired") && !it.is("thirst") && it.pursues().is_empty();
        self.objects().iter().all(|it| it.is("sorted")) && self.agents().into_iter().all(is_content)
    }

    pub fn check_no_claim_is_left(&self) {
        run_until(|| self.objects().iter().all(|it| it.claimants() == 0));
    }

    pub fn clear(&self) {
        self.level.free();
        self.agents()
            .into_iter()
            .chain(self.objects())
            .chain(self.behaviors())
            .for_each(Node::free);
    }
}

//! Random economies, in which no item may be made or lost whatever the game does to its agents.

use std::cell::RefCell;
use std::rc::Rc;

use goap_agent::{Ending, Performed};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::fake::*;

const ORE_IN_A_MINE: f64 = 7.0;

#[derive(Clone, Debug)]
struct Rules {
    /// How many miners, mines and apples there are.
    counts: [usize; 3],
    /// Of digging, storing and eating: the frames that each takes, and whether it awaits.
    work: [(u32, bool); 3],
    claims: bool,
    cooldown: f64,
}

#[derive(Clone, Debug)]
enum Incident {
    Scare(usize),
    Reparent(usize),
    Deactivate(usize),
    /// Of a miner, a mine or an apple.
    Free(usize, usize),
    Steal(usize),
    SaveAndLoad,
}

/// A `_perform` that awaits: its step, the frames until it goes on, and whether it then eats.
type Wait = (Running, u32, bool);

struct Game {
    rules: Rules,
    /// The miners, the mines and the apples.
    nodes: [Vec<Node>; 3],
    waits: Rc<RefCell<Vec<Wait>>>,
}

impl Game {
    /// Spawns nodes as an engine names them, with numbers that go on from `serial`.
    fn new(rules: &Rules, counts: [usize; 3], mut serial: usize) -> Self {
        begin();
        let (work, waits) = (root().child("Work"), Rc::<RefCell<Vec<Wait>>>::default());
        work.goal("Stock", "stored > initial(stored)");
        work.goal("Fed", "meals > initial(meals)").utility("1.02").cooldown(0.5);
        work.goal("Calm", "not scared").utility("9");
        work.action("Cower", "scared = false").lasts(0.1);
        let dig =
            work.action("Dig", "target.ore -= 2; ore += 2").requires("target.ore >= 2; ore < 2");
        let store =
            work.action("Store", "ore -= 1; world.ore += 1; stored += 1").requires("ore >= 1");
        let eat = work.action("Eat", "meals += 1").walks_to("apples");
        dig.walks_to("mines")
            .cooldown(rules.cooldown)
            .edit_action(|it| it.text.claims_target = rules.claims);
        for (action, (frames, awaits)) in [dig, store, eat].into_iter().zip(rules.work) {
            let waits = waits.clone();
            if awaits {
                action.on_perform(move |step| {
                    waits.borrow_mut().push((step.clone(), frames, action == eat));
                    Performed::Awaiting
                });
            } else {
                action.lasts(f64::from(frames) * FRAME);
            }
        }
        eat.on_stop(|step, ending| {
            step.target
                .filter(|it| *ending == Ending::Success && it.exists())
                .inspect(|it| it.free());
        });
        root().set("ore", 0.0);
        let mut spawn = |kind: usize, scene| {
            let nodes = (0..counts[kind]).map(|at| {
                serial += 1;
                let name = if at == 0 { String::from(scene) } else { format!("@Node@{serial}") };
                let node = match kind {
                    0 => root()
                        .agent(&name)
                        .uses(work)
                        .set("ore", 0.0)
                        .set("meals", 0.0)
                        .set("stored", 0.0),
                    1 => object(&name, "mines", 30.0).set("ore", ORE_IN_A_MINE),
                    _ => object(&name, "apples", -20.0),
                };
                node.of_scene(scene)
            });
            nodes.collect()
        };
        let nodes = [spawn(0, "Miner"), spawn(1, "Mine"), spawn(2, "Apple")];
        Self { rules: rules.clone(), nodes, waits }
    }

    fn living(&self, kind: usize) -> Vec<Node> {
        self.nodes[kind].iter().copied().filter(|it| it.exists()).collect()
    }

    fn pick(&self, kind: usize, at: usize) -> Option<Node> {
        let living = self.living(kind);
        living.get(at % living.len().max(1)).copied()
    }

    /// The ore of the world and of each node, in the order of the tree.
    fn ore(&self) -> Vec<f64> {
        let holders = [vec![root()], self.living(0), self.living(1)].concat();
        holders.into_iter().map(|it| it.number("ore")).collect()
    }

    /// All the ore, and all the apples, eaten or not.
    fn stock(&self) -> [f64; 2] {
        let meals: f64 = self.living(0).iter().map(|it| it.number("meals")).sum();
        [self.ore().iter().sum(), meals + self.living(2).len() as f64]
    }

    fn frame(&self) {
        frames(1);
        for (step, left, eats) in self.waits.take() {
            let is_running = step.actor.running().is_some_and(|it| it.id == step.id);
            if is_running && left > 0 {
                self.waits.borrow_mut().push((step, left - 1, eats));
            } else if is_running {
                step.resume(|| {
                    step.target.filter(|it| eats && it.exists()).inspect(|apple| apple.free());
                    Some(Performed::Ended(Ending::Success))
                });
            }
        }
    }

    fn suffer(&mut self, incident: &Incident, serial: usize) {
        match *incident {
            Incident::Scare(at) => _ = self.pick(0, at).map(|it| it.set("scared", true)),
            Incident::Deactivate(at) => {
                _ = self.pick(0, at).map(|it| it.active(false).active(true))
            }
            Incident::Reparent(at) => {
                if let Some(miner) = self.pick(0, at) {
                    miner.reparent(root());
                    self.nodes[0].retain(|it| *it != miner);
                    self.nodes[0].push(miner);
                }
            }
            Incident::Free(kind, at) => {
                _ = self.pick(kind, at).map(Node::free);
                self.frame();
            }
            Incident::Steal(at) => _ = self.pick(1, at).map(|mine| mine.set("ore", 0.0)),
            Incident::SaveAndLoad => {
                let (saved, ore) = (root().save(), self.ore());
                *self = Self::new(&self.rules, [0, 1, 2].map(|it| self.living(it).len()), serial);
                if self.nodes.iter().any(|nodes| !nodes.is_empty()) {
                    root().load_data(&saved.data).unwrap();
                    assert_eq!(self.ore(), ore, "facts have landed on other nodes");
                } else {
                    root().set("ore", ore[0]);
                }
            }
        }
    }

    /// The ore and the apples that the game itself is about to take away.
    fn toll(&self, incident: &Incident) -> [f64; 2] {
        match *incident {
            Incident::Free(0, at) => {
                self.pick(0, at).map(|it| [it.number("ore"), it.number("meals")])
            }
            Incident::Free(1, at) | Incident::Steal(at) => {
                self.pick(1, at).map(|it| [it.number("ore"), 0.0])
            }
            Incident::Free(_, at) => self.pick(2, at).map(|_| [0.0, 1.0]),
            _ => None,
        }
        .unwrap_or_default()
    }
}

fn rules() -> impl Strategy<Value = Rules> {
    let work = || (0..12u32, any::<bool>());
    ([2..5usize, 1..4usize, 1..6usize], [work(), work(), work()], any::<bool>(), 0..3u8).prop_map(
        |(counts, work, claims, cooldown)| Rules {
            counts,
            work,
            claims,
            cooldown: f64::from(cooldown) / 4.0,
        },
    )
}

fn incident() -> impl Strategy<Value = Incident> {
    prop_oneof![
        3 => (0..9usize).prop_map(Incident::Scare),
        2 => (0..9usize).prop_map(Incident::Reparent),
        1 => (0..9usize).prop_map(Incident::Deactivate),
        1 => (0..3usize, 0..9usize).prop_map(|(kind, at)| Incident::Free(kind, at)),
        1 => (0..9usize).prop_map(Incident::Steal),
        3 => Just(Incident::SaveAndLoad),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300,
        rng_seed: RngSeed::Fixed(11),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_item_is_made_or_lost(rules in rules(), story in prop::collection::vec((1..15u32, incident()), 1..16)) {
        let mut game = Game::new(&rules, rules.counts, 0);
        let mut stock = game.stock();
        for (serial, (wait, incident)) in story.iter().enumerate() {
            for _ in 0..*wait {
                game.frame();
                prop_assert_eq!(game.stock(), stock);
                prop_assert!(game.ore().iter().all(|ore| *ore >= 0.0));
            }
            let toll = game.toll(incident);
            stock = [stock[0] - toll[0], stock[1] - toll[1]];
            game.suffer(incident, serial * 3);
            prop_assert_eq!(game.stock(), stock);
        }
    }
}

#[test]
fn an_undisturbed_economy_moves_all_that_it_can() {
    for awaits in [false, true] {
        let rules =
            Rules { counts: [3, 2, 4], work: [(5, awaits); 3], claims: false, cooldown: 0.25 };
        let game = Game::new(&rules, rules.counts, 0);
        (0..1000).for_each(|_| game.frame());
        assert_eq!((game.ore(), game.living(2).len()), (vec![12.0, 0.0, 0.0, 0.0, 1.0, 1.0], 0));
        assert_eq!(game.stock(), [14.0, 4.0]);
    }
}

//! Random colonies that haul with reservations and build in crews, whatever the game does to them.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use goap_agent::Footprint;
use goap_planner::embed::{ObjectId, Value};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::fake::*;
use crate::reserving::table;

const KINDS: [&str; 2] = ["log", "ore"];
const NEEDED: f64 = 3.0;

#[derive(Clone, Debug)]
struct Rules {
    /// Where each colonist and each site is.
    colonists: Vec<u8>,
    sites: Vec<u8>,
    crew: u32,
    claims: bool,
}

#[derive(Clone, Debug)]
enum Incident {
    Scare(usize),
    Reparent(usize),
    Deactivate(usize),
    OrderToRest(usize),
    OrderToRaise(usize, usize),
    /// The game moves all of one pile to the other of its kind.
    Shift(usize),
    SaveAndLoad,
    Pause(usize),
    /// A colonist is freed, and another takes up what it carried.
    Replace(usize),
    Teleport(usize, u8),
}

struct Colony {
    work: Node,
    colonists: RefCell<Vec<Node>>,
    /// Each happens inside the signal that comes after so many others.
    ambushes: RefCell<VecDeque<(u32, Incident)>>,
    piles: Vec<Node>,
    sites: Vec<Node>,
    raise: Node,
    rest: Node,
}

fn total(holder: Node, fact: &str) -> f64 {
    match holder.get(fact) {
        Value::Table(table) => table.entries().iter().filter_map(|it| it.1.value.as_number()).sum(),
        other => other.as_number().unwrap(),
    }
}

impl Colony {
    fn new(rules: &Rules) -> Rc<Self> {
        begin();
        let work = root().child("Work");
        work.goal("Calm", "not scared").utility("9");
        work.goal("Supply", "delivered > initial(delivered)").utility("2");
        let build = work.goal("Build", "built > initial(built)").utility("3");
        let rest = work.action("Rest", "scared = false").lasts(0.1);
        let take = work
            .action("Take", "target.n -= n; bag[target.kind] += n; kind = target.kind")
            .walks_to("piles");
        take.locals("n = min(target.n, 2)").requires("n > 0; bag[target.kind] == 0").reserves();
        let deliver = work
            .action("Deliver", "bag[kind] -= n; target.needs[kind] -= n; delivered += n")
            .walks_to("sites");
        deliver.locals("n = min(bag[kind], target.needs[kind])").requires("n > 0").reserves();
        for kind in KINDS {
            work.action("Unpack", &format!("kind = '{kind}'"));
        }
        let raise = work.action("Raise", "target.up += 1; built += 1").walks_to("sites").lasts(0.2);
        raise
            .requires("not target.up; sum(target.needs) == 0")
            .crew(rules.crew)
            .edit_action(|it| it.text.claims_target = rules.claims);
        build.allowing(&[raise]);
        let stock = NEEDED * rules.sites.len() as f64 / 2.0;
        let piles = (0..4).map(|at| {
            object(&format!("Pile{at}"), "piles", at as f32 * 20.0)
                .set("kind", KINDS[at % 2])
                .set("n", stock)
        });
        let piles = piles.collect();
        let sites = rules.sites.iter().enumerate().map(|(at, &x)| {
            object(&format!("Site{at}"), "sites", x.into())
                .set("needs", table(&KINDS.map(|it| (it, NEEDED))))
                .set("up", 0.0)
        });
        let (colonists, ambushes) = Default::default();
        let colony =
            Rc::new(Self { work, colonists, ambushes, piles, sites: sites.collect(), raise, rest });
        rules.colonists.iter().for_each(|&x| _ = colony.settle(x));
        colony
    }

    fn settle(self: &Rc<Self>, x: u8) -> Node {
        let name = format!("Colonist{}", self.colonists.borrow().len());
        let colonist = agent(&name).at(x.into(), 0.0).uses(self.work);
        colonist.configure(|it| it.max_expansions = 2000);
        colonist.set("bag", table(&[])).set("kind", "log").set("scared", false);
        self.colonists.borrow_mut().push(colonist);
        let colony = Rc::downgrade(self);
        colonist.listen(move |_| colony.upgrade().iter().for_each(Self::spring));
        colonist
    }

    fn colonists(&self) -> Vec<Node> {
        self.colonists.borrow().iter().copied().filter(|it| it.exists()).collect()
    }

    fn spring(self: &Rc<Self>) {
        let due = self.ambushes.borrow_mut().pop_front_if(|it| {
            it.0 = it.0.saturating_sub(1);
            it.0 == 0
        });
        due.inspect(|it| self.suffer(&it.1));
    }

    fn frame(&self) {
        frames(1);
        let sum = |nodes: &[Node], fact| nodes.iter().map(|&it| total(it, fact)).sum::<f64>();
        let about = sum(&self.piles, "n") + sum(&self.colonists(), "bag");
        assert_eq!(about, sum(&self.sites, "needs"), "items were made or lost");
        assert!(self.sites.iter().all(|it| it.number("up") <= 1.0), "a site was raised twice");
        let is_planned = |object: ObjectId| {
            let plans = self.colonists().into_iter().filter_map(|it| {
                let id = it.agent_id();
                state(|state| state.current_plan(id).cloned())
            });
            plans
                .into_iter()
                .any(|plan| plan.steps.iter().any(|it| it.target == Value::Object(object)))
        };
        for (nodes, fact) in [(&self.piles, "n"), (&self.sites, "needs")] {
            for &node in nodes {
                let reserved = node.reserved(fact);
                assert!(reserved <= total(node, fact), "{} has too much reserved", node.name());
                assert!(reserved == 0.0 || is_planned(node.id()), "a reservation was left behind");
            }
        }
    }

    fn suffer(self: &Rc<Self>, incident: &Incident) {
        let colonists = self.colonists();
        let colonist = |at: usize| colonists[at % colonists.len()];
        match *incident {
            Incident::Scare(at) => _ = colonist(at).set("scared", true),
            Incident::Reparent(at) => colonist(at).reparent(root()),
            Incident::Deactivate(at) => _ = colonist(at).active(false).active(true),
            Incident::OrderToRest(at) => colonist(at).order(self.rest, Value::Null),
            Incident::OrderToRaise(at, site) => {
                colonist(at).order(self.raise, self.sites[site % self.sites.len()])
            }
            Incident::Shift(at) => {
                let [from, to] = [at, at + 2].map(|it| self.piles[it % 4]);
                to.set("n", to.number("n") + from.number("n"));
                from.set("n", 0.0);
            }
            Incident::Pause(at) => colonist(at).pause(at < 5),
            Incident::Teleport(at, x) => _ = colonist(at).at(f32::from(x) * 10.0, 0.0),
            Incident::Replace(at) => {
                let bag = colonist(at).get("bag");
                colonist(at).free();
                self.settle(0).set("bag", bag);
            }
            Incident::SaveAndLoad => {
                let saved = root().save();
                root().load(&saved);
                assert_eq!(root().save().data, saved.data);
            }
        }
    }

    /// Returns how many frames it took.
    fn finish(&self) -> Option<usize> {
        (0..4000).find(|_| {
            self.frame();
            self.sites.iter().all(|it| it.is("up"))
        })
    }
}

fn rules() -> impl Strategy<Value = Rules> {
    let places = |count| prop::collection::vec(0..90u8, count);
    (places(3..6), places(1..4), 1..4u32, any::<bool>())
        .prop_map(|(colonists, sites, crew, claims)| Rules { colonists, sites, crew, claims })
}

/// What may also happen inside a signal.
fn mishap() -> impl Strategy<Value = Incident> {
    let is_no_save = |it: &Incident| !matches!(it, Incident::SaveAndLoad);
    prop_oneof![
        5 => incident().prop_filter("a save cannot be loaded there", is_no_save),
        1 => (0..9usize).prop_map(Incident::Pause),
        1 => (0..9usize).prop_map(Incident::Replace),
        1 => (0..9usize, any::<u8>()).prop_map(|it| Incident::Teleport(it.0, it.1)),
    ]
}

fn incident() -> impl Strategy<Value = Incident> {
    let any = || 0..9usize;
    prop_oneof![
        any().prop_map(Incident::Scare),
        any().prop_map(Incident::Reparent),
        any().prop_map(Incident::Deactivate),
        any().prop_map(Incident::OrderToRest),
        (any(), any()).prop_map(|it| Incident::OrderToRaise(it.0, it.1)),
        any().prop_map(Incident::Shift),
        Just(Incident::SaveAndLoad),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 30, rng_seed: RngSeed::Fixed(16), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn nothing_is_lost_or_left_reserved_and_every_crew_is_filled(rules in rules(), story in prop::collection::vec((1..30u32, incident()), 0..14)) {
        let colony = Colony::new(&rules);
        for (wait, incident) in &story {
            (0..*wait).for_each(|_| colony.frame());
            colony.suffer(incident);
        }
        // Orders for different sites could hold a crew apart for good.
        colony.colonists().into_iter().for_each(|it| it.cancel_order());
        prop_assert!(colony.finish().is_some(), "{:#?}", story_so_far());
        // A freed place is offered to each who waited for it, one a frame.
        frames(10);
        let built: f64 = colony.colonists().into_iter().map(|it| it.number("built")).sum();
        prop_assert_eq!(built, f64::from(rules.crew) * colony.sites.len() as f64);
        prop_assert!(colony.sites.iter().all(|it| it.claimants() == 0));
    }

    #[test]
    fn the_same_holds_in_chaos_inside_signals_and_with_workers(
        rules in rules(),
        threads in 0..3usize,
        story in prop::collection::vec((0..12u32, any::<bool>(), mishap()), 0..30),
    ) {
        let colony = Colony::new(&rules);
        tune(|it| (it.deterministic, it.worker_threads) = (threads == 0, threads));
        for (wait, is_ambush, incident) in story {
            match is_ambush {
                true => colony.ambushes.borrow_mut().push_back((wait, incident)),
                false => colony.suffer(&incident),
            }
            (0..wait).for_each(|_| colony.frame());
        }
        colony.ambushes.take();
        // Frames here outrun any worker.
        tune(|it| it.deterministic = true);
        for colonist in colony.colonists() {
            colonist.pause(false);
            colonist.cancel_order();
        }
        prop_assert!(colony.finish().is_some(), "{:#?}", story_so_far());
        let all = [colony.colonists(), colony.piles.clone(), colony.sites.clone(), vec![colony.work]];
        all.concat().into_iter().for_each(Node::free);
        frames(3);
        state(|it| it.stop_workers());
        prop_assert_eq!(state(|it| it.footprint()), Footprint::default());
    }

    #[test]
    fn a_save_at_any_frame_resumes_with_the_same_steps_and_reservations(rules in rules(), at in 1..200usize) {
        let seen = |colony: &Colony| {
            let reserved = colony.piles.iter().map(|it| it.reserved("n")).chain(colony.sites.iter().map(|it| it.reserved("needs")));
            let doing = colony.colonists().into_iter().map(|it| (it.doing(), it.get("bag"), it.held()));
            (Vec::from_iter(doing), Vec::from_iter(reserved))
        };
        let first = Colony::new(&rules);
        frames(at);
        let (saved, before) = (root().save(), seen(&first));
        let second = Colony::new(&rules);
        root().load(&saved);
        prop_assert_eq!(seen(&second), before);
        prop_assert_eq!(root().save().data, saved.data);
        prop_assert!(second.finish().is_some(), "{:#?}", story_so_far());
    }
}

fn story_so_far() -> Vec<String> {
    story().into_iter().rev().take(30).collect()
}

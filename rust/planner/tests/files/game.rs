//! Random decisions as a game makes them, and an engine that answers their questions.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use fastrand::Rng;
use goap_planner::embed::*;

const GROUPS: [&str; 2] = ["loot", "é \"shelves\""];
const REQUIRES: [&str; 7] = [
    "n < 3",
    "not held",
    "world.dark or n > 0",
    "lucky(n, mood)",
    "count('loot', it.done) < 2",
    "actor.speed != speed",
    "friend(n).size != 2",
];
const TARGET_REQUIRES: [&str; 4] =
    ["not target.done", "can_see(here, target)", "distance < 90", "target.size >= held.size"];
const EFFECTS: [&str; 6] =
    ["n += 1", "world.dark = true", "mood = 'glad'", "camp = here", "held.done = true", "x += 0.1"];
const TARGET_EFFECTS: [&str; 3] = ["held = target", "target.size++", "tired = distance / 7"];
const COSTS: [&str; 7] = ["0", "0.1", "2", "1 + n / 3", "abs(price(n))", "-1", "1 - 2"];
const GOALS: [&str; 7] = [
    "n > initial(n)",
    "n >= 2",
    "world.dark",
    "held",
    "count('loot', it.done) > initial(count('loot', it.done))",
    "mood == 'glad'",
    "lucky(n, held)",
];

struct Dice {
    rng: Rng,
    is_3d: bool,
    ids: Vec<ObjectId>,
}

pub fn decision(seed: u64) -> Decision {
    let mut rng = Rng::with_seed(seed);
    // A game's slots have gaps, and have been used before.
    let ids = (0..7).map(|n| ObjectId { slot: n * 9 + rng.u32(..9), generation: rng.u32(..3) });
    let mut dice = Dice { ids: ids.collect(), is_3d: rng.bool(), rng };
    let actions: Vec<_> = (0..5).map(|index| Arc::new(dice.action(index))).collect();
    let conditions = dice.some(&GOALS, 1..3).into_iter().map(|text| parse(text, Scope::Goal));
    let goal = Goal {
        name: "Work".into(),
        conditions: conditions.collect(),
        max_steps: dice.pick(&[0, 0, 3]),
        allow_partial: dice.rarely(),
    };
    let mut options = Options::default();
    (options.algorithm, options.weight) = (dice.pick(&ALGORITHMS).1, 1.0 + dice.rng.f64());
    options.max_expansions = 60;
    let (snapshot, answers) = (Arc::new(dice.snapshot()), Answers::default());
    Decision {
        name: format!("game {seed}"),
        actions,
        goal,
        snapshot,
        options,
        answers,
        expect: None,
    }
}

fn parse(text: &str, scope: Scope) -> Expr {
    Expr::parse(text, scope).unwrap()
}

impl Dice {
    fn rarely(&mut self) -> bool {
        self.rng.u8(..6) == 0
    }

    fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.rng.usize(..items.len())].clone()
    }

    fn some<T: Clone>(&mut self, items: &[T], count: std::ops::Range<usize>) -> Vec<T> {
        let mut items = items.to_vec();
        self.rng.shuffle(&mut items);
        items.truncate(self.rng.usize(count));
        items
    }

    fn id(&mut self) -> ObjectId {
        self.ids[self.rng.usize(..self.ids.len())]
    }

    fn position(&mut self) -> Position {
        let [x, y, z] = [(); 3].map(|()| self.rng.f32() * 60.0 - 30.0);
        if self.is_3d { Position::new_3d(x, y, z) } else { Position::new_2d(x, y) }
    }

    fn action(&mut self, index: usize) -> Action {
        let targeting = match self.rng.u8(..6) {
            0 => Targeting::None,
            1 => Targeting::Fact(parse(self.pick(&["camp", "held"]), Scope::Goal)),
            2 => Targeting::Object(self.id()),
            _ => Targeting::Group(Name::new(self.pick(&GROUPS))),
        };
        let (mut requires, mut effects) = (self.some(&REQUIRES, 0..2), self.some(&EFFECTS, 1..4));
        let mut scope = Scope::Action;
        if targeting != Targeting::None {
            scope = Scope::TargetedAction;
            requires.extend(self.some(&TARGET_REQUIRES, 0..2));
            effects.extend(self.some(&TARGET_EFFECTS, 0..2));
        }
        Action {
            name: format!("Act{}", index / 2).into(),
            requires: requires.iter().map(|text| parse(text, scope)).collect(),
            effects: effects.iter().map(|text| Effect::parse(text, scope).unwrap()).collect(),
            cost: self.rng.bool().then(|| parse(self.pick(&COSTS), scope)),
            walks: targeting != Targeting::None && !self.rarely(),
            targeting,
            max_targets: self.rng.u32(..3),
            claims_target: self.rng.bool(),
            reach: self.rarely().then(|| self.rng.f64() * 20.0),
            lambdas: self.pick(&[0, 0, 0, 0, 1, 2]),
            ..Action::default()
        }
    }

    fn object(&mut self) -> Object {
        let facts = [
            ("done", self.rarely().into()),
            ("size", f64::from(self.rng.u8(..3)).into()),
            ("held", if self.rarely() { Value::Object(self.id()) } else { Value::Null }),
            ("camp", Value::Position(self.position())),
            ("mood", self.pick(&["glum", "", "\"odd\"\n"]).into()),
            ("speed", self.rng.f64().into()),
        ];
        Object {
            bulk: None,
            name: self.pick(&["Gem", "Gem#2", "actor", "Épée"]).into(),
            position: (!self.rarely()).then(|| self.position()),
            facts: facts.into_iter().map(|(name, value)| (Name::new(name), value)).collect(),
            claimed_by: self.rarely().then(|| "Ari".into()),
            serial: 0,
            absent: self.rarely() && self.rng.bool(),
        }
    }

    fn snapshot(&mut self) -> Snapshot {
        let ids = self.ids.clone();
        let paths = Travel::Paths { least_per_unit: self.pick(&[0.0, 0.5, 1.0]) };
        let mut snapshot = Snapshot {
            actor: self.id(),
            here: self.position(),
            speed: 1.0 + self.rng.f64() * 20.0,
            default_reach: self.rng.f64(),
            travel: if self.rarely() { Travel::Straight } else { paths },
            known: self.rarely().then(|| Arc::new(self.some(&ids, 3..7).into_iter().collect())),
            claims: self.some(&ids, 0..3).into(),
            ..Snapshot::default()
        };
        let freed = self.id();
        for &id in ids.iter().filter(|&&id| id != freed || id == snapshot.actor) {
            snapshot.objects.insert(id, self.object());
        }
        for group in GROUPS {
            snapshot.groups.set(Name::new(group), &self.some(&ids, 2..6));
        }
        snapshot.world.set(Name::new("dark"), self.rarely().into());
        snapshot.initial.extend(self.rng.bool().then(|| ("n".into(), 1.0.into())));
        for action in self.some(&[0, 1, 2, 3, 4], 0..3) {
            let target = (!self.rarely()).then(|| Value::Object(self.id()));
            snapshot.bars.push(Bar { action, target, reason: "failed".into() });
        }
        snapshot
    }
}

/// Gives answers that follow no pattern, but are the same for the same question.
pub struct Engine<'a>(pub &'a Snapshot);

fn scramble(question: impl std::fmt::Debug) -> u64 {
    let mut hasher = DefaultHasher::new();
    format!("{question:?}").hash(&mut hasher);
    hasher.finish()
}

impl Host for Engine<'_> {
    fn walk(&mut self, leg: &Leg) -> Result<Option<Walked>, Later> {
        let detour = 1.0 + (scramble((leg.from, leg.to, leg.reach)) % 100) as f64 / 37.0;
        Ok((detour < 3.3).then(|| Walked {
            cost: leg.straight().cost * detour,
            end: if detour < 1.5 && !leg.is_near(leg.from) {
                Position { x: leg.to.x + leg.reach as f32 / 2.0, ..leg.to }
            } else {
                leg.straight().end
            },
        }))
    }

    fn call(
        &mut self,
        by: Caller,
        name: Name,
        arguments: &[Value],
    ) -> Result<Option<Value>, Later> {
        let roll = scramble((by, name, arguments)) % 7;
        Ok((roll > 0).then(|| match name.as_str() {
            "price" => (roll as f64 / 3.0).into(),
            "friend" => {
                let friend = self.0.objects.iter().nth(roll as usize);
                friend.map_or(Value::Null, |(id, _)| Value::Object(id))
            }
            _ => (roll > 1).into(),
        }))
    }

    fn allows(
        &mut self,
        action: usize,
        lambda: u32,
        state: &Simulation<'_>,
        target: &Value,
    ) -> Result<bool, Later> {
        let seen = [
            state.fact(Owner::Object(self.0.actor), Name::new("n")),
            state.fact(Owner::World, Name::new("dark")),
            target.as_object().and_then(|id| state.fact(Owner::Object(id), Name::new("size"))),
        ];
        Ok(!scramble((action, lambda, target, seen, state.here())).is_multiple_of(4))
    }
}

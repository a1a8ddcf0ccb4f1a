//! Random domains, each from a seed.

use std::sync::Arc;

use super::setup::{Setup, action, costing, expression};
use crate::embed::*;

/// Each kind of domain draws on its own list and on those before it. `F` is a flag, `N` a number,
/// `K` a small constant and `C` a comparison.
const CONDITIONS: [&[&str]; 4] = [
    &["F", "F", "F", "not F", "at == 'inn'", "at != 'home'", "world.alarm", "F == true"],
    &["N C K", "N C K", "N >= K", "K C N", "N", "not N", "N == 0.3"],
    &[
        "N C N",
        "N + 2 * N C K",
        "N - N C K",
        "F or N > K",
        "not (F and F)",
        "F and N < 3 or F",
        "N > initial(N)",
        "N % 2 == 1",
        "abs(N - 2) C 1",
        "round(N / 2) C 1",
        "sqrt(N) C K",
        "pow(N - 1, K) C K",
        "-N C -1",
        "K / N > 1",
        "F + F == 2",
        "N < limit",
        "even(N)",
        "(N if F else 2) C K",
        "N == null",
        "F != null",
        "N == ''",
        "N == 9007199254740993",
    ],
    &[
        "holding == null",
        "holding",
        "holding.kind == kind",
        "holding.size C K",
        "not holding.done",
        "count('things', it.done) C K",
        "count('things', it.size > 1 and not it.done) < 2",
        "sum('things', it.size) C K",
        "sum('things', it.x - 2 * it.size) >= K - 2",
        "sum('things', it.size + N) C 4",
        "sum('things', it.done) >= K",
        "sum('things', 2 / it.size if it.kind == kind else 0) C K",
        "friend.x > 0",
        "friend.a",
        "distance(actor, friend) C K",
        "here.x + holding.y C K",
        "sees(actor, friend)",
        "not sees(friend, here) and N < 3",
        "nearest('things', not it.done).size C K",
        "count('things', distance(it, actor) < 3) C 1",
        "age(friend) > K or random() < 0.5",
    ],
];
const EFFECTS: [&[&str]; 4] = [
    &[
        "F = true",
        "F = true",
        "F = true",
        "F = false",
        "at = 'inn'",
        "at = 'home'",
        "world.alarm = true",
        "secret = true",
    ],
    &["N += 1", "N += K", "N -= 1", "N = K", "N += 0.1", "junk += 1", "N = null"],
    &[
        "N = N",
        "N *= -1",
        "N += N",
        "N = min(N + 1, 3)",
        "N = round(N * 1.5)",
        "N = pow(2, N) % 5",
        "F = not F",
        "F = N > 1",
        "N = 'text'",
        "junk = 1 / N",
        "F += 1",
        "N = K; junk = 2",
        "x += 2; x -= 1",
        "N = missing",
        "N = 9007199254740993",
    ],
    &[
        "holding = null",
        "holding.done = true",
        "holding.done = true; holding = null",
        "holding.size -= 1",
        "N = sum('things', it.size)",
        "friend.x += 1",
        "friend.a = true",
        "holding = nearest('things', it.size > 0)",
        "N = floor(distance(actor, friend))",
    ],
];
const TARGET_CONDITIONS: &[&str] = &[
    "not target.done",
    "target.kind == kind",
    "target.size C N",
    "target.size > 0",
    "target != holding",
    "target.kind == holding.kind",
    "distance < 4",
    "even(target)",
    "sees(target, friend)",
    "distance(target, friend) C K",
    "angle(actor, friend, target) > 60",
    "random() < 0.6",
    "target.y C K",
];
const TARGET_EFFECTS: &[&str] = &[
    "holding = target",
    "holding = target",
    "target.done = true",
    "target.size -= 1",
    "target.size += 1; friend.size -= 1",
    "N += target.size",
    "N = floor(distance)",
    "spot = here",
    "target.secret = true",
];
const POINTS: &[&str] =
    &["ring(friend, 2, 3)", "scatter(holding, 3, 2)", "spot", "ring(here, N, 2)"];

const THROUGHOUT: &[&str] = &[
    "sees(actor, friend)",
    "F and distance(actor, friend) < 4",
    "here != friend",
    "nearest('things') != target",
];

const COSTS: &[&str] = &["0", "1", "1", "2", "3", "0.5", "7"];
const COMPUTED_COSTS: &[&str] =
    &["1 + N", "2 if F else 5", "abs(N)", "limit", "3 - N", "sqrt(N)", "pow(N, 2)"];
const TRAVEL_COSTS: &[&str] = &[
    "2 + distance / speed",
    "distance",
    "1 + 0.5 * distance",
    "distance * distance",
    "sqrt(distance) + round(distance)",
    "target.size + distance",
    "distance + 3 * random()",
    "distance(target, friend) + (2 if sees(friend, target) else 0)",
    "sum('things', it.size) + distance",
];

struct Dice {
    rng: fastrand::Rng,
    kind: usize,
}

impl Dice {
    fn below(&mut self, bound: usize) -> usize {
        self.rng.u32(..bound as u32) as usize
    }

    fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    fn pick<'a>(&mut self, list: &[&'a str]) -> &'a str {
        list[self.below(list.len())]
    }

    fn fill(&mut self, templates: &[&str]) -> String {
        let template = self.pick(templates);
        let parts = template.chars().map(|letter| match letter {
            'F' => self.pick(&["a", "b", "c", "d"]).to_owned(),
            'N' => self.pick(&["x", "y"]).to_owned(),
            'K' => self.pick(&["0", "1", "2", "3"]).to_owned(),
            'C' => self.pick(&["<", "<=", "==", "!=", ">=", ">"]).to_owned(),
            _ => letter.to_string(),
        });
        parts.collect()
    }

    fn several(&mut self, count: usize, lists: &[&[&str]; 4], extra: Option<&[&str]>) -> String {
        let parts = (0..count).map(|_| {
            let list = lists[self.below(self.kind + 1)];
            let extra = extra.filter(|_| self.one_in(2));
            self.fill(extra.unwrap_or(list))
        });
        parts.collect::<Vec<_>>().join(";")
    }

    fn action(&mut self, index: usize, things: &[ObjectId]) -> Action {
        let has_target = self.kind == 3 && !self.one_in(3);
        let (conditions, effects) = (self.below(3), 1 + self.below(2));
        let requires =
            self.several(conditions, &CONDITIONS, has_target.then_some(TARGET_CONDITIONS));
        let effects = self.several(effects, &EFFECTS, has_target.then_some(TARGET_EFFECTS));
        let mut action = action(&format!("A{index}"), &requires, &effects);
        if check_writes(&action.effects).is_err() {
            action.effects.truncate(1);
        }
        action.lambdas = u32::from(self.kind >= 2 && self.one_in(25));
        if has_target {
            action.targeting = match self.below(8) {
                2 => Targeting::Points(Expr::parse(&self.fill(POINTS), Scope::Points).unwrap()),
                0 => Targeting::Object(things[self.below(things.len())]),
                1 => Targeting::Fact(expression(self.pick(&["holding", "spot"]))),
                _ => Targeting::Group(Name::new("things")),
            };
            (action.walks, action.claims_target) = (!self.one_in(4), self.one_in(3));
            action.reach = self.one_in(4).then_some(1.5);
            if self.one_in(6) {
                action = action.throughout(vec![expression(&self.fill(THROUGHOUT))]);
            }
            if action.walks && self.one_in(6) {
                let condition = self.several(1, &CONDITIONS, Some(TARGET_CONDITIONS));
                action.reach_from = Some(expression(&format!("3 if {condition} else -1")));
            }
        }
        match self.below(6) {
            0 if self.kind >= 2 => costing(&self.fill(COMPUTED_COSTS), action),
            1 if has_target => costing(self.pick(TRAVEL_COSTS), action),
            2.. if has_target && !self.one_in(6) => action,
            _ => costing(self.pick(COSTS), action),
        }
    }

    fn add_things(&mut self, setup: &mut Setup) -> Vec<ObjectId> {
        let things: Vec<_> = (0..2 + self.below(3))
            .map(|index| {
                let place = (self.below(8) as f32 - 1.0, self.below(6) as f32);
                let facts = [
                    ("kind", self.pick(&["gem", "ore"]).into()),
                    ("size", (self.below(3) as f64).into()),
                ];
                setup.add("things", &format!("Thing{index}"), place, &facts)
            })
            .collect();
        let actor = setup.snapshot.actor;
        let friend = if self.one_in(2) { actor } else { things[0] };
        setup.object(actor).facts.set(Name::new("friend"), Value::Object(friend));
        match self.below(10) {
            0 => setup.object(things[0]).claimed_by = Some("Rival".into()),
            1 => setup.object(things[0]).position = None,
            2 => setup.object(things[0]).absent = true,
            3 => setup.snapshot.known = Some(Arc::new(things[1..].iter().copied().collect())),
            4 => setup.join("things", actor),
            _ => {}
        }
        if self.one_in(2) {
            setup.snapshot.travel = Travel::Paths { least_per_unit: 1.0 };
        }
        things
    }
}

/// A domain of flags and text, of counters too, of any expression, or of objects and travel.
pub fn domain(seed: u64) -> Setup {
    let mut dice =
        Dice { rng: fastrand::Rng::with_seed(seed), kind: [0, 1, 2, 3, 3][seed as usize % 5] };
    let conditions = 1 + dice.below(3);
    let mut setup = Setup::new(&dice.several(conditions, &CONDITIONS, None), []);
    setup =
        setup.fact("kind", "gem").fact("limit", 2.0).fact("at", "home").fact("a", dice.one_in(3));
    setup = setup.fact("x", dice.below(3) as f64);
    let things = if dice.kind == 3 { dice.add_things(&mut setup) } else { Vec::new() };
    setup.actions =
        (0..4 + dice.below(8)).map(|index| Arc::new(dice.action(index, &things))).collect();
    if dice.one_in(8) {
        let target = things.first().filter(|_| dice.one_in(2)).map(|&id| Value::Object(id));
        setup.snapshot.bars.push(Bar { action: 0, target, reason: "is cooling down".into() });
    }
    setup.goal.max_steps = if dice.one_in(6) { 1 + dice.below(4) as u32 } else { 0 };
    setup.goal.allow_partial = dice.one_in(5);
    setup.options.max_expansions = 600;
    setup
}

/// The domain in words, for a failed test's message.
pub fn describe(setup: &Setup) -> String {
    let texts = |list: &[Expr]| list.iter().map(|it| it.text.to_string()).collect::<Vec<_>>();
    let actions = setup.actions.iter().map(|it| {
        let effects: Vec<_> = it.effects.iter().map(|effect| &*effect.text).collect();
        let cost = it.cost.as_ref().map(|cost| &*cost.text);
        format!(
            "{} {:?} {effects:?} {cost:?} walks: {} {:?}\n",
            it.name,
            texts(&it.requires),
            it.walks,
            it.targeting
        )
    });
    let Goal { conditions, max_steps, allow_partial, .. } = &setup.goal;
    format!(
        "{:?} in {max_steps}, partial: {allow_partial}\n{}",
        texts(conditions),
        actions.collect::<String>()
    )
}

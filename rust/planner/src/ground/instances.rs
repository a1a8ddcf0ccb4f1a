//! Makes an operator of each op for each target that qualifies.
//!
//! An op such as `holding.sorted = true` names no variable until `holding` is known. It then waits
//! on that word, and becomes one operator for each value that any operator stores there.

use smallvec::SmallVec;

use super::BREADTH;
use super::operator::{Assignment, Operator};
use super::specialize::{Bindings, Specializer};
use super::variables::Variables;
use crate::analysis::{candidates, classes};
use crate::expand::{price, qualifies};
use crate::expr::Assign;
use crate::host::NoHost;
use crate::model::Value;
use crate::state::{Frame, Scene, Store};
use crate::task::{Aim, Code, Op, Place, Price, Stage, Write};

/// A cost's slope is measured over this distance.
const SAMPLE_WALK: f64 = 100.0;

/// How many members of one class of lookalikes a narrow search takes.
const MOST_ALIKE: usize = 4;

/// An operator whose conditions are still code.
#[derive(Debug, Default)]
pub struct Instance {
    pub operator: Operator,
    pub bindings: Bindings,
    pub conditions: Vec<Code>,
    /// The effects whose value is not constant, as the word, whether they add to it, and the value.
    pub formulas: Vec<(usize, bool, Code)>,
    /// The words that its effects and cost read.
    pub reads: SmallVec<[usize; 2]>,
    /// Whether it may depend on any word.
    pub is_opaque: bool,
}

#[derive(Clone, Debug)]
struct Candidate {
    op: usize,
    target: Value,
    rank: u32,
    bindings: Bindings,
}

#[derive(Debug, Default)]
pub struct Instances {
    pub all: Vec<Instance>,
    pub has_cut_targets: bool,
    next_op: usize,
    /// Last first.
    queue: Vec<Candidate>,
    /// Each with its word, and how many of that word's values it has had.
    waiting: Vec<(Candidate, usize, usize)>,
    /// The next of those to look at, and how many in a row have had every value.
    turn: usize,
    quiet: usize,
}

impl Instances {
    pub fn bytes(&self) -> usize {
        (self.queue.len() + self.waiting.len()) * size_of::<(Candidate, usize, usize)>()
    }

    /// Deals with one op or candidate, and says whether there are more. Of a group, it takes the
    /// nearest `breadth` members that qualify.
    pub fn advance(
        &mut self,
        scene: Scene<'_>,
        (store, variables): (&mut Store, &mut Variables),
        breadth: usize,
    ) -> bool {
        if let Some(candidate) = self.queue.pop() {
            let mut specializer = Specializer::new(scene, store, variables);
            (specializer.target, specializer.bindings) = (&candidate.target, &candidate.bindings);
            match (instance(&candidate, &mut specializer), specializer.unbound) {
                (None, _) => {}
                (Some(_), Some(word)) => self.waiting.push((candidate, word, 0)),
                (Some(instance), None) => self.add(instance, scene, variables),
            }
            self.quiet = 0;
        } else if self.next_op < scene.task.ops.len() {
            self.list_targets(&Frame::new(scene, store, &variables.start), breadth);
            self.next_op += 1;
        } else if self.quiet < self.waiting.len() {
            (self.turn, self.quiet) = ((self.turn + 1) % self.waiting.len(), self.quiet + 1);
            let (candidate, word, seen) = &mut self.waiting[self.turn];
            let values = &variables.all[*word].values;
            for &cell in values[std::mem::replace(seen, values.len())..].iter().rev() {
                let mut bound = candidate.clone();
                bound.bindings.push((*word, cell));
                self.queue.push(bound);
            }
        } else {
            return false;
        }
        true
    }

    fn list_targets(&mut self, frame: &Frame<'_>, breadth: usize) {
        let (position, snapshot) = (self.next_op, frame.scene.snapshot);
        let op = &frame.scene.task.ops[position];
        if op.bar(snapshot).is_some() || !qualifies(frame, op, Stage::Fixed) {
            return;
        }
        let candidate =
            |rank, target| Candidate { op: position, target, rank, bindings: Bindings::new() };
        if matches!(op.aim, Aim::Nothing | Aim::Fact(_)) {
            return self.queue.push(candidate(0, Value::Null));
        }
        let targets: Vec<_> = match &op.aim {
            // Those of later states are left to the exact search.
            Aim::Points(points) => match frame.value(points, &mut NoHost).as_deref() {
                Ok(Value::List(points)) => {
                    points.items().iter().map(|it| it.value.clone()).collect()
                }
                _ => Vec::new(),
            },
            _ => candidates(frame.scene, op).iter().copied().map(Value::Object).collect(),
        };
        // Each question is asked once for a class of lookalikes.
        let classes = classes(frame.scene, op);
        let class_of = |rank: u32| classes.map_or(rank, |it| it.sample_of[rank as usize]) as usize;
        let count = classes.map_or(targets.len(), |it| it.samples.len());
        let (mut are_fit, mut are_ready) = (vec![None; count], vec![None; count]);
        frame.store.charge(count * 35 + targets.len() * 5);
        let fit = (0..).zip(targets).filter(|(rank, target)| {
            *are_fit[class_of(*rank)].get_or_insert_with(|| {
                snapshot.availability(op.index, &op.action, target).is_ok()
                    && qualifies(&frame.step(position, target, 0.0), op, Stage::Target)
            })
        });
        self.queue.extend(fit.map(|(rank, target)| candidate(rank, target)));
        let breadth = breadth.max(if op.action.max_targets == 0 {
            BREADTH
        } else {
            op.action.max_targets as usize
        });
        // A narrow search also takes few of each class.
        let most_alike = if breadth < BREADTH && classes.is_some() { MOST_ALIKE } else { breadth };
        if self.queue.len() > most_alike {
            self.queue.sort_by_cached_key(|candidate| {
                let place = snapshot.position_of(&candidate.target);
                place.map_or(0, |place| place.distance_to(snapshot.here).to_bits())
            });
            // Those that are ready count apart, or the stumps nearby would hide every tree.
            let (mut kept, mut alike, count) = ([0; 2], vec![0; count], self.queue.len());
            frame.store.charge(count * 40);
            self.queue.retain(|Candidate { target, rank, .. }| {
                alike[class_of(*rank)] += 1;
                if alike[class_of(*rank)] > most_alike {
                    return false;
                }
                let is_ready = *are_ready[class_of(*rank)].get_or_insert_with(|| {
                    qualifies(&frame.step(position, target, 0.0), op, Stage::TargetInState)
                });
                kept[usize::from(is_ready)] += 1;
                kept[usize::from(is_ready)] <= breadth
            });
            self.has_cut_targets |= self.queue.len() < count;
        }
        self.queue.reverse();
    }

    fn add(&mut self, instance: Instance, scene: Scene<'_>, variables: &mut Variables) {
        let (layout, operator) = (&scene.task.layout, &instance.operator);
        for stored in operator.assignments.iter().filter(|it| it.word >= layout.flag_words) {
            variables.add_value(stored.word, stored.bits);
        }
        if let Some((word, (_, cell))) = layout.walked_to.zip(operator.place) {
            variables.add_value(word, cell);
        }
        instance.formulas.iter().for_each(|formula| variables.all[formula.0].is_open = true);
        self.all.push(instance);
    }
}

/// The candidate's operator, unless it can never run. It is unfinished if a word is still unbound.
fn instance(candidate: &Candidate, specializer: &mut Specializer<'_>) -> Option<Instance> {
    let Scene { task, snapshot } = specializer.scene;
    let op = &task.ops[candidate.op];
    let Aim::Fact(fact) = &op.aim else { return with_target(candidate, op, specializer) };
    match specializer.code(fact) {
        Code::Constant(target) => {
            snapshot.availability(op.index, &op.action, &target).ok()?;
            let mut aimed =
                Specializer::new(specializer.scene, specializer.store, specializer.variables);
            (aimed.target, aimed.bindings) = (&target, &candidate.bindings);
            let instance = with_target(candidate, op, &mut aimed);
            specializer.unbound = aimed.unbound;
            return instance;
        }
        Code::Slot(word) => specializer.unbound = Some(word),
        _ => {}
    }
    specializer.unbound.map(|_| Instance::default())
}

fn with_target(
    candidate: &Candidate,
    op: &Op,
    specializer: &mut Specializer<'_>,
) -> Option<Instance> {
    let mut instance = Instance { bindings: candidate.bindings.clone(), ..Instance::default() };
    for check in op.checks.all.iter().filter(|check| check.stage > Stage::Flag) {
        match specializer.code(&check.code) {
            Code::Constant(value) if value.is_true() => {}
            Code::Constant(_) => return None,
            code => instance.conditions.push(code),
        }
    }
    let sets =
        op.sets.0.iter().map(|&(word, on, off)| Assignment { word, mask: on | off, bits: on });
    instance.operator.assignments.extend(sets);
    let mut written = SmallVec::<[usize; 4]>::new();
    for write in &op.writes {
        add_effect(&mut instance, write, &mut written, specializer)?;
    }
    let (operator, target) = (&mut instance.operator, specializer.target);
    (operator.op, operator.rank, operator.target) = (candidate.op, candidate.rank, target.clone());
    let place = specializer.scene.snapshot.position_of(target).filter(|_| op.action.walks);
    operator.place = place.map(|place| (place, specializer.store.pack(&Value::Position(place))));
    let cost = |distance| {
        price(&specializer.frame().step(candidate.op, target, distance), op, &mut NoHost).ok()
    };
    operator.floor = cost(0.0).unwrap_or(1.0);
    if place.is_some() {
        let usual = SAMPLE_WALK / specializer.scene.snapshot.speed.max(1.0);
        let added = cost(SAMPLE_WALK).map_or(usual, |cost| cost - operator.floor);
        operator.slope = added.max(0.0) / SAMPLE_WALK;
    }
    if let Price::Formula(cost) = &op.price {
        // The cost is worked out in full at each step, so it needs no word bound.
        let unbound = specializer.unbound;
        let cost = specializer.code(cost);
        instance.reads.extend(specializer.reads(&cost).words);
        specializer.unbound = unbound;
    }
    instance.is_opaque |= op.action.lambdas > 0
        || !op.action.passages.is_empty()
        || matches!(&op.aim, Aim::Points(it) if !matches!(**it, Code::Fixed(_)));
    Some(instance)
}

fn add_effect(
    instance: &mut Instance,
    write: &Write,
    written: &mut SmallVec<[usize; 4]>,
    specializer: &mut Specializer<'_>,
) -> Option<()> {
    let value = specializer.code(&write.value);
    let place = match &write.place {
        Place::Slot(word) => Code::Slot(*word),
        Place::Member(member) => specializer.place(member),
        Place::Unread(code) => specializer.code(code),
    };
    let operator = &mut instance.operator;
    if let Code::Slot(word) = place {
        operator.is_computed |= write.contested.is_some() && written.contains(&word);
        written.push(word);
    }
    let amount = if let Code::Constant(value) = &value { value.as_number() } else { None };
    match (place, write.assign, &value, amount) {
        (Code::FactOf(member), ..) if matches!(member.holder, Code::Constant(_)) => return None,
        (Code::Slot(word), Assign::Set, Code::Constant(value), _) => {
            let bits = specializer.store.pack(value);
            operator.assignments.push(Assignment { word, mask: u64::MAX, bits });
        }
        (Code::Slot(word), Assign::Add | Assign::Subtract, _, Some(amount)) => {
            let amount = if write.assign == Assign::Add { amount } else { -amount };
            match operator.additions.iter_mut().find(|addition| addition.0 == word) {
                Some(earlier) => (earlier.1, operator.is_computed) = (earlier.1 + amount, true),
                None => operator.additions.push((word, amount)),
            }
        }
        (Code::Constant(_), Assign::Set, Code::Constant(_), _) if write.contested.is_none() => {}
        (Code::Constant(before), Assign::Add | Assign::Subtract, _, Some(_))
            if write.contested.is_none() && before.as_number().is_some() => {}
        (place, assign, ..) => {
            let reads = specializer.reads(&value);
            operator.is_computed = true;
            instance.reads.extend(reads.words);
            instance.is_opaque |= reads.is_opaque || matches!(place, Code::FactOf(_));
            if let Code::Slot(word) = place {
                if assign == Assign::Set {
                    specializer.ask_for_symbol(&value);
                }
                instance.formulas.push((word, assign.adds_up(), value));
            }
        }
    }
    Some(())
}

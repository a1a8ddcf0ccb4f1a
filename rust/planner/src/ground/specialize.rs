//! Puts a target and some facts' values into compiled code, and works out what is then constant.

use smallvec::SmallVec;

use super::variables::Variables;
use crate::expr::{Aggregate, Operator, Spatial};
use crate::host::NoHost;
use crate::model::{Name, ObjectId, Value};
use crate::simulation::Context;
use crate::state::{Frame, Scene, Store};
use crate::task::{Code, Member, Total};

/// Words, each with the cell that it is taken to hold.
pub type Bindings = SmallVec<[(usize, u64); 2]>;

/// What specialized code depends on.
#[derive(Clone, Debug, Default)]
pub struct Reads {
    pub words: SmallVec<[usize; 2]>,
    /// Whether it depends on more than those: script, the walk, or a fact that cannot be named yet.
    pub is_opaque: bool,
}

pub struct Specializer<'a> {
    pub scene: Scene<'a>,
    pub store: &'a mut Store,
    pub variables: &'a mut Variables,
    pub target: &'a Value,
    pub bindings: &'a [(usize, u64)],
    /// A word whose value would say which object or value is meant.
    pub unbound: Option<usize>,
    it: Option<ObjectId>,
}

fn is_constant(code: &Code) -> bool {
    matches!(code, Code::Constant(_))
}

impl<'a> Specializer<'a> {
    pub fn new(scene: Scene<'a>, store: &'a mut Store, variables: &'a mut Variables) -> Self {
        let target = Context::GOAL.target;
        Self { scene, store, variables, target, bindings: &[], unbound: None, it: None }
    }

    /// The first state.
    pub fn frame(&self) -> Frame<'_> {
        let context = Context { target: self.target, it: self.it, ..Context::GOAL };
        Frame { context, ..Frame::new(self.scene, self.store, &self.variables.start) }
    }

    pub fn code(&mut self, code: &Code) -> Code {
        self.store.charge(25);
        match code {
            Code::Fixed(_) | Code::Target => self.fold(code.clone()),
            Code::It if self.it.is_some() => self.fold(Code::It),
            Code::Slot(word) => self.word(*word),
            Code::Bounded(_, general) if matches!(**general, Code::Slot(_)) => {
                self.code(&Code::Not(Box::new(Code::Not(general.clone()))))
            }
            Code::Bounded(_, general) => self.code(general),
            Code::FactOf(member) => match self.place(member) {
                Code::Slot(word) => self.word(word),
                other => other,
            },
            Code::Not(inner) => {
                let inner = self.code(inner);
                self.fold_if(is_constant(&inner), Code::Not(Box::new(inner)))
            }
            Code::Binary(operator, sides) => {
                let sides = sides.each_ref().map(|side| self.code(side));
                if let (Operator::Equal | Operator::NotEqual, [left, Code::Slot(right)]) =
                    (operator, &sides)
                    && self.variables.all[*right].is_symbolic
                {
                    self.ask_for_symbol(left);
                }
                self.fold_if(
                    sides.iter().all(is_constant),
                    Code::Binary(*operator, Box::new(sides)),
                )
            }
            Code::Logic(decisive, parts) => self.logic(*decisive, parts),
            Code::If(parts) => match self.code(&parts[0]) {
                Code::Constant(value) => self.code(&parts[if value.is_true() { 1 } else { 2 }]),
                test => Code::If(Box::new([test, self.code(&parts[1]), self.code(&parts[2])])),
            },
            Code::Function(function, arguments) => {
                let arguments: Vec<_> = arguments.iter().map(|code| self.code(code)).collect();
                self.fold_if(arguments.iter().all(is_constant), Code::Function(function, arguments))
            }
            Code::Table(operation, arguments) => {
                let arguments: Vec<_> = arguments.iter().map(|code| self.code(code)).collect();
                self.fold_if(
                    arguments.iter().all(is_constant),
                    Code::Table(operation.clone(), arguments.into()),
                )
            }
            Code::Spatial(Spatial::AtTarget | Spatial::Sees { .. }, _) => code.clone(),
            Code::Spatial(spatial, arguments) => {
                let arguments: Vec<_> = arguments.iter().map(|code| self.code(code)).collect();
                self.fold_if(
                    arguments.iter().all(is_constant),
                    Code::Spatial(*spatial, arguments.into()),
                )
            }
            Code::Total(total) => Code::Total(Box::new(Total {
                term: self.at(None, &total.term),
                tally: None,
                ..**total
            })),
            Code::Initial(node) => {
                let reads = self.scene.task.layout.reads(node);
                let is_known = !reads.script && !reads.distance && (!reads.it || self.it.is_some());
                self.fold_if(is_known, code.clone())
            }
            Code::Constant(_)
            | Code::Flag(..)
            | Code::It
            | Code::Here
            | Code::Distance
            | Code::Script(..) => code.clone(),
        }
    }

    /// An object's fact: its word if it can change, and else its value.
    pub fn place(&mut self, member: &Member) -> Code {
        let holder = self.code(&member.holder);
        if let Code::Constant(Value::Object(id)) = holder
            && let Ok(first) = self.frame().member(id, member).map(|value| value.into_owned())
        {
            let cell = self.store.pack(&first);
            let word = self.variables.word_of(self.scene, self.store, (id, member), cell);
            return word.map_or(Code::Constant(first), Code::Slot);
        }
        if let Code::Slot(word) = holder {
            self.unbound.get_or_insert(word);
        }
        Code::FactOf(Box::new(Member { holder, ..*member }))
    }

    /// Notes that the code's value is wanted, if it is one of a few.
    pub fn ask_for_symbol(&mut self, code: &Code) {
        if let &Code::Slot(word) = code
            && self.variables.all[word].is_symbolic
        {
            self.unbound.get_or_insert(word);
        }
    }

    /// The code once for each member of a group, with that member as `it`.
    pub fn for_members(&mut self, group: Name, code: &Code) -> Vec<Code> {
        let members = self.scene.snapshot.known_members(group);
        members.map(|id| self.at(Some(id), code)).collect()
    }

    fn at(&mut self, it: Option<ObjectId>, code: &Code) -> Code {
        let outer = std::mem::replace(&mut self.it, it);
        let code = self.code(code);
        self.it = outer;
        code
    }

    fn word(&self, word: usize) -> Code {
        let bound = self.bindings.iter().find(|binding| binding.0 == word);
        bound.map_or(Code::Slot(word), |&(_, cell)| {
            Code::Constant(self.store.unpack(cell).into_owned())
        })
    }

    fn logic(&mut self, decisive: bool, parts: &[Code]) -> Code {
        let mut left = Vec::new();
        for part in parts {
            match self.code(part) {
                Code::Constant(value) if value.is_true() != decisive => {}
                part @ Code::Constant(_) => {
                    left.push(part);
                    break;
                }
                part => left.push(part),
            }
        }
        self.fold_if(left.iter().all(is_constant), Code::Logic(decisive, left))
    }

    fn fold_if(&self, is_constant: bool, code: Code) -> Code {
        if is_constant { self.fold(code) } else { code }
    }

    /// Code with no answer stays as it is, and so fails wherever it runs.
    fn fold(&self, code: Code) -> Code {
        let value = self.frame().value(&code, &mut NoHost).map(|value| value.into_owned());
        value.map_or(code, Code::Constant)
    }

    pub fn reads(&mut self, code: &Code) -> Reads {
        let mut reads = Reads::default();
        self.add_reads(code, &mut reads);
        reads.words.sort_unstable();
        reads.words.dedup();
        reads
    }

    fn add_reads(&mut self, code: &Code, reads: &mut Reads) {
        let mut add_all = |parts: &[Code]| parts.iter().for_each(|it| self.add_reads(it, reads));
        match code {
            Code::Constant(_) | Code::Fixed(_) => {}
            Code::Flag(flag, _) => reads.words.push(*flag as usize / 64),
            Code::Slot(word) => reads.words.push(*word),
            Code::Here => reads.words.extend(self.scene.task.layout.walked_to),
            Code::Not(inner) | Code::Bounded(_, inner) => self.add_reads(inner, reads),
            Code::Binary(_, sides) => add_all(&sides[..]),
            Code::If(parts) => add_all(&parts[..]),
            Code::Logic(_, parts) | Code::Function(_, parts) => add_all(parts),
            Code::Spatial(Spatial::AtTarget | Spatial::Sees { .. }, _) => reads.is_opaque = true,
            Code::Table(_, parts) | Code::Spatial(_, parts) => add_all(parts),
            Code::FactOf(member) => {
                reads.is_opaque |= member.index.is_some() && !is_constant(&member.holder);
                reads.words.extend(member.own);
                self.add_reads(&member.holder, reads);
            }
            Code::Total(total) => {
                if total.aggregate == Aggregate::Nearest {
                    reads.words.extend(self.scene.task.layout.walked_to);
                }
                self.for_members(total.group, &total.term)
                    .iter()
                    .for_each(|it| self.add_reads(it, reads));
            }
            Code::Target | Code::It | Code::Initial(_) | Code::Script(..) => reads.is_opaque = true,
            Code::Distance => reads.is_opaque = true,
        }
    }
}

//! Rewrites expressions, so that they read each entry of a changing table as a fact of its own.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};
use unicode_ident::is_xid_continue;
use unicode_normalization::is_nfc;

use super::flow::Place;
use super::survey::Survey;
use super::syntax::may_be_table;
use crate::expr::{Expr, FactKey, Node, Operator, TableOp};
use crate::model::{Name, Text, Value};

/// The tables cannot be split into entries without changing what some expression means.
pub struct Inexact;

pub type Exactly<T> = Result<T, Inexact>;

/// By the name of the fact that stands for it: a table, and its key or `None` for its total.
pub type Entries = IndexMap<Name, (Name, Option<Text>), FxBuildHasher>;

/// What becomes of an expression's value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    NoTable,
    /// A table that stays one value.
    Whole,
    /// A fact whose entries become facts.
    Split,
}

pub struct Rewriter<'a, 'b> {
    pub survey: &'a mut Survey<'b>,
    pub place: Place,
    /// The expressions whose values the variant at hand takes for granted.
    pub bound: Vec<(Node, Value)>,
    pub entries: Entries,
    /// The facts that are split, wherever they stand.
    pub sites: Vec<(Place, Node)>,
    pub has_met_tables: bool,
    may_split: bool,
    /// The facts that are read on objects which cannot be told.
    hidden: FxHashSet<Name>,
}

pub fn text(key: &Text) -> Node {
    Node::Constant(Value::Text(key.clone()))
}

pub fn binary(operator: Operator, left: Node, right: Node) -> Node {
    Node::Binary(operator, Box::new([left, right]))
}

impl<'a, 'b> Rewriter<'a, 'b> {
    pub fn new(survey: &'a mut Survey<'b>, may_split: bool) -> Self {
        let (place, bound, entries, sites, hidden) = Default::default();
        Self { survey, place, bound, entries, sites, has_met_tables: false, may_split, hidden }
    }

    /// Fails if some reading of a table that was split went unseen.
    pub fn finish(&self) -> Exactly<()> {
        if self.entries.values().any(|it| self.hidden.contains(&it.0)) {
            Err(Inexact)
        } else {
            Ok(())
        }
    }

    pub fn form(&mut self, node: &Node) -> Exactly<Form> {
        if !may_be_table(node) {
            return Ok(Form::NoTable);
        }
        let (kinds, name) =
            (self.survey.kinds(self.place, node), FactKey::of(node).map(FactKey::name));
        if !kinds.table {
            self.hidden.extend(name.filter(|_| kinds.unknown));
            return Ok(Form::NoTable);
        }
        self.has_met_tables = true;
        if !(self.may_be_split(node) && self.survey.is_written(self.place, node)) {
            return Ok(Form::Whole);
        }
        if kinds.other || kinds.unknown {
            return Err(Inexact);
        }
        if !self.sites.iter().any(|it| it.0 == self.place && it.1 == *node) {
            self.sites.push((self.place, node.clone()));
        }
        Ok(Form::Split)
    }

    pub fn is_split(&mut self, node: &Node) -> Exactly<bool> {
        Ok(self.may_be_split(node) && self.form(node)? == Form::Split)
    }

    fn may_be_split(&self, node: &Node) -> bool {
        let sources = self.survey.flow().sources;
        self.may_split && FactKey::of(node).is_some_and(|key| sources.changes_by_key(key.name()))
    }

    /// Fails unless the fact always holds a table. Only some uses take an absent one for empty.
    pub fn require_present(&mut self, table: &Node) -> Exactly<()> {
        if self.survey.kinds(self.place, table).absent { Err(Inexact) } else { Ok(()) }
    }

    pub fn keys(&mut self, table: &Node) -> Exactly<Vec<Text>> {
        match self.known(table) {
            Some(value) => match value.table() {
                Ok(table) if table.is_numeric() => {
                    Ok(table.entries().iter().map(|it| it.0.clone()).collect())
                }
                _ => Err(Inexact),
            },
            None => self.survey.keys(self.place, table).ok_or(Inexact),
        }
    }

    /// The node's value, if it has the same one wherever the variant can run.
    pub fn known(&mut self, node: &Node) -> Option<Value> {
        let bound = self.bound.iter().find(|it| it.0 == *node).map(|it| &it.1);
        if let Some(value) = node.as_constant().or(bound) {
            return Some(value.clone());
        } else if self.is_split(node).unwrap_or(true) {
            return None;
        }
        let values =
            self.survey.values(self.place, node).filter(|it| !it.may_fail && it.rows.len() == 1);
        Some(values?.rows[0][0].0.clone())
    }

    pub fn expression(&mut self, expression: &Expr) -> Exactly<Expr> {
        Ok(Expr { text: expression.text.clone(), root: self.node(&expression.root)? })
    }

    pub fn node(&mut self, node: &Node) -> Exactly<Node> {
        match node {
            // It reads the snapshot, where tables are still whole.
            Node::Initial(..) => Ok(node.clone()),
            Node::FactOf(table, key) if self.form(table)? != Form::NoTable => {
                if self.is_split(table)? {
                    self.require_present(table)?;
                } else if self.require_present(table).is_err()
                    || self.survey.kinds(self.place, table).other
                {
                    return self.either(table, *key);
                }
                self.entry(table, Some(&key.as_str().into()))
            }
            _ if self.is_split(node)? => {
                self.require_present(node)?;
                let keys = self.keys(node)?;
                self.overlay(node, &keys)
            }
            Node::Table(TableOp::Entry, parts) if self.is_split(&parts[0])? => {
                self.lookup(&parts[0], &parts[1])
            }
            Node::Table(TableOp::Total, parts) if self.is_split(&parts[0])? => {
                self.entry(&parts[0], None)
            }
            Node::Binary(operator, sides)
                if operator.is_ordering() && sides.iter().all(may_be_table) =>
            {
                self.ordering(*operator, sides.each_ref())
            }
            Node::Aggregate(_, group, _) => {
                let outer = self.place.group.replace(*group);
                let node = self.beneath(node);
                self.place.group = outer;
                node
            }
            _ => self.beneath(node),
        }
    }

    /// The same node, with what lies beneath it rewritten.
    pub fn beneath(&mut self, node: &Node) -> Exactly<Node> {
        let mut node = node.clone();
        for child in node.children_mut() {
            *child = self.node(child)?;
        }
        Ok(node)
    }

    /// `holder.name`, where the holder is a table in some states only. The test around it keeps the
    /// heuristics from concluding that the holder must be true, which an empty table is not.
    fn either(&mut self, holder: &Node, name: Name) -> Exactly<Node> {
        let (holder, always) = (self.node(holder)?, Node::Constant(true.into()));
        let holder = Node::If(Box::new([always, holder, Node::Constant(Value::Null)]));
        Ok(Node::FactOf(Box::new(holder), name))
    }

    /// What reads an entry of a table, or with no key its total.
    pub fn entry(&mut self, table: &Node, key: Option<&Text>) -> Exactly<Node> {
        if !self.is_split(table)? {
            let bound = self.bound.iter().find(|it| it.0 == *table);
            let table = match bound {
                Some((_, value)) => Node::Constant(value.clone()),
                None => self.node(table)?,
            };
            let operation = if key.is_some() { TableOp::Entry } else { TableOp::Total };
            let arguments: Vec<_> = [table].into_iter().chain(key.map(text)).collect();
            let values: Option<Vec<_>> =
                arguments.iter().map(|it| it.as_constant().cloned()).collect();
            let value = values.and_then(|values| operation.apply(&values).ok());
            return Ok(value.map_or(Node::Table(operation, arguments.into()), Node::Constant));
        }
        let mut fact = self.beneath(table)?;
        if let Node::Fact(name) | Node::WorldFact(name) | Node::FactOf(_, name) = &mut fact {
            let table = std::mem::replace(name, entry_name(*name, key));
            self.entries.insert(*name, (table, key.cloned()));
        }
        Ok(fact)
    }

    fn lookup(&mut self, table: &Node, key: &Node) -> Exactly<Node> {
        if let Some(Value::Text(key)) = self.known(key) {
            return self.entry(table, Some(&key));
        }
        let keys = match self.survey.values(self.place, key) {
            Some(values) => {
                values.rows.iter().filter_map(|row| row[0].0.key().ok().cloned()).collect()
            }
            None => self.keys(table)?,
        };
        Ok(Node::Table(TableOp::Entry, [self.overlay(table, &keys)?, self.node(key)?].into()))
    }

    /// A table that was split, put together again with these of its entries up to date.
    fn overlay(&mut self, table: &Node, keys: &[Text]) -> Exactly<Node> {
        let mut parts = vec![self.beneath(table)?];
        for key in keys {
            parts.extend([text(key), self.entry(table, Some(key))?]);
        }
        Ok(Node::Table(TableOp::Overlay, parts.into()))
    }

    fn ordering(&mut self, operator: Operator, [left, right]: [&Node; 2]) -> Exactly<Node> {
        let forms = [self.form(left)?, self.form(right)?];
        if forms == [Form::NoTable; 2] {
            return Ok(binary(operator, self.node(left)?, self.node(right)?));
        }
        let compare = |sides: [Node; 2]| Ok(Node::Table(TableOp::Compare(operator), sides.into()));
        // For `>=`, a key that the right side lacks asks for 0, and that is all but nothing.
        let goes_by_key = operator == Operator::GreaterOrEqual || self.known(right).is_some();
        if !forms.contains(&Form::Split) || !goes_by_key && forms[1] != Form::Split {
            return compare([self.node(left)?, self.node(right)?]);
        } else if !goes_by_key {
            return Err(Inexact);
        }
        let (keys, known) = (self.keys(right)?, self.known(right));
        let mut parts = Vec::new();
        for key in &keys {
            let most = match &known {
                Some(table) => Node::Constant(table.table().map_err(|_| Inexact)?.value(key)),
                None => self.entry(right, Some(key))?,
            };
            parts.push(binary(operator, self.entry(left, Some(key))?, most));
        }
        // With no keys it holds, if both sides have an answer.
        if parts.is_empty() {
            compare([self.beneath(left)?, self.beneath(right)?])
        } else {
            Ok(Node::And(parts))
        }
    }
}

/// No expression can spell it, and two keys never share one.
fn entry_name(table: Name, key: Option<&Text>) -> Name {
    Name::new(&match key {
        None => format!("sum({table})"),
        Some(key) if key.chars().all(is_xid_continue) && is_nfc(key) => format!("{table}.{key}"),
        Some(key) => format!("{table}['{}']", key.escape_default()),
    })
}

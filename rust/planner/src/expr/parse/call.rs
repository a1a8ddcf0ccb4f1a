//! Calls: of the node's script if that has taken the name, else of a built-in, else of script.

use super::grammar::{Parsed, Parser, Tree};
use super::lexer::Kind;
use super::{MAX_AGGREGATES, advice};
use crate::expr::builtins::Form;
use crate::expr::{Aggregate, BuiltIn, Node, TableOp};
use crate::model::{Name, Text, Value};
use crate::wording::counted;

impl Parser<'_> {
    /// Parses a call whose name is at `at` and whose `(` has been taken.
    pub(super) fn call(&mut self, at: usize) -> Parsed<Tree> {
        let word = self.tokens[at].source;
        let built_in = BuiltIn::named(word).filter(|_| !self.shadowed.functions.contains(&word));
        let outer = self.within;
        match built_in.map(|it| &it.form) {
            // With no group's name, it is the total of a table.
            Some(Form::Aggregate(Aggregate::Sum)) if !matches!(self.peek().kind, Kind::Text(_)) => {
            }
            Some(Form::Aggregate(_)) if outer.aggregates == MAX_AGGREGATES => {
                return Err(self.error(at, advice::too_many_aggregates()));
            }
            Some(Form::Aggregate(_)) => {
                (self.within.has_it, self.within.aggregates) = (true, outer.aggregates + 1);
            }
            Some(Form::Initial) => (self.within.has_it, self.within.is_initial) = (false, true),
            Some(Form::Numeric(_) | Form::Spatial(_)) | None => {}
        }
        let (arguments, height) = self.items(at + 1)?;
        self.within = outer;
        let node = match built_in {
            Some(built_in) => self.built_in(built_in, arguments, at),
            None => Ok(Node::Script(Name::new(word), arguments)),
        };
        self.branch(node.map_err(|message| self.error(at, message))?, height)
    }

    fn built_in(
        &self,
        built_in: &'static BuiltIn,
        mut arguments: Vec<Node>,
        at: usize,
    ) -> Result<Node, String> {
        match &built_in.form {
            Form::Aggregate(aggregate) => aggregation(built_in, *aggregate, arguments),
            Form::Numeric(function) => {
                check_count(built_in, arguments.len())?;
                Ok(Node::Function(function, arguments))
            }
            Form::Spatial(spatial) => {
                check_count(built_in, arguments.len())?;
                self.spatial((built_in, *spatial), arguments, at)
            }
            Form::Initial => {
                check_count(built_in, arguments.len())?;
                Ok(Node::Initial(self.key(at + 2, self.next - 1), Box::new(arguments.remove(0))))
            }
        }
    }

    /// The tokens in a range, with spaces only where two words would otherwise join.
    fn key(&self, first: usize, end: usize) -> Text {
        let (mut key, mut after_word) = (String::new(), false);
        for token in &self.tokens[first..end] {
            let is_word = token.kind != Kind::Symbol;
            if after_word && is_word {
                key.push(' ');
            }
            key.push_str(token.source);
            after_word = is_word;
        }
        key.trim_end_matches(',').into()
    }
}

fn check_count(BuiltIn { name, example, .. }: &BuiltIn, given: usize) -> Result<(), String> {
    let listed = example.trim_end_matches(", ...");
    let (least, takes_more) = (listed.split_terminator(',').count(), listed != *example);
    let wanted = match takes_more {
        _ if given == least => return Ok(()),
        true if given > least => return Ok(()),
        true => format!("{least} or more arguments"),
        false => counted(least as u64, "argument"),
    };
    Err(format!("`{name}` takes {wanted}, not {given}. Write `{name}({listed})`"))
}

fn aggregation(
    BuiltIn { name, example, .. }: &BuiltIn,
    aggregate: Aggregate,
    arguments: Vec<Node>,
) -> Result<Node, String> {
    if let (Aggregate::Sum, [table]) = (aggregate, &arguments[..])
        && table.as_constant().is_none_or(|it| matches!(it, Value::List(_)))
    {
        return Ok(Node::Table(TableOp::Total, arguments.into()));
    }
    let mut arguments = arguments.into_iter();
    let group = arguments.next();
    let always = aggregate.takes_condition().then(|| Node::Constant(true.into()));
    if let Some(Node::Constant(Value::Text(group))) = group
        && let Some(term) = arguments.next().or(always)
        && arguments.next().is_none()
    {
        return Ok(Node::Aggregate(aggregate, Name::new(&group), Box::new(term)));
    }
    let term = if aggregate.takes_condition() { ", optionally, a condition" } else { " a number" };
    let or_table = if aggregate == Aggregate::Sum { ", or else a table" } else { "" };
    Err(format!(
        "`{name}` takes a group's name in quotes and{term}, as in `{name}({example})`{or_table}"
    ))
}

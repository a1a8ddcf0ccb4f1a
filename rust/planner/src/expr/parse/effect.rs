//! Effects: a fact, an assignment and a value.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::SyntaxError;
use super::advice::shorten;
use super::grammar::{Parsed, Parser};
use super::lexer::Kind;
use super::places::without_coordinate;
use crate::expr::{Assign, Effect, Expr, FactKey, Node};
use crate::model::Name;

impl Parser<'_> {
    pub(super) fn effect(&mut self) -> Parsed<Effect> {
        let fact = self.written_fact()?;
        let (assign, value) = match self.increment() {
            Some(assign) => (assign, Expr { text: "1".into(), root: Node::Constant(1.0.into()) }),
            None => (self.assignment(&fact.text)?, self.rest()?),
        };
        Ok(Effect { text: self.source_from(0).into(), fact, assign, value })
    }

    fn written_fact(&mut self) -> Parsed<Expr> {
        let start = self.peek();
        if matches!(start.source, "not" | "!") {
            return Err(self.error(0, "an effect cannot start with `not`. Write `x = false`"));
        }
        if start.kind != Kind::Word && start.source != "(" {
            let message = "an effect starts with the fact that it writes, as in `gold += 1`";
            return Err(self.error(0, message));
        }
        let mut root = without_coordinate(self.path()?.node);
        self.refuse_local_write()?;
        // The step's target cannot be written, so this can only mean the fact.
        if root == Node::Target && self.shadowed.facts.contains("target") {
            root = Node::Fact(Name::new("target"));
        }
        let text = self.source_from(0);
        if FactKey::of(root.as_entry().map_or(&root, |entry| entry.0)).is_some() {
            return Ok(Expr { text: text.into(), root });
        }
        let text = shorten(text);
        let is_built_in =
            matches!(root, Node::Speed | Node::Here | Node::Distance | Node::Delta | Node::Target);
        let message = if is_built_in {
            format!(
                "`{text}` is built in and cannot be written. For a fact of that name, declare it, \
                 or write `actor.{text}`"
            )
        } else {
            format!("`{text}` is no fact, so an effect cannot write it")
        };
        Err(self.error(0, message))
    }

    /// Takes a final `++` or `--`. Anywhere else they are two signs, as in `a--b`.
    fn increment(&mut self) -> Option<Assign> {
        let assign = match &self.tokens[self.next..] {
            [a, b, _end] if a.source == "+" && b.source == "+" => Assign::Add,
            [a, b, _end] if a.source == "-" && b.source == "-" => Assign::Subtract,
            _ => return None,
        };
        self.next += 2;
        Some(assign)
    }

    fn assignment(&mut self, fact: &str) -> Parsed<Assign> {
        let assign = match self.peek().source {
            "=" => Assign::Set,
            "+=" => Assign::Add,
            "-=" => Assign::Subtract,
            "*=" => Assign::Multiply,
            other => return Err(self.error(self.next, not_an_assignment(other, &shorten(fact)))),
        };
        self.next += 1;
        Ok(assign)
    }
}

fn not_an_assignment(found: &str, fact: &str) -> String {
    match found {
        "" => format!("an effect needs a value. Write `{fact} = true`"),
        "==" => "`==` compares, and an effect assigns. Write `=`".into(),
        ":=" | ":" => format!("`{found}` does not assign here. Write `=`"),
        "/=" | "%=" => {
            format!("there is no `{found}`. Write `{fact} = {fact} {} ...`", &found[..1])
        }
        "+" | "-" | "*" => format!("`{found}` alone changes nothing. Write `{found}=`"),
        _ => format!("expected `=`, `+=`, `-=`, `*=`, `++` or `--` after `{fact}`"),
    }
}

/// Finds an effect that writes the same fact as an earlier one, other than by `+=` and `-=`, and
/// returns its index with the error.
pub fn check_writes(effects: &[Effect]) -> Result<(), (usize, SyntaxError)> {
    let mut first_writes = FxHashMap::<_, SmallVec<[&Effect; 1]>>::default();
    for (index, effect) in effects.iter().enumerate() {
        let Some(name) = FactKey::of(effect.written()).map(FactKey::name) else { continue };
        let namesakes = first_writes.entry(name).or_default();
        match namesakes.iter().find(|earlier| earlier.fact.root == effect.fact.root) {
            None => namesakes.push(effect),
            Some(earlier) if earlier.assign.adds_up() && effect.assign.adds_up() => {}
            Some(earlier) => {
                let message = format!(
                    "`{}` is already written by `{}`, and only `+=` and `-=` add up. Merge the two",
                    shorten(&effect.fact.text),
                    shorten(&earlier.text)
                );
                return Err((index, SyntaxError { column: 1, message }));
            }
        }
    }
    Ok(())
}

//! The one parser of goals, actions and sensors, for the game and the editor. Each line is parsed on
//! its own, so that the editor can show every fault at once.

use goap_planner::embed::{
    Dependency, Effect, Expr, FactKey, Local, Passages, Scope, Shadowed, SyntaxError, check_writes,
};

use super::Spec;

/// The most characters of an expression that a message repeats.
const QUOTED: usize = 120;

#[derive(Clone, Debug)]
enum Syntax {
    Expr(Expr),
    Effect(Effect),
}

/// A property, or a line of one, that holds an expression or an effect.
#[derive(Clone, Debug)]
pub(crate) struct Field {
    pub property: &'static str,
    /// Its place in the property, if that is a list.
    pub index: Option<usize>,
    pub text: Box<str>,
    syntax: Result<Syntax, SyntaxError>,
    written: Option<FactKey>,
}

impl Field {
    /// The node's lines that hold anything. The inspector leaves blank ones behind.
    pub fn parse_all(spec: &Spec, shadowed: Shadowed<'_>) -> Vec<Self> {
        let mut fields = Vec::new();
        let texts: Vec<_> = spec.expressions().filter(|it| !it.2.trim().is_empty()).collect();
        let lines = texts.iter().filter(|it| it.0 == "local_values").map(|it| it.2);
        let (mut locals, defined) = Local::parse_all(lines, spec.scope("local_values"), shadowed);
        let mut defined = defined.into_iter();
        for &(property, index, text) in &texts {
            let speed =
                fields.iter().find(|it: &&Self| it.property == "speed_from").and_then(Self::expr);
            let speed = speed.filter(|_| property == "cost" && !shadowed.facts.contains("speed"));
            let count = locals.len();
            locals.extend(speed.map(Local::speed));
            let (scope, shadowed) =
                (spec.scope(property), Shadowed { locals: &locals, ..shadowed });
            let expr = || Expr::parse_shadowed(text, scope, shadowed);
            let (syntax, written) = match property {
                "effects" => {
                    let effect = Effect::parse_shadowed(text, scope, shadowed);
                    let written = match &effect {
                        Ok(effect) => FactKey::of(effect.written()),
                        Err(_) => intended_fact(text, shadowed),
                    };
                    (effect.map(Syntax::Effect), written)
                }
                "local_values" => (defined.next().unwrap_or_else(expr).map(Syntax::Expr), None),
                "passable_when" => (expr().and_then(as_passage).map(Syntax::Expr), None),
                "reach_from" => (expr().and_then(Expr::as_reach).map(Syntax::Expr), None),
                _ => (expr().map(Syntax::Expr), None),
            };
            locals.truncate(count);
            fields.push(Self { property, index, text: text.into(), syntax, written });
        }
        let effects = fields.iter().enumerate().filter_map(|(at, it)| Some((at, it.effect()?)));
        let (places, effects): (Vec<_>, Vec<_>) = effects.map(|(at, it)| (at, it.clone())).unzip();
        if let Err((at, error)) = check_writes(&effects) {
            fields[places[at]].syntax = Err(error);
        }
        fields
    }

    /// Makes its random numbers differ from those of another node with the same text.
    pub(super) fn set_author(&mut self, author: u32) {
        match &mut self.syntax {
            Ok(Syntax::Expr(expr)) => expr.root.set_author(author),
            Ok(Syntax::Effect(effect)) => effect.set_author(author),
            Err(_) => {}
        }
    }

    pub fn error(&self) -> Option<&SyntaxError> {
        self.syntax.as_ref().err()
    }

    pub fn expr(&self) -> Option<&Expr> {
        if let Ok(Syntax::Expr(expr)) = &self.syntax { Some(expr) } else { None }
    }

    pub fn effect(&self) -> Option<&Effect> {
        if let Ok(Syntax::Effect(effect)) = &self.syntax { Some(effect) } else { None }
    }

    /// All that it reads: of an effect, the value and the holder of the written fact.
    pub fn dependencies(&self) -> impl Iterator<Item = Dependency<'_>> {
        let of_expr = self.expr().into_iter().flat_map(|expr| expr.root.dependencies());
        of_expr.chain(self.effect().into_iter().flat_map(Effect::dependencies))
    }

    /// The facts that it reads.
    pub fn reads(&self) -> impl Iterator<Item = FactKey> {
        self.dependencies()
            .filter_map(|it| if let Dependency::Fact(fact, _) = it { Some(fact) } else { None })
    }

    /// The fact that an effect writes, or if it is broken, means to write.
    pub fn writes(&self) -> Option<FactKey> {
        self.written
    }

    /// Such as `requires[0]`.
    pub fn label(&self) -> String {
        let index = self.index.map(|index| format!("[{index}]"));
        format!("{}{}", self.property, index.unwrap_or_default())
    }

    /// Where a name first stands as a whole word. It may be in a local value, and not here.
    pub fn find(&self, name: &str) -> Option<usize> {
        let is_whole = |&at: &usize| {
            !self.text[..at].ends_with(is_in_name)
                && !self.text[at + name.len()..].starts_with(is_in_name)
        };
        self.text.match_indices(name).map(|it| it.0).find(is_whole)
    }

    /// A fault at the place where a name first stands.
    pub fn error_at(&self, name: &str, message: String) -> SyntaxError {
        let at = self.find(name).unwrap_or(0);
        SyntaxError { column: self.text[..at].chars().count() + 1, message }
    }

    /// A fault of it, as one sentence.
    pub fn describe(&self, error: &SyntaxError) -> String {
        let more = if self.text.chars().nth(QUOTED).is_some() { "..." } else { "" };
        format!("{}: \"{:.QUOTED$}{more}\", {error}", self.label(), self.text)
    }
}

fn as_passage(condition: Expr) -> Result<Expr, SyntaxError> {
    Passages::fault(&condition)
        .map_or(Ok(condition), |it| Err(SyntaxError { column: 1, message: it.into() }))
}

pub(crate) fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// The left side of an effect that is broken further on.
fn intended_fact(effect: &str, shadowed: Shadowed<'_>) -> Option<FactKey> {
    let fact = effect.split(['=', '+', '-', '*', '[']).next()?;
    FactKey::of(&Expr::parse_shadowed(fact, Scope::TargetedAction, shadowed).ok()?.root)
}

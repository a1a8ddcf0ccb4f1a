//! One goal, action or sensor, with each line parsed on its own, so that every fault shows at once.

use goap_agent::{NodeId, Spec, intended_fact};
use goap_planner::embed::{Effect, Expr, Name, Node, Scope, Shadowed, SyntaxError};

/// A fact, as far as its name and the kind of its holder tell.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Fact {
    Own(Name),
    World(Name),
    OfObject(Name),
}

impl Fact {
    pub fn of(node: &Node) -> Option<Self> {
        match node {
            Node::Fact(name) => Some(Self::Own(*name)),
            Node::WorldFact(name) => Some(Self::World(*name)),
            Node::FactOf(_, name) => Some(Self::OfObject(*name)),
            _ => None,
        }
    }

    pub fn name(self) -> Name {
        let (Self::Own(name) | Self::World(name) | Self::OfObject(name)) = self;
        name
    }

    pub fn is_of_world(self) -> bool {
        matches!(self, Self::World(_))
    }
}

pub enum Parsed {
    Expr(Expr),
    Effect(Effect),
}

/// A line that holds anything.
pub struct Line {
    pub property: &'static str,
    /// Its place in the property, if that is a list.
    pub index: Option<usize>,
    pub text: String,
    pub parsed: Result<Parsed, SyntaxError>,
}

impl Line {
    pub fn expr(&self) -> Option<&Expr> {
        if let Ok(Parsed::Expr(expr)) = &self.parsed { Some(expr) } else { None }
    }

    pub fn effect(&self) -> Option<&Effect> {
        if let Ok(Parsed::Effect(effect)) = &self.parsed { Some(effect) } else { None }
    }

    /// Visits all that it reads: of an effect, the value and the holder of the written fact.
    pub fn visit<'a>(&'a self, mut visitor: impl FnMut(&'a Node)) {
        if let Some(expr) = self.expr() {
            expr.root.visit(&mut visitor);
        }
        if let Some(effect) = self.effect() {
            let holder = effect.fact.root.children().iter();
            holder.chain([&effect.value.root]).for_each(|root| root.visit(&mut visitor));
        }
    }

    pub fn reads(&self) -> Vec<Fact> {
        let mut facts = Vec::new();
        self.visit(|node| facts.extend(Fact::of(node)));
        facts
    }

    /// The fact that an effect writes, or if it is broken, means to write.
    pub fn writes(&self) -> Option<Fact> {
        if let Some(effect) = self.effect() {
            return Fact::of(&effect.fact.root);
        }
        Fact::of(
            &intended_fact(&self.text, Shadowed::default())
                .filter(|_| self.property == "effects")?
                .root,
        )
    }

    /// Where a name first stands as a whole word, in characters from 1.
    pub fn column_of(&self, name: &str) -> usize {
        let is_whole = |&(at, _): &(usize, &str)| {
            !self.text[..at].ends_with(is_in_name)
                && !self.text[at + name.len()..].starts_with(is_in_name)
        };
        let at = self.text.match_indices(name).find(is_whole).map_or(0, |(at, _)| at);
        self.text[..at].chars().count() + 1
    }
}

pub fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

pub struct Behavior {
    pub node: NodeId,
    pub spec: Spec,
    pub lines: Vec<Line>,
}

impl Behavior {
    pub fn parse(node: NodeId, spec: Spec, shadowed: Shadowed<'_>) -> Self {
        use std::slice::from_ref;
        let properties: Vec<(&'static str, &[String])> = match &spec {
            Spec::Goal(goal) => vec![
                ("conditions", &goal.text.conditions),
                ("valid_when", &goal.text.valid_when),
                ("utility", from_ref(&goal.text.utility)),
            ],
            Spec::Action(action) => vec![
                ("requires", &action.text.requires),
                ("effects", &action.text.effects),
                ("cost", from_ref(&action.text.cost)),
                ("target_fact", from_ref(&action.text.target_fact)),
            ],
            Spec::Sensor(sensor) => vec![("effects", &sensor.text.effects)],
        };
        let mut lines = Vec::new();
        for (property, texts) in properties {
            let scope = scope(&spec, property);
            for (index, text) in texts.iter().enumerate().filter(|it| !it.1.trim().is_empty()) {
                let parsed = match property {
                    "effects" => Effect::parse_shadowed(text, scope, shadowed).map(Parsed::Effect),
                    _ => Expr::parse_shadowed(text, scope, shadowed).map(Parsed::Expr),
                };
                let is_list = !matches!(property, "utility" | "cost" | "target_fact");
                let (index, text) = (is_list.then_some(index), text.clone());
                lines.push(Line { property, index, text, parsed });
            }
        }
        Self { node, spec, lines }
    }

    pub fn name(&self) -> &str {
        match &self.spec {
            Spec::Goal(goal) => &goal.text.name,
            Spec::Action(action) => &action.text.name,
            Spec::Sensor(sensor) => &sensor.text.name,
        }
    }

    pub fn kind(&self) -> &'static str {
        match self.spec {
            Spec::Goal(_) => "goal",
            Spec::Action(_) => "action",
            Spec::Sensor(_) => "sensor",
        }
    }

    pub fn is_action(&self) -> bool {
        matches!(self.spec, Spec::Action(_))
    }

    pub fn is_offered(&self) -> bool {
        matches!(&self.spec, Spec::Action(action) if action.text.offered)
    }

    pub fn is_broken(&self) -> bool {
        self.lines.iter().any(|line| line.parsed.is_err())
    }

    pub fn lines_of(&self, property: &'static str) -> impl Iterator<Item = &Line> {
        self.lines.iter().filter(move |line| line.property == property)
    }

    /// A goal's conditions, or an action's.
    pub fn needs(&self) -> impl Iterator<Item = &Line> {
        self.lines_of(if self.is_action() { "requires" } else { "conditions" })
    }

    pub fn writes(&self) -> impl Iterator<Item = Fact> {
        self.lines_of("effects").filter_map(Line::writes)
    }

    /// The group that an action takes its targets from.
    pub fn target_group(&self) -> Option<&str> {
        let Spec::Action(action) = &self.spec else { return None };
        Some(action.text.target_group.trim()).filter(|it| !it.is_empty() && !action.text.offered)
    }
}

/// Which built-in names a property may use.
pub fn scope(spec: &Spec, property: &str) -> Scope {
    match spec {
        Spec::Sensor(_) => Scope::Sensor,
        Spec::Action(action) if property != "target_fact" => {
            let texts = [&action.text.target_group, &action.text.target_fact];
            let has_target = action.text.offered || texts.iter().any(|it| !it.trim().is_empty());
            if has_target { Scope::TargetedAction } else { Scope::Action }
        }
        _ => Scope::Goal,
    }
}

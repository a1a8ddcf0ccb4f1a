//! Loads what is written in expressions: the actions, the goal and the keys of `initial`.

use super::format::{ActionEntry, Cost};
use super::{Error, Loaded, Loader, Place, not_negative};
use crate::expr::{Effect, Expr, Node, Scope, SyntaxError, check_writes};
use crate::model::{Action, Bar, Name, Targeting, Text, Value};
use crate::problem::cost;
use crate::wording::shorten;

/// The most effects of one action. Each is compared with the others, to find double writes.
const MAX_EFFECTS: usize = 10_000;

impl Loader<'_> {
    pub(super) fn goal(&self) -> Loaded<Vec<Expr>> {
        let Some(conditions) = &self.file.goal else {
            let message = "the key `goal` is missing. Add a list of conditions, as in \
                           \"goal\": [\"hunger <= 0\"]";
            return Err(Error::new(Place::File, message));
        };
        self.conditions(conditions, Scope::Goal, Place::top("goal"))
    }

    pub(super) fn initial(&self) -> Loaded<Vec<(Text, Value)>> {
        let place = Place::top("initial");
        let entries = self.file.initial.iter().map(|(text, datum)| {
            self.expression(text, Scope::Goal, place.key(text))?;
            let call =
                Expr::parse_shadowed(&format!("initial({text})"), Scope::Goal, &self.shadowed);
            match call {
                Ok(Expr { root: Node::Initial(key, _), .. }) => {
                    Ok((key, self.value(datum, place.key(text))?))
                }
                _ => Err(Error::new(place.key(text), "this cannot stand inside `initial( )`")),
            }
        });
        entries.collect()
    }

    /// Loads the actions, and adds their bars to `bars`.
    pub(super) fn actions(&self, bars: &mut Vec<Bar>) -> Loaded<Vec<Action>> {
        let list = Place::top("actions");
        let actions = self.file.actions.iter().enumerate().map(|(index, entry)| {
            let place = list.index(index);
            for (position, bar) in entry.barred.iter().enumerate() {
                let spot = |spot| self.spot(spot, place.key("barred").index(position));
                let reason = bar.reason.as_deref().unwrap_or("is barred").into();
                let target = bar.target.as_ref().map(spot).transpose()?;
                bars.push(Bar { action: index, target, reason });
            }
            self.action(entry, place).map_err(|error| Error {
                message: format!("in action \"{}\", {}", shorten(&entry.name), error.message),
                ..error
            })
        });
        actions.collect()
    }

    fn action(&self, entry: &ActionEntry, place: Place<'_>) -> Loaded<Action> {
        let targeting = self.targeting(entry, place)?;
        let scope =
            if targeting == Targeting::None { Scope::Action } else { Scope::TargetedAction };
        Ok(Action {
            name: entry.name.as_str().into(),
            requires: self.conditions(&entry.requires, scope, place.key("requires"))?,
            effects: self.effects(&entry.effects, scope, place.key("effects"))?,
            cost: self.cost(entry.cost.as_ref(), scope, place.key("cost"))?,
            targeting,
            max_targets: entry.max_targets.map_or(0, |most| most.saturated()),
            is_offered: false,
            claims_target: entry.claims_target == Some(true),
            walks: entry.walks == Some(true),
            reach: entry.reach.map(|it| not_negative(it.0, place.key("reach"))).transpose()?,
            lambdas: entry.lambdas.len() as u32,
        })
    }

    fn targeting(&self, entry: &ActionEntry, place: Place<'_>) -> Loaded<Targeting> {
        Ok(match (&entry.target_group, &entry.target_fact, &entry.target_object) {
            (None, None, None) => Targeting::None,
            (Some(group), None, None) => Targeting::Group(Name::new(group)),
            (None, Some(fact), None) => {
                Targeting::Fact(self.expression(fact, Scope::Goal, place.key("target_fact"))?)
            }
            (None, None, Some(name)) => {
                Targeting::Object(self.object(name, place.key("target_object"))?)
            }
            _ => {
                let message = "the target is given twice. Keep one of `target_group`, \
                               `target_fact` and `target_object`";
                return Err(Error::new(place, message));
            }
        })
    }

    fn cost(&self, cost: Option<&Cost>, scope: Scope, place: Place<'_>) -> Loaded<Option<Expr>> {
        let cost = match cost {
            Some(&Cost::Number(cost)) => {
                Expr { text: cost.to_string().into(), root: Node::Constant(cost.into()) }
            }
            Some(Cost::Expression(text)) if !text.trim().is_empty() => {
                self.expression(text, scope, place)?
            }
            _ => return Ok(None),
        };
        let Some(fault) = cost::fault(&cost.root) else { return Ok(Some(cost)) };
        Err(Error::new(place, format!("the cost {} {fault}. Write 0 or more", shorten(&cost.text))))
    }

    fn effects(&self, texts: &[String], scope: Scope, place: Place<'_>) -> Loaded<Vec<Effect>> {
        if texts.len() > MAX_EFFECTS {
            let message = format!("this passes the limit of {MAX_EFFECTS} effects. Split it up");
            return Err(Error::new(place, message));
        }
        let fault = |index: usize, error| in_text(&texts[index], error, place.index(index));
        let effects = texts.iter().enumerate().map(|(index, text)| {
            Effect::parse_shadowed(text, scope, &self.shadowed).map_err(|error| fault(index, error))
        });
        let effects = effects.collect::<Loaded<Vec<_>>>()?;
        check_writes(&effects).map_err(|(index, error)| fault(index, error))?;
        Ok(effects)
    }

    fn conditions(&self, texts: &[String], scope: Scope, place: Place<'_>) -> Loaded<Vec<Expr>> {
        let texts = texts.iter().enumerate();
        texts.map(|(index, text)| self.expression(text, scope, place.index(index))).collect()
    }

    fn expression(&self, text: &str, scope: Scope, place: Place<'_>) -> Loaded<Expr> {
        Expr::parse_shadowed(text, scope, &self.shadowed)
            .map_err(|error| in_text(text, error, place))
    }
}

fn in_text(text: &str, error: SyntaxError, place: Place<'_>) -> Error {
    Error::new(place, format!("\"{}\", {error}", shorten(text)))
}

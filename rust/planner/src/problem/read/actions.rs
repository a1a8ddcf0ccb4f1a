//! Loads what is written in expressions: the actions, the goal and the keys of `initial`.

use super::format::{ActionEntry, CallEntry, Cost, Record};
use super::{Error, KeyPath, Loaded, Loader, not_negative};
use crate::expr::{BuiltIn, Effect, Expr, Local, Node, Scope, Shadowed, SyntaxError, check_writes};
use crate::model::{Action, Bar, Name, Passages, Targeting, Text, Value};
use crate::problem::cost;
use crate::wording::shorten;

/// The most effects of one action. Each is compared with the others, to find double writes.
const MAX_EFFECTS: usize = 10_000;

/// Where an expression stands.
#[derive(Clone, Copy)]
struct Site<'a> {
    scope: Scope,
    /// The built-in names that have `calls` there.
    functions: &'a [&'a str],
    locals: &'a [Local],
    author: u32,
}

const AT_TOP: Site<'_> = Site { scope: Scope::Goal, functions: &[], locals: &[], author: 0 };

/// The built-in names that these calls make the script's.
pub(super) fn recorded<'a>(
    calls: impl Iterator<Item = &'a Record<CallEntry>> + Clone,
) -> Vec<&'static str> {
    BuiltIn::names().filter(|name| calls.clone().any(|call| call.function == *name)).collect()
}

impl Loader<'_> {
    pub(super) fn goal(&self) -> Loaded<Vec<Expr>> {
        let Some(conditions) = &self.file.goal else {
            let message = "the key `goal` is missing. Add a list of conditions, as in \
                           \"goal\": [\"hunger <= 0\"]";
            return Err(Error::new(KeyPath::File, message));
        };
        let functions = &recorded(self.file.calls.iter());
        let author = self.file.goal_serial.map_or(0, |it| it.saturated());
        self.conditions(conditions, Site { functions, author, ..AT_TOP }, KeyPath::top("goal"))
    }

    pub(super) fn initial(&self) -> Loaded<Vec<(Text, Value)>> {
        let path = KeyPath::top("initial");
        let entries = self.file.initial.iter().map(|(text, datum)| {
            self.expression(text, AT_TOP, path.key(text))?;
            let call = self.parse(Expr::parse_shadowed, &format!("initial({text})"), AT_TOP);
            match call {
                Ok(Expr { root: Node::Initial(key, _), .. }) => {
                    Ok((key, self.value(datum, path.key(text))?))
                }
                _ => Err(Error::new(path.key(text), "this cannot stand inside `initial( )`")),
            }
        });
        entries.collect()
    }

    /// Loads the actions, and adds their bars to `bars`.
    pub(super) fn actions(&self, bars: &mut Vec<Bar>) -> Loaded<Vec<Action>> {
        let (list, passages) = (KeyPath::top("actions"), self.passages()?);
        let actions = self.file.actions.iter().enumerate().map(|(index, entry)| {
            let path = list.index(index);
            for (position, bar) in entry.barred.iter().enumerate() {
                let spot = |spot| self.spot(spot, path.key("barred").index(position));
                let reason = bar.reason.as_deref().unwrap_or("is barred").into();
                let target = bar.target.as_ref().map(spot).transpose()?;
                bars.push(Bar { action: index, target, reason });
            }
            let action = self.action(entry, index, path).map_err(|error| Error {
                message: format!("in action \"{}\", {}", shorten(&entry.name), error.message),
                ..error
            })?;
            Ok(Action {
                passages: if action.walks { passages.clone() } else { Vec::new() },
                ..action
            })
        });
        actions.collect()
    }

    fn passages(&self) -> Loaded<Vec<Passages>> {
        let (table, site) =
            (KeyPath::top("passages"), Site { scope: Scope::TargetedAction, ..AT_TOP });
        let kinds = self.file.passages.iter().map(|(group, texts)| {
            let conditions = self.conditions(texts, site, table.key(group))?;
            match conditions.iter().find_map(Passages::fault) {
                Some(fault) => Err(Error::new(table.key(group), fault)),
                None => Ok(Passages::new(Name::new(group), conditions)),
            }
        });
        kinds.collect()
    }

    fn action(&self, entry: &ActionEntry, index: usize, path: KeyPath<'_>) -> Loaded<Action> {
        let functions = &recorded(entry.calls.iter());
        let has_target =
            [&entry.target_group, &entry.target_fact, &entry.target_points, &entry.target_object]
                .iter()
                .any(|it| it.is_some());
        let scope = if has_target { Scope::TargetedAction } else { Scope::Action };
        let locals =
            &self.locals(&entry.local_values, Site { scope, functions, ..AT_TOP }, path)?;
        let author = entry.serial.map_or(index as u32 + 1, |it| it.saturated());
        let targeting =
            self.targeting(entry, Site { functions, locals, author, ..AT_TOP }, path)?;
        let site = Site { scope, functions, locals, author };
        let throughout =
            self.conditions(&entry.requires_throughout, site, path.key("requires_throughout"))?;
        let reach_from = entry.reach_from.as_ref().map(|text| {
            let reach = self.expression(text, site, path.key("reach_from"))?;
            reach.as_reach().map_err(|error| in_text(text, error, path.key("reach_from")))
        });
        let action = Action {
            requires_throughout: Vec::new(),
            passages: Vec::new(),
            name: entry.name.as_str().into(),
            requires: self
                .conditions(&entry.requires, site, path.key("requires"))?
                .into_iter()
                .map(Expr::into_requirement)
                .collect(),
            effects: self.effects(&entry.effects, site, path.key("effects"))?,
            cost: self.cost_at_speed(entry, site, path)?,
            reach_from: reach_from.transpose()?,
            local_values: entry.local_values.iter().map(|line| line.trim().into()).collect(),
            speed_from: entry.speed_from.as_deref().map(|text| text.trim().into()),
            targeting,
            max_targets: entry.max_targets.map_or(0, |most| most.saturated()),
            is_offered: false,
            claims_target: entry.claims_target == Some(true),
            walks: entry.walks == Some(true),
            reach: entry.reach.map(|it| not_negative(it.0, path.key("reach"))).transpose()?,
            lambdas: entry.lambdas.len() as u32,
        };
        Ok(action.throughout(throughout))
    }

    fn locals(&self, lines: &[String], site: Site<'_>, path: KeyPath<'_>) -> Loaded<Vec<Local>> {
        let with = |functions| {
            let shadowed = Shadowed { facts: self.shadowed, functions, locals: &[] };
            let (locals, results) =
                Local::parse_all(lines.iter().map(String::as_str), site.scope, shadowed);
            let fault = results.into_iter().enumerate().find_map(|(at, it)| Some((at, it.err()?)));
            fault.map_or(Ok(locals), |(at, error)| {
                Err(in_text(&lines[at], error, path.key("local_values").index(at)))
            })
        };
        with(site.functions).or_else(|error| with(&self.recorded).map_err(|_| error))
    }

    fn cost_at_speed(
        &self,
        entry: &ActionEntry,
        site: Site<'_>,
        path: KeyPath<'_>,
    ) -> Loaded<Option<Expr>> {
        let Some(text) = &entry.speed_from else {
            return self.cost(entry.cost.as_ref(), site, path.key("cost"));
        };
        let (speed, mut locals) =
            (self.expression(text, site, path.key("speed_from"))?, site.locals.to_vec());
        locals.extend((!self.shadowed.contains("speed")).then(|| Local::speed(&speed)));
        match self.cost(entry.cost.as_ref(), Site { locals: &locals, ..site }, path.key("cost"))? {
            None if entry.walks == Some(true) => Local::walking_cost(&speed)
                .map(Some)
                .map_err(|error| in_text(text, error, path.key("speed_from"))),
            cost => Ok(cost),
        }
    }

    fn targeting(
        &self,
        entry: &ActionEntry,
        site: Site<'_>,
        path: KeyPath<'_>,
    ) -> Loaded<Targeting> {
        let ActionEntry { target_group, target_fact, target_points, target_object, .. } = entry;
        Ok(match (target_group, target_fact, target_points, target_object) {
            (None, None, None, None) => Targeting::None,
            (Some(group), None, None, None) => Targeting::Group(Name::new(group)),
            (None, Some(fact), None, None) => {
                Targeting::Fact(self.expression(fact, site, path.key("target_fact"))?)
            }
            (None, None, Some(points), None) => {
                let site = Site { scope: Scope::Points, ..site };
                Targeting::Points(self.expression(points, site, path.key("target_points"))?)
            }
            (None, None, None, Some(name)) => {
                Targeting::Object(self.object(name, path.key("target_object"))?)
            }
            _ => {
                let message = "the target is given twice. Keep one of `target_group`, \
                               `target_fact`, `target_points` and `target_object`";
                return Err(Error::new(path, message));
            }
        })
    }

    fn cost(&self, cost: Option<&Cost>, site: Site<'_>, path: KeyPath<'_>) -> Loaded<Option<Expr>> {
        let cost = match cost {
            Some(&Cost::Number(cost)) => {
                Expr { text: cost.to_string().into(), root: Node::Constant(cost.into()) }
            }
            Some(Cost::Expression(text)) if !text.trim().is_empty() => {
                self.expression(text, site, path)?
            }
            _ => return Ok(None),
        };
        let Some(fault) = cost::fault(&cost.root) else { return Ok(Some(cost)) };
        Err(Error::new(path, format!("the cost {} {fault}. Write 0 or more", shorten(&cost.text))))
    }

    fn effects(&self, texts: &[String], site: Site<'_>, path: KeyPath<'_>) -> Loaded<Vec<Effect>> {
        if texts.len() > MAX_EFFECTS {
            let message = format!("this passes the limit of {MAX_EFFECTS} effects. Split it up");
            return Err(Error::new(path, message));
        }
        let fault = |index: usize, error| in_text(&texts[index], error, path.index(index));
        let effects = texts.iter().enumerate().map(|(index, text)| {
            self.parse(Effect::parse_shadowed, text, site).map_err(|error| fault(index, error))
        });
        let mut effects = effects.collect::<Loaded<Vec<_>>>()?;
        effects.iter_mut().for_each(|it| it.set_author(site.author));
        check_writes(&effects).map_err(|(index, error)| fault(index, error))?;
        Ok(effects)
    }

    fn conditions(&self, texts: &[String], site: Site<'_>, path: KeyPath<'_>) -> Loaded<Vec<Expr>> {
        let texts = texts.iter().enumerate();
        texts.map(|(index, text)| self.expression(text, site, path.index(index))).collect()
    }

    fn expression(&self, text: &str, site: Site<'_>, path: KeyPath<'_>) -> Loaded<Expr> {
        let mut expr = self
            .parse(Expr::parse_shadowed, text, site)
            .map_err(|error| in_text(text, error, path))?;
        expr.root.set_author(site.author);
        Ok(expr)
    }

    /// A script's function that a search never called has no `calls` of its own. So where a call
    /// does not suit the built-in function, those recorded elsewhere in the file count too.
    fn parse<T>(
        &self,
        parse: fn(&str, Scope, Shadowed<'_>) -> Result<T, SyntaxError>,
        text: &str,
        site: Site<'_>,
    ) -> Result<T, SyntaxError> {
        let with = |functions| {
            parse(
                text,
                site.scope,
                Shadowed { facts: self.shadowed, functions, locals: site.locals },
            )
        };
        with(site.functions).or_else(|error| with(&self.recorded).map_err(|_| error))
    }
}

fn in_text(text: &str, error: SyntaxError, path: KeyPath<'_>) -> Error {
    Error::new(path, format!("\"{}\", {error}", shorten(text)))
}

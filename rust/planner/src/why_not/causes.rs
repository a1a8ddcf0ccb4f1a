//! The words for each root cause.

use std::collections::BTreeSet;

use super::{Inquiry, Proof};
use crate::analysis::{Others, candidates};
use crate::expr::{Expr, NoAnswer, Node};
use crate::host::NoHost;
use crate::model::{Targeting, Unavailable, Value};
use crate::simulation::{Context, Simulation};
use crate::state::{Cause, Setback};
use crate::task::{Check, Code, Key, Op, Stage, Test, comparison, holders, needed_holders};
use crate::wording::list;

impl Inquiry<'_> {
    pub(super) fn at_start(&self, node: &Node, target: &Value) -> Result<Value, NoAnswer> {
        let context = Context { target, ..Context::GOAL };
        Simulation::new(self.scene.snapshot).evaluate(node, context, &mut NoHost)
    }

    /// Why an expression has no answer at the start, as far as can be told without script.
    fn no_answer(&self, node: &Node, target: &Value) -> Option<NoAnswer> {
        self.at_start(node, target)
            .err()
            .filter(|cause| !matches!(cause, NoAnswer::Script(_) | NoAnswer::Sight))
    }

    /// Why a check fails, when no blocked action accounts for it. `helper` can run, and changes it.
    pub(super) fn lack(
        &self,
        check: &Check,
        condition: &Expr,
        user: Option<usize>,
        helper: Option<&str>,
    ) -> String {
        let (snapshot, text) = (self.scene.snapshot, &condition.text);
        if let Some(cause) = self.no_answer(&check.node, &Value::Null).filter(|_| helper.is_none())
        {
            return format!("{text} has no answer: {cause}");
        }
        if let Some(words) = self.shortfall(check, helper.is_some()) {
            return words;
        }
        let tested = Test::of(&check.node)
            .and_then(|(fact, test, result)| Some((fact.spell()?, fact, test, result)));
        match (helper, tested) {
            (Some(helper), _) if user.is_some() && self.proof == Proof::Search => {
                format!("{helper} cannot bring that about in time, in any order of actions")
            }
            (Some(helper), _) => format!("{helper} cannot bring about {text}"),
            _ if check.node.calls_script() => format!("script never agrees to {text}"),
            (None, Some((name, _, Test::Truthy, true))) => format!("nothing provides {name}"),
            (None, Some((name, _, Test::Truthy, false))) => format!("nothing clears {name}"),
            (None, Some((name, fact, ..))) => {
                let value =
                    snapshot.describe(&self.at_start(fact, &Value::Null).unwrap_or_default());
                format!("nothing provides {text} ({name} is {value})")
            }
            (None, None) => format!("nothing provides {text}"),
        }
    }

    /// How far a number can get, if the bounds show that it is not far enough.
    fn shortfall(&self, check: &Check, can_move: bool) -> Option<String> {
        let ([left, right], low, high) = comparison(&check.node)?;
        let code = if let Code::Bounded(_, general) = &check.code { general } else { &check.code };
        let start = |node| self.at_start(node, &Value::Null).ok()?.as_number();
        let is_left = left.spell().is_some();
        let name = if is_left { left } else { right }.spell()?;
        let (first, second) = (start(left)?, start(right)?);
        let must_rise = (first - second < low) == is_left;
        let describe = |number: f64| self.scene.snapshot.describe(&number.into());
        let verb = if must_rise { "raises" } else { "lowers" };
        if !can_move {
            let now = if is_left { first } else { second };
            return Some(format!("nothing {verb} {name} from {}", describe(now)));
        }
        let Code::Binary(_, sides) = code else { return None };
        let range = self.outlook.range(&sides[usize::from(!is_left)]);
        let (side, limit) = if must_rise { ("above", range.high) } else { ("below", range.low) };
        let needed = if is_left { second } else { first };
        let falls_short = if must_rise { limit <= needed } else { limit >= needed };
        let is_ordering = low.is_infinite() || high.is_infinite();
        match self.outlook.may_hold(&check.code) {
            false if falls_short => Some(format!("{name} cannot get {side} {}", describe(limit))),
            _ => is_ordering.then(|| format!("no order of actions {verb} {name} far enough")),
        }
    }

    /// A fact that the op reaches through and that never holds anything, as a condition.
    pub(super) fn empty_holder(&self, op: &Op, cause: Cause) -> Option<(Check, Expr)> {
        let mut found = needed_holders(op);
        match (cause, &op.action.cost) {
            (Cause::Cost, Some(cost)) => holders(&cost.root, &mut found),
            (Cause::Effect(effect), _) => {
                let effect = &op.action.effects[effect];
                holders(&effect.fact.root, &mut found);
                holders(&effect.value.root, &mut found);
            }
            _ => {}
        }
        found.into_iter().find_map(|holder| {
            let word = self.scene.task.layout.slot(Key::direct(holder)?)?;
            let code = Code::Slot(word);
            let expression = Expr { text: holder.spell()?.into(), root: holder.clone() };
            let is_empty = match self.proof {
                Proof::Search => !self.filled[word],
                _ => self.outlook.range(&code).others == Others::None,
            };
            is_empty.then(|| {
                (
                    Check { code, stage: Stage::State, condition: 0, node: holder.clone() },
                    expression,
                )
            })
        })
    }

    /// Who holds which of the op's targets, if it has several and others hold them all.
    fn all_claimed(&self, op: &Op) -> Option<String> {
        const NAMED: usize = 3;
        let (snapshot, members) = (self.scene.snapshot, candidates(self.scene, op));
        let claim = |&id| match snapshot.availability(op.index, &op.action, &Value::Object(id)) {
            Err(Unavailable::Claimed(holders)) => Some((Value::Object(id), holders)),
            _ => None,
        };
        if members.len() < 2 || !members.iter().all(|id| claim(id).is_some()) {
            return None;
        }
        let named = members.iter().filter_map(claim).take(NAMED).map(|(target, holders)| {
            format!("{} is claimed by {holders}", snapshot.describe(&target))
        });
        let rest = match members.len().saturating_sub(NAMED) {
            0 => String::new(),
            more => format!(", and {more} more by others"),
        };
        let named = named.collect::<Vec<_>>().join(", ");
        Some(format!("{}'s targets are all taken: {named}{rest}", op.action.name))
    }

    /// The conditions that turn the op's targets away between them, where some target does pass the
    /// check that the others got as far as.
    fn split_conditions<'o>(&self, op: &'o Op, furthest: usize) -> Vec<&'o str> {
        let checks = &op.checks.all[op.checks.at(Stage::Target).start..=furthest];
        let condition = |check: &Check| &op.action.requires[check.condition];
        let passes = |target: Value| {
            self.at_start(&op.checks.all[furthest].node, &target).is_ok_and(|it| it.is_true())
        };
        if !self.usable_targets(op).any(passes) {
            return Vec::new();
        }
        let fails_somewhere =
            |check: &&Check| self.usable_targets(op).any(|it| self.fails(condition(check), &it));
        let lines: BTreeSet<_> =
            checks.iter().filter(fails_somewhere).map(|it| it.condition).collect();
        lines.into_iter().map(|line| &*op.action.requires[line].text).collect()
    }

    /// What stops an op that has all that it needs of the state.
    pub(super) fn obstacle(&self, op: &Op, setback: &Setback) -> String {
        let (snapshot, action, name) = (self.scene.snapshot, &op.action, &op.action.name);
        if let Some(words) = self.count_refusals(op, setback) {
            return words;
        }
        let target = snapshot.describe(&setback.target);
        let at_target =
            if setback.target == Value::Null { String::new() } else { format!(" for {target}") };
        let text = |check: usize| &action.requires[op.checks.all[check].condition].text;
        let because =
            |node: &Node| setback.no_answer.or_else(|| self.no_answer(node, &setback.target));
        match (setback.cause, snapshot.availability(op.index, action, &setback.target)) {
            (Cause::Claimed, Err(Unavailable::Claimed(holders))) => {
                let others = if candidates(self.scene, op).len() > 1 {
                    ", and no other is free"
                } else {
                    ""
                };
                self.all_claimed(op).unwrap_or_else(|| {
                    format!("{name}'s target {target} is claimed by {holders}{others}")
                })
            }
            (Cause::Barred, Err(Unavailable::Barred(bar))) => {
                format!("{name} on {target} {}", bar.reason)
            }
            (Cause::Unnoticed, _) => match &action.targeting {
                Targeting::Group(_) if action.is_offered => {
                    format!("none of the objects that offer {name} is both noticed and suitable")
                }
                Targeting::Group(group) => {
                    format!("{name} has noticed no suitable target in the group \"{group}\"")
                }
                _ => format!("{name}'s target {target} has not been noticed"),
            },
            (Cause::NoTarget, _) => match &action.targeting {
                Targeting::Group(_) if action.is_offered => format!("no object offers {name}"),
                Targeting::Group(group) => {
                    let members = snapshot.groups.members(*group);
                    let state = match (members, members.contains(&snapshot.actor)) {
                        ([], _) => "is empty",
                        ([_], true) => "holds only the agent, which never targets itself",
                        (_, true) => "holds only the agent and objects that are out of the game",
                        (_, false) => "holds only objects that are out of the game",
                    };
                    format!("{name} has no target: the group \"{group}\" {state}")
                }
                Targeting::Points(points) => match because(&points.root) {
                    Some(cause) => {
                        format!("{name}'s target_points {} has no answer: {cause}", points.text)
                    }
                    None => format!("{name} has no target: {} gives no points", points.text),
                },
                Targeting::Fact(fact) => {
                    format!("{name} has no target: {} holds no object or position", fact.text)
                }
                _ => format!("{name} has no target: its object is gone"),
            },
            (Cause::Unqualified(check) | Cause::Script(check) | Cause::Distance(check), _) => {
                let Check { code, node, .. } = &op.checks.all[check];
                let together = self.split_conditions(op, check);
                let never_answers = self.outlook.at(&setback.target).range(code).is_empty();
                match (
                    if never_answers { because(node) } else { setback.no_answer },
                    &action.targeting,
                ) {
                    (Some(cause), _) => format!(
                        "{name}'s condition {} has no answer{at_target}: {cause}",
                        text(check)
                    ),
                    (None, Targeting::Group(_)) if together.len() > 1 => {
                        format!(
                            "{name} needs {}, which no one target meets together",
                            list(&together)
                        )
                    }
                    (None, Targeting::Group(_)) if action.is_offered => format!(
                        "{name} needs {}, which none of the objects that offer {name} meets",
                        text(check)
                    ),
                    (None, Targeting::Group(group)) => format!(
                        "{name} needs {}, which no target in the group \"{group}\" meets",
                        text(check)
                    ),
                    (None, _) => {
                        format!("{name} needs {}, which is never true{at_target}", text(check))
                    }
                }
            }
            (Cause::Lambda(lambda), _) if action.lambdas > 1 => {
                format!("{name}'s lambda {} refuses{at_target}", lambda + 1)
            }
            (Cause::Lambda(_), _) => format!("{name}'s lambda refuses{at_target}"),
            (Cause::NoPath, _) => format!("{name} has no path to {target}"),
            (Cause::Cost, _) => {
                let cost = action.cost.as_ref().map_or("1 + distance / speed", |cost| &cost.text);
                let cause = if self.proof == Proof::Bounds {
                    action.cost.as_ref().and_then(|cost| because(&cost.root))
                } else {
                    setback.no_answer
                };
                match cause {
                    Some(cause) => {
                        format!("{name}'s cost {cost} has no answer{at_target}: {cause}")
                    }
                    None => format!("{name}'s cost {cost} is negative{at_target}"),
                }
            }
            (Cause::Effect(effect), _) => {
                let effect = &action.effects[effect];
                let cause = because(&effect.fact.root)
                    .or_else(|| because(&effect.value.root))
                    .unwrap_or(NoAnswer::NotANumber);
                format!("{name}'s effect {} has no answer{at_target}: {cause}", effect.text)
            }
            _ => {
                let texts: Vec<_> =
                    action.requires.iter().map(|condition| &*condition.text).collect();
                match texts.len() {
                    0 | 1 => format!("{name} can only run where the goal is already out of reach"),
                    _ => format!(
                        "{name} needs {}, which never hold together on the way to the goal",
                        list(&texts)
                    ),
                }
            }
        }
    }
}

//! Follows unmet conditions to the actions that could meet them, and those to their conditions.

use super::items::{entry_in, is_variant, only_draws_on, writes_own_part};
use super::{Inquiry, Proof};
use crate::expr::Expr;
use crate::model::Targeting;
use crate::outcome::{Obstacle, WhyNot, WhyNotKind};
use crate::state::{Cause, Setback};
use crate::task::{Check, Checks, Op, Stage, comparison, providers};

/// The most actions on one branch, which bounds the recursion, and the most beneath one condition.
const MAX_DEPTH: usize = 100;
const MAX_PROVIDERS: usize = 16;

/// The most links that a sentence spells out.
const MAX_LINKS: usize = 8;

/// How well the end of a branch explains a failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Strength {
    /// It leads to an action that is explained elsewhere.
    Repeat,
    Cycle,
    /// Something is missing or out of reach.
    Lack,
    /// An action has all that it needs, and something else stops it.
    Obstacle,
}

/// A branch in words. Its links run from its end up.
#[derive(Clone, Debug)]
struct Branch {
    links: Vec<String>,
    end: String,
    strength: Strength,
    obstacle: Obstacle,
    /// Set if it ends in one item of a table that no target has, with the number of conditions that
    /// led there. Why the item cannot be made says more than that none lies about.
    out_of_stock: Option<usize>,
}

impl Branch {
    fn new(end: &str, strength: Strength) -> Self {
        let obstacle = Obstacle::MissingFact;
        Self { links: Vec::new(), end: end.into(), strength, obstacle, out_of_stock: None }
    }

    fn rank(&self) -> (Strength, Option<usize>) {
        let most = if self.out_of_stock.is_some() { Strength::Cycle } else { Strength::Obstacle };
        (self.strength.min(most), self.out_of_stock)
    }

    fn sentence(mut self) -> (String, Obstacle) {
        self.links.reverse();
        if self.links.len() > MAX_LINKS {
            self.links.splice(MAX_LINKS / 2..self.links.len() - MAX_LINKS / 2, ["...".into()]);
        }
        let links =
            if self.links.is_empty() { String::new() } else { self.links.join(", ") + ", and " };
        (links + &self.end, self.obstacle)
    }
}

/// The first of the strongest.
fn stronger(best: Option<Branch>, other: Option<Branch>) -> Option<Branch> {
    let strength = |branch: &Option<Branch>| branch.as_ref().map(Branch::rank);
    if strength(&other) > strength(&best) { other } else { best }
}

fn node(kind: WhyNotKind, label: &str, blocked: bool) -> WhyNot {
    WhyNot { kind, label: label.into(), note: String::new(), blocked, children: Vec::new() }
}

pub struct Builder<'a> {
    inquiry: &'a Inquiry<'a>,
    /// Whether what was never seen is known to be impossible, and so has a cause.
    has_proof: bool,
    /// The ops on the branch under way.
    path: Vec<usize>,
    /// By op: its branch, once it has been explained.
    explained: Vec<Option<Branch>>,
}

impl<'a> Builder<'a> {
    pub fn new(inquiry: &'a Inquiry<'a>, has_proof: bool) -> Self {
        Self {
            inquiry,
            has_proof,
            path: Vec::new(),
            explained: vec![None; inquiry.scene.task.ops.len()],
        }
    }

    /// The goal's conditions, and the root cause if one of them has one.
    pub fn goal(self) -> (Vec<WhyNot>, Option<(String, Obstacle)>) {
        let (nodes, branch) = self.root();
        (nodes, branch.map(Branch::sentence))
    }

    /// For a search that gave up: what has always turned down an action that the goal waits for.
    pub fn refusal(self) -> Option<(String, Obstacle)> {
        self.root().1.filter(|branch| branch.strength == Strength::Obstacle).map(Branch::sentence)
    }

    fn root(mut self) -> (Vec<WhyNot>, Option<Branch>) {
        let (inquiry, task) = (self.inquiry, self.inquiry.scene.task);
        self.conditions(&task.goal.conditions, &task.checks, |index| inquiry.blocks_goal(index))
    }

    /// A node for each condition, and the best branch beneath those that have a failing check.
    fn conditions(
        &mut self,
        conditions: &[Expr],
        checks: &Checks,
        fails: impl Fn(usize) -> bool,
    ) -> (Vec<WhyNot>, Option<Branch>) {
        let (mut nodes, mut best) = (Vec::new(), None::<Branch>);
        for (condition, failing) in
            conditions.iter().zip(checks.first_failures(conditions.len(), fails))
        {
            let mut tree = node(WhyNotKind::Condition, &condition.text, failing.is_some());
            if let Some(check) = failing.filter(|_| self.has_proof).map(|index| &checks.all[index])
            {
                let mut branch = self.check(check, condition, &mut tree);
                if let Some(&op) = self.path.last() {
                    let entry =
                        entry_in(self.inquiry.scene.snapshot, check, condition).unwrap_or_default();
                    branch.links.push(format!("{} needs {}{entry}", self.name(op), condition.text));
                    branch.out_of_stock.iter_mut().for_each(|it| *it += 1);
                }
                // Every condition must hold, so the first that has a cause is where to begin.
                let has_cause = best.as_ref().is_some_and(|it| it.strength >= Strength::Lack);
                if !has_cause || matches!(self.inquiry.proof, Proof::None(_)) {
                    best = stronger(best, Some(branch));
                }
            }
            nodes.push(tree);
        }
        (nodes, best)
    }

    fn name(&self, op: usize) -> &'a str {
        &self.inquiry.scene.task.ops[op].action.name
    }

    fn check(&mut self, check: &Check, condition: &Expr, tree: &mut WhyNot) -> Branch {
        let (best, helper) = self.follow(check, condition, tree);
        best.unwrap_or_else(|| {
            tree.note = self.inquiry.lack(check, condition, self.path.last().copied(), helper);
            Branch::new(&tree.note, Strength::Lack)
        })
    }

    /// Lists the ops that could meet a check. Returns the branch of a blocked one that accounts for
    /// its failure, and the name of one that can run.
    fn follow(
        &mut self,
        check: &Check,
        condition: &Expr,
        tree: &mut WhyNot,
    ) -> (Option<Branch>, Option<&'a str>) {
        let (inquiry, task) = (self.inquiry, self.inquiry.scene.task);
        let providers = providers(&check.node, &task.ops, &inquiry.writers);
        let (mut used, mut blocked): (Vec<usize>, Vec<usize>) =
            providers.iter().partition(|&&op| inquiry.evidence.was_used(op));
        // Variants that only move an item between targets would all blame each other.
        let variant = self.path.last().filter(|&&it| is_variant(task, it)).map(|&it| &task.ops[it]);
        blocked.retain(|&position| {
            let op = &task.ops[position];
            let is_beside_the_point = |user| {
                !writes_own_part(op, check)
                    && (is_variant(task, position) || inquiry.was_stopped_elsewhere(position, user))
            };
            !(variant.is_some_and(is_beside_the_point) || only_draws_on(op, check))
        });
        used.dedup_by_key(|op| task.ops[*op].index);
        let mut best = None;
        for &op in blocked.iter().take(MAX_PROVIDERS) {
            let (child, branch) = self.action(op, condition);
            tree.children.push(child);
            best = stronger(best, Some(branch));
        }
        let used_nodes = used
            .iter()
            .take(MAX_PROVIDERS)
            .map(|&op| node(WhyNotKind::Action, self.name(op), false));
        tree.children.extend(used_nodes);
        // A number that some action does move falls short of its own accord.
        let falls_short = !used.is_empty() && comparison(&check.node).is_some();
        let enough = if used.is_empty() {
            Strength::Repeat
        } else if falls_short {
            Strength::Obstacle
        } else {
            Strength::Lack
        };
        (best.filter(|branch| branch.strength >= enough), used.first().map(|&op| self.name(op)))
    }

    /// Explains an op that never ran, and that could meet a condition.
    fn action(&mut self, position: usize, condition: &Expr) -> (WhyNot, Branch) {
        let (inquiry, name) = (self.inquiry, self.name(position));
        let op = &inquiry.scene.task.ops[position];
        let mut tree = node(WhyNotKind::Action, name, true);
        if let Some(first) = self.path.iter().position(|&other| other == position) {
            let names: Vec<_> =
                self.path[first..].iter().chain([&position]).map(|&op| self.name(op)).collect();
            tree.note = format!(
                "{} comes from {name}, which closes a cycle: {}",
                condition.text,
                names.join(" -> ")
            );
            let branch = Branch::new(&tree.note, Strength::Cycle);
            return (tree, branch);
        }
        if let Some(branch) = self.explained[position].clone() {
            tree.note = format!("{name} is explained above");
            return (tree, branch);
        }
        if self.path.len() == MAX_DEPTH {
            tree.note = format!("{name} cannot run either");
            let branch = Branch::new(&tree.note, Strength::Repeat);
            return (tree, branch);
        }
        let setback = inquiry.evidence.setbacks.get(position).cloned().unwrap_or_default();
        let never_holds = |index: usize| {
            op.checks.all[index].stage <= Stage::State && inquiry.never_holds(&op.checks.all[index])
        };
        let culprit = match setback.cause {
            Cause::Check(index) if !(0..op.checks.all.len()).any(never_holds) => Some(index),
            _ => None,
        };
        self.path.push(position);
        let (children, lack) = self.conditions(&op.action.requires, &op.checks, |index| {
            never_holds(index) || culprit == Some(index)
        });
        let obstacle = op.bar(inquiry.scene.snapshot).map(|bar| format!("{name} {}", bar.reason));
        tree.children = children;
        // Checks on targets are made last, wherever they stand among the conditions.
        let first_lack = tree.children.iter().position(|child| child.blocked);
        let earlier = (op.checks.all.iter().enumerate())
            .filter(|(_, check)| matches!(check.stage, Stage::Target | Stage::TargetInState))
            .filter(|(_, check)| first_lack.is_none_or(|first| check.condition < first))
            .filter(|(_, check)| inquiry.fails_for_all(op, check))
            .min_by_key(|(_, check)| check.condition);
        let (setback, lack) = match earlier.zip(inquiry.usable_targets(op).next()) {
            Some(((index, _), target)) => (
                Setback { cause: Cause::Unqualified(index), target, no_answer: None, ..setback },
                None,
            ),
            None => (setback, lack),
        };
        let branch = match (obstacle, lack) {
            (None, Some(lack)) => lack,
            (obstacle, _) => self.obstacle(position, &setback, obstacle, &mut tree),
        };
        self.path.pop();
        self.explained[position] = Some(branch.clone());
        (tree, branch)
    }

    /// Explains an op whose conditions on the state can each be met.
    fn obstacle(
        &mut self,
        position: usize,
        setback: &Setback,
        bar: Option<String>,
        tree: &mut WhyNot,
    ) -> Branch {
        let op = &self.inquiry.scene.task.ops[position];
        let failed = match setback.cause {
            Cause::Unqualified(check) | Cause::Script(check) | Cause::Distance(check) => {
                Some(&op.checks.all[check])
            }
            _ => None,
        };
        if let Some(check) = failed {
            tree.children[check.condition].blocked = true;
        }
        // An action that reaches through an empty fact is waiting for whatever fills it.
        let empty = self.inquiry.empty_holder(op, setback.cause).filter(|_| bar.is_none());
        let fillers = |(check, _): &(Check, Expr)| {
            !providers(&check.node, &self.inquiry.scene.task.ops, &self.inquiry.writers).is_empty()
        };
        if let Some((check, holder)) = empty.filter(fillers) {
            let mut child = node(WhyNotKind::Condition, &holder.text, true);
            let mut branch = self.check(&check, &holder, &mut child);
            branch.links.push(format!("{} needs {}", op.action.name, holder.text));
            tree.children.push(child);
            return branch;
        }
        let out_of_stock = failed
            .filter(|_| bar.is_none() && is_variant(self.inquiry.scene.task, position))
            .map(|_| 0);
        // So is one whose targets all fail a condition on a fact that other actions write.
        if let Some(check) = failed.filter(|_| bar.is_none()) {
            let condition = &op.action.requires[check.condition];
            let (best, _) = self.follow(check, condition, &mut tree.children[check.condition]);
            if let Some(mut branch) = best.filter(|branch| branch.strength >= Strength::Lack) {
                branch.links.push(format!("{} needs {}", op.action.name, condition.text));
                return Branch { out_of_stock: branch.out_of_stock.or(out_of_stock), ..branch };
            }
        }
        // A search that gave up may just not have come to a state that suits the op.
        let is_known = !matches!(self.inquiry.proof, Proof::None(_))
            || bar.is_some()
            || setback.cause >= Cause::Unnoticed;
        let obstacle = if bar.is_some() { Obstacle::Barred } else { kind_of(setback.cause, op) };
        tree.note = bar.unwrap_or_else(|| self.inquiry.obstacle(op, setback));
        let strength = if is_known { Strength::Obstacle } else { Strength::Repeat };
        Branch { obstacle, out_of_stock, ..Branch::new(&tree.note, strength) }
    }
}

fn kind_of(cause: Cause, op: &Op) -> Obstacle {
    let action = &op.action;
    let cause = match cause {
        Cause::Script(check) if !op.checks.all[check].node.calls_script() => {
            Cause::Unqualified(check)
        }
        other => other,
    };
    let group = if let Targeting::Group(group) = action.targeting { Some(group) } else { None };
    match cause {
        Cause::NoTarget | Cause::Unnoticed => Obstacle::NoTarget(group),
        Cause::Unqualified(_) | Cause::Distance(_) if group.is_some() || op.weighs_places => {
            Obstacle::NoTarget(group)
        }
        Cause::Untried
        | Cause::Passed
        | Cause::Check(_)
        | Cause::Unqualified(_)
        | Cause::Distance(_) => Obstacle::MissingFact,
        Cause::Claimed => Obstacle::Claimed,
        Cause::Barred => Obstacle::Barred,
        Cause::Script(_) | Cause::Lambda(_) => Obstacle::Refused,
        Cause::NoPath => Obstacle::NoPath,
        Cause::Cost | Cause::Effect(_) => Obstacle::NoAnswer,
    }
}

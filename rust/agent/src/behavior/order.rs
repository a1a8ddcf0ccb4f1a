//! An order, as one more goal and one more action of the agent that has it.
//!
//! The goal is named by the ordered action's node, and wants a fact that only the planner sees. The
//! action is a copy of the ordered one, held to the order's target, that also writes that fact. So an
//! order is searched for, checked, saved and traced as any goal is.

use std::rc::Rc;
use std::sync::Arc;

use goap_planner::embed::{Action, Bar, Effect, Expr, Name, Scope, Targeting, Value};

use super::compiled::CompiledBehaviors;
use super::rules::GoalRules;
use super::{BehaviorSet, GoalDef, GoalText, Offers, Slot, Source};
use crate::ids::NodeId;
use crate::plan::Step;

const DONE: &str = "_order_done";
const TARGET: &str = "_order_target";

#[derive(Clone, Debug)]
pub(crate) struct Order {
    pub action: NodeId,
    /// Null leaves the choice to the action.
    pub target: Value,
    /// Until its first plan it may take its target's place from another. Two agents with the same
    /// order would otherwise take it from each other for ever.
    pub is_new: bool,
}

impl Order {
    /// The fact in which the planner finds the target.
    pub fn target_fact() -> Name {
        Name::new(TARGET)
    }

    /// Whether it is one of the facts that only the planner sees.
    pub fn is_its_fact(name: Name) -> bool {
        [DONE, TARGET].contains(&name.as_str())
    }

    pub fn covers(&self, action: NodeId, target: &Value) -> bool {
        action == self.action && (self.target == Value::Null || self.target == *target)
    }

    pub fn is_done_by(&self, step: &Step) -> bool {
        self.covers(step.action, &step.target)
    }
}

/// What an order has added to a behaviour set. Its goal is the last.
#[derive(Clone, Debug)]
pub(crate) struct Ordered {
    pub order: Order,
    /// The indices of the ordered action and of its copy, unless the agent cannot use that action.
    pub actions: Option<[usize; 2]>,
}

impl Ordered {
    /// What bars the action bars its copy, and the other way round.
    pub fn share_bars(&self, bars: &mut Vec<Bar>) {
        let Some([original, copy]) = self.actions else { return };
        let shared = bars.iter().filter(|it| it.action == original || it.action == copy);
        let shared: Vec<_> =
            shared.map(|it| Bar { action: original + copy - it.action, ..it.clone() }).collect();
        bars.extend(shared);
    }
}

fn own_expression(text: &str) -> Expr {
    Expr::parse(text, Scope::Goal).expect("it is a name")
}

impl BehaviorSet {
    pub fn with_order(&self, order: &Order, offers: &Offers) -> Self {
        let mut set = self.clone();
        let found = self.find(order.action, &order.target, offers);
        let actions = found.map(|(index, def)| {
            let slot = &self.actions[index];
            let mut action = Action::clone(&slot.action);
            action.effects.push(
                Effect::parse(&format!("{DONE} = true"), Scope::Action).expect("it is sound"),
            );
            if order.target != Value::Null {
                (action.targeting, action.is_offered) =
                    (Targeting::Fact(own_expression(TARGET)), false);
            }
            let (rules, source) = (slot.rules.clone(), Source::Node(def.clone()));
            set.actions.push(Slot { action: Arc::new(action), rules, source });
            [index, self.actions.len()]
        });
        let name = found.map_or("The order".into(), |it| format!("The order to {}", it.1.name));
        let mut rules = GoalRules::new(&GoalText { name, ..GoalText::default() }, Vec::new())
            .expect("it has no text");
        rules.goal.conditions.push(own_expression(DONE));
        set.goals.push(Rc::new(GoalDef::of_order(order.action, rules)));
        set.compiled = Rc::new(CompiledBehaviors::new(
            set.goals.iter().map(|goal| goal.rules.clone().ok()),
            set.actions.iter().map(|slot| (slot.action.clone(), slot.rules.clone())),
        ));
        set.ordered = Some(Ordered { order: order.clone(), actions });
        set
    }

    /// The index of the goal that stands for the agent's order.
    pub fn order_goal(&self) -> Option<usize> {
        self.goal_index(self.ordered.as_ref()?.order.action)
    }
}

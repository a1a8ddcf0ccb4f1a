//! Orders: "do this now", before any goal. `behavior/order.rs` makes one a goal.

use goap_planner::embed::{Targeting, Value};

use super::session::Flow;
use super::steps::{end_order, finish_ended_step};
use super::{Session, State};
use crate::behavior::{BehaviorSet, Order};
use crate::ids::{AgentId, NodeId};
use crate::reason::Reason;

impl Session<'_> {
    /// Has the agent do an action before any goal, on this target or with null on any. It looks into
    /// the order when it next thinks.
    pub fn order(&mut self, id: AgentId, action: NodeId, target: Value) {
        if self.has_agent(id) {
            withdraw(self, id, Reason::OrderReplaced);
            let (scene, world) = (self.scene(), self.agent(id).world());
            self.world.refresh_offers(world, scene);
            give_order(self, id, Order { action, target, is_new: true });
        }
    }

    /// Ends the agent's order, if it has one.
    pub fn cancel_order(&mut self, id: AgentId) {
        if self.has_agent(id) {
            withdraw(self, id, Reason::OrderCancelled);
        }
    }
}

fn withdraw(session: &mut Session<'_>, id: AgentId, why: Reason) {
    // A step that has already succeeded has carried the order out.
    if session.agent(id).order().is_some() && session.agent(id).presence.is_live() {
        _ = finish_ended_step(session, id);
    }
    end_order(session, id, Err(why));
}

pub(crate) fn give_order(state: &mut State, id: AgentId, mut order: Order) {
    if order.target == Value::Null {
        let offers = state.world.offers(state.agent(id).world());
        order.target = offers.object_of(order.action).map_or(Value::Null, Value::Object);
    }
    order.target.as_object().into_iter().for_each(|object| state.world.share(object));
    let agent = state.agent_mut(id);
    agent.selector_mut().bars_mut().forgive(order.action, &order.target);
    agent.replace_order(Some(order));
}

/// Ends an order that makes no sense. The step that carries one out is judged as any step is.
pub(super) fn review_order(
    session: &mut Session<'_>,
    id: AgentId,
    behaviors: &BehaviorSet,
) -> Flow {
    let (agent, step) = (session.agent(id), session.current_step(id));
    let order = agent.order().filter(|it| !step.is_some_and(|step| it.is_done_by(step))).cloned();
    let Some(why) = order.and_then(|it| objection(session, id, behaviors, &it)) else {
        return Ok(());
    };
    end_order(session, id, Err(why));
    session.still(id)
}

fn objection(
    session: &mut Session<'_>,
    id: AgentId,
    behaviors: &BehaviorSet,
    order: &Order,
) -> Option<Reason> {
    let (scene, world, object) =
        (session.scene(), session.agent(id).world(), order.target.as_object());
    if object.is_some_and(|it| session.world.node_of(it).is_none_or(|node| scene.is_leaving(node)))
    {
        return Some(Reason::TargetGone);
    }
    let Some([index, _]) = behaviors.ordered.as_ref()?.actions else {
        return Some(Reason::NotItsAction);
    };
    let action = &behaviors.actions[index].action;
    let suits = match action.targeting {
        _ if order.target == Value::Null => true,
        Targeting::None => false,
        Targeting::Fact(_) | Targeting::Points(_) => true,
        Targeting::Object(own) => object == Some(own),
        Targeting::Group(group) => {
            session.world.refresh_group(group, scene);
            object.is_some_and(|it| session.world.is_member(world, group, it))
        }
    };
    let target = object.and_then(|it| session.world.object(it)).map(|it| it.name.clone());
    (!suits).then(|| Reason::WrongTarget { action: action.name.clone(), target })
}

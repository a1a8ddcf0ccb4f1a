//! Says when it is what others have reserved that leaves a goal without a plan.

use std::rc::Rc;

use goap_planner::embed::{Outcome, Owner, Status, Value};

use super::searching::{Until, draft, finish_search};
use crate::amounts::Stock;
use crate::behavior::{BehaviorSet, CompiledGoal};
use crate::ids::{AgentId, Holder};
use crate::reason::{Cause, FailedSearch, Hint, NoPlan};
use crate::runtime::scoring::is_met_now;
use crate::runtime::{Session, State, view};
use crate::search::SearchResult;
use crate::topics::Topic;
use crate::world::Reservation;

/// The most reservations that are named.
const MOST_NAMED: usize = 2;

/// What others have reserved of the facts that a goal depends on. Those that `is_telling` come first.
pub(super) fn reservation_hints(
    state: &State,
    id: AgentId,
    compiled: &CompiledGoal,
    is_telling: impl Fn(&Stock) -> bool,
) -> Vec<Hint> {
    let (own, topics) = (state.entitlement(id, state.job_of(id)), &compiled.depends_on);
    let withheld = state.world.withheld(state.agent(id).world(), &own).filter(|(_, it)| {
        let Stock { owner, fact, .. } = it.take.stock;
        let read =
            if owner == Owner::World { Topic::WorldFact(fact) } else { Topic::ObjectFact(fact) };
        topics.iter().any(|topic| topic == read)
    });
    let (mut all, rest): (Vec<_>, Vec<_>) = withheld.partition(|it| is_telling(&it.1.take.stock));
    all.extend(rest);
    let mut hints: Vec<_> =
        all.iter().take(MOST_NAMED).map(|&(holder, it)| hint(state, holder, it)).collect();
    hints.extend((all.len() > MOST_NAMED).then(|| Hint::MoreReserved(all.len() - MOST_NAMED)));
    hints
}

fn hint(state: &State, holder: Holder, Reservation { agent, take, .. }: &Reservation) -> Hint {
    let fact = state.world.facts(holder).map_or(Value::Absent, |it| it.value(take.stock.fact));
    Hint::Reserved {
        by: state.name_agents(&[*agent]),
        amounts: [take.amount, take.stock.amount_in(&fact)],
        stock: state.name_stock(&take.stock),
    }
}

/// Why a search that needed no step gives no plan, if the real facts do not meet its goal.
#[inline]
pub(in crate::runtime) fn met_by_reservations(
    session: &mut Session<'_>,
    id: AgentId,
    (behaviors, index): (&Rc<BehaviorSet>, usize),
    outcome: &Outcome,
) -> Option<NoPlan> {
    (outcome.status == Status::Found && outcome.steps.is_empty()).then_some(())?;
    let hints = reservation_hints(session, id, behaviors.compiled_goal(index)?, |_| false);
    let words = "others are already seeing to it".into();
    (!hints.is_empty() && !is_met_now(session, id, behaviors, index)).then_some(NoPlan::Searched(
        FailedSearch { cause: Cause::Claimed, obstacle: None, words, hints },
    ))
}

/// Searches again as if nothing were reserved. If that finds a plan, the cause is `claimed`.
pub(in crate::runtime) fn blame_reservations(
    session: &mut Session<'_>,
    id: AgentId,
    (behaviors, index): (&Rc<BehaviorSet>, usize),
    why: &mut NoPlan,
) -> Option<()> {
    let NoPlan::Searched(search) = why else { return None };
    search.hints.iter().find(|it| it.is_of_reservations())?;
    let mut draft = draft(session, id, behaviors, index)?;
    let real = view(session, id, draft.snapshot.here);
    let own = draft.snapshot.facts(Owner::Object(real.actor))?.clone();
    (draft.snapshot.objects, draft.snapshot.world) = (real.objects, real.world);
    *draft.snapshot.facts_mut(Owner::Object(real.actor))? = own;
    let mut request = draft.into_request(session, id, (behaviors, index), None)?;
    let (SearchResult::Interim(outcome) | SearchResult::Final(outcome)) =
        finish_search(session, id, &mut request, Until::FirstPlan)
    else {
        return None;
    };
    if outcome.status == Status::Found {
        let is_used = |stock: &Stock| {
            outcome
                .steps
                .iter()
                .any(|it| it.target.as_object().map(Owner::Object) == Some(stock.owner))
        };
        search.hints.retain(|it| !it.is_of_reservations());
        search.hints.extend(reservation_hints(session, id, request.compiled(), is_used));
        search.cause = Cause::Claimed;
    }
    Some(())
}

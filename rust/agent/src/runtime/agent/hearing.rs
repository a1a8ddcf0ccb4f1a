//! How a change reaches the parts of an agent that it concerns.

use goap_planner::embed::{Name, ShadowedFacts, Snapshot};

use super::{Agent, List};
use crate::decide::Trigger;
use crate::movement::{MapChange, Walk};
use crate::search::Purpose;
use crate::topics::{Topic, Topics};
use crate::world::WorldStore;

impl Agent {
    /// Makes it check its plan at its next turn.
    pub fn invalidate_plan(&mut self, trigger: Trigger) {
        self.plan_mut().into_iter().for_each(|plan| plan.set_in_doubt(true));
        self.schedule.mark(trigger);
    }

    /// Makes it find its path and measure its plan's walks again when it next thinks.
    pub fn invalidate_distances(&mut self) {
        self.runner
            .step_mut()
            .and_then(|it| it.walk_mut())
            .into_iter()
            .for_each(Walk::ask_for_route);
        self.plan_mut().into_iter().for_each(|plan| plan.set_unmeasured(true));
    }

    /// Takes in a change that may concern anything.
    pub fn reconsider(&mut self, trigger: Trigger) {
        self.invalidate_plan(trigger);
        self.retry_failed_goals(|_| Some(trigger));
    }

    /// Takes in a change that may give a plan to a goal without one. `change` says what has
    /// changed among some topics.
    fn retry_failed_goals(&mut self, change: impl Fn(&Topics) -> Option<Trigger>) {
        let retries = self.selector.retries_mut();
        retries.hear(&change).into_iter().for_each(|trigger| self.schedule.mark(trigger));
        self.schedule.set_in(List::Lookers, retries.has_news());
        for search in self.searches_mut() {
            if matches!(search.purpose(), Purpose::FirstPlan { is_outdated: false }) {
                let is_outdated = change(&search.compiled().depends_on).is_some();
                *search.purpose_mut() = Purpose::FirstPlan { is_outdated };
            }
        }
    }

    /// Makes due the goals whose lack has ended in a view of the present, and says what changed.
    pub fn look_at_lacks(&mut self, view: &Snapshot) -> Option<Trigger> {
        let trigger = self.selector.look_at_lacks(self.schedule.now(), view);
        self.schedule.set_in(List::Lookers, self.selector.retries().has_news());
        trigger
    }

    /// Takes in a change to one of its own facts.
    pub fn hear_own_fact(&mut self, name: Name, is_new: bool) {
        let trigger = Trigger::Changed(Topic::Own(name));
        let takes_name = |shadowed: ShadowedFacts| {
            name.lasting()
                .is_some_and(|it| ShadowedFacts::ALL.contains(it) && !shadowed.contains(it))
        };
        if is_new && self.behaviors().is_some_and(|it| takes_name(it.shadowed)) {
            self.behaviors.invalidate();
            self.invalidate_plan(Trigger::Changed(Topic::Rules));
        }
        if self.behaviors().is_some_and(|it| it.scoring.has_own(name)) {
            self.schedule.mark(trigger);
        }
        if self.selector.compiled().is_some_and(|it| it.relies_on.has_own(name)) {
            self.invalidate_plan(trigger);
        }
        self.retry_failed_goals(|topics| topics.has_own(name).then_some(trigger));
    }

    /// Takes in whatever else it depends on that has changed since it last looked.
    #[inline]
    pub fn read_changes(&mut self, store: &WorldStore) {
        if let Some(since) = self.schedule.take_unseen(store.changes()) {
            self.read_changes_since(store, since);
        }
    }

    /// Listens to no more than concerns it.
    pub fn update_subscriptions(&mut self) {
        let retries = self.selector.retries().iter().map(|it| it.compiled());
        let searched = retries.chain(self.searches().map(|it| &**it.compiled()));
        let pursued =
            self.selector.compiled().map(|it| it.relies_on.mask() | Topic::Presence.bit());
        let topics = searched.fold(pursued.unwrap_or(0), |mask, it| mask | it.depends_on.mask());
        self.schedule.listen(topics | self.behaviors().map_or(0, |it| it.mask()));
    }

    /// Takes in a change to one part of a map, and says whether it concerns any walk of its plan.
    fn hear_map_change(&mut self, store: &WorldStore, change: &MapChange) -> bool {
        let walk = self.runner.step_mut().and_then(|it| it.walk_mut());
        let (is_on_path, is_running) =
            (walk.is_some_and(|it| it.hear(change)), self.runner.step().is_some());
        let Some(plan) = self.plan_mut() else { return false };
        let mut walks =
            plan.rest().iter().zip(&plan.distances()[plan.next_index()..]).skip(is_running.into());
        let is_ahead = walks.any(|(step, &distance)| {
            store.last_position(&step.target).is_some_and(|it| change.is_on_a_way_to(it, distance))
        });
        plan.set_unmeasured(plan.is_unmeasured() || is_ahead);
        is_on_path || is_ahead
    }

    fn read_changes_since(&mut self, store: &WorldStore, since: u64) {
        let log = store.changes();
        self.update_subscriptions();
        if log.changed(Topic::Rules, since) && self.has_stale_behaviors(store) {
            self.invalidate_plan(Trigger::Changed(Topic::Rules));
        }
        let first_change = |topics: &_| log.changes(topics, since).next().map(Trigger::Changed);
        if let Some(trigger) = self.behaviors().and_then(|it| first_change(&it.scoring)) {
            self.schedule.mark(trigger);
        }
        let map_changes = log.local_map_changes(since);
        let may_help = |topic: &Topic| {
            *topic != Topic::Map || map_changes.is_none_or(|all| all.iter().any(|it| it.1.opens()))
        };
        self.retry_failed_goals(|topics| {
            log.changes(topics, since).find(may_help).map(Trigger::Changed)
        });
        let is_map_news = map_changes.is_none_or(|all| {
            all.iter().fold(false, |any, it| any | self.hear_map_change(store, &it.1))
        });

        let (Some(goal), Some(plan)) = (self.selector.compiled(), self.selector.plan()) else {
            return;
        };
        let touches_objects = || plan.objects().iter().any(|&id| store.has_changed(id, since));
        let (mut doubt, mut has_new_map) = (None, false);
        for topic in
            log.changes(&goal.relies_on, since).filter(|it| *it != Topic::Map || is_map_news)
        {
            has_new_map |= topic == Topic::Map && map_changes.is_none();
            let concerns_plan = match topic {
                Topic::ObjectFact(_) => plan.relies_on_any_object() || touches_objects(),
                Topic::WorldFact(_) => plan.relies_on_world(),
                _ => true,
            };
            if concerns_plan {
                doubt.get_or_insert(topic);
            }
        }
        if log.changed(Topic::Presence, since) && touches_objects() {
            doubt = Some(Topic::Presence);
            if let Some(step) = self.runner.step_mut() {
                step.keep_remains(
                    store.removed().iter().filter(|it| plan.objects().contains(&it.id)),
                );
            }
        }
        if has_new_map {
            self.invalidate_distances();
        }
        doubt.into_iter().for_each(|topic| self.invalidate_plan(Trigger::Changed(topic)));
    }
}

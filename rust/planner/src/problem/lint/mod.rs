//! Finds what is legal in a problem but probably a slip.

mod usage;

use rustc_hash::FxHashSet;

use super::Decision;
use crate::expr::BuiltIn;
use crate::model::{Action, Name, Targeting};
use crate::wording::{did_you_mean, nearest_name, shorten};
use usage::{Fact, Usage, key};

/// The most suspects of one kind that are looked into, since each is compared with every name.
const MAX_SUSPECTS: usize = 20;

/// A sentence for each likely mistake in a decision.
pub fn lint(decision: &Decision) -> Vec<String> {
    let usage = Usage::of(decision);
    let mut warnings = Vec::new();
    warnings.extend(usage.unknown_facts());
    warnings.extend(usage.stray_facts());
    warnings.extend(usage.unknown_texts());
    warnings.extend(usage.quoted_values());
    warnings.extend(usage.empty_groups(decision));
    warnings.extend(usage.unanswered_functions(decision));
    warnings.extend(usage.unread_initials(decision));
    warnings.extend(unread_distances(decision));
    warnings.extend(odd_actions(decision).take(MAX_SUSPECTS));
    warnings
}

impl Usage<'_> {
    fn unknown_facts(&self) -> impl Iterator<Item = String> {
        let unknown = self.read.iter().filter(|(fact, _)| !self.known.contains(key(fact)));
        unknown.take(MAX_SUSPECTS).map(|(&(is_world, name), who)| {
            let advice = match self.stored_texts.contains(name) {
                true => Some(format!("For the text, write '{}'", shorten(name))),
                false => self.known.suggest(key(&(is_world, name))),
            };
            let advice = advice.as_deref().unwrap_or("It is always false, 0 or null");
            let fact = quoted((is_world, name));
            format!("{} reads {fact}, which nothing declares or writes. {advice}", subject(who))
        })
    }

    /// A fact that is only declared, or only written, beside a near twin that is read but lacks
    /// just that.
    fn stray_facts(&self) -> impl Iterator<Item = String> {
        let declared = self.declared.iter().filter(|fact| !self.written.contains_key(*fact));
        let written = self.written.keys().filter(|fact| !self.declared.contains(fact));
        let strays = declared.map(|fact| (fact, true)).chain(written.map(|fact| (fact, false)));
        let strays = strays.filter(|(fact, _)| !self.read.contains_key(*fact)).take(MAX_SUSPECTS);
        strays.filter_map(|(&stray, is_declared)| {
            let lacks_it = |fact: &&Fact| {
                fact.0 == stray.0
                    && self.declared.contains(fact) != is_declared
                    && self.written.contains_key(*fact) == is_declared
            };
            let twin = nearest_name(stray.1, self.read.keys().filter(lacks_it).map(|fact| fact.1))?;
            let how = if is_declared { "declared" } else { "written" };
            is_slip(stray.1, twin).then(|| {
                format!("{} is {how} but never read. Did you mean \"{twin}\"?", quoted(stray))
            })
        })
    }

    fn unknown_texts(&self) -> impl Iterator<Item = String> {
        let unknown = self.compared_texts.iter().filter(|it| !self.stored_texts.contains(it.0));
        unknown.take(MAX_SUSPECTS).filter_map(|(text, who)| {
            let advice = did_you_mean(text, self.stored_texts.iter().copied())?;
            Some(format!(
                "{} compares with \"{text}\", which no fact holds. {advice}",
                subject(who)
            ))
        })
    }

    fn quoted_values(&self) -> impl Iterator<Item = String> {
        let suspects = self.look_alikes.iter().filter(|(fact, text)| {
            self.read.contains_key(fact) && !self.compared_texts.contains_key(text)
        });
        suspects.take(MAX_SUSPECTS).map(|&(fact, text)| {
            let (fact, text) = (quoted(fact), shorten(text));
            format!("{fact} holds the text \"{text}\". For a number or a flag, remove the quotes")
        })
    }

    fn empty_groups(&self, decision: &Decision) -> impl Iterator<Item = String> {
        let empty =
            self.groups.iter().filter(|it| decision.snapshot.groups.members(*it.0).is_empty());
        empty.take(MAX_SUSPECTS).map(|(group, who)| {
            let advice =
                did_you_mean(group.as_str(), decision.snapshot.groups.names().map(Name::as_str));
            let advice = advice.map(|advice| format!(". {advice}")).unwrap_or_default();
            let group = shorten(group.as_str());
            format!("{} uses the group \"{group}\", which has no members{advice}", subject(who))
        })
    }

    fn unanswered_functions(&self, decision: &Decision) -> impl Iterator<Item = String> {
        let answered: FxHashSet<_> = decision.answers.calls.keys().map(|it| it.function).collect();
        let unanswered = self.functions.iter().filter(move |it| !answered.contains(it.0));
        unanswered.take(MAX_SUSPECTS).map(|(function, who)| {
            let advice = did_you_mean(function.as_str(), BuiltIn::names());
            let advice = advice.as_deref().unwrap_or("List its answers under `calls`");
            let function = shorten(function.as_str());
            format!("{} calls {function}(), which is not built in. {advice}", subject(who))
        })
    }

    fn unread_initials(&self, decision: &Decision) -> impl Iterator<Item = String> {
        let keys = decision.snapshot.initial.iter().map(|(key, _)| &**key);
        keys.filter(|key| !self.initials.contains(key)).take(MAX_SUSPECTS).map(|key| {
            let advice = did_you_mean(key, self.initials.iter().copied());
            let advice = advice.as_deref().unwrap_or("Remove it");
            format!(
                "`initial` fixes \"{0}\", but nothing reads initial({0}). {advice}",
                shorten(key)
            )
        })
    }
}

fn unread_distances(decision: &Decision) -> Option<String> {
    let is_unread =
        !decision.answers.walks.is_empty() && !decision.actions.iter().any(|it| it.walks);
    is_unread
        .then(|| "`distances` has no effect, since no action walks. Add \"walks\": true".into())
}

fn odd_actions(decision: &Decision) -> impl Iterator<Item = String> {
    let actor = decision.snapshot.objects.get(decision.snapshot.actor);
    let speed_fact = actor.and_then(|actor| actor.facts.get(Name::new("speed")));
    let speed = decision.snapshot.speed;
    let mut names = FxHashSet::default();
    decision.actions.iter().filter_map(move |action| {
        let is_offered = matches!(action.targeting, Targeting::Object(_));
        let is_timed = action.walks && action.cost.is_none();
        let fault = if !is_offered && !names.insert(&action.name) {
            "shares its name with an earlier action, so a plan cannot tell them apart. Rename one"
        } else if action.effects.is_empty() && !action.walks {
            "has no effects, so no plan needs it"
        } else if action.walks && action.targeting == Targeting::None {
            "walks, but has no target. Give it a `target_group`, `target_fact` or `target_object`"
        } else if is_timed && speed <= 0.0 {
            "walks, but `speed` is not above 0"
        } else if is_timed && speed == 1.0 && speed_fact.is_some_and(|it| *it != 1.0.into()) {
            "walks at speed 1. To change that, move `speed` out of `state`, to the top level"
        } else {
            return None;
        };
        Some(format!("{} {fault}", subject(&Some(action))))
    })
}

/// Whether two near names differ as a slip does, and not as `room_a` and `room_b` do.
fn is_slip(a: &str, b: &str) -> bool {
    let mut differing = a.split('_').zip(b.split('_')).filter(|(a, b)| a != b);
    let is_word = |part: &str| part.chars().count() > 2 && !part.contains(char::is_numeric);
    let one_edit = strsim::osa_distance(&a.to_lowercase(), &b.to_lowercase()) <= 1;
    one_edit && differing.all(|(a, b)| is_word(a) && is_word(b))
}

fn quoted((is_world, name): Fact) -> String {
    format!("\"{}{}\"", if is_world { "world." } else { "" }, shorten(name))
}

fn subject(who: &Option<&Action>) -> String {
    who.map_or("the goal".into(), |action| format!("action \"{}\"", shorten(&action.name)))
}

//! Finds the names of facts and groups that nothing else in the project knows.

use goap_planner::embed::{FactKey, nearest_name};

use super::{Editor, Survey};

/// What to say of a fact that is read, if nothing declares or writes it.
pub(super) fn doubt_read(survey: &Survey, fact: FactKey) -> Option<String> {
    let is_known =
        survey.known.contains(fact) || survey.project.scripted.contains(fact.name().as_str());
    (!is_known).then(|| survey.known.no_such_fact(fact, "Declare it in initial_facts."))
}

/// What to say of a fact that is written and never read, if one that is read is nearly the same.
pub(super) fn doubt_written(survey: &Survey, fact: FactKey) -> Option<String> {
    let name = fact.name().as_str();
    if survey.read.contains(name)
        || survey.project.scripted.contains(name)
        || survey.holders().flat_map(|it| &it.facts).any(|fact| fact.0 == name)
    {
        return None;
    }
    let project = &survey.project.facts;
    let stem = |name: &str| name.replace(char::is_numeric, "");
    let peers = survey.known.peers(fact);
    let peers = peers.filter(|it| survey.read.contains(*it) && stem(it) != stem(name));
    let is_elsewhere =
        [&project.own, &project.objects, &project.world].iter().any(|it| it.contains(name));
    let near = nearest_name(name, peers).filter(|_| !is_elsewhere)?;
    Some(format!("nothing declares or reads \"{name}\". Did you mean \"{near}\"?"))
}

/// What to say of a group that has no object, here or in any other scene or script.
pub(super) fn doubt_group(survey: &Survey, editor: &dyn Editor, group: &str) -> Option<String> {
    if survey.groups.contains(group) {
        return None;
    }
    if let Some(member) = editor.any_member(survey.root, group) {
        return Some(format!(
            "{member} is in the group \"{group}\", but agents cannot see it. Give it a GoapObject \
            child."
        ));
    }
    if survey.project.groups.contains(group) || survey.project.scripted_groups.contains(group) {
        return None;
    }
    let groups = survey.groups.iter().chain(&survey.project.groups).map(String::as_str);
    let hint = nearest_name(group, groups).map_or(
        "Put a node with a GoapObject child in it, unless the game does so as it runs.".into(),
        |near| format!("Did you mean \"{near}\"?"),
    );
    Some(format!("no scene of the project has a node in the group \"{group}\". {hint}"))
}

//! Finds the names of facts and groups that nothing else in the project knows.

use goap_agent::{NodeId, Scene, no_such_fact};
use goap_planner::embed::{Name, nearest_name};
use godot::prelude::*;

use super::behavior::Fact;
use super::survey::Survey;
use crate::runtime::Runtime;
use crate::tree::find;

impl Survey {
    /// The names of the world's facts, or else those of agents and objects together, since an
    /// expression can reach either through a fact.
    fn peers(&self, of_world: bool) -> impl Iterator<Item = &str> {
        let sets = [&self.facts.world, &self.facts.own, &self.facts.objects];
        let sets = sets.into_iter().enumerate().filter(move |(at, _)| (*at == 0) == of_world);
        sets.flat_map(|(_, names)| names).map(String::as_str)
    }

    fn knows(&self, of_world: bool, name: &str) -> bool {
        match of_world {
            true => self.facts.world.contains(name),
            false => self.facts.own.contains(name) || self.facts.objects.contains(name),
        }
    }

    /// What to say of a fact that is read, if nothing declares or writes it.
    pub fn doubt_read(&self, fact: Fact) -> Option<String> {
        let (of_world, name) = (fact.is_of_world(), fact.name().as_str());
        if self.knows(of_world, name) || self.project.scripted.contains(name) {
            return None;
        }
        let (peers, is_elsewhere) = (self.peers(of_world), self.knows(!of_world, name));
        Some(no_such_fact((of_world, name), peers, is_elsewhere, "Declare it in initial_facts."))
    }

    /// What to say of a fact that is written and never read, if one that is read is nearly the same.
    pub fn doubt_written(&self, fact: Fact) -> Option<String> {
        let name = fact.name().as_str();
        let holders = || [&self.agents, &self.objects, &self.worlds].into_iter().flatten();
        if self.read.contains(name)
            || self.project.scripted.contains(name)
            || holders().flat_map(|it| &it.facts).any(|fact| fact.0 == name)
        {
            return None;
        }
        let project = &self.project.facts;
        let stem = |name: &str| name.replace(char::is_numeric, "");
        let peers = self.peers(fact.is_of_world());
        let peers = peers.filter(|it| self.read.contains(*it) && stem(it) != stem(name));
        let is_elsewhere =
            [&project.own, &project.objects, &project.world].iter().any(|it| it.contains(name));
        let near = nearest_name(name, peers).filter(|_| !is_elsewhere)?;
        Some(format!("nothing declares or reads \"{name}\". Did you mean \"{near}\"?"))
    }

    /// What to say of a group that has no object, here or in any other scene or script.
    pub fn doubt_group(&self, runtime: &Runtime, group: &str) -> Option<String> {
        if self.groups.contains(group) {
            return None;
        }
        let mut members: Vec<NodeId> = Vec::new();
        runtime.members(Name::new(group), &mut members);
        let root = find::<Node>(self.root)?;
        let mut members = members.into_iter().filter_map(find::<Node>);
        if let Some(member) = members.find(|it| *it == root || root.is_ancestor_of(it)) {
            return Some(format!(
                "{} is in the group \"{group}\", but agents cannot see it. Give it a GoapObject \
                child.",
                member.get_name()
            ));
        }
        if self.project.groups.contains(group) || self.project.scripted_groups.contains(group) {
            return None;
        }
        let groups = self.groups.iter().chain(&self.project.groups).map(String::as_str);
        let hint = nearest_name(group, groups).map_or(
            "Put a node with a GoapObject child in it, unless the game does so as it runs.".into(),
            |near| format!("Did you mean \"{near}\"?"),
        );
        Some(format!("no scene of the project has a node in the group \"{group}\". {hint}"))
    }
}

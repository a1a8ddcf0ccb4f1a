//! Finds the method that a function in an expression names: in the node's script, else in the
//! agent's script, else on the actor. The built-in ones come second, which the parser sees to.

use std::rc::Rc;

use goap_agent::{AgentId, NodeId};
use goap_planner::embed::{BuiltIn, Name, nearest_name};
use godot::classes::Script;
use godot::prelude::*;
use godot::register::info::MethodFlags;
use rustc_hash::{FxHashMap, FxHashSet};

use super::scene::is_owner;
use super::scripts::MOST_KEPT;
use crate::nodes::GoapAgent;
use crate::runtime::Runtime;
use crate::tree::{actor_of, ancestors, find, id_of};

/// How many arguments a method takes.
#[derive(Clone, Copy)]
struct Arity {
    least: usize,
    declared: usize,
    is_variadic: bool,
}

type Methods = Rc<FxHashMap<String, Arity>>;

#[derive(Default)]
pub struct Functions {
    by_script: FxHashMap<InstanceId, Methods>,
    /// The functions that no agent has yet, each with the shared or offered nodes that call it.
    awaited: FxHashMap<Name, FxHashSet<NodeId>>,
}

impl Functions {
    fn methods(&mut self, node: &Node) -> Option<Methods> {
        let script = node.get_script()?;
        if self.by_script.len() > MOST_KEPT {
            self.by_script.clear();
        }
        let entry = self.by_script.entry(script.instance_id());
        Some(entry.or_insert_with(|| methods_of(&script)).clone())
    }

    /// The names of the methods of the node's script.
    pub fn names(&mut self, node: &Node) -> Vec<String> {
        let mut names: Vec<_> =
            self.methods(node).iter().flat_map(|it| it.keys().cloned()).collect();
        names.sort_unstable();
        names
    }

    /// The built-in functions whose names the node's script has taken.
    pub fn shadowed_by(&mut self, node: &Node) -> Vec<&'static str> {
        let Some(methods) = self.methods(node) else { return Vec::new() };
        BuiltIn::names().filter(|name| methods.contains_key(*name)).collect()
    }

    fn arity(&mut self, node: &Node, function: Name) -> Option<Arity> {
        self.methods(node)?.get(function.as_str()).copied()
    }

    /// The agent or its actor, if either has the function. Only the actor's may be the engine's
    /// own, such as `is_on_floor`.
    pub fn on_agent(&mut self, agent: Gd<Node>, function: Name) -> Option<Gd<Node>> {
        if self.arity(&agent, function).is_some() {
            return Some(agent);
        }
        actor_of(&agent).filter(|actor| {
            self.arity(actor, function).is_some() || actor.has_method(function.as_str())
        })
    }

    /// The node whose method the function is.
    pub fn receiver(
        &mut self,
        node: Gd<Node>,
        agent: impl FnOnce() -> Option<Gd<Node>>,
        function: Name,
    ) -> Option<Gd<Node>> {
        match self.arity(&node, function) {
            Some(_) => Some(node),
            None => self.on_agent(agent()?, function),
        }
    }

    fn awaits(&mut self, node: NodeId, function: Name) {
        let nodes = self.awaited.entry(function).or_default();
        if nodes.len() == nodes.capacity() {
            nodes.retain(|&node| find::<Node>(node).is_some());
        }
        nodes.insert(node);
    }

    /// Takes the nodes that were out of use for want of a function that this agent has.
    pub fn take_awaiting(&mut self, agent: &Gd<Node>) -> Vec<NodeId> {
        let mut awaited = std::mem::take(&mut self.awaited);
        let found = awaited.extract_if(|&name, _| self.on_agent(agent.clone(), name).is_some());
        let nodes = found.flat_map(|(_, nodes)| nodes).collect();
        self.awaited = awaited;
        nodes
    }
}

fn methods_of(script: &Gd<Script>) -> Methods {
    let mut methods = FxHashMap::default();
    for method in script.get_script_method_list().iter_shared() {
        let count = |key| {
            method.get(key).and_then(|it| it.try_to::<AnyArray>().ok()).map_or(0, |it| it.len())
        };
        let flags = method.get("flags").and_then(|it| it.try_to::<u32>().ok()).map_or(0, u64::from);
        // An override is listed before the method that it overrides.
        methods.entry(method.get("name").unwrap_or_default().to_string()).or_insert(Arity {
            least: count("args").saturating_sub(count("default_args")),
            declared: count("args"),
            is_variadic: flags & MethodFlags::VARARG.ord() != 0,
        });
    }
    Rc::new(methods)
}

/// The agent that a behaviour lies beneath.
pub fn own_agent(behavior: &Node) -> Option<Gd<Node>> {
    ancestors(behavior).find(is_owner).filter(|owner| owner.is_dynamic_class_of::<GoapAgent>())
}

impl Runtime {
    /// The node whose method a behaviour's function is, when this agent uses the behaviour.
    pub(super) fn receiver(
        &self,
        agent: AgentId,
        node: Gd<Node>,
        function: Name,
    ) -> Option<NodeId> {
        let functions = &mut self.scripts.borrow_mut().functions;
        functions
            .receiver(node, || self.agent_node(agent).map(Gd::upcast), function)
            .as_ref()
            .map(id_of)
    }

    /// Any agent may use a shared or offered behaviour, so there it is enough that one has the function.
    pub(super) fn check_call(
        &self,
        node: NodeId,
        function: Name,
        given: usize,
    ) -> Result<(), String> {
        let Some(caller) = find::<Node>(node) else { return Ok(()) };
        let functions = &mut self.scripts.borrow_mut().functions;
        // The script may have been edited since its methods were listed.
        caller.get_script().map(|script| functions.by_script.remove(&script.instance_id()));
        let agent = own_agent(&caller);
        if let Some(receiver) = functions.receiver(caller.clone(), || agent.clone(), function) {
            return match functions.arity(&receiver, function) {
                Some(Arity { least, declared, is_variadic })
                    if given < least || given > declared && !is_variadic =>
                {
                    Err(format!("{function}() takes {declared} arguments, and is given {given}."))
                }
                _ => Ok(()),
            };
        }
        if agent.is_none() {
            let bindings = self.bindings.borrow();
            let mut agents = bindings.values().filter_map(|binding| find(id_of(&binding.node)));
            if !functions.awaited.contains_key(&function)
                && agents.any(|agent| functions.on_agent(agent, function).is_some())
            {
                return Ok(());
            }
            functions.awaits(node, function);
        }
        let actor = agent.as_ref().and_then(actor_of);
        let nodes = [Some(caller), agent, actor].into_iter().flatten();
        let names: Vec<_> = nodes.flat_map(|node| functions.names(&node)).collect();
        let names = names.iter().map(String::as_str).chain(BuiltIn::names());
        let hint = nearest_name(function.as_str(), names)
            .map_or("Add it to the script of this node, its agent or its actor.".into(), |near| {
                format!("Did you mean {near}()?")
            });
        Err(format!("there is no function {function}(). {hint}"))
    }
}

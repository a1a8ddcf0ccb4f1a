//! Plays an agent's animations as its steps start, arrive and stop.
//!
//! An animation is set only at those moments, and before the action's hooks run. So what the game's
//! own script plays is left alone. Playing may run script, so nothing is borrowed meanwhile.

mod player;

use goap_agent::{AgentId, Ending, NodeId, Performed, Step, StepId};
use godot::prelude::*;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::nodes::{GoapAction, GoapAgent};
use crate::runtime::Runtime;
use crate::tree::{find, id_of};
use player::Player;

/// For how many frames a walk's animation outlasts it, so that it does not restart between two walks.
const WALK_LINGERS: u8 = 3;

/// A sum of frames may fall this far short of the seconds that it stands for.
const TOLERANCE: f64 = 1e-4;

#[derive(Clone, PartialEq)]
enum Pose {
    Idle,
    Walk,
    Perform(StringName),
}

#[derive(Default)]
struct Animator {
    /// The pose that it was last given, and the name of what that played.
    shown: Option<(Pose, StringName)>,
    /// A pose to take as the frame ends.
    pending: Option<Pose>,
    /// For how many frames the pose of a walk has outlasted it.
    lingered: u8,
    /// The step that lasts for one pass, and the seconds for which it has performed.
    pass: Option<(StepId, f64)>,
}

impl Animator {
    fn shows_walk(&self) -> bool {
        matches!(self.shown, Some((Pose::Walk, _)))
    }
}

/// Those of the agents that have had an `animator_path`.
#[derive(Default)]
pub struct Animators(IndexMap<AgentId, Animator, FxBuildHasher>);

impl Animators {
    /// The agent has entered the tree, or its animations have been set.
    pub fn renew(&mut self, agent: AgentId) {
        let animator = self.0.entry(agent).or_default();
        let pose = animator.shown.as_ref().map_or(Pose::Idle, |shown| shown.0.clone());
        animator.pending.get_or_insert(pose);
    }

    pub fn forget(&mut self, agent: AgentId) {
        self.0.swap_remove(&agent);
    }

    fn take_due(&mut self) -> Vec<(AgentId, Pose)> {
        let due = self.0.iter_mut().filter_map(|(&agent, animator)| {
            let has_halted = *animator.pending.as_ref()? == Pose::Idle && animator.shows_walk();
            if has_halted && animator.lingered < WALK_LINGERS {
                animator.lingered += 1;
                return None;
            }
            Some((agent, animator.pending.take()?))
        });
        due.collect()
    }
}

impl Runtime {
    /// Takes the poses that have waited for this frame.
    pub fn animate_frame(&self) {
        let due = self.animators.borrow_mut().take_due();
        due.into_iter().for_each(|(agent, pose)| self.strike(agent, pose, None));
    }

    pub fn animate_start(&self, agent: AgentId, step: &Step) {
        if self.with_animator(agent, |it| it.pending = Some(Pose::Walk)).is_some()
            && step.distance > 0.0
            && find::<Node>(step.action).is_some_and(|action| action.has_method("_move"))
        {
            self.strike(agent, Pose::Walk, None);
        }
    }

    pub fn animate_arrival(&self, agent: AgentId, step: &Step) {
        if self.with_animator(agent, |it| it.pending = None).is_some() {
            match animation_of(step).filter(|name| !name.is_empty()) {
                Some(name) => self.strike(agent, Pose::Perform(name), Some(step.action)),
                None => self.animate_rest(agent),
            }
        }
    }

    /// The agent neither walks nor performs an animation.
    pub fn animate_rest(&self, agent: AgentId) {
        let walked = self.with_animator(agent, |it| it.shows_walk());
        let Some((walked, node)) = walked.and_then(|it| Some((it, self.agent_node(agent)?))) else {
            return;
        };
        if walked && node.bind().runs_by_itself() {
            self.with_animator(agent, |it| it.pending = Some(Pose::Idle));
        } else {
            self.strike(agent, Pose::Idle, None);
        }
    }

    /// Counts a frame of a step that lasts for one pass of its animation. `None` for any other step.
    pub fn perform_pass(&self, agent: AgentId, step: &Step, delta: f64) -> Option<Performed> {
        let action = find::<GoapAction>(step.action)?;
        (action.bind().lasts_one_pass() && !action.has_method("_perform")).then_some(())?;
        let (name, node) = (action.bind().perform_animation.clone(), self.agent_node(agent)?);
        if node.bind().animator_path.is_empty() {
            let text = "its perform_animation cannot play, since an agent that uses it has no \
                animator_path. Set that to the node that holds the animations.";
            self.complain(step.action, text);
        }
        let player = self.player_of(&node).filter(|player| player.has(&name));
        let length = player.and_then(|player| player.length(&name)).unwrap_or(0.0);
        let performed = self.with_animator(agent, |it| {
            let before = it.pass.filter(|pass| pass.0 == step.id).map_or(0.0, |pass| pass.1);
            it.pass.insert((step.id, before + delta)).1
        });
        let is_over = performed.is_none_or(|seconds| seconds + TOLERANCE >= length);
        Some(if is_over { Performed::Ended(Ending::Success) } else { Performed::Running })
    }

    fn with_animator<T>(&self, agent: AgentId, work: impl FnOnce(&mut Animator) -> T) -> Option<T> {
        self.animators.borrow_mut().0.get_mut(&agent).map(work)
    }

    /// Says once what is wrong with a path that is set.
    fn player_of(&self, agent: &Gd<GoapAgent>) -> Option<Player> {
        let path = agent.bind().animator_path.clone();
        if path.is_empty() || !agent.is_inside_tree() {
            return None;
        }
        let node = agent.get_node_or_null(&path).ok_or("leads to no node, from this agent");
        let complain = |fault: &&str| {
            self.complain(id_of(agent), &format!("its animator_path \"{path}\" {fault}."));
        };
        node.and_then(Player::of).inspect_err(complain).ok()
    }

    /// Plays the pose. `action` is the node that names its animation, if that is not the agent.
    fn strike(&self, agent: AgentId, pose: Pose, action: Option<NodeId>) {
        self.with_animator(agent, |it| (it.pending, it.lingered) = (None, 0));
        let Some(node) = self.agent_node(agent) else { return };
        let Some(player) = self.player_of(&node) else { return };
        let (idle, walk) = (node.bind().idle_animation.clone(), node.bind().walk_animation.clone());
        let (property, name) = match &pose {
            Pose::Perform(name) => ("perform_animation", name.clone()),
            Pose::Walk if !walk.is_empty() => ("walk_animation", walk.clone()),
            _ => ("idle_animation", idle),
        };
        if !name.is_empty() && !player.has(&name) {
            let text = format!("its {property} \"{name}\" is not among those of the animator.");
            self.complain(action.unwrap_or(id_of(&node)), &text);
            if pose != Pose::Idle {
                self.strike(agent, Pose::Idle, None);
            }
            return;
        }
        let shown = self.with_animator(agent, |it| it.shown.replace((pose.clone(), name.clone())));
        let last = shown.flatten().map(|shown| shown.1);
        let is_games_own = player.current().is_some_and(|current| {
            // A state machine may still be on its way out of the walk.
            last.as_ref().is_some_and(|last| *last != current) && current != walk && current != name
        });
        match pose {
            Pose::Idle if is_games_own => {}
            _ if !name.is_empty() => player.play(&name, action.is_some()),
            _ if last.is_some() && player.current() == last => player.stop(),
            _ => {}
        }
    }
}

fn animation_of(step: &Step) -> Option<StringName> {
    Some(find::<GoapAction>(step.action)?.bind().perform_animation.clone())
}

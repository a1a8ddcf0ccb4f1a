//! The kinds of node that play animations, behind one face.

use godot::classes::{
    AnimatedSprite2D, AnimatedSprite3D, AnimationNodeAnimation, AnimationNodeStateMachine,
    AnimationNodeStateMachinePlayback, AnimationPlayer, AnimationTree, SpriteFrames,
};
use godot::prelude::*;

pub enum Player {
    Plain(Gd<AnimationPlayer>),
    Tree(Gd<AnimationTree>, Gd<AnimationNodeStateMachine>, Gd<AnimationNodeStateMachinePlayback>),
    /// In 2D or 3D, which have the same members and no common class.
    Sprite(Gd<Node>, Gd<SpriteFrames>),
}

impl Player {
    /// The error says why the node cannot serve.
    pub fn of(node: Gd<Node>) -> Result<Self, &'static str> {
        if node.is_dynamic_class_of::<AnimatedSprite2D>()
            || node.is_dynamic_class_of::<AnimatedSprite3D>()
        {
            let frames = node.get("sprite_frames").try_to();
            return Ok(Self::Sprite(node, frames.map_err(|_| "has no sprite_frames")?));
        }
        let tree = match node.try_cast() {
            Ok(player) => return Ok(Self::Plain(player)),
            Err(node) => node
                .try_cast::<AnimationTree>()
                .map_err(|_| "is no AnimationPlayer, AnimationTree or animated sprite")?,
        };
        let machine = tree.get_tree_root().and_then(|root| root.try_cast().ok());
        let parts = machine.zip(tree.get("parameters/playback").try_to().ok());
        let (machine, playback) = parts.ok_or("needs a state machine as its tree_root")?;
        Ok(Self::Tree(tree, machine, playback))
    }

    pub fn has(&self, name: &StringName) -> bool {
        match self {
            Self::Plain(player) => player.has_animation(name),
            Self::Tree(_, machine, _) => machine.has_node(name),
            Self::Sprite(_, frames) => frames.has_animation(name),
        }
    }

    /// What it is playing, if anything.
    pub fn current(&self) -> Option<StringName> {
        let name = match self {
            Self::Plain(player) => player.get("current_animation").try_to_relaxed().ok()?,
            Self::Tree(.., playback) => playback.get_current_node(),
            Self::Sprite(sprite, _) => {
                let is_playing = sprite.clone().call("is_playing", &[]).booleanize();
                sprite.get("animation").try_to_relaxed().ok().filter(|_| is_playing)?
            }
        };
        Some(name).filter(|name: &StringName| !name.is_empty() && *name != "Start")
    }

    /// Goes on with an animation that is playing already, unless it is to `restart`. It may run script.
    pub fn play(self, name: &StringName, restart: bool) {
        let (is_any, is_same) = (self.current().is_some(), self.current().as_ref() == Some(name));
        match self {
            Self::Tree(.., mut playback) if !is_any || is_same && restart => playback.start(name),
            Self::Tree(.., mut playback) => playback.travel(name),
            Self::Plain(mut player) if is_same && restart => player.seek(0.0),
            Self::Sprite(mut sprite, _) if is_same && restart => {
                sprite.call("set_frame_and_progress", &[0.to_variant(), 0.0.to_variant()]);
            }
            _ if is_same => {}
            Self::Plain(mut player) => player.play_ex().name(name).done(),
            Self::Sprite(mut sprite, _) => _ = sprite.call("play", &[name.to_variant()]),
        }
    }

    /// A state machine is always in some state, and stays there.
    pub fn stop(self) {
        match self {
            Self::Plain(mut player) => player.stop(),
            Self::Tree(..) => {}
            Self::Sprite(mut sprite, _) => _ = sprite.call("stop", &[]),
        }
    }

    /// The seconds that one pass takes at the present speed, which may be infinite.
    pub fn length(&self, name: &StringName) -> Option<f64> {
        let (length, speed) = match self {
            Self::Plain(player) => {
                (player.get_animation(name)?.get_length(), player.get_speed_scale().into())
            }
            Self::Tree(tree, machine, playback) => {
                match machine.get_node(name)?.try_cast::<AnimationNodeAnimation>() {
                    Ok(state) if state.is_using_custom_timeline() => {
                        (state.get_timeline_length() as f32, 1.0)
                    }
                    Ok(state) if tree.has_animation(&state.get_animation()) => {
                        (tree.get_animation(&state.get_animation())?.get_length(), 1.0)
                    }
                    Ok(_) => return None,
                    // A blend has a length only while it plays.
                    Err(_) if playback.get_current_node() == *name => {
                        (playback.get_current_length(), 1.0)
                    }
                    Err(_) if tree.is_active() => (f32::INFINITY, 1.0),
                    Err(_) => return None,
                }
            }
            Self::Sprite(sprite, frames) => {
                let each =
                    (0..frames.get_frame_count(name)).map(|it| frames.get_frame_duration(name, it));
                let scale: f64 = sprite.get("speed_scale").try_to().ok()?;
                (each.sum(), frames.get_animation_speed(name) * scale)
            }
        };
        Some(if length > 0.0 { f64::from(length) / speed.abs() } else { 0.0 })
    }
}

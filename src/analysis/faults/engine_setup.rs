//! Mistakes in how an enemy is set up in its engine. The reader has found them, and they need no run.

use crate::analysis::cause::Cause;
use crate::analysis::finding::{Finding, Severity};
use crate::rules::Preset;
use crate::rules::mistake::{Mistake, PlacedMistake};

pub fn findings(preset: &Preset) -> Vec<Finding> {
    let mistakes = preset.source.iter().flat_map(|source| &source.mistakes);
    mistakes.map(finding).collect()
}

fn finding(PlacedMistake { mistake, subject, place }: &PlacedMistake) -> Finding {
    use Mistake::*;
    let story = story(*mistake, subject, place.contains(".gd"));
    let is_sure =
        !matches!(mistake, RayMayMeetItself | WaitOnEveryFrame | FrameRate | AnyBody | AgentDrifts | MirroredBody);
    let severity = if is_sure { Severity::Error } else { Severity::Warning };
    let finding = Finding::new(Cause::Setup(*mistake), severity, format!("In {place}, {story}."));
    finding.about(if subject.is_empty() { place } else { subject })
}

/// The parts of the advice that differ between engines.
struct EngineWords {
    to_radians: &'static str,
    to_local: &'static str,
    skip_itself: &'static str,
    player_mark: &'static str,
    frame_length: &'static str,
}

const GODOT: EngineWords = EngineWords {
    to_radians: "Put deg_to_rad() round it",
    to_local: "Give it to_local() of that point, or take the enemy's own position from it",
    skip_itself: "Switch Hit From Inside off, or exclude the enemy",
    player_mark: "group",
    frame_length: "delta",
};

const UNITY: EngineWords = EngineWords {
    to_radians: "Multiply it by Mathf.Deg2Rad",
    to_local: "Take the enemy's own position from that point first",
    skip_itself: "Give it a mask without the enemy's layer, or untick Queries Start In Colliders under Physics 2D",
    player_mark: "tag",
    frame_length: "Time.deltaTime",
};

fn story(mistake: Mistake, subject: &str, is_godot: bool) -> String {
    use Mistake::*;
    let EngineWords { to_radians, to_local, skip_itself, player_mark, frame_length } =
        if is_godot { GODOT } else { UNITY };
    match mistake {
        EmptyMask => {
            format!("{subject} has no layer ticked, so this finds nothing at all. Tick the layers that it should find")
        }
        MaskWithoutPlayer => {
            format!("{subject} leaves out the player's layer, so this never finds the player. Add that layer to it")
        }
        MaskWithoutWalls => format!(
            "{subject} leaves out the walls' layer, so no wall stops this ray and the enemy sees through them. \
             Add that layer to it"
        ),
        MaskAsDistance => format!(
            "{subject} stands where the ray's length belongs, so it is used as a length and hides nothing from the \
             ray. Put a distance before it"
        ),
        RayMeetsItself | RayMayMeetItself => format!(
            "this ray starts inside {subject}{} and meets that before anything else. {skip_itself}",
            if mistake == RayMayMeetItself { ", if the enemy has one," } else { "" },
        ),
        AnyBody => format!(
            "whatever comes into {subject} is taken for the player, so a wall or another enemy sets it off too. \
             Ask first whether it is the player, by its {player_mark}"
        ),
        DegreesForRadians => format!(
            "{subject} is in degrees, and is used here as radians, which makes it 57 times too large. {to_radians}"
        ),
        RadiansForDegrees => format!(
            "{subject} is turned into radians and compared with degrees, which makes it 57 times too small. \
             Use it as it is"
        ),
        DegreesForCosine => format!(
            "{subject} is in degrees, and is compared with a dot product, which is never above 1. \
             Compare it with the angle instead"
        ),
        PlaceForDirection => format!(
            "a point of the world is given where a way from the enemy belongs, so it is right only at the world's \
             origin. {to_local}"
        ),
        DirectionForPlace => {
            "a way from the enemy is given where a point of the world belongs, so it is right only at \
             the world's origin. Give the world point itself"
                .to_owned()
        }
        FreshHandle => format!(
            "StopCoroutine is given a new {subject}, so it stops nothing, and the old ones run on side by side. \
             Keep what StartCoroutine returns, and stop that"
        ),
        WaitOnEveryFrame => "this wait is begun afresh on every frame, so what follows it happens many times over. \
             Set a flag as it begins, and begin it only while that is off"
            .to_owned(),
        BodyLeftBehind => format!(
            "{subject} is switched off and nothing else moves the body, so in the game the agent walks off and the \
             enemy stays where it is. Delete the line, or write updateRotation if that was meant"
        ),
        AgentDrifts => format!(
            "{subject} is switched off and the agent is never told where the body is, so the two drift apart and it \
             steers from the wrong place. Give its nextPosition the body's position on every step"
        ),
        FrameRate if subject == "velocity" => {
            "a velocity is multiplied by the frame's length, so the enemy is slower on a \
             faster machine. Take that factor out, and lower the speed to match"
                .to_owned()
        }
        FrameRate => format!(
            "its step takes no account of how long a frame is, so the enemy is faster on a faster machine. \
             Multiply the step by {frame_length}, and by 60 to keep its pace"
        ),
        AvoidanceOff => format!(
            "the enemy moves only when {subject} gives it a safe velocity, and that never comes. \
             Tick Avoidance Enabled on it"
        ),
        MirroredBody => format!(
            "the body's own {subject} is set below 0. Godot keeps no such scale on a body that moves, so each time that \
             it is set the enemy turns to face the other way. Mirror its sprite instead, with flip_h"
        ),
        LooseTimer => "this timer was made in the script and never added to the scene, so it never runs. \
             Give it to add_child() first"
            .to_owned(),
        NeverSet => format!(
            "nothing ever sets {subject}, so in the game it is empty and the code that needs it does not work. \
             Fill it in the inspector if it shows there, or else as the enemy starts. A line that declares another \
             {subject} inside a function does not fill this one"
        ),
    }
}

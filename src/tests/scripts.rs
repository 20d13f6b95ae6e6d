//! Scripts in hobby styles, said in format 2 and replayed against what they really decided.

use super::*;
use crate::rules::Setting;
use crate::run::replay::Log;
use crate::run::{roles, trace};

/// The share of ticks on which the preset does what the script did, with a tick of lag either way.
pub fn agreement(case: &str, preset: Preset) -> f32 {
    let packed = std::fs::File::open(fixture(&format!("scripts/{case}/trace.csv.gz"))).unwrap();
    let log =
        Log::read(trace::Reader::new(case, std::io::BufReader::new(flate2::read::GzDecoder::new(packed))).unwrap())
            .unwrap();
    let mut yard = stage(fixture("scripts/stage.ron"));
    roles::cast(&mut yard, &log.names).unwrap();
    yard.give_preset(id(0), case, Arc::new(preset));
    let log = Arc::new(log);
    let all: Vec<World> = ticks(&Run { log: Some(log.clone()), ..run(yard) }).take(log.frames.len()).collect();
    let is_right = |tick: usize, world: &World| {
        let (frame, body) = (&log.frames[tick], &world.chasers[0].body);
        let ours = body.destination().filter(|point| !body.is_halted() && point.distance(body.position()) > 0.05);
        let stops_within = world.surroundings(id(0)).setting(Setting::StoppingDistance);
        match (frame.chasers[0].as_ref().unwrap().destination, ours) {
            (None, None) => true,
            (Some(theirs), Some(ours)) => {
                theirs.distance(ours) <= 0.05
                    || theirs.distance(frame.player.position) <= 0.05 && ours == world.player.pose.position
            }
            (Some(point), None) | (None, Some(point)) => point.distance(body.position()) <= stops_within.max(0.05),
        }
    };
    let near = |tick: usize| &all[tick.saturating_sub(1)..(tick + 2).min(all.len())];
    (0..all.len()).filter(|tick| near(*tick).iter().any(|world| is_right(*tick, world))).count() as f32
        / all.len() as f32
}

#[test]
fn scripts_that_flee_wait_glance_and_charge_can_be_said() {
    let cases = [
        ("goblin_archer", "panic_range"),
        ("night_nurse", "give_up_time"),
        ("wild_boar", "wind_up"),
        ("hover_drone", "memory"),
    ];
    for (case, parameter) in cases {
        let mut preset = load::preset(&fixture(&format!("scripts/{case}/by_hand.ron"))).unwrap();
        let right = agreement(case, preset.clone());
        preset.set(parameter, preset.parameter(parameter).unwrap().value * 1.5).unwrap();
        let mistuned = agreement(case, preset);
        println!("{case}: {right:.4} of ticks, and {mistuned:.4} when mistuned");
        assert!(right >= 0.99 && mistuned < 0.99, "{case}: {right}, {mistuned}");
    }
}

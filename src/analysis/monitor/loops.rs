//! A chase that keeps being taken up and given up because someone moved, though the player hardly did.

use super::switching::{Spell, Switching};
use crate::analysis::cause::Cause;
use crate::analysis::finding::Severity;
use crate::analysis::measures::{Laps, Provocation};
use crate::analysis::verify::lap::{FAST_SECONDS, is_leashed};
use crate::rules::EdgeId;
use crate::rules::leaves::{gives_up, starts_chase};
use crate::support::words::{number, rounded};

/// In metres. One lap is proof enough if it ends this near to where it began.
const SAME_PLACE: f32 = 1.5;

fn has_stood(laps: &Laps<'_, EdgeId>) -> bool {
    laps.provocation() == Provocation::Stood
}

pub(super) fn find(switching: &Switching<'_>) -> Spell {
    let (machine, lap, two) = (switching.machine, switching.cycles.laps(1)?, switching.cycles.laps(2));
    if !gives_up(machine, switching.latest.label) {
        return None;
    } else if lap.had_event() {
        return falls_short(switching, &lap, &two?);
    }
    let is_in_place = has_stood(&lap) && lap.first.at.distance(lap.now.at) < SAME_PLACE;
    let Some(laps) = two.as_ref().filter(|two| has_stood(two)).or(is_in_place.then_some(&lap)) else {
        return chatter(switching, &two?);
    };
    // Firing and then taking cover is a cycle by design.
    let edges = switching.edges();
    if edges.iter().any(|edge| switching.attacks_on(*edge)) {
        return None;
    }
    let (cause, how) = match (is_leashed(machine, &edges), lap.period() < f64::from(FAST_SECONDS)) {
        (true, true) => {
            (Cause::Leash, "It shuttles at the leash, which is measured from home while its senses reach from its body")
        }
        (true, false) => (Cause::YoYo, "It yo-yos: it takes up a player who is beyond its leash"),
        (false, true) => (Cause::Jitter, "Its own move ends the chase"),
        (false, false) => (Cause::OwnMove, "Its own move ends the chase"),
    };
    let message = format!(
        "{how}. It starts and gives up every {} s while the player does nothing. It gives up because {}.",
        number(lap.period() as f32),
        switching.why()
    );
    switching.found(cause, Severity::Error, message, laps.first)
}

fn falls_short(switching: &Switching<'_>, lap: &Laps<'_, EdgeId>, two: &Laps<'_, EdgeId>) -> Spell {
    let is_answer = lap.changes().any(|change| change.had_event && starts_chase(switching.machine, change.label));
    if !is_answer || !has_stood(two) || switching.world.chasers[switching.chaser].damage_taken <= 0.0 {
        return None;
    }
    let message = format!(
        "Each hit starts a chase that it gives up {} m short of the player, so it can be shot down with no reply. It \
         gives up because {}.",
        rounded(lap.now.range(), 1),
        switching.why()
    );
    switching.found(Cause::FallsShort, Severity::Warning, message, two.first)
}

fn chatter(switching: &Switching<'_>, two: &Laps<'_, EdgeId>) -> Spell {
    let (seconds, walked) = (two.seconds(), two.now.walked - two.first.walked);
    if seconds >= 1.0 && (walked >= 4.0 || seconds >= 8.0) {
        return None;
    }
    let message = format!(
        "It gave up three times in {} s while the player moved only {} m. The switch has no margin, so any small move \
         undoes it. It gives up because {}.",
        rounded(seconds as f32, 1),
        rounded(walked, 1),
        switching.why()
    );
    switching.found(Cause::Chatter, Severity::Warning, message, two.first)
}

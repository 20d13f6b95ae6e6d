//! A destination that jumps about while the player stays put.

use crate::analysis::cause::Cause;
use crate::analysis::explain::target_words;
use crate::analysis::finding::{Finding, Severity};
use crate::analysis::measures::Sighting;
use crate::rules::Target;
use crate::support::words::rounded;
use crate::world::sim::World;
use crate::world::stage::ChaserId;

const SECONDS: f64 = 3.0;
/// Metres a second by which a destination may jump about.
const MOST_SPEED: f32 = 15.0;

#[derive(Clone, Debug, Default)]
pub struct ThrashWatch {
    /// How far the destination has jumped within one state.
    pub jumped: f32,
    since: Sighting,
}

impl ThrashWatch {
    pub fn look(&mut self, world: &World, index: ChaserId, now: Sighting) -> Option<Finding> {
        if now.time - self.since.time < SECONDS {
            return None;
        }
        let chaser = &world.chasers[index];
        let since = std::mem::replace(&mut self.since, now);
        let speed = std::mem::take(&mut self.jumped) / (now.time - since.time) as f32;
        // A walking player moves the target honestly, and a quick route is not thrash either. Nor is going the way it faces.
        let is_thrash = speed > MOST_SPEED.max(4.0 * chaser.top_speed(&world.tuning.chasers[index]))
            && now.walked - since.walked < 1.0;
        let target = chaser.body.target?;
        if !is_thrash || matches!(target, Target::Waypoint | Target::Forward) {
            return None;
        }
        let message = format!(
            "Its destination ({}) jumps {} m a second while the player stays put, with no change of state. It keeps \
             turning round and gets nowhere.",
            target_words(&world.setup.machines[index], target),
            rounded(speed, 0),
        );
        Some(Finding { first: since.first(), ..Finding::new(Cause::Thrash, Severity::Warning, message) })
    }
}

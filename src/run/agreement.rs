//! How often a preset does what a real enemy did, by where it goes and how it moves. States' names play no part.

use super::replay::{self, Disagreement};
use super::trace::Frame;
use crate::support::words::tenths;
use crate::world::sim::World;
use crate::world::stage::ChaserId;
use glam::Vec2;

/// Velocities are alike if they differ by less than this share of the greater, and this many metres a second more.
/// That lets two paths round a corner differ by 15°.
const SHARE: f32 = 0.26;
const SLACK: f32 = 0.05;
/// In seconds. An engine may start or stop a tick or two late without having parted.
const LEAST_PARTING: f64 = 0.2;

#[derive(Clone, Debug, Default)]
pub struct Agreement {
    ticks: usize,
    alike: usize,
    /// The start of the first lasting difference.
    pub parting: Option<Disagreement>,
    /// The copy is put where the real one is on every tick, but gathers speed by itself.
    velocity: Vec2,
    differs_since: Option<Disagreement>,
}

fn movement(velocity: Vec2) -> String {
    match velocity.length() {
        speed if speed < SLACK => "stands still".to_owned(),
        speed => format!("moves at {} m/s", tenths(speed)),
    }
}

impl Agreement {
    /// Takes in another chaser's, or another run's.
    pub fn join(&mut self, other: &Self) {
        self.ticks += other.ticks;
        self.alike += other.alike;
        self.parting = self.parting.take().or_else(|| other.parting.clone());
    }

    /// `world` has decided on `frame`. It is always the same chaser.
    pub fn add(&mut self, world: &World, chaser: ChaserId, frame: &Frame, next: &Frame) {
        let place = |frame: &Frame| Some(frame.chasers.get(chaser.index())?.as_ref()?.pose.position);
        let Some((from, to)) = place(frame).zip(place(next)) else { return };
        let seconds = (next.time - frame.time) as f32;
        let real = (to - from) / seconds;
        let own = world.next_stride(chaser, &mut self.velocity, seconds) / seconds;
        let difference = replay::other_destination(world, frame, chaser).or_else(|| {
            let is_alike = real.distance(own) <= SHARE * real.length().max(own.length()) + SLACK;
            let (real, own) = (movement(real), movement(own));
            let own = if own == real { "goes another way".to_owned() } else { own };
            (!is_alike).then(|| format!("the game's enemy {real}, and the copy {own}"))
        });
        self.ticks += 1;
        let Some(message) = difference else {
            self.alike += 1;
            self.differs_since = None;
            return;
        };
        let since = self.differs_since.get_or_insert_with(|| {
            let (machine, state) = (&world.setup.machines[chaser], world.chasers[chaser].memory.state);
            let lines = machine.edges.iter_enumerated().filter(|(_, edge)| edge.to == state);
            let line = lines.filter_map(|(edge, _)| machine.line_of(edge)).next();
            let line = line.map(|line| format!(", which {line} leads to")).unwrap_or_default();
            let message = format!("{message} in its state \"{}\"{line}", machine.state_name(state));
            Disagreement { chaser, tick: world.tick, time: frame.time, message }
        });
        if self.parting.is_none() && frame.time - since.time >= LEAST_PARTING {
            self.parting = Some(since.clone());
        }
    }

    /// From 0 to 1, if anything was compared.
    pub fn share(&self) -> Option<f32> {
        (self.ticks > 0).then(|| self.alike as f32 / self.ticks as f32)
    }

    pub fn describe(&self) -> String {
        let percent = self.share().map(|share| (share * 100.0).floor());
        percent.map_or("not compared".to_owned(), |percent| format!("agrees with your game on {percent}% of ticks"))
    }

    /// A sentence, if they part.
    pub fn describe_parting(&self) -> Option<String> {
        let Disagreement { time, message, .. } = self.parting.as_ref()?;
        Some(format!("They first part at {} s: {message}.", tenths(*time as f32)))
    }
}

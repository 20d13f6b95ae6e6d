//! Is shown a run tick by tick, hands each chaser to the detectors, and keeps what they find.
//!
//! Most ticks of most chasers are skipped. The detectors run when a chaser switches, changes its orders or can fight,
//! and the slower ones a few times a second. A fault that is seen again is counted, and not listed twice.

use super::chase_log::{Chase, ChaseLog};
use crate::analysis::cause::Cause;
use crate::analysis::faults::bad_sum::bad_sum;
use crate::analysis::faults::fighting::FightWatch;
use crate::analysis::faults::flicker::{LocomotionWatch, between_states};
use crate::analysis::faults::jitter::JitterWatch;
use crate::analysis::faults::missed_strike::StrikeWatch;
use crate::analysis::faults::skipped_waypoint::WaypointWatch;
use crate::analysis::faults::stuck::{StallWatch, StuckWatch};
use crate::analysis::faults::switching::{Spell, Switching};
use crate::analysis::faults::thrash::ThrashWatch;
use crate::analysis::faults::{endless_chase, loops, through_wall};
use crate::analysis::finding::Finding;
use crate::analysis::measures::{Chases, Cycles, Fight, Motion, Progress, Reversal, Sighting};
use crate::analysis::verify::lap::FAST_SECONDS;
use crate::rules::effect::Kind;
use crate::rules::leaves::starts_chase;
use crate::rules::{EdgeId, Machine, Target};
use crate::run::Observer;
use crate::world::sim::{Body, Chaser, World};
use crate::world::stage::ChaserId;
use glam::Vec2;
use index_vec::IndexVec;

/// The slower checks run this often, in seconds.
const LOOK_EVERY: f64 = 0.25;
/// In seconds. Most faults count as a new spell once they have not been seen for this long.
const SPELL_GAP: f64 = 8.0;

#[derive(Clone, Debug, Default)]
pub struct Monitor {
    /// One for each chaser and cause, in the order in which they arose.
    pub findings: Vec<Finding>,
    /// When each finding was last seen, to tell one spell from the next.
    last_seen: Vec<f64>,
    chasers: IndexVec<ChaserId, History>,
    /// How far the player has walked.
    walked: f32,
    next_look: f64,
    newest_finding_tick: Option<u32>,
}

#[derive(Clone, Debug, Default)]
struct History {
    orders: Course,
    /// Whether it has blows or shots, which are watched on every tick.
    is_fighter: bool,
    switches: usize,
    cycles: Cycles<EdgeId>,
    chases: Chases,
    log: ChaseLog,
    progress: Progress,
    motion: Motion,
    fight: Fight,
    /// In metres from its home.
    furthest: f32,
    flickering: Option<Flickering>,
    stuck: StuckWatch,
    thrash: ThrashWatch,
    waypoints: WaypointWatch,
    locomotion: LocomotionWatch,
    stall: StallWatch,
    strikes: StrikeWatch,
    fighting: FightWatch,
    jitter: JitterWatch,
}

/// A flicker that is under way.
#[derive(Clone, Debug)]
struct Flickering {
    /// Its position among the findings.
    finding: usize,
    edges: Vec<EdgeId>,
    /// When one of them last fired.
    last_fired: f64,
}

/// What the detectors of every tick read of a chaser's body.
#[derive(Clone, Copy, Debug, Default)]
struct Course {
    target: Option<Target>,
    is_halted: bool,
    waypoint: usize,
    destination: Option<Vec2>,
    speed_override: Option<f32>,
}

impl Course {
    #[inline(always)]
    fn of(body: &Body) -> Self {
        Self {
            target: body.target,
            is_halted: body.agent.is_halted,
            waypoint: body.waypoint,
            destination: body.destination(),
            speed_override: body.speed_override,
        }
    }

    /// The player's moving is no news.
    #[inline(always)]
    fn stand_for(&self, body: &Body) -> bool {
        self.is_halted == body.agent.is_halted
            && self.waypoint == body.waypoint
            && self.speed_override == body.speed_override
            && if matches!((self.target, body.target), (Some(Target::Player), Some(Target::Player))) {
                self.destination.is_some() == body.has_destination()
            } else {
                self.target == body.target && self.destination == body.destination()
            }
    }
}

impl History {
    fn new(machine: &Machine, chaser: &Chaser) -> Self {
        Self {
            is_fighter: machine.actions.iter().any(|action| action.kind() == Kind::Attacks),
            motion: Motion::from(chaser.position(), chaser.heading()),
            ..Self::default()
        }
    }

    /// Most chasers, on most ticks, go on as they were and give the detectors nothing new.
    #[inline(always)]
    fn is_quiet(&self, Chaser { switches, body, memory, .. }: &Chaser) -> bool {
        switches.is_empty() && memory.non_finite.is_none() && !self.is_fighter && self.orders.stand_for(body)
    }

    /// The player's moving is no news.
    #[inline]
    fn follow_destination(&mut self, world: &World, index: ChaserId) -> Option<Finding> {
        let body = &world.chasers[index].body;
        if body.target == Some(Target::Player) {
            self.stuck.destination = None;
            return None;
        }
        let (old, new) = (self.stuck.destination, body.destination());
        if new != old {
            self.thrash.jumped += new.zip(old).map_or(0.0, |(new, old)| new.distance(old));
            self.stuck.head_for(new, world.tick, &mut self.progress);
        }
        self.waypoints.on_tick(world, index, new != old)
    }
}

impl Observer for Monitor {
    #[inline]
    fn observe(&mut self, world: &World) {
        if self.chasers.is_empty() {
            let cast = world.setup.machines.iter().zip(&world.chasers);
            self.chasers = cast.map(|(machine, chaser)| History::new(machine, chaser)).collect();
        }
        self.walked += world.player.stride.length();
        let looks = world.time >= self.next_look && world.outcome.is_none();
        if looks {
            self.next_look = world.time + LOOK_EVERY;
        }
        for (index, chaser) in world.chasers.iter_enumerated() {
            let reversal = self.chasers[index].motion.follow(chaser.position(), chaser.heading());
            if reversal != Reversal::default() {
                self.on_reversal(world, index, reversal);
            }
            if (looks || !self.chasers[index].is_quiet(chaser)) && !chaser.is_down {
                self.chasers[index].orders = Course::of(&chaser.body);
                self.attend(world, index, looks);
            }
        }
    }
}

impl Monitor {
    pub fn switches(&self, chaser: ChaserId) -> usize {
        self.chasers.get(chaser).map_or(0, |history| history.switches)
    }

    /// The tick on which the latest finding was recognised, which may be well after its first bad one.
    pub fn newest_finding_tick(&self) -> Option<u32> {
        self.newest_finding_tick
    }

    /// The longest that a chaser kept chasing with the player out of its line of sight.
    pub fn longest_blind_chase(&self, chaser: ChaserId) -> f64 {
        self.chasers.get(chaser).map_or(0.0, |history| history.chases.longest_lost.1)
    }

    /// In order of their starts. `end` is the last tick that it was shown.
    pub fn chases(&self, end: &World) -> Vec<Chase> {
        let mut all: Vec<Chase> = self.chasers.iter().flat_map(|history| history.log.chases(end)).collect();
        all.sort_by_key(|chase| chase.first_tick);
        all
    }

    pub fn blows(&self, chaser: ChaserId) -> usize {
        self.chasers.get(chaser).map_or(0, |history| history.fight.blows)
    }

    /// In metres from its home.
    pub fn furthest(&self, chaser: ChaserId) -> f32 {
        self.chasers.get(chaser).map_or(0.0, |history| history.furthest)
    }

    #[inline(never)]
    fn on_reversal(&mut self, world: &World, index: ChaserId, reversal: Reversal) {
        let History { jitter, motion, .. } = &mut self.chasers[index];
        let now = Sighting::of(world, index, self.walked);
        if let Some(finding) = jitter.on_reversal(world, index, motion, reversal, now) {
            self.report_motion(world, index, finding);
        }
    }

    /// Rules that flicker, or a point that it circles, shake the body too. That is told as their fault.
    fn report_motion(&mut self, world: &World, index: ChaserId, finding: Finding) {
        let shakes_body = |cause: Cause| {
            cause.is_cycle() && !cause.is_of_motion() || matches!(cause, Cause::Circling | Cause::Thrash)
        };
        if !findings_of(&self.findings, index).any(|earlier| shakes_body(earlier.cause)) {
            self.report(world, index, finding, SPELL_GAP);
        }
    }

    #[inline(never)]
    fn attend(&mut self, world: &World, index: ChaserId, looks: bool) {
        let chaser = &world.chasers[index];
        for &edge in &chaser.switches {
            self.on_switch(world, index, edge);
        }
        if let Some(non_finite) = chaser.memory.non_finite
            && (chaser.remembered.non_finite.is_none() || world.tick == 0)
        {
            self.report(world, index, bad_sum(&world.setup.machines[index], non_finite), 0.0);
        }
        let history = &mut self.chasers[index];
        if looks || !chaser.switches.is_empty() {
            history.log.see(world, index);
        }
        let mut faults = Vec::new();
        faults.extend(history.follow_destination(world, index));
        faults.extend(history.locomotion.on_tick(world, index, self.walked, &history.fight));
        if history.is_fighter {
            let now = Sighting::of(world, index, self.walked);
            faults.extend(history.fighting.on_tick(world, index, &mut history.fight, now));
            if world.setup.machines[index].preset.harmless_touch {
                faults.extend(history.strikes.on_tick(world, index, self.walked));
            }
        }
        if looks {
            self.look(world, index);
        }
        for finding in faults {
            self.report(world, index, finding, SPELL_GAP);
        }
    }

    fn look(&mut self, world: &World, index: ChaserId) {
        let now = Sighting::of(world, index, self.walked);
        let History { jitter, motion, fight, fighting, furthest, .. } = &mut self.chasers[index];
        *furthest = furthest.max(now.at.distance(world.chasers[index].body.home));
        let circling = jitter.look(world, index, motion, now, fight.blows);
        let waiting = fighting.look(world, index, fight, now);
        if let Some(finding) = circling {
            self.report_motion(world, index, finding);
        }
        if let Some(finding) = waiting {
            self.report(world, index, finding, SPELL_GAP);
        }
        let History { chases, progress, stall, fight, .. } = &mut self.chasers[index];
        stall.has_attacked = fight.blows > 0;
        // A chaser with nothing else to do is meant to chase for ever.
        let states = &world.setup.machines[index].states;
        let is_pursuing = states.len() > 1 && world.is_pursuing(index);
        let can_lose = is_pursuing && states.iter().any(|state| !state.pursues);
        let earlier = chases.last.map_or(0.0, |last| last.time);
        chases.see(now, is_pursuing, can_lose && world.is_player_hidden_from(index));
        let stalled = stall.look(world, index, now, progress);
        if let Some(finding) = stalled.or_else(|| endless_chase::overdue(world, index, chases, earlier)) {
            self.report(world, index, finding, SPELL_GAP);
            return;
        }
        if let Some(finding) = endless_chase::blind(world, index, chases) {
            self.report(world, index, finding, 1.0);
        }
        let History { progress, stuck, thrash, .. } = &mut self.chasers[index];
        let Some(finding) = thrash.look(world, index, now).or_else(|| stuck.look(world, index, now, progress)) else {
            return;
        };
        // A destination that two rules flip between has been told of already.
        let is_reported = finding.cause == Cause::Thrash
            && findings_of(&self.findings, index).any(|earlier| earlier.cause == Cause::Wavers);
        if !is_reported {
            self.report(world, index, finding, SPELL_GAP);
        }
    }

    /// Adds a finding, or counts it again if `gap` seconds have passed since it was last seen.
    fn report(&mut self, world: &World, chaser: ChaserId, finding: Finding, gap: f64) -> usize {
        let finding = finding.of_chaser(chaser).in_rules_of(&world.setup.machines[chaser]);
        let index = match self.findings.iter().position(|earlier| earlier.explains(&finding)) {
            Some(index) => {
                let earlier = &mut self.findings[index];
                if finding.severity < earlier.severity {
                    earlier.severity = finding.severity;
                    earlier.story = finding.story;
                    earlier.rules = finding.rules;
                }
                index
            }
            None => {
                let first = finding.first.or(Some((world.tick, world.time)));
                let at = finding.at.or(Some(world.chasers[chaser].position()));
                self.findings.push(Finding { first, at, ..finding });
                self.last_seen.push(world.time);
                self.newest_finding_tick = Some(world.tick);
                self.findings.len() - 1
            }
        };
        if world.time - self.last_seen[index] > gap {
            self.findings[index].count += 1;
        }
        self.last_seen[index] = world.time;
        index
    }

    fn on_switch(&mut self, world: &World, index: ChaserId, edge: EdgeId) {
        let machine = &*world.setup.machines[index];
        let history = &mut self.chasers[index];
        history.switches += 1;
        history.waypoints.on_switch(world, index, edge);
        history.stuck.set_out(&mut history.progress);
        history.progress.stir();
        history.thrash.jumped = 0.0;
        history.stall.on_switch(machine, edge);
        endless_chase::on_switch(world, index, edge, &mut history.chases);
        history.cycles.add(edge, Sighting::of(world, index, self.walked), world.chasers[index].measured.has_event());
        if let Some(flickering) = &mut history.flickering
            && flickering.edges.contains(&edge)
            && world.time - flickering.last_fired <= f64::from(FAST_SECONDS)
        {
            flickering.last_fired = world.time;
            self.last_seen[flickering.finding] = world.time;
            return;
        }
        let Some(switching) = Switching::new(world, index, &history.cycles) else { return };
        let spell = between_states::in_rules(&switching).or_else(|| cycle_by_movement(&switching, &self.findings));
        if let Some((finding, gap)) = spell {
            let edges = finding.edges.clone();
            let position = self.report(world, index, finding, gap);
            self.chasers[index].flickering = Some(Flickering { finding: position, edges, last_fired: world.time });
        }
        if starts_chase(machine, edge)
            && let Some(finding) = through_wall::find(world, index, edge)
        {
            self.report(world, index, finding, 0.0);
        }
    }
}

fn findings_of(findings: &[Finding], chaser: ChaserId) -> impl Iterator<Item = &Finding> {
    findings.iter().filter(move |finding| finding.chaser == Some(chaser))
}

/// A switch whose rules are known to clash is not blamed on movement as well.
fn cycle_by_movement(switching: &Switching<'_>, findings: &[Finding]) -> Spell {
    let detectors = [between_states::echo, loops::unanswered, between_states::twitch, loops::find];
    let spell = detectors.iter().find_map(|detect| detect(switching))?;
    let rules_clash = findings_of(findings, switching.chaser).any(|earlier| {
        matches!(earlier.cause, Cause::BothHold | Cause::WithinTick | Cause::Swap)
            && earlier.edges.contains(&switching.latest.label)
    });
    if rules_clash { None } else { Some(spell) }
}

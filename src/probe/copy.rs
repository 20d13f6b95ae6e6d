//! Holds Chaselab's copy of an enemy's rules to what the real one did.
//!
//! The game's random numbers are not ours, so several twins with different luck play side by side. Where they scatter
//! while the real enemy is calm, chance is steering, and the tick says nothing. Nor does one on which it touches the
//! player, since the lab's bodies do not bump.
//!
//! The game's walls and paths are not quite ours either. So more twins play where nothing is in their way, and their
//! steps are bent as the game's own path and walls bent the real one's. That tells the rules apart from the level.

use super::driver::{Field, Leg, Tick, Values};
use super::state::Track;
use crate::rules::function::Function;
use crate::rules::{Machine, Sense};
use crate::run::agreement::{Agreement, Moves, are_alike};
use crate::run::replay;
use crate::run::trace::{Frame, Row};
use crate::support::error::Result;
use crate::world::sim::{Pose, Setup, World};
use crate::world::stage::{Cell, ChaserId, Stage};
use glam::Vec2;
use std::sync::Arc;

const ENEMY: ChaserId = ChaserId::from_usize_unchecked(0);
const LUCKS: u64 = 9;
/// In metres: how much farther off than touching a body may be, and still be stopped within a tick.
const NEARLY: f32 = 0.15;
/// In metres, for those that have no solid shape.
const LEAST_TOUCH: f32 = 0.5;
/// In metres. Godot's areas find a body about this much early, and an enemy that then stops stays just outside ours.
const MARGIN: f32 = 0.02;
/// The sine of 15°. Godot stops a floating body that meets a wall within that of head on.
const HEAD_ON: f32 = 0.26;

/// A level with just the one chaser.
pub struct Replica {
    in_the_lab: Arc<Setup>,
    /// The same, with walls that hide the player and stop nobody, and a player that is larger by the `MARGIN`.
    in_the_open: Arc<Setup>,
}

struct Twin {
    world: World,
    gathered: Vec2,
}

/// Copies that differ only in their luck.
struct Twins(Vec<Twin>);

/// The real game's states go by other names, so they are left out.
fn frames(track: &Track) -> Vec<Frame> {
    let mut frames = Vec::new();
    for tick in &track.ticks {
        let row = Row::at(Pose { position: tick.enemy, heading: tick.heading }, tick.remaining);
        let player = Pose { position: tick.player, heading: 0.0 };
        frames.push(Frame { time: tick.time, player, chasers: vec![Some(row)], others: Arc::new([]) });
    }
    frames
}

fn touches_the_player(tick: &Tick) -> bool {
    let reach = if tick.is_blocked { tick.touch + NEARLY } else { tick.touch.max(LEAST_TOUCH) };
    tick.has_bumped_player || tick.gap() < reach
}

fn scatter(moves: &[Moves]) -> bool {
    moves.iter().any(|other| !are_alike(moves[0].copy, other.copy))
}

/// The twin that stands for all, by its position. A third of them must do as the real one did, as one might by luck.
/// Or else the `leader` must, whose luck has been most like the game's so far, as when a speed is drawn at the start.
fn spokesman(moves: &[Moves], leader: usize) -> usize {
    if moves[leader].are_alike() {
        return leader;
    }
    let mut order: Vec<usize> = (0..moves.len()).collect();
    let miss = |twin: &usize| moves[*twin].real.distance(moves[*twin].copy);
    order.sort_by(|one, other| miss(one).total_cmp(&miss(other)));
    order[(moves.len() - 1) / 3]
}

/// A step that was meant for the goal goes to the corner.
fn along_the_leg(step: Vec2, from: Vec2, leg: Leg) -> Vec2 {
    let to_goal = (leg.goal - from).normalize_or_zero();
    match leg.corner {
        Some(corner) => (corner - from).normalize_or_zero().rotate(Vec2::new(to_goal.x, -to_goal.y).rotate(step)),
        None if are_alike(step.normalize_or_zero(), to_goal) => Vec2::ZERO,
        None => step,
    }
}

/// A script that aims at its corner in 3D loses some of its step to the rise.
fn up_the_leg(moves: Moves, from: Vec2, leg: Leg) -> Vec2 {
    let run = leg.corner.map_or(0.0, |corner| corner.distance(from));
    let sloping = moves.copy * Vec2::new(run, leg.rise).normalize_or(Vec2::X).x;
    if moves.real.distance(sloping) < moves.real.distance(moves.copy) { sloping } else { moves.copy }
}

fn along_the_walls(step: Vec2, after: &Tick) -> Vec2 {
    let mut slid = step;
    for &normal in &after.slides {
        slid -= normal * slid.dot(normal).min(0.0);
    }
    // In a corner, sliding along one wall only leads into the other.
    let is_cornered = after.slides.iter().any(|normal| slid.dot(*normal) < -1e-3);
    if is_cornered || after.floats && slid.length() < HEAD_ON * step.length() {
        Vec2::ZERO
    } else if after.floats {
        slid.normalize_or_zero() * step.length()
    } else {
        slid
    }
}

/// What a step in the open comes to on the game's ground. `after` is the tick that it led to.
fn on_the_games_ground(mut moves: Moves, world: &World, after: &Tick) -> Moves {
    let body = &world.chasers[ENEMY].body;
    if let Some(leg) = after.leg {
        if body.follows_path() {
            moves.copy = along_the_leg(moves.copy, body.position(), leg);
        }
        let gauges = world.setup.machines[ENEMY].gauges();
        if body.follows_path() || gauges.iter().any(|gauge| gauge.function == Function::CornerToward) {
            moves.copy = up_the_leg(moves, body.position(), leg);
        }
    }
    moves.copy = along_the_walls(moves.copy, after);
    moves
}

impl Twins {
    fn spawn(setup: &Arc<Setup>, frames: &[Frame]) -> Self {
        let lucks = if setup.machines[ENEMY].reads(|sense| sense == Sense::Dice) { LUCKS } else { 1 };
        let mut twins = Vec::new();
        for luck in 0..lucks {
            let world = replay::spawn(setup, setup.stage.seed.wrapping_add(luck), &frames[0], frames.get(1));
            twins.push(Twin { world, gathered: Vec2::ZERO });
        }
        Self(twins)
    }

    /// Has each find the corners that the real one did.
    fn take_leg(&mut self, leg: Option<Leg>, from: Vec2) {
        for twin in &mut self.0 {
            twin.world.chasers[ENEMY].body.logged_leg = leg.map(|leg| (leg.goal, leg.corner.unwrap_or(from)));
        }
    }

    /// What each would do, unless the real one is off the map.
    fn decide(&mut self, frame: &Frame, next: &Frame) -> Vec<Moves> {
        let mut moves = Vec::new();
        for Twin { world, gathered } in &mut self.0 {
            replay::decide(world, Some(frame));
            moves.extend(Moves::of(world, ENEMY, [frame, next], gathered));
        }
        moves
    }

    fn advance(&mut self, next: &Frame) {
        for twin in &mut self.0 {
            replay::advance(&mut twin.world, Some(next));
        }
    }
}

impl Replica {
    pub fn on(stage: Stage) -> Result<Self> {
        let mut grid = (*stage.grid).clone();
        for (row, cells) in (0..).zip(stage.grid.rows()) {
            for (column, cell) in (0..).zip(cells) {
                grid.set(column, row, Cell::blocking(false, cell.blocks_sight()));
            }
        }
        let mut open = Stage { grid: grid.into(), ..stage.clone() };
        open.player.rules.radius += MARGIN;
        Ok(Self { in_the_lab: Setup::new(stage)?, in_the_open: Setup::new(open)? })
    }

    pub fn machine(&self) -> &Machine {
        &self.in_the_lab.machines[ENEMY]
    }

    /// Where they part, the message starts with the trial's name. Only if the game `has_variable` for its state is a
    /// chase told from a wander that happens to lead toward the player.
    pub fn compare(&self, tracks: &[Track], has_variable: bool, fields: &[Field], values: &Values) -> Agreement {
        let mut overall = Agreement::default();
        for track in tracks {
            let mut frames = frames(track);
            for field in fields.iter().filter(|field| values.contains_key(&field.name)) {
                frames[0].note_value(Some(0), field.bare_name(), field.value);
            }
            let mut agreement = self.compare_track(track, has_variable, &frames);
            if let Some(parting) = &mut agreement.parting {
                parting.message = format!("in \"{}\", {}", track.trial.name, parting.message);
            }
            overall.join(&agreement);
        }
        overall
    }

    fn compare_track(&self, track: &Track, has_variable: bool, frames: &[Frame]) -> Agreement {
        let mut in_the_lab = Twins::spawn(&self.in_the_lab, frames);
        let mut in_the_open = Twins::spawn(&self.in_the_open, frames);
        let mut agreement = Agreement::default();
        let mut misses = vec![0_usize; in_the_lab.0.len()];
        for (tick, [frame, next]) in frames.array_windows().enumerate() {
            let walled = in_the_lab.decide(frame, next);
            in_the_open.take_leg(track.ticks[tick + 1].leg, track.ticks[tick].enemy);
            let free = in_the_open.decide(frame, next);
            let leader = (0..misses.len()).min_by_key(|twin| misses[*twin]).unwrap_or(0);
            for (count, moves) in misses.iter_mut().zip(&walled) {
                *count += usize::from(!moves.are_alike());
            }
            let is_chasing = has_variable && track.is_chasing[tick];
            let is_by_chance = !is_chasing && (scatter(&walled) || scatter(&free));
            if is_by_chance || track.ticks[tick..=tick + 1].iter().any(touches_the_player) {
                agreement.leave_out();
            } else if !walled.is_empty() {
                let mut bent = Vec::new();
                for (moves, twin) in free.iter().zip(&in_the_open.0) {
                    bent.push(on_the_games_ground(*moves, &twin.world, &track.ticks[tick + 1]));
                }
                let twin = spokesman(&walled, leader);
                if !walled[twin].are_alike() && bent[spokesman(&bent, leader)].are_alike() {
                    agreement.add_on_other_ground();
                } else {
                    agreement.add(&in_the_lab.0[twin].world, ENEMY, frame, walled[twin]);
                }
            }
            in_the_lab.advance(next);
            in_the_open.advance(next);
        }
        agreement
    }
}

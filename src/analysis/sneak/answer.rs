//! Can it be sneaked? A route is looked for, then a proof that there is none, each coarsely first and then finely.

use super::barrier;
use super::barrier::{Barrier, Doubt};
use super::planning::Planner;
use super::route::{Footstep, Route, footsteps};
use super::watch::{Coverage, Undisturbed, Views, Watch};
use crate::run::Run;
use crate::support::error::{Error, Result};
use crate::support::job::Job;
use crate::support::pool;
use crate::world::nav::{Demand, Path};
use crate::world::sim::{Outcome, Setup, Stance};
use crate::world::stage::{ChaserId, Control, Goal, Stage};
use glam::Vec2;
use std::sync::Arc;

/// Each plan that play refutes teaches the next one place to avoid.
const PLANS: usize = 8;
/// With more chasers than this, everything takes so long that less is tried.
const LARGE_CAST: usize = 20;

#[derive(Clone, Debug)]
pub struct Sneak {
    /// The stage as it was asked about: with no sheep, and nobody else at the keys.
    pub setup: Arc<Setup>,
    pub answer: Answer,
    pub coverage: Coverage,
    pub sample: Option<Sample>,
    /// Kept until other seeds have been tried.
    views: Views,
}

#[derive(Clone, Debug)]
pub enum Answer {
    Route(Route),
    Barrier(Barrier),
    /// Walls alone keep the player from every goal.
    NoPath,
    /// The shortest walk takes this many seconds, which the round does not have.
    NoTime(f32),
    /// With the chasers that kept a proof from being tried in full.
    Open(Vec<(ChaserId, Doubt)>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Possible,
    Impossible,
    Unknown,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sample {
    /// Where the chasers' timing depends on the seed: each other seed that was tried, and its route's slack.
    pub seeds: Vec<(u64, Option<f32>)>,
    /// Rounds of the expert sneak, and those in which it arrived unnoticed.
    pub bot_rounds: usize,
    pub bot_successes: usize,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Possible => "possible",
            Self::Impossible => "impossible",
            Self::Unknown => "unknown",
        }
    }
}

fn as_asked(setup: &Setup, seed: u64) -> Result<Arc<Setup>> {
    let mut stage = Stage { seed, ..setup.stage.clone() };
    stage.round.most_sheep = 0.0;
    stage.player.control = Control::Idle;
    setup.varied(stage)
}

fn find_route(undisturbed: &Undisturbed, watch: &mut Watch, risks_meters: bool, job: &Job) -> Option<Route> {
    let planner = Planner::new(&undisturbed.setup, watch);
    for _ in 0..PLANS {
        if job.is_cancelled() {
            break;
        }
        let way = planner.plan(watch, risks_meters)?;
        let footsteps = footsteps(&undisturbed.setup, &way, watch.ticks_a_step);
        match Route::confirm(undisturbed, &footsteps, Some(watch), job) {
            Ok(route) => return Some(route),
            Err(slip) => watch.mark(slip.tick, slip.at),
        }
    }
    None
}

/// With a watch of its own, and past no meter.
fn find_route_afresh(undisturbed: &Undisturbed, fineness: f32, views: Views, job: &Job) -> Option<Route> {
    let mut watch = Watch::new(undisturbed, fineness, views, job);
    find_route(undisturbed, &mut watch, false, job)
}

/// It is planned for a player who walks as fast and as loudly as this one runs, and then played as it really is.
fn find_running_route(undisturbed: &Undisturbed, job: &Job) -> Option<Route> {
    let mut stage = undisturbed.setup.stage.clone();
    let rules = &mut stage.player.rules;
    let can_run = rules.run_speed > 1.0;
    if !can_run {
        return None;
    }
    rules.speed *= rules.run_speed;
    rules.crouch_speed /= rules.run_speed;
    rules.step_noise = rules.run_noise;
    let runner = Undisturbed::play(&undisturbed.setup.varied(stage).ok()?, job);
    let mut footsteps = find_route_afresh(&runner, 1.0, Views::default(), job)?.footsteps.to_vec();
    for (_, stance) in footsteps.iter_mut().filter(|(_, stance)| *stance == Stance::Upright) {
        *stance = Stance::Running;
    }
    Route::confirm(undisturbed, &footsteps, None, job).ok()
}

/// A lower bound on the walk to a goal. `None` if walls cut it off.
fn least_metres_to(setup: &Setup, goal: &Goal) -> Option<f32> {
    let ground = &setup.nav.ground;
    let start = ground.snap(setup.stage.player.at);
    let radius = setup.stage.player.rules.radius;
    let path = Path::new(&setup.nav, start, goal.at, Demand::Own);
    let spread = goal.size.length() / 2.0 + radius;
    if path.is_partial() && path.end().distance(goal.at) > spread {
        return None;
    }
    // A goal with a wall across it may be far nearer on one side than its middle is.
    let corners = [(0.5, 0.5), (0.5, -0.5), (-0.5, 0.5), (-0.5, -0.5)].map(Vec2::from);
    let is_plain = corners.iter().all(|corner| ground.is_clear(goal.at, ground.snap(goal.at + goal.size * *corner)));
    let by_path = if is_plain { 0.95 * path.remaining(start) - spread } else { 0.0 };
    Some(by_path.max(goal.distance_to(start) - radius))
}

/// What the map and the clock settle, whatever the chasers do.
fn out_of_reach(setup: &Setup) -> Option<Answer> {
    let stage = &setup.stage;
    let walks = stage.goals.iter().filter_map(|goal| least_metres_to(setup, goal));
    let Some(metres) = walks.reduce(f32::min) else { return Some(Answer::NoPath) };
    let seconds = metres / barrier::top_speed(setup);
    (seconds > stage.round.seconds + stage.round.tick_rate.recip()).then_some(Answer::NoTime(seconds))
}

/// What is left to try when the plain search has found no walk.
#[derive(Clone, Copy)]
enum Attempt {
    Proof { spacing: f32, looks_every: u32 },
    PastMeters,
    FinerWalk,
    Running,
}

/// How much is tried.
struct Effort {
    attempts: &'static [Attempt],
    other_seeds: usize,
    bot_rounds: usize,
}

impl Effort {
    const IN_FULL: Self = Self {
        attempts: &[
            Attempt::Proof { spacing: 0.5, looks_every: 2 },
            Attempt::Proof { spacing: 0.25, looks_every: 1 },
            Attempt::PastMeters,
            Attempt::FinerWalk,
            Attempt::Running,
        ],
        other_seeds: 7,
        bot_rounds: 40,
    };

    /// A proof is by far the slowest here, so it comes last, and the fine attempts, which take minutes, are left out.
    const FOR_A_LARGE_CAST: Self = Self {
        attempts: &[Attempt::PastMeters, Attempt::Running, Attempt::Proof { spacing: 0.5, looks_every: 5 }],
        other_seeds: 3,
        bot_rounds: 10,
    };

    fn of(setup: &Setup) -> Self {
        if setup.machines.len() > LARGE_CAST { Self::FOR_A_LARGE_CAST } else { Self::IN_FULL }
    }
}

/// Tries each way to an answer in turn, the quickest first.
fn find_answer(undisturbed: &Undisturbed, watch: &mut Watch, job: &Job) -> Answer {
    if let Some(answer) = out_of_reach(&undisturbed.setup) {
        return answer;
    }
    if let Some(route) = find_route(undisturbed, watch, false, job) {
        return Answer::Route(route);
    }
    for attempt in Effort::of(&undisturbed.setup).attempts {
        let has_meters = watch.views.traces.iter().any(|traces| traces.are_lasting);
        let answer = match *attempt {
            Attempt::Proof { spacing, looks_every } => {
                barrier::prove(undisturbed, watch, spacing, looks_every, job).map(Answer::Barrier)
            }
            Attempt::PastMeters if has_meters => find_route(undisturbed, watch, true, job).map(Answer::Route),
            Attempt::PastMeters => None,
            Attempt::FinerWalk => find_route_afresh(undisturbed, 2.0, Views::default(), job).map(Answer::Route),
            Attempt::Running => find_running_route(undisturbed, job).map(Answer::Route),
        };
        if let Some(answer) = answer {
            return answer;
        }
    }
    let doubts = barrier::doubts(&undisturbed.setup, watch).into_iter_enumerated();
    Answer::Open(doubts.filter_map(|(id, doubt)| Some((id, doubt?))).collect())
}

impl Sneak {
    /// For the stage's own seed.
    pub fn ask(setup: &Setup, job: &Job) -> Result<Self> {
        let setup = as_asked(setup, setup.stage.seed)?;
        let undisturbed = Undisturbed::play(&setup, job);
        let mut watch = Watch::new(&undisturbed, 1.0, Views::default(), job);
        let coverage = watch.coverage(setup.stage.round.tick_rate);
        let answer = find_answer(&undisturbed, &mut watch, job);
        Ok(Self { setup, answer, coverage, sample: None, views: watch.views })
    }

    /// Refuses a stage of which the question means nothing.
    pub fn check(stage: &Stage) -> Result<()> {
        if stage.goals.is_empty() {
            return Err(
                Error::new("The stage has no goal to sneak to").cure("Add one in the Level view, or under \"goals\"")
            );
        }
        if stage.goals.iter().any(|goal| goal.distance_to(stage.player.at) <= stage.player.rules.radius) {
            return Err(Error::new("The player starts in a goal").cure("Move one of them"));
        }
        Ok(())
    }

    /// The slack of a route for one seed, if the quickest search finds one.
    pub fn slack_for(setup: &Setup, seed: u64, job: &Job) -> Option<f32> {
        Self::slack_with(setup, seed, Views::default(), job)
    }

    fn slack_with(setup: &Setup, seed: u64, views: Views, job: &Job) -> Option<f32> {
        let undisturbed = Undisturbed::play(&as_asked(setup, seed).ok()?, job);
        Some(find_route_afresh(&undisturbed, 1.0, views, job)?.slack)
    }

    /// Whether the chasers' timing depends on the seed.
    pub fn varies(setup: &Setup, job: &Job) -> bool {
        let doings = |offset: u64| {
            let reseeded = as_asked(setup, setup.stage.seed.wrapping_add(offset)).ok()?;
            Some(Undisturbed::play(&reseeded, job).doings)
        };
        let own_doings = doings(0);
        (1..3).any(|offset| doings(offset) != own_doings)
    }

    /// Adds what other seeds show, and where the answer is open, what the sneaking bot does.
    pub fn sampled(mut self, job: &Job) -> Result<Self> {
        let setup = self.setup.clone();
        let Effort { other_seeds, bot_rounds, .. } = Effort::of(&setup);
        let mut sample = Sample::default();
        let views = std::mem::take(&mut self.views);
        if !matches!(self.answer, Answer::NoPath | Answer::NoTime(_)) && Self::varies(&setup, job) {
            sample.seeds = pool::map(other_seeds, |offset| {
                let seed = setup.stage.seed.wrapping_add(offset as u64 + 1);
                (seed, Self::slack_with(&setup, seed, views.clone(), job))
            });
        }
        if matches!(self.answer, Answer::Open(_)) {
            let mut stage = setup.stage.clone();
            stage.player.control = Control::SneakExpert;
            let run = Run::new(setup.varied(stage)?);
            let rounds =
                pool::map(bot_rounds, |offset| bot_route(&run, setup.stage.seed.wrapping_add(offset as u64), job));
            let successes: Vec<Vec<Footstep>> = rounds.into_iter().flatten().collect();
            sample.bot_rounds = bot_rounds;
            sample.bot_successes = successes.len();
            let undisturbed = Undisturbed::play(&setup, job);
            let route = successes.iter().find_map(|footsteps| Route::confirm(&undisturbed, footsteps, None, job).ok());
            if let Some(route) = route {
                self.answer = Answer::Route(route);
            }
        }
        Ok(Self { sample: Some(sample), ..self })
    }

    pub fn route(&self) -> Option<&Route> {
        if let Answer::Route(route) = &self.answer { Some(route) } else { None }
    }

    pub fn verdict(&self) -> Verdict {
        let is_open_on_others = self.sample.iter().flat_map(|sample| &sample.seeds).any(|(_, slack)| slack.is_some());
        match self.answer {
            Answer::Route(_) => Verdict::Possible,
            Answer::Open(_) => Verdict::Unknown,
            _ if is_open_on_others => Verdict::Unknown,
            _ => Verdict::Impossible,
        }
    }
}

/// What the bot did in a round, if it arrived unnoticed.
fn bot_route(run: &Run, seed: u64, job: &Job) -> Option<Vec<Footstep>> {
    let mut world = run.start_with(seed);
    let mut footsteps = Vec::new();
    while world.outcome.is_none() {
        if job.is_cancelled() || world.chasers.indices().any(|id| world.is_noticing(id)) {
            return None;
        }
        run.step(&mut world);
        footsteps.push((world.player.pose.position, world.player.stance));
    }
    (world.outcome == Some(Outcome::Escaped)).then_some(footsteps)
}

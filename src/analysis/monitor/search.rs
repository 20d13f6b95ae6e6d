//! Looks for faults in made-up runs: one chaser alone, against a player who stands or backs away.
//!
//! The stage is sampled on a lattice, as far as the chaser could notice a player from its route. Each place is played
//! at the stage's own tick rate and path delay, at two others, and with the player backing away.

use super::observer::Monitor;
use crate::analysis::finding::{Cause, Finding, Severity};
use crate::analysis::overlay::thresholds::reach;
use crate::analysis::probe::Probe;
use crate::rules::{Machine, Preset};
use crate::run::Run;
use crate::support::error::Result;
use crate::support::job::Job;
use crate::support::pool;
use crate::support::words::rounded;
use crate::world::sim::Setup;
use crate::world::stage::{Chaser, ChaserId, Grid, Stage};
use glam::Vec2;
use std::sync::Arc;

/// Faults can hide at one tick rate or path delay and show at another.
const OTHER_CONDITIONS: [(f32, f32); 2] = [(30.0, 2.0), (120.0, 0.0)];

/// The one chaser of a made-up run.
const ALONE: ChaserId = ChaserId::from_raw_unchecked(0);

#[derive(Clone, Debug, Default)]
pub struct Search {
    /// Metres between the spots tried.
    pub spacing: f32,
    pub spots_tried: usize,
    /// Where a standing player sets off a flicker or a loop, and in what share of the conditions tried.
    pub hot_spots: Vec<(Probe, f32)>,
    /// One for each cause.
    pub findings: Vec<Finding>,
}

/// Tries about `spots` places on the stage against one of its chasers.
pub fn search(setup: &Setup, chaser: ChaserId, spots: usize, job: &Job) -> Result<Search> {
    let alone = setup.varied(setup.stage.with_only(chaser))?;
    let ground = &setup.nav.ground;
    let machine = &setup.machines[chaser];
    if machine.edges.is_empty() {
        return Ok(Search::default());
    }
    // Only where the chaser could notice a player from its home or its route.
    let margin = reach(machine, &alone.stage.tuned_preset(ALONE).values()) + 4.0;
    let haunts = alone.stage.route_of(ALONE).iter().copied().chain([alone.stage.chasers[0].at]);
    let (map_low, map_high) = setup.stage.grid.bounds();
    let low = (haunts.clone().fold(Vec2::MAX, Vec2::min) - margin).max(map_low);
    let size = (haunts.fold(Vec2::MIN, Vec2::max) + margin).min(map_high) - low;
    let spacing = (size.x * size.y / spots as f32).sqrt().max(0.5);
    let counts = (size / spacing).ceil().as_uvec2();
    let lattice = (0..counts.x * counts.y)
        .map(|index| low + (Vec2::new((index % counts.x) as f32, (index / counts.x) as f32) + 0.5) * spacing);
    let places: Vec<Vec2> = lattice
        .filter_map(|point| ground.nearest(point, None).filter(|near| near.distance(point) < spacing / 2.0))
        .collect();

    job.expect(places.len());
    let results = pool::map(places.len(), |place| {
        let player = places[place];
        let standing = Probe { player, backs_away: false, conditions: None };
        let others = OTHER_CONDITIONS.map(|conditions| Probe { conditions: Some(conditions), ..standing });
        let probes = [standing, others[0], others[1], Probe { backs_away: true, ..standing }];
        let results =
            probes.map(|probe| (probe, if job.is_cancelled() { Vec::new() } else { play(&probe, &alone).findings }));
        job.finish_one();
        results
    });

    let mut search = Search { spacing, spots_tried: places.len(), ..Search::default() };
    for place in &results {
        let hot: Vec<Probe> = place[..3]
            .iter()
            .filter(|(_, findings)| findings.iter().any(Finding::is_cycle_error))
            .map(|(probe, _)| *probe)
            .collect();
        search.hot_spots.extend(hot.first().map(|probe| (*probe, hot.len() as f32 / 3.0)));
    }
    // The stage's own conditions first, so that a finding is told in the plainest run that shows it.
    for (probe, findings) in
        [0, 3, 1, 2].into_iter().flat_map(|variant| results.iter().map(move |place| &place[variant]))
    {
        for finding in findings.iter().filter(|finding| finding.is_error()) {
            if search.findings.iter().all(|known| known.cause != finding.cause) {
                let severity = if probe.conditions.is_none() && finding.cause.is_cycle() {
                    Severity::Error
                } else {
                    Severity::Warning
                };
                let message = format!("{}: {}", probe.describe(), finding.message).into();
                search
                    .findings
                    .push(Finding { severity, message, probe: Some(*probe), ..finding.clone() }.of_chaser(chaser));
            }
        }
    }
    Ok(search)
}

/// An empty field with one chaser on it, and standing players at every distance that its rules care about.
pub fn open_field(preset: &Preset) -> Result<(Arc<Setup>, Vec<Probe>)> {
    let span = reach(&Machine::compile(preset)?, &preset.values()).clamp(4.0, 150.0);
    let mut grid = Grid::new(64, 64)?;
    grid.cell_size = (span / 16.0).max(0.5);
    let home = grid.point(32.0, 56.0);
    let mut stage = Stage::new("Open field", grid, home);
    stage.presets.insert("preset".to_owned(), Arc::new(preset.clone()));
    stage
        .chasers
        .push(Chaser { route: vec![home + Vec2::Y * span * 0.6, home], ..Chaser::new("chaser", "preset", home) });
    let standing = |tick: i32| Probe {
        player: home + Vec2::new(0.04, 0.1 * tick as f32 + 0.05) * span,
        backs_away: false,
        conditions: None,
    };
    Ok((Setup::new(stage)?, (2..=16).map(standing).collect()))
}

/// The flickers and loops that show on an empty field, one for each cause, and how many switches were made in all.
pub fn try_in_the_open(preset: &Preset) -> Result<(Vec<Finding>, usize)> {
    let (field, probes) = open_field(preset)?;
    let mut found: Vec<Finding> = Vec::new();
    let mut switches: usize = 0;
    let machine = &field.machines[0];
    for probe in probes.into_iter().filter(|_| !(machine.edges.is_empty() && machine.sums.is_empty())) {
        let monitor = play(&probe, &field);
        switches += monitor.switches(ALONE);
        for finding in monitor.findings.into_iter().filter(|own| own.is_cycle_error() || own.cause == Cause::BadSum) {
            if found.iter().all(|known| known.cause != finding.cause) {
                let away = rounded(probe.player.distance(field.stage.chasers[0].at), 1);
                let message =
                    format!("On open ground, with the player standing {away} m from its home: {}", finding.message)
                        .into();
                found.push(Finding { message, chaser: None, first: None, at: None, ..finding });
            }
        }
    }
    Ok((found, switches))
}

/// `alone` has one chaser.
pub fn play(probe: &Probe, alone: &Setup) -> Monitor {
    let mut monitor = Monitor::default();
    if let Ok(run) = alone.varied(probe.applied_to(&alone.stage)).map(Run::new) {
        run.play(run.start(), &mut monitor);
    }
    monitor
}

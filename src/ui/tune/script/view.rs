//! Lays out the script's panel: what is in doubt comes first, then any change to make, then the lines.

use super::{code, doubts, patches};
use crate::analysis::explain::Moment;
use crate::app::jobs::follower::ScriptWatch;
use crate::app::settings::Settings;
use crate::formats::script::Imported;
use crate::picture::palette::Palette;
use crate::rules::brain::Scope;
use crate::rules::source::Line;
use crate::ui::commands::Commands;
use crate::ui::panel::Side;
use crate::ui::run_view::RunView;
use crate::ui::{panel, widgets};
use egui::{Label, RichText, Ui};
use std::collections::BTreeSet;

const WHOLE_TICK: &str = "This tick, through every script";

#[derive(Default)]
pub struct State {
    /// A position among the scripts. With none, the tick is followed through them all.
    file: Option<usize>,
    /// A position among the cures that have a patch.
    patch: usize,
    /// The line that was last brought into view unasked.
    followed: Option<Line>,
}

pub fn show(
    ui: &mut Ui,
    settings: &Settings,
    run: RunView<'_>,
    watch: &ScriptWatch,
    state: &mut State,
    commands: &mut Commands,
) {
    if watch.read.is_none() && watch.problem.is_none() {
        return;
    }
    let width = ui.available_width();
    panel::show(
        ui,
        settings,
        commands,
        Side::Right,
        "script",
        [260.0, (width * 0.46).clamp(260.0, 560.0), width * 0.75],
        |ui, commands| {
            heading(ui, watch.read.as_deref(), state);
            if let Some(problem) = &watch.problem {
                let text = format!("{problem} The last good version keeps running.");
                widgets::card(ui, |ui| {
                    ui.add(Label::new(RichText::new(text).size(12.5).color(Palette::of(ui).error)).wrap())
                });
            }
            if let Some(imported) = &watch.read {
                body(ui, run, imported, state, commands);
            }
        },
    );
}

fn heading(ui: &mut Ui, imported: Option<&Imported>, state: &mut State) {
    let names: Vec<String> = imported.iter().flat_map(|own| &own.material.scripts).map(|file| file.name()).collect();
    state.file = state.file.filter(|file| *file < names.len());
    ui.horizontal(|ui| {
        let width = ui.available_width();
        match &names[..] {
            [_, _, ..] => {
                let files = names.iter().cloned().enumerate().map(|(file, name)| (Some(file), name));
                let choices = [(None, WHOLE_TICK.to_owned())].into_iter().chain(files);
                let shown = state.file.map_or(WHOLE_TICK, |file| &names[file]);
                let picked = widgets::choice(ui, "Which script", width, shown, choices);
                state.file = picked.unwrap_or(state.file);
            }
            _ => {
                _ = widgets::column(
                    ui,
                    width,
                    RichText::new(names.first().map_or("Its script", String::as_str)).color(Palette::of(ui).strong),
                )
            }
        }
    });
}

fn body(ui: &mut Ui, run: RunView<'_>, imported: &Imported, state: &mut State, commands: &mut Commands) {
    let (world, Some(chaser)) = (&run.playback.world, run.selected) else { return };
    let machine = &world.setup.machines[chaser];
    let is_as_read = imported.preset.source.as_ref().is_some_and(|source| source.fits(&machine.preset.on_tick));
    let edges = run
        .open_finding
        .filter(|finding| finding.chaser == Some(chaser))
        .into_iter()
        .flat_map(|finding| &finding.edges);
    let blamed: BTreeSet<Line> =
        edges.filter_map(|edge| machine.edges.get(*edge)?.line).filter(|_| is_as_read).collect();

    let subject = blamed.first().or(imported.top_of_tick.as_ref().map(|top| &top.0)).copied();
    let mut wanted = subject.filter(|_| std::mem::replace(&mut state.followed, subject) != subject);
    let follows_tick = state.file.is_none() && imported.material.scripts.len() > 1;
    wanted = wanted.filter(|_| !follows_tick);
    let most = ui.available_height() * 0.5;
    egui::ScrollArea::vertical().id_salt("about the script").max_height(most).show(ui, |ui| {
        wanted = patches::show(ui, run, imported, &mut state.patch).or(wanted);
        wanted = doubts::show(ui, imported, &world.setup.stage, commands).or(wanted);
        if !is_as_read {
            widgets::note(ui, "Its steps differ from this script, so no line is lit.");
        }
    });
    if imported.material.scripts.len() > 1 {
        state.file = wanted.map(|line| line.0).or(state.file);
    }

    let mut lit = BTreeSet::new();
    if is_as_read && world.outcome.is_none() && !world.chasers[chaser].is_down {
        let moment = Moment::of(world, chaser);
        let senses = world.chasers[chaser].every_sense(&world.surroundings(chaser));
        let scope = Scope { senses: &senses, ..moment.first_scope() };
        lit = imported.trail.lines(&moment.answers(), &|text| Some(machine.condition(text).ok()??.holds(&scope)));
    }
    let file = state.file.or((!follows_tick || lit.is_empty()).then_some(0));
    code::show(ui, imported, file, &code::Marks { lit, blamed }, wanted.map(|line| line.1));
}

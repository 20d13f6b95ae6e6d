//! Beside the editor: the diagram, the findings, and every name that a condition can use with what it reads now.

use crate::analysis::explain::Moment;
use crate::app::playback::Playback;
use crate::rules::brain::Scope;
use crate::rules::condition::{Readings, Slot};
use crate::rules::{Sense, StateId, Target};
use crate::support::unit::Unit;
use crate::ui::commands::Commands;
use crate::ui::diagram::Counts;
use crate::ui::run_view::RunView;
use crate::ui::tune::findings;
use crate::ui::{choices, diagram, widgets};
use crate::world::stage::ChaserId;
use egui::{Label, RichText, Ui};

pub fn show(ui: &mut Ui, run: RunView<'_>, counts: &mut Counts, commands: &mut Commands) {
    let Some(chaser) = run.selected else { return };
    let world = &run.playback.world;
    let (moment, machine) = (Moment::of(world, chaser), &world.setup.machines[chaser]);
    widgets::heading(ui, "States");
    diagram::show(ui, run.playback, chaser, counts);
    if !machine.aims_at(Target::LastSeen) {
        choices::search_state_button(ui, chaser, machine, commands);
    }
    unvisited_states(ui, run.playback, chaser);
    findings::list(ui, run, Some(chaser), commands);

    widgets::heading(ui, "Words for conditions");
    widgets::note(ui, "Join them with and, or, not, < and >.").on_hover_text("Also <= >= == !=, + - * / and brackets");
    ui.spacing_mut().interact_size.y = 16.0;
    ui.spacing_mut().item_spacing.y = 2.0;
    let preset = &machine.preset;
    let terms =
        machine.terms.indices().map(|term| (Slot::Term(term), Unit::Switch, machine.spell(&machine.terms[term].1)));
    let timers =
        preset.timers.indices().map(|timer| (Slot::Timer(timer), Unit::Seconds, "One of its timers".to_owned()));
    let flags = preset.flags.indices().map(|flag| (Slot::Flag(flag), Unit::Switch, "One of its flags".to_owned()));
    let senses = world.chasers[chaser].every_sense(&world.surroundings(chaser));
    let scope = Scope { senses: &senses, ..moment.scope() };
    let senses = Sense::ALL.map(|sense| (Slot::Sense(sense), sense.unit(), sense.declaration().doc.to_owned()));
    for (slot, unit, about) in terms.chain(timers).chain(flags).chain(senses) {
        row(ui, machine.slot_name(slot), scope.read(slot), unit, &about);
    }
    for (parameter, value) in preset.params.iter().zip(moment.values) {
        row(ui, &parameter.name, *value, parameter.unit, &format!("A slider. {}", parameter.doc));
    }
}

/// A state that was just added may not show in this run, which looks like a failure.
fn unvisited_states(ui: &mut Ui, playback: &Playback, chaser: ChaserId) {
    let (timeline, machine) = (&playback.timeline, &playback.world.setup.machines[chaser]);
    let lane = &timeline.lanes[chaser];
    let is_entered = |state: StateId| lane.iter().any(|switch| machine.edges[switch.edge].to == state);
    let is_short = timeline.is_finished() && lane.len() < 10_000;
    if let Some(state) = machine.states.indices().skip(1).find(|state| is_short && !is_entered(*state)) {
        let name = machine.state_name(state);
        widgets::note(
            ui,
            format!("This run never enters {name}. Try a new seed, a slower chaser, or playing it yourself."),
        );
    }
}

fn row(ui: &mut Ui, name: &str, value: f32, unit: Unit, about: &str) {
    let reading = match unit {
        Unit::Switch => (value != 0.0).to_string(),
        unit if unit.is_whole() => unit.show(value),
        unit => format!("{value:.1}{}", unit.suffix()),
    };
    ui.horizontal(|ui| {
        ui.add(Label::new(RichText::new(name).monospace()).truncate()).on_hover_text(about);
        widgets::right_aligned(ui, |ui| ui.label(RichText::new(reading).small().weak()));
    });
}

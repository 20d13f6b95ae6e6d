//! Beside the editor: the diagram, the findings, and every name that a condition can use with what it reads now.

use crate::analysis::explain::Moment;
use crate::app::session::playback::Playback;
use crate::rules::condition::{Readings, Slot};
use crate::rules::{Phase, Sense, Target};
use crate::support::unit::Unit;
use crate::ui::app::App;
use crate::ui::tune::findings;
use crate::ui::{choices, diagram, widgets};
use egui::{Label, RichText, Ui};

pub fn show(ui: &mut Ui, app: &mut App) {
    let Some(chaser) = app.session.selected else { return };
    widgets::heading(ui, "States");
    diagram::show(ui, &app.session.playback, chaser, &mut app.tune.counts);
    if !app.session.document.setup().machines[chaser].aims_at(Target::LastSeen) {
        choices::search_state_button(ui, app, chaser);
    }
    unvisited_states(ui, &app.session.playback, chaser);
    let own = app.session.insight.findings.iter().filter(|finding| finding.chaser == Some(chaser));
    findings::list(ui, app, own.cloned().collect());

    let world = &app.session.playback.world;
    let (moment, machine) = (Moment::of(world, chaser), &world.setup.machines[chaser]);
    widgets::heading(ui, "Words for conditions");
    widgets::note(ui, "Join them with and, or, not, < and >.").on_hover_text("Also <= >= == !=, + - * / and brackets");
    ui.spacing_mut().interact_size.y = 16.0;
    ui.spacing_mut().item_spacing.y = 2.0;
    let preset = &machine.preset;
    let terms =
        (0..machine.terms.len()).map(|term| (Slot::Term(term), Unit::Switch, machine.spell(&machine.terms[term].1)));
    let timers =
        (0..preset.timers.len()).map(|timer| (Slot::Timer(timer), Unit::Seconds, "One of its timers".to_owned()));
    let flags = (0..preset.flags.len()).map(|flag| (Slot::Flag(flag), Unit::Switch, "One of its flags".to_owned()));
    for (slot, unit, about) in terms.chain(timers).chain(flags) {
        row(ui, machine.slot_name(slot), moment.scope(Phase::After, None).read(slot), unit, &about);
    }
    let senses = world.chasers[chaser].every_sense(&world.surroundings(chaser));
    for sense in Sense::ALL {
        row(ui, sense.name(), senses[sense], sense.unit(), sense.doc());
    }
    for (parameter, value) in preset.params.iter().zip(moment.values) {
        row(ui, &parameter.name, *value, parameter.unit, &format!("A slider. {}", parameter.doc));
    }
}

/// A state that was just added may not show in this run, which looks like a failure.
fn unvisited_states(ui: &mut Ui, playback: &Playback, chaser: usize) {
    let (timeline, machine) = (&playback.timeline, &playback.world.setup.machines[chaser]);
    let lane = &timeline.lanes[chaser];
    let is_entered = |state: usize| lane.iter().any(|switch| machine.edges[switch.edge as usize].to == state);
    let is_short = timeline.is_finished() && lane.len() < 10_000;
    if let Some(state) = (1..machine.states.len()).find(|state| is_short && !is_entered(*state)) {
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

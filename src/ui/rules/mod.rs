//! The Rules view: edits the selected chaser's machine beside its diagram, while the run goes on.

mod declarations;
mod form;
mod states;

use super::app::App;
use super::theme::Palette;
use super::widgets::{self, Side};
use super::{diagram, tune};
use crate::analysis::explain::Moment;
use crate::preset::{Preset, Sense};
use crate::support::unit::Unit;
use crate::ui::choices;
use crate::workspace::session::rule_edit;
use egui::{RichText, Ui};
use form::{Drafts, Form};

#[derive(Default)]
pub struct State {
    tab: Tab,
    drafts: Drafts,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Tab {
    #[default]
    States,
    Terms,
    Timers,
    Parameters,
    Body,
}

pub fn show(ui: &mut Ui, app: &mut App) {
    let width = ui.available_width();
    widgets::panel(ui, app, Side::Right, "rules", [470.0, (width * 0.36).max(500.0), 900.0], editor);
    tune::time::panel(ui, app);
    widgets::panel(ui, app, Side::Left, "senses", [220.0, 250.0, 420.0], |ui, app| {
        widgets::scrolling(ui, "senses", |ui| reference(ui, app))
    });
    tune::stage::show(ui, app);
}

fn editor(ui: &mut Ui, app: &mut App) {
    let (session, state) = (&mut app.session, &mut app.rules);
    let Some(chaser) = session.selected else {
        widgets::note(ui, "Place a chaser in the Level view, and its rules appear here.");
        return;
    };
    ui.horizontal(|ui| {
        let names = session.stage().chasers.iter().map(|chaser| chaser.name.clone()).enumerate();
        ui.label("Rules of");
        let picked = widgets::choice(ui, "Chaser to edit", 170.0, &session.stage().chasers[chaser].name, names);
        widgets::right_aligned(ui, |ui| choices::preset_choice(ui, session, chaser, 170.0));
        session.selected = picked.or(session.selected);
    });
    let mut adds_state = false;
    ui.horizontal(|ui| {
        for tab in [Tab::States, Tab::Terms, Tab::Timers, Tab::Parameters, Tab::Body] {
            ui.selectable_value(&mut state.tab, tab, format!("{tab:?}"));
        }
        adds_state = widgets::right_aligned(ui, |ui| ui.button("Add a state")).clicked();
    });
    ui.separator();

    let key = session.stage().chasers[chaser].preset.clone();
    let original = session.stage().preset_of(chaser).clone();
    state.drafts.forget_unless(session.document.revision, chaser);
    let mut preset = Preset::clone(&original);
    let mut form = Form::new(&mut state.drafts, &original, Moment::of(&session.playback.world, chaser));
    let current = session.playback.world.chasers[chaser].memory.state;
    widgets::scrolling(ui, &format!("{:?}", state.tab), |ui| match state.tab {
        Tab::States => states::show(ui, &mut form, &mut preset, current),
        Tab::Terms => declarations::terms(ui, &mut form, &mut preset),
        Tab::Timers => declarations::timers(ui, &mut form, &mut preset),
        Tab::Parameters => declarations::parameters(ui, &mut form, &mut preset),
        Tab::Body => declarations::body(ui, &mut form, &mut preset),
    });
    let (typed_in, renamed) = form.finish();
    if adds_state {
        rule_edit::add_state(&mut preset);
        state.tab = Tab::States;
    }
    if preset == *original {
        return;
    }
    let result = session.try_edit("Edit the rules", |stage| {
        for (chaser, (old, new)) in
            stage.chasers.iter_mut().filter(|chaser| chaser.preset == key).zip(renamed.iter().cycle())
        {
            let value = chaser.set.remove(old);
            chaser.set.extend(value.map(|value| (new.clone(), value)));
        }
        stage.replace_preset(&key, preset);
        Ok(())
    });
    match (typed_in, result) {
        (Some(field), result) => state.drafts.settle(field, result.err(), session.document.revision),
        (None, Err(error)) => session.complain(format!("That would break a rule, so nothing changed. {error}")),
        (None, Ok(())) => {}
    }
}

/// The diagram, and every sense with what it reads now.
fn reference(ui: &mut Ui, app: &mut App) {
    let Some(chaser) = app.session.selected else { return };
    let world = &app.session.playback.world;
    let palette = Palette::of(ui);
    widgets::heading(ui, "States");
    diagram::show(ui, &app.session.playback, chaser, &mut app.tune.counts);
    for finding in app.session.insight.findings.iter().filter(|finding| finding.chaser == Some(chaser)) {
        ui.horizontal(|ui| {
            widgets::icon(ui, widgets::severity_icon(finding.severity), palette.severity(finding.severity));
            ui.label(RichText::new(finding.cause.title()).color(palette.severity(finding.severity)))
                .on_hover_text(&*finding.message);
        });
    }
    widgets::heading(ui, "Senses, as they read now");
    ui.spacing_mut().interact_size.y = 16.0;
    ui.spacing_mut().item_spacing.y = 2.0;
    let senses = world.chasers[chaser].every_sense(&world.surroundings(chaser));
    for sense in Sense::ALL {
        let reading = match sense.unit() {
            Unit::Switch => senses.holds(sense).to_string(),
            Unit::Count => senses[sense].to_string(),
            unit => format!("{:.1}{}", senses[sense], unit.suffix()),
        };
        ui.horizontal(|ui| {
            ui.label(RichText::new(sense.name()).monospace()).on_hover_text(sense.doc());
            widgets::right_aligned(ui, |ui| ui.label(RichText::new(reading).small().weak()));
        });
    }
    widgets::note(ui, "Join them with and, or, not, brackets, + - * / and < <= > >= == !=");
}

//! The Rules view: edits the selected chaser's machine beside its diagram, while the run goes on.

mod declarations;
mod drafts;
mod form;
mod reference;
mod reorder;
mod states;

use super::app::App;
use super::{tune, widgets};
use crate::analysis::explain::Moment;
use crate::rules::edit::rule_edit;
use crate::rules::{Parameter, Preset};
use crate::ui::choices;
use crate::ui::panel::{
    Side, {self},
};
use crate::world::stage::Knob;
use drafts::Drafts;
use egui::Ui;
use form::Form;

#[derive(Default)]
pub struct State {
    tab: Tab,
    drafts: Drafts,
    reveals_last_state: bool,
}

impl State {
    pub fn reveal_last_state(&mut self) {
        (self.tab, self.reveals_last_state) = (Tab::States, true);
    }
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

impl Tab {
    fn about(self) -> &'static str {
        match self {
            Self::States => "What it does, and when it switches",
            Self::Terms => "Names for conditions that several rules share, and flags",
            Self::Timers => "Clocks that its rules can read",
            Self::Parameters => "The numbers that get sliders",
            Self::Body => "Its name, how it moves, and its gun",
        }
    }

    /// What it lists.
    fn kind(self) -> Option<&'static str> {
        match self {
            Self::States => Some("state"),
            Self::Terms => Some("term"),
            Self::Timers => Some("timer"),
            Self::Parameters => Some("parameter"),
            Self::Body => None,
        }
    }

    /// Adds one of its kind. Returns how many there are then.
    fn add(self, preset: &mut Preset) -> usize {
        match self {
            Self::States => rule_edit::add_state(preset),
            Self::Terms => rule_edit::add_term(preset),
            Self::Timers => rule_edit::add_timer(preset),
            Self::Parameters => rule_edit::add_parameter(preset),
            Self::Body => 0,
        }
    }
}

pub fn show(ui: &mut Ui, app: &mut App) {
    let width = ui.available_width();
    panel::show(ui, app, Side::Right, "rules", [470.0, (width * 0.36).max(500.0), 900.0], editor);
    tune::time::panel(ui, app);
    panel::show(ui, app, Side::Left, "senses", [240.0, (width * 0.16).max(268.0), 420.0], |ui, app| {
        widgets::scrolling(ui, "senses", |ui| reference::show(ui, app))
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
    let mut adds = false;
    ui.horizontal(|ui| {
        for tab in [Tab::States, Tab::Terms, Tab::Timers, Tab::Parameters, Tab::Body] {
            ui.selectable_value(&mut state.tab, tab, format!("{tab:?}")).on_hover_text(tab.about());
        }
        if let Some(kind) = state.tab.kind() {
            adds = widgets::right_aligned(ui, |ui| ui.button(format!("Add a {kind}"))).clicked();
        }
    });
    ui.separator();

    let key = session.stage().chasers[chaser].preset.clone();
    let original = session.stage().preset_of(chaser).clone();
    state.drafts.begin_frame(chaser, session.document.revision);
    let mut preset = Preset::clone(&original);
    let mut form = Form::new(&mut state.drafts, &original, Moment::of(&session.playback.world, chaser));
    let (tuned, mut new_value) = (session.stage().tuned_preset(chaser), None);
    let current = session.playback.world.chasers[chaser].memory.state;
    widgets::scrolling(ui, &format!("{:?}", state.tab), |ui| match state.tab {
        Tab::States => {
            states::show(ui, &mut form, &mut preset, current);
            if std::mem::take(&mut state.reveals_last_state) {
                ui.scroll_to_cursor(Some(egui::Align::Max));
            }
        }
        Tab::Terms => declarations::terms(ui, &mut form, &mut preset),
        Tab::Timers => declarations::timers(ui, &mut form, &mut preset),
        Tab::Parameters => new_value = declarations::parameters(ui, &mut form, &mut preset, &tuned),
        Tab::Body => declarations::body(ui, &mut form, &mut preset),
    });
    if let Some(kind) = state.tab.kind().filter(|_| adds) {
        form.focus(&format!("Name of {kind} {}", state.tab.add(&mut preset)));
    }
    let Form { typed_in, renamed, grown, .. } = form;
    let grown = grown.filter(|_| typed_in.is_none());
    if let Some(Parameter { name, value, unit, .. }) = grown.as_ref().and_then(|grown| grown.params.last()) {
        session
            .say(format!("Added the slider {name} at {}. Change it in Tune, or under Parameters.", unit.show(*value)));
    }
    let preset = grown.unwrap_or(preset);
    if let Some((name, value)) = new_value {
        return session.set_value(&Knob::Chaser(chaser, name), value, true);
    }
    if preset == *original {
        return;
    }
    let result = session.try_edit("Edit the rules", |stage| {
        if let Some((old, new)) = renamed {
            for chaser in stage.chasers.iter_mut().filter(|chaser| chaser.preset == key) {
                let value = chaser.set.remove(&old);
                chaser.set.extend(value.map(|value| (new.clone(), value)));
            }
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

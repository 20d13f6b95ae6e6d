//! Lays out the Rules view, and its editor.

use super::drafts::Drafts;
use super::form::Form;
use super::{declarations, reference, states};
use crate::analysis::explain::Moment;
use crate::app::command::Command;
use crate::app::session::Session;
use crate::rules::edit::List;
use crate::ui::choices::Shelf;
use crate::ui::commands::Commands;
use crate::ui::panel::Side;
use crate::ui::run_view::RunView;
use crate::ui::{choices, panel, tune, widgets};
use egui::Ui;

#[derive(Default)]
pub struct State {
    tab: Tab,
    pub drafts: Drafts,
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
    Variables,
    Parameters,
    Body,
}

impl Tab {
    fn about(self) -> &'static str {
        match self {
            Self::States => "What it does, and when it switches",
            Self::Terms => "Names for conditions that several rules share",
            Self::Variables => "Timers, meters, flags, numbers and points",
            Self::Parameters => "The numbers that get sliders",
            Self::Body => "Its name, its first steps, and its motor, eyes, ears, weapons and route",
        }
    }

    /// What it lists, and the word for one of those.
    fn list(self) -> Option<(List, &'static str)> {
        match self {
            Self::States => Some((List::States, "state")),
            Self::Terms => Some((List::Terms, "term")),

            Self::Parameters => Some((List::Parameters, "parameter")),
            Self::Variables | Self::Body => None,
        }
    }
}

pub fn show(
    ui: &mut Ui,
    session: &Session,
    has_dialog: bool,
    state: &mut State,
    tune: &mut tune::State,
    commands: &mut Commands,
) {
    let (width, sizes, run) = (ui.available_width(), &session.settings.sizes, RunView::of(session));
    panel::show(
        ui,
        sizes,
        commands,
        Side::Right,
        "rules",
        [470.0, (width * 0.36).max(500.0), 900.0],
        |ui, commands| editor(ui, Shelf::of(session), session.document.revision, run, state, commands),
    );
    tune::time::panel(ui, sizes, run, &mut tune.time, commands);
    panel::show(
        ui,
        sizes,
        commands,
        Side::Left,
        "senses",
        [240.0, (width * 0.16).max(268.0), 420.0],
        |ui, commands| widgets::scrolling(ui, "senses", |ui| reference::show(ui, run, &mut tune.counts, commands)),
    );
    tune::show_stage(ui, session, has_dialog, tune, commands);
}

fn editor(ui: &mut Ui, shelf: Shelf<'_>, revision: u64, run: RunView<'_>, state: &mut State, commands: &mut Commands) {
    let (stage, world) = (shelf.stage, &run.playback.world);
    let Some(chaser) = run.selected else {
        widgets::note(ui, "Place a chaser in the Level view, and its rules appear here.");
        return;
    };
    ui.horizontal(|ui| {
        let names = stage.chasers.iter_enumerated().map(|(id, chaser)| (id, chaser.name.clone()));
        ui.label("Rules of");
        if let Some(picked) = widgets::choice(ui, "Chaser to edit", 170.0, &stage.chasers[chaser].name, names) {
            commands.send(Command::Select(picked));
        }
        widgets::right_aligned(ui, |ui| choices::preset_choice(ui, shelf, chaser, 170.0, commands));
    });
    let mut adds = false;
    ui.horizontal(|ui| {
        for tab in [Tab::States, Tab::Terms, Tab::Variables, Tab::Parameters, Tab::Body] {
            ui.selectable_value(&mut state.tab, tab, format!("{tab:?}")).on_hover_text(tab.about());
        }
        if let Some((_, kind)) = state.tab.list() {
            adds = widgets::right_aligned(ui, |ui| ui.button(format!("Add a {kind}"))).clicked();
        }
    });
    ui.separator();

    state.drafts.begin_frame(chaser, revision);
    let mut form = Form::new(chaser, stage.preset_of(chaser), Moment::of(world, chaser), &mut state.drafts, commands);
    widgets::scrolling(ui, &format!("{:?}", state.tab), |ui| match state.tab {
        Tab::States => {
            states::show(ui, &mut form, world.chasers[chaser].memory.state);
            if std::mem::take(&mut state.reveals_last_state) {
                ui.scroll_to_cursor(Some(egui::Align::Max));
            }
        }
        Tab::Terms => declarations::terms(ui, &mut form),
        Tab::Variables => declarations::variables(ui, &mut form),
        Tab::Parameters => declarations::parameters(ui, &mut form, &stage.tuned_preset(chaser)),
        Tab::Body => declarations::body(ui, &mut form),
    });
    if let Some((list, kind)) = state.tab.list().filter(|_| adds) {
        form.add(list, |number| format!("Name of {kind} {number}"));
    }
}

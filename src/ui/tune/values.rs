//! A slider for every number, made from the preset and the stage's own tables.

use super::slider::slider;
use crate::analysis::overlay::thresholds::parameters_in;
use crate::app::session::{Detour, Session};
use crate::rules::{
    Machine, {self},
};
use crate::support::unit::Unit;
use crate::ui::app::App;
use crate::ui::theme::Palette;
use crate::ui::{choices, widgets};
use crate::world::stage::{Knob, PlayerRules, RoundRules, Stage, stage_parameters};
use egui::{RichText, Ui, vec2};

#[derive(Default)]
pub struct State {
    tab: Tab,
    /// Whether a slider changes the selected chaser alone, and not all that share its preset.
    pub is_for_one: bool,
    /// The parameter whose slider is under the pointer.
    pub lit: Option<usize>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    #[default]
    Chaser,
    Player,
    Round,
}

const GROUPS: [&str; 5] = ["Senses", "Timers", "Movement", "Gun", "In this stage"];

pub fn show(ui: &mut Ui, app: &mut App) {
    let (session, state) = (&mut app.session, &mut app.tune.values);
    state.lit = None;
    if let Some(Detour::Replay(name, setup)) = session.detour.clone() {
        return widgets::scrolling(ui, "replay", |ui| replayed_values(ui, session, &name, &setup.stage));
    }
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 1.0;
        for (tab, name) in [(Tab::Chaser, "Chaser"), (Tab::Player, "Player"), (Tab::Round, "Round")] {
            ui.selectable_value(&mut state.tab, tab, name)
                .on_hover_text(format!("The {}'s values", name.to_lowercase()));
        }
        widgets::right_aligned(ui, |ui| when_edits_apply(ui, session));
    });
    ui.separator();
    widgets::scrolling(ui, "values", |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        match (state.tab, session.selected) {
            (Tab::Chaser, Some(chaser)) => chaser_values(ui, session, state, chaser),
            (Tab::Chaser, None) => {
                _ = widgets::note(ui, "Place a chaser in the Level view, and its sliders appear here.")
            }
            (Tab::Player, _) => {
                choices::control(ui, session);
                for index in 0..PlayerRules::parameters().len() {
                    slider(ui, session, &Knob::Player(index), &[], false);
                }
            }
            (Tab::Round, _) => {
                for index in 0..RoundRules::parameters().len() {
                    slider(ui, session, &Knob::Round(index), &[], false);
                }
            }
        }
    });
}

/// In place of the sliders, which would show values that the run on show does not have.
fn replayed_values(ui: &mut Ui, session: &mut Session, name: &str, replayed: &Stage) {
    widgets::heading(ui, "A replay");
    ui.label(format!("You are watching {name}. Your own values stay as they are."));
    let own = Stage { seed: replayed.seed, ..session.stage().clone() };
    ui.horizontal(|ui| {
        if widgets::primary(ui, "Use these values").clicked() {
            session.apply_values(name, replayed, &replayed.knobs());
        }
        if ui.button("Back to the stage").clicked() {
            session.restart();
        }
    });
    widgets::value_changes(ui, &own, replayed);
}

fn when_edits_apply(ui: &mut Ui, session: &mut Session) {
    let playback = &mut session.playback;
    if playback.is_playing() {
        let tip = "While it plays, a change takes effect at once and is marked on the timeline. Pause to redo the whole run instead.";
        ui.label(RichText::new("Edits apply from now").small().weak()).on_hover_text(tip);
        return;
    }
    let options = [(false, "Edits redo the run".to_owned()), (true, "Edits from here on".to_owned())];
    let shown = options[usize::from(playback.edits_from_cursor)].1.clone();
    let picked = ui.scope(|ui| {
        ui.spacing_mut().button_padding.x = 4.0;
        widgets::choice(ui, "When a change applies", 136.0, &shown, options)
    });
    picked.response.on_hover_text("What moving a slider does while the run is paused");
    playback.edits_from_cursor = picked.inner.unwrap_or(playback.edits_from_cursor);
}

fn group_of(machine: &Machine, index: usize) -> &'static str {
    let settings = &machine.settings;
    let is_in =
        |numbers: &[&rules::condition::Number]| numbers.iter().any(|number| parameters_in(number).contains(&index));
    match machine.preset.params[index].unit {
        _ if is_in(&[&settings.pool_size, &settings.bullet_speed, &settings.damage]) => "Gun",
        Unit::Seconds => "Timers",
        Unit::MetresPerSecond | Unit::MetresPerSecondSquared | Unit::DegreesPerSecond | Unit::Switch => "Movement",
        _ if is_in(&[&settings.roam_radius]) => "Movement",
        _ if steers_by(machine, index) => "Movement",
        _ => "Senses",
    }
}

/// Whether a parameter is only ever compared with how far the chaser has left to go.
fn steers_by(machine: &Machine, index: usize) -> bool {
    use rules::Sense::{Remaining, SpotDistance, WaypointDistance};
    let thresholds = crate::analysis::overlay::thresholds::thresholds(machine, &machine.preset.values());
    let mut own = thresholds.iter().filter(|threshold| parameters_in(&threshold.limit).contains(&index)).peekable();
    own.peek().is_some()
        && own.all(|threshold| {
            matches!(threshold.slot, rules::condition::Slot::Sense(Remaining | SpotDistance | WaypointDistance))
        })
}

fn chaser_values(ui: &mut Ui, session: &mut Session, state: &mut State, chaser: usize) {
    ui.horizontal(|ui| {
        let name = RichText::new(&session.stage().chasers[chaser].name).size(16.0).color(Palette::of(ui).strong);
        widgets::column(ui, ui.available_width() - 156.0, name);
        choices::preset_choice(ui, session, chaser, 146.0);
    });
    let setup = session.document.setup().clone();
    let stage = session.stage();
    let machine = &setup.machines[chaser];
    ui.add_space(2.0);
    widgets::note(ui, &machine.preset.doc);
    let sharing = stage.chasers.iter().filter(|other| other.preset == stage.chasers[chaser].preset).count();
    if sharing > 1 {
        ui.horizontal(|ui| {
            let all = if sharing == 2 { "Both".to_owned() } else { format!("All {sharing}") };
            ui.selectable_value(&mut state.is_for_one, false, format!("{all} with this preset"))
                .on_hover_text("Sliders change the preset");
            ui.selectable_value(&mut state.is_for_one, true, "Only this one")
                .on_hover_text("Sliders change this chaser alone");
        });
    }
    if (0..machine.preset.params.len()).any(|index| !session.insight.flickering_stretches(chaser, index).is_empty()) {
        let (corner, palette) = (ui.cursor().right_top() + vec2(-32.0, 12.0), Palette::of(ui));
        let font = egui::FontId::proportional(11.0);
        let words = ui.painter().text(corner, egui::Align2::RIGHT_CENTER, "would flicker", font, palette.weak);
        let mark = egui::Rect::from_center_size(words.left_center() - vec2(11.0, 0.0), vec2(14.0, 3.0));
        ui.painter().rect_filled(mark, 1, palette.error);
    }
    let own = machine
        .preset
        .params
        .iter()
        .enumerate()
        .map(|(index, parameter)| (group_of(machine, index), Some(index), &parameter.name));
    let shared = stage_parameters().iter().filter(|parameter| machine.preset.parameter(&parameter.name).is_none());
    let all: Vec<_> = own.chain(shared.map(|parameter| (GROUPS[4], None, &parameter.name))).collect();
    for group in GROUPS.into_iter().filter(|group| all.iter().any(|entry| entry.0 == *group)) {
        widgets::heading(ui, group);
        for (_, index, name) in all.iter().filter(|entry| entry.0 == group) {
            let stretches =
                index.map(|index| session.insight.flickering_stretches(chaser, index).to_vec()).unwrap_or_default();
            if slider(
                ui,
                session,
                &Knob::Chaser(chaser, (*name).clone()),
                &stretches,
                sharing == 1 || !state.is_for_one,
            ) {
                state.lit = *index;
            }
        }
    }
}

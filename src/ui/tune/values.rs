//! A slider for every number, made from the preset and the stage's own tables.

use crate::analysis::thresholds::parameters_in;
use crate::preset::{self, Machine};
use crate::stage::{Control, Knob, PlayerRules, RoundRules, stage_parameters};
use crate::support::unit::Unit;
use crate::support::words::title;
use crate::ui::app::App;
use crate::ui::icons::Icon;
use crate::ui::theme::Palette;
use crate::ui::widgets;
use crate::workspace::session::Session;
use egui::{Rect, RichText, Slider, SliderClamping, Ui, vec2};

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
                control(ui, session);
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

fn when_edits_apply(ui: &mut Ui, session: &mut Session) {
    let playback = &mut session.playback;
    let text = if playback.edits_are_timed() { "Changes apply from now" } else { "Changes redo the run" };
    let tip = "While it plays, a change takes effect at once and is marked on the timeline. While it is paused, \
        the whole run is redone with the change. Click to make paused changes take effect from the cursor instead.";
    let button = egui::Button::selectable(playback.edits_from_cursor, RichText::new(text).size(11.0).weak());
    playback.edits_from_cursor ^=
        ui.add(button).accessible_name("Apply paused edits from the cursor").on_hover_text(tip).clicked();
}

pub fn control(ui: &mut Ui, session: &mut Session) {
    ui.horizontal(|ui| {
        widgets::column(ui, 70.0, "Played by");
        let options = Control::ALL.map(|control| (control, control.label().to_owned()));
        if let Some(control) =
            widgets::choice(ui, "Who moves the player", 140.0, session.stage().player.control.label(), options)
        {
            session.edit("Change who plays", |stage| {
                stage.player.control = control;
                Ok(())
            });
        }
    });
}

/// A list that swaps a chaser's preset in place.
pub fn preset_choice(ui: &mut Ui, session: &mut Session, chaser: usize, width: f32) {
    let stage = session.stage();
    let label = |key: &str| {
        format!(
            "{}{}",
            title(key.trim_start_matches("faults/")),
            if key.starts_with("faults/") { " (faults)" } else { "" }
        )
    };
    let own =
        stage.presets.keys().filter(|key| preset::bundled::text(key).is_none()).map(|key| (key.clone(), key.clone()));
    let options: Vec<(String, String)> =
        own.chain(preset::bundled::names().map(|key| (key.to_owned(), label(key)))).collect();
    let shown = options
        .iter()
        .find(|(key, _)| *key == stage.chasers[chaser].preset)
        .map(|(_, label)| label.clone())
        .unwrap_or_default();
    if let Some(key) = widgets::choice(ui, "Preset", width, &shown, options)
        && let Some(preset) =
            stage.presets.get(&key).map(|known| preset::Preset::clone(known)).or_else(|| preset::bundled::get(&key))
    {
        session.give_preset(chaser, &key, preset);
    }
}

fn group_of(machine: &Machine, index: usize) -> &'static str {
    let settings = &machine.settings;
    let is_in =
        |numbers: &[&preset::condition::Number]| numbers.iter().any(|number| parameters_in(number).contains(&index));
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
    use preset::Sense::{Remaining, SpotDistance, WaypointDistance};
    let thresholds = crate::analysis::thresholds::thresholds(machine, &machine.preset.values());
    let mut own = thresholds.iter().filter(|threshold| parameters_in(&threshold.limit).contains(&index)).peekable();
    own.peek().is_some()
        && own.all(|threshold| {
            matches!(threshold.slot, preset::condition::Slot::Sense(Remaining | SpotDistance | WaypointDistance))
        })
}

fn chaser_values(ui: &mut Ui, session: &mut Session, state: &mut State, chaser: usize) {
    ui.horizontal(|ui| {
        let name = RichText::new(&session.stage().chasers[chaser].name).size(16.0).color(Palette::of(ui).strong);
        widgets::column(ui, ui.available_width() - 156.0, name);
        preset_choice(ui, session, chaser, 146.0);
    });
    let setup = session.document.setup().clone();
    let stage = session.stage();
    let machine = &setup.machines[chaser];
    widgets::note(ui, &machine.preset.doc);
    let sharing = stage.chasers.iter().filter(|other| other.preset == stage.chasers[chaser].preset).count();
    if sharing > 1 {
        ui.horizontal(|ui| {
            ui.selectable_value(&mut state.is_for_one, false, format!("All {sharing} with this preset"))
                .on_hover_text("Sliders change the preset");
            ui.selectable_value(&mut state.is_for_one, true, "Only this one")
                .on_hover_text("Sliders change this chaser alone");
        });
    }
    if (0..machine.preset.params.len()).any(|index| !session.insight.flickering_stretches(chaser, index).is_empty()) {
        let corner = ui.cursor().right_top() + vec2(-26.0, 8.0);
        let palette = Palette::of(ui);
        ui.painter().text(
            corner,
            egui::Align2::RIGHT_TOP,
            "underlined values flicker",
            egui::FontId::proportional(11.0),
            palette.error,
        );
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

/// Returns whether the row has the pointer or the focus.
fn slider(ui: &mut Ui, session: &mut Session, knob: &Knob, flickering: &[(f32, f32)], for_all: bool) -> bool {
    let (Some(parameter), Some(old)) = (session.stage().parameter(knob).cloned(), session.stage().value(knob)) else {
        return false;
    };
    let palette = Palette::of(ui);
    let name = title(&parameter.name);
    let original = session.document.original_value(knob).unwrap_or(old);
    let mut value = old;
    let (low, high) = parameter.range;
    let mut is_active = false;
    let contents = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        let label = widgets::column(
            ui,
            112.0,
            RichText::new(&name).color(if old == original { palette.text } else { palette.strong }),
        );
        if old != original {
            ui.painter().rect_filled(
                Rect::from_center_size(label.rect.left_center() - vec2(0.0, -9.0) + vec2(10.0, 0.0), vec2(20.0, 2.0)),
                1,
                palette.accent,
            );
        }
        label.on_hover_text(if parameter.doc.is_empty() { &name } else { &parameter.doc });
        let width = (ui.available_width() - 104.0).max(40.0);
        if parameter.unit == Unit::Switch {
            let mut is_on = old != 0.0;
            let toggle = ui.checkbox(&mut is_on, "").accessible_name(&name).on_hover_text(&parameter.doc);
            ui.add_space(width + 72.0 - toggle.rect.width());
            value = f32::from(is_on);
        } else {
            ui.spacing_mut().slider_width = width;
            let slider = Slider::new(&mut value, low..=high)
                .show_value(false)
                .clamping(SliderClamping::Never)
                .max_decimals(if parameter.unit.is_whole() { 0 } else { 2 });
            let slim = |ui: &mut Ui| {
                ui.spacing_mut().interact_size.y = 15.0;

                ui.style_mut().text_styles.insert(egui::TextStyle::Body, egui::FontId::proportional(11.0));
                ui.add(slider)
            };
            let track = ui.scope(slim).inner.accessible_name(&name);
            let handle = egui::remap_clamp(value, low..=high, track.rect.shrink(track.rect.height() / 2.5).x_range());
            let colour = if track.hovered() || track.has_focus() {
                palette.strong
            } else {
                palette.weak.lerp_to_gamma(palette.text, 0.6)
            };
            ui.painter().circle_filled(egui::pos2(handle, track.rect.center().y), 6.0, colour);
            if track.changed() {
                value = value.clamp(low.min(old), high.max(old));
            }
            let rail = track.rect.shrink2(vec2(track.rect.height() / 2.5, 0.0));
            let x_of = |value: f32| egui::remap_clamp(value, low..=high, rail.x_range());
            for (from, to) in flickering {
                ui.painter().rect_filled(
                    Rect::from_x_y_ranges(
                        x_of(*from)..=x_of(*to).max(x_of(*from) + 2.0),
                        rail.max.y - 0.5..=rail.max.y + 2.5,
                    ),
                    1,
                    palette.error,
                );
            }
            is_active = track.dragged() || track.has_focus();
            track.on_hover_text(format!(
                "{}{}",
                parameter.doc,
                if flickering.is_empty() { "" } else { "\nIt flickers at the values that are underlined." }
            ));
            let step = if parameter.unit.is_whole() { 0.1 } else { (high - low) / 400.0 };
            let entry = widgets::number_box(ui, &mut value, parameter.unit, step, &format!("{name}, typed"));
            value = if entry.dragged() { value.max(low.min(old)) } else { value };
            entry.on_hover_text("Click to type a value. It may lie beyond the slider");
        }
        if old != original
            && widgets::icon_button(
                ui,
                Icon::Restart,
                &format!("Reset {name} (to {})", parameter.unit.show(original)),
                false,
            )
            .clicked()
        {
            value = original;
        }
    };
    let row = ui.push_id(&parameter.name, |ui| ui.horizontal(contents).response).inner;
    if value != old {
        session.set_value(knob, value, for_all);
    }
    is_active || ui.rect_contains_pointer(row.rect)
}

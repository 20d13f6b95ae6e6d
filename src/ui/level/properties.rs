//! The stage's own properties, the selected thing's, and the level's problems.

use super::{State, Tool, board};
use crate::app::session::Session;
use crate::support::unit::Unit;
use crate::ui::app::App;
use crate::ui::icons::Icon;
use crate::ui::theme::Palette;
use crate::ui::{choices, widgets};
use crate::world::stage::level_edit;
use crate::world::stage::level_edit::Thing;
use egui::{TextEdit, Ui};

pub fn show(ui: &mut Ui, app: &mut App) {
    let (session, state) = (&mut app.session, &mut app.level);
    stage(ui, session, state);
    widgets::heading(ui, "Selected");
    let things = level_edit::things(session.stage());
    let shown = state.selected.map_or("Nothing".to_owned(), |thing| name_of(session, thing));
    let options = things.iter().take(400).map(|(thing, _)| (*thing, name_of(session, *thing)));
    state.selected =
        widgets::choice(ui, "Selected thing", ui.available_width() - 4.0, &shown, options).or(state.selected);
    if let Some((thing, at)) = things.into_iter().find(|(thing, _)| Some(*thing) == state.selected) {
        selection(ui, session, state, thing, at);
    }
    widgets::heading(ui, "Problems");
    let problems = state.problems.as_ref().map_or(&[][..], |(_, problems)| problems);
    if problems.is_empty() {
        ui.horizontal(|ui| (widgets::truth_icon(ui, true), widgets::note(ui, "None. Everything can be reached.")));
    }
    for problem in problems.iter().take(12) {
        ui.horizontal_top(|ui| {
            (widgets::icon(ui, Icon::Warning, Palette::of(ui).warning), widgets::note(ui, &*problem.message))
        });
    }
    if problems.len() > 12 {
        widgets::note(ui, "More are marked on the map.");
    }
}

fn name_of(session: &Session, thing: Thing) -> String {
    let owner = |chaser: Option<usize>| {
        chaser.and_then(|chaser| session.stage().chasers.get(chaser)).map_or("The player", |chaser| &chaser.name)
    };
    match thing {
        Thing::Player => owner(None).to_owned(),
        Thing::Chaser(index) => owner(Some(index)).to_owned(),
        Thing::Popup(index) => format!("Pop-up point {}", index + 1),
        Thing::Goal(index) => format!("Goal {}", index + 1),
        Thing::Waypoint(chaser, index) => format!("{}: waypoint {}", owner(chaser), index + 1),
    }
}

/// A labelled row of numbers. Returns them if one was changed.
fn numbers<const COUNT: usize>(
    ui: &mut Ui,
    label: &str,
    mut values: [f32; COUNT],
    unit: Unit,
    step: f32,
) -> Option<[f32; COUNT]> {
    let old = values;
    ui.horizontal(|ui| {
        widgets::column(ui, 70.0, label);
        for (value, axis) in values.iter_mut().zip([" across", " down"]) {
            widgets::number_box(ui, value, unit, step, &format!("{label}{}", if COUNT > 1 { axis } else { "" }));
        }
    });
    (values != old).then_some(values)
}

/// Returns the text while it is being typed. A text that is refused stays in the box until the focus leaves.
fn text(ui: &mut Ui, label: &str, name: &str, current: &str) -> Option<String> {
    let id = egui::Id::unique(name);
    let mut text = ui
        .data(|data| data.get_temp::<String>(id))
        .filter(|_| ui.memory(|memory| memory.has_focus(id)))
        .unwrap_or_else(|| current.to_owned());
    let row = |ui: &mut Ui| {
        widgets::column(ui, 70.0, label);
        ui.add(
            TextEdit::multiline(&mut text)
                .desired_rows(1)
                .return_key(None)
                .id(id)
                .desired_width(ui.available_width() - 4.0),
        )
        .accessible_name(name)
        .changed()
    };
    let is_changed = ui.horizontal_top(row).inner;
    ui.data_mut(|data| data.insert_temp(id, text.clone()));
    is_changed.then(|| text.replace('\n', " ").trim().to_owned())
}

fn stage(ui: &mut Ui, session: &mut Session, state: &mut State) {
    widgets::heading(ui, "Stage");
    let old = session.stage().clone();
    if let Some(name) = text(ui, "Name", "Name of the stage", &old.name) {
        session.change("Rename the stage", |stage| stage.name = name);
    }
    if let Some(doc) = text(ui, "About", "What the stage shows", &old.doc) {
        session.change("Describe the stage", |stage| stage.doc = doc);
    }
    let size = [old.grid.width() as f32, old.grid.height() as f32];
    // Applied by a button, since shrinking on the way to a larger size would crop the map.
    let typed = numbers(ui, "Cells", state.new_size.unwrap_or(size), Unit::Count, 0.2)
        .map(|typed| typed.map(|side| side.round().max(1.0)));
    state.new_size = typed.or(state.new_size).filter(|new| *new != size);
    if let Some([width, height]) = state
        .new_size
        .take_if(|_| widgets::primary(ui, "Resize").on_hover_text("Grows or crops the right and the bottom").clicked())
    {
        session.edit("Resize", |stage| level_edit::resize(stage, width as usize, height as usize));
    }
    if let Some([cell_size]) = numbers(ui, "A cell is", [old.grid.cell_size], Unit::Metres, 0.01) {
        session.change("Change the scale", |stage| stage.rescale(cell_size.clamp(0.05, 10.0)));
    }
    if let Some([clearance]) = numbers(ui, "Clearance", [old.clearance], Unit::Metres, 0.01) {
        session.change("Change the clearance", |stage| stage.clearance = clearance.clamp(0.05, 10.0));
    }
}

fn selection(ui: &mut Ui, session: &mut Session, state: &mut State, thing: Thing, at: glam::Vec2) {
    let mut old = session.stage().clone();
    if let Thing::Chaser(index) = thing {
        if let Some(name) = text(ui, "Name", "Name of the chaser", &old.chasers[index].name) {
            let renamed = session.try_edit("Rename a chaser", |stage| {
                stage.chasers[index].name = name;
                Ok(())
            });
            if let Some(error) = renamed.err() {
                session.say(error.to_string());
            }
        }
        ui.horizontal(|ui| (widgets::column(ui, 70.0, "Preset"), choices::preset_choice(ui, session, index, 142.0)));
    }
    if let Some(place) = numbers(ui, "Place", at.to_array(), Unit::Metres, 0.05) {
        let (low, high) = old.grid.bounds();
        session.change("Move", |stage| {
            if let Some(own) = thing.place(stage) {
                *own = glam::Vec2::from(place).clamp(low, high);
            }
        });
    }
    if let Some([heading]) =
        thing.heading(&mut old).and_then(|heading| numbers(ui, "Heading", [*heading], Unit::Degrees, 1.0))
    {
        session.change("Turn", |stage| {
            if let Some(own) = thing.heading(stage) {
                *own = heading.rem_euclid(360.0);
            }
        });
    }
    match thing {
        Thing::Player => choices::control(ui, session),
        Thing::Goal(index) => {
            if let Some(size) = numbers(ui, "Size", old.goals[index].size.to_array(), Unit::Metres, 0.05) {
                session.change("Resize a goal", |stage| {
                    stage.goals[index].size = glam::Vec2::from(size).max(glam::Vec2::splat(0.1))
                });
            }
        }
        _ => {}
    }
    ui.horizontal(|ui| {
        if let Thing::Player | Thing::Chaser(_) = thing {
            let owner = if let Thing::Chaser(index) = thing { Some(index) } else { None };
            if ui.button("Draw its route").on_hover_text("Then click the points in order").clicked() {
                state.tool = Tool::Route;
            }
            if level_edit::route_mut(&mut old, owner).is_some_and(|route| !route.is_empty())
                && ui.button("Clear it").clicked()
            {
                session.change("Clear a route", |stage| {
                    level_edit::route_mut(stage, owner).into_iter().for_each(Vec::clear)
                });
            }
        }
        if thing != Thing::Player && ui.button("Delete").on_hover_text("Delete it (Delete)").clicked() {
            board::delete(session, state, thing);
        }
    });
}

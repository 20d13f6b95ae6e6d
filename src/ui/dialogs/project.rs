//! A project's levels and enemies, each a click from the stage.

use super::modal::{buttons, modal};
use crate::app::command::{Command, Intent};
use crate::app::jobs::probing::ProbeCommand;
use crate::formats::game::Listing;
use crate::picture::icons::Icon;
use crate::picture::palette::Palette;
use crate::probe::Request;
use crate::project::Engine;
use crate::support::files;
use crate::support::words::listed;
use crate::ui::commands::Commands;
use crate::ui::widgets;
use egui::{Align, Button, Label, Layout, RichText, Ui, vec2};
use std::path::Path;

const ROW_HEIGHT: f32 = 58.0;
/// A list any longer is of no use to look through, and those with enemies come first.
const MOST_ROWS: usize = 200;

/// `opening` is the file that is being read.
pub fn show(ui: &Ui, listing: &Listing, opening: Option<&Path>, commands: &mut Commands) {
    let room = ui.ctx().content_rect().size();
    let rows = listing.levels.len().max(listing.enemies.len()).max(2);
    let height = (rows as f32 * ROW_HEIGHT + 30.0).min(room.y - 250.0).max(120.0);
    let title = listing.root.file_name().unwrap_or_default().to_string_lossy();
    let mut is_closed = false;
    let is_dismissed = modal(ui, &title, (room.x - 100.0).clamp(520.0, 820.0), |ui| {
        widgets::note(ui, format!("A {} project. Opening it runs nothing and changes nothing.", listing.engine));
        ui.allocate_ui(vec2(ui.available_width(), height), |ui| {
            ui.spacing_mut().item_spacing.x = 16.0;
            ui.columns(2, |columns| {
                widgets::heading(&mut columns[0], "Levels");
                widgets::scrolling(&mut columns[0], "levels", |ui| levels(ui, listing, opening, commands));
                widgets::heading(&mut columns[1], "Enemies");
                widgets::scrolling(&mut columns[1], "enemies", |ui| enemies(ui, listing, opening, commands));
            });
        });
        if let Some(first) = listing.problems.first() {
            let more = listing.problems.len() - 1;
            let more = if more > 0 { format!(" {more} more could not be read either.") } else { String::new() };
            ui.horizontal_top(|ui| {
                widgets::icon(ui, Icon::Warning, Palette::of(ui).warning);
                ui.add(Label::new(format!("{first}{more}")).wrap());
            });
        }
        buttons(ui, |ui| is_closed = ui.button("Close").clicked());
    });
    commands.send_if(is_closed || is_dismissed, Command::ShowProject(false));
}

fn levels(ui: &mut Ui, listing: &Listing, opening: Option<&Path>, commands: &mut Commands) {
    if listing.levels.is_empty() {
        widgets::note(ui, "No scene here has walls, a floor or an enemy.");
    }
    for level in listing.levels.iter().take(MOST_ROWS) {
        let about = if level.enemies.is_empty() { "No enemy is placed here".to_owned() } else { level.cast() };
        row(ui, listing, &level.name, &about, &level.file, |ui| {
            if opening == Some(&level.file) {
                ui.spinner();
                return;
            }
            let play = if level.enemies.is_empty() { ui.button("Play") } else { widgets::primary(ui, "Play") };
            let play = play.accessible_name(format!("Play {}", level.name));
            commands.send_if(play.clicked(), Intent::OpenLevel(level.file.clone()));
            let look = ui.add(Button::new("Review…")).accessible_name(format!("Review {}", level.name));
            let look = look.on_hover_text("See what was taken for walls and enemies, and change that");
            commands.send_if(look.clicked(), Intent::Open(level.file.clone()));
        });
    }
}

fn enemies(ui: &mut Ui, listing: &Listing, opening: Option<&Path>, commands: &mut Commands) {
    if listing.enemies.is_empty() {
        widgets::note(ui, "None was found. Review a level to say who is who, or open the enemy's script.");
        let levels: Vec<String> = listing.levels.iter().map(|level| level.name.clone()).collect();
        probe_button(ui, listing, None, &levels, commands);
    }
    for enemy in listing.enemies.iter().take(MOST_ROWS) {
        let about = if enemy.levels.is_empty() {
            "On no level".to_owned()
        } else {
            format!("On {}", listed(enemy.levels.clone()))
        };
        row(ui, listing, &enemy.name, &about, &enemy.file, |ui| {
            let is_level = listing.levels.iter().any(|level| level.file == enemy.file);
            if opening == Some(&enemy.file) && !is_level {
                ui.spinner();
                return;
            }
            let button = ui.button("Try here").accessible_name(format!("Try {}", enemy.name));
            let button = button.on_hover_text("Give its rules to the selected chaser of the open stage");
            commands
                .send_if(button.clicked(), Intent::OpenEnemy(enemy.file.clone(), enemy.address().map(str::to_owned)));
            probe_button(ui, listing, Some(&enemy.name), &enemy.levels, commands);
        });
    }
}

/// With no enemy named, the probe looks for one in the running game.
fn probe_button(ui: &mut Ui, listing: &Listing, enemy: Option<&str>, levels: &[String], commands: &mut Commands) {
    const LABEL: &str = "Probe in Godot";
    if listing.engine != Engine::Godot.name() || levels.is_empty() {
        return;
    }
    let mut start = |level: &String| {
        let scene = listing.levels.iter().find(|known| known.name == *level).map(|known| known.file.clone());
        let (project, enemy) = (listing.root.clone(), enemy.map(str::to_owned));
        commands.send(ProbeCommand::Start(Request { project, scene, enemy, ..Request::default() }));
    };
    let button = if let [level] = levels {
        let button = ui.button(LABEL);
        button.clicked().then(|| start(level));
        button
    } else {
        widgets::menu(ui, LABEL, |ui| {
            for level in levels {
                ui.button(format!("On {level}")).clicked().then(|| start(level));
            }
        })
    };
    let tip = "Play the real game, measure this enemy and look for its faults. This runs the game's code, on a copy";
    button.accessible_name(format!("Probe {} in Godot", enemy.unwrap_or("the game"))).on_hover_text(tip);
}

fn row(ui: &mut Ui, listing: &Listing, name: &str, about: &str, file: &Path, actions: impl FnOnce(&mut Ui)) {
    let palette = Palette::of(ui);
    widgets::card(ui, |ui| {
        ui.allocate_ui_with_layout(vec2(ui.available_width(), 36.0), Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().item_spacing = vec2(6.0, 1.0);
            actions(ui);
            ui.with_layout(Layout::top_down(Align::Min), |ui| {
                let name = ui.add(Label::new(RichText::new(name).color(palette.strong)).truncate());
                name.on_hover_text(files::relative(file, &listing.root));
                ui.add(Label::new(RichText::new(about).size(12.5).color(palette.weak)).truncate());
            });
        });
    });
}

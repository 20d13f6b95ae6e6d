//! What floats over the stage: the score, the camera's buttons and banners.

use crate::app::command::Command;
use crate::app::playback::{Playback, PlaybackCommand, Preview};
use crate::picture::icons::Icon;
use crate::picture::palette::Palette;
use crate::support::words::rounded;
use crate::ui::commands::Commands;
use crate::ui::shortcuts::Shortcut;
use crate::ui::widgets;
use crate::world::sim::{Input, Steer};
use egui::{Align2, Area, FontId, Id, Order, Rect, Ui, vec2};

const IN_TOW: &str = "In tow";
const COLUMN_ROOM: f32 = 110.0;

fn float(ui: &Ui, name: &str, within: Rect, corner: Align2, contents: impl FnOnce(&mut Ui)) -> Rect {
    let area = Area::new(Id::unique(name))
        .order(Order::Middle)
        .pivot(corner)
        .fixed_pos(corner.pos_in_rect(&within.shrink(8.0)))
        .constrain_to(within)
        .fade_in(false);
    area.show(ui.ctx(), |ui| widgets::floating(ui).show(ui, contents)).response.rect
}

/// Returns what it covers, the score first.
pub fn show(ui: &Ui, playback: &Playback, is_following: bool, mut rect: Rect, commands: &mut Commands) -> Vec<Rect> {
    // A column where the fitted stage leaves a margin for it, and otherwise a slim row.
    let size = playback.world.setup.stage.grid.size();
    let is_row = rect.width() - (rect.height() - 20.0) * size.x / size.y < COLUMN_ROOM;
    let corner = float(ui, if is_row { "score row" } else { "score column" }, rect, Align2::LEFT_TOP, |ui| {
        let contents = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing = vec2(10.0, 0.0);
            score(ui, playback, is_row.then_some(rect.width()));
            ui.horizontal(|ui| camera_buttons(ui, is_following, commands));
        };
        if is_row {
            ui.horizontal(contents)
        } else {
            ui.vertical(contents)
        };
    });
    let mut covered = vec![corner];
    // Clear of the scale bar.
    rect.max.y -= 24.0;
    for (text, actions) in banners(playback) {
        let name = text.split_whitespace().take(2).collect::<String>();
        let banner = float(ui, &name, rect, Align2::CENTER_BOTTOM, |ui| {
            let beside = rect.width() - 60.0 - 96.0 * actions.len() as f32;
            // On a small stage the buttons go under the words.
            let room = if beside < 140.0 { rect.width() - 40.0 } else { beside };
            let words = ui.painter().layout(text, FontId::proportional(13.0), Palette::of(ui).strong, room);
            if beside < 140.0 {
                ui.label(words.clone());
            }
            ui.horizontal(|ui| {
                if beside >= 140.0 {
                    ui.label(words);
                }

                for (label, command) in actions {
                    commands.send_if(ui.button(label).clicked(), command);
                }
            });
        });
        rect.max.y -= banner.height() + 4.0;
        covered.push(banner);
    }
    covered
}

fn camera_buttons(ui: &mut Ui, is_following: bool, commands: &mut Commands) {
    ui.spacing_mut().item_spacing.x = 0.0;
    for (shortcut, icon) in
        [(Shortcut::ZoomOut, Icon::Minus), (Shortcut::ZoomIn, Icon::Plus), (Shortcut::Fit, Icon::Fit)]
    {
        commands.icon_button(ui, shortcut, icon, false);
    }
    commands.icon_button(ui, Shortcut::Follow, Icon::Follow, is_following);
}

/// In a row, it has only what fits in `row_width` beside the camera's buttons.
fn score(ui: &mut Ui, playback: &Playback, row_width: Option<f32>) {
    let (world, is_row) = (&playback.world, row_width.is_some());
    let mut parts = vec![("Time", format!("{:.1} s", world.time))];
    if playback.run().log.is_none() {
        let mover = match playback.run().script.input_at(world.tick).steer {
            Steer::Auto if world.setup.stage.player.control.is_bot() => "Bot",
            Steer::Auto => "Script",
            _ if playback.preview.is_some() && !playback.is_by_hand() => "Script",
            _ => "You",
        };
        parts.push(("Player", mover.to_owned()));
        parts.extend(
            (world.has_sheep() || world.tuning.player.armed != 0.0).then(|| ("Score", world.score.to_string())),
        );
        parts.extend(world.has_sheep().then(|| (IN_TOW, world.flock.in_tow().to_string())));
        let has_guns = world.setup.machines.iter().any(|machine| machine.preset.gun.is_some());
        parts.extend(
            has_guns.then(|| ("Health", rounded((world.tuning.player.health - world.player.damage_taken).max(0.0), 0))),
        );
    }
    let (palette, mut room) = (Palette::of(ui), row_width.map_or(f32::INFINITY, |width| width - 134.0));
    for (name, value) in parts {
        // Of a fixed width, so that nothing moves as the figures change.
        let size = if is_row { vec2(if name == IN_TOW { 48.0 } else { 74.0 }, 22.0) } else { vec2(96.0, 17.0) };
        room -= size.x + 10.0;
        if room < 0.0 {
            break;
        }
        let (place, _) = ui.allocate_exact_size(size, egui::Sense::hover());
        let painter = ui.painter();
        let name =
            painter.text(place.left_center(), Align2::LEFT_CENTER, name, FontId::proportional(11.5), palette.weak);
        let (at, anchor) = match is_row {
            true => (name.right_center() + vec2(5.0, 0.0), Align2::LEFT_CENTER),
            false => (place.right_center(), Align2::RIGHT_CENTER),
        };
        painter.text(at, anchor, value, FontId::proportional(13.0), palette.strong);
    }
}

/// A button's label, and what it does.
type Action = (&'static str, Command);

fn banners(playback: &Playback) -> Vec<(String, Vec<Action>)> {
    let mut banners: Vec<(String, Vec<Action>)> = Vec::new();
    if let Some(Preview::Replay(name, _)) = &playback.preview {
        let over =
            playback.world.outcome.map(|_| format!(" {}.", playback.world.describe_outcome())).unwrap_or_default();
        banners.push((format!("A replay of {name}.{over}"), vec![("Back to the stage", Command::Restart)]));
    } else if let Some(Preview::Route(_)) = playback.preview {
        let text = if playback.world.outcome.is_some() {
            "It arrived, and nobody noticed."
        } else {
            "The route that nobody notices."
        };
        banners.push((text.to_owned(), vec![("Back to the stage", Command::Restart)]));
    } else if let Some(Preview::Probe(_, probe)) = playback.preview {
        banners.push((format!("A test run. {}.", probe.describe()), vec![("Back to the stage", Command::Restart)]));
    } else if let Some(Preview::Witness(..)) = playback.preview {
        let text = "A test of its rules alone. No standing player sets this off here, so its senses are given, and nobody walks.";
        banners.push((text.to_owned(), vec![("Back to the stage", Command::Restart)]));
    } else if let Some(log) = &playback.run().log {
        let verdict = match (log.compared.is_anything(), playback.timeline.disagreements.is_empty()) {
            (false, _) => "",
            (true, true) => " The rules agree with it so far.",
            (true, false) => " Marks under the lanes show where the rules disagree.",
        };
        banners.push(match log.is_live {
            true => (
                format!("Live from your game, which follows the sliders.{verdict}"),
                vec![("Stop listening", Command::Listen(None))],
            ),
            false => (
                format!(
                    "A trace: the moves are the engine's.{verdict} {}",
                    log.compared.describe(&playback.run().setup)
                ),
                vec![("Close the trace", Command::CloseTrace)],
            ),
        });
    } else if playback.world.outcome.is_some() {
        let text = format!("{} at {} s.", playback.world.describe_outcome(), rounded(playback.world.time as f32, 1));
        let by_hand: Action =
            (if playback.is_by_hand() { "Play again" } else { "Play it yourself" }, Command::PlayAgain);
        let others = [("Restart", Command::Restart), ("New seed", Command::NewSeed)];
        banners.push((
            text,
            [by_hand].into_iter().chain(others.into_iter().skip(usize::from(playback.is_by_hand()))).collect(),
        ));
    }
    if let Some(share) = playback.world.setup.path_progress() {
        banners.push((format!("Finding paths across the map… {:.0}%", share * 100.0), vec![]));
    }
    if playback.is_replayed_blind {
        banners.push((
            "Your moves are being replayed, and no longer react to the chasers. Press a movement key to take over."
                .to_owned(),
            vec![],
        ));
    } else if playback.is_by_hand()
        && playback.world.outcome.is_none()
        && playback.world.setup.stage.player.control.is_bot()
        && !playback.is_playing()
    {
        banners.push((
            "You have the player. A movement key goes on.".to_owned(),
            vec![(
                "Hand it to the bot",
                Command::Play(PlaybackCommand::Steer { input: Input::default(), is_deliberate: true }),
            )],
        ));
    }
    banners.extend(
        playback.mismatch.map(|tick| (format!("This playback stopped matching the recording at tick {tick}."), vec![])),
    );
    banners
}

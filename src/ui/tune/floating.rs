//! What floats over the stage: the score, the camera's buttons and banners.

use crate::app::session::Detour;
use crate::support::words::rounded;
use crate::ui::app::App;
use crate::ui::commands::Command;
use crate::ui::icons::Icon;
use crate::ui::theme::Palette;
use crate::ui::widgets;
use crate::world::sim::{Input, Steer};
use egui::{Align2, Area, FontId, Id, Order, Rect, Ui, vec2};

const IN_TOW: &str = "In tow";
const COLUMN_ROOM: f32 = 110.0;

fn float(
    ui: &Ui,
    app: &mut App,
    name: &str,
    within: Rect,
    corner: Align2,
    contents: impl FnOnce(&mut Ui, &mut App),
) -> Rect {
    let area = Area::new(Id::unique(name))
        .order(Order::Middle)
        .pivot(corner)
        .fixed_pos(corner.pos_in_rect(&within.shrink(8.0)))
        .constrain_to(within)
        .fade_in(false);
    let rect = area.show(ui.ctx(), |ui| widgets::floating(ui).show(ui, |ui| contents(ui, app))).response.rect;
    app.tune.stage.covered.push(rect);
    rect
}

pub fn show(ui: &Ui, app: &mut App, mut rect: Rect) {
    // A column where the fitted stage leaves a margin for it, and otherwise a slim row.
    let size = app.session.stage().grid.size();
    let is_row = rect.width() - (rect.height() - 20.0) * size.x / size.y < COLUMN_ROOM;
    let corner =
        float(ui, app, if is_row { "score row" } else { "score column" }, rect, Align2::LEFT_TOP, |ui, app| {
            let contents = |ui: &mut Ui| {
                ui.spacing_mut().item_spacing = vec2(10.0, 0.0);
                score(ui, app, is_row);
                ui.horizontal(|ui| camera_buttons(ui, app));
            };
            if is_row {
                ui.horizontal(contents)
            } else {
                ui.vertical(contents)
            };
        });
    app.tune.stage.canvas.corner = corner.size() + vec2(4.0, 4.0);
    // Clear of the scale bar.
    rect.max.y -= 24.0;
    for (text, actions) in banners(app) {
        let name = text.split_whitespace().take(2).collect::<String>();
        let banner = float(ui, app, &name, rect, Align2::CENTER_BOTTOM, |ui, app| {
            ui.horizontal(|ui| {
                let room = rect.width() - 60.0 - 96.0 * actions.len() as f32;
                ui.label(ui.painter().layout(
                    text,
                    FontId::proportional(13.0),
                    Palette::of(ui).strong,
                    room.max(120.0),
                ));
                for (_, action) in actions.into_iter().filter(|(label, _)| ui.button(*label).clicked()) {
                    action(app);
                }
            });
        });
        rect.max.y -= banner.height() + 4.0;
    }
}

fn camera_buttons(ui: &mut Ui, app: &mut App) {
    ui.spacing_mut().item_spacing.x = 0.0;
    for (command, icon) in [(Command::ZoomOut, Icon::Minus), (Command::ZoomIn, Icon::Plus), (Command::Fit, Icon::Fit)] {
        command.icon_button(ui, app, icon, false);
    }
    Command::Follow.icon_button(ui, app, Icon::Follow, app.tune.stage.is_following);
}

fn score(ui: &mut Ui, app: &App, is_row: bool) {
    let world = &app.session.playback.world;
    let mut parts = vec![("Time", format!("{:.1} s", world.time))];
    if app.session.playback.run().log.is_none() {
        let mover = match app.session.playback.run().script.input_at(world.tick).steer {
            Steer::Auto if world.setup.stage.player.control.is_bot() => "Bot",
            Steer::Auto => "Script",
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
    let palette = Palette::of(ui);
    for (name, value) in parts {
        // Of a fixed width, so that nothing moves as the figures change.
        let size = if is_row { vec2(if name == IN_TOW { 48.0 } else { 74.0 }, 22.0) } else { vec2(96.0, 17.0) };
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

type Action = (&'static str, fn(&mut App));

fn banners(app: &App) -> Vec<(String, Vec<Action>)> {
    let (session, playback) = (&app.session, &app.session.playback);
    let restart: Action = ("Restart", |app| app.session.restart());
    let mut banners: Vec<(String, Vec<Action>)> = Vec::new();
    if let Some(Detour::Replay(name, _)) = &session.detour {
        let over =
            playback.world.outcome.map(|_| format!(" {}.", playback.world.describe_outcome())).unwrap_or_default();
        banners.push((format!("A replay of {name}.{over}"), vec![("Back to the stage", restart.1)]));
    } else if let Some(Detour::Probe(_, probe)) = session.detour {
        banners.push((format!("A test run. {}.", probe.describe()), vec![("Back to the stage", restart.1)]));
    } else if playback.run().log.is_some() {
        let verdict = if playback.timeline.disagreements.is_empty() {
            "The rules agree with it so far"
        } else {
            "Marks under the lanes show where the rules disagree"
        };
        banners.push((
            format!("A trace: the moves are the engine's. {verdict}."),
            vec![("Close the trace", |app| app.session.close_trace())],
        ));
    } else if playback.world.outcome.is_some() {
        let text = format!("{} at {} s.", playback.world.describe_outcome(), rounded(playback.world.time as f32, 1));
        let by_hand: Action =
            (if playback.is_by_hand() { "Play again" } else { "Play it yourself" }, |app| app.session.play_again());
        let others = [restart, ("New seed", |app| app.session.reseed())];
        banners.push((
            text,
            [by_hand].into_iter().chain(others.into_iter().skip(usize::from(playback.is_by_hand()))).collect(),
        ));
    }
    if playback.is_replayed_blind {
        banners.push((
            "Your moves are being replayed, and no longer react to the chasers. Press a movement key to take over."
                .to_owned(),
            vec![],
        ));
    } else if playback.is_by_hand()
        && playback.world.outcome.is_none()
        && session.stage().player.control.is_bot()
        && !playback.is_playing()
    {
        banners.push((
            "You have the player. A movement key goes on.".to_owned(),
            vec![("Hand it to the bot", |app| app.session.playback.steer(Input::default(), true))],
        ));
    }
    banners.extend(
        playback.mismatch.map(|tick| (format!("This playback stopped matching the recording at tick {tick}."), vec![])),
    );
    banners
}

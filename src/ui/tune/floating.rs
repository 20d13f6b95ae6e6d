//! What floats over the stage: the score, the camera's buttons and banners.

use crate::sim::Input;
use crate::support::words::rounded;
use crate::ui::app::App;
use crate::ui::commands::Command;
use crate::ui::icons::Icon;
use crate::ui::theme::Palette;
use crate::ui::widgets;
use egui::{Align2, Area, Id, Order, Rect, RichText, Ui};

fn float(
    ui: &Ui,
    app: &mut App,
    name: &str,
    within: Rect,
    corner: Align2,
    contents: impl FnOnce(&mut Ui, &mut App),
) -> f32 {
    let area = Area::new(Id::unique(name))
        .order(Order::Middle)
        .pivot(corner)
        .fixed_pos(corner.pos_in_rect(&within.shrink(8.0)))
        .constrain_to(within)
        .fade_in(false);
    let rect = area.show(ui.ctx(), |ui| widgets::floating(ui).show(ui, |ui| contents(ui, app))).response.rect;
    app.tune.stage.covered.push(rect);
    rect.height() + 4.0
}

pub fn show(ui: &Ui, app: &mut App, mut rect: Rect) {
    float(ui, app, "score", rect, Align2::LEFT_TOP, score);
    float(ui, app, "camera", rect, Align2::RIGHT_TOP, |ui, app| {
        ui.horizontal(|ui| {
            Command::Fit.icon_button(ui, app, Icon::Fit, false);
            Command::Follow.icon_button(ui, app, Icon::Follow, app.tune.stage.is_following);
        });
    });
    for (text, actions) in banners(app) {
        let name = text.split_whitespace().take(2).collect::<String>();
        rect.max.y -= float(ui, app, &name, rect, Align2::CENTER_BOTTOM, |ui, app| {
            ui.horizontal(|ui| {
                let room = rect.width() - 60.0 - 110.0 * actions.len() as f32;
                ui.label(ui.painter().layout(
                    text,
                    egui::FontId::proportional(13.0),
                    Palette::of(ui).strong,
                    room.max(120.0),
                ));
                for (_, action) in actions.into_iter().filter(|(label, _)| ui.button(*label).clicked()) {
                    action(app);
                }
            });
        });
    }
}

fn score(ui: &mut Ui, app: &mut App) {
    let world = &app.session.playback.world;
    let mut parts = vec![("Time", format!("{:.1} s", world.time))];
    if app.session.playback.run().log.is_none() {
        parts.extend(
            (world.has_sheep() || world.tuning.player.armed != 0.0).then(|| ("Score", world.score.to_string())),
        );
        parts.extend(
            world.has_sheep().then(|| ("Sheep", format!("{} of {}", world.flock.in_tow(), world.flock.sheep.len()))),
        );
        let has_guns = world.setup.machines.iter().any(|machine| machine.preset.gun.is_some());
        parts.extend(
            has_guns.then(|| ("Health", rounded((world.tuning.player.health - world.player.damage_taken).max(0.0), 0))),
        );
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.spacing_mut().interact_size.y = 16.0;
    for (name, value) in parts {
        ui.horizontal(|ui| {
            ui.set_width(88.0);
            ui.label(RichText::new(name).small().weak());
            widgets::right_aligned(ui, |ui| ui.label(RichText::new(value).color(Palette::of(ui).strong)));
        });
    }
}

type Action = (&'static str, fn(&mut App));

fn banners(app: &App) -> Vec<(String, Vec<Action>)> {
    let (session, playback) = (&app.session, &app.session.playback);
    let restart: Action = ("Restart", |app| app.session.restart());
    let mut banners: Vec<(String, Vec<Action>)> = Vec::new();
    if let Some((_, probe)) = session.probe {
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
        banners.push((text, vec![restart, ("New seed", |app| app.session.reseed())]));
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
            "You have the player.".to_owned(),
            vec![("Hand it to the bot", |app| app.session.playback.steer(Input::default(), true))],
        ));
    }
    banners.extend(
        playback.mismatch.map(|tick| (format!("This playback stopped matching the recording at tick {tick}."), vec![])),
    );
    banners
}

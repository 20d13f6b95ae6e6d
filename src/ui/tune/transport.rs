//! The buttons that play, step and compare the run.

use crate::app::session::playback::SPEEDS;
use crate::ui::app::App;
use crate::ui::commands::Command;
use crate::ui::icons::Icon;
use crate::ui::widgets::{self};
use egui::{Button, RichText, Ui};

pub fn show(ui: &mut Ui, app: &mut App) {
    ui.spacing_mut().item_spacing.x = 2.0;
    let is_playing = app.session.playback.is_playing();
    let buttons = [
        (Command::Restart, Icon::Restart),
        (Command::Reseed, Icon::Dice),
        (Command::PreviousSwitch, Icon::PreviousSwitch),
        (Command::StepBack, Icon::StepBack),
        (Command::Play, if is_playing { Icon::Pause } else { Icon::Play }),
        (Command::StepForward, Icon::StepForward),
        (Command::NextSwitch, Icon::NextSwitch),
    ];
    for (command, icon) in buttons {
        command.icon_button(ui, app, icon, command == Command::Play);
    }
    ui.spacing_mut().item_spacing.x = 4.0;
    ui.add_space(4.0);
    let playback = &mut app.session.playback;
    let speeds = SPEEDS.map(|speed| (speed, format!("{speed}×")));
    playback.speed =
        widgets::choice(ui, "Speed of play", 66.0, &format!("{}×", playback.speed), speeds).unwrap_or(playback.speed);
    let small = |text: &str| RichText::new(text).size(12.5);
    let toggles = [
        (Command::Ghost, "Ghost", playback.ghost.is_some(), "Keeps this run beside the next, to compare"),
        (Command::Loop, "Loop", playback.looped.is_some(), "Or hold Shift and drag on the timeline"),
    ];
    for (command, label, is_on, about) in toggles {
        if ui
            .add(Button::selectable(is_on, small(label)))
            .on_hover_text(format!("{}\n{about}", command.tooltip(ui)))
            .clicked()
        {
            command.run(app);
        }
    }
    let playback = &mut app.session.playback;
    let on = &mut playback.breakpoints;
    let config =
        egui::containers::menu::MenuConfig::new().close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
    let button = Button::selectable(on.switch || on.finding || on.catch, small("Pause on…"));
    let (menu, _) = egui::containers::menu::MenuButton::from_button(button).config(config).ui(ui, |ui| {
        ui.checkbox(&mut on.switch, "A switch");
        ui.checkbox(&mut on.finding, "A finding");
        ui.checkbox(&mut on.catch, "A catch");
    });
    menu.on_hover_text("Breakpoints");
    widgets::right_aligned(ui, |ui| {
        for (label, name, factor) in [("+", "Zoom the timeline in", 2.5), ("−", "Zoom the timeline out", 0.4)] {
            if ui
                .add(Button::new(label).frame_when_inactive(false))
                .accessible_name(name)
                .on_hover_text(format!("{name} (the wheel)"))
                .clicked()
            {
                app.tune.time.zoom(playback, f64::from(playback.world.tick), factor);
            }
        }
        let status = match playback.ghost.as_ref().map(|ghost| (&ghost.label, ghost.parts_at)) {
            _ if playback.is_catching_up() => "Redoing the run…".to_owned(),
            Some((label, Some(tick))) => format!("Ghost ({label}) differs from tick {tick}"),
            Some((label, None)) if playback.timeline.is_finished() => format!("Ghost ({label}) is the same throughout"),
            Some((label, None)) => format!("Ghost ({label}) is the same so far"),
            None => format!("Tick {}, seed {}", playback.world.tick, playback.world.setup.stage.seed),
        };
        ui.add(egui::Label::new(RichText::new(status).small().weak()).truncate());
    });
}

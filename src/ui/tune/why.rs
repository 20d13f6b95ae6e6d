//! Why the selected chaser switched at the cursor, and why not.

use crate::analysis::explain::{Moment, Verdict};
use crate::ui::app::App;
use crate::ui::theme::Palette;
use crate::ui::{diagram, widgets};
use egui::{Label, RichText, Ui};

pub fn show(ui: &mut Ui, app: &mut App) {
    let (Some(chaser), playback) = (app.session.selected, &app.session.playback) else { return };
    let world = &playback.world;
    // The panel's own margin is enough.
    let mut ui = ui.new_child(egui::UiBuilder::new().max_rect(ui.max_rect().expand2(egui::vec2(10.0, 0.0))));
    ui.set_clip_rect(ui.max_rect().expand(2.0));
    widgets::scrolling(&mut ui, "why", |ui| {
        widgets::heading(ui, &format!("Why, at tick {}", world.tick));
        diagram::show(ui, playback, chaser, &mut app.tune.counts);
        if world.outcome.is_some() || world.chasers[chaser].is_down {
            widgets::note(ui, "The round is over for it. Step back to see its last reasons.");
            return;
        }
        let previous = (world.tick > 0).then(|| Moment::of(&playback.previous, chaser));
        let verdicts = Moment::of(world, chaser).verdicts(previous.as_ref());
        if verdicts.is_empty() {
            widgets::note(
                ui,
                "This state has no way out, so there is nothing to decide. Select another chaser, or add a state in the Rules view.",
            );
        }
        // A flicker is two switches, so the one that undoes this belongs beside it.
        let lane = &playback.timeline.lanes[chaser];
        let next_switch = lane.get(lane.partition_point(|switch| switch.tick <= world.tick));
        let mut sequel =
            next_switch.filter(|switch| switch.tick == world.tick + 1 && !playback.is_playing()).map(|switch| {
                let mut next = world.clone();
                playback.run().step(&mut next);
                Moment::of(&next, chaser).verdict(switch.edge as usize, Some(&Moment::of(world, chaser))).sentence
            });
        for verdict in &verdicts {
            widgets::card(ui, |ui| card(ui, verdict, sequel.take().filter(|_| verdict.fired)));
        }
    });
}

fn card(ui: &mut Ui, verdict: &Verdict, sequel: Option<String>) {
    let palette = Palette::of(ui);
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.spacing_mut().interact_size.y = 16.0;
    ui.label(RichText::new(&verdict.sentence).size(13.0).color(if verdict.fired {
        palette.strong
    } else {
        palette.text
    }));
    if let Some(sentence) = sequel {
        ui.label(RichText::new(format!("On the very next tick. {sentence}")).size(13.0).color(palette.strong));
    }
    for clause in &verdict.clauses {
        ui.horizontal(|ui| {
            widgets::truth_icon(ui, clause.helps).on_hover_text(if clause.helps {
                "This is what the rule wants"
            } else {
                "This is not what the rule wants"
            });
            widgets::right_aligned(ui, |ui| {
                if let Some(margin) = &clause.margin {
                    ui.label(RichText::new(format!("by {margin}")).small().weak());
                }
                ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                    let text = RichText::new(&clause.text).small().color(if clause.changed {
                        palette.strong
                    } else {
                        palette.weak
                    });
                    let label = ui.add(Label::new(if clause.changed { text.underline() } else { text }).truncate());
                    if clause.changed {
                        label.on_hover_text("This changed since the last tick");
                    }
                });
            });
        });
    }
}

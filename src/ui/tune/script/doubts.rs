//! What was guessed about a script, and the questions that it leaves.

use crate::app::command::Command;
use crate::formats::script::{Imported, Question, Subject, Use};
use crate::picture::palette::Palette;
use crate::rules::source::{Answers, Line};
use crate::support::unit::Unit;
use crate::support::words::{listed, title};
use crate::ui::commands::Commands;
use crate::ui::widgets;
use crate::world::stage::Stage;
use egui::{Label, RichText, Sense, Ui};

/// Returns a line that was asked for. On a scene's stage the scale is the level's, and is changed where that is imported.
pub fn show(ui: &mut Ui, imported: &Imported, stage: &Stage, commands: &mut Commands) -> Option<Line> {
    let (source, mut wanted) = (imported.preset.source.as_ref()?, None);
    let guesses: Vec<_> = imported.lines.iter().filter(|(_, own)| own.0 == Use::Guessed).collect();
    if !guesses.is_empty() {
        widgets::card(ui, |ui| {
            for (line, (_, note)) in guesses {
                let text = RichText::new(format!("Guessed, {}: {note}.", source.line_words(*line)))
                    .size(12.0)
                    .color(Palette::of(ui).warning);
                let label = ui.add(Label::new(text).wrap().sense(Sense::CLICK)).on_hover_text("Go to this line");
                wanted = wanted.or(label.clicked().then_some(*line));
            }
        });
    }
    let is_open =
        |question: &&Question| stage.pixels_a_metre().is_none() || !matches!(question.subject, Subject::Scale(_));
    let questions: Vec<&Question> = imported.questions.iter().filter(is_open).collect();
    if !questions.is_empty() {
        widgets::card(ui, |ui| {
            for (position, own) in questions.into_iter().enumerate() {
                ui.push_id(position, |ui| question(ui, own, &source.answers, commands));
            }
        });
    }
    wanted
}

fn question(ui: &mut Ui, Question { text, default, subject }: &Question, answers: &Answers, commands: &mut Commands) {
    ui.horizontal_wrapped(|ui| {
        ui.add(Label::new(RichText::new(text).size(12.5).color(Palette::of(ui).strong)).wrap());
        match subject {
            Subject::Scale(old) => {
                let mut scale = *old;
                widgets::number_box(ui, &mut scale, Unit::Count, 0.2, "Pixels in a metre");
                let answers = Answers { scale: Some(scale.clamp(1.0, 10_000.0)), ..answers.clone() };
                commands.send_if(scale != *old, Command::AnswerScript(answers));
            }
            Subject::Player(fields) => {
                let options = fields.iter().map(|field| (field.clone(), field.clone()));
                if let Some(field) = widgets::choice(ui, "The player's field", 120.0, default, options) {
                    commands.send(Command::AnswerScript(Answers { player: Some(field), ..answers.clone() }));
                }
            }
            Subject::Enemy(objects) => {
                let options = objects.iter().map(|object| (object.clone(), object.clone()));
                if let Some(object) = widgets::choice(ui, "The enemy to read", 220.0, default, options) {
                    commands.send(Command::AnswerScript(Answers { enemy: Some(object), ..answers.clone() }));
                }
            }
            Subject::Parameters(names) => {
                widgets::note(
                    ui,
                    format!("Set {}, among the sliders.", listed(names.iter().map(|name| title(name)).collect())),
                );
            }
        }
    });
}

//! Asks before work could be lost.

use super::modal::{buttons, modal};
use crate::app::command::{Command, Output, Question};
use crate::app::session::Session;
use crate::support::words::listed;
use crate::ui::commands::{Commands, Purpose, WindowCommand};
use crate::ui::widgets;
use egui::Ui;
use std::path::PathBuf;

pub fn show(ui: &Ui, question: &Question, session: &Session, commands: &mut Commands) {
    let kept =
        session.script_to_carry().map_or("", |_| " Your script and its tuning go on to the new level either way.");
    let (title, text, yes, no) = match question {
        Question::Discard(_) => (
            "Unsaved changes",
            format!("{} has changes that are not saved.{kept}", session.stage().name),
            "Discard",
            "Cancel",
        ),
        Question::Conflict(_) => (
            "The file changed on disk",
            "You have unsaved edits to the same thing. Undo brings them back if you take the disk's version. If you keep yours, saving keeps a copy of the disk's."
                .to_owned(),
            "Take the disk's",
            "Keep mine",
        ),
        Question::Recover(_) => (
            "Recover unsaved work?",
            "Chaselab closed last time with changes that were not saved.".to_owned(),
            "Recover",
            "Delete them",
        ),
        Question::LoseRun(_) => (
            "Your own round is not saved",
            "This shows another run in place of the one that you played. A recording keeps yours.".to_owned(),
            "Discard it",
            "Cancel",
        ),
        Question::Shared(sharing, ..) => {
            let name = |path: &PathBuf| path.file_name().unwrap_or_default().display().to_string();
            let presets = listed(sharing.presets.iter().map(|(_, file)| name(file)).collect());
            let stages = listed(sharing.stages.iter().map(name).collect());
            (
                "Change the other stages too?",
                format!("You have changed {presets}. Saving that changes {stages} as well."),
                "For every stage",
                "For this stage only",
            )
        }
        Question::Lossy(_, losses) => {
            let list: String = losses.iter().take(14).map(|loss| format!("\n•  {loss}")).collect();
            let more = if losses.len() > 14 { format!("\n•  and {} more", losses.len() - 14) } else { String::new() };
            (
                "The text format cannot hold everything",
                format!("In the saved file:{list}{more}"),
                "Save anyway",
                "Cancel",
            )
        }
    };
    let (mut answer, mut first) = (None, None);
    let is_dismissed = modal(ui, title, 420.0, |ui| {
        ui.label(text);
        buttons(ui, |ui| {
            let yes = match question {
                Question::Discard(intent) => {
                    first = widgets::primary(ui, "Save").clicked().then(|| WindowCommand::SaveFirst(intent.clone()));
                    ui.button(yes)
                }
                Question::LoseRun(_) => {
                    let saves = widgets::primary(ui, "Save recording…").clicked();
                    first = saves.then_some(WindowCommand::Ask(Purpose::Save(Output::Recording)));
                    ui.button(yes)
                }
                Question::Shared(..) => ui.button(yes),
                _ => widgets::primary(ui, yes),
            };
            // Enter takes the answer that loses nothing.
            if matches!(question, Question::Recover(_)) && ui.memory(|memory| memory.focused().is_none()) {
                yes.request_focus();
            }
            answer = yes.clicked().then_some(true).or(ui.button(no).clicked().then_some(false));
        });
    });
    // A copy that was neither recovered nor deleted is offered again next time.
    commands.send_if(answer.is_some() || is_dismissed || first.is_some(), Command::Answer(answer));
    commands.0.extend(first);
}

//! `import`.

use super::output::Status;
use super::{arguments, output};
use crate::formats::script::{Imported, Subject, Use};
use crate::formats::{save, script};
use crate::rules::source::Answers;
use crate::support::error::Result;
use crate::support::words::counted;
use serde_json::json;

pub fn import(arguments: &arguments::Import) -> Result<Status> {
    let answers = Answers { scale: arguments.scale, player: arguments.player_is.clone() };
    let imported = script::import(&arguments.files, &answers)?;
    let mut text: String = imported.guesses().into_iter().map(|guess| guess + "\n").collect();
    let Imported { preset, material, lines, mut questions, .. } = imported;
    questions.retain(|question| match question.subject {
        Subject::Scale(_) => answers.scale.is_none(),
        Subject::Player(_) => answers.player.is_none(),
        Subject::Parameters(_) => true,
    });
    let answer = |subject: &Subject| match subject {
        Subject::Scale(_) => "--scale".to_owned(),
        Subject::Player(fields) => format!("--player-is {}", fields.join("|")),
        Subject::Parameters(names) => names.join(", "),
    };
    output::note_copies([&save::preset(&arguments.out, &preset, None)?]);
    let mut lines: Vec<_> = lines.into_iter().collect();
    lines.sort_by_key(|(_, (usage, _))| *usage != Use::Guessed);

    for question in &questions {
        text += &format!(
            "Question: {} Taken as {}. Set it with {}.\n",
            question.text,
            question.default,
            answer(&question.subject)
        );
    }
    let count = |wanted: Use| lines.iter().filter(|(_, (usage, _))| *usage == wanted).count();
    text += &format!(
        "{} {} used and {} guessed. Wrote {} with {}.",
        preset.doc,
        counted(count(Use::Used), "line is", "lines are"),
        count(Use::Guessed),
        arguments.out.display(),
        counted(preset.params.len(), "slider", "sliders")
    );
    let lines = lines.iter().map(|((file, line), (usage, note))| {
        json!({ "file": material.scripts[*file].path.display().to_string(), "line": line, "use": usage.name(), "note": note })
    });
    let questions = questions
        .iter()
        .map(|own| json!({ "question": own.text, "default": own.default, "set_with": answer(&own.subject) }));
    let json = json!({ "lines": lines.collect::<Vec<_>>(), "questions": questions.collect::<Vec<_>>(), "written": arguments.out.display().to_string() });
    output::print(arguments.output.json, json, text).map(|()| Status::Good)
}

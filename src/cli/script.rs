//! `import`.

use super::output::Verdict;
use super::{arguments, output};
use crate::formats::script::{Imported, Use};
use crate::formats::{save, script};
use crate::support::error::Result;
use crate::support::words::counted;
use serde_json::json;

pub fn import(arguments: &arguments::Import) -> Result<Verdict> {
    let imported = script::import(&arguments.files, arguments.scale)?;
    let mut text: String = imported.guesses().into_iter().map(|guess| guess + "\n").collect();
    let Imported { preset, files, lines, questions } = imported;
    output::note_copies([&save::preset(&arguments.out, &preset, None)?]);
    let mut lines: Vec<_> = lines.into_iter().collect();
    lines.sort_by_key(|(_, (usage, _))| *usage != Use::Guessed);

    for question in &questions {
        let answer =
            question.parameter.as_ref().map_or("Give --scale".to_owned(), |name| format!("It is the parameter {name}"));
        text += &format!("Question: {} Taken as {}. {answer}.\n", question.text, question.default);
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
        json!({ "file": files[*file].path.display().to_string(), "line": line, "use": usage.name(), "note": note })
    });
    let questions =
        questions.iter().map(|own| json!({ "question": own.text, "default": own.default, "parameter": own.parameter }));
    let json = json!({ "lines": lines.collect::<Vec<_>>(), "questions": questions.collect::<Vec<_>>(), "written": arguments.out.display().to_string() });
    output::print(arguments.output.json, json, text).map(|()| Verdict::Good)
}

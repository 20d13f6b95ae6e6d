//! Enemies read from their own C# and GDScript.

use super::*;
use crate::analysis::{Cause, Finding, check};
use crate::formats::script::{Imported, Use, import};
use crate::support::error::Result;
use crate::support::job::Job;

fn read(name: &str, bytes: impl AsRef<[u8]>) -> Result<Imported> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), bytes).unwrap();
    import(&[folder.path().join(name)], None)
}

fn watchman() -> String {
    std::fs::read_to_string(fixture("enemies/Watchman.cs")).unwrap()
}

#[test]
fn a_script_keeps_its_flicker_and_the_finding_names_its_lines() {
    let Imported { preset, lines, questions, .. } = read("Watchman.cs", watchman()).unwrap();
    let findings = check::preset(&preset, &Job::default()).unwrap().findings;
    let flicker = &findings.iter().find(|finding| finding.is_cycle_error()).unwrap().message;
    assert!(flicker.contains("line 24") && flicker.contains("line 26"), "{flicker}");
    assert_eq!((lines[&(0, 23)].0, lines[&(0, 31)].0, questions.len()), (Use::Used, Use::Ignored, 0));

    let mended = read("Watchman.cs", watchman().replace("6f", "12f")).unwrap().preset;
    assert!(check::preset(&mended, &Job::default()).unwrap().findings.iter().all(|finding| !finding.is_error()));
}

#[test]
fn a_flat_script_asks_for_its_scale_and_its_fields_keep_theirs() {
    let moth = [fixture("enemies/moth.gd")];
    assert!(import(&moth, None).unwrap().questions[0].text.contains("pixels"));
    let Imported { preset, questions, .. } = import(&moth, Some(16.0)).unwrap();
    let range = preset.params.iter().find(|own| own.name == "wake_range").unwrap();
    assert_eq!((range.value, questions.len()), (10.0, 0));
}

#[test]
fn a_script_reads_alike_however_it_was_saved() {
    let clean = read("Watchman.cs", watchman()).unwrap().preset;
    let japanese = watchman().replace("It gives up", "プレイヤーを追いかける敵です");
    let marked = format!("\u{feff}{}", watchman().replace('\n', "\r\n").replace("    ", "\t"));
    for bytes in [marked.as_bytes(), &encoding_rs::SHIFT_JIS.encode(&japanese).0] {
        assert_eq!(read("Watchman.cs", bytes).unwrap().preset, clean);
    }
}

#[test]
fn a_deciding_line_that_cannot_be_read_is_a_guess_that_the_preset_carries() {
    let imported = read("Watchman.cs", watchman().replace("< noticeRange", "< Weather.Sight(noticeRange)")).unwrap();
    assert_eq!(imported.lines[&(0, 23)].0, Use::Guessed);
    assert!(imported.preset.source.unwrap().doubt().unwrap().contains("line 23"));
}

#[test]
fn what_is_no_readable_enemy_is_refused() {
    let deep = watchman().replace("9f", &format!("{}9f{}", "(".repeat(5000), ")".repeat(5000)));
    let menu = "public class Watchman : MonoBehaviour { void Update() { Debug.Log(1); } }".to_owned();
    for text in [deep, menu, watchman().replace("void Update()", "void Update(")] {
        assert!(read("Watchman.cs", text).err().unwrap().to_string().contains("Watchman.cs"));
    }
}

#[test]
fn each_sample_script_decides_as_its_trace_did_and_keeps_its_fault() {
    let cases: serde_json::Value =
        serde_json::from_slice(&std::fs::read(fixture("scripts/expected.json")).unwrap()).unwrap();
    for (case, expected) in cases.as_object().unwrap() {
        let path = |file: &serde_json::Value| fixture(&format!("scripts/{case}/{}", file.as_str().unwrap()));
        let paths: Vec<PathBuf> = expected["files"].as_array().unwrap().iter().map(path).collect();
        let preset = import(&paths, expected["scale"].as_f64().map(|scale| scale as f32)).unwrap().preset;
        let right = scripts::agreement(case, preset.clone());
        assert!(right >= 0.99, "{case}: {right}");
        if let Some(fault) = expected["fault"].as_str() {
            let mut yard = stage(fixture("scripts/stage.ron"));
            yard.give_preset(id(0), case, Arc::new(preset));
            let found = check::stage(&run(yard), &Job::default()).unwrap().findings;
            let is_it = |finding: &Finding| match fault {
                "never_resumes" => finding.cause == Cause::NeverResumes,
                "no_margin" => finding.message.contains("no margin"),
                _ => finding.is_cycle_error(),
            };
            assert!(found.iter().any(is_it), "{case}");
        }
    }
}

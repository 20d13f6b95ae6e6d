//! Enemies read from their own C# and GDScript.

use super::*;
use crate::analysis::explain::Moment;
use crate::analysis::fix::FaultyPreset;
use crate::analysis::{Cause, Finding, check};
use crate::app::command::Command;
use crate::app::session::Session;
use crate::formats::export::csharp;
use crate::formats::game::import;
use crate::formats::script::{Imported, Use};
use crate::rules::source::Answers;
use crate::rules::{Machine, bundled};
use crate::support::error::Result;
use crate::support::job::Job;

pub fn read(name: &str, bytes: impl AsRef<[u8]>) -> Result<Imported> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), bytes).unwrap();
    import(&[folder.path().join(name)], &Answers::default())
}

fn scaled(scale: Option<f32>) -> Answers {
    Answers { scale, ..Answers::default() }
}

fn watchman() -> String {
    std::fs::read_to_string(fixture("enemies/Watchman.cs")).unwrap()
}

#[test]
fn a_script_keeps_its_flicker_and_the_finding_names_its_lines() {
    let Imported { preset, lines, questions, .. } = read("Watchman.cs", watchman()).unwrap();
    let findings = check::preset(&preset, &Job::default()).unwrap().findings;
    let flicker = &findings.iter().find(|finding| finding.is_cycle_error()).unwrap().message();
    assert!(flicker.contains("line 24") && flicker.contains("line 26"), "{flicker}");
    assert_eq!((lines[&(0, 23)].0, lines[&(0, 31)].0, questions.len()), (Use::Used, Use::Ignored, 0));

    let mended = read("Watchman.cs", watchman().replace("6f", "12f")).unwrap().preset;
    assert!(check::preset(&mended, &Job::default()).unwrap().findings.iter().all(|finding| !finding.is_error()));
}

#[test]
fn a_flat_script_asks_for_its_scale_and_its_fields_keep_theirs() {
    let moth = [fixture("enemies/moth.gd")];
    assert!(import(&moth, &Answers::default()).unwrap().questions[0].text.contains("pixels"));
    let Imported { preset, questions, .. } = import(&moth, &scaled(Some(16.0))).unwrap();
    let range = preset.params.iter().find(|own| own.name == "wake_range").unwrap();
    assert_eq!((range.value, questions[0].default.as_str()), (10.0, "16"));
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
    let endless =
        watchman().replace("void Update()", "void Update() { Again(); } void Again() { Update(); } void Other()");
    let lift = "class Watchman : MonoBehaviour { public Transform top; void Update() {
        transform.position = Vector3.MoveTowards(transform.position, top.position, Time.deltaTime); } }"
        .to_owned();
    for text in [deep, menu, endless, lift, " ".repeat(5 << 20), watchman().replace("void Update()", "void Update(")] {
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
        let preset = import(&paths, &scaled(expected["scale"].as_f64().map(|scale| scale as f32))).unwrap().preset;
        let right = scripts::agreement(case, preset.clone());
        assert!(right >= 0.99, "{case}: {right}");
        if let Some(fault) = expected["fault"].as_str() {
            let mut yard = stage(fixture("scripts/stage.ron"));
            yard.give_preset(id(0), case, Arc::new(preset));
            let found = check::stage(&run(yard), &Job::default()).unwrap().findings;
            let is_it = |finding: &Finding| match fault {
                "never_resumes" => finding.cause == Cause::NeverResumes,
                "no_margin" => finding.message().contains("no margin"),
                _ => finding.is_cycle_error(),
            };
            assert!(found.iter().any(is_it), "{case}");
        }
    }
}

#[test]
fn the_sound_boar_gets_no_error() {
    let preset = import(&[fixture("scripts/wild_boar/Boar.cs")], &Answers::default()).unwrap().preset;
    let findings = check::preset(&preset, &Job::default()).unwrap().findings;
    assert!(preset.doubt().is_none() && findings.iter().all(|own| !own.is_error()), "{findings:#?}");
}

#[test]
fn each_exported_class_reads_back_and_plays_alike() {
    let decisions = |preset: &Preset| {
        let mut depot = with(stage("depot"), &[("round.seconds", 25.0), ("round.catch", 0.0)]);
        depot.chasers.indices().for_each(|chaser| depot.give_preset(chaser, "own", Arc::new(preset.clone())));
        let of_world = |world: World| {
            let of_chaser = |own: usize| {
                (state(&world, own).to_owned(), world.chasers[own].body.destination(), world.chasers[own].heading())
            };
            let attacks = world.chasers.iter().map(|own| (own.body.is_firing, own.body.orders.hurt));
            (0..world.chasers.len()).map(of_chaser).zip(attacks).collect::<Vec<_>>()
        };
        ticks(&run(depot)).map(of_world).collect::<Vec<_>>()
    };
    for name in bundled::PRESETS.names() {
        let preset = bundled::get(name).unwrap();
        let imported = read("Own.cs", csharp::generate(&Machine::compile(&preset).unwrap())).unwrap();
        assert!(imported.guesses().is_empty() && imported.questions.is_empty(), "{name}: {:?}", imported.guesses());
        assert!(decisions(&imported.preset) == decisions(&preset), "{name}");
    }

    let guard = bundled::get("guard").unwrap();
    let code = csharp::generate(&Machine::compile(&guard).unwrap());
    let edited = read("Own.cs", code.replace("seesPlayer || distance <= chaseDis", "distance <= 2f")).unwrap();
    assert!(edited.guesses().is_empty() && decisions(&edited.preset) != decisions(&guard));
    assert!(
        read("Own.cs", code.replace("(waypoint + 1)", "(waypoint + 2)")).unwrap().guesses()[0].contains("NextLoop")
    );
}

#[test]
fn the_lines_that_ran_are_lit_and_no_others() {
    let helper = "bool Near(float gap) {\nif (gap > 20) return false;\nreturn gap < noticeRange;\n}\n}";
    let text =
        watchman().replace("gap < noticeRange", "Near(gap)").trim_end().trim_end_matches('}').to_owned() + helper;
    let imported = read("Watchman.cs", text).unwrap();
    let lit = |away: f32| {
        let mut stage = field();
        add(&mut stage, "normal", (0.0, -away), 0.0);
        stage.give_preset(id(0), "own", Arc::new(imported.preset.clone()));
        let world = run(stage).start();
        let moment = Moment::of(&world, id(0));
        let holds = |text: &str| Some(moment.machine.condition(text).ok()??.holds(&moment.first_scope()));
        imported.trail.lines(&moment.answers(), &holds).into_iter().map(|line| line.1).collect::<Vec<_>>()
    };
    assert_eq!(lit(5.0), [22, 23, 24, 27, 28, 31, 34, 35]);
    assert_eq!(lit(12.0), [22, 23, 25, 27, 30, 31, 34, 35]);
    assert_eq!(lit(25.0), [22, 23, 25, 27, 30, 31, 34]);
}

#[test]
fn a_cure_is_said_in_the_scripts_own_language_and_cures_it() {
    let moth = std::fs::read_to_string(fixture("enemies/moth.gd"))
        .unwrap()
        .replace("256.0", "96.0")
        .replace("if gap < w", "if not awake and gap < w");
    let cases = [
        ("Watchman.cs", watchman(), ["    public float forgetRange = ", "else if (hunting && gap > forgetRange && "]),
        ("moth.gd", moth, ["@export var sleep_range := ", "elif gap > sleep_range and "]),
    ];
    for (name, text, wanted) in cases {
        let imported = read(name, text).unwrap();
        let faulty = FaultyPreset { preset: &imported.preset, scene: None, also: None };
        let mut lines = Vec::new();
        for cure in faulty.cures(&Job::default()).unwrap().1 {
            if let Some((patch, patched)) = imported.patch(&imported.preset, &cure.preset) {
                assert!(faulty.is_mended_in(&patched, &Job::default()), "{patch:?}");
                lines.extend(patch.lines.into_values());
            }
        }
        println!("{}", lines.join("\n"));
        assert!(wanted.iter().all(|code| lines.iter().any(|line| line.contains(code))));
        assert!(!faulty.is_mended_in(&imported.preset, &Job::default()));
    }
}

#[test]
fn a_script_that_changes_is_read_again_with_its_answers_and_tuning() {
    let folder = tempfile::tempdir().unwrap();
    let (path, text) = (folder.path().join("moth.gd"), std::fs::read_to_string(fixture("enemies/moth.gd")).unwrap());
    std::fs::write(&path, &text).unwrap();
    let mut session = session::session("yard", None);
    session.open(&path).unwrap();
    session::settle(&mut session);
    session::set(&mut session, "wake_range", 4.0);
    session.apply(Command::AnswerScript(scaled(Some(16.0)))).unwrap();
    session::settle(&mut session);
    let values = |session: &Session| ["wake_range", "sleep_range"].map(|name| session::value(session, name));
    assert_eq!(values(&session), [8.0, 16.0]);

    let mut save = |text: String, is_done: &dyn Fn(&Session) -> bool| {
        std::fs::write(&path, text).unwrap();
        let began = std::time::Instant::now();
        while !is_done(&session) {
            assert!(began.elapsed().as_secs() < 120, "the change was never noticed");
            session.update(0.0);
            std::thread::sleep(std::time::Duration::from_millis(20));
        }
        values(&session)
    };
    assert_eq!(save(text.replace("func ", "fun ("), &|session| session.jobs.script.problem.is_some()), [8.0, 16.0]);
    assert_eq!(
        save(text.replace("160.0", "16.0").replace("256.0", "320.0"), &|session| session.jobs.script.problem.is_none()),
        [8.0, 20.0]
    );
    session.apply(Command::Undo).unwrap();
    session::settle(&mut session);
    assert_eq!(values(&session), [8.0, 16.0]);
}

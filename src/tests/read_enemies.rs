//! Small projects, each with an enemy that is built in one way, and facts about the real one.

use super::projects::{copy_of, replace_in, value};
use super::*;
use crate::analysis::check;
use crate::formats::game;
use crate::formats::script::{File, Imported};
use crate::rules::source::Answers;
use crate::support::job::Job;
use serde_json::{Map, Value};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;

const HOME: Vec2 = Vec2::new(150.5, -20.5);
const FAR_BEHIND: Vec2 = Vec2::new(-145.0, 0.0);

fn cases() -> Map<String, Value> {
    serde_json::from_slice(&fs::read(fixture("projects/cases.json")).unwrap()).unwrap()
}

fn import(root: &Path, case: &Value) -> Result<Imported, crate::Error> {
    let options: Vec<String> = serde_json::from_value(case["options"].clone()).unwrap_or_default();
    let option = |flag: &str| options.iter().skip_while(|word| *word != flag).nth(1).cloned();
    let scale = option("--scale").map(|scale| scale.parse().unwrap());
    let answers = Answers { scale, enemy: option("--enemy"), player: None };
    game::import(&[root.join(case["open"].as_str().unwrap())], &answers)
}

fn point(fact: &Value, key: &str) -> Option<Vec2> {
    serde_json::from_value(fact[key].clone()).ok()
}

/// The world on each tick, on open ground. The enemy faces east, and has a route 7 m to its left.
fn play(preset: &Preset, fact: &Value, start: Vec2, end: Option<Vec2>) -> Vec<World> {
    let number = |key: &str, usual: f64| fact[key].as_f64().unwrap_or(usual) as f32;
    let mut stage = Stage::new("Open ground", Grid::new(602, 82).unwrap(), HOME + start);
    (stage.player.control, stage.player.route) = match end {
        Some(end) => (Control::Route, vec![HOME + start, HOME + end]),
        None => (Control::Idle, Vec::new()),
    };
    if let Some(ahead) = fact["wall"].as_f64().map(|ahead| 2 * (f64::from(HOME.x) + ahead) as i32) {
        paint(&mut stage, ahead..ahead + 2, 32..50, Cell::Wall);
    }
    if !["hurts", "spares"].contains(&fact["does"].as_str().unwrap()) {
        stage.round.catch = 0.0;
    }
    stage.presets.insert("own".to_owned(), Arc::new(preset.clone()));
    let route = vec![HOME, HOME + Vec2::Y * 7.0];
    stage.chasers.push(Chaser { heading: 90.0, route, ..Chaser::new("Enemy", "own", HOME) });
    let values = [("round.seconds", number("seconds", 2.0)), ("player.speed", number("pace", 12.0))];
    ticks(&run(with(stage, &values))).collect()
}

fn holds(preset: &Preset, fact: &Value) -> bool {
    let (start, does) = (point(fact, "player").unwrap(), fact["does"].as_str().unwrap());
    let path_in = |worlds: &[World]| worlds.iter().map(|world| world.chasers[0].position()).collect::<Vec<_>>();
    let worlds = play(preset, fact, start, point(fact, "then"));
    let (path, last) = (path_in(&worlds), &worlds[worlds.len() - 1]);
    let top_speed =
        path.iter().zip(path.iter().skip(12)).map(|(from, to)| from.distance(*to) * 5.0).fold(0.0, f32::max);
    if fact["speed"].as_f64().is_some_and(|speed| (top_speed / speed as f32 - 1.0).abs() > 0.12) {
        return false;
    }
    let gaps: Vec<f32> = path.iter().map(|at| at.distance(last.player.pose.position)).collect();
    let first_gaps: Vec<f32> = path.iter().map(|at| at.distance(HOME + start)).collect();
    let (first_gap, last_gap) = (first_gaps[0], gaps[gaps.len() - 1]);
    let has_noticed = || {
        let alone = path_in(&play(preset, fact, FAR_BEHIND, None));
        path.iter().zip(alone).any(|(at, other)| at.distance(other) > 0.05)
    };
    match does {
        "hurts" | "spares" => last.outcome.is_some_and(|outcome| outcome.is_loss()) == (does == "hurts"),
        "roams" | "stands" => path.iter().any(|at| at.distance(HOME) > 0.4) == (does == "roams"),
        "keeps_on" | "gives_up" => (gaps[gaps.len() - 60] - last_gap > 0.3 || last_gap < 3.0) == (does == "keeps_on"),
        "chases" => has_noticed() && first_gaps.iter().any(|gap| *gap < first_gap - (first_gap / 5.0).min(0.4)),
        "flees" => has_noticed() && last_gap > first_gap + 0.4,
        _ => !has_noticed(),
    }
}

fn broken_fact<'a>(preset: &Preset, case: &'a Value) -> Option<&'a Value> {
    case["facts"].as_array().into_iter().flatten().find(|fact| !holds(preset, fact))
}

#[test]
fn each_enemy_does_what_the_real_one_does_with_the_values_that_its_engine_gives() {
    for (name, case) in cases() {
        let preset = import(&fixture("projects"), &case).unwrap().preset;
        assert_eq!(broken_fact(&preset, &case), None, "{name}");
        for (field, wanted) in case["values"].as_object().into_iter().flatten() {
            assert_near(value(&preset, field), wanted.as_f64().unwrap() as f32, 1e-3);
        }
        let kinds = |key: &str| serde_json::from_value::<Vec<String>>(case[key].clone()).unwrap_or_default();
        let (wanted, false_alarms) = (kinds("finds"), kinds("never_finds"));
        if !wanted.is_empty() || !false_alarms.is_empty() {
            let findings = check::preset(&preset, &Job::default()).unwrap().findings;
            let is_found = |kind: &String| findings.iter().any(|finding| finding.cause.kind().name() == kind);
            assert!(wanted.is_empty() || wanted.iter().any(is_found), "{name}");
            assert!(!false_alarms.iter().any(is_found), "{name}");
        }
    }
}

#[test]
fn each_import_is_as_its_snapshot_has_it() {
    for (name, case) in cases() {
        let imported = import(&fixture("projects"), &case).unwrap();
        let asked = imported.questions.iter().map(|question| format!("// {} {}\n", question.text, question.default));
        let found = asked.collect::<String>() + &imported.preset.to_ron();
        let path = fixture(&format!("projects/snapshots/{name}.ron"));
        if std::env::var_os("RENEW_SNAPSHOTS").is_some() {
            fs::write(&path, &found).unwrap();
        }
        let kept = fs::read_to_string(&path).unwrap().replace('\r', "");
        assert!(found == kept, "{name} has changed. If that is meant, run with RENEW_SNAPSHOTS=1. It is now:\n{found}");
    }
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().map(Result::unwrap);
    entries.map(walkdir::DirEntry::into_path).filter(|path| path.is_file()).collect()
}

/// A new name for each class, field and method of a project, but for those that an engine calls or has too.
fn new_names(folder: &Path, random: &mut Random) -> BTreeMap<String, String> {
    let tables = files_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src/formats/script/engine/tables"));
    let tables: String = tables.iter().map(|path| fs::read_to_string(path).unwrap()).collect();
    let code = tables.lines().map(|line| line.split("//").next().unwrap().split('#').next().unwrap());
    let mut engines: BTreeSet<&str> = code.flat_map(|line| line.split(|letter| !is_in_word(letter))).collect();
    engines.retain(|word| *word != "player");
    let mut names = BTreeMap::new();
    for path in files_in(folder).iter().filter(|path| path.extension().is_some_and(|end| end == "cs" || end == "gd")) {
        for class in File::read(path).unwrap().classes(0).unwrap() {
            let members =
                class.fields.iter().map(|field| &field.name).chain(class.methods.iter().map(|method| &method.name));
            // A script with no class_name goes by its file's.
            let own = Some(&class.name).filter(|name| name.starts_with(char::is_uppercase));
            for name in members.chain(own).map(|name| name.rsplit(' ').next().unwrap()) {
                let is_called_by_engine = name.starts_with("On") || name.starts_with("_P") || name == "_Ready";
                if !engines.contains(name) && !is_called_by_engine && !name.is_empty() {
                    let start = if name.starts_with(char::is_uppercase) { "Zq" } else { "zq" };
                    names.insert(name.to_owned(), format!("{start}{}", random.below(1_000_000)));
                }
            }
        }
    }
    names
}

/// The names of objects, groups, tags and files are no part of the code, and stay.
fn renamed(text: &str, names: &BTreeMap<String, String>) -> String {
    const NOT_CODE: [&str; 12] = [
        "$",
        "%",
        "/",
        "name=\"",
        "parent=\"",
        "from=\"",
        "to=\"",
        "Path(\"",
        "group(\"",
        "groups=[\"",
        "Tag(\"",
        "m_Name: ",
    ];
    let (mut result, mut rest) = (String::new(), text);
    while !rest.is_empty() {
        let length = rest.find(|letter| !is_in_word(letter)).unwrap_or(rest.len());
        let (word, after) = rest.split_at(length.max(rest.chars().next().unwrap().len_utf8()));
        let stays = NOT_CODE.iter().any(|before| result.ends_with(before)) || result.ends_with("m_TagString: ");
        result += names.get(word).filter(|_| !stays).map_or(word, String::as_str);
        rest = after;
    }
    result
}

#[test]
fn renaming_everything_changes_no_decision_or_raises_a_question() {
    let (mut random, mut unchanged) = (Random::new(1, 0), 0);
    for (name, mut case) in cases() {
        let open: Vec<String> = case["open"].as_str().unwrap().splitn(3, '/').map(str::to_owned).collect();
        let copy = copy_of(&fixture("projects").join(&open[0]).join(&open[1]));
        let names = new_names(copy.path(), &mut random);
        assert!(!names.is_empty(), "{name}");
        for path in files_in(copy.path()) {
            fs::write(&path, renamed(&fs::read_to_string(&path).unwrap(), &names)).unwrap();
        }
        case["open"] = open.get(2).map_or(".", String::as_str).into();
        let imported = import(copy.path(), &case).unwrap_or_else(|error| panic!("{name}: {error}"));
        let is_asked = imported.questions.iter().any(|question| !question.text.contains("pixels"));
        match broken_fact(&imported.preset, &case) {
            Some(fact) => assert!(is_asked, "{name}: {fact}"),
            None => unchanged += 1,
        }
    }
    assert!(unchanged >= cases().len() - 3, "only {unchanged} play as they did");
}

#[test]
fn a_copy_that_rests_on_a_guess_is_never_proved() {
    let mut preset = import(&fixture("projects"), &cases()["backing_field"]).unwrap().preset;
    let verdict = |preset: &Preset| check::preset(preset, &Job::default()).unwrap().verdict().name();
    assert_eq!(verdict(&preset), "proved");
    preset.source.as_mut().unwrap().guesses.push("Enemy.cs line 3: It is taken to be so".to_owned());
    assert_eq!(verdict(&preset), "unknown");
}

#[test]
fn a_state_machine_is_followed_inside_a_blend_tree_too() {
    let project = copy_of(&fixture("projects/godot/animation_tree_modes"));
    let (scene, script) = (project.path().join("enemy.tscn"), project.path().join("enemy.gd"));
    let blend = "[sub_resource type=\"AnimationNodeBlendTree\" id=\"w\"]\nnodes/Moods/node = SubResource(\"m\")
node_connections = [&\"output\", 0, &\"Moods\"]\n[node name=\"Foe\"";
    replace_in(&scene, "tree_root = SubResource(\"m\")", "tree_root = SubResource(\"w\")");
    replace_in(&scene, "[node name=\"Foe\"", blend);
    fs::write(&script, fs::read_to_string(&script).unwrap().replace("parameters/", "parameters/Moods/")).unwrap();
    let imported = game::import(&[script], &Answers::default()).unwrap();
    let fact = serde_json::json!({ "does": "chases" });
    let last = play(&imported.preset, &fact, Vec2::X * 5.0, None).pop().unwrap();
    assert_near(last.chasers[0].position().distance(last.player.pose.position), 1.5, 0.1);
    assert_eq!(imported.guesses(), [""; 0]);
}

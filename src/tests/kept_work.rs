//! Ways in which a designer's or a programmer's work could be lost without a word.

use super::session::{change, export, knob, save, session, set, settle, value};
use super::*;
use crate::analysis::Probe;
use crate::app::change::Change;
use crate::app::command::{Command, Output, Question};
use crate::app::session::Session;
use crate::formats::export::Format;
use crate::formats::import::import;
use crate::formats::{export, load, save};
use crate::rules::bundled::PRESETS;
use crate::world::stage::Choices;
use crate::world::stage::edit::{LevelEdit, Thing};
use std::fs;

/// A saved stage whose first chaser's preset is `guard.ron` beside it.
fn project() -> (tempfile::TempDir, PathBuf, Session) {
    let (folder, mut session) = (tempfile::tempdir().unwrap(), session("yard", None));
    let preset = folder.path().join("guard.ron");
    fs::write(&preset, PRESETS.text("guard").unwrap()).unwrap();
    session.apply(Command::UsePresetFile(id(0), preset.clone())).unwrap();
    save(&mut session, Output::Stage(None), &folder.path().join("yard.ron")).unwrap();
    (folder, preset, session)
}

fn rewrite(path: &Path, old: &str, new: &str) {
    let text = fs::read_to_string(path).unwrap();
    assert!(text.contains(old), "{old}");
    fs::write(path, text.replacen(old, new, 1)).unwrap();
}

fn backups(folder: &Path) -> Vec<String> {
    let mut paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|end| end == "bak"));
    paths.into_iter().map(|path| fs::read_to_string(path).unwrap()).collect()
}

#[test]
fn importing_again_keeps_added_chasers_and_drawn_routes_at_any_scale() {
    let level = fixture("levels/room.tmx");
    let mut old = import(&level, &Choices { scale: Some(2.0), ..Choices::default() }).unwrap().stage;
    add(&mut old, "sentry", (2.0, 0.0), 0.0);
    old.chasers.last_mut().unwrap().route = vec![Vec2::new(6.0, -4.0)];
    let again = import(&level, &Choices::default()).unwrap();
    let kept = again.keeping_tuning_of(&old);
    assert_eq!(
        (kept.chasers.len(), &kept.chasers.last().unwrap().route),
        (old.chasers.len(), &vec![Vec2::new(3.0, -2.0)])
    );
    assert!(again.note_on_strays(&old).unwrap().contains(&old.chasers.last().unwrap().name));
}

#[test]
fn each_edit_of_an_exported_script_is_set_aside_and_the_list_of_changes_stays_true() {
    let (folder, original) = (tempfile::tempdir().unwrap(), crate::rules::bundled::preset("guard").unwrap());
    let export = |stop_distance| {
        let mut preset = original.clone();
        preset.set("stop_distance", stop_distance).unwrap();
        export::write(Format::Unity, &preset, &original, folder.path()).unwrap();
    };
    export(20.0);
    export(21.0);
    assert!(backups(folder.path()).is_empty());
    for (edit, stop_distance) in [("// first", 22.0), ("// second", 23.0)] {
        rewrite(&folder.path().join("GuardChaser.cs"), "void Start", &format!("{edit}\nvoid Start"));
        export(stop_distance);
    }
    export(15.0);
    let kept = backups(folder.path());
    assert!(
        kept.len() == 2 && ["// first", "// second"].iter().all(|edit| kept.iter().any(|text| text.contains(edit)))
    );
    let list = fs::read_to_string(folder.path().join("GuardChanges.txt")).unwrap();
    assert!(list.contains("from 23 m to 15 m") && !list.contains("to 23 m"), "{list}");
    export(15.0);
    assert!(
        fs::read_to_string(folder.path().join("GuardChanges.txt"))
            .unwrap()
            .contains("earlier exports:\n\n- stop_distance")
    );
}

#[test]
fn a_preset_that_is_broken_on_disk_is_left_alone_or_set_aside_and_reloads_once_mended() {
    let (folder, preset, mut session) = project();
    rewrite(&preset, "value: 3.5,", "value: 4.5");
    save(&mut session, Output::Stage(None), &folder.path().join("yard.ron")).unwrap();
    rewrite(&preset, "value: 4.5", "value: 4.5,");
    session.check_disk();
    assert_eq!(value(&session, "North guard.speed"), 4.5);

    rewrite(&preset, "value: 4.5,", "value: 5.5");
    set(&mut session, "North guard.wait_time", 1.0);
    save(&mut session, Output::Stage(None), &folder.path().join("yard.ron")).unwrap();
    assert!(backups(folder.path())[0].contains("value: 5.5") && load::preset(&preset).is_ok());
}

#[test]
fn a_stage_saved_in_another_folder_still_reloads() {
    let (folder, _, mut session) = project();
    let moved = folder.path().join("other/yard.ron");
    fs::create_dir(folder.path().join("other")).unwrap();
    save(&mut session, Output::Stage(None), &moved).unwrap();
    rewrite(&moved, "Guard yard", "Renamed");
    session.check_disk();
    assert_eq!((session.stage().name.as_str(), session.document.is_unsaved()), ("Renamed", false));
}

#[test]
fn presets_of_one_name_in_two_folders_stay_apart_and_results_replace_none() {
    let (folder, mut session) = (tempfile::tempdir().unwrap(), session("garden", None));
    for (chaser, name) in [(1, "a"), (2, "b")] {
        fs::create_dir(folder.path().join(name)).unwrap();
        save(&mut session, Output::Preset(id(chaser)), &folder.path().join(name).join("enemy.ron")).unwrap();
    }
    for (chaser, name) in [(1, "anticipater"), (2, "wander")] {
        assert!(session.stage().preset_of(id(chaser)).has_states_of(&crate::rules::bundled::preset(name).unwrap()));
    }

    for speed in [1.0, 2.0] {
        let results = vec![("Tuned".to_owned(), with(stage("flicker"), &[("speed", speed)]))];
        save(&mut session, Output::Results(results), folder.path()).unwrap();
    }
    let speed_in = |name: &str| stage(folder.path().join(name)).tuned_preset(id(0)).parameter("speed").unwrap().value;
    assert_eq!((speed_in("stage_tuned.ron"), speed_in("stage_tuned_2.ron")), (1.0, 2.0));
}

#[test]
fn applying_a_result_changes_only_what_it_varied() {
    let mut session = session("flicker", None);
    let measured = with(session.stage().clone(), &[("speed", 1.0)]);
    set(&mut session, "view_range", 12.0);
    let varied = vec![knob(&session, "speed")];
    change(&mut session, Change::Values("it".into(), Box::new(measured), varied));
    assert_eq!((value(&session, "speed"), value(&session, "view_range")), (1.0, 12.0));
}

#[test]
fn a_trace_of_fewer_chasers_changes_nothing_in_the_stage_and_a_probe_leaves_it() {
    let folder = tempfile::tempdir().unwrap();
    let mut yard = stage(fixture("yard.txt"));
    yard.give_preset(id(0), "guard", Arc::new(crate::rules::bundled::preset("guard").unwrap()));
    yard.chasers.insert(id(0), Chaser::new("Bystander", "guard", yard.player.at));
    save::stage(&folder.path().join("yard.ron"), &yard, &Default::default(), None).unwrap();
    let mut session = session(folder.path().join("yard.ron"), None);
    session.open(&fixture("guard.csv")).unwrap();
    settle(&mut session);
    let timeline = &session.playback.timeline;
    assert!(!session.document.is_unsaved() && timeline.disagreements.is_empty());
    assert!(timeline.lanes[0].is_empty() && timeline.lanes[1].len() > 1);
    let probe = Probe::standing(yard.player.at);
    session.apply(Command::PlayProbe(id(1), probe)).unwrap();
    assert!(session.playback.run().log.is_none());
}

#[test]
fn a_chaser_alone_draws_the_numbers_that_it_draws_in_its_cast() {
    let mut cast = field();
    (0..2).for_each(|index| add(&mut cast, "roamer", (5.0 + 10.0 * index as f32, 0.0), 0.0));
    let spot = |stage: Stage, chaser: usize| ticks(&run(stage)).nth(900).unwrap().chasers[chaser].body.spot;
    assert!(spot(cast.with_only(id(1)), 0) == spot(cast.clone(), 1) && spot(cast.clone(), 1) != cast.chasers[1].at);
}

#[test]
fn a_sync_outlives_a_new_chaser_and_says_so_when_its_preset_goes() {
    let (folder, mut session) = (tempfile::tempdir().unwrap(), session("yard", None));
    let json = folder.path().join("Guard.json");
    export(&mut session, 1, Format::Json, &json, true);
    change(&mut session, Change::Level(LevelEdit::Delete(vec![Thing::Chaser(id(0))])));
    set(&mut session, "East guard.speed", 6.0);
    settle(&mut session);
    change(
        &mut session,
        Change::Preset(id(0), "wander".into(), Box::new(crate::rules::bundled::preset("wander").unwrap())),
    );
    settle(&mut session);
    let text = fs::read_to_string(json).unwrap();
    assert!(text.contains("\"speed\": 6") && text.contains("aiAngle"));
    assert!(session.notices.all().iter().any(|notice| notice.text.contains("no longer kept in sync")));
}

/// Unsaved work on a saved stage and its preset, as a crash leaves it. Returns the folder of the files.
fn crashed(home: &Path) -> tempfile::TempDir {
    let (folder, ..) = project();
    let mut session = session(folder.path().join("yard.ron"), Some(home));
    set(&mut session, "round.seconds", 50.0);
    set(&mut session, "North guard.speed", 2.0);
    session.update(0.0);
    folder
}

#[test]
fn a_file_that_changed_after_a_crash_is_a_conflict_and_is_never_saved_over_unseen() {
    for (file, old, new) in [("yard.ron", "Guard yard", "Theirs"), ("guard.ron", "value: 15,", "value: 16.5,")] {
        for takes_disk in [false, true] {
            let home = tempfile::tempdir().unwrap();
            let folder = crashed(home.path());
            rewrite(&folder.path().join(file), old, new);
            let mut session = session("garden", Some(home.path()));
            session.apply(Command::Answer(Some(true))).unwrap();
            assert!(matches!(session.question, Some(Question::Conflict(_))), "{file}");
            session.apply(Command::Answer(Some(takes_disk))).unwrap();
            save(&mut session, Output::Stage(None), &folder.path().join("yard.ron")).unwrap();
            assert_eq!(fs::read_to_string(folder.path().join(file)).unwrap().contains(new), takes_disk, "{file}");
            assert_eq!(backups(folder.path()).iter().any(|copy| copy.contains(new)), !takes_disk, "{file}");
        }
    }
}

#[test]
fn recovering_asks_nothing_more_when_the_files_are_as_they_were() {
    let home = tempfile::tempdir().unwrap();
    let _folder = crashed(home.path());
    let mut session = session("garden", Some(home.path()));
    session.apply(Command::Answer(Some(true))).unwrap();
    assert_eq!((&session.question, value(&session, "round.seconds")), (&None, 50.0));
}

#[test]
fn a_remark_stays_on_its_line_when_the_line_is_tuned() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("garden.txt");
    fs::copy(fixture("inputs/remark_lost.txt"), &path).unwrap();
    let mut session = session(&path, None);
    set(&mut session, "chaser3.speed", 2.0);
    save(&mut session, Output::Stage(None), &path).unwrap();
    assert!(fs::read_to_string(&path).unwrap().contains("@chaser, 3, 2, 0.1, 19, 37, boss: do not make faster"));
}

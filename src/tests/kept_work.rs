//! Ways in which a designer's or a programmer's work could be lost without a word.

use super::session::{knob, session, set, settle, value};
use super::*;
use crate::analysis::probe::Probe;
use crate::app::session::Session;
use crate::formats::export::{
    Format, {self},
};
use crate::formats::import::{Choices, import};
use crate::formats::{load, save};
use crate::rules::bundled::PRESETS;
use std::fs;

/// A saved stage whose first chaser's preset is `guard.ron` beside it.
fn project() -> (tempfile::TempDir, PathBuf, Session) {
    let (folder, mut session) = (tempfile::tempdir().unwrap(), session("yard", None));
    let preset = folder.path().join("guard.ron");
    fs::write(&preset, PRESETS.text("guard").unwrap()).unwrap();
    session.give_preset_file(0, &preset).unwrap();
    session.save_stage(&folder.path().join("yard.ron")).unwrap();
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
    let (folder, original) = (tempfile::tempdir().unwrap(), load::bundled_preset("guard").unwrap());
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
    session.save_stage(&folder.path().join("yard.ron")).unwrap();
    rewrite(&preset, "value: 4.5", "value: 4.5,");
    session.check_disk();
    assert_eq!(value(&session, "North guard.speed"), 4.5);

    rewrite(&preset, "value: 4.5,", "value: 5.5");
    set(&mut session, "North guard.wait_time", 1.0);
    session.save_stage(&folder.path().join("yard.ron")).unwrap();
    assert!(backups(folder.path())[0].contains("value: 5.5") && load::preset(&preset).is_ok());
}

#[test]
fn a_stage_saved_in_another_folder_still_reloads() {
    let (folder, _, mut session) = project();
    let moved = folder.path().join("other/yard.ron");
    fs::create_dir(folder.path().join("other")).unwrap();
    session.save_stage(&moved).unwrap();
    rewrite(&moved, "Guard yard", "Renamed");
    session.check_disk();
    assert_eq!((session.stage().name.as_str(), session.document.is_unsaved()), ("Renamed", false));
}

#[test]
fn presets_of_one_name_in_two_folders_stay_apart_and_results_replace_none() {
    let (folder, mut session) = (tempfile::tempdir().unwrap(), session("garden", None));
    for (chaser, name) in [(1, "a"), (2, "b")] {
        fs::create_dir(folder.path().join(name)).unwrap();
        session.save_preset(chaser, &folder.path().join(name).join("enemy.ron")).unwrap();
    }
    assert_eq!([1, 2].map(|chaser| session.stage().preset_of(chaser).name.as_str()), ["Anticipater", "Wander"]);

    for speed in [1.0, 2.0] {
        session
            .save_results(folder.path(), &[("Tuned".to_owned(), with(stage("flicker"), &[("speed", speed)]))])
            .unwrap();
    }
    let speed_in = |name: &str| stage(folder.path().join(name)).tuned_preset(0).parameter("speed").unwrap().value;
    assert_eq!((speed_in("stage_tuned.ron"), speed_in("stage_tuned_2.ron")), (1.0, 2.0));
}

#[test]
fn applying_a_result_changes_only_what_it_varied() {
    let mut session = session("flicker", None);
    let measured = with(session.stage().clone(), &[("speed", 1.0)]);
    set(&mut session, "view_range", 12.0);
    session.apply_values("it", &measured, &[knob(&session, "speed")]);
    assert_eq!((value(&session, "speed"), value(&session, "view_range")), (1.0, 12.0));
}

#[test]
fn a_trace_of_fewer_chasers_changes_nothing_in_the_stage_and_a_probe_leaves_it() {
    let folder = tempfile::tempdir().unwrap();
    let mut yard = stage(fixture("yard.txt"));
    yard.give_preset(0, "guard", Arc::new(load::bundled_preset("guard").unwrap()));
    yard.chasers.insert(0, Chaser::new("Bystander", "guard", yard.player.at));
    save::stage(&folder.path().join("yard.ron"), &yard, &Default::default()).unwrap();
    let mut session = session(folder.path().join("yard.ron"), None);
    session.open(&fixture("guard.csv")).unwrap();
    settle(&mut session);
    let timeline = &session.playback.timeline;
    assert!(!session.document.is_unsaved() && timeline.disagreements.is_empty());
    assert!(timeline.lanes[0].is_empty() && timeline.lanes[1].len() > 1);
    session.play_probe(1, Probe { player: yard.player.at, backs_away: false, conditions: None });
    assert!(session.playback.run().log.is_none());
}

#[test]
fn a_chaser_alone_draws_the_numbers_that_it_draws_in_its_cast() {
    let mut cast = field();
    (0..2).for_each(|index| add(&mut cast, "roamer", (5.0 + 10.0 * index as f32, 0.0), 0.0));
    let spot = |stage: Stage, chaser: usize| ticks(&run(stage)).nth(900).unwrap().chasers[chaser].spot;
    assert!(spot(cast.with_only(1), 0) == spot(cast.clone(), 1) && spot(cast.clone(), 1) != cast.chasers[1].at);
}

#[test]
fn a_sync_outlives_a_new_chaser_and_says_so_when_its_preset_goes() {
    let (folder, mut session) = (tempfile::tempdir().unwrap(), session("yard", None));
    let json = folder.path().join("Guard.json");
    session.start_sync(1, json.clone());
    session.change("Delete", |stage| _ = stage.chasers.remove(0));
    set(&mut session, "East guard.speed", 6.0);
    settle(&mut session);
    session.give_preset(0, "wander", load::bundled_preset("wander").unwrap());
    settle(&mut session);
    let text = fs::read_to_string(json).unwrap();
    assert!(text.contains("\"speed\": 6") && text.contains("aiAngle"));
    assert!(session.notices.iter().any(|notice| notice.text.contains("no longer kept in sync")));
}

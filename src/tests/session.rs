//! What the window does, with no window.

use super::runs::whole;
use super::*;
use crate::analysis::{Cause, check};
use crate::app::change::Change;
use crate::app::command::{Command, Intent, Output, Question};
use crate::app::files::Mirror;
use crate::app::jobs::balance::Request;
use crate::app::session::Session;
use crate::app::settings::Settings;
use crate::formats::export::Format;
use crate::formats::load;
use crate::rules::edit::recipes::Recipe;
use crate::rules::{Machine, bundled};
use crate::support::error::Result;
use crate::world::sim::{Input, Steer};
use crate::world::stage::Knob;
use std::fs;

pub fn session(name: impl AsRef<Path>, home: Option<&Path>) -> Session {
    Session::new(load::stage(name.as_ref()).unwrap(), home, Arc::new(|| {})).unwrap()
}

/// Lets redos and background work finish, with no time passing in the run.
pub fn settle(session: &mut Session) {
    session.playback.pause();
    session.update(0.0);
    while session.playback.is_busy()
        || session.jobs.is_working()
        || session.files.mirror.as_ref().is_some_and(Mirror::is_writing)
    {
        std::thread::yield_now();
        session.update(0.0);
    }
}

fn play_to(session: &mut Session, tick: u32, frame: f64) {
    while session.playback.world.tick < tick && session.playback.is_playing() {
        session.update(frame);
    }
}

pub fn knob(session: &Session, name: &str) -> Knob {
    session.stage().knobs_named(name).unwrap().remove(0)
}

pub fn save(session: &mut Session, output: Output, path: &Path) -> Result<()> {
    session.apply(Command::Save(output, path.to_owned()))
}

pub fn export(session: &mut Session, chaser: usize, format: Format, target: &Path, mirrors: bool) {
    save(session, Output::Export { chaser: id(chaser), format, mirrors }, target).unwrap();
}

pub fn change(session: &mut Session, change: Change) {
    session.apply(Command::Change(change)).unwrap();
}

pub fn set(session: &mut Session, name: &str, value: f32) {
    change(session, Change::Value { knob: knob(session, name), value, for_all: true });
    session.document.end_gesture();
}

pub fn value(session: &Session, name: &str) -> f32 {
    session.stage().value(&knob(session, name)).unwrap()
}

#[test]
fn the_frame_rate_and_the_speed_change_no_result() {
    for (frame, speed) in [(1.0 / 144.0, 16.0), (0.13, 4.0)] {
        let mut session = session("flicker", None);
        session.playback.speed = speed;
        play_to(&mut session, u32::MAX, frame);
        assert_eq!(session.playback.world.digest, whole(run(stage("flicker"))).head().digest);
    }
}

#[test]
fn an_edit_is_timed_while_playing_and_redoes_the_run_while_paused() {
    let mut session = session("flicker", None);
    play_to(&mut session, 300, 1.0 / 60.0);
    session.playback.pin_ghost("As opened");
    set(&mut session, "stop_distance", 22.0);
    settle(&mut session);
    let (lane, edit) = (&session.playback.timeline.lanes[0], &session.playback.run().script.edits[0]);
    assert!(edit.tick == 301 && lane.len() > 100 && lane.last().unwrap().tick <= 301);
    assert!((301..=302).contains(&session.playback.ghost.as_ref().unwrap().diverges_at.unwrap()));

    set(&mut session, "wait_time", 1.0);
    settle(&mut session);
    assert!(session.playback.timeline.lanes[0].len() > 100, "another value's history is kept");
    set(&mut session, "stop_distance", 23.0);
    settle(&mut session);
    assert_eq!((session.playback.world.tick, session.playback.timeline.lanes[0].len()), (300, 1));
    assert_eq!(session.playback.timeline.checks, whole(run(session.stage().clone())).checks);
    assert!(!session.playback.is_busy() && session.update(1.0).is_none(), "a paused session wants no frames");
}

#[test]
fn taking_control_rewrites_the_future_and_a_replayed_player_is_called_out() {
    let (folder, mut session) = (tempfile::tempdir().unwrap(), session("garden", None));
    settle(&mut session);
    session.playback.seek(200);
    session.playback.steer(Input { steer: Steer::Keys(1, 0), ..Input::default() }, true);
    play_to(&mut session, 260, 1.0 / 60.0);
    settle(&mut session);
    assert_eq!((session.playback.timeline.head().tick, session.playback.is_replayed_blind), (260, false));
    set(&mut session, "speed", 1.0);
    settle(&mut session);
    assert_eq!((session.playback.timeline.head().tick, session.playback.is_replayed_blind), (260, true));

    let (path, end) = (folder.path().join("bug.chase"), session.playback.timeline.head().digest);
    save(&mut session, Output::Recording, &path).unwrap();
    session.open(&path).unwrap();
    settle(&mut session);
    assert_eq!((session.playback.timeline.head().digest, session.playback.mismatch), (end, None));
    fs::write(&path, fs::read_to_string(&path).unwrap().replacen("Keys(1, 0)", "Keys(0, 1)", 1)).unwrap();
    session.open(&path).unwrap();
    settle(&mut session);
    assert_eq!(session.playback.mismatch, Some(201));
}

#[test]
fn breakpoints_pause_on_their_tick_and_a_loop_goes_round() {
    let reference = whole(run(stage("flicker")));
    for (index, wanted) in
        [reference.lanes[0][0].tick, reference.observer.findings[0].first.unwrap().0, reference.head().tick]
            .into_iter()
            .enumerate()
    {
        let mut session = session("flicker", None);
        settle(&mut session);
        let on = &mut session.playback.breakpoints;
        *[&mut on.switch, &mut on.finding, &mut on.catch][index] = true;
        session.playback.toggle();
        play_to(&mut session, u32::MAX, 0.2);
        assert_eq!(session.playback.world.tick, wanted);
    }
    let mut session = session("flicker", None);
    session.playback.looped = Some((10, 40));
    (0..200).for_each(|_| _ = session.update(0.05));
    assert!((10..40).contains(&session.playback.world.tick));
}

#[test]
fn a_drag_is_one_step_of_undo_and_a_value_can_be_one_chasers_or_shared() {
    let mut session = session("yard", None);
    let (start, speed) = (session.stage().clone(), knob(&session, "North guard.speed"));
    for value in [3.6, 3.9, 4.4] {
        change(&mut session, Change::Value { knob: speed.clone(), value, for_all: false });
    }
    session.document.end_gesture();
    assert_eq!((value(&session, "East guard.speed"), session.document.is_unsaved()), (3.5, true));
    set(&mut session, "North guard.speed", 5.0);
    assert_eq!(value(&session, "East guard.speed"), 5.0);
    session.apply(Command::Undo).unwrap();
    session.apply(Command::Undo).unwrap();
    assert_eq!((session.stage(), session.document.is_unsaved()), (&start, false));
    session.apply(Command::Redo).unwrap();
    assert_eq!(value(&session, "North guard.speed"), 4.4);
}

/// A folder with a stage that names a hand-written preset in a folder beside it.
fn project() -> (tempfile::TempDir, PathBuf, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let (stage, preset) = (folder.path().join("庭/마당.ron"), folder.path().join("敵/見張り.ron"));
    [&stage, &preset].into_iter().for_each(|path| fs::create_dir(path.parent().unwrap()).unwrap());
    fs::write(&preset, bundled::PRESETS.text("guard").unwrap()).unwrap();
    fs::write(
        &stage,
        crate::world::stage::bundled::STAGES.text("yard").unwrap().replace("\"guard\"", "\"../敵/見張り.ron\""),
    )
    .unwrap();
    (folder, stage, preset)
}

fn rewrite(path: &Path, old: &str, new: &str) {
    fs::write(path, fs::read_to_string(path).unwrap().replacen(old, new, 1)).unwrap();
}

#[test]
fn saving_changes_only_what_was_tuned_and_the_folder_can_move() {
    let (folder, stage_path, preset_path) = project();
    let ([stage_text, preset_text], mut session) =
        ([&stage_path, &preset_path].map(|path| fs::read_to_string(path).unwrap()), session(&stage_path, None));
    set(&mut session, "stop_distance", 17.0);
    set(&mut session, "round.seconds", 50.0);
    save(&mut session, Output::Stage(None), &stage_path).unwrap();
    assert!(!session.document.is_unsaved());
    assert_eq!(fs::read_to_string(&preset_path).unwrap(), preset_text.replace("value: 15,", "value: 17,"));
    assert_eq!(fs::read_to_string(&stage_path).unwrap(), stage_text.replace("seconds: 100", "seconds: 50"));
    save(&mut session, Output::Stage(None), &folder.path().join("top.ron")).unwrap();
    let elsewhere = tempfile::tempdir().unwrap();
    fs::rename(folder.path(), elsewhere.path().join("moved")).unwrap();
    assert_eq!(stage(elsewhere.path().join("moved/top.ron")).tuned_preset(id(1)), session.stage().tuned_preset(id(1)));
}

#[test]
fn a_failed_save_says_so_and_keeps_the_old_file() {
    let (folder, stage_path, _) = project();
    let (old, mut session) = (fs::read(&stage_path).unwrap(), session(&stage_path, None));
    set(&mut session, "round.seconds", 50.0);
    let mut permissions = fs::metadata(&stage_path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&stage_path, permissions).unwrap();
    assert!(save(&mut session, Output::Stage(None), &stage_path).unwrap_err().to_string().contains("read-only"));
    assert!(
        save(&mut session, Output::Stage(None), &folder.path().join("absent/a.ron"))
            .unwrap_err()
            .to_string()
            .contains("Make the folder")
    );
    assert!(
        session.document.is_unsaved()
            && fs::read(&stage_path).unwrap() == old
            && stage_path.parent().unwrap().read_dir().unwrap().count() == 1
    );
}

#[test]
fn a_file_that_changes_reloads_unless_it_is_broken_or_conflicts() {
    let (_folder, stage_path, preset_path) = project();
    let mut session = session(&stage_path, None);
    set(&mut session, "round.seconds", 50.0);
    rewrite(&preset_path, "value: 15,", "value: 16.5,");
    while value(&session, "stop_distance") != 16.5 {
        assert!(session.playback.world.time < 20.0, "it was never noticed");
        std::thread::sleep(std::time::Duration::from_millis(20));
        session.update(0.02);
    }
    assert_eq!((value(&session, "round.seconds"), &session.question), (50.0, &None));

    rewrite(&preset_path, "value: 16.5,", "value: oops,");
    session.check_disk();
    assert!(
        value(&session, "stop_distance") == 16.5
            && session.notices.all().iter().any(|notice| notice.stays() && notice.text.contains("見張り.ron, line"))
    );
    for (text, takes_disk, wanted) in [("value: 18,", false, 30.0), ("value: 19,", true, 19.0)] {
        set(&mut session, "stop_distance", 30.0);
        fs::write(&preset_path, bundled::PRESETS.text("guard").unwrap().replace("value: 15,", text)).unwrap();
        session.check_disk();
        assert!(matches!(session.question, Some(Question::Conflict(_))));
        session.apply(Command::Answer(Some(takes_disk))).unwrap();
        assert_eq!(value(&session, "stop_distance"), wanted);
    }
}

#[test]
fn unsaved_work_is_asked_about_and_comes_back_after_a_crash() {
    let home = tempfile::tempdir().unwrap();
    let mut first = session("yard", Some(home.path()));
    set(&mut first, "speed", 1.25);
    first.update(0.0);
    first.apply(Command::Request(Intent::Open("garden".into()))).unwrap();
    settle(&mut first);
    assert!(matches!(first.question, Some(Question::Discard(_))));
    first.apply(Command::Answer(Some(false))).unwrap();
    assert_eq!((first.stage().name.as_str(), &session("garden", Some(home.path())).question), ("Guard yard", &None));

    let unsaved = first.stage().clone();
    drop(first);
    let mut second = session("garden", Some(home.path()));
    second.apply(Command::Answer(Some(true))).unwrap();
    assert_eq!((second.stage(), second.document.is_unsaved()), (&unsaved, true));
    second.apply(Command::Request(Intent::Quit)).unwrap();
    second.apply(Command::Answer(Some(true))).unwrap();
    assert!(second.should_close && session("garden", Some(home.path())).question.is_none());
}

#[test]
fn the_frozen_settings_and_recovery_files_open_whole() {
    let home = tempfile::tempdir().unwrap();
    fs::create_dir(home.path().join("recovery")).unwrap();
    fs::copy(fixture("frozen/settings.ron"), home.path().join("settings.ron")).unwrap();
    fs::copy(fixture("frozen/recovery_1.ron"), home.path().join("recovery/1.ron")).unwrap();
    let mut session = session("garden", Some(home.path()));
    let settings = session.settings.clone();
    assert_eq!(
        (
            settings.recent.len(),
            settings.hidden_overlays.len(),
            settings.is_light,
            settings.has_seen_hint,
            settings.sizes["values"]
        ),
        (1, 12, true, true, 400.0)
    );
    assert_eq!((&settings.last_stage, &settings.export_folder), (&Some("yard".into()), &Some("out".into())));
    session.settings.save();
    assert_eq!(Settings::read(home.path()).unwrap(), settings);
    session.apply(Command::Answer(Some(true))).unwrap();
    assert_eq!(
        (session.stage().name.as_str(), &session.files.path, session.files.preset_files.len()),
        ("Recovered", &Some("mine.ron".into()), 1)
    );
}

#[test]
fn the_text_format_says_beforehand_what_it_would_lose() {
    let (folder, mut session) = (tempfile::tempdir().unwrap(), session(fixture("garden.txt"), None));
    let path = folder.path().join("garden.txt");
    set(&mut session, "chaser2.speed", 3.0);
    save(&mut session, Output::Stage(None), &path).unwrap();
    assert!(session.question.is_none() && fs::read_to_string(&path).unwrap().contains("@chaser, 2, 3, 0.1, 37, 1"));
    set(&mut session, "chaser2.search_range", 5.0);
    save(&mut session, Output::Stage(None), &path).unwrap();
    assert!(
        session.document.is_unsaved()
            && matches!(&session.question, Some(Question::Lossy(_, losses)) if losses.len() == 1)
    );
}

#[test]
fn a_trace_opens_in_the_timeline_and_shows_where_a_value_disagrees() {
    let mut session = session(fixture("yard.txt"), None);
    session.open(Path::new("guard")).unwrap();
    session.open(&fixture("guard.csv")).unwrap();
    settle(&mut session);
    assert_eq!((session.playback.timeline.lanes[0].len(), session.playback.timeline.disagreements.len()), (15, 0));
    set(&mut session, "view_range", 12.0);
    settle(&mut session);
    assert!(
        session
            .jobs
            .insight
            .findings
            .iter()
            .any(|finding| finding.cause.name() == "disagreement" && finding.first.is_some())
    );
}

#[test]
fn a_synced_json_follows_the_sliders_and_can_be_imported() {
    let (folder, mut session) = (tempfile::tempdir().unwrap(), session("yard", None));
    let json = folder.path().join("Guard.json");
    export(&mut session, 0, Format::Unity, folder.path(), true);
    set(&mut session, "chase_distance", 7.5);
    settle(&mut session);
    assert!(fs::read_to_string(&json).unwrap().contains("\"chaseDis\": 7.5"));
    export(&mut session, 0, Format::Unity, folder.path(), false);
    assert!(
        fs::read_to_string(folder.path().join("GuardChanges.txt"))
            .unwrap()
            .contains("chase_distance (chaseDis): from 10 m to 7.5 m")
    );
    let script = folder.path().join("GuardChaser.cs");
    fs::write(&script, "// edited").unwrap();
    export(&mut self::session("yard", None), 0, Format::Unity, folder.path(), false);
    assert!(
        fs::read_to_string(folder.path().join("GuardChanges.txt"))
            .unwrap()
            .contains("last export:\n\n- chase_distance (chaseDis): from 7.5 m to 10 m")
    );
    assert_eq!(fs::read_to_string(script.with_added_extension("bak")).unwrap(), "// edited");
    export(&mut session, 0, Format::Json, &json, false);
    session.apply(Command::StopMirroring).unwrap();
    session.apply(Command::Undo).unwrap();
    session.open(&json).unwrap();
    assert_eq!(value(&session, "East guard.chase_distance"), 7.5);
}

#[test]
fn easy_normal_and_hard_come_in_order_and_save_as_presets() {
    let folder = tempfile::tempdir().unwrap();
    let open = || session("garden", Some(&folder.path().join("home")));
    let mut session = open();
    set(&mut session, "round.seconds", 20.0);
    session.apply(Command::Measure(Request::Difficulties(false), 24)).unwrap();
    settle(&mut session);
    let found = session.jobs.balance.difficulties.take().unwrap().result.found;
    let recalled = open().jobs.balance.difficulties.unwrap().result.found;
    assert!(found.iter().map(|found| &found.tuned).eq(recalled.iter().map(|found| &found.tuned)));
    assert!(
        found.len() == 3 && found.iter().all(|found| found.tuned.is_met()),
        "{:?}",
        found.iter().map(|found| &found.tuned.confirmed).collect::<Vec<_>>()
    );
    let results = found.iter().map(|found| (found.name.clone(), found.tuned.stage.clone())).collect();
    save(&mut session, Output::Results(results), folder.path()).unwrap();
    assert_eq!(load::preset(&folder.path().join("wander_hard.ron")).unwrap(), found[2].tuned.stage.tuned_preset(id(2)));
    change(
        &mut session,
        Change::Values("Hard".into(), Box::new(found[2].tuned.stage.clone()), found[2].tuned.stage.knobs()),
    );
    assert_eq!(
        whole(run(stage(folder.path().join("stage_hard.ron")))).checks,
        whole(run(session.stage().clone())).checks
    );
    assert_eq!(open().settings.presets.len(), 9);

    let (hard, easy) = (session.stage().clone(), &found[0].tuned.stage);
    session.apply(Command::ReplayRound("Easy".into(), Box::new(easy.clone()))).unwrap();
    settle(&mut session);
    assert_eq!((session.stage(), &session.playback.timeline.checks), (&hard, &whole(run(easy.clone())).checks));
    session.apply(Command::Undo).unwrap();
    settle(&mut session);
    assert!(
        session.playback.preview.is_none()
            && session.playback.timeline.checks == whole(run(session.stage().clone())).checks
    );
}

#[test]
fn the_frozen_results_open_whole_but_not_for_another_map_of_that_name() {
    let home = tempfile::tempdir().unwrap();
    fs::create_dir(home.path().join("results")).unwrap();
    for name in ["stage_flickering_guard.ron", "stage_guard_yard.ron"] {
        fs::copy(fixture("frozen/results_1.ron"), home.path().join("results").join(name)).unwrap();
    }
    let balance = session("flicker", Some(home.path())).jobs.balance;
    let (tuned, difficulties) = (balance.tuned.unwrap().result, balance.difficulties.unwrap().result);
    assert_eq!(
        difficulties.found.iter().map(|found| found.name.as_str()).collect::<Vec<_>>(),
        ["Easy", "Normal", "Hard"]
    );
    assert!(tuned.before.is_some() && tuned.dials[0].name == "speed" && tuned.found[0].tuned.confirmed.rounds >= 200);
    assert!(session("yard", Some(home.path())).jobs.balance.difficulties.is_none());
}

#[test]
fn batches_and_sweeps_are_there_again_after_quitting() {
    let home = tempfile::tempdir().unwrap();
    let mut first = session("flicker", Some(home.path()));
    let dial = crate::analysis::balance::trial::Dial::new(first.stage(), "speed", 1.0, 3.0).unwrap();
    let versions = ["Old", "New"].map(|name| (name.to_owned(), first.stage().clone()));
    for request in [Request::Batch, Request::Sweep(vec![(dial, 3)]), Request::Versions(versions.into())] {
        first.apply(Command::Measure(request, 4)).unwrap();
        settle(&mut first);
    }
    let kept = home.path().join("results/stage_flickering_guard.ron");
    let figures = |session: &Session| {
        let balance = &session.jobs.balance;
        let batches = [&balance.batch.as_ref().unwrap().result, &balance.versions[1].1.result];
        // As text, since a figure that was not measured does not equal itself.
        format!("{batches:?} {:?}", balance.sweep.as_ref().unwrap().result)
    };
    assert_eq!(figures(&session("flicker", Some(home.path()))), figures(&first));
    for (file, names) in [("frozen/results_2.ron", ["A", "B"]), ("frozen/results_3.ron", ["Old", "New"])] {
        fs::copy(fixture(file), &kept).unwrap();
        let frozen = session("flicker", Some(home.path())).jobs.balance;
        assert_eq!((frozen.batch.unwrap().result.rounds.len(), frozen.sweep.unwrap().result.cells.len()), (4, 3));
        assert!(frozen.versions.iter().map(|(name, _)| name).eq(names), "{file}");
    }
}

#[test]
fn a_search_state_brings_no_fault_to_any_chaser_and_lets_a_hidden_player_go() {
    for name in ["normal", "anticipater", "wander", "guard", "sentry", "turret", "faults/relentless"] {
        let machine = Machine::compile(&crate::rules::bundled::preset(name).unwrap()).unwrap();
        let findings = check::preset(&Recipe::Search.added_to(&machine), &Default::default()).unwrap().findings;
        assert!(findings.iter().all(|finding| !finding.is_error()), "{name}: {findings:?}");
    }
    // The player steps into a thicket 8 m from a guard that cannot walk, and stays there.
    let mut stage = field();
    paint(&mut stage, 56..64, 48..56, Cell::Thicket);
    add(&mut stage, "guard", (8.0, 0.0), 270.0);
    (stage.player.control, stage.player.route) = (Control::Route, vec![Vec2::new(30.0, -26.0)]);
    let stage = with(stage, &[("round.seconds", 40.0), ("speed", 0.0), ("stop_distance", 30.0)]);
    let mut session = Session::new(load::Loaded::unsaved(stage), None, Arc::new(|| {})).unwrap();
    settle(&mut session);
    assert!(session.jobs.insight.findings.iter().any(|finding| finding.cause == Cause::Unshakeable));
    change(&mut session, Change::Recipe(id(0), Recipe::Search));
    set(&mut session, "speed", 1.5);
    settle(&mut session);
    let mut states: Vec<String> = ticks(session.playback.run()).map(|world| state(&world, 0).to_owned()).collect();
    states.dedup();
    assert_eq!(states, ["chase", "search", "patrol"]);
    assert!(session.jobs.insight.findings.iter().all(|finding| finding.cause != Cause::Unshakeable));
}

#[test]
fn the_whole_game_lists_under_an_enemy_what_only_a_round_shows() {
    let folder = tempfile::tempdir().unwrap();
    crate::formats::save::stage(&folder.path().join("jam.ron"), &stage("faults/jam"), &Default::default(), None)
        .unwrap();
    let survey = crate::app::jobs::survey::Survey::of(folder.path(), &Default::default()).unwrap();
    let findings: Vec<_> = survey.enemies.values().flat_map(|notes| &notes.findings).collect();
    assert!(findings.iter().any(|finding| finding.first.is_some()), "{findings:?}");
}

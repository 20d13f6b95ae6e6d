//! Ordinary files are read right, or the doubt is named.

use super::{Folder, project};
use std::fs;

#[test]
fn a_name_in_an_old_encoding_reads_right_and_the_guess_is_told() {
    use encoding_rs::{EUC_KR, SHIFT_JIS, WINDOWS_1252};
    let folder = Folder::with_inputs();
    assert_eq!(folder.json(0, "run cp1252.ron")["chasers"][0]["name"], "Bob’s guard");
    let save_with = |name: &str, encoding: &'static encoding_rs::Encoding| {
        fs::write(folder.path("a.ron"), encoding.encode(&folder.read("courtyard.ron").replace("Keeper", name)).0)
            .unwrap();
    };
    for (encoding, names) in [
        (WINDOWS_1252, ["Wächter", "Gardien d’été", "São João", "45°"]),
        (SHIFT_JIS, ["見張り", "番人", "ゴブリン", "狼"]),
        (EUC_KR, ["경비병", "좀비", "똠방각하", "추적자"]),
    ] {
        for name in names {
            save_with(name, encoding);
            assert_eq!(folder.json(0, "run a.ron --seconds 1")["chasers"][0]["name"], name);
        }
    }
    // Too short to tell, so what matters is that it says so.
    save_with("門番", SHIFT_JIS);
    let said = folder.said(0, "run a.ron --seconds 1");
    assert!(said.contains("a.ron, line 19: This is not UTF-8") && said.contains("save the file as UTF-8"), "{said}");
    assert!(!folder.said(0, "run courtyard.ron --seconds 1").contains("UTF-8"));
}

#[test]
fn a_key_that_stands_twice_is_refused_by_its_line() {
    let folder = Folder::with_inputs();
    let said = folder.said(2, "run duplicate_key.ron");
    assert!(said.contains("duplicate_key.ron, line 19") && said.contains("\"speed\""), "{said}");
    fs::write(folder.path("v.json"), "{\n\"speed\": 2,\n\"speed\": 9\n}").unwrap();
    let said = folder.said(2, "export guard --to ron --values v.json -o g.ron");
    assert!(said.contains("v.json, line 3") && said.contains("\"speed\""), "{said}");
}

#[test]
fn comments_change_nothing() {
    let folder = Folder::with_inputs();
    for (commented, clean) in
        [("author_comment.ron", "courtyard.ron"), ("remark.txt", "garden.txt"), ("remark_lost.txt", "garden.txt")]
    {
        assert_eq!(folder.json(0, &format!("run {commented}")), folder.json(0, &format!("run {clean}")));
    }
}

#[test]
fn a_traces_names_match_in_any_case_and_a_guessed_role_is_told() {
    let folder = Folder::with_inputs();
    let replay = folder.json(0, "replay lowercase_names.csv --stage garden");
    assert!(replay["disagreement"].is_null() && replay["compared"]["destinations"] == 6, "{replay}");
    fs::write(folder.path("odd.csv"), folder.read("lowercase_names.csv").replace("wander", "Enemy (1)")).unwrap();
    let replay = folder.json(0, "replay odd.csv --stage garden");
    let guess = replay["guesses"].as_array().unwrap().iter().find(|guess| guess.to_string().contains("Enemy (1)"));
    let guess = guess.unwrap().as_str().unwrap();
    assert!(guess.contains("Wander") && folder.said(0, "replay odd.csv --stage garden").contains(guess));
}

#[test]
fn destinations_are_read_in_ordinary_spellings_and_the_verdict_says_what_was_compared() {
    let folder = Folder::with_inputs();
    let replay_with = |columns: &str| {
        fs::write(folder.path("a.csv"), folder.read("destX.csv").replace("destX,destZ", columns)).unwrap();
        folder.said(0, "replay a.csv --stage courtyard.ron")
    };
    for columns in ["destX,destZ", "dest_x,dest_z", "Dest X,Dest Z", "destination.x,destination.z"] {
        assert!(replay_with(columns).contains("disagrees"), "{columns}");
    }
    let said = replay_with("whither,wherefore");
    assert!(!said.contains("disagrees") && said.contains("no destination") && said.contains("whither"), "{said}");
}

#[test]
fn a_chaser_called_player_has_a_trace_that_reads_back() {
    let folder = Folder::with_inputs();
    for name in ["Player", "PLAYER"] {
        fs::write(folder.path("a.ron"), folder.read("named_Player.ron").replace("\"Player\"", &format!("\"{name}\"")))
            .unwrap();
        let run = folder.json(0, "run a.ron --trace a.csv");
        let replay = folder.json(0, "replay a.csv --stage a.ron");
        assert!(replay["disagreement"].is_null() && replay["chasers"] == run["chasers"], "{name}: {replay}");
    }
}

#[test]
fn nobody_is_caught_through_a_wall_except_in_a_recording_of_that() {
    let folder = Folder::with_inputs();
    let run = folder.json(0, "run thin.ron --set player.radius=0.8");
    assert!(run["caught_at"].is_null() && run["first_touch_at"].is_null(), "{run}");
    fs::write(folder.path("open.ron"), folder.read("thin.ron").replace(".#.", "...")).unwrap();
    assert!(folder.json(0, "run open.ron --set player.radius=0.8")["caught_at"].is_number());

    fs::copy(project("tests/fixtures/frozen/recording_1_through_a_wall.chase"), folder.path("old.chase")).unwrap();
    let old = folder.json(0, "run old.chase --record again.chase");
    assert!(old["hash"] == "9b64ef590c491901" && old["stopped_matching_at"].is_null(), "{old}");
    assert_eq!(folder.json(0, "run again.chase"), old);
    fs::copy(project("tests/fixtures/frozen/recording_2.chase"), folder.path("new.chase")).unwrap();
    assert_eq!(folder.json(0, "run new.chase"), old);
}

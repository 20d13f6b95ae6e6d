//! Files as people really save them, and files that are wrong.

use super::*;
use crate::formats::{load, text};
use crate::rules::{Machine, Preset, bundled};
use crate::run::recording::Recording;
use crate::run::replay::Log;
use crate::run::trace;
use crate::run::trace::Frame;
use crate::support::error::Result;
use crate::support::text::Text;
use crate::world::stage::native;
use crate::world::stage::native::StageFile;

fn read_stage(name: &str, bytes: &[u8]) -> Result<Stage> {
    load::stage_from_text(Path::new(name), &Text::decode(bytes)?.content).map(|loaded| loaded.stage)
}

fn read_trace(bytes: &[u8]) -> Result<Vec<Frame>> {
    Log::read(trace::Reader::new("log.csv", std::io::Cursor::new(bytes.to_vec()))?).map(|mut log| {
        // A column that no rule reads makes no difference.
        for frame in &mut log.frames {
            frame.others = Default::default();
            frame.chasers.iter_mut().flatten().for_each(|row| row.others = Default::default());
        }
        log.frames
    })
}

fn sample(name: &str) -> String {
    std::fs::read_to_string(fixture(name)).unwrap().lines().take(121).map(|line| format!("{line}\n")).collect()
}

fn each_line(text: &str, change: impl Fn(&str) -> String) -> String {
    text.lines().map(|line| change(line) + "\n").collect()
}

fn full_width(text: &str) -> String {
    text.chars()
        .map(|letter| {
            if letter == ' ' {
                '　'
            } else if letter == ',' || letter.is_ascii_digit() {
                char::from_u32(letter as u32 + 0xfee0).unwrap()
            } else {
                letter
            }
        })
        .collect()
}

/// The same text as other programs would have saved it. `remark` starts a line that readers skip.
fn saved_otherwise(text: &str, remark: &str) -> Vec<Vec<u8>> {
    let utf16 = |mark: &str, bytes: fn(u16) -> [u8; 2]| {
        format!("{mark}{text}").encode_utf16().flat_map(bytes).collect::<Vec<u8>>()
    };
    let legacy = |encoding: &'static encoding_rs::Encoding, words: &str| {
        encoding.encode(&format!("{remark}{words}\r\n{text}")).0.into_owned()
    };
    vec![
        format!("\u{feff}{text}").into(),
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        text.trim_end().into(),
        each_line(text, |line| format!("  \t{line} \n")).into(),
        utf16("\u{feff}", u16::to_le_bytes),
        utf16("\u{feff}", u16::to_be_bytes),
        legacy(encoding_rs::SHIFT_JIS, "羊の庭　ステージ表"),
        legacy(encoding_rs::EUC_KR, "양의 정원"),
    ]
}

#[test]
fn utf_16_with_no_mark_is_refused_with_its_cure() {
    let bare = |name: &str| sample(name).encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    assert!(crate::support::text::Text::decode(&bare("garden.txt")).unwrap_err().to_string().contains("as UTF-8"));
    assert!(read_trace(&bare("guard.csv")).unwrap_err().to_string().contains("as UTF-8"));
}

#[test]
fn a_text_stage_reads_the_same_however_it_was_saved() {
    let text = sample("garden.txt");
    let (head, tail) = text.split_at(text.find("@player").unwrap());
    let own = [
        full_width(&text),
        text.to_uppercase(),
        each_line(&text, |line| format!("{line},,,")),
        format!("Stage 1, the garden\n{tail}{}{}", &head[head.find("@bush").unwrap()..], "@size, 40, 40"),
        text.replace("@player, 19, 19", ", @player ,, 1 9, 19, the middle"),
        text.replace("0000", "0a00"),
    ];
    let clean = read_stage("a.txt", text.as_bytes()).unwrap();
    for (index, bytes) in saved_otherwise(&text, "").into_iter().chain(own.map(String::into_bytes)).enumerate() {
        let read = read_stage("a.txt", &bytes).unwrap();
        assert!(index == 15 || read == clean, "variant {index}");
        assert_eq!(read.chasers, clean.chasers);
    }
}

#[test]
fn ron_files_read_the_same_however_they_were_saved() {
    let (preset, stage) =
        (bundled::PRESETS.text("guard").unwrap(), crate::world::stage::bundled::STAGES.text("yard").unwrap());
    let widened = |text: &str| {
        each_line(text, |line| {
            if line.contains("doc:") { line.to_owned() } else { full_width(line) }
                .replace("North　", "North ")
                .replace("East　", "East ")
                .replace("Guard　", "Guard ")
        })
        .into_bytes()
    };
    for bytes in saved_otherwise(preset, "// ").into_iter().chain([widened(preset)]) {
        let read = Preset::from_ron(&Text::decode(&bytes).unwrap().content).unwrap();
        assert_eq!(
            (read.values(), Machine::compile(&read).unwrap().terms),
            (
                crate::rules::bundled::preset("guard").unwrap().values(),
                Machine::compile(&crate::rules::bundled::preset("guard").unwrap()).unwrap().terms
            )
        );
    }
    saved_otherwise(stage, "// ")
        .into_iter()
        .chain([widened(stage)])
        .for_each(|bytes| assert_eq!(read_stage("a.ron", &bytes).unwrap(), super::stage("yard")));
    for (encoding, name) in [(encoding_rs::SHIFT_JIS, "見張りのソフト表"), (encoding_rs::EUC_KR, "경비병")] {
        let bytes = encoding.encode(&preset.replace("\"Guard\"", &format!("\"{name}\""))).0.into_owned();
        assert_eq!(Preset::from_ron(&Text::decode(&bytes).unwrap().content).unwrap().name, name);
    }
}

#[test]
fn a_trace_reads_the_same_however_it_was_saved() {
    let text = sample("guard.csv");
    let own = [
        text.replace(',', ";").replace('.', ","),
        text.replace(',', "\t"),
        each_line(&text, |line| line.split(',').rev().chain(["extra"]).collect::<Vec<_>>().join(",")),
        each_line(&text, |line| format!("{line},,")),
        each_line(&text, |line| line.split(',').map(|field| format!("\"{field}\"")).collect::<Vec<_>>().join(", ")),
        full_width(&text).replace("chaser１", "chaser1"),
        text.replacen("time,agent", "TIME, Agent", 1),
    ];
    let clean = read_trace(text.as_bytes()).unwrap();
    for (index, bytes) in saved_otherwise(&text, "").into_iter().chain(own.map(String::into_bytes)).enumerate() {
        assert!(read_trace(&bytes).unwrap() == clean, "variant {index}");
    }
    assert_eq!(
        read_trace(text.replace(",9,", ",Infinity,").as_bytes()).unwrap()[0].chasers[0].as_ref().unwrap().remaining,
        f32::INFINITY
    );
    let poses_only = each_line(&text, |line| line.split(',').take(6).collect::<Vec<_>>().join(","));
    assert_eq!(read_trace(poses_only.as_bytes()).unwrap()[5].player, clean[5].player);
}

#[test]
fn what_is_wrong_gets_the_file_the_line_and_the_cause() {
    let (garden, yard, log) =
        (sample("garden.txt"), crate::world::stage::bundled::STAGES.text("yard").unwrap(), sample("guard.csv"));
    let text = |old: &str, new: &str| read_stage("a.txt", garden.replacen(old, new, 1).as_bytes()).unwrap_err();
    let native = |old: &str, new: &str| read_stage("a.ron", yard.replacen(old, new, 1).as_bytes()).unwrap_err();
    let trace = |old: &str, new: &str| read_trace(log.replacen(old, new, 1).as_bytes()).unwrap_err();
    let cases = [
        (text("01000001000000000000000001", "010000010000000000000000"), "a.txt, line 4", "too short"),
        (text("@player, 19, 19", "@player, 19, 40"), "a.txt, line 43", "off the map"),
        (text("1, 1.8,", "1, NaN,"), "a.txt, line 49", "not a usable number"),
        (text("1, 1.8,", "1, 1,8,"), "a.txt, line 49", "decimal comma"),
        (text("1, 1.8,", "1, -1.8,"), "a.txt, line 49", "0 m/s or more"),
        (text("@size, 40, 40", "@size, 40, 41"), "a.txt, line 42", "ends after 40 rows"),
        (text("@size, 40, 40", "@size, 99999, 99999"), "a.txt, line 1", "1024 by 1024"),
        (
            text("@goal", &format!("{}@goal", "@chaser, 1, 1, 0, 1, 1\n".repeat(1001))),
            "a.txt, line 1048",
            "limit of 1000",
        ),
        (text("@player", "@playre"), "a.txt", "Did you mean \"@player\"?"),
        (native("\"#...", "\"#.."), "a.ron, line 9", "55 cells"),
        (native("\"#...", "\"#x.."), "a.ron, line 9", "Use . for floor"),
        (native("at: (20, -3)", "at: (20, 3)"), "a.ron, line 54", "off the map"),
        (native("seconds: 100", "seconds: 20000"), "a.ron, line 49", "4 hours"),
        (native("seconds: 100", "tick_rate: 2000"), "a.ron, line 49", "limit is 1000 Hz"),
        (native("preset: \"guard\"", "preset: \"gard\""), "a.ron, line 54", "Did you mean \"guard\"?"),
        (trace("28.1063", "28,1063"), "log.csv, line 4", "decimal comma"),
        (trace("15.4312", "15,4312"), "log.csv, line 5", "decimal comma"),
        (trace("15.4312", "NaN"), "log.csv, line 5", "not a usable number"),
        (trace(",348.75,8.931,patrol,6.5,-6.5", ""), "log.csv, line 5", "short"),
        (trace(",8.931,patrol,6.5,-6.5", ",8.9"), "log.csv, line 5", "short"),
        (trace("0.0625,player", "0.01,player"), "log.csv, line 6", "goes back"),
        (trace("0.03125,chaser1", "#DIV/0!,chaser1"), "log.csv, line 5", "not a usable number"),
        (trace("heading", "yaw"), "log.csv, line 1", "no \"heading\" column"),
    ];
    for (error, place, cause) in cases {
        assert!(error.to_string().starts_with(&format!("{place}: ")) && error.to_string().contains(cause), "{error}");
    }
    let warned = load::stage_from_text(Path::new("a.txt"), &garden.replacen("@popup", "@popp", 1)).unwrap().warnings;
    assert_eq!(
        warned[0].to_string(),
        "a.txt, line 44: There is no directive called \"@popp\". Did you mean \"@popup\"?"
    );
}

#[test]
fn writing_then_reading_a_stage_changes_nothing() {
    let mut random = Random::new(5, 0);
    for _ in 0..40 {
        let (side, cell_size) = (5 + random.below(30), random.between(0.2, 3.0));
        let mut stage = Stage::new("名前 \"x\"", random_grid(&mut random, side, 6, cell_size), Vec2::ZERO);
        paint(&mut stage, 1..3, 1..2, Cell::ALL[random.below(4)]);
        stage.presets.insert("own".into(), Arc::new(random_preset(&mut random)));
        add(&mut stage, "own", (random.share(), -random.share()), random.between(0.0, 360.0));
        stage.seed = u64::MAX - random.below(9) as u64;
        stage.set_named("player.speed", random.share()).unwrap();
        assert_eq!(
            native::read(&StageFile::new(&stage, |_, _| true).to_ron(), &mut crate::rules::bundled::preset).unwrap(),
            stage
        );
    }
    for name in ["garden.txt", "yard.txt", "estate_pack.txt"] {
        let stage = with(stage(fixture(name)), &[("speed", 2.345)]);
        assert_eq!(
            (text::read(&stage.name, &text::write(&stage), &mut Vec::new()).unwrap(), text::losses(&stage)),
            (stage, vec![])
        );
    }
}

#[test]
fn the_text_format_keeps_its_comments_and_says_what_it_cannot_hold() {
    let original = format!("My garden\n{}The end\n", sample("garden.txt").replacen("010000", "010a0b", 1));
    let mut stage = with(read_stage("a.txt", original.as_bytes()).unwrap(), &[("chaser2.speed", 3.25)]);
    paint(&mut stage, 2..3, 1..2, Cell::Wall);
    assert_eq!(
        text::write_over(&original, &stage),
        original.replace("2, 2.2,", "2, 3.25,").replace("010a0b", "010a01")
    );
    let losses = text::losses(&with(super::stage("yard"), &[])).join("\n");
    assert!(
        ["change", "sight only", "becomes a Wander", "own route"].iter().all(|words| losses.contains(words)),
        "{losses}"
    );
    let (mut edited, chaser) = (stage.clone(), id(0));
    let mut preset = Preset::clone(edited.preset_of(chaser));
    preset.motor.auto_brake ^= true;
    edited.give_preset(chaser, "edited", Arc::new(preset));
    assert_eq!(text::losses(&edited), [format!("{} loses its edited rules", edited.chasers[chaser].name)]);
    assert_eq!(text::losses(&with(stage, &[("chaser3.search_range", 5.0)])), ["chaser3 loses its tuned search range"]);
}

pub fn mutated(bytes: &[u8], random: &mut Random) -> Vec<u8> {
    let tokens =
        ["NaN", "-1", "1e38", "0", "99999999999", "(", ")", "\"", ",", "\n", "'", "é", "@bush", "-", "//", "[", "\0"];
    let mut bytes = bytes.to_vec();
    for _ in 0..=random.below(3) {
        let at = random.below(bytes.len());
        let digit = (at..bytes.len()).find(|at| bytes[*at].is_ascii_digit()).unwrap_or(at);
        match random.below(6) {
            0 => bytes.truncate(at.max(1)),
            1 if !bytes.is_empty() => bytes[at] = random.below(256) as u8,
            2 => _ = bytes.drain(at..(at + random.below(40)).min(bytes.len())),
            3 => _ = bytes.splice(at..at, tokens[random.below(tokens.len())].bytes()),
            _ => _ = bytes.splice(digit..(digit + 1).min(bytes.len()), tokens[random.below(5)].bytes()),
        }
    }
    bytes
}

#[test]
fn no_mutation_of_a_valid_file_panics_or_hangs() {
    let (mut random, mut accepted) = (Random::new(6, 0), 0);
    let play = |run: Run| _ = ticks(&run).take(40).count();
    let frozen = |name: &str| std::fs::read(fixture("frozen").join(name)).unwrap();
    let (stage_path, samples) = (
        fixture("frozen/a.ron"),
        [
            sample("garden.txt").into_bytes(),
            frozen("stage_1.ron"),
            frozen("preset_1.ron"),
            frozen("recording_1.chase"),
            sample("guard.csv").into_bytes(),
        ],
    );
    for round in 0..8000 {
        let bytes = mutated(&samples[round % 5], &mut random);
        let text = || Text::decode(&bytes).map(|text| text.content);
        let outcome = match round % 5 {
            0 => read_stage("a.txt", &bytes).map(|stage| play(run(stage))),
            1 => read_stage(stage_path.to_str().unwrap(), &bytes).map(|stage| play(run(stage))),
            2 => text().and_then(|text| Preset::from_ron(&text)).map(|preset| {
                let mut stage = field();
                stage.presets.insert("own".into(), Arc::new(preset));
                add(&mut stage, "own", (3.0, 0.0), 0.0);
                play(run(stage));
            }),
            3 => text().and_then(|text| Recording::from_ron(&text)).map(|recording| play(recording.run)),
            _ => read_trace(&bytes).map(drop),
        };
        accepted += usize::from(outcome.is_ok());
    }
    assert!((400..3600).contains(&accepted), "{accepted}");
}

#[test]
fn a_flag_that_a_spreadsheet_has_made_a_decimal_is_still_off() {
    let is_pending = |cell: &str| {
        let rows = format!("time,agent,x,z,heading,remaining,path_pending\n0,player,0,0,0,,\n0,Guard,1,1,0,0,{cell}\n");
        let mut reader = trace::Reader::new("log.csv", std::io::Cursor::new(rows.into_bytes())).unwrap();
        reader.frame().unwrap().unwrap().chasers[0].as_ref().unwrap().is_pending
    };
    assert_eq!(
        ["0", "0.0", "FALSE", "1", "1.0", "True"].map(is_pending),
        [false, false, false, true, true, true].map(Some)
    );
}

#[test]
fn a_long_list_says_how_many_it_leaves_out() {
    let names = (1..=40).map(|number| number.to_string()).collect();
    assert_eq!(crate::support::words::listed(names), "1, 2, 3, 4, 5 and 35 more");
}

//! No command destroys what the user made.

use super::Folder;
use std::fs;

#[test]
fn an_output_that_names_an_input_is_refused_under_any_spelling() {
    let folder = Folder::with_inputs();
    folder.expect(0, "export guard_flicker --to ron -o p.ron");
    fs::write(folder.path("s.ron"), folder.read("courtyard.ron").replace("\"wander\"", "\"p.ron\"")).unwrap();
    folder.expect(0, "run s.ron --seconds 1 --trace t.csv --record r.chase");
    fs::create_dir(folder.path("inner")).unwrap();
    fs::hard_link(folder.path("p.ron"), folder.path("twin.csv")).unwrap();
    let mut lines = vec![
        "export p.ron --to csv -o p.ron",
        "export p.ron --to json -o inner/../p.ron",
        "export p.ron --to csv -o twin.csv",
        "run s.ron --trace s.ron",
        "run s.ron --record ./s.ron",
        "run s.ron --trace p.ron",
        "run r.chase --trace r.chase",
        "replay t.csv --stage s.ron --trace t.csv",
        "replay t.csv --stage s.ron --trace s.ron",
        "sweep s.ron --vary speed=1..2:2 --rounds 1 -o s.ron",
        "tune s.ron --vary speed=1..2 --want caught=0..1 --rounds 1 -o p.ron",
        "convert s.ron -o p.ron",
        "convert room.tmx -o room.tmx",
    ];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("p.ron", folder.path("link.csv")).unwrap();
        lines.push("export p.ron --to csv -o link.csv");
    }
    let inputs = || ["p.ron", "s.ron", "t.csv", "r.chase", "room.tmx"].map(|name| folder.read(name));
    let before = inputs();
    for line in lines {
        let said = folder.said(2, line);
        assert!(said.contains("would destroy it") && inputs() == before, "{line}: {said}");
    }
    folder.expect(0, "fix p.ron -o p.ron");
    folder.expect(0, "check p.ron");
    assert_ne!(inputs()[0], before[0]);
}

#[test]
fn converting_onto_a_stage_keeps_its_tuning_and_expectations() {
    let folder = Folder::new();
    for source in ["garden.txt", "room.tmx", "room.ldtk"] {
        let _ = fs::remove_file(folder.path("s.ron"));
        folder.expect(0, &format!("convert {source} -o s.ron"));
        let tuned = folder.read("s.ron").replace("seconds: 100,", "seconds: 7,");
        let tuned = tuned.replacen("chasers: [", "expect: [Between(\"caught\", 0, 0.75)],\n    chasers: [", 1);
        fs::write(folder.path("s.ron"), tuned).unwrap();
        let before = folder.json(0, "run s.ron");
        folder.expect(0, &format!("convert {source} -o s.ron"));
        assert!(folder.read("s.ron").contains("seconds: 7,") && folder.read("s.ron").contains("0.75"), "{source}");
        assert_eq!(folder.json(0, "run s.ron"), before, "{source}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_sweep_that_is_interrupted_keeps_the_old_results_too() {
    use std::process::{Command, Stdio};
    let folder = Folder::new();
    fs::write(folder.path("night.csv"), "last night's\n").unwrap();
    let mut command = folder.command("sweep garden --vary speed=1..3:40 --rounds 10000 -o night.csv");
    let sweep = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let catches_interrupts = || {
        let status = fs::read_to_string(format!("/proc/{}/status", sweep.id())).unwrap();
        let caught = status.lines().find_map(|line| line.strip_prefix("SigCgt:")).unwrap();
        u64::from_str_radix(caught.trim(), 16).unwrap() & 2 != 0
    };
    let is_ready = (0..3000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        catches_interrupts()
    });
    Command::new("sh").args(["-c", &format!("kill -INT {}", sweep.id())]).status().unwrap();
    let output = sweep.wait_with_output().unwrap();
    assert!(is_ready && String::from_utf8_lossy(&output.stdout).contains("night.partial.csv"), "{output:?}");
    assert!(folder.read("night.csv") == "last night's\n" && folder.read("night.partial.csv").contains("speed"));
    assert!(!output.stderr.contains(&b'\r') && !output.stderr.contains(&0x1b), "no bar is drawn into a pipe");
}

#[test]
fn a_resource_that_was_edited_in_godot_is_set_aside() {
    let folder = Folder::new();
    let copies = || {
        let paths = folder.path("out").read_dir().unwrap().map(|entry| entry.unwrap().path());
        let copies = paths.filter(|path| path.extension().is_some_and(|end| end == "bak"));
        copies.map(|path| fs::read_to_string(path).unwrap()).collect::<Vec<_>>()
    };
    folder.expect(0, "export guard --to godot -o out");
    folder.expect(0, "export guard --to godot -o out --set speed=4.25");
    assert_eq!(copies(), [""; 0]);
    let edited = folder.read("out/guard_tuning.tres").replace("4.25", "6.5");
    fs::write(folder.path("out/guard_tuning.tres"), &edited).unwrap();
    assert!(folder.said(0, "export guard --to godot -o out").contains("guard_tuning.tres.bak"));
    assert_eq!(copies(), [edited]);
}

#[test]
fn a_remark_in_a_text_stage_outlives_saving() {
    let folder = Folder::with_inputs();
    for (name, remark) in [("remark_lost.txt", "boss: do not make faster"), ("remark.txt", "// wander")] {
        let before = folder.read(name);
        folder.expect(0, &format!("convert {name} -o {name}"));
        assert_eq!(folder.read(name), before);
        folder.expect(0, &format!("convert {name} -o copy_{name}"));
        let copy = folder.read(&format!("copy_{name}"));
        assert!(copy.lines().any(|line| line.starts_with("@chaser, 3") && line.ends_with(remark)), "{copy}");
    }
}

//! Each module uses only those below it, and only `ui` knows egui.

use std::path::{Path, PathBuf};

const LAYERS: [&str; 10] = ["support", "rules", "world", "run", "formats", "analysis", "app", "facade", "ui", "cli"];

fn sources(path: &Path) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => Vec::from_iter(Some(path.with_extension("rs")).filter(|file| file.is_file())),
    }
}

/// The word after each `crate::`. A brace there could hide one, so none may stand there.
fn modules_named_in(text: &str) -> Vec<&str> {
    assert!(!text.contains("crate::{"));
    text.split("crate::").skip(1).filter_map(|rest| rest.split(|letter: char| !letter.is_alphabetic()).next()).collect()
}

#[test]
fn modules_use_only_what_lies_below_them() {
    for (rank, layer) in LAYERS.into_iter().enumerate() {
        let files = sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(layer));
        assert!(!files.is_empty(), "{layer}");
        for file in files {
            let text = std::fs::read_to_string(&file).unwrap();
            let above = LAYERS[rank + 1..].iter();
            let used = modules_named_in(&text);
            above.for_each(|other| assert!(!used.contains(other), "{} uses {other}", file.display()));
            assert!(
                layer == "ui" || !["egui", "eframe"].iter().any(|name| text.contains(&format!("{name}::"))),
                "{} knows egui",
                file.display()
            );
        }
    }
}

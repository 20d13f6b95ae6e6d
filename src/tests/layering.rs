//! The shape of the code: which room may use which, that no files import one another in a circle, and that little of
//! it can change the whole app.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// Each room, with those that it may use.
const ROOMS: [(&str, &[&str]); 14] = [
    ("support", &[]),
    ("project", &["support"]),
    ("rules", &["support"]),
    ("world", &["support", "rules"]),
    ("formats", &["support", "project", "rules", "world"]),
    ("run", &["support", "rules", "world"]),
    ("analysis", &["support", "rules", "world", "run"]),
    ("probe", &["support", "project", "rules", "world", "formats", "run", "analysis"]),
    ("picture", &["support", "rules", "world", "run", "analysis"]),
    ("share", &["support", "rules", "world", "run", "analysis", "picture"]),
    ("app", &["support", "project", "rules", "world", "formats", "run", "analysis", "probe", "picture", "share"]),
    ("facade", &["support", "project", "rules", "world", "formats", "run", "analysis", "picture", "share", "app"]),
    ("ui", &["support", "project", "rules", "world", "formats", "run", "analysis", "probe", "picture", "share", "app"]),
    // It opens the window when it is given no command.
    (
        "cli",
        &[
            "support", "project", "rules", "world", "formats", "run", "analysis", "probe", "picture", "share", "app",
            "ui",
        ],
    ),
];

/// A module's path from the crate's root.
type Module = Vec<String>;

/// The code of every module in a room, less its comments and its tests.
fn modules() -> BTreeMap<Module, String> {
    let mut found = BTreeMap::new();
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut paths: Vec<_> = source.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    while let Some(path) = paths.pop() {
        let parts = path.strip_prefix(&source).unwrap().with_extension("");
        let module: Module = parts.iter().map(|part| part.display().to_string()).filter(|part| part != "mod").collect();
        if ["lib", "main", "benchmarks", "fuzzing"].contains(&module[0].as_str()) || module.contains(&"tests".into()) {
            continue;
        }
        assert!(ROOMS.iter().any(|(room, _)| *room == module[0]), "{} is in no room", path.display());
        if path.is_dir() {
            paths.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().unwrap() == "rs" {
            let text = std::fs::read_to_string(&path).unwrap();
            let text = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
            let code: Vec<&str> = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
            found.insert(module, code.join("\n"));
        }
    }
    found
}

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// The paths that `text` starts with, such as `a::b` and `a::c::d` for `a::{b, c::d}`, and the text after them.
fn spelled_out(text: &str) -> (Vec<Module>, &str) {
    let text = text.trim_start();
    if let Some(mut rest) = text.strip_prefix('{') {
        let mut paths = Vec::new();
        while !rest.trim_start().starts_with('}') {
            let (inner, after) = spelled_out(rest);
            paths.extend(inner);
            rest = after[after.find([',', '}']).unwrap()..].trim_start_matches(',');
        }
        return (paths, &rest.trim_start()[1..]);
    }
    let (name, rest) = text.split_at(text.find(|letter| !is_in_name(letter)).unwrap_or(text.len()));
    let (tails, rest) = rest.strip_prefix("::").map_or((vec![Vec::new()], rest), spelled_out);
    (tails.into_iter().map(|tail| [vec![name.to_owned()], tail].concat()).collect(), rest)
}

/// For each module, the others that it names. Handing on another's item with `pub use` counts.
fn imports(modules: &BTreeMap<Module, String>) -> BTreeMap<Module, BTreeSet<Module>> {
    let mut all = BTreeMap::new();
    for (module, code) in modules {
        let mut used = BTreeSet::new();
        for (at, _) in code.match_indices("::") {
            let before = code[..at].trim_end_matches(is_in_name);
            if before.ends_with("::") || before.len() == at {
                continue;
            }
            for path in spelled_out(&code[before.len()..]).0 {
                let mut target = module.clone();
                for part in path {
                    match part.as_str() {
                        "crate" => target.clear(),
                        "super" => _ = target.pop(),
                        "self" => {}
                        _ => target.push(part),
                    }
                }
                while !modules.contains_key(&target) && target.pop().is_some() {}
                if !target.is_empty() && target != *module {
                    used.insert(target);
                }
            }
        }
        all.insert(module.clone(), used);
    }
    all
}

/// The modules that lie on a circle of imports, or between two.
fn tangled(mut imports: BTreeMap<Module, BTreeSet<Module>>) -> Vec<String> {
    loop {
        let left = imports.clone();
        imports.retain(|module, used| {
            used.iter().any(|other| left.contains_key(other)) && left.values().any(|used| used.contains(module))
        });
        if imports.len() == left.len() {
            return left.keys().map(|module| module.join("::")).collect();
        }
    }
}

/// The modules whose code holds any of `words` whole.
fn knowing(modules: &BTreeMap<Module, String>, words: &[String]) -> Vec<String> {
    let holds = |code: &str, word: &String| {
        code.match_indices(word.as_str())
            .any(|(at, _)| !code[..at].ends_with(is_in_name) && !code[at + word.len()..].starts_with(is_in_name))
    };
    let found = modules.iter().filter(|(_, code)| words.iter().any(|word| holds(code, word)));
    found.map(|(module, _)| module.join("::")).collect()
}

#[test]
fn a_room_uses_only_those_below_it_and_only_ui_knows_egui() {
    let modules = modules();
    for (module, used) in imports(&modules) {
        let (room, allowed) = ROOMS.into_iter().find(|(room, _)| *room == module[0]).unwrap();
        for other in used {
            assert!(other[0] == room || allowed.contains(&other[0].as_str()), "{module:?} uses {other:?}");
        }
        assert!(
            room == "ui" || !["egui::", "eframe::"].iter().any(|name| modules[&module].contains(name)),
            "{module:?}"
        );
    }
}

#[test]
fn no_files_import_one_another_in_a_circle() {
    let mut modules = modules();
    assert_eq!(tangled(imports(&modules)), [""; 0]);

    // The test sees a circle when there is one, through braces and a re-export too.
    *modules.get_mut(&["rules", "ids"].map(String::from)[..]).unwrap() += "use super::{step::Step, Machine};";
    assert!(
        ["rules", "rules::ids", "rules::step"]
            .iter()
            .all(|name| tangled(imports(&modules)).contains(&name.to_string()))
    );
}

#[test]
fn few_files_can_change_the_whole_app() {
    let files = knowing(&modules(), &["&mut App", "impl App", "for App", "&mut Session"].map(String::from));
    assert!((1..=6).contains(&files.len()), "{files:?}");
}

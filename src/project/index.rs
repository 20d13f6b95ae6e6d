//! Every file of a project, by its path and by the id that its engine gave it.

use super::ids::FileId;
use super::value::Origin;
use crate::support::error::{Error, Result};
use crate::support::words::listed;
use crate::support::{files, limits, pool};
use index_vec::IndexVec;
use rustc_hash::FxHashMap;
use std::io::Read;
use std::path::{Path, PathBuf};

/// Unity reads only these, and fills the rest of a project's folder by itself.
const UNITY_FOLDERS: [&str; 3] = ["Assets", "Packages", "ProjectSettings"];
/// A folder with one of these is one that Godot ignores, or a copy of its cache.
const NOT_READ: [&str; 2] = [".gdignore", "uid_cache.bin"];
/// A file's id stands on its first lines.
const HEAD_BYTES: u64 = 400;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Engine {
    #[default]
    Unity,
    Godot,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Script,
    /// Godot has only scenes, which serve as prefabs too.
    Scene,
    Prefab,
    /// A ScriptableObject or a resource.
    Asset,
    Model,
    Other,
}

pub struct Index {
    pub root: PathBuf,
    pub engine: Engine,
    /// Whether the files lie in no project, so that a `res://` path tells only a file's name.
    pub is_loose: bool,
    paths: IndexVec<FileId, PathBuf>,
    kinds: IndexVec<FileId, FileKind>,
    by_path: FxHashMap<PathBuf, FileId>,
    by_id: FxHashMap<String, FileId>,
}

impl Engine {
    pub fn name(self) -> &'static str {
        match self {
            Self::Unity => "Unity",
            Self::Godot => "Godot",
        }
    }
}

impl FileKind {
    pub fn of(path: &Path) -> Self {
        match files::extension(path).as_str() {
            "cs" | "gd" => Self::Script,
            "unity" | "tscn" | "scn" | "escn" => Self::Scene,
            "prefab" => Self::Prefab,
            "asset" | "tres" | "res" | "meshlib" => Self::Asset,
            "fbx" | "obj" | "blend" | "dae" | "3ds" | "max" | "ma" | "mb" | "glb" | "gltf" => Self::Model,
            _ => Self::Other,
        }
    }

    pub fn holds_objects(self) -> bool {
        matches!(self, Self::Scene | Self::Prefab)
    }
}

fn engine_at(folder: &Path) -> Option<Engine> {
    if folder.join("project.godot").is_file() {
        return Some(Engine::Godot);
    }
    // A Godot game may have a folder called Assets too, at any depth.
    let is_unity = folder.join("Assets").is_dir()
        && (folder.join("ProjectSettings").is_dir()
            || !folder.ancestors().any(|above| above.join("project.godot").is_file()));
    is_unity.then_some(Engine::Unity)
}

/// The project that a file lies in. A folder may also be a project, or hold just one.
pub fn find_root(path: &Path) -> Option<PathBuf> {
    let path = path.canonicalize().ok()?;
    // Art packs bring their own Assets folders, so the one with the settings beside it comes first.
    let roots: Vec<&Path> = path.ancestors().filter(|root| is_project_of(root, &path)).collect();
    let has_settings = |root: &Path| root.join("ProjectSettings").is_dir() || root.join("project.godot").is_file();
    if let Some(root) = roots.iter().find(|root| has_settings(root)).or(roots.first()) {
        return Some(root.to_path_buf());
    }
    let mut inside = projects_in(&path);
    if inside.len() == 1 { inside.pop() } else { None }
}

/// Whether `root`, which is at or above `path`, is a project that it belongs to.
fn is_project_of(root: &Path, path: &Path) -> bool {
    match engine_at(root) {
        Some(Engine::Unity) => root == path || UNITY_FOLDERS.iter().any(|name| path.starts_with(root.join(name))),
        Some(Engine::Godot) => true,
        None => false,
    }
}

/// Those that lie one or two folders down.
fn projects_in(folder: &Path) -> Vec<PathBuf> {
    let mut projects = Vec::new();
    for inner in entries(folder).into_iter().filter(|inner| inner.is_dir()) {
        if engine_at(&inner).is_some() {
            projects.push(inner);
        } else {
            projects.extend(entries(&inner).into_iter().filter(|path| path.is_dir() && engine_at(path).is_some()));
        }
    }
    projects.sort();
    projects
}

/// Whether a folder is an engine's project or a part of one, or has scripts in it.
pub fn is_project(folder: &Path) -> bool {
    find_root(folder).is_some()
        || !projects_in(folder).is_empty()
        || entries(folder).iter().any(|path| FileKind::of(path) == FileKind::Script)
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect()
}

/// Whether the engine would read a file, or look into a folder.
fn is_read(entry: &walkdir::DirEntry, engine: Option<Engine>) -> bool {
    let name = entry.file_name().to_string_lossy();
    if entry.depth() == 0 {
        true
    } else if name.starts_with('.') || name.ends_with('~') {
        false
    } else if engine == Some(Engine::Unity) {
        entry.depth() > 1 || UNITY_FOLDERS.contains(&&*name)
    } else {
        !entry.file_type().is_dir() || !NOT_READ.iter().any(|sign| entry.path().join(sign).exists())
    }
}

fn walk(root: &Path, engine: Option<Engine>) -> Result<Vec<PathBuf>> {
    let walker = walkdir::WalkDir::new(root).follow_links(true).into_iter();
    let mut paths = Vec::new();
    for entry in walker.filter_entry(|entry| is_read(entry, engine)).flatten() {
        if entry.file_type().is_file() {
            paths.push(entry.into_path());
        }
        if paths.len() > limits::PROJECT_FILES {
            let cause = format!("This folder holds more files than the limit of {}", limits::PROJECT_FILES);
            return Err(Error::new(cause).cure("Open one project's own folder").in_file(root.display()));
        }
    }
    Ok(paths)
}

fn head(path: &Path) -> Option<String> {
    let mut bytes = Vec::new();
    std::fs::File::open(path).ok()?.take(HEAD_BYTES).read_to_end(&mut bytes).ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

/// The id that a file gives, and the file that it gives it to.
fn id_in(path: &Path) -> Option<(String, PathBuf)> {
    let extension = files::extension(path);
    let (start, owner) = match extension.as_str() {
        "meta" => ("guid:", path.with_extension("")),
        "uid" | "import" => ("uid://", path.with_extension("")),
        "tscn" | "tres" => ("uid://", path.to_owned()),
        _ => return None,
    };
    let head = head(path)?;
    // A scene's later lines give the ids of other files.
    let head = if owner == path { head.lines().next()? } else { &head };
    let id = head.split_once(start)?.1.trim_start().chars().take_while(char::is_ascii_alphanumeric);
    Some((id.collect(), owner))
}

impl Index {
    /// Of the project that the first of `given` lies in. Outside one, it has those and what lies beside the first.
    pub fn around(given: &[PathBuf]) -> Result<Self> {
        let mut paths = Vec::new();
        for path in given {
            paths.push(path.canonicalize().map_err(|cause| files::cannot("read", path, &cause))?);
        }
        let first = paths.first().cloned().unwrap_or_default();
        paths.retain(|path| path.is_file());
        let project = find_root(&first);
        if project.is_none() && !projects_in(&first).is_empty() {
            let names = projects_in(&first).iter().map(|inner| files::relative(inner, &first)).collect();
            let error = Error::new(format!("This folder holds several projects: {}", listed(names)));
            return Err(error.cure("Open one of them").in_file(first.display()));
        }
        let engine = project.as_deref().and_then(engine_at);
        let root = project.unwrap_or(if first.is_dir() { first.clone() } else { files::folder_of(&first).to_owned() });
        let is_godot_file = |path: &PathBuf| matches!(files::extension(path).as_str(), "gd" | "tscn");
        let is_godot_given = paths.iter().any(is_godot_file);
        if engine.is_some() || first.is_dir() {
            paths.extend(walk(&root, engine)?);
        } else {
            paths.extend(entries(&root).into_iter().filter(|path| path.is_file()));
        }
        let is_godot = is_godot_given || first.is_dir() && paths.iter().any(is_godot_file);
        let guessed = if is_godot { Engine::Godot } else { Engine::Unity };
        Ok(Self::of(root, engine.unwrap_or(guessed), engine.is_none(), paths))
    }

    fn of(root: PathBuf, engine: Engine, is_loose: bool, mut paths: Vec<PathBuf>) -> Self {
        paths.sort_unstable_by(|one, other| one.as_os_str().cmp(other.as_os_str()));
        paths.dedup();
        let ids = pool::map(paths.len(), |position| id_in(&paths[position]));
        let mut index = Self {
            root,
            engine,
            is_loose,
            paths: IndexVec::new(),
            kinds: IndexVec::new(),
            by_path: FxHashMap::default(),
            by_id: FxHashMap::default(),
        };
        for path in paths {
            if !matches!(files::extension(&path).as_str(), "meta" | "uid" | "import") {
                index.add(path);
            }
        }
        let mut shared_ids = Vec::new();
        for (id, owner) in ids.into_iter().flatten() {
            // A model or a picture that is absent is still known by name, so that a message can give it.
            let file = index.find(&owner).unwrap_or_else(|| index.add(owner));
            if *index.by_id.entry(id.clone()).or_insert(file) != file && engine == Engine::Godot {
                shared_ids.push(id);
            }
        }
        // A file that was copied outside the editor keeps its `uid`. The path that Godot saves beside it then tells.
        index.by_id.retain(|id, _| !shared_ids.contains(id));
        index
    }

    fn add(&mut self, path: PathBuf) -> FileId {
        self.kinds.push(FileKind::of(&path));
        self.by_path.insert(path.clone(), self.paths.next_idx());
        self.paths.push(path)
    }

    fn find(&self, path: &Path) -> Option<FileId> {
        match self.by_path.get(path) {
            Some(file) => Some(*file),
            None if self.is_loose => self.paths.position(|other| other.file_name() == path.file_name()),
            None => None,
        }
    }

    pub fn files(&self) -> impl Iterator<Item = FileId> + use<> {
        (0..self.paths.len()).map(FileId::new)
    }

    pub fn path(&self, file: FileId) -> &Path {
        &self.paths[file]
    }

    pub fn kind(&self, file: FileId) -> FileKind {
        self.kinds[file]
    }

    /// By any spelling of its path.
    pub fn file(&self, path: &Path) -> Result<FileId> {
        let real = path.canonicalize().map_err(|cause| files::cannot("read", path, &cause))?;
        let outside = || Error::new("This file is not in the project").cure("Name one that is").in_file(path.display());
        self.by_path.get(&real).copied().ok_or_else(outside)
    }

    /// By its path from the project's root.
    pub fn file_at(&self, path: &str) -> Option<FileId> {
        self.find(&self.root.join(path))
    }

    pub fn with_guid(&self, guid: &str) -> Option<FileId> {
        self.by_id.get(guid).copied()
    }

    /// A `uid://`, a `res://` path, or a path from the folder of the file that gives it.
    pub fn resource(&self, name: &str, from: FileId) -> Option<FileId> {
        if let Some(uid) = name.strip_prefix("uid://") {
            return self.with_guid(uid);
        }
        let path = match name.strip_prefix("res://") {
            Some(rest) => self.root.join(rest),
            None => files::folder_of(self.path(from)).join(name),
        };
        // Windows and macOS find a file whose name differs in case, so games made there rely on it.
        let is_alike = |other: &PathBuf| other.as_os_str().eq_ignore_ascii_case(&path);
        self.find(&path).or_else(|| self.find(&path.canonicalize().ok()?)).or_else(|| self.paths.position(is_alike))
    }

    /// From the project's root, with forward slashes.
    pub fn name(&self, file: FileId) -> String {
        let path = self.path(file);
        let inside = path.strip_prefix(&self.root).unwrap_or(path.file_name().map_or(path, Path::new));
        let parts: Vec<_> = inside.iter().map(|part| part.to_string_lossy()).collect();
        parts.join("/")
    }

    pub fn stem(&self, file: FileId) -> String {
        files::stem(self.path(file))
    }

    /// "Assets/Guard.prefab, line 41".
    pub fn place(&self, origin: Origin) -> String {
        format!("{}, line {}", self.name(origin.file), origin.line)
    }
}

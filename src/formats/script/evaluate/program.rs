//! The classes that an enemy's code comes to, each loaded when it is first named.

pub use super::ids::ClassId;
use crate::formats::script::engine::tables;
use crate::formats::script::language::file::File;
use crate::formats::script::language::syntax::{Class, Enum, Expression, Field, Method, bare};
use crate::formats::script::library::Library;
use crate::project::FileId;
use crate::support::error::{Error, Result};
use crate::support::words::snake_case;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use std::rc::Rc;
use std::sync::Arc;

/// The class that holds it, and its position there.
pub type EnumId = (ClassId, usize);
/// A class and those that it extends, nearest first.
pub type Lineage = Rc<[ClassId]>;

const MOST_BASES: usize = 24;

/// What a class declares under some name.
#[derive(Clone)]
pub enum Declared {
    Field(ClassId, Rc<Field>),
    Methods(ClassId, Vec<Arc<Method>>),
}

pub struct Program<'a> {
    pub library: &'a Library,
    /// The scripts that have been loaded. A line's first number is a position in these.
    pub files: Vec<(File, Option<FileId>)>,
    /// The class of the enemy's own script.
    pub main: Option<ClassId>,
    /// Why each script that was needed could not be read.
    pub unread: Vec<Error>,
    classes: index_vec::IndexVec<ClassId, Arc<Class>>,
    members: index_vec::IndexVec<ClassId, FxHashMap<SmolStr, Declared>>,
    /// The first class of each script is the one that the engine makes of it.
    loaded: FxHashMap<FileId, Vec<ClassId>>,
    engine: FxHashMap<SmolStr, ClassId>,
    named: FxHashMap<(usize, SmolStr), Option<ClassId>>,
    lineages: FxHashMap<ClassId, Lineage>,
}

impl std::ops::Index<ClassId> for Program<'_> {
    type Output = Arc<Class>;

    fn index(&self, class: ClassId) -> &Arc<Class> {
        &self.classes[class]
    }
}

impl<'a> Program<'a> {
    pub fn new(library: &'a Library, is_flat: bool) -> Self {
        let mut program = Self {
            library,
            files: Vec::new(),
            main: None,
            unread: Vec::new(),
            classes: index_vec::IndexVec::new(),
            members: index_vec::IndexVec::new(),
            loaded: FxHashMap::default(),
            engine: FxHashMap::default(),
            named: FxHashMap::default(),
            lineages: FxHashMap::default(),
        };
        for class in tables::classes(library.is_godot()) {
            let id = program.add(class.clone());
            program.engine.insert(class.name.as_str().into(), id);
        }
        // What stands for both a 2D and a 3D node extends whichever this game has.
        let spatial = program.engine_class(if is_flat { "Node2D" } else { "Node3D" });
        program.engine.extend(spatial.map(|class| ("LabSpatial".into(), class)));
        program.engine.extend(
            program
                .engine_class("Limits")
                .into_iter()
                .flat_map(|class| ["float", "int", "double"].map(|name| (name.into(), class))),
        );
        program.engine.extend(program.engine_class("String").map(|class| ("string".into(), class)));
        program
    }

    fn add(&mut self, class: Arc<Class>) -> ClassId {
        let (id, mut members) = (self.classes.next_idx(), FxHashMap::default());
        for field in &class.fields {
            members.insert(SmolStr::new(&field.name), Declared::Field(id, Rc::new(field.clone())));
        }
        for method in &class.methods {
            // Godot calls `_Ready` in C# where it calls `_ready` in GDScript.
            let is_callback =
                self.library.is_godot() && method.name.starts_with('_') && method.name.contains(char::is_uppercase);
            let alias = is_callback.then(|| format!("_{}", snake_case(&method.name)));
            for name in [method.name.clone()].into_iter().chain(alias) {
                if let Declared::Methods(_, all) =
                    members.entry(name.into()).or_insert(Declared::Methods(id, Vec::new()))
                {
                    all.push(method.clone());
                }
            }
        }
        self.members.push(members);
        self.classes.push(class)
    }

    /// `edit` may change the main class before it is taken in.
    pub fn take_in(
        &mut self,
        file: File,
        id: Option<FileId>,
        edit: &mut dyn FnMut(&mut Class),
    ) -> Result<Vec<ClassId>> {
        let mut classes = file.classes(self.files.len())?;
        let main = file.main_class(&classes).unwrap_or(0);
        classes[..=main].rotate_right(1);
        edit(&mut classes[0]);
        let ids: Vec<ClassId> = classes.into_iter().map(|class| self.add(Arc::new(class))).collect();
        self.files.push((file, id));
        self.loaded.extend(id.map(|id| (id, ids.clone())));
        Ok(ids)
    }

    /// None, for a script that does not parse.
    pub fn classes_in(&mut self, script: FileId) -> Vec<ClassId> {
        if let Some(known) = self.loaded.get(&script) {
            return known.clone();
        }
        let classes = match self.replacement(&self.library.name(script)) {
            Some(class) => Ok(vec![class]),
            None => self.library.file(script).and_then(|file| self.take_in(file, Some(script), &mut |_| {})),
        };
        let classes = classes.map_err(|error| self.unread.push(error)).unwrap_or_default();
        self.loaded.insert(script, classes.clone());
        classes
    }

    /// The table's own class for an add-on's script, which is read in place of its source.
    pub fn replacement(&self, path: &str) -> Option<ClassId> {
        let replaces =
            |field: &Field| matches!(&field.initial, Some(Expression::Text(end)) if format!("/{path}").ends_with(end));
        let is_it =
            |id: &&ClassId| self[**id].fields.iter().any(|field| field.name == "lab_replaces" && replaces(field));
        self.engine.values().find(is_it).copied()
    }

    pub fn is_engine(&self, class: ClassId) -> bool {
        self[class].file == tables::FILE
    }

    pub fn engine_class(&self, name: &str) -> Option<ClassId> {
        self.engine.get(name).copied()
    }

    /// Those in the same file.
    pub fn neighbours(&self, class: ClassId) -> Vec<ClassId> {
        let file = self[class].file;
        self.classes.indices().filter(|other| self[*other].file == file && file != tables::FILE).collect()
    }

    /// The class that a name or a path stands for, where `from` is written.
    pub fn class_named(&mut self, name: &str, from: ClassId) -> Option<ClassId> {
        let key = (self[from].file, SmolStr::new(name));
        if let Some(known) = self.named.get(&key) {
            return *known;
        }
        let is_path = name.ends_with(".gd") || name.starts_with("uid://");
        let plain = if is_path { name } else { bare(name) };
        let mut found = self.neighbours(from).into_iter().find(|class| self[*class].name == plain && !plain.is_empty());
        if found.is_none()
            && let Some(script) = self.script_named(plain, from)
        {
            let classes = self.classes_in(script);
            found = classes.iter().find(|class| is_path || self[**class].name == plain).copied();
        }
        let found = found.or_else(|| self.engine_class(plain));
        self.named.insert(key, found);
        found
    }

    pub fn script_named(&self, name: &str, from: ClassId) -> Option<FileId> {
        self.library.script_called(name, self.files.get(self[from].file)?.1?)
    }

    /// An enum that is declared beside the class or one of its bases, or else anywhere.
    pub fn enum_named(&mut self, name: &str, from: ClassId) -> Option<EnumId> {
        let mut holders: Vec<ClassId> = Vec::new();
        for &class in self.lineage(from).iter() {
            holders.extend([class].into_iter().chain(self.neighbours(class)));
        }
        let find = |program: &Self, holders: &[ClassId]| {
            let position = |holder: ClassId| program[holder].enums.iter().position(|known| known.name == name);
            holders.iter().find_map(|holder| Some((*holder, position(*holder)?)))
        };
        find(self, &holders).or_else(|| {
            let elsewhere = self.script_named(name, from).map(|script| self.classes_in(script)).unwrap_or_default();
            find(self, &[elsewhere, Vec::from_iter(self.engine_class(""))].concat())
        })
    }

    pub fn enumeration(&self, (class, position): EnumId) -> &Enum {
        &self[class].enums[position]
    }

    pub fn lineage(&mut self, class: ClassId) -> Lineage {
        if let Some(known) = self.lineages.get(&class) {
            return known.clone();
        }
        let mut lineage = vec![class];
        while let Some(&last) = lineage.last().filter(|_| lineage.len() < MOST_BASES) {
            let name = self[last].base.clone();
            let base = self.class_named(&name, last).filter(|_| !name.is_empty());
            match base.filter(|base| !lineage.contains(base)) {
                Some(base) => lineage.push(base),
                None => break,
            }
        }
        self.lineages.entry(class).or_insert(lineage.into()).clone()
    }

    /// What the nearest class that has that name declares. Godot's C# spells the engine's names in its own way.
    pub fn declared(&self, lineage: &[ClassId], name: &str) -> Option<Declared> {
        let find = |name: &str, of_engine: bool| {
            let classes = lineage.iter().filter(|class| !of_engine || self.is_engine(**class));
            classes.into_iter().find_map(|class| self.members[*class].get(name)).cloned()
        };
        find(name, false).or_else(|| {
            let (verb, rest) = name.split_at(name.find(' ').map_or(0, |space| space + 1));
            (self.library.is_godot() && rest.contains(char::is_uppercase)).then_some(())?;
            let snake =
                snake_case(rest).replace("2_d", "_2d").replace("3_d", "_3d").replace("2d", "_2d").replace("3d", "_3d");
            let snake = format!("{verb}{}{}", if rest.starts_with('_') { "_" } else { "" }, snake.replace("__", "_"));
            find(&snake, true).or_else(|| find(&snake.to_uppercase(), true))
        })
    }

    /// Every method of that name, nearest first.
    pub fn overloads(&self, lineage: &[ClassId], name: &str) -> Vec<(ClassId, Arc<Method>)> {
        let mut all = Vec::new();
        for class in lineage {
            if let Some(Declared::Methods(class, methods)) = self.declared(&[*class], name) {
                all.extend(methods.into_iter().map(|method| (class, method)));
            }
        }
        all
    }

    /// Whether one of them is called so, or has an interface that is.
    pub fn is_a(&self, lineage: &[ClassId], name: &str) -> bool {
        lineage.iter().any(|class| {
            let Class { name: own_name, base, interfaces, .. } = &*self[*class];
            own_name == name || [base].into_iter().chain(interfaces).any(|other| bare(other) == name)
        })
    }
}

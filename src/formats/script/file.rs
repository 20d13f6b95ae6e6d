//! A script's file, and the other classes that it needs.

use super::calls::PLAYER;
use super::syntax::{Class, Expression, all_expressions};
use super::value::mentions;
use super::{csharp, gdscript};
use crate::support::error::Result;
use crate::support::text::Text;
use crate::support::{files, limits};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

#[derive(Clone)]
pub struct File {
    pub path: PathBuf,
    pub text: String,
}

impl File {
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = files::read(path, limits::SCRIPT_BYTES)?;
        Ok(Self {
            path: path.to_owned(),
            text: Text::decode(&bytes).map_err(|error| error.in_file(path.display()))?.content,
        })
    }

    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// `position` is the file's among those that are read together.
    pub fn classes(&self, position: usize) -> Result<Vec<Class>> {
        let lowered = match files::extension(&self.path).as_str() {
            "gd" => gdscript::lower(&self.text, position, &files::stem(&self.path)),
            _ => csharp::lower(&self.text, position),
        };
        lowered.map_err(|error| error.in_file(self.path.display()))
    }

    /// Which of its classes the engine makes of it.
    pub fn main_class(&self, classes: &[Class]) -> Option<usize> {
        let stem = files::stem(&self.path);
        let named = (0..classes.len()).filter(|position| !classes[*position].name.is_empty());
        named.min_by_key(|position| (classes[*position].name != stem, classes[*position].base.is_empty()))
    }
}

/// Of the sensors and settings that a class holds or calls.
pub fn parts_named(class: &Class) -> BTreeSet<&str> {
    let mut names: BTreeSet<&str> = class.fields.iter().map(|field| field.type_name.as_str()).collect();
    for expression in class.methods.iter().flat_map(|method| all_expressions(&method.body)) {
        if let Expression::Name(name) = expression
            && name.starts_with(char::is_uppercase)
        {
            names.insert(name);
        }
    }
    let words = "sight vision view sens detect fov eye state stat data config patrol";
    names.retain(|name| mentions(name, words) && !mentions(name, PLAYER));
    names
}

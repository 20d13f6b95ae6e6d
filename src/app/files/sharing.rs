//! Which other stages a save would change, through the preset files that they share with the open one.

use super::store::Files;
use crate::support::text::Text;
use crate::support::{files, ron_text};
use crate::world::stage::Stage;
use crate::world::stage::native::StageFile;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sharing {
    /// The changed presets that others use, each by its key and its file.
    pub presets: Vec<(String, PathBuf)>,
    pub stages: BTreeSet<PathBuf>,
}

fn uses(stage: &Path, preset: &Path) -> bool {
    let name = preset.file_name().unwrap_or_default().to_string_lossy();
    let text = Text::at(stage).filter(|text| text.content.contains(&*name));
    let file = text.and_then(|text| ron_text::read::<StageFile, _>(&text.content, Ok).ok());
    let is_it = |key: &str| files::are_same(&files::folder_of(stage).join(key.replace('\\', "/")), preset);
    file.is_some_and(|file| file.named_presets().any(is_it))
}

impl Sharing {
    /// For saving `stage` at `path`. Stages are looked for beside it, beside its presets, and among the `recent` files.
    pub fn of(open: &Files, stage: &Stage, path: &Path, recent: &[PathBuf]) -> Self {
        let mut sharing = Self::default();
        for (key, file) in open.changed_presets(stage) {
            let folders = BTreeSet::from([path, file, open.path.as_deref().unwrap_or(path)].map(files::folder_of));
            let beside = folders.into_iter().flat_map(|folder| folder.read_dir().into_iter().flatten().flatten());
            let others = beside.map(|entry| entry.path()).chain(recent.iter().cloned());
            let users: Vec<PathBuf> = others
                .filter(|other| files::extension(other) == "ron" && !files::are_same(other, path) && uses(other, file))
                .collect();
            sharing.presets.extend((!users.is_empty()).then(|| (key.clone(), file.clone())));
            sharing.stages.extend(users.iter().map(|user| files::absolute(user)));
        }
        sharing
    }
}

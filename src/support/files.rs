//! Reading with a size limit, and writing so that a failure never harms the old file.

use super::error::{Error, Result};
use std::fs::{
    File, {self},
};
use std::io::{
    BufWriter, ErrorKind, Read, Write, {self},
};
use std::path::{Component, Path, PathBuf};
use tempfile::NamedTempFile;

pub fn open(path: &Path, limit: u64) -> Result<File> {
    let metadata = fs::metadata(path).map_err(|cause| cannot("read", path, &cause))?;
    if metadata.is_dir() {
        return Err(Error::new("This is a folder").cure("Choose a file inside it").in_file(path.display()));
    }
    if metadata.len() > limit {
        return Err(too_large(limit).in_file(path.display()));
    }
    File::open(path).map_err(|cause| cannot("read", path, &cause))
}

pub fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    // A pipe or a device has no length to check beforehand.
    open(path, limit)?.take(limit + 1).read_to_end(&mut bytes).map_err(|cause| cannot("read", path, &cause))?;
    if bytes.len() as u64 > limit { Err(too_large(limit).in_file(path.display())) } else { Ok(bytes) }
}

pub fn too_large(limit: u64) -> Error {
    let size = if limit >= 1 << 30 { format!("{} GiB", limit >> 30) } else { format!("{} MiB", limit >> 20) };
    Error::new(format!("This is larger than the limit of {size}"))
        .cure("Cut it down, or check that it is the right file")
}

pub fn cannot(verb: &str, path: &Path, cause: &io::Error) -> Error {
    let cure = match cause.kind() {
        ErrorKind::NotFound if verb == "read" => "Check the spelling of the path",
        ErrorKind::NotFound => "Make the folder first, or choose another",
        ErrorKind::StorageFull => "Free some space, or choose another disk",
        ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => "Check its permissions, or choose another place",
        _ => "Check the path and try again",
    };
    let cause = cause.to_string();
    let cause = cause.split(" (os error").next().unwrap_or_default();
    Error::new(format!("Cannot {verb} this file: {cause}")).cure(cure).in_file(path.display())
}

/// A file being written. It takes the place of the old one only in [`Saving::finish`].
pub struct Saving {
    path: PathBuf,
    writer: BufWriter<File>,
    /// `None` for a device or a pipe, which cannot be replaced and is written directly.
    draft: Option<NamedTempFile>,
}

impl Saving {
    pub fn start(path: &Path) -> Result<Self> {
        Self::try_start(path).map_err(|cause| cannot("write", path, &cause))
    }

    fn try_start(path: &Path) -> io::Result<Self> {
        let old = fs::metadata(path).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            let writer = BufWriter::new(File::options().write(true).open(path)?);
            return Ok(Self { path: path.to_owned(), writer, draft: None });
        }
        if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
            return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
        }
        // Through a link, so that the link survives.
        let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let draft = tempfile::Builder::new()
            .prefix(".chaselab-")
            .make_in(folder_of(&path), |draft| File::options().write(true).create_new(true).open(draft))?;
        if let Some(old) = old {
            draft.as_file().set_permissions(old.permissions())?;
        }
        Ok(Self { path, writer: BufWriter::new(draft.as_file().try_clone()?), draft: Some(draft) })
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.writer.write_all(bytes).map_err(|cause| cannot("write", &self.path, &cause))
    }

    pub fn finish(mut self) -> Result<()> {
        let failed = |cause: io::Error| cannot("write", &self.path, &cause);
        self.writer.flush().map_err(failed)?;
        drop(self.writer);
        if let Some(draft) = self.draft {
            draft.as_file().sync_all().map_err(failed)?;
            draft.persist(&self.path).map_err(|failure| failed(failure.error))?;
        }
        Ok(())
    }
}

pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    let mut saving = Saving::start(path)?;
    saving.write(bytes.as_ref())?;
    saving.finish()
}

/// Copies a file that is about to be replaced to `NAME.bak`, or `NAME.2.bak` and so on. No earlier copy is lost.
pub fn set_aside(path: &Path) -> Result<()> {
    let bytes = fs::read(path).map_err(|cause| cannot("read", path, &cause))?;
    let mut copy = path.with_added_extension("bak");
    for count in 2.. {
        match fs::read(&copy) {
            Ok(kept) if kept == bytes => return Ok(()),
            Ok(_) => copy = path.with_added_extension(format!("{count}.bak")),
            Err(_) => break,
        }
    }
    write(&copy, bytes)
}

pub fn make_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).map_err(|cause| cannot("write", path, &cause))
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// In lower case, without the dot.
pub fn extension(path: &Path) -> String {
    path.extension().map(|extension| extension.to_string_lossy().to_lowercase()).unwrap_or_default()
}

pub fn stem(path: &Path) -> String {
    path.file_stem().map(|stem| stem.to_string_lossy().into_owned()).unwrap_or_default()
}

/// One spelling for a file, whether or not it exists yet.
pub fn absolute(path: &Path) -> PathBuf {
    let in_folder = || Some(fs::canonicalize(folder_of(path)).ok()?.join(path.file_name()?));
    in_folder().or_else(|| std::path::absolute(path).ok()).unwrap_or_else(|| path.to_owned())
}

/// How a file in `folder` names `target`, with forward slashes so that it works on every system.
pub fn relative(target: &Path, folder: &Path) -> String {
    let target = absolute(target);
    let inside = absolute(&folder.join("x"));
    let folder = folder_of(&inside);
    let shared = target.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
    if shared == 0 {
        return target.display().to_string();
    }
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    let parts: Vec<_> =
        up.chain(target.components().skip(shared)).map(|part| part.as_os_str().to_string_lossy()).collect();
    parts.join("/")
}

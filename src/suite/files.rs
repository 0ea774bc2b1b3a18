//! Finds lemma files, and writes output files safely.

use std::collections::HashSet;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::base::Diagnostic;

type Found = Result<PathBuf, (String, Diagnostic)>;

fn is_yaml(path: &Path) -> bool {
    path.extension().is_some_and(|ending| {
        ending.eq_ignore_ascii_case("yaml") || ending.eq_ignore_ascii_case("yml")
    })
}

/// The files named, and the YAML files under the folders named, each once and in order. Hidden ones are left out.
pub fn discover(paths: &[PathBuf]) -> Vec<Found> {
    let mut found = Vec::new();
    let mut seen = HashSet::new();
    let mut waiting: Vec<PathBuf> = paths.iter().rev().cloned().collect();
    while let Some(path) = waiting.pop() {
        let mut refuse = |error: io::Error, help: &str| {
            let name = path.display().to_string();
            found.push(Err((
                name.clone(),
                Diagnostic::new(format!("cannot read {name}: {error}")).help(help),
            )));
        };
        match fs::metadata(&path) {
            Err(error) => refuse(
                error,
                "check the path; `mexcheck new NAME` writes a first lemma file",
            ),
            Ok(_) if !seen.insert(path.canonicalize().unwrap_or(path.clone())) => {}
            Ok(metadata) if !metadata.is_dir() => found.push(Ok(path)),
            Ok(_) => match fs::read_dir(&path).and_then(|entries| {
                entries
                    .map(|entry| Ok(entry?.path()))
                    .collect::<io::Result<Vec<_>>>()
            }) {
                Err(error) => refuse(error, "check the folder's permissions"),
                Ok(mut entries) => {
                    let is_hidden = |entry: &Path| {
                        entry
                            .file_name()
                            .is_some_and(|name| name.to_string_lossy().starts_with('.'))
                    };
                    // A pipe or a device would block the run.
                    entries.retain(|entry| {
                        !is_hidden(entry)
                            && (entry.is_dir()
                                || is_yaml(entry) && (entry.is_file() || !entry.exists()))
                    });
                    entries.sort();
                    waiting.extend(entries.into_iter().rev());
                }
            },
        }
    }
    found
}

fn cannot_write(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::new(format!("cannot write {}: {error}", path.display()))
        .help("check that its folder exists, is writable and has room")
}

/// A temporary file with these contents, in the folder of `target`. It is deleted unless it is persisted.
fn draft_beside(target: &Path, contents: &[u8]) -> io::Result<NamedTempFile> {
    let folder = target
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."));
    fs::metadata(folder)?;
    let mut draft =
        tempfile::Builder::new().make_in(folder, |temporary| fs::File::create_new(temporary))?;
    draft.as_file_mut().write_all(contents)?;
    Ok(draft)
}

/// Writes a file whole or not at all: to a temporary file beside it, which then takes its place.
pub fn write_whole(path: &Path, contents: &[u8]) -> Result<(), Diagnostic> {
    let write = || {
        let target = path.canonicalize().unwrap_or(path.to_owned());
        let existing = fs::metadata(path).ok();
        if existing
            .as_ref()
            .is_some_and(|metadata| !metadata.is_file())
        {
            return fs::write(path, contents);
        }
        let draft = draft_beside(&target, contents)?;
        if let Some(metadata) = existing {
            draft.as_file().set_permissions(metadata.permissions())?;
        }
        draft.persist(&target)?;
        Ok(())
    };
    write().map_err(|error| cannot_write(path, &error))
}

/// As `write_whole`, but it never replaces a file.
pub fn write_new(path: &Path, contents: &[u8]) -> Result<(), Diagnostic> {
    if path.symlink_metadata().is_ok() {
        let message = format!("{} already exists", path.display());
        return Err(Diagnostic::new(message).help("choose another name"));
    }
    draft_beside(path, contents)
        .and_then(|draft| draft.persist_noclobber(path).map_err(io::Error::from))
        .map(drop)
        .map_err(|error| cannot_write(path, &error))
}

/// Makes the folders that `path` needs, and takes them away again if it then cannot be written.
pub fn with_folders_of(
    path: &Path,
    write: impl FnOnce() -> Result<(), Diagnostic>,
) -> Result<(), Diagnostic> {
    let folder = path.parent().unwrap_or(path);
    let missing: Vec<&Path> = folder
        .ancestors()
        .take_while(|folder| !folder.exists())
        .collect();
    let written = fs::create_dir_all(folder)
        .map_err(|error| cannot_write(path, &error))
        .and_then(|()| write());
    if written.is_err() {
        for folder in missing {
            let _ = fs::remove_dir(folder);
        }
    }
    written
}

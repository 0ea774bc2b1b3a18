//! `check --watch`: waits until a lemma file, or one that it imports, is saved.
//!
//! Folders are watched and not files, since many editors save by renaming. An event only prompts a look: what counts
//! is whether the contents have changed.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

use crate::base::{Diagnostic, with_stack};
use crate::file::paths_read_by;
use crate::suite::discover;

/// A save may be several events. It is over once none has come for this long.
const QUIET: Duration = Duration::from_millis(150);

/// The contents of a file and of its imports. `None` is a file that cannot be read.
type Contents = Vec<(PathBuf, Option<Vec<u8>>)>;

pub struct Watch {
    roots: Vec<PathBuf>,
    watcher: RecommendedWatcher,
    events: Receiver<()>,
    seen: BTreeMap<PathBuf, Contents>,
}

fn contents(path: &Path) -> Option<Vec<u8>> {
    path.is_file().then(|| std::fs::read(path).ok())?
}

fn cannot_watch(error: notify::Error) -> Diagnostic {
    Diagnostic::new(format!("cannot watch for changes: {error}")).help("leave out --watch")
}

impl Watch {
    pub fn new(roots: &[PathBuf]) -> Result<Watch, Diagnostic> {
        let (sender, events) = mpsc::channel();
        let on_event = move |event: notify::Result<Event>| {
            // Reading a file is an event too.
            if !event.is_ok_and(|event| event.kind.is_access()) {
                let _ = sender.send(());
            }
        };
        let mut watcher = notify::recommended_watcher(on_event).map_err(cannot_watch)?;
        for root in roots.iter().filter(|root| root.is_dir()) {
            watcher
                .watch(root, RecursiveMode::Recursive)
                .map_err(cannot_watch)?;
        }
        let mut watch = Watch {
            roots: roots.to_vec(),
            watcher,
            events,
            seen: BTreeMap::new(),
        };
        watch.changed_files();
        Ok(watch)
    }

    fn changed_files(&mut self) -> Vec<PathBuf> {
        let files = discover(&self.roots)
            .into_iter()
            .map(|found| found.unwrap_or_else(|(path, _)| path.into()));
        let mut before = std::mem::take(&mut self.seen);
        let mut changed = Vec::new();
        for file in files {
            let is_current =
                |known: &Contents| known.iter().all(|(path, bytes)| contents(path) == *bytes);
            let known = before.remove(&file).filter(is_current).unwrap_or_else(|| {
                changed.push(file.clone());
                with_stack(|| paths_read_by(&file))
                    .into_iter()
                    .map(|path| (path.clone(), contents(&path)))
                    .collect()
            });
            self.seen.insert(file, known);
        }
        self.watch_folders_of(&changed);
        changed
    }

    fn watch_folders_of(&mut self, files: &[PathBuf]) {
        let paths = files
            .iter()
            .flat_map(|file| &self.seen[file])
            .map(|(path, _)| path);
        let targets = paths.filter_map(|path| {
            path.canonicalize()
                .or_else(|_| std::path::absolute(path))
                .ok()
        });
        let folders: BTreeSet<PathBuf> = targets
            .filter_map(|path| Some(path.parent()?.to_owned()))
            .collect();
        let roots: Vec<PathBuf> = self
            .roots
            .iter()
            .filter_map(|root| root.canonicalize().ok())
            .collect();
        for folder in folders
            .iter()
            .filter(|folder| !roots.iter().any(|root| folder.starts_with(root)))
        {
            // A folder that is missing is reported as a missing import.
            let _ = self.watcher.watch(folder, RecursiveMode::NonRecursive);
        }
    }

    /// The files to check again, or `None` after Ctrl-C.
    pub fn wait(&mut self, interrupted: &AtomicBool) -> Option<Vec<PathBuf>> {
        let mut has_event = false;
        while !interrupted.load(Ordering::Relaxed) {
            if self.events.recv_timeout(QUIET).is_ok() {
                has_event = true;
            } else if std::mem::take(&mut has_event)
                && let changed = self.changed_files()
                && !changed.is_empty()
            {
                return Some(changed);
            }
        }
        None
    }
}

//! `check --watch`: waits until a lemma file, or one that it imports, is saved or removed.
//!
//! What counts is whether the contents have changed. An event in a watched folder prompts a look, and so does the
//! clock, since no event tells of a folder that is made anew, of a link's target, or of an import from elsewhere.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::sleep;
use std::time::{Duration, Instant};

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

use crate::base::{limits, with_stack};
use crate::file::paths_read_by;
use crate::suite::discover;

/// A save may take several steps, and gets this long to finish.
const SAVING_TIME: Duration = Duration::from_millis(150);
const LONGEST_BETWEEN_LOOKS: Duration = Duration::from_millis(500);

/// The contents of a file and of its imports. `None` is a file that cannot be read.
type Contents = Vec<(PathBuf, Option<Vec<u8>>)>;

pub struct Watch {
    roots: Vec<PathBuf>,
    /// Events end when it is dropped. If the system grants none, the clock is enough.
    _watcher: Option<RecommendedWatcher>,
    has_event: Arc<AtomicBool>,
    seen: BTreeMap<PathBuf, Contents>,
}

fn contents(path: &Path) -> Option<Vec<u8>> {
    let file = path.is_file().then(|| File::open(path).ok())??;
    let mut bytes = Vec::new();
    let read = file.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes);
    read.is_ok().then_some(bytes)
}

fn watcher(roots: &[PathBuf], has_event: Arc<AtomicBool>) -> notify::Result<RecommendedWatcher> {
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
        // Reading a file is an event too.
        if !event.is_ok_and(|event| event.kind.is_access()) {
            has_event.store(true, Ordering::Relaxed);
        }
    })?;
    for root in roots.iter().filter(|root| root.is_dir()) {
        watcher.watch(root, RecursiveMode::Recursive)?;
    }
    Ok(watcher)
}

impl Watch {
    pub fn new(roots: &[PathBuf]) -> Watch {
        let has_event = Arc::<AtomicBool>::default();
        let mut watch = Watch {
            roots: roots.to_vec(),
            _watcher: watcher(roots, has_event.clone()).ok(),
            has_event,
            seen: BTreeMap::new(),
        };
        watch.changed_files();
        watch
    }

    /// The files that are new, different or gone since the last look.
    fn changed_files(&mut self) -> BTreeSet<PathBuf> {
        // A path that is missing may be named twice.
        let files: BTreeSet<PathBuf> = discover(&self.roots)
            .into_iter()
            .map(|found| found.unwrap_or_else(|(path, _)| path.into()))
            .collect();
        let mut before = std::mem::take(&mut self.seen);
        let mut changed = BTreeSet::new();
        for file in files {
            let is_current =
                |known: &Contents| known.iter().all(|(path, bytes)| contents(path) == *bytes);
            let known = before.remove(&file).filter(is_current).unwrap_or_else(|| {
                changed.insert(file.clone());
                with_stack(|| paths_read_by(&file))
                    .into_iter()
                    .map(|path| (path.clone(), contents(&path)))
                    .collect()
            });
            self.seen.insert(file, known);
        }
        changed.extend(before.into_keys());
        changed
    }

    /// The files that have changed, or `None` after Ctrl-C.
    pub fn wait(&mut self, interrupted: &AtomicBool) -> Option<BTreeSet<PathBuf>> {
        let mut last_look = Instant::now();
        while !interrupted.load(Ordering::Relaxed) {
            sleep(SAVING_TIME);
            let has_event = self.has_event.swap(false, Ordering::Relaxed);
            if !has_event && last_look.elapsed() < LONGEST_BETWEEN_LOOKS {
                continue;
            }
            let mut changed = self.changed_files();
            if !changed.is_empty() {
                sleep(SAVING_TIME);
                changed.extend(self.changed_files());
                return Some(changed);
            }
            last_look = Instant::now();
        }
        None
    }
}

//! The files that the page holds, as a host for the commands.

use std::any::Any;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io;
use std::path::{Component, Path, PathBuf};

use serde::Deserialize;

use crate::base::width::saturated;
use crate::base::{Diagnostic, Limits};
use crate::commands::{Host, Query};
use crate::eval::Environment;
use crate::file::{Basis, Disk, ImportCache};
use crate::library::library;

/// The bytes of each file, by its name.
pub type Texts = BTreeMap<String, Vec<u8>>;

/// The path, with each `.` and `..` worked out.
fn plain(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => drop(plain.pop()),
            Component::Normal(name) => plain.push(name),
            Component::Prefix(_) | Component::RootDir | Component::CurDir => {}
        }
    }
    plain
}

impl Disk for Texts {
    fn read(&self, path: &Path, most: u64) -> io::Result<Vec<u8>> {
        let name = self.identity(path).ok_or(io::ErrorKind::NotFound)?;
        let bytes = &self[&*name.to_string_lossy()];
        Ok(bytes[..bytes.len().min(saturated(most))].to_vec())
    }

    /// A browser does not tell a file's folder, so a file that was opened by its bare name serves for any path to it.
    fn identity(&self, path: &Path) -> Option<PathBuf> {
        let bare = Path::new(path.file_name()?);
        let find = |wanted: &Path| {
            self.keys()
                .map(PathBuf::from)
                .find(|name| plain(name) == wanted)
        };
        find(&plain(path)).or_else(|| find(bare))
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Project {
    pub files: BTreeMap<String, String>,
    pub main: String,
    /// The remarks of the command so far.
    #[serde(skip)]
    pub notes: RefCell<String>,
}

impl Project {
    pub fn environment() -> Environment {
        let mut limits = Limits::default();
        limits.threads = 1;
        Environment {
            library: library(),
            foreign: Vec::new(),
            limits,
        }
    }

    pub fn main_text(&self) -> &str {
        self.files.get(&self.main).map_or("", String::as_str)
    }

    /// With an empty editor, the library's games can still be explored.
    pub fn query<'a>(&'a self, expression: &'a str) -> Query<'a> {
        let has_text = !self.main_text().trim().is_empty();
        Query {
            expression,
            with: has_text.then_some(Path::new(&self.main)),
            basis: Basis::Theorems,
            environment: Project::environment(),
            effort: 1.0,
            host: self,
            loaded: Default::default(),
        }
    }
}

impl Host for Project {
    fn imports(&self) -> ImportCache {
        let as_bytes = |(name, text): (&String, &String)| (name.clone(), text.clone().into_bytes());
        ImportCache::on(Texts::from_iter(self.files.iter().map(as_bytes)))
    }

    fn lemma_files(&self, path: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
        Ok(vec![path.to_owned()])
    }

    /// The editor shows them already.
    fn warn(&self, _warning: &Diagnostic) {}

    fn note(&self, text: &str) {
        self.notes.borrow_mut().push_str(text);
    }

    /// The page knows that it is waiting.
    fn spinner(&self, _limits: &Limits) -> Box<dyn Any> {
        Box::new(())
    }
}

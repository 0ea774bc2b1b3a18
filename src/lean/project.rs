//! The files of a Lake project, and the writing of them. A file is mexcheck's own if its first line says so.

use std::fs;
use std::path::{Path, PathBuf};

use super::module::ROOT;
use crate::base::Diagnostic;
use crate::suite::write_whole;

const MARK: &str = "Written by `mexcheck lean`, which overwrites it.";
const LAKEFILE: &str = "lakefile.toml";
/// It can hold no comment, so it is mexcheck's own where the lakefile is.
const TOOLCHAIN: &str = "lean-toolchain";

macro_rules! embedded {
    ($($path:literal),* $(,)?) => { [$(($path, include_str!(concat!("library/", $path)))),*] };
}

const LIBRARY: &[(&str, &str)] = &embedded![
    "lakefile.toml",
    "lean-toolchain",
    "Mexcheck.lean",
    "Mexcheck/Operators.lean",
    "Mexcheck/Play.lean",
    "Mexcheck/Automata/Atoms.lean",
    "Mexcheck/Automata/Formula.lean",
    "Mexcheck/Automata/Machine.lean",
    "Mexcheck/Automata/Projection.lean",
    "Mexcheck/Automata/Search.lean",
    "Mexcheck/Automata/Tree.lean",
    "Mexcheck/Tactics/Arithmetic.lean",
    "Mexcheck/Tactics/Compute.lean",
    "Mexcheck/Tactics/Flatten.lean",
    "Mexcheck/Tactics/Laws.lean",
    "Mexcheck/Tactics/Literals.lean",
    "Mexcheck/Tactics/Settings.lean",
    "Mexcheck/Tactics/Spelling.lean",
    "Mexcheck/Tactics/Trust.lean",
    "Mexcheck/Tactics/Unknowns.lean",
    "Mexcheck/Theory/Descent.lean",
    "Mexcheck/Theory/Nim.lean",
    "Mexcheck/Theory/Numbers.lean",
    "Mexcheck/Theory/Periods.lean",
    "Mexcheck/Theory/Solver.lean",
    "Mexcheck/Theory/Sums.lean",
    "Mexcheck/Theory/Values.lean",
];

/// Each path in the project, with its text.
pub struct Project(Vec<(PathBuf, String)>);

fn is_own(path: &Path) -> bool {
    let text = fs::read_to_string(path).unwrap_or_default();
    text.lines().next().is_some_and(|line| line.ends_with(MARK))
}

fn marked(path: &str, text: &str) -> (PathBuf, String) {
    let text = match path {
        TOOLCHAIN => text.to_owned(),
        LAKEFILE => format!("# {MARK}\n{text}"),
        _ => format!("-- {MARK}\n{text}"),
    };
    (path.into(), text)
}

fn failed(action: &str, path: &Path, error: &std::io::Error) -> Diagnostic {
    Diagnostic::new(format!("cannot {action} {}: {error}", path.display()))
        .help("name a folder that you may write in")
}

impl Project {
    /// From the name and the text of each lemma file's module.
    pub fn new(modules: &[(String, String)]) -> Project {
        let import = |(name, _): &(String, String)| format!("import {ROOT}.{name}\n");
        let imports: String = modules.iter().map(import).collect();
        let module = |(name, text): &(String, String)| marked(&format!("{ROOT}/{name}.lean"), text);
        let library = LIBRARY.iter().map(|(path, text)| marked(path, text));
        let root = marked(&format!("{ROOT}.lean"), &imports);
        Project(
            library
                .chain(modules.iter().map(module))
                .chain([root])
                .collect(),
        )
    }

    /// Fails if the folder has a file of somebody else's where the project needs one.
    pub fn refuse_strangers(&self, folder: &Path) -> Result<(), Diagnostic> {
        let is_replaceable = |(path, text): &&(PathBuf, String)| {
            let place = folder.join(path);
            let marked = if path == TOOLCHAIN {
                folder.join(LAKEFILE)
            } else {
                place.clone()
            };
            let is_the_same = fs::read_to_string(&place).is_ok_and(|old| old == *text);
            place.symlink_metadata().is_err() || is_the_same || is_own(&marked)
        };
        let stranger = self.0.iter().find(|file| !is_replaceable(file));
        // Lake would read this one in place of ours.
        let other_lakefile = Some(folder.join("lakefile.lean")).filter(|path| path.exists());
        match stranger
            .map(|(path, _)| folder.join(path))
            .or(other_lakefile)
        {
            None => Ok(()),
            Some(path) => {
                let message = format!("{} was not written by mexcheck", path.display());
                Err(Diagnostic::new(message).help("move it away, or name another folder with -o"))
            }
        }
    }

    /// Also removes the modules of an earlier export, since nothing would check them any more.
    pub fn write(&self, folder: &Path) -> Result<(), Diagnostic> {
        self.refuse_strangers(folder)?;
        for (path, text) in &self.0 {
            let place = folder.join(path);
            let parent = place.parent().unwrap_or(folder);
            fs::create_dir_all(parent).map_err(|error| failed("create", parent, &error))?;
            write_whole(&place, text.as_bytes())?;
        }
        for entry in fs::read_dir(folder.join(ROOT))
            .into_iter()
            .flatten()
            .flatten()
        {
            let path = Path::new(ROOT).join(entry.file_name());
            let is_module = path.extension().is_some_and(|ending| ending == "lean");
            let is_current = self.0.iter().any(|(own, _)| *own == path);
            if is_module && !is_current && is_own(&entry.path()) {
                fs::remove_file(entry.path())
                    .map_err(|error| failed("remove", &entry.path(), &error))?;
            }
        }
        Ok(())
    }
}

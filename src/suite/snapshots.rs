//! Compares tables with their snapshots, which are files in insta's format.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::{Job, LoadedFiles, write_whole};
use crate::base::Diagnostic;

/// `lemmas/a/b.yaml` keeps its table `t` in `snapshots/a__b__t.snap`, beside `lemmas`.
pub struct SnapshotPath {
    pub folder: PathBuf,
    pub name: String,
    /// A file outside any `lemmas` folder uses `snapshots` in the current folder, if it has a snapshot there.
    pub is_in_course: bool,
}

impl SnapshotPath {
    pub fn path(&self) -> PathBuf {
        self.folder.join(format!("{}.snap", self.name))
    }
}

/// Other characters are spelt in hexadecimal, so that different names stay different and none leaves the folder.
fn file_name_part(text: &str) -> String {
    text.chars()
        .map(|c| {
            if c.is_alphanumeric() || c == '-' || c == '_' {
                c.to_string()
            } else {
                format!("%{:02X}", u32::from(c))
            }
        })
        .collect()
}

fn lemmas_folder(path: &Path) -> Option<&Path> {
    path.ancestors()
        .find(|folder| folder.file_name().is_some_and(|name| name == "lemmas"))
}

pub fn place(file: &Path, table: &str) -> SnapshotPath {
    let file = if lemmas_folder(file).is_some() {
        file.to_owned()
    } else {
        file.canonicalize().unwrap_or(file.to_owned())
    };
    let root = lemmas_folder(&file);
    let inside = root
        .and_then(|root| file.strip_prefix(root).ok())
        .unwrap_or(Path::new(file.file_name().unwrap_or_default()))
        .with_extension("");
    let parts: Vec<String> = inside
        .iter()
        .map(|part| file_name_part(&part.to_string_lossy()))
        .chain([file_name_part(table)])
        .collect();
    SnapshotPath {
        folder: root
            .and_then(Path::parent)
            .unwrap_or(Path::new(""))
            .join("snapshots"),
        name: parts.join("__"),
        is_in_course: root.is_some(),
    }
}

const HOW_TO_UPDATE: &str = "if the table is right, run `mexcheck check --update-snapshots`";

pub const HOW_TO_START: &str =
    "nothing was compared: `mexcheck check --update-snapshots` saves a first snapshot";

pub enum SnapshotCheck {
    NotAsked,
    /// The course keeps no snapshots yet.
    NoSnapshots,
    Matches,
    Differs(Diagnostic),
}

pub fn stored(path: &Path) -> Option<String> {
    Some(
        insta::Snapshot::from_file(path)
            .ok()?
            .as_text()?
            .to_string(),
    )
}

/// The one judge of snapshots, for `mexcheck check` and for `cargo test`.
pub fn compare(place: &SnapshotPath, table: &str) -> SnapshotCheck {
    let path = place.path();
    if !place.folder.is_dir() || !place.is_in_course && !path.exists() {
        return SnapshotCheck::NoSnapshots;
    }
    let Some(snapshot) = stored(&path) else {
        return SnapshotCheck::Differs(
            Diagnostic::new(format!(
                "the snapshot {} is missing or unreadable",
                path.display()
            ))
            .help(HOW_TO_UPDATE),
        );
    };
    let [old, new] =
        [&snapshot, table].map(|text| text.trim().lines().map(str::trim_end).collect::<Vec<_>>());
    let changed = (0..old.len().max(new.len()))
        .filter(|&line| old.get(line) != new.get(line))
        .take(3);
    let lines: String = changed
        .flat_map(|line| [('-', old.get(line)), ('+', new.get(line))])
        .filter_map(|(sign, text)| Some(format!("\n{sign} {}", text?)))
        .collect();
    if lines.is_empty() {
        return SnapshotCheck::Matches;
    }
    SnapshotCheck::Differs(
        Diagnostic::new(format!("the table differs from {}{lines}", path.display()))
            .help(HOW_TO_UPDATE),
    )
}

/// Refuses each file that has a table whose snapshot an earlier table has too.
pub fn refuse_clashes(suite: &mut LoadedFiles, will_update: bool) {
    let mut owners: HashMap<PathBuf, Job> = HashMap::new();
    let mut clashes: Vec<(usize, Diagnostic)> = Vec::new();
    for job in suite
        .jobs()
        .into_iter()
        .filter(|job| matches!(job, Job::Table(..)))
    {
        let place = suite.snapshot_path(job);
        let owner = *owners.entry(place.path()).or_insert(job);
        if owner != job && (place.is_in_course || will_update || place.path().exists()) {
            let [first, second] =
                [owner, job].map(|job| format!("`{}` of {}", suite.name(job), suite.path(job)));
            let message = format!(
                "the tables {first} and {second} would share the snapshot {}",
                place.path().display()
            );
            clashes.push((
                job.file(),
                Diagnostic::new(message).help("rename one of the tables, or one of the files"),
            ));
        }
    }
    clashes.dedup_by_key(|(file, _)| *file);
    for (file, error) in clashes.into_iter().rev() {
        suite
            .broken
            .push((suite.files.remove(file).file.path, vec![error]));
    }
}

pub fn update(place: &SnapshotPath, table: &str) -> Result<(), Diagnostic> {
    if let SnapshotCheck::Matches = compare(place, table) {
        return Ok(());
    }
    // If the folder cannot be made, the write says so.
    let _ = fs::create_dir_all(&place.folder);
    write_whole(
        &place.path(),
        format!("---\nsource: mexcheck\n---\n{}\n", table.trim_end()).as_bytes(),
    )
}

/// An error for the snapshots that belong to no table, if `root` is a whole `lemmas` folder.
pub fn orphans(root: &Path, suite: &LoadedFiles) -> Option<Diagnostic> {
    let folder = lemmas_folder(root)
        .filter(|folder| *folder == root && suite.broken.is_empty())?
        .with_file_name("snapshots");
    let tables = suite
        .jobs()
        .into_iter()
        .filter(|job| matches!(job, Job::Table(..)));
    let owned: HashSet<String> = tables
        .map(|job| format!("{}.snap", suite.snapshot_path(job).name))
        .collect();
    let names = fs::read_dir(&folder)
        .ok()?
        .flatten()
        .map(|entry| entry.file_name().to_string_lossy().into_owned());
    let mut orphans: Vec<String> = names
        .filter(|name| name.ends_with(".snap") && !owned.contains(name))
        .collect();
    orphans.sort();
    let message = format!(
        "no table has these snapshots in {}: {}",
        folder.display(),
        orphans.join(", ")
    );
    (!orphans.is_empty())
        .then(|| Diagnostic::new(message).help("delete them, or bring their tables back"))
}

//! Compares tables with their snapshots, which are files in insta's format.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use encoding_rs::UTF_8;

use super::{Job, LoadedFiles, with_folders_of, write_whole};
use crate::base::Diagnostic;
use crate::base::words::joined;
use crate::file::LemmaFile;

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

    /// Whether the folder lists it in just these letters. On most laptops, `exists` ignores their case.
    fn is_listed(&self) -> bool {
        let path = self.path();
        fs::read_dir(&self.folder)
            .is_ok_and(|entries| entries.flatten().any(|entry| entry.path() == path))
    }
}

/// Other characters are spelt in hexadecimal, so that different names stay different and none leaves the folder.
fn file_name_part(text: &str, keeps_capitals: bool) -> String {
    text.chars()
        .map(|c| {
            let is_plain = c.is_alphanumeric() || c == '-' || c == '_';
            if is_plain && (keeps_capitals || !c.is_uppercase()) {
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

fn without_case(name: &str) -> impl Iterator<Item = char> {
    name.chars().flat_map(char::to_lowercase)
}

/// Tables whose names differ only in case would share a file on most laptops, so their capitals are spelt out.
/// Where each already has a snapshot of its own, they keep those.
pub fn place(file: &LemmaFile, table: &str) -> SnapshotPath {
    let path = Path::new(&file.path);
    let names = file.tables.iter().map(|each| each.name.as_str());
    let mut twins =
        names.filter(|&name| name != table && without_case(name).eq(without_case(table)));
    let is_listed = |name: &str| spelt_place(path, name, true).is_listed();
    let keeps_capitals = twins.all(|twin| is_listed(twin) && is_listed(table));
    spelt_place(path, table, keeps_capitals)
}

fn spelt_place(file: &Path, table: &str, keeps_capitals: bool) -> SnapshotPath {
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
        .map(|part| file_name_part(&part.to_string_lossy(), true))
        .chain([file_name_part(table, keeps_capitals)])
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
    /// It was to be rewritten, and the write failed.
    NotSaved(Diagnostic),
}

/// The text after the header. insta's own reader misses the header behind a byte order mark.
pub fn stored(path: &Path) -> Option<String> {
    let bytes = fs::read(path).ok()?;
    let (text, ..) = UTF_8.decode(&bytes);
    let is_rule = |line: &str| line.trim_end() == "---";
    let mut lines = text.lines();
    lines.next().filter(|line| is_rule(line))?;
    lines.find(|line| is_rule(line))?;
    Some(joined(lines, "\n"))
}

/// The lines that are compared. Editors differ in the spaces that they leave at the ends.
pub fn lines(text: &str) -> Vec<&str> {
    text.trim().lines().map(str::trim_end).collect()
}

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
    let (old, new) = (lines(&snapshot), lines(table));
    let changed = (0..old.len().max(new.len()))
        .filter(|&line| old.get(line) != new.get(line))
        .take(3);
    let difference: String = changed
        .flat_map(|line| [('-', old.get(line)), ('+', new.get(line))])
        .filter_map(|(sign, text)| Some(format!("\n{sign} {}", text?)))
        .collect();
    if difference.is_empty() {
        return SnapshotCheck::Matches;
    }
    SnapshotCheck::Differs(
        Diagnostic::new(format!(
            "the table differs from {}{difference}",
            path.display()
        ))
        .help(HOW_TO_UPDATE),
    )
}

/// Of two places that differ at most in the case of their letters.
fn is_clash(one: &SnapshotPath, other: &SnapshotPath, will_update: bool) -> bool {
    if one.path() == other.path() {
        return will_update || other.is_in_course || other.path().exists();
    }
    let is_in_use = will_update || one.path().exists() || other.path().exists();
    is_in_use && !(one.is_listed() && other.is_listed())
}

/// Refuses each file that has a table whose snapshot an earlier table has too.
pub fn refuse_clashes(suite: &mut LoadedFiles, will_update: bool) {
    let mut owners: HashMap<String, Job> = HashMap::new();
    let mut clashes: Vec<(usize, Diagnostic)> = Vec::new();
    for job in suite
        .jobs()
        .into_iter()
        .filter(|job| matches!(job, Job::Table(..)))
    {
        let place = suite.snapshot_path(job);
        let on_a_laptop = place.path().to_string_lossy().to_lowercase();
        let owner = *owners.entry(on_a_laptop).or_insert(job);
        if owner != job && is_clash(&suite.snapshot_path(owner), &place, will_update) {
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
    let path = place.path();
    let contents = format!("---\nsource: mexcheck\n---\n{}\n", table.trim_end());
    with_folders_of(&path, || write_whole(&path, contents.as_bytes()))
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

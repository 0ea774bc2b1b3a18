//! A run over many files: finds them, checks their lemmas and tables on several threads, and keeps snapshots.

mod files;
pub mod replay;
mod results;
pub mod snapshots;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;

pub use files::{discover, with_folders_of, write_new, write_whole};
pub use results::{Finished, Outcome, Results, plain_errors};

use self::snapshots::SnapshotCheck;
use crate::base::{Diagnostic, Fallible, Stop, catching_panics, with_stack};
use crate::check::{Prepared, Settings, check_lemma, prepare};
use crate::eval::Environment;
use crate::explore::{Sheet, machine_for};
use crate::file::{ImportCache, Loaded};
use crate::render::table;

#[derive(Default)]
pub struct LoadedFiles {
    pub files: Vec<Prepared>,
    /// Each file that cannot be checked, with its errors.
    pub broken: Vec<(String, Vec<Diagnostic>)>,
}

/// A lemma or a table, by its file's index and its own.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Job {
    Lemma(usize, usize),
    Table(usize, usize),
}

impl Job {
    pub fn file(self) -> usize {
        let (Job::Lemma(file, _) | Job::Table(file, _)) = self;
        file
    }

    /// The job at the same place of another file.
    pub fn in_file(self, file: usize) -> Job {
        match self {
            Job::Lemma(_, index) => Job::Lemma(file, index),
            Job::Table(_, index) => Job::Table(file, index),
        }
    }
}

impl LoadedFiles {
    pub fn load(paths: &[PathBuf], environment: &Environment) -> LoadedFiles {
        let mut suite = LoadedFiles::default();
        let mut imports = ImportCache::default();
        for path in files::discover(paths) {
            match path {
                Ok(path) => suite.add(
                    &path.display().to_string(),
                    || imports.load_path(&path),
                    environment,
                ),
                Err((path, error)) => suite.broken.push((path, vec![error])),
            }
        }
        snapshots::refuse_clashes(&mut suite, false);
        suite
    }

    pub fn add(&mut self, name: &str, load: impl FnOnce() -> Loaded, environment: &Environment) {
        match with_stack(|| prepare(load(), &environment.library)) {
            Ok(prepared) => self.files.push(prepared),
            Err(errors) => self.broken.push((name.to_owned(), errors)),
        }
    }

    /// Finding nothing to check is bad input, so that a wrong path never passes.
    pub fn refuse_if_empty(&mut self, paths: &str) {
        if self.broken.is_empty() && self.jobs().is_empty() {
            let error = Diagnostic::new(format!("no lemma was found in {paths}"))
                .help("`mexcheck new NAME` writes a first one");
            self.broken.push((paths.to_owned(), vec![error]));
        }
    }

    pub fn jobs(&self) -> Vec<Job> {
        let of_file = |(index, Prepared { file, .. }): (usize, &Prepared)| {
            (0..file.lemmas.len())
                .map(move |lemma| Job::Lemma(index, lemma))
                .chain((0..file.tables.len()).map(move |table| Job::Table(index, table)))
        };
        self.files.iter().enumerate().flat_map(of_file).collect()
    }

    pub fn path(&self, job: Job) -> &str {
        &self.files[job.file()].file.path
    }

    pub fn name(&self, job: Job) -> &str {
        match job {
            Job::Lemma(file, index) => &self.files[file].file.lemmas[index].name,
            Job::Table(file, index) => &self.files[file].file.tables[index].name,
        }
    }

    pub fn snapshot_path(&self, job: Job) -> snapshots::SnapshotPath {
        snapshots::place(&self.files[job.file()].file, self.name(job))
    }

    /// A panic becomes this job's error, so that the other jobs still run and report.
    pub fn run_one(&self, job: Job, settings: &Settings) -> Finished {
        let mut outcome = self.outcome(job, settings);
        let file = &self.files[job.file()].file;
        let replay = match (&mut outcome, job) {
            (Outcome::Lemma(checked), Job::Lemma(_, index)) => {
                with_stack(|| replay::arguments(file, &file.lemmas[index], checked, settings))
            }
            _ => None,
        };
        Finished::new(job, outcome, replay)
    }

    fn outcome(&self, job: Job, settings: &Settings) -> Outcome {
        let prepared = &self.files[job.file()];
        let file = &prepared.file;
        match job {
            Job::Lemma(_, index) => Outcome::Lemma(Box::new(check_lemma(
                &file.path,
                &file.lemmas[index],
                &prepared.lemma(index),
                settings,
            ))),
            Job::Table(_, index) => {
                let compute = || -> Fallible<Outcome> {
                    let statement = prepared.table(index);
                    let mut machine = machine_for(&statement, &settings.environment);
                    let sheet = Sheet::compute(&file.tables[index], &statement, &mut machine)?;
                    let text = table::snapshot(&sheet, &mut machine.store.meter)?;
                    Ok(Outcome::Table(sheet, text, SnapshotCheck::NotAsked))
                };
                match catching_panics(compute) {
                    Ok(Ok(outcome)) => outcome,
                    Ok(Err(stop)) => Outcome::BrokenTable(*stop),
                    Err(panic) => Outcome::BrokenTable(Stop::Fault(panic)),
                }
            }
        }
    }

    /// Hands each outcome to `take`, in the order of `jobs`. After an interrupt, no new job starts.
    pub fn run(&self, jobs: &[Job], settings: &Settings, mut take: impl FnMut(Finished)) {
        let next = AtomicUsize::new(0);
        let (sender, receiver) = mpsc::channel();
        std::thread::scope(|scope| {
            for _ in 0..settings
                .environment
                .limits
                .threads
                .clamp(1, jobs.len().max(1))
            {
                let (next, sender) = (&next, sender.clone());
                scope.spawn(move || {
                    while !settings
                        .environment
                        .limits
                        .interrupted
                        .load(Ordering::Relaxed)
                    {
                        let index = next.fetch_add(1, Ordering::Relaxed);
                        let Some(&job) = jobs.get(index) else { break };
                        let _ = sender.send((index, self.run_one(job, settings)));
                    }
                });
            }
            drop(sender);
            let mut waiting = BTreeMap::new();
            let mut due = 0;
            for (index, finished) in receiver {
                waiting.insert(index, finished);
                while let Some(finished) = waiting.remove(&due) {
                    take(finished);
                    due += 1;
                }
            }
        });
    }
}

//! The outcomes of a run, gathered, and handed to each renderer.

use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use super::snapshots::{self, SnapshotCheck};
use super::{Job, LoadedFiles};
use crate::base::words::counted;
use crate::base::{Diagnostic, Fallible, Limits, Stop};
use crate::check::{Checked, Status, Verdict};
use crate::explore::Sheet;
use crate::render::mathematics::sentence;
use crate::render::prose::ProseBlock;
use crate::render::verdict::{Detail, GREEN, RED, RESET};
use crate::render::{diagnostic, html, json, junit, proof, verdict, without_colour};

pub enum Outcome {
    Lemma(Box<Checked>),
    /// With its text, as a snapshot holds it.
    Table(Sheet, String, SnapshotCheck),
    BrokenTable(Stop),
}

pub struct Finished {
    pub job: Job,
    pub outcome: Outcome,
    /// For a refutation: what to add to the command that checks this lemma, so that it fails again.
    pub replay: Option<Vec<String>>,
    pub released: Option<ReleasedProof>,
}

/// What JSON and JUnit still need of a proof that is no longer kept.
pub struct ReleasedProof {
    json: Value,
    full_text: String,
}

#[derive(Default)]
pub struct Results {
    pub finished: Vec<Finished>,
    /// Under `--watch`, the outcomes in the files that have not changed.
    pub earlier: Vec<Finished>,
    /// Snapshots that belong to no table.
    pub orphans: Vec<Diagnostic>,
}

impl Finished {
    pub fn new(job: Job, outcome: Outcome, replay: Option<Vec<String>>) -> Finished {
        Finished {
            job,
            outcome,
            replay,
            released: None,
        }
    }

    pub fn checked(&self) -> Option<&Checked> {
        match &self.outcome {
            Outcome::Lemma(checked) => Some(checked),
            Outcome::Table(..) | Outcome::BrokenTable(_) => None,
        }
    }

    /// A derivation holds its whole typed program, so a long run lets go of each once it is printed.
    /// After that, only the status, the summary, the JSON and the full text may be asked for.
    pub fn release_proof(&mut self, suite: &LoadedFiles) {
        let Some(checked) = self.checked().filter(|checked| checked.proof.is_some()) else {
            return;
        };
        let (json, full_text) = (json::proof(checked), self.full_text(suite));
        self.released = Some(ReleasedProof { json, full_text });
        if let Outcome::Lemma(checked) = &mut self.outcome {
            checked.tests_assume = checked.assumes();
            (checked.proof, checked.solution) = (None, None);
        }
    }

    fn json(&self) -> Option<Value> {
        let mut lemma = json::lemma(self.checked()?);
        if let Some(released) = &self.released {
            lemma["proof"] = released.json.clone();
        }
        Some(lemma)
    }

    /// A lemma with its proof, or with why it has none. `None` for a table.
    pub fn proof(&self, suite: &LoadedFiles) -> Option<Vec<ProseBlock>> {
        let Job::Lemma(file, index) = self.job else {
            return None;
        };
        let prepared = &suite.files[file];
        let lemma = &prepared.file.lemmas[index];
        Some(proof::lemma(lemma, &prepared.lemma(index), self.checked()?))
    }

    pub fn status(&self) -> Status {
        match &self.outcome {
            Outcome::Lemma(checked) => checked.status(),
            Outcome::Table(.., SnapshotCheck::Differs(_)) => Status::Unmet,
            Outcome::Table(.., SnapshotCheck::NotSaved(_)) => Status::BadInput,
            Outcome::Table(..) => Status::Met,
            Outcome::BrokenTable(stop) => Status::of_limit(stop.limit()),
        }
    }

    /// What is wrong, where the report's own line cannot say it all.
    pub fn error(&self) -> Option<Diagnostic> {
        match &self.outcome {
            Outcome::Lemma(checked) => checked
                .trouble
                .as_ref()
                .filter(|_| checked.verdict == Verdict::Error)
                .map(|trouble| trouble.diagnostic.clone()),
            Outcome::Table(.., SnapshotCheck::Differs(error) | SnapshotCheck::NotSaved(error)) => {
                Some(error.clone())
            }
            Outcome::Table(..) => None,
            Outcome::BrokenTable(stop) => Some(stop.clone().into_diagnostic()),
        }
    }

    pub fn compare_snapshot(&mut self, suite: &LoadedFiles, updates: bool) {
        if let Outcome::Table(_, text, comparison) = &mut self.outcome {
            let place = suite.snapshot_path(self.job);
            *comparison = if updates {
                snapshots::update(&place, text)
                    .map_or_else(SnapshotCheck::NotSaved, |()| SnapshotCheck::Matches)
            } else {
                snapshots::compare(&place, text)
            };
        }
    }

    /// The report's lines. `command` checks this job's lemma alone.
    pub fn text(&self, suite: &LoadedFiles, command: &[String], detail: Detail) -> String {
        let file = &suite.files[self.job.file()].file;
        let names = file
            .lemmas
            .iter()
            .map(|lemma| &lemma.name)
            .chain(file.tables.iter().map(|table| &table.name));
        let width = names
            .take(200)
            .map(|name| name.width())
            .filter(|&width| width <= 40)
            .max()
            .unwrap_or(0);
        let name = suite.name(self.job);
        let padding = " ".repeat(width.saturating_sub(name.width()));
        let failed =
            |what: &str| format!("{RED}FAIL{RESET} {name}{padding}  {RED}table  {RESET} {what}\n");
        match &self.outcome {
            Outcome::Lemma(checked) => {
                let command = self
                    .replay
                    .as_ref()
                    .map(|arguments| [command, arguments].concat());
                verdict::render(checked, width, detail, command.as_deref())
            }
            Outcome::Table(.., SnapshotCheck::Differs(_)) => failed("does not match its snapshot"),
            Outcome::Table(.., SnapshotCheck::NotSaved(_)) => failed("could not be saved"),
            Outcome::Table(sheet, _, comparison) => {
                let mut facts = counted(sheet.rows.len() as u64, "row");
                if let SnapshotCheck::NoSnapshots = comparison {
                    facts = format!("{facts}; {}", snapshots::HOW_TO_START);
                }
                format!("{GREEN}ok  {RESET} {name}{padding}  {GREEN}table  {RESET} {facts}\n")
            }
            Outcome::BrokenTable(_) => failed("could not be computed"),
        }
    }

    /// The lines and the error together, without colour.
    pub fn full_text(&self, suite: &LoadedFiles) -> String {
        if let Some(released) = &self.released {
            return released.full_text.clone();
        }
        let text = self.text(suite, &suite.command(self.job), Detail::Full);
        without_colour(
            &(text
                + &self
                    .error()
                    .as_ref()
                    .map(diagnostic::render)
                    .unwrap_or_default()),
        )
    }
}

impl LoadedFiles {
    pub fn command(&self, job: Job) -> Vec<String> {
        // An argument that starts with a dash would be taken for a flag.
        let (path, name) = (self.path(job), self.name(job));
        let path = if path.starts_with('-') {
            format!("./{path}")
        } else {
            path.to_owned()
        };
        let only = if name.starts_with('-') {
            vec![format!("--only={name}")]
        } else {
            vec!["--only".to_owned(), name.to_owned()]
        };
        [vec!["mexcheck".to_owned(), "check".to_owned(), path], only].concat()
    }

    pub fn warnings(&self) -> impl Iterator<Item = &Diagnostic> {
        self.files
            .iter()
            .flat_map(|prepared| &prepared.file.warnings)
    }

    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.broken.iter().flat_map(|broken| &broken.1)
    }
}

pub fn plain_errors<'a>(errors: impl IntoIterator<Item = &'a Diagnostic>) -> String {
    without_colour(
        &errors
            .into_iter()
            .map(diagnostic::render)
            .collect::<String>(),
    )
}

impl Results {
    pub fn lemmas(&self) -> Vec<&Checked> {
        self.finished.iter().filter_map(Finished::checked).collect()
    }

    pub fn status(&self, suite: &LoadedFiles) -> Status {
        let others = suite
            .broken
            .iter()
            .map(|_| Status::BadInput)
            .chain(self.orphans.iter().map(|_| Status::Unmet));
        self.finished
            .iter()
            .map(Finished::status)
            .chain(others)
            .max()
            .unwrap_or(Status::Met)
    }

    pub fn summary(&self, suite: &LoadedFiles) -> String {
        let tables = self
            .finished
            .iter()
            .filter(|finished| {
                matches!(finished.job, Job::Table(..)) && finished.status() != Status::Met
            })
            .count();
        let troubles = [
            (tables, "table", "failed"),
            (suite.broken.len(), "file", "could not be checked"),
            (self.orphans.len(), "folder", "with orphan snapshots"),
        ];
        let troubles = troubles
            .iter()
            .filter(|trouble| trouble.0 > 0)
            .map(|(count, noun, what)| format!(" {} {what}.", counted(*count as u64, noun)));
        [verdict::summary(&self.lemmas())]
            .into_iter()
            .chain(troubles)
            .collect()
    }

    pub fn json(&self, suite: &LoadedFiles) -> String {
        let is_table = |finished: &&Finished| matches!(finished.job, Job::Table(..));
        let table = |finished: &Finished| {
            json!({
                "file": suite.path(finished.job),
                "name": suite.name(finished.job),
                "ok": finished.status() == Status::Met,
                "error": finished.error().as_ref().map(json::diagnostic),
            })
        };
        let tables = self.finished.iter().filter(is_table).map(table);
        json::text(&json!({
            "lemmas": self.finished.iter().filter_map(Finished::json).collect::<Vec<_>>(),
            "tables": tables.collect::<Vec<_>>(),
            "warnings": suite.warnings().map(json::diagnostic).collect::<Vec<_>>(),
            "errors": suite.errors().chain(&self.orphans).map(json::diagnostic).collect::<Vec<_>>(),
        }))
    }

    pub fn junit(&self, suite: &LoadedFiles) -> String {
        let broken = suite.broken.iter().map(|(file, errors)| junit::TestCase {
            file,
            name: "the file",
            status: Status::BadInput,
            report: plain_errors(errors),
        });
        let orphans = self.orphans.iter().map(|error| junit::TestCase {
            file: "snapshots",
            name: "orphans",
            status: Status::Unmet,
            report: plain_errors([error]),
        });
        let mut finished: Vec<&Finished> = self.finished.iter().chain(&self.earlier).collect();
        finished.sort_by_key(|each| (each.job.file(), each.job));
        let jobs = finished.into_iter().map(|each| junit::TestCase {
            file: suite.path(each.job),
            name: suite.name(each.job),
            status: each.status(),
            report: each.full_text(suite),
        });
        junit::render(&broken.chain(jobs).chain(orphans).collect::<Vec<_>>())
    }

    pub fn html(&self, suite: &LoadedFiles, limits: &Limits) -> Fallible<String> {
        let mut problems: Vec<String> = suite.errors().map(|error| plain_errors([error])).collect();
        let mut sections = Vec::new();
        for run in self
            .finished
            .chunk_by(|one, other| one.job.file() == other.job.file())
        {
            let prepared = &suite.files[run[0].job.file()];
            let file = &prepared.file;
            let mut section = html::Section {
                file,
                lemmas: Vec::new(),
                sheets: Vec::new(),
            };
            for finished in run {
                match (&finished.outcome, finished.job) {
                    (Outcome::Lemma(checked), Job::Lemma(_, index)) => {
                        let lemma = &file.lemmas[index];
                        let sentence = sentence(&prepared.lemma(index)).html();
                        section.lemmas.push((lemma, checked, sentence))
                    }
                    (Outcome::Table(sheet, ..), _) => section.sheets.push(sheet),
                    _ => problems.push(finished.full_text(suite)),
                }
            }
            sections.push(section);
        }
        sections.sort_by_key(|section| section.file.order.unwrap_or(u64::MAX));
        html::page(&sections, &problems, limits)
    }
}

//! The errors of the main file, and its verdicts.

use std::path::Path;

use serde_json::{Value, json};

use super::project::Project;
use super::{Severity, diagnostics};
use crate::base::{Limits, Meter};
use crate::check::{Settings, Status};
use crate::commands::{Done, Host};
use crate::render::mathematics::sentence;
use crate::render::{html, without_colour};
use crate::suite::{Finished, Job, LoadedFiles, Outcome, Results, plain_errors};

/// As in the terminal, so that both give one report.
const SEED: u64 = 1;

fn event(finished: &Finished, suite: &LoadedFiles, limits: &Limits) -> Value {
    let prepared = &suite.files[finished.job.file()];
    let name = suite.name(finished.job);
    let error = finished
        .error()
        .map(|error| html::problem(&plain_errors([&error])));
    let error = error.unwrap_or_default();
    match (&finished.outcome, finished.job) {
        (Outcome::Lemma(checked), Job::Lemma(_, index)) => {
            let statement = sentence(&prepared.lemma(index)).html();
            let lemma = &prepared.file.lemmas[index];
            json!({
                "event": "lemma",
                "name": name,
                "verdict": checked.verdict.as_str(),
                "isAsExpected": checked.is_ok(),
                "html": html::lemma(&format!("lemma-{index}"), lemma, &statement, checked) + &error,
            })
        }
        (Outcome::Table(sheet, ..), _) => {
            let table = html::table(&prepared.file, sheet, &mut Meter::new(limits));
            let table = table.unwrap_or_else(|stop| html::problem(&stop.into_diagnostic().message));
            json!({"event": "table", "name": name, "html": table})
        }
        _ => {
            json!({"event": "table", "name": name, "html": html::problem(&finished.full_text(suite))})
        }
    }
}

impl Project {
    pub fn load(&self) -> LoadedFiles {
        let mut suite = LoadedFiles::default();
        let load = || self.imports().load_path(Path::new(&self.main));
        suite.add(&self.main, load, &Project::environment());
        suite
    }

    pub fn diagnose(&self) -> Value {
        let suite = self.load();
        let mut found = diagnostics(suite.errors(), Severity::Error);
        found.extend(diagnostics(suite.warnings(), Severity::Warning));
        let games = suite
            .files
            .first()
            .map(|prepared| self.games_of(&prepared.file.module));
        json!({"diagnostics": found, "games": games.unwrap_or_default()})
    }

    pub fn check(&self, effort: f64, report: &dyn Fn(Value)) -> Done<Value> {
        let mut suite = self.load();
        suite.refuse_if_empty(&self.main);
        if !suite.broken.is_empty() {
            return Err(Vec::from_iter(suite.errors().cloned()).into());
        }
        let settings = Settings {
            environment: Project::environment(),
            seed: SEED,
            effort,
            explains: true,
        };
        let jobs = suite.jobs();
        let names = Vec::from_iter(jobs.iter().map(|&job| suite.name(job)));
        let warnings = diagnostics(suite.warnings(), Severity::Warning);
        report(json!({"event": "started", "jobs": names, "warnings": warnings}));
        let mut results = Results::default();
        for job in jobs {
            let mut finished = suite.run_one(job, &settings);
            report(event(&finished, &suite, &settings.environment.limits));
            finished.release_proof(&suite);
            results.finished.push(finished);
        }
        Ok(json!({
            "summary": without_colour(&results.summary(&suite)),
            "isAsExpected": results.status(&suite) == Status::Met,
        }))
    }
}

//! `lean`: checks as `check` does, and writes the lemmas as theorems of a Lake project.

use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;

use serde_json::json;

use super::Done;
use super::arguments::{LimitFlags, RunFlags};
use super::checking::{Derived, derive};
use super::terminal::{note, print, print_wrapped};
use crate::base::Diagnostic;
use crate::base::words::{counted, one_line};
use crate::check::Status;
use crate::lean::{Fate, Project, export};
use crate::render::json;
use crate::render::verdict::{BOLD, Detail, RESET};
use crate::suite::Finished;

fn as_json(run: &Derived, fates: &[Fate]) -> String {
    let suite = &run.suite;
    let lemma = |(finished, fate): (&Finished, &Fate)| {
        json!({
            "file": suite.path(finished.job),
            "name": suite.name(finished.job),
            "verdict": finished.checked().map(|checked| checked.verdict.as_str()),
            "ok": finished.status() == Status::Met,
            "theorem": fate.as_ref().ok(),
            "reason": fate.as_ref().err(),
        })
    };
    json::text(&json!({
        "lemmas": Vec::from_iter(run.results.finished.iter().zip(fates).map(lemma)),
        "warnings": Vec::from_iter(suite.warnings().map(json::diagnostic)),
        "errors": Vec::from_iter(suite.errors().map(json::diagnostic)),
    }))
}

/// The lemmas that are not as expected, and those that have no theorem, under the names of their files.
fn shortfalls(run: &Derived, fates: &[Fate]) -> String {
    let (suite, mut text, mut file) = (&run.suite, String::new(), None);
    for (finished, fate) in run.results.finished.iter().zip(fates) {
        let job = finished.job;
        let is_unexpected = finished.status() != Status::Met;
        if (is_unexpected || fate.is_err()) && file.replace(job.file()) != Some(job.file()) {
            text += &format!("{BOLD}{}{RESET}\n", suite.path(job));
        }
        if is_unexpected {
            text += &finished.text(suite, &suite.command(job), Detail::Calm);
        }
        if let Err(reason) = fate {
            text += &format!(
                "     {} has no theorem: {reason}\n",
                one_line(suite.name(job))
            );
        }
    }
    if text.is_empty() { text } else { text + "\n" }
}

pub fn lean(
    paths: &[PathBuf],
    folder: &Path,
    as_one_object: bool,
    flags: &RunFlags,
    limits: &LimitFlags,
) -> Done {
    // Before the long part.
    Project::new(&[]).refuse_strangers(folder)?;
    let run = derive(paths, flags, limits)?;
    let lemmas = &run.results.finished;
    // A run that missed a file, or was cut short, must not replace a good project.
    if !run.suite.broken.is_empty() || run.status == Status::Interrupted {
        note("Nothing was written.\n");
        if as_one_object {
            print(&as_json(
                &run,
                &vec![Err("nothing was written".to_owned()); lemmas.len()],
            ))?;
        }
        return Ok(run.status);
    }
    if lemmas.is_empty() {
        let error = Diagnostic::new("there is no lemma to write as a theorem");
        return Err(error
            .help("tables are not exported: name a file that has `lemmas`")
            .into());
    }
    let environment = limits.environment();
    let exported = export(&run.suite, lemmas, &environment);
    if environment.limits.interrupted.load(Ordering::Relaxed) {
        note("interrupted: nothing was written\n");
        return Ok(Status::Interrupted);
    }
    exported.project.write(folder)?;
    if as_one_object {
        print(&as_json(&run, &exported.fates))?;
    } else {
        let theorems = exported.fates.iter().filter(|fate| fate.is_ok()).count();
        print_wrapped(&shortfalls(&run, &exported.fates))?;
        print(&format!(
            "{}\nWrote {} to {}. Lean has checked nothing yet: run `lake build` there.\n",
            run.results.summary(&run.suite),
            counted(theorems as u64, "theorem"),
            folder.display()
        ))?;
    }
    Ok(run.status)
}

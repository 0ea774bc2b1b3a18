//! A lemma folder as tests for `cargo test`: one for each lemma and table, found at run time.

use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use libtest_mimic::{Arguments, Failed, Trial};

use crate::check::{Settings, Status};
use crate::render::table;
use crate::suite::{Finished, Job, LoadedFiles, Outcome, plain_errors, snapshots};

pub fn run(suite: &Arc<LoadedFiles>, settings: &Settings, root: Option<&Path>) -> ExitCode {
    let test_name = |file: &str, name: &str| {
        let inside = root
            .and_then(|root| Path::new(file).strip_prefix(root).ok())
            .filter(|inside| !inside.as_os_str().is_empty());
        format!("{}::{name}", inside.unwrap_or(Path::new(file)).with_extension("").display())
    };
    let failing = |name: String, message: Option<String>| {
        Trial::test(name, move || message.map_or(Ok(()), |message| Err(message.into())))
    };
    let mut trials: Vec<Trial> = suite
        .broken
        .iter()
        .map(|(file, errors)| failing(test_name(file, "loads"), Some(plain_errors(errors))))
        .collect();
    for job in suite.jobs() {
        let (name, suite, settings) = (test_name(suite.path(job), suite.name(job)), suite.clone(), settings.clone());
        trials.push(Trial::test(name, move || test(&suite, job, &settings)));
    }
    trials.extend(root.map(|root| {
        failing("no_orphan_snapshots".to_owned(), snapshots::orphans(root, suite).map(|error| plain_errors([&error])))
    }));
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn test(suite: &LoadedFiles, job: Job, settings: &Settings) -> Result<(), Failed> {
    let finished = Finished { job, outcome: suite.run_one(job, settings) };
    if let Outcome::Table(sheet, _) = &finished.outcome {
        let place = suite.snapshot_path(job);
        let mut insta = insta::Settings::clone_current();
        insta.set_snapshot_path(std::path::absolute(&place.folder)?);
        insta.set_prepend_module_to_snapshot(false);
        insta.set_omit_expression(true);
        insta.bind(|| insta::assert_snapshot!(place.name, table::snapshot(sheet)));
    }
    if finished.status() == Status::Met { Ok(()) } else { Err(finished.full_text(suite).into()) }
}

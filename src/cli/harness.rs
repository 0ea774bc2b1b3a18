//! A lemma folder as tests for `cargo test`: one for each lemma and table, found at run time.

use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use libtest_mimic::{Arguments, Failed, Trial};

use crate::check::{Settings, Status};
use crate::render::table;
use crate::suite::snapshots::{self, SnapshotCheck, SnapshotPath};
use crate::suite::{Job, LoadedFiles, Outcome, plain_errors};

pub fn run(suite: &Arc<LoadedFiles>, settings: &Settings, root: Option<&Path>) -> ExitCode {
    let test_name = |file: &str, name: &str| {
        let inside = root
            .and_then(|root| Path::new(file).strip_prefix(root).ok())
            .filter(|inside| !inside.as_os_str().is_empty());
        // Test runners read one name from each line.
        let name = name.replace('\n', "\\n").replace('\r', "\\r");
        format!(
            "{}::{name}",
            inside
                .unwrap_or(Path::new(file))
                .with_extension("")
                .display()
        )
    };
    let failing = |name: String, message: Option<String>| {
        Trial::test(name, move || {
            message.map_or(Ok(()), |message| Err(message.into()))
        })
    };
    let mut trials: Vec<Trial> = suite
        .broken
        .iter()
        .map(|(file, errors)| failing(test_name(file, "loads"), Some(plain_errors(errors))))
        .collect();
    for job in suite.jobs() {
        let name = test_name(suite.path(job), suite.name(job));
        let suite = suite.clone();
        let settings = settings.clone();
        trials.push(Trial::test(name, move || test(&suite, job, &settings)));
    }
    trials.extend(root.map(|root| {
        failing(
            "no_orphan_snapshots".to_owned(),
            snapshots::orphans(root, suite).map(|error| plain_errors([&error])),
        )
    }));
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn test(suite: &LoadedFiles, job: Job, settings: &Settings) -> Result<(), Failed> {
    let mut finished = suite.run_one(job, settings);
    finished.compare_snapshot(suite, false);
    if let Outcome::Table(sheet, comparison) = &finished.outcome {
        let place = suite.snapshot_path(job);
        let is_asked_to_save = std::env::var("INSTA_UPDATE").is_ok_and(|mode| mode != "no");
        let text = match comparison {
            // insta learns that the snapshot is in use, and cannot judge it differently.
            SnapshotCheck::Matches => snapshots::stored(&place.path()).unwrap_or_default(),
            SnapshotCheck::NoSnapshots if !is_asked_to_save => {
                eprintln!("{}: {}", suite.name(job), snapshots::HOW_TO_START);
                return Ok(());
            }
            _ => table::snapshot(sheet),
        };
        return assert_with_insta(place, text);
    }
    if finished.status() == Status::Met {
        Ok(())
    } else {
        Err(finished.full_text(suite).into())
    }
}

/// Where the text differs, insta fails the test, shows the difference and saves it for `cargo insta review`.
fn assert_with_insta(place: SnapshotPath, text: String) -> Result<(), Failed> {
    let mut insta = insta::Settings::clone_current();
    insta.set_snapshot_path(std::path::absolute(&place.folder)?);
    insta.set_prepend_module_to_snapshot(false);
    insta.set_omit_expression(true);
    insta.bind(|| insta::assert_snapshot!(place.name, text));
    Ok(())
}

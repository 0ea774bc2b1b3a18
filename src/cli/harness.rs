//! A lemma folder as tests for `cargo test`: one for each lemma and table, found at run time.

use std::num::NonZeroUsize;
use std::path::{self, Path, PathBuf};
use std::process::ExitCode;
use std::sync::{Arc, LazyLock};

use clap::{Arg, ArgAction, CommandFactory, FromArgMatches};
use insta::_macro_support::{Workspace, assert_snapshot, get_cargo_workspace};
use insta::{Comparator, Snapshot};
use libtest_mimic::{Arguments, Failed, Trial};

use crate::check::{Settings, Status};
use crate::suite::snapshots::{self, SnapshotCheck, SnapshotPath};
use crate::suite::{Job, LoadedFiles, Outcome, plain_errors};

/// Flags of libtest that libtest-mimic lacks, and that change nothing here. `cargo test` gives them to every target.
const IGNORED_FLAGS: [&str; 6] = [
    "no-capture",
    "shuffle",
    "report-time",
    "ensure-time",
    "exclude-should-panic",
    "force-run-in-process",
];

/// The workspace of the package under test. insta's macros would name mexcheck's own.
static COURSE_WORKSPACE: LazyLock<Arc<PathBuf>> = LazyLock::new(|| {
    get_cargo_workspace(match std::env::var("CARGO_MANIFEST_DIR") {
        Ok(package) => Workspace::DetectWithCargo(package.leak()),
        Err(_) => Workspace::UseAsIs("."),
    })
});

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
    libtest_mimic::run(&arguments(&trials), trials).exit_code()
}

/// The command line, as libtest would read it.
fn arguments(trials: &[Trial]) -> Arguments {
    let ignored = |name: &'static str| Arg::new(name).long(name).hide(true);
    let matches = Arguments::command()
        .args(IGNORED_FLAGS.map(|name| ignored(name).action(ArgAction::SetTrue)))
        .arg(ignored("shuffle-seed"))
        .arg(Arg::new("filters").action(ArgAction::Append).hide(true))
        .get_matches();
    let mut arguments = Arguments::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    if arguments.test_threads.is_none() {
        let stated = std::env::var("RUST_TEST_THREADS").unwrap_or_default();
        arguments.test_threads = stated.parse::<NonZeroUsize>().ok().map(usize::from);
    }
    let Some(more_filters) = matches.get_many::<String>("filters") else {
        return arguments;
    };
    // libtest-mimic takes one filter. So the tests that pass none of several are skipped by name.
    let filters = more_filters.cloned().chain(arguments.filter.clone());
    let with_filter = |filter: String| Arguments {
        filter: Some(filter),
        ..arguments.clone()
    };
    let alternatives: Vec<Arguments> = filters.map(with_filter).collect();
    let unwanted = trials
        .iter()
        .filter(|trial| alternatives.iter().all(|each| each.is_filtered_out(trial)));
    Arguments {
        filter: None,
        exact: true,
        skip: unwanted.map(|trial| trial.name().to_owned()).collect(),
        ..arguments
    }
}

fn test(suite: &LoadedFiles, job: Job, settings: &Settings) -> Result<(), Failed> {
    let mut finished = suite.run_one(job, settings);
    finished.compare_snapshot(suite, false);
    if let Outcome::Table(_, computed, comparison) = &finished.outcome {
        let place = suite.snapshot_path(job);
        let is_asked_to_save = std::env::var("INSTA_UPDATE").is_ok_and(|mode| mode != "no");
        match comparison {
            SnapshotCheck::NoSnapshots if !is_asked_to_save => {
                eprintln!("{}: {}", suite.name(job), snapshots::HOW_TO_START);
            }
            // It was saved as UTF-16, which insta cannot open.
            SnapshotCheck::Matches if Snapshot::from_file(&place.path()).is_err() => {}
            _ => return assert_with_insta(computed, &place, suite.path(job)),
        }
    }
    if finished.status() == Status::Met {
        Ok(())
    } else {
        Err(finished.full_text(suite).into())
    }
}

/// Has insta compare the lines that `mexcheck check` does, so that the two agree on the snapshot at this path.
#[derive(Clone)]
struct SameLines(PathBuf);

impl Comparator for SameLines {
    fn matches(&self, _: &Snapshot, computed: &Snapshot) -> bool {
        let texts = snapshots::stored(&self.0).zip(computed.as_text());
        texts.is_some_and(|(stored, computed)| {
            snapshots::lines(&stored) == snapshots::lines(&computed.to_string())
        })
    }

    fn dyn_clone(&self) -> Box<dyn Comparator> {
        Box::new(self.clone())
    }
}

/// Where the table differs, insta fails the test, shows the difference and saves it for `cargo insta review`.
fn assert_with_insta(computed: &str, place: &SnapshotPath, lemma_file: &str) -> Result<(), Failed> {
    let workspace = path::absolute(COURSE_WORKSPACE.as_path())?;
    let source = path::absolute(lemma_file)?;
    let mut insta = insta::Settings::clone_current();
    insta.set_snapshot_path(path::absolute(&place.folder)?);
    insta.set_prepend_module_to_snapshot(false);
    insta.set_omit_expression(true);
    insta.set_comparator(Box::new(SameLines(place.path())));
    let (name, line) = (place.name.as_str(), 1);
    Ok(insta.bind(|| {
        assert_snapshot(
            (name, computed).into(),
            &workspace,
            name,
            module_path!(),
            &source.to_string_lossy(),
            line,
            name,
        )
    })?)
}

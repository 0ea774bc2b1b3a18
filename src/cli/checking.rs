//! `check`, `try` and `report`.

use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;

use super::Done;
use super::arguments::{CheckMode, CheckOutput, From, Input, LimitFlags, RunFlags};
use super::watching::Watch;

use super::terminal::{complain, interrupt_flag, note, print, print_wrapped, progress};
use crate::base::Diagnostic;
use crate::base::words::joined;
use crate::check::{Settings, Status};
use crate::file::{Lemma, LemmaFile, Loaded, Scope};
use crate::render::diagnostic::render_warning;
use crate::render::verdict::{BOLD, RESET};
use crate::suite::{Finished, Job, LoadedFiles, Outcome, Results, replay, snapshots, write_whole};

struct CheckCommand {
    suite: LoadedFiles,
    settings: Settings,
    /// The command that checks one lemma alone, if it is not `mexcheck check`.
    command: Option<Vec<String>>,
    snapshots: Snapshots,
    /// Whether a lemma that is as expected gets one line.
    is_brief: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Snapshots {
    Ignore,
    Compare,
    Update,
}

impl CheckCommand {
    fn new(flags: &RunFlags, limits: &LimitFlags) -> CheckCommand {
        let seed = flags.seed.number();
        let settings = Settings {
            environment: limits.environment(),
            seed,
            effort: limits.effort,
        };
        CheckCommand {
            suite: LoadedFiles::default(),
            settings,
            command: None,
            snapshots: Snapshots::Ignore,
            is_brief: false,
        }
    }

    fn load(&mut self, paths: &[PathBuf]) {
        self.suite = LoadedFiles::load(paths, &self.settings.environment);
        self.suite
            .refuse_if_empty(&joined(paths.iter().map(|path| path.display()), ", "));
    }

    fn select(&mut self, only: &[String]) -> Vec<Job> {
        let all = self.suite.jobs();
        let mut wanted = vec![only.is_empty(); all.len()];
        for name in only {
            let is_exact = all.iter().any(|&job| self.suite.name(job) == name);
            let matches = |job: Job| {
                if is_exact {
                    self.suite.name(job) == name
                } else {
                    self.suite.name(job).contains(name.as_str())
                }
            };
            all.iter()
                .zip(&mut wanted)
                .for_each(|(&job, wanted)| *wanted |= matches(job));
            if !all.iter().any(|&job| matches(job)) && self.suite.broken.is_empty() {
                let names = all.iter().map(|&job| self.suite.name(job));
                let error = Diagnostic::new(format!("no lemma is named `{name}`")).suggest(
                    name,
                    names,
                    "leave out --only to see all the names",
                );
                self.suite
                    .broken
                    .push((format!("--only {name}"), vec![error]));
            }
        }
        all.into_iter()
            .zip(wanted)
            .filter_map(|(job, wanted)| wanted.then_some(job))
            .collect()
    }

    fn one_case(&self, jobs: &[Job], case: &[String]) -> Done<Finished> {
        let [job @ Job::Lemma(file, index)] = *jobs else {
            return Err(Diagnostic::new("--case needs exactly one lemma")
                .help("name its file, and pick it with --only")
                .into());
        };
        let file = &self.suite.files[file].file;
        let checked = replay::run_case(file, &file.lemmas[index], case, &self.settings)?;
        let arguments = replay::arguments(file, &file.lemmas[index], &checked, &self.settings);
        Ok(Finished {
            job,
            outcome: Outcome::Lemma(Box::new(checked)),
            replay: arguments,
        })
    }

    /// Runs the jobs, and with `is_shown` prints each verdict as it comes.
    fn execute(&self, jobs: &[Job], case: &[String], is_shown: bool) -> Done<Results> {
        self.suite.errors().for_each(complain);
        self.suite
            .warnings()
            .for_each(|warning| note(&render_warning(warning)));
        let (mut results, bar) = (
            Results::default(),
            progress(Some(jobs.len()), &self.settings.environment.limits),
        );
        // A closed pipe ends the printing but not the run, so that the exit status still tells the truth.
        let mut printed = Ok(Status::Met);
        let mut take = |mut finished: Finished| {
            if self.snapshots != Snapshots::Ignore {
                finished.compare_snapshot(&self.suite, self.snapshots == Snapshots::Update);
            }
            let is_new_file = results
                .finished
                .last()
                .is_none_or(|last| last.job.file() != finished.job.file());
            let heading = if is_new_file && self.command.is_none() {
                format!("{BOLD}{}{RESET}\n", self.suite.path(finished.job))
            } else {
                String::new()
            };
            let command = self
                .command
                .clone()
                .unwrap_or_else(|| self.suite.command(finished.job));
            bar.suspend(|| {
                if is_shown && printed.is_ok() {
                    printed = print_wrapped(
                        &(heading + &finished.text(&self.suite, &command, self.is_brief)),
                    );
                }
                finished.error().iter().for_each(complain);
            });
            results.finished.push(finished);
            bar.set_message(
                jobs.get(results.finished.len())
                    .map_or("", |&job| self.suite.name(job))
                    .to_owned(),
            );
            bar.inc(1);
        };
        if case.is_empty() || jobs.is_empty() {
            self.suite.run(jobs, &self.settings, take);
        } else {
            take(self.one_case(jobs, case)?);
        }
        quietly(printed).map(|()| results)
    }

    fn conclude(&self, results: &Results, output: &CheckOutput) -> Done {
        if let Some(path) = &output.junit {
            write_whole(path, results.junit(&self.suite).as_bytes())?;
        }
        if output.json {
            quietly(print(&results.json(&self.suite)))?;
        } else if self.command.is_none() && !results.lemmas().is_empty() {
            quietly(print(&format!("\n{}\n", results.summary(&self.suite))))?;
        }
        Ok(self.status(results))
    }

    fn status(&self, results: &Results) -> Status {
        if self
            .settings
            .environment
            .limits
            .interrupted
            .load(Ordering::Relaxed)
        {
            note("interrupted: what is not listed was not checked\n");
            return Status::Interrupted;
        }
        results.status(&self.suite)
    }
}

/// Passes on any failure to print but a closed pipe.
fn quietly(printed: Done) -> Done<()> {
    printed.map(drop).or_else(|failure| {
        if failure.errors.is_empty() {
            Ok(())
        } else {
            Err(failure)
        }
    })
}

pub fn check(
    paths: &[PathBuf],
    mode: &CheckMode,
    flags: &RunFlags,
    output: &CheckOutput,
    limits: &LimitFlags,
) -> Done {
    let check = |paths: &[PathBuf], is_whole: bool| {
        check_once(paths, is_whole, mode, flags, output, limits)
    };
    if !mode.watch {
        return check(paths, true);
    }
    let (mut watch, interrupted) = (Watch::new(paths)?, interrupt_flag());
    let mut checked = check(paths, true);
    loop {
        checked
            .err()
            .iter()
            .flat_map(|failure| &failure.errors)
            .for_each(complain);
        note("Watching for changes. Ctrl-C stops.\n");
        let Some(changed) = watch.wait(&interrupted) else {
            return Ok(Status::Interrupted);
        };
        note("\n");
        checked = check(&changed, false);
    }
}

/// `is_whole` is false where `paths` are only the files that have changed, which need not hold any lemma.
fn check_once(
    paths: &[PathBuf],
    is_whole: bool,
    mode: &CheckMode,
    flags: &RunFlags,
    output: &CheckOutput,
    limits: &LimitFlags,
) -> Done {
    let updates = mode.update_snapshots;
    let mut run = CheckCommand {
        snapshots: if updates {
            Snapshots::Update
        } else {
            Snapshots::Compare
        },
        ..CheckCommand::new(flags, limits)
    };
    if is_whole {
        run.load(paths);
    } else {
        run.suite = LoadedFiles::load(paths, &run.settings.environment);
    }
    run.is_brief = !mode.verbose
        && flags.only.is_empty()
        && run.suite.files.len() + run.suite.broken.len() > 1;
    snapshots::refuse_clashes(&mut run.suite, updates);
    let jobs = run.select(&flags.only);
    let mut results = run.execute(&jobs, &output.case, !output.json)?;
    if flags.only.is_empty() {
        results.orphans = paths
            .iter()
            .filter_map(|path| snapshots::orphans(path, &run.suite))
            .collect();
        results.orphans.iter().for_each(complain);
    }
    run.conclude(&results, output)
}

pub fn try_claim(input: &Input, flags: &RunFlags, output: &CheckOutput) -> Done {
    let mut run = CheckCommand::new(flags, &input.limits);
    let file = || -> Done<LemmaFile> {
        let generator = input.generator()?;
        let scope = Scope::from_clauses(generator.clauses, input.basis())?;
        let lemma = Lemma {
            name: "claim".to_owned(),
            scope,
            claims: vec![generator.element],
            ..Lemma::default()
        };
        Ok(LemmaFile {
            path: "<command line>".to_owned(),
            module: input.module()?,
            lemmas: vec![lemma],
            ..LemmaFile::default()
        })
    };
    let (file, errors) = file().map_or_else(
        |failure| (LemmaFile::default(), failure.errors),
        |file| (file, Vec::new()),
    );
    run.suite.add(
        "<command line>",
        || Loaded {
            file,
            errors,
            has_all_imports: true,
        },
        &run.settings.environment,
    );
    let with = input
        .with
        .iter()
        .flat_map(|path| ["--with".to_owned(), path.display().to_string()]);
    let from = ["--from", "definition"]
        .into_iter()
        .filter(|_| input.from == From::Definition)
        .map(str::to_owned);
    run.command = Some(
        ["mexcheck", "try", &input.expression]
            .map(str::to_owned)
            .into_iter()
            .chain(with)
            .chain(from)
            .collect(),
    );
    let jobs = run.select(&flags.only);
    run.conclude(&run.execute(&jobs, &output.case, !output.json)?, output)
}

pub fn report(paths: &[PathBuf], page: &Path, flags: &RunFlags, limits: &LimitFlags) -> Done {
    let mut run = CheckCommand::new(flags, limits);
    run.load(paths);
    let jobs = run.select(&flags.only);
    let results = run.execute(&jobs, &[], false)?;
    let status = run.status(&results);
    // A run that checked nothing, or was cut short, must not replace a good page.
    if !jobs.is_empty() && status != Status::Interrupted {
        write_whole(page, results.html(&run.suite).as_bytes())?;
        quietly(print(&format!(
            "{}\nWrote {}\n",
            results.summary(&run.suite),
            page.display()
        )))?;
    }
    Ok(status)
}

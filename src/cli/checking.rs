//! `check`, `try` and `report`.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;

use super::Done;
use super::arguments::{CheckMode, CheckOutput, From, Input, LimitFlags, ProofFormat, RunFlags};
use super::output::refuse_other_format;
use super::proving::ProofPrinter;
use super::terminal::{complain, interrupt_flag, note, print, print_wrapped, progress};
use super::watching::Watch;
use crate::base::Diagnostic;
use crate::base::words::joined;
use crate::check::{Settings, Status};
use crate::file::{Lemma, LemmaFile, Loaded, Scope};
use crate::render::diagnostic::render_warning;
use crate::render::verdict::{BOLD, Detail, RESET};
use crate::suite::{Finished, Job, LoadedFiles, Outcome, Results, replay, snapshots, write_whole};

struct CheckCommand {
    suite: LoadedFiles,
    settings: Settings,
    /// The command that checks one lemma alone, if it is not `mexcheck check`.
    command: Option<Vec<String>>,
    snapshots: Snapshots,
    detail: Detail,
    shows: Shows,
}

/// What is printed of each lemma.
#[derive(Clone, Copy, PartialEq)]
enum Shows {
    Verdicts,
    Proofs(ProofFormat),
    Json,
    Report,
    /// Nothing, and no model solution is sought.
    Derivations,
}

#[derive(Clone, Copy, PartialEq)]
enum Snapshots {
    Ignore,
    Compare,
    Update,
}

/// What a watched run has found so far, by the path of a file and a job as if that file were the first.
type Remembered = HashMap<(PathBuf, Job), Finished>;

impl CheckOutput {
    fn shows(&self) -> Shows {
        match self.proofs {
            _ if self.json => Shows::Json,
            Some(format) => Shows::Proofs(format),
            None => Shows::Verdicts,
        }
    }

    fn detail(&self, has_several_files: bool) -> Detail {
        match (self.verbose, has_several_files) {
            (true, _) => Detail::Full,
            (false, true) => Detail::Brief,
            (false, false) => Detail::Calm,
        }
    }

    fn refuse_misnamed_file(&self) -> Result<(), Diagnostic> {
        self.junit
            .iter()
            .try_for_each(|path| refuse_other_format(path, "a JUnit report is XML", &["xml"]))
    }
}

impl CheckCommand {
    fn new(flags: &RunFlags, limits: &LimitFlags, shows: Shows) -> CheckCommand {
        let seed = flags.seed.number();
        let settings = Settings {
            environment: limits.environment(),
            seed,
            effort: limits.effort,
            explains: !matches!(shows, Shows::Verdicts | Shows::Derivations),
        };
        CheckCommand {
            suite: LoadedFiles::default(),
            settings,
            command: None,
            snapshots: Snapshots::Ignore,
            detail: Detail::Calm,
            shows,
        }
    }

    fn load(&mut self, paths: &[PathBuf]) {
        self.suite = LoadedFiles::load(paths, &self.settings.environment);
        self.suite
            .refuse_if_empty(&joined(paths.iter().map(|path| path.display()), ", "));
    }

    /// The jobs that have this name, or if none has, those whose names hold it.
    fn named(&self, name: &str) -> Vec<Job> {
        let mut jobs = self.suite.jobs();
        if jobs.iter().any(|&job| self.suite.name(job) == name) {
            jobs.retain(|&job| self.suite.name(job) == name);
        } else {
            jobs.retain(|&job| self.suite.name(job).contains(name));
        }
        jobs
    }

    fn select(&mut self, only: &[String]) -> Vec<Job> {
        let mut jobs = self.suite.jobs();
        let mut wanted = HashSet::new();
        for name in only {
            let named = self.named(name);
            if named.is_empty() && self.suite.broken.is_empty() {
                let names = jobs.iter().map(|&job| self.suite.name(job));
                let error = Diagnostic::new(format!("no lemma is named `{name}`"));
                let error = error.suggest(name, names, "leave out --only to see all the names");
                self.suite
                    .broken
                    .push((format!("--only {name}"), vec![error]));
            }
            wanted.extend(named);
        }
        jobs.retain(|job| only.is_empty() || wanted.contains(job));
        jobs
    }

    fn key(&self, job: Job) -> (PathBuf, Job) {
        (self.suite.path(job).into(), job.in_file(0))
    }

    fn one_case(&self, jobs: &[Job], case: &[String]) -> Done<Finished> {
        let [job @ Job::Lemma(file, index)] = *jobs else {
            return Err(Diagnostic::new("--case needs exactly one lemma")
                .help("name its file, and pick it with --only")
                .into());
        };
        let file = &self.suite.files[file].file;
        let mut checked = replay::run_case(file, &file.lemmas[index], case, &self.settings)?;
        let arguments = replay::arguments(file, &file.lemmas[index], &mut checked, &self.settings);
        Ok(Finished::new(
            job,
            Outcome::Lemma(Box::new(checked)),
            arguments,
        ))
    }

    /// A verdict, under its file's name if it is the file's first.
    fn text_of(&self, finished: &Finished, previous: Option<&Finished>) -> String {
        let job = finished.job;
        if let Some(command) = &self.command {
            return finished.text(&self.suite, command, self.detail);
        }
        let text = finished.text(&self.suite, &self.suite.command(job), self.detail);
        if previous.is_some_and(|previous| previous.job.file() == job.file()) {
            return text;
        }
        format!("{BOLD}{}{RESET}\n{text}", self.suite.path(job))
    }

    fn proof_printer(&self, format: ProofFormat) -> ProofPrinter<'_> {
        ProofPrinter {
            suite: &self.suite,
            format,
            has_titles: self.command.is_none(),
            is_verbose: self.detail == Detail::Full,
        }
    }

    fn show(&self, finished: &Finished, previous: Option<&Finished>) -> Done {
        match self.shows {
            Shows::Verdicts => print_wrapped(&self.text_of(finished, previous)),
            Shows::Proofs(format) => self.proof_printer(format).print(finished, previous),
            Shows::Json | Shows::Report | Shows::Derivations => Ok(Status::Met),
        }
    }

    /// Runs the jobs, and prints each verdict or proof as it comes.
    fn execute(&self, jobs: &[Job], case: &[String]) -> Done<Results> {
        self.suite.errors().for_each(complain);
        for warning in self.suite.warnings() {
            note(&render_warning(warning));
        }
        let mut results = Results::default();
        let bar = progress(Some(jobs.len()), &self.settings.environment.limits);
        let mut printed = Ok(Status::Met);
        let mut take = |mut finished: Finished| {
            if self.snapshots != Snapshots::Ignore {
                finished.compare_snapshot(&self.suite, self.snapshots == Snapshots::Update);
            }
            bar.suspend(|| {
                if printed.is_ok() {
                    printed = self.show(&finished, results.finished.last());
                }
                finished.error().iter().for_each(complain);
            });
            // A document ends with what all its proofs need: their steps, or their notation.
            let keeps_proofs = match self.shows {
                Shows::Report | Shows::Derivations => true,
                Shows::Proofs(format) => format != ProofFormat::Text,
                Shows::Verdicts | Shows::Json => false,
            };
            if !keeps_proofs {
                finished.release_proof(&self.suite);
            }
            results.finished.push(finished);
            let next = jobs.get(results.finished.len());
            bar.set_message(next.map_or("", |&job| self.suite.name(job)).to_owned());
            bar.inc(1);
        };
        if case.is_empty() || jobs.is_empty() {
            self.suite.run(jobs, &self.settings, take);
        } else {
            take(self.one_case(jobs, case)?);
        }
        printed.map(|_| results)
    }

    fn conclude(&self, results: &Results, output: &CheckOutput) -> Done {
        if let Some(path) = &output.junit {
            write_whole(path, results.junit(&self.suite).as_bytes())?;
        }
        let has_summary = self.command.is_none() && !results.lemmas().is_empty();
        let summary = has_summary.then(|| results.summary(&self.suite));
        match (self.shows, summary) {
            (Shows::Json, _) => print(&results.json(&self.suite))?,
            (Shows::Proofs(format), summary) => {
                self.proof_printer(format).finish(results, summary)?
            }
            (_, Some(summary)) => print(&format!("\n{summary}\n"))?,
            (_, None) => Status::Met,
        };
        Ok(self.status(results))
    }

    fn status(&self, results: &Results) -> Status {
        let limits = &self.settings.environment.limits;
        if limits.interrupted.load(Ordering::Relaxed) {
            note("interrupted: what is not listed was not checked\n");
            return Status::Interrupted;
        }
        results.status(&self.suite)
    }
}

pub fn check(
    paths: &[PathBuf],
    mode: &CheckMode,
    flags: &RunFlags,
    output: &CheckOutput,
    limits: &LimitFlags,
) -> Done {
    output.refuse_misnamed_file()?;
    let mut remembered = Remembered::new();
    if !mode.watch {
        return check_once(paths, &mut remembered, mode, flags, output, limits);
    }
    let interrupted = interrupt_flag();
    let mut watch = Watch::new(paths);
    loop {
        if let Err(failure) = check_once(paths, &mut remembered, mode, flags, output, limits) {
            failure.errors.iter().for_each(complain);
        }
        note("Watching for changes. Ctrl-C stops.\n");
        let Some(changed) = watch.wait(&interrupted) else {
            return Ok(Status::Interrupted);
        };
        note("\n");
        remembered.retain(|(file, _), _| !changed.contains(file));
    }
}

/// Runs the jobs that are not `remembered`, and leaves all the outcomes there.
fn check_once(
    paths: &[PathBuf],
    remembered: &mut Remembered,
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
        ..CheckCommand::new(flags, limits, output.shows())
    };
    run.load(paths);
    snapshots::refuse_clashes(&mut run.suite, updates);
    let (mut due, mut earlier) = (Vec::new(), Vec::new());
    for job in run.select(&flags.only) {
        match remembered.remove(&run.key(job)) {
            Some(finished) => earlier.push(Finished { job, ..finished }),
            None => due.push(job),
        }
    }
    let files_shown = if earlier.is_empty() {
        run.suite.files.len() + run.suite.broken.len()
    } else {
        due.chunk_by(|one, next| one.file() == next.file()).count()
    };
    run.detail = output.detail(flags.only.is_empty() && files_shown > 1);
    let mut results = run.execute(&due, &output.case)?;
    results.earlier = earlier;
    if flags.only.is_empty() {
        results.orphans = paths
            .iter()
            .filter_map(|path| snapshots::orphans(path, &run.suite))
            .collect();
        results.orphans.iter().for_each(complain);
    }
    let status = run.conclude(&results, output);
    let outcomes = results.finished.into_iter().chain(results.earlier);
    remembered.extend(outcomes.map(|finished| (run.key(finished.job), finished)));
    status
}

const COMMAND_LINE: &str = "<command line>";

fn file_of_claim(input: &Input) -> Done<LemmaFile> {
    let query = input.query();
    let generator = query.generator()?;
    let lemma = Lemma {
        name: "claim".to_owned(),
        scope: Scope::from_clauses(generator.clauses, input.basis())?,
        claims: vec![generator.element],
        ..Lemma::default()
    };
    Ok(LemmaFile {
        path: COMMAND_LINE.to_owned(),
        module: query.module()?,
        lemmas: vec![lemma],
        ..LemmaFile::default()
    })
}

fn try_command(input: &Input) -> Vec<String> {
    let mut command = Vec::from(["mexcheck", "try", &input.expression].map(str::to_owned));
    if let Some(path) = &input.with {
        command.extend(["--with".to_owned(), path.display().to_string()]);
    }
    if input.from == From::Definition {
        command.extend(["--from", "definition"].map(str::to_owned));
    }
    command
}

pub fn try_claim(input: &Input, flags: &RunFlags, output: &CheckOutput) -> Done {
    output.refuse_misnamed_file()?;
    let mut run = CheckCommand::new(flags, &input.limits, output.shows());
    run.detail = output.detail(false);
    let (file, errors) = match file_of_claim(input) {
        Ok(file) => (file, Vec::new()),
        Err(failure) => (LemmaFile::default(), failure.errors),
    };
    let loaded = Loaded {
        file,
        errors,
        has_all_imports: true,
    };
    run.suite
        .add(COMMAND_LINE, || loaded, &run.settings.environment);
    run.command = Some(try_command(input));
    let jobs = run.select(&flags.only);
    run.conclude(&run.execute(&jobs, &output.case)?, output)
}

/// A finished run over lemmas, which has kept their derivations.
pub struct Derived {
    pub suite: LoadedFiles,
    pub results: Results,
    pub status: Status,
}

pub fn derive(paths: &[PathBuf], flags: &RunFlags, limits: &LimitFlags) -> Done<Derived> {
    let mut run = CheckCommand::new(flags, limits, Shows::Derivations);
    run.load(paths);
    let mut jobs = run.select(&flags.only);
    jobs.retain(|job| matches!(job, Job::Lemma(..)));
    let results = run.execute(&jobs, &[])?;
    Ok(Derived {
        status: run.status(&results),
        suite: run.suite,
        results,
    })
}

pub fn report(paths: &[PathBuf], page: &Path, flags: &RunFlags, limits: &LimitFlags) -> Done {
    refuse_other_format(page, "the report is HTML", &["html", "htm"])?;
    let mut run = CheckCommand::new(flags, limits, Shows::Report);
    run.load(paths);
    let jobs = run.select(&flags.only);
    let results = run.execute(&jobs, &[])?;
    let status = run.status(&results);
    // A run that checked nothing, or was cut short, must not replace a good page.
    if !jobs.is_empty() && status != Status::Interrupted {
        let html = results.html(&run.suite, &run.settings.environment.limits)?;
        write_whole(page, html.as_bytes())?;
        print(&format!(
            "{}\nWrote {}\n",
            results.summary(&run.suite),
            page.display()
        ))?;
    }
    Ok(status)
}

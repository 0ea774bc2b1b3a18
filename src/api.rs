//! The public Rust interface. All of it has to keep working in every later release, so it is small.

use std::fmt;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use crate::base::{Limits, Source};
use crate::check::{Checked, Settings, Status, Verdict};
use crate::eval::{Environment, ForeignRules};
use crate::file::load_source;
use crate::library::library_with;
use crate::suite::{self, Finished, Results, plain_errors, snapshots};

/// An impartial game whose rules are written in Rust.
///
/// A position is a list of numbers, none of them negative. Lemma files write it as `name(1, 2, 3)` or
/// `name([1, 2, 3])`. The prover cannot see inside these rules, so claims about infinitely many positions are
/// tested, not proved.
pub trait Game: Send + Sync + 'static {
    /// The name that lemma files call it by. It hides a library game of that name.
    fn name(&self) -> &str;

    /// The positions that are one move away. They must depend on `position` alone.
    fn options(&self, position: &[i64]) -> Vec<Vec<i64>>;
}

/// The settings of a run, from which lemma files are loaded.
#[derive(Clone)]
pub struct Checker {
    games: Vec<Arc<dyn Game>>,
    seed: u64,
    effort: f64,
    explains: bool,
}

/// Lemma files that are read and type-checked, ready to run.
pub struct Suite {
    inner: Arc<suite::LoadedFiles>,
    settings: Settings,
    root: Option<std::path::PathBuf>,
}

/// What a run found. It prints as `mexcheck check --verbose` does, without colour.
pub struct Report {
    suite: Arc<suite::LoadedFiles>,
    results: Results,
}

/// What a run found about one lemma.
#[derive(Clone, Copy)]
pub struct LemmaReport<'a> {
    checked: &'a Checked,
    finished: &'a Finished,
    suite: &'a suite::LoadedFiles,
}

impl Default for Checker {
    fn default() -> Checker {
        Checker {
            games: Vec::new(),
            seed: 1,
            effort: 1.0,
            explains: false,
        }
    }
}

impl Checker {
    /// The defaults of `mexcheck check`.
    pub fn new() -> Checker {
        Checker::default()
    }

    /// Makes a game available to every lemma file.
    #[must_use]
    pub fn game(mut self, game: impl Game) -> Checker {
        self.games.push(Arc::new(game));
        self
    }

    /// The seed of the random cases, as `--seed` sets it.
    #[must_use]
    pub fn seed(self, seed: u64) -> Checker {
        Checker { seed, ..self }
    }

    /// Times the default amount of work for each lemma, as `--effort` sets it.
    #[must_use]
    pub fn effort(self, effort: f64) -> Checker {
        Checker { effort, ..self }
    }

    /// Whether to look for the winning moves of each proved law, which [`Report::to_json`] gives under `moves`.
    /// It takes longer, and changes no verdict.
    #[must_use]
    pub fn explains(self, explains: bool) -> Checker {
        Checker { explains, ..self }
    }

    fn settings(&self) -> Settings {
        let rules = |game: &Arc<dyn Game>| -> ForeignRules {
            let game = game.clone();
            Arc::new(move |position| game.options(position))
        };
        let library = library_with(
            &self
                .games
                .iter()
                .map(|game| game.name().to_owned())
                .collect::<Vec<_>>(),
        );
        let environment = Environment {
            library,
            foreign: self.games.iter().map(rules).collect(),
            limits: Limits::default(),
        };
        Settings {
            environment,
            seed: self.seed,
            effort: self.effort,
            explains: self.explains,
        }
    }

    /// Loads a lemma file, or all those under a folder. Bad input is kept, and fails the run.
    pub fn load(&self, path: impl AsRef<Path>) -> Suite {
        let settings = self.settings();
        let path = path.as_ref().to_owned();
        let mut inner =
            suite::LoadedFiles::load(std::slice::from_ref(&path), &settings.environment);
        inner.refuse_if_empty(&path.display().to_string());
        Suite {
            inner: Arc::new(inner),
            settings,
            root: Some(path),
        }
    }

    /// Loads the text of one lemma file. Messages call it `name`, and its imports are relative to that.
    pub fn load_text(&self, name: &str, yaml: &str) -> Suite {
        let settings = self.settings();
        let mut inner = suite::LoadedFiles::default();
        inner.add(
            name,
            || load_source(&Source::new(name, yaml.to_owned())),
            &settings.environment,
        );
        inner.refuse_if_empty(name);
        Suite {
            inner: Arc::new(inner),
            settings,
            root: None,
        }
    }
}

impl Suite {
    /// The errors in the input, as plain text. Their wording may change.
    pub fn errors(&self) -> Vec<String> {
        self.inner
            .errors()
            .map(|error| plain_errors([error]))
            .collect()
    }

    /// Checks every lemma. Tables that were loaded from files are compared with their snapshots.
    pub fn check(&self) -> Report {
        let mut results = Results::default();
        self.inner
            .run(&self.inner.jobs(), &self.settings, |mut finished| {
                if self.root.is_some() {
                    finished.compare_snapshot(&self.inner, false);
                }
                finished.release_proof(&self.inner);
                results.finished.push(finished);
            });
        results.orphans.extend(
            self.root
                .as_ref()
                .and_then(|root| snapshots::orphans(root, &self.inner)),
        );
        Report {
            suite: self.inner.clone(),
            results,
        }
    }

    /// Runs each lemma and table as one named test, for the `main` of a test target with `harness = false`.
    #[cfg(not(target_family = "wasm"))]
    pub fn run_as_tests(&self) -> ExitCode {
        crate::cli::harness::run(&self.inner, &self.settings, self.root.as_deref())
    }
}

impl Report {
    /// Whether the input was good, every lemma met its `expect`, and every table its snapshot.
    pub fn is_ok(&self) -> bool {
        self.results.status(&self.suite) == Status::Met
    }

    /// The lemmas, in the order of their files.
    pub fn lemmas(&self) -> Vec<LemmaReport<'_>> {
        let lemmas = self.results.finished.iter().filter_map(|finished| {
            Some(LemmaReport {
                checked: finished.checked()?,
                finished,
                suite: &self.suite,
            })
        });
        lemmas.collect()
    }

    /// Everything, as `mexcheck check --json` prints it. The `moves` of a law are null without [`Checker::explains`].
    pub fn to_json(&self) -> String {
        self.results.json(&self.suite)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&plain_errors(
            self.suite.errors().chain(&self.results.orphans),
        ))?;
        self.results
            .finished
            .iter()
            .try_for_each(|finished| out.write_str(&finished.full_text(&self.suite)))
    }
}

impl LemmaReport<'_> {
    /// The lemma's name.
    pub fn name(&self) -> &str {
        &self.checked.name
    }

    /// How it fared.
    pub fn verdict(&self) -> Verdict {
        self.checked.verdict
    }

    /// Whether it met its `expect`.
    pub fn is_ok(&self) -> bool {
        self.checked.is_ok()
    }

    /// If it is refuted: each variable's name, and its value as the lemma language writes it.
    pub fn counterexample(&self) -> Option<&[(String, String)]> {
        self.checked
            .counterexample
            .as_ref()
            .map(|found| &found.case[..])
    }
}

impl fmt::Display for LemmaReport<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.finished.full_text(self.suite))
    }
}

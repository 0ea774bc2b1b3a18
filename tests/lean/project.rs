//! One folder serves all the tests in turn, so that Lean builds the library once.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde_json::Value;

static FOLDER_IN_USE: Mutex<()> = Mutex::new(());

pub fn mexcheck(arguments: &[&str]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_mexcheck"));
    command.args(arguments).output().unwrap()
}

pub struct Project {
    folder: PathBuf,
    lemmas: Vec<Value>,
    _turn: MutexGuard<'static, ()>,
}

impl Project {
    pub fn export(arguments: &[&str]) -> Project {
        let _turn = FOLDER_IN_USE.lock().unwrap_or_else(PoisonError::into_inner);
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("certificate");
        let command = ["lean", "--json", "-o", folder.to_str().unwrap()];
        let output = mexcheck(&[&command, arguments].concat());
        assert!(output.status.success(), "{output:?}");
        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        Project {
            folder,
            lemmas: report["lemmas"].as_array().unwrap().clone(),
            _turn,
        }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    pub fn theorems(&self) -> Vec<&str> {
        let names = self.lemmas.iter().map(|lemma| lemma["theorem"].as_str());
        names.flatten().collect()
    }

    pub fn reasons(&self) -> Vec<String> {
        let left_out = self
            .lemmas
            .iter()
            .filter(|lemma| lemma["theorem"].is_null());
        left_out
            .map(|lemma| format!("{}: {}", lemma["name"], lemma["reason"]))
            .collect()
    }

    /// Whether it passed, and all that it printed.
    pub fn lake(&self, arguments: &[&str]) -> (bool, String) {
        let mut lake = Command::new("lake");
        let output = lake.args(arguments).current_dir(&self.folder).output();
        let output = output.expect("these tests need Lean's `lake` on the PATH: see docs/lean.md");
        let printed = [output.stdout, output.stderr].concat();
        (output.status.success(), String::from_utf8(printed).unwrap())
    }

    /// The log of a build that passed without a warning, and vouched for every theorem.
    #[track_caller]
    pub fn accepted(&self) -> String {
        let (passed, log) = self.lake(&["build"]);
        assert!(
            passed && !log.contains("warning:"),
            "in {}:\n{log}",
            self.folder.display()
        );
        for theorem in self.theorems() {
            assert!(
                log.contains(&format!("{theorem}: checked by the kernel")),
                "{theorem}\n{log}"
            );
        }
        log
    }
}

//! Runs mexcheck the way its users do.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use mexcheck::Checker;
use serde_json::Value;
use tempfile::TempDir;

pub const MEXCHECK: &str = env!("CARGO_BIN_EXE_mexcheck");
/// Enough for small claims, and it keeps hundreds of them quick.
pub const LIGHT: f64 = 0.05;

/// The JSON of each lemma in a file, which must load.
#[track_caller]
pub fn check_all(yaml: &str, effort: f64) -> Vec<Value> {
    let suite = Checker::new().effort(effort).load_text("test.yaml", yaml);
    assert_eq!(suite.errors(), [""; 0], "in\n{yaml}");
    let mut report: Value = serde_json::from_str(&suite.check().to_json()).unwrap();
    serde_json::from_value(report["lemmas"].take()).unwrap()
}

#[track_caller]
pub fn check_with_effort(yaml: &str, effort: f64) -> Value {
    check_all(yaml, effort).remove(0)
}

#[track_caller]
pub fn check(yaml: &str) -> Value {
    check_with_effort(yaml, LIGHT)
}

/// The verdict, and after it the counterexample or the method: `refuted n=8`, `proved automata`.
pub fn gist(lemma: &Value) -> String {
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let evidence: Vec<String> = match lemma["counterexample"].as_object() {
        Some(case) => case
            .iter()
            .map(|(name, value)| format!("{name}={}", text(value)))
            .collect(),
        None => lemma["proof"].get("method").map(text).into_iter().collect(),
    };
    [vec![text(&lemma["verdict"])], evidence].concat().join(" ")
}

#[track_caller]
pub fn assert_gist(yaml: &str, expected: &str) {
    let lemma = check(yaml);
    assert_eq!(gist(&lemma), expected, "in\n{yaml}\n{lemma:#}");
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "expected `{part}` in:\n{text}");
}

/// The errors of a file, which must have some.
#[track_caller]
pub fn errors(yaml: &str) -> String {
    let errors = Checker::new().load_text("test.yaml", yaml).errors();
    assert!(!errors.is_empty(), "this should be refused:\n{yaml}");
    errors.concat()
}

/// A temporary folder to run commands in.
pub struct Folder(TempDir);

#[derive(Debug, PartialEq)]
pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Folder {
    pub fn new() -> Folder {
        Folder(TempDir::new().unwrap())
    }

    pub fn with(name: &str, contents: impl AsRef<[u8]>) -> Folder {
        let folder = Folder::new();
        folder.write(name, contents);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn command(&self, program: &str, arguments: &[&str]) -> Command {
        let mut command = Command::new(program);
        command
            .args(arguments)
            .current_dir(self.0.path())
            .env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        Ran::of(self.command(MEXCHECK, arguments))
    }

    /// Runs a line as a user would type it.
    pub fn shell(&self, line: &str) -> Ran {
        let script = format!("mexcheck() {{ \"$0\" \"$@\"; }}; {line}");
        Ran::of(self.command("sh", &["-c", &script, MEXCHECK]))
    }
}

impl Ran {
    pub fn of(mut command: Command) -> Ran {
        let output = command.output().unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Ran {
            status: output.status.code().expect("it was not killed"),
            out,
            err,
        }
    }
    /// Standard output, of a run that must have succeeded.
    #[track_caller]
    pub fn output(self) -> String {
        assert_eq!(self.status, 0, "{self:#?}");
        self.out
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("{self:#?}"))
    }

    #[track_caller]
    pub fn assert_ends(&self, status: i32, message: &str) {
        assert_eq!(self.status, status, "{self:#?}");
        assert_has(&format!("{}{}", self.out, self.err), message);
    }
}

pub fn run(arguments: &[&str]) -> Ran {
    Folder::new().run(arguments)
}

#[track_caller]
pub fn eval(expression: &str) -> String {
    run(&["eval", expression]).output().trim_end().to_owned()
}

/// The rows of a table in a test: each line is split at ` ==> `.
pub fn rows(table: &str) -> impl Iterator<Item = (&str, &str)> {
    let lines = table.lines().map(str::trim).filter(|line| !line.is_empty());
    lines.map(|line| line.split_once(" ==> ").expect("each row has an arrow"))
}

/// Fails with every row for which `is_right` rejects what `actual` gives.
#[track_caller]
pub fn assert_rows(
    table: &str,
    actual: impl Fn(&str) -> String,
    is_right: impl Fn(&str, &str) -> bool,
) {
    let wrong: Vec<String> = rows(table)
        .map(|(input, expected)| (input, actual(input), expected))
        .filter(|(_, actual, expected)| !is_right(actual, expected))
        .map(|(input, actual, expected)| {
            format!("{input}\n  expected {expected}\n  but got  {actual}")
        })
        .collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

/// Each row's expression prints as its right side.
#[track_caller]
pub fn assert_values(table: &str) {
    let value = |expression: &str| {
        let ran = run(&["eval", expression]);
        (ran.out + &ran.err).trim_end().to_owned()
    };
    assert_rows(table, value, |actual, expected| actual == expected);
}

/// Each row's expression is bad input, with the right side in its message.
#[track_caller]
pub fn assert_refusals(table: &str) {
    let message = |expression: &str| {
        let ran = run(&["eval", expression]);
        format!("{}: {}{}", ran.status, ran.out, ran.err)
    };
    assert_rows(table, message, |actual, expected| {
        actual.starts_with("2: ") && actual.contains(expected)
    });
}

/// Each row's claim, given to `mexcheck try` with these flags, has the right side as its [`gist`].
#[track_caller]
pub fn assert_tries(flags: &[&str], table: &str) {
    let verdict = |claim: &str| {
        let ran = run(&[&["try", claim, "--json"], flags].concat());
        let lemma = &ran.json()["lemmas"][0];
        if lemma.is_null() || ran.out.contains("INTERNAL") {
            ran.out
        } else {
            gist(lemma)
        }
    };
    assert_rows(table, verdict, |actual, expected| actual == expected);
}

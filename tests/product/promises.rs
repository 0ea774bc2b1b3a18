//! What a release has promised still holds: its files open, and its flags, JSON keys and Rust interface work.
//!
//! `tests/releases/` has a small course for each release, as that release wrote and read it. Never edit one.

use std::fs;
use std::path::{Path, PathBuf};

use mexcheck::{Checker, Verdict};
use serde_json::Value;

use crate::support::Folder;

fn releases() -> Vec<PathBuf> {
    let releases: Vec<PathBuf> = fs::read_dir("tests/releases")
        .unwrap()
        .map(|entry| entry.unwrap().path().canonicalize().unwrap())
        .collect();
    assert!(
        releases
            .iter()
            .any(|release| release.ends_with(env!("CARGO_PKG_VERSION")))
    );
    releases
}

/// Every key that was there is there still, and holds the same kind of value.
fn assert_keeps_keys(old: &Value, new: &Value, path: &str) {
    match old {
        Value::Null => {}
        // A stronger verdict is no break.
        _ if path.ends_with(".obstacle") && new.is_null() => {}
        Value::Object(fields) => {
            for (key, old) in fields {
                assert_keeps_keys(
                    old,
                    new.get(key)
                        .unwrap_or_else(|| panic!("{path}.{key} is gone")),
                    &format!("{path}.{key}"),
                );
            }
        }
        Value::Array(items) => items
            .iter()
            .zip(new.as_array().unwrap())
            .for_each(|(old, new)| assert_keeps_keys(old, new, path)),
        _ => assert_eq!(
            std::mem::discriminant(old),
            std::mem::discriminant(new),
            "{path}"
        ),
    }
}

fn run_commands(release: &Path) {
    let commands: Vec<Value> =
        serde_json::from_str(&fs::read_to_string(release.join("commands.json")).unwrap()).unwrap();
    let folder = Folder::new();
    folder
        .shell(&format!("cp -R '{}'/. .", release.display()))
        .output();
    for recorded in commands {
        let command = recorded["command"].as_str().unwrap();
        let ran = folder.shell(command);
        assert_eq!(recorded["status"], ran.status, "{command}\n{ran:?}");
        if let Some(old) = recorded.get("json") {
            assert_keeps_keys(old, &ran.json(), command);
        }
    }
}

#[test]
fn every_releases_commands_keep_their_statuses_and_keys() {
    for release in releases().iter() {
        run_commands(release);
    }
}

#[test]
fn every_releases_course_opens_through_the_rust_interface() {
    for release in releases() {
        let suite = Checker::new()
            .effort(0.1)
            .seed(2)
            .load(release.join("lemmas"));
        assert_eq!(suite.errors(), [""; 0]);
        let report = suite.check();
        assert!(report.is_ok(), "{report}");
        let verdicts: Vec<Verdict> = report
            .lemmas()
            .iter()
            .map(|lemma| lemma.verdict())
            .collect();
        assert!(verdicts.contains(&Verdict::Proved) && verdicts.contains(&Verdict::Refuted));
    }
}

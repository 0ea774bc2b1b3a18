//! A course's folder: its snapshots, and the Rust interface.

use mexcheck::{Checker, Game, Verdict};

use crate::support::{Folder, LIGHT, assert_has};

#[test]
fn check_guards_tables_with_snapshots() {
    let course = Folder::new();
    let write = |column: &str| {
        course.write(
            "lemmas/a/b.yaml",
            format!(
                "claim: true\ntables:\n  - {{name: t, for: {{n: 1..3}}, columns: {{c: {column}}}}}"
            ),
        )
    };
    write("n + n");
    course
        .run(&["check"])
        .assert_ends(0, "nothing was compared");
    assert!(!course.path("snapshots").exists());
    course.run(&["check", "--update-snapshots"]).output();
    let snapshot = insta::Snapshot::from_file(&course.path("snapshots/a__b__t.snap")).unwrap();
    assert_has(&snapshot.as_text().unwrap().to_string(), "3  6");
    course.run(&["check"]).output();

    write("n * n");
    course.run(&["check"]).assert_ends(1, "+ 3  9");
    course.run(&["check", "--update-snapshots"]).output();
    course.run(&["check"]).output();

    course.write("snapshots/old.snap", "");
    course.run(&["check"]).assert_ends(1, "old.snap");
    assert!(!Checker::new().load(course.path("lemmas")).check().is_ok());
    std::fs::remove_file(course.path("snapshots/a__b__t.snap")).unwrap();
    course.run(&["check"]).assert_ends(1, "missing");
}

#[test]
fn two_tables_never_share_a_snapshot() {
    let yaml = "claim: true\ntables:\n  - {name: t, for: {n: 1..3}, columns: {c: n}}";
    let course = Folder::with("lemmas/a/b.yaml", yaml);
    course.write("lemmas/a__b.yaml", yaml);
    course
        .run(&["check", "--update-snapshots"])
        .assert_ends(2, "would share the snapshot");
}

/// Lowers its one number by each of these steps that fits, or that does not.
struct Take(Vec<i64>, bool);

impl Game for Take {
    fn name(&self) -> &str {
        "take"
    }

    fn options(&self, position: &[i64]) -> Vec<Vec<i64>> {
        let Take(steps, is_guarded) = self;
        steps
            .iter()
            .map(|step| position[0] - step)
            .filter(|&left| left >= 0 || !is_guarded)
            .map(|left| vec![left])
            .collect()
    }
}

#[test]
fn a_game_in_rust_is_tested_and_never_proved() {
    let report = |game: Take| {
        Checker::new()
            .effort(LIGHT)
            .game(game)
            .load_text("t.yaml", "for: {n: 0..}\nclaim: grundy(take(n)) == n % 3")
            .check()
    };
    let right = report(Take(vec![1, 2], true));
    assert!(right.is_ok() && right.lemmas()[0].is_ok());
    assert_eq!(
        (right.lemmas()[0].name(), right.lemmas()[0].verdict()),
        ("t", Verdict::Tested)
    );

    let wrong = report(Take(vec![1, 2, 6], true));
    assert!(!wrong.is_ok() && !wrong.lemmas()[0].is_ok());
    assert_eq!(
        wrong.lemmas()[0].counterexample(),
        Some(&[("n".to_owned(), "6".to_owned())][..])
    );
    assert_has(&wrong.to_string(), "refuted at n = 6");

    assert_has(
        &report(Take(vec![1], false)).lemmas()[0].to_string(),
        "negative",
    );
    assert_has(
        &report(Take(vec![0], true)).lemmas()[0].to_string(),
        "cycle",
    );
}

//! The commands for staff.

use serde_json::json;

use crate::support::{Folder, MEXCHECK, assert_has, gist, run};

const EVEN_ODD: &str = "games:\n  even_odd(n):\n    moves:\n      - even_odd(n - k) for k in 2..n-1 if k % 2 == 0\n      - even_odd(0) if n % 2 == 1";

#[test]
fn every_command_has_help_with_an_example() {
    for command in [
        "check",
        "try",
        "eval",
        "table",
        "explain",
        "graph",
        "period",
        "guess",
        "report",
        "new",
        "games",
        "completions",
    ] {
        assert_has(
            &run(&[command, "--help"]).output(),
            &format!("Example:\n  mexcheck {command}"),
        );
    }
    assert_has(&run(&["completions", "bash"]).output(), "--max-memory");
    assert_has(
        &run(&["games"]).output(),
        "grundys_game(a) + grundys_game(n - a)",
    );
    run(&["check", "--effort", "0"]).assert_ends(2, "positive");
}

#[test]
fn new_writes_a_starter_that_passes_and_never_overwrites() {
    let course = Folder::new();
    course.run(&["check"]).assert_ends(2, "lemmas");
    course.run(&["new", "first"]).output();
    course
        .run(&["check", "--effort", "0.1"])
        .assert_ends(0, "All as expected");
    course.write("lemmas/first.yaml", "mine");
    course.run(&["new", "first"]).assert_ends(2, "first.yaml");
    assert_eq!(course.read("lemmas/first.yaml"), "mine");
    course.run(&["new", "../outside"]).assert_ends(2, "name");
}

#[test]
fn only_and_case_pick_what_runs() {
    let course = Folder::with(
        "lemmas/a.yaml",
        "lemmas:\n  - {name: a, claim: true}\n  - {name: ab, for: {n: 0..}, claim: n < 5}",
    );
    course
        .run(&["check", "--only", "a"])
        .assert_ends(0, "1 lemma:");
    course
        .run(&["check", "--only", "b", "--case", "n=9"])
        .assert_ends(1, "n = 9");
    course
        .run(&["check", "--only", "b", "--case", "n=4"])
        .assert_ends(0, "tested");
    course
        .run(&["check", "--only", "zebra"])
        .assert_ends(2, "zebra");
}

#[test]
fn explain_gives_every_winning_move() {
    let key = run(&["explain", "nim(8, 7, 6, 10)", "--json"]).json();
    assert_eq!((&key["grundy"], &key["outcome"]), (&json!(3), &json!("N")));
    assert_eq!(
        key["winning_moves"],
        json!(["nim(8, 4, 6, 10)", "nim(8, 7, 5, 10)", "nim(8, 7, 6, 9)"])
    );
    assert_eq!(
        run(&["explain", "nim(2, 1, 1)", "--misere", "--json"]).json()["winning_moves"],
        json!(["nim(1, 1, 1)"])
    );
    assert_eq!(
        run(&["explain", "nim(10**18, 5)", "--json"]).json()["winning_moves"],
        json!(["nim(5, 5)"])
    );
    assert_has(
        &run(&["explain", "nim(8, 7, 6, 10)"]).output(),
        "It has 31 options",
    );
    run(&["explain", "kayles(10**18)", "--effort", "0.01"]).assert_ends(3, "has value 1");
    assert_has(&run(&["explain", "*2 + *2"]).output(), "P-position");
}

#[test]
fn table_has_five_formats() {
    let table = |what: &str, format: &str| run(&["table", what, "--format", format]).output();
    assert_eq!(table("n * n for n in 2..4", "bfile"), "2 4\n3 9\n4 16\n");
    assert_eq!(
        table("n * n for n in 2..4 if n != 3", "csv").replace('\r', ""),
        "n,n * n\n2,4\n4,16\n"
    );
    assert!(
        table("a - b for a in 1..2 for b in 0..1", "csv")
            .replace('\r', "")
            .ends_with(",0,1\n1,1,0\n2,2,1\n")
    );
    let grids = ["text", "markdown", "latex"]
        .map(|format| table("outcome(nim(a, b)) for a in 0..1 for b in 9..10", format));
    insta::assert_snapshot!(grids.concat());
    run(&["table", "n for n in 0.."]).assert_ends(2, "finite");
}

#[test]
fn a_table_streams_and_a_closed_pipe_ends_quietly() {
    use std::io::Read;
    use std::process::Stdio;

    let mut command = Folder::new().command(
        MEXCHECK,
        &["table", "n for n in 1..10**12", "--format", "bfile"],
    );
    let mut child = command
        .current_dir(".")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut start = [0; 8];
    child.stdout.take().unwrap().read_exact(&mut start).unwrap();
    let ended = child.wait_with_output().unwrap();
    assert_eq!(
        (&start, ended.status.code(), ended.stderr),
        (b"1 1\n2 2\n", Some(0), Vec::new())
    );
}

#[test]
fn graph_draws_every_position_and_move() {
    let folder = Folder::new();
    for (position, positions, arrows) in
        [("chomp(2, 3)", 9, 21), ("unordered(grundys_game(6))", 8, 8)]
    {
        folder
            .run(&["graph", position, "-o", "g.dot"])
            .assert_ends(0, &format!("{positions} positions, {arrows} arrows"));
        assert_eq!(folder.read("g.dot").matches("->").count(), arrows);
    }
    folder
        .run(&["graph", "nim(9, 9, 9)", "-o", "g.svg"])
        .assert_ends(3, "1,000 positions");
    folder
        .run(&["graph", "*1", "-o", "g.png"])
        .assert_ends(2, ".svg");
    assert!(!folder.path("g.svg").exists());
}

#[test]
fn a_failed_command_leaves_the_old_output_file() {
    let folder = Folder::with("plot.svg", "old");
    folder
        .run(&["table", "1 // (n - 3) for n in 0..9", "--plot", "plot.svg"])
        .assert_ends(2, "zero");
    assert_eq!(folder.read("plot.svg"), "old");
}

#[test]
fn period_tells_proved_from_observed() {
    let period = |expression: &str| {
        let found = run(&["period", expression, "--json", "--effort", "0.1"]).json();
        json!([
            found["preperiod"],
            found["period"],
            found["saltus"],
            found["proved"]
        ])
    };
    assert_eq!(period("grundy(kayles(n))"), json!([71, 12, 0, true]));
    assert_eq!(period("grundy(laskers_nim(n))"), json!([1, 4, 4, true]));
    assert_eq!(period("n * n % 5"), json!([0, 5, 0, true]));
    assert_eq!(period("isqrt(n * n) % 5"), json!([0, 5, 0, false]));
    run(&["period", "grundy(grundys_game(n))", "--limit", "2000"]).assert_ends(3, "2,000");
}

#[test]
fn guesses_stand_alone_and_are_proved() {
    let folder = Folder::with("rules.yaml", EVEN_ODD);
    for (what, method) in [
        ("grundy(even_odd(n)) for n in 0..", "induction"),
        ("grundy(kayles(n)) for n in 0..", "period"),
        ("outcome(subtraction({1, 3, 4}, n)) for n in 0..", "period"),
        ("grundy(nim(a, b)) for a in 0.. for b in 0..", "induction"),
    ] {
        let guess = folder
            .run(&["guess", what, "--with", "rules.yaml", "--effort", "0.2"])
            .output();
        assert_eq!(
            gist(&crate::support::check_with_effort(&guess, 0.2)),
            format!("proved {method}"),
            "{guess}"
        );
    }
    run(&[
        "guess",
        "grundy(grundys_game(n)) for n in 0..",
        "--effort",
        "0.2",
    ])
    .assert_ends(3, "no");
}

//! `mexcheck proof`, the laws in JSON, and how much a verdict says.

use mexcheck::Checker;
use serde_json::{Value, json};

use crate::support::{Folder, assert_has, run};

const TAKE: &str = "games:
  take(n):
    moves:
      - move: take(n - k) for k in 1..4 if k <= n
        name: take {k}
lemmas:
  - {name: losing, for: {n: 0..}, claim: outcome(take(n)) == P iff n % 5 == 0}
";

/// Runs a command on one file, with little effort.
fn on_file(yaml: &str, command: &str, flags: &[&str]) -> crate::support::Ran {
    Folder::with("a.yaml", yaml).run(&[&[command, "a.yaml", "--effort", "0.2"], flags].concat())
}

#[track_caller]
fn assert_in_order(text: &str, parts: &[&str]) {
    let mut rest = text;
    for part in parts {
        let found = rest.split_once(part);
        rest = found
            .unwrap_or_else(|| panic!("expected `{part}` next in:\n{text}"))
            .1;
    }
}

#[test]
fn a_law_of_outcomes_reads_as_a_model_solution() {
    assert_in_order(
        &on_file(TAKE, "proof", &[]).output(),
        &[
            "From take(n) a move leads to take(n - k)",
            "Claim.",
            "take(n) is a P-position just when n is a multiple of 5",
            "1. Play ends: every move lowers n (automata)",
            "2. No move leads from one such position to another",
            "3. From any other position",
            "take n % 5",
        ],
    );
}

#[test]
fn simple_conditions_are_put_in_words() {
    let yaml = "games:
  pair(a, b):
    moves:
      - pair(a - 1, b) if a > 0 and a % 2 == 0
      - pair(a, b - 1) if b > 0 and b % 2 == 0
for: {a: 0.., b: 0..}
given: a % 2 == 1 and b % 2 == 1
claim: is_terminal(pair(a, b))";
    let proof = on_file(yaml, "proof", &[]).output();
    assert_has(&proof, "such that a and b are both odd");
    assert_has(&proof, "a is even");
}

#[test]
fn a_period_shows_its_window_and_its_values() {
    let proof = run(&[
        "proof",
        "grundy(kayles(n)) > 0 for n in 1..",
        "--effort",
        "0.2",
    ])
    .output();
    let squeezed = proof.split_whitespace().collect::<Vec<_>>().join(" ");
    // Guy and Smith's table: the period is 12 from 71 on, and a move takes at most 2.
    assert_in_order(
        &squeezed,
        &[
            "71 <= n <= 155",
            "2 chips",
            "Guy and Smith",
            "7 4 1 2 8 1 4 7 2 1 8 2",
            "sum theorem",
        ],
    );
}

#[test]
fn a_law_that_holds_only_in_a_region_is_never_shown_without_it() {
    let yaml = "games:
  drift(side, n):
    moves: drift(side, n - 1 if side < 7 else n + 1) if n > 0
for: {side: 0..2, n: 0..}
claim: grundy(drift(side, n)) == n % 2";
    let lemma = &on_file(yaml, "check", &["--json"]).json()["lemmas"][0];
    let region = lemma["proof"]["laws"][0]["region"].as_str().unwrap();
    // Play never ends from side 7, so no law may speak there.
    let at_seven = format!("all({region} for side in [7] for n in [3])");
    assert_eq!(run(&["eval", &at_seven]).output(), "false\n");
    assert_has(&lemma["proof"]["details"].to_string(), region);
    assert_has(&on_file(yaml, "check", &[]).output(), region);
    let proof = on_file(yaml, "proof", &[]).output();
    assert_in_order(&proof, &["Proof.", "such that", "stays within the range"]);
}

#[test]
fn json_gives_laws_whose_moves_win() {
    let folder = Folder::with("a.yaml", TAKE);
    let report = folder
        .run(&["check", "a.yaml", "--json", "--effort", "0.2"])
        .json();
    let proof = &report["lemmas"][0]["proof"];
    assert!(proof["compared"].as_u64().unwrap() > 0);
    let law = &proof["laws"][0];
    let shape = [&law["position"], &law["region"], &law["measure"]];
    assert_eq!(shape, [&json!("take(n)"), &json!("true"), &json!(["n"])]);
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let cases = law["moves"].as_array().unwrap().iter();
    let chosen: String = cases
        .map(|case| format!("{} if {} else ", text(&case["to"]), text(&case["when"])))
        .collect();
    for claim in [
        format!("all({} for n in 0..40)", text(&law["law"])),
        format!("all(same({chosen}take(n), take(n // 5 * 5)) for n in 0..40 if n % 5 != 0)"),
    ] {
        assert_eq!(
            folder.run(&["eval", &claim, "--with", "a.yaml"]).output(),
            "true\n"
        );
    }
}

#[test]
fn the_rust_interface_looks_for_moves_only_when_asked() {
    let law = |checker: Checker| {
        let report = checker.effort(0.2).load_text("a.yaml", TAKE).check();
        assert_has(&report.lemmas()[0].to_string(), "induction on take(n)");
        let json: Value = serde_json::from_str(&report.to_json()).unwrap();
        json["lemmas"][0]["proof"]["laws"][0].clone()
    };
    let plain = law(Checker::new());
    assert_eq!(
        (&plain["position"], &plain["moves"]),
        (&json!("take(n)"), &Value::Null)
    );
    assert!(law(Checker::new().explains(true))["moves"].is_array());
}

#[test]
fn what_is_not_proved_says_why_with_the_status_of_check() {
    let proof = |claim: &str| run(&["proof", claim, "--effort", "0.05"]);
    proof("n < 9 for n in 0..").assert_ends(1, "refuted at n = 9");
    let open = proof("grundy(grundys_game(n)) < 999 for n in 1..");
    open.assert_ends(0, "no proof:");
    proof("n < for n in 0..").assert_ends(2, "<command line>");
    proof("missing (1).yaml").assert_ends(2, "missing (1).yaml");
    assert!(!open.out.contains("Proof."));
    on_file(TAKE, "proof", &["--from", "definition"]).assert_ends(2, "go with a claim");
    on_file(TAKE, "proof", &["--json", "--format", "latex"]).assert_ends(2, "cannot be used");
}

#[test]
fn the_steps_as_a_lemma_file_are_all_proved() {
    let steps = on_file(TAKE, "proof", &["--format", "yaml"]).output();
    let report = on_file(&steps, "check", &["--json"]).json();
    let lemmas = report["lemmas"].as_array().unwrap();
    assert!(lemmas.len() >= 3 && lemmas.iter().all(|lemma| lemma["verdict"] == "proved"));
}

#[test]
fn names_stay_text_in_every_format() {
    let yaml = TAKE
        .replace("name: take {k}", "name: '<b>\\evil $5 & *{k}*'")
        .replace("name: losing", "name: 'a_b%<i>'");
    let latex = on_file(&yaml, "proof", &["--format", "latex"]).output();
    assert_has(&latex, r"a\_b\%\textless{}i");
    assert_has(&latex, r"\textbackslash{}evil \$5 \&");
    assert!(latex.trim_end().ends_with(r"\endofproofs") && !latex.contains("usepackage"));
    let markdown = on_file(&yaml, "proof", &["--format", "markdown"]).output();
    assert_has(&markdown, r"\<b\>\\evil \$5 \& \*");
    let folder = Folder::with("a.yaml", yaml);
    folder
        .run(&["report", "a.yaml", "-o", "r.html", "--effort", "0.2"])
        .output();
    let page = folder.read("r.html");
    assert_in_order(
        &page,
        &["<details", "Play ends", "&lt;b&gt;\\evil", "</details>"],
    );
    assert!(!page.contains("<b>") && !page.contains("<script"));
}

#[test]
fn a_lemma_that_is_as_expected_takes_two_lines_at_most() {
    let yaml = format!(
        "{TAKE}  - {{name: wrong, for: {{n: 1..}}, claim: outcome(take(n)) == N, expect: refuted}}
  - {{name: open, for: {{n: 1..}}, claim: grundy(grundys_game(n)) < 999}}"
    );
    let calm = on_file(&yaml, "check", &[]).output();
    let lines_of_lemmas = calm.lines().filter(|line| line.starts_with(['o', ' ']));
    assert_eq!(lines_of_lemmas.count(), 6, "{calm}");
    assert_in_order(
        &calm,
        &["n % 5", "at n = 5", "cases with n in 1..", "no proof:"],
    );
    let full = on_file(&yaml, "check", &["--verbose"]).output();
    for detail in [
        "seed 1",
        "also tested",
        "compared with the evaluator",
        "reproduce:",
    ] {
        assert!(full.contains(detail) && !calm.contains(detail), "{detail}");
    }
    let tried = run(&["try", "n + 1 > n for n in 0..", "-v", "--effort", "0.05"]).output();
    assert_has(&tried, "also tested");
}

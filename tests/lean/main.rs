//! Tests that run Lean on what `mexcheck lean` writes. They need `lake` on the PATH, so `cargo test` leaves them out.
//! Run them with `cargo test --test lean`.

mod project;
mod random;

use std::fs;

use project::Project;

#[test]
fn lean_accepts_the_notes() {
    let project = Project::export(&["lemmas/notes"]);
    assert!(project.theorems().len() >= 48, "{:#?}", project.theorems());
    let log = project.accepted();
    for owners_lemma in [
        "Nim.value_is_nim_sum",
        "Nim.smaller_sums_are_reached",
        "Nim.own_sum_is_not_reached",
        "Sums.sum_theorem",
        "Corollaries.g_plus_g_is_p",
    ] {
        let line = format!("Certificate.{owners_lemma}: checked by the kernel alone");
        assert!(log.contains(&line), "{log}");
    }
    assert!(log.contains("EvenOdd.even_piles: checked by the kernel and native_decide"));
}

#[test]
fn lean_accepts_each_kind_of_proof() {
    let project = Project::export(&["tests/lean/lemmas"]);
    assert_eq!(project.reasons(), [""; 0]);
    project.accepted();
}

/// Lean accepts a lemma of the even/odd game, and complains as expected after each change of its text.
fn assert_rejects(lemma: &str, changes: &[(&str, &str, &str)]) {
    let project = Project::export(&["lemmas/notes/even-odd.yaml", "--only", lemma]);
    project.accepted();
    let module = project.path("Certificate/EvenOdd.lean");
    let original = fs::read_to_string(&module).unwrap();
    for (old, new, complaint) in changes {
        assert!(original.contains(old), "`{old}` is not in\n{original}");
        let axiom = "import Mexcheck\naxiom anything (p : Prop) : p";
        let changed = original.replace(old, new).replace("import Mexcheck", axiom);
        fs::write(&module, changed).unwrap();
        let (passed, log) = project.lake(&["build"]);
        assert!(!passed && log.contains(complaint), "with `{new}`:\n{log}");
    }
}

#[test]
fn lean_rejects_an_induction_that_was_changed() {
    const FALSE: &str = "the automata found that this is false";
    let law = "0 ≤ n → grundy (even_odd n) = ";
    let script = "arithmetic [even_odd_ends, even_odd_law]";
    let changes = [
        ("if k % 2 = 0]", "if k % 3 = 0]", FALSE),
        // Play that never ends, and a move to a negative heap.
        ("for k in 1 ..= n - 1", "for k in 0 ..= n - 1", FALSE),
        ("[even_odd 0 |", "[even_odd (-1) |", FALSE),
        (law, &format!("{law}1 + "), FALSE),
        ("g (2 * k) = k - 1", "g (2 * k) = k", FALSE),
        // It would be true of natural numbers, where 0 - 1 is 0.
        ("∀ k : Int, 1 ≤ k", "∀ k : Int, 0 ≤ k", FALSE),
        (script, "sorry", "it rests on the axiom sorryAx"),
        (script, "exact anything _", "it rests on the axiom anything"),
    ];
    assert_rejects("even-piles", &changes);
}

#[test]
fn lean_rejects_a_finite_fact_that_was_changed() {
    const FALSE: &str = "`native_decide` evaluated that the proposition";
    let changes = [
        ("2, 4, 3, 5]", "2, 4, 3, 6]", FALSE),
        ("if k % 2 = 0]", "if k % 3 = 0]", FALSE),
    ];
    assert_rejects("first-values", &changes);
}

#[test]
fn every_keyword_of_lean_is_reserved() {
    let project = Project::export(&["lemmas/notes/worked-example.yaml"]);
    // A parameter that is named like a constructor would be read as a pattern.
    let script = "import Mexcheck
open Lean
#eval show CoreM Unit from do
  let env ← getEnv
  for token in (Parser.getTokenTable env).values do IO.println token
  let isPattern (name : Name) := (env.find? name matches some (.ctorInfo _)) || hasMatchPatternAttribute env name
  for (short, names) in (aliasExtension.getState env).toList do
    if names.any isPattern then IO.println short
  for (name, _) in env.constants.toList do
    if name.isAtomic && isPattern name then IO.println name
";
    fs::write(project.path("Keywords.lean"), script).unwrap();
    let (passed, tokens) = project.lake(&["--quiet", "lean", "Keywords.lean"]);
    assert!(
        passed && tokens.lines().any(|token| token == "fun"),
        "{tokens}"
    );
    let reserved: Vec<&str> = include_str!("../../src/lean/reserved.txt")
        .split_whitespace()
        .collect();
    let is_name = |token: &&str| {
        token.starts_with(char::is_alphabetic)
            && token.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    };
    let missing = tokens
        .lines()
        .filter(is_name)
        .filter(|token| !reserved.contains(token));
    assert_eq!(Vec::from_iter(missing), [""; 0]);
}

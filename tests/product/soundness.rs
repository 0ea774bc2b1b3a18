//! Inputs on which a verdict could be false: empty levels, infinite domains as values, extreme numbers, and limits.

use mexcheck::{Checker, Game, Verdict};
use serde_json::json;

use crate::support::{
    Folder, assert_gist, assert_has, assert_tries, assert_values, check, check_with_effort, gist,
    run,
};

#[test]
fn an_infinite_for_is_never_exhausted() {
    for first_variables in [
        "a: 0..3, b: 1..a",
        "a: 0..3, b: 3..a",
        "S: 'subsets(1..4, 2)'",
    ] {
        let lemma = format!("for: {{{first_variables}, n: 0..}}\nexhaustive: {{n: 0..10}}");
        let found = check(&format!("{lemma}\nclaim: n * n < 1000"));
        assert_eq!(found["counterexample"]["n"], "32", "{found:#}");
        assert_gist(
            &format!("{lemma}\nclaim: n * n != 10**18\nsamples: 0"),
            "tested",
        );
    }
}

#[test]
fn an_exhaustive_range_runs_though_the_first_levels_have_no_case() {
    let verdict = |other: &str| {
        let rest = "exhaustive: {n: 0..100000}\nclaim: n * n != 99999**2\nsamples: 0";
        gist(&check_with_effort(&format!("{other}\n{rest}"), 0.001))
    };
    assert_eq!(
        verdict("for: {S: 'subsets(1..4, 1..3)', n: 0..}"),
        "refuted S={1} n=99999"
    );
    assert_eq!(
        verdict("for: {k: 0.., n: 0..}\ngiven: k > 0"),
        "refuted k=1 n=99999"
    );
    // The effort ends before any case meets the premise, so the range has not run.
    assert_eq!(
        verdict("for: {k: 0.., n: 0..}\ngiven: k * k > 99"),
        "inconclusive"
    );
}

#[test]
fn an_empty_sum_is_a_summand() {
    let claim = "n != 10**15 or same(sum(*k for k in [n] if k < 5) + *1, *1)";
    let verdict = gist(&check(&format!("for: {{n: 0..}}\nclaim: {claim}")));
    assert!(
        verdict == "tested" || verdict == "refuted n=1000000000000000",
        "{verdict}"
    );
}

#[test]
fn an_infinite_domain_is_no_value() {
    for claim in [
        "3 in (0.. if n > 5 else 1..)",
        "within(0.., n)",
        "all(n in D for D in [(0..)])",
    ] {
        let yaml = format!(
            "define: {{'within(D, n)': n in D}}\nfor: {{n: 0..}}\nclaim: n != 10**15 or {claim}"
        );
        let lemma = check(&yaml);
        assert_eq!(
            lemma["trouble"]["case"]["n"], "1000000000000000",
            "{lemma:#}"
        );
        assert_has(
            &lemma["trouble"]["error"].to_string(),
            "this domain is infinite",
        );
    }
    assert_tries(
        &["--effort", "0.05"],
        "n + 1 in 1.. for n in 0.. ==> proved automata",
    );
}

#[test]
fn a_code_may_split_a_heap_in_three_and_take_nothing() {
    assert_gist(
        "for: {n: 1..100}\nclaim: grundy(octal('8.0', n)) == (n - 1) // 2",
        "proved exhaustion",
    );
}

#[test]
fn the_least_number_is_an_ordinary_bound_of_a_slice() {
    assert_values(
        "[1, 2, 3][:-9223372036854775807 - 1] ==> []
        [1, 2, 3][-9223372036854775807 - 1::-1] ==> []
        [1, 2, 3][::-9223372036854775807 - 1] ==> [3]",
    );
}

#[test]
fn sets_inside_lists_are_ordered_by_inclusion() {
    assert_values(
        "[[{1}] < [{2}], [{1}] > [{2}], [{1}] <= [{2}], [{1}] != [{2}]] ==> [false, false, false, true]
        [[{2}] < [{1, 2}], [{1}, {3}] <= [{1}, {3}], [{1}] < [{1}, {}]] ==> [true, true, true]
        min([{1, 2}], [{2}]) ==> [{2}]
        sorted([{1, 2}, {2}, {0, 1, 2}]) ==> [{2}, {1, 2}, {0, 1, 2}]",
    );
}

#[test]
fn a_proof_keeps_its_assumptions_apart_from_those_of_the_tests() {
    let claim = "grundy(nim(a, b)) == a xor b for a in 0.. for b in 0..";
    let lemma = &run(&["try", claim, "--json"]).json()["lemmas"][0];
    assert_eq!(
        (&lemma["proof"]["assumes"], &lemma["assumes"]),
        (&json!([]), &json!(["nim theorem"]))
    );
    let report = run(&["try", claim, "--verbose"]).output();
    assert!(
        report.lines().next().unwrap().ends_with("by induction"),
        "{report}"
    );
    assert_has(&report, "testing assumes nim theorem");
}

#[test]
fn the_prover_keeps_to_the_memory_limit() {
    let claim = "a % 1000003 != 7 or a < 8 or a > 9 for a in 0..";
    let lemma = &run(&["try", claim, "--max-memory", "16M", "--json"]).json()["lemmas"][0];
    assert_has(&lemma["obstacle"].to_string(), "--max-memory");
}

#[test]
fn output_keeps_to_the_limits() {
    for command in [
        &["eval", "[[0]*1000]*50000"][..],
        &["table", "[[0]*1000]*50000 for n in 0..1"],
        &["graph", "nim(400)", "--max-positions", "999", "-o", "g.svg"],
    ] {
        let ran = run(&[command, &["--max-memory", "16M"]].concat());
        assert!(ran.out.is_empty(), "{command:?}");
        ran.assert_ends(3, "--max-memory");
    }
    Folder::new()
        .run(&[
            "eval",
            "[[0]*9999]*9999999",
            "--timeout",
            "0.05",
            "--max-memory",
            "1T",
        ])
        .assert_ends(3, "--timeout");
}

struct Panics;

impl Game for Panics {
    fn name(&self) -> &str {
        "panics"
    }

    fn options(&self, _: &[i64]) -> Vec<Vec<i64>> {
        panic!("out of ideas")
    }
}

#[test]
fn a_panic_is_the_error_of_one_lemma() {
    let yaml = "lemmas:\n- {name: a, claim: grundy(panics(1)) == 0}\n- {name: b, claim: 1 < 2}\n\
        tables:\n- {name: t, for: {n: 0..1}, columns: {g: grundy(panics(n))}}";
    let report = Checker::new()
        .game(Panics)
        .load_text("a.yaml", yaml)
        .check();
    let verdicts: Vec<Verdict> = report
        .lemmas()
        .iter()
        .map(|lemma| lemma.verdict())
        .collect();
    assert_eq!(verdicts, [Verdict::Error, Verdict::Proved]);
    assert_eq!(report.to_json().matches("a panic: out of ideas").count(), 2);
}

#[test]
fn every_code_of_two_digits_has_the_values_of_its_rules() {
    let codes: Vec<String> = "048C"
        .chars()
        .flat_map(|first| (0..16).map(move |second| format!("{first}.{second:X}")))
        .collect();
    let table = |basis: &str| {
        run(&[
            "table",
            &format!("grundy(octal(code, n)) for code in {codes:?} for n in 0..16"),
            "--from",
            basis,
        ])
        .output()
    };
    assert_eq!(table("theorems"), table("definition"));
    for first in "1235679ABDEF".chars() {
        run(&["eval", &format!("grundy(octal('{first}.7', 3))")])
            .assert_ends(2, "is not an octal code");
    }
}

//! Claims of which the prover knows only a part, and finite ranges of which only a part could run.

use crate::support::{assert_has, check, check_with_effort, gist, run};

#[track_caller]
fn assert_verdict_in(yaml: &str, verdicts: &[&str]) {
    let lemma = check_with_effort(yaml, 0.3);
    let verdict = lemma["verdict"].as_str().unwrap();
    assert!(verdicts.contains(&verdict), "in\n{yaml}\n{lemma:#}");
}

#[test]
fn two_lists_with_equal_totals_are_not_one_at_any_depth() {
    for (wrapped, first) in [
        ("[#]", "rows[0]"),
        ("[[#]]", "rows[0][0]"),
        ("[[1], #]", "rows[1]"),
    ] {
        let game = format!(
            "games:\n  g(rows, a, b):\n    moves:\n      - nim(0)\n      - nim(1) if len({first}) > 90 and {first}[0] > 2\n"
        );
        let [forwards, backwards] = ["xs", "reversed(xs)"].map(|list| wrapped.replace('#', list));
        // It is false at [3] + [0] * 90.
        let yaml = format!(
            "{game}for: {{xs: lists(0..), a: 0.., b: 0..}}\nclaim:\n  - outcome(g({forwards}, a, b)) == N\n  - grundy(g({forwards}, a, b)) == grundy(g({backwards}, a, b))"
        );
        assert_verdict_in(&yaml, &["tested", "refuted"]);
        let game = game.replace(", a, b", "");
        let yaml = format!("{game}for: {{xs: lists(0..)}}\nclaim: grundy(g({forwards})) > 0");
        assert_verdict_in(&yaml, &["tested", "proved"]);
    }
}

#[test]
fn a_value_may_be_used_inside_itself() {
    for extreme in ["max(2 for x in xs)", "min(2 for x in xs)"] {
        // With 90 positive items, 2 is not above the size of 2..95.
        let yaml = format!(
            "define:\n  beats(m, n): m > len([y for y in 0..n if y >= m]) + 0 or m > 2\nfor: {{xs: lists(0..)}}\nclaim: count(x > 0 for x in xs) < 90 or beats({extreme}, len(xs) + 5)"
        );
        assert_verdict_in(&yaml, &["tested", "refuted"]);
        assert_verdict_in(&yaml.replace(" + 0 or m > 2", ""), &["tested", "refuted"]);
    }
}

#[test]
fn a_case_that_may_fail_is_no_counterexample() {
    for yaml in [
        "for: {n: 10**12..}\nclaim: same(sum(*(2*i) for i in 0..n), sum(*(2*i) for i in 0..n)) or n < 0",
        "for: {n: 0..}\ngiven: same(sum(nim(k) for k in 0..n), nim(0))\nclaim: n == 0",
        "for: {n: 0.., m: 0..}\ngiven: bit_length(n) <= m\nclaim: m > 1 or n <= 1",
        "for: {n: 1.., m: 1.., r: '[n % m]'}\nclaim: r != 1 or n % m == 1",
    ] {
        assert_verdict_in(yaml, &["tested", "proved", "inconclusive"]);
    }
}

#[test]
fn a_case_that_cannot_hold_is_one_whatever_else_is_forgotten() {
    let lemma = check("for: {n: 0.., m: 1..}\nclaim: n % m < m and n + m != 3**30");
    assert_eq!(lemma["verdict"], "refuted", "{lemma:#}");
}

#[test]
fn proofs_about_lists_and_games_are_compared_with_the_evaluator() {
    for yaml in [
        "for: {xs: lists(0..)}\nclaim: xor(xs + [1]) != xor(xs)",
        "for: {xs: lists(0..)}\nclaim: count(x > 0 for x in xs) < 300 or sum(xs) >= 300",
        "for: {G: games()}\nclaim: all(grundy(o) != grundy(G) for o in options(G))",
        "for: {Gs: lists(games())}\nclaim: grundy(sum(Gs)) == xor(grundy(G) for G in Gs)",
    ] {
        let lemma = check_with_effort(yaml, 1.0);
        assert_eq!(lemma["verdict"], "proved", "{lemma:#}");
        assert!(
            lemma["proof"]["compared"].as_u64().unwrap() >= 20,
            "{lemma:#}"
        );
    }
}

#[test]
fn a_list_that_doubles_is_refused_by_the_prover() {
    let claim = "n < 10**9 or len([n] * 64 * 64 * 64 * 64 * 64) > 0 for n in 0..";
    let ran = run(&["try", claim, "--max-memory", "200M", "--effort", "0.1"]);
    ran.assert_ends(0, "a list or a sum in it is too long");
}

#[test]
fn a_theorem_is_not_only_tested_by_itself() {
    let lemma =
        check("for: {a: 1.., b: a+1..}\nclaim: grundy(welter({a, b})) == (a xor b) - 1 + 0*a*b");
    assert!(
        lemma["definition"]["cases"].as_u64().unwrap() > 10,
        "{lemma:#}"
    );
}

#[test]
fn a_finite_range_with_skipped_cases_earns_a_warning() {
    let lemma = check("for: {n: 0..3}\nclaim: n != 2 or sum(k*k % 7 for k in 0..10**11) < 0");
    assert_eq!(gist(&lemma), "tested");
    assert_has(
        &lemma["warnings"].to_string(),
        "1 case of it could not be run",
    );
}

/// The 1990 olympiad's fifth problem: the second player wins from 2 to 5, and 6 is a draw.
#[test]
fn a_skipped_case_is_tried_again_by_itself() {
    let yaml = "games:
  up(n): {endless: draw, moves: down(m) for m in n..n*n, loses: n == 1}
  down(n):
    endless: draw
    moves: up(n // p**e) for p in set(prime_factors(n)) for e in 1..valuation(n, p)
    loses: n == 1990
for: {n: 3..6}
claim: outcome(up(n)) != D";
    assert_eq!(gist(&check_with_effort(yaml, 1.0)), "refuted n=6");
}

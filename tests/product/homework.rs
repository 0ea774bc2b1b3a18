//! Claims of the kind that courses set, the false twins that a careless method would prove, and the hints.

use crate::support::{assert_has, assert_rows, check_with_effort, gist};

const GAMES: &str = "games:
  race(n):
    wins: n == 0
    moves: race(n - k) for k in 1..min(n, 4)
  truce(n):
    draws: n == 1
    moves: truce(n - k) for k in 2..min(n, 3)
  spent(n):
    endless: draw
    moves: spent(n - k) for k in 1..min(n, 2)
  most(n):
    moves: most(n - k) for k in 1..n if 2*k >= n
  split(a, b):
    moves: split(k, heap - k) for heap in [a, b] for k in 1..heap-1
  aliquot(n):
    moves: aliquot(n - d) for d in divisors(n) if d < n
  shy(n):
    moves: shy(n - d) for d in 1501..n-1 if d % 2 == 1 and n % d == 0
  odd(n):
    moves: odd(n - d) for d in 3..n-1 if d % 2 == 1 and n % d == 0
  rook(x, y):
    moves:
      - rook(m, y) for m in 0..x-1
      - rook(x, m) for m in 0..y-1
      - rook(x - 1, y - 1) if x > 0 and y > 0
  pins(n):
    moves: pins(a) + pins(n - k - a) for k in 1..2 for a in 0..n-k
  sliding(a, b):
    moves: sliding(a - k*3, b) for k in 0..min(a // 3, 1) if k > 0 or b == 0
  cuts(n):
    moves: cuts(n - 1) if n > 0
define:
  to_five(G): first(g for g in options(G) if state(g)[0] % 5 == 0)
  take_one(G): subtraction(1..4, state(G)[0] - 1)
  doubled(n): 0 if n == 0 else doubled(n - 1) + 2
  stuck(n): n == 0 or stuck(n)
";

/// A claim, and after ` for ` the lemma's variables.
fn lemma(row: &str) -> serde_json::Value {
    let (claim, variables) = row.rsplit_once(" for ").unwrap();
    check_with_effort(
        &format!("{GAMES}for: {variables}\nsamples: 0\nclaim: |\n  {claim}"),
        0.5,
    )
}

#[test]
fn ordinary_claims_are_proved_as_typed() {
    let table = "
        outcome(race(n)) == P iff n % 5 == 1 for {n: 0..} ==> proved induction
        outcome(truce(n)) == P iff n % 5 == 0 for {n: 0..} ==> proved induction
        grundy(spent(n)) == n % 3 for {n: 0..} ==> proved induction
        n % 5 != 0 implies wins_by(subtraction(1..4, n), to_five) for {n: 0..} ==> proved induction
        grundy(most(n)) == bit_length(n) for {n: 1..} ==> proved induction
        2**grundy(most(n)) == 2*top_bit(n) for {n: 1..} ==> proved induction
        grundy(split(a, b)) == valuation(((a - 1) | (b - 1)) + 1, 2) for {a: 1.., b: 1..} ==> proved induction
        grundy(aliquot(n)) == count(p == 2 for p in prime_factors(n)) for {n: 1..} ==> proved induction
        grundy(rook(x, y)) <= x + y for {x: 0.., y: 0..} ==> proved induction
        grundy(pins(n + 12)) == grundy(pins(n)) for {n: 71..} ==> proved period
        grundy(pins(n)) > 0 for {n: 1..} ==> proved period
        grundy(sliding(a, b)) == a // 3 % 2 for {a: 0.., b: 1..} ==> proved induction
        outcome(cuts(a*b + 1)) == P iff a % 2 == 1 and b % 2 == 1 for {a: 0.., b: 0..} ==> proved induction
        doubled(n) == 2*n for {n: 0..} ==> proved induction
        misere_grundy(*1 + G + *1) == misere_grundy(G) for {G: games()} ==> proved induction
        q // low_bit(n) == 0 iff q < low_bit(n) for {n: 1.., q: 0..} ==> proved automata
        replace(xs + [0], -1, x) == xs + [x] for {xs: lists(0..), x: 0..} ==> proved automata";
    assert_rows(
        table,
        |row| gist(&lemma(row)),
        |actual, expected| actual == expected,
    );
}

/// Each is false, at the case on its right, which no test reaches or which is an error.
#[test]
fn false_twins_are_not_proved() {
    let table = "
        n != 10**6 or outcome(subtraction({1, 2, 3}, n)) == N for {n: 0..} ==> 10**6
        outcome(wythoff(10**4, y)) == N for {y: 0..} ==> 16180
        outcome(shy(n)) == P for {n: 1..} ==> 3002
        outcome(odd(2*k)) == N for {k: 2050..} ==> 4096
        outcome(most(a) + most(b) + most(c)) == N for {a: 10**3.., b: 10**3.., c: 10**3..} ==> values 10, 16 and 26
        n < 10**9 or n % 5 == 0 or wins_by(subtraction(1..4, n), take_one) for {n: 1..} ==> 10**9 + 2
        n < 10**9 or grundy(race(n)) >= 0 for {n: 0..} ==> it has no value
        n < 10**9 or outcome(race(n) + race(n)) == P for {n: 0..} ==> it has no sums
        n < 10**9 or outcome(truce(n)) != D for {n: 0..} ==> 10**9 + 1
        n < 10**9 or stuck(n) for {n: 0..} ==> it never ends
        a < 10**9 or b < 10**9 or a*b % 7 != 3 for {a: 0.., b: 0..} ==> 7k + 1 and 7k + 3
        len(xs) < 999 or replace(xs, 0, x) == replace(xs, 1, x) for {xs: lists(0..), x: 0..} ==> any uneven list";
    let is_unproved =
        |actual: &str, _: &str| !actual.starts_with("proved") && !actual.contains("INTERNAL");
    let account = |row: &str| {
        let lemma = lemma(row);
        format!("{} {}", gist(&lemma), lemma["trouble"])
    };
    assert_rows(table, account, is_unproved);
}

#[test]
fn a_rewording_is_offered_only_if_it_is_proved() {
    let claim = "(a*b) // b == a for {a: 0.., b: DOMAIN}";
    let obstacle = lemma(&claim.replace("DOMAIN", "1.."))["obstacle"].to_string();
    let advised = obstacle
        .split_once("reword it like this, and it is proved: `b: ")
        .unwrap_or_else(|| panic!("{obstacle}"))
        .1;
    let domain = advised.split('`').next().unwrap();
    assert_eq!(
        gist(&lemma(&claim.replace("DOMAIN", domain))),
        "proved automata"
    );
}

#[test]
fn other_hints_say_whether_effort_can_help() {
    for (row, hint) in [
        (
            "is_prime(n) implies n % 4 != 0 for {n: 0..}",
            "`is_prime(n)` is beyond linear arithmetic with binary or Zeckendorf digits; this kind of claim is beyond the prover",
        ),
        (
            "a % 1000003 != 7 or a < 8 or a > 9 for {a: 0..}",
            "more effort may do",
        ),
    ] {
        assert_has(&lemma(row)["obstacle"].to_string(), hint);
    }
}

/// Each is false, or has no value, only at 3 · 2^40, which no sample finds.
#[test]
fn a_game_with_other_endings_is_never_taken_for_an_ordinary_one() {
    const FAR: &str = "7 * n == 21 * 2**40";
    let won = "  won(n): {wins: n == 0, moves: plain(0) if n > 0}\n  plain(n): {moves: plain(n - 1) if n > 0}";
    let by_recursion = format!(
        "games:\n{won}\ndefine:\n  f(n): won(0 if {FAR} else (1 if n == 0 or outcome(f(n - 1)) == N else 2))
for: {{n: 0..}}\nclaim: outcome(f(n)) == N and not is_terminal(f(n))"
    );
    let in_a_constant_sum = format!(
        "games:\n{won}\n  g(n):\n    moves:\n      - g(n - 1) if n > 0\n      - won(0) + game([]) if {FAR}
for: {{n: 0..}}\nclaim: outcome(g(n)) == P iff n % 2 == 0"
    );
    for yaml in [by_recursion, in_a_constant_sum] {
        assert_eq!(gist(&check_with_effort(&yaml, 0.1)), "tested", "{yaml}");
    }
}

#[test]
fn a_strategy_may_see_a_summand_that_has_no_move() {
    let yaml = "games:
  g(n):
    moves:
      - g(n - k) for k in 1..min(n, 3)
      - g(n - 1) + game([]) if 7 * n == 28 * 2**40
define:
  to_four(G): g(state(G)[0] // 4 * 4) if len(parts(G)) == 1 else G
for: {n: 0..}
given: n % 4 != 0
claim: wins_by(g(n), to_four)";
    assert_eq!(gist(&check_with_effort(yaml, 0.2)), "tested");
}

/// Kayles has the period 12. Each change of its rules breaks that far out, and escapes one half of the window's check.
#[test]
fn a_window_must_match_options_both_ways() {
    let verdict = |guard: &str, extra: &str| {
        let yaml = format!(
            "games:
  pins(n):
    moves:
      - pins(a) + pins(n - k - a) for k in 1..2 for a in 0..n-k if {guard}
      - pins(n - 3) if {extra}
for: {{n: 71..}}
samples: 0
claim: grundy(pins(n + 12)) == grundy(pins(n))"
        );
        gist(&check_with_effort(&yaml, 0.5))
    };
    assert_eq!(verdict("n >= 0", "n < 0"), "proved period");
    assert_eq!(verdict("n >= 0", "3*n > 10**12"), "tested");
    assert_eq!(verdict("3*n < 10**12", "n < 0"), "tested");
}

/// Three powers of two never have the nim-sum 0, but three values can.
#[test]
fn a_code_does_not_enter_the_law_of_the_sum() {
    let yaml = "games:
  most(n): {moves: most(n - k) for k in 1..n if 2*k >= n}
  three(a, b, c): {moves: most(a) + most(b) + most(c) if a > 0}
for: {a: 10**3.., b: 10**3.., c: 10**3..}
samples: 0
claim: grundy(three(a, b, c)) == 0 and grundy(most(a)) == bit_length(a)";
    let verdict = gist(&check_with_effort(yaml, 0.3));
    assert!(
        verdict == "tested" || verdict.starts_with("refuted"),
        "{verdict}"
    );
}

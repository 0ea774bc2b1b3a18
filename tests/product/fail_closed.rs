//! Forms that a shortcut could take for its common case: faults in an analysis, wrapped endings, and huge numbers.

use crate::support::{Folder, assert_gist, assert_refusals, assert_rows, assert_values, check};

/// Each row's expression prints as its right side, or fails with that in its message.
#[track_caller]
fn assert_with(games: &str, table: &str) {
    let folder = Folder::with("a.yaml", games);
    let result = |expression: &str| {
        let ran = folder.run(&["eval", expression, "--with", "a.yaml"]);
        (ran.out + &ran.err).trim_end().to_owned()
    };
    assert_rows(table, result, |actual, expected| {
        match expected.strip_prefix("error: ") {
            Some(part) => actual.contains(part) && !actual.contains("INTERNAL"),
            None => actual == expected,
        }
    });
}

/// Each move takes two members while there are two, so the value is the parity of half the size.
#[test]
fn a_fault_in_the_analysis_of_a_board_leaves_it_to_the_plain_solver() {
    for partner in [
        "first(j for j in x+1.. if j in S or j > 30)",
        "first(j for j in range(x + 1, 40) for d in [[0][max(0, j - 31)]] if j + d in S or j > 30)",
        "first(j for k in 0..1 for j in x+1..31 // (1 - k) if j in S or j > 30)",
    ] {
        let games = format!(
            "games:\n  t(S):\n    moves: t(S - {{x, y}}) for x in S for y in [{partner}] if y <= 30"
        );
        assert_with(
            &games,
            "[grundy(t(set(1..n))) for n in 10..16] ==> [1, 1, 0, 0, 1, 1, 0]",
        );
    }
}

#[test]
fn a_board_may_ask_about_a_strategy() {
    let games = "define:
  finish(G): nim([0])
games:
  t(S):
    moves: t(S - {x}) for x in S if wins_by(nim([1 if x in S else 0]), finish)";
    assert_with(
        games,
        "[grundy(t(set(1..n))) for n in 11..13] ==> [1, 0, 1]",
    );
}

/// Only the odd takes pass, so the value is the parity of the heap.
#[test]
fn a_batch_orders_strings_by_their_letters() {
    let games = r#"games:
  t(n):
    moves: t(n - k) for k in 1..n if "m" > ("z" if k % 2 == 0 else "a")"#;
    assert_with(games, "all(grundy(t(n)) == n % 2 for n in 0..60) ==> true");
}

const ENDINGS: &str = "games:
  last(n): {wins: n == 0, moves: last(n - 1) if n > 0}
  tie(n): {draws: n == 0, moves: tie(n - 1) if n > 0}
  stop(n): {loses: n == 2, moves: stop(n - 1) if n > 0}
  spin(n): {endless: draw, moves: spin(n) if n > 0}
  into(n): {moves: unordered(last(n))}
  from_tie(n): {start: unordered(tie(n))}
  padded(n): {moves: last(0) + nim(0)}
  split(n): {moves: last(0) + last(0)}
";

#[test]
fn endings_hold_inside_every_wrapper() {
    assert_with(
        ENDINGS,
        "[outcome(unordered(last(n))) for n in 0..3] ==> [N, P, N, P]
        [remoteness(unordered(unordered(last(n)))) for n in 0..3] ==> [0, 1, 2, 3]
        outcome(unordered(tie(2))) ==> D
        outcome(game([unordered(last(1))])) ==> N
        outcome(unordered(game([tie(0), last(0)]))) ==> D
        drawing_moves(unordered(tie(1))) ==> {unordered(tie(0))}
        [grundy(unordered(stop(n) + *2)) for n in 2..3] ==> [2, 3]
        outcome(unordered(spin(1)) + *1) ==> D
        misere_outcome(game([unordered(spin(1) + *1) + *2])) ==> D
        [outcome(G) for G in [into(0), into(1), from_tie(1)]] ==> [P, N, D]",
    );
}

#[test]
fn what_rests_on_the_last_move_is_refused_inside_every_wrapper() {
    assert_with(
        ENDINGS,
        "grundy(unordered(last(2))) ==> error: last(2) has no value
        misere_outcome(unordered(tie(2))) ==> error: tie(2) has no misère play
        misere_grundy(game([unordered(last(0))])) ==> error: last(0) has no misère play
        outcome(unordered(last(0)) + *2) ==> error: last(0) has no sums
        outcome(unordered(tie(0) + *2) + *1) ==> error: tie(0) has no sums
        misere_grundy(game([last(0) + *1])) ==> error: last(0) has no sums
        birthday(last(0) + *2) ==> error: last(0) has no sums
        birthday(split(0)) ==> error: last(0) has no sums
        outcome(unordered(nim(0, 0) + tie(1))) ==> error: tie(1) has no sums
        outcome(unordered(unordered(last(0)) + kayles(0))) ==> error: last(0) has no sums
        outcome(unordered(padded(0))) ==> error: last(0) has no sums
        misere_grundy(split(0)) ==> error: last(0) has no sums",
    );
    assert_gist(
        &format!("{ENDINGS}for: {{n: 0..}}\nclaim: outcome(unordered(last(2*n))) == P"),
        "refuted n=0",
    );
}

/// Two cases overflow. The last is too big for the definition, so their level runs again.
#[test]
fn a_level_that_runs_again_counts_its_skipped_cases_once() {
    let lemma = check(
        "for: {a: 0..1, b: 0..1}
claim: a + b == 0 or (2**(90*(a + b)) > 0 if a != b else grundy(nim(700*a, 800, 900)) >= 0)",
    );
    assert_eq!(lemma["exhaustive"]["skipped"], 2, "{lemma:#}");
}

#[test]
fn theorems_reach_the_largest_numbers() {
    assert_values(
        "grundy(euclid(5000000001, 5)) ==> 1000000000
        grundy(euclid(1, 9223372036854775807)) ==> 9223372036854775806
        grundy(euclid(9223372036854775807, 9223372036854775807)) ==> 0
        [grundy(euclid(fib(n + 1), fib(n))) for n in 88..91] == [grundy(euclid(fib(n + 1), fib(n))) for n in 4..7] ==> true
        winning_moves(euclid(9223372036854775807, 2**62)) ==> {euclid(4611686018427387903, 4611686018427387904)}
        all(euclid_value(a, b) == abs(a*a - b*b) // (a*b) for a in 1..90 for b in 1..90) ==> true
        outcome(wythoff(0, 9223372036854775807)) ==> N
        grundy(welter({0, 2**62})) ==> 4611686018427387903
        grundy(mock_turtles({2**62})) ==> 9223372036854775807",
    );
    assert_refusals(
        "grundy(laskers_nim(9223372036854775807)) ==> (Lasker's theorem) needs a number that does not fit
        grundy(mock_turtles({2**62 + 1})) ==> (coin-turning theorem) needs a number that does not fit",
    );
}

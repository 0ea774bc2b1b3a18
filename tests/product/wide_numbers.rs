//! Numbers past 2^32, chosen so that dropping their high half gives another answer.

use crate::support::*;

#[track_caller]
fn assert_proved(games: &str, claim: &str) {
    let lemma = check_with_effort(&format!("{games}\nclaim: >-\n  {claim}"), 1.0);
    assert_eq!(lemma["verdict"], "proved", "{claim}\n{lemma:#}");
}

#[track_caller]
fn assert_equalities(table: &str) {
    for (expression, value) in rows(table) {
        assert_proved("", &format!("{expression} == {value}"));
    }
}

/// Each row's expression has no value, with the right side in the report.
#[track_caller]
fn assert_errors(table: &str) {
    for (expression, cause) in rows(table) {
        let lemma = check(&format!("claim: >-\n  [{expression}] == []"));
        assert_eq!(lemma["verdict"], "error", "{lemma:#}");
        assert_has(&lemma.to_string(), cause);
    }
}

/// From 71 on, Kayles repeats 4 1 2 8 1 4 7 2 1 8 2 7 (Guy and Smith), and 2^32 is 4 modulo 12.
#[test]
fn a_wide_heap_has_its_own_place_in_the_period() {
    assert_equalities(
        "grundy(kayles(2**32)) ==> 1
        grundy(kayles(2**32 + 2)) ==> 7
        grundy(kayles(2**62 - 1)) ==> 8
        grundy(subtraction({1, 2}, 2**32)) ==> 1
        grundy(subtraction({1, 2}, 2**33)) ==> 2",
    );
}

#[test]
fn a_wide_take_is_no_move_from_a_small_heap() {
    assert_equalities(
        "grundy(subtraction({1, 2**32 + 2}, 2)) ==> 0
        grundy(subtraction({1, 2**32 - 1}, 1001)) ==> 1
        grundy(subtraction({1, 2**62}, 1000)) ==> 0",
    );
}

/// Each first question fills a grid, in which the index of the second position is 2^32.
#[test]
fn a_position_beyond_a_grid_shares_no_cell() {
    let games = "games:
  one(a):
    moves:
      - one(0) if a > 0
  two(a, b):
    moves:
      - two(a, b - 1) if b > 0
      - two(0, 0) if a > 0 and b == 0
  three(a, b, c):
    moves:
      - three(a, b, c - 1) if c > 0
      - three(a, b - 1, 0) if b > 0 and c == 0
      - three(0, 0, 0) if a > 0 and b + c == 0";
    for [small, wide] in [
        ["one(0)", "one(2**32)"],
        ["two(0, 1000)", "two(2**22, 0)"],
        ["three(0, 1000, 1000)", "three(2**12, 0, 0)"],
    ] {
        assert_proved(
            games,
            &format!("grundy({small}) == 0 and grundy({wide}) == 1"),
        );
    }
}

#[test]
fn a_wide_value_fills_no_gap_in_a_mex() {
    assert_equalities(
        "mex([2**32, 1, 2]) ==> 0
        mex([2**32] + list(1..100)) ==> 0",
    );
    let games = "games:
  line(a, b):
    moves:
      - line(a - k, b) for k in 1..a
      - nim(2**32)";
    assert_proved(games, "all(grundy(line(a, 0)) == a for a in 0..200)");
}

#[test]
fn wide_arguments_are_not_taken_for_small_ones() {
    assert_errors(
        "fib(2**32 + 1) ==> overflow
        2**(2**32 + 1) ==> overflow
        [5, 6][2**32] ==> outside
        'ab'[2**32] ==> outside
        replace('ab', 2**32 + 1, 'c') ==> outside",
    );
    assert_equalities(
        "(-1)**(2**32 + 1) ==> -1
        [5, 6, 7][::2**32 + 1] ==> [5]
        'abc'[2**32:] ==> \"\"
        'abc'[::-2**32 - 1] ==> \"c\"",
    );
}

#[test]
fn a_wide_birthday_allows_more_than_the_first_game() {
    assert_gist(
        "for: {G: games(2**32)}\nclaim: is_terminal(G)",
        "refuted G=game([game([])])",
    );
}

#[test]
fn a_wide_length_is_not_counted_up_to() {
    assert_gist(
        "for:\n  xs: subsets(0..2**41, {1, 2**40})\nclaim: max(xs)**2 < 2",
        "refuted xs={2}",
    );
}

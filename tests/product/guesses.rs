//! `guess` prints the formulas that a person would write, and `check` proves them.

use crate::support::{Folder, check, gist, run};

const GAMES: &str = "
games:
  empty_and_divide(a, b):
    moves:
      - empty_and_divide(k, a - k) for k in 1..a - 1
      - empty_and_divide(k, b - k) for k in 1..b - 1
  two_for_one(x, y):
    moves:
      - two_for_one(x - 2*k, y + k) for k in 1..x // 2
      - two_for_one(x + k, y - 2*k) for k in 1..y // 2
  quota(n, q):
    moves:
      - quota(n - k, k) for k in 1..min(n, q)
  half(n):
    moves:
      - half(n - k) for k in 1..n // 2
  at_least_half(n):
    moves:
      - at_least_half(k) for k in 0..n // 2 if k < n
  divisor(n):
    moves:
      - divisor(n - d) for d in 1..n if n % d == 0
  two(a, b):
    moves:
      - two(a - k, b) for k in 1..min(2, a)
      - two(a, b - k) for k in 1..min(3, b)
  king(a, b):
    moves:
      - king(a - 1, b) if a > 0
      - king(a, b - 1) if b > 0
      - king(a - 1, b - 1) if a > 0 and b > 0
  queen(x, y):
    moves:
      - queen(x - k, y) for k in 1..x
      - queen(x, y - k) for k in 1..y
      - queen(x - k, y - k) for k in 1..min(x, y)
";

const ONE: &str = "for n in 0..";
const TWO: &str = "for a in 0.. for b in 0..";
const THREE: &str = "for a in 0.. for b in 0.. for c in 0..";

fn guess(subject: &str, variables: &str) -> String {
    let what = format!("{subject} {variables}");
    let folder = Folder::with("games.yaml", GAMES);
    folder
        .run(&["guess", &what, "--with", "games.yaml"])
        .output()
}

fn assert_formula(file: &str, formula: &str) {
    let lemma: serde_yaml::Value = serde_yaml::from_str(file).unwrap();
    let claim = lemma["claim"].as_str().unwrap();
    let endings = [
        format!("== {formula}"),
        format!("iff {formula}"),
        format!(" ({formula})"),
    ];
    assert!(
        endings.iter().any(|ending| claim.ends_with(ending)),
        "{claim} should give {formula}"
    );
}

#[test]
fn course_games_get_their_textbook_formulas() {
    #[rustfmt::skip]
    let games = [
        ("outcome(empty_and_divide(a, b))", "for a in 1.. for b in 1..", "a % 2 == 1 and b % 2 == 1"),
        ("outcome(two_for_one(a, b))", TWO, "abs(a - b) <= 1"),
        ("outcome(quota(n, q))", "for n in 0.. for q in 0..", "n == 0 or q < low_bit(n)"),
        ("outcome(half(n))", ONE, "n + 1 == top_bit(n + 1)"),
        ("grundy(at_least_half(n))", ONE, "bit_length(n)"),
        ("grundy(two(a, b))", TWO, "a % 3 xor b % 4"),
        ("outcome(king(a, b))", TWO, "a % 2 == 0 and b % 2 == 0"),
        ("outcome(nim(a, b, c))", THREE, "a xor b xor c == 0"),
        ("outcome(subtraction({1, 3, 4}, n))", ONE, "n % 7 in {0, 2}"),
        ("grundy(subtraction({1, 2, 3}, n))", ONE, "n % 4"),
    ];
    for (subject, variables, formula) in games {
        let file = guess(subject, variables);
        assert_formula(&file, formula);
        assert!(gist(&check(&file)).starts_with("proved"), "{file}");
    }
}

#[test]
fn a_formula_is_found_from_its_values() {
    #[rustfmt::skip]
    let formulas = [
        ("a == b + 1", TWO),
        ("a < b and b < c", THREE),
        ("n > 0", ONE),
        ("n != 3000", ONE),
        ("n // 2 - 1 if n % 2 == 0 else (n + 1) // 2", ONE),
        ("valuation(n, 2) + 1", "for n in 1.."),
        ("9 if n == 1 else bit_length(n)", ONE),
        ("a % (b + 1)", TWO),
        ("min(a, b)", TWO),
    ];
    for (formula, variables) in formulas {
        assert_formula(&guess(&format!("({formula})"), variables), formula);
    }
}

#[test]
fn a_quotient_becomes_a_comparison() {
    assert_formula(&guess("a // b == 0", "for a in 0.. for b in 1.."), "a < b");
}

#[test]
fn tables_and_rows_hold_beyond_their_samples() {
    for (subject, variables) in [
        ("grundy(king(a, b))", TWO),
        ("misere_outcome(king(a, b))", TWO),
        ("grundy(queen(x, y))", "for x in 0..2 for y in 0.."),
        ("grundy(divisor(n))", ONE),
        (
            "grundy(subtraction({2, 4, 7}, n))",
            "for n in 3.. if n % 5 != 0",
        ),
    ] {
        let file = guess(subject, variables);
        let gist = gist(&check(&file));
        assert!(
            gist.starts_with("proved") || gist.starts_with("tested"),
            "{file}{gist}"
        );
    }
}

#[test]
fn values_without_a_pattern_get_no_formula() {
    for what in [
        "is_prime(n) for n in 0..",
        "gcd(a, b) == 1 for a in 1.. for b in 1..",
    ] {
        run(&["guess", what, "--effort", "0.1"]).assert_ends(3, "found nothing");
    }
}

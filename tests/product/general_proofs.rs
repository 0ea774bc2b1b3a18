//! Proofs for all games, for lists of any length and in any wording, and the near misses that must not be proved.

use crate::support::{Folder, assert_has, assert_rows, check_all, check_with_effort, errors, gist};

const DECLARATIONS: &str = "games:
  no_more(n, q): {moves: 'no_more(n - k, k) for k in 1..min(n, q)'}
  late(n, q): {moves: 'late(n - k, k) for k in 1..min(n - 2**40, q)'}
  doubling(n): {moves: doubling(n - 2**k) for k in 0..n if 2**k <= n}
  one_or_two(xs):
    moves:
      - one_or_two(xs[:i] + [xs[i] - 1] + xs[i+1:]) for i in range(len(xs)) if xs[i] >= 1
      - one_or_two(replace(xs, i, xs[i] - 2)) for i in indices(xs) if xs[i] >= 2
  refill(xs):
    moves:
      - refill(replace(xs, i, m)) for i in indices(xs) for m in 0..xs[i]-1
      - refill(replace(xs, i, 2)) for i in indices(xs) if i > 80 and xs[i] == 0
  crowded(xs):
    moves: crowded(replace(xs, i, m)) for i in indices(xs) for m in 0..xs[i]-1 if len(xs) < 90 or m > 0
  climb(n):
    moves:
      - climb(n - 1) if n > 0
      - climb(n + 1) if n - 2**40 > 2**41
define:
  joined(G, H): game([joined(G, h) for h in options(H)] + [joined(g, H) for g in options(G)])
  some(G, H): |
    game([some(g, H) for g in options(G)] + [some(G, h) for h in options(H)] +
         [some(g, h) for g in options(G) for h in options(H)])
  value(G): mex(value(g) for g in options(G))
  loses_misere(G): not is_terminal(G) and all(not loses_misere(g) for g in options(G))
  spins(G): grundy(G) != 5000 or spins(G)
  one_way(G, H): other_way(G, H)
  other_way(G, H): one_way(G, H) if grundy(G) == 5000 else G + H
";

/// A row is `domains; claim`.
fn verdict(row: &str) -> String {
    let (domains, claim) = row.split_once("; ").unwrap();
    let domains: String = domains
        .split(" and ")
        .map(|domain| format!("  {domain}\n"))
        .collect();
    let lemma = check_with_effort(
        &format!("{DECLARATIONS}from: definition\nsamples: 0\nfor:\n{domains}claim: |\n  {claim}"),
        0.5,
    );
    if lemma["verdict"] == "proved" {
        "proved".to_owned()
    } else {
        format!(
            "{}: {}{}",
            gist(&lemma),
            lemma["obstacle"],
            lemma["trouble"]
        )
    }
}

#[track_caller]
fn assert_verdicts(table: &str) {
    assert_rows(table, verdict, |actual, expected| {
        match expected.split_once(": ") {
            Some((verdict, reason)) => actual.starts_with(verdict) && actual.contains(reason),
            None => actual.starts_with(expected),
        }
    });
}

#[test]
fn claims_about_all_games_are_proved() {
    assert_verdicts(
        "G: games() and n: 0..; outcome(G + *n) == N iff grundy(G) != n ==> proved
        G: games() and H: games(); grundy(joined(G, H)) == grundy(H + G) ==> proved
        G: games() and H: games(); outcome(some(G, H)) == N iff grundy(G) + grundy(H) > 0 ==> proved
        G: games(); value(G) == grundy(G) ==> proved
        G: games(); loses_misere(G) iff misere_outcome(G) == P ==> proved
        G: games(); outcome(G) == N implies any(outcome(g) == P for g in winning_moves(G)) ==> proved
        G: games() and g: options(G); grundy(g) != grundy(G) ==> proved
        G: games(); grundy(game([G])) == (1 if grundy(G) == 0 else 0) ==> proved
        Gs: lists(games()); outcome(sum(Gs) + sum(Gs)) == P ==> proved",
    );
}

#[test]
fn claims_about_all_lists_are_proved() {
    assert_verdicts(
        "xs: lists(0..); grundy(one_or_two(xs)) == xor(x % 3 for x in xs) ==> proved
        xs: lists(0..); outcome(nim(xs + xs)) == P ==> proved
        xs: lists(0..); outcome(nim(xs + [xor(xs)])) == P ==> proved
        xs: lists(0..); xor(xs) <= sum(xs) and (sum(xs) - xor(xs)) % 2 == 0 ==> proved
        xs: lists(0..); outcome(nim(xs)) == P implies xor(xs) % 2 == 0 ==> proved
        xs: lists(0.., 1..); xs[0] <= sum(xs) ==> proved
        S: subsets(1..); sum(S) >= len(S) ==> proved",
    );
}

#[test]
fn claims_are_proved_however_they_are_worded() {
    assert_verdicts(
        "n: 1.. and q: 1..; outcome(no_more(n, q)) == P iff low_bit(n) > q ==> proved
        n: 1..; grundy(no_more(n, n + 5)) != 0 ==> proved
        n: 1..; outcome(no_more(n, n + 5)) == N ==> proved
        k: 1.. and n: 0..; k % 2 == 1 implies grundy(subtraction({1, k}, n)) == n % 2 ==> proved
        k: 2.. and n: 0..; k % 2 == 0 implies grundy(subtraction({1, k}, n)) == (2 if n % (k + 1) == k else n % (k + 1) % 2) ==> proved
        k: 1.. and n: 0..k; grundy(subtraction(1..k, n)) == n ==> proved
        Gs: lists(games()); all(outcome(G) == P for G in Gs) implies outcome(sum(Gs)) == P ==> proved
        k: 2.. and n: 0..; outcome(subtraction(1..k-1, n)) == P iff n % k == 0 ==> proved
        k: 1..4 and n: 0..; grundy(subtraction({k}, n)) == n // k % 2 ==> proved
        S: subsets(0.., 2); grundy(welter(S)) + 1 == xor(S) ==> proved
        n: 0..; grundy(doubling(n)) == n % 3 ==> proved
        n: 0..; popcount(2*n + 1) % 2 != popcount(n) % 2 ==> proved
        n: 1..; popcount(n) == 1 iff 2**valuation(n, 2) == n ==> proved
        n: 0.. and k: 0..; bit(n, k) == 1 implies k < bit_length(n) ==> proved
        n: 2..; outcome(fibonacci_nim(n, n - 1)) == P iff is_fibonacci(n) ==> proved
        n: 1..; floor_phi(floor_phi(n)) == floor_phi(n) + n - 1 ==> proved",
    );
}

/// Each is false only where no search goes. Values above 2,000 are not rebuilt, so those stay `tested`.
#[test]
fn sizes_are_compared_with_small_numbers() {
    assert_verdicts(
        "G: games(); outcome(G) == N iff len(winning_moves(G)) > 0 ==> proved
        G: games(); grundy(G) < 3 or len(options(G)) >= 3 ==> proved
        G: games(); grundy(G) < 5000 or len(winning_moves(G)) == 1 ==> tested
        a: 0.. and b: 0..; len(winning_moves(nim(a, b))) == (0 if a == b else 1) ==> tested: varies
        a: 0.. and b: 0..; a == b or len(winning_moves(nim(a, b))) == 1 ==> proved
        a: 0.. and b: 0..; count(outcome(nim(a, c)) == P for c in 0..b) <= 1 ==> proved
        n: 0..; count(k % 2**40 == 0 for k in 0..n) < 4 ==> refuted n=3298534883328
        n: 0..; len([1 for k in 0..n if k % 2**40 == 0]) <= 1 ==> tested: varies",
    );
}

#[test]
fn a_list_in_no_known_order_has_its_totals() {
    assert_verdicts(
        "xs: lists(0..); grundy(nim(sorted(xs))) == grundy(nim(xs)) ==> proved
        xs: lists(0..); grundy(nim([2*x for x in xs])) == 2 * grundy(nim(xs)) ==> proved
        xs: lists(0..); grundy(sum(*x for x in xs)) == xor(xs) ==> proved
        xs: lists(0..); len(xs) < 90 or grundy(staircase_nim(reversed(xs))) == xor(xs[::2]) ==> tested: order",
    );
}

#[test]
fn the_librarys_formulas_are_guesses_that_get_proved() {
    let wythoff = "for: {a: 0.., b: 0..}\nclaim: outcome(wythoff(a, b)) == outcome(wythoff(b, a))";
    let misere = "for: {xs: lists(0..)}\ngiven: max([0] + xs) > 1\nclaim: misere_outcome(nim(xs)) == outcome(nim(xs))";
    for (yaml, law) in [
        (
            wythoff,
            "outcome(wythoff(a, b)) == P iff min(a, b) == floor_phi(",
        ),
        (
            misere,
            "induction on nim(heaps), with the measure heaps: `misere_",
        ),
    ] {
        let proof =
            &check_with_effort(&format!("from: definition\nsamples: 0\n{yaml}"), 1.0)["proof"];
        assert_has(&proof["details"].to_string(), law);
        assert_eq!(proof["assumes"].to_string(), "[]");
    }
}

#[test]
fn no_near_miss_is_proved() {
    assert_verdicts(
        "G: games(); grundy(G) < 5000 or all(grundy(g) < grundy(G) for g in options(G)) ==> tested: knows only each game's values
        G: games(); grundy(G) < 5000 or any(grundy(g) > grundy(G) for g in options(G)) ==> tested
        G: games(); all(grundy(r) < grundy(g) for g in options(G) if 5000 < grundy(g) < grundy(G) for r in options(g)) ==> tested
        G: games() and H: games(); grundy(G) < 64 or grundy(some(G, H)) == grundy(G) + grundy(H) ==> tested
        G: games() and H: games(); grundy(G) < 5000 or misere_grundy(G + H) == grundy(G) xor grundy(H) ==> tested: misère sum
        G: games(); spins(G) ==> tested: no induction hypothesis
        G: games() and H: games(); grundy(one_way(G, H)) == grundy(G + H) ==> tested
        G: games() and H: games(); grundy(G) < 5000 or grundy(G) != grundy(H) or same(G, H) ==> tested
        xs: lists(1..); any(popcount(x) > 1 for x in xs) or xor(xs) != 2**30 - 1 ==> tested: knows only their totals
        xs: lists(0..); len(xs) < 90 or all(sum(replace(replace(xs, i, 0), j, 0)) == sum(xs) - xs[i] - xs[j] for i in indices(xs) for j in indices(xs)) ==> tested: knows only their totals
        xs: lists(0..); grundy(refill(xs)) == xor(xs) ==> tested: no measure
        xs: lists(0..); grundy(crowded(xs)) == xor(xs) ==> tested
        n: 0..; grundy(climb(n)) == n % 2 ==> tested: n = 3298534883329
        k: 2**40.. and n: 0..k+1; grundy(subtraction(1..k, n)) == n ==> refuted
        k: 1.. and n: 0..; k < 2**40 or n % k < 2**40 ==> refuted
        k: 0.. and n: 0..; n < 2**40 or k > 50 or 2**k <= n + k ==> tested: mixes an exponent",
    );
}

#[test]
fn a_counterexample_is_rebuilt_from_what_the_prover_kept_and_replayed() {
    let lemma = check_with_effort(
        "for: {xs: lists(0..)}\nclaim: count(x == 3 for x in xs) < 100 or xor(xs) != 3",
        0.3,
    );
    assert_eq!(lemma["counterexample"]["xs"], format!("{:?}", [3; 101]));
    let lemma = check_with_effort(
        "for: {G: games()}\nclaim: grundy(G) < 99 or all(grundy(g) < 99 for g in options(G))",
        0.3,
    );
    assert_eq!(
        (&lemma["verdict"], &lemma["failure"]["replayed"]),
        (&"refuted".into(), &true.into())
    );
}

/// No small position shows the law of this game, so it cannot be guessed.
const HELPED: &str = "  - name: powers\n    uses: outcomes\n    for: {n: 2..}\n    claim: outcome(late(2**40 + n, n - 1)) == P iff n == top_bit(n)\n";

fn helper(claim: &str) -> String {
    format!(
        "lemmas:\n  - name: outcomes\n    for: {{n: 2**40 + 1.., q: 1..}}\n    claim: {claim}\n"
    )
}

#[test]
fn a_proved_lemma_helps_and_no_other_does() {
    let second =
        |claim: &str| check_all(&format!("{DECLARATIONS}{}{HELPED}", helper(claim)), 0.3).remove(1);
    let helped = second("outcome(late(n, q)) == N iff q >= low_bit(n - 2**40)");
    assert_eq!(
        (gist(&helped), &helped["proof"]["details"][0]),
        (
            "proved induction".to_owned(),
            &"uses `outcomes`, which is proved".into()
        )
    );
    for (claim, verdict) in [
        (
            "outcome(late(n, q)) == N iff q >= low_bit(n - 2**40) + 0 * isqrt(n)",
            "only tested",
        ),
        ("outcome(late(n, q)) == N", "refuted"),
    ] {
        let unhelped = second(claim);
        assert_eq!(gist(&unhelped), "tested");
        assert_has(
            &unhelped["warnings"].to_string(),
            &format!("`outcomes`, which it uses, is {verdict}"),
        );
    }
}

#[test]
fn a_used_lemma_may_be_imported_and_is_checked_under_only() {
    let course = Folder::with(
        "base.yaml",
        format!(
            "{DECLARATIONS}{}",
            helper("outcome(late(n, q)) == N iff q >= low_bit(n - 2**40)")
        ),
    );
    course.write("a.yaml", format!("import: base.yaml\nlemmas:\n{HELPED}"));
    assert_has(
        &course
            .run(&["check", "a.yaml", "--only", "powers", "--effort", "0.3"])
            .output(),
        "uses `outcomes`",
    );
}

#[test]
fn assumptions_are_inherited_and_a_bad_use_is_refused() {
    let kayles = "lemmas:\n- {name: a, for: {n: 1..}, claim: grundy(kayles(n)) > 0}\n";
    let user = check_all(
        &format!("{kayles}- {{name: b, uses: [a], for: {{n: 0..}}, claim: n >= 0}}"),
        0.05,
    )
    .remove(1);
    assert_eq!(user["proof"]["assumes"], serde_json::json!(["sum theorem"]));
    assert_has(
        &errors(&format!(
            "{kayles}- {{name: b, uses: a, from: definition, claim: true}}"
        )),
        "but `a` is not",
    );
    assert_has(
        &errors(&format!("{kayles}- {{name: b, uses: b, claim: true}}")),
        "no earlier lemma is named `b`",
    );
}

#[test]
fn a_fitted_formula_is_shown_as_cases() {
    let claim = "grundy(laskers_nim(4*k + 3)) > grundy(laskers_nim(4*k + 4)) for k in 0..";
    let proof = crate::support::run(&["proof", claim, "--effort", "0.3"]).output();
    assert_has(
        &proof,
        "laskers_nim(n) has this value:\n  if n == 0, it is 0\n",
    );
    assert_has(&proof, "is a multiple of 4, it is n - 1\n");
}

#[test]
fn a_finite_for_says_what_share_ran() {
    let lemma = check_with_effort("for: {a: 1..1000, b: 1..a}\nclaim: isqrt(a * b) >= b", 0.01);
    assert_has(
        &lemma["obstacle"].to_string(),
        "of the 500,500 cases of `for` ran",
    );
}

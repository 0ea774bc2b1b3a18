//! Random claims about all games and all lists. Each is hidden behind a guard that no search gets past. If it is
//! proved, it is run on cases beyond the guard: games with options of higher value, and long lists.

use super::generate::Generator;
use super::{check, repeat, verdict};
use crate::support::gist;

/// The first three rows of each name do not recurse.
const GAME_GRAMMAR: &str = "
    game: G
    game: g
    game: H
    game: (g + H)
    game: either(g, H)
    game: game(options(g))
    game: game([g, H])
    value: grundy(G)
    value: grundy(g)
    value: 12
    value: grundy(<<game>>)
    value: misere_grundy(g)
    value: misere_grundy(G)
    value: (<<value>> xor <<value>>)
    value: mex(grundy(r) for r in options(<<game>>))
    test: (grundy(g) < grundy(G))
    test: (grundy(g) != grundy(G))
    test: (outcome(g) == P)
    test: (<<value>> != <<value>>)
    test: (<<value>> <= <<value>>)
    test: (max([0] + [grundy(r) for r in options(g)]) <= <<value>>)
    test: is_terminal(<<game>>)
    test: is_p(<<game>>)
    test: same(<<game>>, <<game>>)
    test: (g in options(G))
    test: (len(<<moves>>(<<game>>)) <<comparison>>)
    test: (count(<<test>> for g in options(G)) <<comparison>>)
    moves: options
    moves: winning_moves
    comparison: > 0
    comparison: == 1
    comparison: <= 2
    test: (not <<test>>)
    test: (<<test>> or <<test>>)
    test: (<<test>> iff <<test>>)
    test: <<quantifier>>(<<test>> for g in options(<<game>>))
    test: <<quantifier>>(<<test>> for g in winning_moves(<<game>>))
    quantifier: any
    quantifier: all
";

const GAME_DEFINITIONS: &str = "define:
  either(G, H): game([either(g, H) for g in options(G)] + [either(G, h) for h in options(H)])
  is_p(G): all(not is_p(g) for g in options(G))
  heap(n): game([heap(k) for k in 0..n-1])
  holed(n): game([heap(k) for k in 0..n+2 if k != n])
  rough(n): game([holed(k) for k in 0..n+1 if k != n])
";

const LIST_GRAMMAR: &str = "
    list: xs
    list: replace(xs, i, 1)
    list: (xs + [x])
    list: replace(replace(xs, i, 0), j, 3)
    list: replace(xs, 0, x)
    list: xs[1::2]
    list: sorted(xs)
    list: [2*y for y in xs if y != 1]
    list: (xs[:i] + [2] + xs[i+1:])
    number: x
    number: xs[j]
    number: 1
    number: i
    number: j
    number: xs[0]
    number: xs[-1]
    number: xor(<<list>>)
    number: sum(<<list>>)
    number: len(<<list>>)
    number: count(y > 1 for y in <<list>>)
    number: sum(y % 2 - 1 for y in <<list>>)
    number: (<<number>> xor <<number>>)
    number: grundy(nim(<<list>>))
    number: grundy(sum(*y for y in <<list>>))
    test: (x <= sum(xs))
    test: (x xor xor(xs) <= x)
    test: (i == j or x == xs[j])
    test: (<<number>> <= <<number>>)
    test: (<<number>> != <<number>>)
    test: (<<number>> in <<list>>)
    test: (max(<<list>>) >= <<number>>)
    test: (not <<test>>)
    test: (<<test>> or <<test>>)
    quantifier: any
    quantifier: all
";

const LIST_RULE_GRAMMAR: &str = "
    guard: true
    guard: (len(xs) <= 70 or <<late>>)
    guard: (i <= 70 or <<late>>)
    late: xs[i] > 1
    late: m == 0
    late: m < xs[i] + 1
    late: xs[0] == 0
    late: xor(xs) != m
    late: i % 2 == 0
";

/// If the lemma is proved over `everything`, it must hold in each of the `far_cases` too.
fn check_beyond(head: &str, everything: &str, far_cases: &str, claim: &str) -> String {
    let lemma_over =
        |domains: &str| format!("{head}samples: 0\nfor: {{{domains}}}\nclaim: |\n  {claim}");
    let (lemma, context) = check(&lemma_over(everything), 0.1);
    if lemma["verdict"] == "proved" {
        let (far, far_context) = check(&lemma_over(far_cases), 5.0);
        assert_eq!(gist(&far), "proved exhaustion", "{context}\n{far_context}");
    }
    verdict(&lemma)
}

#[test]
fn what_is_proved_of_all_games_holds_of_games_with_higher_options() {
    let experiment = |generator: &mut Generator| {
        let claim = generator.expand(
            "grundy(G) < 12 or <<quantifier>>(<<test>> for g in options(G))",
            GAME_GRAMMAR,
            3,
            3,
        );
        let far_cases = "G: '[heap(12), holed(12), rough(12), rough(13)]', H: '[heap(0), heap(1), holed(0), holed(2)]'";
        check_beyond(
            GAME_DEFINITIONS,
            "G: games(), H: games()",
            far_cases,
            &claim,
        )
    };
    repeat(50, experiment, &[("proved", 15), ("refuted", 10)]);
}

#[test]
fn what_is_proved_of_all_lists_holds_of_long_ones() {
    let experiment = |generator: &mut Generator| {
        let template = "len(xs) < 14 or <<quantifier>>(<<quantifier>>(<<test>> for j in indices(xs)) for i in indices(xs) for x in [xs[i]])";
        let claim = generator.expand(template, LIST_GRAMMAR, 3, 3);
        let far_cases = "xs: '[ys[:2] + [y] * n + ys[2:] for n in 11..12 for y in 0..2 for ys in lists([0, 1, 6], 3)]'";
        check_beyond("", "xs: lists(0..)", far_cases, &claim)
    };
    repeat(40, experiment, &[("proved", 10)]);
}

#[test]
fn a_rule_that_changes_only_in_long_lists_is_noticed() {
    let experiment = |generator: &mut Generator| {
        let guard = generator.expand("<<guard>>", LIST_RULE_GRAMMAR, 2, 1);
        let game = format!(
            "games:\n  g(xs):\n    moves: g(replace(xs, i, m)) for i in indices(xs) for m in 0..xs[i]-1 if {guard}\n"
        );
        let claim = generator.pick(&[
            "grundy(g(xs)) == xor(xs)",
            "outcome(g(xs)) == P iff xor(xs) == 0",
        ]);
        check_beyond(
            &game,
            "xs: lists(0..)",
            "xs: '[ys[:1] + [0] * 70 + ys[1:] for ys in lists(0..2, 3)]'",
            claim,
        )
    };
    repeat(16, experiment, &[("proved", 20), ("tested", 20)]);
}

//! Positions, the library's games, and games that users write.

use crate::support::{
    assert_gist, assert_has, assert_refusals, assert_tries, assert_values, check, errors,
};

#[test]
fn functions_of_positions() {
    assert_values(
        "options(*1 + *1) ==> {nim(0) + nim(1), nim(1) + nim(0)}
         options(nim(1, 2)) ==> {nim(0, 2), nim(1, 0), nim(1, 1)}
         len(options(nim(8, 7, 6, 10))) ==> 31
         winning_moves(nim(1, 2)) ==> {nim(1, 1)}
         len(followers(nim(2, 3))) ==> 12
         [birthday(nim(2, 3)), birthday(chomp(2, 3)), birthday(game([]))] ==> [5, 5, 0]
         [is_terminal(chomp(1, 1)), is_terminal(*0 + *1)] ==> [true, false]
         [same(nim(1, 2), *1 + *2), same(*1 + *2, *2 + *1), same((*1 + *2) + *3, *1 + (*2 + *3))] ==> [false, false, true]
         parts(*1 + kayles(2)) ==> [nim(1), kayles(2)]
         state(subtraction({1, 2}, 5) + nim(3, 4) + chomp(2, 2)) ==> [5, 3, 4, 2, 2]
         len(followers(unordered(grundys_game(6)))) ==> 8
         options(grundys_game(5)) ==> {grundys_game(1) + grundys_game(4), grundys_game(2) + grundys_game(3)}
         [misere_grundy(*n) for n in 0..3] ==> [1, 0, 2, 3]
         [misere_outcome(*1 + *1), misere_outcome(*2 + *2), outcome(*1 + *1)] ==> [N, P, P]
         grundy(sum(*n for n in [])) ==> 0
         grundy(game([*0, *1, *3])) ==> 2",
    );
}

#[test]
fn arguments_that_make_no_position_are_refused() {
    assert_refusals(
        r#"nim(-1) ==> negative
         chomp_rows(1, 3) ==> not a position
         euclid(0, 2) ==> not a position
         subtraction({0}, 5) ==> not a position
         grundy(octal("0.7x", 5)) ==> not an octal code
         poset_chomp({1, 2}, {[1, 2], [2, 1]}) ==> not a position
         state(game([])) ==> state"#,
    );
}

/// The periods are from Guy and Smith (1956). The other values are from OEIS A002188, A004481 and A051775.
#[test]
fn published_values() {
    assert_values(
        r#"[preperiod("0.77"), period("0.77"), preperiod("0.137"), period("0.137")] ==> [71, 12, 52, 34]
         [period({1, 3, 4}), period({2, 5, 7}), period({2})] ==> [7, 22, 4]
         [grundy(kayles(n)) for n in 0..11] ==> [0, 1, 2, 3, 1, 4, 3, 2, 1, 4, 2, 6]
         grundy(kayles(10**18)) ==> 1
         [grundy(grundys_game(n)) for n in 0..13] ==> [0, 0, 0, 1, 0, 2, 1, 0, 2, 1, 0, 2, 1, 3]
         [grundy(wythoff(3, b)) for b in 0..7] ==> [3, 4, 5, 6, 2, 0, 1, 9]
         [nim_product(5, b) for b in 0..7] ==> [0, 5, 10, 15, 2, 7, 8, 13]"#,
    );
}

#[test]
fn every_shortcut_agrees_with_the_rules_as_written() {
    let positions = r#"[kayles(14), dawsons_chess(20), dawsons_kayles(20), grundys_game(16), laskers_nim(9), nim(3, 5, 9),
        subtraction({2, 5, 7}, 300), octal("0.6", 18), octal("4.3", 12), octal("0.3F", 12), chomp(4, 5),
        chomp_rows(6, 3, 3, 1), kayles(5) + *6 + chomp(2, 3), unordered(nim(4, 1) + grundys_game(7))]"#;
    let values =
        format!("[[grundy(F), len(winning_moves(F))] for G in {positions} for F in followers(G)]");
    let [by_definition, by_theorems] = ["definition", "theorems"]
        .map(|basis| crate::support::run(&["eval", &values, "--from", basis]).output());
    assert!(by_definition == by_theorems && by_definition.len() > 10_000);
}

#[test]
fn a_users_game_gets_no_shortcut_from_its_name() {
    let lemma =
        check("games:\n  nim(n):\n    moves: nim(n - 1) if n > 0\nclaim: grundy(nim(6)) == 0");
    assert_eq!(
        (lemma["verdict"].as_str(), lemma["assumes"].to_string()),
        (Some("proved"), "[]".to_owned())
    );
}

#[test]
fn misere_sums_do_not_come_from_their_parts() {
    assert_tries(
        &[],
        "misere_grundy(*a + *b) == misere_grundy(*a) xor misere_grundy(*b) for a in 0.. for b in 0.. ==> refuted a=0 b=0",
    );
}

#[test]
fn positions_may_hold_strings_truths_and_sets() {
    // Geography on words, and a game that remembers the last move.
    assert_gist(
        r#"
games:
  words(last, unused):
    moves: words(chars(w)[-1], unused - {w}) for w in unused if chars(w)[0] == last
  no_repeat(n, took_one):
    moves: no_repeat(n - k, k == 1) for k in 1..min(n, 2) if not (k == 1 and took_one)
claim:
  - outcome(words("a", {"ab", "bc", "ca"})) == N
  - outcome(words("a", {"ab", "ba"})) == P
  - '[grundy(no_repeat(n, false)) for n in 0..2] == [0, 1, 1]'
"#,
        "proved exhaustion",
    );
}

#[test]
fn graphs_by_hand() {
    let graph = "games:\n  g:\n    graph:\n      1: [2, 3]\n      2: [3]\n";
    assert_gist(
        &format!("{graph}claim: '[grundy(g(v)) for v in 1..3] == [2, 1, 0]'"),
        "proved exhaustion",
    );
    assert_gist(&format!("{graph}claim: grundy(g(4)) == 0"), "error");
    assert_has(
        &errors(&format!("{graph}      3: [1]\nclaim: true")),
        "cycle",
    );
}

#[test]
fn a_broken_game_is_an_error_that_names_the_place() {
    let trouble = |rules: &str| {
        check(&format!(
            "games:\n  g(n):\n    {rules}\nclaim: outcome(g(3)) == N"
        ))["trouble"]
            .to_string()
    };
    assert_has(
        &trouble("moves: g(n - 2)"),
        "g(-1) has a negative number, in a move from g(1) by the rule `g(n - 2)`",
    );
    assert_has(
        &trouble("moves: g(m) for m in [0, 5 - n] if n > 0"),
        "g(3) -> g(2) -> g(3)",
    );
    assert_has(
        &trouble("requires: n != 1\n    moves: g(n - 1) if n > 0"),
        "g(1) is not a position",
    );
}

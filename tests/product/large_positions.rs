//! Proved laws answer positions that no search could.

use serde_json::{Value, json};

use crate::support::{Folder, Ran, assert_has};

const GAMES: &str = r#"
games:
  step(n):
    moves: step(n - k) for k in 1..3 if k <= n
  half(n):
    moves:
      - move: half(n - k) for k in 1..n//2
        name: take {k}
  grab(n):
    moves: grab(n - k) for k in 1..n
  odd(n):
    moves: odd(n - k) for k in 1..n if k % 2 == 1
  door(n):
    moves: step(n + k) for k in 0..1
  gate(n):
    moves: half(n + k) for k in 0..1
  ahead(n):
    moves: ahead(n - k) for k in [1, 3, 4] if k <= n
  wrong(n):
    moves: wrong(n - k) for k in 1..2 if k <= n
  count(n):
    moves: count(n - k) for k in 1..2 if k <= n
    wins: n == 0
  pins(n):
    moves: pins(a) + pins(n - k - a) for k in 1..2 for a in 0..n-k
  queen(a, b):
    moves:
      - queen(a - k, b) for k in 1..a
      - queen(a, b - k) for k in 1..b
      - queen(a - k, b - k) for k in 1..min(a, b)
lemmas:
  - name: counts
    for: {n: 0..}
    claim: outcome(count(n)) == P iff n % 3 == 1
  - name: kayles
    for: {n: 71..}
    claim: grundy(pins(n + 12)) == grundy(pins(n))
  - name: wythoff
    for: {k: 0..}
    claim: outcome(queen(floor_phi(k), floor_phi(k) + k)) == P
  - name: steps
    for: {n: 0..}
    claim: grundy(step(n)) == n % 4
  - name: misere-steps
    for: {n: 0..}
    claim: misere_outcome(step(n)) == P iff n % 4 == 1
  - name: halves
    for: {n: 1..}
    claim: outcome(half(n)) == P iff n + 1 == top_bit(n + 1)
  - name: grabs
    for: {n: 0..}
    claim: grundy(grab(n)) == grundy(*n)
  - name: odds
    for: {n: 0..}
    claim: grundy(odd(n)) == n % 2
  - name: repeats
    for: {n: 0..}
    claim: grundy(ahead(n + 7)) == grundy(ahead(n))
  - name: fails-late
    for: {n: 0..}
    claim: grundy(wrong(n)) == n % 3 and n != 10**14
"#;

fn run(arguments: &[&str]) -> Ran {
    let flags = ["--with", "games.yaml", "--max-memory", "200M"];
    Folder::with("games.yaml", GAMES).run(&[arguments, &flags].concat())
}

fn eval(expression: &str) -> String {
    run(&["eval", expression]).output().trim().to_owned()
}

fn key(position: &str, flags: &[&str]) -> Value {
    run(&[&["explain", position, "--json"], flags].concat()).json()
}

#[test]
fn formulas_periods_and_sums_give_values() {
    assert_eq!(eval("grundy(step(10**18 + 3))"), "3");
    assert_eq!(eval("grundy(grab(10**15))"), "1000000000000000");
    // 10**18 is 1 modulo 7, and the values are 0 1 0 1 2 3 2.
    assert_eq!(eval("grundy(ahead(10**18 + 4))"), "3");
    assert_eq!(eval("grundy(step(10**18 + 3) + odd(10**15 + 1) + *4)"), "6");
    let table = run(&[
        "table",
        "grundy(step(10**18 + n)) for n in 1..2",
        "--format",
        "csv",
    ]);
    assert_has(&table.output(), "1,1\n2,2");
}

#[test]
fn a_law_keeps_to_its_convention() {
    let both =
        "[outcome(step(10**18 + 1)), misere_outcome(step(10**18 + 1)), outcome(step(10**18))]";
    assert_eq!(eval(both), "[N, P, P]");
    let misere = key("step(10**18)", &["--misere"]);
    assert_eq!(misere["winning_moves"], json!(["step(999999999999999997)"]));
    assert_eq!(misere["uses"], json!(["misere-steps"]));
}

#[test]
fn a_search_uses_laws_further_down() {
    assert_eq!(eval("grundy(door(10**18))"), "2");
    assert_eq!(
        eval("[outcome(gate(2**50 - 2)), outcome(gate(2**50))]"),
        "[N, P]"
    );
}

#[test]
fn a_law_of_outcomes_gives_no_value() {
    let found = key("half(10**15)", &[]);
    assert_eq!(found["grundy"], Value::Null);
    assert_eq!(
        found["winning_moves"],
        json!([format!("half({})", (1_u64 << 49) - 1)])
    );
    assert_eq!(found["winning_move_names"], json!(["take 437050046578689"]));
    assert_eq!(found["winning_moves_complete"], true);
    assert_eq!(found["uses"], json!(["halves"]));
    run(&["eval", "grundy(half(10**15))"]).assert_ends(3, "give only its outcome");
    assert_eq!(eval("outcome(half(10**15) + half(2**40 - 1))"), "N");
}

#[test]
fn winning_moves_in_a_sum_are_those_of_nim() {
    let found = key("grab(2**50 + 6) + grab(2**50 + 5) + *7", &[]);
    let [a, b] = [6, 5].map(|low: u64| (1 << 50) + low);
    let expected = [
        format!("grab({}) + grab({b}) + nim(7)", a ^ 4),
        format!("grab({a}) + grab({}) + nim(7)", b ^ 4),
        format!("grab({a}) + grab({b}) + nim(3)"),
    ];
    assert_eq!(found["winning_moves"], json!(expected));
}

#[test]
fn a_list_of_countless_winning_moves_says_that_it_is_short() {
    let found = key("odd(10**15 + 1)", &[]);
    assert_eq!(found["winning_moves_complete"], false);
    assert_has(&found["winning_moves"].to_string(), "odd(1000000000000000)");
    run(&["explain", "odd(10**15 + 1)"]).assert_ends(0, "There may be more");
}

#[test]
fn a_game_with_another_ending_has_outcomes() {
    let found = key("count(10**15 + 1)", &[]);
    assert_eq!(found["winning_moves"], json!(["count(1000000000000000)"]));
}

#[test]
fn moves_that_are_hard_for_the_prover_agree_with_the_library() {
    let queen = key("queen(10**15, 10**14)", &[])["winning_moves"].to_string();
    let known = key("wythoff(10**15, 10**14)", &[])["winning_moves"].to_string();
    assert_eq!(queen.replace("queen", "wythoff"), known);
    let pins = key("pins(10**15)", &[]);
    let first = pins["winning_moves"][0]
        .as_str()
        .unwrap()
        .replace("pins", "kayles");
    assert_eq!(eval(&format!("grundy({first})")), "0");
}

#[test]
fn huge_moves_are_marked() {
    let marked = |answer: &str| key("half(10**15)", &["--move", answer])["move"].clone();
    assert_eq!(marked("half(2**49 - 1)")["verdict"], "winning");
    assert_eq!(marked("half(5 * 10**14)")["verdict"], "losing");
    assert_eq!(
        marked("half(5 * 10**14)")["reply"],
        format!("half({})", (1_u64 << 48) - 1)
    );
    assert_eq!(marked("half(5 * 10**14 - 1)")["verdict"], "illegal");
    assert_eq!(marked("half(2**48 - 1)")["verdict"], "illegal");
}

#[test]
fn only_a_proved_lemma_answers_and_only_where_it_is_needed() {
    assert_eq!(run(&["eval", "grundy(wrong(10**18))"]).status, 3);
    let plainly = run(&["eval", "grundy(step(10**18))", "--from", "definition"]);
    assert_eq!(plainly.status, 3);
    assert_eq!(key("step(10)", &[])["uses"], json!([]));
}

#[test]
fn a_folder_shares_its_games_with_the_files_that_import_them() {
    let game = "games:\n  g(n):\n    moves: g(n - k) for k in 1..2 if k <= n\n";
    let folder = Folder::with("course/game.yaml", game);
    let lemma = "import: [game.yaml]\nfor: {n: 0..}\nclaim: grundy(g(n)) == n % 3\n";
    folder.write("course/law.yaml", lemma);
    let ran = folder.run(&["eval", "grundy(g(10**18))", "--with", "course"]);
    assert_eq!(ran.output(), "1\n");
}

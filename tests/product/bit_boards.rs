//! The search that splits boards and skips options gives the values of the definition.

use quickcheck::Gen;

use crate::support::{Folder, assert_values, check_with_effort, run};

const SEED: u64 = 11;

fn below(end: usize, dice: &mut Gen) -> usize {
    *dice.choose(&Vec::from_iter(0..end)).unwrap()
}

fn value_from(basis: &str, yaml: &str, question: &str) -> String {
    let arguments = ["eval", question, "--with", "a.yaml", "--from", basis];
    Folder::with("a.yaml", yaml).run(&arguments).output()
}

/// All are asked in one run, so that each meets what the search kept from the others.
fn assert_agrees_with_definition(yaml: &str, positions: &[String]) {
    let question = format!(
        "[[grundy(G)] + [grundy(H) for H in options(G)] for G in [{}]]",
        positions.join(", ")
    );
    let [searched, defined] =
        ["theorems", "definition"].map(|basis| value_from(basis, yaml, &question));
    assert_eq!(searched, defined, "{yaml}\n{question}");
}

/// Loops, and edges that are given both ways round, are among them.
fn random_graphs(game: &str, vertices: usize, edges: usize) -> Vec<String> {
    let mut dice = Gen::from_size_and_seed(1, SEED);
    let graph = |_: usize| {
        let edge = |_: usize| format!("{:?}", [(); 2].map(|()| below(vertices, &mut dice)));
        let edges: Vec<String> = (0..edges).map(edge).collect();
        format!("{game}({vertices}, {{{}}})", edges.join(", "))
    };
    (0..15).map(graph).collect()
}

#[test]
fn node_kayles_on_random_graphs() {
    for (vertices, edges) in [(9, 8), (12, 14), (14, 30)] {
        assert_agrees_with_definition("title: a", &random_graphs("node_kayles", vertices, edges));
    }
}

#[test]
fn graph_chomp_on_random_graphs() {
    for (vertices, edges) in [(4, 8), (6, 8), (8, 6)] {
        assert_agrees_with_definition("title: a", &random_graphs("graph_chomp", vertices, edges));
    }
}

#[test]
fn cram_on_random_boards() {
    let mut dice = Gen::from_size_and_seed(1, SEED);
    let board = |_: usize| {
        let columns = 1 + below(7, &mut dice);
        let free: Vec<String> = (0..28).map(|_| below(24, &mut dice).to_string()).collect();
        format!("cram_on({columns}, {{{}}})", free.join(", "))
    };
    assert_agrees_with_definition("title: a", &Vec::from_iter((0..30).map(board)));
}

#[test]
fn boards_of_users() {
    // The last rules add a cell, or need one to be absent, so their games must not be split.
    let rules = [
        "t(S - {x, x + 1}) for x in S if x + 1 in S",
        "t(S - {x, x + 2, x + 5}) for x in S if x + 2 in S and x + 5 in S",
        "t(S - {x - 1, x, x + 1}) for x in S",
        "t(S - {x, x + 4}) for x in S if x % 3 == 0",
        "t(S - {x}) for x in S if x + 3 in S and x % 2 == 0",
        "t(S - {x, x + 1}) for x in S if x + 1 in S and x + 2 not in S",
        "t((S - {x, x + 1}) | {x - 1}) for x in S if x + 1 in S and x % 5 == 2",
    ];
    let boards = ["t(set(0..17))", "t(set(0..17) - {8})"].map(String::from);
    for (index, first) in rules.iter().enumerate() {
        for second in &rules[index..] {
            let yaml = format!("games:\n  t(S):\n    moves:\n      - {first}\n      - {second}");
            assert_agrees_with_definition(&yaml, &boards);
        }
    }
}

const PAIRS: &str = "games:
  t(xs):
    moves: t(xs[:i] + [0, 0] + xs[i+2:]) for i in 0..len(xs)-2 if xs[i] == 1 and xs[i+1] == 1";

#[test]
fn a_board_beyond_the_full_search_names_the_sum_theorem() {
    // The game is Dawson's Kayles, which has the value 2 at 18, and 3 at 40.
    let assumed = |basis: &str, claim: &str| {
        let lemma = check_with_effort(&format!("{PAIRS}\nfrom: {basis}\nclaim: {claim}"), 0.5);
        assert_eq!(lemma["verdict"], "proved");
        lemma["assumes"].to_string()
    };
    assert_eq!(
        assumed("theorems", "grundy(t([1] * 40)) == 3"),
        r#"["sum theorem"]"#
    );
    assert_eq!(assumed("definition", "grundy(t([1] * 18)) == 2"), "[]");
}

#[test]
fn misere_play_is_not_split() {
    let question = "[[grundy(t([1] * n)), misere_grundy(t([1] * n))] for n in 16..20]";
    let [searched, defined] =
        ["theorems", "definition"].map(|basis| value_from(basis, PAIRS, question));
    assert_eq!(searched, defined);
}

/// Cram's values are from the tables of MCGS (University of Alberta), and the queens' from OEIS A344227.
#[test]
fn published_values() {
    assert_values(
        "[grundy(cram(3, c)) for c in 3..10] ==> [0, 1, 1, 4, 1, 3, 1, 2]
        [grundy(cram(4, 7)), grundy(cram(5, 5)), grundy(cram(6, 5))] ==> [3, 0, 2]",
    );
    let queens = "{[a, b] for a in 0..n*n-1 for b in a+1..n*n-1 \
        if a // n == b // n or a % n == b % n or abs(a // n - b // n) == abs(a % n - b % n)}";
    let question = format!("[grundy(node_kayles(n * n, {queens})) for n in 1..9]");
    let values = run(&["eval", &question]).output();
    assert_eq!(values.trim(), "[1, 1, 2, 1, 3, 1, 2, 3, 1]");
}

#[test]
fn graphs_at_the_edge_of_a_word() {
    // Any move on a cycle leaves a path, and a bipartite graph has a value by the parities of its vertices and edges.
    assert_values(
        "all(grundy(node_kayles(n, cycle(n))) == mex({grundy(dawsons_chess(n - 3))}) for n in 125..131) ==> true
        [grundy(graph_chomp(n, cycle(n))) for n in [62, 64, 66]] ==> [0, 0, 0]
        grundy(graph_chomp(7, {[a, b] for a in 0..2 for b in 3..6})) ==> 1",
    );
}

//! Draws, other endings, strings and strategies.

use quickcheck_macros::quickcheck;

use crate::seeded::Seeded;
use crate::support::{
    Folder, assert_gist, assert_has, assert_refusals, assert_values, check, errors, gist,
};

const VERTICES: usize = 7;

type Graph = Vec<Vec<usize>>;

fn graph_of(edges: &[(u8, u8)], more: &[(u8, u8)]) -> Graph {
    let options = |vertex: usize| {
        let leaving = edges
            .iter()
            .chain(more)
            .filter(|edge| usize::from(edge.0) % VERTICES == vertex);
        leaving.map(|edge| usize::from(edge.1) % VERTICES).collect()
    };
    (0..VERTICES).map(options).collect()
}

/// Round r of the naive fixed point finds the positions of remoteness r. An odd one is a win in normal play.
fn remoteness(graph: &Graph, is_misere: bool) -> Vec<Option<(char, usize)>> {
    let mut labels = vec![None; graph.len()];
    for round in 0..=graph.len() {
        let is = |vertex: &usize, outcome: char| matches!(labels[*vertex], Some((its, _)) if its == outcome);
        let label = |(options, known): (&Vec<usize>, &Option<(char, usize)>)| match known {
            None if options.is_empty() => Some((if is_misere { 'N' } else { 'P' }, round)),
            None if options.iter().any(|option| is(option, 'P')) => Some(('N', round)),
            None if options.iter().all(|option| is(option, 'N')) => Some(('P', round)),
            _ => *known,
        };
        labels = graph.iter().zip(&labels).map(label).collect();
    }
    labels
}

/// The sum of the graph and a nim heap. Vertex v with a heap of h is `h * VERTICES + v`.
fn with_heaps(graph: &Graph) -> Graph {
    let options = |heap: usize, vertex: usize| {
        let lowered = (0..heap).map(|lower| lower * VERTICES + vertex);
        graph[vertex]
            .iter()
            .map(|option| heap * VERTICES + option)
            .chain(lowered)
            .collect()
    };
    (0..=VERTICES)
        .flat_map(|heap| (0..VERTICES).map(move |vertex| options(heap, vertex)))
        .collect()
}

fn game(graph: &Graph, keys: &str) -> String {
    let rows: String = graph
        .iter()
        .enumerate()
        .map(|(vertex, options)| format!("\n      {vertex}: {options:?}"))
        .collect();
    format!("games:\n  g:\n    {keys}\n    graph:{rows}\n")
}

/// A position has the finite value k just when it is P beside a nim heap of k.
#[quickcheck]
fn random_graphs_have_the_labels_of_the_naive_fixed_point(
    edges: Seeded<Vec<(u8, u8)>>,
    more: Seeded<Vec<(u8, u8)>>,
) {
    let graph = graph_of(&edges.0, &more.0);
    let normal = remoteness(&graph, false);
    let misere = remoteness(&graph, true);
    let sums = remoteness(&with_heaps(&graph), false);
    let outcome = |label: Option<(char, usize)>| label.map_or('D', |label| label.0);
    let mut claims = Vec::new();
    for vertex in 0..VERTICES {
        claims.push(format!(
            "outcome(g({vertex})) == {}",
            outcome(normal[vertex])
        ));
        claims.push(format!(
            "misere_outcome(g({vertex})) == {}",
            outcome(misere[vertex])
        ));
        claims.push(format!(
            "outcome(*2 + g({vertex})) == {}",
            outcome(sums[2 * VERTICES + vertex])
        ));
        claims.extend(
            normal[vertex].map(|(_, length)| format!("remoteness(g({vertex})) == {length}")),
        );
        match (0..=VERTICES).find(|heap| outcome(sums[heap * VERTICES + vertex]) == 'P') {
            Some(value) => claims.push(format!("grundy(g({vertex})) == {value}")),
            None if vertex == 0 => assert_gist(
                &format!("{}claim: grundy(g(0)) >= 0", game(&graph, "endless: draw")),
                "error",
            ),
            None => {}
        }
    }
    assert_gist(
        &format!(
            "{}claim:\n  - {}",
            game(&graph, "endless: draw"),
            claims.join("\n  - ")
        ),
        "proved exhaustion",
    );
}

#[quickcheck]
fn with_no_cycle_the_plain_solver_agrees(
    edges: Seeded<Vec<(u8, u8)>>,
    more: Seeded<Vec<(u8, u8)>>,
) {
    let mut graph = graph_of(&edges.0, &more.0);
    for (vertex, options) in graph.iter_mut().enumerate() {
        options.retain(|&option| option < vertex);
    }
    let plain = game(&graph, "about: plain").replace("games:\n  g:", "  h:");
    let claim = "for: {v: 0..6}\nclaim: grundy(g(v) + *1) == grundy(h(v)) xor 1 and remoteness(g(v)) == remoteness(h(v))";
    assert_gist(
        &format!("{}{plain}{claim}", game(&graph, "endless: draw")),
        "proved exhaustion",
    );
}

const GAMES: &str = "games:
  climb(n):
    endless: draw
    moves:
      - climb(n + 1) if n > 0
      - climb(n - 1) if n % 1000 == 1
  far(n):
    endless: draw
    moves:
      - far(n - 1) if n > 0
      - far(n) if n == 2**40
  wide(n):
    endless: draw
    moves:
      - wide(m) for m in [4, 2000] if n == 3000
      - wide(n - 1) if 0 < n < 1000
      - wide(m) for m in 1001..1500 if n == 2000
      - wide(0) if 1000 < n < 2000
  both(n): {moves: both(n - 1) if n > 0, wins: n < 2, loses: n == 1}
  early(n): {moves: early(n - 1) if n > 0, wins: n == 2}
  stops(n): {moves: stops(n - 1) if n > 0, loses: n == 3}
  spins(n): {moves: 'spins(m) for m in [0, 1]', wins: n == 0}
  ring(n): {moves: ring((n + 1) % 3), endless: draw}
  door(n): {moves: ring(n)}
define:
  next(G): first(options(G))
  cheat(G): nim(0)
";

fn outcome_of(claim: &str) -> String {
    let ran = Folder::with("a.yaml", GAMES).run(&[
        "try",
        claim,
        "--with",
        "a.yaml",
        "--effort",
        "0.05",
        "--max-memory",
        "32M",
    ]);
    format!("{}: {}{}", ran.status, ran.out, ran.err)
}

#[test]
fn draws_and_endings_are_answered_or_refused_with_the_reason() {
    crate::support::assert_rows(
        "outcome(climb(1)) == N ==> 0:
        outcome(climb(2)) == D ==> 3:
        remoteness(wide(3000)) == 3 ==> 0:
        outcome(door(0)) == D and outcome(game([ring(0), *0])) == N ==> 0:
        outcome(ring(0) + ring(0)) == D ==> 0:
        grundy(ring(0)) == 0 ==> ask for its `outcome`
        remoteness(ring(0)) == 0 ==> is a draw
        birthday(ring(0)) == 0 ==> has no length
        outcome(both(5)) == P ==> both `wins` and `loses` hold in both(1)
        outcome(early(2)) == N and is_terminal(early(2)) and outcome(early(5)) == P ==> 0:
        grundy(early(5)) == 0 ==> has no value
        outcome(early(2) + *1) == N ==> has no sums
        misere_outcome(early(5)) == N ==> has no misère play
        outcome(spins(1)) == P ==> endless: draw
        grundy(stops(4) + *1) == 0 ==> 0:
        outcome(stops(n)) == P iff n % 2 == 1 for n in 3.. ==> proved
        outcome(far(n)) != D for n in 0.. ==> no proof
        outcome(nim(n)) == D for n in 1.. ==> refuted
        wins_by(ring(0), next) ==> can go on for ever
        wins_by(nim(1, 2), cheat) ==> illegal move, to nim(0)
        wins_by(early(3), next) ==> the strategy has lost
        wins_by(nim(2, 2), next) ==> (take 2 from heap 1); the opponent moves to nim(0, 0)
        wins_by(*1, grundy) ==> a strategy is a definition",
        outcome_of,
        |actual, expected| actual.contains(expected),
    );
    assert_has(
        &errors("games:\n  g: {graph: {a: [a]}}\nclaim: true"),
        "endless: draw",
    );
    assert_has(
        &errors("games:\n  g: {graph: {a: []}, wins: true}\nclaim: true"),
        "needs a game with `moves`",
    );
    assert_eq!(
        gist(&check("define: {D: 3, first(x): x}\nclaim: first(D) == 3")),
        "proved exhaustion"
    );
}

#[test]
fn an_infinite_game_is_explained_and_drawn_as_far_as_it_is_settled() {
    let folder = Folder::with("a.yaml", include_str!("../../lemmas/classics/draws.yaml"));
    let run = |arguments: &[&str]| folder.run(&[arguments, &["--with", "a.yaml"]].concat());
    assert_eq!(
        run(&["explain", "epstein(14)", "--json"]).json()["winning_moves"][0],
        "epstein(5)"
    );
    run(&["explain", "epstein(5)", "--move", "epstein(9)"])
        .assert_ends(1, "reply: move to epstein(0).");
    // 2 and 3 lead to each other, and to the squares 1 and 4, which are taken whole.
    run(&["graph", "epstein(2)", "-o", "g.svg"]).assert_ends(0, "5 positions, 6 arrows");
    run(&["eval", "grundy(epstein(4))", "--max-memory", "50M"]).assert_ends(3, "limit");
}

#[test]
fn strings_work_as_in_python() {
    assert_values(
        r#"[len("héllo"), count(c == "l" for c in "hello")] ==> [5, 2]
        ["abc"[1], "abc"[-1], "abcd"[1:3], "abc"[::-1], "abc"[5:]] ==> ["b", "c", "bc", "cba", ""]
        ["ab" + "c", "ab" * 2, 2 * "c", "x" * -1, replace("abc", 1, "xy")] ==> ["abc", "abab", "cc", "", "axyc"]
        ["bc" in "abcd", "ac" in "abc", "" in "a", "b" not in "a"] ==> [true, false, true, true]
        ["b" < "ab", "a" < "ab", "zz" > "b", "b" <= "b"] ==> [false, true, true, true]
        [join(sorted("cab")), join(reversed("ab")), max("hello"), min("b", "ab")] ==> ["abc", "ba", "o", "ab"]
        list(indices("abc")) ==> [0, 1, 2]"#,
    );
}

#[test]
fn first_zip_enumerate_and_components() {
    assert_values(
        r#"first(n for n in 1.. if n * n > 50) ==> 8
        first(xs for xs in lists(0..) if sum(xs) == 1) ==> [1]
        [c * n for n, c in zip([1, 2], "ab")] ==> ["a", "bb"]
        [grundy(G) + i for i, G in enumerate([*3, *5])] ==> [3, 6]
        zip([1, 2], [3, 4], 5..6) ==> [[1, 3, 5], [2, 4, 6]]
        components(0..5, [[0, 3], [3, 4], [2, 1], [5, 9]]) ==> [{0, 3, 4}, {1, 2}, {5}]
        components({"a", "b", "c"}, {{"a", "c"}}) ==> [{"a", "c"}, {"b"}]"#,
    );
    assert_refusals(
        r#"first(n for n in 1..3 if n > 5) ==> found no item
        [a + b for a, b in zip([1], [2, 3])] ==> one length
        zip([1], "a") ==> unpack them at once
        components(0..2, [[0, 1, 2]]) ==> 3 ends"#,
    );
}

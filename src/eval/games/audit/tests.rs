//! An audit that cannot fail is worthless. Each test plants a fault, and sees it caught.

use std::rc::Rc;

use crate::base::{Limits, Meter, Source, catching_panics};
use crate::check::prepare;
use crate::eval::runtime::{Code, Compiled, Machine, Step};
use crate::eval::{Assumption, Environment};
use crate::file::load_source;
use crate::library::library;
use crate::solve::{BitGame, BitMove, Bounds, HeapRule, HeapValues};
use crate::value::{D, P};

/// A machine, and a closure for each of the claims.
fn machine_for(games: &str, claims: &[&str]) -> (Machine, Vec<Code>) {
    let yaml = format!("{games}\nclaim:\n  - {}", claims.join("\n  - "));
    let prepared = prepare(load_source(&Source::new("a.yaml", yaml)), &library())
        .unwrap_or_else(|errors| panic!("{errors:?}"));
    let statement = &prepared.lemma(0);
    let environment = Environment {
        library: library(),
        foreign: Vec::new(),
        limits: Limits::default(),
    };
    let mut machine = Machine::new(statement, &environment, Meter::new(&environment.limits));
    let claims = statement.claims.iter();
    let codes = claims
        .map(|claim| machine.compile(&claim.conclusion))
        .collect();
    (machine, codes)
}

fn compiled(machine: &mut Machine) -> &mut Compiled {
    Rc::get_mut(&mut machine.compiled).expect("nothing is running")
}

/// The failure of the audit, if there is one. The caller swallows every fault and limit, as many do.
fn failure(machine: &mut Machine, claim: &Code) -> Option<String> {
    let run = || drop(claim.run(machine));
    catching_panics(run).err().map(|error| error.message)
}

#[track_caller]
fn assert_caught(machine: &mut Machine, claim: &Code, path: &str) {
    let message = failure(machine, claim).unwrap_or_else(|| panic!("{path} was not caught"));
    assert!(message.starts_with("INTERNAL ERROR: "), "{message}");
    assert!(message.contains(path), "{message}");
}

/// The claim passes its audit, and fails it once the last rule of each game is hidden from the interpreter.
#[track_caller]
fn assert_catches_other_rules(games: &str, claim: &str, path: &str) {
    let (mut machine, claims) = machine_for(games, &[claim]);
    assert_eq!(failure(&mut machine, &claims[0]), None);
    let (mut machine, claims) = machine_for(games, &[claim]);
    for game in &mut compiled(&mut machine).games {
        let Some((rule, span)) = game.rules.pop() else {
            continue;
        };
        let hidden: Step = Box::new(move |machine| {
            if machine.auditing.is_running() {
                return Ok(true);
            }
            rule(machine)
        });
        game.rules.push((hidden, span));
    }
    assert_caught(&mut machine, &claims[0], path);
}

const DOMINOES: &str = "games:\n  t(S):\n    moves: t(S - {x, x + 1}) for x in S if x + 1 in S";
const LOOPY: &str = "games:
  t(n):
    endless: draw
    moves:
      - t(n + 1) if n % 5 == 4
      - t(n - 1) if n > 0";

#[test]
fn fast_paths_that_differ_from_the_rules_are_caught() {
    for (game, claim, path) in [
        (
            "t(n): {moves: t(n - k) for k in 1..n // 2}",
            "grundy(t(200))",
            "lines",
        ),
        (
            "t(n): {moves: t(n - k*k) for k in 1..n if k*k <= n}",
            "grundy(t(200))",
            "lanes",
        ),
        (
            "t(n): {moves: t(a) + t(n - 1 - a) for a in 0..n-1}",
            "grundy(t(200))",
            "batches",
        ),
        (
            "t(n): {moves: 't(n - k) for k in [1, 3] if k <= n'}",
            "misere_grundy(t(200))",
            "take-away loops",
        ),
        (
            "t(xs): {moves: 't(replace(xs, 0, m)) for m in 0..xs[0]-1'}",
            "grundy(t([9, 2]))",
            "lists",
        ),
    ] {
        assert_catches_other_rules(&format!("games:\n  {game}"), &format!("{claim} >= 0"), path);
    }
    let heap = "games:\n  t(n): {moves: t(n - 1) if n > 0}";
    assert_catches_other_rules(heap, "misere_grundy(t(4) + t(9)) >= 0", "t(9) (sums)");
    assert_catches_other_rules(DOMINOES, "grundy(t(set(1..14))) >= 0", "on a board");
}

#[test]
fn solvers_and_theorems_that_differ_from_the_rules_are_caught() {
    for (claim, path) in [
        ("grundy(kayles(10**15)) >= 0", "heaps"),
        ("grundy(grundys_game(50000)) >= 0", "heaps"),
        ("grundy(subtraction({1, 3, 4}, 10**15)) >= 0", "heaps"),
        ("grundy(chomp(5, 6)) >= 0", "Chomp"),
        ("grundy(cram(3, 4)) >= 0", "Cram"),
        ("grundy(node_kayles(9, cycle(9))) >= 0", "games on graphs"),
        (
            "grundy(graph_chomp(4, complete(4))) >= 0",
            "games on graphs",
        ),
        (
            "grundy(node_kayles(6, path(3) | {[3, 4]})) >= 0",
            "connected parts",
        ),
        ("grundy(nim(3, 5, 9)) >= 0", "a theorem of the library"),
        ("misere_grundy(nim(3, 5, 9)) >= 0", "misère nim theorem"),
        ("grundy(euclid(7, 30)) >= 0", "Nivasch's theorem"),
        ("outcome(wythoff(9, 9)) == N", "Wythoff's theorem"),
    ] {
        assert_catches_other_rules("", claim, path);
    }
    for claim in [
        "outcome(t(3)) == N",
        "misere_outcome(t(3)) == N",
        "remoteness(t(3)) > 0",
    ] {
        assert_catches_other_rules(LOOPY, claim, "draws and other endings");
    }
}

/// From the heap of 40 on, the fast path gives one value too many. No value changes, but the options do.
#[test]
fn a_fault_that_begins_late_is_caught() {
    let games = "games:\n  t(n): {moves: t(n - k) for k in 1..n // 2}";
    let (mut machine, claims) = machine_for(games, &["all(grundy(t(n)) >= 0 for n in 0..300)"]);
    let rules = &mut compiled(&mut machine).games[0].rules;
    let stray: Step = Box::new(|machine| {
        if machine.get(0) >= 40 && !machine.auditing.is_running() {
            machine.solving.solver.options.values.push(9_999);
        }
        Ok(true)
    });
    rules.push((stray, rules[0].1.clone()));
    assert_caught(&mut machine, &claims[0], "it gives other options");
}

#[test]
fn a_corrupt_table_of_moves_is_caught() {
    let claims = ["grundy(t(set(1..14))) >= 0", "grundy(t(set(2..14))) >= 0"];
    let (mut machine, claims) = machine_for(DOMINOES, &claims);
    assert_eq!(failure(&mut machine, &claims[0]), None);
    let domino = |cell: u32| BitMove {
        mask: 3 << cell,
        pattern: 3 << cell,
        flip: 3 << cell,
    };
    machine.kernels.boards[0].bits = BitGame::new((0..12).map(domino).collect());
    assert_caught(
        &mut machine,
        &claims[1],
        "on a board disagrees with the rules at t({2, 3, 4,",
    );
}

/// The search keeps what it knew of a cycle, but now has the moves of the complete graph.
#[test]
fn conclusions_that_the_options_do_not_bear_out_are_caught() {
    let claims = [
        "grundy(node_kayles(9, cycle(9))) == 0",
        "grundy(node_kayles(9, complete(9))) == 1",
    ];
    let (mut machine, claims) = machine_for("", &claims);
    assert_eq!(failure(&mut machine, &claims[0]), None);
    let all_others = |vertex: u32| 0x1ff_u128 ^ (1 << vertex);
    machine.kernels.node_kayles.search.rules.neighbours = (0..9).map(all_others).collect();
    assert_caught(&mut machine, &claims[1], "an option may have that");
}

#[test]
fn the_values_of_another_heap_game_are_caught() {
    let other_values = || HeapValues::new(HeapRule::subtraction(vec![1, 2, 3]));
    let claims = ["grundy(kayles(0)) == 0", "grundy(kayles(10**15)) >= 0"];
    let (mut machine, claims) = machine_for("", &claims);
    assert_eq!(failure(&mut machine, &claims[0]), None);
    let game = &mut machine.kernels.heaps[0];
    (game.values, game.audited) = (other_values(), 0);
    machine.auditing = Default::default();
    assert_caught(&mut machine, &claims[1], "heaps and their periods");

    // A set of takes names no game, so its values can only be compared with its own rule.
    let (mut machine, claims) = machine_for("", &["period({1, 2}) == 3"]);
    assert_eq!(failure(&mut machine, &claims[0]), None);
    let mut values = other_values();
    values.period(usize::MAX, &mut machine.store.meter).unwrap();
    values.corrupt(2);
    let game = &mut machine.kernels.heaps[0];
    (game.values, game.audited) = (values, 0);
    machine.auditing = Default::default();
    assert_caught(&mut machine, &claims[0], "heaps and their periods");
}

#[test]
fn a_corrupt_label_or_value_of_an_endless_game_is_caught() {
    let (mut machine, claims) = machine_for(LOOPY, &["outcome(t(2)) == P", "outcome(t(3)) == N"]);
    assert_eq!(failure(&mut machine, &claims[0]), None);
    for table in machine.solving.bounds.iter_mut().flatten() {
        let known = Vec::from_iter(table.entries());
        for (position, _) in known.iter().filter(|(_, its)| its.outcome() != Some(P)) {
            table.update(*position, |_| Bounds::exactly(D));
        }
    }
    assert_caught(&mut machine, &claims[1], "draws and other endings");

    // Both sets of rules make t(2) an N-position, so only its value shows the difference.
    let games = "games:
  t(n):
    endless: draw
    moves:
      - t(n - 2) if n > 1
      - t(n - 1) if n > 0";
    assert_catches_other_rules(
        games,
        "grundy(t(2)) == 2",
        "endings disagrees with the rules at t(2): it gives the value 2",
    );
}

#[test]
fn a_theorem_that_tries_too_few_moves_is_caught() {
    let (mut machine, claims) = machine_for("", &["len(winning_moves(wythoff(4, 9))) > 0"]);
    let games = compiled(&mut machine).games.iter_mut();
    for theorem in games.filter_map(|game| game.theorem.as_mut()) {
        theorem.tries = Some(Box::new(|_| Ok(true)));
    }
    assert_caught(&mut machine, &claims[0], "it misses a winning move");
}

#[test]
fn an_audit_adds_no_assumption() {
    // The options of Lasker's nim are sums, but its theorem needs no other.
    let (mut machine, claims) = machine_for("", &["grundy(laskers_nim(7)) == 8"]);
    assert_eq!(claims[0].run(&mut machine).ok(), Some(1));
    let assumed = Vec::from_iter(machine.assumptions.listed());
    assert_eq!(assumed, [Assumption::OfGame("Lasker's theorem")]);
}

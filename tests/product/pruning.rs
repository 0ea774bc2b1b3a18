//! Searches for outcomes that stop once their question is answered.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use crate::support::{Folder, MEXCHECK, Ran, assert_rows};

const GAMES: &str = r#"games:
  up(n): {endless: draw, moves: down(m) for m in n..n*n, loses: n == 1}
  down(n):
    endless: draw
    moves: up(n // p**e) for p in set(prime_factors(n)) for e in 1..valuation(n, p)
    loses: n == 1990
  flood(n):
    endless: draw
    moves: flood(m) for m in n+1..n+10**12
    loses: n % 10000 == 0
  sos(row):
    moves: sos(replace(row, i, c)) for i in indices(row) if row[i] == "." for c in "SO"
    loses: '"SOS" in row'
    draws: '"." not in row'
  crosses(row):
    moves: crosses(replace(row, i, "X")) for i in indices(row) if row[i] == "."
    loses: '"XXX" in row'
  steps(n): {endless: draw, moves: 'steps(n - k) for k in 1..min(3, n)'}
  ladder(n): {endless: draw, moves: 'm for m in [ladder(n + 1), ring(0)]'}
  climb(n): {endless: draw, moves: climb(n + 1)}
  fork(n): {endless: draw, moves: 'm for m in [climb(n), ring(0)]'}
  ring(n): {endless: draw, moves: ring(1 - n)}
  trap(n): {moves: 'trap(n // k - 1) for k in [5, 0]', loses: n == 0, draws: n == 9}
  circle(n): {moves: circle((n + 1) % 3), draws: n == 7}
"#;

fn eval(games: &str, expression: &str, flags: &[&str]) -> Ran {
    let arguments = [
        "eval",
        expression,
        "--with",
        "a.yaml",
        "--max-memory",
        "64M",
    ];
    Folder::with("a.yaml", games).run(&[&arguments, flags].concat())
}

#[track_caller]
fn assert_prints(flags: &[&str], table: &str) {
    let printed = |expression: &str| {
        let ran = eval(GAMES, expression, flags);
        ran.out + &ran.err
    };
    assert_rows(table, printed, |actual, expected| {
        actual.starts_with(expected)
    });
}

/// The answer to the fifth problem of the olympiad of 1990: B wins from 2 to 5, nobody from 6 and 7, and A from 8 on.
#[test]
fn a_win_is_found_among_more_options_than_memory_holds() {
    assert_prints(
        &[],
        "[outcome(up(n)) for n in 2..9] ==> [P, P, P, P, D, D, N, N]
        all(outcome(up(n)) == N for n in 8..100) ==> true
        outcome(up(2001)) ==> N
        remoteness(up(45)) ==> 1
        outcome(flood(1)) ==> N",
    );
}

/// The first player wins on 7 cells and on larger odd rows, and no row below 16 is a loss.
#[test]
fn sos_has_its_known_outcomes() {
    assert_prints(
        &[],
        r#"[outcome(sos("." * n)) for n in 3..12] ==> [D, D, D, D, N, D, N, D, N, D]"#,
    );
}

/// Treblecross on n cells is the octal game 0.007 on a heap of n + 2.
#[test]
fn an_ordinary_game_that_ends_suddenly_is_pruned_too() {
    assert_prints(
        &[],
        r#"all(outcome(crosses("." * n)) == outcome(octal("0.007", n + 2)) for n in 3..14) ==> true
        outcome(crosses("." * 70 + "XX")) ==> N"#,
    );
}

/// A fork can move to a draw, but no finite search settles its other option. No rung of the ladder is P, so none is N.
#[test]
fn an_outcome_is_ruled_out_where_the_true_one_is_beyond_reach() {
    for flags in [["--from", "theorems"], ["--from", "definition"]] {
        assert_prints(
            &flags,
            "[n for n in 0..20 if outcome(fork(n)) == P] ==> []
            [P != outcome(fork(0)), misere_outcome(fork(0)) == P] ==> [true, false]
            outcome(ladder(0)) ==> D",
        );
    }
}

/// `trap(5)` wins by its first move, and its second divides by zero.
#[test]
fn the_definition_sees_the_faults_that_pruning_passes_over() {
    assert_prints(
        &[],
        "outcome(trap(5)) ==> N
        outcome(circle(0)) ==> error: the game has a cycle",
    );
    assert_prints(
        &["--from", "definition"],
        "outcome(trap(5)) ==> error: division by zero",
    );
    let folder = Folder::with("a.yaml", GAMES);
    folder
        .run(&[
            "try",
            "outcome(trap(n)) == N for n in 5..5",
            "--with",
            "a.yaml",
        ])
        .assert_ends(2, "by zero");
    let mut command = folder.command(MEXCHECK, &["eval", "outcome(trap(5))", "--with", "a.yaml"]);
    command.env("MEXCHECK_FAST_PATHS", "off");
    Ran::of(command).assert_ends(2, "by zero");
}

/// A table that solved each row afresh would pass the time limit.
#[test]
fn a_value_builds_on_those_that_are_known() {
    assert_prints(
        &[],
        "all(grundy(steps(n)) == n % 4 for n in 0..200000) ==> true",
    );
}

const VERTICES: usize = 40;

struct RandomGame {
    options: Vec<Vec<usize>>,
    endings: Vec<Option<char>>,
}

impl RandomGame {
    fn new(random: &mut Xoshiro256PlusPlus, has_cycles: bool, endings: &[char]) -> RandomGame {
        let mut below = |bound: usize| random.next_u32() as usize % bound;
        let mut game = RandomGame {
            options: Vec::new(),
            endings: Vec::new(),
        };
        for vertex in 0..VERTICES {
            let reach = if has_cycles {
                VERTICES.min(vertex + 3)
            } else {
                vertex
            };
            let count = below(5).min(reach);
            game.options
                .push((0..count).map(|_| below(reach)).collect());
            game.endings.push(endings.get(below(12)).copied());
        }
        game
    }

    /// The naive fixed point. A draw stands for all that it has not settled.
    fn outcomes(&self) -> Vec<char> {
        let mut outcomes = vec!['D'; VERTICES];
        for _ in 0..=VERTICES {
            for vertex in 0..VERTICES {
                let mut options = self.options[vertex].iter().map(|&option| outcomes[option]);
                outcomes[vertex] = match self.endings[vertex] {
                    Some(ending) => ending,
                    None if options.clone().any(|its| its == 'P') => 'N',
                    None if options.all(|its| its == 'N') => 'P',
                    None => 'D',
                };
            }
        }
        outcomes
    }

    /// The idle loop makes a position dear, so that a search takes several rounds.
    fn yaml(&self, is_endless: bool) -> String {
        let mut yaml = format!(
            "games:\n  g(v):\n    moves: 'g(w) if sum(v * k for k in 0..500) >= 0 for w in {:?}[v]'\n",
            self.options
        );
        for (key, outcome) in [("wins", 'N'), ("loses", 'P'), ("draws", 'D')] {
            let holds = |&vertex: &usize| self.endings[vertex] == Some(outcome);
            let vertices: Vec<usize> = (0..VERTICES).filter(holds).collect();
            if !vertices.is_empty() {
                yaml += &format!("    {key}: 'v in {vertices:?}'\n");
            }
        }
        if is_endless {
            yaml += "    endless: draw\n";
        }
        yaml
    }
}

/// Questions come in no order, so each search starts from the bounds that others have left.
#[test]
fn random_games_answer_every_question_as_the_naive_fixed_point_does() {
    for seed in 0..60 {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let is_endless = seed % 2 == 0;
        let game = RandomGame::new(&mut random, is_endless, &['N', 'P', 'D']);
        let outcomes = game.outcomes();
        let question = |_| {
            let vertex = random.next_u32() as usize % VERTICES;
            let asked = ['P', 'N', 'D'][random.next_u32() as usize % 3];
            let sign = if outcomes[vertex] == asked {
                "=="
            } else {
                "!="
            };
            format!("outcome(g({vertex})) {sign} {asked}")
        };
        let mut claims: Vec<String> = (0..VERTICES).map(question).collect();
        let all = format!("[outcome(g(v)) for v in range({VERTICES})] == {outcomes:?}");
        claims.push(all.replace('\'', ""));
        let (yaml, claim) = (
            game.yaml(is_endless),
            format!("all([{}])", claims.join(", ")),
        );
        for basis in ["theorems", "definition"] {
            let printed = eval(&yaml, &claim, &["--from", basis]).output();
            assert_eq!(printed.trim(), "true", "seed {seed}, from {basis}:\n{yaml}");
        }
    }
}

/// A position has the finite value k just when it is P beside a nim heap of k.
#[test]
fn values_that_are_asked_one_by_one_agree_with_the_outcomes_of_sums() {
    for seed in 0..30 {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let yaml = RandomGame::new(&mut random, true, &[]).yaml(true);
        let claim = format!(
            "all(grundy(g(v)) == k for v in range({VERTICES}) for k in 0..4 if outcome(g(v) + nim(k)) == P)"
        );
        let printed = eval(&yaml, &claim, &[]).output();
        assert_eq!(printed.trim(), "true", "seed {seed}:\n{yaml}");
    }
}

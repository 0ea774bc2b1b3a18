//! Random games.

use super::generate::Generator;
use super::naive::{Expr, Play, Position, Rule, Solver};
use super::{check, counterexample, repeat, verdict};
use crate::support::gist;

struct Game {
    rules: Vec<Rule>,
    arity: usize,
    /// Whether it is written with one list in place of several numbers. The evaluator treats the two apart.
    is_list: bool,
}

impl Game {
    fn new(generator: &mut Generator, arity: usize, may_split: bool) -> Game {
        (generator.is_total, generator.has_folds) = (true, false);
        let rules = (0..generator.between(1, 3))
            .map(|_| generator.rule(arity, may_split))
            .collect();
        Game {
            rules,
            arity,
            is_list: generator.between(0, 2) == 0,
        }
    }

    fn splits(&self) -> bool {
        self.rules.iter().any(|rule| rule.parts.len() > 1)
    }

    fn call(&self, arguments: impl Iterator<Item = String>) -> String {
        let arguments = arguments.collect::<Vec<_>>().join(", ");
        if self.is_list {
            format!("g([{arguments}])")
        } else {
            format!("g({arguments})")
        }
    }

    fn show(&self, position: &Position) -> String {
        position
            .iter()
            .map(|part| self.call(part.iter().map(i128::to_string)))
            .collect::<Vec<_>>()
            .join(" + ")
    }

    fn yaml(&self) -> String {
        let parameters = &if self.is_list {
            ["xs[0]", "xs[1]", "xs[2]"]
        } else {
            ["x", "y", "z"]
        }[..self.arity];
        let names = [parameters, &["k"]].concat();
        let rule = |Rule {
                        low,
                        high,
                        guard,
                        parts,
                    }: &Rule| {
            let part =
                |part: &Vec<Expr>| self.call(part.iter().map(|argument| argument.text(&names)));
            let sum = parts.iter().map(part).collect::<Vec<_>>().join(" + ");
            let guard = guard
                .as_ref()
                .map_or(String::new(), |guard| format!(" if {}", guard.text(&names)));
            format!(
                "      - {sum} for k in {}..{}{guard}\n",
                low.text(&names),
                high.text(&names)
            )
        };
        let head = if self.is_list {
            "xs".to_owned()
        } else {
            parameters.join(", ")
        };
        format!(
            "games:\n  g({head}):\n    moves:\n{}",
            self.rules.iter().map(rule).collect::<String>()
        )
    }
}

#[test]
fn games_have_the_naive_values() {
    repeat(400, values_of_a_game, &[("proved", 100)]);
}

fn values_of_a_game(generator: &mut Generator) -> String {
    let arity = generator.between(1, 3) as usize;
    generator.is_linear = generator.one_in(2);
    let game = Game::new(generator, arity, arity == 1);
    // Loops of twelve rounds and more are run in batches, so the numbers go beyond that.
    let largest = if game.splits() {
        14
    } else {
        [40, 16, 5][arity - 1]
    };
    let mut part = |largest: i128| (0..arity).map(|_| generator.between(0, largest)).collect();
    let mut positions: Vec<Position> = (0..8).map(|_| vec![part(largest)]).collect();
    positions.push(vec![part(2), part(3)]);
    let listed = positions
        .iter()
        .map(|position| game.show(position))
        .collect::<Vec<_>>()
        .join(", ");
    let mut claims = String::new();
    for (function, play) in [
        ("grundy", Play::Normal),
        ("misere_grundy", Play::Misere),
        ("birthday", Play::Birthday),
    ] {
        let mut solver = Solver::new(&game.rules, play);
        let values: Vec<i128> = positions
            .iter()
            .map(|position| solver.value(position.clone()))
            .collect();
        claims += &format!("  - '[{function}(G) for G in [{listed}]] == {values:?}'\n");
    }
    let mut solver = Solver::new(&game.rules, Play::Normal);
    for position in &positions {
        let options = solver.options(position);
        let winning = options
            .iter()
            .filter(|&option| solver.value(option.clone()) == 0);
        for (function, found) in [
            ("winning_moves", winning.collect::<Vec<_>>()),
            ("options", options.iter().collect()),
        ] {
            let found = found
                .into_iter()
                .map(|option| game.show(option))
                .collect::<Vec<_>>()
                .join(", ");
            claims += &format!("  - {function}({}) == {{{found}}}\n", game.show(position));
        }
    }
    for basis in ["definition", "theorems"] {
        let (lemma, context) = check(
            &format!("{}from: {basis}\nclaim:\n{claims}", game.yaml()),
            0.01,
        );
        assert_eq!(gist(&lemma), "proved exhaustion", "{context}");
    }
    "proved".to_owned()
}

/// No formula is stated, so a proof rests on a fitted table.
#[test]
fn fitted_tables_agree_with_the_naive_solver() {
    repeat(60, outcomes_in_one_row, &[("proved", 15)]);
}

fn outcomes_in_one_row(generator: &mut Generator) -> String {
    const CHECKED: i128 = 50;
    let game = Game::new(generator, 2, false);
    let mut solver = Solver::new(&game.rules, Play::Normal);
    let is_p: Vec<bool> = (0..CHECKED)
        .map(|n| solver.value(vec![vec![n, 1]]) == 0)
        .collect();
    let position = game.call(["n", "1"].map(str::to_owned).into_iter());
    let yaml = format!(
        "{}for:\n  n: 0..\nclaim: (outcome({position}) == P) == {:?}[n % 12]\nsamples: 0",
        game.yaml(),
        &is_p[..12]
    );
    let (lemma, context) = check(&yaml, 0.1);
    match (0..is_p.len()).find(|&n| is_p[n] != is_p[n % 12]) {
        Some(first) => assert_eq!(gist(&lemma), format!("refuted n={first}"), "{context}"),
        None if lemma["verdict"] == "refuted" => {
            assert!(counterexample(&lemma)[0] >= CHECKED, "{context}")
        }
        None => assert!(
            matches!(
                &gist(&lemma)[..],
                "proved induction" | "proved period" | "tested"
            ),
            "{context}"
        ),
    }
    verdict(&lemma)
}

/// The claim continues the pattern of the first few values, which is often right and often wrong.
#[test]
fn induction_agrees_with_the_naive_solver() {
    repeat(200, continued_pattern, &[("proved", 30), ("refuted", 10)]);
}

fn continued_pattern(generator: &mut Generator) -> String {
    const SEEN: usize = 24;
    const CHECKED: i128 = 150;
    let is_misere = generator.one_in(3);
    let game = Game::new(generator, 1, !is_misere);
    let mut solver = Solver::new(
        &game.rules,
        if is_misere {
            Play::Misere
        } else {
            Play::ByParts
        },
    );
    let values: Vec<i128> = (0..CHECKED).map(|n| solver.value(vec![vec![n]])).collect();
    let guess = |period: usize, n: usize| {
        let first = if n < 8 { n } else { 8 + (n - 8) % period };
        values[first] + ((n - first) / period) as i128 * (values[8 + period] - values[8])
    };
    let period = (1..8)
        .find(|&period| (0..SEEN).all(|n| guess(period, n) == values[n]))
        .unwrap_or(4);
    let yaml = format!(
        "{}for:\n  n: 0..\nclaim: |\n  {}({}) == ({:?}[n] if n < 8 else {:?}[(n - 8) % {period}] + (n - 8) // {period} * {})\nsamples: 0",
        game.yaml(),
        if is_misere { "misere_grundy" } else { "grundy" },
        game.call(["n".to_owned()].into_iter()),
        &values[..8],
        &values[8..8 + period],
        values[8 + period] - values[8],
    );
    let (lemma, context) = check(&yaml, 0.05);
    match (0..values.len()).find(|&n| guess(period, n) != values[n]) {
        Some(first) => {
            assert_eq!(gist(&lemma), format!("refuted n={first}"), "{context}");
        }
        None if lemma["verdict"] == "refuted" => {
            assert!(counterexample(&lemma)[0] >= CHECKED, "{context}")
        }
        None => {
            assert!(
                matches!(
                    &gist(&lemma)[..],
                    "proved induction" | "proved period" | "tested"
                ),
                "{context}"
            );
        }
    }
    verdict(&lemma)
}

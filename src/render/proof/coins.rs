//! A game of turning coins: what a lone head is worth, and why the heads add up.

use std::sync::Arc;

use super::{item, mark, paragraph, side_condition};
use crate::prove::{CoinCondition, CoinTurning, Derivation, Rule};
use crate::render::mathematics::{Math, Notation, row};
use crate::render::prose::{ListItem, ProseBlock};

/// The premises that a part on coins lists as its own steps: all but the law of the sum.
pub fn side_conditions(step: &Derivation) -> &[Arc<Derivation>] {
    match step.rule() {
        Rule::Coins(_) => &step.premises()[1..],
        _ => &[],
    }
}

fn meaning(coins: &CoinTurning, notation: &Notation<'_>, condition: CoinCondition) -> Math {
    let head = || notation.formula(&coins.guess.game.head.read());
    let by_rule = |rule: usize| match coins.guess.game.turns.len() {
        1 => String::new(),
        _ => format!(" by rule {}", rule + 1),
    };
    match condition {
        CoinCondition::IsAllowed => "The place may hold a head, and its worth is natural".into(),
        CoinCondition::TurnsLowerCoins { rule } => row![
            format!("A move{} turns the head ", by_rule(rule)),
            head(),
            ", and otherwise only lower places"
        ],
        CoinCondition::TotalsRuns => row![
            "The worths up to ",
            head(),
            " have the running nim-sum ",
            coins
                .guess
                .running_total
                .as_ref()
                .map(|total| notation.formula(total)),
            ", which gives the worth of any run"
        ],
        CoinCondition::AvoidsOwnValue { rule } => row![
            format!(
                "The other coins of a move{} are never worth the same as ",
                by_rule(rule)
            ),
            head()
        ],
        CoinCondition::ReachesLowerValues => {
            "For each smaller number, the other coins of some move are worth that".into()
        }
    }
}

/// `basis` names the law of the sum.
pub fn argument(step: &Derivation, coins: &CoinTurning, basis: Option<Math>) -> Vec<ProseBlock> {
    let head = &coins.guess.game.head;
    let notation = Notation::new(&step.statement().program, std::slice::from_ref(head));
    let opening = row![
        "Call ",
        notation.formula(&coins.guess.value),
        " the worth of place ",
        notation.formula(&head.read()),
        ". Several places are worth the nim-sum of their worths."
    ];
    let checked = |(condition, premise): (&CoinCondition, &Arc<Derivation>)| ListItem {
        lines: side_condition(premise),
        ..item(row![
            meaning(coins, &notation, *condition),
            mark(premise.method()),
            "."
        ])
    };
    let steps = coins.conditions.iter().zip(side_conditions(step));
    let closing = row![
        "Read as a binary number, the set of heads falls with each move, so play ends. By induction and the mex rule, \
         the value of a lone head is its worth. What a move may turn does not depend on the other heads, and two heads \
         on one place would cancel. So a position has options of the same values as the sum of its lone heads, and by ",
        basis,
        " its value is the worth of its heads."
    ];
    vec![
        paragraph(opening),
        ProseBlock::Steps(steps.map(checked).collect()),
        paragraph(closing),
    ]
}

//! A derivation in brief: one line for each law, window or lemma that it rests on.

use std::sync::Arc;

use crate::base::words::{counted, joined, shortened};
use crate::prove::{Derivation, GameLaw, Rule};
use crate::typing::Expr;

const LONGEST_LINE: usize = 400;

fn of_law(step: &Derivation, law: &GameLaw) -> String {
    let print = |expr: &Expr| step.statement().program.print(expr, &law.typical.variables);
    let mut text = format!("induction on {}", print(&law.typical.position));
    if law.region.as_truth() != Some(true) {
        text += &format!(" with {}", print(&law.region));
    }
    if !law.measure.is_empty() {
        text += &format!(
            ", where every move lowers {}",
            joined(law.measure.iter().map(print), ", then ")
        );
    }
    format!("{text}: `{}`", print(&law.law))
}

fn line(step: &Derivation) -> Option<String> {
    let statement = step.statement();
    match step.rule() {
        Rule::Induction { law, .. } | Rule::Structure { law } => Some(of_law(step, law)),
        Rule::Window { window, .. } => Some(format!(
            "{} has period {} from {}: {}",
            statement.print(&window.position),
            window.found.period,
            window.found.preperiod,
            window.found.describe_window()
        )),
        Rule::Repetition(repetition) => Some(match repetition.runs[..] {
            [run] => format!(
                "so the claim repeats with period {} from {}, and is decided by the cases up to {}",
                run.period, run.start, run.last
            ),
            _ => format!(
                "so for each of {} of the other variables the claim repeats in {}, and is decided by its first period",
                counted(repetition.runs.len() as u64, "value"),
                statement.variables[repetition.variable].name
            ),
        }),
        Rule::Strategy => Some(format!(
            "every move of the strategy is to a P-position: `{}`",
            statement.print(&statement.claims[0].conclusion)
        )),
        Rule::Coins(coins) => Some(format!(
            "a move turns a head and lower coins, so the heads add up as separate games: `{}`",
            statement.print(&coins.law.law)
        )),
        Rule::Lemma { name } => Some(format!("uses `{name}`, which is proved")),
        Rule::Exhaustion { .. } | Rule::Automata { .. } | Rule::Substitution => None,
    }
}

pub fn summary(derivation: &Arc<Derivation>) -> Vec<String> {
    let lines = derivation.steps().into_iter().filter_map(|step| line(step));
    lines.map(|line| shortened(&line, LONGEST_LINE)).collect()
}

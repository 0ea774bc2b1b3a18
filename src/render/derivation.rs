//! A derivation in brief: one line for each law, window or lemma that it rests on.

use std::sync::Arc;

use crate::base::words::{counted, joined};
use crate::prove::{CellArgument, Derivation, GameLaw, Rule};
use crate::typing::{Convention, Expr, Fold, GameOp, Kind, Op};
use crate::value::Type;

/// A longer formula is left out whole, since a part of it could be false.
const LONGEST_FORMULA: usize = 2_000;
const LONGEST_GIST: usize = 160;

/// Where the moves of an induction may lead, beside the positions of its own laws. Either may be true without need.
pub struct Reach {
    /// To a sum, whose parts are taken one by one.
    pub splits: bool,
    /// To positions that an earlier law covers.
    pub leaves: bool,
}

impl Reach {
    pub fn of(step: &Derivation, law: &GameLaw) -> Reach {
        let is_sum = |expr: &Expr| {
            let is_total = matches!(expr.kind, Kind::Fold(Fold::Sum, _));
            is_total && expr.ty == Type::Position
                || expr.operands_of(Op::Game(GameOp::Add)).is_some()
        };
        let is_normal = law.question.convention == Convention::Normal;
        let mut earlier = step.premises().iter().filter_map(|premise| premise.law());
        Reach {
            splits: is_normal
                && step
                    .statement()
                    .program
                    .leads_to(&law.typical.position, &is_sum),
            leaves: earlier.any(GameLaw::is_of_positions),
        }
    }

    pub fn is_open(&self) -> bool {
        self.splits || self.leaves
    }
}

/// "induction on take(n) where …", with the region unless that is everything.
fn induction_on(step: &Derivation, law: &GameLaw) -> String {
    let print = |expr: &Expr| step.statement().program.print(expr, &law.typical.variables);
    let region =
        (law.region.as_truth() != Some(true)).then(|| format!(" where {}", print(&law.region)));
    format!(
        "induction on {}{}",
        print(&law.typical.position),
        region.unwrap_or_default()
    )
}

fn of_law(step: &Derivation, law: &GameLaw, is_full: bool) -> String {
    let print = |expr: &Expr| step.statement().program.print(expr, &law.typical.variables);
    let mut text = induction_on(step, law);
    if is_full && !law.measure.is_empty() {
        text += &format!(
            ", with the measure {}",
            joined(law.measure.iter().map(print), ", then ")
        );
    }
    match print(&law.law) {
        formula if formula.len() > LONGEST_FORMULA => text,
        formula => format!("{text}: `{formula}`"),
    }
}

fn of_cells(step: &Derivation, argument: &CellArgument, is_full: bool) -> String {
    let statement = step.statement();
    let text = match argument {
        CellArgument::Stealing { taken } => {
            format!(
                "strategy stealing, from the move that takes {}",
                statement.print(taken)
            )
        }
        CellArgument::Mirror { taken, symmetry } => {
            let variables = [statement.targets(), symmetry.coordinates.clone()].concat();
            let [cell, image] = symmetry
                .as_values()
                .map(|each| statement.program.print(&each, &variables));
            let first = taken
                .iter()
                .map(|taken| format!("take {}, then ", statement.print(taken)));
            format!("{}mirror {cell} to {image}", joined(first, ""))
        }
        CellArgument::Splitting(splitting) => {
            format!(
                "a run of cells is a heap of the octal game {}",
                splitting.code
            )
        }
    };
    let cases = statement
        .premises
        .iter()
        .map(|premise| statement.print(&premise.1));
    match joined(cases, " and ") {
        cases if is_full && !cases.is_empty() => format!("where {cases}: {text}"),
        _ => text,
    }
}

fn line(step: &Derivation, is_full: bool) -> Option<String> {
    let statement = step.statement();
    match step.rule() {
        Rule::Induction { law, .. } | Rule::Structure { law } => Some(of_law(step, law, is_full)),
        Rule::Window { window, .. } => {
            let (position, found) = (statement.print(&window.position), window.found);
            let text = format!(
                "{position} has period {} from {}",
                found.period, found.preperiod
            );
            Some(if is_full {
                format!("{text}: {}", found.describe_window())
            } else {
                text
            })
        }
        Rule::Repetition(repetition) => Some(match repetition.runs[..] {
            [run] => format!(
                "the claim repeats with period {} from {}, and is decided by the cases up to {}",
                run.period, run.start, run.last
            ),
            _ => format!(
                "for each of {} of the other variables the claim repeats in {}, and is decided by its first period",
                counted(repetition.runs.len() as u64, "value"),
                statement.variables[repetition.variable].name
            ),
        }),
        Rule::Strategy => Some(format!(
            "from each N-position of its region the strategy moves to a P-position: `{}`",
            statement.print(&statement.claims[0].conclusion)
        )),
        Rule::Cells(argument) => Some(of_cells(step, argument, is_full)),
        Rule::Coins(coins) => Some(format!(
            "the heads add up as separate games: `{}`",
            statement.print(&coins.law.law)
        )),
        Rule::Lemma { name } => Some(format!("uses `{name}`, which is proved")),
        Rule::Exhaustion { .. } | Rule::Automata { .. } | Rule::Substitution => None,
    }
}

/// A line for each step. A lemma that is used stands for all of its own.
pub fn summary(derivation: &Arc<Derivation>) -> Vec<String> {
    let steps = derivation.steps();
    let is_lemma = |step: &&&Arc<Derivation>| matches!(step.rule(), Rule::Lemma { .. });
    let borrowed: Vec<&Arc<Derivation>> = steps
        .iter()
        .filter(is_lemma)
        .flat_map(|&lemma| lemma.premises())
        .flat_map(Derivation::steps)
        .collect();
    let is_own = |step: &&Arc<Derivation>| !borrowed.iter().any(|other| Arc::ptr_eq(other, step));
    steps
        .iter()
        .copied()
        .filter(is_own)
        .filter_map(|step| line(step, true))
        .collect()
}

/// One short line on what the claim rests on directly. `None` if it rests on arithmetic alone, or nothing short is true.
pub fn gist(derivation: &Arc<Derivation>) -> Option<String> {
    let premises = derivation.premises();
    let mut lines: Vec<String> = premises
        .iter()
        .filter_map(|step| line(step, false))
        .collect();
    lines.dedup();
    if lines.is_empty() {
        lines.extend(line(derivation, false));
    }
    let last_law = premises.last().and_then(|step| match step.rule() {
        Rule::Induction { law, .. } => Some(induction_on(step, law)),
        _ => None,
    });
    let mut longest_first = [lines.join("; "), lines.pop()?].into_iter().chain(last_law);
    longest_first.find(|text| text.len() <= LONGEST_GIST)
}

//! The rule of induction on play: a law that follows from itself one move down holds of the whole region.
//!
//! Play from the region ends, so take a position at which the law fails, but at none of whose followers it does. The
//! law is then right about every option, so the defining rule allows the position's true result. The check shows
//! that the law holds of every result that the defining rule allows. So there is no such position.
//!
//! A law is any condition on the result: a formula for the value or the outcome, a bound, or one that is silent in
//! places. It may give the value as a power of two, since the mex rule only needs the values' order.

use std::sync::Arc;

use super::derivation::{Derivation, Rule};
use super::game_law::{GameLaw, ProvedLaw, as_law, laws_of, premises_on};
use super::termination::Termination;
use crate::prove::formula::{Formula, Relation};
use crate::prove::lower::{Question, Subject, Workspace, mex_rule, read_law};
use crate::prove::obstacle::Attempt;
use crate::typing::Expr;

/// For one family: where its law may not follow, and the results that the defining rule allows. It refutes nothing.
pub struct Rejection {
    pub failing: Formula,
    pub by_the_rule: Relation,
}

/// There is one guess for each region of the termination theorem, in its order.
pub fn prove_by_induction(
    workspace: &mut Workspace<'_>,
    known: &[ProvedLaw],
    termination: &Termination,
    question: Question,
    guesses: &[Expr],
) -> Attempt<Result<Vec<ProvedLaw>, Vec<Rejection>>> {
    let regions = termination.regions();
    assert_eq!(guesses.len(), regions.len());
    let laws = laws_of(known);
    let (mut readings, mut hypotheses, mut stated) = (Vec::new(), Vec::new(), Vec::new());
    for ((region, measure), guess) in regions.iter().zip(termination.measures()).zip(guesses) {
        let asked = (Subject::Family(region.family), question);
        let reading = read_law(workspace, &laws, asked, &region.positions, guess)?;
        hypotheses.push(as_law(workspace, asked, &region.positions, &reading)?);
        stated.push(GameLaw::new(
            workspace,
            asked,
            &region.condition,
            measure,
            guess,
        ));
        readings.push(reading);
    }

    let laws = laws.with(&hypotheses);
    let (mut rejections, mut asked) = (Vec::new(), Vec::new());
    for (region, reading) in regions.iter().zip(&readings) {
        let rule = mex_rule(workspace, &laws, region.family, &region.moves, question)?;
        rejections.push(Rejection {
            failing: rule.failing(&region.positions, &reading.may_fail),
            by_the_rule: rule.as_relation(),
        });
        asked.extend(rule.asked.iter().chain(&reading.asked));
    }
    let failing = Formula::any(rejections.iter().map(|rejection| rejection.failing.clone()));
    if workspace.is_satisfiable(&failing)? {
        return Ok(Err(rejections));
    }

    let premises = premises_on(known, &asked);
    let mut proved = Vec::new();
    for (place, (law, reading)) in hypotheses.into_iter().zip(readings).enumerate() {
        let mut partners = stated.clone();
        let own = partners.remove(place);
        let statement = own.statement(workspace.program);
        let derivation = Derivation::new(
            &statement,
            Rule::Induction { law: own, partners },
            premises.clone(),
        );
        let derivation = derivation.assuming(workspace.machine.assumptions.listed());
        let region = &regions[place];
        let translations = vec![
            region.moves.translation.clone(),
            region.translation.clone(),
            reading.translation,
        ];
        proved.push(ProvedLaw::new(law, Arc::new(derivation), translations));
    }
    Ok(Ok(proved))
}

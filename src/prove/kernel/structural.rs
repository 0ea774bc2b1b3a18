//! The rule of structural induction: a law of the sum of two games, or of a recursive definition.
//!
//! The body is lowered on arbitrary arguments, with the law standing for its results on smaller ones. Games end, and
//! measures are natural, so "smaller" has no endless descent. If in the whole region the body is then defined, and the
//! law holds of whatever it may give, the law holds there. Every other law that the body uses is a theorem already, so
//! no two laws assume each other.

use std::sync::Arc;

use super::derivation::{Derivation, Rule};
use super::game_law::{GameLaw, ProvedLaw, as_law, laws_of, premises_on, surely_meeting};
use crate::prove::lower::{Question, Subject, WantedLaws, Workspace, read_law, structural_rule};
use crate::prove::obstacle::Attempt;
use crate::typing::{Arithmetic, Expr};

/// Its expressions are in the variables of the subject's typical position.
pub struct StructuralGuess {
    pub question: Question,
    pub region: Expr,
    /// For calls in which no game gets smaller.
    pub measure: Vec<Expr>,
    pub law: Expr,
}

/// If the guess is rejected, the result lists the other laws that might have helped.
pub fn prove_by_structure(
    workspace: &mut Workspace<'_>,
    known: &[ProvedLaw],
    subject: Subject,
    guess: &StructuralGuess,
) -> Attempt<Result<ProvedLaw, WantedLaws>> {
    let asked = (subject, guess.question);
    let laws = laws_of(known);
    let (region, of_region) = surely_meeting(workspace, subject, &guess.region)?;
    if workspace.is_satisfiable(&of_region.may_hold.body.and(&of_region.may_fail.body))? {
        return Ok(Err(Vec::new()));
    }
    let reading = read_law(workspace, &laws, asked, &region, &guess.law)?;
    let law = as_law(workspace, asked, &region, &reading)?;
    let rule = structural_rule(workspace, &laws, &law, &guess.measure)?;
    if workspace.is_satisfiable(&rule.failing(&region, &reading.may_fail))? {
        return Ok(Err(rule.wanted));
    }
    let stated = GameLaw::new(workspace, asked, &guess.region, &guess.measure, &guess.law);
    let statement = stated.statement(workspace.program);
    let premises = premises_on(known, &[rule.asked, reading.asked].concat());
    let derivation = Derivation::new(&statement, Rule::Structure { law: stated }, premises);
    let derivation = derivation.assuming(workspace.machine.assumptions.listed());
    let translations = vec![rule.translation, of_region.translation, reading.translation];
    Ok(Ok(ProvedLaw::new(law, Arc::new(derivation), translations)))
}

/// That the value of `G + H`, or of `G + *1`, is the nim-sum of the two values.
pub fn prove_law_of_sum(
    workspace: &mut Workspace<'_>,
    known: &[ProvedLaw],
    (subject, question): (Subject, Question),
) -> Attempt<Option<ProvedLaw>> {
    let typical = workspace.typical(subject);
    let [left, right] = [0, 1].map(|slot: usize| match typical.variables.get(slot) {
        Some(game) => game.read().grundy(question.convention),
        None => 1.into(),
    });
    let value = typical.position.grundy(question.convention);
    let guess = StructuralGuess {
        question,
        region: true.into(),
        measure: Vec::new(),
        law: value.equals(left.with(Arithmetic::Xor, right)),
    };
    Ok(prove_by_structure(workspace, known, subject, &guess)?.ok())
}

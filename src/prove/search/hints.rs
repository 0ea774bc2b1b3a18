//! Reads formulas out of a claim, however it is worded.
//!
//! A value with no law is an unknown of the lowered claim. Where just one result lets the claim hold, the claim
//! states that result.

use crate::prove::formula::{Formula, Relation, Term, Totalling, Var};
use crate::prove::lower::{
    CaseClass, Features, LoweredLemma, Meaning, Modulus, Question, Share, Subject, Workspace,
};

/// Relations between a subject's arguments and its result.
pub struct Hint {
    /// What the claim states.
    pub stated: Relation,
    /// Its natural reading outside the lemma's cases, where play may also lead.
    pub extended: Relation,
}

/// The results that let the claim hold, and no other does.
fn only_result(class: &CaseClass, answer: Var, is_outcome: bool, result: &Term) -> Formula {
    let answers = class
        .unknowns()
        .into_iter()
        .filter(|unknown| matches!(unknown.meaning, Meaning::Answer(_)));
    let others: Vec<Var> = answers
        .flat_map(|unknown| unknown.vars)
        .filter(|&var| var != answer)
        .collect();
    let allowed = Formula::exists(&others, class.may_hold.clone()).as_set_of(answer);
    if !is_outcome {
        return allowed.at([result]).and(&!Formula::for_some(|other| {
            allowed.at([other]).and(&!other.equals(result))
        }));
    }
    let (may_be_p, may_be_n) = (
        allowed.at([0]),
        Formula::for_some(|value| allowed.at([value]).and(&value.at_least(1))),
    );
    may_be_p.select(
        &result.equals(0).and(&!&may_be_n),
        &result.equals(1).and(&may_be_n),
    )
}

/// `None` if the lemma never asks this of the subject, outside a quantifier.
pub fn hint_for(lemma: &LoweredLemma, subject: Subject, question: Question) -> Option<Hint> {
    let (mut formals, mut stated, mut extended) = (Vec::new(), Vec::new(), Vec::new());
    for class in &lemma.classes {
        for unknown in class.unknowns() {
            let Meaning::Answer(answer) = unknown.meaning else {
                continue;
            };
            let asked = answer
                .values
                .iter()
                .find(|value| (answer.subject, value.0) == (subject, question.convention));
            let Some(&(_, var)) = asked else { continue };
            formals.resize_with(answer.arguments.len() + 1, Var::fresh);
            let result = Term::from(formals[answer.arguments.len()]);
            let is_there = Formula::all(
                answer
                    .arguments
                    .iter()
                    .zip(&formals)
                    .map(|(argument, &formal)| argument.equals(formal)),
            );
            let says = only_result(class, var, question.is_outcome, &result);
            stated.push(Formula::exists(
                &class.vars(),
                Formula::all([says.clone(), class.domain.clone(), is_there.clone()]),
            ));
            extended.push(Formula::exists(&class.vars(), says.and(&is_there)));
        }
    }
    let relation = |parts: Vec<Formula>| Relation::new(formals.clone(), Formula::any(parts));
    (!formals.is_empty()).then(|| Hint {
        stated: relation(stated),
        extended: relation(extended),
    })
}

/// The totals and the remainders that a lemma mentions, which its laws may well need.
pub fn features_of(workspace: &Workspace<'_>, lemma: &LoweredLemma, features: &mut Features) {
    for class in &lemma.classes {
        for list in class.lists() {
            features
                .shares
                .push(Share::of_items(Totalling::Xor, |item| item));
            features
                .shares
                .extend(list.totals.borrow().iter().map(|total| total.1.clone()));
        }
        let unknowns = class.unknowns();
        for (answer, remainder) in unknowns
            .iter()
            .flat_map(|one| unknowns.iter().map(move |other| (one, other)))
        {
            let (Meaning::Answer(answer), Meaning::Remainder(operands)) =
                (&answer.meaning, &remainder.meaning)
            else {
                continue;
            };
            let Subject::Family(family) = answer.subject else {
                continue;
            };
            // An argument such as `n + 1` gives n in terms of its formal.
            let in_formals = |var: Var| {
                let mut arguments = answer
                    .arguments
                    .iter()
                    .zip(&workspace.family(family).formals);
                arguments.find_map(|(argument, &formal)| {
                    Some(&Term::from(formal) - (argument - var).as_constant()?)
                })
            };
            if let [Some(dividend), Some(divisor)] =
                operands.each_ref().map(|term| term.substituted(in_formals))
                && !features.moduli.iter().any(|known| {
                    known.family == family
                        && known.dividend_and_divisor == [dividend.clone(), divisor.clone()]
                })
            {
                features.moduli.push(Modulus {
                    family,
                    dividend_and_divisor: [dividend, divisor],
                });
            }
        }
    }
}

//! Reads formulas out of a claim, however it is worded.
//!
//! A value with no law is an unknown of the lowered claim. Where just one result lets the claim hold, the claim
//! states that result.

use std::collections::BTreeMap;

use crate::prove::formula::{Formula, Relation, Term, Totalling, Var};
use crate::prove::lower::{
    CaseClass, Features, LoweredLemma, Meaning, Modulus, Question, Share, Subject, Workspace,
    library_formula,
};
use crate::prove::obstacle::Attempt;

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
    let may_be_p = allowed.at([0]);
    let may_be_n = Formula::for_some(|value| allowed.at([value]).and(&value.at_least(1)));
    may_be_p.select(
        &result.equals(0).and(&!&may_be_n),
        &result.equals(1).and(&may_be_n),
    )
}

/// `None` if the lemma never asks this of the subject, outside a quantifier.
pub fn hint_for(lemma: &LoweredLemma, subject: Subject, question: Question) -> Option<Hint> {
    let mut formals = Vec::new();
    let mut stated = Vec::new();
    let mut extended = Vec::new();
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

/// The totals that the nim-sum and the library's formulas need, for the games that a lemma asks about.
/// `None` if it asks about no game that either could settle.
pub fn features_of_library(
    workspace: &mut Workspace<'_>,
    lemma: &LoweredLemma,
) -> Attempt<Option<Features>> {
    let mut shares = vec![Share::of_items(Totalling::Xor, |item| item)];
    let mut may_help = false;
    for &(subject, question) in &lemma.findings.wanted {
        let Subject::Family(family) = subject else {
            continue;
        };
        let formula = library_formula(workspace, family, question)?;
        may_help |= formula.is_some() || workspace.family(family).has_list();
        shares.extend(formula.into_iter().flat_map(|formula| formula.shares));
    }
    Ok(may_help.then_some(Features {
        shares,
        moduli: Vec::new(),
    }))
}

/// The totals and the remainders that a lemma mentions, which its laws may well need.
pub fn features_of(
    workspace: &mut Workspace<'_>,
    lemma: &LoweredLemma,
    features: &mut Features,
) -> Attempt<()> {
    for class in &lemma.classes {
        for list in class.lists() {
            features
                .shares
                .push(Share::of_items(Totalling::Xor, |item| item));
            features.shares.extend(list.shares());
        }
        for modulus in moduli_of(workspace, class)? {
            if !features.moduli.contains(&modulus) {
                features.moduli.push(modulus);
            }
        }
    }
    Ok(())
}

/// The remainders of a class that are functions of some position that it asks about.
fn moduli_of(workspace: &mut Workspace<'_>, class: &CaseClass) -> Attempt<Vec<Modulus>> {
    let mut answers = Vec::new();
    let mut remainders = Vec::new();
    for unknown in class.unknowns() {
        match unknown.meaning {
            Meaning::Answer(answer) => answers.push(answer),
            Meaning::Remainder(operands) => remainders.push(operands),
            Meaning::Item(_) | Meaning::Other => {}
        }
    }
    let mut moduli = Vec::new();
    for answer in answers {
        let Subject::Family(family) = answer.subject else {
            continue;
        };
        let formals = workspace.family(family).formals.clone();
        for operands in &remainders {
            let mut by_formals = BTreeMap::new();
            for &var in operands.iter().flat_map(|term| term.atoms.keys()) {
                if let Some((place, offset)) =
                    argument_of(workspace, class, &answer.arguments, var)?
                {
                    by_formals.insert(var, &Term::from(formals[place]) - offset);
                }
            }
            let rewritten = |term: &Term| term.substituted(|var| by_formals.get(&var).cloned());
            if let [Some(dividend), Some(divisor)] = operands.each_ref().map(rewritten) {
                moduli.push(Modulus {
                    family,
                    dividend_and_divisor: [dividend, divisor],
                });
            }
        }
    }
    Ok(moduli)
}

/// The place of an argument that is `var` plus a constant, and that constant.
fn argument_of(
    workspace: &mut Workspace<'_>,
    class: &CaseClass,
    arguments: &[Term],
    var: Var,
) -> Attempt<Option<(usize, i128)>> {
    for (place, argument) in arguments.iter().enumerate() {
        if let Some(offset) = (argument - var).as_constant() {
            return Ok(Some((place, offset)));
        }
    }
    if !class.vars().contains(&var) {
        return Ok(None);
    }
    // The members of `{1, k}` are its least and its next, so only the domain tells which of them is k.
    for (place, argument) in arguments.iter().enumerate() {
        if !workspace.is_satisfiable(&class.domain.and(&!argument.equals(var)))? {
            return Ok(Some((place, 0)));
        }
    }
    Ok(None)
}

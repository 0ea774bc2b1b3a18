//! Chooses the totals and the remainders that laws may speak of.

use std::collections::BTreeMap;

use super::formulas::from_library;
use crate::prove::formula::{Term, Totalling, Var};
use crate::prove::lower::{
    CaseClass, Features, Laws, LoweredLemma, Meaning, Modulus, Share, Subject, Workspace,
    read_condition,
};
use crate::prove::obstacle::Attempt;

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
        let formula = from_library(workspace, family, question);
        may_help |= formula.is_some() || workspace.family(family).has_list();
        if let Some(formula) = formula {
            shares.extend(
                read_condition(
                    workspace,
                    &Laws::default(),
                    subject,
                    &formula.equals(&formula),
                )?
                .shares,
            );
        }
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
            Meaning::Item(_) | Meaning::Product(_) | Meaning::Quotient(_) | Meaning::Other => {}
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

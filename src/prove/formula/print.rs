//! Terms and formulas as text. Formulas share their parts, so the text is cut off at a fixed depth.

use std::fmt;

use super::syntax::{Formula, FormulaKind, Term, Var};
use crate::base::words::joined;

const DEEPEST_SHOWN: usize = 5;

impl fmt::Display for Var {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "v{}", self.0)
    }
}

impl fmt::Display for Term {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&term_text(self, DEEPEST_SHOWN))
    }
}

impl fmt::Display for Formula {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&formula_text(self, DEEPEST_SHOWN))
    }
}

fn term_text(term: &Term, depth: usize) -> String {
    let summands = term.atoms.iter().map(|(var, atom)| match &atom.definition {
        Some(definition) => format!(
            "{}*({var}: {})",
            atom.coefficient,
            formula_text(definition, depth)
        ),
        None => format!("{}*{var}", atom.coefficient),
    });
    joined(summands.chain([term.constant.to_string()]), " + ")
}

fn formula_text(formula: &Formula, depth: usize) -> String {
    let Some(depth) = depth.checked_sub(1) else {
        return "…".to_owned();
    };
    let inner = |part: &Formula| formula_text(part, depth);
    let terms = |terms: &[Term]| joined(terms.iter().map(|term| term_text(term, depth)), ", ");
    match formula.kind() {
        FormulaKind::Constant(truth) => truth.to_string(),
        FormulaKind::IsZero(term) => format!("{} = 0", term_text(term, depth)),
        FormulaKind::AtMostZero(term) => format!("{} ≤ 0", term_text(term, depth)),
        FormulaKind::Digits(predicate, arguments) => format!("{predicate:?}({})", terms(arguments)),
        FormulaKind::Not(part) => format!("¬({})", inner(part)),
        FormulaKind::And(parts) => format!("({})", joined(parts.iter().map(inner), " ∧ ")),
        FormulaKind::Or(parts) => format!("({})", joined(parts.iter().map(inner), " ∨ ")),
        FormulaKind::Iff(left, right) => format!("({} ↔ {})", inner(left), inner(right)),
        FormulaKind::Exists(vars, body) => format!("∃{}. {}", joined(vars, ", "), inner(body)),
        FormulaKind::Apply(relation, arguments) => {
            format!(
                "(λ{}. {})({})",
                joined(&relation.formals, ", "),
                inner(&relation.body),
                terms(arguments)
            )
        }
        FormulaKind::MayBeTotals(list) => {
            format!("totals of a list in {}", inner(&list.members.body))
        }
    }
}

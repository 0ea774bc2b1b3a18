//! Looks for a wording of an unproved lemma that is proved. None is offered that was not tried.

use super::{Decision, Finding, Problem};
use crate::file::Basis;
use crate::fit::tidy;
use crate::typing::{DomainOp, Expr, Kind, Op, Statement};
use crate::value::Word;

/// Each wording gets this fraction of the prover's work.
const WORK_FRACTION: u64 = 10;
const MOST_WORDINGS: usize = 3;
/// A variable is narrowed to this many values, and a list to this length.
const SHORT_RANGE: Word = 6;
const SHORT_LIST: Word = 3;

fn endless_start(domain: &Expr) -> Option<&Expr> {
    let [low] = domain.operands_of(Op::Domain(DomainOp::Range))? else {
        return None;
    };
    Some(low)
}

fn is_endless(domain: &Expr) -> bool {
    domain.contains(&|inner| {
        endless_start(inner).is_some()
            || inner.operands_of(Op::Domain(DomainOp::Games)) == Some(&[])
    })
}

fn narrowed(domain: &Expr) -> Option<Expr> {
    if let Kind::Op(op @ Op::Domain(DomainOp::Lists | DomainOp::Subsets), parts) = &domain.kind {
        let shortest = endless_start(&parts[1])?
            .constant()
            .filter(|&length| length <= SHORT_LIST)?;
        let lengths = Expr::range(shortest, Some(SHORT_LIST.into()));
        return Some(Expr::of(
            *op,
            [parts[0].clone(), lengths],
            domain.ty.clone(),
        ));
    }
    let low = endless_start(domain)?;
    low.constant()
        .map(|_| Expr::range(low, Some(tidy(&low.plus(SHORT_RANGE - 1)))))
}

/// Each other statement, with what must be typed to get it. It still has infinitely many cases.
fn wordings(statement: &Statement) -> Vec<(Statement, String)> {
    let mut wordings = Vec::new();
    if statement.basis == Basis::Definition {
        let with_theorems = Statement {
            basis: Basis::Theorems,
            ..statement.clone()
        };
        wordings.push((with_theorems, "`from: theorems`".to_owned()));
    }
    for (slot, variable) in statement.variables.iter().enumerate() {
        let Some(domain) = narrowed(&variable.domain) else {
            continue;
        };
        let typed = format!(
            "`{}: {}`, which covers fewer cases",
            variable.name,
            statement.print(&domain)
        );
        let mut narrower = statement.clone();
        narrower.variables[slot].domain = domain;
        if narrower
            .variables
            .iter()
            .any(|each| is_endless(&each.domain))
        {
            wordings.push((narrower, typed));
        }
        if wordings.len() == MOST_WORDINGS {
            break;
        }
    }
    wordings
}

impl Problem<'_> {
    pub fn proved_wording(&self) -> Option<String> {
        let is_proved = |(statement, _): &(Statement, String)| {
            let problem = Problem {
                statement,
                work: self.work / WORK_FRACTION,
                ..*self
            };
            matches!(problem.solve(), Finding::Decided(proof) if matches!(proof.decision(), Decision::Holds { .. }))
        };
        wordings(self.statement)
            .into_iter()
            .find(is_proved)
            .map(|(_, typed)| typed)
    }
}

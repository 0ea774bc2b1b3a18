//! Asks the kernel about the steps of one section.

use std::sync::Arc;

use super::{Role, Step};
use crate::base::platform::Instant;
use crate::base::{Meter, internal_error};
use crate::eval::{Environment, Machine};
use crate::prove::{Case, Decision, Derivation, Finding, Method, Obstacle, Problem};
use crate::typing::{Expr, GameOp, Kind, Op, Statement, Target};

pub struct Prover<'a> {
    /// The step of the derivation that is explained. Only its premises may be used, or the steps would be circular.
    pub section: &'a Arc<Derivation>,
    pub environment: &'a Environment,
    /// For each question.
    pub work: u64,
    pub started: Instant,
}

pub enum Answer {
    Proved(Box<Statement>, Method),
    /// No case meets its premises.
    Vacuous,
    Fails(Case),
    Open,
}

impl Answer {
    /// `None` unless it holds. A statement with no case gives no step.
    pub fn steps(self, role: Role) -> Option<Vec<Step>> {
        match self {
            Answer::Proved(statement, method) => Some(vec![Step {
                role,
                statement: *statement,
                method,
            }]),
            Answer::Vacuous => Some(Vec::new()),
            Answer::Fails(_) | Answer::Open => None,
        }
    }
}

/// Whether it asks for a value or an outcome, and so may need a law.
pub fn needs_laws(statement: &Statement) -> bool {
    let program = &statement.program;
    let needs_law = |expr: &Expr| match expr.kind {
        Kind::Op(Op::Game(op), _) => matches!(op, GameOp::Grundy(_) | GameOp::Outcome(_)),
        Kind::Call(id, _) => program.functions[id.0].is_recursive,
        _ => false,
    };
    let mut exprs = statement.own_exprs();
    exprs.any(|expr| program.leads_to(expr, &needs_law))
}

/// The library's own recursive helpers have no name that a reader could type.
fn can_be_typed(statement: &Statement) -> bool {
    let program = &statement.program;
    let is_nameless = |expr: &Expr| {
        matches!(expr.kind, Kind::Call(id, _)
            if program.functions[id.0].is_hidden && program.functions[id.0].is_recursive)
    };
    let opened = |expr: &Expr| program.inlined(expr, &|function| function.is_hidden);
    let mut exprs = statement.own_exprs();
    !exprs.any(|expr| opened(expr).contains(&is_nameless))
}

impl Prover<'_> {
    pub fn machine(&self, statement: &Statement) -> Machine {
        let meter = Meter::started_at(&self.environment.limits, self.started);
        Machine::new(statement, self.environment, meter)
    }

    pub fn ask(&self, variables: &[(Target, Expr)], premise: &Expr, claim: &Expr) -> Answer {
        let program = &self.section.statement().program;
        let statement = Statement::new(program, variables, premise, claim);
        if !can_be_typed(&statement) {
            return Answer::Open;
        }
        let problem = Problem {
            statement: &statement,
            used: match needs_laws(&statement) {
                true => self.section.premises(),
                false => &[],
            },
            environment: self.environment,
            work: self.work,
            started: self.started,
        };
        match problem.solve() {
            Finding::Decided(proof) => match proof.decision() {
                Decision::Holds { .. } => Answer::Proved(Box::new(statement), proof.method()),
                Decision::Vacuous => Answer::Vacuous,
                Decision::Fails { case, .. } => Answer::Fails(case.clone()),
            },
            Finding::Open {
                obstacle: Obstacle::Disagreement(what),
                ..
            } => internal_error(what),
            Finding::Open { .. } => Answer::Open,
        }
    }
}

//! The state of one lowering: its scope, its gaps, and the splitting of values into cases.
//!
//! A value need be right only on the path where it was made. It leaves that path only in a comprehension, which keeps
//! the binders, or through `merge`, which keeps the condition. So a case that cannot be reached on the path may be
//! dropped. A branch with no value is in a gap or is never reached, so the other may stand for both. Only truths can be
//! merged under an inexact condition. For other values there is a gap where its sides differ.
//!
//! An unknown is bound as far out as the variables that fix it, and so also off the path, where it may have no true
//! value and its facts may contradict each other. They are assumed only where they can be met, so they never remove a
//! case.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::condition::Condition;
use super::families::Subject;
use super::guard::Probe;
use super::laws::{Laws, Question, WantedLaws};
use super::recursion::Descent;
use super::scope::{Binder, LoweringScope, Meaning, Unknown};
use super::symbolic::{Frame, LARGEST_VALUE, NO_VALUE, Symbolic};
use super::workspace::Workspace;
use crate::base::{Metered, cost};
use crate::prove::formula::{Formula, Term, Var};
use crate::prove::obstacle::{Attempt, Forgotten, Obstacle};
use crate::typing::FunctionId;

const MOST_CASES: usize = 256;
pub const TOO_MANY_CASES: Obstacle = Obstacle::TooLarge("it splits into too many cases");

/// What a lowering notes on its way.
#[derive(Default)]
pub struct Findings {
    /// The laws that it would have used, had they been there.
    pub wanted: WantedLaws,
    /// The subjects whose laws it asked for, whether they were there or not.
    pub asked: Vec<Subject>,
    /// The first thing that it modelled only in part. It words a message, and no verdict depends on it.
    pub forgotten: Option<Forgotten>,
    pub probes: Vec<Probe>,
    pub(super) probed_nodes: usize,
    /// By where an expression is written.
    pub(super) probe_counts: FxHashMap<(usize, Range<usize>), usize>,
}

pub struct Lowerer<'w, 'a> {
    pub workspace: &'w mut Workspace<'a>,
    pub laws: &'w Laws,
    pub scope: LoweringScope,
    pub gaps: Vec<Formula>,
    pub findings: Findings,
    /// The calls being unrolled, and the total length of each one's lists.
    pub calls: Vec<(FunctionId, usize)>,
    /// How many of a game's own expressions are being lowered, one inside the other.
    pub rule_depth: usize,
    pub descent: Option<Descent>,
}

pub fn frame_of(values: Vec<Symbolic>, size: usize) -> Frame {
    values
        .into_iter()
        .chain(std::iter::repeat(NO_VALUE))
        .take(size)
        .collect()
}

impl<'w, 'a> Lowerer<'w, 'a> {
    pub fn new(
        workspace: &'w mut Workspace<'a>,
        laws: &'w Laws,
        scope: LoweringScope,
    ) -> Lowerer<'w, 'a> {
        Lowerer {
            workspace,
            laws,
            scope,
            gaps: Vec::new(),
            findings: Findings::default(),
            calls: Vec::new(),
            rule_depth: 0,
            descent: None,
        }
    }

    pub fn within<T>(
        &mut self,
        binders: &[Rc<Binder>],
        body: impl FnOnce(&mut Self) -> Attempt<T>,
    ) -> Attempt<T> {
        // A variable that was bound twice would capture its own outer use.
        if binders.iter().any(|binder| self.scope.has_bound(binder)) {
            let what = "the prover entered a loop inside itself";
            return Err(Obstacle::Disagreement(what.to_owned()));
        }
        let depth = self.scope.binders.len();
        self.scope.binders.extend_from_slice(binders);
        let result = body(self);
        self.scope.binders.truncate(depth);
        result
    }

    pub fn under<T>(
        &mut self,
        condition: impl Into<Condition>,
        body: impl FnOnce(&mut Self) -> Attempt<T>,
    ) -> Attempt<T> {
        self.within(&[Binder::filter(condition)], body)
    }

    /// Adds binders to those that make up a case.
    pub fn extend_case(&mut self, binders: impl IntoIterator<Item = Rc<Binder>>) {
        self.scope.binders.extend(binders);
        self.scope.case_depth = self.scope.binders.len();
    }

    /// Values are copied whole, so one that doubles at each step must be refused in time.
    pub fn make_room_for(&mut self, size: usize) -> Attempt<()> {
        if size > LARGEST_VALUE {
            return Err(Obstacle::TooLarge("a list or a sum in it is too long"));
        }
        Ok(self
            .workspace
            .meter()
            .spend(cost::LOWER_ITEM * size as u64)?)
    }

    pub fn gap_where(&mut self, condition: &Formula) {
        self.gaps.push(self.scope.reached(condition));
    }

    pub fn gap(&mut self) -> Attempt<Symbolic> {
        self.gap_where(&true.into());
        Ok(NO_VALUE)
    }

    pub fn take_gaps(&mut self) -> Formula {
        Formula::any(std::mem::take(&mut self.gaps))
    }

    pub fn must_be_natural(&mut self, term: &Term) {
        self.gap_where(&term.is_negative());
    }

    pub fn may_be(&mut self, condition: &Formula) -> Attempt<bool> {
        let reached = self.scope.reached(condition);
        self.workspace.is_satisfiable(&reached)
    }

    /// The condition as one formula, with a gap where its sides differ.
    pub fn exactly(&mut self, condition: &Condition) -> Formula {
        if condition.as_exact().is_none() {
            self.gap_where(&condition.possibly.and(&!&condition.surely));
        }
        condition.surely.clone()
    }

    pub fn forget(&mut self, what: Forgotten) {
        self.findings.forgotten.get_or_insert(what);
    }

    pub fn note_asking(&mut self, subject: Subject) {
        if !self.findings.asked.contains(&subject) {
            self.findings.asked.push(subject);
        }
    }

    pub fn want(&mut self, subject: Subject, question: Question) {
        if !self.findings.wanted.contains(&(subject, question)) {
            self.findings.wanted.push((subject, question));
        }
    }

    /// The place of the last binder on which the terms depend.
    pub fn home_of(&mut self, terms: &[Term]) -> Attempt<usize> {
        let mut support = Vec::new();
        for term in terms {
            support.extend(self.workspace.decider().support_of_term(term)?);
        }
        Ok(self.scope.home_of(&support))
    }

    /// Brings in unknowns, as far out as `home`. Off the path their facts may not be met, and are then dropped.
    pub fn add_unknown(&mut self, home: usize, vars: Vec<Var>, facts: &Formula, meaning: Meaning) {
        let facts = Formula::exists(&vars, facts.clone()).implies(facts);
        self.scope.binders[home]
            .unknowns
            .borrow_mut()
            .push(Unknown {
                vars,
                facts,
                meaning,
            });
    }

    pub fn merge(
        &mut self,
        condition: &Condition,
        then: Symbolic,
        otherwise: Symbolic,
    ) -> Attempt<Symbolic> {
        Ok(match (then, otherwise) {
            (Symbolic::Cases(none), other) | (other, Symbolic::Cases(none)) if none.is_empty() => {
                other
            }
            (Symbolic::Truth(then), Symbolic::Truth(otherwise)) => {
                Symbolic::Truth(condition.select(&then, &otherwise))
            }
            (Symbolic::Number(then), Symbolic::Number(otherwise)) => {
                Symbolic::Number(Term::choose(&self.exactly(condition), &then, &otherwise))
            }
            (then, otherwise) => {
                let condition = self.exactly(condition);
                self.cases(vec![(!&condition, otherwise), (condition, then)])?
            }
        })
    }

    /// Values under conditions that exclude each other, without those that cannot be reached.
    pub fn cases(&mut self, alternatives: Vec<(Formula, Symbolic)>) -> Attempt<Symbolic> {
        let mut cases = Vec::new();
        for (outer, value) in alternatives {
            let inner = if let Symbolic::Cases(inner) = value {
                inner
            } else {
                vec![(true.into(), value)]
            };
            for (condition, value) in inner {
                let condition = outer.and(&condition);
                if self.may_be(&condition)? {
                    cases.push((condition, value));
                }
            }
        }
        if cases.len() > MOST_CASES {
            Err(TOO_MANY_CASES)
        } else {
            Ok(Symbolic::Cases(cases))
        }
    }

    /// Applies an operation to each case of each operand, and merges the results.
    pub fn for_each_case(
        &mut self,
        operands: Vec<Symbolic>,
        operation: &mut dyn FnMut(&mut Self, Vec<Symbolic>) -> Attempt<Symbolic>,
    ) -> Attempt<Symbolic> {
        let split = operands.iter().enumerate().find_map(|(place, operand)| {
            let Symbolic::Cases(cases) = operand else {
                return None;
            };
            Some((place, cases))
        });
        let Some((place, cases)) = split else {
            return operation(self, operands);
        };
        let mut result = NO_VALUE;
        for (condition, operand) in cases {
            let mut operands = operands.clone();
            operands[place] = operand.clone();
            let value = self.under(condition.clone(), |lowerer| {
                lowerer.for_each_case(operands, operation)
            })?;
            result = self.merge(&condition.clone().into(), value, result)?;
        }
        Ok(result)
    }
}

//! A whole lemma: its cases, and those among them that fail.
//!
//! Variables are bound in order, and each premise is applied where the evaluator applies it. Each form that the
//! variables can take is a class. A class keeps every point that possibly meets the premises, and is dropped only if it
//! has none. So each real case is a point of some class, or lies in an early gap. Each claim is lowered where the
//! earlier ones may hold, since the evaluator stops at the first that fails. If there is no gap, and the claims surely
//! hold at every point, then the lemma is defined and true.
//!
//! A class may also have points that are no real case. So a counterexample needs more: the class's variables and
//! unknowns are all exact, the point is in no gap and surely meets the premises, and the claims cannot possibly hold
//! there.

use std::rc::Rc;

use super::abstractions::ListVariable;
use super::comprehensions::LONGEST_UNROLLED;
use super::condition::Condition;
use super::families::Laws;
use super::lowerer::{Findings, Lowerer, TOO_MANY_CASES, frame_of};
use super::scope::{Binder, LoweringScope, Unknown};
use super::symbolic::{Collection, Fidelity, Frame, Symbolic};
use super::workspace::Workspace;
use crate::prove::formula::{Formula, Term, Var};
use crate::prove::obstacle::Attempt;
use crate::typing::Statement;

const MOST_CLASSES: usize = 5_000;

/// The cases in which every variable has one form, such as a list of three numbers.
pub struct CaseClass {
    /// The value of each variable.
    pub values: Vec<Symbolic>,
    /// The size of each variable, if they all run over ranges.
    pub sizes: Option<Vec<Term>>,
    /// Within `for`, and perhaps meeting the premises.
    pub domain: Formula,
    /// Where the claim may hold, inside the domain or not.
    pub may_hold: Formula,
    /// Where some claim may apply, and where one may fail.
    pub counted: Formula,
    pub failing: Formula,
    /// Real cases, in which some claim surely applies; and in which one is defined and cannot possibly hold.
    pub surely_counted: Formula,
    pub surely_failing: Formula,
    pub gaps: Formula,
    scope: LoweringScope,
}

pub struct LoweredLemma {
    pub classes: Vec<CaseClass>,
    /// The gaps in the domains, and in the premises before the last variable.
    pub early_gaps: Formula,
    pub findings: Findings,
}

impl CaseClass {
    pub fn vars(&self) -> Vec<Var> {
        self.scope.case_vars()
    }

    pub fn numbers(&self) -> Vec<Var> {
        self.scope.numbers()
    }

    pub fn unknowns(&self) -> Vec<Unknown> {
        self.scope.unknowns()
    }

    pub fn lists(&self) -> Vec<Rc<ListVariable>> {
        self.scope.lists()
    }
}

pub fn lower_lemma(
    workspace: &mut Workspace<'_>,
    laws: &Laws,
    statement: &Statement,
) -> Attempt<LoweredLemma> {
    let mut lowerer = Lowerer::new(workspace, laws, LoweringScope::new());
    let mut classes = Vec::new();
    lowerer.classes(
        statement,
        0,
        frame_of(Vec::new(), statement.frame),
        Some(Vec::new()),
        &mut classes,
    )?;
    Ok(LoweredLemma {
        classes,
        early_gaps: lowerer.take_gaps(),
        findings: lowerer.findings,
    })
}

impl Lowerer<'_, '_> {
    fn apply_premises(
        &mut self,
        statement: &Statement,
        bound: usize,
        frame: &mut Frame,
    ) -> Attempt<()> {
        // One filter holds them all, since each step of lowering walks the binders.
        let mut all_hold: Option<Condition> = None;
        let premises = statement.premises.iter();
        for (_, premise) in premises.filter(|premise| premise.0 == bound) {
            let earlier = all_hold.unwrap_or(true.into());
            let holds = self.under(earlier.clone(), |lowerer| lowerer.condition(premise, frame))?;
            all_hold = Some(holds.and(&earlier));
        }
        self.extend_case(all_hold.map(Binder::filter));
        Ok(())
    }

    /// Binds the variables from `slot` on, in every form that they can take.
    fn classes(
        &mut self,
        statement: &Statement,
        slot: usize,
        mut frame: Frame,
        sizes: Option<Vec<Term>>,
        classes: &mut Vec<CaseClass>,
    ) -> Attempt<()> {
        let Some(variable) = statement.variables.get(slot) else {
            let early_gaps = std::mem::take(&mut self.gaps);
            classes.push(self.class(statement, frame, sizes)?);
            self.gaps = early_gaps;
            return if classes.len() > MOST_CLASSES {
                Err(TOO_MANY_CASES)
            } else {
                Ok(())
            };
        };
        self.apply_premises(statement, slot, &mut frame)?;
        let domain = self.domain(&variable.domain, &mut frame, true)?;
        let is_short =
            domain.as_collection().is_some() && domain.short_items(LONGEST_UNROLLED).is_some();
        self.workspace.could_split_cases |= is_short && statement.variables.len() > 1;
        let unrolled = if self.workspace.splits_cases {
            LONGEST_UNROLLED
        } else {
            1
        };
        let outer = self.scope.clone();
        let forms = self.comprehensions(&domain, unrolled, Fidelity::Members);
        for form in forms.map_err(|obstacle| obstacle.in_expression(|| variable.span.text()))? {
            self.scope = outer.clone();
            self.extend_case(form.binders);
            if !self.workspace.is_satisfiable(&self.scope.path())? {
                continue;
            }
            let size = match (domain.as_collection(), &form.item) {
                (Some(Collection::Range(range)), Symbolic::Number(number)) if range.step == 1 => {
                    range.low.term().ok().map(|low| number - low)
                }
                _ => None,
            };
            let sizes = sizes
                .clone()
                .zip(size)
                .map(|(earlier, size)| [earlier, vec![size]].concat());
            frame[slot] = form.item;
            self.classes(statement, slot + 1, frame.clone(), sizes, classes)?;
        }
        Ok(())
    }

    fn class(
        &mut self,
        statement: &Statement,
        mut frame: Frame,
        sizes: Option<Vec<Term>>,
    ) -> Attempt<CaseClass> {
        self.apply_premises(statement, statement.variables.len(), &mut frame)?;
        let mut applying = Vec::new();
        let mut all_hold = Condition::from(true);
        for claim in &statement.claims {
            // The evaluator stops at the first claim that fails.
            let (applies, holds) = self.under(all_hold.clone(), |lowerer| {
                let applies = claim.premise.as_ref().map_or(Ok(true.into()), |premise| {
                    lowerer.condition(premise, &mut frame)
                })?;
                let holds = lowerer.under(applies.clone(), |lowerer| {
                    lowerer.condition(&claim.conclusion, &mut frame)
                })?;
                Ok((applies, holds))
            })?;
            all_hold = all_hold.and(&Condition::any(vec![applies.negated(), holds]));
            applying.push(applies);
        }
        let applies = Condition::any(applying);
        let gaps = self.take_gaps();
        frame.truncate(statement.variables.len());
        Ok(CaseClass {
            values: frame,
            sizes,
            domain: self.scope.path(),
            counted: self.scope.reached(&applies.possibly),
            failing: self.scope.reached(&!&all_hold.surely),
            surely_counted: self.scope.surely_reached(&applies.surely),
            surely_failing: self
                .scope
                .surely_reached(&(!&all_hold.possibly).and(&!&gaps)),
            may_hold: all_hold.possibly,
            gaps,
            scope: self.scope.clone(),
        })
    }
}

//! Hands formulas to the kernel, and mends them where they first fail.
//!
//! At the failures of least measure every option is right, so the defining rule gives the true result there. A formula
//! that cannot be mended for good is cut off at that measure, and still proved up to it.

use super::formulas::{Formulation, constant_of, fit_results, has_exponent, law_of};
use super::measures::{is_at_most, least_rank};
use super::sets::{describe, least_member};
use crate::base::words::joined;
use crate::fit::{Sample, tidy};
use crate::prove::formula::{Formula, Term, Var};
use crate::prove::kernel::{
    ProvedLaw, Rejection, Termination, laws_of, prove_by_induction, prove_closed, prove_termination,
};
use crate::prove::lower::{FamilyId, Laws, Question, Scale, Subject, Workspace, read_condition};
use crate::prove::obstacle::{Attempt, Obstacle};
use crate::typing::{Expr, Target};
use crate::value::{Type, Word};

pub const MOST_MENDS: usize = 12;
/// Up to so many positions are mended one by one, and more by a formula that is fitted to the first few.
const MOST_LISTED: usize = 4;
const FITTED_POSITIONS: usize = 20;

/// The part of a law search that stays the same from one formula to the next.
#[derive(Clone)]
pub struct Induction<'a> {
    pub known: &'a [ProvedLaw],
    pub termination: &'a Termination,
    pub question: Question,
}

pub struct Repaired {
    pub laws: Vec<ProvedLaw>,
    /// Where the laws end, if they do.
    pub end: Option<Obstacle>,
    /// Whether a value that the claim states had to be mended.
    pub contradicts_claim: bool,
}

fn is_at(variables: &[Target], numbers: &[Word]) -> Expr {
    Expr::all_of(
        variables
            .iter()
            .zip(numbers)
            .map(|(variable, &number)| variable.read().equals(number)),
    )
}

fn is_point(vars: &[Var], numbers: &[Word]) -> Formula {
    Formula::all(
        vars.iter()
            .zip(numbers)
            .map(|(&var, &number)| Term::from(var).equals(i128::from(number))),
    )
}

impl Induction<'_> {
    pub fn prove(
        &self,
        workspace: &mut Workspace<'_>,
        laws: &[Expr],
    ) -> Attempt<Result<Vec<ProvedLaw>, Vec<Rejection>>> {
        prove_by_induction(workspace, self.known, self.termination, self.question, laws)
    }

    fn check(
        &self,
        workspace: &mut Workspace<'_>,
        formulations: &[Formulation],
    ) -> Attempt<Result<Vec<ProvedLaw>, Vec<Rejection>>> {
        let regions = self.termination.regions().iter().zip(formulations);
        let laws = regions.map(|(region, own)| {
            law_of(
                &workspace.family(region.family).typical,
                self.question,
                &own.formula,
            )
        });
        let laws: Vec<Expr> = laws.collect();
        self.prove(workspace, &laws)
    }

    /// The first positions of a set, each with the least result that the defining rule allows.
    fn results(
        &self,
        workspace: &mut Workspace<'_>,
        vars: &[Var],
        set: &Formula,
        rejection: &Rejection,
        most: usize,
    ) -> Attempt<Vec<Sample>> {
        let rule = &rejection.by_the_rule;
        let result = &rule.formals[rule.formals.len() - 1..];
        let mut left = set.clone();
        let mut samples = Vec::new();
        while samples.len() < most
            && let Some(numbers) = least_member(workspace, &left, vars)?
        {
            let here = is_point(vars, &numbers);
            let Some(least) = least_member(workspace, &here.and(&rule.body), result)? else {
                break;
            };
            let value = if self.question.scale == Scale::Power {
                least[0].max(1).ilog2().into()
            } else {
                least[0]
            };
            samples.push((numbers, value));
            left = left.and(&!here);
        }
        Ok(samples)
    }

    /// The formula with the defining rule's results in place of its `wrong` ones, and the first position of those.
    fn mended(
        &self,
        workspace: &mut Workspace<'_>,
        family: FamilyId,
        formula: &Expr,
        wrong: &Formula,
        rejection: &Rejection,
    ) -> Attempt<Option<(Expr, Vec<Word>)>> {
        let own = workspace.family(family);
        let variables = own.typical.variables.clone();
        let Some(vars) = own.numbers().map(<[Var]>::to_vec) else {
            return Ok(None);
        };
        let few = self.results(workspace, &vars, wrong, rejection, MOST_LISTED + 1)?;
        let Some((first, _)) = few.first().cloned() else {
            return Ok(None);
        };
        if few.len() <= MOST_LISTED {
            let with_exception = |formula: Expr, (numbers, result): &Sample| {
                is_at(&variables, numbers).select(constant_of(&formula.ty, *result), &formula)
            };
            return Ok(Some((
                tidy(&few.iter().fold(formula.clone(), with_exception)),
                first,
            )));
        }
        let samples = self.results(workspace, &vars, wrong, rejection, FITTED_POSITIONS)?;
        let Some(there) = fit_results(workspace, family, &formula.ty, &samples)? else {
            return Ok(None);
        };
        // It does not matter which formula serves where the two agree.
        let agree = read_condition(
            workspace,
            &laws_of(self.known),
            Subject::Family(family),
            &there.equals(formula),
        )?;
        let cases = describe(workspace, family, wrong, &wrong.or(&agree.may_fail.body))?;
        Ok(cases.map(|cases| (tidy(&cases.select(there, formula)), first)))
    }

    /// The same laws, for the positions whose measure is no higher than `bound`.
    fn cut_off(
        &self,
        workspace: &mut Workspace<'_>,
        formulations: &[Formulation],
        bound: &[Word],
    ) -> Attempt<Option<Vec<ProvedLaw>>> {
        let measures = self.termination.measures();
        let regions = self.termination.regions().iter().zip(measures);
        let proposal: Vec<_> = regions
            .map(|(region, measure)| {
                (
                    region.family,
                    tidy(&region.condition.and(is_at_most(measure, bound))),
                )
            })
            .collect();
        let Ok(closed) = prove_closed(workspace, self.known, &proposal)? else {
            return Ok(None);
        };
        let Ok(termination) = &prove_termination(workspace, &closed, measures)? else {
            return Ok(None);
        };
        Ok(Induction {
            termination,
            ..self.clone()
        }
        .check(workspace, formulations)?
        .ok())
    }

    pub fn prove_with_repairs(
        &self,
        workspace: &mut Workspace<'_>,
        formulations: Vec<Formulation>,
        most_mends: usize,
    ) -> Attempt<Option<Repaired>> {
        let is_exponent = |own: &Formulation| {
            own.formula.ty == Type::Number && has_exponent(workspace, &own.formula)
        };
        if formulations.iter().any(is_exponent) {
            let in_powers = Induction {
                question: self.question.in_scale(Scale::Power),
                ..self.clone()
            };
            match in_powers.repair(workspace, formulations.clone(), most_mends) {
                Ok(None) | Err(Obstacle::Unsupported { .. }) => {}
                other => return other,
            }
        }
        self.repair(workspace, formulations, most_mends)
    }

    fn repair(
        &self,
        workspace: &mut Workspace<'_>,
        mut formulations: Vec<Formulation>,
        most_mends: usize,
    ) -> Attempt<Option<Repaired>> {
        let mut contradicts_claim = false;
        for mends in 1..=most_mends.max(1) {
            let rejections = match self.check(workspace, &formulations)? {
                Ok(laws) => {
                    return Ok(Some(Repaired {
                        laws,
                        end: None,
                        contradicts_claim,
                    }));
                }
                Err(rejections) if most_mends > 0 => rejections,
                Err(_) => break,
            };
            let failing: Vec<Formula> = rejections
                .iter()
                .map(|rejection| rejection.failing.clone())
                .collect();
            let Some((bound, place, wrong)) = least_rank(workspace, self.termination, &failing)?
            else {
                break;
            };
            let family = self.termination.regions()[place].family;
            let Formulation { formula, claimed } = &mut formulations[place];
            let Some((mended, first)) =
                self.mended(workspace, family, formula, &wrong, &rejections[place])?
            else {
                break;
            };
            *formula = mended;
            let claimed = read_condition(
                workspace,
                &Laws::default(),
                Subject::Family(family),
                claimed,
            )?
            .may_hold;
            let is_claimed = workspace.is_satisfiable(&wrong.and(&claimed.body))?;
            // A claim that is wrong in one place may be right elsewhere, so it gets one more round.
            if contradicts_claim || mends == most_mends {
                let own = workspace.family(family);
                let values = own.typical.variables.iter().zip(first);
                let position = joined(
                    values.map(|(variable, number)| format!("{} = {number}", variable.name)),
                    ", ",
                );
                let end = Some(Obstacle::FormulaEnds {
                    subject: own.title.clone(),
                    position,
                });
                let laws = self.cut_off(workspace, &formulations, &bound)?;
                return Ok(laws.map(|laws| Repaired {
                    laws,
                    end,
                    contradicts_claim: contradicts_claim || is_claimed,
                }));
            }
            contradicts_claim = is_claimed;
        }
        Ok(None)
    }
}

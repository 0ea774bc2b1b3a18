//! The rule of decision: a lemma holds if automata find no gap in it, and no case that may fail.
//!
//! A counterexample comes only from a real case in which the claim is defined and cannot possibly hold. It is the
//! least only if no earlier case is in any doubt. Either way, the lowering is compared with the evaluator before a
//! theorem is made.

use std::sync::Arc;

use super::derivation::{Case, Decision, Derivation, Rule};
use super::game_law::{ProvedLaw, laws_of, premises_on};
use crate::base::{Limit, Metered};
use crate::prove::automata::Point;
use crate::prove::formula::{Formula, Term, Var};
use crate::prove::lower::{
    CaseClass, Comparisons, Instance, LoweredLemma, Translation, Workspace, compare_with_evaluator,
    lower_lemma,
};
use crate::prove::obstacle::{Attempt, Obstacle};
use crate::typing::Statement;

/// A case's place in the order of cases: its largest size, and then each size in turn.
type Rank = Vec<i128>;

/// The first point of a set of cases.
pub fn least_point(
    workspace: &mut Workspace<'_>,
    class: &CaseClass,
    set: &Formula,
) -> Attempt<Option<(Rank, Point)>> {
    if !workspace.is_satisfiable(set)? {
        return Ok(None);
    }
    let sizes: Vec<Term> = match &class.sizes {
        Some(sizes) => sizes.clone(),
        None => workspace
            .decider()
            .support(set)?
            .into_iter()
            .map(Term::from)
            .collect(),
    };
    let level = Term::from(Var::fresh());
    let mut set = set.and(&Formula::all(sizes.iter().map(|size| size.at_most(&level))));
    let rank = workspace
        .decider()
        .minimise(&mut set, &[vec![level], sizes].concat())?;
    Ok(Some((rank, workspace.decider().least_point(&set)?)))
}

fn least_failure(workspace: &mut Workspace<'_>, lemma: &LoweredLemma) -> Attempt<Option<Decision>> {
    let mut failures: Vec<(Rank, Case)> = Vec::new();
    for class in &lemma.classes {
        if let Some((rank, point)) = least_point(workspace, class, &class.surely_failing)?
            && let Some(case) = case_at(workspace, class, point)?
        {
            failures.push((rank, case));
        }
    }
    let Some((rank, case)) = failures.into_iter().min_by_key(|(rank, _)| rank.clone()) else {
        return Ok(None);
    };
    let mut is_least = true;
    for class in &lemma.classes {
        is_least = is_least && has_no_doubt_before(workspace, class, &rank)?;
    }
    Ok(Some(Decision::Fails { case, is_least }))
}

fn has_no_doubt_before(
    workspace: &mut Workspace<'_>,
    class: &CaseClass,
    rank: &Rank,
) -> Attempt<bool> {
    let Some(sizes) = &class.sizes else {
        return Ok(false);
    };
    let numbers = class.numbers();
    for size in sizes {
        let inputs = workspace.decider().support_of_term(size)?;
        if !inputs.iter().all(|var| numbers.contains(var)) {
            return Ok(false);
        }
    }
    let first_doubt = least_point(workspace, class, &class.failing.or(&class.gaps))?;
    Ok(first_doubt.is_none_or(|(doubtful, _)| doubtful >= *rank))
}

fn case_at(
    workspace: &mut Workspace<'_>,
    class: &CaseClass,
    point: Point,
) -> Attempt<Option<Case>> {
    let instance = Instance::at(point, class.numbers());
    let witness = |value| workspace.witness(value, Some(&instance));
    class.values.iter().map(witness).collect()
}

/// Whether some class has a case in this set.
fn has_case_in(
    workspace: &mut Workspace<'_>,
    lemma: &LoweredLemma,
    set: fn(&CaseClass) -> &Formula,
) -> Attempt<bool> {
    for class in &lemma.classes {
        if workspace.is_satisfiable(set(class))? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// `None` if the automata leave the lemma open.
fn decision_on(workspace: &mut Workspace<'_>, lemma: &LoweredLemma) -> Attempt<Option<Decision>> {
    if workspace.is_satisfiable(&lemma.early_gaps)? {
        return Ok(None);
    }
    let may_fail = has_case_in(workspace, lemma, |class| &class.gaps)?
        || has_case_in(workspace, lemma, |class| &class.failing)?;
    if may_fail {
        least_failure(workspace, lemma)
    } else if has_case_in(workspace, lemma, |class| &class.counted)? {
        let has_case = has_case_in(workspace, lemma, |class| &class.surely_counted)?;
        Ok(Some(Decision::Holds { has_case }))
    } else {
        Ok(Some(Decision::Vacuous))
    }
}

/// Compares the lemma, and all that its laws rest on, with the evaluator. With no work for that, there is no theorem.
fn guard(
    workspace: &mut Workspace<'_>,
    known: &[ProvedLaw],
    statement: &Statement,
    lemma: &LoweredLemma,
    decision: &Decision,
) -> Attempt<Comparisons> {
    // Only a refuted lemma can have gaps.
    let defined = match decision {
        Decision::Fails { .. } => {
            !Formula::any(lemma.classes.iter().map(|class| class.gaps.clone()))
        }
        Decision::Holds { .. } | Decision::Vacuous => true.into(),
    };
    let probes = lemma.findings.probes.as_slice().into();
    let mut translations = vec![Translation { probes, defined }];
    translations.extend(known.iter().flat_map(ProvedLaw::translations).cloned());
    let constants = workspace.machine.constants_in(statement.exprs());
    let constants: Vec<i128> = constants
        .into_iter()
        .map(|each| i128::from(each).abs())
        .collect();
    let compared = compare_with_evaluator(workspace, &translations, &constants)?;
    if compared.made == 0 && compared.out_of_reach > 0 {
        return Err(Obstacle::Stopped(Limit::Effort.into()));
    }
    Ok(compared)
}

/// If nothing can be proved, the lowered lemma is returned. The `used` lemmas are premises, whether needed or not.
pub fn decide(
    workspace: &mut Workspace<'_>,
    known: &[ProvedLaw],
    statement: &Statement,
    used: &[Arc<Derivation>],
) -> Attempt<Result<Arc<Derivation>, LoweredLemma>> {
    let lemma = lower_lemma(workspace, &laws_of(known), statement)?;
    let Some(decision) = decision_on(workspace, &lemma)? else {
        return Ok(Err(lemma));
    };
    let assumes = workspace.machine.assumptions.listed();
    let compared = workspace.beyond_budget(|workspace| {
        workspace.with_budget(workspace.guard_work, |workspace| {
            workspace.with_spare_machine(|workspace| {
                guard(workspace, known, statement, &lemma, &decision)
            })
        })
    })?;

    let premises = [used, &premises_on(known, &lemma.findings.asked)].concat();
    let derivation = Derivation::new(
        statement,
        Rule::Automata {
            forgets: lemma.findings.forgotten,
        },
        premises,
    );
    Ok(Ok(Arc::new(
        derivation
            .deciding(decision)
            .assuming(assumes)
            .guarded_by(compared),
    )))
}

//! The rule of decision: a lemma holds if automata find no gap in it, and no case that may fail.
//!
//! A counterexample comes only from a real case in which the claim is defined and cannot possibly hold. It is the
//! least only if no earlier case is in any doubt. Either way, the lowering is compared with the evaluator before a
//! theorem is made.

use super::theorem::{Method, Theorem, laws_of};
use crate::base::{Limit, Metered};
use crate::prove::automata::Point;
use crate::prove::formula::{Formula, Term, Var};
use crate::prove::lower::{
    CaseClass, Comparisons, Instance, Law, LoweredLemma, Translation, Witness, Workspace,
    compare_with_evaluator, lower_lemma,
};
use crate::prove::obstacle::{Attempt, Forgotten, Obstacle};
use crate::typing::Statement;

/// A value for each of a lemma's variables.
pub type Case = Vec<Witness>;

/// What can be proved of a lemma.
#[derive(Clone, Debug)]
pub enum Decision {
    /// It is defined and true in every case. If `has_case` is false, it is not known whether any meets the premises.
    Holds { has_case: bool },
    /// It is defined and false in this case.
    Fails { case: Case, is_least: bool },
    /// No case meets the premises.
    Vacuous,
}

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
    known: &[Theorem<Law>],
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
    translations.extend(known.iter().filter_map(Theorem::translation).cloned());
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

fn last_step(forgotten: Option<Forgotten>) -> Option<&'static str> {
    match forgotten? {
        Forgotten::Games => Some(
            "the claim follows for all games, since each has an option of every lower value, and none of its own",
        ),
        Forgotten::Lists => Some(
            "the claim follows for lists of any length, by induction on the totals that a list can have",
        ),
        Forgotten::Remainder | Forgotten::Exponent | Forgotten::Values => None,
    }
}

/// If nothing can be proved, the lowered lemma is returned. The comparison with the evaluator may take `guard_work`.
pub fn decide(
    workspace: &mut Workspace<'_>,
    known: &[Theorem<Law>],
    statement: &Statement,
    guard_work: u64,
) -> Attempt<Result<Theorem<Decision>, LoweredLemma>> {
    let lemma = lower_lemma(workspace, &laws_of(known), statement)?;
    let Some(decision) = decision_on(workspace, &lemma)? else {
        return Ok(Err(lemma));
    };
    // The guard's evaluations may use shortcuts that the proof does not, so these are read first.
    let mut assumes = workspace.machine.assumptions.listed();
    let compared = workspace.beyond_budget(|workspace| {
        workspace.with_budget(guard_work, |workspace| {
            guard(workspace, known, statement, &lemma, &decision)
        })
    })?;

    let mut steps = Vec::new();
    let mut method = Method::Automata;
    for proof in known.iter().map(Theorem::proof) {
        steps.extend_from_slice(&proof.steps);
        assumes.extend(&proof.assumes);
        if proof.method == Method::Induction {
            method = Method::Induction;
        }
    }
    if let Decision::Holds { .. } = decision {
        steps.extend(last_step(lemma.findings.forgotten).map(str::to_owned));
    }
    let theorem = Theorem::new(decision, method, steps);
    Ok(Ok(theorem.assuming(assumes).guarded_by(compared)))
}

//! The rule of decision: a lemma holds if automata find no gap in it, and no case that may fail.
//!
//! Where the lowering forgot nothing, a failing case outside the gaps is a real counterexample. Either way, the
//! lowering is compared with the evaluator before a theorem is made.

use super::theorem::{Method, Theorem, laws_of};
use crate::base::Metered;
use crate::prove::automata::Point;
use crate::prove::formula::{Formula, Term, Var};
use crate::prove::lower::{
    CaseClass, Law, LoweredLemma, Witness, Workspace, compare_with_evaluator, lower_lemma,
};
use crate::prove::obstacle::{Attempt, Forgotten};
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
    let mut gap_ranks: Vec<Rank> = Vec::new();
    for class in &lemma.classes {
        if let Some((rank, _)) = least_point(workspace, class, &class.gaps)? {
            gap_ranks.push(rank);
        }
        let really_failing = class.failing.and(&!&class.gaps);
        if let Some((rank, point)) = least_point(workspace, class, &really_failing)?
            && let Some(case) = case_at(workspace, class, &point)?
        {
            failures.push((rank, case));
        }
    }
    let Some((rank, case)) = failures.into_iter().min_by_key(|(rank, _)| rank.clone()) else {
        return Ok(None);
    };
    let is_ordered = lemma.classes.iter().all(|class| class.sizes.is_some());
    let is_before_every_gap = gap_ranks.iter().all(|gap| rank < *gap);
    Ok(Some(Decision::Fails {
        case,
        is_least: is_ordered && is_before_every_gap,
    }))
}

fn case_at(
    workspace: &mut Workspace<'_>,
    class: &CaseClass,
    point: &Point,
) -> Attempt<Option<Case>> {
    let witness = |value| workspace.witness(value, Some(point));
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
    let is_exact = lemma.findings.forgotten.is_none();
    let may_fail = has_case_in(workspace, lemma, |class| &class.gaps)?
        || has_case_in(workspace, lemma, |class| &class.failing)?;
    if may_fail && is_exact {
        least_failure(workspace, lemma)
    } else if may_fail {
        Ok(None)
    } else if has_case_in(workspace, lemma, |class| &class.counted)? {
        Ok(Some(Decision::Holds { has_case: is_exact }))
    } else {
        Ok(Some(Decision::Vacuous))
    }
}

/// Compares the lemma with the evaluator on half of the work, and the rules of its games on the rest.
fn guard(
    workspace: &mut Workspace<'_>,
    known: &[Theorem<Law>],
    lemma: &LoweredLemma,
    decision: &Decision,
) -> Attempt<()> {
    // Only a refuted lemma can have gaps.
    let defined = match decision {
        Decision::Fails { .. } => {
            !Formula::any(lemma.classes.iter().map(|class| class.gaps.clone()))
        }
        Decision::Holds { .. } | Decision::Vacuous => true.into(),
    };
    let half = workspace.meter().work_left() / 2;
    workspace.with_budget(half, |workspace| {
        compare_with_evaluator(workspace, &lemma.findings.probes, &defined)
    })?;
    for moves in known.iter().flat_map(Theorem::rules) {
        compare_with_evaluator(workspace, &moves.probes, &moves.defined)?;
    }
    Ok(())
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
    workspace.beyond_budget(|workspace| {
        workspace.with_budget(guard_work, |workspace| {
            guard(workspace, known, &lemma, &decision)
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
    Ok(Ok(Theorem::new(decision, method, steps).assuming(assumes)))
}

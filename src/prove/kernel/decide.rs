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

/// The first point of a set of cases, and its place in their order: by its largest size, and then by each in turn.
pub fn least_point(
    workspace: &mut Workspace<'_>,
    class: &CaseClass,
    set: &Formula,
) -> Attempt<Option<(Vec<i128>, Point)>> {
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
    let (mut failures, mut gap_ranks) = (Vec::new(), Vec::new());
    for class in &lemma.classes {
        gap_ranks.extend(least_point(workspace, class, &class.gaps)?.map(|(rank, _)| rank));
        if let Some((rank, point)) =
            least_point(workspace, class, &class.failing.and(&!&class.gaps))?
        {
            let case: Attempt<Option<Case>> = class
                .values
                .iter()
                .map(|value| workspace.witness(value, Some(&point)))
                .collect();
            failures.extend(case?.map(|case| (rank, case)));
        }
    }
    let Some((rank, case)) = failures
        .into_iter()
        .min_by(|one, other| one.0.cmp(&other.0))
    else {
        return Ok(None);
    };
    let is_ordered = lemma.classes.iter().all(|class| class.sizes.is_some());
    Ok(Some(Decision::Fails {
        case,
        is_least: is_ordered && gap_ranks.iter().all(|gap| rank < *gap),
    }))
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
    let forgotten = lemma.findings.forgotten;
    let in_some_class = |set: fn(&CaseClass) -> &Formula, workspace: &mut Workspace<'_>| {
        lemma.classes.iter().try_fold(false, |is_found, class| {
            Attempt::Ok(is_found || workspace.is_satisfiable(set(class))?)
        })
    };
    if workspace.is_satisfiable(&lemma.early_gaps)? {
        return Ok(Err(lemma));
    }
    let has_gaps = in_some_class(|class| &class.gaps, workspace)?;
    let decision = if has_gaps || in_some_class(|class| &class.failing, workspace)? {
        if forgotten.is_none() {
            least_failure(workspace, &lemma)?
        } else {
            None
        }
    } else if in_some_class(|class| &class.counted, workspace)? {
        Some(Decision::Holds {
            has_case: forgotten.is_none(),
        })
    } else {
        Some(Decision::Vacuous)
    };
    let Some(decision) = decision else {
        return Ok(Err(lemma));
    };

    let mut assumes = workspace.machine.assumptions.listed();
    assumes.extend(known.iter().flat_map(|theorem| &theorem.proof().assumes));
    let defined = !Formula::any(
        lemma
            .classes
            .iter()
            .filter(|_| has_gaps)
            .map(|class| class.gaps.clone()),
    );
    let guard = |workspace: &mut Workspace<'_>| {
        let mut rules = known.iter().flat_map(Theorem::rules);
        workspace.with_budget(guard_work / 2, |workspace| {
            compare_with_evaluator(workspace, &lemma.findings.probes, &defined)
        })?;
        rules.try_for_each(|moves| compare_with_evaluator(workspace, &moves.probes, &moves.defined))
    };
    workspace.beyond_budget(|workspace| workspace.with_budget(guard_work, guard))?;

    let mut steps: Vec<String> = known
        .iter()
        .flat_map(|theorem| theorem.proof().steps.clone())
        .collect();
    let last_step = last_step(forgotten).filter(|_| matches!(decision, Decision::Holds { .. }));
    steps.extend(last_step.map(str::to_owned));
    let has_induction = known
        .iter()
        .any(|theorem| theorem.proof().method == Method::Induction);
    Ok(Ok(Theorem::new(
        decision,
        if has_induction {
            Method::Induction
        } else {
            Method::Automata
        },
        steps,
    )
    .assuming(assumes)))
}

//! Looks for a region that play never leaves, and in which it ends.

use super::claims::Mention;
use super::measures::{Component, find_termination};
use super::sets::{describe, least_member};
use crate::prove::formula::{Formula, Relation, Term};
use crate::prove::kernel::{
    ClosedRegions, ProvedLaw, Termination, laws_of, prove_closed, prove_termination,
};
use crate::prove::lower::{Family, FamilyId, Laws, Subject, Workspace, moves_of, read_condition};
use crate::prove::obstacle::Attempt;
use crate::typing::{Comparison, Expr, Op};
use crate::value::Type;

/// Rounds of dropping the positions that lead out of a region, before it is cut off below the first of them.
const MOST_SHRINKS: usize = 3;

/// A condition for each family of a group, whose families can all reach each other.
pub type Proposal = Vec<(FamilyId, Expr)>;

/// The values of a family's parameters of which the lemma speaks.
pub fn stated_parameters(family: &Family, mentions: &[Mention]) -> Expr {
    let is_on_parameters = |part: &&Expr| {
        part.free_slots()
            .iter()
            .all(|(slot, _)| family.parameters.contains(slot))
    };
    let mut each: Vec<Expr> = Vec::new();
    for mention in mentions {
        let own = Expr::all_of(
            mention
                .cases
                .conjuncts()
                .into_iter()
                .filter(is_on_parameters)
                .cloned(),
        );
        if own.as_truth() == Some(true) {
            return own;
        } else if !each.contains(&own) {
            each.push(own);
        }
    }
    if each.is_empty() {
        true.into()
    } else {
        Expr::any_of(each)
    }
}

fn positions_of(
    workspace: &mut Workspace<'_>,
    family: FamilyId,
    condition: &Expr,
) -> Attempt<Relation> {
    let may_fail = read_condition(
        workspace,
        &Laws::default(),
        Subject::Family(family),
        condition,
    )?
    .may_fail;
    Ok(Relation::new(may_fail.formals, !may_fail.body))
}

/// Of the conditions that all the lemma's cases meet, those that no move breaks. A number that the lemma fixes may fall.
pub fn kept_by_play(
    workspace: &mut Workspace<'_>,
    known: &[ProvedLaw],
    family: FamilyId,
    mentions: &[Mention],
) -> Attempt<Expr> {
    let Some((first, others)) = mentions.split_first() else {
        return Ok(true.into());
    };
    let mut parts: Vec<Expr> = first.cases.conjuncts().into_iter().cloned().collect();
    parts.retain(|part| {
        others
            .iter()
            .all(|other| other.cases.conjuncts().contains(&part))
    });
    let bound = |part: &Expr| {
        let sides = part
            .operands_of(Op::Compare(Comparison::Equal))
            .filter(|sides| sides[0].ty == Type::Number)?;
        Some(sides[0].at_most(&sides[1]))
    };
    parts.extend(parts.iter().filter_map(bound).collect::<Vec<_>>());
    let laws = laws_of(known);
    let (moves, _) = moves_of(workspace, &laws, family)?;
    loop {
        let whole = positions_of(workspace, family, &Expr::all_of(parts.clone()))?
            .body
            .and(&moves.exists);
        let mut kept = Vec::new();
        for part in &parts {
            let inside = positions_of(workspace, family, part)?;
            let breaking = moves.failing(workspace, family, |target, _| {
                Ok(if target.family == family {
                    inside.at(&target.arguments)
                } else {
                    true.into()
                })
            })?;
            kept.extend((!workspace.is_satisfiable(&whole.and(&breaking))?).then(|| part.clone()));
        }
        if kept.len() == parts.len() {
            let is_implied = |part: &&Expr| {
                kept.iter()
                    .any(|other| bound(other).as_ref() == Some(*part))
            };
            return Ok(Expr::all_of(
                kept.iter().filter(|part| !is_implied(part)).cloned(),
            ));
        }
        parts = kept;
    }
}

/// The largest part of a proposal that avoids the `flawed` positions and that play never leaves, if it has a short name.
fn shrunk(
    workspace: &mut Workspace<'_>,
    known: &[ProvedLaw],
    proposal: &Proposal,
    mut flawed: Vec<Formula>,
) -> Attempt<Option<ClosedRegions>> {
    let laws = laws_of(known);
    let (mut regions, mut rules) = (Vec::new(), Vec::new());
    for (family, condition) in proposal {
        regions.push((*family, positions_of(workspace, *family, condition)?));
        rules.push(moves_of(workspace, &laws, *family)?.0);
    }
    let proposed: Vec<Formula> = regions
        .iter()
        .zip(&rules)
        .map(|(region, moves)| region.1.body.and(&moves.exists))
        .collect();
    for round in 0..=MOST_SHRINKS {
        for ((family, region), flawed) in regions.iter_mut().zip(&flawed) {
            let vars = workspace
                .family(*family)
                .numbers()
                .unwrap_or_default()
                .to_vec();
            let mut kept = !flawed;
            if round == MOST_SHRINKS
                && let Some(first) = least_member(workspace, flawed, &vars)?
            {
                let sum = vars.iter().fold(Term::default(), |sum, &var| &sum + var);
                kept = sum.is_below(first.into_iter().map(i128::from).sum::<i128>());
            }
            region.body = region.body.and(&kept);
        }
        flawed.clear();
        for ((family, region), moves) in regions.iter().zip(&rules) {
            let escaping = moves.escaping(workspace, &laws, *family, &regions)?;
            flawed.push(region.body.and(&moves.exists).and(&escaping));
        }
        if !workspace.is_satisfiable(&Formula::any(flawed.clone()))? {
            break;
        }
    }
    let mut named = Vec::new();
    for (((family, condition), (_, region)), care) in proposal.iter().zip(&regions).zip(&proposed) {
        let Some(narrower) = describe(workspace, *family, &region.body, care)? else {
            return Ok(None);
        };
        named.push((*family, condition.and(narrower)));
    }
    let is_empty = named[0].1.as_truth() == Some(false);
    Ok(prove_closed(workspace, known, &named)?
        .ok()
        .filter(|_| !is_empty))
}

pub fn closed_within(
    workspace: &mut Workspace<'_>,
    known: &[ProvedLaw],
    proposal: &Proposal,
) -> Attempt<Option<ClosedRegions>> {
    match prove_closed(workspace, known, proposal)? {
        Ok(closed) => Ok(Some(closed)),
        Err(flaws) => shrunk(workspace, known, proposal, flaws),
    }
}

/// Play may go on for ever from a few positions, as where a move takes a multiple of 0. Those are left out.
pub fn without_standstills(
    workspace: &mut Workspace<'_>,
    known: &[ProvedLaw],
    closed: &ClosedRegions,
) -> Attempt<Option<Termination>> {
    let proposal: Proposal = closed
        .regions()
        .iter()
        .map(|region| (region.family, region.condition.clone()))
        .collect();
    let sum = |(family, _): &(FamilyId, Expr)| vec![Component::Sum.of(workspace.family(*family))];
    let measures: Vec<Vec<Expr>> = proposal.iter().map(sum).collect();
    let Err(rising) = prove_termination(workspace, closed, &measures)? else {
        return Ok(None);
    };
    match shrunk(workspace, known, &proposal, rising)? {
        Some(closed) => find_termination(workspace, &closed),
        None => Ok(None),
    }
}

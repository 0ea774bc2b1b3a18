//! Looks for a measure that every move lowers, and for a region that play never leaves.

use crate::base::words::joined;
use crate::prove::formula::{Formula, Term};
use crate::prove::kernel::{
    Component, RankPlace, Ranking, Termination, TerminationFlaw, Theorem, prove_termination,
};
use crate::prove::lower::{Family, FamilyId, Law, ListEnd, Workspace};
use crate::prove::obstacle::Attempt;
use crate::typing::Rules;

/// Rounds of dropping the positions that lead out of a region, before it is cut off below the first of them.
const MOST_SHRINKS: usize = 3;

/// The largest number in a game's rules or among its fixed arguments, towards which it may count.
fn largest_constant(workspace: &mut Workspace<'_>, family: FamilyId) -> i128 {
    let program = workspace.program;
    let family = workspace.family(family);
    let fixed = family.fixed_numbers();
    let Rules::Moves(rules) = &program.games[family.game.0 as usize].rules else {
        return 0;
    };
    let written = workspace
        .machine
        .constants_in(rules.iter().flat_map(|(rule, _)| rule.exprs()));
    fixed
        .into_iter()
        .chain(written.into_iter().map(i128::from))
        .max()
        .unwrap_or(0)
}

/// Single numbers come first, since a formula is repaired one whole rank at a time.
fn measures(workspace: &mut Workspace<'_>, group: &[FamilyId]) -> Vec<Vec<Component>> {
    let arity = group
        .iter()
        .map(|&family| workspace.family(family).names.len())
        .max()
        .unwrap_or(0);
    let linear = |constant: i128, weight: &dyn Fn(usize) -> i128| Component::Linear {
        constant,
        weights: (0..arity).map(weight).collect(),
    };
    let single = |place: usize| linear(0, &|other| (other == place).into());
    let sum = linear(0, &|_| 1);
    let mut measures = Vec::new();
    if group
        .iter()
        .any(|&family| workspace.family(family).has_list())
    {
        for end in [ListEnd::Last, ListEnd::First] {
            measures.push(vec![Component::List(end)]);
            measures.extend((0..arity).map(|place| vec![single(place), Component::List(end)]));
        }
    }
    measures.extend((0..arity).map(|place| vec![single(place)]));
    measures.push(vec![sum.clone()]);
    measures.push(vec![linear(0, &|place| place as i128 + 1)]);
    measures.push(vec![linear(0, &|place| (arity - place) as i128)]);
    measures.push((0..arity).map(single).collect());
    measures.push((0..arity).rev().map(single).collect());
    measures.extend((0..arity).map(|place| vec![single(place), sum.clone()]));
    measures.push(vec![Component::Greatest, sum]);
    // Games that count upwards: to another argument, or to a constant.
    for (high, low) in (0..arity)
        .flat_map(|high| (0..arity).map(move |low| (high, low)))
        .filter(|(high, low)| high != low)
    {
        measures.push(vec![linear(1, &|place| {
            i128::from(place == high) - i128::from(place == low)
        })]);
    }
    let ceiling = largest_constant(workspace, group[0]) + 1;
    measures.push(vec![linear(ceiling * arity as i128, &|_| -1)]);
    measures
}

/// The rank of a family's typical position, unless that has a list in it.
pub fn numeric_rank(
    workspace: &Workspace<'_>,
    ranking: &Ranking,
    family: FamilyId,
) -> Option<Vec<Term>> {
    let as_number = |place: RankPlace| match place {
        RankPlace::Number(number) => Some(number),
        RankPlace::List(_) => None,
    };
    let rank = ranking.rank(family, &workspace.family(family).terms());
    rank.into_iter().map(as_number).collect()
}

/// The least rank of a position in any of the sets, with that position's family.
pub fn least_rank(
    workspace: &mut Workspace<'_>,
    ranking: &Ranking,
    sets: &[(FamilyId, Formula)],
) -> Attempt<Option<(Vec<i128>, usize)>> {
    let mut ranks = Vec::new();
    for (place, (family, set)) in sets.iter().enumerate() {
        if let Some(rank) = numeric_rank(workspace, ranking, *family)
            && workspace.is_satisfiable(set)?
        {
            ranks.push((
                workspace.decider().minimise(&mut set.clone(), &rank)?,
                place,
            ));
        }
    }
    Ok(ranks.into_iter().min())
}

pub fn is_ranked_below(rank: &[Term], bound: &[i128]) -> Formula {
    Formula::in_dictionary_order(
        rank.iter()
            .zip(bound)
            .map(|(own, &bound)| (own.is_below(bound), own.equals(bound)))
            .collect(),
    )
}

fn shrunk_until_closed(
    workspace: &mut Workspace<'_>,
    known: &[Theorem<Law>],
    mut guess: Termination,
) -> Attempt<Option<Theorem<Termination>>> {
    for round in 0..=MOST_SHRINKS + 1 {
        let escapes = match prove_termination(workspace, known, guess.clone())? {
            Ok(theorem) => return Ok(Some(theorem)),
            Err(TerminationFlaw::Rises) => break,
            Err(TerminationFlaw::Escapes(escapes)) => escapes,
        };
        let escaping: Vec<_> = guess
            .regions
            .iter()
            .zip(&escapes)
            .map(|((family, _), [_, escaping])| (*family, escaping.clone()))
            .collect();
        let first = if round == MOST_SHRINKS {
            least_rank(workspace, &guess.ranking, &escaping)?
        } else {
            None
        };
        for ((family, region), [old, escaping]) in guess.regions.iter_mut().zip(escapes) {
            let is_early = first
                .as_ref()
                .zip(numeric_rank(workspace, &guess.ranking, *family));
            *region = old.and(&is_early.map_or(!escaping, |((bound, _), rank)| {
                is_ranked_below(&rank, bound)
            }));
        }
    }
    Ok(None)
}

/// The regions are of families that can all reach each other.
pub fn find_termination(
    workspace: &mut Workspace<'_>,
    known: &[Theorem<Law>],
    regions: &[(FamilyId, Formula)],
) -> Attempt<Option<Theorem<Termination>>> {
    let group: Vec<FamilyId> = regions.iter().map(|region| region.0).collect();
    let orders = [group.clone(), group.iter().rev().copied().collect()];
    for components in measures(workspace, &group) {
        for order in &orders[..group.len().min(2)] {
            let ranking = Ranking {
                components: components.clone(),
                order: order.clone(),
            };
            if let Some(theorem) = shrunk_until_closed(
                workspace,
                known,
                Termination {
                    regions: regions.to_vec(),
                    ranking,
                    rules: Vec::new(),
                },
            )? {
                return Ok(Some(theorem));
            }
        }
    }
    Ok(None)
}

fn describe_linear(constant: i128, weights: &[i128], names: &[String]) -> String {
    let mut text = if constant == 0 {
        String::new()
    } else {
        constant.to_string()
    };
    let mut terms: Vec<(&i128, &String)> = weights
        .iter()
        .zip(names)
        .filter(|term| *term.0 != 0)
        .collect();
    terms.sort_by_key(|term| *term.0 < 0);
    for (&weight, name) in terms {
        match (weight < 0, text.is_empty()) {
            (true, _) => text += " - ",
            (false, false) => text += " + ",
            (false, true) => {}
        }
        text += &if weight.abs() == 1 {
            name.clone()
        } else {
            format!("{}*{name}", weight.abs())
        };
    }
    if text.is_empty() {
        "0".to_owned()
    } else {
        text
    }
}

/// What every move lowers.
pub fn describe(ranking: &Ranking, family: &Family) -> String {
    let component = |component: &Component| match component {
        Component::Linear { constant, weights } => {
            describe_linear(*constant, weights, &family.names)
        }
        Component::Greatest => format!("max({})", family.names.join(", ")),
        Component::List(ListEnd::First) => "the first item that it changes".to_owned(),
        Component::List(ListEnd::Last) => "the last item that it changes".to_owned(),
    };
    let mut text = joined(ranking.components.iter().map(component), ", ");
    if ranking.components.len() > 1 {
        text = format!("({text}), in dictionary order");
    }
    if ranking.order.len() > 1 {
        text += ", or keeps it and leads to an earlier form of position";
    }
    text
}

//! Finds a short condition that holds where a move is needed, and fails where it would not work.

use std::collections::BTreeSet;

use super::cover::Places;
use super::terms::Term;
use crate::base::{Fallible, Meter};
use crate::typing::{Comparison, Expr};
use crate::value::{Type, Word};

/// How many terms are compared: on their own or beside the move's legality, beside another comparison, and in that other.
const MANY_TERMS: usize = 900;
const SOME_TERMS: usize = 120;
const FEW_TERMS: usize = 24;
const FIRST_COMPARISONS: usize = 4;
const MOST_MEMBERS: usize = 8;
/// A move's own legality is the guard that needs no explaining, so it counts for this many nodes fewer.
const LEGALITY_BONUS: usize = 2;
const PAIR_WORK: u64 = 12;

/// The ways in which one number may stand to another, as a set.
type Orders = u8;
const LESS: Orders = 1;
const EQUAL: Orders = 2;
const GREATER: Orders = 4;

pub struct Guard {
    pub condition: Expr,
    pub cost: usize,
}

/// The samples at which a guard must hold, and those at which it must not.
#[derive(Clone, Copy)]
pub struct Demand {
    pub needed: Places,
    pub forbidden: Places,
}

fn order_at(left: &Term, right: &Term, place: usize) -> Orders {
    match left.values[place].cmp(&right.values[place]) {
        std::cmp::Ordering::Less => LESS,
        std::cmp::Ordering::Equal => EQUAL,
        std::cmp::Ordering::Greater => GREATER,
    }
}

/// The comparison that allows just these orders. A constant goes on the right.
fn comparison(left: &Term, right: &Term, orders: Orders) -> Option<Expr> {
    if left.expr.constant().is_some() && right.expr.constant().is_none() {
        return comparison(
            right,
            left,
            orders & EQUAL | (orders & LESS) << 2 | (orders & GREATER) >> 2,
        );
    }
    let comparison = match [LESS, EQUAL, GREATER].map(|order| orders & order != 0) {
        [true, false, false] => Comparison::Less,
        [true, true, false] => Comparison::LessOrEqual,
        [false, true, false] => Comparison::Equal,
        [true, false, true] => Comparison::NotEqual,
        [false, true, true] => Comparison::GreaterOrEqual,
        [false, false, true] => Comparison::Greater,
        [true, true, true] | [false, false, false] => return None,
    };
    Some(left.expr.compared(comparison, &right.expr))
}

/// The shortest comparison of two terms that meets the demand, if one has fewer nodes than `limit`.
fn separating(
    terms: &[&Term],
    demand: Demand,
    mut limit: usize,
    meter: &mut Meter,
) -> Fallible<Option<Expr>> {
    // The two kinds of sample alternate, so that a useless pair is soon seen to be so.
    let numbered = |places: Places, side: usize| {
        places
            .iter()
            .enumerate()
            .map(move |(rank, place)| (rank, side, place))
    };
    let mut samples: Vec<_> = numbered(demand.needed, 0)
        .chain(numbered(demand.forbidden, 1))
        .collect();
    samples.sort_unstable();
    let mut best = None;
    for (count, left) in terms.iter().enumerate() {
        meter.spend(count as u64 * PAIR_WORK)?;
        for right in &terms[..count] {
            let nodes = 1 + left.nodes + right.nodes;
            if nodes >= limit {
                break;
            }
            let mut seen: [Orders; 2] = [0, 0];
            let separates = samples.iter().all(|&(_, side, place)| {
                seen[side] |= order_at(left, right, place);
                seen[0] & seen[1] == 0
            });
            if separates && let Some(found) = comparison(left, right, seen[0]) {
                (best, limit) = (Some(found), nodes);
            }
        }
        if left.nodes + 2 >= limit {
            break;
        }
    }
    Ok(best)
}

/// That a term has one of a few values, such as `n % 7 in {1, 3}`.
fn by_values(term: &Term, demand: Demand) -> Option<Guard> {
    let values =
        |places: Places| BTreeSet::<Word>::from_iter(places.iter().map(|place| term.values[place]));
    let needed = values(demand.needed);
    let is_typical = 2 * needed.len() <= demand.needed.count();
    if needed.len() > MOST_MEMBERS || !is_typical || !needed.is_disjoint(&values(demand.forbidden))
    {
        return None;
    }
    let members: Vec<Expr> = needed.into_iter().map(Expr::from).collect();
    Some(Guard {
        cost: 1 + term.nodes + members.len(),
        condition: match &members[..] {
            [only] => term.expr.equals(only),
            _ => term.expr.is_in(Expr::set(members.clone(), Type::Number)),
        },
    })
}

/// Comparisons of the smallest terms that hold wherever they are needed, with the samples that they let through.
fn first_comparisons(terms: &[&Term], demand: Demand) -> Vec<(Expr, Places)> {
    let mut found = Vec::new();
    for (count, left) in terms.iter().enumerate().take(FEW_TERMS) {
        for right in &terms[..count] {
            let order = |place: usize| order_at(left, right, place);
            let orders = demand
                .needed
                .iter()
                .fold(0, |all, place| all | order(place));
            let passing = demand
                .forbidden
                .iter()
                .filter(|&place| order(place) & orders != 0);
            let passing: Places = passing.collect();
            found.extend(comparison(left, right, orders).map(|condition| (condition, passing)));
        }
    }
    found.sort_by_key(|(_, passing)| passing.count());
    found.dedup_by_key(|(_, passing)| *passing);
    found.truncate(FIRST_COMPARISONS);
    found
}

/// `terms` have the fewest nodes first. `legality` has conditions that a legal move meets, each with the samples at
/// which it holds. `works` says that the move is legal and does its job, which is a guard if nothing shorter is.
pub fn guard_for(
    terms: &[&Term],
    demand: Demand,
    legality: &[(Expr, Places)],
    works: Expr,
    meter: &mut Meter,
) -> Fallible<Guard> {
    let mut best = Guard {
        cost: works.node_count(),
        condition: works,
    };
    let first = |count: usize| &terms[..count.min(terms.len())];
    let of_legality = legality.iter().cloned();
    let mut starts: Vec<_> = of_legality
        .map(|start| (start, LEGALITY_BONUS, MANY_TERMS))
        .collect();
    starts.push(((true.into(), demand.forbidden), 1, MANY_TERMS));
    let others = first_comparisons(terms, demand).into_iter();
    starts.extend(others.map(|start| (start, 0, SOME_TERMS)));
    // Those that need no second comparison set a limit for the rest.
    starts.sort_by_key(|((_, passing), ..)| !demand.forbidden.within(*passing).is_empty());
    for ((start, passing), bonus, term_count) in starts {
        let cost = start.node_count().saturating_sub(bonus);
        let rest = Demand {
            forbidden: demand.forbidden.within(passing),
            ..demand
        };
        let limit = best.cost.saturating_sub(cost);
        if rest.forbidden.is_empty() && limit > 0 {
            best = Guard {
                condition: start,
                cost,
            };
        } else if let Some(second) = separating(first(term_count), rest, limit, meter)? {
            best = Guard {
                cost: cost + second.node_count(),
                condition: start.and(second),
            };
        }
    }
    let by_values = first(SOME_TERMS)
        .iter()
        .filter_map(|term| by_values(term, demand));
    Ok(by_values.fold(
        best,
        |best, next| if next.cost < best.cost { next } else { best },
    ))
}

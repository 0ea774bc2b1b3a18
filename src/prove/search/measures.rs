//! Looks for a measure that every move lowers.

use super::sets::constants_of;
use crate::fit::tidy;
use crate::prove::formula::{Formula, Term};
use crate::prove::kernel::{ClosedRegions, Place, Termination, prove_termination, read_measure};
use crate::prove::lower::{Family, FamilyId, Workspace};
use crate::prove::obstacle::Attempt;
use crate::typing::{Arithmetic, Clause, CollectionOp, Expr, Fold, Op, Target};
use crate::value::{Type, Word};

/// A component of a measure, as it is made from any family's numbers.
#[derive(Clone)]
pub enum Component {
    /// A weight for each number. Those beyond a family's numbers are ignored.
    Weighted(Vec<Word>),
    /// A constant and a weighted sum, or 0 if that is less.
    Distance(Word, Vec<Word>),
    /// Of the numbers that some move changes.
    Sum,
    Greatest,
    List,
    ReversedList,
}

/// `sum(list)` or `xor(list)`
pub fn total(fold: Fold, list: &Expr) -> Expr {
    let item = Target::new("", list.frame(), Type::Number);
    Expr::fold(
        fold,
        vec![Clause::For(vec![item.clone()], list.clone())],
        item.read(),
        Type::Number,
    )
}

/// A list counts as its length and its sum.
fn numbers_of<'v>(variables: impl Iterator<Item = &'v Target>) -> Vec<Expr> {
    let numbers = |variable: &Target| match variable.ty {
        Type::Number => vec![variable.read()],
        _ => vec![
            Expr::of(
                Op::Collection(CollectionOp::Len),
                [variable.read()],
                Type::Number,
            ),
            total(Fold::Sum, &variable.read()),
        ],
    };
    variables.flat_map(numbers).collect()
}

impl Component {
    pub fn of(&self, family: &Family) -> Expr {
        let variables = &family.typical.variables;
        let weighted = |constant: Word, weights: &[Word]| {
            let terms = numbers_of(variables.iter()).into_iter().zip(weights);
            let add = |sum: Expr, (number, &weight): (Expr, &Word)| {
                sum.plus(Expr::from(weight).with(Arithmetic::Multiply, number))
            };
            tidy(&terms.fold(constant.into(), add))
        };
        let combined = |operator: Arithmetic| {
            let changing = numbers_of(
                variables
                    .iter()
                    .filter(|each| !family.parameters.contains(&each.slot)),
            );
            changing
                .into_iter()
                .reduce(|all, next| all.with(operator, next))
                .unwrap_or(0.into())
        };
        let list = variables
            .iter()
            .find(|each| each.ty != Type::Number)
            .map_or(0.into(), Target::read);
        match self {
            Component::Weighted(weights) => weighted(0, weights),
            Component::Distance(constant, weights) => {
                weighted(*constant, weights).with(Arithmetic::Max, 0)
            }
            Component::Sum => combined(Arithmetic::Add),
            Component::Greatest => combined(Arithmetic::Max),
            Component::ReversedList if list.ty != Type::Number => Expr::of(
                Op::Collection(CollectionOp::Reversed),
                [list.clone()],
                list.ty,
            ),
            Component::List | Component::ReversedList => list,
        }
    }
}

/// Single numbers come first, since a formula is repaired one whole rank at a time.
fn measures(workspace: &mut Workspace<'_>, group: &[FamilyId]) -> Vec<Vec<Component>> {
    let count =
        |&family: &FamilyId| numbers_of(workspace.family(family).typical.variables.iter()).len();
    let arity = group.iter().map(count).max().unwrap_or(0);
    let weights = |weight: &dyn Fn(usize) -> Word| (0..arity).map(weight).collect::<Vec<Word>>();
    let single = |place: usize| Component::Weighted(weights(&|other| (other == place).into()));
    let mut measures = Vec::new();
    if group
        .iter()
        .any(|&family| workspace.family(family).has_list())
    {
        for list in [Component::List, Component::ReversedList] {
            measures.push(vec![list.clone()]);
            measures.extend((0..arity).map(|place| vec![single(place), list.clone()]));
        }
    }
    measures.extend((0..arity).map(|place| vec![single(place)]));
    measures.push(vec![Component::Sum]);
    measures.push(vec![Component::Weighted(weights(&|place| {
        place as Word + 1
    }))]);
    measures.push(vec![Component::Weighted(weights(&|place| {
        (arity - place) as Word
    }))]);
    measures.push((0..arity).map(single).collect());
    measures.push((0..arity).rev().map(single).collect());
    measures.extend((0..arity).map(|place| vec![single(place), Component::Sum]));
    measures.push(vec![Component::Greatest, Component::Sum]);
    // Games that count upwards: to another argument, or to a constant.
    for high in 0..arity {
        for low in (0..arity).filter(|&low| low != high) {
            let gap = weights(&|place| Word::from(place == high) - Word::from(place == low));
            measures.extend([0, 1].map(|extra| vec![Component::Distance(extra, gap.clone())]));
        }
    }
    let largest = constants_of(workspace, group[0])
        .into_iter()
        .max()
        .unwrap_or(0);
    for ceiling in [largest, largest.saturating_add(1)] {
        measures.push(vec![Component::Distance(
            ceiling.saturating_mul(arity as Word),
            weights(&|_| -1),
        )]);
    }
    measures
}

/// Where there are several families, a move may also keep the measure and lead to an earlier family.
pub fn find_termination(
    workspace: &mut Workspace<'_>,
    closed: &ClosedRegions,
) -> Attempt<Option<Termination>> {
    let group: Vec<FamilyId> = closed
        .regions()
        .iter()
        .map(|region| region.family)
        .collect();
    let places: Vec<Option<Word>> = (0..).take(group.len()).map(Some).collect();
    let orders = [
        vec![None; group.len()],
        places.iter().rev().copied().collect(),
        places,
    ];
    for components in measures(workspace, &group) {
        for order in if group.len() > 1 {
            &orders[..]
        } else {
            &orders[..1]
        } {
            let measure = |(&family, place): (&FamilyId, &Option<Word>)| {
                let own = components
                    .iter()
                    .map(|component| component.of(workspace.family(family)));
                own.chain(place.map(Expr::from)).collect()
            };
            let guesses: Vec<Vec<Expr>> = group.iter().zip(order).map(measure).collect();
            if let Ok(termination) = prove_termination(workspace, closed, &guesses)? {
                return Ok(Some(termination));
            }
        }
    }
    Ok(None)
}

/// The measure of a family's typical position, unless that has a list in it.
pub fn numeric_rank(
    workspace: &mut Workspace<'_>,
    family: FamilyId,
    measure: &[Expr],
) -> Attempt<Option<Vec<Term>>> {
    let as_number = |place: Place| match place {
        Place::Number(number) => Some(number),
        Place::List(_) => None,
    };
    let places = read_measure(workspace, family, measure)?;
    Ok(places.and_then(|places| places.into_iter().map(as_number).collect()))
}

/// The least measure of a position in any of the sets, one for each region; that region's place; and its positions
/// with that measure.
pub fn least_rank(
    workspace: &mut Workspace<'_>,
    termination: &Termination,
    sets: &[Formula],
) -> Attempt<Option<(Vec<Word>, usize, Formula)>> {
    let mut found = Vec::new();
    for (place, set) in sets.iter().enumerate() {
        let family = termination.regions()[place].family;
        if let Some(rank) = numeric_rank(workspace, family, &termination.measures()[place])?
            && workspace.is_satisfiable(set)?
        {
            let mut least = set.clone();
            let rank = workspace.decider().minimise(&mut least, &rank)?;
            let rank: Option<Vec<Word>> = rank
                .into_iter()
                .map(|number| number.try_into().ok())
                .collect();
            found.extend(rank.map(|rank| (rank, place, least)));
        }
    }
    Ok(found.into_iter().min_by(|one, other| one.0.cmp(&other.0)))
}

/// That a measure is no higher than a bound, in dictionary order.
pub fn is_at_most(measure: &[Expr], bound: &[Word]) -> Expr {
    match (measure, bound) {
        ([only], [bound]) => only.at_most(*bound),
        ([first, later @ ..], [bound, rest @ ..]) => first
            .is_below(*bound)
            .or(first.equals(*bound).and(is_at_most(later, rest))),
        _ => true.into(),
    }
}

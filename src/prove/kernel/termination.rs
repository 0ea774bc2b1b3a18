//! The rule of termination: every play from a region of positions is defined, and ends.
//!
//! It checks, at every position of the region, that the rules run without a fault, and that each summand of each
//! option either lies in the region and has a lower rank, or is covered by a law that is proved already. Ranks are
//! tuples of natural numbers, and lists of one length, in dictionary order. That order has no endless descent. A move
//! may split a position, but only in finitely many parts of lower rank, so by König's lemma play still ends.

use super::theorem::{Method, Theorem, laws_of};
use crate::prove::formula::{Formula, Relation, Term};
use crate::prove::lower::{FamilyId, Law, ListEnd, MoveTarget, Subject, Workspace, moves_of};
use crate::prove::obstacle::Attempt;

#[derive(Clone)]
pub enum Component {
    /// `max(constant + Σ weight * number, 0)`. Weights beyond a family's numbers are ignored.
    Linear { constant: i128, weights: Vec<i128> },
    /// The greatest of the numbers.
    Greatest,
    /// The position's list, in dictionary order from one end.
    List(ListEnd),
}

/// Components that are compared in turn. After them comes the family's place in `order`.
#[derive(Clone)]
pub struct Ranking {
    pub components: Vec<Component>,
    pub order: Vec<FamilyId>,
}

/// Each family's region is a formula in its formals.
#[derive(Clone)]
pub struct Termination {
    pub regions: Vec<(FamilyId, Formula)>,
    pub ranking: Ranking,
}

pub enum TerminationFlaw {
    /// Some move does not lower the rank.
    Rises,
    /// For each family: its region, and the part of it from which a move leads to nothing that is covered.
    Escapes(Vec<[Formula; 2]>),
}

impl Component {
    fn of(&self, numbers: &[Term]) -> Result<Term, ListEnd> {
        match self {
            Component::Linear { constant, weights } => {
                let add =
                    |sum: Term, (number, &weight): (&Term, &i128)| sum.plus_times(number, weight);
                let sum = numbers.iter().zip(weights).fold(Term::from(*constant), add);
                // The numbers of a position are natural, so only these can take the sum below 0.
                let may_be_negative = *constant < 0 || weights.iter().any(|&weight| weight < 0);
                Ok(if may_be_negative {
                    sum.greater(&0.into())
                } else {
                    sum
                })
            }
            Component::Greatest => Ok(numbers
                .iter()
                .fold(Term::default(), |most, number| most.greater(number))),
            Component::List(end) => Err(*end),
        }
    }
}

impl Ranking {
    /// Each place of a position's rank: a number, or else its list.
    pub fn rank(&self, family: FamilyId, numbers: &[Term]) -> Vec<Result<Term, ListEnd>> {
        let place = self
            .order
            .iter()
            .position(|&ranked| ranked == family)
            .unwrap_or(0) as i128;
        self.components
            .iter()
            .map(|component| component.of(numbers))
            .chain([Ok(place.into())])
            .collect()
    }
}

/// Each proposed region is first cut down to the positions that exist, and whose rules have no fault.
pub fn prove_termination(
    workspace: &mut Workspace<'_>,
    known: &[Theorem<Law>],
    Termination {
        regions: proposed,
        ranking,
    }: Termination,
) -> Attempt<Result<Theorem<Termination>, TerminationFlaw>> {
    let laws = laws_of(known);
    let (mut regions, mut rules) = (Vec::new(), Vec::new());
    for (family, proposed) in proposed {
        let (moves, _) = moves_of(workspace, &laws, family)?;
        let formals = workspace.family(family).formals.clone();
        let proposed = if workspace.is_closed(&proposed, &formals)? {
            proposed
        } else {
            false.into()
        };
        regions.push((family, Relation::new(formals, proposed.and(&moves.defined))));
        rules.push(moves);
    }
    let region_of = |target: &MoveTarget| {
        regions
            .iter()
            .find(|region| region.0 == target.family)
            .map(|region| &region.1)
    };

    for ((family, region), moves) in regions.iter().zip(&rules) {
        let before = ranking.rank(*family, &workspace.family(*family).terms());
        let rising = moves.failing(workspace, *family, |target, compare_lists| {
            let mut places = Vec::new();
            for pair in ranking
                .rank(target.family, &target.arguments)
                .into_iter()
                .zip(&before)
            {
                places.push(match pair {
                    (Ok(after), Ok(before)) => (after.is_below(before), after.equals(before)),
                    (Err(end), _) | (_, &Err(end)) => compare_lists(end)?,
                });
            }
            Ok(if region_of(target).is_some() {
                Formula::in_dictionary_order(places)
            } else {
                true.into()
            })
        })?;
        if workspace.is_satisfiable(&rising.and(&region.body))? {
            return Ok(Err(TerminationFlaw::Rises));
        }
    }

    let is_covered = |target: &MoveTarget| match region_of(target) {
        Some(region) => region.at(&target.arguments),
        None => {
            let own_laws = laws
                .0
                .iter()
                .filter(|law| law.subject == Subject::Family(target.family));
            Formula::any(own_laws.map(|law| law.is_known_at(&target.arguments)))
        }
    };
    let mut escapes = Vec::new();
    for ((family, region), moves) in regions.iter().zip(&rules) {
        let escaping = moves.failing(workspace, *family, |target, _| Ok(is_covered(target)))?;
        escapes.push([region.body.clone(), escaping.and(&region.body)]);
    }
    if workspace.is_satisfiable(&Formula::any(
        escapes.iter().map(|[_, escaping]| escaping.clone()),
    ))? {
        return Ok(Err(TerminationFlaw::Escapes(escapes)));
    }
    let regions = regions
        .into_iter()
        .map(|(family, region)| (family, region.body))
        .collect();
    Ok(Ok(Theorem::new(
        Termination { regions, ranking },
        Method::Induction,
        Vec::new(),
    )
    .resting_on(rules)))
}

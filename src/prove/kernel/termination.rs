//! The rule of termination: every play from a region of positions is defined, and ends.
//!
//! It checks, at every position of the region, that the rules run without a fault, and that each summand of each
//! option either lies in the region and has a lower rank, or is covered by a law that is proved already. Ranks are
//! tuples of natural numbers, and lists of one length, in dictionary order. That order has no endless descent. A move
//! may split a position, but only in finitely many parts of lower rank, so by König's lemma play still ends.

use std::rc::Rc;

use super::theorem::{Method, Theorem, laws_of};
use crate::prove::formula::{Formula, Relation, Term};
use crate::prove::lower::{
    FamilyId, Law, Laws, ListComparer, ListEnd, MoveTarget, Moves, Subject, Workspace, moves_of,
};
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
    /// The rules of each family. The kernel fills them in.
    pub rules: Vec<Rc<Moves>>,
}

pub enum TerminationFlaw {
    /// Some move does not lower the rank.
    Rises,
    /// For each family: its region, and the part of it from which a move leads to nothing that is covered.
    Escapes(Vec<[Formula; 2]>),
}

/// One place of a position's rank.
pub enum RankPlace {
    Number(Term),
    List(ListEnd),
}

impl Component {
    fn of(&self, numbers: &[Term]) -> RankPlace {
        match self {
            Component::Linear { constant, weights } => {
                let mut sum = Term::from(*constant);
                for (number, &weight) in numbers.iter().zip(weights) {
                    sum = sum.plus_times(number, weight);
                }
                // The numbers of a position are natural, so only these can take the sum below 0.
                if *constant < 0 || weights.iter().any(|&weight| weight < 0) {
                    sum = sum.greater(&0.into());
                }
                RankPlace::Number(sum)
            }
            Component::Greatest => {
                let greater = |most: Term, number: &Term| most.greater(number);
                RankPlace::Number(numbers.iter().fold(Term::default(), greater))
            }
            Component::List(end) => RankPlace::List(*end),
        }
    }
}

impl Ranking {
    pub fn rank(&self, family: FamilyId, numbers: &[Term]) -> Vec<RankPlace> {
        let of_component = |component: &Component| component.of(numbers);
        let mut rank: Vec<RankPlace> = self.components.iter().map(of_component).collect();
        let place = self.order.iter().position(|&ranked| ranked == family);
        rank.push(RankPlace::Number((place.unwrap_or(0) as i128).into()));
        rank
    }
}

/// The positions of one family that the theorem is about, and their rules.
struct Region {
    family: FamilyId,
    positions: Relation,
    moves: Rc<Moves>,
}

impl Region {
    /// The proposed positions that exist, and whose rules have no fault.
    fn new(
        workspace: &mut Workspace<'_>,
        laws: &Laws,
        family: FamilyId,
        proposed: Formula,
    ) -> Attempt<Region> {
        let (moves, _) = moves_of(workspace, laws, family)?;
        let formals = workspace.family(family).formals.clone();
        let positions = if workspace.is_closed(&proposed, &formals)? {
            proposed.and(&moves.translation.defined)
        } else {
            false.into()
        };
        Ok(Region {
            family,
            positions: Relation::new(formals, positions),
            moves,
        })
    }

    /// The positions with a move, to a family that has a region, that may not lower the rank.
    fn rising(
        &self,
        workspace: &mut Workspace<'_>,
        regions: &[Region],
        ranking: &Ranking,
    ) -> Attempt<Formula> {
        let before = ranking.rank(self.family, &workspace.family(self.family).terms());
        let falls = |target: &MoveTarget, compare_lists: &mut ListComparer<'_>| {
            if region_of(target, regions).is_none() {
                return Ok(true.into());
            }
            let after = ranking.rank(target.family, &target.arguments);
            let mut places = Vec::new();
            for pair in after.iter().zip(&before) {
                places.push(match pair {
                    (RankPlace::Number(after), RankPlace::Number(before)) => {
                        (after.is_below(before), after.equals(before))
                    }
                    (RankPlace::List(end), _) | (_, RankPlace::List(end)) => compare_lists(*end)?,
                });
            }
            Ok(Formula::in_dictionary_order(places))
        };
        let rising = self.moves.failing(workspace, self.family, falls)?;
        Ok(rising.and(&self.positions.body))
    }

    /// The positions with a move to something that is neither in a region nor covered by a law.
    fn escaping(
        &self,
        workspace: &mut Workspace<'_>,
        regions: &[Region],
        laws: &Laws,
    ) -> Attempt<Formula> {
        let is_covered = |target: &MoveTarget, _: &mut ListComparer<'_>| {
            if let Some(region) = region_of(target, regions) {
                return Ok(region.positions.at(&target.arguments));
            }
            let is_its_own = |law: &&Law| law.subject == Subject::Family(target.family);
            let own_laws = laws.0.iter().filter(is_its_own);
            Ok(Formula::any(
                own_laws.map(|law| law.is_known_at(&target.arguments)),
            ))
        };
        let escaping = self.moves.failing(workspace, self.family, is_covered)?;
        Ok(escaping.and(&self.positions.body))
    }
}

fn region_of<'r>(target: &MoveTarget, regions: &'r [Region]) -> Option<&'r Region> {
    regions.iter().find(|region| region.family == target.family)
}

pub fn prove_termination(
    workspace: &mut Workspace<'_>,
    known: &[Theorem<Law>],
    guess: Termination,
) -> Attempt<Result<Theorem<Termination>, TerminationFlaw>> {
    let laws = laws_of(known);
    let mut regions = Vec::new();
    for (family, proposed) in guess.regions {
        regions.push(Region::new(workspace, &laws, family, proposed)?);
    }
    for region in &regions {
        let rising = region.rising(workspace, &regions, &guess.ranking)?;
        if workspace.is_satisfiable(&rising)? {
            return Ok(Err(TerminationFlaw::Rises));
        }
    }
    let mut escapes = Vec::new();
    for region in &regions {
        let escaping = region.escaping(workspace, &regions, &laws)?;
        escapes.push([region.positions.body.clone(), escaping]);
    }
    let escaping = Formula::any(escapes.iter().map(|[_, escaping]| escaping.clone()));
    if workspace.is_satisfiable(&escaping)? {
        return Ok(Err(TerminationFlaw::Escapes(escapes)));
    }

    let rules = regions.iter().map(|region| region.moves.clone()).collect();
    let as_formula = |region: Region| (region.family, region.positions.body);
    let statement = Termination {
        regions: regions.into_iter().map(as_formula).collect(),
        ranking: guess.ranking,
        rules,
    };
    Ok(Ok(Theorem::new(statement, Method::Induction, Vec::new())))
}

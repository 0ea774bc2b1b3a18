//! The rules of closure and termination: every play from a region of positions is defined, and ends.
//!
//! A region is closed if, at each of its positions, the rules run without a fault, and each summand of each option
//! either lies in the region or is covered by a law that is proved already. Play then ends if each such summand in the
//! region has a lower measure. Measures are tuples of natural numbers, and lists of one length, in dictionary order.
//! That order has no endless descent. A move may split a position, but only in finitely many parts of lower measure,
//! so by König's lemma play still ends.

use std::rc::Rc;

use super::game_law::{ProvedLaw, laws_of, surely_meeting};
use crate::prove::formula::{Formula, Relation, Term, Var};
use crate::prove::lower::{
    FamilyId, ListComparer, ListEnd, MoveTarget, Moves, Subject, Translation, Workspace, moves_of,
    read_number,
};
use crate::prove::obstacle::Attempt;
use crate::typing::{CollectionOp, Expr, Op};
use crate::value::Type;

/// The positions of one family that a theorem is about, and their rules.
#[derive(Clone)]
pub struct Region {
    pub family: FamilyId,
    pub condition: Expr,
    /// Of the family's own formals.
    pub positions: Relation,
    pub moves: Rc<Moves>,
    pub(super) translation: Translation,
}

/// Only `prove_closed` makes one.
#[derive(Clone)]
pub struct ClosedRegions(Vec<Region>);

/// Only `prove_termination` makes one.
#[derive(Clone)]
pub struct Termination {
    closed: ClosedRegions,
    measures: Vec<Vec<Expr>>,
}

/// For each family, the positions of its region at which a check fails.
pub type Flaws = Vec<Formula>;

/// One place of a position's measure.
#[derive(Clone)]
pub enum Place {
    Number(Term),
    List(ListEnd),
}

impl ClosedRegions {
    pub fn regions(&self) -> &[Region] {
        &self.0
    }
}

impl Termination {
    pub fn regions(&self) -> &[Region] {
        self.closed.regions()
    }

    pub fn measures(&self) -> &[Vec<Expr>] {
        &self.measures
    }
}

fn unless_flawed<T>(
    workspace: &mut Workspace<'_>,
    flaws: Flaws,
    theorem: T,
) -> Attempt<Result<T, Flaws>> {
    let is_flawed = workspace.is_satisfiable(&Formula::any(flaws.clone()))?;
    Ok(if is_flawed { Err(flaws) } else { Ok(theorem) })
}

/// Each guess is a condition on the typical position of its family.
pub fn prove_closed(
    workspace: &mut Workspace<'_>,
    known: &[ProvedLaw],
    guesses: &[(FamilyId, Expr)],
) -> Attempt<Result<ClosedRegions, Flaws>> {
    let laws = laws_of(known);
    let (mut regions, mut undecided) = (Vec::new(), Vec::new());
    for (place, (family, condition)) in guesses.iter().enumerate() {
        assert!(
            guesses[..place].iter().all(|earlier| earlier.0 != *family),
            "a family has one region"
        );
        let (moves, _) = moves_of(workspace, &laws, *family)?;
        let (sure, reading) = surely_meeting(workspace, Subject::Family(*family), condition)?;
        undecided.push(
            reading
                .may_hold
                .body
                .and(&reading.may_fail.body)
                .and(&moves.exists),
        );
        regions.push(Region {
            family: *family,
            condition: condition.clone(),
            positions: Relation::new(sure.formals, sure.body.and(&moves.exists)),
            moves,
            translation: reading.translation,
        });
    }
    let inside: Vec<_> = regions
        .iter()
        .map(|region| (region.family, region.positions.clone()))
        .collect();
    let mut flaws = Vec::new();
    for (region, undecided) in regions.iter().zip(undecided) {
        let escaping = region
            .moves
            .escaping(workspace, &laws, region.family, &inside)?;
        let is_flawed = (!&region.moves.translation.defined).or(&escaping);
        flaws.push(undecided.or(&region.positions.body.and(&is_flawed)));
    }
    unless_flawed(workspace, flaws, ClosedRegions(regions))
}

/// A measure at the typical position of a family. `None` if some component is neither a number nor the list.
pub fn read_measure(
    workspace: &mut Workspace<'_>,
    family: FamilyId,
    measure: &[Expr],
) -> Attempt<Option<Vec<Place>>> {
    let variables = workspace.family(family).typical.variables.clone();
    let is_the_list = |expr: &Expr| {
        variables
            .iter()
            .any(|own| own.ty != Type::Number && own.read() == *expr)
    };
    let mut places = Vec::new();
    for component in measure {
        let unreversed = component.operands_of(Op::Collection(CollectionOp::Reversed));
        places.push(if component.ty == Type::Number {
            read_number(workspace, Subject::Family(family), component)?.map(Place::Number)
        } else if unreversed.is_some_and(|list| is_the_list(&list[0])) {
            Some(Place::List(ListEnd::Last))
        } else {
            is_the_list(component).then_some(Place::List(ListEnd::First))
        });
    }
    Ok(places.into_iter().collect())
}

/// A term in a family's formals, at a position of that family. It is natural there.
fn at_target(term: &Term, formals: &[Var], target: &MoveTarget) -> Term {
    let argument = |var: Var| {
        let place = formals.iter().position(|&formal| formal == var)?;
        Some(target.arguments[place].clone())
    };
    term.substituted(argument).unwrap_or_else(|| {
        let value = Var::fresh();
        Relation::new([formals, &[value]].concat(), term.equals(value)).value_at(&target.arguments)
    })
}

impl Region {
    /// The positions whose measure is negative, or that have a move into a region that may not lower it.
    fn rising(
        &self,
        workspace: &mut Workspace<'_>,
        before: &[Place],
        regions: &[(&Region, Vec<Place>)],
    ) -> Attempt<Formula> {
        let falls = |target: &MoveTarget, compare_lists: &mut ListComparer<'_>| {
            let Some((region, after)) = regions
                .iter()
                .find(|(region, _)| region.family == target.family)
            else {
                return Ok(true.into());
            };
            let mut places = Vec::new();
            for pair in after.iter().zip(before) {
                places.push(match pair {
                    (Place::Number(after), Place::Number(before)) => {
                        let after = at_target(after, &region.positions.formals, target);
                        (after.is_below(before), after.equals(before))
                    }
                    (Place::List(end), Place::List(same)) if end == same => compare_lists(*end)?,
                    _ => (false.into(), false.into()),
                });
            }
            Ok(Formula::in_dictionary_order(places))
        };
        let is_negative = |place: &Place| match place {
            Place::Number(number) => number.is_negative(),
            Place::List(_) => false.into(),
        };
        let rising = self.moves.failing(workspace, self.family, falls)?;
        Ok(self
            .positions
            .body
            .and(&Formula::any(before.iter().map(is_negative)).or(&rising)))
    }
}

/// There is one measure for each region, in its order.
pub fn prove_termination(
    workspace: &mut Workspace<'_>,
    closed: &ClosedRegions,
    measures: &[Vec<Expr>],
) -> Attempt<Result<Termination, Flaws>> {
    assert_eq!(measures.len(), closed.0.len());
    let mut measured = Vec::new();
    for (region, measure) in closed.0.iter().zip(measures) {
        match read_measure(workspace, region.family, measure)? {
            Some(places) if places.len() == measures[0].len() => measured.push((region, places)),
            Some(_) | None => return Ok(Err(vec![true.into(); measures.len()])),
        }
    }
    let mut flaws = Vec::new();
    for (region, places) in &measured {
        flaws.push(region.rising(workspace, places, &measured)?);
    }
    let termination = Termination {
        closed: closed.clone(),
        measures: measures.to_vec(),
    };
    unless_flawed(workspace, flaws, termination)
}

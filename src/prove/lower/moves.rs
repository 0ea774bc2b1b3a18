//! The moves of a family, and the positions from which some move does a given thing.
//!
//! The rules are lowered at the family's typical position, where its requirement holds. Of an option, only the family
//! and the numbers of each summand are kept. `game([])` has no move and is left out, and any other unnamed game is
//! refused. Repeats and order are forgotten, since neither values nor termination depend on them.
//!
//! Formals are `defined` if some position with them may meet the requirement, and none that does has a gap. A position
//! that does not meet it is never made without a gap. Likewise formals are `failing` if any position with them may
//! fail. Lists are compared only if one is the other with some items replaced, so that their lengths agree. Any other
//! list counts as neither lower nor the same.

use std::rc::Rc;

use super::abstractions::Sequence;
use super::condition::Condition;
use super::families::FamilyId;
use super::families::Subject;
use super::guard::Translation;
use super::laws::{Laws, WantedLaws};
use super::lowerer::Lowerer;
use super::positions::summands;
use super::scope::{Binder, LoweringScope};
use super::symbolic::{Comprehension, Summand, Symbolic};
use super::workspace::{MoveTarget, Moves, Workspace};
use crate::prove::formula::{Formula, Relation, Term};
use crate::prove::obstacle::Attempt;

/// The end of a list from which its places count in dictionary order.
#[derive(Clone, Copy, PartialEq)]
pub enum ListEnd {
    First,
    Last,
}

/// The moves, and the laws that the rules would have liked to use.
pub fn moves_of(
    workspace: &mut Workspace<'_>,
    laws: &Laws,
    family: FamilyId,
) -> Attempt<(Rc<Moves>, WantedLaws)> {
    if let Some(known) = workspace.moves.get(&family) {
        return Ok((known.clone(), Vec::new()));
    }
    let title = workspace.family(family).title.clone();
    let mut lowerer = Lowerer::new(workspace, laws, LoweringScope::new());
    let moves = Rc::new(
        lowerer
            .moves(family)
            .map_err(|obstacle| obstacle.in_expression(|| format!("a move of {title}")))?,
    );
    let findings = lowerer.findings;
    // Rules that use a law are right only if that law is, so they are lowered anew each time.
    if findings.asked.is_empty() {
        workspace.moves.insert(family, moves.clone());
    }
    Ok((moves, findings.wanted))
}

/// Whether it is `game([])`.
fn has_no_move(summand: &Summand) -> bool {
    matches!(summand, Summand::Listed(options) if options.items().is_ok_and(|options| options.is_empty()))
}

impl Lowerer<'_, '_> {
    fn moves(&mut self, family: FamilyId) -> Attempt<Moves> {
        let formals = self.workspace.family(family).formals.clone();
        let (sum, _) = self.enter_family(family)?;
        let mut endings = [false.into(), false.into()];
        for summand in &sum {
            let Summand::Made(game, arguments) = summand else {
                unreachable!("a family is of named games");
            };
            let is_allowed = self.meets_requirement(*game, arguments)?;
            let is_allowed = self.exactly(&is_allowed);
            self.extend_case([Binder::filter(is_allowed)]);
            // A sum is made only of games that end normally.
            endings = self.endings(*game, arguments)?;
        }
        let [wins, draws]: [Condition; 2] = endings;
        // The facts about remainders are left out. A move keeps them true, but that does not follow from them.
        let filters = self
            .scope
            .binders
            .iter()
            .filter_map(|binder| Some(binder.as_filter()?.surely.clone()));
        let may_exist = self.scope.projected(Formula::all(filters), &formals);
        let mut options = Vec::new();
        let mut omits_summands = false;
        for Comprehension {
            binders,
            item,
            fidelity,
        } in self.options(&sum)?
        {
            let targets = self.within(&binders, |lowerer| {
                lowerer
                    .may_be(&true.into())?
                    .then(|| lowerer.targets(&item, sum.len() > 1))
                    .transpose()
            })?;
            if targets.is_some() {
                let parts = summands(&item)?;
                omits_summands |= parts.len() > 1 && parts.iter().any(has_no_move);
            }
            options.extend(targets.map(|item| Comprehension {
                binders,
                item,
                fidelity,
            }));
        }
        let gaps = self.take_gaps();
        let translation = Translation {
            probes: std::mem::take(&mut self.findings.probes).into(),
            defined: may_exist.and(&!self.scope.projected(gaps, &formals)),
        };
        Ok(Moves {
            list: self.scope.lists().pop(),
            scope: self.scope.clone(),
            options,
            omits_summands,
            wins,
            draws,
            exists: may_exist,
            asked: self.findings.asked.clone(),
            translation,
        })
    }

    /// One for each summand or, if the sum `is_kept_whole`, one for all.
    fn targets(&mut self, option: &Symbolic, is_kept_whole: bool) -> Attempt<Vec<MoveTarget>> {
        let mut sum = summands(option)?.to_vec();
        sum.retain(|summand| !has_no_move(summand));
        let size = if is_kept_whole { sum.len().max(1) } else { 1 };
        let targets = sum.chunks(size).map(|parts| self.family_of(parts));
        let targets = targets.collect::<Attempt<Vec<_>>>()?;
        // Each of a target's numbers must have a value, or conditions on it would be false for no reason.
        for number in targets
            .iter()
            .flat_map(|target| &target.arguments)
            .filter(|number| number.as_constant().is_none_or(|number| number < 0))
        {
            self.gap_where(&!Formula::for_some(|natural| number.equals(natural)));
        }
        Ok(targets)
    }

    /// Whether a list comes before the family's own in dictionary order, and whether it is the same.
    fn compare_lists(
        &mut self,
        moves: &Moves,
        target: &MoveTarget,
        end: ListEnd,
    ) -> Attempt<(Formula, Formula)> {
        let (Some(own), Some(changed)) = (&moves.list, &target.list) else {
            return Ok((false.into(), false.into()));
        };
        let Some(places) = changed.changes_to(own) else {
            return Ok((false.into(), false.into()));
        };
        let unchanged = Sequence::Variable(own.clone());
        let mut changes: Vec<(Term, Term)> = Vec::new();
        for place in places {
            let rise = &self.item_at(changed, &place)?.term()?
                - self.item_at(&unchanged, &place)?.term()?;
            changes.push((place, rise));
        }
        let decides = |(place, rise): &(Term, Term)| {
            let is_kept_before = |(other, other_rise): &(Term, Term)| {
                let is_before = if end == ListEnd::First {
                    other.is_below(place)
                } else {
                    place.is_below(other)
                };
                is_before.implies(&other_rise.equals(0))
            };
            rise.is_below(0)
                .and(&Formula::all(changes.iter().map(is_kept_before)))
        };
        Ok((
            Formula::any(changes.iter().map(decides)),
            Formula::all(changes.iter().map(|(_, rise)| rise.equals(0))),
        ))
    }
}

/// Compares an option's list with the position's, from one end.
pub type ListComparer<'c> = dyn FnMut(ListEnd) -> Attempt<(Formula, Formula)> + 'c;

impl Moves {
    pub fn targets(&self) -> impl Iterator<Item = &MoveTarget> {
        self.options.iter().flat_map(|option| &option.item)
    }

    pub fn splits(&self) -> bool {
        self.most_parts() > 1
    }

    pub fn most_parts(&self) -> usize {
        let counts = self.options.iter().map(|option| option.item.len());
        counts.max().unwrap_or(0)
    }

    /// The formals from which a move may lead to a position that is in none of the regions, and that no law covers.
    pub fn escaping(
        &self,
        workspace: &mut Workspace<'_>,
        laws: &Laws,
        family: FamilyId,
        regions: &[(FamilyId, Relation)],
    ) -> Attempt<Formula> {
        self.failing(workspace, family, |target, _| {
            Ok(
                match regions.iter().find(|(own, _)| *own == target.family) {
                    Some((_, region)) => region.at(&target.arguments),
                    None => laws.covers(Subject::Family(target.family), &target.arguments),
                },
            )
        })
    }

    /// That some option is a sum of just so many heaps, of these sizes. Each summand must have one number.
    pub fn lead_to(&self, workspace: &mut Workspace<'_>, heaps: &[Term]) -> Attempt<Condition> {
        let no_laws = Laws::default();
        Lowerer::new(workspace, &no_laws, self.scope.clone()).any(&self.options, |_, targets| {
            let is_heap = |(target, heap): (&MoveTarget, &Term)| target.arguments[0].equals(heap);
            let are_the_heaps = Formula::all(targets.iter().zip(heaps).map(is_heap));
            Ok(Formula::from(targets.len() == heaps.len())
                .and(&are_the_heaps)
                .into())
        })
    }

    /// Whether the rules brought in a number that the formals do not fix.
    pub fn has_unknowns(&self) -> bool {
        !self.scope.unknowns().is_empty()
    }

    /// The formals for which some summand of some option may fail a test.
    pub fn failing(
        &self,
        workspace: &mut Workspace<'_>,
        family: FamilyId,
        mut test: impl FnMut(&MoveTarget, &mut ListComparer<'_>) -> Attempt<Formula>,
    ) -> Attempt<Formula> {
        let formals = workspace.family(family).formals.clone();
        let no_laws = Laws::default();
        let mut lowerer = Lowerer::new(workspace, &no_laws, self.scope.clone());
        for option in &self.options {
            lowerer.within(&option.binders, |lowerer| {
                for target in &option.item {
                    let passes = test(target, &mut |end| lowerer.compare_lists(self, target, end))?;
                    lowerer.gap_where(&!passes);
                }
                Ok(())
            })?;
        }
        let failing = lowerer.take_gaps();
        Ok(self.scope.projected(failing, &formals))
    }
}

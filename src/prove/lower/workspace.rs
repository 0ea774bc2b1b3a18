//! What all the steps of one proof share. It holds no law, so the search may use it freely.
//!
//! The search can choose how things are lowered: which cases are split, which ranges hold exponents, and which features
//! a family has. Each choice gives a true account of the same claim. A feature must be a function of the position, so a
//! share that depends on anything but an index and an item is dropped.
//!
//! A law reads a family's formals by the features that the family was made with. So new features start new families,
//! and no later position is sorted into an old one. Moves are remembered only if they were lowered without asking for a
//! law, so no hypothesis outlives its induction.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::abstractions::{ListVariable, Sequence, Share};
use super::families::{Family, FamilyId, Features};
use super::guard::Translation;
use super::scope::LoweringScope;
use super::symbolic::Comprehension;
use crate::base::{Meter, Metered};
use crate::eval::Machine;
use crate::prove::automata::{Decider, Decisions, Numeration};
use crate::prove::formula::{Formula, Term, Totalling, Var};
use crate::prove::obstacle::Attempt;
use crate::typing::Program;

/// Where a range is written.
pub type RangePlace = (usize, Range<usize>);

pub struct Workspace<'a> {
    pub program: &'a Program,
    /// It evaluates constants, and holds the meter.
    pub machine: Machine,
    /// Whether short ranges of a lemma's variables, and its short lists, are taken case by case.
    pub splits_cases: bool,
    /// Whether that would have made a difference so far.
    pub could_split_cases: bool,
    /// The ranges whose variables are stored as powers of two. Any choice is sound.
    pub exponent_ranges: FxHashSet<RangePlace>,
    pub(super) range_of: FxHashMap<Var, RangePlace>,
    decisions: Decisions,
    pub(super) features: Features,
    pub(super) families: Vec<Family>,
    /// Earlier families were made with other features.
    pub(super) first_current_family: usize,
    pub(super) moves: FxHashMap<FamilyId, Rc<Moves>>,
}

/// A family's rules, at a position whose numbers are the family's formals.
pub struct Moves {
    pub(super) scope: LoweringScope,
    pub(super) list: Option<Rc<ListVariable>>,
    /// Each option, as its summands. `game([])` is left out.
    pub(super) options: Vec<Comprehension<Vec<MoveTarget>>>,
    /// It is defined at the formals for which the position exists, and its rules run without a fault.
    pub translation: Translation,
}

#[derive(Clone)]
pub struct MoveTarget {
    pub family: FamilyId,
    /// One for each of the family's formals.
    pub arguments: Vec<Term>,
    pub(super) list: Option<Rc<Sequence>>,
}

impl Metered for Workspace<'_> {
    fn meter(&mut self) -> &mut Meter {
        &mut self.machine.store.meter
    }
}

impl<'a> Workspace<'a> {
    pub fn new(program: &'a Program, machine: Machine, numeration: Numeration) -> Workspace<'a> {
        Workspace {
            program,
            machine,
            splits_cases: false,
            could_split_cases: false,
            exponent_ranges: FxHashSet::default(),
            range_of: FxHashMap::default(),
            decisions: Decisions::new(numeration),
            features: Features::default(),
            families: Vec::new(),
            first_current_family: 0,
            moves: FxHashMap::default(),
        }
    }

    pub fn decider(&mut self) -> Decider<'_> {
        Decider {
            decisions: &mut self.decisions,
            meter: &mut self.machine.store.meter,
        }
    }

    pub fn is_satisfiable(&mut self, formula: &Formula) -> Attempt<bool> {
        self.decider().is_satisfiable(formula)
    }

    pub fn family(&self, id: FamilyId) -> &Family {
        &self.families[id.0]
    }

    /// Whether a formula depends on no other variables than these.
    pub fn is_closed(&mut self, formula: &Formula, vars: &[Var]) -> Attempt<bool> {
        Ok(self
            .decider()
            .support(formula)?
            .iter()
            .all(|var| vars.contains(var)))
    }

    pub fn are_equal_shares(&mut self, one: &Share, other: &Share) -> Attempt<bool> {
        let arguments: [Var; 3] = std::array::from_fn(|_| Var::fresh());
        let differ = !one
            .relation
            .at(arguments)
            .iff(&other.relation.at(arguments));
        Ok(one.totalling == other.totalling && !self.is_satisfiable(&differ)?)
    }

    pub fn features(&self) -> &Features {
        &self.features
    }

    /// Later positions belong to new families, which have these features. A share is dropped if it repeats another or
    /// the length, or depends on more than an index and an item.
    pub fn set_features(&mut self, Features { shares, moduli }: Features) -> Attempt<()> {
        let mut kept = vec![Share::of_items(Totalling::Sum, |_| 1.into())];
        for share in shares {
            let mut is_new = self.is_closed(&share.relation.body, &share.relation.formals)?;
            for earlier in &kept {
                is_new = is_new && !self.are_equal_shares(&share, earlier)?;
            }
            kept.extend(is_new.then_some(share));
        }
        self.features = Features {
            shares: kept.split_off(1),
            moduli,
        };
        self.first_current_family = self.families.len();
        self.moves.clear();
        Ok(())
    }
}

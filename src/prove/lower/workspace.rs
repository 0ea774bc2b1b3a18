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
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::abstractions::{ListVariable, Sequence, Share};
use super::condition::Condition;
use super::families::{Family, FamilyId, Features, Subject};
use super::guard::Translation;
use super::laws::Question;
use super::scope::LoweringScope;
use super::symbolic::Comprehension;
use crate::base::{Meter, Metered};
use crate::eval::Machine;
use crate::file::{Basis, Endings};
use crate::prove::automata::{Decider, Decisions, Numeration};
use crate::prove::formula::{Formula, Term, Totalling, Var};
use crate::prove::obstacle::{Attempt, Unsupported, unsupported};
use crate::typing::{Convention, Expr, Kind, Program};

/// Where a range is written.
pub type RangePlace = (usize, Range<usize>);

pub struct Workspace<'a> {
    pub program: &'a Arc<Program>,
    /// It evaluates constants, and holds the meter.
    pub machine: Machine,
    /// It computes values by any shortcut, which is therefore no assumption of the proof.
    solver: Machine,
    new_machine: Box<dyn Fn() -> Machine + 'a>,
    /// The work that each comparison with the evaluator may take, beyond the budget.
    pub guard_work: u64,
    /// Whether short ranges of a lemma's variables, and its short lists, are taken case by case.
    pub splits_cases: bool,
    /// Whether that would have made a difference so far.
    pub could_split_cases: bool,
    /// If products and quotients of variables are taken as unknowns: the moduli by which a product is known.
    pub product_moduli: Option<Vec<i128>>,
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
    /// Whether `game([])` was left out of some sum. That keeps its value, but a strategy can see the difference.
    pub omits_summands: bool,
    /// Where play is over with a win for the player to move, and where with a draw.
    pub(super) wins: Condition,
    pub(super) draws: Condition,
    /// The formals for which a position may meet its requirement.
    pub exists: Formula,
    /// The subjects whose laws the rules themselves use.
    pub asked: Vec<Subject>,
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
    pub fn new(
        program: &'a Arc<Program>,
        new_machine: impl Fn() -> Machine + 'a,
        numeration: Numeration,
    ) -> Workspace<'a> {
        let mut solver = new_machine();
        solver.set_basis(Basis::Theorems);
        Workspace {
            program,
            machine: new_machine(),
            solver,
            new_machine: Box::new(new_machine),
            guard_work: 0,
            splits_cases: false,
            could_split_cases: false,
            product_moduli: None,
            exponent_ranges: FxHashSet::default(),
            range_of: FxHashMap::default(),
            decisions: Decisions::new(numeration),
            features: Features::default(),
            families: Vec::new(),
            first_current_family: 0,
            moves: FxHashMap::default(),
        }
    }

    /// The two machines share one meter, and so one budget and one limit on memory.
    pub fn with_solver<T>(&mut self, step: impl FnOnce(&mut Machine) -> T) -> T {
        std::mem::swap(self.solver.meter(), self.machine.meter());
        let result = step(&mut self.solver);
        std::mem::swap(self.solver.meter(), self.machine.meter());
        result
    }

    /// Runs a step whose evaluations leave no value and no assumption behind.
    pub fn with_spare_machine<T>(&mut self, step: impl FnOnce(&mut Self) -> T) -> T {
        let mut other = (self.new_machine)();
        let mut exchange = |own: &mut Machine| {
            std::mem::swap(own.meter(), other.meter());
            std::mem::swap(own, &mut other);
        };
        exchange(&mut self.machine);
        let result = step(self);
        exchange(&mut self.machine);
        result
    }

    /// Whether play from a position may reach a game whose endings pass the test.
    fn may_reach(&self, position: &Expr, test: fn(&Endings<Expr>) -> bool) -> bool {
        let games = &self.program.games;
        let is_such_a_game = |expr: &Expr| matches!(expr.kind, Kind::Make(game, _) if test(&games[game.0 as usize].endings));
        self.program.has_draws && self.program.leads_to(position, &is_such_a_game)
    }

    /// Whether a play from the position that ends may end in a draw.
    pub fn may_draw(&self, position: &Expr) -> bool {
        self.may_reach(position, |endings| endings.draws.is_some())
    }

    /// Refuses a question that the evaluator may refuse too, for the endings of some game in play.
    pub fn require_answer(&self, position: &Expr, question: Question) -> Attempt<()> {
        let is_misere = question.convention == Convention::Misere;
        let is_refused = (is_misere || !question.is_outcome())
            && self.may_reach(position, Endings::has_other_results)
            || is_misere && self.may_reach(position, |endings| endings.is_endless);
        if is_refused {
            unsupported(Unsupported::Endings)
        } else {
            Ok(())
        }
    }

    /// Refuses to put games together, if any game of the program has `wins` or `draws`.
    pub fn require_normal_endings(&self) -> Attempt<()> {
        let has_others = self
            .program
            .games
            .iter()
            .any(|game| game.endings.has_other_results());
        if has_others {
            unsupported(Unsupported::Endings)
        } else {
            Ok(())
        }
    }

    /// Refuses to take a position for an arbitrary game, unless the last move decides every game, and each ends.
    pub fn require_ordinary_games(&self) -> Attempt<()> {
        if self
            .program
            .games
            .iter()
            .any(|game| game.endings.is_endless)
        {
            return unsupported(Unsupported::Endings);
        }
        self.require_normal_endings()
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

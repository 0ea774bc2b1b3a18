//! The machine, and the closures that run on it.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::assumptions::Assumptions;
use super::auditing::Auditing;
use super::frames::Frames;
use super::kernels::Kernels;
use super::laws::Laws;
use super::memo::Memo;
use super::pairs::Pairs;
use super::solving::{Defeat, Solving};
use super::universals::Universals;
use crate::base::{Fallible, Limit, Meter, Metered, Span, fault};
use crate::domain::{Domain, Extent};
use crate::file::{Basis, Endings, GameTheorem};
use crate::typing::{Program, Slot};
use crate::value::{GameId, Position, Store, Word};

/// The options of a position, for a game written in Rust.
pub type ForeignRules = Arc<dyn Fn(&[i64]) -> Vec<Vec<i64>> + Send + Sync>;

pub struct Compiled {
    pub program: Arc<Program>,
    pub functions: Vec<Code>,
    /// The work of one evaluation of each function's body.
    pub function_weights: Vec<u64>,
    pub games: Vec<GameCode>,
    pub foreign: Vec<ForeignRules>,
    /// For each game, whether play from it may reach a game that is endless, or has `wins` or `draws`.
    pub may_draw: Vec<bool>,
}

pub type Closure<T> = Box<dyn Fn(&mut Machine) -> Fallible<T>>;

/// Runs for the variables as they are bound, and says whether the loops should go on.
pub type Step = Closure<bool>;

/// Leaves are not closures, which spares most operators two indirect calls.
pub enum Code {
    Constant(Word),
    Slot(Slot),
    Run(Closure<Word>),
}

impl Code {
    pub(in crate::eval) fn new(run: impl Fn(&mut Machine) -> Fallible<Word> + 'static) -> Code {
        Code::Run(Box::new(run))
    }

    #[inline(always)]
    pub fn run(&self, machine: &mut Machine) -> Fallible<Word> {
        match self {
            Code::Constant(value) => Ok(*value),
            Code::Slot(slot) => Ok(machine.get(*slot)),
            Code::Run(run) => run(machine),
        }
    }
}

pub struct DomainCode(Closure<Domain>);

impl DomainCode {
    pub fn new(run: impl Fn(&mut Machine) -> Fallible<Domain> + 'static) -> DomainCode {
        DomainCode(Box::new(run))
    }

    pub fn run(&self, machine: &mut Machine) -> Fallible<Domain> {
        self.0(machine)
    }

    pub fn run_finite(&self, machine: &mut Machine, span: &Span) -> Fallible<Domain> {
        let domain = self.run(machine)?;
        if domain.extent() == Extent::Infinite {
            let help = "bound it, as in `0..100` or `lists(0..7, 3)`; only a lemma's `for` and `random` may be infinite";
            return fault(
                "this domain is infinite, and a finite one is needed here",
                help,
            )
            .map_err(|stop| stop.at(span));
        }
        Ok(domain)
    }
}

pub struct GameCode {
    pub requires: Option<(Code, String)>,
    pub rules: Vec<(Step, Span)>,
    pub theorem: Option<GameTheorem<Code, Step>>,
    pub endings: Endings<Code>,
    pub is_numeric: bool,
    /// Whether a theorem or a kernel may know its values.
    pub has_shortcut: bool,
    /// The names of its theorem and of the fast paths of its rules.
    pub shortcuts: Vec<&'static str>,
    /// Each vertex's index, by its name or its number in decimal.
    pub vertices: Arc<FxHashMap<String, usize>>,
}

pub struct Machine {
    pub store: Store,
    basis: Basis,
    pub(in crate::eval) compiled: Rc<Compiled>,
    pub(in crate::eval) frames: Frames,
    /// The running result of the innermost fold.
    pub(in crate::eval) accumulator: Word,
    pub(in crate::eval) memos: Vec<Memo>,
    /// The values of constant collections, once they are known.
    pub(in crate::eval) constants: Vec<Option<Word>>,
    pub(in crate::eval) solving: Solving,
    pub(in crate::eval) pairs: Pairs,
    pub(in crate::eval) kernels: Kernels,
    pub(in crate::eval) auditing: Auditing,
    pub(in crate::eval) laws: Laws,
    pub universals: Universals,
    pub assumptions: Assumptions,
    /// How the strategy of the latest `wins_by` was beaten, if it was.
    pub defeat: Option<Defeat>,
}

impl Metered for Machine {
    #[inline]
    fn meter(&mut self) -> &mut Meter {
        &mut self.store.meter
    }
}

impl AsMut<Store> for Machine {
    #[inline]
    fn as_mut(&mut self) -> &mut Store {
        &mut self.store
    }
}

impl Machine {
    /// `frame` is the number of slots that the outermost expressions use.
    pub(in crate::eval) fn running(
        compiled: Compiled,
        store: Store,
        frame: usize,
        basis: Basis,
    ) -> Machine {
        Machine {
            store,
            basis,
            frames: Frames::new(frame),
            accumulator: 0,
            memos: compiled.program.functions.iter().map(Memo::new).collect(),
            constants: Vec::new(),
            solving: Solving::default(),
            pairs: Pairs::new(compiled.program.signatures.len()),
            kernels: Kernels::default(),
            auditing: Auditing::default(),
            laws: Laws::default(),
            universals: Universals::default(),
            assumptions: Assumptions::default(),
            defeat: None,
            compiled: Rc::new(compiled),
        }
    }

    pub fn basis(&self) -> Basis {
        self.basis
    }

    /// Remembered results of definitions rest on the old basis, so they are dropped.
    pub fn set_basis(&mut self, basis: Basis) {
        if basis != self.basis {
            self.basis = basis;
            self.memos = self
                .compiled
                .program
                .functions
                .iter()
                .map(Memo::new)
                .collect();
        }
    }

    #[inline(always)]
    pub fn get(&self, slot: Slot) -> Word {
        self.frames.get(slot)
    }

    #[inline(always)]
    pub fn set(&mut self, slot: Slot, value: Word) {
        self.frames.set(slot, value);
    }

    /// Runs `body` in a frame whose first slots are those pushed since `base`, and then drops the frame.
    #[inline]
    pub(in crate::eval) fn in_frame<T>(
        &mut self,
        base: usize,
        size: usize,
        body: impl FnOnce(&mut Machine) -> Fallible<T>,
    ) -> Fallible<T> {
        let missing = (base + size).saturating_sub(self.frames.slots.len());
        let result = self
            .store
            .meter
            .reserve(&mut self.frames.slots, missing)
            .and_then(|()| {
                self.frames
                    .slots
                    .resize(self.frames.slots.len() + missing, 0);
                let outer = std::mem::replace(&mut self.frames.base, base);
                let result = body(self);
                self.frames.base = outer;
                result
            });
        self.frames.slots.truncate(base);
        result
    }

    /// Runs compiled code in a frame of its own, whose first slots hold the arguments.
    pub fn run_on(&mut self, code: &Code, frame: usize, arguments: &[Word]) -> Fallible<Word> {
        let base = self.frames.slots.len();
        self.frames.slots.extend_from_slice(arguments);
        self.in_frame(base, frame, |machine| code.run(machine))
    }

    /// Runs `body` in a game's frame, with its parameters bound to a position's arguments.
    #[inline]
    pub(in crate::eval) fn at_position<T>(
        &mut self,
        game: GameId,
        position: Position,
        body: impl FnOnce(&mut Machine) -> Fallible<T>,
    ) -> Fallible<T> {
        let base = self.frames.slots.len();
        if let Some((_, number)) = position.as_one_number() {
            self.frames.slots.push(number as Word);
        } else if let Some((_, first, second)) = position.as_two_numbers() {
            self.frames.slots.extend([first as Word, second as Word]);
        } else {
            for index in 0..self.store.signature(game).parameters.len() {
                self.frames.slots.push(self.store.argument(position, index));
            }
        }
        self.in_frame(
            base,
            self.compiled.program.games[game.0 as usize].frame,
            body,
        )
    }

    /// Runs one case, and frees what it leaves behind, even if it fails half-way.
    pub fn with_scratch<T>(
        &mut self,
        case: impl FnOnce(&mut Machine) -> Fallible<T>,
    ) -> Fallible<T> {
        let scratch = self.store.scratch_mark();
        let staged = self.store.stage_mark();
        let slots = self.frames.slots.len();
        let result = case(self);
        self.store.free_scratch(scratch);
        self.store.unstage(staged);
        self.frames.slots.truncate(slots);
        result
    }

    /// Runs a step as `with_scratch` does, and gives `None` if it takes more than `work`.
    pub fn within<T>(
        &mut self,
        work: u64,
        step: impl FnOnce(&mut Machine) -> Fallible<T>,
    ) -> Fallible<Option<T>> {
        match self.with_budget(work, |machine| machine.with_scratch(step)) {
            Err(stop) if stop.limit() == Some(Limit::Effort) => Ok(None),
            result => result.map(Some),
        }
    }
}

//! The state of one run: its values, its variables, and what it has worked out so far.

use std::collections::BTreeSet;
use std::fmt;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::calls::Memo;
use super::compile::{Code, Compiler};
use super::domains::DomainCode;
use super::moves::{GameCode, Sink};
use super::play::Play;
use crate::base::{Fallible, Limit, Limits, Meter, Metered, Span};
use crate::file::{Basis, Module};
use crate::solve::{ChompTable, HeapRule, HeapValues, Solver, Table};
use crate::typing::{Expr, Program, Slot};
use crate::value::{Position, Store, Word};

/// The options of a position, for a game written in Rust.
pub type ForeignRules = Arc<dyn Fn(&[i64]) -> Vec<Vec<i64>> + Send + Sync>;

/// What every run shares.
#[derive(Clone)]
pub struct Environment {
    pub library: Arc<Module>,
    pub foreign: Vec<ForeignRules>,
    pub limits: Limits,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Assumption {
    SumTheorem,
    NimTheorem,
    ProvedPeriod,
}

impl fmt::Display for Assumption {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Assumption::SumTheorem => "sum theorem",
            Assumption::NimTheorem => "nim theorem",
            Assumption::ProvedPeriod => "proved period",
        })
    }
}

pub(super) struct Compiled {
    pub program: Arc<Program>,
    pub functions: Vec<Code>,
    pub games: Vec<GameCode>,
    pub foreign: Vec<ForeignRules>,
}

/// How an `all(…)` has fared.
pub(super) struct Universal {
    pub span: Span,
    pub has_run: bool,
    pub has_had_items: bool,
}

pub struct Machine {
    pub store: Store,
    pub(super) compiled: Rc<Compiled>,
    basis: Basis,
    /// The frames of the calls under way, and where the newest begins.
    pub(super) slots: Vec<Word>,
    pub(super) base: usize,
    /// The running result of the innermost fold.
    pub(super) accumulator: Word,
    pub(super) memos: Vec<Memo>,
    /// The values of constant collections, once they are known.
    pub(super) constants: Vec<Option<Word>>,
    pub(super) universals: Vec<Universal>,
    pub(super) sink: Sink,
    pub(super) solver: Solver,
    /// One for each `Play`, so that no value crosses from one to another.
    pub(super) tables: [Table; Play::COUNT],
    pub(super) terminal: FxHashMap<Position, bool>,
    pub(super) heaps: Vec<HeapValues>,
    pub(super) heap_index: FxHashMap<HeapRule, usize>,
    /// The entry of `heaps` for a game and its rule argument.
    pub(super) heap_of_game: FxHashMap<(u32, Word), usize>,
    pub(super) chomp: Option<ChompTable>,
    pub(super) batch_space: super::batch::Space,
    pub(super) assumptions: u8,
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
    pub fn new(program: &Arc<Program>, frame: usize, basis: Basis, environment: &Environment, meter: Meter) -> Machine {
        let mut compiler = Compiler { program, constants: Vec::new(), universals: Vec::new(), watches_all: true };
        let functions = program.functions.iter().map(|function| compiler.expr(&function.body)).collect();
        compiler.watches_all = false;
        let games = program
            .games
            .iter()
            .zip(&program.signatures)
            .map(|(game, signature)| compiler.game(game, signature))
            .collect();
        Machine {
            store: Store::new(program.signatures.clone(), meter),
            basis,
            slots: vec![0; frame],
            base: 0,
            accumulator: 0,
            memos: program.functions.iter().map(Memo::new).collect(),
            constants: compiler.constants,
            universals: compiler.universals,
            compiled: Rc::new(Compiled {
                program: program.clone(),
                functions,
                games,
                foreign: environment.foreign.clone(),
            }),
            sink: Sink::Stage,
            solver: Solver::default(),
            tables: Default::default(),
            terminal: FxHashMap::default(),
            heaps: Vec::new(),
            heap_index: FxHashMap::default(),
            heap_of_game: FxHashMap::default(),
            chomp: None,
            batch_space: Default::default(),
            assumptions: 0,
        }
    }

    fn with_compiler<T>(&mut self, work: impl FnOnce(&mut Compiler<'_>) -> T) -> T {
        let (constants, universals) = (std::mem::take(&mut self.constants), std::mem::take(&mut self.universals));
        let mut compiler = Compiler { program: &self.compiled.program, constants, universals, watches_all: true };
        let compiled = work(&mut compiler);
        (self.constants, self.universals) = (compiler.constants, compiler.universals);
        compiled
    }

    pub fn compile(&mut self, expr: &Expr) -> Code {
        self.with_compiler(|compiler| compiler.charged(expr))
    }

    pub fn compile_domain(&mut self, expr: &Expr) -> DomainCode {
        self.with_compiler(|compiler| compiler.domain(expr))
    }

    /// Compiles and runs an expression that is needed once.
    pub fn evaluate(&mut self, expr: &Expr) -> Fallible<Word> {
        self.compile(expr).run(self)
    }

    /// Evaluates an expression from any frame, given the slots that it reads.
    pub fn evaluate_with(&mut self, expr: &Expr, frame: usize, slots: &[(Slot, Word)]) -> Fallible<Word> {
        let base = self.slots.len();
        self.slots.resize(base + frame, 0);
        slots.iter().for_each(|&(slot, value)| self.slots[base + slot] = value);
        self.in_frame(base, frame, |machine| machine.evaluate(expr))
    }

    pub fn basis(&self) -> Basis {
        self.basis
    }

    /// Remembered results of definitions rest on the old basis, so they are dropped.
    pub fn set_basis(&mut self, basis: Basis) {
        if basis != self.basis {
            self.basis = basis;
            self.memos = self.compiled.program.functions.iter().map(Memo::new).collect();
        }
    }

    #[inline]
    pub(super) fn assume(&mut self, assumption: Assumption) {
        self.assumptions |= 1 << assumption as u8;
    }

    /// The shortcuts that the run has really used.
    pub fn assumptions(&self) -> BTreeSet<Assumption> {
        let all = [Assumption::SumTheorem, Assumption::NimTheorem, Assumption::ProvedPeriod];
        all.into_iter().filter(|&assumption| self.assumptions >> assumption as u8 & 1 == 1).collect()
    }

    /// The `all(…)` expressions that ran, but never over any item.
    pub fn empty_universals(&self) -> Vec<Span> {
        let is_same = |one: &Span, other: &Span| one.bytes() == other.bytes() && one.text() == other.text();
        let had_items =
            |span: &Span| self.universals.iter().any(|each| each.has_had_items && is_same(&each.span, span));
        let mut spans: Vec<Span> = self
            .universals
            .iter()
            .filter(|each| each.has_run && !had_items(&each.span))
            .map(|each| each.span.clone())
            .collect();
        spans.dedup_by(|one, other| is_same(one, other));
        spans
    }

    #[inline(always)]
    pub fn get(&self, slot: Slot) -> Word {
        self.slots[self.base + slot]
    }

    #[inline(always)]
    pub fn set(&mut self, slot: Slot, value: Word) {
        self.slots[self.base + slot] = value;
    }

    /// Runs `body` in a frame whose first slots are those pushed since `base`, and then drops the frame.
    #[inline]
    pub(super) fn in_frame<T>(
        &mut self,
        base: usize,
        size: usize,
        body: impl FnOnce(&mut Machine) -> Fallible<T>,
    ) -> Fallible<T> {
        let missing = (base + size).saturating_sub(self.slots.len());
        let result = self.store.meter.reserve(&mut self.slots, missing).and_then(|()| {
            self.slots.resize(self.slots.len() + missing, 0);
            let outer = std::mem::replace(&mut self.base, base);
            let result = body(self);
            self.base = outer;
            result
        });
        self.slots.truncate(base);
        result
    }

    /// Runs one case, and frees what it leaves behind, even if it fails half-way.
    pub fn tidily<T>(&mut self, case: impl FnOnce(&mut Machine) -> Fallible<T>) -> Fallible<T> {
        let (scratch, staged, slots) = (self.store.scratch_mark(), self.store.stage_mark(), self.slots.len());
        let result = case(self);
        self.store.free_scratch(scratch);
        self.store.unstage(staged);
        self.slots.truncate(slots);
        result
    }

    /// Runs a step tidily, and gives `None` if it takes more than `work`.
    pub fn within<T>(&mut self, work: u64, step: impl FnOnce(&mut Machine) -> Fallible<T>) -> Fallible<Option<T>> {
        match self.with_budget(work, |machine| machine.tidily(step)) {
            Err(stop) if stop.limit() == Some(Limit::Effort) => Ok(None),
            result => result.map(Some),
        }
    }
}

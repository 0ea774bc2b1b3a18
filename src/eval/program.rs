//! Compiles a program for a machine, and expressions for a machine that is running.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::compile::Compiler;
use super::runtime::{Code, Compiled, DomainCode, ForeignRules, Machine};
use crate::base::{Fallible, Limits, Meter};
use crate::file::Module;
use crate::typing::{Expr, Kind, Op, Slot, Statement};
use crate::value::{Store, Type, Word};

/// What every run shares.
#[derive(Clone)]
pub struct Environment {
    pub library: Arc<Module>,
    pub foreign: Vec<ForeignRules>,
    pub limits: Limits,
}

impl Machine {
    pub fn new(statement: &Statement, environment: &Environment, meter: Meter) -> Machine {
        let program = &statement.program;
        let mut compiler =
            Compiler { program, constants: Vec::new(), universals: Default::default(), watches_all: true };
        let functions = program.functions.iter().map(|function| compiler.expr(&function.body)).collect();
        compiler.watches_all = false;
        let typed_games = program.games.iter().zip(&program.signatures);
        let games = typed_games.map(|(game, signature)| compiler.game(game, signature)).collect();
        let compiled = Compiled { program: program.clone(), functions, games, foreign: environment.foreign.clone() };
        let store = Store::new(program.signatures.clone(), meter);
        let mut machine = Machine::running(compiled, store, statement.frame, statement.basis);
        (machine.constants, machine.universals) = (compiler.constants, compiler.universals);
        machine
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

    /// The numbers that the expressions spell out, such as `10**15`, in ascending order.
    pub fn constants_in<'e>(&mut self, exprs: impl Iterator<Item = &'e Expr>) -> Vec<Word> {
        let is_arithmetic = |expr: &Expr| matches!(expr.kind, Kind::Constant(_) | Kind::Op(Op::Arithmetic(_), _));
        let (mut waiting, mut found): (Vec<&Expr>, BTreeSet<Word>) = (exprs.collect(), BTreeSet::new());
        while let Some(expr) = waiting.pop() {
            match expr.kind {
                _ if expr.ty != Type::Number || expr.contains(&|inner| !is_arithmetic(inner)) => {
                    waiting.extend(expr.children())
                }
                Kind::Constant(number) => found.extend([number]),
                _ => found.extend(self.evaluate(expr).ok()),
            }
        }
        found.into_iter().collect()
    }

    /// Evaluates an expression from any frame, given the slots that it reads.
    pub fn evaluate_with(&mut self, expr: &Expr, frame: usize, slots: &[(Slot, Word)]) -> Fallible<Word> {
        let base = self.frames.slots.len();
        self.frames.slots.resize(base + frame, 0);
        slots.iter().for_each(|&(slot, value)| self.frames.slots[base + slot] = value);
        self.in_frame(base, frame, |machine| machine.evaluate(expr))
    }
}

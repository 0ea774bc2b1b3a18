//! Compiles expressions for a machine that is running.

use super::compiler::Compiler;
use crate::base::Fallible;
use crate::eval::runtime::{Code, DomainCode, Machine};
use crate::typing::{Expr, Slot};
use crate::value::Word;

impl Machine {
    pub(in crate::eval) fn with_compiler<T>(
        &mut self,
        watches_all: bool,
        work: impl FnOnce(&mut Compiler<'_>) -> T,
    ) -> T {
        let constants = std::mem::take(&mut self.constants);
        let universals = std::mem::take(&mut self.universals);
        let mut compiler = Compiler {
            program: &self.compiled.program,
            function_weights: &self.compiled.function_weights,
            constants,
            universals,
            watches_all,
        };
        let compiled = work(&mut compiler);
        (self.constants, self.universals) = (compiler.constants, compiler.universals);
        compiled
    }

    pub fn compile(&mut self, expr: &Expr) -> Code {
        self.with_compiler(true, |compiler| compiler.charged(expr))
    }

    pub(in crate::eval) fn compile_part_of_rule(&mut self, expr: &Expr) -> Code {
        self.with_compiler(false, |compiler| compiler.charged(expr))
    }

    pub fn compile_domain(&mut self, expr: &Expr) -> DomainCode {
        self.with_compiler(true, |compiler| compiler.domain(expr))
    }

    /// Compiles and runs an expression that is needed once.
    pub fn evaluate(&mut self, expr: &Expr) -> Fallible<Word> {
        self.compile(expr).run(self)
    }

    /// Evaluates an expression from any frame, given the slots that it reads.
    pub fn evaluate_with(
        &mut self,
        expr: &Expr,
        frame: usize,
        slots: &[(Slot, Word)],
    ) -> Fallible<Word> {
        let base = self.frames.slots.len();
        self.frames.slots.resize(base + frame, 0);
        for &(slot, value) in slots.iter() {
            self.frames.slots[base + slot] = value;
        }
        self.in_frame(base, frame, |machine| machine.evaluate(expr))
    }
}

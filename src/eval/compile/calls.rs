//! Calls of definitions, and their memory.

use super::compiler::Compiler;
use crate::base::words::{joined, shortened};
use crate::base::{Fallible, Metered, Span, cost, fault};
use crate::eval::runtime::{Code, Machine};
use crate::typing::{Expr, Function, FunctionId};
use crate::value::{Type, Word};

impl Compiler<'_> {
    pub fn call(&mut self, id: FunctionId, arguments: &[Expr], span: Span) -> Code {
        let arguments = self.each(arguments);
        let work = cost::CALL + self.function_weights[id.0];
        Code::new(move |machine| {
            let base = machine.push_arguments(&arguments)?;
            machine.store.meter.spend(work)?;
            let compiled = machine.compiled.clone();
            let function = &compiled.program.functions[id.0];
            let body = &compiled.functions[id.0];
            let run = |machine: &mut Machine| machine.deeper(|machine| body.run(machine));
            let result = machine.in_frame(base, function.frame, |machine| {
                if machine.memos[id.0].is_on {
                    machine.remembering(id, function, run)
                } else {
                    run(machine)
                }
            });
            result.map_err(|stop| stop.at(&span))
        })
    }
}

impl Machine {
    /// Evaluates arguments onto the end of the slots, and returns where they begin.
    #[inline]
    pub(super) fn push_arguments(&mut self, arguments: &[Code]) -> Fallible<usize> {
        let base = self.frames.slots.len();
        for argument in arguments {
            let value = argument.run(self)?;
            self.store.meter.push(&mut self.frames.slots, value)?;
        }
        Ok(base)
    }

    fn memo_key(&mut self, parameters: &[Type]) -> Fallible<Word> {
        for (slot, ty) in parameters.iter().enumerate() {
            let lasting = self.store.persist(self.get(slot), ty)?;
            self.set(slot, lasting);
        }
        if parameters.len() == 1 {
            return Ok(self.get(0));
        }
        let list = self
            .store
            .list(self.frames.arguments(parameters.len()).iter().copied())?;
        self.store.persist(list, &Type::Range)
    }

    fn remembering(
        &mut self,
        id: FunctionId,
        function: &Function,
        run: impl FnOnce(&mut Machine) -> Fallible<Word>,
    ) -> Fallible<Word> {
        let mark = self.store.scratch_mark();
        let key = self.memo_key(&function.parameters)?;
        let memo = &mut self.memos[id.0];
        match memo.results.get(&key) {
            Some(&Some(result)) => {
                memo.hits += 1;
                return self.store.meter.spend(cost::MEMO_HIT).map(|()| result);
            }
            Some(None) => {
                let arguments = function
                    .parameters
                    .iter()
                    .enumerate()
                    .map(|(slot, ty)| self.store.show(self.get(slot), ty));
                let call = shortened(
                    &format!("{}({})", function.name, joined(arguments, ", ")),
                    200,
                );
                let message = format!(
                    "`{}` is defined in terms of itself",
                    call.trim_end_matches("()")
                );
                return fault(
                    message,
                    "give the recursion a base case, and make each call smaller",
                );
            }
            None => {}
        }
        memo.begin(key, function, &mut self.store.meter)?;
        let result = run(self).and_then(|value| self.store.persist(value, &function.body.ty));
        match result {
            Ok(value) => self.memos[id.0].results.insert(key, Some(value)),
            Err(_) => self.memos[id.0].results.remove(&key),
        };
        self.store.free_scratch(mark);
        result
    }
}

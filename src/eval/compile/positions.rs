//! Compiles the making of positions, and the handing over of options.

use super::compiler::{Compiler, summands};
use crate::base::{Fallible, Span};
use crate::eval::runtime::{Code, Games, Machine, Sink, Step, uses_fast_paths};
use crate::typing::{Expr, Kind, Rules};
use crate::value::{GameId, Position, Word};

impl Compiler<'_> {
    /// Hands the rule's result to the sink. A sum is not interned if the sink has no need of it.
    pub fn emit(&mut self, element: &Expr) -> Step {
        if let Kind::Make(game, arguments) = &element.kind
            && let [heap] = &arguments[..]
            && self.needs_no_check(*game)
            && uses_fast_paths()
        {
            return self.emit_heap(*game, heap, element);
        }
        let parts: Vec<Code> = summands(element)
            .into_iter()
            .map(|part| self.expr(part))
            .collect();
        Box::new(move |machine| {
            if let [only] = &parts[..] {
                let option = only.run(machine)?;
                return machine.give_option(Position(option));
            }
            let mark = machine.stage_parts(&parts)?;
            machine.give_sum(mark)
        })
    }

    /// The commonest option is one number, which is mostly solved already. Then its value goes straight to the solver.
    fn emit_heap(&mut self, game: GameId, heap: &Expr, element: &Expr) -> Step {
        let heap = self.expr(heap);
        let span = element.span.clone();
        let signature = self.program.signatures[game.0 as usize].clone();
        Box::new(move |machine| {
            let heap = heap.run(machine)?;
            if let Sink::Solver(play) = machine.solving.sink
                && let Some(value) = machine.solving.tables[play as usize].value_of_heap(game, heap)
            {
                return machine
                    .store
                    .meter
                    .push(&mut machine.solving.solver.options.values, value)
                    .map(|()| true);
            }
            let option = machine.position(game, &signature, &[heap]);
            machine.give_option(option.map_err(|stop| stop.at(&span))?)
        })
    }

    fn needs_no_check(&self, game: GameId) -> bool {
        let typed = &self.program.games[game.0 as usize];
        self.program.signatures[game.0 as usize].is_numeric()
            && typed.requires.is_none()
            && matches!(typed.rules, Rules::Moves(_))
    }

    pub fn make(&mut self, game: GameId, arguments: &[Expr], span: Span) -> Code {
        match arguments.len() {
            1 => self.make_of::<1>(game, arguments, span),
            2 => self.make_of::<2>(game, arguments, span),
            3 => self.make_of::<3>(game, arguments, span),
            4 => self.make_of::<4>(game, arguments, span),
            _ => {
                let arguments = self.each(arguments);
                let signature = self.program.signatures[game.0 as usize].clone();
                Code::new(move |machine| {
                    let words = arguments.iter().map(|argument| argument.run(machine));
                    let words: Vec<Word> = words.collect::<Fallible<_>>()?;
                    let position = machine.position(game, &signature, &words);
                    Ok(position.map_err(|stop| stop.at(&span))?.0)
                })
            }
        }
    }

    /// A known number of arguments keeps them in registers.
    fn make_of<const N: usize>(&mut self, game: GameId, arguments: &[Expr], span: Span) -> Code {
        let signature = self.program.signatures[game.0 as usize].clone();
        let needs_no_check = self.needs_no_check(game);
        self.with_operands::<N>(arguments, span, move |machine, words| {
            if needs_no_check && let Some(position) = Position::pack(game, &words) {
                return Ok(position.0);
            }
            Ok(machine.position(game, &signature, &words)?.0)
        })
    }
}

impl Machine {
    /// Stages the summands of each part, and returns the mark where they begin.
    #[inline]
    pub(super) fn stage_parts(&mut self, parts: &[Code]) -> Fallible<usize> {
        let mark = self.store.stage_mark();
        for part in parts {
            let part = part.run(self)?;
            self.store.stage_summands(Position(part))?;
        }
        Ok(mark)
    }
}

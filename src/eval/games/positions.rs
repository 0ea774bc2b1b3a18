//! Makes positions, and checks each when it is first made.

use crate::base::words::shortened;
use crate::base::{Fallible, Metered, fault};
use crate::eval::runtime::{GameCode, Machine};
use crate::file::Graph;
use crate::typing::Rules;
use crate::value::{GameId, Position, Signature, Store, Type, Word};

fn has_negative(store: &Store, value: Word, kind: &Type) -> bool {
    match kind.item() {
        Some(item) => store
            .items(value)
            .iter()
            .any(|&each| has_negative(store, each, item)),
        None => *kind == Type::Number && value < 0,
    }
}

impl Machine {
    pub fn make(&mut self, game: GameId, arguments: &[Word]) -> Fallible<Position> {
        let compiled = self.compiled.clone();
        self.make_with(
            game,
            &compiled.program.signatures[game.0 as usize],
            arguments,
        )
    }

    /// A position that has a record was checked when it was first made.
    #[inline]
    pub(super) fn make_with(
        &mut self,
        game: GameId,
        signature: &Signature,
        arguments: &[Word],
    ) -> Fallible<Position> {
        if self.compiled.games[game.0 as usize].is_numeric
            && let Some(position) = Position::pack(game, arguments)
        {
            return self
                .check_position(game, signature, arguments)
                .map(|()| position);
        }
        match self.store.find_position(game, signature, arguments)? {
            Ok(position) => Ok(position),
            Err(mark) => {
                self.check_position(game, signature, arguments)?;
                if self.compiled.games[game.0 as usize].requires.is_none() {
                    return self.store.insert_position(mark);
                }
                // The condition may itself have made this position.
                self.store.unstage(mark);
                self.store
                    .find_position(game, signature, arguments)?
                    .or_else(|mark| self.store.insert_position(mark))
            }
        }
    }

    fn check_position(
        &mut self,
        game: GameId,
        signature: &Signature,
        arguments: &[Word],
    ) -> Fallible<()> {
        let compiled = self.compiled.clone();
        let code = &compiled.games[game.0 as usize];
        let typed = &compiled.program.games[game.0 as usize];
        let shown =
            |machine: &Machine| shortened(&machine.store.show_call(signature, arguments), 200);
        if arguments
            .iter()
            .zip(&signature.parameters)
            .any(|(&value, kind)| has_negative(&self.store, value, kind))
        {
            let help = "numbers in a position are never negative: add a guard, such as `if n >= k`";
            return fault(
                format!("the position {} has a negative number", shown(self)),
                help,
            );
        }
        if let Rules::Graph(graph) = &typed.rules {
            self.vertex(code, graph, arguments[0])?;
        }
        let Some((condition, text)) = &code.requires else {
            return Ok(());
        };
        let base = self.frames.slots.len();
        self.frames.slots.extend(arguments);
        if self.in_frame(base, typed.frame, |machine| {
            machine.deeper(|machine| condition.run(machine))
        })? == 0
        {
            return fault(
                format!("{} is not a position", shown(self)),
                format!("`{}` requires `{text}`", signature.name),
            );
        }
        Ok(())
    }

    pub(super) fn vertex(&self, code: &GameCode, graph: &Graph, word: Word) -> Fallible<usize> {
        let name = if graph.numbers.is_some() {
            word.to_string()
        } else {
            self.store.text(word).to_string()
        };
        let vertices = || shortened(&graph.vertices.join(", "), 100);
        code.vertices.get(&name).map_or_else(
            || {
                fault(
                    format!("the graph has no vertex `{name}`"),
                    format!("its vertices are {}", vertices()),
                )
            },
            |&at| Ok(at),
        )
    }
}

//! Connects the machine to the solver, in each way of playing.

use crate::base::words::{joined, shortened};
use crate::base::{Diagnostic, Fallible, Limit, Meter, Metered, Stop, cost, fault};
use crate::eval::runtime::{Account, Machine, Path, Play, Sink};
use crate::file::{Basis, TheoremKind};
use crate::solve::{Combine, Expander, Move, Options, Solver, ValueTable};
use crate::typing::Convention;
use crate::value::{N, P, Position, Word};

struct Playing<'a> {
    machine: &'a mut Machine,
    play: Play,
}

impl Expander for Playing<'_> {
    #[inline]
    fn expand(&mut self, position: Position) -> Fallible<Combine> {
        let Playing { machine, play } = self;
        if machine.compiled.program.has_draws {
            match play {
                Play::Acyclic if machine.is_endless(position) => return Ok(Combine::Known(0)),
                Play::Acyclic => drop(machine.ending(position)?),
                Play::Birthday => {}
                Play::Misere => machine.refuse_other_results(position, "misère play")?,
                Play::Definition | Play::Theorems => {
                    machine.refuse_other_results(position, "value")?
                }
            }
        }
        if *play == Play::Theorems
            && machine.may_have_shortcut(position)
            && let Some(combine) = machine.shortcut(position)?
        {
            return Ok(combine);
        }
        if !machine.laws.proved.is_empty()
            && let Some(value) = machine.value_by_law(position, *play)?
        {
            return Ok(Combine::Known(value));
        }
        if let Some(combine) = machine.send_options_to_solver(position, *play)? {
            return Ok(combine);
        }
        Ok(match play {
            Play::Definition | Play::Theorems => Combine::Mex,
            Play::Misere => Combine::MisereMex,
            Play::Birthday | Play::Acyclic => Combine::Height,
        })
    }

    #[inline]
    fn parts(&mut self) -> (&mut Solver, &mut ValueTable, &mut Meter) {
        let machine = &mut *self.machine;
        (
            &mut machine.solving.solver,
            &mut machine.solving.tables[self.play as usize],
            &mut machine.store.meter,
        )
    }

    fn is_sized_by_word(&self, position: Position) -> bool {
        position.is_packed() && self.machine.pairs.summands(position).is_none()
    }

    fn cycle(&mut self, names: &[Position]) -> Box<Stop> {
        const MOST_SHOWN: usize = 12;
        let written = names.iter().map(|&name| self.machine.as_written(name));
        let positions: Vec<Position> = match written.collect() {
            Ok(positions) => positions,
            Err(stop) => return stop,
        };
        let show =
            |position: &Position| shortened(&self.machine.store.show_position(*position), 100);
        let skipped = (positions.len() > MOST_SHOWN)
            .then(|| format!("… ({} more)", positions.len() - MOST_SHOWN));
        let cycle = positions
            .iter()
            .take(MOST_SHOWN)
            .map(show)
            .chain(skipped)
            .chain(positions.first().map(show));
        let message = format!("the game has a cycle: {}", joined(cycle, " -> "));
        let help = if positions
            .iter()
            .any(|&position| self.machine.is_endless(position))
        {
            "a play that may never end has no length and no misère value; ask for an outcome"
        } else {
            "every play must end: add a guard to one of these moves, or give the game `endless: draw`"
        };
        Box::new(Stop::Fault(Diagnostic::new(message).help(help)))
    }
}

impl Machine {
    /// If some options lie on lines and all the others are solved, the value is known at once.
    #[inline]
    fn send_options_to_solver(
        &mut self,
        position: Position,
        play: Play,
    ) -> Fallible<Option<Combine>> {
        let Options { moves, values } = &self.solving.solver.options;
        let starts = (moves.len(), values.len());
        let scratch = self.store.scratch_mark();
        let lines = self.kernels.lines.mark();
        let start = self.store.meter.work();
        let sent = match self.pairs.summands(position) {
            Some(pair) => self.send_pair_options(pair, play),
            None => self.send_options(position, Sink::Solver(play)),
        };
        self.store.free_scratch(scratch);
        self.auditing
            .allowance(Path::Rules)
            .earn(cost::SOLVE_POSITION);
        let is_audited = self.credit(Path::Rules, start, Account::Samples);
        let has_lines = self.kernels.lines.mark() != lines;
        if !has_lines && !is_audited {
            return sent.map(|_| None);
        }
        let given = is_audited.then(|| self.options_given(lines, starts));
        let value = sent.and_then(|_| self.mex_with_lines(lines, starts, play));
        self.kernels.lines.release(lines);
        if let (Some(given), Ok(value)) = (given, &value) {
            self.audit_options(position, play, given, *value)?;
        }
        // The windows will have moved by the time that the other options are solved.
        Ok(value?
            .map(Combine::Known)
            .or(has_lines.then_some(Combine::Again)))
    }

    /// The moves and the values that the solver has been given for one position.
    #[cold]
    fn options_given(
        &self,
        lines: usize,
        (first_move, first_value): (usize, usize),
    ) -> (Vec<Move>, Vec<u64>) {
        let Options { moves, values } = &self.solving.solver.options;
        let values = values[first_value..].iter().copied();
        let values = values.chain(self.kernels.lines.values(lines));
        (moves[first_move..].to_vec(), values.collect())
    }

    fn mex_with_lines(
        &mut self,
        lines: usize,
        (first_move, first_value): (usize, usize),
        play: Play,
    ) -> Fallible<Option<u64>> {
        if self.kernels.lines.mark() == lines {
            return Ok(None);
        }
        let table = &self.solving.tables[play as usize];
        let Options { moves, values } = &mut self.solving.solver.options;
        let value_of = |&Move(first, second): &Move| {
            Some(table.value(first)? ^ second.map_or(Some(0), |part| table.value(part))?)
        };
        while let Some(value) = moves[first_move..].last().and_then(value_of) {
            self.store.meter.spend(cost::SOLVE_OPTION)?;
            self.store.meter.push(values, value)?;
            moves.pop();
        }
        if moves.len() == first_move {
            return Ok(Some(
                self.kernels.lines.mex(lines, values.drain(first_value..)),
            ));
        }
        Ok(None)
    }

    pub(super) fn play(&self, convention: Convention) -> Play {
        match (convention, self.basis()) {
            (Convention::Misere, _) => Play::Misere,
            (Convention::Normal, Basis::Definition) => Play::Definition,
            (Convention::Normal, Basis::Theorems) => Play::Theorems,
        }
    }

    #[inline]
    pub fn value(&mut self, position: Position, convention: Convention) -> Fallible<u64> {
        if self.may_use_laws() {
            return self.value_with_laws(position, convention);
        }
        self.searched_value(position, convention)
    }

    pub(super) fn remembered_value(
        &self,
        position: Position,
        convention: Convention,
    ) -> Option<u64> {
        self.solving.tables[self.play(convention) as usize].value(position)
    }

    /// It has no lemma proved, but uses the laws of those that are.
    pub(super) fn searched_value(
        &mut self,
        position: Position,
        convention: Convention,
    ) -> Fallible<u64> {
        if self.may_draw(position) {
            return self.value_with_draws(position, convention);
        }
        if convention == Convention::Misere
            && self.basis() == Basis::Theorems
            && let Some(nim) = self.as_one_nim(&self.store.parts(position))?
            && let Some(value) = self.by_audited_theorem(nim, TheoremKind::MisereGrundy)?
        {
            return Ok(value as u64);
        }
        self.solve(position, self.play(convention))
    }

    fn value_with_draws(&mut self, position: Position, convention: Convention) -> Fallible<u64> {
        let lacks = if convention == Convention::Misere {
            "misère play"
        } else {
            "value"
        };
        self.refuse_other_results(position, lacks)?;
        if convention == Convention::Misere {
            return self.solve(position, Play::Misere);
        }
        let Some(value) = self.generalised_value(position)? else {
            let message = format!(
                "{} has no finite value",
                shortened(&self.store.show_position(position), 200)
            );
            return fault(
                message,
                "play from it may go on for ever; ask for its `outcome`",
            );
        };
        Ok(value.into())
    }

    /// The outcome by a theorem that gives no value.
    pub fn is_p_by_theorem(
        &mut self,
        position: Position,
        convention: Convention,
    ) -> Fallible<Option<bool>> {
        if convention == Convention::Misere {
            return Ok(None);
        }
        Ok(self
            .by_audited_theorem(position, TheoremKind::IsP)?
            .map(|truth| truth != 0))
    }

    #[inline]
    pub fn outcome(&mut self, position: Position, convention: Convention) -> Fallible<Word> {
        if self.may_use_laws() {
            return self.outcome_with_laws(position, convention);
        }
        self.searched_outcome(position, convention)
    }

    pub(super) fn searched_outcome(
        &mut self,
        position: Position,
        convention: Convention,
    ) -> Fallible<Word> {
        if self.may_draw(position) {
            return self.outcome_with_draws(position, convention);
        } else if convention == Convention::Normal && self.ends_suddenly(position) {
            return self.outcome_of_sudden_end(position);
        }
        let is_p = match self.is_p_by_theorem(position, convention)? {
            Some(is_p) => is_p,
            None => self.searched_value(position, convention)? == 0,
        };
        Ok(if is_p { P } else { N })
    }

    /// The value of the sum of two or more staged summands, which is never made in its written order.
    pub(super) fn staged_sum_value(
        &mut self,
        mark: usize,
        convention: Convention,
    ) -> Fallible<u64> {
        let play = self.play(convention);
        if play == Play::Misere && self.basis() == Basis::Theorems {
            let sum = self.store.finish_sum(mark)?;
            return self.value(sum, convention);
        }
        let Move(first, rest) = self.sum_as_move(mark, play)?;
        Ok(self.solve_sorted(first, play)?
            ^ rest.map_or(Ok(0), |rest| self.solve_sorted(rest, play))?)
    }

    pub(super) fn solve(&mut self, mut position: Position, play: Play) -> Fallible<u64> {
        if play != Play::Theorems && position.is_sum() {
            let mark = self.store.stage_mark();
            self.store.stage_summands(position)?;
            position = self.sum_as_move(mark, play)?.0;
        }
        self.solve_sorted(position, play)
    }

    fn solve_sorted(&mut self, position: Position, play: Play) -> Fallible<u64> {
        self.store.meter.spend(cost::ASK_VALUE)?;
        // Kernels are asked directly, so that a million heaps leave nothing in the solver's table.
        if play == Play::Theorems
            && self.may_have_shortcut(position)
            && let Some(value) = self.known_value(position)?
        {
            return Ok(value);
        }
        if let Some(value) = self.solving.tables[play as usize].value(position) {
            return Ok(value);
        }
        if self.auditing.is_running() {
            // What an audit solved would be remembered, without the assumptions that it rests on.
            return Err(Limit::Effort.into());
        }
        self.deeper(|machine| {
            // A packed position has only numbers, and so no board.
            if !position.is_packed()
                && let Some(value) = machine.solve_as_board(position, play)?
            {
                return Ok(value);
            }
            let start = machine.store.meter.work();
            let value = Solver::solve(&mut Playing { machine, play }, position)?;
            if play.gives_values() && machine.credit(Path::Solver, start, Account::Asked) {
                machine.audit_value(Path::Solver, position, play, value)?;
            }
            Ok(value)
        })
    }
}

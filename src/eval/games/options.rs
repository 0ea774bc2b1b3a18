//! Runs move rules, and sends the options where they are wanted.

use crate::base::words::shortened;
use crate::base::{Fallible, Metered, Span, Stop, cost};
use crate::eval::runtime::{Assumption, Compiled, ForeignRules, GameCode, Machine, Play, Sink};
use crate::file::Graph;
use crate::solve::Move;
use crate::typing::Rules;
use crate::value::{GameId, Position, Shape, Store, Word};

impl Machine {
    /// Sends every option of a position to `sink`. False if the sink stopped it.
    #[inline]
    pub(super) fn send_options(&mut self, position: Position, sink: Sink) -> Fallible<bool> {
        let outer = std::mem::replace(&mut self.solving.sink, sink);
        let finished = match self.store.shape(position) {
            Shape::Game(game) => self.run_rules(&self.compiled.clone(), game, position),
            Shape::Options => self.offer_each(self.store.members(position), Machine::offer),
            Shape::Sum => self.deeper(|machine| machine.send_sum_options(position)),
            Shape::Unordered => {
                self.listed_options(self.store.inside(position))
                    .and_then(|options| {
                        self.offer_each(options, |machine, option| {
                            machine
                                .unordered(option)
                                .and_then(|sorted| machine.offer(sorted))
                        })
                    })
            }
        };
        self.solving.sink = outer;
        finished
    }

    #[inline]
    fn offer_each(
        &mut self,
        options: Word,
        offer: impl Fn(&mut Machine, Position) -> Fallible<bool>,
    ) -> Fallible<bool> {
        self.store
            .meter
            .spend(cost::OFFER * Store::len(options) as u64)?;
        for index in 0..Store::len(options) {
            if !offer(self, Position(self.store.items(options)[index]))? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The options as the rules give them, repeats and all.
    #[inline]
    pub(super) fn listed_options(&mut self, position: Position) -> Fallible<Word> {
        if self.store.shape(position) == Shape::Options {
            return Ok(self.store.members(position));
        }
        let mark = self.store.stage_mark();
        self.send_options(position, Sink::Stage)?;
        self.store.finish_list(mark)
    }

    /// Dropping empty heaps must not turn a sum that has no meaning into a game alone.
    pub(super) fn unordered(&mut self, position: Position) -> Fallible<Position> {
        let sorted = self.store.unordered(position)?;
        if self.compiled.program.has_draws
            && position.is_sum()
            && !self.store.inside(sorted).is_sum()
        {
            self.refuse_other_results(position, "sums")?;
        }
        Ok(sorted)
    }

    fn send_sum_options(&mut self, sum: Position) -> Fallible<bool> {
        let parts = self.store.members(sum);
        let count = Store::len(parts);
        if self.compiled.program.has_draws {
            self.store
                .items(parts)
                .iter()
                .try_for_each(|&part| self.refuse_other_results(Position(part), "sums"))?;
        }
        for index in 0..count {
            let part = Position(self.store.items(parts)[index]);
            if self.solving.sink == Sink::Probe {
                if self.is_terminal(part)? {
                    continue;
                }
                return Ok(false);
            }
            // The solver sorts summands, so a move in an equal part gives nothing new.
            if matches!(self.solving.sink, Sink::Solver(_))
                && index > 0
                && self.store.items(parts)[index - 1] == part.0
            {
                continue;
            }
            let options = self.listed_options(part)?;
            let goes_on = self.offer_each(options, |machine, option| {
                let mark = machine.store.stage_mark();
                machine.store.stage_items(Store::part(parts, 0, index))?;
                machine.store.stage_summands(option)?;
                machine
                    .store
                    .stage_items(Store::part(parts, index + 1, count - index - 1))?;
                machine.offer_sum(mark)
            })?;
            if !goes_on {
                return Ok(false);
            }
        }
        Ok(true)
    }

    #[inline]
    fn run_rules(
        &mut self,
        compiled: &Compiled,
        game: GameId,
        position: Position,
    ) -> Fallible<bool> {
        let code = &compiled.games[game.0 as usize];
        let targets = match &compiled.program.games[game.0 as usize].rules {
            Rules::Moves(_) => {
                return self
                    .at_position(game, position, |machine| machine.run_each(code, position));
            }
            Rules::Graph(graph) => self.successors(code, graph, position)?,
            Rules::Foreign(index) => self.foreign_options(&compiled.foreign[*index], position)?,
        };
        self.offer_targets(game, targets)
    }

    #[inline]
    fn run_each(&mut self, code: &GameCode, position: Position) -> Fallible<bool> {
        if code.rules.len() > cost::FREE_RULES {
            self.store
                .meter
                .spend(cost::RULE * code.rules.len() as u64)?;
        }
        for (rule, span) in &code.rules {
            let goes_on = rule(self).map_err(|stop| self.in_move_from(position, span, stop))?;
            if !goes_on {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The vertices that a move leads to, as numbers or as names.
    fn successors(
        &mut self,
        code: &GameCode,
        graph: &Graph,
        position: Position,
    ) -> Fallible<Vec<Word>> {
        let vertex = self.vertex(code, graph, self.store.argument(position, 0))?;
        let label = |&target: &usize| match &graph.numbers {
            Some(numbers) => Ok(numbers[target]),
            None => self.store.intern_text(&graph.vertices[target]),
        };
        graph.successors[vertex].iter().map(label).collect()
    }

    fn foreign_options(&mut self, rules: &ForeignRules, position: Position) -> Fallible<Vec<Word>> {
        let options = rules(self.store.items(self.store.argument(position, 0)));
        options
            .into_iter()
            .map(|option| self.store.list(option))
            .collect()
    }

    /// Offers the positions of a game of one parameter that have these arguments.
    fn offer_targets(&mut self, game: GameId, targets: Vec<Word>) -> Fallible<bool> {
        self.store
            .meter
            .spend(cost::LISTED_MOVE * targets.len() as u64)?;
        let options: Vec<Word> = targets
            .into_iter()
            .map(|target| Ok(self.make(game, &[target])?.0))
            .collect::<Fallible<_>>()?;
        let options = self.store.list(options)?;
        self.offer_each(options, Machine::offer)
    }

    #[cold]
    fn in_move_from(&self, position: Position, rule: &Span, mut stop: Box<Stop>) -> Box<Stop> {
        const CONTEXT: &str = ", in a move from ";
        if let Stop::Fault(diagnostic) | Stop::Overflow(diagnostic) = &mut *stop
            && !diagnostic.message.contains(CONTEXT)
        {
            let from = shortened(&self.store.show_position(position), 200);
            diagnostic.message += &format!(
                "{CONTEXT}{from} by the rule `{}`",
                shortened(&rule.text(), 100)
            );
        }
        stop.at(rule)
    }

    #[inline(always)]
    pub(super) fn offer(&mut self, option: Position) -> Fallible<bool> {
        match self.solving.sink {
            Sink::Probe => return Ok(false),
            Sink::Stage => self.store.stage(option.0)?,
            Sink::Search(cutoff) => return self.offer_to_search(option, cutoff),
            Sink::Solver(_) | Sink::Audit(_) if option.is_sum() => {
                return self.offer_summands(option);
            }
            Sink::Audit(_) => self.offer_to_audit(Move(option, None))?,
            Sink::Solver(_) => self
                .store
                .meter
                .push(&mut self.solving.solver.options.moves, Move(option, None))?,
        }
        Ok(true)
    }

    #[inline(never)]
    fn offer_to_audit(&mut self, option: Move) -> Fallible<()> {
        self.store.meter.spend(cost::AUDIT_OPTION)?;
        self.store.meter.push(&mut self.auditing.options, option)
    }

    fn offer_summands(&mut self, sum: Position) -> Fallible<bool> {
        let mark = self.store.stage_mark();
        self.store.stage_summands(sum)?;
        self.offer_sum(mark)
    }

    /// Offers the sum of the summands staged since `mark`.
    #[inline]
    pub(super) fn offer_sum(&mut self, mark: usize) -> Fallible<bool> {
        let (Sink::Solver(play) | Sink::Audit(play)) = self.solving.sink else {
            let sum = self.store.finish_sum(mark)?;
            return self.offer(sum);
        };
        let option = self.sum_as_move(mark, play)?;
        if matches!(self.solving.sink, Sink::Audit(_)) {
            return self.offer_to_audit(option).map(|()| true);
        }
        self.store
            .meter
            .push(&mut self.solving.solver.options.moves, option)
            .map(|()| true)
    }

    /// The staged summands in the form that the solver remembers.
    #[inline]
    pub(super) fn sum_as_move(&mut self, mark: usize, play: Play) -> Fallible<Move> {
        if play == Play::Theorems {
            self.assumptions.insert(Assumption::SumTheorem);
            let first = Position(self.store.staged(mark)[0]);
            let rest = self.store.finish_sorted_sum(mark + 1)?;
            self.store.unstage(mark);
            return Ok(Move(first, Some(rest)));
        }
        // Sorting the summands and dropping finished ones leaves the game graph as it is, unless one is won or drawn.
        if self.compiled.program.has_draws {
            for &part in self.store.staged(mark) {
                self.refuse_other_results(Position(part), "sums")?;
            }
        }
        let mut index = 0;
        while let Some(&part) = self.store.staged(mark).get(index) {
            if self.is_terminal(Position(part))? {
                self.store.unstage_one(mark + index)
            } else {
                index += 1
            }
        }
        if let [one, other] = *self.store.staged(mark)
            && let Some(pair) = self.pair(Position(one), Position(other))?
        {
            self.store.unstage(mark);
            return Ok(Move(pair, None));
        }
        Ok(Move(self.store.finish_sorted_sum(mark)?, None))
    }

    #[inline(always)]
    pub fn is_terminal(&mut self, position: Position) -> Fallible<bool> {
        self.store.meter.spend(cost::ASK_TERMINAL)?;
        if position.is_options() {
            return Ok(Store::len(self.store.members(position)) == 0);
        }
        self.probe_for_moves(position)
    }

    fn probe_for_moves(&mut self, position: Position) -> Fallible<bool> {
        if let Some(&known) = self.solving.terminal.get(&position) {
            return Ok(known);
        }
        self.store.meter.spend(cost::PROBE_TERMINAL)?;
        let is_terminal = self.deeper(|machine| machine.send_options(position, Sink::Probe))?;
        self.store.meter.before_insert(
            self.solving.terminal.len(),
            self.solving.terminal.capacity(),
            size_of::<(Position, bool)>(),
        )?;
        self.solving.terminal.insert(position, is_terminal);
        Ok(is_terminal)
    }
}

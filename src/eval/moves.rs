//! Makes positions, and runs move rules.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::compile::{Code, Compiler, weight};
use super::loops::{Manner, Step};
use super::machine::{Compiled, Machine};
use super::play::Play;
use crate::base::Metered;
use crate::base::words::shortened;
use crate::base::{Fallible, Span, Stop, fault};
use crate::file::Graph;
use crate::solve::Move;
use crate::typing::{Clause, Expr, Game, GameOp, Kind, Loop, Op, Rules};
use crate::value::{GameId, Position, Shape, Signature, Store, Type, Word};

/// Where the options that rules produce go.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sink {
    Stage,
    /// Nowhere: the rules stop at their first option.
    Probe,
    Solver(Play),
}

pub(super) struct GameCode {
    requires: Option<(Code, String)>,
    rules: Vec<(Step, Span)>,
    is_numeric: bool,
    /// Each vertex's index, by its name or its number in decimal.
    vertices: FxHashMap<String, usize>,
}

/// The summands of a rule's result, as it is written.
pub(super) fn summands(expr: &Expr) -> Vec<&Expr> {
    match &expr.kind {
        Kind::Op(Op::Game(GameOp::Add), operands) => operands.iter().flat_map(summands).collect(),
        _ => vec![expr],
    }
}

impl Compiler<'_> {
    pub fn game(&mut self, game: &Game, signature: &Signature) -> GameCode {
        let rules = if let Rules::Moves(rules) = &game.rules { &rules[..] } else { &[] };
        let vertices = if let Rules::Graph(graph) = &game.rules { &graph.vertices[..] } else { &[] };
        GameCode {
            requires: game.requires.as_ref().map(|condition| (self.charged(condition), condition.span.text())),
            rules: rules.iter().map(|(rule, span)| (self.rule(rule), span.clone())).collect(),
            is_numeric: signature.is_numeric(),
            vertices: vertices.iter().cloned().zip(0..).collect(),
        }
    }

    fn rule(&mut self, rule: &Loop) -> Step {
        let work = 5 + weight(&rule.element);
        let last_loop = rule.clauses.iter().rposition(|clause| matches!(clause, Clause::For(..))).unwrap_or(0);
        let (outer, inner) = rule.clauses.split_at(last_loop);
        let step = self.list_loop(inner, &rule.element).unwrap_or_else(|| {
            let emit = self.emit(&rule.element);
            let one_by_one = self.clauses(inner, emit, work, Manner::OF_RULES);
            self.batched(inner, &rule.element, one_by_one)
        });
        let has_loop = matches!(inner.first(), Some(Clause::For(..)));
        self.clauses(outer, step, if has_loop { 15 } else { work }, Manner::OF_RULES)
    }

    /// Hands the rule's result to the sink. A sum is not interned if the sink has no need of it.
    pub fn emit(&mut self, element: &Expr) -> Step {
        let parts: Vec<Code> = summands(element).into_iter().map(|part| self.expr(part)).collect();
        Box::new(move |machine| {
            if let [only] = &parts[..] {
                let option = only.run(machine)?;
                return machine.offer(Position(option));
            }
            let mark = machine.stage_parts(&parts)?;
            machine.offer_sum(mark)
        })
    }

    pub fn make(&mut self, game: GameId, arguments: &[Expr], span: Span) -> Code {
        let (arguments, signature) = (self.each(arguments), self.program.signatures[game.0 as usize].clone());
        let rules = &self.program.games[game.0 as usize];
        let needs_no_check =
            signature.is_numeric() && rules.requires.is_none() && matches!(rules.rules, Rules::Moves(_));
        Code::new(move |machine| {
            let (mut few, mut many) = ([0; 4], Vec::new());
            if arguments.len() > few.len() {
                many.resize(arguments.len(), 0);
            }
            let words = few.get_mut(..arguments.len()).unwrap_or(&mut many);
            for (word, argument) in words.iter_mut().zip(&arguments) {
                *word = argument.run(machine)?;
            }
            match if needs_no_check { Position::pack(game, words) } else { None } {
                Some(position) => Ok(position.0),
                None => {
                    machine.make_with(game, &signature, words).map(|position| position.0).map_err(|stop| stop.at(&span))
                }
            }
        })
    }
}

fn has_negative(store: &Store, value: Word, kind: &Type) -> bool {
    match kind.item() {
        Some(item) => store.items(value).iter().any(|&each| has_negative(store, each, item)),
        None => *kind == Type::Number && value < 0,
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

    pub fn make(&mut self, game: GameId, arguments: &[Word]) -> Fallible<Position> {
        let compiled = self.compiled.clone();
        self.make_with(game, &compiled.program.signatures[game.0 as usize], arguments)
    }

    /// A position that has a record was checked when it was first made.
    #[inline]
    fn make_with(&mut self, game: GameId, signature: &Signature, arguments: &[Word]) -> Fallible<Position> {
        if self.compiled.games[game.0 as usize].is_numeric
            && let Some(position) = Position::pack(game, arguments)
        {
            return self.check_position(game, signature, arguments).map(|()| position);
        }
        match self.store.find_position(game, signature, arguments)? {
            Ok(position) => Ok(position),
            Err(mark) => {
                self.check_position(game, signature, arguments)?;
                // The condition may itself have made this position.
                self.store.unstage(mark);
                self.store.find_position(game, signature, arguments)?.or_else(|mark| self.store.insert_position(mark))
            }
        }
    }

    fn check_position(&mut self, game: GameId, signature: &Signature, arguments: &[Word]) -> Fallible<()> {
        let compiled = self.compiled.clone();
        let (code, typed) = (&compiled.games[game.0 as usize], &compiled.program.games[game.0 as usize]);
        let shown = |machine: &Machine| shortened(&machine.store.show_call(signature, arguments), 200);
        if arguments.iter().zip(&signature.parameters).any(|(&value, kind)| has_negative(&self.store, value, kind)) {
            let help = "numbers in a position are never negative: add a guard, such as `if n >= k`";
            return fault(format!("the position {} has a negative number", shown(self)), help);
        }
        if let Rules::Graph(graph) = &typed.rules {
            self.vertex(code, graph, arguments[0])?;
        }
        let Some((condition, text)) = &code.requires else { return Ok(()) };
        let base = self.slots.len();
        self.slots.extend(arguments);
        if self.in_frame(base, typed.frame, |machine| machine.deeper(|machine| condition.run(machine)))? == 0 {
            return fault(
                format!("{} is not a position", shown(self)),
                format!("`{}` requires `{text}`", signature.name),
            );
        }
        Ok(())
    }

    fn vertex(&self, code: &GameCode, graph: &Graph, word: Word) -> Fallible<usize> {
        let name = if graph.numbers.is_some() { word.to_string() } else { self.store.text(word).to_string() };
        let vertices = || shortened(&graph.vertices.join(", "), 100);
        code.vertices.get(&name).map_or_else(
            || fault(format!("the graph has no vertex `{name}`"), format!("its vertices are {}", vertices())),
            |&at| Ok(at),
        )
    }

    /// Sends every option of a position to `sink`. False if the sink stopped it.
    #[inline]
    pub(super) fn send_options(&mut self, position: Position, sink: Sink) -> Fallible<bool> {
        let outer = std::mem::replace(&mut self.sink, sink);
        let finished = match self.store.shape(position) {
            Shape::Game(game) => self.run_rules(&self.compiled.clone(), game, position),
            Shape::Options => self.offer_each(self.store.members(position), Machine::offer),
            Shape::Sum => self.deeper(|machine| machine.send_sum_options(position)),
            Shape::Unordered => self.listed_options(self.store.inside(position)).and_then(|options| {
                self.offer_each(options, |machine, option| {
                    machine.store.unordered(option).and_then(|sorted| machine.offer(sorted))
                })
            }),
        };
        self.sink = outer;
        finished
    }

    #[inline]
    fn offer_each(
        &mut self,
        options: Word,
        offer: impl Fn(&mut Machine, Position) -> Fallible<bool>,
    ) -> Fallible<bool> {
        self.store.meter.spend(4 * Store::len(options) as u64)?;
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

    fn send_sum_options(&mut self, sum: Position) -> Fallible<bool> {
        let parts = self.store.members(sum);
        let count = Store::len(parts);
        for index in 0..count {
            let part = Position(self.store.items(parts)[index]);
            if self.sink == Sink::Probe {
                if self.is_terminal(part)? {
                    continue;
                }
                return Ok(false);
            }
            // The solver sorts summands, so a move in an equal part gives nothing new.
            if matches!(self.sink, Sink::Solver(_)) && index > 0 && self.store.items(parts)[index - 1] == part.0 {
                continue;
            }
            let options = self.listed_options(part)?;
            let is_pair = count == 2 && matches!(self.sink, Sink::Solver(play) if play != Play::Theorems);
            let other = Position(self.store.items(parts)[count - 1 - index]);
            self.offer_each(options, |machine, option| {
                if is_pair && !option.is_sum() {
                    return machine.offer_pair(other, option);
                }
                let mark = machine.store.stage_mark();
                machine.store.stage_items(Store::part(parts, 0, index))?;
                machine.store.stage_summands(option)?;
                machine.store.stage_items(Store::part(parts, index + 1, count - index - 1))?;
                machine.offer_sum(mark)
            })?;
        }
        Ok(true)
    }

    fn run_rules(&mut self, compiled: &Rc<Compiled>, game: GameId, position: Position) -> Fallible<bool> {
        let (code, typed) = (&compiled.games[game.0 as usize], &compiled.program.games[game.0 as usize]);
        let mut targets = Vec::new();
        match &typed.rules {
            Rules::Graph(graph) => {
                for &target in &graph.successors[self.vertex(code, graph, self.store.argument(position, 0))?] {
                    let name = &graph.vertices[target];
                    targets.push(
                        graph
                            .numbers
                            .as_ref()
                            .map_or_else(|| self.store.intern_text(name), |numbers| Ok(numbers[target]))?,
                    );
                }
            }
            Rules::Foreign(index) => {
                for option in compiled.foreign[*index](self.store.items(self.store.argument(position, 0))) {
                    targets.push(self.store.list(option)?);
                }
            }
            Rules::Moves(_) => {
                let base = self.slots.len();
                for index in 0..self.store.signature(game).parameters.len() {
                    self.slots.push(self.store.argument(position, index));
                }
                return self.in_frame(base, typed.frame, |machine| {
                    for (rule, span) in &code.rules {
                        if !rule(machine).map_err(|stop| machine.in_move_from(position, span, stop))? {
                            return Ok(false);
                        }
                    }
                    Ok(true)
                });
            }
        }
        self.store.meter.spend(100 * targets.len() as u64)?;
        let options: Vec<Word> =
            targets.into_iter().map(|target| Ok(self.make(game, &[target])?.0)).collect::<Fallible<_>>()?;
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
            diagnostic.message += &format!("{CONTEXT}{from} by the rule `{}`", shortened(&rule.text(), 100));
        }
        stop.at(rule)
    }

    #[inline(always)]
    pub(super) fn offer(&mut self, option: Position) -> Fallible<bool> {
        match self.sink {
            Sink::Probe => return Ok(false),
            Sink::Stage => self.store.stage(option.0)?,
            Sink::Solver(_) if option.is_sum() => return self.offer_summands(option),
            Sink::Solver(_) => self.store.meter.push(&mut self.solver.options.moves, Move(option, None))?,
        }
        Ok(true)
    }

    fn offer_summands(&mut self, sum: Position) -> Fallible<bool> {
        let mark = self.store.stage_mark();
        self.store.stage_summands(sum)?;
        self.offer_sum(mark)
    }

    /// What `offer_sum` does for the solver, quicker for the commonest sum. `unfinished` has a move.
    #[inline]
    fn offer_pair(&mut self, unfinished: Position, option: Position) -> Fallible<bool> {
        let sum = if self.is_terminal(option)? {
            unfinished
        } else {
            self.store.pair(unfinished.min(option), unfinished.max(option))?
        };
        self.store.meter.push(&mut self.solver.options.moves, Move(sum, None)).map(|()| true)
    }

    /// Offers the sum of the summands staged since `mark`.
    #[inline]
    fn offer_sum(&mut self, mark: usize) -> Fallible<bool> {
        let Sink::Solver(play) = self.sink else {
            let sum = self.store.finish_sum(mark)?;
            return self.offer(sum);
        };
        let option = self.sum_as_move(mark, play)?;
        self.store.meter.push(&mut self.solver.options.moves, option).map(|()| true)
    }
}

//! What must hold at one position, by the rules as they are plainly interpreted.

use std::collections::BTreeSet;

use crate::base::{Fallible, Metered, cost};
use crate::eval::runtime::{Account, Machine, Path, Play, Sink};
use crate::file::TheoremKind;
use crate::solve::{Bounds, Label, Move, mex};
use crate::typing::Convention;
use crate::value::{D, N, P, Position, Shape, Store, Word};

/// A position's options, as far as the solver can tell them apart.
#[derive(Default, PartialEq)]
struct Offered {
    values: BTreeSet<u64>,
    unsolved: BTreeSet<(Position, Option<Position>)>,
}

fn value_by_mex(values: &[u64], play: Play) -> u64 {
    if play == Play::Misere && values.is_empty() {
        return 1;
    }
    mex(values.iter().copied(), &mut Vec::new())
}

fn parts_of(moves: &[Move]) -> Vec<Position> {
    let parts = |&Move(first, rest): &Move| [Some(first), rest];
    moves.iter().flat_map(parts).flatten().collect()
}

/// The label that follows from those of all the options.
fn label_by_options(options: &[Label]) -> Label {
    let remotenesses = |outcome: Word| {
        let alike = options.iter().filter(move |label| label.outcome == outcome);
        alike.map(|label| label.remoteness + 1)
    };
    let (outcome, remoteness) = match remotenesses(P).min() {
        Some(quickest) => (N, quickest),
        None if remotenesses(D).next().is_some() => (D, 0),
        None => (P, remotenesses(N).max().unwrap_or(0)),
    };
    Label {
        outcome,
        remoteness,
    }
}

impl Machine {
    /// The options, in the form that the solver remembers.
    pub(in crate::eval::games) fn interpreted_options(
        &mut self,
        position: Position,
        play: Play,
    ) -> Fallible<Vec<Move>> {
        self.store.meter.spend(cost::AUDIT_POSITION)?;
        self.auditing.options.clear();
        let written = self.as_written(position)?;
        match self.deeper(|machine| machine.send_options(written, Sink::Audit(play))) {
            Ok(_) => Ok(self.auditing.options.clone()),
            Err(stop) if stop.limit().is_some() => Err(stop),
            Err(stop) if self.auditing.path.is_some_and(Path::runs_every_rule) => {
                let fault = stop.into_diagnostic().message;
                self.mismatch(position, &format!("it missed a fault: {fault}"))
            }
            Err(stop) => Err(stop),
        }
    }

    /// The options as they are written, with their summands in the solver's order.
    fn sorted_options(&mut self, position: Position) -> Fallible<Vec<Position>> {
        let listed = self.deeper(|machine| machine.listed_options(position))?;
        let work = cost::AUDIT_POSITION + cost::AUDIT_OPTION * Store::len(listed) as u64;
        self.store.meter.spend(work)?;
        let options = self.store.items(listed).to_vec();
        let sorted = |option: Word| self.with_sorted_summands(Position(option));
        options.into_iter().map(sorted).collect()
    }

    /// The value, if it can be had without a search.
    fn solved_value(&mut self, position: Position, play: Play) -> Fallible<Option<u64>> {
        let remembered = self.solving.tables[play as usize].value(position);
        if remembered.is_some() || play != Play::Theorems || !self.may_have_shortcut(position) {
            return Ok(remembered);
        }
        if let Some(value) = self.value_at_hand(position)? {
            return Ok(Some(value));
        }
        if position.is_options() {
            return Ok(self.is_terminal(position)?.then_some(0));
        }
        let Some(parts) = self.parts_of_equal_worth(position)? else {
            return Ok(None);
        };
        let mut sum = 0;
        for part in parts {
            let Some(value) = self.solved_value(part, play)? else {
                return Ok(None);
            };
            sum ^= value;
        }
        Ok(Some(sum))
    }

    fn solved_move(&mut self, Move(first, rest): Move, play: Play) -> Fallible<Option<u64>> {
        let first = self.solved_value(first, play)?;
        let rest = rest.map_or(Ok(Some(0)), |rest| self.solved_value(rest, play))?;
        Ok(first.zip(rest).map(|(first, rest)| first ^ rest))
    }

    fn offered(&mut self, moves: &[Move], play: Play) -> Fallible<Offered> {
        let mut offered = Offered::default();
        for &option in moves {
            self.store.meter.spend(cost::AUDIT_OPTION)?;
            match self.solved_move(option, play)? {
                Some(value) => offered.values.insert(value),
                None => offered.unsolved.insert((option.0, option.1)),
            };
        }
        Ok(offered)
    }

    /// The solver was given `moves`, and the `values` of the other options. Lines may have given it the `result` too.
    #[cold]
    pub(in crate::eval::games) fn audit_options(
        &mut self,
        position: Position,
        play: Play,
        (moves, values): (Vec<Move>, Vec<u64>),
        result: Option<u64>,
    ) -> Fallible<()> {
        let compare = |machine: &mut Machine| {
            let interpreted = machine.interpreted_options(position, play)?;
            let expected = machine.offered(&interpreted, play)?;
            let mut given = machine.offered(&moves, play)?;
            given.values.extend(values);
            if given != expected {
                machine.mismatch(position, "it gives other options");
            }
            if let Some(value) = result {
                let values = Vec::from_iter(expected.values);
                machine.check_mex(position, play, value, &values);
            }
            Ok(())
        };
        self.audit(Path::Rules, Account::Samples, compare).map(drop)
    }

    pub(in crate::eval::games) fn check_mex(
        &self,
        position: Position,
        play: Play,
        value: u64,
        of_options: &[u64],
    ) {
        let expected = value_by_mex(of_options, play);
        if value != expected {
            let what = format!("it gives the value {value}, but the options give {expected}");
            self.mismatch(position, &what);
        }
    }

    /// A position with `wins` or `draws` in it has only an outcome, and that only if it stands alone.
    fn check_last_move_decides(&self, position: Position) {
        // This does not call the walk in `endings.rs`, which it is here to check.
        let mut waiting = self.named_by(position);
        while let Some(part) = waiting.pop() {
            match self.store.shape(part) {
                Shape::Sum | Shape::Unordered => waiting.extend(self.store.parts(part)),
                Shape::Options => {}
                Shape::Game(game) => {
                    let endings = &self.compiled.games[game.0 as usize].endings;
                    if endings.has_other_results() {
                        self.mismatch(position, "it passes over `wins` or `draws`");
                    }
                }
            }
        }
    }

    fn check_value(
        &mut self,
        position: Position,
        play: Play,
        value: u64,
    ) -> Fallible<Vec<Position>> {
        self.check_last_move_decides(position);
        let moves = self.interpreted_options(position, play)?;
        let mut values = Vec::with_capacity(moves.len());
        for &option in &moves {
            match self.solved_move(option, play)? {
                Some(value) => values.push(value),
                // A shortcut need not have solved the options.
                None if play == Play::Theorems && self.may_have_shortcut(position) => {
                    return Ok(parts_of(&moves));
                }
                // Nor need a law.
                None if !self.laws.proved.is_empty() => return Ok(parts_of(&moves)),
                None => self.mismatch(position, "it never solved one of the options"),
            }
        }
        self.check_mex(position, play, value, &values);
        Ok(parts_of(&moves))
    }

    /// The value that was asked for, and those on some plays from it, obey the mex rule.
    #[cold]
    pub(in crate::eval::games) fn audit_value(
        &mut self,
        path: Path,
        asked: Position,
        play: Play,
        value: u64,
    ) -> Fallible<()> {
        self.audit_plays(path, asked, &|machine, position| {
            let found = if position == asked {
                Some(value)
            } else {
                machine.solved_value(position, play)?
            };
            found.map_or(Ok(Vec::new()), |value| {
                machine.check_value(position, play, value)
            })
        })
    }

    /// Heaps of all sizes obey the mex rule, and so do those that a period gives beyond them.
    #[cold]
    pub(in crate::eval::games) fn audit_heaps(&mut self, index: usize) -> Fallible<()> {
        let game = &mut self.kernels.heaps[index];
        let computed = game.values.known().len();
        if computed == game.audited
            || !self
                .auditing
                .allowance(Path::Heaps)
                .is_due(Account::Samples)
        {
            return Ok(());
        }
        game.audited = computed;
        let example = game.example;
        let has_period = game.values.period(0, &mut self.store.meter)?.is_some();
        let end = if has_period {
            computed.saturating_mul(2)
        } else {
            computed
        };
        self.audit_sizes(Path::Heaps, end, |machine, heap| match example {
            Some(example) => {
                let position = machine.heap_like(example, heap as Word)?;
                let Some(value) = machine.value_at_hand(position)? else {
                    return Ok(());
                };
                machine
                    .check_value(position, Play::Theorems, value)
                    .map(drop)
            }
            None => machine.check_heap_of_code(index, heap),
        })
    }

    /// `period("0.77")` names no game, so the digits are all the rules that there are.
    fn check_heap_of_code(&mut self, index: usize, heap: usize) -> Fallible<()> {
        let values = &mut self.kernels.heaps[index].values;
        let expected = values.value_by_definition(heap, &mut self.store.meter)?;
        let (value, _) = values.value(heap, &mut self.store.meter)?;
        if u64::from(value) != expected {
            let what = format!("it gives the value {value}, but the options give {expected}");
            self.mismatch_at(&format!("a heap of {heap}"), &what);
        }
        Ok(())
    }

    /// Whether the position is P, by the formula of its own theorem.
    fn is_p_by_formula(&mut self, position: Position, kind: TheoremKind) -> Fallible<Option<bool>> {
        let result = self.by_theorem(position, kind)?;
        Ok(result.map(|result| (result != 0) == (kind == TheoremKind::IsP)))
    }

    /// A theorem that gives only outcomes, or misère values, obeys the rule for those.
    #[cold]
    pub(in crate::eval::games) fn audit_formula(
        &mut self,
        asked: Position,
        kind: TheoremKind,
    ) -> Fallible<()> {
        self.audit_plays(Path::Theorems, asked, &|machine, position| {
            let options = machine.sorted_options(position)?;
            let mut results = Vec::new();
            for &each in options.iter().chain([&position]) {
                let Some(result) = machine.by_theorem(each, kind)? else {
                    return Ok(Vec::new());
                };
                results.push(result as u64);
            }
            let (own, of_options) = (results[options.len()], &results[..options.len()]);
            if kind == TheoremKind::MisereGrundy {
                machine.check_mex(position, Play::Misere, own, of_options);
            } else if (own == 1) == of_options.contains(&1) {
                machine.mismatch(position, "the options give the other outcome");
            }
            Ok(options)
        })
    }

    /// What proved laws fix obeys the rule for values, or for outcomes, wherever they fix it for every option too.
    #[cold]
    pub(in crate::eval::games) fn audit_laws(
        &mut self,
        asked: Position,
        convention: Convention,
    ) -> Fallible<()> {
        self.audit_plays(Path::Laws, asked, &|machine, position| {
            let options = machine.sorted_options(position)?;
            let own = machine.fixed_by_laws(position, convention, true)?;
            let (mut values, mut outcomes) = (Vec::new(), Vec::new());
            for &option in &options {
                let fixed = machine.fixed_by_laws(option, convention, true)?;
                values.extend(fixed.value);
                outcomes.extend(fixed.outcome);
            }
            if let Some(value) = own.value.filter(|_| values.len() == options.len()) {
                machine.check_mex(position, machine.play(convention), value, &values);
            }
            let is_won =
                outcomes.contains(&P) || options.is_empty() && convention == Convention::Misere;
            let is_settled = is_won || outcomes.len() == options.len();
            if is_settled && own.outcome == Some(if is_won { P } else { N }) {
                machine.mismatch(position, "the options give the other outcome");
            }
            Ok(options)
        })
    }

    /// A theorem's few `tries` are all options, and every winning move is among them.
    #[cold]
    pub(in crate::eval::games) fn audit_tries(
        &mut self,
        position: Position,
        kind: TheoremKind,
        tries: &[Position],
    ) -> Fallible<()> {
        let compare = |machine: &mut Machine| {
            let options = machine.sorted_options(position)?;
            if !tries.iter().all(|tried| options.contains(tried)) {
                machine.mismatch(position, "it tries a move that is not legal");
            }
            for option in options {
                if machine.is_p_by_formula(option, kind)? == Some(true) && !tries.contains(&option)
                {
                    machine.mismatch(position, "it misses a winning move");
                }
            }
            Ok(())
        };
        self.audit(Path::Theorems, Account::Asked, compare)
            .map(drop)
    }

    fn checked_ending(
        &mut self,
        position: Position,
        convention: Convention,
    ) -> Fallible<Option<Word>> {
        if let (&[alone], Convention::Normal) = (&self.store.parts(position)[..], convention) {
            return self.ending_of_component(alone);
        }
        self.check_last_move_decides(position);
        Ok(None)
    }

    fn check_label(&mut self, position: Position) -> Fallible<Vec<Position>> {
        let Some(&label) = self.solving.labels.get(&position) else {
            return Ok(Vec::new());
        };
        let ending = self.checked_ending(position, Convention::Normal)?;
        let options = self.sorted_options(position)?;
        let labels = options
            .iter()
            .filter_map(|option| self.solving.labels.get(option));
        let labels: Vec<Label> = labels.copied().collect();
        let expected = ending.map_or_else(|| label_by_options(&labels), Label::at_end);
        // Some options may be unexplored, but one that is P settles the outcome.
        let is_complete = labels.len() == options.len();
        let is_settled = is_complete || labels.iter().any(|label| label.outcome == P);
        if is_settled && label.outcome != expected.outcome {
            self.mismatch(position, "the options and endings give another outcome");
        }
        if is_complete && label != expected {
            self.mismatch(position, "the options give another remoteness");
        }
        Ok(options)
    }

    #[cold]
    pub(in crate::eval::games) fn audit_label(&mut self, asked: Position) -> Fallible<()> {
        self.audit_plays(Path::Retrograde, asked, &|machine, position| {
            machine.check_label(position)
        })
    }

    /// Each outcome that the search has ruled out is ruled out by the ending, or by what is known of all the options.
    fn check_bounds(
        &mut self,
        position: Position,
        convention: Convention,
    ) -> Fallible<Vec<Position>> {
        let own = self.known_bounds(position, convention);
        if own == Bounds::UNKNOWN || !self.is_searched_for_outcome(position) {
            return Ok(Vec::new());
        }
        let ending = self.checked_ending(position, convention)?;
        let mut options = self.sorted_options(position)?;
        let is_won_without_a_move = options.is_empty() && convention == Convention::Misere;
        let ending = ending.or(is_won_without_a_move.then_some(N));
        let known = |&option: &Position| self.known_bounds(option, convention);
        let some_may_be = |outcome: Word| options.iter().any(|each| known(each).allows(outcome));
        let is_won = options.iter().any(|each| known(each).outcome() == Some(P));
        let may_be = |outcome: Word| match (ending, outcome) {
            (Some(ending), _) => outcome == ending,
            (None, N) => some_may_be(P),
            (None, P) => options.iter().all(|each| known(each).allows(N)),
            (None, _) => some_may_be(D) && !is_won,
        };
        if [P, D, N]
            .into_iter()
            .any(|outcome| may_be(outcome) && !own.allows(outcome))
        {
            self.mismatch(position, "the options and endings give another outcome");
        }
        options.retain(|&option| self.known_bounds(option, convention) != Bounds::UNKNOWN);
        Ok(options)
    }

    #[cold]
    pub(in crate::eval::games) fn audit_bounds(
        &mut self,
        asked: Position,
        convention: Convention,
    ) -> Fallible<()> {
        self.audit_plays(Path::Retrograde, asked, &|machine, position| {
            machine.check_bounds(position, convention)
        })
    }

    /// A finite value is the mex of the finite values of the options. An infinite one has an infinite option.
    #[cold]
    pub(in crate::eval::games) fn audit_generalised_value(
        &mut self,
        asked: Position,
    ) -> Fallible<()> {
        self.audit_plays(Path::Retrograde, asked, &|machine, position| {
            machine.check_last_move_decides(position);
            let options = machine.sorted_options(position)?;
            let value_of = |each: &Position| machine.solving.generalised_values.get(each).copied();
            let of_options: Option<Vec<Option<u32>>> = options.iter().map(value_of).collect();
            let (Some(own), Some(of_options)) = (value_of(&position), of_options) else {
                return Ok(Vec::new());
            };
            let finite: Vec<u64> = of_options.iter().flatten().map(|&v| v.into()).collect();
            match own {
                Some(value) => machine.check_mex(position, Play::Definition, value.into(), &finite),
                None if finite.len() == options.len() => {
                    machine.mismatch(position, "it gives no value, but every option has one")
                }
                None => {}
            }
            Ok(options)
        })
    }
}

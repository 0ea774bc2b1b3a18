//! Moves from a position that a law has answered, whose options may be far too many to list.
//!
//! A rule with few options is run. For any other, the prover refutes "no move by this rule is a candidate", case by
//! case. The evaluator makes each such move by the rule, and the caller judges it. So the prover is trusted only when
//! it says that no candidate is left, and a condition on candidates need only hold of all the moves that are sought.

use std::sync::Arc;

use super::lemma_laws::summands;
use crate::base::Fallible;
use crate::base::width::narrow;
use crate::eval::{Machine, PositionLaw, Refutation, Thoroughness};
use crate::prove::Witness;
use crate::typing::{
    Arithmetic, Clause, CollectionOp, Convention, Expr, Fold, GameOp, Kind, Loop, Op, Program,
    Rules, Statement, Target, TypedGame,
};
use crate::value::{N, P, Position, Shape, Type, Word};

/// A rule that takes more than this to run has too many options.
const LISTING_WORK: u64 = 2_000_000;
/// For the outcome of one candidate.
const JUDGING_WORK: u64 = 100_000_000;
/// Enough for an outcome that a law gives with no search.
const LAW_ALONE_WORK: u64 = 20_000;
/// The prover is asked for no more moves than these by one rule.
const MOST_MOVES_OF_A_RULE: usize = 6;
/// Where the prover fails, so many values of a rule's variables are guessed.
const MOST_GUESSES: usize = 5_000;
const LARGEST_SMALL_GUESS: Word = 200;
/// In a full search, a number from here on stays a variable, since some automata add large constants slowly.
const LEAST_PINNED: Word = 1 << 16;
const LITERAL: Op = Op::Collection(CollectionOp::Literal);

pub struct Moves {
    pub options: Vec<Position>,
    /// Whether there is surely no other.
    pub is_complete: bool,
}

/// Says of an option, as an expression that is no choice between several, whether it is a candidate.
type Condition<'a> = &'a dyn Fn(&Expr, &Machine) -> Option<Expr>;

/// The moves that are sought.
struct Quest<'a> {
    condition: Condition<'a>,
    /// Large numbers that a rule's variable is likely to be.
    hints: &'a [Word],
    thoroughness: Thoroughness,
}

/// One rule at one position.
struct OpenRule {
    /// In the first slots: the arguments that the guard pins, and then the `for` variables.
    variables: Vec<(Target, Expr)>,
    pinned: usize,
    guard: Expr,
    option: Expr,
}

impl<'a> Quest<'a> {
    fn new(condition: Condition<'a>, thoroughness: Thoroughness) -> Quest<'a> {
        Quest {
            condition,
            hints: &[],
            thoroughness,
        }
    }
}

impl Moves {
    pub fn of(listed: Option<Vec<Position>>) -> Moves {
        Moves {
            is_complete: listed.is_some(),
            options: listed.unwrap_or_default(),
        }
    }

    fn add(&mut self, more: Moves) {
        self.options.extend(more.options);
        self.is_complete &= more.is_complete;
    }
}

/// A position of one game, as an expression.
fn written(part: Position, machine: &Machine) -> Option<Expr> {
    let store = &machine.store;
    let Shape::Game(game) = store.shape(part) else {
        return None;
    };
    let argument = |(place, ty): (usize, &Type)| {
        Witness::of_plain(store, store.argument(part, place), ty)?.to_expr(ty)
    };
    let types = store.signature(game).parameters.iter().enumerate();
    Some(Expr::position(
        game,
        types.map(argument).collect::<Option<_>>()?,
    ))
}

impl OpenRule {
    /// `None` unless each `for` has one variable, and that is a number.
    fn new(
        rule: &Loop,
        arguments: &[Expr],
        pins: bool,
        typed: &TypedGame,
        program: &Program,
    ) -> Option<OpenRule> {
        let mut values = arguments.to_vec();
        let (mut variables, mut guards) = (Vec::new(), Vec::new());
        for (value, name) in values.iter_mut().zip(&typed.parameter_names) {
            if pins
                && value
                    .constant()
                    .is_some_and(|number| number >= LEAST_PINNED)
            {
                let new = Target::new(name, variables.len(), Type::Number);
                guards.push(new.read().equals(&*value));
                *value = new.read();
                variables.push((new, Expr::range(0, None)));
            }
        }
        let pinned = variables.len();
        values.resize(typed.frame, 0.into());
        for clause in &rule.clauses {
            let expr = clause.expr().applied(&values);
            match (clause, clause.targets()) {
                (Clause::For(..), [old]) if old.ty == Type::Number => {
                    let new = Target::new(&old.name, variables.len(), Type::Number);
                    values[old.slot] = new.read();
                    variables.push((new, expr));
                }
                (Clause::For(..), _) => return None,
                (Clause::Let(target, _), _) => values[target.slot] = expr,
                (Clause::If(_), _) => guards.push(expr),
            }
        }
        let option = rule.element.applied(&values);
        Some(OpenRule {
            variables,
            pinned,
            guard: Expr::all_of(guards),
            option: program.inlined(&option, &|function| function.body.ty == Type::Position),
        })
    }

    /// Values for its `for` variables, from the hints and the small numbers.
    fn guesses(&self, hints: &[Word]) -> Vec<Vec<Word>> {
        let count = self.variables.len() - self.pinned;
        let mut numbers = Vec::from_iter(hints.iter().copied().chain(0..=LARGEST_SMALL_GUESS));
        while numbers.len().saturating_pow(narrow(count)) > MOST_GUESSES {
            numbers.pop();
        }
        let mut guesses = vec![Vec::new()];
        for _ in 0..count {
            let longer = |start: &Vec<Word>| {
                Vec::from_iter(numbers.iter().map(|&next| [&start[..], &[next]].concat()))
            };
            guesses = guesses.iter().flat_map(longer).collect();
        }
        guesses
    }

    fn is_at(&self, numbers: &[Word]) -> Expr {
        let pairs = self.variables.iter().zip(numbers);
        Expr::all_of(pairs.map(|((target, _), &number)| target.read().equals(number)))
    }
}

/// Applies a function to each position that an expression may choose.
fn in_each_branch(option: &Expr, of: &dyn Fn(&Expr) -> Option<Expr>) -> Option<Expr> {
    let Kind::If(parts) = &option.kind else {
        return of(option);
    };
    let (then, otherwise) = (
        in_each_branch(&parts[1], of)?,
        in_each_branch(&parts[2], of)?,
    );
    Some(parts[0].select(then, otherwise))
}

fn candidates_by_prover(
    part: Position,
    (place, rule): (usize, &OpenRule),
    quest: &Quest<'_>,
    program: &Arc<Program>,
    machine: &mut Machine,
) -> Fallible<Moves> {
    let mut moves = Moves::of(None);
    let is_candidate = in_each_branch(&rule.option, &|option| (quest.condition)(option, machine));
    let (Some(source), Some(is_candidate)) = (machine.law_source(), is_candidate) else {
        return Ok(moves);
    };
    let (mut premise, claim) = (rule.guard.clone(), is_candidate.select(false, true));
    loop {
        let statement = Statement::new(program, &rule.variables, &premise, &claim);
        let refutation = source.refute(&statement, quest.thoroughness);
        machine.store.meter.check_clock()?;
        moves.is_complete = matches!(refutation, Refutation::Impossible);
        let Refutation::Case(numbers) = refutation else {
            return Ok(moves);
        };
        let make =
            |machine: &mut Machine| machine.move_by_rule(part, place, &numbers[rule.pinned..]);
        match machine.if_in_reach(JUDGING_WORK, make)?.flatten() {
            Some(option) if moves.options.len() < MOST_MOVES_OF_A_RULE => {
                moves.options.push(option)
            }
            Some(_) | None => return Ok(moves),
        }
        premise = premise.and(rule.is_at(&numbers).opposite());
    }
}

/// Options of one summand, among which are all that meet the condition.
fn candidates(part: Position, quest: &Quest<'_>, machine: &mut Machine) -> Fallible<Moves> {
    let listed = machine.if_in_reach(LISTING_WORK, |machine| machine.options(part))?;
    let (None, Some(Kind::Make(game, arguments))) =
        (&listed, written(part, machine).map(|made| made.kind))
    else {
        return Ok(Moves::of(listed));
    };
    let program = machine.program();
    let typed = &program.games[game.0 as usize];
    let Rules::Moves(rules) = &typed.rules else {
        return Ok(Moves::of(None));
    };
    let slots: Vec<(usize, Word)> = (0..arguments.len())
        .map(|slot| (slot, machine.store.argument(part, slot)))
        .collect();
    let mut moves = Moves::of(Some(Vec::new()));
    for (place, (rule, _)) in rules.iter().enumerate() {
        let list = Kind::Fold(Fold::List, Box::new(rule.clone()));
        let list = Expr::made(list, Type::list(Type::Position));
        let listed: Option<Vec<Position>> = machine.if_in_reach(LISTING_WORK, |machine| {
            let options = machine.evaluate_with(&list, typed.frame, &slots)?;
            Ok(machine
                .store
                .items(options)
                .iter()
                .copied()
                .map(Position)
                .collect())
        })?;
        let pins = quest.thoroughness == Thoroughness::Full;
        let open = OpenRule::new(rule, &arguments, pins, typed, &program);
        let Some(open) = open.filter(|_| listed.is_none()) else {
            moves.add(Moves::of(listed));
            continue;
        };
        let mut found = candidates_by_prover(part, (place, &open), quest, &program, machine)?;
        if !found.is_complete && found.options.is_empty() {
            for numbers in open.guesses(quest.hints) {
                let make = |machine: &mut Machine| machine.move_by_rule(part, place, &numbers);
                found
                    .options
                    .extend(machine.if_in_reach(LISTING_WORK, make)?.flatten());
            }
        }
        moves.add(found);
    }
    Ok(moves)
}

/// The condition that `value` fits a law's pattern, whose variables it fills in. `None` if that cannot be told.
fn fit(pattern: &Expr, value: &Expr, variables: &mut [Option<Expr>]) -> Option<Expr> {
    let inner = match (&pattern.kind, &value.kind) {
        (Kind::Slot(slot), _) => {
            variables[*slot] = Some(value.clone());
            return Some(true.into());
        }
        (Kind::Make(game, own), Kind::Make(same, other)) if game == same => (own, other),
        (Kind::Make(..), _) => return None,
        (Kind::Op(LITERAL, own), Kind::Op(LITERAL, other)) if own.len() == other.len() => {
            (own, other)
        }
        _ if pattern == value && pattern.free_slots().is_empty() => return Some(true.into()),
        _ => {
            return pattern
                .free_slots()
                .is_empty()
                .then(|| pattern.equals(value));
        }
    };
    let each = inner
        .0
        .iter()
        .zip(inner.1)
        .map(|(own, other)| fit(own, other, variables));
    Some(Expr::all_of(each.collect::<Option<Vec<_>>>()?))
}

/// Where a law speaks of an option, and its variables there.
fn speaks_of(law: &PositionLaw, option: &Expr) -> Option<(Expr, Vec<Expr>)> {
    let parts = summands(option);
    if parts.len() != law.summands.len() {
        return None;
    }
    let mut variables = vec![None; law.variables];
    let each = law.summands.iter().zip(&parts);
    let fits: Option<Vec<Expr>> = each
        .map(|(own, part)| fit(own, part, &mut variables))
        .collect();
    let variables: Vec<Expr> = variables.into_iter().collect::<Option<_>>()?;
    Some((
        Expr::all_of(fits?).and(law.cases.applied(&variables)),
        variables,
    ))
}

/// The value in normal play, by formulas where there are any. The prover then need not think of games.
fn value_of(option: &Expr, machine: &Machine) -> Option<Expr> {
    if let Some([left, right]) = option.operands_of(Op::Game(GameOp::Add)) {
        let side = |side: &Expr| in_each_branch(side, &|each| value_of(each, machine));
        return Some(side(left)?.with(Arithmetic::Xor, side(right)?));
    }
    let by_formula = |law: &PositionLaw| {
        let formula = law
            .formula
            .as_ref()
            .filter(|_| law.convention == Convention::Normal)?;
        let (speaks, variables) = speaks_of(law, option)?;
        Some((speaks, formula.applied(&variables)))
    };
    let formulas = machine.proved_laws().filter_map(by_formula);
    let plain = option.grundy(Convention::Normal);
    Some(formulas.fold(plain, |otherwise, (speaks, formula)| {
        speaks.select(formula, otherwise)
    }))
}

/// A condition that holds if the option has this value.
fn may_be_worth(
    option: &Expr,
    value: Word,
    convention: Convention,
    machine: &Machine,
) -> Option<Expr> {
    let outcome = Expr::outcome_constant(if value == 0 { P } else { N });
    let allows = |law: &PositionLaw| {
        let (speaks, mut slots) =
            speaks_of(law, option).filter(|_| law.convention == convention)?;
        slots.extend([value.into(), outcome.clone()]);
        Some(speaks.implies(law.condition.applied(&slots)))
    };
    let allowed: Vec<Expr> = machine.proved_laws().filter_map(allows).collect();
    if !allowed.is_empty() {
        Some(Expr::all_of(allowed))
    } else if convention == Convention::Normal && (value != 0 || summands(option).len() > 1) {
        Some(value_of(option, machine)?.equals(value))
    } else {
        Some(option.outcome(convention).equals(outcome))
    }
}

/// Candidates for a winning move in one of the summands.
fn promising(
    parts: &[Position],
    index: usize,
    convention: Convention,
    thoroughness: Thoroughness,
    machine: &mut Machine,
) -> Fallible<Moves> {
    let (part, before, after) = (parts[index], &parts[..index], &parts[index + 1..]);
    let may_draw = parts.iter().any(|&each| machine.may_draw(each));
    if convention == Convention::Misere || may_draw {
        let is_p = |option: &Expr, machine: &Machine| {
            let kept = |part: &Position| written(*part, machine);
            let all = before.iter().map(kept).chain([Some(option.clone())]);
            let all: Vec<Expr> = all.chain(after.iter().map(kept)).collect::<Option<_>>()?;
            let sum = all.into_iter().reduce(|sum, next| sum.beside(next))?;
            may_be_worth(&sum, 0, convention, machine)
        };
        return candidates(part, &Quest::new(&is_p, thoroughness), machine);
    }
    let value_of_others = |machine: &mut Machine| {
        let add =
            |sum: u64, other: &Position| machine.value(*other, convention).map(|own| sum ^ own);
        before.iter().chain(after).try_fold(0, add)
    };
    let Some(target) = machine.if_in_reach(JUDGING_WORK, value_of_others)? else {
        return candidates(part, &Quest::new(&|_, _| None, thoroughness), machine);
    };
    if machine.nim_heaps(part).is_some() {
        return Ok(Moves::of(Some(machine.options_worth(part, target)?)));
    }
    let has_target = |option: &Expr, machine: &Machine| {
        may_be_worth(option, target as Word, convention, machine)
    };
    let own = machine.if_in_reach(LISTING_WORK, |machine| machine.value(part, convention))?;
    let own = own.unwrap_or(0);
    let hints = [target, own.abs_diff(target), own ^ target].map(|hint| hint as Word);
    let quest = Quest {
        hints: &hints,
        ..Quest::new(&has_target, thoroughness)
    };
    candidates(part, &quest, machine)
}

/// The whole position, after a move in one of its summands.
pub fn after_move(
    position: Position,
    index: usize,
    option: Position,
    machine: &mut Machine,
) -> Fallible<Position> {
    let parts = machine.store.parts(position);
    let sum = machine.store.sum_after_move(&parts, index, option)?;
    if machine.store.shape(position) == Shape::Unordered {
        return machine.store.unordered(sum);
    }
    Ok(sum)
}

fn winning_candidates(
    position: Position,
    convention: Convention,
    thoroughness: Thoroughness,
    machine: &mut Machine,
) -> Fallible<Moves> {
    let parts = machine.store.parts(position);
    let mut winning = Moves::of(Some(Vec::new()));
    for index in 0..parts.len() {
        let tries = promising(&parts, index, convention, thoroughness, machine)?;
        winning.is_complete &= tries.is_complete;
        let mut work_for_one = JUDGING_WORK;
        for option in tries.options {
            let option = after_move(position, index, option, machine)?;
            match machine
                .if_in_reach(work_for_one, |machine| machine.outcome(option, convention))?
            {
                Some(P) => winning.options.push(option),
                Some(_) => {}
                // The others are likely to be as hard.
                None => (winning.is_complete, work_for_one) = (false, LAW_ALONE_WORK),
            }
        }
    }
    Ok(winning)
}

/// The winning moves that can be found, in ascending order. Where a search may finish, it gets `work` to do so.
pub fn winning_moves(
    position: Position,
    convention: Convention,
    work: u64,
    machine: &mut Machine,
) -> Fallible<Moves> {
    let mut winning = winning_candidates(position, convention, Thoroughness::Quick, machine)?;
    if !winning.is_complete && !machine.is_vast(position) {
        let search = |machine: &mut Machine| machine.winning_moves(position, convention);
        if let Some(all) = machine.if_in_reach(work, search)? {
            return Ok(Moves::of(Some(all)));
        }
    }
    if !winning.is_complete && winning.options.is_empty() {
        winning = winning_candidates(position, convention, Thoroughness::Full, machine)?;
    }
    let store = &machine.store;
    winning
        .options
        .sort_by(|a, b| store.compare(a.0, b.0, &Type::Position));
    winning.options.dedup();
    Ok(winning)
}

/// That an option, which is no choice between several, has this position of one game among its summands.
fn has_summand(option: &Expr, wanted: &Expr) -> Option<Expr> {
    if let Some([left, right]) = option.operands_of(Op::Game(GameOp::Add)) {
        let side = |side: &Expr| in_each_branch(side, &|each| has_summand(each, wanted));
        return Some(side(left)?.or(side(right)?));
    }
    let (Kind::Make(game, own), Kind::Make(same, other)) = (&option.kind, &wanted.kind) else {
        return None;
    };
    let equations = own.iter().zip(other).map(|(own, other)| own.equals(other));
    Some(if game == same {
        Expr::all_of(equations)
    } else {
        false.into()
    })
}

/// Options of one summand, among which are all that could leave the heaps of the answer.
pub fn options_towards(
    parts: &[Position],
    index: usize,
    answer: Position,
    machine: &mut Machine,
) -> Fallible<Moves> {
    let mut new = machine.heaps_on_the_table(answer)?;
    for &kept in parts[..index].iter().chain(&parts[index + 1..]) {
        for heap in machine.heaps_on_the_table(kept)? {
            let Some(place) = new.iter().position(|&each| each == heap) else {
                return Ok(Moves::of(Some(Vec::new())));
            };
            new.remove(place);
        }
    }
    // The library's games have several spellings of one table of heaps, so they narrow nothing.
    let is_empty = new.is_empty();
    new.retain(|&heap| machine.store.native(heap).is_none());
    let leaves_them = |option: &Expr, machine: &Machine| {
        if is_empty {
            return Some(Expr::of(
                Op::Game(GameOp::IsTerminal),
                [option.clone()],
                Type::Truth,
            ));
        }
        let is_left = |heap: &Position| has_summand(option, &written(*heap, machine)?);
        Some(Expr::all_of(
            new.iter().map(is_left).collect::<Option<Vec<_>>>()?,
        ))
    };
    candidates(
        parts[index],
        &Quest::new(&leaves_them, Thoroughness::Quick),
        machine,
    )
}

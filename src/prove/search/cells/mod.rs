//! Guesses, for a game that removes cells, a first move, a symmetry or an octal code, and the cases in which it works.
//!
//! Each guess is tried on small boards. Its cases are the widest simple condition that takes in no board where it fails.

mod boards;
mod shapes;

use self::boards::{Board, Mask, cells_at, evaluated, holds_at, listings_of_moves};
use self::shapes::BoundingBox;
use super::laws::with_share;
use super::oracle::grid;
use crate::prove::kernel::{
    Application, Cases, Cell, CellGame, Equation, Run, Symmetry, prove_by_mirror,
    prove_by_splitting, prove_by_stealing, prove_one_start,
};
use crate::prove::lower::Workspace;
use crate::prove::obstacle::Attempt;
use crate::solve::OctalCode;
use crate::typing::{
    Arithmetic, Clause, Convention, Expr, Fold, GameOp, Kind, Op, Statement, Target,
};
use crate::value::{Type, Word};

/// Each variable is sampled below this, by the number of variables.
const SIDES: [Word; 3] = [14, 7, 5];
/// The cases of a guess may ask that a variable is at least this, by the number of variables.
const LARGEST_BOUNDS: [Word; 3] = [7, 3, 2];
const MOST_COORDINATES: usize = 3;
const MOST_CELLS_TAKEN: u32 = 9;
const MOST_GUESSES: usize = 16;
/// Of those that are handed to the kernel.
const MOST_ATTEMPTS: usize = 8;
/// So many boards that no argument covers may be solved one by one.
const MOST_EXCEPTIONS: usize = 6;
/// A conclusion is compared with the evaluator on the largest few boards of at most so many cells.
const BOARDS_COMPARED: usize = 5;
const MOST_CELLS_COMPARED: usize = 12;
const SHORTEST_TELLING_RUN: usize = 5;
/// With fewer small cases than this, the lemma's own conditions are ignored.
const FEWEST_WANTED: usize = 3;

#[derive(Clone)]
enum Guess {
    Stealing(Vec<Cell>),
    Mirror(Vec<Cell>, Symmetry),
    Splitting(Run, OctalCode),
}

struct Sample {
    numbers: Vec<Word>,
    /// `None` if these numbers make no position.
    board: Option<Board>,
}

/// A condition or a guess, with whether it holds of each sample.
struct Tried<T> {
    what: T,
    holds: Vec<bool>,
}

struct CellSearch<'a> {
    game: &'a CellGame,
    /// Largest first.
    samples: Vec<Sample>,
}

fn count(truths: &[bool]) -> usize {
    truths.iter().filter(|&&truth| truth).count()
}

fn is_within(part: &[bool], whole: &[bool]) -> bool {
    part.iter().zip(whole).all(|(&part, &whole)| !part || whole)
}

impl<'a> CellSearch<'a> {
    fn new(workspace: &mut Workspace<'_>, game: &'a CellGame) -> CellSearch<'a> {
        let (listings, variables) = (listings_of_moves(game), game.variables().len());
        let mut samples = Vec::new();
        for numbers in grid(variables, SIDES[variables - 1]).into_iter().rev() {
            let board = match holds_at(workspace, game.is_defined(), &numbers) {
                true => Board::at(workspace, game, &listings, &numbers).map(Some),
                false => Some(None),
            };
            samples.extend(board.map(|board| Sample { numbers, board }));
        }
        let size = |sample: &Sample| sample.board.as_ref().map(|board| board.cells.len());
        samples.sort_by_key(|sample| std::cmp::Reverse(size(sample)));
        CellSearch { game, samples }
    }

    fn boards(&self) -> impl Iterator<Item = (&[Word], &Board)> {
        let samples = self.samples.iter();
        samples.filter_map(|sample| Some((&sample.numbers[..], sample.board.as_ref()?)))
    }

    fn bounding_box(&self) -> Option<BoundingBox> {
        self.boards().find_map(|(numbers, base)| {
            let larger = |variable: usize| {
                let mut next = numbers.to_vec();
                next[variable] += 1;
                Some(self.boards().find(|other| other.0 == next)?.1)
            };
            let larger: Vec<&Board> = (0..numbers.len()).map(larger).collect::<Option<_>>()?;
            BoundingBox::fitted(self.game, numbers, base, &larger)
        })
    }

    fn images(
        &self,
        workspace: &mut Workspace<'_>,
        symmetry: &Symmetry,
        (numbers, board): (&[Word], &Board),
    ) -> Option<Vec<Option<usize>>> {
        let each = Clause::For(symmetry.coordinates.clone(), self.game.start().clone());
        let [_, image] = symmetry.as_values();
        let ty = Type::list(self.game.cell_type());
        let images = Expr::fold(Fold::List, vec![each], image, ty);
        let images = cells_at(workspace, self.game, &images, numbers)?;
        Some(images.iter().map(|cell| board.place_of(cell)).collect())
    }

    fn works(&self, workspace: &mut Workspace<'_>, guess: &Guess, sample: &Sample) -> Option<bool> {
        let (game, numbers, board) = (self.game, &sample.numbers[..], sample.board.as_ref()?);
        let mut first_move = |taken: &[Cell]| {
            let mask = board.mask_of(&cells_at(workspace, game, &game.set_of(taken)?, numbers)?)?;
            (taken.is_empty() || board.has_move_taking(mask)).then_some(mask)
        };
        Some(match guess {
            Guess::Stealing(taken) => board.is_swallowed(first_move(taken)?),
            Guess::Mirror(taken, symmetry) => {
                let taken = first_move(taken)?;
                board.is_mirrored(taken, &self.images(workspace, symmetry, (numbers, board))?)
            }
            Guess::Splitting(run, _) => {
                let first = game.set_of(std::slice::from_ref(&run.first))?;
                let first = cells_at(workspace, game, &first, numbers)?.pop()?;
                let length = evaluated(workspace, &run.length, numbers, |_, length| length)?;
                let cell = |step: Word| {
                    let mut cell = first.clone();
                    cell[run.axis] += step;
                    cell
                };
                length >= 0 && (0..length).map(cell).eq(board.cells.iter().cloned())
            }
        })
    }

    fn tried(&self, workspace: &mut Workspace<'_>, guess: Guess) -> Tried<Guess> {
        let works = |sample: &Sample| self.works(workspace, &guess, sample) == Some(true);
        let holds = self.samples.iter().map(works).collect();
        Tried { what: guess, holds }
    }

    /// A first move on this board that can be stolen from, or that leaves a mirror.
    fn first_move(
        &self,
        workspace: &mut Workspace<'_>,
        bounds: &BoundingBox,
        (numbers, board): (&[Word], &Board),
    ) -> Option<Guess> {
        let mut takes: Vec<Mask> = board.moves.iter().map(|each| each.removes).collect();
        takes.retain(|taken| taken.count_ones() <= MOST_CELLS_TAKEN);
        takes.sort_by_key(|&taken| (taken.count_ones(), std::cmp::Reverse(taken)));
        let located =
            |taken: Mask, is_central| bounds.located(&board.cells_of(taken), numbers, is_central);
        if let Some(&taken) = takes.iter().find(|&&taken| board.is_swallowed(taken)) {
            return Some(Guess::Stealing(located(taken, false)?));
        }
        bounds
            .symmetries(self.game)
            .into_iter()
            .find_map(|symmetry| {
                let images = self.images(workspace, &symmetry, (numbers, board))?;
                let taken = takes
                    .iter()
                    .find(|&&taken| board.is_mirrored(taken, &images))?;
                Some(Guess::Mirror(located(*taken, true)?, symmetry))
            })
    }

    fn splitting(&self, workspace: &mut Workspace<'_>, run: Run) -> Option<Tried<Guess>> {
        let any_code = OctalCode { digits: vec![0] };
        let holds = self
            .tried(workspace, Guess::Splitting(run.clone(), any_code))
            .holds;
        let longest = self.samples[holds.iter().position(|&is_run| is_run)?]
            .board
            .as_ref()?;
        let what = Guess::Splitting(run, longest.code()?);
        (longest.cells.len() >= SHORTEST_TELLING_RUN).then_some(Tried { what, holds })
    }

    /// The likeliest first. Only splitting gives every value, but a mirror is the shorter proof of an outcome.
    fn guesses(
        &self,
        workspace: &mut Workspace<'_>,
        wanted: &[bool],
        needs_values: bool,
    ) -> Vec<Tried<Guess>> {
        let Some(bounds) = self.bounding_box() else {
            return Vec::new();
        };
        let mut guesses = Vec::new();
        for symmetry in bounds.symmetries(self.game) {
            guesses.push(self.tried(workspace, Guess::Mirror(Vec::new(), symmetry)));
        }
        for (place, sample) in self.samples.iter().enumerate() {
            if let Some(board) = &sample.board
                && wanted[place]
                && guesses.len() < MOST_GUESSES
                && !guesses.iter().any(|guess| guess.holds[place])
                && let Some(guess) = self.first_move(workspace, &bounds, (&sample.numbers, board))
            {
                guesses.push(self.tried(workspace, guess));
            }
        }
        for axis in 0..self.game.dimension() {
            let place = if needs_values { 0 } else { guesses.len() };
            if let Some(splitting) = self.splitting(workspace, bounds.run(axis)) {
                guesses.insert(place, splitting);
            }
        }
        guesses
    }

    /// What the cases of a guess may say, the least likely first.
    fn conditions(&self, workspace: &mut Workspace<'_>, of_lemma: Vec<Expr>) -> Vec<Tried<Expr>> {
        let variables: Vec<Expr> = self.game.variables().iter().map(Target::read).collect();
        let largest = LARGEST_BOUNDS[variables.len() - 1];
        let pairs =
            (0..variables.len()).flat_map(|second| (0..second).map(move |first| (first, second)));
        let pairs =
            Vec::from_iter(pairs.map(|(first, second)| (&variables[first], &variables[second])));
        let mut conditions = of_lemma;
        for small in 0..=largest {
            conditions.extend(variables.iter().map(|each| each.equals(small)));
        }
        for &(a, b) in &pairs {
            conditions.extend([a.equals(b), a.at_most(b), b.at_most(a)]);
        }
        for parity in [0, 1] {
            let has_parity = |each: &Expr| each.with(Arithmetic::Remainder, 2).equals(parity);
            conditions.extend(variables.iter().map(has_parity));
        }
        for least in (1..=largest).rev() {
            conditions.extend(variables.iter().map(|each| each.at_least(least)));
        }
        for least in (1..=largest).rev() {
            conditions.extend(pairs.iter().map(|&(a, b)| a.plus(b).at_least(least)));
        }
        conditions
            .into_iter()
            .map(|what| self.where_true(workspace, what))
            .collect()
    }

    fn where_true(&self, workspace: &mut Workspace<'_>, what: Expr) -> Tried<Expr> {
        let is_true = |sample: &Sample| holds_at(workspace, &what, &sample.numbers);
        let holds = self.samples.iter().map(is_true).collect();
        Tried { what, holds }
    }

    /// Starts from all that is true of one sample, and drops each condition that the guess can do without.
    fn widest_cases(
        &self,
        conditions: &[Tried<Expr>],
        works: &[bool],
        seed: usize,
    ) -> Option<Tried<Expr>> {
        let meeting = |kept: &[&Tried<Expr>]| -> Vec<bool> {
            let places = 0..self.samples.len();
            places
                .map(|place| kept.iter().all(|each| each.holds[place]))
                .collect()
        };
        let mut kept = Vec::from_iter(conditions.iter().filter(|each| each.holds[seed]));
        let mut next = 0;
        while next < kept.len() {
            let dropped = kept.remove(next);
            if !is_within(&meeting(&kept), works) {
                kept.insert(next, dropped);
                next += 1;
            }
        }
        let what = Expr::all_of(kept.iter().map(|each| each.what.clone()));
        let holds = meeting(&kept);
        (is_within(&holds, works) && count(&holds) > 1).then_some(Tried { what, holds })
    }

    fn prove(
        &self,
        workspace: &mut Workspace<'_>,
        guess: &Guess,
        cases: &Tried<Expr>,
        heaps: &[Expr],
    ) -> Attempt<Option<Equation>> {
        let is_small = |board: &Board| board.cells.len() <= MOST_CELLS_COMPARED;
        let compared = self.samples.iter().zip(&cases.holds);
        let compared = compared
            .filter(|(sample, is_case)| **is_case && sample.board.as_ref().is_some_and(is_small));
        let constants =
            |(sample, _): (&Sample, _)| sample.numbers.iter().copied().map(Expr::from).collect();
        let samples: Vec<Vec<Expr>> = compared.take(BOARDS_COMPARED).map(constants).collect();
        let cases = Cases {
            game: self.game,
            condition: &cases.what,
            samples: &samples,
        };
        unless_final(with_share(workspace, |workspace| match guess {
            Guess::Stealing(taken) => prove_by_stealing(workspace, cases, taken),
            Guess::Mirror(taken, symmetry) => prove_by_mirror(workspace, cases, taken, symmetry),
            Guess::Splitting(run, code) => prove_by_splitting(workspace, cases, run, code, heaps),
        }))
    }

    fn equations(
        &self,
        workspace: &mut Workspace<'_>,
        statement: &Statement,
        of_lemma: Vec<Expr>,
    ) -> Attempt<Vec<Equation>> {
        let exists: Vec<bool> = self
            .samples
            .iter()
            .map(|each| each.board.is_some())
            .collect();
        let mut open = self
            .where_true(workspace, Expr::all_of(of_lemma.clone()))
            .holds;
        if count(&open) < FEWEST_WANTED {
            open = exists;
        }
        let mut guesses = self.guesses(workspace, &open, needs_values(statement));
        let (conditions, heaps) = (self.conditions(workspace, of_lemma), heaps_in(statement));
        let mut proved: Vec<Tried<Equation>> = Vec::new();
        let mut attempts = 0;
        for seed in 0..open.len() {
            if !proved.is_empty() && self.are_all_tiny(&open) {
                break;
            }
            for guess in &mut guesses {
                if !open[seed] || !guess.holds[seed] || attempts == MOST_ATTEMPTS {
                    continue;
                }
                let Some(cases) = self.widest_cases(&conditions, &guess.holds, seed) else {
                    continue;
                };
                attempts += 1;
                let Some(what) = self.prove(workspace, &guess.what, &cases, &heaps)? else {
                    guess.holds.fill(false);
                    continue;
                };
                let holds = cases.holds;
                open.iter_mut()
                    .zip(&holds)
                    .for_each(|(is_open, is_covered)| *is_open &= !is_covered);
                proved.retain(|earlier| !is_within(&earlier.holds, &holds));
                proved.push(Tried { what, holds });
            }
        }
        let mut equations: Vec<Equation> = proved.into_iter().map(|each| each.what).collect();
        if !equations.is_empty() && count(&open) <= MOST_EXCEPTIONS {
            for (sample, _) in self.samples.iter().zip(open).filter(|each| each.1) {
                equations.extend(self.exception(workspace, &sample.numbers)?);
            }
        }
        Ok(equations)
    }

    /// Whether solving these boards one by one is plainer than another argument.
    fn are_all_tiny(&self, chosen: &[bool]) -> bool {
        let is_tiny = |sample: &Sample| sample.numbers.iter().all(|&number| number <= 1);
        let are_tiny = Vec::from_iter(self.samples.iter().map(is_tiny));
        count(chosen) <= MOST_EXCEPTIONS && is_within(chosen, &are_tiny)
    }

    fn exception(
        &self,
        workspace: &mut Workspace<'_>,
        numbers: &[Word],
    ) -> Attempt<Option<Equation>> {
        let value = self.game.position().grundy(Convention::Normal);
        match evaluated(workspace, &value, numbers, |_, value| value) {
            Some(value) => unless_final(prove_one_start(workspace, self.game, numbers, value)),
            None => Ok(None),
        }
    }
}

fn unless_final(found: Attempt<Option<Equation>>) -> Attempt<Option<Equation>> {
    match found {
        Err(obstacle) if !obstacle.is_final() => Ok(None),
        other => other,
    }
}

fn needs_values(statement: &Statement) -> bool {
    let asks = |expr: &Expr| {
        matches!(
            expr.kind,
            Kind::Op(Op::Game(GameOp::Grundy(_) | GameOp::Add), _)
        )
    };
    let mut exprs = statement.own_exprs();
    exprs.any(|expr| statement.program.inlined(expr, &|_| true).contains(&asks))
}

/// The positions in the statement whose last argument is a number, with the first slot for that.
fn heaps_in(statement: &Statement) -> Vec<Expr> {
    let as_heap = |expr: &Expr| {
        let Kind::Make(game, arguments) = &expr.kind else {
            return None;
        };
        let (size, fixed) = arguments.split_last()?;
        let arguments = [fixed, &[Expr::slot(0, Type::Number)]].concat();
        (size.ty == Type::Number).then(|| Expr::position(*game, arguments))
    };
    let mut heaps = Vec::new();
    for expr in statement.own_exprs() {
        let opened = statement.program.opened(expr);
        heaps.extend(opened.descendants().into_iter().filter_map(as_heap));
    }
    heaps
}

/// The domains and premises of the statement that are arithmetic in the position's variables alone.
fn conditions_on(statement: &Statement, position: &Expr) -> Vec<Expr> {
    let domains = statement.targets().into_iter().zip(&statement.variables);
    let numeric = domains.filter(|(target, _)| target.ty == Type::Number);
    let mut conditions =
        Vec::from_iter(numeric.map(|(target, own)| target.read().is_in(own.domain.clone())));
    conditions.extend(statement.premises.iter().map(|premise| premise.1.clone()));
    if let [claim] = &statement.claims[..] {
        conditions.extend(claim.premise.clone());
    }
    conditions.retain(|condition| {
        condition
            .free_slots()
            .iter()
            .all(|free| position.reads(free.0))
            && !statement
                .program
                .leads_to(condition, &|expr| expr.ty == Type::Position)
    });
    conditions.iter().map(crate::fit::tidy).collect()
}

/// Equations for a position of the statement, if it is of a game that removes cells, and varies with a few numbers.
pub fn equations_on_cells(
    workspace: &mut Workspace<'_>,
    statement: &Statement,
    position: &Expr,
) -> Attempt<Vec<Application>> {
    let free = position.free_slots();
    if !(1..=SIDES.len()).contains(&free.len()) || free.iter().any(|each| each.1 != Type::Number) {
        return Ok(Vec::new());
    }
    let mut renumbered = vec![Expr::from(0); position.frame()];
    let (mut variables, mut names): (Vec<Target>, Vec<String>) = Default::default();
    for (own, (slot, _)) in free.iter().enumerate() {
        let wanted = statement
            .variables
            .get(*slot)
            .map_or("n", |each| &each.name);
        names.push(statement.program.free_name(wanted, &names));
        variables.push(Target::new(&names[own], own, Type::Number));
        renumbered[*slot] = variables[own].read();
    }
    let own_position = position.applied(&renumbered);
    let of_lemma = conditions_on(statement, position);
    let of_lemma: Vec<Expr> = of_lemma
        .iter()
        .map(|each| each.applied(&renumbered))
        .collect();
    let arguments: Vec<Expr> = free
        .into_iter()
        .map(|(slot, ty)| Expr::slot(slot, ty))
        .collect();
    for dimension in 1..=MOST_COORDINATES {
        let Some(game) = CellGame::new(workspace, &variables, &own_position, dimension)? else {
            continue;
        };
        let search = CellSearch::new(workspace, &game);
        if search.boards().any(|(_, board)| !board.cells.is_empty()) {
            let applied = |equation: Equation| Application {
                equation,
                arguments: arguments.clone(),
            };
            let equations = search.equations(workspace, statement, of_lemma)?;
            return Ok(equations.into_iter().map(applied).collect());
        }
    }
    Ok(Vec::new())
}

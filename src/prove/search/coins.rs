//! Guesses what a lone head is worth in a game of turning coins: from the claim, the library, or computed values.

use std::collections::BTreeSet;

use super::laws::with_share;
use super::oracle::evaluate_constant;
use crate::base::Metered;
use crate::fit::{self, Sample, Vocabulary, tidy};
use crate::prove::kernel::{
    Application, CoinGame, CoinGuess, Equation, ends_of_run, prove_coin_turning, turned,
};
use crate::prove::lower::{Witness, Workspace};
use crate::prove::obstacle::{Attempt, Obstacle};
use crate::typing::{Arithmetic, DomainOp, Expr, Fold, Kind, Measure, Op, Statement};
use crate::value::{Type, Word};

const LAST_PLACE_SAMPLED: Word = 96;
const FEWEST_SAMPLES: usize = 8;
/// Places are numbered from 0 or 1, but a formula may fit only after the first few.
const LAST_LEAST_PLACE: Word = 3;
const MOST_EXCEPTIONS: usize = 4;
/// They agree wherever they were sampled, so a later one seldom does better.
const MOST_GUESSES: usize = 3;
const MOST_FORMULAS_READ: usize = 60;
/// Fitting a formula may take this fraction of the work that is left.
const FITTING_FRACTION: u64 = 8;

/// For each move, the coins that it turns.
type TurnedSets = Vec<Vec<Word>>;

/// The values of the lone heads from one place on, in order.
struct LoneHeads {
    least_place: Word,
    samples: Vec<Sample>,
}

fn head() -> Expr {
    Expr::slot(0, Type::Number)
}

fn number_of(witness: &Witness) -> Option<Word> {
    match witness {
        Witness::Number(number) => Word::try_from(*number).ok(),
        _ => None,
    }
}

fn items_of(witness: &Witness) -> Option<&[Witness]> {
    match witness {
        Witness::Items(items) => Some(items),
        _ => None,
    }
}

fn value_at(workspace: &mut Workspace<'_>, formula: &Expr, place: Word) -> Option<Word> {
    number_of(&evaluate_constant(
        workspace,
        &formula.applied(&[place.into()]),
    )?)
}

fn fits(workspace: &mut Workspace<'_>, formula: &Expr, samples: &[Sample]) -> bool {
    let mut samples = samples.iter();
    samples.all(|(place, value)| value_at(workspace, formula, place[0]) == Some(*value))
}

/// `None` if the place is not allowed, or its moves fail or are too many.
fn moves_at(workspace: &mut Workspace<'_>, game: &CoinGame, place: Word) -> Option<TurnedSets> {
    if value_at(workspace, &game.requires, place)? == 0 {
        return None;
    }
    let mut moves = Vec::new();
    for turn in &game.turns {
        let ty = Type::list(Type::set(Type::Number));
        let sets = Expr::fold(Fold::List, turn.clauses.clone(), turned(&turn.pieces)?, ty);
        let sets = evaluate_constant(workspace, &sets.applied(&[place.into()]))?;
        for set in items_of(&sets)? {
            let coins: Option<Vec<Word>> = items_of(set)?.iter().map(number_of).collect();
            moves.push(coins?);
        }
    }
    Some(moves)
}

impl LoneHeads {
    /// By the mex rule, with each option as a sum of lone heads. `None` if a move is not of that kind.
    fn new(least_place: Word, moves: &[TurnedSets]) -> Option<LoneHeads> {
        let mut samples: Vec<Sample> = Vec::new();
        for (place, sets) in (least_place..).zip(moves) {
            let mut reached = BTreeSet::new();
            for set in sets {
                let mut rest = set.contains(&place).then_some(0)?;
                for coin in set.iter().filter(|&&coin| coin != place) {
                    let index = usize::try_from(coin.checked_sub(least_place)?).ok()?;
                    rest ^= samples.get(index)?.1;
                }
                reached.insert(rest);
            }
            let mex = (0..).find(|value: &Word| !reached.contains(value))?;
            samples.push((vec![place], mex));
        }
        (samples.len() >= FEWEST_SAMPLES).then_some(LoneHeads {
            least_place,
            samples,
        })
    }

    /// One for each least place that no move goes below, lowest first.
    fn all(workspace: &mut Workspace<'_>, game: &CoinGame) -> Vec<LoneHeads> {
        let (mut first, mut moves): (Word, Vec<TurnedSets>) = (0, Vec::new());
        for place in 0..=LAST_PLACE_SAMPLED {
            match moves_at(workspace, game, place) {
                Some(sets) => moves.push(sets),
                None if place < LAST_LEAST_PLACE => (first, moves) = (place + 1, Vec::new()),
                None => break,
            }
        }
        let starts = (first..=LAST_LEAST_PLACE).zip(0..moves.len());
        let from = |(least, skipped): (Word, usize)| LoneHeads::new(least, &moves[skipped..]);
        starts.filter_map(from).collect()
    }

    /// The nim-sum of the values up to each place.
    fn running_totals(&self) -> Vec<Sample> {
        let mut total = 0;
        let add = |(place, value): &Sample| {
            total ^= value;
            (place.clone(), total)
        };
        self.samples.iter().map(add).collect()
    }
}

/// The parts of the claim, of the lemmas that it uses and of the game's theorem that are formulas in one number.
fn formulas_written(statement: &Statement, game: &CoinGame) -> Vec<Expr> {
    let program = &statement.program;
    let statements = [statement].into_iter().chain(&statement.used);
    let claims = statements.flat_map(|each| &each.claims);
    let mut sources: Vec<&Expr> = claims.map(|claim| &claim.conclusion).collect();
    if let Kind::Make(id, _) = game.position.kind {
        let theorem = &program.games[id.0 as usize].theorem;
        sources.extend(theorem.iter().map(|theorem| &theorem.formula));
    }
    let is_position = |expr: &Expr| expr.ty == Type::Position;
    let mut formulas = Vec::new();
    for source in sources {
        for part in program.opened(source).descendants() {
            if let [(slot, Type::Number)] = part.free_slots()[..]
                && part.ty == Type::Number
                && !program.leads_to(part, &is_position)
            {
                formulas.push(part.with_value(slot, &head()).applied(&[head()]));
            }
        }
    }
    formulas.truncate(MOST_FORMULAS_READ);
    formulas
}

/// The head's place, were the places numbered from elsewhere. Triplets starts two places late.
fn renumberings() -> [Expr; 5] {
    [0, 1, -1, -2, -3].map(|shift: Word| tidy(&head().plus(shift)))
}

/// The place itself, the ruler function, and the numbers with an odd count of ones.
fn classical_values() -> Vec<Expr> {
    let shapes = |place: Expr| {
        let parity = place
            .measured(Measure::Popcount)
            .with(Arithmetic::Remainder, 2);
        let twice = Expr::from(2).with(Arithmetic::Multiply, &place);
        let odious = twice.plus(1).minus(parity);
        [place.clone(), place.measured(Measure::LowBit), odious]
    };
    renumberings().into_iter().flat_map(shapes).collect()
}

fn fitted(workspace: &mut Workspace<'_>, samples: &[Sample]) -> Attempt<Option<Expr>> {
    let vocabulary = Vocabulary {
        is_for_prover: true,
        ..Vocabulary::default()
    };
    let work = workspace.meter().work_left() / FITTING_FRACTION;
    let found = workspace.with_budget(work, |workspace| {
        fit::formula(samples, &vocabulary, workspace.meter())
    });
    unless_final(found.map_err(Obstacle::from))
}

fn unless_final<T>(found: Attempt<Option<T>>) -> Attempt<Option<T>> {
    match found {
        Err(obstacle) if !obstacle.is_final() => Ok(None),
        other => other,
    }
}

/// The nim-sums of the first numbers, and of the ruler function, which is the Gray code.
fn classical_totals() -> Vec<Expr> {
    let shapes = |place: Expr| {
        let by_remainder = [place.clone(), 1.into(), place.plus(1), 0.into()];
        let of_numbers =
            Expr::list(by_remainder, Type::Number).item(place.with(Arithmetic::Remainder, 4));
        let gray_code = place.with(Arithmetic::Xor, place.with(Arithmetic::Divide, 2));
        [gray_code, tidy(&of_numbers)]
    };
    renumberings().into_iter().flat_map(shapes).collect()
}

fn running_total(workspace: &mut Workspace<'_>, heads: &LoneHeads) -> Attempt<Option<Expr>> {
    let totals = heads.running_totals();
    let mut classical = classical_totals().into_iter();
    let total = match classical.find(|total| fits(workspace, total, &totals)) {
        Some(total) => Some(total),
        None => fitted(workspace, &totals)?,
    };
    let from_nothing = |total: Expr| match value_at(workspace, &total, heads.least_place - 1) {
        Some(0) => total,
        _ => head().is_below(heads.least_place).select(0, total),
    };
    Ok(total.map(from_nothing))
}

/// The formula, with the true values for the first few places where it is wrong. `None` if it is wrong later.
fn mended(workspace: &mut Workspace<'_>, formula: &Expr, samples: &[Sample]) -> Option<Expr> {
    let (first, later) = samples.split_at(MOST_EXCEPTIONS);
    let mut mended = fits(workspace, formula, later).then(|| formula.clone())?;
    for (place, value) in first.iter().rev() {
        if value_at(workspace, formula, place[0]) != Some(*value) {
            mended = head().equals(place[0]).select(*value, mended);
        }
    }
    Some(mended)
}

fn try_value(
    workspace: &mut Workspace<'_>,
    (game, row): (&CoinGame, Option<&Expr>),
    heads: &LoneHeads,
    value: Expr,
) -> Attempt<Option<Equation>> {
    let mut guess = CoinGuess {
        game: game.clone(),
        least_place: heads.least_place,
        value,
        running_total: None,
        row: row.cloned(),
    };
    let pieces = game.turns.iter().flat_map(|turn| &turn.pieces);
    if pieces.chain(row).any(|set| ends_of_run(set).is_some()) {
        guess.running_total = running_total(workspace, heads)?;
    }
    unless_final(with_share(workspace, |workspace| {
        prove_coin_turning(workspace, guess)
    }))
}

/// Formulas for a lone head, the likeliest first, each with the values that it fits.
fn guesses<'t>(
    workspace: &mut Workspace<'_>,
    mut formulas: Vec<Expr>,
    tables: &'t [LoneHeads],
) -> Attempt<Vec<(&'t LoneHeads, Expr)>> {
    let Some(whole) = tables.first() else {
        return Ok(Vec::new());
    };
    formulas.extend(classical_values());
    let mut guesses: Vec<(&LoneHeads, Expr)> = Vec::new();
    for formula in formulas.iter().map(tidy) {
        let Some(mended) = mended(workspace, &formula, &whole.samples) else {
            continue;
        };
        // If no move leads to the places where it is wrong, they need no mention.
        let guess = match tables
            .iter()
            .find(|heads| fits(workspace, &formula, &heads.samples))
        {
            Some(heads) => (heads, formula),
            None => (whole, mended),
        };
        if !guesses.iter().any(|(_, earlier)| *earlier == guess.1) {
            guesses.push(guess);
        }
    }
    if guesses.is_empty() {
        guesses.extend(fitted(workspace, &whole.samples)?.map(|formula| (whole, formula)));
    }
    guesses.sort_by_key(|(heads, _)| heads.least_place);
    guesses.truncate(MOST_GUESSES);
    Ok(guesses)
}

/// A run, worded in the same way, between the first two slots.
fn any_run_like(run: &Expr) -> Expr {
    match run.operands_of(Op::Domain(DomainOp::Range)) {
        Some(_) => Expr {
            ty: run.ty.clone(),
            ..Expr::range(head(), Some(Expr::slot(1, Type::Number)))
        },
        None => run.with_children(any_run_like),
    }
}

/// The equation for a position of the game. One that serves an earlier position is not proved again.
pub fn coin_equation(
    workspace: &mut Workspace<'_>,
    statement: &Statement,
    (game, position): (&CoinGame, &Expr),
    earlier: &[Application],
) -> Attempt<Vec<Application>> {
    let mut pairs = game
        .position
        .children()
        .into_iter()
        .zip(position.children());
    let Some((_, set)) = pairs.find(|(general, _)| general.reads(0)) else {
        return Ok(Vec::new());
    };
    let (row, arguments): (Option<Expr>, Vec<Expr>) = match ends_of_run(set) {
        Some(ends) => (Some(any_run_like(set)), ends.map(Expr::clone).into()),
        None => (None, vec![set.clone()]),
    };
    let wanted = game.position.applied(row.as_slice());
    let mut proved = earlier.iter().map(|application| &application.equation);
    let mut equation = proved
        .find(|each| each.equality().position == wanted)
        .cloned();
    if equation.is_none() {
        let tables = LoneHeads::all(workspace, game);
        for (heads, value) in guesses(workspace, formulas_written(statement, game), &tables)? {
            equation = try_value(workspace, (game, row.as_ref()), heads, value)?;
            if equation.is_some() {
                break;
            }
        }
    }
    let applied = |equation: Equation| Application {
        equation,
        arguments,
    };
    Ok(equation.map(applied).into_iter().collect())
}

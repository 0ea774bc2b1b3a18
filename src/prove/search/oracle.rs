//! Computes the values of small positions, for guesses to be fitted to and tried on.

use crate::base::{Fallible, Metered, cost};
use crate::eval::Machine;
use crate::fit::Sample;
use crate::prove::lower::{Question, Typical, Witness, Workspace};
use crate::prove::obstacle::{Attempt, Obstacle};
use crate::typing::{Expr, Target};
use crate::value::{Type, Word};

/// The samples may take this fraction of the work that is left.
const WORK_FRACTION: u64 = 8;
const WORK_ON_A_CONSTANT: u64 = 100_000;
const SMALL_LISTS: [&[Word]; 12] = [
    &[],
    &[0],
    &[1],
    &[2],
    &[0, 1],
    &[1, 0],
    &[1, 1],
    &[2, 1],
    &[2, 2],
    &[1, 1, 1],
    &[1, 3, 2],
    &[3, 0, 1],
];

/// By how many variables a position has: how far each of them is sampled.
pub type Sides = [Word; 5];
/// Enough to choose between a few guesses.
pub const FEW: Sides = [1, 40, 10, 5, 4];
/// Enough to fit a formula to.
pub const MANY: Sides = [1, 800, 32, 16, 7];

/// The value of an expression that reads no variable, if that is quick to find.
pub fn evaluate_constant(workspace: &mut Workspace<'_>, expr: &Expr) -> Option<Witness> {
    if !expr.free_slots().is_empty() {
        return None;
    }
    let expr = expr.applied(&[]);
    let evaluate = |solver: &mut Machine| {
        let word = solver.evaluate_with(&expr, expr.frame(), &[])?;
        Ok(Witness::of_plain(&solver.store, word, &expr.ty))
    };
    workspace
        .with_solver(|solver| solver.within(WORK_ON_A_CONSTANT, evaluate))
        .ok()??
}

/// Every tuple of so many numbers below `side`, smallest first.
pub fn grid(count: usize, side: Word) -> Vec<Vec<Word>> {
    let longer = |tuples: Vec<Vec<Word>>, _| {
        let extensions =
            |tuple: Vec<Word>| (0..side).map(move |last| [&tuple[..], &[last]].concat());
        tuples.into_iter().flat_map(extensions).collect()
    };
    let mut tuples = (0..count).fold(vec![Vec::new()], longer);
    tuples.sort_by_key(|numbers| numbers.iter().max().copied());
    tuples
}

/// The value of an expression at each of some cases where it has one, as far as a share of the work allows.
fn values_at(
    workspace: &mut Workspace<'_>,
    variables: &[Target],
    [cases, expr]: [&Expr; 2],
    points: Vec<Vec<Word>>,
) -> Attempt<Vec<Sample>> {
    let slots: Vec<Expr> = variables.iter().map(Target::read).collect();
    let [cases, expr] = [cases, expr].map(|each| each.applied(&slots));
    let frame = cases.frame().max(expr.frame()).max(slots.len());
    let work = workspace.meter().work_left() / WORK_FRACTION;
    let mut samples = Vec::new();
    let sample_all = |solver: &mut Machine| -> Fallible<()> {
        let [is_case, code] = [&cases, &expr].map(|each| solver.compile(each));
        for point in points {
            solver.meter().spend(cost::CASE)?;
            let value =
                solver.with_scratch(|solver| match solver.run_on(&is_case, frame, &point)? {
                    0 => Ok(None),
                    _ => solver.run_on(&code, frame, &point).map(Some),
                });
            match value {
                Err(stop) if stop.limit().is_some() => return Err(stop),
                other => samples.extend(other.ok().flatten().map(|value| (point, value))),
            }
        }
        Ok(())
    };
    match workspace
        .with_solver(|solver| solver.with_budget(work, sample_all))
        .map_err(Obstacle::from)
    {
        Err(obstacle) if obstacle.is_final() => Err(obstacle),
        Ok(()) | Err(_) => Ok(samples),
    }
}

fn small_cases(
    workspace: &mut Workspace<'_>,
    typical: &Typical,
    side: Word,
) -> Attempt<Vec<Vec<Word>>> {
    let mut lists = Vec::new();
    for items in SMALL_LISTS.iter().filter(|_| !typical.is_numeric()) {
        let list = Witness::Items(
            items
                .iter()
                .map(|&item| Witness::Number(item.into()))
                .collect(),
        );
        lists
            .push(workspace.with_solver(|solver| list.to_word(&Type::list(Type::Number), solver))?);
    }
    let word = |(number, variable): (Word, &Target)| match variable.ty {
        Type::Number => Some(number),
        _ => lists.get(usize::try_from(number).ok()?).copied(),
    };
    let case = |numbers: Vec<Word>| {
        numbers
            .into_iter()
            .zip(&typical.variables)
            .map(word)
            .collect()
    };
    Ok(grid(typical.variables.len(), side)
        .into_iter()
        .filter_map(case)
        .collect())
}

/// An expression at the smallest positions that meet `cases`.
pub fn observe(
    workspace: &mut Workspace<'_>,
    typical: &Typical,
    cases: &Expr,
    expr: &Expr,
    sides: Sides,
) -> Attempt<Vec<Sample>> {
    /// If a region is a strip of the plane, it is followed this much further.
    const STRIP_FACTOR: Word = 8;
    let Some(&side) = sides.get(typical.variables.len()) else {
        return Ok(Vec::new());
    };
    let cases = typical.ordering.and(&typical.requires).and(cases);
    let points = small_cases(workspace, typical, side)?;
    let count = points.len();
    let samples = values_at(workspace, &typical.variables, [&cases, expr], points)?;
    let stays_near = |place: usize| samples.iter().all(|(numbers, _)| numbers[place] < side / 2);
    if sides == MANY
        && typical.variables.len() == 2
        && samples.len() < count
        && stays_near(0) != stays_near(1)
    {
        let points = small_cases(workspace, typical, side * STRIP_FACTOR)?;
        return values_at(workspace, &typical.variables, [&cases, expr], points);
    }
    Ok(samples)
}

/// The value or the outcome of the typical position.
pub fn asked(typical: &Typical, question: Question) -> Expr {
    match typical.position.ty {
        Type::Position if question.is_outcome() => typical.position.outcome(question.convention),
        Type::Position => typical.position.grundy(question.convention),
        _ => typical.position.clone(),
    }
}

/// At how many of a few small positions a law is false, or has no value.
pub fn misses(
    workspace: &mut Workspace<'_>,
    typical: &Typical,
    cases: &Expr,
    law: &Expr,
) -> Attempt<usize> {
    let tried = observe(workspace, typical, cases, &true.into(), FEW)?.len();
    let held = observe(workspace, typical, cases, law, FEW)?;
    Ok(tried.saturating_sub(held.iter().filter(|(_, holds)| *holds != 0).count()))
}

//! Puts a set of positions, which automata know, into words.

use super::oracle::{FEW, grid};
use crate::base::{Fallible, Meter, Metered};
use crate::fit::{self, Sample, Vocabulary};
use crate::prove::formula::{Formula, Term, Var};
use crate::prove::lower::{FamilyId, Laws, Subject, Workspace, read_condition};
use crate::prove::obstacle::{Attempt, Obstacle};
use crate::typing::Expr;
use crate::value::Word;

/// Each wrong description adds a sample, and the search starts again.
const MOST_ROUNDS: usize = 8;
/// One fit may take this fraction of the work that is left.
const FIT_FRACTION: u64 = 6;

/// The numbers that the program's rules spell out, and those among a family's fixed arguments.
pub fn constants_of(workspace: &mut Workspace<'_>, family: FamilyId) -> Vec<Word> {
    let program = workspace.program;
    let own = workspace.family(family);
    let position = own.typical.position.clone();
    let games = own
        .parts
        .iter()
        .map(|part| &program.games[part.game.0 as usize]);
    let rules: Vec<&Expr> = games.flat_map(|game| game.rules.exprs()).collect();
    workspace
        .machine
        .constants_in(rules.into_iter().chain([&position]))
}

/// Runs a fit on a share of the work. If that ends, nothing is found.
pub fn fitting(
    workspace: &mut Workspace<'_>,
    fit: fn(&[Sample], &Vocabulary, &mut Meter) -> Fallible<Option<Expr>>,
    samples: &[Sample],
    constants: Vec<Word>,
) -> Attempt<Option<Expr>> {
    let vocabulary = Vocabulary {
        constants,
        is_for_prover: true,
    };
    let work = workspace.meter().work_left() / FIT_FRACTION;
    match workspace
        .meter()
        .with_budget(work, |meter| fit(samples, &vocabulary, meter))
        .map_err(Obstacle::from)
    {
        Err(obstacle) if obstacle.is_lack_of_effort() => Ok(None),
        found => found,
    }
}

pub fn holds_at(
    workspace: &mut Workspace<'_>,
    set: &Formula,
    vars: &[Var],
    numbers: &[Word],
) -> Attempt<bool> {
    let numbers: Vec<i128> = numbers.iter().copied().map(i128::from).collect();
    let point = workspace.decider().point(vars, &numbers)?;
    workspace.decider().holds_at(set, &point)
}

/// The member of a set whose numbers have the least sum. `None` if there is none that a machine can hold.
pub fn least_member(
    workspace: &mut Workspace<'_>,
    set: &Formula,
    vars: &[Var],
) -> Attempt<Option<Vec<Word>>> {
    if !workspace.is_satisfiable(set)? {
        return Ok(None);
    }
    let mut terms: Vec<Term> = vars.iter().copied().map(Term::from).collect();
    terms.insert(
        0,
        terms.iter().fold(Term::default(), |sum, term| &sum + term),
    );
    let least = workspace.decider().minimise(&mut set.clone(), &terms)?;
    Ok(least[1..]
        .iter()
        .map(|&number| Word::try_from(number).ok())
        .collect())
}

/// A short condition that, among the positions in `care`, holds of just those in `set`.
pub fn describe(
    workspace: &mut Workspace<'_>,
    family: FamilyId,
    set: &Formula,
    care: &Formula,
) -> Attempt<Option<Expr>> {
    let own = workspace.family(family);
    let Some(vars) = own.numbers().map(<[Var]>::to_vec) else {
        return Ok(None);
    };
    let remainders = own.formals[vars.len()..].to_vec();
    let set = Formula::exists(&remainders, set.clone());
    let care = Formula::exists(&remainders, care.clone());
    let mut constants = constants_of(workspace, family);
    let mut points = grid(vars.len(), FEW.get(vars.len()).copied().unwrap_or(2));
    let mut samples = Vec::new();
    for _ in 0..MOST_ROUNDS {
        for point in points {
            if holds_at(workspace, &care, &vars, &point)? {
                let is_member = holds_at(workspace, &set, &vars, &point)?;
                samples.push((point, is_member.into()));
            }
        }
        let Some(condition) = fitting(workspace, fit::condition, &samples, constants.clone())?
        else {
            break;
        };
        let reading = read_condition(
            workspace,
            &Laws::default(),
            Subject::Family(family),
            &condition,
        )?;
        let wrong = care.and(&set.select(&reading.may_fail.body, &reading.may_hold.body));
        if !workspace.is_satisfiable(&wrong)? {
            return Ok(Some(condition));
        }
        let Some(missed) = least_member(workspace, &wrong, &vars)? else {
            break;
        };
        constants.extend(&missed);
        let near = |offsets: Vec<Word>| {
            let moved = missed
                .iter()
                .zip(offsets)
                .map(|(number, offset)| number.checked_add(offset - 1).filter(|moved| *moved >= 0));
            moved.collect::<Option<Vec<Word>>>()
        };
        points = grid(vars.len(), 3).into_iter().filter_map(near).collect();
    }
    Ok(None)
}

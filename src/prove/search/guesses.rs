//! Candidates for the law of one family: from the claim, the library, the nim-sum, or fitted to computed values.

use super::hints::Hint;
use super::oracle::Oracle;
use super::sequences::FittedSequence;
use super::tables::FittedTable;
use crate::base::words::with_article;
use crate::base::{Metered, cost};
use crate::prove::automata::Numeration;
use crate::prove::formula::{Formula, Relation, Term, Totalling, Var};
use crate::prove::lower::{FamilyId, Question, Share, Workspace, library_formula};
use crate::prove::obstacle::Attempt;

/// By how many numbers a position has: how far each of them is sampled, for a fit and for a choice between readings.
const FITTED_SIDES: [i128; 4] = [1, 800, 32, 20];
const COMPARED_SIDES: [i128; 4] = [1, 40, 10, 5];

/// A formula for one family. It gives a result wherever its parameters suit.
#[derive(Clone)]
pub struct Formulation {
    pub relation: Relation,
    /// Where the claim itself states it. A failure there refutes the claim, so repairs can stop.
    pub claimed: Formula,
    /// What it is, and then any lines that spell it out.
    pub name: String,
    pub lines: Vec<String>,
    /// The first position of each rank at which it was mended.
    pub mends: Vec<String>,
}

impl Formulation {
    pub fn new(relation: Relation, name: String) -> Formulation {
        Formulation {
            relation,
            claimed: false.into(),
            name,
            lines: Vec::new(),
            mends: Vec::new(),
        }
    }
}

/// The family, the region of its positions, and what is asked of them.
pub struct Goal<'a> {
    pub family: FamilyId,
    pub region: &'a Formula,
    pub question: Question,
}

fn formulation(
    workspace: &Workspace<'_>,
    goal: &Goal<'_>,
    value: Term,
    name: String,
    lines: Vec<String>,
) -> Formulation {
    let result = Var::fresh();
    let value = if goal.question.is_outcome {
        Term::indicator(&value.at_least(1))
    } else {
        value
    };
    let formals = [workspace.family(goal.family).formals.clone(), vec![result]].concat();
    Formulation {
        lines,
        ..Formulation::new(Relation::new(formals, value.equals(result)), name)
    }
}

/// The one guess that is worth trying blind.
pub fn nim_sum(workspace: &mut Workspace<'_>, goal: &Goal<'_>) -> Attempt<Option<Formulation>> {
    let family = workspace.family(goal.family);
    let mut numbers = family.terms();
    let mut text = family.names.join(" xor ");
    if family.has_list() {
        let of_items = Share::of_items(Totalling::Xor, |item| item);
        let Some(first) = workspace.features().shares.first().cloned() else {
            return Ok(None);
        };
        let length = family
            .names
            .iter()
            .position(|name| name.starts_with("len("))
            .unwrap_or(0);
        text = family.names[length].replace("len(", "xor(");
        numbers = vec![numbers[length + 1].clone()];
        if !workspace.are_equal_shares(&first, &of_items)? {
            return Ok(None);
        }
    } else if numbers.len() > 1 && workspace.decider().decisions.numeration != Numeration::Binary {
        return Ok(None);
    }
    let sum = numbers
        .iter()
        .fold(Term::default(), |sum, number| sum.xor(number));
    let name = if goal.question.is_outcome {
        format!("marking P where `{text} == 0`")
    } else {
        format!("the value `{text}`")
    };
    Ok((!numbers.is_empty()).then(|| formulation(workspace, goal, sum, name, Vec::new())))
}

pub fn from_library(
    workspace: &mut Workspace<'_>,
    goal: &Goal<'_>,
) -> Attempt<Option<Formulation>> {
    let Some(formula) = library_formula(workspace, goal.family, goal.question)? else {
        return Ok(None);
    };
    let name = format!("the formula of {}", with_article(formula.name));
    Ok(Some(formulation(
        workspace,
        goal,
        formula.value,
        name,
        Vec::new(),
    )))
}

pub fn fitted(
    workspace: &mut Workspace<'_>,
    oracle: &mut Oracle,
    goal: &Goal<'_>,
) -> Attempt<Option<Formulation>> {
    let family = workspace.family(goal.family);
    let numbers = family.terms();
    let names = family.names.clone();
    let is_outcome = goal.question.is_outcome;
    let Some(&side) = FITTED_SIDES
        .get(numbers.len())
        .filter(|_| family.is_numeric())
    else {
        return Ok(None);
    };
    let observations = oracle.observe(workspace, goal.family, goal.region, goal.question, side)?;
    workspace
        .meter()
        .spend(cost::FIT_SAMPLE * observations.len() as u64)?;
    let fit = match &numbers[..] {
        [heap] => FittedSequence::fit(&observations)
            .map(|fit| (fit.term(heap), fit.lines(&names[0], is_outcome))),
        _ => FittedTable::fit(&observations)
            .map(|fit| (fit.term(&numbers), fit.lines(&names, is_outcome))),
    };
    Ok(fit.map(|(value, lines)| {
        formulation(workspace, goal, value, "this formula".to_owned(), lines)
    }))
}

/// The values of a family's parameters for which the claim states anything.
pub fn stated_parameters(workspace: &Workspace<'_>, family: FamilyId, hint: &Hint) -> Formula {
    let family = workspace.family(family);
    let result = Var::fresh();
    let formals = [&family.formals[..], &[result]].concat();
    let others: Vec<Var> = formals
        .iter()
        .copied()
        .filter(|var| !family.parameters.contains(var))
        .collect();
    Formula::exists(&others, hint.stated.at(formals))
}

/// What the claim states, and nothing elsewhere. That is enough if no move leaves its cases.
pub fn within_claim(
    workspace: &mut Workspace<'_>,
    goal: &Goal<'_>,
    hint: &Hint,
    text: &str,
) -> Attempt<Option<Formulation>> {
    let mut formals = workspace.family(goal.family).formals.clone();
    formals.push(Var::fresh());
    let stated = hint.stated.at(formals.clone());
    let says_something = workspace.is_satisfiable(&stated)?;
    let name = format!("the claim's formula `{text}`, in its own cases,");
    Ok(says_something.then(|| Formulation::new(Relation::new(formals, stated), name)))
}

/// What the claim states, and outside its cases whichever reading best suits the first values.
pub fn from_claim(
    workspace: &mut Workspace<'_>,
    oracle: &mut Oracle,
    goal: &Goal<'_>,
    hint: &Hint,
    text: &str,
) -> Attempt<Option<Formulation>> {
    let arguments = workspace.family(goal.family).formals.clone();
    let result = Var::fresh();
    let formals = [&arguments[..], &[result]].concat();
    let stated = hint.stated.at(formals.clone());
    let says_enough = if goal.question.is_outcome {
        stated.clone()
    } else {
        stated.and(&Term::from(result).at_least(1))
    };
    if !workspace.is_satisfiable(&says_enough)?
        && !workspace.is_satisfiable(&Formula::for_all(
            &arguments,
            Formula::exists(&[result], stated.clone()),
        ))?
    {
        return Ok(None);
    }
    let or_else = |first: &Formula, second: &Formula| {
        Formula::exists(&[result], first.clone()).select(first, second)
    };
    let is = |value: i128| Term::from(result).equals(value);
    let mut readings = vec![(or_else(&hint.extended.at(formals.clone()), &is(0)), "")];
    if goal.question.is_outcome {
        readings.extend([
            (is(0), ", with P elsewhere,"),
            (is(1), ", with N elsewhere,"),
        ]);
    }
    if let [first, second] = arguments[..] {
        let mirrored = hint.stated.at([second, first, result]);
        readings.push((
            or_else(&mirrored, &is(0)),
            ", with its mirror image elsewhere,",
        ));
        if goal.question.is_outcome {
            let note = ", with its mirror image, and N elsewhere,";
            readings.push((or_else(&mirrored, &is(1)), note));
        }
    }
    let claimed = Formula::exists(&[result], stated.clone());
    let parameters = stated_parameters(workspace, goal.family, hint);
    let region = goal.region.and(&parameters);
    let is_total = !workspace.is_satisfiable(&region.and(&!&claimed))?;
    let side = COMPARED_SIDES
        .get(arguments.len())
        .filter(|_| !is_total && workspace.family(goal.family).is_numeric());
    let observations = side.map_or(Ok(Vec::new()), |&side| {
        oracle.observe(
            workspace,
            goal.family,
            &region.and(&!&claimed),
            goal.question,
            side,
        )
    })?;
    let mut scored = Vec::new();
    for (reading, note) in readings {
        let mut misses = 0;
        for (numbers, value) in &observations {
            let point = workspace
                .decider()
                .point(&formals, &[&numbers[..], &[(*value).into()]].concat())?;
            misses += usize::from(!workspace.decider().holds_at(&reading, &point)?);
        }
        scored.push((misses, reading, note));
    }
    let Some((_, elsewhere, note)) = scored.into_iter().min_by_key(|reading| reading.0) else {
        return Ok(None);
    };
    let results = if is_total {
        stated
    } else {
        claimed.select(&stated, &elsewhere)
    };
    let relation = Relation::new(
        formals,
        Term::least_in(&results.as_set_of(result))
            .equals(result)
            .and(&parameters),
    );
    Ok(Some(Formulation {
        claimed,
        ..Formulation::new(relation, format!("the claim's formula `{text}`{note}"))
    }))
}

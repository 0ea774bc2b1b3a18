//! Cases that are worth running where no proof was found. Only the evaluator can say whether they fail.

use std::rc::Rc;

use crate::base::width::narrow;
use crate::prove::automata::Point;
use crate::prove::formula::{Formula, Term, Var};
use crate::prove::kernel::{Case, least_point};
use crate::prove::lower::{
    CaseClass, Instance, ListVariable, LoweredLemma, Sequence, Summand, Symbolic, Witness,
    Workspace,
};
use crate::prove::obstacle::Attempt;

/// A list is rebuilt from its totals as up to this many runs of equal items.
const MOST_RUNS: usize = 3;
const LONGEST_RUN: i128 = 10_000;
const LARGEST_GAME_VALUE: u64 = 2_000;

/// A list as runs: an item, and how many copies of it.
struct Runs {
    list: Rc<ListVariable>,
    runs: Vec<[Term; 2]>,
}

impl Runs {
    fn new(list: Rc<ListVariable>, count: usize) -> Runs {
        Runs {
            list,
            runs: (0..count)
                .map(|_| [Var::fresh().into(), Var::fresh().into()])
                .collect(),
        }
    }

    /// That the runs make those totals of the list that matter.
    fn make(&self, mattering: &[Var]) -> Formula {
        let is_run = |[item, copies]: &[Term; 2]| {
            self.list
                .members
                .at([item])
                .and(&copies.at_least(1))
                .and(&copies.at_most(LONGEST_RUN))
        };
        let mut conditions: Vec<Formula> = self.runs.iter().map(is_run).collect();
        for (var, share) in self
            .list
            .totals
            .borrow()
            .iter()
            .filter(|total| mattering.contains(&total.0))
        {
            let mut total = Term::default();
            for (index, [item, copies]) in (0..).zip(&self.runs) {
                let of_run = Term::such_that(|sum| {
                    share
                        .totalling
                        .of_copies(&share.of(&index.into(), item), copies, sum)
                });
                total = share.totalling.with(&total, &of_run);
            }
            conditions.push(total.equals(*var));
        }
        Formula::all(conditions)
    }
}

fn game_of_value(value: i128, has_higher_option: bool) -> Option<Witness> {
    let value = u64::try_from(value)
        .ok()
        .filter(|&value| value <= LARGEST_GAME_VALUE)?;
    Some(Witness::HeapTree {
        value,
        higher: has_higher_option.then_some(value + 1),
    })
}

fn case_at(
    workspace: &mut Workspace<'_>,
    class: &CaseClass,
    lists: &[Runs],
    point: &Point,
    has_higher_options: bool,
) -> Attempt<Option<Case>> {
    let mut case = Vec::new();
    for value in &class.values {
        let mut number =
            |term: &Term| Attempt::Ok(workspace.decider().value_at(term, point)?.unwrap_or(0));
        case.push(match value {
            Symbolic::Position(sum) if let [Summand::Abstract(game)] = &sum[..] => {
                game_of_value(number(&game.value.into())?, has_higher_options)
            }
            Symbolic::AnyLength(sequence) if let Sequence::Variable(list) = &**sequence => {
                let mut items = Vec::new();
                for [item, copies] in lists
                    .iter()
                    .filter(|own| Rc::ptr_eq(&own.list, list))
                    .flat_map(|own| &own.runs)
                {
                    let item = number(item)?;
                    let item = if list.kind.holds_games {
                        game_of_value(item, has_higher_options)
                    } else {
                        Some(Witness::Number(item))
                    };
                    items.extend(std::iter::repeat_n(item, narrow(number(copies)?)));
                }
                items.into_iter().collect::<Option<_>>().map(Witness::Items)
            }
            other => workspace.witness(other, Some(&Instance::at(point.clone(), class.vars())))?,
        });
    }
    Ok(case.into_iter().collect())
}

/// The first case of a set whose lists are a few runs, and its rank.
fn first_cases(
    workspace: &mut Workspace<'_>,
    class: &CaseClass,
    set: &Formula,
) -> Attempt<Option<(Vec<i128>, Vec<Case>)>> {
    let mattering = workspace.decider().support(set)?;
    for count in 0..=if class.lists().is_empty() {
        0
    } else {
        MOST_RUNS
    } {
        let lists: Vec<Runs> = class
            .lists()
            .into_iter()
            .map(|list| Runs::new(list, count))
            .collect();
        let rebuilt = set.and(&Formula::all(
            lists.iter().map(|runs| runs.make(&mattering)),
        ));
        if let Some((rank, point)) = least_point(workspace, class, &rebuilt)? {
            let mut cases = Vec::new();
            for has_higher_options in [false, true] {
                cases.extend(case_at(
                    workspace,
                    class,
                    &lists,
                    &point,
                    has_higher_options,
                )?);
            }
            cases.dedup();
            return Ok(Some((rank, cases)));
        }
    }
    Ok(None)
}

/// The first cases of one kind, such as those in the gaps, among all the classes of a lemma.
pub fn suspects_of(
    workspace: &mut Workspace<'_>,
    lemma: &LoweredLemma,
    kind: impl Fn(&CaseClass) -> Formula,
) -> Attempt<Vec<Case>> {
    let mut found = Vec::new();
    for class in &lemma.classes {
        found.extend(first_cases(workspace, class, &kind(class))?);
    }
    Ok(found
        .into_iter()
        .min_by(|one, other| one.0.cmp(&other.0))
        .map(|(_, cases)| cases)
        .unwrap_or_default())
}

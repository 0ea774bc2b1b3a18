//! The rules of windows: a heap game whose values repeat over a long enough window repeats for ever.
//!
//! For a subtraction set or an octal code, a theorem says how long that is; see `solve/period.rs`.
//!
//! For any other game, let each option of heap n be a sum of smaller heaps. Say that heap a *matches* b if a = b, or if
//! a = b + p and b ≥ n₀. Two options match if their parts do, in some order. Suppose that g(n + p) = g(n) for
//! n₀ ≤ n < N, by computation; and that for all n ≥ N, each option of n + p matches one of n, and each option of n is
//! matched by one of n + p. The parts of an option of n are below n, so by induction matching parts have equal values.
//! By the law of the sum so have matching options. Then n + p and n have the same mex.

use std::sync::Arc;

use super::derivation::{Derivation, Rule, Window, WindowTheorem};
use super::game_law::{GameLaw, ProvedLaw, laws_of, premises_on, recall};
use super::termination::{Region, Termination};
use crate::base::width::narrow;
use crate::base::{Fallible, Metered};
use crate::eval::{Assumption, Machine};
use crate::file::Basis;
use crate::prove::formula::{Formula, Relation, Term, Var};
use crate::prove::lower::{FamilyId, Moves, Question, Subject, Workspace};
use crate::prove::obstacle::{Attempt, Obstacle};
use crate::solve::HeapRule;
use crate::solve::period::{self, Period};
use crate::typing::{Arithmetic, Convention, Expr, Kind, Program, Statement, Target};
use crate::value::{Position, Type, Word};

/// Automata for longer tables cost more than a lemma's budget.
pub(super) const LONGEST_TABLE: usize = 2_000;
const LONGEST_WINDOW: usize = 1 << 26;
const MOST_PARTS: usize = 3;
const TABLE_TOO_LONG: Obstacle =
    Obstacle::TooLarge("the period of a game in it is too long for automata");

fn heap_size() -> Expr {
    Expr::slot(0, Type::Number)
}

impl Window {
    /// `grundy(G(n + period)) == grundy(G(n))`, from the preperiod on.
    fn statement(&self, program: &Arc<Program>, name: &str) -> Statement {
        let [preperiod, period] = [self.found.preperiod, self.found.period].map(narrow::<Word>);
        let later = self.position.applied(&[heap_size().plus(period)]);
        let repeats = later
            .grundy(Convention::Normal)
            .equals(self.position.grundy(Convention::Normal));
        let heaps = (
            Target::new(name, 0, Type::Number),
            Expr::range(preperiod, None),
        );
        Statement::new(program, &[heaps], &true.into(), &repeats)
    }

    /// The values, by tables.
    pub fn law(&self) -> Option<Expr> {
        let value = value_by_table(self.values.as_ref()?, self.found);
        Some(self.position.grundy(Convention::Normal).equals(value))
    }
}

/// The value of the heap in the first slot, by a table of the first heaps and a table of the residues.
pub(super) fn value_by_table(values: &[Word], found: Period) -> Expr {
    let Period {
        preperiod, period, ..
    } = found;
    let (early, repeating) = values.split_at(preperiod);
    let mut by_residue = repeating.to_vec();
    by_residue.rotate_right(preperiod % period);
    let table = |values: &[Word]| {
        Expr::list(
            Vec::from_iter(values.iter().copied().map(Expr::from)),
            Type::Number,
        )
    };
    let mut value =
        table(&by_residue).item(heap_size().with(Arithmetic::Remainder, narrow::<Word>(period)));
    if preperiod > 0 {
        value = heap_size()
            .is_below(narrow::<Word>(preperiod))
            .select(table(early).item(heap_size()), value);
    }
    value
}

/// The rule of a library game's heap, if a periodicity theorem covers it. Only the last argument of `position` varies.
pub fn periodic_rule(machine: &mut Machine, position: &Expr) -> Fallible<Option<HeapRule>> {
    let Kind::Make(_, arguments) = &position.kind else {
        return Ok(None);
    };
    let Some((size, fixed)) = arguments.split_last() else {
        return Ok(None);
    };
    let is_heap = *size == heap_size() && fixed.iter().all(|each| each.free_slots().is_empty());
    if !is_heap || machine.basis() == Basis::Definition {
        return Ok(None);
    }
    let empty = machine
        .with_scratch(|machine| machine.evaluate_with(position, position.frame(), &[(0, 0)]));
    let Ok(empty) = empty else { return Ok(None) };
    let rule = machine.as_heap(Position(empty))?.map(|(rule, _)| rule);
    Ok(rule.filter(|rule| rule.window().is_some()))
}

/// A rule that takes a huge number of chips has a window that no run could fill, and is left to induction.
pub(super) fn is_in_reach(rule: &HeapRule) -> bool {
    rule.window()
        .is_some_and(|window| window.end(0, 1) <= LONGEST_WINDOW)
}

/// `None` unless the position has a periodic rule, and its first `heaps` values prove a period.
fn window_by_theorem(
    machine: &mut Machine,
    position: &Expr,
    heaps: usize,
) -> Fallible<Option<(Window, Option<Assumption>)>> {
    let Some(rule) = periodic_rule(machine, position)? else {
        return Ok(None);
    };
    let theorem = match rule.window() {
        Some(period::Window::Subtraction(_)) => WindowTheorem::Subtraction,
        Some(period::Window::Octal(_)) => WindowTheorem::GuyAndSmith,
        None => return Ok(None),
    };
    let assumes = rule.splits().then_some(Assumption::SumTheorem);
    let (Some(found), values) = machine.period(rule, heaps)? else {
        return Ok(None);
    };
    let first = &values[..found.preperiod + found.period];
    let values =
        (first.len() <= LONGEST_TABLE).then(|| first.iter().copied().map(Word::from).collect());
    Ok(Some((
        Window {
            position: position.clone(),
            found,
            values,
            theorem,
        },
        assumes,
    )))
}

/// The period of a library game's heap, whose size is the first slot of `position`.
pub fn prove_period(
    program: &Arc<Program>,
    machine: &mut Machine,
    position: &Expr,
    heaps: usize,
) -> Fallible<Option<Arc<Derivation>>> {
    Ok(
        window_by_theorem(machine, position, heaps)?.map(|(window, assumes)| {
            let statement = window.statement(program, &program.free_name("n", &[]));
            Arc::new(
                Derivation::new(&statement, Rule::Window { window, law: None }, Vec::new())
                    .assuming(assumes),
            )
        }),
    )
}

/// Why a period that was sought to the end of the budget was not found.
pub(super) fn no_period(machine: &mut Machine, rule: HeapRule, title: &str) -> Obstacle {
    match machine.beyond_budget(|machine| machine.period(rule, 0).map(|(_, values)| values.len())) {
        Ok(heaps) => Obstacle::NoPeriod {
            game: title.to_owned(),
            heaps: heaps as u64,
        },
        Err(stop) => stop.into(),
    }
}

fn law_of_window(
    workspace: &mut Workspace<'_>,
    family: FamilyId,
    (region, measure): (&Expr, &[Expr]),
    window: Window,
    premises: Vec<Arc<Derivation>>,
    assumes: Vec<Assumption>,
) -> Attempt<Option<ProvedLaw>> {
    let asked = (Subject::Family(family), Question::NORMAL_VALUE);
    let law = GameLaw::new(
        workspace,
        asked,
        region,
        measure,
        &window.law().ok_or(TABLE_TOO_LONG)?,
    );
    let statement = window.statement(workspace.program, &law.typical.variables[0].name);
    let derivation = Derivation::new(
        &statement,
        Rule::Window {
            window,
            law: Some(law),
        },
        premises,
    );
    recall(workspace, &[], &Arc::new(derivation.assuming(assumes)))
}

/// The law of a family that is one heap of a library game with a period. `None` for any other family.
pub fn law_by_period(workspace: &mut Workspace<'_>, id: FamilyId) -> Attempt<Option<ProvedLaw>> {
    let family = workspace.family(id);
    let (position, title) = (family.typical.position.clone(), family.title.clone());
    let machine = &mut workspace.machine;
    let Some(rule) = periodic_rule(machine, &position)?.filter(is_in_reach) else {
        return Ok(None);
    };
    match window_by_theorem(machine, &position, usize::MAX).map_err(Obstacle::from) {
        Ok(Some((window, assumes))) => law_of_window(
            workspace,
            id,
            (&true.into(), &[heap_size()]),
            window,
            Vec::new(),
            Vec::from_iter(assumes),
        ),
        Err(obstacle) if !obstacle.is_lack_of_effort() => Err(obstacle),
        Ok(None) | Err(_) => Err(no_period(machine, rule, &title)),
    }
}

/// Every order of so many places.
fn orders(count: usize) -> Vec<Vec<usize>> {
    let with_one_more = |orders: Vec<Vec<usize>>, new: usize| {
        let inserted = |order: Vec<usize>| {
            (0..=new).map(move |at| [&order[..at], &[new], &order[at..]].concat())
        };
        orders.into_iter().flat_map(inserted).collect()
    };
    (0..count).fold(vec![Vec::new()], with_one_more)
}

/// The heaps n at which, among the options of so many parts, one has a part that is not below n, or lacks its match.
fn unmatched(
    workspace: &mut Workspace<'_>,
    moves: &Moves,
    heap: Var,
    parts: usize,
    found: Period,
) -> Attempt<Formula> {
    let [preperiod, period] = [found.preperiod, found.period].map(|number| number as i128);
    let [large, small] = [(); 2].map(|()| Vec::from_iter((0..parts).map(|_| Var::fresh())));
    let terms = |vars: &[Var]| Vec::from_iter(vars.iter().copied().map(Term::from));
    let is_of_small = moves.lead_to(workspace, &terms(&small))?;
    let later =
        |side: &Formula| Relation::new([heap], side.clone()).at([&Term::from(heap) + period]);
    let is_of_large = moves.lead_to(workspace, &terms(&large))?.map(later);
    let matches = |(&a, &place): (&Var, &usize)| {
        let (a, b) = (Term::from(a), Term::from(small[place]));
        a.equals(&b)
            .or(&a.equals(&b + period).and(&b.at_least(preperiod)))
    };
    let in_order = |order: Vec<usize>| Formula::all(large.iter().zip(&order).map(matches));
    let do_match = Formula::any(orders(parts).into_iter().map(in_order));
    let has_small_match = Formula::exists(&small, is_of_small.surely.and(&do_match));
    let has_large_match = Formula::exists(&large, is_of_large.surely.and(&do_match));
    let are_smaller = Formula::all(terms(&small).iter().map(|part| part.is_below(heap)));
    Ok(Formula::any([
        Formula::exists(&large, is_of_large.possibly.and(&!has_small_match)),
        Formula::exists(
            &small,
            is_of_small
                .possibly
                .and(&!has_large_match.and(&are_smaller)),
        ),
    ]))
}

/// The value of each heap below `count`, and 0 for one that is outside the region.
fn first_values(
    workspace: &mut Workspace<'_>,
    region: &Region,
    count: usize,
) -> Attempt<Vec<Word>> {
    let value = workspace
        .family(region.family)
        .typical
        .position
        .grundy(Convention::Normal);
    let code = workspace.with_solver(|solver| solver.compile(&value));
    let mut values = Vec::new();
    for heap in 0..narrow::<Word>(count) {
        let point = workspace
            .decider()
            .point(&region.positions.formals, &[heap.into()])?;
        let is_inside = workspace
            .decider()
            .holds_at(&region.positions.body, &point)?;
        let compute = |solver: &mut Machine| {
            solver.with_scratch(|solver| solver.run_on(&code, value.frame(), &[heap]))
        };
        values.push(if is_inside {
            workspace.with_solver(compute)?
        } else {
            0
        });
    }
    Ok(values)
}

/// The law of a user's game on one heap, if it has the period that is guessed. `None` if the check fails.
pub fn prove_by_window(
    workspace: &mut Workspace<'_>,
    known: &[ProvedLaw],
    termination: &Termination,
    guess: Period,
) -> Attempt<Option<ProvedLaw>> {
    let [region @ Region { family, moves, .. }] = termination.regions() else {
        return Ok(None);
    };
    let (
        [heap],
        Period {
            preperiod,
            period,
            window_end,
        },
    ) = (&region.positions.formals[..], guess)
    else {
        return Ok(None);
    };
    let position = workspace.family(*family).typical.position.clone();
    workspace.require_answer(&position, Question::NORMAL_VALUE)?;
    // The values that are computed must rest on nothing but the rules and the law of the sum.
    let has_shortcut = |expr: &Expr| {
        let program = workspace.program;
        matches!(expr.kind, Kind::Make(game, _)
            if program.signatures[game.0 as usize].native.is_some() || program.games[game.0 as usize].theorem.is_some())
    };
    let has_law_of_sum = laws_of(known)
        .function(Subject::Sum, Question::NORMAL_VALUE)
        .is_some();
    let applies = workspace.family(*family).is_one_heap()
        && !workspace.program.leads_to(&position, &has_shortcut)
        && moves.targets().all(|target| target.family == *family)
        && moves.asked.is_empty()
        && !moves.has_unknowns()
        && moves.most_parts() <= MOST_PARTS
        && (has_law_of_sum || !moves.splits())
        && period > 0
        && preperiod < window_end;
    if !applies {
        return Ok(None);
    }

    let size = Term::from(*heap);
    let mut flaws = vec![
        size.at_least(preperiod as i128)
            .and(&!&region.positions.body),
    ];
    for parts in 0..=moves.most_parts() {
        flaws.push(
            size.at_least(window_end as i128)
                .and(&unmatched(workspace, moves, *heap, parts, guess)?),
        );
    }
    if workspace.is_satisfiable(&Formula::any(flaws))? {
        return Ok(None);
    }
    let mut values = first_values(workspace, region, window_end + period)?;
    if (preperiod..window_end).any(|heap| values[heap + period] != values[heap]) {
        return Ok(None);
    }

    values.truncate(preperiod + period);
    let values = (values.len() <= LONGEST_TABLE).then_some(values);
    let window = Window {
        position,
        found: guess,
        values,
        theorem: WindowTheorem::MatchingOptions,
    };
    let premises = premises_on(known, moves.splits().then_some(Subject::Sum).as_slice());
    let assumes = Vec::from_iter(workspace.machine.assumptions.listed());
    let proved = law_of_window(
        workspace,
        *family,
        (&region.condition, &termination.measures()[0]),
        window,
        premises,
        assumes,
    )?;
    Ok(proved.map(|proved| {
        let translations = [
            proved.translations(),
            std::slice::from_ref(&moves.translation),
        ]
        .concat();
        ProvedLaw::new(
            proved.law().clone(),
            proved.derivation().clone(),
            translations,
        )
    }))
}

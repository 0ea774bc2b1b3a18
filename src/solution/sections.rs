//! A section for each step of a derivation.

use std::sync::Arc;

use super::game::Game;
use super::induction::{steps_of_induction, winning_moves};
use super::nim_sums::steps_of_sum;
use super::prover::Prover;
use super::ways::summands;
use super::{Plan, Role, Section, Solution, Step};
use crate::base::Metered;
use crate::base::platform::Instant;
use crate::base::width::narrow;
use crate::eval::{Environment, Machine};
use crate::file::Basis;
use crate::prove::{Derivation, Rule, Tally, Window, prove_by_exhaustion};
use crate::typing::{Expr, GameOp, Op, Statement};
use crate::value::Word;

/// Each question to the kernel, and each search for a strategy, may take `work`.
pub fn solution_of(derivation: &Arc<Derivation>, environment: &Environment, work: u64) -> Solution {
    let started = Instant::now();
    let explained = |section| {
        section_of(&Prover {
            section,
            environment,
            work,
            started,
        })
    };
    let sections = derivation.steps().into_iter().map(explained).collect();
    Solution { sections }
}

fn section_of(prover: &Prover<'_>) -> Section {
    let mut section = Section {
        derivation: prover.section.clone(),
        plan: Plan::ByTheRule,
        steps: Vec::new(),
        moves: None,
    };
    let game = Game::of(prover.section);
    match (prover.section.rule(), game) {
        (Rule::Induction { .. }, Some(game)) => steps_of_induction(prover, &game, &mut section),
        (Rule::Window { window, .. }, game) => {
            section.steps.extend(step_of_window(prover, window));
            // A table of values makes large automata where it meets the nim-sum.
            let splits = |game: &Game| {
                let mut options = game.ways.iter().map(|way| &way.rule.option);
                options.any(|option| summands(option).len() > 1)
            };
            if let Some(game) = game.filter(|game| !splits(game)) {
                winning_moves(prover, &game, &mut section);
            }
        }
        (Rule::Structure { law }, _) => {
            let position = &law.typical.position;
            if position.operands_of(Op::Game(GameOp::Add)).is_some() {
                section.steps = steps_of_sum(prover, &law.typical).unwrap_or_default();
            }
        }
        _ => {}
    }
    section
}

/// That the heaps of the window repeat, by running each.
fn step_of_window(prover: &Prover<'_>, window: &Window) -> Option<Step> {
    let for_ever = prover.section.statement();
    let repeats = &for_ever.claims[0].conclusion;
    let [first, end] = [window.found.preperiod, window.found.window_end].map(narrow::<Word>);
    let heaps = (
        for_ever.targets().remove(0),
        Expr::range(first, Some((end - 1).into())),
    );
    let statement = Statement {
        basis: Basis::Theorems,
        ..Statement::new(&for_ever.program, &[heaps], &true.into(), repeats)
    };
    let mut machine = prover.machine(&statement);
    let code = machine.compile(repeats);
    let holds_at = |machine: &mut Machine, heap: Word| {
        let result =
            machine.with_scratch(|machine| machine.run_on(&code, repeats.frame(), &[heap]));
        result.is_ok_and(|truth| truth != 0)
    };
    let held = machine.with_budget(prover.work, |machine| {
        (first..end)
            .take_while(|&heap| holds_at(machine, heap))
            .count()
    });
    let tally = Tally {
        held: held as u64,
        others: narrow::<u64>(end - first) - held as u64,
        has_run_last_level: true,
        has_left_out_cases: false,
    };
    let proof = prove_by_exhaustion(&statement, tally, machine.assumptions.listed())?;
    (held > 0).then(|| Step {
        role: Role::Window,
        statement,
        method: proof.method(),
    })
}

//! Compiles a program for a machine.

#![deny(clippy::cast_possible_truncation, clippy::wildcard_enum_match_arm)]

use std::collections::BTreeSet;
use std::sync::Arc;

use super::compile::{Compiler, weight};
use super::runtime::{Compiled, ForeignRules, Machine};
use crate::base::{Limits, Meter};
use crate::file::Module;
use crate::typing::{Expr, Kind, Op, Program, Rules, Statement, TypedGame};
use crate::value::{Store, Type, Word};

/// What every run shares.
#[derive(Clone)]
pub struct Environment {
    pub library: Arc<Module>,
    pub foreign: Vec<ForeignRules>,
    pub limits: Limits,
}

/// The games, and the definitions, from which play may reach a game with draws or other endings.
#[derive(PartialEq)]
struct MayDraw {
    games: Vec<bool>,
    functions: Vec<bool>,
}

impl MayDraw {
    /// It errs towards true: a game counts if its rules so much as mention one that does.
    fn games_of(program: &Program) -> Vec<bool> {
        let draws_itself =
            |game: &TypedGame| game.endings.is_endless || game.endings.has_other_results();
        let mut found = MayDraw {
            games: program.games.iter().map(draws_itself).collect(),
            functions: vec![false; program.functions.len()],
        };
        while found.games.contains(&true) {
            let wider = found.widened(program);
            if wider == found {
                break;
            }
            found = wider;
        }
        found.games
    }

    fn widened(&self, program: &Program) -> MayDraw {
        let mut games = self.games.clone();
        for (may_draw, game) in games.iter_mut().zip(&program.games) {
            if let Rules::Moves(rules) = &game.rules {
                let mut exprs = rules.iter().flat_map(|(rule, _)| rule.exprs());
                *may_draw |= exprs.any(|expr| self.is_mentioned_in(expr));
            }
        }
        let bodies = program.functions.iter().map(|function| &function.body);
        let functions = bodies.map(|body| self.is_mentioned_in(body)).collect();
        MayDraw { games, functions }
    }

    fn is_mentioned_in(&self, expr: &Expr) -> bool {
        expr.contains(&|inner| match inner.kind {
            Kind::Make(game, _) => self.games[game.0 as usize],
            Kind::Call(function, _) => self.functions[function.0],
            Kind::Constant(_)
            | Kind::Text(_)
            | Kind::Slot(_)
            | Kind::Let(..)
            | Kind::If(_)
            | Kind::Op(..)
            | Kind::Fold(..)
            | Kind::Fail(..) => false,
        })
    }
}

impl Machine {
    pub fn new(statement: &Statement, environment: &Environment, meter: Meter) -> Machine {
        let program = &statement.program;
        let bodies = program.functions.iter().map(|function| &function.body);
        let function_weights: Vec<u64> = bodies.map(weight).collect();
        let mut compiler = Compiler {
            program,
            function_weights: &function_weights,
            constants: Vec::new(),
            universals: Default::default(),
            watches_all: true,
        };
        let functions = program
            .functions
            .iter()
            .map(|function| compiler.expr(&function.body))
            .collect();
        compiler.watches_all = false;
        let typed_games = program.games.iter().zip(&program.signatures);
        let games = typed_games
            .map(|(game, signature)| compiler.game(game, signature))
            .collect();
        let (constants, universals) = (compiler.constants, compiler.universals);
        let compiled = Compiled {
            program: program.clone(),
            functions,
            function_weights,
            games,
            foreign: environment.foreign.clone(),
            may_draw: MayDraw::games_of(program),
        };
        let store = Store::new(program.signatures.clone(), meter);
        let mut machine = Machine::running(compiled, store, statement.frame, statement.basis);
        (machine.constants, machine.universals) = (constants, universals);
        machine
    }

    /// The numbers that the expressions spell out, such as `10**15`, in ascending order.
    pub fn constants_in<'e>(&mut self, exprs: impl Iterator<Item = &'e Expr>) -> Vec<Word> {
        let is_arithmetic = |expr: &Expr| {
            matches!(
                expr.kind,
                Kind::Constant(_) | Kind::Op(Op::Arithmetic(_), _)
            )
        };
        let (mut waiting, mut found): (Vec<&Expr>, BTreeSet<Word>) =
            (exprs.collect(), BTreeSet::new());
        while let Some(expr) = waiting.pop() {
            if expr.ty != Type::Number || expr.contains(&|inner| !is_arithmetic(inner)) {
                waiting.extend(expr.children());
            } else {
                found.extend(expr.constant().or_else(|| self.evaluate(expr).ok()));
            }
        }
        found.into_iter().collect()
    }
}

//! Proves the lemmas that stand beside an expression, when a machine asks for their laws.

#![deny(clippy::wildcard_enum_match_arm)]

use std::cell::RefCell;
use std::sync::Arc;

use crate::base::platform::Instant;
use crate::eval::{Environment, LawSource, PositionLaw, Refutation, Thoroughness, Topic};
use crate::file::{Body, Declaration, Expect, Module, UsedLemma};
use crate::prove::{Decision, Derivation, Finding, GameLaw, Obstacle, Problem, Rule, Witness};
use crate::typing::{
    Comparison, Convention, Expr, Fold, GameOp, Kind, Op, Request, Statement, Target,
    type_statement, type_statement_with,
};
use crate::value::{GameId, P, Type, Word};

/// The fraction of the effort for a quick attempt.
const QUICK_FRACTION: u64 = 5;

struct Candidate {
    source: Arc<UsedLemma>,
    statement: Statement,
    conventions: Vec<Convention>,
    /// By the game: whether the lemma names it.
    names: Vec<bool>,
    /// By the game: whether play from it may reach a game of the user's that the lemma leads to.
    concerns: Vec<bool>,
    tried: Option<Thoroughness>,
    proof: Option<Arc<Derivation>>,
}

pub struct LemmaLaws {
    /// Each comes after those that it uses.
    candidates: RefCell<Vec<Candidate>>,
    given: RefCell<Vec<GameLaw>>,
    environment: Environment,
    work: u64,
    started: Instant,
}

fn is_same(one: &UsedLemma, other: &UsedLemma) -> bool {
    Arc::ptr_eq(&one.module, &other.module) && one.lemma.name == other.lemma.name
}

/// Adds a lemma, after those that it uses.
fn add_with_helpers(lemma: &Arc<UsedLemma>, list: &mut Vec<Arc<UsedLemma>>) {
    if !list.iter().any(|earlier| is_same(earlier, lemma)) {
        for helper in &lemma.lemma.uses {
            add_with_helpers(helper, list);
        }
        list.push(lemma.clone());
    }
}

/// Types an expression again, in one program with those of the lemmas that share a game with it. A lemma is left out
/// if it does not type there. `alone` is the expression as it is typed by itself.
pub fn with_lemmas(
    alone: Statement,
    request: Request<'_>,
    lemmas: &[Arc<UsedLemma>],
    module: &Arc<Module>,
    library: &Arc<Module>,
) -> Statement {
    let is_game = |each: &&Arc<Declaration>| matches!(each.body, Body::Moves(_) | Body::Start(_));
    let games = Vec::from_iter(alone.program.declarations.iter().filter(is_game));
    let shares_game = |used: &&Arc<UsedLemma>| {
        let typed = type_statement(Request::lemma(&used.lemma), &used.module, library);
        typed.is_ok_and(|statement| {
            let mut own = statement.program.declarations.iter();
            own.any(|each| games.iter().any(|game| Arc::ptr_eq(game, each)))
        })
    };
    let may_have_laws = |used: &&Arc<UsedLemma>| {
        let lemma = &used.lemma;
        !games.is_empty() && lemma.expect != Expect::Refuted && !lemma.scope.variables.is_empty()
    };
    let types = |statement: &Statement| -> Vec<Type> {
        let columns = statement.columns.iter().map(|column| column.ty.clone());
        let variables = statement.variables.iter().map(|each| each.ty.clone());
        columns.chain(variables).collect()
    };
    let typed_with = |chosen: &[&Arc<UsedLemma>]| {
        let mut all = Vec::new();
        for lemma in chosen {
            add_with_helpers(lemma, &mut all);
        }
        let typed = type_statement_with(request, &all, module, library).ok();
        typed.filter(|typed| types(typed) == types(&alone))
    };
    let wanted = Vec::from_iter(lemmas.iter().filter(may_have_laws).filter(shares_game));
    if wanted.is_empty() {
        return alone;
    } else if let Some(together) = typed_with(&wanted) {
        return together;
    }
    let mut fitting = Vec::new();
    for lemma in wanted {
        fitting.push(lemma);
        if typed_with(&fitting).is_none() {
            fitting.pop();
        }
    }
    typed_with(&fitting).unwrap_or(alone)
}

fn makes(expr: &Expr, game: usize) -> bool {
    matches!(expr.kind, Kind::Make(own, _) if own.0 as usize == game)
}

fn asks_in(expr: &Expr, convention: Convention) -> bool {
    let has = |op: GameOp| expr.operands_of(Op::Game(op)).is_some();
    let asks_for_moves = match convention {
        Convention::Normal => {
            has(GameOp::WinningMoves) || matches!(expr.kind, Kind::Fold(Fold::WinsBy, _))
        }
        Convention::Misere => has(GameOp::MisereWinningMoves),
    };
    has(GameOp::Grundy(convention)) || has(GameOp::Outcome(convention)) || asks_for_moves
}

impl Candidate {
    fn new(source: &Arc<UsedLemma>, statement: &Statement) -> Candidate {
        let program = &statement.program;
        let leads_to = |test: &dyn Fn(&Expr) -> bool| {
            statement.own_exprs().any(|own| program.leads_to(own, test))
        };
        let games = 0..program.games.len();
        let own_games: Vec<usize> = games
            .clone()
            .filter(|&game| leads_to(&|expr| makes(expr, game)))
            .collect();
        let makes_own_game = |expr: &Expr| own_games.iter().any(|&game| makes(expr, game));
        let concerns = |game: usize| {
            let mut rules = program.games[game].rules.exprs();
            own_games.contains(&game) || rules.any(|rule| program.leads_to(rule, &makes_own_game))
        };
        let names = |game: usize| {
            let mut own = statement.own_exprs();
            own.any(|own| own.contains(&|expr| makes(expr, game)))
        };
        let conventions = [Convention::Normal, Convention::Misere].into_iter();
        Candidate {
            source: source.clone(),
            statement: statement.clone(),
            conventions: conventions
                .filter(|&convention| leads_to(&|expr| asks_in(expr, convention)))
                .collect(),
            names: games.clone().map(names).collect(),
            concerns: games.map(concerns).collect(),
            tried: None,
            proof: None,
        }
    }

    fn is_untried(&self, thoroughness: Thoroughness) -> bool {
        self.tried < Some(thoroughness)
    }

    fn is_wanted(&self, topic: &Topic, thoroughness: Thoroughness) -> bool {
        self.is_untried(thoroughness)
            && self.conventions.contains(&topic.convention)
            && is_any_marked(&self.concerns, &topic.games)
    }
}

fn is_any_marked(marks: &[bool], games: &[GameId]) -> bool {
    games.iter().any(|game| marks[game.0 as usize])
}

/// The operands of `+`, or the position itself.
pub(super) fn summands(position: &Expr) -> Vec<Expr> {
    match position.operands_of(Op::Game(GameOp::Add)) {
        Some(sides) => sides.iter().flat_map(summands).collect(),
        None => vec![position.clone()],
    }
}

/// The law with variables in place of the position's value and outcome.
fn for_the_machine(law: &GameLaw, lemma: &str) -> PositionLaw {
    let (position, convention) = (&law.typical.position, law.question.convention);
    let variables = law.typical.variables.len();
    let value = Expr::slot(variables, Type::Number);
    let outcome = Expr::slot(variables + 1, Type::Outcome);
    let mut slots: Vec<Expr> = law.typical.variables.iter().map(Target::read).collect();
    slots.extend([value.clone(), outcome.clone()]);
    // A law that only compares the value with 0 is a law of outcomes.
    let is_p = outcome.equals(Expr::outcome_constant(P));
    let condition = law
        .law
        .applied(&slots)
        .replaced(&position.grundy(convention), &value)
        .replaced(&position.outcome(convention), &outcome);
    let of_outcome = condition
        .replaced(&value.equals(0), &is_p)
        .replaced(&value.compared(Comparison::NotEqual, 0), &is_p.opposite())
        .replaced(&value.compared(Comparison::Greater, 0), &is_p.opposite());
    let is_of_outcome = !of_outcome.reads(variables);
    PositionLaw {
        lemma: lemma.to_owned(),
        convention,
        variables,
        targets: law.typical.variables.clone(),
        summands: summands(position),
        cases: law.cases().applied(&slots),
        is_of_values: condition.reads(variables),
        condition: if is_of_outcome { of_outcome } else { condition },
        formula: law.value().cloned(),
    }
}

/// The laws of positions that a proof rests on.
fn laws_in(proof: &Arc<Derivation>) -> Vec<&GameLaw> {
    let mut laws = Vec::new();
    for step in proof.steps() {
        laws.extend(step.law());
        if let Rule::Induction { partners, .. } = step.rule() {
            laws.extend(partners);
        }
    }
    laws.retain(|law| law.is_of_positions());
    for step in proof.steps() {
        if let Rule::Coins(coins) = step.rule() {
            laws.push(&coins.law);
        }
    }
    laws
}

impl LemmaLaws {
    pub fn new(statement: &Statement, environment: &Environment, work: u64) -> LemmaLaws {
        let lemmas = statement.used_lemmas.iter().zip(&statement.used);
        let candidates = lemmas.map(|(source, statement)| Candidate::new(source, statement));
        // The machine waits for the prover, so the prover must not wait for the machine's turn at large memory.
        let limits = environment.limits.with_own_turn();
        LemmaLaws {
            candidates: RefCell::new(candidates.collect()),
            given: RefCell::default(),
            environment: Environment {
                limits,
                ..environment.clone()
            },
            work,
            started: Instant::now(),
        }
    }

    /// The laws of other lemmas may be in the way, so it is also tried without them.
    fn solve(
        &self,
        statement: &Statement,
        used: &[Arc<Derivation>],
        thoroughness: Thoroughness,
    ) -> Finding {
        let work = match thoroughness {
            Thoroughness::Quick => self.work / QUICK_FRACTION,
            Thoroughness::Full => self.work,
        };
        let problem = Problem {
            statement,
            used,
            environment: &self.environment,
            work,
            started: self.started,
        };
        let finding = problem.solve();
        if let Finding::Open { obstacle, .. } = &finding
            && !used.is_empty()
            && (!obstacle.is_final() || matches!(obstacle, Obstacle::WrongNumeration))
        {
            return self.solve(statement, &[], thoroughness);
        }
        finding
    }

    /// Tries one lemma, after those that it uses.
    fn try_lemma(
        &self,
        candidates: &mut [Candidate],
        place: usize,
        thoroughness: Thoroughness,
    ) -> Vec<PositionLaw> {
        let source = candidates[place].source.clone();
        let (mut laws, mut used) = (Vec::new(), Vec::new());
        let helpers = source.lemma.all_used();
        for earlier in 0..place {
            if helpers
                .iter()
                .any(|helper| is_same(helper, &candidates[earlier].source))
            {
                if candidates[earlier].is_untried(thoroughness) {
                    laws.extend(self.try_lemma(candidates, earlier, thoroughness));
                }
                used.extend(candidates[earlier].proof.clone());
            }
        }

        let candidate = &mut candidates[place];
        candidate.tried = Some(thoroughness);
        if let Finding::Decided(proof) = self.solve(&candidate.statement, &used, thoroughness) {
            candidate.tried = Some(Thoroughness::Full);
            match proof.decision() {
                Decision::Holds { .. } => {
                    laws.extend(self.new_laws(&proof, &source.lemma.name));
                    candidate.proof = Some(proof.named(&source.lemma.name));
                }
                Decision::Fails { .. } | Decision::Vacuous => {}
            }
        }
        laws
    }

    fn new_laws(&self, proof: &Arc<Derivation>, lemma: &str) -> Vec<PositionLaw> {
        let mut given = self.given.borrow_mut();
        let mut new = Vec::new();
        for law in laws_in(proof) {
            let is_repeat = |old: &GameLaw| {
                old.typical.position == law.typical.position
                    && old.region == law.region
                    && old.law == law.law
            };
            if !given.iter().any(is_repeat) {
                given.push(law.clone());
                new.push(for_the_machine(law, lemma));
            }
        }
        new
    }
}

impl LawSource for LemmaLaws {
    fn work(&self) -> u64 {
        self.work
    }

    fn has_untried(&self, topic: &Topic, thoroughness: Thoroughness) -> bool {
        let candidates = self.candidates.borrow();
        candidates
            .iter()
            .any(|each| each.is_wanted(topic, thoroughness))
    }

    fn prove_next(&self, topic: &Topic, thoroughness: Thoroughness) -> Vec<PositionLaw> {
        let mut candidates = self.candidates.borrow_mut();
        // The likeliest goes first: one that names the game, and that its author expects to be proved.
        let doubts = |each: &Candidate| {
            let is_named = is_any_marked(&each.names, &topic.games);
            (!is_named, each.source.lemma.expect != Expect::Proved)
        };
        let is_wanted = |at: &usize| candidates[*at].is_wanted(topic, thoroughness);
        let wanted = Vec::from_iter((0..candidates.len()).filter(is_wanted));
        let Some(&place) = wanted.iter().min_by_key(|&&at| doubts(&candidates[at])) else {
            return Vec::new();
        };
        // A quick attempt would only be repeated where the proof is promised, or is the only hope.
        let is_promised = doubts(&candidates[place]) == (false, false);
        if topic.is_vast && (is_promised || wanted.len() == 1) {
            return self.try_lemma(&mut candidates, place, Thoroughness::Full);
        }
        self.try_lemma(&mut candidates, place, thoroughness)
    }

    fn refute(&self, statement: &Statement, thoroughness: Thoroughness) -> Refutation {
        let is_about_games = |own: &Expr| {
            let asks = |expr: &Expr| {
                asks_in(expr, Convention::Normal) || asks_in(expr, Convention::Misere)
            };
            statement.program.leads_to(own, &asks)
        };
        let mut used = Vec::new();
        if statement.own_exprs().any(is_about_games) {
            let candidates = self.candidates.borrow();
            used.extend(candidates.iter().filter_map(|each| each.proof.clone()));
        }
        let Finding::Decided(proof) = self.solve(statement, &used, thoroughness) else {
            return Refutation::Open;
        };
        let number = |witness: &Witness| {
            let Witness::Number(number) = witness else {
                return None;
            };
            Word::try_from(*number).ok()
        };
        match proof.decision() {
            Decision::Holds { .. } | Decision::Vacuous => Refutation::Impossible,
            Decision::Fails { case, .. } => {
                let numbers: Option<Vec<Word>> = case.iter().map(number).collect();
                numbers.map_or(Refutation::Open, Refutation::Case)
            }
        }
    }
}

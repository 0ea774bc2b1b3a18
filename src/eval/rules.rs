//! Compiles a game's rules, each by the fastest way that suits it.

use super::compile::{Compiler, LoopMode, weight};
use super::runtime::{GameCode, Step};
use crate::base::cost;
use crate::typing::{Clause, Loop, Rules, TypedGame};
use crate::value::Signature;

impl Compiler<'_> {
    pub fn game(&mut self, game: &TypedGame, signature: &Signature) -> GameCode {
        let rules = if let Rules::Moves(rules) = &game.rules { &rules[..] } else { &[] };
        let vertices = if let Rules::Graph(graph) = &game.rules { &graph.vertices[..] } else { &[] };
        GameCode {
            requires: game.requires.as_ref().map(|condition| (self.charged(condition), condition.span.text())),
            rules: rules.iter().map(|(rule, span)| (self.rule(rule), span.clone())).collect(),
            is_numeric: signature.is_numeric(),
            vertices: vertices.iter().cloned().zip(0..).collect(),
        }
    }

    fn rule(&mut self, rule: &Loop) -> Step {
        let work = cost::EMIT + weight(&rule.element);
        let last_loop = rule.clauses.iter().rposition(|clause| matches!(clause, Clause::For(..))).unwrap_or(0);
        let (outer, inner) = rule.clauses.split_at(last_loop);
        let step = self.list_loop(inner, &rule.element).unwrap_or_else(|| {
            let emit = self.emit(&rule.element);
            let one_by_one = self.clauses(inner, emit, work, LoopMode::OF_RULES);
            self.batched(inner, &rule.element, one_by_one)
        });
        let has_loop = matches!(inner.first(), Some(Clause::For(..)));
        self.clauses(outer, step, if has_loop { cost::ENTER_LOOP } else { work }, LoopMode::OF_RULES)
    }
}

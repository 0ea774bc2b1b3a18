//! Compiles a game's rules, each by the fastest way that suits it.

#![deny(clippy::cast_possible_truncation, clippy::wildcard_enum_match_arm)]

use super::compile::{Compiler, LoopMode, weight};
use super::runtime::{GameCode, Step, uses_fast_paths};
use crate::base::cost;
use crate::file::GameTheorem;
use crate::typing::{Clause, Expr, Loop, Rules, Target, TypedGame};
use crate::value::Signature;

impl Compiler<'_> {
    pub fn game(&mut self, game: &TypedGame, signature: &Signature) -> GameCode {
        let rules = if let Rules::Moves(rules) = &game.rules {
            &rules[..]
        } else {
            &[]
        };
        let vertices = if let Rules::Graph(graph) = &game.rules {
            graph.indices.clone()
        } else {
            Default::default()
        };
        let mut shortcuts = Vec::from_iter(game.theorem.as_ref().map(|theorem| theorem.name));
        GameCode {
            requires: game
                .requires
                .as_ref()
                .map(|condition| (self.charged(condition), condition.span.text())),
            rules: rules
                .iter()
                .map(|(rule, span)| (self.rule(rule, &mut shortcuts), span.clone()))
                .collect(),
            theorem: game.theorem.as_ref().map(|theorem| GameTheorem {
                name: theorem.name,
                function: theorem.function.clone(),
                gives: theorem.gives,
                formula: self.charged(&theorem.formula),
                tries: theorem
                    .tries
                    .as_ref()
                    .map(|rule| self.plain_rule(&rule.clauses, &rule.element)),
                parts: theorem
                    .parts
                    .as_ref()
                    .map(|rule| self.plain_rule(&rule.clauses, &rule.element)),
            }),
            endings: game.endings.map(|condition| self.charged(condition)),
            is_numeric: signature.is_numeric(),
            has_shortcut: game.theorem.is_some() || signature.native.is_some(),
            shortcuts,
            vertices,
        }
    }

    pub(super) fn plain_rule(&mut self, clauses: &[Clause], element: &Expr) -> Step {
        let emit = self.emit(element);
        self.clauses(
            clauses,
            emit,
            cost::EMIT + weight(element),
            LoopMode::OF_RULES,
        )
    }

    /// `clauses` are a rule's last `for` and what follows it.
    fn fast_loop(&mut self, clauses: &[Clause], element: &Expr) -> Option<(&'static str, Step)> {
        let Some(Clause::For(targets, _)) = clauses.first() else {
            return None;
        };
        let [Target { slot, .. }] = targets[..] else {
            return None;
        };
        if let Some(step) = self.list_loop(slot, clauses, element) {
            return Some(("lists", step));
        }
        if let Some(step) = self.take_away(slot, clauses, element) {
            return Some(("take-away loops", step));
        }
        Some((
            "batches, lanes and lines",
            self.batched(slot, clauses, element)?,
        ))
    }

    /// Adds the name of the fast path that it takes to `shortcuts`.
    fn rule(&mut self, rule: &Loop, shortcuts: &mut Vec<&'static str>) -> Step {
        if !uses_fast_paths() {
            return self.plain_rule(&rule.clauses, &rule.element);
        }
        let work = cost::EMIT + weight(&rule.element);
        let last_loop = rule
            .clauses
            .iter()
            .rposition(|clause| matches!(clause, Clause::For(..)))
            .unwrap_or(0);
        let (outer, inner) = rule.clauses.split_at(last_loop);
        let step = match self.fast_loop(inner, &rule.element) {
            Some((name, fast)) => {
                shortcuts.extend((!shortcuts.contains(&name)).then_some(name));
                fast
            }
            None => self.plain_rule(inner, &rule.element),
        };
        let has_loop = matches!(inner.first(), Some(Clause::For(..)));
        self.clauses(
            outer,
            step,
            if has_loop { cost::ENTER_LOOP } else { work },
            LoopMode::OF_RULES,
        )
    }
}

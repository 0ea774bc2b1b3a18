//! Types a game's rules, its endings, the names of its moves and its theorem.

use super::typer::Typer;
use super::*;
use crate::file::{Body, Declaration, GameTheorem, MoveName, TheoremKind};
use crate::syntax::{Generator, Tree};
use crate::value::Type;

impl Typer<'_> {
    /// The frame must hold the game's parameters.
    pub fn game(&mut self, declaration: &Declaration) -> TypedGame {
        let endings = declaration
            .endings
            .map(|tree| self.expect(tree, &Type::Truth));
        self.program.has_draws |= endings.is_endless || endings.has_other_results();
        let mut move_names = Vec::new();
        let rules = match &declaration.body {
            Body::Graph(graph) => Rules::Graph(graph.clone()),
            Body::Foreign(index) => Rules::Foreign(*index),
            Body::Moves(rules) => {
                let each = |(rule, name): (&Generator, &Option<MoveName>)| {
                    let (mut typed, name) =
                        self.named_rule(rule, name.as_ref().map_or(&[], |name| &name.pieces));
                    let goes_on = endings
                        .conditions()
                        .map(|(_, over)| Clause::If(over.clone().negated(&over.span)));
                    typed.clauses.splice(..0, goes_on);
                    move_names.push(name);
                    (typed, rule.span.clone())
                };
                Rules::Moves(
                    rules
                        .iter()
                        .zip(&declaration.move_names)
                        .map(each)
                        .collect(),
                )
            }
            Body::Definition(_) | Body::Start(_) | Body::Broken => {
                unreachable!("`apply` makes no game of these")
            }
        };
        TypedGame {
            parameter_names: declaration
                .header
                .parameters
                .iter()
                .map(|name| name.text.clone())
                .collect(),
            frame: 0,
            requires: declaration
                .requires
                .as_ref()
                .map(|tree| self.expect(tree, &Type::Truth)),
            theorem: declaration
                .theorem
                .as_ref()
                .map(|theorem| self.theorem(theorem)),
            rules,
            endings,
            move_names,
        }
    }

    fn named_rule(&mut self, rule: &Generator, name: &[Tree]) -> (Loop, Vec<Expr>) {
        let outer = self.frame.locals.len();
        let clauses = self.clauses(&rule.clauses);
        let element = self.value(&rule.element);
        let name = name.iter().map(|piece| self.value(piece)).collect();
        self.frame.locals.truncate(outer);
        if !matches!(element.ty, Type::Position | Type::Never) {
            let help = "name the game and its new arguments, as in `take(n - k) for k in 1..n`";
            self.refuse(
                &element.span,
                format!("a move leads to a position, but this is {}", element.ty),
                help,
            );
        }
        (Loop { clauses, element }, name)
    }

    fn theorem(&mut self, theorem: &GameTheorem<Tree, Generator>) -> GameTheorem<Expr, Loop> {
        let ty = match theorem.gives {
            TheoremKind::Grundy | TheoremKind::MisereGrundy => Type::Number,
            TheoremKind::IsP => Type::Truth,
            TheoremKind::Worth => Type::Position,
        };
        GameTheorem {
            name: theorem.name,
            function: theorem.function.clone(),
            gives: theorem.gives,
            formula: self.expect(&theorem.formula, &ty),
            tries: theorem
                .tries
                .as_ref()
                .map(|rule| self.named_rule(rule, &[]).0),
            parts: theorem
                .parts
                .as_ref()
                .map(|rule| self.named_rule(rule, &[]).0),
        }
    }
}

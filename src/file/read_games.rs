//! The entries under `games` and `define` to declarations.

use std::sync::Arc;

use super::format::*;
use super::graph::{read_graph, refuse_cycle};
use super::model::*;
use super::move_name::read_move_name;
use super::quote::Place;
use super::read::{Reader, entries_under, items_under, prose};
use crate::syntax::{Generator, Header, Name, Tree, parse_generator};

impl Reader<'_> {
    pub(super) fn declarations(&mut self, file: &FileEntry, at: &Place<'_>, module: &mut Module) {
        for (game, at) in file.games.values().zip(entries_under(at, "games")) {
            let Some(header) = self.header(at) else {
                continue;
            };
            let declaration = self.game(header, game, at);
            if let Some(theorem) = &declaration.theorem {
                let name = Name {
                    text: theorem.function.clone(),
                    span: declaration.span().clone(),
                };
                let header = Header {
                    name,
                    parameters: declaration.header.parameters.clone(),
                };
                self.keep(module.declare(Declaration::new(
                    header,
                    Body::Definition(theorem.formula.clone()),
                )));
            }
            self.keep(module.declare(declaration));
        }
        for (value, at) in file.define.values().zip(entries_under(at, "define")) {
            let Some(header) = self.header(at) else {
                continue;
            };
            let body = self
                .expression(value, at)
                .map_or(Body::Broken, Body::Definition);
            self.keep(module.declare(Declaration::new(header, body)));
        }
    }

    fn game(&mut self, header: Header, game: &GameEntry, at: &Place<'_>) -> Declaration {
        let body = match ["moves", "graph", "start"].map(|key| at.fields.get(key)) {
            [Some(moves), None, None] => self.moves(game, moves),
            [None, Some(_), None]
                if !header.parameters.is_empty() || at.fields.contains_key("requires") =>
            {
                let message = "a game given by `graph` has no parameters and no `requires`";
                self.refuse(at.key, message, "write its name alone")
            }
            [None, Some(graph), None] => self.graph(game, graph),
            [None, None, Some(start)] => self.expression(&game.start, start).map(Body::Start),
            _ => self.refuse(
                at.key,
                "a game needs just one of `moves`, `graph` and `start`",
                "put `moves:` under it",
            ),
        };
        Declaration {
            about: prose(&game.about),
            requires: self.optional(&game.requires, at, "requires"),
            example: self.optional(&game.example, at, "example"),
            header,
            body: body.unwrap_or(Body::Broken),
            endings: self.endings(game, at),
            move_names: game
                .moves
                .items()
                .iter()
                .zip(items_under(at, "moves"))
                .map(|(rule, at)| self.move_name(rule, at))
                .collect(),
            theorem: at
                .fields
                .get("theorem")
                .and_then(|at| self.theorem(&game.theorem, at)),
        }
    }

    fn endings(&mut self, game: &GameEntry, at: &Place<'_>) -> Endings<Tree> {
        let keys_for_moves: &[&str] = if at.fields.contains_key("graph") {
            &["wins", "loses", "draws"]
        } else {
            &["endless", "wins", "loses", "draws"]
        };
        let first = keys_for_moves
            .iter()
            .find_map(|&key| at.fields.get_key_value(key));
        if let Some((key, place)) = first
            && !at.fields.contains_key("moves")
        {
            let message = format!("`{key}` needs a game with `moves`");
            return self
                .refuse(place.key, message, "put it in the game that has the rules")
                .unwrap_or_default();
        }
        Endings {
            is_endless: game.endless.is_some(),
            wins: self.optional(&game.wins, at, "wins"),
            loses: self.optional(&game.loses, at, "loses"),
            draws: self.optional(&game.draws, at, "draws"),
        }
    }

    pub(super) fn move_name(&mut self, rule: &RuleEntry, at: &Place<'_>) -> Option<MoveName> {
        let RuleEntry::Named(NamedRuleEntry {
            name: Prose(name), ..
        }) = rule
        else {
            return None;
        };
        self.keep(read_move_name(
            self.source,
            name,
            at.fields.get("name")?.node,
        ))
    }

    fn rule(&mut self, rule: &RuleEntry, at: &Place<'_>) -> Option<Generator> {
        match (rule, at.fields.get("move")) {
            (RuleEntry::Named(_), None) => self.refuse(
                at.node,
                "this rule has no `move`",
                "add `move: …` beside its name",
            ),
            (_, inner) => self.item(rule.rule(), inner.unwrap_or(at), parse_generator),
        }
    }

    fn theorem(
        &mut self,
        theorem: &TheoremEntry,
        at: &Place<'_>,
    ) -> Option<GameTheorem<Tree, Generator>> {
        let formulas = [
            (TheoremKind::Grundy, &theorem.grundy, "grundy"),
            (
                TheoremKind::MisereGrundy,
                &theorem.misere_grundy,
                "misere_grundy",
            ),
            (TheoremKind::IsP, &theorem.is_p, "is_p"),
            (TheoremKind::Worth, &theorem.worth, "worth"),
        ];
        let (gives, formula, key) = formulas
            .into_iter()
            .find(|(.., key)| at.fields.contains_key(*key))?;
        Some(GameTheorem {
            // The library is read once, and lasts as long as the program.
            name: theorem.name.0.clone().leak(),
            function: theorem.function.0.clone(),
            gives,
            formula: self.optional(formula, at, key)?,
            tries: at
                .fields
                .get("tries")
                .and_then(|at| self.item(&theorem.tries, at, parse_generator)),
            parts: at
                .fields
                .get("parts")
                .and_then(|at| self.item(&theorem.parts, at, parse_generator)),
        })
    }

    fn moves(&mut self, game: &GameEntry, at: &Place<'_>) -> Option<Body> {
        let each = game.moves.items().iter().zip(&at.items);
        let rules: Vec<Option<_>> = each.map(|(rule, at)| self.rule(rule, at)).collect();
        rules.into_iter().collect::<Option<_>>().map(Body::Moves)
    }

    pub(super) fn graph(&mut self, game: &GameEntry, at: &Place<'_>) -> Option<Body> {
        if at.has_error {
            return None;
        }
        let read = read_graph(self.source, &game.graph, at, self.warnings);
        let (graph, places) = self.keep(read)?;
        if game.endless.is_none() {
            self.keep(refuse_cycle(&graph, &places))?;
        }
        Some(Body::Graph(Arc::new(graph)))
    }
}

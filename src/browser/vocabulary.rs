//! The words that the editor completes, and the games that the page offers.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::{Value, json};

use super::project::Project;
use crate::base::words::{joined, one_line};
use crate::file::{Body, Declaration, Module, json_schema};
use crate::library::library;
use crate::typing::builtins;

/// For a game that names no example: small, and unequal.
const LIKELY_ARGUMENTS: [&[i64]; 2] = [&[10, 7, 5, 3], &[3, 5, 7, 10]];

/// Every key of the schema, at any depth, with its first description.
fn collect_keys(schema: &Value, keys: &mut BTreeMap<String, String>) {
    for (key, entry) in schema["properties"].as_object().into_iter().flatten() {
        let about = keys.entry(key.clone()).or_default();
        if about.is_empty() {
            *about = one_line(entry["description"].as_str().unwrap_or_default());
        }
    }
    let members = schema.as_object().into_iter().flat_map(|map| map.values());
    for inner in members.chain(schema.as_array().into_iter().flatten()) {
        collect_keys(inner, keys);
    }
}

fn is_game(declaration: &Declaration) -> bool {
    matches!(
        declaration.body,
        Body::Moves(_) | Body::Start(_) | Body::Graph(_)
    )
}

fn is_public(declaration: &&Arc<Declaration>) -> bool {
    !declaration.name().starts_with('_')
}

fn on_offer(game: &Declaration, example: Option<String>) -> Value {
    let about = game.about.as_deref().map(one_line);
    json!({"name": game.name(), "heading": game.heading(), "about": about, "example": example})
}

fn own_example(game: &Declaration) -> Option<String> {
    game.example.as_ref().map(|example| example.span.text())
}

pub fn all() -> Value {
    let word = |name: &str, about: String| json!({"name": name, "about": about});
    let mut keys = BTreeMap::new();
    collect_keys(&json_schema(), &mut keys);
    let library = library();
    let declarations = library.declarations.iter().filter(is_public);
    let (games, definitions): (Vec<_>, Vec<_>) = declarations.partition(|each| is_game(each));
    let built_in = builtins()
        .map(|(name, parameters)| word(name, format!("{name}({})", parameters.unwrap_or("…"))));
    let defined = definitions
        .iter()
        .map(|each| word(each.name(), each.heading()));
    json!({
        "keys": Vec::from_iter(keys.into_iter().map(|(key, about)| word(&key, about))),
        "functions": Vec::from_iter(built_in.chain(defined)),
        "games": Vec::from_iter(games.iter().map(|game| on_offer(game, own_example(game)))),
    })
}

/// Positions that a game may well have, the likeliest first.
fn likely_positions(game: &Declaration) -> Vec<String> {
    let (name, count) = (game.name(), game.header.parameters.len());
    if let Body::Graph(graph) = &game.body {
        let first = graph.vertices.first().into_iter();
        return first
            .flat_map(|vertex| [format!("{name}({vertex})"), format!("{name}({vertex:?})")])
            .collect();
    } else if count == 0 {
        return vec![name.to_owned()];
    }
    let on_numbers =
        LIKELY_ARGUMENTS.map(|numbers| joined(numbers.iter().cycle().take(count), ", "));
    let others = ["[3, 4, 5]", "set(1..8)"].map(str::to_owned);
    let arguments = on_numbers.into_iter().chain(others);
    arguments
        .map(|arguments| format!("{name}({arguments})"))
        .collect()
}

impl Project {
    /// The games that an expression may name, the file's own first.
    pub fn games_of(&self, module: &Arc<Module>) -> Vec<Value> {
        let modules = [module].into_iter().chain(&module.imports);
        let games = modules
            .flat_map(|module| &module.declarations)
            .filter(is_public)
            .filter(|each| is_game(each));
        let is_position = |text: &String| {
            let query = self.query(text);
            // Its games are read already, and its lemmas are not needed.
            query.loaded.get_or_init(|| (module.clone(), Vec::new()));
            query.positions_in(None).is_ok()
        };
        let example = |game: &Declaration| {
            own_example(game).or_else(|| likely_positions(game).into_iter().find(is_position))
        };
        games.map(|game| on_offer(game, example(game))).collect()
    }
}

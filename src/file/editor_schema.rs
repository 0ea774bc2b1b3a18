//! The JSON Schema for editors. They see a file as plain YAML has it, and know no rule that the schema leaves out.

use serde_json::{Value, json};

use super::format::FORMAT;
use super::read::FILE_KEYS;
use super::schema::{FILE_SHAPE, ValueShape, user_schema};

/// How deep the parentheses of a key are matched. A deeper key only makes the schema more lenient.
const MATCHED_DEPTH: usize = 3;

pub fn json_schema() -> Value {
    let mut schema = user_schema();
    fit_to_yaml(&mut schema, &FILE_SHAPE);
    add_file_rules(&mut schema);
    let keys = &mut schema["properties"];
    add_game_rules(&mut keys["games"]["additionalProperties"]);
    add_listed_lemma_rules(&mut keys["lemmas"]["items"]);
    add_table_rules(&mut keys["tables"]["items"]);
    schema
}

fn fit_to_yaml(schema: &mut Value, shape: &ValueShape) {
    match shape {
        ValueShape::Prose => {}
        ValueShape::Name => {
            schema["type"] = json!(["string", "number", "boolean", "null", "object"]);
            schema["maxProperties"] = json!(0);
        }
        ValueShape::Expression => {
            // The only map that is an expression is a set, whose keys have no values.
            schema["additionalProperties"] = empty();
            schema["items"] = json!({"not": empty(), "additionalProperties": empty()});
        }
        ValueShape::Number => {
            schema["type"] = json!(["integer", "string"]);
            schema["pattern"] = json!(r"^\+?[0-9_]+$");
        }
        ValueShape::Choice(words) => {
            schema["type"] = json!("string");
            schema["enum"] = json!(words);
        }
        ValueShape::Fields { keys, .. } => {
            for (key, shape) in keys {
                fit_to_yaml(&mut schema["properties"][key], shape);
            }
            let known: Vec<&String> = keys.keys().collect();
            schema["additionalProperties"] = empty();
            unless_cut(schema, json!({"propertyNames": {"enum": known}}));
        }
        ValueShape::Entries { value, .. } => {
            let entry = &mut schema["additionalProperties"];
            fit_to_yaml(entry, value);
            // A vertex may have no moves. Every other entry needs its value.
            if !matches!(**value, ValueShape::OneOrMany(_)) {
                allow_empty(entry);
                unless_cut(schema, json!({"additionalProperties": {"not": empty()}}));
            }
        }
        ValueShape::List(item) => fit_to_yaml(&mut schema["items"], item),
        ValueShape::OneOrMany(item) => {
            fit_to_yaml(&mut schema["anyOf"][0]["items"], item);
            fit_to_yaml(&mut schema["anyOf"][1], item);
            if !matches!(**item, ValueShape::Name) {
                schema["minItems"] = json!(1);
            }
        }
        ValueShape::FieldsOrExpression(fields) => {
            fit_to_yaml(&mut schema["anyOf"][0], fields);
            fit_to_yaml(&mut schema["anyOf"][1], &ValueShape::Expression);
            schema["anyOf"][0]["required"] = json!(["move"]);
        }
    }
}

fn empty() -> Value {
    json!({"type": "null"})
}

fn allow_empty(schema: &mut Value) {
    match &mut schema["type"] {
        Value::Array(types) => types.push(json!("null")),
        only => *only = json!([only.take(), "null"]),
    }
}

/// Inside `{…}`, YAML cuts `f(a, b)` at its comma, and makes empty keys of the pieces. One of them has a stray parenthesis.
fn unless_cut(schema: &mut Value, rule: Value) {
    let nest = |inner: String, _| format!(r"(?:[^()]|\({inner}\))*");
    let balanced = (0..MATCHED_DEPTH).fold("[^()]*".to_owned(), nest);
    schema["if"] = json!({"propertyNames": {"pattern": format!("^{balanced}$")}});
    schema["then"] = rule;
}

fn without(keys: &[&str]) -> Value {
    json!({"propertyNames": {"not": {"enum": keys}}})
}

fn add_file_rules(file: &mut Value) {
    let keys = &mut file["properties"];
    keys["format"]["enum"] = json!([FORMAT, FORMAT.to_string()]);
    for section in ["games", "define", "lemmas", "tables"] {
        allow_empty(&mut keys[section]);
    }
    let has_no_lemma_key = json!({"propertyNames": {"anyOf": [
        {"enum": FILE_KEYS},
        {"not": {"enum": keys_of(file)}},
    ]}});
    file["anyOf"] = json!([
        {"required": ["claim"], "allOf": [without(&["lemmas"])]},
        has_no_lemma_key,
    ]);
    add_counterexample_rule(file);
}

fn keys_of(schema: &Value) -> Vec<&String> {
    let properties = schema["properties"].as_object().into_iter();
    properties.flat_map(|keys| keys.keys()).collect()
}

fn add_counterexample_rule(lemma: &mut Value) {
    let refuted =
        json!({"const": "refuted", "description": "A lemma with a counterexample is false."});
    lemma["dependencies"] = json!({
        "counterexample": {"required": ["expect"], "properties": {"expect": refuted}},
    });
}

fn require_name(item: &mut Value) {
    item["properties"]["name"]["not"] = json!({"enum": [null, ""]});
}

fn add_listed_lemma_rules(lemma: &mut Value) {
    lemma["required"] = json!(["name", "claim"]);
    require_name(lemma);
    add_counterexample_rule(lemma);
}

fn add_game_rules(game: &mut Value) {
    allow_empty(&mut game["properties"]["graph"]);
    game["anyOf"] =
        json!([{"required": ["moves"]}, {"required": ["graph"]}, {"required": ["start"]}]);
    game["dependencies"] = json!({
        "graph": without(&["moves", "start", "requires", "wins", "loses", "draws"]),
        "start": without(&["moves", "endless", "wins", "loses", "draws"]),
    });
}

fn add_table_rules(table: &mut Value) {
    table["required"] = json!(["name"]);
    require_name(table);
    table["oneOf"] = json!([{"required": ["columns"]}, {"required": ["cell"]}]);
    table["dependencies"] = json!({"cell": ["for"]});
}

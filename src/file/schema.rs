//! The JSON Schema of a lemma file, and the shape that it gives each value.

use std::sync::LazyLock;

use indexmap::IndexMap;
use schemars::generate::SchemaSettings;
use serde_json::Value;

use super::format::FileEntry;

/// What the format wants in one place. An example is for error messages.
pub enum Shape {
    Expression,
    Prose,
    Label,
    Number,
    Choice(Vec<String>),
    /// A map with these keys.
    Fields {
        keys: IndexMap<String, Shape>,
        example: String,
    },
    /// A map whose keys the user chooses.
    Entries {
        value: Box<Shape>,
        example: String,
    },
    List(Box<Shape>),
    OneOrMany(Box<Shape>),
    /// A map with these fields, or else an expression.
    FieldsOrExpression(Box<Shape>),
}

pub static FILE_SHAPE: LazyLock<Shape> = LazyLock::new(|| shape_of(&json_schema()));
pub static LIBRARY_SHAPE: LazyLock<Shape> = LazyLock::new(|| shape_of(&derived_schema()));

fn derived_schema() -> Value {
    let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    settings.into_generator().into_root_schema_for::<FileEntry>().to_value()
}

/// The schema of a user's file, which cannot assert theorems.
pub fn json_schema() -> Value {
    let mut schema = derived_schema();
    if let Value::Object(game_keys) = &mut schema["properties"]["games"]["additionalProperties"]["properties"] {
        game_keys.shift_remove("theorem");
    }
    schema
}

fn shape_of(schema: &Value) -> Shape {
    let example = schema["examples"][0].as_str().unwrap_or_default().to_owned();
    let inner = |schema: &Value| Box::new(shape_of(schema));
    match schema["title"].as_str() {
        Some("expression") => return Shape::Expression,
        Some("text") => return Shape::Prose,
        Some("name") => return Shape::Label,
        _ => {}
    }
    if let Some(words) = schema["enum"].as_array() {
        Shape::Choice(words.iter().filter_map(Value::as_str).map(str::to_owned).collect())
    } else if let Some(properties) = schema["properties"].as_object() {
        let keys = properties.iter().map(|(key, value)| (key.clone(), shape_of(value))).collect();
        Shape::Fields { keys, example }
    } else if schema["additionalProperties"].is_object() {
        Shape::Entries { value: inner(&schema["additionalProperties"]), example }
    } else if schema["items"].is_object() {
        Shape::List(inner(&schema["items"]))
    } else if let Some([first, second]) = schema["anyOf"].as_array().map(Vec::as_slice) {
        if first["items"].is_object() {
            Shape::OneOrMany(inner(second))
        } else {
            Shape::FieldsOrExpression(inner(first))
        }
    } else {
        Shape::Number
    }
}

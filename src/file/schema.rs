//! The schema that the types of `format` give, and the shape that it gives each value.

use std::sync::LazyLock;

use indexmap::IndexMap;
use schemars::generate::SchemaSettings;
use serde_json::Value;

use super::format::FileEntry;

/// What the format wants in one place. An example is for error messages.
pub enum ValueShape {
    Expression,
    Prose,
    Name,
    Number,
    Choice(Vec<String>),
    /// A map with these keys.
    Fields {
        keys: IndexMap<String, ValueShape>,
        example: String,
    },
    /// A map whose keys the user chooses.
    Entries {
        value: Box<ValueShape>,
        example: String,
    },
    List(Box<ValueShape>),
    OneOrMany(Box<ValueShape>),
    /// A map with these fields, or else an expression.
    FieldsOrExpression(Box<ValueShape>),
}

pub static FILE_SHAPE: LazyLock<ValueShape> = LazyLock::new(|| shape_of(&user_schema()));
pub static LIBRARY_SHAPE: LazyLock<ValueShape> = LazyLock::new(|| shape_of(&derived_schema()));

fn derived_schema() -> Value {
    let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    settings
        .into_generator()
        .into_root_schema_for::<FileEntry>()
        .to_value()
}

/// The schema of a user's file, which cannot assert theorems.
pub fn user_schema() -> Value {
    let mut schema = derived_schema();
    if let Value::Object(game_keys) =
        &mut schema["properties"]["games"]["additionalProperties"]["properties"]
    {
        game_keys.shift_remove("theorem");
    }
    schema
}

fn shape_of(schema: &Value) -> ValueShape {
    let example = schema["examples"][0]
        .as_str()
        .unwrap_or_default()
        .to_owned();
    let inner = |schema: &Value| Box::new(shape_of(schema));
    match schema["title"].as_str() {
        Some("expression") => return ValueShape::Expression,
        Some("text") => return ValueShape::Prose,
        Some("name") => return ValueShape::Name,
        _ => {}
    }
    if let Some(words) = schema["enum"].as_array() {
        ValueShape::Choice(
            words
                .iter()
                .filter_map(Value::as_str)
                .map(str::to_owned)
                .collect(),
        )
    } else if let Some(properties) = schema["properties"].as_object() {
        let keys = properties
            .iter()
            .map(|(key, value)| (key.clone(), shape_of(value)))
            .collect();
        ValueShape::Fields { keys, example }
    } else if schema["additionalProperties"].is_object() {
        ValueShape::Entries {
            value: inner(&schema["additionalProperties"]),
            example,
        }
    } else if schema["items"].is_object() {
        ValueShape::List(inner(&schema["items"]))
    } else if let Some([first, second]) = schema["anyOf"].as_array().map(Vec::as_slice) {
        if first["items"].is_object() {
            ValueShape::OneOrMany(inner(second))
        } else {
            ValueShape::FieldsOrExpression(inner(first))
        }
    } else {
        ValueShape::Number
    }
}

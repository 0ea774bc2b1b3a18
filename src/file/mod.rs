//! YAML to lemma files with spans, and imports. The only place that knows YAML.
//!
//! saphyr finds where each value stands (`document`), `quote` refuses YAML's traps, serde_yaml reads the result
//! into the types of `format`, and `read` parses their expressions.

mod decode;
mod document;
mod format;
mod graph;
mod load;
mod model;
mod move_name;
mod quote;
mod read;
mod read_games;
mod scalar;
mod schema;
mod uses;
mod write;

pub use load::{Loaded, load_path, load_source, paths_read_by};
pub use model::*;
pub use schema::json_schema;
pub use write::{LemmaSketch, standalone_file};

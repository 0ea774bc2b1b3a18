//! YAML to lemma files with spans, and imports. The only place that knows YAML.
//!
//! saphyr finds where each value stands (`document`), `quote` refuses YAML's traps, serde_yaml reads the result
//! into the types of `format`, and `read` parses their expressions.

mod bullets;
mod decode;
mod document;
mod editor_schema;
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
mod stray_keys;
mod uses;
mod vertex;
mod vertex_key;
mod write;

pub use decode::decode;
pub use editor_schema::json_schema;
pub use load::{ImportCache, Loaded, load_path, load_source, paths_read_by};
pub use model::*;
pub use write::{LemmaSketch, ProvedSketch, file_of_lemmas, standalone_file};

//! YAML to lemma files with spans, and imports. The only place that knows YAML.

mod decode;
mod document;
mod load;
mod model;
mod read;
mod scalar;
mod uses;
mod write;

pub use load::{Loaded, load_path, load_source};
pub use model::*;
pub use write::{LemmaSketch, standalone_file};

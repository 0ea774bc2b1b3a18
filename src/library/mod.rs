//! The games that come with mexcheck, written in the lemma language and embedded.

#![deny(clippy::cast_possible_truncation, clippy::wildcard_enum_match_arm)]

use std::sync::{Arc, OnceLock};

use crate::base::{Source, Span};
use crate::file::{Body, Declaration, Module, load_source};
use crate::syntax::{Header, Name};

/// Names that start with `_` are private to it.
pub fn library() -> Arc<Module> {
    static LIBRARY: OnceLock<Arc<Module>> = OnceLock::new();
    let load = || {
        let loaded = load_source(&Source::library(include_str!("games.yaml")));
        assert!(
            loaded.errors.is_empty(),
            "the library is well formed: {:?}",
            loaded.errors.first().map(|error| &error.message)
        );
        loaded.file.module
    };
    LIBRARY.get_or_init(load).clone()
}

/// The library, and over it games written in Rust. Of two with one name, the later wins.
pub fn library_with(foreign_names: &[String]) -> Arc<Module> {
    let mut module = Module::default();
    module.imports.push(library());
    for (index, text) in foreign_names.iter().enumerate().rev() {
        let name = |text: &str| Name {
            text: text.to_owned(),
            span: Span::whole(&Source::library(text)),
        };
        let _ = module.declare(Declaration::new(
            Header {
                name: name(text),
                parameters: vec![name("numbers")],
            },
            Body::Foreign(index),
        ));
    }
    Arc::new(module)
}

//! Names and types, and the typed form that the evaluator and the prover both read.
//!
//! A definition is typed once for each list of argument types. A game has one list, the join of all its uses.
//! Recursion starts from the type `Never`, and the program is typed again until no type grows.

mod building;
mod builtins;
#[cfg(test)]
#[path = "../../tests/product/differential/coverage.rs"]
mod coverage;
mod expressions;
mod form;
mod games;
mod generators;
mod hints;
mod names;
mod opening;
mod operators;
mod pairs;
mod printing;
mod rewriting;
mod spelling;
mod statement;
mod strings;
mod typer;

pub use form::*;
pub use statement::{
    Request, Statement, Variable, check_declarations, type_statement, type_statement_with,
};

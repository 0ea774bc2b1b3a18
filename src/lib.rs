//! Checks claims about impartial games. Claims are written in YAML lemma files; this crate runs them.
//!
//! ```
//! use mexcheck::{Checker, Verdict};
//!
//! let yaml = "for: {n: 1..}\nclaim: outcome(kayles(n)) == N";
//! let report = Checker::new().load_text("kayles.yaml", yaml).check();
//! assert_eq!(report.lemmas()[0].verdict(), Verdict::Proved);
//! ```
//!
//! Verdicts, and the keys of the JSON form, are stable. The wording of reports and errors is not, and neither is
//! how far a given effort reaches.

// Some of the core serves only the terminal.
#![cfg_attr(target_family = "wasm", allow(dead_code, unused_imports))]

mod api;
mod base;
#[doc(hidden)]
pub mod browser;
mod check;
#[cfg(not(target_family = "wasm"))]
mod cli;
mod commands;
mod domain;
mod eval;
mod explore;
mod file;
mod fit;
#[cfg(not(target_family = "wasm"))]
mod lean;
mod library;
mod prove;
mod render;
mod solution;
mod solve;
mod suite;
mod syntax;
mod typing;
mod value;

pub use api::{Checker, Game, LemmaReport, Report, Suite};
pub use check::Verdict;

/// Runs the `mexcheck` command on this process's arguments.
#[cfg(not(target_family = "wasm"))]
pub fn main() -> std::process::ExitCode {
    cli::main()
}

//! Terms and formulas of first-order arithmetic with digit predicates, as data that prints.

#![deny(clippy::cast_possible_truncation, clippy::wildcard_enum_match_arm)]

mod functions;
mod print;
mod syntax;
mod totals;

pub use syntax::{
    Formula, FormulaKind, ListTotals, Predicate, Relation, Term, TotalAt, Totalling, Var,
};

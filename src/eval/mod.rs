//! Runs the typed form, and implements the solver's `Expander` for games written in files.
//!
//! An expression is compiled once into nested closures over unboxed words. Generators are never listed.
//! Each part uses only those above it:
//!
//! | Part | Job |
//! |---|---|
//! | `ops/` | Pure operations on numbers, fractions and collections |
//! | `runtime/` | The state of a run: frames, memo tables, solved positions. The trait `Games` is all that compiled code may ask about games. |
//! | `compile/` | Typed expressions to closures |
//! | `fast/` | Ways to run a move rule that change no value |
//! | `games/` | Options, sums, conventions of play, theorems and proved laws that give values, and the audit of every shortcut. It implements `Games`. |
//! | `rules.rs`, `program.rs`, `conditions.rs`, `move_names.rs` | Whole games, programs, statements and names to closures |

mod compile;
mod conditions;
mod fast;
mod games;
mod move_names;
mod ops;
mod program;
mod rules;
mod runtime;

pub use conditions::{Conditions, Judgement};
pub use move_names::changed_part;
pub use ops::{collections, numbers};
pub use program::Environment;
pub use runtime::{
    Assumption, Code, DomainCode, ForeignRules, LawSource, Machine, PositionLaw, Refutation,
    Thoroughness, Topic,
};

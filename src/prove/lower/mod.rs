//! From the typed form to formulas. What is not modelled is refused, or is bounded from both sides.
//!
//! An expression is evaluated on every case at once, to a [`Symbolic`] value. Wherever the evaluator might fail, or the
//! value is not known, the cases that could get there are recorded as a *gap*. Every function here keeps one promise:
//! in a real case that is in no gap and that reaches the expression, the evaluator does not fail, and the value is
//! right. Elsewhere the value may be anything, or nothing. A proof needs there to be no gap, so too large a gap loses a
//! proof, and no more.
//!
//! Numbers are unbounded integers: the evaluator's 64 bits and its limits are no part of a claim. Programs with `wins`,
//! `draws` or endless play are refused before they get here, so an outcome is N or P.
//!
//! The first files hold data. The rest add methods to the [`Lowerer`], one kind of expression to a file.

#![deny(clippy::wildcard_enum_match_arm)]

mod abstractions;
mod condition;
mod families;
mod instance;
mod laws;
mod scope;
mod symbolic;
mod witness;
mod workspace;

mod lowerer;

mod arithmetic;
mod collections;
mod comparisons;
mod comprehensions;
mod constants;
mod counts;
mod domains;
mod expressions;
mod folds;
mod game_values;
mod lists;
mod positions;
mod quantifiers;
mod recursion;
mod skeletons;
mod unknowns;

mod guard;
mod lemma;
mod moves;
mod readings;
mod rules;
mod sampling;

pub use abstractions::{ListVariable, Sequence, Share};
pub use families::{Family, FamilyId, Features, Modulus, Part, Subject, Typical};
pub use guard::{Comparisons, Translation, compare_with_evaluator};
pub use instance::Instance;
pub use laws::{Knowledge, Law, Laws, Question, Scale, WantedLaws};
pub use lemma::{CaseClass, LoweredLemma, lower_lemma};
pub use moves::{ListComparer, ListEnd, moves_of};
pub use readings::{Reading, read_condition, read_law, read_number};
pub use rules::{mex_rule, structural_rule};
pub use scope::Meaning;
pub use skeletons::TOO_MANY_FORMS;
pub use symbolic::{Summand, Symbolic};
pub use witness::Witness;
pub use workspace::{MoveTarget, Moves, Workspace};

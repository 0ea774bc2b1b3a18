//! From the typed form to formulas. Whatever is not modelled exactly is refused.
//!
//! An expression is evaluated on every case at once, to a [`Symbolic`] value. Wherever the evaluator might fail, or
//! the value is not known, the cases that could get there are recorded as a *gap*. The value is right on all other
//! cases, and a proof needs there to be no gap.
//!
//! The first files hold data. The rest add methods to the [`Lowerer`], one kind of expression to a file.

mod abstractions;
mod condition;
mod families;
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

mod guard;
mod lemma;
mod library;
mod moves;
mod rules;

pub use abstractions::{ListVariable, Sequence, Share};
pub use families::{Family, FamilyId, Features, Law, Laws, Modulus, Question, Subject, WantedLaws};
pub use guard::compare_with_evaluator;
pub use lemma::{CaseClass, LoweredLemma, lower_lemma};
pub use library::library_formula;
pub use moves::{ListComparer, ListEnd, moves_of};
pub use rules::{mex_rule, structural_rule};
pub use scope::Meaning;
pub use skeletons::TOO_MANY_FORMS;
pub use symbolic::{Summand, Symbolic};
pub use witness::Witness;
pub use workspace::{MoveTarget, Moves, Workspace};

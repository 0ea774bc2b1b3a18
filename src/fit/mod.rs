//! Finds short typed expressions that fit computed values. `guess` prints them, and the prover tries them.
//!
//! Nothing here is trusted.

mod tidy;

pub use tidy::{Linear, tidy};

use crate::base::{Fallible, Meter};
use crate::typing::Expr;
use crate::value::Word;

/// A value for each variable, and the result there. For a condition, the result is 1 where it holds and 0 elsewhere.
pub type Sample = (Vec<Word>, Word);

/// What a formula may be made of. Its variables are numbers, in the first slots.
#[derive(Clone, Default)]
pub struct Vocabulary {
    /// Numbers that are worth trying beside the small ones, such as those that the rules spell out.
    pub constants: Vec<Word>,
    /// Whether it must keep to what the prover can read.
    pub is_for_prover: bool,
}

/// The simplest formula that gives every sample's result. The samples come smallest first.
/// `None` if there is none within the meter's budget.
pub fn formula(
    _samples: &[Sample],
    _vocabulary: &Vocabulary,
    _meter: &mut Meter,
) -> Fallible<Option<Expr>> {
    Ok(None)
}

/// The simplest condition that holds of just the samples whose result is 1.
pub fn condition(
    _samples: &[Sample],
    _vocabulary: &Vocabulary,
    _meter: &mut Meter,
) -> Fallible<Option<Expr>> {
    Ok(None)
}

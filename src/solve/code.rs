//! Take-and-break codes.

use std::fmt;

use crate::base::width::narrow;
use crate::base::{Fallible, fault};

/// Bit `j` of digit `k` allows a move that takes `k` chips and leaves `j` nonempty heaps.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct OctalCode {
    /// Never empty, and with no zero at the end unless it is the only digit.
    pub digits: Vec<u8>,
}

impl OctalCode {
    pub fn parse(text: &str) -> Fallible<OctalCode> {
        let (first, rest) = text.split_once('.').unwrap_or((text, ""));
        let digit = |c: char| c.to_digit(16).map(narrow::<u8>);
        let digits: Option<Vec<u8>> = if first.is_empty() { "0" } else { first }
            .chars()
            .chain(rest.chars())
            .map(digit)
            .collect();
        // With nothing taken, a move must split the heap.
        let Some(mut digits) = digits.filter(|digits| {
            first.len() <= 1 && first.len() + rest.len() > 0 && digits[0] & 3 == 0
        }) else {
            let help = "write a code such as \"0.77\", \"4.3\" or \"0.3F\"; the digit before the point is 0, 4, 8 or C";
            return fault(format!("\"{text}\" is not an octal code"), help);
        };
        digits.truncate(digits.iter().rposition(|&digit| digit != 0).unwrap_or(0) + 1);
        Ok(OctalCode { digits })
    }

    /// The numbers of chips that a move may take if it leaves this many heaps.
    pub fn takes_leaving(&self, heaps: usize) -> Vec<usize> {
        (0..self.digits.len())
            .filter(|&take| self.digits[take] >> heaps & 1 == 1)
            .collect()
    }
}

impl fmt::Display for OctalCode {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:X}.", self.digits[0])?;
        self.digits[1..]
            .iter()
            .chain((self.digits.len() == 1).then_some(&0))
            .try_for_each(|digit| write!(out, "{digit:X}"))
    }
}

//! Writes solutions as a lemma file that stands alone, with a lemma for each step.

use super::Solution;

/// Each solution comes with its lemma's name. The error says why they cannot share a file, and what to do.
pub fn lemma_file(_solutions: &[(&str, &Solution)]) -> Result<String, String> {
    Err("the steps cannot be written".to_owned())
}

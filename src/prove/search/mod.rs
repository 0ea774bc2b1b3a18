//! Guesses: formulas from the claim, fitted sequences and tables, measures, repairs and suspect cases.
//!
//! Nothing here is trusted. It can only hand plain data to the kernel, so a mistake here loses a proof, and no more.

mod hints;
mod oracle;
mod rankings;
mod repairs;
mod sequences;
mod suspects;
mod tables;

mod family_laws;
mod guesses;
mod laws;

pub use hints::{features_of, features_of_library};
pub use laws::{Guide, LawSearch};
pub use suspects::suspects_of;

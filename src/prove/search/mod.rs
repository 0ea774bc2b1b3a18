//! Guesses: regions, measures, laws from the claim or from computed values, repairs and suspect cases.
//!
//! Nothing here is trusted. It can only hand typed expressions to the kernel, so a mistake here loses a proof, and no
//! more.

mod claims;
mod features;
mod measures;
mod oracle;
mod regions;
mod repairs;
mod sets;
mod suspects;

mod cells;
mod coins;
mod definitions;
mod equations;
mod family_laws;
mod formulas;
mod laws;
mod relations;
mod windows;

pub use cells::equations_on_cells;
pub use coins::coin_equation;
pub use equations::positions_on_collections;
pub use features::{features_of, features_of_library};
pub use laws::{Guide, LawSearch};
pub use suspects::suspects_of;

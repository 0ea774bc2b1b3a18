//! Fixed limits, all far above real use. `docs/limits.md` lists them for users.

pub const FILE_BYTES: u64 = 4 << 20;
pub const YAML_DEPTH: usize = 64;
pub const BRACKET_DEPTH: usize = 200;
/// Operators and clauses that one expression may stack on each other.
pub const EXPRESSION_DEPTH: usize = 1_000;
pub const IMPORT_DEPTH: usize = 64;
pub const IMPORTED_FILES: usize = 1_000;
/// That one lemma uses, directly or not.
pub const USED_LEMMAS: usize = 64;
pub const VARIABLES: usize = 64;
pub const TYPE_DEPTH: usize = 32;
/// Distinct pairs of a definition and its argument types, in one lemma.
pub const INSTANCES: usize = 20_000;
pub const COLLECTION_ITEMS: usize = 50_000_000;
/// Of a loop over a range that cannot stop early, such as a `sum`.
pub const LOOP_ROUNDS: u64 = 1_000_000_000_000;
pub const CALL_DEPTH: usize = 200_000;
pub const PLAY_DEPTH: usize = 20_000_000;
/// A file of answers.
pub const GRADEBOOK_BYTES: u64 = 64 << 20;

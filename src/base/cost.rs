//! The cost of each step, in units of roughly a nanosecond.
//!
//! Costs decide only where a budget ends, never what a value is.

// Values
/// Making a list, beside one for each item.
pub const NEW_LIST: u64 = 5;
/// Finding an interned string, collection or position.
pub const LOOKUP: u64 = 25;
/// Interning a new one.
pub const INSERT: u64 = 100;
pub const PER_INTERNED_WORD: u64 = 2;
/// Finding a character of a string by its place.
pub const CHARACTER: u64 = 10;
pub const COMPARED_BYTES_PER_UNIT: u64 = 32;
/// Finding a position whose key is exact.
pub const SHORT_LOOKUP: u64 = 20;
pub const STATE_NUMBER: u64 = 5;
pub const COMPARE_NUMBERS: u64 = 2;
pub const COMPARE_POSITIONS: u64 = 25;
/// Each level of two positions that hold others, since no size tells how deep a comparison goes.
pub const COMPARE_LEVEL: u64 = 12;
/// Beside comparing their items.
pub const COMPARE_COLLECTIONS: u64 = 8;
pub const DEAREST_SORT_COMPARISON: u64 = 200;
/// One comparison in a binary search.
pub const SEARCH_STEP: u64 = 10;
/// One item of a set operation.
pub const COMPONENT_STEP: u64 = 25;
pub const MERGE_SCALAR: u64 = 5;
pub const MERGE_COLLECTION: u64 = 15;

// Arithmetic
pub const SIMPLE_ARITHMETIC: u64 = 3;
pub const DIVISION: u64 = 6;
pub const POWER: u64 = 15;
pub const GCD: u64 = 60;
pub const NIM_PRODUCT: u64 = 1_000;
pub const BIT_FUNCTION: u64 = 4;
pub const SQUARE_ROOT: u64 = 10;
pub const FIBONACCI: u64 = 40;
pub const PRIME_TEST: u64 = 400;
pub const FRACTION: u64 = 80;
/// Digits, divisors and the like.
pub const NUMBER_LIST: u64 = 50;
pub const PER_LISTED_NUMBER: u64 = 10;
pub const PRIME_FACTOR: u64 = 100;
pub const TRIAL_DIVISION: u64 = 5;
pub const PARSE_CODE: u64 = 150;

// Expressions
/// An operator with no cost of its own.
pub const NODE: u64 = 4;
pub const FOLD: u64 = 10;
/// An `if`, a binding, or taking one element.
pub const CLAUSE: u64 = 3;
/// One round of a loop, beside its body.
pub const ROUND: u64 = 4;
pub const CALL: u64 = 20;
pub const MEMO_HIT: u64 = 15;
pub const MEMO_MISS: u64 = 100;

// Games
/// Handing over the option that a rule gives.
pub const EMIT: u64 = 5;
/// Trying one rule, in a game with more than `FREE_RULES`. The cost of a position covers that many.
pub const RULE: u64 = 15;
pub const FREE_RULES: usize = 16;
pub const ENTER_LOOP: u64 = 15;
/// Handing over an option that is listed already.
pub const OFFER: u64 = 4;
/// Naming an option of a sum of two games.
pub const PAIR_OPTION: u64 = 10;
/// A move of a graph, or of a game written in Rust.
pub const LISTED_MOVE: u64 = 100;
pub const ASK_VALUE: u64 = 20;
pub const ASK_TERMINAL: u64 = 6;
pub const PROBE_TERMINAL: u64 = 100;
pub const SOLVE_POSITION: u64 = 60;
pub const SOLVE_OPTION: u64 = 6;
/// Remembering a value that has no cell in an array.
pub const HASH_INSERT: u64 = 60;
pub const FOLLOWER: u64 = 50;
pub const FOLLOWER_OPTION: u64 = 20;
/// An option in an answer key.
pub const LIST_OPTION: u64 = 200;

// Fast paths
/// Setting up a batch. A line with no guards needs none.
pub const BATCH: u64 = 80;
/// A round that a batch leaves to the ordinary code.
pub const BATCH_FALLBACK: u64 = 12;
/// One operation on one round of a batch.
pub const LANE: u64 = 2;
/// Vectors divide the work of a batch's guards by this, and that of its arguments by the next.
pub const GUARD_SPEED_UP: u64 = 4;
pub const ARGUMENT_SPEED_UP: u64 = 2;
/// One take of a take-away rule.
pub const TAKE: u64 = 5;
pub const LIST_LINE_HIT: u64 = 12;
pub const LIST_LINE_MISS: u64 = 9;
pub const EXPLORE_POSITION: u64 = 150;
pub const EXPLORE_MOVE: u64 = 40;
pub const LINE: u64 = 30;
pub const LINE_STEP: u64 = 4;
pub const BOARD_POSITION: u64 = 60;
pub const BOARD_MOVE: u64 = 15;
pub const BOARD_CASE: u64 = 100;
/// Following the cells of a board through one operation.
pub const BOARD_FLOW: u64 = 30;
/// Making an option of a game on cells, splitting it into parts, and looking those up.
pub const SEARCHED_OPTION: u64 = 150;
/// Giving a cell to a square, a vertex or an edge.
pub const PLACE_CELL: u64 = 20;
pub const NEW_HEAP_RULE: u64 = 1_000;
pub const HEAP: u64 = 20;
pub const HEAP_OPTION: u64 = 2;
/// A split in two, kept for splits in three.
pub const HEAP_PAIR: u64 = 8;
pub const CHOMP_POSITION: u64 = 10;
pub const CHOMP_ROW: u64 = 3;
pub const DENSE_HEAP: u64 = 50;
pub const SAMPLED_SPLITS_PER_UNIT: u64 = 2;
pub const FILTERED_SPLITS_PER_UNIT: u64 = 6;
/// Looking for a rare class of values.
pub const CLASSIFY_HEAP: u64 = 12;
pub const GUESS_HEAP: u64 = 20;
/// One word of the sets of a tile of heaps, beside its splits.
pub const GUESS_TILE: u64 = 300;
pub const GUESS_FAR_SPLIT: u64 = 2;
pub const CONFIRM_HEAP: u64 = 20;
/// Each possible value, once for a block of heaps.
pub const CONFIRM_VALUE: u64 = 10;
pub const PROBE_BATCH: u64 = 15;
pub const PROBE_PART: u64 = 2;
/// One stride of a scan through all the splits of a heap.
pub const SCAN_SPLITS: u64 = 16;

// Audits
pub const AUDIT_POSITION: u64 = 300;
/// Keeping an option and finding its value, beside making it.
pub const AUDIT_OPTION: u64 = 30;

// Cases
pub const CASE: u64 = 60;
/// Finding the domain of a variable.
pub const BIND: u64 = 20;
/// Starting on the members of one size.
pub const SIZE_STEP: u64 = 8;
pub const SUBSET: u64 = 10;
pub const MEMBERSHIP: u64 = 5;
pub const SAMPLE: u64 = 150;
/// An edge of a random graph, or a move of a random game.
pub const SAMPLE_EDGE: u64 = 100;
/// A candidate for a simpler value.
pub const SHRINK: u64 = 50;
pub const SHRINK_ITEM: u64 = 5;
pub const PRUNE_POSITION: u64 = 100;
pub const PRUNE_OPTION: u64 = 20;
/// Hashing and keeping a term of a fit, beside its values.
pub const FIT_TERM: u64 = 60;
pub const FIT_VALUE: u64 = 4;
/// Keeping the comparisons of two terms, beside making them at each sample.
pub const FIT_PAIR: u64 = 150;
pub const FIT_COMPARISON: u64 = 3;
/// One node of a fitted formula, at one sample.
pub const FIT_STEP: u64 = 8;
pub const FIT_SORTED: u64 = 50;

// Proofs
/// Lowering one expression.
pub const LOWER: u64 = 500;
/// Each item of its value.
pub const LOWER_ITEM: u64 = 20;
/// Setting up an operation on automata, or one round of it.
pub const AUTOMATON: u64 = 300;
/// Making one node of a decision diagram.
pub const DIAGRAM_STEP: u64 = 60;
/// The same, once the operation's tables have outgrown the caches.
pub const LARGE_DIAGRAM_STEP: u64 = 240;
pub const MINIMISE_NODE: u64 = 12;
/// One word of a state that is a set.
pub const STATE_WORD: u64 = 8;
/// One digit of a sampled point, or of a value at it.
pub const SOLVE_DIGIT: u64 = 150;

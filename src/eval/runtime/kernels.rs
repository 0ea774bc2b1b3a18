//! What the fast paths keep from one position to the next.

use rustc_hash::FxHashMap;

use crate::solve::{ChompTable, HeapRule, HeapValues};
use crate::value::Word;

#[derive(Default)]
pub struct Kernels {
    pub heaps: Vec<HeapValues>,
    pub heap_index: FxHashMap<HeapRule, usize>,
    /// The entry of `heaps` for a game and its rule argument.
    pub heap_of_game: FxHashMap<(u32, Word), usize>,
    pub chomp: Option<ChompTable>,
    /// Lists that batches are free to use again.
    pub spare_lists: Vec<Vec<i32>>,
}

//! The remembered results of one definition.

use rustc_hash::FxHashMap;

use crate::base::{Fallible, Meter, cost};
use crate::typing::{Expr, Function, Kind};
use crate::value::Word;

/// A definition that is not recursive stops being remembered after this many misses, unless hits repay them.
const MISSES_ON_TRIAL: u64 = 2_000;

pub struct Memo {
    /// By the persisted list of the arguments, or the one argument. `None` marks a call under way.
    pub results: FxHashMap<Word, Option<Word>>,
    pub is_on: bool,
    pub hits: u64,
}

impl Memo {
    pub fn new(function: &Function) -> Memo {
        let has_loop = function
            .body
            .contains(&|inner| matches!(inner.kind, Kind::Fold(..)));
        let has_call = |part: &&Expr| part.contains(&|inner| matches!(inner.kind, Kind::Call(..)));
        let has_several_calls = function
            .body
            .children()
            .into_iter()
            .filter(has_call)
            .count()
            > 1;
        Memo {
            results: FxHashMap::default(),
            is_on: function.is_recursive
                || function.parameters.is_empty()
                || has_loop
                || has_several_calls,
            hits: 0,
        }
    }

    /// Marks a call as under way.
    pub fn begin(&mut self, key: Word, function: &Function, meter: &mut Meter) -> Fallible<()> {
        let misses = self.results.len();
        self.is_on = function.is_recursive || (misses as u64) < MISSES_ON_TRIAL + self.hits;
        meter.spend(cost::MEMO_MISS)?;
        meter.before_insert(
            misses,
            self.results.capacity(),
            size_of::<(Word, Option<Word>)>(),
        )?;
        self.results.insert(key, None);
        Ok(())
    }
}

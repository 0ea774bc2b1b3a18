//! Faster ways to run a move rule. Each gives the options that the ordinary code would.

mod batch;
mod lanes;
mod lists;

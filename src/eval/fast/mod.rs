//! Faster ways to run a move rule. Each gives the options that the ordinary code would.

mod batch;
mod board_moves;
mod boards;
mod lane_formulas;
mod lanes;
mod lines;
mod lists;
mod takes;

pub use boards::solve_as_board;

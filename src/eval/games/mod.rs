//! What the machine knows of games: their positions, their options and their values.

mod draws;
mod endings;
mod heaps;
mod options;
mod play;
mod positions;
mod queries;
mod shortcuts;
mod strategies;
mod theorems;

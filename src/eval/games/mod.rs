//! What the machine knows of games: their positions, their options and their values.

#![deny(clippy::cast_possible_truncation, clippy::wildcard_enum_match_arm)]

mod answers;
mod audit;
mod cells;
mod depth_first;
mod draws;
mod endings;
mod heaps;
mod law_reading;
mod laws;
mod options;
mod outcomes;
mod pairs;
mod play;
mod positions;
mod queries;
mod region;
mod shortcuts;
mod strategies;
mod theorems;

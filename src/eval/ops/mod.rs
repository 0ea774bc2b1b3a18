//! Pure operations on values.

#![deny(clippy::cast_possible_truncation, clippy::wildcard_enum_match_arm)]

pub mod collections;
pub mod fractions;
pub mod numbers;
pub mod strings;

//! Pure operations on values.

pub mod collections;
pub mod fractions;
pub mod numbers;

//! Numerical methods that know nothing of fuzzy systems.

pub mod columns;
pub mod digits;
pub mod least_squares;
pub mod simplex;
pub mod statistics;
pub mod stepwise;

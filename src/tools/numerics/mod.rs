//! Numerical methods that know nothing of fuzzy systems.

pub mod digits;
pub mod least_squares;
pub mod statistics;

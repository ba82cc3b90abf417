//! Rules that test every input: grids, clusters and plain rules. They can be far more accurate than short ones, and are
//! harder to read.

mod clusters;
mod describe;
mod firing;
mod grids;
mod model;
mod plan;
mod search;
mod simplify;
#[cfg(test)]
mod tests;
mod training;
mod trial;

pub use plan::check;
pub use search::{rival, search};

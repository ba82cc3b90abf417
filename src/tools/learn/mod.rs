//! Learns a readable system from a table.
//!
//! [`Examples`] are the columns to learn from. [`learn`] holds some rows back, tries systems of several
//! sizes on the others, and chooses by cross-validation the simplest that is about as good as the best.
//! The held-back rows train nothing and choose nothing. They only measure each finished system.
//!
//! The rules come from `short`, where each tests a few inputs, or from `full`, where each tests them all. Both hand
//! over a draft, which `system` writes in the table's own units.

mod baseline;
mod columns;
mod draft;
mod examples;
mod full;
mod naming;
mod options;
mod outcome;
mod rows;
mod search;
mod short;
mod support;
mod system;
mod task;
#[cfg(test)]
mod tests;
mod written;

pub use columns::{ChosenColumns, Codes, Unsuitable, guess_output};
pub use draft::Size;
pub use examples::Examples;
pub use options::{LearningMethod, Options, check};
pub use outcome::{Candidate, Figures, Measure, Outcome, Predicted};
pub use search::{learn, origin_of};

//! Proofs about every point in a region of a chain's inputs. `docs/requirements.md` says what they cover.
//!
//! [`bounds`] encloses the results over a box, and [`search`] cuts boxes until that settles a question. A "proved"
//! rests on the bounds alone, and a "broken" on the engine alone.

mod blame;
pub mod bounds;
pub mod extreme;
mod judgement;
mod owner;
pub mod runner;
pub mod search;
pub mod space;
mod statement;
mod trend;
mod verdict;
pub mod winner;

pub use blame::Culprit;
pub use judgement::{Judgement, judge_all, point_in_words, rule_name};
pub use owner::{Owner, every_requirement};
pub use statement::{Assertion, Statement, Witness};
pub use verdict::{Doubt, Effort, Settled, Verdict};

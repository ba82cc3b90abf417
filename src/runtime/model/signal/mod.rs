//! Formulas over values that change with time, as controllers and plants both write them.

mod formula;
mod parameter;
mod sampled;

pub use formula::{Formula, Function, STEP, TIME, Term};
pub use parameter::{Named, Parameter};
pub use sampled::{Last, Sampled, Slot, range_between};

use super::name;
use super::rule::Keyword;

/// Why no signal or parameter can have this name, if none can. The rule language's keywords are allowed, since
/// formulas have none.
pub fn spelling_fault(wanted: &str) -> Option<String> {
    name::fault(wanted).filter(|_| Keyword::find(wanted).is_none())
}

/// What to say when `wanted` is the name of something else, which is a `noun` called `taken`.
pub fn clash(wanted: &str, noun: &str, taken: &str) -> String {
    let why = if wanted == taken { "" } else { ", since names ignore case" };
    format!("{wanted} clashes with the {noun} {taken}{why}; rename one of them")
}

/// A loop of names in which each needs the next, cut short if it is long.
pub fn loop_of(names: &[&str]) -> String {
    let shown = if names.len() > 11 { [&names[..10], &["…"]].concat() } else { names.to_vec() };
    shown.iter().chain(names.first()).copied().collect::<Vec<_>>().join(" → ")
}

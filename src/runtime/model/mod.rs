//! What a fuzzy system is: variables, sets, rules and settings.
//!
//! The model can hold a broken system, because a system is broken for most of the time that it
//! is being edited. [`validate`] and the engine's compiler say what is wrong.

mod activation;
mod as_typed;
mod build;
mod category;
mod category_layout;
mod choice;
pub mod controller;
mod decision;
mod diagnostic;
mod edit;
pub mod formula;
mod hue;
mod interval;
pub mod limits;
pub mod math;
pub mod name;
pub mod number;
mod operator;
mod pin;
mod remembered_export;
mod rename;
mod requirement;
mod rescale;
pub mod rule;
mod settings;
pub mod shape;
pub mod signal;
pub mod stray_keys;
mod system;
mod system_type;
pub mod validate;
mod variable;

pub use crate::choices;
pub use activation::{Activation, ActivationGroup, ActivationMethod, Comparison, RuleBlock};
pub use build::EditError;
pub use category::InputKind;
pub use choice::Choice;
pub use decision::{Decision, Veto};
pub use diagnostic::{Code, Diagnostic, Place, Severity};
pub use edit::Edit;
pub use hue::Hue;
pub use interval::{Bound, Interval};
pub use operator::{Hedge, Implication, SNorm, TNorm, greater, lesser};
pub use pin::{Expectation, ExpectedWinner, Pin};
pub use remembered_export::{MAX_EXPORTS, RememberedExport};
pub use requirement::{Claim, Ends, Extent, Requirement};
pub use rule::{Rule, RuleOperators};
pub use settings::{Defuzzifier, Fallback, Grid, Inference, OutputSettings, Reduction, Sampling, Settings};
pub use shape::{Function, Kind, SetShape, Shape};
pub use system::{Rules, System};
pub use system_type::SystemType;
pub use variable::{About, Extras, Range, Set, SetId, Side, Tuning, Variable, VariableId};

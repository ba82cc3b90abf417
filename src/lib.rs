//! Fuzzy inference for games and controllers: the engine behind the fuzzyforge editor.
//!
//! Read a [`System`], compile it to an [`Engine`], and evaluate it as often as you like:
//!
//! ```
//! use fuzzyforge::{Engine, System};
//!
//! let system = System::load("presets/turret/FireControl.json")?;
//! let engine = Engine::new(&system);
//! assert!(!engine.is_partial());
//!
//! let mut scratch = engine.scratch();
//! let mut authorization = [0.0];
//! engine.evaluate(&[5.0, 0.8, 0.3], &mut authorization, &mut scratch)?;
//! assert!((authorization[0] - 0.747).abs() < 0.001);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The default features `gui` and `cli` build the editor and the command line. A game turns both off,
//! and then compiles no simulations, tables, exports or tuner.

#[cfg(test)]
extern crate self as fuzzyforge;

mod runtime;
#[cfg(feature = "tools")]
mod tools;

/// The library's insides, for the `fuzzyforge` program, its benchmarks and its fuzzer. They are not API, and change
/// without notice.
#[doc(hidden)]
pub mod internal {
    pub use crate::runtime::*;
    #[cfg(feature = "tools")]
    pub use crate::tools::*;
}

pub use runtime::design::{Design, DesignScratch, State};
pub use runtime::engine::{Engine, EvalError, Scratch, Trace, Winner};
pub use runtime::files::FileError;
pub use runtime::formats::ReadError;
pub use runtime::model::{
    Defuzzifier, Diagnostic, EditError, Implication, Kind as ShapeKind, SNorm, SetShape, Severity, System, TNorm,
};
pub use runtime::project::{Chain, ChainScratch};

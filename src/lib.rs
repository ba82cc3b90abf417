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

#![warn(missing_docs)]

mod engine;
mod files;
mod formats;
mod model;
mod project;

#[cfg(feature = "tools")]
mod analysis;
#[cfg(feature = "tools")]
mod codegen;
#[cfg(feature = "tools")]
mod data;
#[cfg(feature = "tools")]
mod export;
#[cfg(feature = "tools")]
mod learn;
#[cfg(feature = "tools")]
mod least_squares;
#[cfg(feature = "tools")]
mod link;
#[cfg(feature = "tools")]
mod palette;
#[cfg(feature = "tools")]
mod presets;
#[cfg(feature = "tools")]
mod progress;
#[cfg(feature = "tools")]
mod report;
#[cfg(feature = "gui")]
mod session;
#[cfg(feature = "tools")]
mod sim;
#[cfg(feature = "tools")]
mod statistics;
#[cfg(test)]
mod testing;
#[cfg(feature = "tools")]
mod tune;

/// The editor. It is public for the sake of the binary and the benchmarks, and is not API.
#[cfg(feature = "gui")]
#[doc(hidden)]
pub mod app;
/// The command line. It is public for the binary's sake, and is not API.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;

/// What the fuzzer runs. It is not API.
#[cfg(fuzzing)]
#[doc(hidden)]
pub mod fuzzing;
/// What the benchmarks need of the simulations. It is not API.
#[cfg(feature = "tools")]
#[doc(hidden)]
pub mod bench_support {
    pub use crate::sim::worlds::plant::closed_loop::ClosedLoop;
    pub use crate::sim::worlds::swarm::crowd::Crowd;
}

pub use engine::{Engine, EvalError, Scratch, Trace, Winner};
pub use files::FileError;
pub use formats::ReadError;
pub use model::{
    Defuzzifier, Diagnostic, EditError, Implication, Kind as ShapeKind, SNorm, SetShape, Severity, System, TNorm,
};
pub use project::{Chain, ChainScratch};

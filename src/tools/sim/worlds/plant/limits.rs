//! The largest plants that are accepted. `docs/limits.md` lists them.

/// The most steps in a run.
pub const STEPS: usize = 1_000_000;
/// The most states, with each transfer function counted by its order.
pub const STATES: usize = 100;
/// The most numbers and operations in all formulas together.
pub const OPERATIONS: usize = 20_000;
/// The most samples in all delays together.
pub const DELAYED_SAMPLES: usize = 10_000_000;
/// The most values on their way along all delays at once. A moving input takes several for each sample.
pub const DELAYED_VALUES: usize = 2 * DELAYED_SAMPLES;
/// A state beyond this size has blown up.
pub const STATE_SIZE: f64 = 1e30;
/// The most work that the solver may do on a whole run, in operations. It is about a minute's.
pub const SOLVER_WORK: f64 = 2e10;

//! The work that the editor and the command line share, none of which needs a window.

pub mod analysis;
pub mod calculation;
pub mod codegen;
pub mod control;
pub mod data;
pub mod diff;
pub mod export;
pub mod figure;
pub mod identify;
pub mod learn;
pub mod link;
pub mod numerics;
pub mod presets;
pub mod progress;
pub mod proof;
pub mod report;
pub mod rule_table;
pub mod scaffold;
pub mod sim;
pub mod tune;

//! One libFuzzer program for all the targets. `FUZZ_TARGET` names the one to run.

#![no_main]

#[path = "../../src/editor/authoring/completion.rs"]
mod completion;
#[path = "../../src/editor/authoring/labels.rs"]
mod labels;
#[path = "../../src/editor/authoring/naming.rs"]
pub mod naming;
#[path = "../../src/editor/authoring/set_rows.rs"]
mod set_rows;
mod targets;

use std::sync::LazyLock;

use targets::TARGETS;

static TARGET: LazyLock<fn(&[u8])> = LazyLock::new(|| {
    let wanted = std::env::var("FUZZ_TARGET").unwrap_or_default();
    let found = TARGETS.iter().find(|(name, _)| *name == wanted);
    found.unwrap_or_else(|| panic!("set FUZZ_TARGET to one of {:?}", TARGETS.map(|(name, _)| name))).1
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| TARGET(bytes));

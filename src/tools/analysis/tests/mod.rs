//! Small systems for the analysis's tests.

mod exceptions;
mod findings;
mod gaps;
mod generate;
mod views;

use super::Findings;
use crate::runtime::model::{Code, Diagnostic, System};
use crate::runtime::project::Member;
use crate::runtime::testing::small_system as system;
use crate::tools::progress::Progress;

fn findings(system: &System) -> Findings {
    Findings::of(&Member::new("", system.clone()), &Progress::default())
}

fn with_code(system: &System, code: Code) -> Vec<Diagnostic> {
    findings(system).diagnostics.into_iter().filter(|each| each.code == code).collect()
}

/// The findings of one kind, each led by its place.
fn said(system: &System, code: Code) -> Vec<String> {
    with_code(system, code).iter().map(|each| each.located(system)).collect()
}

//! Several systems and the wires between them.
//!
//! A [`Project`] is what the file says: where the systems are, and which wires join them. A
//! [`Chain`] is what runs: compiled systems in dependency order. One system alone is a chain too,
//! so whatever evaluates a chain works on both.

mod chain;
mod choices;
mod controllers;
mod decision;
mod evaluate;
mod json;
mod program;
mod source;
#[cfg(test)]
pub mod tests;
mod wiring;

use std::sync::Arc;

pub use chain::{Chain, Feed, Member, Port};
pub use evaluate::{ChainScratch, ChainTrace};
pub use source::Source;

use crate::runtime::model::controller::Controller;
use crate::runtime::model::{Extras, Pin, RememberedExport, Requirement, name};

/// The most systems that a project may have.
pub const MAX_SYSTEMS: usize = 256;
/// The most wires that a project may list.
pub const MAX_WIRES: usize = 10_000;

/// A project as its author wrote it, faults and all.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Project {
    /// The members, in the order in which their inputs and outputs are declared.
    pub systems: Vec<Source>,
    /// The wires that the file lists. An output also feeds inputs of its own name without one.
    pub wires: Vec<Wire>,
    /// The gains, rates and limits around all the systems, if there are any.
    pub controller: Option<Arc<Controller>>,
    /// Tests of the whole chain, by the project's names for its inputs and outputs.
    pub pins: Vec<Pin>,
    /// What must be true of the whole chain, by the same names.
    pub requirements: Vec<Requirement>,
    /// The exports that the project remembers.
    pub exports: Vec<RememberedExport>,
    /// The scenario in which the design is previewed, as the file has it.
    pub preview: Option<Arc<serde_json::Value>>,
    /// The author's notes, among them what the file's comments said.
    pub notes: Vec<String>,
    /// Unknown keys, kept so that saving loses nothing.
    pub extras: Extras,
    /// Unknown keys under `Editor`.
    pub editor_extras: Extras,
}

/// A connection from one system's output to another's input.
#[derive(Clone, Debug, PartialEq)]
pub struct Wire {
    /// The output that the wire leaves.
    pub from: Address,
    /// The input that the wire feeds.
    pub to: Address,
    /// Unknown keys, kept so that saving loses nothing.
    pub extras: Extras,
}

/// A variable of one of a project's systems, written `System.Variable`.
#[derive(Clone, Debug, PartialEq)]
pub struct Address {
    /// The system's name, which is its file's stem.
    pub system: String,
    /// The variable's name.
    pub variable: String,
}

impl Project {
    /// The index of the first system called `wanted`.
    pub fn find(&self, wanted: &str) -> Option<usize> {
        self.systems.iter().position(|source| name::same(&source.name(), wanted))
    }
}

impl Wire {
    pub fn new(from: Address, to: Address) -> Self {
        Self { from, to, extras: Extras::new() }
    }
}

impl Address {
    pub fn new(system: &str, variable: &str) -> Self {
        Self { system: system.into(), variable: variable.into() }
    }

    /// Reads `System.Variable`. A file's stem may have dots in it, and a variable's name may not.
    pub fn parse(text: &str) -> Option<Self> {
        text.rsplit_once('.').map(|(system, variable)| Self::new(system.trim(), variable.trim()))
    }

    /// Whether both mean the same variable. Names match without regard to case.
    pub fn same(&self, other: &Self) -> bool {
        name::same(&self.system, &other.system) && name::same(&self.variable, &other.variable)
    }
}

impl std::fmt::Display for Address {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}.{}", self.system, self.variable)
    }
}

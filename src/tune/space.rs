//! The numbers of a system, or of all a project's systems, that a search may move.

use std::sync::Arc;

use super::parameters::{self, Parameter, Scope};
use crate::project::Chain;

/// The candidates around one design. Every point of the space is sound if the original is.
#[derive(Debug)]
pub struct Space {
    original: Arc<Chain>,
    /// The members' parameters, one member after another.
    parameters: Vec<Parameter>,
    /// Which of those are each member's.
    spans: Vec<std::ops::Range<usize>>,
}

impl Space {
    pub fn new(original: Arc<Chain>, scope: Scope) -> Self {
        let (mut all, mut spans) = (Vec::new(), Vec::new());
        for member in original.members() {
            let first = all.len();
            all.extend(parameters::of(member, scope));
            spans.push(first..all.len());
        }
        Self { original, parameters: all, spans }
    }

    pub fn parameters(&self) -> &[Parameter] {
        &self.parameters
    }

    pub fn original(&self) -> &Arc<Chain> {
        &self.original
    }

    /// The design with these values, one for each parameter.
    pub fn candidate(&self, position: &[f64]) -> Chain {
        let members = self.original.members().iter().zip(&self.spans).map(|(member, span)| match span.is_empty() {
            true => member.clone(),
            false => parameters::moved(member, &self.parameters[span.clone()], &position[span.clone()]),
        });
        self.original.with_members(members.collect())
    }
}

//! The memory that evaluation works in.

use super::Contender;
use super::activation::Candidate;
use super::block::{Block, BlockSizes};
use super::index::Search;
use super::interval::LowerEnds;
use super::output::{Conclusions, Workspace};
use crate::runtime::model::Interval;

/// The memory that evaluation works in, so that it need not allocate.
///
/// Make one with [`Engine::scratch`](super::Engine::scratch) and use it again and again. Any scratch
/// works with any engine: it grows on first use if it is too small.
#[derive(Debug, Default)]
pub struct Scratch {
    sizes: Sizes,
    /// The clamped inputs, then the outputs so far.
    pub(super) values: Vec<f64>,
    /// The degree in each slot: the inputs' sets, then the outputs' sets.
    pub(super) degrees: Vec<f64>,
    /// The partial results of the condition in hand.
    pub(super) stack: Vec<f64>,
    /// What the index of rules works in.
    pub(super) search: Search,
    /// The rules that an activation method is choosing among.
    pub(super) candidates: Vec<Candidate>,
    /// The merged strength of each term of each output, where rules are merged.
    pub(super) levels: Vec<f64>,
    /// What the rules have concluded for each output.
    pub(super) conclusions: Vec<Conclusions>,
    /// What defuzzifying works in.
    pub(super) workspace: Workspace,
    /// What only a type-2 engine needs.
    pub(super) lower: LowerEnds,
    /// The columns of a batch.
    pub(super) block: Block,
    /// How many outputs fell back in the last evaluation.
    pub(super) fallbacks: usize,
}

/// How much of each thing one row needs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sizes {
    /// The number of inputs and outputs together.
    pub variables: usize,
    /// The number of degrees, one for each set.
    pub slots: usize,
    /// The stack of the deepest condition.
    pub depth: usize,
    /// What a search of the index of rules needs.
    pub index: usize,
    /// The most rules that an activation method chooses among at once.
    pub candidates: usize,
    pub outputs: usize,
    /// The terms of all outputs.
    pub levels: usize,
    /// The most firings of any output.
    pub firings: usize,
    /// The most samples of any output.
    pub samples: usize,
    /// The most corners of any exact output's curve.
    pub knots: usize,
    /// Whether degrees, levels and curves are needed twice.
    pub has_lower_ends: bool,
}

impl Scratch {
    pub(super) fn new(sizes: Sizes, block: BlockSizes) -> Self {
        let mut scratch = Self::default();
        scratch.make_room(sizes);
        scratch.block.make_room(block);
        scratch
    }

    /// How many results of the last evaluation or batch were fallbacks, because no rule fired.
    pub fn fallbacks(&self) -> usize {
        self.fallbacks
    }

    #[inline]
    pub(super) fn make_room(&mut self, needed: Sizes) {
        if self.sizes != needed {
            self.resize(needed);
        }
    }

    #[cold]
    fn resize(&mut self, needed: Sizes) {
        self.sizes = needed;
        self.values.resize(needed.variables, 0.0);
        self.degrees.resize(needed.slots, 0.0);
        self.stack.resize(needed.depth, 0.0);
        self.search.make_room(needed.slots, needed.index);
        self.candidates.clear();
        self.candidates.reserve(needed.candidates);
        self.levels.resize(needed.levels, 0.0);
        self.conclusions.resize_with(needed.outputs.max(self.conclusions.len()), Conclusions::default);
        self.conclusions.iter_mut().for_each(|conclusions| conclusions.make_room(needed));
        self.workspace.make_room(needed);
        if needed.has_lower_ends {
            self.lower.make_room(needed);
        }
    }
}

#[doc(hidden)]
impl Scratch {
    /// Whether the rules gave an output its value in the last single evaluation.
    pub fn fired(&self, output: usize) -> bool {
        self.conclusions.get(output).is_some_and(|conclusions| conclusions.value.is_some())
    }

    /// Whether a contender's veto held in the last single evaluation.
    #[inline]
    pub fn is_vetoed(&self, contender: &Contender) -> bool {
        contender.is_vetoed(&self.degrees, self.sizes.has_lower_ends.then_some(&self.lower.degrees))
    }

    /// The interval that an output's value was the middle of in the last single evaluation, if it was type-2.
    pub fn interval(&self, output: usize) -> Option<Interval> {
        self.conclusions.get(output).filter(|_| self.sizes.has_lower_ends).map(|conclusions| conclusions.interval)
    }
}

/// Makes a scratch of the same size. A derived copy would lack the spare room, and allocate on first use.
impl Clone for Scratch {
    fn clone(&self) -> Self {
        Self { fallbacks: self.fallbacks, ..Self::new(self.sizes, self.block.sizes()) }
    }
}

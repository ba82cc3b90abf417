//! Compiling a system to an engine.

use std::sync::Arc;

use super::index::Index;
use super::output::Output;
use super::plan::OutputPlan;
use super::resolve::{Vocabulary, resolve};
use super::{BlockSizes, Decision, Engine, Input, RuleBase, Sizes, Type2, sampled};
use crate::runtime::model::{Bound, Code, Diagnostic, Place, Side, System, limits, validate};

impl Engine {
    /// Compiles a system.
    ///
    /// This cannot fail: rules that are faulty, or that use a faulty set, are left out and have
    /// strength 0. Look at [`Self::is_partial`] and [`Self::diagnostics`] before trusting results.
    ///
    /// A system with a controller needs a [`Design`](crate::Design). Its engine refuses to evaluate, since the
    /// results would lack the gains.
    pub fn new(system: &System) -> Self {
        Self { lacks_controller: system.controller.is_some(), ..Self::fuzzy_part(system) }
    }

    /// Compiles only the sets and the rules, whether or not the system has a controller around them.
    pub fn fuzzy_part(system: &System) -> Self {
        Self::assemble(system, Arc::new(resolve(system, Vocabulary::of(system))))
    }

    /// Compiles a changed system, keeping this engine's rules if only numbers in the sets differ.
    #[doc(hidden)]
    pub fn recompiled(&self, system: &System) -> Self {
        let vocabulary = Vocabulary::of(system);
        let (rules, known) = &self.rules.source;
        let unchanged = rules.is(&system.rules) && *known == vocabulary;
        Self::assemble(system, if unchanged { self.rules.clone() } else { Arc::new(resolve(system, vocabulary)) })
    }

    fn assemble(system: &System, rules: Arc<RuleBase>) -> Self {
        let mut diagnostics = validate::declarations(system);

        let inputs = Input::all_of(system, Bound::Upper);
        let mut sizes = Sizes {
            variables: system.inputs.len() + system.outputs.len(),
            slots: rules.slots.len(),
            depth: rules.program.depth,
            index: rules.index.as_ref().map_or(0, Index::size),
            candidates: rules.blocks.iter().map(|block| block.rules.len()).max().unwrap_or(0),
            outputs: system.outputs.len(),
            ..Sizes::default()
        };
        let (mut cells, mut sorted_room) = (0, sampled::SORTED_CELLS);
        let mut outputs = Vec::new();
        for index in 0..system.outputs.len() {
            let plan = OutputPlan::new(system, index, &rules);
            let fits = cells + plan.cells <= limits::TABLE_CELLS;
            if fits {
                cells += plan.cells;
            } else {
                let message = format!("sets times samples come to over {}; use fewer samples", limits::TABLE_CELLS);
                diagnostics.push(Diagnostic::error(Code::TooLarge, Place::Variable(Side::Output.at(index)), message));
            }
            let first_level = outputs.last().map_or(0, |last: &Output| last.levels().end);
            outputs.push(Output::new(system, index, &rules, plan, first_level, fits.then_some(&mut sorted_room)));
        }
        let type_2 = Type2::new(system, &rules, &mut outputs, &mut diagnostics).map(Box::new);
        sizes.has_lower_ends = type_2.is_some();
        outputs.iter().zip(&rules.conclusion_counts).for_each(|(output, &count)| output.reserve(&mut sizes, count));

        let diagnostics = if diagnostics.is_empty() {
            rules.diagnostics.clone()
        } else {
            diagnostics.into_iter().chain(rules.diagnostics.iter().cloned()).collect()
        };
        let engine = Self {
            inputs,
            outputs,
            decisions: Decision::all_of(system, &rules),
            rules,
            diagnostics,
            sizes,
            table_cells: cells,
            block: None,
            type_2,
            lacks_controller: false,
        };
        Self { block: BlockSizes::of(&engine), ..engine }
    }
}

//! What an output's tables will hold, worked out before any memory goes into them.

use super::aggregate::TermCurve;
use super::resolve::{Vocabulary, resolve};
use super::sampled::Fitted;
use super::{Engine, RuleBase};
use crate::runtime::model::{Bound, Grid, System, limits};

/// One output's terms, and where they are sampled.
pub struct OutputPlan {
    /// The terms, with their upper curves.
    pub terms: Vec<TermCurve>,
    /// The samples, if the terms are too narrow for even samples.
    pub fitted: Option<Fitted>,
    /// Terms times samples.
    pub cells: usize,
}

impl OutputPlan {
    /// The plan of the output at `index`.
    pub fn new(system: &System, index: usize, rules: &RuleBase) -> Self {
        let (variable, terms_at) =
            (&system.outputs[index], |bound| TermCurve::all_of(system, index, &rules.terms[index], bound));
        let (inference, terms) = (system.inference(variable), terms_at(Bound::Upper));
        if !inference.defuzzifier.uses_curve() {
            return Self { terms, fitted: None, cells: 0 };
        }
        let even_cells = terms.len() * inference.sampling.count;
        // Type reduction is never exact, and takes automatic samples instead.
        let grid = inference.sampling.grid;
        let is_automatic = grid == Grid::Automatic || (grid == Grid::Exact && system.is_type_2());
        let fitted = (is_automatic && variable.range.is_sound() && even_cells <= limits::TABLE_CELLS).then(|| {
            let has_bands = variable.sets.iter().any(|set| set.function.lower.is_some());
            let lower = if has_bands { terms_at(Bound::Lower) } else { Vec::new() };
            Fitted::of(terms.iter().chain(&lower), variable.range, inference)
        });
        let fitted = fitted.flatten();
        let cells = fitted.as_ref().map_or(even_cells, |fitted| terms.len() * fitted.xs.len());
        Self { terms, fitted, cells }
    }
}

impl Engine {
    /// Why these systems are too large to be compiled together, if they are. No tables are made. A
    /// system on its own passes, since its engine leaves out the outputs that do not fit.
    pub(crate) fn joint_excess<'a>(systems: impl IntoIterator<Item = &'a System>) -> Option<String> {
        let systems: Vec<&System> = systems.into_iter().collect();
        let mut cells = systems.iter().flat_map(|system| {
            let rules = resolve(system, Vocabulary::of(system));
            (0..system.outputs.len()).map(move |index| OutputPlan::new(system, index, &rules).cells)
        });
        (systems.len() > 1 && cells.try_fold(limits::TABLE_CELLS, usize::checked_sub).is_none())
            .then(limits::too_many_samples_together)
    }

    /// Terms times samples, over the outputs that have tables.
    #[doc(hidden)]
    pub fn table_cells(&self) -> usize {
        self.table_cells
    }
}

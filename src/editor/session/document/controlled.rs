//! What a document knows of its own controller: what that is around, its faults, and its names' values at the probe.

use std::sync::Arc;

use fuzzyforge::internal::design::Design;
use fuzzyforge::internal::model::{Diagnostic, Place, Range, Side, System, name};
use fuzzyforge::internal::project::Chain;

use super::Document;

/// The inputs and outputs that a chain's own controller meets. A project's are those of its members' whole designs.
pub fn inside_controller(chain: &Chain) -> Arc<System> {
    match chain.is_one_system() || chain.controllers().all(|(owner, _)| owner.is_none()) {
        true => chain.interface().clone(),
        false => Design::of(&chain.with_controller(None, None)).interface().clone(),
    }
}

impl Document {
    /// The inputs and outputs that the document's controller is around, or would be.
    pub fn inside_controller(&self) -> &Arc<System> {
        &self.inside_controller
    }

    /// What is wrong with the document's own controller.
    pub fn controller_faults(&self) -> impl Iterator<Item = &Diagnostic> {
        let compiled = self.declaration_faults().chain(self.chain.diagnostics());
        compiled.filter(|fault| matches!(fault.place, Place::Controller(_)))
    }

    /// The value at the probe of a name that the controller's formulas can read, as it is shown.
    pub fn figure_of(&self, wanted: &str) -> Option<String> {
        let (design, probe) = (self.design(), &self.probe);
        let labels = design.program().labels.iter().filter(|label| name::same(&label.name, wanted));
        let label = labels.min_by_key(|label| label.owner.is_some());
        let declared = label.zip(probe.design_trace()).map(|(label, trace)| trace.values[label.slot]);
        let given = || probe.update()?.inputs.get(design.input_index(wanted)?).copied();
        let fuzzy = || {
            let id = self.system().find(wanted).filter(|_| label.is_none() || probe.refusal().is_none())?;
            Some(if id.side == Side::Input { probe.shown() } else { probe.outputs() }[id.index])
        };
        let value = declared.or_else(given).or_else(fuzzy)?;
        let variable =
            [design.interface(), &self.inside_controller].into_iter().find_map(|it| it.variable(it.find(wanted)?));
        let choice = variable.and_then(|variable| variable.choice_name(value));
        Some(choice.map_or_else(|| variable.map_or(Range::UNBOUNDED, |it| it.range).format(value), str::to_owned))
    }
}

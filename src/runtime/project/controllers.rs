//! The controllers of a chain: the project's own, and those of its members.

use std::sync::Arc;

use super::{Chain, Member, Wire};
use crate::runtime::model::controller::Controller;
use crate::runtime::model::{Code, Side, System, name};

#[doc(hidden)]
impl Chain {
    /// Every controller with the member that has it. A project's own has none, and comes first.
    pub fn controllers(&self) -> impl Iterator<Item = (Option<usize>, &Arc<Controller>)> {
        let projects = self.parts.iter().chain([self]).filter(|chain| !chain.is_one_system());
        let own = projects.filter_map(|chain| Some((None, chain.interface().controller.as_ref()?)));
        let members = self.members().iter().enumerate();
        own.chain(members.filter_map(|(at, it)| Some((Some(at), it.system.controller.as_ref()?))))
    }

    pub fn has_controller(&self) -> bool {
        self.controllers().next().is_some()
    }

    /// The names of the whole design's outputs, found without compiling it. A member's are not qualified.
    pub fn design_outputs(&self) -> Vec<&str> {
        match self.interface().controller.as_ref().and_then(|controller| controller.outputs.as_ref()) {
            Some(listed) => listed.iter().map(String::as_str).collect(),
            None if !self.has_controller() => self.output_names().collect(),
            None => self.members().iter().flat_map(Member::design_outputs).collect(),
        }
    }

    /// Whether two chains have a fuzzy output, or an output of the whole design, of the same name.
    pub fn shares_an_output(&self, other: &Self) -> bool {
        let [own, theirs] = [self, other].map(|it| it.output_names().chain(it.design_outputs()).collect::<Vec<_>>());
        own.iter().any(|own| theirs.iter().any(|theirs| name::same(own, theirs)))
    }

    /// This chain with another controller for the member `owner` or, with none, for the project or the only system.
    /// The wiring and its diagnostics stay as they are.
    pub fn with_controller(&self, owner: Option<usize>, controller: Option<Arc<Controller>>) -> Self {
        let Some(owner) = owner.or(self.is_one_system().then_some(0)) else {
            return Self {
                interface: Arc::new(System { controller, ..System::clone(self.interface()) }),
                ..self.clone()
            };
        };
        let mut members = self.members().to_vec();
        members[owner] = members[owner].with_system(System { controller, ..System::clone(&members[owner].system) });
        self.with_members(members)
    }

    /// The fuzzy part alone.
    pub fn without_controllers(&self) -> Self {
        let plain = self.with_members(self.members().to_vec());
        self.controllers().fold(plain, |chain, (owner, _)| chain.with_controller(owner, None))
    }

    /// The value of the first of the controllers' parameters with this name.
    pub fn parameter(&self, wanted: &str) -> Option<f64> {
        let mut parameters = self.controllers().flat_map(|(_, controller)| &controller.parameters);
        parameters.find(|it| name::same(&it.name, wanted)).map(|it| it.value.value)
    }

    /// This chain with a value for each of the controllers' parameters that has this name. Systems that do not change
    /// are shared.
    pub fn with_parameter(&self, wanted: &str, value: f64) -> Self {
        self.controllers().fold(self.clone(), |chain, (owner, controller)| {
            let mut changed = Controller::clone(controller);
            changed.parameters.iter_mut().filter(|it| name::same(&it.name, wanted)).for_each(|it| it.value.set(value));
            if changed == **controller { chain } else { chain.with_controller(owner, Some(changed.into())) }
        })
    }

    /// This chain, refusing to evaluate if that would leave a controller out.
    pub(crate) fn guarded(self) -> Self {
        Self { lacks_controller: self.has_controller(), ..self }
    }

    /// A chain that has just been assembled, with the faults of its own controller and of how its members' are joined.
    pub(super) fn with_design_faults(mut self, wires: Vec<Wire>) -> Self {
        if self.has_controller() {
            Arc::make_mut(&mut self.wiring).wires = wires;
            // Every name that a missing system has would be reported as unknown.
            if !self.diagnostics().iter().any(|it| matches!(it.code, Code::MissingSystem | Code::AmbiguousInput)) {
                let own = self.program().faults.into_iter().filter(|(owner, _)| owner.is_none());
                Arc::make_mut(&mut self.wiring).diagnostics.extend(own.map(|(_, fault)| fault));
            }
        }
        self
    }
}

impl Member {
    /// The names of the outputs of the system with its own controller.
    pub fn design_outputs(&self) -> Vec<&str> {
        match self.system.controller.as_ref().and_then(|controller| controller.outputs.as_ref()) {
            Some(listed) => listed.iter().map(String::as_str).collect(),
            None => self.system.names(Side::Output).collect(),
        }
    }
}

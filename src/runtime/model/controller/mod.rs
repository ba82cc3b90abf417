//! The gains, rates, integrators and limits around a fuzzy system, which are part of its design.

mod builder;
pub mod program;
mod schedule;

use std::sync::Arc;

pub use builder::{Block, Builder, Terminal};

use super::signal::{self, Formula, Named, Parameter};
use super::{Diagnostic, Range, Side, System, Variable, name};

/// A controller as its author wrote it, faults and all.
#[derive(Clone, Debug, PartialEq)]
pub struct Controller {
    /// The time between updates that the controller was designed for.
    pub step: f64,
    /// The design's own inputs. Each fuzzy input that no name feeds is one as well.
    pub inputs: Vec<ControllerInput>,
    pub parameters: Vec<Named<Parameter>>,
    /// Named formulas, in any order. One feeds the fuzzy input of its name.
    pub signals: Vec<Named<Formula>>,
    /// The names that are the design's outputs. Without them the fuzzy outputs are.
    pub outputs: Option<Vec<String>>,
}

/// A value that the caller gives to a controller.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ControllerInput {
    pub name: String,
    /// The values that are shown, as by a slider. Nothing is clamped.
    pub range: Option<Range>,
    /// The unit that is shown beside values.
    pub unit: String,
    /// The input's value until one is given.
    pub default: f64,
}

/// A part of a controller, with its index in its list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ControllerPart {
    Whole,
    Step,
    Input(usize),
    Parameter(usize),
    Signal(usize),
    Output(usize),
}

impl ControllerPart {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Whole => "controller",
            Self::Step => "step",
            Self::Input(_) => "input",
            Self::Parameter(_) => "parameter",
            Self::Signal(_) => "signal",
            Self::Output(_) => "output",
        }
    }
}

impl ControllerInput {
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// The input as the rest of the program sees one.
    pub fn variable(&self) -> Variable {
        let range = self.range.filter(|range| range.is_sound()).unwrap_or(Range::UNBOUNDED);
        let plain = Variable::new(Side::Input, &self.name, range);
        Variable { default: self.default, clamp: false, unit: self.unit.clone(), ..plain }
    }
}

impl Controller {
    /// A controller that changes nothing yet.
    pub fn new(step: f64) -> Self {
        Self { step, inputs: Vec::new(), parameters: Vec::new(), signals: Vec::new(), outputs: None }
    }

    /// Every name that the controller declares: the inputs, the parameters and then the signals.
    pub fn names(&self) -> impl Iterator<Item = (ControllerPart, &str)> + Clone {
        let inputs = self.inputs.iter().enumerate().map(|(at, it)| (ControllerPart::Input(at), &it.name));
        let parameters = self.parameters.iter().enumerate().map(|(at, it)| (ControllerPart::Parameter(at), &it.name));
        let signals = self.signals.iter().enumerate().map(|(at, it)| (ControllerPart::Signal(at), &it.name));
        inputs.chain(parameters).chain(signals).map(|(part, name)| (part, name.as_str()))
    }

    /// The part that declares `wanted`. It feeds a fuzzy input of that name.
    pub fn find(&self, wanted: &str) -> Option<ControllerPart> {
        self.names().find(|(_, own)| name::same(own, wanted)).map(|(part, _)| part)
    }

    /// Whether a formula or the list of outputs has this name.
    pub fn reads(&self, wanted: &str) -> bool {
        let outputs = self.outputs.iter().flatten().map(String::as_str);
        self.signals.iter().flat_map(|signal| signal.value.names()).chain(outputs).any(|own| name::same(own, wanted))
    }

    /// Why a new input, parameter or signal cannot have this name, if it cannot.
    pub fn name_fault(&self, wanted: &str) -> Option<String> {
        let taken = self.names().find(|(_, own)| name::same(own, wanted));
        signal::spelling_fault(wanted).or(taken.map(|(part, own)| signal::clash(wanted, part.noun(), own)))
    }

    /// Renames whatever has the name `old`, and every use of it.
    pub fn rename(&mut self, old: &str, new: &str) {
        self.signals.iter_mut().for_each(|signal| signal.value.rename(old, new));
        let names = (self.inputs.iter_mut().map(|it| &mut it.name))
            .chain(self.parameters.iter_mut().map(|it| &mut it.name))
            .chain(self.signals.iter_mut().map(|it| &mut it.name))
            .chain(self.outputs.iter_mut().flatten());
        names.filter(|own| name::same(own, old)).for_each(|own| new.clone_into(own));
    }

    /// Follows the renaming of a fuzzy variable, unless `new` is one of the controller's own names. An input that is
    /// given such a name is meant to read it.
    pub fn follow_rename(self: &mut Arc<Self>, old: &str, new: &str) {
        if (self.find(old).is_some() || self.reads(old)) && (self.find(new).is_none() || name::same(old, new)) {
            Arc::make_mut(self).rename(old, new);
        }
    }

    /// The name of an input, a parameter, a signal or an output.
    pub fn name_of(&self, part: ControllerPart) -> Option<&str> {
        match part {
            ControllerPart::Output(index) => self.outputs.iter().flatten().nth(index).map(String::as_str),
            _ => self.names().find(|(own, _)| *own == part).map(|(_, name)| name),
        }
    }

    /// A part in words, such as `the controller's signal Drive`.
    pub fn describe(&self, part: ControllerPart) -> String {
        let own = self.name_of(part).map(|own| format!("'s {} {}", part.noun(), name::excerpt(own)));
        format!("the controller{}", own.unwrap_or_default())
    }
}

impl System {
    /// The parameters of the controller, if there is one.
    #[doc(hidden)]
    pub fn parameters(&self) -> &[Named<Parameter>] {
        self.controller.as_ref().map_or(&[], |controller| &controller.parameters)
    }

    /// Every fault in the controller, if there is one.
    pub(super) fn controller_faults(&self) -> Vec<Diagnostic> {
        if self.controller.is_none() {
            return Vec::new();
        }
        let mut builder = Builder::default();
        let whole = builder.design_of(self);
        builder.finish(whole).faults.into_iter().map(|(_, fault)| fault).collect()
    }
}

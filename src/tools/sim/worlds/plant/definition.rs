//! A plant as its author wrote it, faults and all.

use crate::runtime::model::signal::{self, Formula, Named, Parameter, TIME, clash};
use crate::runtime::model::{Choice, choices, name};

/// The scenario's key for a plant.
pub const SECTION: &str = "Plant";

/// Formulas and transfer functions, to be closed in a loop with some systems.
#[derive(Clone, Debug, PartialEq)]
pub struct Plant {
    /// The time between the controller's samples.
    pub step: f64,
    /// The length of a run.
    pub duration: f64,
    pub parameters: Vec<Named<Parameter>>,
    pub states: Vec<Named<StateVariable>>,
    pub transfer_functions: Vec<Named<TransferFunction>>,
    pub signals: Vec<Named<Formula>>,
    /// What stands in for the systems' outputs in a run without systems.
    pub baseline: Vec<Named<Formula>>,
    /// What the measures are about. Without it there are none.
    pub track: Option<Track>,
    /// A formula that ends the run early once it is not 0.
    pub stop: Option<Formula>,
    /// How the window illustrates the plant.
    pub picture: Option<Picture>,
}

/// A quantity that moves by its rate.
#[derive(Clone, Debug, PartialEq)]
pub struct StateVariable {
    /// The state's value at the start, which is 0 if there is no formula.
    pub start: Option<Formula>,
    /// The state's derivative.
    pub rate: Formula,
    pub min: Option<Formula>,
    pub max: Option<Formula>,
}

/// A linear block that starts at rest.
#[derive(Clone, Debug, PartialEq)]
pub struct TransferFunction {
    pub input: Formula,
    /// The coefficients, with that of the highest power of s first.
    pub numerator: Vec<Formula>,
    pub denominator: Vec<Formula>,
    /// The dead time on the block's input.
    pub delay: Option<Formula>,
}

/// The controlled value, its target, and what it costs to follow that.
#[derive(Clone, Debug, PartialEq)]
pub struct Track {
    pub actual: Formula,
    pub target: Formula,
    pub effort: Option<Formula>,
    /// The unit of the actual value and its target, which may be empty.
    pub unit: String,
    /// The unit of the effort, which may be empty.
    pub effort_unit: String,
}

choices! {
    /// A small drawing of the tracked values.
    Picture {
        Tank: "Tank", "The actual value is a level, and the effort flows in";
        Pendulum: "Pendulum", "The actual value is an angle from upright, and the effort pushes the cart";
    }
}

choices! {
    /// One of a plant's lists.
    Section {
        Parameters: "parameter", "Named numbers";
        States: "state", "Quantities that move by their rates";
        TransferFunctions: "transfer function", "Linear blocks that start at rest";
        Signals: "signal", "Named formulas, in any order";
        Baseline: "baseline formula", "A formula for each of the systems' outputs, to compare them with";
    }
}

impl Section {
    /// The path of an entry in the file, which is how a fault says where it is.
    pub fn path(self, name: &str) -> String {
        path(&format!("{}.{name}", self.key()))
    }
}

/// The path of one of the plant's own keys.
pub fn path(key: &str) -> String {
    format!("{SECTION}.{key}")
}

impl Track {
    /// A track with no units.
    pub fn new(actual: Formula, target: Formula, effort: Option<Formula>) -> Self {
        Self { actual, target, effort, unit: String::new(), effort_unit: String::new() }
    }
}

impl Default for Plant {
    fn default() -> Self {
        Self {
            step: 0.01,
            duration: 10.0,
            parameters: Vec::new(),
            states: Vec::new(),
            transfer_functions: Vec::new(),
            signals: Vec::new(),
            baseline: Vec::new(),
            track: None,
            stop: None,
            picture: None,
        }
    }
}

impl Plant {
    /// Every name that the plant declares, in the order of the sections.
    pub fn names(&self) -> impl Iterator<Item = (Section, &str)> + Clone {
        fn of<T>(section: Section, list: &[Named<T>]) -> impl Iterator<Item = (Section, &str)> + Clone {
            list.iter().map(move |entry| (section, entry.name.as_str()))
        }
        of(Section::Parameters, &self.parameters)
            .chain(of(Section::States, &self.states))
            .chain(of(Section::TransferFunctions, &self.transfer_functions))
            .chain(of(Section::Signals, &self.signals))
            .chain(of(Section::Baseline, &self.baseline))
    }

    /// Why a new entry cannot have this name, if it cannot.
    pub fn name_fault(&self, wanted: &str) -> Option<String> {
        let taken = self.names().find(|(_, own)| name::same(own, wanted));
        spelling_fault(wanted).or(taken.map(|(section, own)| clash(wanted, section.caption(), own)))
    }

    /// Renames an entry, and every use of it in a formula.
    pub fn rename(&mut self, old: &str, new: &str) {
        fn within<T>(list: &mut [Named<T>], old: &str, new: &str) {
            list.iter_mut()
                .filter(|entry| name::same(&entry.name, old))
                .for_each(|entry| new.clone_into(&mut entry.name));
        }
        within(&mut self.parameters, old, new);
        within(&mut self.states, old, new);
        within(&mut self.transfer_functions, old, new);
        within(&mut self.signals, old, new);
        within(&mut self.baseline, old, new);

        let states = self.states.iter_mut().map(|entry| &mut entry.value).flat_map(|state| {
            [&mut state.start, &mut state.min, &mut state.max].into_iter().flatten().chain([&mut state.rate])
        });
        let blocks = self.transfer_functions.iter_mut().map(|entry| &mut entry.value).flat_map(|block| {
            block.numerator.iter_mut().chain(&mut block.denominator).chain(&mut block.delay).chain([&mut block.input])
        });
        let plain = self.signals.iter_mut().chain(&mut self.baseline).map(|entry| &mut entry.value);
        let tracked = self.track.iter_mut().flat_map(|it| it.effort.iter_mut().chain([&mut it.actual, &mut it.target]));
        states.chain(blocks).chain(plain).chain(tracked).chain(&mut self.stop).for_each(|it| it.rename(old, new));
    }

    pub fn formulas(&self) -> impl Iterator<Item = &Formula> {
        let plain = self.signals.iter().chain(&self.baseline).map(|entry| &entry.value);
        let tracked = self.track.iter().flat_map(|track| track.effort.iter().chain([&track.actual, &track.target]));
        self.dynamics().chain(plain).chain(tracked).chain(&self.stop)
    }

    /// The formulas of every state and transfer function.
    pub(super) fn dynamics(&self) -> impl Iterator<Item = &Formula> {
        let states = self.states.iter().map(|entry| &entry.value);
        let blocks = self.transfer_functions.iter().map(|entry| &entry.value);
        let of_states = states.flat_map(|it| [&it.start, &it.min, &it.max].into_iter().flatten().chain([&it.rate]));
        of_states
            .chain(blocks.flat_map(|it| it.numerator.iter().chain(&it.denominator).chain(&it.delay).chain([&it.input])))
    }
}

/// Why no entry can have this name, if none can.
pub fn spelling_fault(wanted: &str) -> Option<String> {
    if name::same(wanted, TIME) {
        return Some(format!("{wanted} clashes with the time {TIME}, since names ignore case; choose another name"));
    }
    signal::spelling_fault(wanted)
}

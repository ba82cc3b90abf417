//! Gives a plant's systems and designs their slots, and connects their inputs to the plant's names.

use std::sync::{Arc, LazyLock};

use super::Plant;
use super::graph::Graph;
use super::presets::EXAMPLES;
use super::program::{CompiledSystem, FuzzyInputs, Node, Runner, Slot};
use crate::runtime::design::Design;
use crate::runtime::model::controller::{Controller, ControllerPart};
use crate::runtime::model::{Side, name};
use crate::runtime::project::{Chain, Feed};

/// The controllers of the built-in examples.
static OF_EXAMPLES: LazyLock<Vec<Arc<Controller>>> =
    LazyLock::new(|| EXAMPLES.systems.iter().filter_map(|preset| preset.system().controller).collect());

/// Where one chain is in a plant's graph.
pub struct Placed<'a> {
    design: &'a Design,
    /// The indices among the graph's systems of the design, or else of each member.
    systems: std::ops::Range<usize>,
    /// Whether the design runs as a whole, with its controller.
    is_whole: bool,
    /// The names that the plant's formulas can read.
    pub outputs: Vec<(String, Slot)>,
    /// The controller's signals and fuzzy outputs, which only a trace shows.
    pub inner: Vec<(String, Slot)>,
    /// For each member, the slots of its fuzzy inputs.
    fuzzy_inputs: Vec<Vec<Slot>>,
    /// The slots of the design's inputs.
    inputs: Vec<Slot>,
}

impl<'a> Placed<'a> {
    pub fn new(plant: &Plant, design: &'a Design, graph: &mut Graph) -> Self {
        let (chain, first) = (design.chain(), graph.systems.len());
        let is_whole = chain.has_controller() && !plant.stands_in_for_controller(chain);
        let mut add = |runner: Runner, count: usize| {
            let system = graph.add(Node::System(graph.systems.len()));
            (0..count).for_each(|_| _ = graph.add(Node::Output(system)));
            let results = system + 1..system + 1 + count;
            graph.systems.push(CompiledSystem { runner, inputs: Vec::new(), results: results.clone() });
            results
        };
        let (mut inner, mut fuzzy_inputs) = (Vec::new(), Vec::new());
        let outputs = if is_whole {
            let program = design.program();
            let signals = program.labels.iter().filter(|label| matches!(label.part, ControllerPart::Signal(_)));
            let fuzzy =
                chain.output_names().zip(chain.output_ports()).map(|(it, port)| (it.to_owned(), design.slot(port)));
            let (names, mut copied): (Vec<_>, Vec<_>) =
                signals.map(|it| (design.label_name(it), it.slot)).chain(fuzzy).unzip();
            copied.extend(program.systems.iter().flat_map(|system| &system.inputs));
            let count = program.outputs.len() + copied.len();
            let mut slots = add(Runner::Design(design.clone(), copied), count);
            let outputs = design.output_names().map(str::to_owned).zip(slots.by_ref()).collect();
            inner = names.into_iter().zip(slots.by_ref()).collect();
            fuzzy_inputs = program.systems.iter().map(|it| slots.by_ref().take(it.inputs.len()).collect()).collect();
            outputs
        } else {
            let slots = chain.members().iter().flat_map(|it| add(Runner::Member(it.clone()), it.system.outputs.len()));
            let slots: Vec<Slot> = slots.collect();
            chain.output_names().map(str::to_owned).zip(slots).collect()
        };
        Self { design, systems: first..graph.systems.len(), is_whole, outputs, inner, fuzzy_inputs, inputs: Vec::new() }
    }

    /// The names that the plant must have, each with the name of a system that reads it.
    pub fn needs(&self) -> Vec<(&'a str, &'a str)> {
        let chain = self.design.chain();
        if self.is_whole {
            let owner = if chain.is_one_system() { &chain.members()[0].name } else { "the project" };
            return self.design.input_names().map(|input| (input, owner)).collect();
        }
        let reader = |index: usize| chain.members()[chain.first_reader(index).member].name.as_str();
        chain.input_names().enumerate().map(|(index, input)| (input, reader(index))).collect()
    }

    /// Has the inputs read these slots, one for each of [`Self::needs`].
    pub fn connect(&mut self, inputs: Vec<Slot>, graph: &mut Graph) {
        let chain = self.design.chain();
        if self.is_whole {
            graph.systems[self.systems.start].inputs.clone_from(&inputs);
        } else {
            let slot = |port| match chain.feed(port) {
                Feed::Output(from) => self.outputs[chain.output_index(from)].1,
                Feed::Input(index) => inputs[index],
            };
            self.fuzzy_inputs = (0..chain.members().len()).map(|it| chain.inputs_of(it).map(slot).collect()).collect();
            let systems = &mut graph.systems[self.systems.clone()];
            systems.iter_mut().zip(&self.fuzzy_inputs).for_each(|(system, slots)| system.inputs.clone_from(slots));
        }
        self.inputs = inputs;
    }

    pub fn fuzzy_inputs(&self) -> impl Iterator<Item = FuzzyInputs> {
        self.design.chain().members().iter().cloned().zip(self.fuzzy_inputs.iter().cloned())
    }

    /// The slots of the design's inputs, unless only its fuzzy part runs.
    pub fn design_inputs(&self) -> Option<&[Slot]> {
        (self.is_whole || !self.design.has_controller()).then_some(&self.inputs)
    }
}

impl Plant {
    /// Whether the plant was written for the fuzzy part of a built-in example, with gains of its own. Releases
    /// stored such scenarios, which name the example and must give the same runs although it has a controller.
    pub fn stands_in_for_controller(&self, chain: &Chain) -> bool {
        let system = chain.interface();
        let Some(controller) = system.controller.as_ref().filter(|_| chain.is_one_system()) else { return false };
        let is_declared = |wanted: &str| self.names().any(|(_, own)| name::same(own, wanted));
        let is_read = |wanted: &str| self.formulas().flat_map(|it| it.names()).any(|own| name::same(own, wanted));
        system.names(Side::Input).all(is_declared)
            && system.names(Side::Output).any(is_read)
            && OF_EXAMPLES.iter().any(|example| example.signals == controller.signals)
    }
}

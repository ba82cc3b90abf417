//! A whole design: its fuzzy systems, the formulas around them, and decisions that keep to a choice.
//!
//! The probe, tables, previews, the tuner and the link all run a [`Design`], and generated code is lowered from its
//! program. An [`Engine`](crate::Engine) or a [`Chain`] is only the fuzzy part.

mod state;
mod tape;
#[cfg(test)]
mod tests;
mod trace;
mod update;

use std::collections::HashMap;
use std::sync::Arc;

pub use state::State;
use tape::Tape;
pub use trace::{DesignTrace, Remembered, Standing, Verdict};
pub use update::DesignScratch;

use crate::runtime::engine::{Decision, EvalError, Winner};
use crate::runtime::model::controller::program::{Label, Program};
use crate::runtime::model::signal::{Function, Slot};
use crate::runtime::model::{Diagnostic, System, limits, name};
use crate::runtime::project::{Chain, Member, Port};

/// A system or a project with all that it remembers, compiled for updates.
///
/// A design never changes, so threads may share one. Each agent has a [`State`] of its own, and each thread a
/// [`DesignScratch`].
///
/// ```
/// use fuzzyforge::{Design, System};
///
/// let design = Design::new(System::load("presets/turret/FireControl.json")?);
/// let (mut state, mut scratch, mut outputs) = (design.state(), design.scratch(), [0.0]);
/// design.update(&mut state, 0.02, &[5.0, 0.8, 0.3], &mut outputs, &mut scratch)?;
/// assert!((outputs[0] - 0.747).abs() < 0.001);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Design(Arc<Compiled>);

#[derive(Debug)]
struct Compiled {
    chain: Chain,
    program: Program,
    tape: Tape,
    interface: Arc<System>,
    is_sound: bool,
    /// The chain's decisions, with the design's indices for their outputs.
    decisions: Vec<Decision>,
    /// For each decision, where each contender is among the members.
    ports: Vec<Vec<Port>>,
    /// The fuzzy outputs that hold their last value.
    held: Vec<Port>,
    /// Whether there are no held outputs, decisions or discrete inputs, which an update can then pass by at once.
    is_plain: bool,
    has_memory: bool,
    /// The indices of the yes/no and category inputs.
    discrete: Vec<usize>,
}

impl Design {
    /// Compiles a system with its controller. This cannot fail: look at [`Self::is_partial`] before trusting results.
    pub fn new(system: System) -> Self {
        Self::of(&Member::new("", system).into())
    }

    /// Compiles a project, or any other chain, with its controllers.
    pub fn of(chain: &Chain) -> Self {
        let program = chain.program();
        let slot = |port: Port| program.systems[port.member].outputs.start + port.index;
        let interface = match chain.has_controller() {
            false => chain.interface().clone(),
            true => {
                let [inputs, outputs] =
                    [&program.inputs, &program.outputs].map(|list| list.iter().map(|(it, _)| it.clone()).collect());
                Arc::new(System { inputs, outputs, ..System::default() })
            }
        };
        let mut decisions = chain.decisions().to_vec();
        let ports_of = |it: &Decision| it.contenders.iter().map(|it| chain.output_port(it.output)).collect();
        let ports: Vec<Vec<Port>> = decisions.iter().map(ports_of).collect();
        let mut indices: HashMap<Slot, usize> =
            program.outputs.iter().enumerate().rev().map(|(index, (_, slot))| (*slot, index)).collect();
        let mut unlisted = program.outputs.len()..;
        for (contender, &port) in decisions.iter_mut().flat_map(|it| &mut it.contenders).zip(ports.iter().flatten()) {
            contender.output = *indices.entry(slot(port)).or_insert_with(|| unlisted.next().unwrap_or_default());
        }
        let held: Vec<Port> = chain.output_ports().filter(|&port| chain.output(port).output.hold).collect();
        let discrete: Vec<usize> =
            (0..interface.inputs.len()).filter(|&it| interface.inputs[it].is_discrete()).collect();
        Self(Arc::new(Compiled {
            is_plain: held.is_empty() && decisions.is_empty() && discrete.is_empty(),
            is_sound: program.is_sound(),
            has_memory: chain.has_controller() || !held.is_empty() || decisions.iter().any(Decision::has_memory),
            decisions,
            ports,
            held,
            discrete,
            tape: Tape::of(&program),
            chain: chain.clone(),
            interface,
            program,
        }))
    }

    /// The inputs' names, in the order in which their values are passed.
    pub fn input_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.interface.inputs.iter().map(|input| input.name.as_str())
    }

    /// The outputs' names, in the order in which their values are returned.
    pub fn output_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.interface.outputs.iter().map(|output| output.name.as_str())
    }

    /// The decisions' names, in the order that [`Self::winner`] counts them in.
    pub fn decision_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.decisions.iter().map(|decision| decision.name.as_str())
    }

    /// The index of the input with this name, in any case.
    pub fn input_index(&self, wanted: &str) -> Option<usize> {
        self.input_names().position(|own| name::same(own, wanted))
    }

    /// The index of the output with this name, in any case.
    pub fn output_index(&self, wanted: &str) -> Option<usize> {
        self.output_names().position(|own| name::same(own, wanted))
    }

    /// The number to pass for one of the values of a yes/no or category input, such as `"Bow"` for `"Weapon"`.
    pub fn choice(&self, input: &str, value: &str) -> Option<f64> {
        self.0.interface.inputs[self.input_index(input)?].parse_choice(value).ok()
    }

    /// Each input's default value.
    pub fn default_inputs(&self) -> Vec<f64> {
        self.0.interface.defaults()
    }

    /// The time between updates that the controller was designed for, if there is a controller.
    pub fn step(&self) -> Option<f64> {
        self.0.chain.controllers().next().map(|(_, controller)| controller.step)
    }

    /// Whether there is an error. Faulty rules are left out, but a faulty controller refuses every update.
    pub fn is_partial(&self) -> bool {
        self.0.chain.is_partial()
    }

    /// Everything that is wrong with the design, each with its place in its message.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let chain = &self.0.chain;
        let located = |it: &Diagnostic| Diagnostic { message: it.located(chain.interface()), ..it.clone() };
        if chain.is_one_system() {
            return chain.members()[0].engine.diagnostics().iter().map(located).collect();
        }
        let own = chain.collect_diagnostics(|member| member.engine.diagnostics().to_vec());
        chain.diagnostics().iter().map(located).chain(own).collect()
    }

    /// The winner of the decision at this index after the last update of `state`.
    ///
    /// Its `output` counts the design's outputs. Contenders that a controller leaves out of those are numbered on
    /// from there, and its `margin` is negative while it is kept against a higher score.
    pub fn winner(&self, decision: usize, state: &State) -> Option<Winner<'_>> {
        state.commitments.get(decision)?.winner(self.0.decisions.get(decision)?)
    }

    /// A refusal in words, with the names that the error has only the indices of.
    pub fn explain(&self, error: EvalError) -> String {
        let inputs = &self.0.interface.inputs;
        let explained = match error {
            EvalError::NotFinite { input, .. } => {
                inputs.get(input).map(|input| format!("{} is not a finite number", input.name))
            }
            EvalError::NotAChoice { input } => inputs.get(input).map(|input| input.not_a_choice("this value")),
            EvalError::Runaway { signal, is_undefined } => self.0.program.labels.get(signal).map(|label| {
                let own = self.label_name(label);
                match is_undefined {
                    true => format!("in the signal {own}, {}", Function::NO_VALUE),
                    false => format!(
                        "the signal {own} runs away, past ±{:e}; look for a division by 0, or give it limits",
                        limits::MAGNITUDE
                    ),
                }
            }),
            EvalError::FaultyController => {
                self.diagnostics().into_iter().find(Diagnostic::is_error).map(|it| it.message)
            }
            _ => None,
        };
        explained.unwrap_or_else(|| error.to_string())
    }
}

// What the other modules ask of a design.
#[doc(hidden)]
impl Design {
    /// The fuzzy part.
    pub fn chain(&self) -> &Chain {
        &self.0.chain
    }

    /// The design as seen from outside: its inputs and outputs. Without a controller it is the chain's.
    ///
    /// A controller's input with no range, and a signal with no constant limits, have
    /// [`Range::UNBOUNDED`](crate::runtime::model::Range::UNBOUNDED).
    pub fn interface(&self) -> &Arc<System> {
        &self.0.interface
    }

    pub fn program(&self) -> &Program {
        &self.0.program
    }

    /// The decisions, with the indices that [`Self::winner`] gives for their outputs.
    pub fn decisions(&self) -> &[Decision] {
        &self.0.decisions
    }

    /// Where each of a decision's contenders is among the members.
    pub fn contender_ports(&self, decision: usize) -> &[Port] {
        &self.0.ports[decision]
    }

    /// What to call a controller's name: `System.Name` if it is a member's in a project, and otherwise as it is.
    pub fn label_name(&self, label: &Label) -> String {
        match label.owner.filter(|_| !self.0.chain.is_one_system()) {
            Some(member) => format!("{}.{}", self.0.chain.members()[member].name, label.name),
            None => label.name.clone(),
        }
    }

    /// The slot of a fuzzy output.
    pub fn slot(&self, output: Port) -> Slot {
        self.0.program.systems[output.member].outputs.start + output.index
    }

    pub fn has_controller(&self) -> bool {
        self.0.chain.has_controller()
    }

    /// Whether an update can depend on those before it, other than by which of two tied actions wins.
    pub fn has_memory(&self) -> bool {
        self.0.has_memory
    }

    /// Whether both are the very same compiled design.
    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Default for Design {
    fn default() -> Self {
        Self::of(&Chain::default())
    }
}

/// Two designs are equal if their chains are.
impl PartialEq for Design {
    fn eq(&self, other: &Self) -> bool {
        self.is(other) || self.0.chain == other.0.chain
    }
}

//! Wiring systems to a world by name: inputs to its signals, and outputs to what a role decides.

use std::sync::Arc;

use super::{Role, Spec, built_in};
use crate::runtime::model::{Diagnostic, Side, System, VariableId, name};
use crate::runtime::project::{Chain, ChainScratch, Feed, Member, Port};

/// A sound system, or the part of a project that a role needs, wired to a world.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BoundChain {
    chain: Chain,
    /// For each of the chain's inputs, the index of its signal.
    signals: Vec<usize>,
    /// For each of the role's outputs, its index among the chain's.
    outputs: Vec<usize>,
    /// The index of the member that has the role's first output.
    main: usize,
}

/// Why systems cannot take a role.
#[derive(Clone, Debug, PartialEq)]
pub struct BindFault {
    /// The cause and the fix.
    pub message: String,
    /// The input that is at fault, if one is, with its system.
    pub input: Option<(Arc<System>, VariableId)>,
}

/// What a controller was given and gave, in its chain's order, and the memory that it works in.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    /// The inputs of the last step, which are empty before the first.
    pub inputs: Vec<f64>,
    /// The outputs of the last step.
    pub outputs: Vec<f64>,
    scratch: ChainScratch,
}

impl BindFault {
    pub fn new(message: String) -> Self {
        Self { message, input: None }
    }
}

impl Role {
    /// The outputs in `chain` that have this name. A system with two counts only its first.
    fn namesakes(chain: &Chain, wanted: &str) -> Vec<Port> {
        let own =
            |(member, each): (usize, &Member)| Some(Port { member, index: each.system.find_on(Side::Output, wanted)? });
        chain.members().iter().enumerate().filter_map(own).collect()
    }

    /// Whether a system or a project has every output that the role needs.
    pub fn suits(&self, chain: &Chain) -> bool {
        self.outputs.iter().all(|output| !Self::namesakes(chain, output).is_empty())
    }

    /// Where each of the role's outputs is in a chain.
    fn ports(&self, spec: &Spec, chain: &Chain) -> Result<Vec<Port>, BindFault> {
        let port = |wanted: &String| match Self::namesakes(chain, wanted)[..] {
            [only] => Ok(only),
            [] => {
                let has = Some(name::list(chain.output_names(), "and")).filter(|names| !names.is_empty());
                let has = has.unwrap_or("none".into());
                Err(format!("the {} needs an output named {wanted}; this system has {has}", spec.key))
            }
            ref several => {
                let systems = name::list(several.iter().map(|port| &chain.members()[port.member].name), "and");
                Err(format!("the {} reads one output named {wanted}, and {systems} each have one", spec.key))
            }
        };
        self.outputs.iter().map(port).collect::<Result<_, _>>().map_err(BindFault::new)
    }
}

impl BoundChain {
    /// Binds the systems of `whole` that the role's outputs depend on.
    ///
    /// # Errors
    /// Fails with the output that is missing, or else every input that has no signal and the first error.
    pub fn bind(spec: &Spec, role: &Role, whole: &Chain) -> Result<Self, Vec<BindFault>> {
        wiring_fault(whole).map_or(Ok(()), |fault| Err(vec![fault]))?;
        // What one role decides reaches the others as a signal, whichever system has that role.
        let is_carried = |output: &str| {
            let is_decided = spec.roles.iter().flat_map(|role| &role.outputs).any(|own| name::same(own, output));
            is_decided && spec.signal(output).is_some()
        };
        let ports = role.ports(spec, whole).map_err(|fault| vec![fault])?;
        let chain = whole.upstream_of(&ports, |from, to| name::same(&from.name, &to.name) && is_carried(&from.name));
        let ports = role.ports(spec, &chain).map_err(|fault| vec![fault])?;

        let (mut signals, mut faults) = (Vec::new(), Vec::new());
        for (index, input) in chain.input_names().enumerate() {
            let reader = chain.feeds().find(|(_, feed)| *feed == Feed::Input(index));
            let at = reader.map(|(port, _)| (chain.members()[port.member].system.clone(), Side::Input.at(port.index)));
            match spec.signal(input) {
                Some(signal) => signals.push(signal),
                None => faults.push(BindFault { message: no_signal(spec, input), input: at }),
            }
        }
        faults.extend(system_fault(&chain, whole));
        if !faults.is_empty() {
            return Err(faults);
        }
        let outputs = ports.iter().map(|&port| chain.output_index(port)).collect();
        Ok(Self { main: ports[0].member, chain, signals, outputs })
    }

    /// Binds all of a system or a project, for a world that has no roles and does the wiring itself. The controller's
    /// signals are the chain's own inputs.
    ///
    /// # Errors
    /// Fails with the chain's first error.
    pub fn whole(chain: &Chain) -> Result<Self, BindFault> {
        let fault = wiring_fault(chain).or_else(|| system_fault(chain, chain));
        let [signals, outputs] = [chain.input_names().len(), chain.output_names().len()].map(|n| (0..n).collect());
        fault.map_or_else(|| Ok(Self { chain: chain.clone(), signals, outputs, main: 0 }), Err)
    }

    /// A role's stock system, or a vacant controller if the role has none.
    pub fn stock(spec: &Spec, role: &Role) -> Self {
        let bound = role.stock.as_deref().and_then(built_in::chain).map(|chain| Self::bind(spec, role, &chain));
        bound.and_then(Result::ok).unwrap_or_default()
    }

    /// Whether the controller only keeps the place of a role that no system has.
    pub fn is_vacant(&self) -> bool {
        self.outputs.is_empty()
    }

    pub fn chain(&self) -> &Chain {
        &self.chain
    }

    /// The index of the chain's member that has the role's first output.
    pub fn main(&self) -> usize {
        self.main
    }

    /// This controller with each system of `old` replaced by its counterpart in `new`, which differs from it only in
    /// its numbers.
    pub fn replacing(&self, old: &Chain, new: &Chain) -> Self {
        let replaced = |member: &Member| {
            let at = old.members().iter().position(|old| Arc::ptr_eq(&old.system, &member.system));
            at.map_or(member, |at| &new.members()[at]).clone()
        };
        let chain = self.chain.with_members(self.chain.members().iter().map(replaced).collect());
        Self { chain, signals: self.signals.clone(), outputs: self.outputs.clone(), main: self.main }
    }

    /// The chain's inputs, picked from all the signals' values.
    pub fn inputs(&self, signals: &[f64]) -> impl Iterator<Item = f64> {
        self.signals.iter().map(|&signal| signals[signal])
    }

    /// The role's output at `index`, picked from a row of the chain's. An undefined one counts as 0.
    pub fn output(&self, outputs: &[f64], index: usize) -> f64 {
        Some(outputs[self.outputs[index]]).filter(|value| value.is_finite()).unwrap_or(0.0)
    }

    /// Evaluates one step of systems that run over time, and returns the role's first output.
    pub fn evaluate(&self, signals: &[f64], reading: &mut Reading) -> f64 {
        reading.inputs.clear();
        reading.inputs.extend(self.inputs(signals));
        reading.outputs.resize(self.chain.output_names().len(), f64::NAN);
        self.chain
            .step(&reading.inputs, &mut reading.outputs, &mut reading.scratch)
            .expect("signals are finite, and there is one for each input");
        self.output(&reading.outputs, 0)
    }
}

fn wiring_fault(chain: &Chain) -> Option<BindFault> {
    let error = chain.diagnostics().iter().find(|fault| fault.is_error())?;
    Some(BindFault::new(error.located(chain.interface())))
}

/// The first error in any of the systems of `part`, which is taken from `whole`.
fn system_fault(part: &Chain, whole: &Chain) -> Option<BindFault> {
    part.members().iter().find_map(|member| {
        let error = member.engine.diagnostics().iter().find(|fault| Diagnostic::is_error(fault))?;
        let system = if whole.is_one_system() { String::new() } else { format!("{}: ", member.name) };
        Some(BindFault::new(system + &error.located(&member.system)))
    })
}

fn no_signal(spec: &Spec, input: &str) -> String {
    let offered = spec.signals.iter().map(|signal| signal.name.as_str());
    let meant =
        name::nearest(input, offered.clone()).map(|meant| format!(" (did you mean {meant}?)")).unwrap_or_default();
    format!("the {} has no signal {}{meant}; it offers {}", spec.key, name::quoted(input), name::list(offered, "and"))
}

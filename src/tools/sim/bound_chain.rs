//! Wiring systems to a world by name: inputs to its signals, and outputs to what a role decides.

use std::sync::Arc;

use super::{Moment, Role, Spec, built_in};
use crate::runtime::design::{self, Design, DesignScratch};
use crate::runtime::model::{Diagnostic, Side, System, Variable, VariableId, name};
use crate::runtime::project::{Chain, ChainScratch, Member, Port};

/// A sound system, or the part of a project that a role needs, wired to a world.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BoundChain {
    design: Design,
    /// For each of the design's inputs, the index of its signal.
    signals: Vec<usize>,
    /// For each of the role's outputs, its index among the design's. An optional one may have none.
    outputs: Vec<Option<usize>>,
}

/// Why systems cannot take a role.
#[derive(Clone, Debug, PartialEq)]
pub struct BindFault {
    /// The cause and the fix.
    pub message: String,
    /// The input that is at fault, if one is, with its system.
    pub input: Option<(Arc<System>, VariableId)>,
}

/// What a design was last given and gave, and what it remembers.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    /// The inputs of the last update, which are empty before the first.
    pub inputs: Vec<f64>,
    /// The outputs of the last update.
    pub outputs: Vec<f64>,
    /// The design that `state` belongs to and the time of its last update, if it has a memory.
    last: Option<(Design, f64)>,
    state: design::State,
    /// The state before the last update, and the time between them.
    before: (design::State, f64),
    scratch: DesignScratch,
    /// What a design with no memory works in, which needs no update.
    plain: ChainScratch,
}

impl Reading {
    /// The last update, if the design has a memory.
    pub fn moment(&self) -> Option<Moment> {
        let (design, _) = self.last.as_ref()?;
        let (before, dt) = self.before.clone();
        Some(Moment { design: design.clone(), inputs: self.inputs.clone(), before, dt })
    }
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

    /// Whether a system or a project has every output that the role needs, and so is meant for it.
    pub fn suits(&self, chain: &Chain) -> bool {
        if self.is_open() {
            return false;
        }
        if chain.has_controller() {
            let own = chain.design_outputs();
            return self.outputs.iter().all(|output| own.iter().any(|own| name::same(own, output)));
        }
        self.outputs.iter().all(|output| !Self::namesakes(chain, output).is_empty())
    }

    /// Where each of the role's outputs is in a chain, which may lack the optional ones.
    fn ports(&self, spec: &Spec, chain: &Chain) -> Result<Vec<Option<Port>>, BindFault> {
        let port = |wanted: &String| match Self::namesakes(chain, wanted)[..] {
            [only] => Ok(Some(only)),
            [] if self.optional.contains(wanted) => Ok(None),
            [] => Err(no_output(spec, wanted, chain.output_names())),
            ref several => {
                let systems = name::list(several.iter().map(|port| &chain.members()[port.member].name), "and");
                Err(format!("the {} reads one output named {wanted}, and {systems} each have one", spec.key))
            }
        };
        self.outputs.iter().chain(&self.optional).map(port).collect::<Result<_, _>>().map_err(BindFault::new)
    }
}

impl BoundChain {
    /// Binds the systems of `whole` that the role's outputs depend on, or all of them if there is a controller.
    ///
    /// # Errors
    /// Fails with the output that is missing, or else every input that has no signal and the first error.
    pub fn bind(spec: &Spec, role: &Role, whole: &Chain) -> Result<Self, Vec<BindFault>> {
        if role.is_open() {
            return Self::whole(whole).map_err(|fault| vec![fault]);
        }
        wiring_fault(whole).map_or(Ok(()), |fault| Err(vec![fault]))?;
        let (design, outputs) = match whole.has_controller() {
            true => Self::with_controller(spec, role, whole),
            false => Self::upstream(spec, role, whole),
        }
        .map_err(|fault| vec![fault])?;
        let (chain, mut signals, mut faults) = (design.chain(), Vec::new(), Vec::new());
        for input in design.input_names() {
            let own = |it: &Member| Some((it.system.clone(), Side::Input.at(it.system.find_on(Side::Input, input)?)));
            match spec.signal(input) {
                Some(signal) => signals.push(signal),
                None => faults
                    .push(BindFault { message: no_signal(spec, input), input: chain.members().iter().find_map(own) }),
            }
        }
        faults.extend(system_fault(chain, whole));
        if faults.is_empty() { Ok(Self { design, signals, outputs }) } else { Err(faults) }
    }

    /// The part of `whole` that a role needs, with the indices of the role's outputs.
    fn upstream(spec: &Spec, role: &Role, whole: &Chain) -> Result<(Design, Vec<Option<usize>>), BindFault> {
        // What one role decides reaches the others as a signal, whichever system has that role.
        let is_carried = |output: &str| {
            let is_decided = spec.roles.iter().flat_map(|role| &role.outputs).any(|own| name::same(own, output));
            is_decided && spec.signal(output).is_some()
        };
        let ports: Vec<Port> = role.ports(spec, whole)?.into_iter().flatten().collect();
        let chain = whole.upstream_of(&ports, |from, to| name::same(&from.name, &to.name) && is_carried(&from.name));
        let ports = role.ports(spec, &chain)?;
        Ok((Design::of(&chain), ports.iter().map(|port| port.map(|it| chain.output_index(it))).collect()))
    }

    /// The same as [`Self::upstream`] for a design with a controller, whose formulas may join any of its systems.
    fn with_controller(spec: &Spec, role: &Role, whole: &Chain) -> Result<(Design, Vec<Option<usize>>), BindFault> {
        let design = Design::of(whole);
        let lacking = |wanted: &str| {
            system_fault(whole, whole).unwrap_or_else(|| BindFault::new(no_output(spec, wanted, design.output_names())))
        };
        if let Some(wanted) = role.outputs.iter().find(|wanted| design.output_index(wanted).is_none()) {
            return Err(lacking(wanted));
        }
        let outputs = role.outputs.iter().chain(&role.optional).map(|wanted| design.output_index(wanted)).collect();
        Ok((design, outputs))
    }

    /// Binds all of a system or a project, for a world that does the wiring itself. Its signals are the design's own inputs.
    ///
    /// # Errors
    /// Fails with the chain's first error.
    pub fn whole(chain: &Chain) -> Result<Self, BindFault> {
        wiring_fault(chain).or_else(|| system_fault(chain, chain)).map_or(Ok(()), Err)?;
        let design = Design::of(chain);
        let signals = (0..design.input_names().len()).collect();
        let outputs = (0..design.output_names().len()).map(Some).collect();
        Ok(Self { design, signals, outputs })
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

    /// The fuzzy part, with any controllers.
    pub fn chain(&self) -> &Chain {
        self.design.chain()
    }

    pub fn design(&self) -> &Design {
        &self.design
    }

    /// The variable that is the role's output at `index`.
    pub fn output_variable(&self, index: usize) -> Option<&Variable> {
        self.design.interface().outputs.get((*self.outputs.get(index)?)?)
    }

    /// Whether the design has the role's output at `index`.
    pub fn gives(&self, index: usize) -> bool {
        self.outputs.get(index).is_some_and(Option::is_some)
    }

    /// Whether the design reads the world's signal at `index`.
    pub fn reads(&self, index: usize) -> bool {
        self.signals.contains(&index)
    }

    /// A remark on each output that the role does not read, and that looks meant for an optional one.
    pub(super) fn misspelt_outputs(&self, spec: &Spec, role: &Role) -> Vec<String> {
        let lacking = role.optional.iter().filter(|it| self.design.output_index(it).is_none()).map(String::as_str);
        let unread = self.design.output_names().enumerate().filter(|(at, _)| !self.outputs.contains(&Some(*at)));
        let remark = |(_, own): (usize, &str)| {
            let meant = name::nearest(own, lacking.clone())?;
            Some(format!("the {} reads no output named {own}; did you mean {meant}?", spec.key))
        };
        unread.filter_map(remark).collect()
    }

    /// This controller with each system of `old` replaced by its counterpart in `new`, which differs from it only in
    /// its numbers.
    pub fn replacing(&self, old: &Chain, new: &Chain) -> Self {
        let replaced = |member: &Member| {
            let at = old.members().iter().position(|old| Arc::ptr_eq(&old.system, &member.system));
            at.map_or(member, |at| &new.members()[at]).clone()
        };
        let mut chain = self.chain().with_members(self.chain().members().iter().map(replaced).collect());
        let project = |chain: &Chain| chain.interface().controller.clone().filter(|_| !chain.is_one_system());
        if project(&chain).zip(project(old)).is_some_and(|(own, old)| Arc::ptr_eq(&own, &old)) {
            chain = chain.with_controller(None, project(new));
        }
        self.with_chain(&chain)
    }

    /// This binding for a chain that differs from its own only in its numbers.
    pub fn with_chain(&self, chain: &Chain) -> Self {
        Self { design: Design::of(chain), signals: self.signals.clone(), outputs: self.outputs.clone() }
    }

    /// The design's inputs, picked from all the signals' values.
    pub fn inputs(&self, signals: &[f64]) -> impl Iterator<Item = f64> {
        self.signals.iter().map(|&signal| signals[signal])
    }

    /// The role's output at `index`, picked from a row of the design's. One that is missing or undefined counts as 0.
    pub fn output(&self, outputs: &[f64], index: usize) -> f64 {
        self.outputs[index].map(|at| outputs[at]).filter(|value| value.is_finite()).unwrap_or(0.0)
    }

    /// Updates the design at `time`, and returns the role's first output. A first update comes `step` after nothing.
    ///
    /// # Errors
    /// Fails with the reason why the design refuses.
    pub fn update(&self, signals: &[f64], time: f64, step: f64, reading: &mut Reading) -> Result<f64, String> {
        let (design, Reading { inputs, outputs, last, state, before, scratch, plain }) = (&self.design, reading);
        inputs.clear();
        inputs.extend(self.inputs(signals));
        outputs.resize(design.output_names().len(), f64::NAN);
        if !design.has_memory() {
            *last = None;
            design.chain().evaluate(inputs, outputs, plain).map_err(|error| design.explain(error))?;
            return Ok(self.output(outputs, 0));
        }
        let dt = last.as_ref().map_or(step, |(_, then)| (((time - then) / step).round() * step).max(step));
        match last {
            Some((same, then)) if same.is(design) => *then = time,
            _ => {
                *state = last.as_ref().map_or_else(|| design.state(), |(old, _)| design.adopt(old, state));
                *last = Some((design.clone(), time));
            }
        }
        *before = (state.clone(), dt);
        design.update(state, dt, inputs, outputs, scratch).map_err(|error| design.explain(error))?;
        Ok(self.output(outputs, 0))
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

fn no_output<'a>(spec: &Spec, wanted: &str, outputs: impl Iterator<Item = &'a str>) -> String {
    let has = Some(name::list(outputs, "and")).filter(|names| !names.is_empty()).unwrap_or("none".into());
    format!("the {} needs an output named {wanted}; this system has {has}", spec.key)
}

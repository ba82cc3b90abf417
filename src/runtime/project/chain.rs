//! Compiled systems, and what feeds each of their inputs.

use std::sync::Arc;

use super::wiring::{self, Wiring};
use super::{Address, Project, Wire};
use crate::runtime::engine::{Decision, Engine};
use crate::runtime::model::{Code, Diagnostic, Place, Range, Side, System, Variable, limits, name};

/// A project, or a single system, compiled for evaluation.
///
/// Like an [`Engine`], a chain never changes, so threads may share one. Its inputs are those of
/// its systems' that no output feeds, and its outputs are all of theirs. It is only the fuzzy part: where there is a
/// controller, run [`Design::of`](crate::Design::of) the chain.
#[derive(Clone, Debug, Default)]
pub struct Chain {
    pub(super) members: Vec<Member>,
    /// What feeds each input, and the order in which the members run.
    pub(super) wiring: Arc<Wiring>,
    pub(super) interface: Arc<System>,
    /// The members' decisions. A system on its own leaves this empty, since its engine has them.
    pub(super) joint_decisions: Arc<[Decision]>,
    /// The chains that this one has in a row, if any of them has a controller.
    pub(super) parts: Arc<[Chain]>,
    /// Whether evaluation is refused, because the caller asked for whole designs and this lacks their controllers.
    pub(super) lacks_controller: bool,
}

/// One system of a chain.
#[derive(Clone, Debug)]
pub struct Member {
    /// The name that wires know the member by.
    pub name: String,
    /// The system, which is empty if its file could not be read.
    pub system: Arc<System>,
    /// The system compiled.
    pub engine: Arc<Engine>,
}

/// An input or an output of one member.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Port {
    /// The member's index.
    pub member: usize,
    /// The index among the member's inputs, or among its outputs.
    pub index: usize,
}

/// Where a member's input gets its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feed {
    /// The chain's input at this index.
    Input(usize),
    /// Another member's output.
    Output(Port),
}

impl Port {
    /// The port's place in its project, taken as an input.
    pub fn as_input(self) -> Place {
        Place::Member(self.member, Box::new(Place::Variable(Side::Input.at(self.index))))
    }
}

impl Member {
    /// Compiles a system.
    pub fn new(name: impl Into<String>, system: impl Into<Arc<System>>) -> Self {
        let system = system.into();
        Self { name: name.into(), engine: Arc::new(Engine::fuzzy_part(&system)), system }
    }

    /// This member with a changed system. What has not changed is not compiled again.
    pub fn with_system(&self, system: impl Into<Arc<System>>) -> Self {
        let system = system.into();
        Self { name: self.name.clone(), engine: Arc::new(self.engine.recompiled(&system)), system }
    }

    /// Makes a diagnostic of this member, which is at `index`, the project's. Fixes are made in the
    /// member itself, so they are left out.
    pub fn attribute(&self, index: usize, diagnostic: &Diagnostic) -> Diagnostic {
        let message = format!("{}: {}", name::excerpt(&self.name), diagnostic.located(&self.system));
        let place = Place::Member(index, Box::new(diagnostic.place.clone()));
        Diagnostic::new(diagnostic.severity, diagnostic.code, place, message)
    }
}

impl From<Member> for Chain {
    fn from(member: Member) -> Self {
        let wiring = Wiring::single(&member.system);
        Self { interface: member.system.clone(), wiring: Arc::new(wiring), members: vec![member], ..Self::default() }
    }
}

impl Chain {
    /// Compiles named systems and joins them, as a project file would. Each wire goes from an
    /// output to an input, both written `System.Variable`. An output also feeds the inputs of its
    /// own name that have no wire.
    ///
    /// A faulty wire or a cycle is no error here: check [`Chain::is_partial`]. Nor are systems that
    /// are past the limit on samples together, which give a chain with none of them.
    ///
    /// ```
    /// use fuzzyforge::{Chain, System};
    ///
    /// let radar = System::load("presets/turret/RadarAssessment.json")?;
    /// let fire = System::load("presets/turret/FireControl.json")?;
    /// let chain = Chain::new([("Radar", radar), ("Fire", fire)], &[("Radar.ThreatPriority", "Fire.ThreatPriority")]);
    /// assert!(!chain.is_partial() && chain.input_names().all(|name| name != "ThreatPriority"));
    ///
    /// let mut outputs = vec![0.0; chain.output_names().len()];
    /// chain.evaluate(&chain.default_inputs(), &mut outputs, &mut chain.scratch())?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn new<'a>(systems: impl IntoIterator<Item = (&'a str, System)>, wires: &[(&str, &str)]) -> Self {
        let address = |text: &str| Address::parse(text).unwrap_or_else(|| Address::new("", text));
        let wires = wires.iter().map(|(from, to)| Wire::new(address(from), address(to))).collect();
        let systems: Vec<(&str, System)> = systems.into_iter().collect();
        if let Some(excess) = Engine::joint_excess(systems.iter().map(|(_, system)| system)) {
            let wiring = wiring::of_project(&[], &[], vec![Diagnostic::error(Code::TooLarge, Place::System, excess)]);
            return Self::assemble(Vec::new(), wiring);
        }
        Self::of_members(systems.into_iter().map(|(name, system)| Member::new(name, system)).collect(), wires).guarded()
    }

    fn assemble(members: Vec<Member>, wiring: Wiring) -> Self {
        let mut chain = Self { members, wiring: Arc::new(wiring), ..Self::default() };
        chain.joint_decisions = chain.gather_decisions().into();
        let mut inputs: Vec<Variable> = chain.wiring.inputs.iter().map(|&port| chain.input(port).clone()).collect();
        for (port, feed) in chain.feeds() {
            // An input that several systems read spans what any of them accepts.
            if let Feed::Input(index) = feed {
                let (known, own) = (inputs[index].range, chain.input(port).range);
                inputs[index].range = Range::new(known.min.min(own.min), known.max.max(own.max));
            }
        }
        let names = chain.qualified_output_names();
        let outputs =
            chain.output_ports().zip(names).map(|(port, name)| Variable { name, ..chain.output(port).clone() });
        chain.interface = Arc::new(System { inputs, outputs: outputs.collect(), ..System::default() });
        chain
    }

    /// Each output's plain name where that is unique, and `System.Output` where it is not.
    fn qualified_output_names(&self) -> Vec<String> {
        let mut counts = std::collections::HashMap::<String, usize>::new();
        self.output_ports().for_each(|port| *counts.entry(name::fold(&self.output(port).name)).or_default() += 1);
        let name = |port: Port| match &self.output(port).name {
            plain if counts[&name::fold(plain)] == 1 => plain.clone(),
            _ => self.address(Side::Output, port).to_string(),
        };
        self.output_ports().map(name).collect()
    }

    /// The inputs' names, in the order in which their values are passed.
    pub fn input_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.interface.inputs.iter().map(|input| input.name.as_str())
    }

    /// The outputs' names, in the order in which their values are returned. One that several
    /// systems share is written `System.Output`.
    pub fn output_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.interface.outputs.iter().map(|output| output.name.as_str())
    }

    /// Each input's default value.
    pub fn default_inputs(&self) -> Vec<f64> {
        self.interface.defaults()
    }

    /// What is wrong with how the systems are joined, such as a missing file or a cycle.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.wiring.diagnostics
    }

    /// Each system's name and engine, which has that system's own diagnostics.
    pub fn engines(&self) -> impl ExactSizeIterator<Item = (&str, &Engine)> {
        self.members.iter().map(|member| (member.name.as_str(), member.engine.as_ref()))
    }

    /// The system at `index` of [`Self::engines`], which its diagnostics' places are in.
    pub fn system(&self, index: usize) -> Option<&System> {
        self.members.get(index).map(|member| &*member.system)
    }

    /// Whether an error kept a system, a wire or a rule out of the chain. The rest still evaluates.
    pub fn is_partial(&self) -> bool {
        self.diagnostics().iter().any(Diagnostic::is_error) || self.engines().any(|(_, engine)| engine.is_partial())
    }
}

// What the other modules ask of a chain.
#[doc(hidden)]
impl Chain {
    /// Joins systems that no project file lists.
    pub fn of_members(members: Vec<Member>, wires: Vec<Wire>) -> Self {
        let wiring = wiring::of_project(&members, &wires, Vec::new());
        Self::assemble(members, wiring).with_design_faults(wires)
    }

    /// Wires up a project. `systems` has an entry for each that it lists: the system, or why
    /// there is none. Whatever is faulty is left out, and becomes a diagnostic.
    pub fn of_project(project: &Project, systems: Vec<Result<Member, String>>) -> Self {
        let mut faults = wiring::stray_keys(project);
        let members = project.systems.iter().zip(systems).enumerate().map(|(index, (source, system))| match system {
            Ok(member) => Member { name: source.name(), ..member },
            Err(cause) => {
                faults.push(Diagnostic::error(Code::MissingSystem, Place::member(index), cause));
                Member::new(source.name(), System::default())
            }
        });
        let members: Vec<Member> = members.collect();
        // Members that are edited one by one can come to what would be refused on loading.
        if members.iter().map(|member| member.engine.table_cells()).sum::<usize>() > limits::TABLE_CELLS {
            faults.push(Diagnostic::error(Code::TooLarge, Place::System, limits::too_many_samples_together()));
        }
        let wiring = wiring::of_project(&members, &project.wires, faults);
        let mut chain = Self::assemble(members, wiring);
        let interface = Arc::make_mut(&mut chain.interface);
        (interface.pins, interface.requirements) = (project.pins.clone(), project.requirements.clone());
        (interface.controller, interface.preview) = (project.controller.clone(), project.preview.clone());
        chain.with_design_faults(project.wires.clone())
    }

    /// Joins chains in a row: each input is fed by the latest earlier output of its name.
    pub fn sequence(mut parts: Vec<Self>) -> Self {
        if parts.len() == 1 {
            return parts.remove(0);
        }
        let wiring = wiring::of_sequence(&parts);
        let names: Vec<String> = parts.iter().flat_map(|part| part.output_names().map(str::to_owned)).collect();
        let mut chain = Self::assemble(parts.iter().flat_map(|part| part.members.clone()).collect(), wiring);
        if parts.iter().any(Self::has_controller) {
            chain.parts = parts.into();
        }
        Arc::make_mut(&mut chain.interface).outputs.iter_mut().zip(names).for_each(|(output, name)| output.name = name);
        chain
    }

    /// The members that `outputs` depend on, as a chain of their own. A wire from an output to an
    /// input for which `is_cut` holds is not followed, and leaves that input unfed.
    pub fn upstream_of(&self, outputs: &[Port], is_cut: impl Fn(&Variable, &Variable) -> bool) -> Self {
        let source = |input: Port| match self.feed(input) {
            Feed::Output(from) if !is_cut(self.output(from), self.input(input)) => Some(from),
            _ => None,
        };
        let mut is_needed = vec![false; self.members.len()];
        outputs.iter().for_each(|output| is_needed[output.member] = true);
        for &member in self.order().iter().rev() {
            if is_needed[member] {
                self.inputs_of(member).filter_map(source).for_each(|from| is_needed[from.member] = true);
            }
        }
        let kept: Vec<usize> = (0..self.members.len()).filter(|&member| is_needed[member]).collect();
        if let [only] = kept[..] {
            return self.members[only].clone().into();
        }
        let renumbered = |port: Port| Port { member: kept.partition_point(|&member| member < port.member), ..port };
        let sources = kept.iter().map(|&member| self.inputs_of(member).map(|to| source(to).map(renumbered)).collect());
        let members: Vec<Member> = kept.iter().map(|&member| self.members[member].clone()).collect();
        let wiring = Wiring::new(&members, sources.collect(), Vec::new());
        Self::assemble(members, wiring)
    }

    /// This chain with other members, whose variables have the same names and ranges.
    pub fn with_members(&self, members: Vec<Member>) -> Self {
        let interface = if self.is_one_system() { members[0].system.clone() } else { self.interface.clone() };
        let mut chain = Self { members, wiring: self.wiring.clone(), interface, ..Self::default() };
        if !chain.is_one_system() {
            chain.joint_decisions = chain.gather_decisions().into();
        }
        chain
    }

    /// What `find` has to say of each member, as the project's diagnostics.
    pub fn collect_diagnostics(&self, find: impl Fn(&Member) -> Vec<Diagnostic>) -> Vec<Diagnostic> {
        let found = self.members.iter().enumerate().map(|(index, member)| (index, member, find(member)));
        found.flat_map(|(index, member, found)| found.into_iter().map(move |it| member.attribute(index, &it))).collect()
    }

    /// The chain as seen from outside: its inputs, outputs and tests. For one system it is that system.
    pub fn interface(&self) -> &Arc<System> {
        &self.interface
    }

    /// The systems, in the order in which they are listed.
    pub fn members(&self) -> &[Member] {
        &self.members
    }

    /// Whether the chain is a system on its own, and not a project of one.
    pub fn is_one_system(&self) -> bool {
        matches!(&self.members[..], [only] if Arc::ptr_eq(&only.system, &self.interface))
    }

    /// The members' indices, each after all that feed it.
    pub fn order(&self) -> &[usize] {
        &self.wiring.order
    }

    pub fn feed(&self, input: Port) -> Feed {
        self.wiring.feeds[input.member][input.index]
    }

    /// The first member's input that reads one of the chain's inputs.
    pub fn first_reader(&self, input: usize) -> Port {
        self.wiring.inputs[input]
    }

    /// The chain's inputs that a member's outputs depend on, in order.
    pub fn inputs_behind(&self, member: usize) -> Vec<usize> {
        let (mut is_needed, mut inputs) = (vec![false; self.members.len()], std::collections::BTreeSet::new());
        is_needed[member] = true;
        for &each in self.order().iter().rev() {
            for feed in if is_needed[each] { &self.wiring.feeds[each][..] } else { &[] } {
                match *feed {
                    Feed::Input(index) => _ = inputs.insert(index),
                    Feed::Output(from) => is_needed[from.member] = true,
                }
            }
        }
        inputs.into_iter().collect()
    }

    /// Every member's inputs, each with what feeds it.
    pub fn feeds(&self) -> impl Iterator<Item = (Port, Feed)> {
        (0..self.members.len()).flat_map(|member| self.inputs_of(member)).map(|port| (port, self.feed(port)))
    }

    /// Every connection from an output to an input, whether a wire or a shared name makes it.
    pub fn links(&self) -> impl Iterator<Item = (Port, Port)> {
        self.feeds().filter_map(|(to, feed)| if let Feed::Output(from) = feed { Some((from, to)) } else { None })
    }

    pub fn inputs_of(&self, member: usize) -> impl Iterator<Item = Port> + use<> {
        (0..self.members[member].system.inputs.len()).map(move |index| Port { member, index })
    }

    /// A member's outputs, under the chain's names for them.
    pub fn outputs_of(&self, member: usize) -> &[Variable] {
        &self.interface.outputs[self.output_indices(member)]
    }

    /// The members' outputs, in the order of the chain's.
    pub fn output_ports(&self) -> impl Iterator<Item = Port> {
        let of_member =
            |(member, each): (usize, &Member)| (0..each.system.outputs.len()).map(move |index| Port { member, index });
        self.members.iter().enumerate().flat_map(of_member)
    }

    /// The index of a member's output among the chain's.
    pub fn output_index(&self, output: Port) -> usize {
        self.wiring.first_outputs[output.member] + output.index
    }

    pub fn input(&self, port: Port) -> &Variable {
        &self.members[port.member].system.inputs[port.index]
    }

    pub fn output(&self, port: Port) -> &Variable {
        &self.members[port.member].system.outputs[port.index]
    }

    /// Why a member's system could not be read, if it could not.
    pub fn why_missing(&self, member: usize) -> Option<&Diagnostic> {
        self.diagnostics()
            .iter()
            .find(|fault| fault.code == Code::MissingSystem && fault.place == Place::member(member))
    }

    /// Where one of the chain's variables, or one of their sets, is declared.
    pub fn place_in_member(&self, place: &Place) -> Option<Place> {
        let (id, set) = match *place {
            Place::Variable(id) => (id, None),
            Place::Set(set) => (set.variable, Some(set.index)),
            _ => return None,
        };
        let port = if id.side == Side::Input {
            *self.wiring.inputs.get(id.index)?
        } else {
            self.output_ports().nth(id.index)?
        };
        let own = id.side.at(port.index);
        Some(Place::Member(port.member, Box::new(set.map_or(Place::Variable(own), |set| Place::Set(own.set(set))))))
    }

    /// How a wire would name a port.
    pub fn address(&self, side: Side, port: Port) -> Address {
        let member = &self.members[port.member];
        Address::new(&member.name, &member.system.side(side)[port.index].name)
    }

    /// Whether two chains differ in a preview, their own or a member's, and in nothing else.
    pub fn differs_only_in_preview(&self, other: &Self) -> bool {
        let members = self.members.iter().zip(&other.members).map(|(a, b)| (&a.system, &b.system));
        members.chain([(&self.interface, &other.interface)]).any(|(a, b)| a.preview != b.preview)
            && self.is_same_design(other)
    }

    /// Whether two chains are alike in all but their previews: in their names, tests and faults too.
    pub fn is_same_design(&self, other: &Self) -> bool {
        self == other
            && self.members.iter().zip(&other.members).all(|(a, b)| a.name == b.name)
            && self.interface.is_same_design(&other.interface)
            && self.diagnostics() == other.diagnostics()
    }

    /// Roughly how much work one evaluation is, in the units of [`Engine::cost`].
    pub fn cost(&self) -> usize {
        self.engines().map(|(_, engine)| engine.cost()).sum()
    }
}

/// Two chains are equal if they join equal systems in the same way, whatever their previews.
impl PartialEq for Chain {
    fn eq(&self, other: &Self) -> bool {
        let same = |(a, b): (&Member, &Member)| Arc::ptr_eq(&a.system, &b.system) || a.system.is_same_design(&b.system);
        self.wiring.feeds == other.wiring.feeds
            && self.wiring.wires == other.wiring.wires
            && self.interface.controller == other.interface.controller
            && self.members.iter().zip(&other.members).all(same)
    }
}

//! Works out what feeds each input, and an order in which to run the systems.

use std::collections::{HashMap, HashSet};

use super::{Address, Chain, Feed, Member, Port, Project, Wire};
use crate::runtime::model::controller::ControllerPart;
use crate::runtime::model::{Code, Diagnostic, Place, Side, System, name, stray_keys};

/// For each input of each member, the output that feeds it, if one does.
type Sources = Vec<Vec<Option<Port>>>;

/// How a chain's members are joined.
#[derive(Clone, Debug, Default)]
pub struct Wiring {
    /// For each input of each member, where its value comes from.
    pub feeds: Vec<Vec<Feed>>,
    /// The members' indices, each after all that feed it.
    pub order: Vec<usize>,
    /// For each of the chain's inputs, the first member's input that reads it.
    pub inputs: Vec<Port>,
    /// For each member, the index of its first output among the chain's.
    pub first_outputs: Vec<usize>,
    /// The wires as the project lists them, which may also join the members' controllers.
    pub wires: Vec<Wire>,
    /// What is wrong with the wiring.
    pub diagnostics: Vec<Diagnostic>,
}

impl Wiring {
    pub fn single(system: &System) -> Self {
        let indices = 0..system.inputs.len();
        Self {
            feeds: vec![indices.clone().map(Feed::Input).collect()],
            order: vec![0],
            inputs: indices.map(|index| Port { member: 0, index }).collect(),
            first_outputs: vec![0],
            ..Self::default()
        }
    }

    /// Breaks any cycles, and makes the unfed inputs of one name one input of the chain.
    pub fn new(members: &[Member], mut sources: Sources, mut diagnostics: Vec<Diagnostic>) -> Self {
        let order = sort(members, &mut sources, &mut diagnostics);
        let (mut inputs, mut by_name) = (Vec::new(), HashMap::new());
        let mut feed = |port: Port, source: Option<Port>| {
            source.map(Feed::Output).unwrap_or_else(|| {
                let key = name::fold(&members[port.member].system.inputs[port.index].name);
                Feed::Input(*by_name.entry(key).or_insert_with(|| {
                    inputs.push(port);
                    inputs.len() - 1
                }))
            })
        };
        let feeds = sources.into_iter().enumerate().map(|(member, sources)| {
            sources.into_iter().enumerate().map(|(index, source)| feed(Port { member, index }, source)).collect()
        });
        let feeds = feeds.collect();
        Self { feeds, order, inputs, first_outputs: first_outputs(members.iter()), wires: Vec::new(), diagnostics }
    }
}

fn first_outputs<'a>(members: impl Iterator<Item = &'a Member>) -> Vec<usize> {
    members.scan(0, |next, member| Some(std::mem::replace(next, *next + member.system.outputs.len()))).collect()
}

/// Follows the wires, and then the names. `diagnostics` has an error for each missing system.
pub fn of_project(members: &[Member], wires: &[Wire], mut diagnostics: Vec<Diagnostic>) -> Wiring {
    let missing: Vec<Place> = diagnostics.iter().map(|diagnostic| diagnostic.place.clone()).collect();
    for (index, member) in members.iter().enumerate() {
        if members[..index].iter().any(|earlier| name::same(&earlier.name, &member.name)) {
            let message = format!("two systems are called {}; rename one of the files", name::quoted(&member.name));
            diagnostics.push(Diagnostic::error(Code::DuplicateName, Place::member(index), message));
        }
    }

    let mut sources: Sources = members.iter().map(|member| vec![None; member.system.inputs.len()]).collect();
    // An input whose wire is broken must not quietly fall back on an output of its name.
    // Nor may one that its own controller feeds.
    let mut is_wired: Vec<Vec<bool>> =
        members.iter().map(|it| it.system.names(Side::Input).map(|input| is_own(it, input)).collect()).collect();
    for (index, wire) in wires.iter().enumerate() {
        let mut fault = |cause: String| {
            let message = format!("from {} to {}: {cause}", excerpt(&wire.from), excerpt(&wire.to));
            diagnostics.push(Diagnostic::error(Code::BadWire, Place::Wire(index), message));
        };
        let [from, to] = [(Side::Output, &wire.from), (Side::Input, &wire.to)]
            .map(|(side, address)| find(members, &missing, side, address).map_err(&mut fault).ok().flatten());
        let Some(to) = to else { continue };
        if std::mem::replace(&mut is_wired[to.member][to.index], true) {
            fault("an earlier wire goes to the same input; remove one of the two".into());
        } else {
            sources[to.member][to.index] = from;
        }
    }

    let mut outputs: HashMap<String, Vec<Port>> = HashMap::new();
    for (member, each) in members.iter().enumerate() {
        let offered: HashSet<String> = each.design_outputs().into_iter().map(name::fold).collect();
        for (index, output) in
            each.system.names(Side::Output).enumerate().filter(|(_, it)| offered.contains(&name::fold(it)))
        {
            outputs.entry(name::fold(output)).or_default().push(Port { member, index });
        }
    }
    for (member, each) in members.iter().enumerate() {
        for (index, input) in each.system.names(Side::Input).enumerate().filter(|(at, _)| !is_wired[member][*at]) {
            let namesakes = outputs.get(&name::fold(input)).into_iter().flatten().copied();
            match namesakes.filter(|from| from.member != member).collect::<Vec<_>>()[..] {
                [] => {}
                [only] => sources[member][index] = Some(only),
                ref several => {
                    let choices = name::list(several.iter().map(|&from| describe(members, Side::Output, from)), "or");
                    let to = Port { member, index };
                    let message = format!(
                        "{} could be fed by {choices}; add a wire to choose one",
                        describe(members, Side::Input, to)
                    );
                    diagnostics.push(Diagnostic::error(Code::AmbiguousInput, to.as_input(), message));
                }
            }
        }
    }

    let mut wiring = Wiring::new(members, sources, diagnostics);
    let mismatches = range_mismatches(members, &wiring);
    wiring.diagnostics.extend(mismatches);
    wiring
}

/// Wires chains in a row. Each keeps its own wiring and inputs, except where an earlier one's output feeds it.
pub fn of_sequence(parts: &[Chain]) -> Wiring {
    let mut wiring = Wiring::default();
    let mut outputs: HashMap<String, Port> = HashMap::new();
    for part in parts {
        let first = wiring.feeds.len();
        let shifted = |port: Port| Port { member: first + port.member, ..port };
        let given = part.input_names().zip(&part.wiring.inputs).map(|(input, &reader)| {
            outputs.get(&name::fold(input)).map(|&from| Feed::Output(from)).unwrap_or_else(|| {
                wiring.inputs.push(shifted(reader));
                Feed::Input(wiring.inputs.len() - 1)
            })
        });
        let given: Vec<Feed> = given.collect();
        let feed = |feed: &Feed| match *feed {
            Feed::Input(index) => given[index],
            Feed::Output(from) => Feed::Output(shifted(from)),
        };
        wiring.feeds.extend(part.wiring.feeds.iter().map(|feeds| feeds.iter().map(feed).collect()));
        wiring.order.extend(part.order().iter().map(|member| first + member));
        wiring.diagnostics.extend(part.diagnostics().iter().cloned().map(|mut diagnostic| {
            if let Place::Member(member, _) = &mut diagnostic.place {
                *member += first;
            }
            diagnostic
        }));
        // Of two outputs with one name in a system, the first is the one that is meant.
        let named: Vec<_> = part.output_names().zip(part.output_ports()).collect();
        outputs.extend(named.into_iter().rev().map(|(output, port)| (name::fold(output), shifted(port))));
    }
    wiring.first_outputs = first_outputs(parts.iter().flat_map(Chain::members));
    wiring
}

/// Whether a member's own controller feeds its fuzzy input of this name.
fn is_own(member: &Member, input: &str) -> bool {
    member.system.controller.as_ref().is_some_and(|controller| controller.find(input).is_some())
}

/// The port at an address. It is `None` in a missing system, which has an error of its own.
fn find(members: &[Member], missing: &[Place], side: Side, address: &Address) -> Result<Option<Port>, String> {
    let Some(member) = members.iter().position(|member| name::same(&member.name, &address.system)) else {
        let hint = name::hint(&address.system, members.iter().map(|member| member.name.as_str()));
        return Err(format!("the project has no system {}; {hint}", name::quoted(&address.system)));
    };
    let (system, wanted) = (&members[member].system, &address.variable);
    if let Some(controller) = &system.controller {
        // A controller's own inputs and outputs are no ports of the fuzzy part, and the design's program joins them.
        let listed = controller.outputs.iter().flatten().any(|output| name::same(output, wanted));
        match (side, controller.find(wanted)) {
            (Side::Input, Some(ControllerPart::Input(_))) => return Ok(None),
            (Side::Output, Some(_)) if listed => return Ok(None),
            (Side::Input, Some(_)) => return Err(format!("{} is worked out by its own controller", excerpt(address))),
            (Side::Output, _) if controller.outputs.is_some() && !listed => {
                let hint = name::hint(wanted, controller.outputs.iter().flatten().map(String::as_str));
                return Err(format!("{} is not among its controller's outputs; {hint}", excerpt(address)));
            }
            _ => {}
        }
    }
    match system.find_on(side, wanted) {
        Some(index) => Ok(Some(Port { member, index })),
        None if missing.contains(&Place::member(member)) => Ok(None),
        None if system.find(wanted).is_some() => {
            Err(format!("{} is not an {}; a wire goes from an output to an input", excerpt(address), side.noun()))
        }
        None => Err(format!(
            "{} has no {} {}; {}",
            name::excerpt(&members[member].name),
            side.noun(),
            name::quoted(wanted),
            name::hint(wanted, system.names(side))
        )),
    }
}

/// The members in dependency order, and otherwise in the order of the list. The connection that
/// closes a cycle is taken out of `sources`, with an error that names the cycle.
fn sort(members: &[Member], sources: &mut Sources, diagnostics: &mut Vec<Diagnostic>) -> Vec<usize> {
    let (mut order, mut is_sorted) = (Vec::new(), vec![false; members.len()]);
    for start in 0..members.len() {
        // The inputs being followed upstream, each fed by the member of the next.
        let mut path = vec![Port { member: start, index: 0 }];
        while let Some(&input) = path.last().filter(|_| !is_sorted[start]) {
            let top = path.len() - 1;
            match sources[input.member].get(input.index) {
                None => {
                    is_sorted[input.member] = true;
                    order.push(input.member);
                    path.pop();
                }
                Some(&Some(from)) if !is_sorted[from.member] => {
                    match path.iter().position(|earlier| earlier.member == from.member) {
                        None => path.push(Port { member: from.member, index: 0 }),
                        Some(first) => {
                            diagnostics.push(cycle(members, sources, &path[first..]));
                            sources[input.member][input.index] = None;
                        }
                    }
                }
                Some(_) => path[top].index += 1,
            }
        }
    }
    order
}

/// The error for a cycle, on which `inputs` lie going upstream.
fn cycle(members: &[Member], sources: &Sources, inputs: &[Port]) -> Diagnostic {
    let link = |&to: &Port| {
        let from = sources[to.member][to.index]?;
        Some(format!("{} feeds {}", describe(members, Side::Output, from), describe(members, Side::Input, to)))
    };
    let links: Vec<String> = inputs.iter().rev().filter_map(link).collect();
    let message = format!("the systems form a cycle: {}; remove one of these connections", links.join(", and "));
    Diagnostic::error(Code::Cycle, inputs[inputs.len() - 1].as_input(), message)
}

fn range_mismatches(members: &[Member], wiring: &Wiring) -> Vec<Diagnostic> {
    let mut found = super::choices::mismatches(members, wiring);
    for (member, feeds) in wiring.feeds.iter().enumerate() {
        for (index, feed) in feeds.iter().enumerate() {
            let (&Feed::Output(from), to) = (feed, Port { member, index }) else { continue };
            let given = members[from.member].system.outputs[from.index].range;
            let accepted = members[member].system.inputs[index].range;
            if !(accepted.contains(given.min) && accepted.contains(given.max)) {
                let (from, input) = (describe(members, Side::Output, from), describe(members, Side::Input, to));
                let message =
                    format!("{from} ranges from {given}, but feeds {input}, which covers {accepted}; make them agree");
                found.push(Diagnostic::warning(Code::RangeMismatch, to.as_input(), message));
            }
        }
    }
    found
}

pub(super) fn describe(members: &[Member], side: Side, port: Port) -> String {
    let member = &members[port.member];
    excerpt(&Address::new(&member.name, &member.system.side(side)[port.index].name))
}

fn excerpt(address: &Address) -> String {
    format!("{}.{}", name::excerpt(&address.system), name::excerpt(&address.variable))
}

/// An error for each unknown key of a project that holds wires or a controller, which would otherwise be left out without a word.
pub fn stray_keys(project: &Project) -> Vec<Diagnostic> {
    let is_meant = |key: &str| ["Wires", "Connections", "Links"].iter().any(|it| stray_keys::is_slip_for(key, it));
    let own = project.extras.iter().map(|extra| (extra, "did you mean \"Wires\"?"));
    let editors = project.editor_extras.iter().map(|extra| (extra, "\"Wires\" belongs in the top level"));
    let stray = own.chain(editors).filter(|((key, value), _)| stray_keys::has(&value[0], "To") && is_meant(key));
    let fault = |message| Diagnostic::error(Code::UnknownKey, Place::System, message);
    let controllers = project.extras.iter().chain(&project.editor_extras);
    let controllers = controllers
        .filter(|(key, value)| stray_keys::is_slip_for(key, "Controller") && stray_keys::is_controller(value));
    let stray =
        stray.chain(controllers.map(|extra| (extra, "\"Controller\" belongs in the top level, with ProjectVersion 2")));
    let requirements = project.extras.iter().chain(&project.editor_extras);
    let requirements = requirements
        .filter(|(key, value)| stray_keys::is_slip_for(key, "Requirements") && stray_keys::are_requirements(value));
    let stray = stray.chain(requirements.map(|extra| (extra, "\"Requirements\" belongs in \"Editor\"")));
    stray.map(|((key, _), advice)| fault(format!("{} would be ignored; {advice}", name::quoted(key)))).collect()
}

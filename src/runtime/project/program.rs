//! Joins a chain's systems, and the controllers around them, into one program.

use std::collections::HashMap;

use super::{Address, Chain, Feed};
use crate::runtime::model::controller::program::Program;
use crate::runtime::model::controller::{Block, Builder, Terminal};
use crate::runtime::model::signal::Slot;
use crate::runtime::model::{Code, Diagnostic, Place, Range, name};

#[doc(hidden)]
impl Chain {
    /// The whole design, compiled.
    pub fn program(&self) -> Program {
        let mut builder = Builder::default();
        let whole = self.block(&mut builder);
        builder.finish(whole)
    }

    fn block(&self, builder: &mut Builder) -> Block {
        if !self.parts.is_empty() {
            let parts = self.parts.iter().map(|part| part.block(builder)).collect();
            return in_a_row(parts, builder);
        }
        let mut members: Vec<Block> = self.members().iter().map(|member| builder.design_of(&member.system)).collect();
        if self.is_one_system() {
            return members.remove(0);
        }
        let joined = match self.members().iter().any(|member| member.system.controller.is_some()) {
            true => self.join_designs(members, builder),
            false => self.join_systems(members, builder),
        };
        match &self.interface().controller {
            Some(controller) => builder.wrap(controller, None, joined),
            None => joined,
        }
    }

    /// Joins members that have no controllers, as the chain's own wiring does.
    fn join_systems(&self, members: Vec<Block>, builder: &mut Builder) -> Block {
        let inputs: Vec<Terminal> = self.interface().inputs.iter().map(|input| builder.input(input.clone())).collect();
        for (port, feed) in self.feeds() {
            let from = match feed {
                Feed::Input(index) => &inputs[index],
                Feed::Output(from) => &members[from.member].outputs[from.index],
            };
            builder.connect(from.slot, &members[port.member].inputs[port.index]);
        }
        let outputs = members.into_iter().flat_map(|member| member.outputs).zip(&self.interface().outputs);
        let outputs = outputs.map(|(own, variable)| Terminal { variable: variable.clone(), ..own });
        Block { inputs, outputs: outputs.collect() }
    }

    /// Joins members by the inputs and outputs of their whole designs: by wires, and then by names.
    fn join_designs(&self, members: Vec<Block>, builder: &mut Builder) -> Block {
        let mut givers: HashMap<String, Vec<(usize, Slot)>> = HashMap::new();
        for (member, block) in members.iter().enumerate() {
            for output in &block.outputs {
                givers.entry(name::fold(&output.variable.name)).or_default().push((member, output.slot));
            }
        }
        let givers_of = |output: &str| givers.get(&name::fold(output)).into_iter().flatten().copied();
        let key = |system: &str, variable: &str| (name::fold(system), name::fold(variable));
        let wires: HashMap<_, &Address> =
            self.wiring.wires.iter().rev().map(|it| (key(&it.to.system, &it.to.variable), &it.from)).collect();

        let mut inputs = OpenInputs::default();
        for (member, (each, block)) in self.members().iter().zip(&members).enumerate() {
            for input in &block.inputs {
                let own = &input.variable.name;
                let sources: Vec<(usize, Slot)> = match wires.get(&key(&each.name, own)) {
                    Some(from) => givers_of(&from.variable)
                        .filter(|&(giver, _)| name::same(&self.members()[giver].name, &from.system))
                        .collect(),
                    None => givers_of(own).filter(|&(giver, _)| giver != member).collect(),
                };
                if let [(_, only)] = sources[..] {
                    builder.connect(only, input);
                    continue;
                }
                if !sources.is_empty() {
                    let choices = name::list(sources.iter().map(|&(giver, _)| &self.members()[giver].name), "or");
                    let message = format!("{}.{own} could be fed by {choices}; add a wire to choose one", each.name);
                    builder.report(None, Diagnostic::error(Code::AmbiguousInput, Place::member(member), message));
                }
                inputs.add(input, builder);
            }
        }
        let qualified = members.into_iter().zip(self.members()).flat_map(|(block, member)| {
            block.outputs.into_iter().map(|mut output| {
                if givers_of(&output.variable.name).count() > 1 {
                    output.variable.name = Address::new(&member.name, &output.variable.name).to_string();
                }
                output
            })
        });
        Block { inputs: inputs.list, outputs: qualified.collect() }
    }
}

/// The inputs that no output feeds, of which those with one name are one.
#[derive(Default)]
struct OpenInputs {
    list: Vec<Terminal>,
    indices: HashMap<String, usize>,
}

impl OpenInputs {
    fn add(&mut self, input: &Terminal, builder: &mut Builder) {
        let index = *self.indices.entry(name::fold(&input.variable.name)).or_insert(self.list.len());
        match self.list.get_mut(index) {
            None => self.list.push(input.clone()),
            Some(first) => {
                builder.connect(first.slot, input);
                let (known, own) = (first.variable.range, input.variable.range);
                first.variable.range = Range::new(known.min.min(own.min), known.max.max(own.max));
            }
        }
    }
}

/// Joins blocks in a row: each input is fed by the latest earlier output of its name.
fn in_a_row(parts: Vec<Block>, builder: &mut Builder) -> Block {
    let mut whole = Block::default();
    for part in parts {
        for input in part.inputs {
            match whole.outputs.iter().rfind(|output| name::same(&output.variable.name, &input.variable.name)) {
                Some(output) => builder.connect(output.slot, &input),
                None => whole.inputs.push(input),
            }
        }
        whole.outputs.extend(part.outputs);
    }
    whole
}

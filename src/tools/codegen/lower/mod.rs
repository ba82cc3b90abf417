//! From a design to a [`Program`].
//!
//! The lowering follows the library operation for operation, so that a sample on a vertical edge or
//! a tie between maxima falls the same way in both.

mod activation;
mod builder;
mod centroid;
mod condition;
mod decision;
mod helpers;
mod hills;
mod interval;
mod notation;
mod output;
mod rule_tables;
mod rules;
mod sampled;
mod samples;
mod sets;
mod signals;
mod system;
pub mod table;
mod weighted;

use super::Approximation;
use super::program::{Domain, Port, Program};
use crate::runtime::design::Design;
use crate::runtime::model::controller::program::Instruction;
use crate::runtime::model::formula::Builtin;
use crate::runtime::model::{InputKind, Range, Variable, name};
use builder::Builder;
use decision::Evidence;
use signals::Slots;

/// Lowers a design that has no errors. `has` tells which standard functions the language has.
///
/// # Errors
/// Fails if a table is asked for and cannot be made.
pub fn lower(design: &Design, approximation: Approximation, has: &dyn Fn(Builtin) -> bool) -> Result<Program, String> {
    let Approximation { precision, table } = approximation;
    let (builder, interface) = (&mut Builder::new(precision, has), design.interface());
    let mut slots = Slots::new(builder, design);
    let mut evidence = if table.is_some() { Evidence::default() } else { Evidence::declare(builder, design) };
    let mut is_table_written = false;
    for &(slot, instruction) in design.program().constants.iter().chain(&design.program().instructions) {
        match (instruction, table) {
            (Instruction::System(member), None) => system::write(builder, design, member, &mut slots, &evidence),
            // One table stands for all the systems.
            (Instruction::System(_), Some(_)) if is_table_written => {}
            (Instruction::System(_), Some(points)) => {
                evidence = table::write(builder, design, &mut slots, points)?;
                is_table_written = true;
            }
            _ => slots.work_out(builder, slot, instruction),
        }
    }
    slots.finish(builder);
    let decisions = (0..design.decisions().len()).map(|at| decision::write(builder, design, at, &slots, &evidence));
    let decisions = decisions.collect();
    let results = design.program().outputs.iter().map(|(output, slot)| slots.local(builder, *slot, &output.name));
    let results = results.collect();

    let about = &design.chain().interface().about;
    Ok(Program {
        test_table: None,
        precision,
        about: [about.label.as_str()].into_iter().chain(about.note.lines()).map(str::to_owned).collect(),
        inputs: interface.inputs.iter().map(|input| port(input, input.default)).collect(),
        outputs: interface.outputs.iter().map(|output| port(output, first_value(design, output))).collect(),
        decisions,
        labels: labels(design),
        step: design.step(),
        needs_state: design.has_memory(),
        main: builder.take_main(),
        results,
        settings: std::mem::take(&mut builder.settings),
        memory: std::mem::take(&mut builder.memory),
        functions: std::mem::take(&mut builder.functions),
        tables: std::mem::take(&mut builder.tables),
    })
}

fn port(variable: &Variable, initial: f64) -> Port {
    let choices = || variable.sets.iter().map(|set| set.name.clone());
    let (domain, values) = match variable.kind {
        InputKind::Category if !variable.sets.is_empty() => {
            (Domain::Category(choices().collect()), name::list(choices(), "or"))
        }
        InputKind::YesNo => (Domain::YesNo, "yes or no".into()),
        _ if variable.range == Range::UNBOUNDED => (Domain::Number, variable.unit.clone()),
        _ => (Domain::Number, format!("{} {}", variable.range, variable.unit)),
    };
    let parts = [&variable.name, &variable.about.label, &values, &variable.about.note].map(|part| part.trim());
    let about = parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", ");
    Port { name: variable.name.clone(), about, initial, domain }
}

/// What stands for an output before the first update. A controller's signal has no sets, and no fallback.
fn first_value(design: &Design, output: &Variable) -> f64 {
    let is_signal = design.has_controller() && output.sets.is_empty();
    if is_signal { output.range.clamp(0.0) } else { output.output.fallback.value(output.range) }
}

/// What each output is called when it wins, and then each contender that a controller leaves out of the outputs.
fn labels(design: &Design) -> Vec<String> {
    if !design.has_controller() {
        return design.chain().output_labels();
    }
    let mut labels: Vec<String> = design.output_names().map(str::to_owned).collect();
    for contender in design.decisions().iter().flat_map(|decision| &decision.contenders) {
        labels.resize(labels.len().max(contender.output + 1), String::new());
        labels[contender.output].clone_from(&contender.label);
    }
    labels
}

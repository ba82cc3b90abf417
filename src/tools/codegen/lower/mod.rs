//! From a system or a project to a [`Program`].
//!
//! The lowering follows the engine operation for operation, so that a sample on a vertical edge or
//! a tie between maxima falls the same way in both.

mod activation;
mod builder;
mod helpers;
mod interval;
mod notation;
mod output;
mod rules;
mod sampled;
mod samples;
mod sets;
pub mod table;
mod weighted;

use super::Approximation;
use super::program::{Decision, Local, Port, Program, Real, Statement, Test, Value, compare, is_positive};
use super::words::snake;
use crate::runtime::model::formula::Builtin;
use crate::runtime::model::{Bound, Choice, Comparison, Fallback, Shape, System, Variable};
use crate::runtime::project::{self, Chain, Feed};
use builder::Builder;
use output::{Output, Target};

/// A chain's outputs as they are worked out.
struct Results {
    /// For each output, its local once its system has been written.
    values: Vec<Option<Local>>,
    /// For each output, whether its value may fail to be finite.
    is_risky: Vec<bool>,
    /// For each output that is in a decision, what is 1 once a rule has given it a value, and else 0.
    fired: Vec<Option<Local>>,
}

/// Lowers a chain that has no errors. `has` tells which standard functions the language has.
///
/// # Errors
/// Fails if a table is asked for and cannot be made.
pub fn lower(chain: &Chain, approximation: Approximation, has: &dyn Fn(Builtin) -> bool) -> Result<Program, String> {
    let Approximation { precision, table } = approximation;
    let (builder, system) = (&mut Builder::new(precision, has), chain.interface());
    // A project's input goes to several systems, and each clamps it in its own way.
    let is_whole = chain.is_one_system() || table.is_some();
    let input = |(index, input): (usize, &Variable)| {
        let value = if is_whole { sets::clamped(builder, input, Real::Input(index)) } else { Real::Input(index) };
        builder.declare(&format!("in_{}", snake(&input.name)), value)
    };
    let inputs: Vec<Local> = system.inputs.iter().enumerate().map(input).collect();
    let is_faulty = if is_whole { Test::IsNotFinite } else { Test::IsNan };
    if !inputs.is_empty() {
        builder.when(Test::Any(inputs.iter().map(|&input| is_faulty(input.into())).collect()), |it| {
            it.push(Statement::Refuse)
        });
    }

    let (results, fired) = match table {
        Some(points) => table::write(builder, chain, &inputs, points)?,
        None => infer(builder, chain, &inputs),
    };
    let decisions = chain.decisions().iter().map(|decision| {
        let contenders: Vec<_> = decision.contenders.iter().map(|it| (it.output, it.label.clone())).collect();
        let winner = decide(builder, &decision.name, &contenders, &results, &fired);
        Decision { name: decision.name.clone(), contenders, winner }
    });
    let decisions = decisions.collect();
    Ok(Program {
        precision,
        about: [system.about.label.as_str()].into_iter().chain(system.about.note.lines()).map(str::to_owned).collect(),
        inputs: system.inputs.iter().map(|input| port(input, input.default)).collect(),
        outputs: system.outputs.iter().map(|output| port(output, output.output.fallback.value(output.range))).collect(),
        decisions,
        labels: chain.output_labels(),
        holds: table.is_none() && system.outputs.iter().any(|output| output.output.hold),
        main: builder.take_main(),
        results,
        functions: std::mem::take(&mut builder.functions),
        tables: std::mem::take(&mut builder.tables),
    })
}

fn port(variable: &Variable, initial: f64) -> Port {
    let range = format!("{} {}", variable.range, variable.unit);
    let parts = [&variable.name, &variable.about.label, &range, &variable.about.note].map(|part| part.trim());
    let about = parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", ");
    Port { name: variable.name.clone(), about, initial }
}

/// Writes each system in its turn. Gives the outputs, and for each contender whether a rule fired.
fn infer(builder: &mut Builder, chain: &Chain, inputs: &[Local]) -> (Vec<Local>, Vec<Option<Local>>) {
    let count = chain.output_names().len();
    let fired =
        (0..count).map(|at| contends(chain, at).then(|| builder.declare(&(output_name(chain, at) + "_fired"), 0.0)));
    let mut results = Results { values: vec![None; count], is_risky: vec![false; count], fired: fired.collect() };
    if chain.is_one_system() {
        system(builder, chain, 0, inputs, &mut results);
    }
    for &member in chain.order().iter().filter(|_| !chain.is_one_system()) {
        project_member(builder, chain, member, inputs, &mut results);
    }
    (results.values.into_iter().flatten().collect(), results.fired)
}

/// Writes one system of a project. If it is fed an undefined value it is not run, and its outputs are undefined too.
fn project_member(builder: &mut Builder, chain: &Chain, index: usize, inputs: &[Local], results: &mut Results) {
    let member = &chain.members()[index];
    if member.system.outputs.is_empty() {
        return;
    }
    builder.blank();
    builder.comment(&format!("The system {}. {}", member.name, member.system.about.label));
    member.system.about.note.lines().for_each(|line| builder.comment(line));
    let (mut given, mut tests) = (Vec::new(), Vec::new());
    for port in chain.inputs_of(index) {
        let input = chain.input(port);
        let (source, is_risky) = match chain.feed(port) {
            Feed::Input(at) => (inputs[at], !input.clamp),
            Feed::Output(from) => {
                let at = chain.output_index(from);
                (results.values[at].expect("a system runs after those that feed it"), results.is_risky[at])
            }
        };
        let value = if input.clamp {
            let value = sets::clamped(builder, input, source.into());
            builder.declare(&format!("in_{}_{}", snake(&member.name), snake(&input.name)), value)
        } else {
            source
        };
        // The source is tested, since under fast maths a compiler may take a clamped value to be a number.
        let is_usable = if input.clamp { "has_value" } else { "has_finite_value" };
        tests.extend(is_risky.then(|| is_positive(builder.call(is_usable, [source.into()]))));
        given.push(value);
    }
    if tests.is_empty() {
        return system(builder, chain, index, &given, results);
    }
    let own = chain.output_index(project::Port { member: index, index: 0 });
    let own = own..own + member.system.outputs.len();
    let outer: Vec<Local> = own.clone().map(|at| builder.declare(&output_name(chain, at), f64::NAN)).collect();
    builder.when(Test::All(tests), |builder| {
        system(builder, chain, index, &given, results);
        for (at, &outer) in own.zip(&outer) {
            results.values[at].replace(outer).into_iter().for_each(|inner| builder.set(outer, Real::from(inner)));
            results.is_risky[at] = true;
        }
    });
}

/// Whether the chain's output at this index is in a decision.
fn contends(chain: &Chain, output: usize) -> bool {
    chain.decisions().iter().flat_map(|decision| &decision.contenders).any(|it| it.output == output)
}

fn output_name(chain: &Chain, index: usize) -> String {
    format!("out_{}", snake(&chain.interface().outputs[index].name))
}

/// Writes one system, whose inputs have been clamped.
fn system(builder: &mut Builder, chain: &Chain, index: usize, inputs: &[Local], results: &mut Results) {
    let (system, engine) = (&*chain.members()[index].system, &*chain.members()[index].engine);
    let output = |at: usize| Output::new(system, engine, at, Bound::Upper);
    let mut outputs: Vec<Output<'_>> = (0..system.outputs.len()).map(output).collect();
    rules::write(builder, system, engine, inputs, &mut outputs);
    let mut values = inputs.to_vec();
    for (own, output) in outputs.iter().enumerate() {
        let (variable, at) = (output.variable, chain.output_index(project::Port { member: index, index: own }));
        builder.blank();
        builder.comment(&format!("{}: {}", variable.name, output.inference.defuzzifier.caption()));
        let mut fallback = Real::Number(variable.output.fallback.value(variable.range));
        if variable.output.hold {
            fallback = builder.call("held", [Real::Last(at), fallback]);
        }
        let result = builder.declare(&output_name(chain, at), fallback);
        output.write(builder, Target { result, fired: results.fired[at] }, &values);
        values.push(result);
        (results.values[at], results.is_risky[at]) = (Some(result), may_not_be_finite(system, variable));
    }
}

fn may_not_be_finite(system: &System, output: &Variable) -> bool {
    let is_unbounded = |shape: &Shape| match shape {
        Shape::Linear(_) => system.inputs.iter().any(|input| !input.clamp),
        other => matches!(other, Shape::Formula(_)),
    };
    output.output.fallback == Fallback::Undefined
        || system.inference(output).defuzzifier.is_tsukamoto()
        || output.sets.iter().any(|set| is_unbounded(&set.function.shape))
}

/// Finds the highest contender for which a rule `fired`, and the first in a tie. An undefined value never wins.
fn decide(
    builder: &mut Builder,
    name: &str,
    contenders: &[(usize, String)],
    results: &[Local],
    fired: &[Option<Local>],
) -> Local {
    builder.blank();
    builder.comment(&format!("The decision {name}"));
    let stem = format!("decision_{}", snake(name));
    let winner = builder.declare(&stem, Value::Winner(None));
    let best = builder.declare(&format!("{stem}_best"), builder.precision.lowest());
    // Going backwards, an equal value takes the win, so the first of equals has it at the end.
    for &(output, _) in contenders.iter().rev() {
        let tests =
            fired[output].map(is_positive).into_iter().chain([compare(results[output], Comparison::AtLeast, best)]);
        builder.when(Test::All(tests.collect()), |builder| {
            builder.set(winner, Value::Winner(Some(output)));
            builder.set(best, Real::from(results[output]));
        });
    }
    winner
}

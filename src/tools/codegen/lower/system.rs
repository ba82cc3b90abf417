//! One fuzzy system, from the slots that it reads to those that it fills.

use super::decision::Evidence;
use super::output::{Output, Target};
use super::signals::{Risk, Slots};
use super::{Builder, rules, sets};
use crate::runtime::design::Design;
use crate::runtime::model::{Bound, Choice, Fallback, Shape, System, Variable};
use crate::runtime::project::Port;
use crate::tools::codegen::program::{Local, MemoryId, Real, Test, is_positive};
use crate::tools::codegen::words::snake;

/// The memory of an output that holds its last value.
#[derive(Clone, Copy)]
struct Held {
    value: MemoryId,
    /// 1 while there is a value. NaN is no mark, since some languages and compilers cannot be trusted with it.
    is_held: MemoryId,
}

/// Writes the member at this index. If it is fed an undefined value it is not run, and its outputs are undefined too.
pub fn write(builder: &mut Builder, design: &Design, index: usize, slots: &mut Slots<'_>, evidence: &Evidence) {
    let (chain, own) = (design.chain(), &design.program().systems[index]);
    let (member, system) = (&chain.members()[index], &*chain.members()[index].system);
    if system.outputs.is_empty() {
        return;
    }
    slots.refuse_runaways(builder);
    builder.blank();
    if !chain.is_one_system() {
        builder.comment(&format!("The system {}. {}", member.name, system.about.label));
        system.about.note.lines().for_each(|line| builder.comment(line));
    }
    let (mut given, mut tests) = (Vec::new(), Vec::new());
    for (input, &slot) in system.inputs.iter().zip(&own.inputs) {
        let source = slots.local(builder, slot, &input.name);
        // The source is tested, since under fast maths a compiler may take a clamped value to be a number.
        let (is_usable, harmless) =
            if input.clamp { ("has_value", Risk::Infinite) } else { ("has_finite_value", Risk::None) };
        tests.extend((slots.risk(slot) > harmless).then(|| is_positive(builder.call(is_usable, [source.into()]))));
        let clamped = sets::clamped(builder, input, source.into());
        given.push(if input.clamp {
            builder.declare(&format!("{}_clamped", snake(&input.name)), clamped)
        } else {
            source
        });
    }

    let stem = |at: usize| output_stem(design, Port { member: index, index: at });
    let held = system.outputs.iter().enumerate().map(|(at, output)| {
        output.output.hold.then(|| Held {
            value: builder.remember(&format!("{}_held", stem(at)), &format!("The last value of {}", output.name)),
            is_held: builder.remember(&format!("{}_is_held", stem(at)), "1 while there is such a value"),
        })
    });
    let held: Vec<Option<Held>> = held.collect();
    let may_not_run = !tests.is_empty();
    let results = if may_not_run {
        let outer: Vec<Local> = (0..held.len()).map(|at| builder.declare(&stem(at), f64::NAN)).collect();
        builder.when(Test::All(tests), |builder| {
            let inner = infer(builder, design, index, &given, &held, evidence);
            outer.iter().zip(inner).for_each(|(&outer, inner)| builder.set(outer, Real::from(inner)));
        });
        outer
    } else {
        infer(builder, design, index, &given, &held, evidence)
    };

    builder.blank();
    for (((output, slot), result), held) in system.outputs.iter().zip(own.outputs.clone()).zip(results).zip(held) {
        let risk = if may_not_run || may_not_be_finite(system, output) { Risk::Undefined } else { Risk::None };
        if let Some(Held { value, is_held }) = held {
            let (mut has_value, mut last) = (Real::Number(1.0), Real::from(result));
            if risk == Risk::Undefined {
                has_value = builder.call("has_value", [last.clone()]);
                last = builder.call("only_if", [has_value.clone(), last]);
            }
            builder.keep(value, last);
            builder.keep(is_held, has_value);
        }
        slots.fill(builder, slot, result.into(), risk);
    }
}

/// What the names of a fuzzy output's locals start with.
pub fn output_stem(design: &Design, port: Port) -> String {
    let chain = design.chain();
    format!("out_{}", snake(&chain.interface().outputs[chain.output_index(port)].name))
}

/// Writes the inference of a member whose inputs have been clamped, and gives its outputs.
fn infer(
    builder: &mut Builder,
    design: &Design,
    member: usize,
    inputs: &[Local],
    held: &[Option<Held>],
    evidence: &Evidence,
) -> Vec<Local> {
    let own = &design.chain().members()[member];
    let (system, engine) = (&*own.system, &*own.engine);
    let output = |at: usize| Output::new(system, engine, at, Bound::Upper);
    let mut outputs: Vec<Output<'_>> = (0..system.outputs.len()).map(output).collect();
    rules::write(builder, system, engine, inputs, &mut outputs, &evidence.vetoes_of(design, member));
    let mut values = inputs.to_vec();
    for (index, (output, held)) in outputs.iter().zip(held).enumerate() {
        let (variable, port) = (output.variable, Port { member, index });
        builder.blank();
        builder.comment(&format!("{}: {}", variable.name, output.inference.defuzzifier.caption()));
        let mut fallback = Real::Number(variable.output.fallback.value(variable.range));
        if let &Some(Held { value, is_held }) = held {
            fallback = builder.call("held", [is_held.into(), value.into(), fallback]);
        }
        let result = builder.declare(&output_stem(design, port), fallback);
        output.write(builder, Target { result, fired: evidence.fired.get(&port).copied() }, &values);
        values.push(result);
    }
    values.split_off(inputs.len())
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

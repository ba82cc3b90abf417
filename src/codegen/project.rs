//! A project as code: a private function for each system, called in dependency order.

use super::frame::{self, Values};
use super::source::Source;
use super::words::snake;
use super::{Language, holds};
use crate::project::{Chain, Feed, Member};

/// The whole file, for a project that can be generated.
pub fn file(chain: &Chain, name: &str, language: Language) -> String {
    let (mut source, interface) = (Source::new(language, name), chain.interface());
    let names = frame::claim_names(&mut source, interface);
    let values = Values::by_constant(&source, names);
    let (inputs, results) = values.names.split_at(interface.inputs.len());

    for (name, index) in inputs.iter().zip(&values.indices) {
        source.constant(name, &format!("{}[{index}]", source.either("in", "inputs")));
    }
    values.refuse_inputs(&mut source, inputs, |name| format!("@isnan({name})"));
    for &index in chain.order() {
        let (member, own) = (&chain.members()[index], chain.output_indices(index));
        if own.is_empty() {
            continue;
        }
        let given = chain.inputs_of(index).map(|port| match chain.feed(port) {
            Feed::Input(at) => inputs[at].clone(),
            Feed::Output(from) => results[chain.output_index(from)].clone(),
        });
        let indices = &values.indices[inputs.len()..][own.clone()];
        let array = call(&mut source, member, &Vec::from_iter(given), indices);
        for (at, (result, index)) in results[own].iter().zip(indices).enumerate() {
            source.constant(result, &format!("{array}[{at}]"));
            frame::store(&mut source, index, result);
        }
    }
    if results.is_empty() && language == Language::C {
        source.ignore("out");
    }
    let eval = "Works out every system's outputs. All are NaN if an input is NaN, \
                and a system's own are NaN if it is fed NaN.";
    frame::assemble(&source, interface, &values.names, &values.names, eval)
}

/// Defines a member's function and calls it with `given`. `indices` are its outputs' among the
/// project's. Returns the name of the array that has its results.
fn call(source: &mut Source, member: &Member, given: &[String], indices: &[String]) -> String {
    let (stem, function) = (snake(&member.name), define(source, member));
    source.blank();
    source.comment(&member.name);
    let mut list = |suffix: &str, values: &[String]| {
        if values.is_empty() {
            // C has no empty arrays, and the function reads nothing from this one.
            return source.either("in", "&[]").to_owned();
        }
        let name = source.names.claim(&format!("{stem}_{suffix}"));
        source.list(&name, values);
        name
    };
    let mut arguments = list("inputs", given);
    if holds(&member.system) {
        let last: Vec<String> = indices.iter().map(|index| format!("last[{index}]")).collect();
        arguments += &format!(", {}", list("last", &last));
    }
    let array = source.names.claim(&format!("{stem}_outputs"));
    match source.language {
        Language::C => {
            source.statement(&format!("double {array}[{}]", indices.len()));
            source.statement(&format!("{function}({arguments}, {array})"));
        }
        Language::Rust => source.constant(&array, &format!("{function}({arguments})")),
    }
    array
}

/// Defines the function that evaluates one member, and returns its name.
fn define(source: &mut Source, member: &Member) -> String {
    let system = &*member.system;
    let function = source.claim_function(&format!("run_{}", snake(&member.name)));
    let (inputs, outputs) = (system.inputs.len(), system.outputs.len());
    let last = match holds(system) {
        true => source.either(", const double *last".into(), format!(", last: &[f64; {outputs}]")),
        false => String::new(),
    };
    let head = source.either(
        format!("static inline void {function}(const double *in{last}, double *out) "),
        format!("fn {function}(inputs: &[f64; {inputs}]{last}) -> [f64; {outputs}] "),
    );
    source.with_own_names(|source| {
        source.define(&head, |source| {
            source.comment(if system.about.label.is_empty() { &member.name } else { &system.about.label });
            system.about.note.lines().for_each(|line| source.comment(line));
            let values = Values::by_number(frame::claim_names(source, system), inputs);
            frame::body(source, system, &member.engine, &values);
            if source.language == Language::Rust {
                source.code(&format!("[{}]", values.names[inputs..].join(", ")));
            }
        });
    });
    function
}

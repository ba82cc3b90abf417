//! The results of `eval` for one row: as lines, as JSON, or explained.

use std::io::Write;

use fuzzyforge::internal::analysis;
use fuzzyforge::internal::data::FuzzyResult;
use fuzzyforge::internal::design::DesignTrace;
use fuzzyforge::internal::engine::Trace;
use fuzzyforge::internal::model::controller::ControllerPart;
use fuzzyforge::internal::model::{Side, number};
use fuzzyforge::internal::project::{ChainTrace, Port};
use serde_json::{Map, Value, json};

use super::explain;
use super::subject::Subject;
use crate::cli::{Failure, messages};

/// How to print a row's results.
#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Plain,
    Explained,
    Json,
}

/// A warning's code for scripts, and its message.
type Warning = (&'static str, String);

pub fn run(subject: &Subject, style: Style, out: &mut impl Write) -> Result<(), Failure> {
    let (chain, design, update) = (&subject.chain, &subject.design, subject.first_update()?);
    let trace = &update.fuzzy;
    if let Some(refusal) = subject.refusal(&subject.links_between_files(), &trace.outputs) {
        return Err(Failure::Bad(refusal));
    }
    let warnings = warnings(subject, trace);
    if style != Style::Json {
        warnings.iter().for_each(|(_, message)| messages::say(format_args!("warning: {message}")));
    }
    let winners = || design.decision_names().enumerate().map(|(at, name)| (name, design.winner(at, &update.state)));
    match style {
        Style::Json => {
            let mut object = to_json(subject, &update, &warnings);
            for (index, output) in chain.output_names().enumerate() {
                if let Some(interval) = trace.interval(chain.output_port(index)) {
                    object["intervals"][output] = json!([interval.lower, interval.upper]);
                }
            }
            for (decision, winner) in winners() {
                object["decisions"][decision] = winner.map(|winner| winner.label).into();
            }
            let labels = design.program().labels.iter();
            for label in labels.filter(|label| matches!(label.part, ControllerPart::Signal(_))) {
                object["signals"][design.label_name(label)] = update.values[label.slot].into();
            }
            writeln!(out, "{object}")?;
        }
        Style::Explained => write!(out, "{}", explain::explain(subject, &update))?,
        Style::Plain => {
            for (output, value) in design.output_names().zip(&update.outputs) {
                writeln!(out, "{output} = {}", number::short(*value))?;
            }
        }
    }
    for ((decision, winner), verdict) in winners().zip(&update.verdicts).filter(|_| style != Style::Json) {
        let margin =
            winner.map(|winner| winner.margin).filter(|margin| style == Style::Explained && margin.is_finite());
        let margin = margin.map_or(String::new(), |margin| format!("  (by {})", number::short(margin)));
        let label = winner.map_or("(none)", |winner| winner.label).replace(char::is_control, " ");
        writeln!(out, "{decision} = {label}{margin}")?;
        for reason in verdict.reasons.iter().filter(|_| style == Style::Explained) {
            writeln!(out, "  {}", reason.replace(char::is_control, " "))?;
        }
    }
    if chain.is_partial() { Err(Failure::Reported) } else { Ok(()) }
}

/// Evaluates the given values and warns of what is amiss, for a subcommand that draws or explains the result.
pub fn warn_of_row(subject: &Subject) -> Result<DesignTrace, Failure> {
    let update = subject.first_update()?;
    warnings(subject, &update.fuzzy).iter().for_each(|(_, message)| messages::say(format_args!("warning: {message}")));
    Ok(update)
}

fn warnings(subject: &Subject, trace: &ChainTrace) -> Vec<Warning> {
    let of_members = subject.chain.order().iter().flat_map(|&member| member_warnings(subject, member, trace));
    of_members.chain(defaulted_inputs(subject)).collect()
}

fn member_warnings(subject: &Subject, member: usize, trace: &ChainTrace) -> Vec<Warning> {
    let given = &trace.given[member];
    let mut warnings = match &trace.members[member] {
        Some(own) => [input_warnings(subject, member, given, own), output_warnings(subject, member, own)].concat(),
        None => vec![("undefined-input", explain::why_not_run(&subject.chain, member, given))],
    };
    if subject.chain.members()[member].engine.is_partial() {
        let file = subject.file(member).display();
        warnings.push(("partial", format!("{file} has errors, so the result leaves out its faulty rules")));
    }
    warnings
}

fn input_warnings(subject: &Subject, member: usize, given: &[f64], trace: &Trace) -> Vec<Warning> {
    let mut warnings = Vec::new();
    for ((port, &given), &used) in subject.chain.inputs_of(member).zip(given).zip(trace.inputs()) {
        let range = subject.chain.input(port).range;
        let outside =
            || format!("{} = {} is outside its range of {range}", subject.input_name(port), number::short(given));
        if given != used {
            warnings.push(("input-clamped", format!("{}, so {} is used", outside(), number::short(used))));
        } else if !range.contains(given) {
            warnings.push(("input-out-of-range", outside()));
        }
    }
    warnings
}

fn output_warnings(subject: &Subject, member: usize, trace: &Trace) -> Vec<Warning> {
    let mut warnings = Vec::new();
    for (index, (output, result)) in subject.chain.outputs_of(member).iter().zip(&trace.outputs).enumerate() {
        // A class's score is rightly 0 where rules fire for another.
        let classes = analysis::classes_with(&subject.chain.members()[member].system, index);
        if result.fell_back && classes.is_none_or(|(_, all)| all.iter().all(|&class| trace.outputs[class].fell_back)) {
            warnings.push(("no-rule-fired", format!("{}: {}", output.name, result.fallback_reason(output))));
        } else if !result.value.is_finite() {
            warnings.push(("undefined-output", format!("{}: a formula has no finite value here", output.name)));
        }
    }
    warnings
}

/// A warning for each input that was given no value. Files that share the input share the warning.
fn defaulted_inputs(subject: &Subject) -> Vec<Warning> {
    let inputs = subject.design.interface().inputs.iter().zip(&subject.given);
    let mut warnings = Vec::new();
    for (input, _) in inputs.filter(|(_, given)| given.is_none()) {
        let default = input.choice_name(input.default).map_or_else(|| number::short(input.default), str::to_owned);
        let message = format!("{} is not given, so its default of {default} is used", input.name);
        let warning = ("input-defaulted", message);
        if !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }
    warnings
}

/// A row's results as JSON. A system that was not run has `null` for each number.
fn to_json(subject: &Subject, update: &DesignTrace, warnings: &[Warning]) -> Value {
    let (chain, trace) = (&subject.chain, &update.fuzzy);
    let outputs: Map<_, _> = subject
        .design
        .output_names()
        .zip(&update.outputs)
        .map(|(name, &value)| (name.to_owned(), value.into()))
        .collect();
    let (mut memberships, mut rules) = (Map::new(), Vec::new());
    for (member, (each, own)) in chain.members().iter().zip(&trace.members).enumerate() {
        for (index, input) in each.system.inputs.iter().enumerate() {
            let name = subject.input_name(Port { member, index });
            for (at, set) in input.sets.iter().enumerate() {
                let degree = own.as_ref().map(|own| each.engine.degree(own, Side::Input.at(index).set(at)));
                memberships.insert(FuzzyResult::set_key(&name, set), degree.into());
            }
        }
        rules.extend((0..each.system.rules.len()).map(|rule| own.as_ref().map(|own| own.strengths()[rule])));
    }
    let (mut activations, mut strongest) = (Map::new(), Map::new());
    for result in FuzzyResult::all(chain, Some(trace)) {
        let keys = result.output.sets.iter().map(|set| FuzzyResult::set_key(&result.output.name, set));
        activations.extend(keys.zip(result.activations.iter().map(|&activation| activation.into())));
        strongest.insert(result.output.name.clone(), result.strongest().into());
    }
    let warnings: Value = warnings.iter().map(|(code, message)| json!({ "code": code, "message": message })).collect();
    json!({
        "outputs": outputs,
        "memberships": memberships,
        "rules": rules,
        "warnings": warnings,
        "activations": activations,
        "strongest": strongest,
    })
}

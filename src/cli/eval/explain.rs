//! One evaluation laid out for a person.

use fuzzyforge::internal::design::{Design, DesignTrace};
use fuzzyforge::internal::engine::Trace;
use fuzzyforge::internal::model::controller::ControllerPart;
use fuzzyforge::internal::model::controller::program::DT;
use fuzzyforge::internal::model::{Choice, Interval, Reduction, Side, Variable, name, number};
use fuzzyforge::internal::project::{Chain, Feed, Member, Port};

use super::subject::Subject;

/// Explains an evaluation system by system, in the order in which they run.
pub fn explain(subject: &Subject, update: &DesignTrace) -> String {
    let (chain, trace) = (&subject.chain, &update.fuzzy);
    let parts = chain.order().iter().map(|&member| match &trace.members[member] {
        Some(own) => explain_member(subject, member, own),
        None => why_not_run(chain, member, &trace.given[member]) + "\n",
    });
    let controller = subject.design.has_controller().then(|| explain_controller(&subject.design, update));
    parts.chain(controller).collect::<Vec<_>>().join("\n")
}

/// The controllers' names in the order in which they are worked out, and then the design's outputs.
fn explain_controller(design: &Design, update: &DesignTrace) -> String {
    let mut lines = vec![format!("Controller, at its first update, with dt = {}", number::short(update.values[DT]))];
    for label in &design.program().labels {
        let formula = label.formula.split_whitespace().collect::<Vec<_>>().join(" ");
        let source = if let ControllerPart::Signal(_) = label.part { &formula } else { label.part.noun() };
        lines.push(format!(
            "  {} = {}  ({source})",
            design.label_name(label),
            number::short(update.values[label.slot])
        ));
    }
    lines.push("Outputs".into());
    lines.extend(design.interface().outputs.iter().zip(&update.outputs).map(|(it, &value)| reading(it, value)));
    lines.join("\n") + "\n"
}

/// Why a member that was fed `given` has no results.
pub fn why_not_run(chain: &Chain, member: usize, given: &[f64]) -> String {
    let undefined = chain.links().filter(|&(_, to)| to.member == member && !chain.input(to).accepts(given[to.index]));
    let sources = name::list(undefined.map(|(from, _)| chain.address(Side::Output, from).to_string()), "and");
    format!("{} is not run, because it gets no value from {sources}", chain.members()[member].name)
}

fn explain_member(subject: &Subject, member: usize, trace: &Trace) -> String {
    let chain = &subject.chain;
    let Member { name, system, engine } = &chain.members()[member];
    let mut lines = vec![name.clone(), "Inputs".into()];
    let width = system.sets().map(|(.., set)| set.name.chars().count()).max().unwrap_or(0);
    let degrees = |lines: &mut Vec<String>, side: Side, index: usize| {
        for (at, set) in system.side(side)[index].sets.iter().enumerate() {
            let id = side.at(index).set(at);
            let bar = bar(engine.degree(trace, id), engine.degree_interval(trace, id));
            lines.push(format!("    {:width$}  {bar}", set.name).trim_end().into());
        }
    };
    for (index, input) in system.inputs.iter().enumerate() {
        let source = match chain.feed(Port { member, index }) {
            Feed::Output(from) if subject.is_in_project(member) => {
                format!("  (from {})", chain.address(Side::Output, from))
            }
            _ => String::new(),
        };
        lines.push(reading(input, trace.inputs()[index]) + &source);
        degrees(&mut lines, Side::Input, index);
    }

    lines.push("Rules".into());
    let digits = system.rules.len().to_string().len();
    for (index, rule) in system.rules.iter().enumerate() {
        let strength = trace.strengths()[index];
        let remark = match engine.deciding_clause(trace, index) {
            _ if !rule.enabled => "  [switched off]".into(),
            _ if engine.rules().get(index).is_none() => "  [left out: faulty]".into(),
            Some(clause) if strength > 0.0 => format!("  [set by {}]", rule.syntax().clauses()[clause]),
            _ => String::new(),
        };
        let text = rule.text().split_whitespace().collect::<Vec<_>>().join(" ");
        lines.push(format!(
            "  {:digits$}  {}  {text}{remark}",
            index + 1,
            bar(strength, trace.strength_interval(index))
        ));
    }

    lines.push("Outputs".into());
    for (index, (output, result)) in system.outputs.iter().zip(&trace.outputs).enumerate() {
        let how = if result.fell_back {
            result.fallback_reason(output)
        } else if let Some(Interval { lower, upper }) = result.interval {
            let place = if system.settings.reduction == Reduction::NieTan { "within" } else { "the middle of" };
            format!("{place} {} to {}", number::short(lower), number::short(upper))
        } else {
            system.inference(output).defuzzifier.caption().to_lowercase()
        };
        lines.push(format!("{}  ({how})", reading(output, result.value)));
        degrees(&mut lines, Side::Output, index);
    }
    lines.join("\n") + "\n"
}

fn reading(variable: &Variable, value: f64) -> String {
    let value = variable.choice_name(value).map_or_else(|| number::short(value), str::to_owned);
    format!("  {} = {value} {}", variable.name, variable.unit).trim_end().into()
}

/// A degree as a figure and a bar. A type-2 `interval` is shaded between its ends.
fn bar(degree: f64, interval: Option<Interval>) -> String {
    let blocks = |degree: f64| (degree.min(1.0) * 10.0).ceil() as usize;
    let (figure, sure) = interval.map_or((number::fixed(degree, 3), degree), |it| (it.format(3), it.lower));
    format!("{figure} {:10}", "█".repeat(blocks(sure)) + &"░".repeat(blocks(degree).saturating_sub(blocks(sure))))
}

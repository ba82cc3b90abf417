//! The report: one page that needs no other file and runs no script.

use super::markup::{self, html_text};
use super::rules::{self, Arrangement};
use super::{Table, plot};
use crate::runtime::model::{Choice, Function, Grid, Shape, Side, System, SystemType, Variable, name, number};
use crate::runtime::project::{Chain, Member};
use crate::tools::analysis::surface::{Quantity, main_inputs};
use crate::tools::analysis::{Findings, pins, project};
use crate::tools::progress::Progress;

const MAX_SURFACES: usize = 12;
const MAX_FINDINGS: usize = 200;

struct Page(String);

impl Page {
    fn element(&mut self, tag: &str, text: &str) {
        self.0 += &format!("<{tag}>{}</{tag}>\n", html_text(text));
    }

    /// A quiet paragraph, unless there is nothing to say.
    fn remark(&mut self, text: &str) {
        if !text.trim().is_empty() {
            self.0 += &format!("<p class=\"quiet\">{}</p>\n", html_text(text));
        }
    }

    fn within(&mut self, class: &str, contents: impl FnOnce(&mut Self)) {
        self.0 += &format!("<div class=\"{class}\">\n");
        contents(self);
        self.0 += "</div>\n";
    }

    fn table<const N: usize>(&mut self, headings: [&str; N], rows: impl Iterator<Item = [String; N]>) {
        let rows = [headings.map(str::to_owned)].into_iter().chain(rows).map(Vec::from).collect();
        self.0 += &markup::html(&Table { title: String::new(), rows, is_grid: false });
    }
}

pub fn page(name: &str, chain: &Chain, progress: &Progress) -> String {
    let mut page = Page("<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n".into());
    page.0 += "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n";
    page.element("title", name);
    page.0 += concat!("<style>\n", include_str!("report.css"), "</style>\n</head>\n<body>\n");
    page.element("h1", name);
    if !chain.is_one_system() {
        page.element("h2", "Wires");
        let wire =
            |(from, to)| [chain.address(Side::Output, from).to_string(), chain.address(Side::Input, to).to_string()];
        page.table(["From", "To"], chain.links().map(wire));
    }
    for member in chain.members() {
        system(&mut page, member, &if chain.is_one_system() { String::new() } else { format!("{}: ", member.name) });
    }
    surfaces(&mut page, chain, progress);
    findings(&mut page, chain, progress);
    page.remark(concat!("Written by fuzzyforge ", env!("CARGO_PKG_VERSION")));
    page.0 + "</body>\n</html>\n"
}

fn system(page: &mut Page, member: &Member, prefix: &str) {
    let (system, engine) = (&member.system, &member.engine);
    let counts = [(system.inputs.len(), "input"), (system.outputs.len(), "output"), (system.rules.len(), "rule")];
    let method = SystemType::of(system).map_or("Mixed", SystemType::caption);
    page.element(
        "p",
        &format!(
            "{prefix}{method} inference with {}.",
            name::list(counts.map(|(n, noun)| name::count(n, noun)), "and")
        ),
    );
    page.remark(&system.about.note);

    for (side, title) in [(Side::Input, "Inputs"), (Side::Output, "Outputs")] {
        page.element("h2", &format!("{prefix}{title}"));
        page.within("cards", |page| {
            system.side(side).iter().for_each(|it| page.within("card", |page| variable(page, it)))
        });
    }
    page.element("h2", &format!("{prefix}Inference"));
    inference(page, system);

    page.element("h2", &format!("{prefix}Rules"));
    let (grids, rest) = rules::grids(system, engine);
    // Grids help only if they hold most of the rules, and there are not nearly as many of them.
    for grid in grids.iter().filter(|_| 2 * rest.len() < system.rules.len() && 4 * grids.len() < system.rules.len()) {
        page.element("h3", &grid.title);
        page.0 += &markup::html(grid);
    }
    rules::tables(system, engine, Arrangement::List).iter().for_each(|list| page.0 += &markup::html(list));
}

fn variable(page: &mut Page, variable: &Variable) {
    page.element("h4", &variable.name);
    let about =
        [format!("{} {}", variable.range, variable.unit), variable.about.label.clone(), variable.about.note.clone()];
    page.remark(&about.iter().map(|it| it.trim()).filter(|it| !it.is_empty()).collect::<Vec<_>>().join(" · "));
    if variable.sets.iter().any(|set| set.function.is_drawable()) {
        page.0 += &plot::sets(variable);
    }
    let about =
        |set: &crate::runtime::model::Set| [set.about.label.as_str(), &set.about.note].join(" ").trim().to_owned();
    page.table(
        ["Set", "Shape", ""],
        variable.sets.iter().map(|set| [set.name.clone(), describe(&set.function), about(set)]),
    );
}

/// The most points that are listed. A longer list, such as an import makes of a curve, is only counted.
const MAX_LISTED_POINTS: usize = 40;

fn describe(function: &Function) -> String {
    let numbers = |values: &[f64]| values.iter().map(|&value| number::short(value)).collect::<Vec<_>>().join(", ");
    let shape = match &function.shape {
        Shape::Curve(curve) => match function.as_constant() {
            Some(value) if curve.params[1] == 0.0 => format!("Singleton {}", number::short(value)),
            _ => format!("{} {}", curve.kind.caption(), numbers(curve.values())),
        },
        Shape::Points(points) if points.len() > MAX_LISTED_POINTS => format!("{} points", points.len()),
        Shape::Points(points) => {
            points.iter().map(|point| format!("({})", numbers(point))).collect::<Vec<_>>().join(" ")
        }
        Shape::Linear(linear) => linear.to_string(),
        Shape::Formula(formula) => formula.text().to_owned(),
        Shape::Unreadable { .. } => "Unreadable".into(),
    };
    let height =
        if function.height == 1.0 { String::new() } else { format!(", height {}", number::short(function.height)) };
    let lower = function.lower.as_ref().map_or(String::new(), |lower| format!("; lower: {}", describe(lower)));
    format!("{shape}{}{height}{lower}", if function.inverted { ", inverted" } else { "" })
}

fn inference(page: &mut Page, system: &System) {
    let settings = &system.settings;
    let (and, or, activation) = (settings.and.caption(), settings.or.caption(), settings.activation);
    page.element("p", &format!("AND: {and}. OR: {or}. Activation: {activation}."));
    if system.is_type_2() {
        page.element("p", &format!("Type reduction: {}.", settings.reduction.caption()));
    }
    let row = |output: &Variable| {
        let own = system.inference(output);
        let fallback = output.range.format(output.output.fallback.value(output.range));
        let used = |is_used: bool, text: &str| if is_used { text.to_owned() } else { "Not used".into() };
        let sampling = match own.sampling.grid {
            Grid::Exact => Grid::Exact.caption().into(),
            Grid::Automatic => format!("{} automatic samples", own.sampling.count),
            grid => format!("{} {}", own.sampling.count, grid.caption().to_lowercase()),
        };
        [
            output.name.clone(),
            used(own.defuzzifier.uses_curve(), own.implication.caption()),
            used(own.defuzzifier.uses_aggregation(), own.aggregation.caption()),
            own.defuzzifier.caption().into(),
            used(own.defuzzifier.uses_curve(), &sampling),
            if output.output.hold { format!("Its last value, or at first {fallback}") } else { fallback },
        ]
    };
    page.table(
        ["Output", "Implication", "Aggregation", "Defuzzifier", "Sampling", "If no rule fires"],
        system.outputs.iter().map(row),
    );
    for decision in &system.decisions {
        page.element("p", &format!("{} is the highest of {}.", decision.name, name::list(&decision.outputs, "and")));
    }
}

fn surfaces(page: &mut Page, chain: &Chain, progress: &Progress) {
    let system = chain.interface();
    let decisions = chain.decisions().iter().enumerate().map(|(index, it)| (Quantity::Winner(index), it.name.clone()));
    let outputs = system.outputs.iter().enumerate().map(|(index, it)| (Quantity::Output(index), it.caption()));
    page.element("h2", "Surfaces");
    page.within("cards", |page| {
        for (quantity, title) in decisions.chain(outputs).take(MAX_SURFACES) {
            let Some((across, up)) = main_inputs(chain, quantity) else { continue };
            let Some(svg) = plot::surface(chain, quantity, across, up, progress) else { continue };
            let others = system.inputs.iter().enumerate().filter(|&(index, _)| index != across && Some(index) != up);
            let others = name::values(others.map(|(_, it)| (&it.name, it.default)));
            page.within("card", |page| {
                page.element("h4", &title);
                page.0 += &svg;
                page.remark(&if others.is_empty() { others } else { format!("At {others}") });
            });
        }
    });
    page.remark("A map is blank where no rule fires.");
}

fn findings(page: &mut Page, chain: &Chain, progress: &Progress) {
    let mut found =
        if chain.is_one_system() { chain.members()[0].engine.diagnostics().to_vec() } else { project::faults(chain) };
    found.extend(pins::check(chain).into_iter().chain(Findings::of_chain(chain, progress).diagnostics));
    found.sort_by_key(|diagnostic| diagnostic.severity);
    page.element("h2", "Findings");
    if found.is_empty() {
        return page.element("p", "No gaps, conflicts or faults.");
    }
    let listed = found.iter().take(MAX_FINDINGS).map(|it| [it.severity.to_string(), it.located(chain.interface())]);
    page.table(["Kind", "Finding"], listed);
    if found.len() > MAX_FINDINGS {
        page.remark(&format!("{} more are not listed.", found.len() - MAX_FINDINGS));
    }
}

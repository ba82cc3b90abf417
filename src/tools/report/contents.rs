//! What a whole report says, and in what order.

use super::Chapters;
use super::document::{Block, Document, Numbered, Table, TableLayout, calculation_blocks};
use super::rules;
use crate::runtime::design::Design;
use crate::runtime::model::{
    About, ActivationMethod, Choice, Diagnostic, Function, Grid, Set, Shape, Side, System, SystemType, Variable, name,
    number,
};
use crate::runtime::project::Chain;
use crate::tools::analysis::{Findings, pins, project};
use crate::tools::calculation::Calculation;
use crate::tools::figure::{Figure, Subject};
use crate::tools::progress::Progress;

const MAX_SURFACES: usize = 12;
/// With no more surfaces than this, each is shown in three dimensions as well.
const FEW_SURFACES: usize = 3;
/// The most variables of one system's side that get a figure, and the most systems that get a rule viewer.
const MAX_FIGURES: usize = 40;
const MAX_FINDINGS: usize = 200;
const MAX_CASES: usize = 20;

/// The report on a system or a project called `name`.
pub fn document(name: &str, chain: &Chain, chapters: &Chapters, progress: &Progress) -> Document {
    let inputs = chapters.inputs.as_deref().filter(|inputs| chain.trace(inputs).is_ok());
    let mut writer = Writer { chain, inputs, progress, blocks: Vec::new(), figures: 0 };
    if chain.is_one_system() {
        writer.introduction(0);
    }
    let unproved = writer.requirements();
    chapters.table.iter().for_each(|table| writer.fit(table));
    chapters.preview.iter().for_each(|preview| writer.preview(preview));
    if !chain.is_one_system() {
        writer.heading(1, "Wires");
        let wire =
            |(from, to)| [chain.address(Side::Output, from).to_string(), chain.address(Side::Input, to).to_string()];
        writer.table(["From", "To"], chain.links().map(wire));
        chain.interface().controller.iter().for_each(|controller| writer.controller(1, controller));
    }
    (0..chain.members().len()).for_each(|member| writer.system(member));
    writer.surfaces();
    let pins = if chapters.has_pins { &chain.interface().pins[..] } else { &[] };
    let mut cases = Vec::from_iter(pins.iter().map(|pin| (pins::inputs(chain.interface(), pin), pin.note.as_str())));
    if let Some(inputs) = inputs.filter(|inputs| cases.iter().all(|(pinned, _)| pinned != inputs)) {
        cases.insert(0, (inputs.to_vec(), ""));
    }
    writer.cases(&cases, chapters.design_inputs.as_deref());
    if !chapters.omits_findings {
        writer.findings(unproved);
    }
    Document { title: name.into(), blocks: writer.blocks }
}

pub(super) struct Writer<'a> {
    pub(super) chain: &'a Chain,
    inputs: Option<&'a [f64]>,
    pub(super) progress: &'a Progress,
    blocks: Vec<Block>,
    /// How many figures there are so far.
    figures: usize,
}

impl Writer<'_> {
    pub(super) fn heading(&mut self, rank: usize, text: impl Into<String>) {
        self.blocks.push(Block::Heading(rank, text.into()));
    }

    pub(super) fn say(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Paragraph(text.into()));
    }

    /// Adds a quiet paragraph, unless there is nothing to say.
    pub(super) fn remark(&mut self, text: &str) {
        self.blocks.extend((!text.trim().is_empty()).then(|| Block::Remark(text.into())));
    }

    /// Adds a table without its empty columns, unless it has no rows.
    pub(super) fn table<const N: usize>(&mut self, headings: [&str; N], rows: impl Iterator<Item = [String; N]>) {
        self.listing([headings.map(str::to_owned)].into_iter().chain(rows).map(Vec::from).collect());
    }

    /// Adds a table whose first row is its headings, as [`Self::table`] does.
    pub(super) fn listing(&mut self, rows: Vec<Vec<String>>) {
        if rows.len() > 1 {
            let rows = rules::without_empty_columns(rows);
            self.blocks.push(Block::Table(Table { title: String::new(), rows, layout: TableLayout::List }));
        }
    }

    /// Adds a figure if it can be drawn.
    fn figure(&mut self, subject: Subject, inputs: Option<&[f64]>) {
        let drawn = (!self.progress.is_cancelled()).then(|| Figure::draw(self.chain, subject, inputs, self.progress));
        drawn.into_iter().flatten().for_each(|figure| self.drawn(figure));
    }

    /// Adds a figure, beside the one before if both are narrow.
    pub(super) fn drawn(&mut self, figure: Figure) {
        self.figures += 1;
        let own = Numbered { number: self.figures, figure };
        match self.blocks.last_mut() {
            Some(Block::Figures(row)) if row.len() == 1 && !row[0].figure.is_wide() && !own.figure.is_wide() => {
                row.push(own)
            }
            _ => self.blocks.push(Block::Figures(vec![own])),
        }
    }

    fn introduction(&mut self, member: usize) {
        let system = &self.chain.members()[member].system;
        let counts = [(system.inputs.len(), "input"), (system.outputs.len(), "output"), (system.rules.len(), "rule")];
        let method = SystemType::of(system).map_or("Mixed", SystemType::caption);
        self.say(format!(
            "{method} inference with {}.",
            name::list(counts.map(|(n, noun)| name::count(n, noun)), "and")
        ));
        self.remark(&system.about.note);
    }

    fn system(&mut self, index: usize) {
        let member = &self.chain.members()[index];
        let (system, engine) = (&member.system, &member.engine);
        // A system on its own has the whole report, so its parts are the chapters.
        let rank = if self.chain.is_one_system() { 1 } else { 2 };
        if rank == 2 {
            self.heading(1, &member.name);
            self.introduction(index);
        }
        system.controller.iter().for_each(|controller| self.controller(rank, controller));

        for (side, title) in [(Side::Input, "Inputs"), (Side::Output, "Outputs")] {
            self.heading(
                rank,
                if system.controller.is_some() { format!("Fuzzy {}s", side.noun()) } else { title.into() },
            );
            self.variables(index, side);
        }
        self.heading(rank, "Inference");
        self.inference(system);

        self.heading(rank, "Rules");
        if system.rules.is_empty() {
            return self.say("There are no rules.");
        }
        let (grids, rest) = rules::grids(system, engine);
        // Grids help only if they hold most of the rules, and there are not nearly as many of them.
        if 2 * rest.len() < system.rules.len() && 4 * grids.len() < system.rules.len() {
            for grid in grids {
                self.heading(3, &grid.title);
                self.blocks.push(Block::Table(grid));
            }
            self.heading(3, "All the rules");
        }
        self.blocks.push(Block::Table(rules::listing(system, engine)));
    }

    fn variables(&mut self, member: usize, side: Side) {
        let variables = self.chain.members()[member].system.side(side);
        let about = |title: &str, about: &About| {
            [if about.label.trim() == title { "" } else { &about.label }, &about.note].join(" ").trim().to_owned()
        };
        let values = |it: &Variable| match it.is_discrete() {
            true => name::list(it.sets.iter().map(Set::title), "or"),
            false => it.range.to_string(),
        };
        let row = |it: &Variable| [it.title().into(), values(it), it.unit.clone(), about(it.title(), &it.about)];
        self.table(["Variable", "Range", "Unit", "Note"], variables.iter().map(row));
        // One singleton, as a class's score has, says nothing that the table below does not.
        let has_shapes =
            |it: &Variable| it.sets.len() > 1 || it.sets.iter().any(|set| set.function.as_constant().is_none());
        for (index, _) in
            variables.iter().enumerate().filter(|(_, it)| has_shapes(it) && !it.is_discrete()).take(MAX_FIGURES)
        {
            self.figure(Subject::Variable { member, id: side.at(index) }, None);
        }
        // A category's values stand in the table above, and are listed again only for their notes.
        let has_more = |it: &&Variable| !it.is_discrete() || it.sets.iter().any(|set| !set.about.note.is_empty());
        let rows = variables.iter().filter(has_more).flat_map(|variable| {
            variable.sets.iter().enumerate().map(move |(index, set): (usize, &Set)| {
                let owner = if index == 0 { variable.title() } else { "" };
                let shape = if variable.is_discrete() { format!("Value {index}") } else { describe(&set.function) };
                [owner.into(), set.title().into(), shape, about(set.title(), &set.about)]
            })
        });
        self.table(["Variable", "Set", "Shape and parameters", "Note"], rows);
    }

    fn inference(&mut self, system: &System) {
        let settings = &system.settings;
        let (and, or, activation) = (settings.and.caption(), settings.or.caption(), settings.activation);
        let firing = match activation.method {
            ActivationMethod::General => format!("{}.", activation.method.help()),
            method => format!("{} ({activation}).", method.help()),
        };
        self.say(format!("AND: {and}. OR: {or}. {firing}"));
        if system.is_type_2() {
            self.say(format!("Type reduction: {}.", settings.reduction.caption()));
        }
        let row = |output: &Variable| {
            let own = system.inference(output);
            let fallback = output.range.format(output.output.fallback.value(output.range));
            let used = |is_used: bool, text: &str| if is_used { text.to_owned() } else { "Not used".into() };
            let sampling = match own.sampling.grid {
                Grid::Exact => Grid::Exact.caption().into(),
                Grid::Automatic => format!("{} samples", own.sampling.count),
                grid => format!("{} {}", own.sampling.count, grid.caption().to_lowercase()),
            };
            [
                output.title().into(),
                used(own.defuzzifier.uses_curve(), own.implication.caption()),
                used(own.defuzzifier.uses_aggregation(), own.aggregation.caption()),
                own.defuzzifier.caption().into(),
                used(own.defuzzifier.uses_curve(), &sampling),
                if output.output.hold { format!("Its last value, or at first {fallback}") } else { fallback },
            ]
        };
        self.table(
            ["Output", "Implication", "Aggregation", "Defuzzifier", "Sampling", "If no rule fires"],
            system.outputs.iter().map(row),
        );
        system.decisions.iter().for_each(|decision| self.decision(system, decision));
    }

    fn surfaces(&mut self) {
        let surfaces =
            Subject::all(self.chain).into_iter().filter(|subject| matches!(subject, Subject::Surface { .. }));
        let surfaces: Vec<Subject> = surfaces.collect();
        if !surfaces.is_empty() {
            self.heading(1, "Surfaces");
        }
        self.progress.expect(surfaces.len().min(MAX_SURFACES));
        for &surface in surfaces.iter().take(MAX_SURFACES) {
            let relief = surface.in_relief().filter(|_| surfaces.len() <= FEW_SURFACES);
            relief.into_iter().chain([surface]).for_each(|subject| self.figure(subject, self.inputs));
            self.progress.advance();
        }
        if surfaces.len() > MAX_SURFACES {
            self.remark(&format!("These are the first {MAX_SURFACES} of {} surfaces.", surfaces.len()));
        }
    }

    /// Adds the rule viewer and the worked calculation for each case, which is a value for each input and a note.
    fn cases(&mut self, cases: &[(Vec<f64>, &str)], design_inputs: Option<&[f64]>) {
        let (chain, system, design) = (self.chain, self.chain.interface(), Design::of(self.chain));
        let first = design_inputs.and_then(|it| Some((it, design.trace(&design.state(), design.step()?, it).ok()?)));
        for (number, (inputs, note)) in (1..=MAX_CASES).zip(cases) {
            let update = first.as_ref().filter(|(_, update)| update.fuzzy_inputs == *inputs);
            let Some(trace) = update.map(|(_, it)| it.fuzzy.clone()).or_else(|| chain.trace(inputs).ok()) else {
                continue;
            };
            let given = system.inputs.iter().zip(inputs).map(|(input, &value)| input.equation(value));
            let results = system.outputs.iter().zip(&trace.outputs);
            let results = results.map(|(it, &value)| format!("{} = {}", it.title(), it.with_unit(value)));
            self.heading(
                1,
                format!("Worked calculation{}", if cases.len() > 1 { format!(" {number}") } else { "".into() }),
            );
            self.remark(note);
            update.into_iter().for_each(|(inputs, update)| self.first_update(&design, inputs, update));
            let result = if design.has_controller() { "fuzzy part gives" } else { "result is" };
            self.say(format!("At {}, the {result} {}.", name::list(given, "and"), name::list(results, "and")));
            if number == 1 {
                self.remark(
                    "Nothing is rounded along the way. Each line shows as many digits as it takes to redo that line.",
                );
            }
            for &member in chain.order().iter().take(MAX_FIGURES) {
                self.figure(Subject::Rules { member }, Some(inputs));
            }
            self.blocks.extend(calculation_blocks(&Calculation::of_chain(chain, &trace)));
        }
        if cases.len() > MAX_CASES {
            self.remark(&format!("These are the first {MAX_CASES} of {} cases.", cases.len()));
        }
    }

    /// Lists the findings, after the `unproved` requirements.
    fn findings(&mut self, unproved: Vec<Diagnostic>) {
        let chain = self.chain;
        let mut found = if chain.is_one_system() {
            chain.members()[0].engine.diagnostics().to_vec()
        } else {
            project::faults(chain)
        };
        found.extend(
            unproved.into_iter().chain(pins::check(chain)).chain(Findings::of_chain(chain, self.progress).diagnostics),
        );
        found.sort_by_key(|diagnostic| diagnostic.severity);
        self.heading(1, "Findings");
        if found.is_empty() {
            return self.say("No gaps, conflicts or faults.");
        }
        let as_typed = |message: String| {
            chain.members().iter().fold(message, |message, member| member.system.message_as_typed(&message))
        };
        let listed = found.iter().take(MAX_FINDINGS);
        let listed = listed.map(|it| [it.severity.to_string(), as_typed(it.located(chain.interface()))]);
        self.table(["Kind", "Finding"], listed);
        if found.len() > MAX_FINDINGS {
            self.remark(&format!("{} more are not listed.", found.len() - MAX_FINDINGS));
        }
    }
}

/// The most points that are listed. A longer list, such as an import makes of a curve, is only counted.
const MAX_LISTED_POINTS: usize = 40;

fn describe(function: &Function) -> String {
    let numbers = |values: &[f64]| values.iter().map(|&value| number::short(value)).collect::<Vec<_>>().join(", ");
    let shape = match &function.shape {
        Shape::Curve(curve) => match function.as_constant() {
            Some(value) if curve.params[1] == 0.0 => format!("Singleton {}", number::short(value)),
            _ => {
                let named = curve.kind.spec().params.iter().zip(curve.values());
                let named =
                    named.map(|(param, &value)| format!("{} {}", name::in_words(param.key), number::short(value)));
                format!("{}: {}", curve.kind.caption(), named.collect::<Vec<_>>().join(", "))
            }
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

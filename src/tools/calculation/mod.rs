//! One evaluation as a textbook sets it out: each formula, then its numbers, then its result.
//!
//! Each result is the engine's own, from a trace. The formulas are written here a second time, as [`Math`], so the
//! tests redo every line from the digits that it shows. However large the system, a calculation has a bounded size.

mod aggregation;
mod curve;
mod degrees;
mod equation;
mod exact;
mod math;
mod notation;
mod operators;
mod reduction;
mod shapes;
mod strengths;
mod weighted;

use std::fmt;

pub use equation::Equation;
pub use math::Math;
pub use notation::{Notation, PlainText};

use crate::runtime::engine::{Engine, Trace};
use crate::runtime::model::formula::Builtin;
use crate::runtime::model::{Bound, Interval, Place, Side, System, name, number};
use crate::runtime::project::{Chain, ChainTrace, Feed, Port};
use aggregation::Outcome;

/// The most inputs, outputs and systems that are set out.
const MAX_INPUTS: usize = 16;
const MAX_OUTPUTS: usize = 12;
const MAX_SYSTEMS: usize = 12;
/// The most terms that are written out in one sum.
const MAX_TERMS: usize = 24;

/// A worked calculation. `Display` gives it as plain text.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Calculation {
    pub sections: Vec<Section>,
}

/// One stage of one system's evaluation, such as its fuzzification.
#[derive(Clone, Debug, PartialEq)]
pub struct Section {
    /// The stage's name, after the system's in a project.
    pub title: String,
    /// The index of the system in its chain.
    pub member: usize,
    pub steps: Vec<Step>,
}

/// The lines about one input, rule, output or decision.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    /// The heading, which is empty for a remark on the whole section.
    pub title: String,
    /// What the step is about, within its system.
    pub place: Place,
    pub lines: Vec<Line>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Line {
    Text(String),
    Equation(Equation),
    /// Rows of cells, of which the first is the headings.
    Table(Vec<Vec<String>>),
}

impl Calculation {
    /// Sets out one system's evaluation. `given` has its inputs before clamping.
    pub fn of_system(system: &System, engine: &Engine, trace: &Trace, given: &[f64]) -> Self {
        Self { sections: Evaluation { system, engine, trace }.sections(given, &|_| None) }
    }

    /// Sets out a chain's evaluation, system by system in the order in which they run.
    pub fn of_chain(chain: &Chain, trace: &ChainTrace) -> Self {
        let mut sections = Vec::new();
        for &member in chain.order().iter().take(MAX_SYSTEMS) {
            let own = &chain.members()[member];
            let source = |index: usize| match chain.feed(Port { member, index }) {
                Feed::Output(from) => Some(chain.address(Side::Output, from).to_string()),
                Feed::Input(_) => None,
            };
            let stages = match &trace.members[member] {
                Some(stages) => Evaluation { system: &own.system, engine: &own.engine, trace: stages }
                    .sections(&trace.given[member], &source),
                None => {
                    vec![Section::new("Not run", vec![Step::remark("An input is undefined, so the outputs are too.")])]
                }
            };
            let prefix = if chain.is_one_system() { String::new() } else { format!("{}: ", own.name) };
            sections.extend(stages.into_iter().map(|it| Section {
                title: format!("{prefix}{}", it.title),
                member,
                ..it
            }));
        }
        if let Some(last) = sections.last_mut() {
            last.steps.extend(Step::omission(chain.order().len(), MAX_SYSTEMS, "system"));
        }
        Self { sections }
    }

    pub fn equations(&self) -> impl Iterator<Item = &Equation> {
        let lines = self.sections.iter().flat_map(|section| &section.steps).flat_map(|step| &step.lines);
        lines.filter_map(|line| if let Line::Equation(equation) = line { Some(equation) } else { None })
    }
}

impl Section {
    fn new(title: &str, steps: Vec<Step>) -> Self {
        Self { title: title.into(), member: 0, steps }
    }
}

impl Step {
    fn new(title: impl Into<String>, place: Place) -> Self {
        Self { title: title.into(), place, lines: Vec::new() }
    }

    fn remark(text: impl Into<String>) -> Self {
        Self { lines: vec![Line::Text(text.into())], ..Self::new("", Place::System) }
    }

    /// A remark on what is left out, if there are more than the `most` that are shown.
    fn omission(count: usize, most: usize, noun: &str) -> Option<Self> {
        (count > most).then(|| Self::remark(format!("Only the first {most} of the {count} {noun}s are set out.")))
    }

    fn say(&mut self, text: impl Into<String>) {
        self.lines.push(Line::Text(text.into()));
    }

    fn write(&mut self, equation: Equation) {
        self.lines.push(Line::Equation(equation));
    }

    /// Writes a sum, with its terms unless they are too many. Returns its symbol with its value.
    fn add_up(&mut self, symbol: Math, terms: impl Iterator<Item = Math> + Clone) -> Math {
        let total = equation::sum(terms.clone().filter_map(|term| term.value()));
        match terms.clone().nth(MAX_TERMS) {
            None => self.write(Equation::working(symbol.clone(), &Math::joined(Builtin::Add, terms), total)),
            Some(_) => {
                self.write(Equation::stating_sum(symbol.clone(), total).remarking(format!("{} terms", terms.count())))
            }
        }
        symbol.worth(total)
    }

    /// Writes a sum whose terms are not written out. Returns its symbol with its value.
    fn state_sum(&mut self, symbol: Math, terms: impl Iterator<Item = f64>) -> Math {
        let total = equation::sum(terms);
        self.write(Equation::stating_sum(symbol.clone(), total));
        symbol.worth(total)
    }

    fn tabulate<const N: usize>(&mut self, headings: [&str; N], rows: impl Iterator<Item = Vec<String>>) {
        self.lines.push(Line::Table([headings.map(str::to_owned).into()].into_iter().chain(rows).collect()));
    }
}

/// One system with a trace of it.
#[derive(Clone, Copy)]
struct Evaluation<'a> {
    system: &'a System,
    engine: &'a Engine,
    trace: &'a Trace,
}

impl Evaluation<'_> {
    /// `source` names the output that feeds the input at an index, if one does.
    fn sections(self, given: &[f64], source: &dyn Fn(usize) -> Option<String>) -> Vec<Section> {
        let (inputs, outputs) = (self.system.inputs.len(), self.system.outputs.len());
        let degrees = given
            .iter()
            .enumerate()
            .take(inputs.min(MAX_INPUTS))
            .map(|(at, &value)| self.degrees(at, value, source(at)));
        let degrees = degrees.chain(Step::omission(inputs, MAX_INPUTS, "input")).collect();
        let outcomes: Vec<_> = (0..outputs.min(MAX_OUTPUTS)).map(|output| Outcome::new(self, output)).collect();
        let results =
            outcomes.iter().map(Outcome::defuzzification).chain(Step::omission(outputs, MAX_OUTPUTS, "output"));
        let sections = [
            Section::new("Fuzzification", degrees),
            Section::new("Rule strengths", self.strengths()),
            Section::new("Implication and aggregation", outcomes.iter().filter_map(Outcome::aggregation).collect()),
            Section::new("Defuzzification", results.collect()),
            Section::new("Decisions", self.decisions()),
        ];
        sections.into_iter().filter(|section| !section.steps.is_empty()).collect()
    }

    fn decisions(self) -> Vec<Step> {
        let (results, all) = (self.trace.outputs(), self.engine.decisions());
        let fired = |output: usize| !self.trace.outputs[output].fell_back;
        let steps = all.iter().take(MAX_OUTPUTS).map(|decision| {
            let mut step = Step::new(&decision.name, Place::System);
            let rows = decision.contenders.iter().take(MAX_TERMS).map(|it| {
                vec![
                    it.label.clone(),
                    if fired(it.output) { equation::cell(results[it.output]) } else { "No rule fires".into() },
                ]
            });
            step.tabulate(["Output", "Value"], rows);
            for vetoed in decision.contenders.iter().filter(|it| self.trace.is_vetoed(it)).take(MAX_TERMS) {
                vetoed.veto.iter().for_each(|veto| step.say(format!("{} is vetoed: {}.", vetoed.label, veto.words)));
            }
            let other =
                if decision.contenders.iter().any(|it| self.trace.is_vetoed(it)) { " that is not vetoed" } else { "" };
            step.say(match decision.winner(results, |it| self.trace.contends(it)) {
                None => format!("No output{other} has a value from a rule, so there is no winner."),
                Some(won) if won.margin == 0.0 => {
                    format!("{} wins, as the first of those that are highest.", won.label)
                }
                Some(won) if won.margin.is_finite() => {
                    format!(
                        "{} is {}, and wins by {}.",
                        won.label,
                        if other.is_empty() { "highest" } else { "the highest of the rest" },
                        equation::cell(won.margin)
                    )
                }
                Some(won) => format!("{} wins, since no other output{other} has a value from a rule.", won.label),
            });
            step
        });
        steps.chain(Step::omission(all.len(), MAX_OUTPUTS, "decision")).collect()
    }
}

/// The ends of an interval that are written out, each with what it adds to a subscript. Equal ends are written once.
fn ends(interval: Interval) -> Vec<(Bound, &'static str, f64)> {
    match interval.lower == interval.upper {
        true => vec![(Bound::Upper, "", interval.upper)],
        false => vec![(Bound::Lower, ", lower", interval.lower), (Bound::Upper, ", upper", interval.upper)],
    }
}

/// One end of an interval, with what it adds to a subscript.
fn end(interval: Interval, bound: Bound) -> (&'static str, f64) {
    let ends = ends(interval);
    let (_, suffix, value) = ends[if bound == Bound::Lower { 0 } else { ends.len() - 1 }];
    (suffix, value)
}

/// A number that the author or the user gave, for a sentence.
fn given_number(value: f64) -> String {
    number::exact(number::significant(value, 9) + 0.0).replace('-', "−")
}

impl fmt::Display for Calculation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, section) in self.sections.iter().enumerate() {
            writeln!(f, "{}{}", if index == 0 { "" } else { "\n" }, name::excerpt(&section.title))?;
            for step in &section.steps {
                if !step.title.is_empty() {
                    writeln!(f, "  {}", step.title)?;
                }
                let indent = if step.title.is_empty() { "  " } else { "    " };
                step.lines
                    .iter()
                    .try_for_each(|line| line.to_string().lines().try_for_each(|it| writeln!(f, "{indent}{it}")))?;
            }
        }
        Ok(())
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => f.write_str(text),
            Self::Equation(equation) => equation.fmt(f),
            Self::Table(rows) => rows.iter().try_for_each(|row| {
                let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
                let cells = row.iter().enumerate().map(|(column, cell)| format!("{cell:>0$}", width(column)));
                writeln!(f, "{}", cells.collect::<Vec<_>>().join("  "))
            }),
        }
    }
}

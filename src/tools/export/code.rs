//! Exporting as code, and measuring what the printed program gives.

use super::measure::{self, Outcome};
use super::{Change, Export, ExportReport, Format, runs, test_rows};
use crate::runtime::design::{Design, DesignScratch, State};
use crate::runtime::model::{Code, Diagnostic, Place};
use crate::runtime::project::Chain;
use crate::tools::codegen::{self, Generated, Language, Program, ProgramState};

/// The work of running one statement here, in the units of [`Chain::cost`].
const STATEMENT_COST: usize = 20;
/// Code that should be exact is made on every save, so it is tried on this many times fewer rows.
const HASTE_WHEN_EXACT: usize = 16;
/// The fewest runs that a design with a memory is tried on.
const MIN_RUNS: usize = 2;
const NO_TEST_ROWS: &str = "no inputs were found for which every output is a number that the code can repeat, so there can \
                            be no test rows; give each output a fallback, or export without them";

pub fn export(
    chain: &Chain,
    name: &str,
    language: Language,
    Format { approximation, has_test_rows, .. }: Format,
) -> Result<Export, Vec<Diagnostic>> {
    let design = &Design::of(chain);
    let rows = |program: &Program| {
        has_test_rows.then(|| test_rows::choose(design, program, approximation).ok_or(NO_TEST_ROWS.into())).transpose()
    };
    let Generated { text, usage, program, remarks } = codegen::generate(design, name, language, approximation, rows)?;
    let haste = if approximation.is_exact() { HASTE_WHEN_EXACT } else { 1 };
    let mut report = ExportReport { losses: remarks, ..compare(design, &program, haste) };
    if !approximation.is_exact() {
        let message = match approximation.table {
            Some(points) => format!("results are interpolated between {points} points on each axis"),
            None => "numbers have about 7 digits".into(),
        };
        report.losses.insert(0, Diagnostic::note(Code::NotKept, Place::System, message));
        if design.has_controller() {
            let message = format!(
                "changes are measured over runs of {} updates with no plant; \
                 an integrator adds them up over longer ones",
                runs::LENGTH
            );
            report.losses.insert(1, Diagnostic::note(Code::Assumed, Place::System, message));
        }
        if design.has_controller() && approximation.table.is_some() {
            let message = "a loop's margins and overshoot were found with the rules, and the table's can be worse";
            report.losses.insert(2, Diagnostic::note(Code::Assumed, Place::System, message));
        }
        report.constant_bytes = Some(program.table_bytes());
    } else if !report.changes.is_empty() {
        report.losses.insert(0, Diagnostic::warning(Code::NotKept, Place::System, super::report::ROUNDING));
    }
    Ok(Export { text, report, usage: Some(usage) })
}

/// How the program's outputs and winners differ from the design's: in first updates, and over runs if it has a memory.
fn compare(design: &Design, program: &Program, haste: usize) -> ExportReport {
    let (interface, cost) = (design.interface(), haste * (design.chain().cost() + STATEMENT_COST * program.cost()));
    let mut race = Race::new(design, program);
    // A controller's inputs may have no ranges to search, and its first update says little.
    let mut changes = Vec::new();
    if !design.has_controller() {
        changes = measure::search(interface, cost, |row| {
            race.restart();
            race.update(1.0, row)
        });
    }
    if design.has_memory() {
        changes = measure::larger(interface, changes, race.over_runs(measure::affordable_rows(cost) / runs::LENGTH));
    }
    let changed = design.decision_names().zip(race.has_other_winner).filter(|(_, is_changed)| *is_changed);
    ExportReport {
        changes,
        changed_decisions: changed.map(|(name, _)| name.to_owned()).collect(),
        ..ExportReport::default()
    }
}

/// A design and its program, which are given the same updates.
struct Race<'a> {
    design: &'a Design,
    program: &'a Program,
    states: (State, ProgramState),
    scratch: DesignScratch,
    /// For each decision, whether the two have ever had different winners.
    has_other_winner: Vec<bool>,
}

impl<'a> Race<'a> {
    fn new(design: &'a Design, program: &'a Program) -> Self {
        let (states, has_other_winner) = ((design.state(), program.state()), vec![false; program.decisions.len()]);
        Self { design, program, states, scratch: design.scratch(), has_other_winner }
    }

    fn restart(&mut self) {
        self.states = (self.design.state(), self.program.state());
    }

    /// One update of both. The outputs of one that refuses it are NaN.
    fn update(&mut self, dt: f64, inputs: &[f64]) -> Outcome {
        let (nothing, (state, program_state)) = (vec![f64::NAN; self.program.outputs.len()], &mut self.states);
        let mut ours = nothing.clone();
        let ours = self.design.update(state, dt, inputs, &mut ours, &mut self.scratch).ok().map(|()| ours);
        let values = [ours, self.program.update(program_state, dt, inputs)].map(|it| it.unwrap_or(nothing.clone()));
        for (index, winner) in program_state.winners.iter().enumerate() {
            self.has_other_winner[index] |= self.design.winner(index, state).map(|it| it.output) != *winner;
        }
        Outcome { values, fired: vec![true; nothing.len()] }
    }

    fn over_runs(&mut self, count: usize) -> Vec<Change> {
        let mut outcomes = Vec::new();
        for run in runs::seeded(self.design, count.max(MIN_RUNS)) {
            self.restart();
            outcomes.extend(run.into_iter().map(|it| (self.update(it.dt, &it.inputs), it.inputs)));
        }
        measure::among(self.design.interface(), outcomes)
    }
}

//! Exporting as code, and measuring what the printed program gives.

use super::measure::{self, Outcome};
use super::{Export, ExportReport};
use crate::runtime::model::{Code, Diagnostic, Place};
use crate::runtime::project::Chain;
use crate::tools::codegen::{self, Approximation, Generated, Language, Program};

/// The work of running one statement here, in the units of [`Chain::cost`].
const STATEMENT_COST: usize = 20;
/// Code that should be exact is made on every save, so it is tried on this many times fewer rows.
const HASTE_WHEN_EXACT: usize = 16;

pub fn export(
    chain: &Chain,
    name: &str,
    language: Language,
    approximation: Approximation,
) -> Result<Export, Vec<Diagnostic>> {
    let Generated { text, usage, program, remarks } = codegen::generate(chain, name, language, approximation)?;
    let haste = if approximation.is_exact() { HASTE_WHEN_EXACT } else { 1 };
    let mut report = ExportReport { losses: remarks, ..compare(chain, &program, haste) };
    if !approximation.is_exact() {
        let message = match approximation.table {
            Some(points) => format!("results are interpolated between {points} points on each axis"),
            None => "numbers have about 7 digits".into(),
        };
        report.losses.insert(0, Diagnostic::note(Code::NotKept, Place::System, message));
        report.constant_bytes = Some(program.table_bytes());
    } else if !report.changes.is_empty() {
        report.losses.insert(0, Diagnostic::warning(Code::NotKept, Place::System, super::report::ROUNDING));
    }
    Ok(Export { text, report, usage: Some(usage) })
}

/// How the program's outputs and winners differ from the chain's.
fn compare(chain: &Chain, program: &Program, haste: usize) -> ExportReport {
    let (mut scratch, count) = (chain.scratch(), program.outputs.len());
    let mut has_other_winner = vec![false; program.decisions.len()];
    let changes = measure::search(chain.interface(), haste * (chain.cost() + STATEMENT_COST * program.cost()), |row| {
        let mut values = [vec![0.0; count], vec![0.0; count]];
        let is_evaluated = chain.evaluate(row, &mut values[0], &mut scratch).is_ok();
        if !is_evaluated {
            values[0].fill(f64::NAN);
        }
        for (index, winner) in program.run(row, &mut values[1]).into_iter().enumerate() {
            let ours = chain.winner(index, &values[0], &scratch).filter(|_| is_evaluated);
            has_other_winner[index] |= ours.map(|it| it.output) != winner;
        }
        Outcome { values, fired: vec![true; count] }
    });
    let changed = chain.decision_names().zip(has_other_winner).filter(|(_, is_changed)| *is_changed);
    ExportReport {
        changes,
        changed_decisions: changed.map(|(name, _)| name.to_owned()).collect(),
        ..ExportReport::default()
    }
}

//! Exporting as code, with what an approximation costs.

use super::measure::{self, Outcome};
use super::{Export, Report};
use crate::codegen::{self, Approximation, Generated, Language};
use crate::model::{Code, Diagnostic, Place};
use crate::project::Chain;

pub fn export(
    chain: &Chain,
    name: &str,
    language: Language,
    approximation: Approximation,
) -> Result<Export, Vec<Diagnostic>> {
    let Generated { text, usage, program, remarks } = codegen::generate(chain, name, language, approximation)?;
    let mut report = Report { losses: remarks, ..Report::default() };
    if !approximation.is_exact() {
        let (mut scratch, count) = (chain.scratch(), program.outputs.len());
        let cost = chain.members().iter().map(|member| member.engine.cost()).sum::<usize>() + 20 * program.cost();
        report.changes = measure::search(chain.interface(), cost, |row| {
            let mut values = [vec![0.0; count], vec![0.0; count]];
            if chain.evaluate(row, &mut values[0], &mut scratch).is_err() {
                values[0].fill(f64::NAN);
            }
            program.run(row, &mut values[1]);
            Outcome { values, fired: vec![true; count] }
        });
        let message = match approximation.table {
            Some(points) => format!("results are interpolated between {points} points on each axis"),
            None => "numbers have about 7 digits".into(),
        };
        report.losses.insert(0, Diagnostic::note(Code::NotKept, Place::System, message));
        report.constant_bytes = Some(program.table_bytes());
    }
    Ok(Export { text, report, usage: Some(usage) })
}

//! A table with a design's results added.

use std::io;

use super::{
    Data, FuzzyResult, Outcome, Problem, ReadOptions, Row, RowWriter, Table, TableFile, Variables, result_heading,
};
use crate::runtime::design::Design;
use crate::tools::progress::Progress;

/// Writes a table with a column added for each output and decision, in the form that `eval --csv` does.
/// `in_words` adds one for each output's strongest set. If `progress` is cancelled, rows are missing.
pub fn write_results(
    file: &TableFile,
    options: &ReadOptions,
    design: &Design,
    in_words: bool,
    writer: &mut impl RowWriter,
    progress: &Progress,
) -> Result<(), Problem> {
    let variables = &Variables::of_design(design);
    let data = Data::of(file, variables, options)?;
    let (Outcome { values: results, winners, .. }, width) = (data.outcome(design), variables.optional.len());
    let mut table = Table::open_with_summaries(file.sheet_for(variables, options)?, variables, options)?;
    let mut headings = table.headings().to_vec();
    let (mut row, mut values) = (Row::default(), vec![f64::NAN; headings.len()]);
    let worded: Vec<usize> = (0..width).filter(|&output| in_words && FuzzyResult::has_words(design, output)).collect();
    let words = worded.iter().map(|&output| FuzzyResult::strongest_heading(&variables.optional[output].name));
    let outputs = &design.interface().outputs;
    let added = outputs
        .iter()
        .map(|output| writer.heading_of(output))
        .chain(words)
        .chain(design.decision_names().map(str::to_owned));
    added.for_each(|result| headings.push(result_heading(&result, &headings)));

    let unwritten = |error: io::Error| Problem::whole(error.to_string());
    headings.iter().for_each(|heading| writer.text(heading));
    writer.end_row().map_err(unwritten)?;
    let columns = table.numeric_columns();
    progress.expect(data.rows());
    while !progress.is_cancelled() && table.read(&mut row)? {
        progress.advance();
        for &column in &columns {
            // Only a row of totals can still have text among its numbers.
            if table.numbers(&row, &[column], &mut values).is_err() {
                values[column] = f64::NAN;
            }
        }
        values.iter().enumerate().for_each(|(column, &value)| writer.copy_cell(&table, &row, column, value));
        let index = data.lines.binary_search(&row.line).ok();
        for (at, output) in outputs.iter().enumerate() {
            writer.amount(index.map_or(f64::NAN, |index| results[index * width + at]), Some(output));
        }
        if !worded.is_empty() {
            let trace = index.and_then(|index| design.chain().trace(data.row(index)).ok());
            let all = FuzzyResult::all(design.chain(), trace.as_ref()).enumerate();
            all.filter(|(at, _)| worded.contains(at)).for_each(|(_, it)| writer.text(it.strongest().unwrap_or("")));
        }
        for (decision, winners) in design.decisions().iter().zip(&winners) {
            writer.text(index.and_then(|index| winners[index]).map_or("", |at| &decision.contenders[at].label));
        }
        writer.end_row().map_err(unwritten)?;
    }
    Ok(())
}

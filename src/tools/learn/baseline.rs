//! What a learned system is compared with: a linear fit, the mean, or the commonest class.

use super::Predicted;
use super::examples::Examples;
use super::rows::{Rows, Tally, Target, on_line, strongest};

/// The most columns of a linear fit. Categories' values beyond them are left out, since the work grows with the square.
const MAX_COLUMNS: usize = 300;
const MAX_ROWS: usize = 20_000;

/// Each output, with the baselines' figures on the held-back rows.
pub fn of_outputs(examples: &Examples, training: &Rows, held_back: &Rows) -> Vec<Predicted> {
    let predicted = |(index, output): (usize, &super::examples::Output)| {
        let (own, wanted) = (training.targets(index), held_back.targets(index));
        let mut counts = vec![0.0; output.class_count().unwrap_or_default()];
        own.iter().filter_map(|target| target.class()).for_each(|class| counts[class] += 1.0);
        let commonest = strongest(&counts).map(Target::Class);
        let figure = |result: &dyn Fn(usize) -> f64| {
            let tally = |(row, target): (usize, &Target)| Tally {
                rows: 1,
                squares: (target.value() - result(row)).powi(2),
                right: usize::from(Some(*target) == commonest),
            };
            output.figure(wanted.iter().enumerate().map(tally).sum())
        };
        let linear = || {
            let line = with_indicators(&training.thinned(MAX_ROWS).with_output(index)).linear_fit();
            let rows = with_indicators(&held_back.with_output(index));
            figure(&|row| on_line(&line, rows.row(row).0))
        };
        let guess = figure(&|_| 0.0);
        let baseline = if commonest.is_some() { guess } else { linear() };
        Predicted { caption: output.caption.clone(), measure: output.measure(), baseline, guess }
    };
    examples.outputs.iter().enumerate().map(predicted).collect()
}

/// The rows with a column of 0 or 1 for each of a category's values but the first, in place of the category.
fn with_indicators(rows: &Rows) -> Rows {
    let inputs = || rows.choices().iter().copied().enumerate();
    let numbers = inputs().filter(|&(_, choices)| choices == 0).map(|(input, _)| (input, None));
    let values = inputs().flat_map(|(input, choices)| (1..choices).map(move |value| (input, Some(value as f64))));
    let columns: Vec<(usize, Option<f64>)> = numbers.chain(values).take(MAX_COLUMNS).collect();
    let cell =
        |row: &[f64], (input, value): (usize, Option<f64>)| value.map_or(row[input], |it| f64::from(row[input] == it));
    let cells = rows.iter().flat_map(|(row, _)| columns.iter().map(move |&column| cell(row, column)));
    Rows::new(vec![0; columns.len()], cells.collect(), vec![rows.targets(0).to_vec()])
}

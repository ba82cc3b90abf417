//! A system's results against what a table expects.

use super::axes::{Axes, UprightAxis};
use super::canvas::{
    Anchor, COLUMN, Canvas, GRID, INK, LINE, MARGIN, PAGE, Pen, QUIET, SMALL, TITLE, WHITE, rectangle,
};
use super::legend::{self, Sample};
use super::palette::{on_light, tint};
use super::{Figure, FigureError, font, scale};
use crate::runtime::engine::Decision;
use crate::runtime::model::{Hue, Variable, name, number};
use crate::tools::data::{Confusion, Data};

/// The most rows that get a dot.
const MAX_DOTS: usize = 3000;
const MAX_CLASSES: usize = 24;
const PERFECT: Pen = Pen { color: QUIET, width: 0.7, dashes: "4 2" };

impl Figure {
    /// Predicted against actual values of the output at `index`, and the residuals. `results` has each row's outputs.
    ///
    /// # Errors
    /// Fails if no row has both a result and an expected value.
    pub fn fit(output: &Variable, index: usize, data: &Data, results: &[f64]) -> Result<Self, FigureError> {
        let lack = || format!("no row has both a result and a value for {0}; add a column headed {0}", output.name);
        let error = data.expected.get(index).and_then(|_| data.error(results, index));
        let error = error.ok_or_else(|| FigureError::because(lack()))?;
        let pairs = data.expected[index].iter().flatten().zip(data.misses(results, index));
        let rows: Vec<[f64; 2]> =
            pairs.filter(|(_, miss)| miss.is_finite()).map(|(&actual, miss)| [actual, actual + miss]).collect();
        let stride = rows.len().div_ceil(MAX_DOTS);
        // The worst row is what a reader looks for, so thinning never drops it.
        let worst =
            rows.iter().max_by(|a, b| (a[1] - a[0]).abs().total_cmp(&(b[1] - b[0]).abs())).filter(|_| stride > 1);
        let (color, opacity) = (on_light(Hue::Blue), if rows.len() > 300 { 0.35 } else { 0.7 });
        let (both, misses) =
            (scale::around(rows.iter().flatten().copied()), scale::around([-error.worst, error.worst]));
        let (mut canvas, caption, top) = (Canvas::default(), output.caption(), MARGIN + 4.0);

        let upright = UprightAxis::new(both, &format!("Predicted {caption}"), 160.0);
        let left = Axes::new(&mut canvas, [MARGIN, COLUMN - MARGIN], top, both, upright);
        let upright = UprightAxis::new(misses, &format!("Predicted − actual {caption}"), 160.0);
        let right = Axes::new(&mut canvas, [COLUMN + MARGIN, PAGE - MARGIN], top, both, upright);
        [&left, &right].into_iter().for_each(|axes| axes.grid(&mut canvas));
        for &[actual, predicted] in rows.iter().step_by(stride).chain(worst) {
            canvas.dot(left.at(actual, predicted), 1.4, color, opacity);
            canvas.dot(right.at(predicted, predicted - actual), 1.4, color, opacity);
        }
        left.curve(&mut canvas, &[[both.min; 2], [both.max; 2]], PERFECT);
        right.curve(&mut canvas, &[[both.min, 0.0], [both.max, 0.0]], PERFECT);
        let bottom = left.finish(&mut canvas, &format!("Actual {caption}"));
        let bottom = right.finish(&mut canvas, &format!("Predicted {caption}")).max(bottom);

        let r_squared = error.r_squared.map_or(String::new(), |it| format!(", R² = {}", number::fixed(it, 3)));
        let summary = format!("{}: RMS error {}{r_squared}", name::count(error.rows, "row"), number::brief(error.rms));
        let entries = [(Sample::Dot(color), summary), (Sample::Line(PERFECT), "Perfect fit".into())];
        let bottom = legend::draw(&mut canvas, [MARGIN, PAGE - MARGIN], bottom, &entries);
        let notes = [
            (stride > 1).then(|| format!("One row in {stride} is drawn, and the worst.")),
            (error.undefined > 0)
                .then(|| format!("The result is undefined in {}.", name::count(error.undefined, "more row"))),
        ];
        let bottom =
            canvas.note([MARGIN, bottom], PAGE - 2.0 * MARGIN, &Vec::from_iter(notes.into_iter().flatten()).join(" "));
        Ok(canvas.finish(format!("Fit of {}", output.title()), PAGE, bottom))
    }

    /// How often each contender wins in the rows that expect each class.
    ///
    /// # Errors
    /// Fails if there are too many classes to read.
    pub fn confusion(decision: &Decision, confusion: &Confusion) -> Result<Self, FigureError> {
        let (counts, known) = (&confusion.counts, decision.contenders.len());
        if known > MAX_CLASSES {
            let name = &decision.name;
            return Err(FigureError::because(format!("{name} has {known} classes, and a matrix holds {MAX_CLASSES}")));
        }
        let labels =
            |last: Option<&'static str>| Vec::from_iter(decision.contenders.iter().map(|it| &*it.label).chain(last));
        let rows = labels(counts[known].iter().any(|&count| count > 0).then_some("Other"));
        let columns = labels(counts.iter().any(|row| row[known] > 0).then_some("No winner"));
        let widest_count = font::widest(counts.iter().flatten().map(usize::to_string), SMALL);
        let label_room = font::widest(rows.iter().chain(&columns), SMALL).min(80.0) + 0.1;
        let indent = MARGIN + LINE + 6.0 + label_room;
        let cell_within = |width: f64| ((width - MARGIN - indent) / columns.len() as f64).min(56.0);
        let width = if cell_within(COLUMN) >= (widest_count + 6.0).max(16.0) { COLUMN } else { PAGE };
        let (cell_width, cell_height) = (cell_within(width), cell_within(width).min(30.0));
        let left = indent + (width - MARGIN - indent - cell_width * columns.len() as f64) / 2.0;

        let (mut canvas, floor) = (Canvas::default(), MARGIN + cell_height * rows.len() as f64);
        for (row, label) in rows.iter().enumerate() {
            let (top, total) = (MARGIN + cell_height * row as f64, counts[row].iter().sum::<usize>().max(1));
            let y = top + cell_height / 2.0;
            canvas.text([left - 3.0, y], Anchor::End, SMALL, INK, &font::shortened(label, SMALL, label_room));
            for (column, &count) in counts[row].iter().enumerate().take(columns.len()) {
                let (x, share) = (left + cell_width * column as f64, count as f64 / total as f64);
                let cell = rectangle([x, top], [x + cell_width, top + cell_height]);
                canvas.region(&[cell], tint(on_light(Hue::Blue), share), Pen::solid(GRID, 0.5));
                let color = if share > 0.75 { WHITE } else { INK };
                canvas.text([x + cell_width / 2.0, y], Anchor::Middle, SMALL, color, &count.to_string());
            }
        }
        let is_turned = font::widest(&columns, SMALL) > cell_width - 2.0;
        for (column, label) in columns.iter().enumerate() {
            let (x, label) = (left + cell_width * (column as f64 + 0.5), font::shortened(label, SMALL, label_room));
            match is_turned {
                true => canvas.turned_text([x, floor + 3.0], -90.0, Anchor::End, (SMALL, INK), &label),
                false => canvas.text([x, floor + 7.0], Anchor::Middle, SMALL, INK, &label),
            }
        }
        let y = floor + LINE + if is_turned { label_room } else { LINE };
        canvas.text([left + cell_width * columns.len() as f64 / 2.0, y], Anchor::Middle, TITLE, INK, "Predicted");
        let at = [left - label_room - 6.0 - LINE / 2.0, MARGIN.midpoint(floor)];
        canvas.turned_text(at, -90.0, Anchor::Middle, (TITLE, INK), "Actual");
        let (right, all, share) =
            (confusion.right(), name::count(confusion.rows(), "row"), 100.0 * confusion.accuracy());
        let note = format!("{}: right in {right} of {all} ({share:.1}%). Shaded by row.", decision.name);
        let bottom = canvas.note([MARGIN, y + LINE], width - 2.0 * MARGIN, &note);
        Ok(canvas.finish(format!("Confusion matrix of {}", decision.name), width, bottom))
    }
}

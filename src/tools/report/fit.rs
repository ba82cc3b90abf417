//! The chapter on how well a design matches a table.

use std::sync::Arc;

use super::contents::Writer;
use crate::runtime::design::Design;
use crate::runtime::model::{name, number};
use crate::tools::data::Data;
use crate::tools::figure::Figure;

/// The most outputs that get a figure.
const MAX_FIGURES: usize = 12;

/// A table that has columns for some outputs or decisions.
#[derive(Clone, Debug, PartialEq)]
pub struct MeasuredOn {
    /// What to call the table, such as its file's name.
    pub caption: String,
    pub data: Arc<Data>,
    /// Whether the design was learned, and so perhaps from these very rows.
    pub is_learned: bool,
}

impl Writer<'_> {
    pub(super) fn fit(&mut self, MeasuredOn { caption, data, is_learned }: &MeasuredOn) {
        let (chain, design) = (self.chain, Design::of(self.chain));
        let outcome = data.outcome(&design);
        self.heading(1, "Results on a table");
        self.say(format!("These are for {} of {caption}.", name::count(data.rows(), "row")));
        if *is_learned {
            self.remark("Rows that the system learned from flatter these figures.");
        }
        data.notes.iter().chain(&outcome.refusal).for_each(|note| self.remark(&format!("In {caption}, {note}.")));
        for (index, (decision, winners)) in chain.decisions().iter().zip(&outcome.winners).enumerate() {
            let Some(confusion) = data.confusion(chain, index, winners) else { continue };
            let (right, rows, share) = (confusion.right(), confusion.rows(), 100.0 * confusion.accuracy());
            self.say(format!("{} is right for {right} of {rows} rows, which is {share:.1}%.", decision.name));
            Figure::confusion(decision, &confusion).into_iter().for_each(|figure| self.drawn(figure));
        }
        let outputs = design.interface().outputs.iter().enumerate();
        let measured =
            Vec::from_iter(outputs.filter_map(|(index, it)| Some((index, it, data.error(&outcome.values, index)?))));
        let rows = measured.iter().map(|(_, output, error)| {
            let [rms, mean, worst] = [error.rms, error.mean_absolute, error.worst]
                .map(|size| number::with_unit(&number::exact(number::significant(size, 3)), &output.unit));
            [output.title().into(), rms, mean, worst, error.r_squared.map_or(String::new(), |it| number::fixed(it, 4))]
        });
        self.table(["Output", "RMS error", "Mean absolute error", "Worst", "R²"], rows);
        for &(index, output, _) in measured.iter().take(MAX_FIGURES) {
            Figure::fit(output, index, data, &outcome.values).into_iter().for_each(|figure| self.drawn(figure));
        }
    }
}

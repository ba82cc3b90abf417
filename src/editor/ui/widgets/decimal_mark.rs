//! The choice of a table's decimal mark.

use egui::Ui;
use fuzzyforge::internal::data::DecimalMark;

use super::one_of;

const MARKS: [DecimalMark; 2] = [DecimalMark::Point, DecimalMark::Comma];

/// Offers the decimal marks. Returns the new choice, in which `None` leaves the mark to be worked out.
pub fn decimal_mark(ui: &mut Ui, stated: Option<DecimalMark>) -> Option<Option<DecimalMark>> {
    let marks = [None].into_iter().chain(MARKS.map(Some));
    one_of(ui, "Decimal mark", stated, marks, ui.available_width(), |mark| mark.map_or("Automatic", caption))
}

/// Asks for the mark, with a button for each. Returns the answer.
pub fn decimal_mark_question(ui: &mut Ui) -> Option<DecimalMark> {
    ui.label("Which is the decimal mark?");
    let row = ui.horizontal(|ui| MARKS.map(|mark| ui.button(caption(mark)).clicked().then_some(mark)));
    row.inner.into_iter().flatten().next()
}

fn caption(mark: DecimalMark) -> &'static str {
    match mark {
        DecimalMark::Point => "Point (1,234.5)",
        DecimalMark::Comma => "Comma (1.234,5)",
    }
}

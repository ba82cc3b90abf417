//! The choice of a table's decimal mark.

use egui::Ui;

use super::dropdown;
use crate::data::DecimalMark;

/// Returns the new choice, in which `None` leaves the mark to be worked out.
pub fn decimal_mark(ui: &mut Ui, stated: Option<DecimalMark>) -> Option<Option<DecimalMark>> {
    let caption = |mark| match mark {
        None => "Automatic",
        Some(DecimalMark::Point) => "Point (1,234.5)",
        Some(DecimalMark::Comma) => "Comma (1.234,5)",
    };
    let mut picked = stated;
    dropdown(ui, "Decimal mark", caption(stated), Some(ui.available_width()), |ui| {
        for mark in [None, Some(DecimalMark::Point), Some(DecimalMark::Comma)] {
            ui.selectable_value(&mut picked, mark, caption(mark));
        }
    });
    (picked != stated).then_some(picked)
}

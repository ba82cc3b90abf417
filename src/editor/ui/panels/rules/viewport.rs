//! Which part of the list is in view. It holds on to a row, so nothing jumps when the heights above that change.

use std::collections::BTreeMap;

use super::row::RuleRow;
use super::rows::{Kind, RULE_HEIGHT, Rows};

/// How many rows above the view are measured, so that they have their true heights as they scroll in.
const ROWS_AHEAD: usize = 4;

#[derive(Default)]
pub struct Viewport {
    /// The first row in view.
    row: usize,
    /// How much of that row is above the view.
    hidden: f32,
}

impl Viewport {
    /// The distance from the top of the list to the top of the view.
    pub fn offset(&self, rows: &Rows) -> f32 {
        rows.rows.get(self.row).or(rows.rows.last()).map_or(0.0, |row| row.top + self.hidden)
    }

    pub fn scroll_to(&mut self, rows: &Rows, offset: f32) {
        self.row = rows.within(offset, offset).start;
        self.hidden = offset - rows.rows.get(self.row).map_or(offset, |row| row.top);
    }

    /// Lays out the rules in a view of this `height`, by their rows, and gives those their heights. The view first
    /// moves no further than it must to show the row that is to be `revealed`.
    pub fn lay_out<'a>(
        &mut self,
        rows: &mut Rows,
        height: f32,
        revealed: Option<usize>,
        lay_out_rule: impl Fn(usize) -> RuleRow<'a>,
    ) -> BTreeMap<usize, RuleRow<'a>> {
        let mut laid_out = BTreeMap::new();
        let mut measure = |rows: &mut Rows, wanted: std::ops::Range<usize>| {
            let before = laid_out.len();
            for row in wanted.filter(|&row| rows.rows.get(row).is_some_and(|row| row.kind == Kind::Rule)) {
                laid_out.entry(row).or_insert_with(|| lay_out_rule(rows.rules(row)[0]));
            }
            rows.set_heights(laid_out.iter().map(|(&row, rule)| (row, rule.height())));
            laid_out.len() > before
        };
        revealed.into_iter().for_each(|row| _ = measure(rows, row..row + 1));
        // Measuring can make room for more rows, or push the revealed one out again.
        loop {
            let mut offset = self.offset(rows);
            if let Some(row) = revealed.map(|row| &rows.rows[row]) {
                let margin = ((height - row.height) / 2.0).clamp(0.0, RULE_HEIGHT + 4.0);
                offset = offset.max(row.top + row.height + margin - height).min(row.top - margin);
            }
            let offset = offset.min(rows.height() - height).max(0.0);
            self.scroll_to(rows, offset);
            let shown = rows.within(offset, offset + height);
            if !measure(rows, shown.start.saturating_sub(ROWS_AHEAD)..shown.end) {
                return laid_out;
            }
        }
    }
}

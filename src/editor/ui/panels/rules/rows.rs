//! The rows of the list: the rules that the filter finds, under the headings of their groups.
//!
//! A rule's height is judged from the length of its text until its row comes into view and is measured.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use fuzzyforge::internal::model::{Rules, System};

use super::sentence::{LETTER, LINE};
use crate::editor::authoring::query::Query;

/// The height of a rule that fits on one line.
pub const RULE_HEIGHT: f32 = 26.0;
const NOTE_HEIGHT: f32 = 14.0;
const HEADING_HEIGHT: f32 = 30.0;

/// A group's name, or `None` for the rules that are in none.
pub type Group = Option<Arc<str>>;

/// What the rows are found for.
#[derive(Clone, Default, PartialEq)]
pub struct Filter {
    /// The words that the user typed.
    pub text: String,
    /// The groups that show only their headings, while there are no words.
    pub folded: BTreeSet<Group>,
    /// The rule that is being typed, which is listed whatever it says.
    pub typed: Option<usize>,
}

#[derive(Default)]
pub struct Rows {
    /// The list's rows, from the top down.
    pub rows: Vec<Row>,
    /// The indices of the rules that the filter finds, folded or not.
    pub found: Vec<usize>,
    /// The width of text that the heights are for.
    width: f32,
    source: (Filter, Rules),
}

pub struct Row {
    /// Whether the row is a rule or a heading.
    pub kind: Kind,
    /// The rules that the row stands for, as a stretch of [`Rows::found`].
    rules: Range<usize>,
    /// The row's distance from the top of the list.
    pub top: f32,
    /// The row's height.
    pub height: f32,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Rule,
    /// The heading above a run of rules with one group.
    Heading {
        is_folded: bool,
    },
}

impl Rows {
    /// Finds the rows again, if the filter or the rules have changed.
    pub fn update(&mut self, system: &System, filter: &Filter) {
        if self.source.0 == *filter && self.source.1.is(&system.rules) {
            return;
        }
        let (query, rules) = (Query::new(&filter.text, system), &system.rules);
        let found: Vec<usize> =
            (0..rules.len()).filter(|&index| query.finds(&rules[index]) || filter.typed == Some(index)).collect();
        let has_groups = rules.iter().any(|rule| rule.group.is_some());
        let (mut rows, mut start) = (Vec::<Row>::new(), 0);
        let mut push = |kind, rules| rows.push(Row { kind, rules, top: 0.0, height: HEADING_HEIGHT });
        for run in found.chunk_by(|&a, &b| rules[a].group == rules[b].group) {
            let is_folded = has_groups && filter.text.trim().is_empty() && filter.folded.contains(&rules[run[0]].group);
            if has_groups {
                push(Kind::Heading { is_folded }, start..start + run.len());
            }
            (start..start + run.len()).filter(|_| !is_folded).for_each(|at| push(Kind::Rule, at..at + 1));
            start += run.len();
        }
        *self = Self { rows, found, width: 0.0, source: (filter.clone(), rules.clone()) };
    }

    /// Judges the rules' heights anew, if their text has another `width` than before.
    pub fn fit_to(&mut self, width: f32) {
        if std::mem::replace(&mut self.width, width) == width {
            return;
        }
        for row in self.rows.iter_mut().filter(|row| row.kind == Kind::Rule) {
            let rule = &self.source.1[self.found[row.rules.start]];
            let more_lines = (rule.text().len() as f32 * LETTER / width).floor();
            row.height = RULE_HEIGHT + more_lines * LINE + if rule.about.note.is_empty() { 0.0 } else { NOTE_HEIGHT };
        }
        self.stack_from(0);
    }

    /// Gives some rows the heights that they were measured to have.
    pub fn set_heights(&mut self, heights: impl Iterator<Item = (usize, f32)>) {
        let changed = heights.filter(|&(row, height)| std::mem::replace(&mut self.rows[row].height, height) != height);
        if let Some(first) = changed.map(|(row, _)| row).min() {
            self.stack_from(first);
        }
    }

    /// Puts each row after `first` below the one before it.
    fn stack_from(&mut self, first: usize) {
        let mut top = self.rows.get(first).map_or(0.0, |row| row.top);
        for row in &mut self.rows[first..] {
            row.top = top;
            top += row.height;
        }
    }

    /// The indices of the rules that a row stands for.
    pub fn rules(&self, row: usize) -> &[usize] {
        &self.found[self.rows[row].rules.clone()]
    }

    /// The indices of the rules of two rows and all between them.
    pub fn rules_between(&self, a: usize, b: usize) -> &[usize] {
        let (a, b) = (&self.rows[a].rules, &self.rows[b].rules);
        &self.found[a.start.min(b.start)..a.end.max(b.end)]
    }

    /// The row of a rule, or the heading that it is folded under.
    pub fn row_of(&self, rule: usize) -> Option<usize> {
        let at = self.found.binary_search(&rule).ok()?;
        self.rows.partition_point(|row| row.rules.start <= at).checked_sub(1)
    }

    pub fn height(&self) -> f32 {
        self.rows.last().map_or(0.0, |last| last.top + last.height)
    }

    /// The rows that reach between two heights.
    pub fn within(&self, top: f32, bottom: f32) -> Range<usize> {
        self.rows.partition_point(|row| row.top + row.height < top)..self.rows.partition_point(|row| row.top < bottom)
    }
}

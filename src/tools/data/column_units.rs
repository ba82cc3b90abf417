//! Holds each column of a table to one unit, and to that of its variable.

use super::{Column, Problem, Remedy, VariableName, unit};
use crate::runtime::model::name;

/// What is known of one column's unit.
#[derive(Clone, Default)]
pub struct ColumnUnit {
    /// The column's variable, if that has a unit and the user did not choose the column for it.
    pub variable: Option<VariableName>,
    /// The unit as the column first wrote it, and the line where it did.
    written: Option<(String, usize)>,
    is_percent: bool,
    /// The line of a number from -1 to 1 that has no unit. Among percentages it may be a share.
    bare_share: Option<usize>,
    has_percent_cells: bool,
    /// Whether some number lies outside -1 to 1, and so is no share.
    has_more_than_shares: bool,
}

impl ColumnUnit {
    /// The unit that the cells, or the row of units, have given so far.
    pub fn written(&self) -> &str {
        self.written.as_ref().map_or("", |(unit, _)| unit)
    }

    /// Takes note of a unit that is written on `line`.
    pub fn add(&mut self, written: &str, line: usize, index: usize, heading: &str) -> Result<(), Problem> {
        match (&self.written, &self.variable) {
            (Some((first, _)), _) if first == written || unit::same(first, written) => Ok(()),
            (Some((first, first_line)), _) => {
                let heading = name::excerpt(heading);
                let message = format!("{heading} is in {written} here, and in {first} on line {first_line}");
                Err(Problem::at(line, message + "; convert the column to one unit"))
            }
            (None, Some(variable)) if !unit::same(&variable.unit, written) => {
                Err(other_unit(variable, written, Column { index, heading: heading.into() }, line))
            }
            (None, _) => {
                (self.written, self.is_percent) = (Some((written.into(), line)), unit::same(written, "%"));
                Ok(())
            }
        }
    }

    /// Takes note of a number, and refuses a column that has both `12%` and `0.12`.
    #[inline]
    pub fn add_number(&mut self, value: f64, has_unit: bool, line: usize, heading: &str) -> Result<(), Problem> {
        self.has_percent_cells |= has_unit && self.is_percent;
        self.has_more_than_shares |= value.abs() > 1.0;
        if self.bare_share.is_none() && !has_unit && value != 0.0 && value.abs() < 1.0 {
            self.bare_share = Some(line);
        }
        match self.bare_share {
            Some(line) if self.has_percent_cells => Err(share_among_percentages(line, heading)),
            _ => Ok(()),
        }
    }

    /// A note if a percentage's whole column looks like shares of 1, as cells do that have lost their format.
    pub fn take_doubt(&mut self, heading: &str) -> Option<Problem> {
        let variable = self.variable.as_ref().filter(|it| it.is_percentage && !self.has_more_than_shares)?;
        self.bare_share.take()?;
        let (heading, name) = (name::excerpt(heading), name::excerpt(&variable.name));
        Some(Problem::whole(format!(
            "no number under {heading} is above 1, but {name} is in %, so 0.5 is read as 0.5%; \
             if it means 50%, format the column as percentages"
        )))
    }
}

#[cold]
fn share_among_percentages(line: usize, heading: &str) -> Problem {
    let message = format!("the number under {} has no %, as others there do", name::excerpt(heading));
    Problem::at(line, message + ", so it may be a share of 1; write it with %")
}

/// The refusal of a column that is in the unit `written`, which is not its variable's.
pub fn other_unit(variable: &VariableName, written: &str, column: Column, line: usize) -> Problem {
    let (heading, VariableName { name, unit, .. }) = (name::quoted(&column.heading), variable);
    let message = format!("the column {heading} is in {}, but {name} is in {unit}; convert it", name::excerpt(written));
    Problem::at(line, message).with(Remedy::AcceptUnit(name.clone(), column))
}

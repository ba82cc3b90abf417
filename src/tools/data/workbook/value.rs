//! A cell's value as text: numbers with all their digits, and dates and times in ISO's order.

use std::borrow::Cow;

use calamine::{DataRef, ExcelDateTime};
use jiff::civil::DateTime;

use super::notation::Notation;

/// What stands in the cell of a formula whose value was never saved.
pub const UNCALCULATED: &str = "#UNCALCULATED!";
/// What a spreadsheet shows for a number or a date that it cannot hold.
const OUT_OF_RANGE: &str = "#NUM!";
const DAY: f64 = 86_400.0;
/// The serial number of the first day of the year 10000.
const END_OF_DATES: f64 = 2_958_466.0;

/// What a cell holds.
pub enum Value<'a> {
    Empty,
    /// Text that was typed, which may still spell a number.
    Text(Cow<'a, str>),
    /// A number, a date, a truth value or an error, in our own spelling.
    Stored(Cow<'a, str>),
    /// A formula whose value was never saved.
    Uncalculated,
}

impl<'a> Value<'a> {
    /// A cell of one of Excel's formats.
    pub fn of(cell: &'a DataRef<'_>, notation: &Notation) -> Self {
        match cell {
            DataRef::Empty => Self::Empty,
            DataRef::Int(number) => Self::number(*number as f64, notation),
            DataRef::Float(number) => Self::number(*number, notation),
            DataRef::String(text) | DataRef::DurationIso(text) => Self::Text(text.into()),
            DataRef::SharedString(text) => Self::Text((*text).into()),
            DataRef::Bool(truth) => Self::truth(*truth),
            DataRef::DateTime(serial) => Self::serial(serial, notation),
            DataRef::DateTimeIso(text) => Self::iso_date(text, notation.has_time),
            DataRef::Error(error) => Self::Text(error.to_string().into()),
        }
    }

    pub fn number(number: f64, notation: &Notation) -> Self {
        Self::Stored(if number.is_finite() { notation.write(number).into() } else { OUT_OF_RANGE.into() })
    }

    pub fn truth(truth: bool) -> Self {
        Self::Stored(if truth { "TRUE" } else { "FALSE" }.into())
    }

    /// A date such as `2026-03-01T14:02:07`. Midnight is left out unless the cell `shows_time`.
    pub fn iso_date(text: &str, shows_time: bool) -> Self {
        text.parse().map_or_else(|_| Self::Text(text.to_owned().into()), |date| Self::date(date, shows_time))
    }

    /// A time of day or a duration, whose hours may pass 24.
    pub fn time(seconds: f64) -> Self {
        let microseconds = (seconds.abs() * 1e6).round() as u64;
        let (whole, sign) = (microseconds / 1_000_000, if seconds < 0.0 { "-" } else { "" });
        let fraction = format!(".{:06}", microseconds % 1_000_000);
        let fraction = fraction.trim_end_matches('0').trim_end_matches('.');
        Self::Stored(format!("{sign}{:02}:{:02}:{:02}{fraction}", whole / 3600, whole / 60 % 60, whole % 60).into())
    }

    fn date(date: DateTime, shows_time: bool) -> Self {
        let is_day = !shows_time && date == date.start_of_day();
        Self::Stored(if is_day { date.date().to_string() } else { format!("{} {}", date.date(), date.time()) }.into())
    }

    fn serial(serial: &ExcelDateTime, notation: &Notation) -> Self {
        // A stopwatch may run past midnight, but a number beyond a year is a date whose day is not shown.
        const MAX_DAYS_ELAPSED: f64 = 366.0;
        let days = serial.as_f64();
        let is_time = !notation.has_date && days < if notation.has_time { MAX_DAYS_ELAPSED } else { 1.0 };
        if days.is_finite() && (serial.is_duration() || is_time) {
            return Self::time(days * DAY);
        }
        let date = (0.0..END_OF_DATES).contains(&days).then(|| serial.to_ymd_hms_milli()).and_then(|parts| {
            let (year, month, day, hour, minute, second, millisecond) = parts;
            let [month, day, hour, minute, second] = [month, day, hour, minute, second].map(|part| part as i8);
            DateTime::new(year as i16, month, day, hour, minute, second, i32::from(millisecond) * 1_000_000).ok()
        });
        date.map_or(Self::Stored(OUT_OF_RANGE.into()), |date| Self::date(date, notation.has_time))
    }
}

//! Clock times and dates in a log, as seconds.

use jiff::Timestamp;
use jiff::civil::Date;

const DAY: f64 = 86_400.0;
/// The ways to write a date, with dashes for whatever parts it. Years of two digits come first, since `%Y` takes those
/// too.
const DATE_FORMATS: [&str; 9] =
    ["%d-%m-%y", "%m-%d-%y", "%y-%m-%d", "%d-%b-%y", "%Y-%m-%d", "%d-%m-%Y", "%m-%d-%Y", "%d-%b-%Y", "%b-%d-%Y"];

/// A column of clock times while it is read.
#[derive(Default)]
pub struct Clock {
    /// Each date as it is written, once for each run of rows that have it.
    dates: Vec<String>,
    /// For each row, its place in `dates` and its time.
    rows: Vec<Option<(Option<usize>, TimeOfDay)>>,
}

#[derive(Clone, Copy)]
struct TimeOfDay {
    seconds: f64,
    /// Whether it has only two whole numbers, which were taken for hours and minutes.
    is_short: bool,
}

/// What a column of clock times says.
pub struct ClockTimes {
    /// Each row's seconds since the first, or NaN where it has no time.
    pub seconds: Vec<f64>,
    /// Whether times such as `12:30` were taken for hours and minutes, with nothing to show that they are.
    pub assumes_hours: bool,
}

impl Clock {
    /// Takes in the cell of the row at `index`, and says whether it is a time.
    pub fn add(&mut self, index: usize, cell: &str) -> bool {
        let Some((date, time)) = split(cell) else { return false };
        if !date.is_empty() && self.dates.last().is_none_or(|last| last != date) {
            if readings(date).iter().all(Option::is_none) {
                return false;
            }
            self.dates.push(date.to_owned());
        }
        self.rows.resize(index, None);
        self.rows.push(Some(((!date.is_empty()).then(|| self.dates.len() - 1), time)));
        true
    }

    /// How many cells were times.
    pub fn count(&self) -> usize {
        self.rows.iter().flatten().count()
    }

    /// The times of so many `rows`. Times with no date go on across midnight.
    pub fn finish(mut self, rows: usize) -> ClockTimes {
        self.rows.resize(rows, None);
        let (days, times) = (self.days(), || self.rows.iter().flatten().map(|(_, time)| time));
        let is_short = days.is_empty() && times().all(|time| time.is_short);
        let is_minutes = is_short && times().any(|time| time.seconds >= DAY + 3600.0);
        let scale = if is_minutes { 1.0 / 60.0 } else { 1.0 };
        // A spreadsheet that shows only minutes and seconds starts again each hour.
        let latest = times().map(|time| time.seconds * scale).fold(0.0, f64::max);
        let period = if latest < 3600.0 && latest > 3540.0 { 3600.0 } else { DAY };
        let (mut first, mut last) = (None, None::<f64>);
        let seconds = self.rows.iter().map(|row| {
            let Some((date, time)) = row else { return f64::NAN };
            let own = time.seconds * scale;
            let own = match (date, last) {
                (Some(date), _) => own + days[*date] * DAY,
                (None, Some(last)) if latest <= period => own + period * ((last - own) / period).round(),
                (None, _) => own,
            };
            last = Some(own).filter(|own| own.is_finite()).or(last);
            first = first.or(last);
            own - first.unwrap_or(own)
        });
        ClockTimes { seconds: seconds.collect(), assumes_hours: is_short && !is_minutes }
    }

    /// The day of each date, counted from the first. Where day and month could be either way round, the log is taken
    /// to be the shorter of the two.
    fn days(&self) -> Vec<f64> {
        let read: Vec<_> = self.dates.iter().map(|date| readings(date)).collect();
        let under = |format: usize| {
            let first = read.iter().find_map(|it| it[format]);
            let day = |date: Option<Date>| Some(date?.duration_since(first?).as_secs_f64() / DAY);
            Vec::from_iter(read.iter().map(|it| day(it[format]).unwrap_or(f64::NAN)))
        };
        let faults = |days: &Vec<f64>| {
            let travel: f64 = days.windows(2).map(|pair| (pair[1] - pair[0]).abs()).filter(|it| !it.is_nan()).sum();
            (days.iter().filter(|day| day.is_nan()).count(), travel as u64)
        };
        (0..DATE_FORMATS.len()).map(under).min_by_key(faults).unwrap_or_default()
    }
}

/// Whether two cells are a date and a time of day, which a space has parted.
pub fn is_date_and_time(first: &str, second: &str) -> bool {
    time_of_day(second).is_some() && readings(first).iter().any(Option::is_some)
}

/// The date that a text is under each of the formats.
fn readings(date: &str) -> [Option<Date>; DATE_FORMATS.len()] {
    let parts = Vec::from_iter(date.split(['-', '.', '/', ' ', ',']).filter(|part| !part.is_empty()));
    let dashed = parts.join("-");
    DATE_FORMATS.map(|format| Date::strptime(format, &dashed).ok())
}

/// A cell's date, which may be empty, and its time. A time with an offset is given in UTC.
fn split(cell: &str) -> Option<(&str, TimeOfDay)> {
    // Serial monitors put the time in brackets, or an arrow after it.
    let cell = cell.split_once("->").map_or(cell, |(time, _)| time).trim().trim_matches(['[', ']']);
    let Some(colon) = cell.find(':') else {
        let is_date = cell.starts_with(|c: char| c.is_ascii_digit()) && cell.matches(['-', '/', '.']).count() == 2;
        return is_date.then_some((cell, TimeOfDay { seconds: 0.0, is_short: false }));
    };
    let date = cell[..colon].trim_end_matches(|c: char| c.is_ascii_digit());
    let time = cell[date.len()..].trim_end_matches("UTC").trim_end_matches(['Z', ' ']);
    let (time, offset) = time.split_at(time.find(['+', '-']).unwrap_or(time.len()));
    let mut time = time_of_day(time)?;
    if !offset.is_empty() {
        time.seconds += format!("1970-01-01T00:00{offset}").parse::<Timestamp>().ok()?.as_second() as f64;
    }
    Some((date.trim_end_matches(['T', '_', ' ', ',']), time))
}

/// Reads `14:02:07,5`, `2:02 PM` or a stopwatch's `125:00:01` and `02:07.5`, which are no civil times.
fn time_of_day(text: &str) -> Option<TimeOfDay> {
    let digits = text.trim_end_matches(|c: char| c.is_alphabetic() || c.is_whitespace());
    let number = |part: &str| {
        let is_plain = part.bytes().all(|byte| byte.is_ascii_digit() || matches!(byte, b'.' | b','));
        part.replace(',', ".").parse::<f64>().ok().filter(|value| is_plain && value.is_finite())
    };
    let parts: Vec<f64> = digits.split(':').map(number).collect::<Option<_>>()?;
    let has_fraction = digits.contains(['.', ',']);
    let (hours, rest) = match parts[..] {
        [minutes, seconds] if has_fraction => (0.0, 60.0 * minutes + seconds),
        [hours, minutes] => (hours, 60.0 * minutes),
        [hours, minutes, seconds] => (hours, 60.0 * minutes + seconds),
        [hours, minutes, seconds, milliseconds] => (hours, 60.0 * minutes + seconds + milliseconds / 1000.0),
        _ => return None,
    };
    let half = text[digits.len()..].trim().to_lowercase();
    let hours = match &*half {
        "" => hours,
        "am" => hours % 12.0,
        "pm" => hours % 12.0 + 12.0,
        _ => return None,
    };
    Some(TimeOfDay { seconds: 3600.0 * hours + rest, is_short: parts.len() == 2 && !has_fraction && half.is_empty() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clock_times_become_seconds_since_the_first() {
        for (cells, expected) in [
            (["23:59:59", "00:00:01.5"], 2.5),
            (["[12:00:01.020]", "[12:00:01.040]"], 0.02),
            (["11:59:59 AM", "12:00:01 PM"], 2.0),
            (["12:59:59 PM", "1:00:00 PM"], 1.0),
            (["59:59.5", "00:00.5"], 1.0),
            (["23:00:00", "125:00:00"], 102.0 * 3600.0),
            (["12:30", "12:31"], 60.0),
            (["00:10", "45:10"], 2700.0),
            (["2026-12-31T23:59:59Z", "2027-01-01T00:00:00.25Z"], 1.25),
            (["2026-10-25T02:59:59+02:00", "2026-10-25T02:00:00+01:00"], 1.0),
            (["30.12.2026 14:02:07,000", "31.12.2026 14:02:07,020"], 86_400.02),
            (["01/02/2026 23:59:59", "02/02/2026 00:00:00"], 1.0),
            (["2/1/26 11:59:59 PM", "2/2/26 12:00:00 AM"], 1.0),
            (["28-Feb-2026 23:59", "01-Mar-2026 00:00"], 60.0),
            (["2026-02-28", "2026-03-01"], 86_400.0),
        ] {
            let mut clock = Clock::default();
            assert!(cells.iter().enumerate().all(|(index, cell)| clock.add(index, cell)), "{cells:?}");
            let seconds = clock.finish(2).seconds;
            assert!(seconds[0] == 0.0 && (seconds[1] - expected).abs() < 1e-9, "{cells:?}: {seconds:?}");
        }
    }

    #[test]
    fn other_cells_are_no_times() {
        for cell in ["", "12.5", "-1e-5", "OK", "error: 5", "1.2.3.4", "a:b", "12:", "99/99/2026 10:00:00"] {
            assert!(!Clock::default().add(0, cell), "{cell}");
        }
    }
}

//! Numbers as people write and read them.

use crate::runtime::model::math;

/// Reads a finite number as it is typed, with a decimal point or a decimal comma.
pub fn parse(text: &str) -> Option<f64> {
    let text = text.trim();
    let plain = text.parse().or_else(|_| text.replace('−', "-").replacen(',', ".", 1).parse());
    plain.ok().filter(|value: &f64| value.is_finite())
}

/// The decimal mark that a file is known to use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Point,
    Comma,
    Unknown,
}

/// Why text in a file was not taken as a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unclear {
    NotANumber,
    /// The mark could be a decimal mark or group the thousands, as in 1,234.
    Ambiguous,
}

/// Reads a finite number from a file, where thousands may be grouped and we must not guess.
pub fn parse_in(text: &str, mark: Mark) -> Result<f64, Unclear> {
    let text = text.trim();
    let plain = |text: &str| text.parse().ok().filter(|value: &f64| value.is_finite()).ok_or(Unclear::NotANumber);
    if mark != Mark::Comma
        && let Ok(value) = plain(text)
    {
        return Ok(value);
    }
    let decimal = match (mark_of(text), mark) {
        (Mark::Unknown, Mark::Unknown) if text.contains(',') => return Err(Unclear::Ambiguous),
        (Mark::Comma, _) | (Mark::Unknown, Mark::Comma) => ',',
        _ => '.',
    };
    let text = text.replace('−', "-");
    let (whole, fraction) = text.split_once(decimal).unwrap_or((&text, ""));
    let groups: Vec<&str> = whole.split([',', '.', ' ', '\'', '\u{a0}', '\u{202f}']).collect();
    if !groups[1..].iter().all(|group| group.len() == 3) || (groups.len() > 1 && !is_leading_group(groups[0])) {
        return Err(Unclear::NotANumber);
    }
    plain(&if fraction.is_empty() { groups.concat() } else { format!("{}.{fraction}", groups.concat()) })
}

/// The decimal mark that a number's own text proves.
pub fn mark_of(text: &str) -> Mark {
    let text = text.trim();
    let Some(at) = text.rfind([',', '.']) else {
        return Mark::Unknown;
    };
    let (before, last, after) = (&text[..at], &text[at..=at], &text[at + 1..]);
    let (this, other) = if last == "," { (Mark::Comma, Mark::Point) } else { (Mark::Point, Mark::Comma) };
    if before.contains(last) {
        other
    } else if is_leading_group(before) && after.len() == 3 && after.bytes().all(|c| c.is_ascii_digit()) {
        Mark::Unknown
    } else {
        this
    }
}

fn is_leading_group(text: &str) -> bool {
    let digits = text.trim_start_matches(['-', '+', '−']);
    (1..=3).contains(&digits.len()) && !digits.starts_with('0') && digits.bytes().all(|c| c.is_ascii_digit())
}

/// The shortest text that reads back as exactly `value`.
pub fn exact(value: f64) -> String {
    let size = value.abs();
    if value.is_nan() {
        "nan".into()
    } else if size != 0.0 && !(1e-5..1e16).contains(&size) {
        format!("{value:e}")
    } else {
        format!("{value}")
    }
}

/// `value` to six significant digits without trailing zeros, for use in a sentence.
pub fn short(value: f64) -> String {
    exact(significant(value, 6) + 0.0)
}

/// `value` to four significant digits, for a figure of any size in a narrow column.
pub fn brief(value: f64) -> String {
    let is_plain = value == 0.0 || (1e-3..1e6).contains(&value.abs());
    if is_plain { exact(significant(value, 4) + 0.0) } else { format!("{value:.1e}") }
}

/// `value` to a fixed number of decimals, never as "-0.00".
pub fn fixed(value: f64, decimals: usize) -> String {
    if value.abs() >= 1e12 || decimals > 10 {
        return format!("{value:.3e}");
    }
    let is_tie = (value * math::powi(10.0, decimals as i32)).fract().abs() == 0.5;
    let text = format!("{:.decimals$}", if is_tie { past_tie(value) } else { value });
    match text.strip_prefix('-') {
        Some(digits) if digits.bytes().all(|c| matches!(c, b'0' | b'.')) => digits.to_owned(),
        _ => text,
    }
}

/// Whether a unit is a currency's sign that English puts before the number.
pub fn is_unit_first(unit: &str) -> bool {
    matches!(unit, "$" | "£" | "€" | "¥" | "₹")
}

/// A written number with its unit, which may be empty: `2.5 m`, `9°` or `-£40`.
pub fn with_unit(number: &str, unit: &str) -> String {
    let (digits, unit) = (number.trim_start_matches(['-', '−']), unit.trim());
    match is_unit_first(unit) && digits.starts_with(|first: char| first.is_ascii_digit()) {
        true => format!("{}{unit}{digits}", &number[..number.len() - digits.len()]),
        false if unit == "°" => format!("{number}°"),
        false => format!("{number} {unit}").trim_end().to_owned(),
    }
}

/// `value` rounded to `digits` significant digits.
pub fn significant(value: f64, digits: usize) -> f64 {
    let nudged = if digits < f64::DIGITS as usize { past_tie(value) } else { value };
    format!("{nudged:.*e}", digits - 1).parse().unwrap_or(value)
}

/// The next number away from zero, so that formatting rounds a half up, as people do, and not to the even digit.
fn past_tie(value: f64) -> f64 {
    if value.is_normal() { value.abs().next_up().min(f64::MAX).copysign(value) } else { value }
}

/// `value` without the last digits' noise that arithmetic leaves: 0.30000000000000004 is 0.3.
pub fn tidy(value: f64) -> f64 {
    significant(value, 12) + 0.0
}

/// The multiple of `step` nearest to `value`.
pub fn round_to(value: f64, step: f64) -> f64 {
    significant((value / step).round() * step, 15) + 0.0
}

/// The smallest of 1, 2 or 5 times a power of ten that is at least `least`.
pub fn round_step(least: f64) -> f64 {
    let power = math::pow(10.0, math::log10(least).floor());
    let factor = [1.0, 2.0, 5.0].into_iter().find(|factor| factor * power >= least * (1.0 - 1e-9));
    tidy(factor.unwrap_or(10.0) * power)
}

/// The values in rising order, each of them once.
pub fn distinct(values: impl IntoIterator<Item = f64>) -> Vec<f64> {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    values.dedup();
    values
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn money_has_its_sign_first() {
        let all = [("41", "£"), ("-2.50", "$"), ("undefined", "€"), ("3", "m"), ("3", "")];
        assert_eq!(all.map(|(number, unit)| with_unit(number, unit)), ["£41", "-$2.50", "undefined €", "3 m", "3"]);
    }

    #[test]
    fn reads_either_decimal_mark_and_nothing_infinite() {
        assert_eq!(parse(" 1,5 "), Some(1.5));
        assert_eq!(parse("−2e3"), Some(-2000.0));
        for text in ["", "nan", "inf", "1e999", "1,2,3", "1,234.5"] {
            assert_eq!(parse(text), None, "{text}");
        }
    }

    #[test]
    fn a_file_is_never_guessed_at() {
        assert_eq!(parse_in("1,234", Mark::Unknown), Err(Unclear::Ambiguous));
        assert_eq!(parse_in("1,234", Mark::Point), Ok(1234.0));
        assert_eq!(parse_in("1,234", Mark::Comma), Ok(1.234));
        assert_eq!(parse_in("1.234", Mark::Comma), Ok(1234.0));
        assert_eq!(parse_in("0,125", Mark::Unknown), Ok(0.125));
        assert_eq!(parse_in("-1.234,5", Mark::Unknown), Ok(-1234.5));
        assert_eq!(parse_in("1 234", Mark::Unknown), Ok(1234.0));
        for text in ["1,2,3", "1 2", "nan", "", "1.2.3"] {
            assert_eq!(parse_in(text, Mark::Comma), Err(Unclear::NotANumber), "{text}");
        }
    }

    #[test]
    fn a_half_is_rounded_up_in_every_form() {
        assert_eq!([fixed(0.3125, 3), fixed(-2.5, 0), fixed(0.3124, 3)], ["0.313", "-3", "0.312"]);
        assert_eq!([significant(0.3125, 3), round_to(0.3125, 0.001), significant(-12.5, 2)], [0.313, 0.313, -13.0]);
    }

    #[test]
    fn rounding_leaves_no_noise() {
        assert_eq!(round_to(0.29, 0.1), 0.3);
        assert_eq!(round_step(0.013), 0.02);
        assert_eq!(fixed(-0.0001, 2), "0.00");
        assert_eq!(short(1.0 / 3.0), "0.333333");
    }
}

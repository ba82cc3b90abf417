//! What a cell's number format says of its number. How it rounds, groups and colours the number does not count.

use crate::runtime::model::number;
use crate::tools::data::unit;

/// The part of a number format that bears on what a cell means.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Notation {
    /// Whether the number is shown as a percentage, a hundred times its value.
    pub is_percentage: bool,
    /// The unit or currency that is shown with the number, or nothing.
    pub unit: String,
    pub is_unit_first: bool,
    /// The fewest digits of a whole number, as for the id 007.
    pub digits: usize,
    /// Whether a date's format has a day or a year.
    pub has_date: bool,
    /// Whether a date's format has hours or seconds.
    pub has_time: bool,
}

impl Notation {
    /// Reads a format code of Excel's, such as `0.0%` or `#,##0.00 [$€-407]`. Its first section decides.
    pub fn of_code(code: &str) -> Self {
        const MAX_LENGTH: usize = 255;
        let (mut notation, mut digits, mut literal) = (Self::default(), String::new(), String::new());
        let code = code.replace("General", "#").replace("GENERAL", "#");
        let mut letters = code.chars().take(MAX_LENGTH);
        while let Some(letter) = letters.next() {
            match letter {
                ';' => break,
                '"' => literal.extend(letters.by_ref().take_while(|&it| it != '"')),
                '\\' => literal.extend(letters.next()),
                '_' | '*' => drop(letters.next()),
                '[' => {
                    let inside: String = letters.by_ref().take_while(|&it| it != ']').collect();
                    literal.extend(inside.strip_prefix('$').and_then(|it| it.split('-').next()));
                }
                '%' => notation.is_percentage = true,
                '0' | '#' | '?' | '.' | ',' => {
                    notation.is_unit_first |= digits.is_empty() && !literal.trim_matches(is_padding).is_empty();
                    digits.push(letter);
                }
                'd' | 'D' | 'y' | 'Y' => notation.has_date = true,
                'h' | 'H' | 's' | 'S' => notation.has_time = true,
                other => literal.push(other),
            }
        }
        if digits.bytes().all(|digit| digit == b'0') {
            notation.digits = digits.len();
        }
        // A comma after the digits shows thousands, so the unit is not that of the value.
        if digits.ends_with(',') { notation } else { notation.with_unit(literal.trim_matches(is_padding)) }
    }

    /// Works out the notation from a `value` and the text that a spreadsheet has `shown` for it.
    pub fn of_shown(value: f64, shown: &str) -> Self {
        if shown.bytes().all(|byte| byte.is_ascii_digit()) {
            return Self { digits: if shown.starts_with('0') { shown.len() } else { 0 }, ..Self::default() };
        }
        let has_no_unit = shown.bytes().all(|byte| matches!(byte, b','..=b'9'));
        let Some((digits, unit)) = (!has_no_unit).then(|| unit::split_value(shown)).flatten() else {
            return Self::default();
        };
        let miss = |wanted: f64| {
            let read = [number::Mark::Point, number::Mark::Comma].map(|mark| number::parse_in(&digits, mark));
            read.into_iter().flatten().map(|it| (it.abs() - wanted.abs()).abs()).fold(f64::INFINITY, f64::min)
        };
        if unit == "%" && miss(100.0 * value) < miss(value) {
            return Self { is_percentage: true, ..Self::default() };
        }
        let is_unit_first = shown.trim_start_matches(is_padding).starts_with(unit);
        if miss(value) <= 0.5 { Self { is_unit_first, ..Self::default() }.with_unit(unit) } else { Self::default() }
    }

    /// The notation with a unit, if the table reader would take it for one.
    pub fn with_unit(self, unit: &str) -> Self {
        let is_read = |cell: String| unit::split_value(&cell) == Some(("1.5".into(), unit)) && !unit.contains(',');
        let is_unit_first = self.is_unit_first && is_read(format!("{unit}1.5"));
        match is_unit_first || is_read(format!("1.5 {unit}")) {
            true => Self { unit: unit.into(), is_unit_first, ..self },
            false => Self { is_unit_first: false, ..self },
        }
    }

    /// A number as its cell means it, with all its digits.
    pub fn write(&self, value: f64) -> String {
        let Self { unit, digits, .. } = self;
        if self.is_percentage {
            return format!("{}%", number::exact(times_power_of_ten(value, 2)));
        }
        match unit.as_str() {
            "" if *digits > 1 && value >= 0.0 && value.fract() == 0.0 => format!("{value:0digits$}"),
            "" => number::exact(value),
            "%" => format!("{}%", number::exact(value)),
            _ if self.is_unit_first => {
                format!("{}{unit}{}", if value < 0.0 { "-" } else { "" }, number::exact(value.abs()))
            }
            _ => format!("{} {unit}", number::exact(value)),
        }
    }
}

/// Moves a number's decimal point. Multiplying would make 7.000000000000001 of 0.07.
pub fn times_power_of_ten(value: f64, power: i32) -> f64 {
    let text = format!("{value:e}");
    let moved =
        |(digits, exponent): (&str, &str)| format!("{digits}e{}", exponent.parse::<i32>().ok()? + power).parse().ok();
    text.split_once('e').and_then(moved).unwrap_or(value)
}

fn is_padding(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '(' | ')' | '+' | '-')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_format_gives_its_unit_and_never_rounds() {
        for (code, value, written) in [
            ("General", 1.234, "1.234"),
            ("0.0", 1.2345, "1.2345"),
            ("0%", 0.07, "7%"),
            ("0.0%;[Red]-0.0%", -0.12345, "-12.345%"),
            ("0\"%\"", 12.0, "12%"),
            ("0\\%", 12.0, "12%"),
            ("\"$\"#,##0.00_);\\(\"$\"#,##0.00\\)", -1500.5, "-$1500.5"),
            ("_($* #,##0_);_($* (#,##0);_($* \"-\"_);_(@_)", 0.0, "$0"),
            ("#,##0.00\\ [$€-407]", 18.5, "18.5 €"),
            ("[$-409]0.0", 2.5, "2.5"),
            ("0.0\" km/h\"", 80.0, "80 km/h"),
            ("General\" kg\"", 5.5, "5.5 kg"),
            ("0.0,\" km\"", 1500.0, "1500"),
            ("0.00E+00", 1500.0, "1500"),
            ("# ?/?", 1.5, "1.5"),
            ("000", 7.0, "007"),
            ("000", 7.5, "7.5"),
        ] {
            assert_eq!(Notation::of_code(code).write(value), written, "{code}");
        }
    }

    #[test]
    fn shown_text_gives_the_same() {
        for (shown, value, written) in [
            ("1,23", 1.234, "1.234"),
            ("12%", 0.1234, "12.34%"),
            ("12 %", 12.0, "12%"),
            ("($1,500.50)", -1500.5, "-$1500.5"),
            ("1.500,00 €", 1500.0, "1500 €"),
            ("1.5 km", 1500.0, "1500"),
            ("007", 7.0, "007"),
        ] {
            assert_eq!(Notation::of_shown(value, shown).write(value), written, "{shown}");
        }
    }
}

//! Units as tables write them: beside a number, in a heading, or in a row of their own.

/// The spellings of each unit, in lower case. The first is its symbol, in which case matters.
const SPELLINGS: &[&[&str]] = &[
    &["%", "％", "percent", "per cent", "percentage", "pct", "prozent"],
    &["‰", "permille", "per mille"],
    &["°", "º", "deg", "degree", "grad"],
    &["°C", "℃", "ºc", "c", "degc", "deg c", "celsius", "degrees c", "degrees celsius", "centigrade"],
    &["°F", "℉", "ºf", "f", "degf", "deg f", "fahrenheit", "degrees f", "degrees fahrenheit"],
    &["K", "kelvin"],
    &["rad", "radian"],
    &["m", "metre", "meter", "metro", "mètre", "м"],
    &["in", "inch", "inches"],
    &["ft", "foot", "feet"],
    &["yd", "yard"],
    &["mi", "mile"],
    &["px", "pixel"],
    &["s", "sec", "second", "sekunde", "sekunden"],
    &["min", "minute", "minuten"],
    &["h", "hr", "hour", "stunde", "stunden"],
    &["d", "day"],
    &["yr", "year"],
    &["g", "gram", "gramme", "gramm"],
    &["lb", "lbs"],
    &["oz", "ounce"],
    &["l", "litre", "liter"],
    &["V", "volt"],
    &["A", "amp", "ampere", "ampère"],
    &["W", "watt"],
    &["Wh", "watt hour", "watt-hour"],
    &["J", "joule"],
    &["N", "newton"],
    &["Ω", "ohm"],
    &["Pa", "pascal"],
    &["bar"],
    &["psi"],
    &["ppm"],
    &["dB", "decibel"],
    &["Hz", "hertz"],
    &["rpm", "rev/min", "r/min", "u/min"],
    &["km/h", "kph", "kmh", "kmph"],
    &["mi/h", "mph"],
    &["m/s", "mps"],
    &["$", "usd", "us$", "dollar"],
    &["€", "eur", "euro"],
    &["£", "gbp"],
    &["¥", "￥", "jpy", "yen", "円"],
    &["₹", "inr", "rupee"],
    &["₽", "rub", "руб"],
    &["zł", "pln"],
    &["Kč", "czk"],
];
/// Each prefix's symbol, and then its other spellings.
const PREFIXES: &[&[&str]] = &[
    &["k", "K", "kilo"],
    &["c", "centi"],
    &["m", "milli"],
    &["µ", "μ", "u", "micro"],
    &["n", "nano"],
    &["h", "hecto"],
    &["M", "mega"],
    &["G", "giga"],
];
/// Currencies that are written with letters, before or after the amount.
const CURRENCY_WORDS: &[&str] = &[
    "USD", "EUR", "GBP", "JPY", "CHF", "CNY", "RMB", "INR", "CAD", "AUD", "NZD", "SEK", "NOK", "DKK", "ISK", "PLN",
    "CZK", "HUF", "RON", "BGN", "RUB", "UAH", "TRY", "BRL", "MXN", "ARS", "CLP", "COP", "ZAR", "KRW", "SGD", "HKD",
    "TWD", "THB", "IDR", "MYR", "PHP", "VND", "ILS", "AED", "SAR", "EGP", "NGN", "kr", "Kr", "zł", "Kč", "Ft", "Fr",
    "lei", "Rs", "Rp", "RM", "TL", "руб", "грн", "лв", "円", "元", "원",
];
/// Words after a number that make it a multiple, a date or a time of day.
const NO_UNITS: &str = "thousand tsd million millions mio mn MM billion bn mrd am pm jan feb mar apr may jun jul aug \
    sep sept oct nov dec january february march april june july august september october november december";
const MINUS: [char; 2] = ['-', '−'];

/// Whether two texts name the same unit, as `km/h` and `kilometres per hour` do.
pub fn same(a: &str, b: &str) -> bool {
    standard(a) == standard(b)
}

/// The seconds in one of a unit of time.
pub fn seconds_in(unit: &str) -> Option<f64> {
    const TIMES: [(&str, f64); 7] =
        [("s", 1.0), ("ms", 1e-3), ("µs", 1e-6), ("ns", 1e-9), ("min", 60.0), ("h", 3600.0), ("d", 86_400.0)];
    let symbol = match &*bare(unit).to_lowercase() {
        "ms" | "millis" => "ms".into(),
        "us" | "micros" => "µs".into(),
        _ => standard(unit),
    };
    TIMES.into_iter().find(|(own, _)| *own == symbol).map(|(_, seconds)| seconds)
}

/// A unit without the brackets that a heading or a row of units puts around it.
pub fn bare(unit: &str) -> &str {
    unit.trim().trim_start_matches(['(', '[']).trim_end_matches([')', ']']).trim()
}

/// The number and the unit in a cell such as `12%`, `-$18`, `(18,50 €)` or `5 kg`. The number is not checked.
pub fn split(cell: &str) -> Option<(String, &str)> {
    let cell = cell.trim();
    // Accounts show nothing as a dash.
    if let Some(unit) = cell.strip_suffix('-').or_else(|| cell.strip_prefix('-')).map(str::trim)
        && is_currency(unit)
    {
        return Some(("0".into(), unit));
    }
    let (first, last) = (cell.find(|c: char| c.is_ascii_digit())?, last_digit(cell)?);
    let is_bare_fraction = cell[..first].strip_suffix('.').is_some_and(|rest| !rest.ends_with(char::is_alphabetic));
    let first = first - usize::from(is_bare_fraction);
    let (before, digits, after) = (&cell[..first], cell.get(first..=last)?, &cell[last + 1..]);
    // Prices show that there are no cents as in 18,- or 18.-.
    let after = [",-", ".-"].iter().find_map(|dash| after.strip_prefix(dash)).unwrap_or(after);
    let is_around = |c: char| c.is_whitespace() || MINUS.contains(&c) || matches!(c, '+' | '(' | ')');
    let unit = match (before.trim_matches(is_around), after.trim_matches(is_around)) {
        // Letters and a dash start a code, such as COP-26.
        (unit, "") if unit.ends_with(char::is_alphabetic) && before.ends_with('-') && !before.contains(' ') => None,
        (unit, "") => Some(unit).filter(|unit| is_currency(unit) || *unit == "%"),
        ("", unit) => Some(unit).filter(|unit| is_currency(unit) || is_measure(unit, after.starts_with(unit))),
        _ => None,
    }?;
    let count = |wanted: &[char]| before.matches(wanted).count() + after.matches(wanted).count();
    let is_bracketed = before.contains('(') && after.contains(')');
    let is_sound = count(&['(', ')']) == 2 * usize::from(is_bracketed) && !after.contains('+');
    match count(&MINUS) + usize::from(is_bracketed) {
        0 if is_sound => Some((digits.to_owned(), unit)),
        1 if is_sound && (is_currency(unit) || !after.contains(MINUS)) => Some((format!("-{digits}"), unit)),
        _ => None,
    }
}

/// The number and the unit in a cell, even a unit of the table's own, as in `250 gold`. A heading such
/// as `2024 sales` has that form too, so this is only for cells that are known to be values.
pub fn split_value(cell: &str) -> Option<(String, &str)> {
    split(cell).or_else(|| {
        let (number, word) = cell.trim().rsplit_once(char::is_whitespace)?;
        let is_word = word.chars().count() > 1 && word.chars().all(char::is_alphabetic);
        let is_unit = is_word && !NO_UNITS.split_whitespace().any(|other| other.eq_ignore_ascii_case(word));
        (is_unit && number.ends_with(|c: char| c.is_ascii_digit())).then(|| (number.to_owned(), word))
    })
}

/// Whether we know this unit or currency, unlike one that a game has made up.
pub fn is_known(unit: &str) -> bool {
    is_currency(unit) || is_measure(unit, false)
}

/// The place of the last digit that is not an exponent of the unit, as the 2 of `m/s2` is.
fn last_digit(cell: &str) -> Option<usize> {
    let without_power = cell.strip_suffix(['2', '3']).filter(|rest| rest.ends_with(['m', 's', '^']));
    without_power.unwrap_or(cell).rfind(|c: char| c.is_ascii_digit())
}

fn is_currency(text: &str) -> bool {
    let is_sign = |c: char| matches!(c, '$' | '¢' | '£' | '¥' | '฿' | '֏' | '￥' | '＄' | '\u{20a0}'..='\u{20c0}');
    // A country's letters may come first, as in R$ and US$.
    let country = text.strip_suffix(is_sign);
    country.is_some_and(|letters| letters.len() <= 3 && letters.bytes().all(|byte| byte.is_ascii_uppercase()))
        || CURRENCY_WORDS.contains(&text.trim_end_matches('.'))
}

/// Whether `text` is a unit of measure. One letter right after a number is not: `2A` may be a class, `5m` a multiple.
fn is_measure(text: &str, touches_number: bool) -> bool {
    let is_one_letter = text.len() == 1 && text.starts_with(char::is_alphabetic);
    // Thousands and millions are written so too.
    let is_multiple = matches!(text, "k" | "K" | "M" | "MM");
    let is_known = |part: &str| symbol(part.trim_end_matches(['²', '³', '2', '3', '^'])).is_some();
    !(is_one_letter && touches_number || is_multiple) && text.split('/').all(is_known)
}

/// The form that all spellings of a unit share. Unknown words are compared in lower case and in the singular.
fn standard(unit: &str) -> String {
    let unit = bare(unit).replace('²', "2").replace('³', "3").replace("⁻¹", "-1").replace('^', "");
    let unit = unit.strip_prefix("in ").unwrap_or(&unit);
    if let Some(symbol) = symbol(unit) {
        return symbol;
    }
    if let Some((over, under)) = unit.split_once('/').or_else(|| unit.split_once(" per ")) {
        return format!("{}/{}", standard(over), standard(under));
    }
    if let Some((over, under)) = unit.strip_suffix("-1").and_then(|rest| rest.split_once([' ', '·', '*'])) {
        return format!("{}/{}", standard(over), standard(under));
    }
    if let Some(base) = unit.strip_suffix(['2', '3']).and_then(symbol) {
        return format!("{base}{}", &unit[unit.len() - 1..]);
    }
    let word = unit.to_lowercase().replace([' ', '·', '*'], "");
    word.strip_suffix('s').unwrap_or(&word).to_owned()
}

/// The symbol of a unit that we know, with its prefix.
fn symbol(unit: &str) -> Option<String> {
    let unprefixed = |unit: &str| {
        let lower = unit.trim().trim_end_matches('.').to_lowercase();
        let singular = lower.strip_suffix('s').filter(|singular| singular.len() > 2 || *singular == "hr");
        let is_spelt = |it: &&str| *it == unit || it.eq_ignore_ascii_case(&lower) || Some(*it) == singular;
        SPELLINGS.iter().find(|spellings| spellings.iter().any(is_spelt)).map(|spellings| spellings[0])
    };
    let prefixed = |spellings: &&[&str]| {
        let after = |prefix: &&str| match unit.split_at_checked(prefix.len())? {
            (start, rest) if start == *prefix || (prefix.len() > 3 && start.eq_ignore_ascii_case(prefix)) => Some(rest),
            _ => None,
        };
        let base = spellings.iter().filter_map(after).find_map(unprefixed)?;
        let takes_prefixes = ["m", "s", "g", "l", "V", "A", "W", "Wh", "J", "N", "Ω", "Pa", "bar", "Hz", "rad"];
        takes_prefixes.contains(&base).then(|| format!("{}{base}", spellings[0]))
    };
    unprefixed(unit).map(str::to_owned).or_else(|| PREFIXES.iter().find_map(prefixed))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_unit_are_the_same_and_others_are_not() {
        let units: &[&[&str]] = &[
            &["m", "metres", "Meters", "[m]", "in m"],
            &["km", "KM", "kilometres", "Kilometer"],
            &["mm", "millimetres"],
            &["ms", "msec", "milliseconds"],
            &["s", "secs", "Seconds"],
            &["min", "mins"],
            &["mW", "milliwatts"],
            &["MW", "megawatt"],
            &["°", "deg", "degrees"],
            &["°C", "degC", "C", "Celsius"],
            &["°F"],
            &["%", "percent"],
            &["m/s", "metres per second", "m / sec", "m s^-1"],
            &["m/s²", "m/s^2", "m/s2"],
            &["km/h", "kph", "kilometres per hour"],
            &["$", "USD"],
            &["€", "EUR", "euros"],
            &["rounds", "Round"],
        ];
        let all = || units.iter().enumerate().flat_map(|(unit, spellings)| spellings.iter().map(move |it| (unit, it)));
        for ((first, a), (second, b)) in all().flat_map(|a| all().map(move |b| (a, b))) {
            assert_eq!(same(a, b), first == second, "{a} and {b}");
        }
    }

    #[test]
    fn codes_and_multiples_have_no_unit() {
        for cell in ["v12", "2A", "5k", "5 K", "1.2M", "3rd", "COP-26", "$5k", "$5%", "--$5", "($5", "5%-", "$", "-"] {
            assert_eq!(split(cell), None, "{cell}");
        }
    }
}

//! Names: what is legal, when two are the same, and which one was meant.

use super::rule::Keyword;

/// The form in which names are compared, since they match without regard to case.
pub fn fold(name: &str) -> String {
    folded(name).collect()
}

fn folded(name: &str) -> impl Iterator<Item = char> {
    // Going through upper case first makes ß equal SS, and final sigma equal sigma.
    name.chars().flat_map(char::to_uppercase).flat_map(char::to_lowercase)
}

/// Whether two names are the same name.
pub fn same(a: &str, b: &str) -> bool {
    if a.is_ascii() && b.is_ascii() { a.eq_ignore_ascii_case(b) } else { folded(a).eq(folded(b)) }
}

/// Whether two keys or setting values are the same, ignoring case, spaces and underscores.
pub fn same_key(a: &str, b: &str) -> bool {
    fn letters(key: &str) -> impl Iterator<Item = u8> {
        key.bytes().filter(|c| !matches!(c, b' ' | b'_')).map(|c| c.to_ascii_lowercase())
    }
    letters(a).eq(letters(b))
}

/// Whether a name may start with this character: any script's letters.
pub fn starts(c: char) -> bool {
    unicode_ident::is_xid_start(c)
}

/// Whether a name may go on with this character: letters with their marks, digits and `_`.
pub fn continues(c: char) -> bool {
    unicode_ident::is_xid_continue(c)
}

/// Why `name` cannot be a name, if it cannot.
pub fn fault(name: &str) -> Option<String> {
    let Some(first) = name.chars().next() else {
        return Some("a name cannot be empty".into());
    };
    if !starts(first) {
        Some("a name must start with a letter".into())
    } else if let Some(odd) = name.chars().find(|&c| !continues(c)) {
        let odd = if odd == ' ' { "a space".into() } else { format!("{odd:?}") };
        Some(format!("a name has only letters, digits and _, not {odd}"))
    } else {
        Keyword::find(name).map(|keyword| format!("{keyword} is a keyword of the rule language"))
    }
}

/// The legal name nearest to `text`. `prefix` goes before one that would not start with a letter.
pub fn legal(text: &str, prefix: &str) -> String {
    if fault(text).is_none() {
        return text.to_owned();
    }
    let text = text.trim();
    let signed = match text.strip_prefix('-') {
        Some(rest) => format!("minus{rest}"),
        None => text.to_owned(),
    };
    let words: Vec<&str> = signed.split(|c| !continues(c)).filter(|word| !word.is_empty()).collect();
    let joined = words.join("_");
    if fault(&joined).is_none() { joined } else { format!("{prefix}{joined}") }
}

/// What to show for `name`: its `label` if the name was made from that, as `LDL_Level` is from `LDL-Level`.
/// A label that says something else, such as `Negative big` for `NB`, does not stand in for the name.
pub fn as_typed<'a>(name: &'a str, label: &'a str) -> &'a str {
    let label = label.trim();
    if label.is_empty() || fault(label).is_none() {
        return name;
    }
    let stem = legal(label, "");
    let is_made_from_label =
        if fault(&stem).is_none() { stem == name } else { !stem.is_empty() && name.ends_with(&stem) };
    if is_made_from_label { label } else { name }
}

/// `wanted`, or it with the lowest number that makes it free.
pub fn unused(wanted: &str, taken: impl Fn(&str) -> bool) -> String {
    if !taken(wanted) {
        return wanted.to_owned();
    }
    let stem = wanted.trim_end_matches(|c: char| c.is_ascii_digit());
    (2..).map(|n| format!("{stem}{n}")).find(|name| !taken(name)).unwrap_or_default()
}

/// The candidate that `word` is most likely a slip for, if any is close.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const MAX_LENGTH: usize = 80;
    let word = fold(word);
    let length = word.chars().count();
    if length > MAX_LENGTH {
        return None;
    }
    let allowed = (length / 3).max(1);
    let distance = |candidate: &str| {
        let candidate = fold(candidate);
        let (short, long) = if word.len() < candidate.len() { (&word, &candidate) } else { (&candidate, &word) };
        if short.len() >= 3 && long.contains(short.as_str()) {
            allowed.min(long.len() - short.len())
        } else if candidate.chars().count().abs_diff(length) > allowed {
            usize::MAX
        } else {
            strsim::osa_distance(&word, &candidate)
        }
    };
    candidates
        .into_iter()
        .map(|candidate| (distance(candidate), candidate))
        .filter(|&(distance, _)| distance <= allowed)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, candidate)| candidate)
}

/// The fix for an unknown `word`: the nearest candidate, or else the ones on offer.
pub fn hint<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str> + Clone) -> String {
    match nearest(word, candidates.clone()) {
        Some(meant) => format!("did you mean {}?", quoted(meant)),
        None => match list(candidates, "or").as_str() {
            "" => "there are none yet".into(),
            names => format!("use {names}"),
        },
    }
}

/// Says that there is no `noun` called `word`, and gives the fix.
pub fn unknown<'a>(noun: &str, word: &str, candidates: impl IntoIterator<Item = &'a str> + Clone) -> String {
    format!("there is no {noun} {}; {}", quoted(word), hint(word, candidates))
}

/// A key such as `LeftFoot` as `left foot`.
pub fn in_words(key: &str) -> String {
    let spaced = key.chars().flat_map(|c| c.is_uppercase().then_some(' ').into_iter().chain(c.to_lowercase()));
    String::from_iter(spaced).trim_start().to_owned()
}

/// Lists named numbers as "a = 1 and b = 2".
pub fn values(values: impl IntoIterator<Item = (impl std::fmt::Display, f64)>) -> String {
    list(values.into_iter().map(|(name, value)| format!("{name} = {}", super::number::short(value))), "and")
}

/// Lists items as "a, b and c", cut short when there are many.
pub fn list(items: impl IntoIterator<Item = impl AsRef<str>>, conjunction: &str) -> String {
    const MAX_LISTED: usize = 24;
    let mut items = items.into_iter();
    let mut shown: Vec<String> = items.by_ref().take(MAX_LISTED).map(|item| excerpt(item.as_ref())).collect();
    match items.count() {
        0 => {}
        more => shown.push(format!("{more} more")),
    }
    match shown.split_last() {
        None => String::new(),
        Some((only, [])) => only.clone(),
        Some((last, rest)) => format!("{} {conjunction} {last}", rest.join(", ")),
    }
}

/// Names for `count` sets, from the lowest to the highest.
pub fn levels(count: usize) -> Vec<String> {
    let names = match count {
        1 => "Medium",
        2 => "Low High",
        3 => "Low Medium High",
        4 => "VeryLow Low High VeryHigh",
        5 => "VeryLow Low Medium High VeryHigh",
        6 => "VeryLow Low MediumLow MediumHigh High VeryHigh",
        7 => "VeryLow Low MediumLow Medium MediumHigh High VeryHigh",
        _ => return (1..=count).map(|level| format!("Level{level}")).collect(),
    };
    names.split(' ').map(str::to_owned).collect()
}

/// A number with its noun, as in "1 rule" and "2 rules".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Someone's text as it goes into a message: on one line and of bounded length.
pub fn excerpt(text: &str) -> String {
    const MAX_LENGTH: usize = 60;
    let mut chars = text.chars().map(|c| if c.is_control() { ' ' } else { c });
    let mut shown: String = chars.by_ref().take(MAX_LENGTH).collect();
    if chars.next().is_some() {
        shown.push('…');
    }
    shown
}

/// An [`excerpt`] in quotation marks.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", excerpt(text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_take_any_script_and_ignore_case() {
        for name in ["Heat", "x_1", "Größe", "температура", "温度", "गर्मी", "Very"] {
            assert_eq!(fault(name), None, "{name}");
        }
        for name in ["", "1st", "_x", "a b", "a-b", "then", "Not"] {
            assert!(fault(name).is_some(), "{name}");
        }
        assert!(same("Größe", "GRÖSSE"));
        assert!(!same("Heat", "Heat2"));
    }

    #[test]
    fn any_text_becomes_a_legal_name() {
        for (text, want) in [("very low", "very_low"), ("-1", "minus1"), ("2", "Set2"), ("or", "Setor"), ("?", "Set")] {
            assert_eq!(legal(text, "Set"), want);
        }
    }

    #[test]
    fn a_label_stands_in_only_for_the_name_that_was_made_from_it() {
        assert_eq!(as_typed("LDL_Level", "LDL-Level"), "LDL-Level");
        assert_eq!(as_typed("Set2nd_gear", "2nd gear"), "2nd gear");
        assert_eq!(as_typed("NB", "Negative big"), "NB");
        assert_eq!(as_typed("VeryLow", "Low"), "VeryLow");
    }

    #[test]
    fn only_close_names_are_suggested() {
        let names = ["Low", "High", "AimError"];
        assert_eq!(nearest("Hihg", names), Some("High"));
        assert_eq!(nearest("error", names), Some("AimError"));
        assert_eq!(nearest("Medium", names), None);
        assert_eq!(hint("Medium", names), "use Low, High or AimError");
    }
}

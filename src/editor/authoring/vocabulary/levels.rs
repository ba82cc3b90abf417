//! The order in which the usual words for sets lie along a range.

use fuzzyforge::internal::model::name;

/// Words by how far above the middle they lie.
const LEVELS: [(f64, &str); 9] = [
    (-3.0, "nb nl negativebig negativelarge"),
    (-2.0, "nm negativemedium freezing tiny lowest none off empty"),
    (
        -1.0,
        "ns negativesmall negative n low small little slow cold short near close weak light few young dry left poor bad",
    ),
    (-0.5, "cool mediumlow"),
    (0.0, "z ze zo zr zero medium mid middle moderate average normal ok okay fair mild comfortable centre center"),
    (0.5, "warm mediumhigh"),
    (1.0, "ps positivesmall positive p high big large fast hot long tall far strong heavy many old wet right good"),
    (2.0, "pm positivemedium huge highest full excellent"),
    (3.0, "pb pl positivebig positivelarge"),
];

/// How far above the middle a set of this name lies, if its name says.
pub fn level(set: &str) -> Option<f64> {
    let word: String = name::fold(set).chars().filter(|c| c.is_alphanumeric()).collect();
    let plain = |word: &str| LEVELS.iter().find(|(_, words)| words.split(' ').any(|it| it == word)).map(|it| it.0);
    let scaled = [("very", 1.5), ("extremely", 1.75), ("somewhat", 0.75), ("slightly", 0.75)];
    plain(&word).or_else(|| scaled.iter().find_map(|(prefix, by)| Some(plain(word.strip_prefix(prefix)?)? * by)))
}

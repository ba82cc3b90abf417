//! The order in which the usual words for sets lie along a range.

use crate::runtime::model::name;

/// Words for an amount, by how far above the middle they lie.
const AMOUNTS: [(f64, &str); 10] = [
    (-2.0, "freezing tiny lowest empty never negligible minimal minimum min trivial rancid terrible awful child xs"),
    (-1.5, "vl vs rare rarely"),
    (
        -1.0,
        "l s lo low small little slow cold short near close closed weak light few young dry poor bad cheap soft easy dark
         shallow thin narrow quiet minor slight early less no false unlikely safe underweight bland",
    ),
    (-0.5, "ml cool mediumlow lowmedium dim belowaverage"),
    (-0.25, "mild fair"),
    (
        0.0,
        "m med medium mid middle moderate average avg normal ok okay comfortable acceptable adequate half halfopen
         middleaged adult moist usual sometimes possible maybe",
    ),
    (0.5, "mh warm mediumhigh highmedium elevated aboveaverage humid"),
    (
        1.0,
        "h b f hi high big large fast hot long tall far strong heavy many old wet good expensive generous hard bright deep
         thick wide loud major late more yes true likely often open severe serious urgent overweight on tasty",
    ),
    (1.5, "vh vb great"),
    (2.0, "huge highest full excellent superb delicious maximum max extreme critical always boiling obese elderly xl"),
];
/// Words for a direction, by how far from zero they lie.
const SIGNED: [(f64, &str); 8] = [
    (-3.0, "nb nl nh"),
    (-2.0, "nm"),
    (-1.0, "ns"),
    (-2.0, "n neg negative left decrease decreasing down falling reverse backward brake"),
    (2.0, "p pos positive right increase increasing up rising forward accelerate"),
    (1.0, "ps"),
    (2.0, "pm"),
    (3.0, "pb pl ph"),
];
/// Words that are the middle among directions, and the least among amounts.
const NOTHING: &str = "z ze zo zr zero none off stop stopped";
const MIDDLE: &str = "centre center straight steady hold keep stable neutral nochange constant";
const SCALES: [(&str, f64); 6] =
    [("very", 1.5), ("too", 1.6), ("extremely", 1.75), ("extra", 1.75), ("somewhat", 0.75), ("slightly", 0.75)];

/// Where a word lies.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Amount(f64),
    Signed(f64),
    Nothing,
}

/// Where some sets of one variable lie, as far as their names say.
pub struct Levels {
    /// For each set, how far above the middle it lies.
    pub of_sets: Vec<Option<f64>>,
    /// Whether some name is a direction, so that the middle is zero.
    pub are_signed: bool,
}

impl Levels {
    pub fn of(sets: &[String]) -> Self {
        let words: Vec<String> = sets.iter().map(|set| letters(set)).collect();
        let has = |wanted: &str| words.iter().any(|word| is_among(word, wanted));
        // L is large beside S, and light is the opposite of dark as well as of heavy.
        let is_turned = |word: &str| match word {
            "l" | "vl" | "ml" => has("s vs xs") && !has("h vh"),
            "light" => has("dark"),
            _ => false,
        };
        let places: Vec<Option<Place>> = words.iter().map(|word| place(word)).collect();
        let are_signed = places.iter().any(|place| matches!(place, Some(Place::Signed(_))));
        let level = |(word, place): (&String, Option<Place>)| match place? {
            Place::Amount(level) if is_turned(word) => Some(-level),
            Place::Amount(level) | Place::Signed(level) => Some(level),
            Place::Nothing => Some(if are_signed || sets.len() == 1 && word.starts_with('z') { 0.0 } else { -4.0 }),
        };
        Self { of_sets: words.iter().zip(places).map(level).collect(), are_signed }
    }

    /// Whether the names give each set a place of its own.
    pub fn are_clear(&self) -> bool {
        let levels = &self.of_sets;
        levels.iter().enumerate().all(|(index, level)| level.is_some() && !levels[..index].contains(level))
    }

    /// The sets' indices from the lowest to the highest. A set whose name says nothing keeps its place, except
    /// that a list which was typed from the highest down is reversed whole.
    pub fn order(&self) -> Vec<usize> {
        let mut known: Vec<(usize, f64)> =
            self.of_sets.iter().enumerate().filter_map(|(index, level)| Some((index, (*level)?))).collect();
        if known.len() > 1 && known.is_sorted_by(|a, b| a.1 > b.1) {
            return (0..self.of_sets.len()).rev().collect();
        }
        known.sort_by(|a, b| a.1.total_cmp(&b.1));
        let mut known = known.into_iter().map(|(index, _)| index);
        self.of_sets
            .iter()
            .enumerate()
            .map(|(index, level)| level.and_then(|_| known.next()).unwrap_or(index))
            .collect()
    }
}

fn letters(set: &str) -> String {
    name::fold(set).chars().filter(|c| c.is_alphanumeric()).collect()
}

fn is_among(word: &str, words: &str) -> bool {
    words.split_whitespace().any(|it| it == word)
}

fn find(table: &[(f64, &str)], word: &str) -> Option<f64> {
    table.iter().find(|(_, words)| is_among(word, words)).map(|&(level, _)| level)
}

fn place(word: &str) -> Option<Place> {
    if is_among(word, NOTHING) {
        return Some(Place::Nothing);
    }
    let signed = || find(&SIGNED, word).or_else(|| sized_direction(word)).map(Place::Signed);
    amount(word).or(is_among(word, MIDDLE).then_some(0.0)).map(Place::Amount).or_else(signed)
}

fn amount(word: &str) -> Option<f64> {
    let scaled = |(prefix, by): &(&str, f64)| Some(amount(word.strip_prefix(prefix)?)? * by);
    let at_a_pace = |(verb, sign): (&str, f64)| Some(sign * (1.0 + amount(word.strip_prefix(verb)?)? / 2.0));
    find(&AMOUNTS, word)
        .or_else(|| SCALES.iter().find_map(scaled))
        .or_else(|| [("open", 1.0), ("close", -1.0)].into_iter().find_map(at_a_pace))
}

/// The level of a direction with a size before or after it, as in `NegativeBig`, `hard left` and `NVB`.
fn sized_direction(word: &str) -> Option<f64> {
    let directions = SIGNED[3..5].iter().flat_map(|&(level, words)| words.split(' ').map(move |it| (level, it)));
    let sized = |(level, direction): (f64, &str)| {
        let size =
            word.strip_prefix(direction).or_else(|| word.strip_suffix(direction).filter(|_| direction.len() > 1))?;
        let size = if is_among(size, "vl") { 1.5 } else { amount(size)? };
        Some(level.signum() * (2.0 + size).max(0.25))
    };
    directions.into_iter().find_map(sized)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_put_in_the_order_that_they_mean() {
        for meant in [
            "Very low,Low,Medium,High,Very high,Critical",
            "NVB,NB,NM,NS,ZE,PS,PM,PB,PVB",
            "Negative big,Neg small,Zero,Small positive,PositiveLarge",
            "VL,L,M,H,VH",
            "Z,VS,S,M,L,VL",
            "Zero,Low,Medium,High",
            "Decrease,None,Increase",
            "Hard left,Left,Straight,Right,Hard right",
            "None,Mild,Moderate,Severe",
            "Cold,Cool,Mild,Warm,Hot",
            "Dark,Medium,Light",
            "Light,Medium,Heavy",
            "Poor,Fair,Average,Good,Very good,Excellent",
            "Too dry,Dry,OK,Wet,Too wet",
            "Close fast,Close,Hold,Open slow,Open,Open fast",
            "No,Yes",
        ] {
            let sets: Vec<String> = meant.rsplit(',').map(str::to_owned).collect();
            let levels = Levels::of(&sets);
            assert!(levels.are_clear(), "{meant}");
            assert_eq!(Vec::from_iter(levels.order().into_iter().map(|index| &*sets[index])).join(","), meant);
        }
    }

    #[test]
    fn a_name_that_says_nothing_keeps_its_place() {
        let levels = Levels::of(&["High", "Odd", "Low"].map(str::to_owned));
        assert_eq!((levels.order(), levels.are_clear()), (vec![2, 1, 0], false));
        assert_eq!(Levels::of(&["Sodden", "Wet", "Dry", "Parched"].map(str::to_owned)).order(), [3, 2, 1, 0]);
    }
}

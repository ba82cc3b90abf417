//! The largest things that are accepted. Each is well above real use; `docs/limits.md` lists them.

/// The most bytes in a system or scenario file.
pub const FILE_BYTES: usize = 32 << 20;
/// The most inputs and outputs together.
pub const VARIABLES: usize = 1_000;
/// The most sets in one variable.
pub const SETS: usize = 1_000;
/// The most sets in all variables together.
pub const SETS_IN_ALL: usize = 50_000;
/// The most points in one point list.
pub const POINTS: usize = 10_000;
/// The most rules in one system.
pub const RULES: usize = 200_000;
/// The most decisions in one system.
pub const DECISIONS: usize = 100;
/// The most requirements in one system or project.
pub const REQUIREMENTS: usize = 1_000;
/// The most names that a controller or a plant declares.
pub const SIGNAL_NAMES: usize = 1_000;
/// The most names, numbers and operations in all of a design's controllers together, with its fuzzy variables.
pub const DESIGN_OPERATIONS: usize = 20_000;
/// The most bytes in one rule or formula.
pub const TEXT_BYTES: usize = 64 << 10;
/// The most [`words`] in all of a system's rules and formulas. Parsed, each takes over a hundred bytes.
pub const WORDS: usize = 5_000_000;
/// The deepest nesting of brackets or hedges in a rule or a formula.
pub const NESTING: usize = 64;
/// The sample counts that an output may have.
pub const SAMPLES: std::ops::RangeInclusive<usize> = 2..=100_001;
/// The most samples of all concluded sets together, which engines keep in tables: in a system or a whole project.
pub const TABLE_CELLS: usize = 30_000_000;
/// The greatest size of any number in a system. Squares and sums of such numbers stay finite.
pub const MAGNITUDE: f64 = 1e100;

/// How many names, numbers and signs there are in `text`.
pub fn words(text: &str) -> usize {
    let mut within_word = false;
    let starts_one = |&c: &char| {
        let is_letter = super::name::continues(c);
        let goes_on = std::mem::replace(&mut within_word, is_letter) && is_letter;
        !goes_on && !c.is_whitespace()
    };
    text.chars().filter(starts_one).count()
}

/// The refusal of a file that is past [`WORDS`].
pub fn too_many_words() -> String {
    format!("the rules, formulas and other text come to more than the limit of {WORDS} words and signs")
}

/// The refusal of systems that are past [`TABLE_CELLS`] together.
pub fn too_many_samples_together() -> String {
    format!("in all of the systems together, sets times samples come to over {TABLE_CELLS}; use fewer samples")
}

/// The refusal of a controller or a plant that is past [`SIGNAL_NAMES`].
pub fn too_many_signal_names() -> String {
    format!("there are more than the limit of {SIGNAL_NAMES} names")
}

//! A written world as a report sets it out.

/// A world's loop in words. Every text is plain, and may be the user's own.
#[derive(Clone, Debug, PartialEq)]
pub struct Outline {
    /// What the block diagram shows, if the world steers a value to a target.
    pub diagram: Option<LoopDiagram>,
    /// How long a run is and how it is sampled, as a sentence.
    pub timing: String,
    /// The world's own parameters and formulas. The first row of each table is its headings.
    pub tables: Vec<Vec<Vec<String>>>,
    /// The parameters and formulas that only the baseline has, in the same form.
    pub baseline_tables: Vec<Vec<Vec<String>>>,
}

/// The lines in each block of a loop's diagram, and the names on its arrows.
#[derive(Clone, Debug, PartialEq)]
pub struct LoopDiagram {
    pub setpoint: Vec<String>,
    pub drive: Vec<String>,
    pub plant: PlantBlock,
    pub measurement: Vec<String>,
    /// The controlled value's name, with its unit.
    pub actual: String,
    pub has_load: bool,
}

/// What a diagram shows of the plant itself.
#[derive(Clone, Debug, PartialEq)]
pub enum PlantBlock {
    /// The numerator and the denominator of a plant that is one transfer function.
    Fraction([String; 2]),
    Lines(Vec<String>),
}

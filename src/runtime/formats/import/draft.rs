//! What a foreign file says, in its own names and with its gaps still open.

use super::{Read, refusal};
use crate::runtime::model::shape::Lag;
use crate::runtime::model::{
    Activation, Defuzzifier, Fallback, Grid, Range, Reduction, RuleOperators, SNorm, Sampling, Side, limits,
};

/// The tool whose numbers a file should give.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dialect {
    Matlab,
    FuzzyLite,
    /// An `.fll` with something that only pyfuzzylite 8 writes.
    PyFuzzyLite,
    FuzzyLiteFcl,
    JFuzzyLogic,
    /// FCL that follows the standard where jFuzzyLogic does not.
    Standard,
}

impl Dialect {
    pub fn is_fuzzylite(self) -> bool {
        matches!(self, Self::FuzzyLite | Self::PyFuzzyLite | Self::FuzzyLiteFcl)
    }

    /// Whether the dialect is FCL that follows jFuzzyLogic wherever the standard is silent.
    pub fn is_jfuzzylogic_like(self) -> bool {
        matches!(self, Self::JFuzzyLogic | Self::Standard)
    }

    /// How the dialect's tool samples, unless the file says otherwise.
    pub fn sampling(self) -> Sampling {
        match self {
            Self::Matlab => Sampling { grid: Grid::Ends, count: 101 },
            Self::FuzzyLite | Self::FuzzyLiteFcl => Sampling { grid: Grid::Midpoints, count: 100 },
            Self::JFuzzyLogic => Sampling { grid: Grid::LeftEnds, count: 1000 },
            Self::PyFuzzyLite | Self::Standard => Sampling { grid: Grid::Midpoints, count: 1000 },
        }
    }

    /// The first line of the import report.
    pub fn summary(self) -> &'static str {
        match self {
            Self::Matlab => "read as MATLAB's .fis: 101 samples, no clamping, the range's middle if no rule fires",
            Self::FuzzyLite => "read as FuzzyLite's .fll: samples at midpoints, the file's clamping and defaults",
            Self::PyFuzzyLite => "read as pyfuzzylite 8's .fll: 1000 samples at midpoints unless the file has a count",
            Self::FuzzyLiteFcl => "read as FuzzyLite's FCL: 100 samples at midpoints, no clamping, the file's defaults",
            Self::JFuzzyLogic => "read as jFuzzyLogic's FCL: 1000 samples, no clamping, the file's defaults",
            Self::Standard => "read as standard FCL: 1000 samples, no clamping, the file's defaults",
        }
    }
}

pub struct Draft {
    /// The tool whose habits apply.
    pub dialect: Dialect,
    /// The file's name for the system.
    pub title: String,
    /// The file's note on the system.
    pub description: String,
    /// How the file's type-2 sets give a number.
    pub reduction: Reduction,
    /// The variables: inputs, then outputs.
    sides: [Vec<Declared>; 2],
    /// The rules, in the file's order.
    pub blocks: Vec<Block>,
    terms: usize,
    rules: usize,
}

/// A variable. The fields after `terms` are for outputs.
#[derive(Default)]
pub struct Declared {
    /// The name as written, so perhaps not legal.
    pub name: String,
    /// The line of the declaration, counted from 1.
    pub line: usize,
    /// The file's note on the variable.
    pub description: String,
    /// The range as written, so perhaps empty or infinite.
    pub range: Option<Range>,
    /// Whether the range comes from FCL's `VAR_INPUT` or `VAR_OUTPUT`.
    pub range_is_declared: bool,
    /// Whether the variable's values are kept within the range.
    pub clamp: bool,
    /// Whether the file switches the variable off.
    pub disabled: bool,
    /// The variable's sets.
    pub terms: Vec<Term>,
    /// The output's own aggregation, if the file gives one.
    pub aggregation: Option<SNorm>,
    /// The output's defuzzifier, if the file gives one.
    pub defuzzifier: Option<Defuzzifier>,
    /// Whether a weighted method stays Takagi-Sugeno even over monotonic sets.
    pub never_tsukamoto: bool,
    /// The defuzzifier's resolution, if the file gives one.
    pub samples: Option<usize>,
    /// The output's value when no rule fires, if the file gives one.
    pub default: Option<f64>,
    /// Whether the output keeps its last value when no rule fires.
    pub hold: bool,
}

impl Declared {
    pub fn fallback(&self, dialect: Dialect) -> Fallback {
        match self.default.filter(|value| value.is_finite()) {
            _ if self.disabled => Fallback::Undefined,
            Some(value) => Fallback::Value(value),
            None if dialect == Dialect::Matlab => Fallback::Middle,
            None => Fallback::Undefined,
        }
    }
}

/// A set as the file writes it.
pub struct Term {
    /// The name as written, so perhaps not legal.
    pub name: String,
    /// The line of the declaration, counted from 1.
    pub line: usize,
    /// The shape's name; empty for FCL's bare numbers and point lists.
    pub shape: String,
    /// The text after the shape's name.
    pub parameters: String,
    /// Whether a height follows the parameters, in a dialect that otherwise has none.
    pub has_height: bool,
    /// The lower curve of a type-2 set.
    pub lower: Option<Lower>,
}

/// A set's lower curve.
pub enum Lower {
    Lagged(Lag),
    Own(Box<Term>),
}

impl Term {
    pub fn new(name: &str, line: usize, shape: &str, parameters: &str) -> Self {
        Self {
            name: name.into(),
            line,
            shape: shape.into(),
            parameters: parameters.into(),
            has_height: false,
            lower: None,
        }
    }
}

/// Rules that share their operators.
#[derive(Default)]
pub struct Block {
    /// The name as written, which may be empty.
    pub name: String,
    /// The block's first line, counted from 1.
    pub line: usize,
    /// Whether the file switches the block off.
    pub disabled: bool,
    /// The operators that the block states.
    pub operators: RuleOperators,
    /// Which of the block's rules fire.
    pub activation: Activation,
    /// The aggregation for outputs that have none of their own.
    pub aggregation: Option<SNorm>,
    /// The rules, in the file's order.
    pub rules: Vec<Written>,
}

/// A rule in the file's own syntax.
pub struct Written {
    /// The rule's line, counted from 1.
    pub line: usize,
    /// The file's name or number for the rule, if any.
    pub label: String,
    pub text: String,
}

impl Draft {
    pub fn new(dialect: Dialect) -> Self {
        let (title, description, reduction, sides, blocks) = Default::default();
        Self { dialect, title, description, reduction, sides, blocks, terms: 0, rules: 0 }
    }

    pub fn side(&self, side: Side) -> &[Declared] {
        &self.sides[side as usize]
    }

    pub fn side_mut(&mut self, side: Side) -> &mut [Declared] {
        &mut self.sides[side as usize]
    }

    /// Adds a variable, and returns its index.
    pub fn declare(&mut self, side: Side, name: &str, line: usize) -> Read<usize> {
        room(self.sides[0].len() + self.sides[1].len(), limits::VARIABLES, "variables", line)?;
        self.sides[side as usize].push(Declared { name: name.to_owned(), line, ..Declared::default() });
        Ok(self.side(side).len() - 1)
    }

    pub fn add_term(&mut self, side: Side, variable: usize, term: Term) -> Read<()> {
        let terms = &mut self.sides[side as usize][variable].terms;
        room(terms.len(), limits::SETS, "sets in one variable", term.line)?;
        room(self.terms, limits::SETS_IN_ALL, "sets", term.line)?;
        self.terms += 1;
        terms.push(term);
        Ok(())
    }

    /// Adds a block, and returns its index.
    pub fn open_block(&mut self, name: &str, line: usize) -> Read<usize> {
        room(self.blocks.len(), limits::RULES, "rule blocks", line)?;
        self.blocks.push(Block { name: name.to_owned(), line, ..Block::default() });
        Ok(self.blocks.len() - 1)
    }

    pub fn add_rule(&mut self, block: usize, line: usize, label: &str, text: &str) -> Read<()> {
        room(self.rules, limits::RULES, "rules", line)?;
        self.rules += 1;
        self.blocks[block].rules.push(Written { line, label: label.to_owned(), text: text.to_owned() });
        Ok(())
    }
}

/// Refuses one more of something when there are already `limit`.
fn room(count: usize, limit: usize, what: &str, line: usize) -> Read<()> {
    if count < limit { Ok(()) } else { Err(refusal(line, format!("there are more {what} than the limit of {limit}"))) }
}

/// Counts the text that rules and coefficients come to. A few bytes of a file can stand for a long
/// name, so the file's size alone does not bound it.
#[derive(Default)]
pub struct Budget {
    bytes: usize,
    words: usize,
}

impl Budget {
    pub fn spend_words(&mut self, words: usize, line: usize) -> Read<()> {
        self.words += words;
        if self.words > limits::WORDS { Err(refusal(line, limits::too_many_words())) } else { Ok(()) }
    }

    pub fn spend(&mut self, bytes: usize, line: usize) -> Read<()> {
        self.bytes += bytes;
        let message =
            || format!("written out, the system is larger than the limit of {} MiB", limits::FILE_BYTES >> 20);
        if self.bytes > limits::FILE_BYTES { Err(refusal(line, message())) } else { Ok(()) }
    }
}

//! A learned system as every method hands it over: with names, but still on scaled inputs and targets.

use super::LearningMethod;
use super::rows::Tally;

/// A draft, and how its recipe did in validation on each output.
pub struct Found {
    pub draft: Draft,
    pub method: LearningMethod,
    pub validation: Vec<Tally>,
}

#[derive(Clone, Debug, Default)]
pub struct Draft {
    /// The sets of all inputs. Those of one input run from low to high.
    pub sets: Vec<Set>,
    pub rules: Vec<Rule>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Set {
    pub input: usize,
    pub name: String,
    pub outline: Outline,
}

/// A set's shape, on an input that runs from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outline {
    Gaussian {
        centre: f64,
        sigma: f64,
    },
    Bell {
        centre: f64,
        width: f64,
        slope: f64,
    },
    Triangle {
        centre: f64,
        half_base: f64,
    },
    /// The product of a rising and a falling sigmoid, of which an outer set has only one.
    Sigmoids {
        rising: Option<Edge>,
        falling: Option<Edge>,
    },
    /// A curve that is 1 at `end` and one half at `half`, or its complement.
    Hyperbola {
        end: f64,
        half: f64,
        is_inverted: bool,
    },
}

/// A sigmoid that is one half at `position`, and whose logit changes by 1 over `width`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Edge {
    pub position: f64,
    pub width: f64,
}

#[derive(Clone, Debug)]
pub struct Rule {
    pub output: usize,
    /// The conditions, which are joined by product. A rule with none holds everywhere.
    pub conditions: Vec<Condition>,
    pub weight: f64,
    pub conclusion: Conclusion,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Condition {
    pub subject: Subject,
    pub is_negated: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    /// One value of a category or a yes/no input.
    Choice { input: usize, value: usize },
    /// The index of one of the draft's sets.
    Set(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Conclusion {
    Class(usize),
    Line(Line),
    /// A value, under a name that says where it lies among the rows.
    Level {
        name: &'static str,
        value: f64,
    },
    /// The index of one of [`PEAKS`] even triangles of a Mamdani output.
    Peak(usize),
}

/// How many sets an output has under plain rules.
pub const PEAKS: usize = 7;

/// A linear formula.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    /// The value where every input is at the middle of its range.
    pub middle: f64,
    /// Each input that the formula has, with its factor.
    pub slopes: Vec<(usize, f64)>,
}

/// How much there is to read in a system.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    pub rules: usize,
    /// The conditions of all rules.
    pub conditions: usize,
    /// The conditions of the longest rule.
    pub longest: usize,
    /// The numbers in all rules: those of formulas, each value that is concluded, and each weight other than 1.
    pub coefficients: usize,
}

impl Size {
    /// The one figure by which systems are ordered.
    pub fn total(self) -> usize {
        self.conditions + self.coefficients
    }
}

impl Draft {
    pub fn size(&self) -> Size {
        let lengths = self.rules.iter().map(|rule| rule.conditions.len().max(1));
        Size {
            rules: self.rules.len(),
            conditions: lengths.clone().sum(),
            longest: lengths.max().unwrap_or_default(),
            coefficients: self.rules.iter().map(Rule::coefficients).sum(),
        }
    }

    pub fn input_of(&self, condition: &Condition) -> usize {
        match condition.subject {
            Subject::Choice { input, .. } => input,
            Subject::Set(set) => self.sets[set].input,
        }
    }

    /// Whether some rule tests an input, or has it in its formula.
    pub fn uses(&self, input: usize) -> bool {
        let in_formulas = self.rules.iter().filter_map(Rule::line).flat_map(|line| &line.slopes).map(|slope| slope.0);
        let tested = self.rules.iter().flat_map(|rule| &rule.conditions).map(|condition| self.input_of(condition));
        tested.chain(in_formulas).any(|used| used == input)
    }

    /// Takes in the rules that were learned by themselves for another output. A set of theirs that differs from the one
    /// of its name here gets `suffix`.
    pub fn append(&mut self, other: Self, suffix: &str) {
        let mut place = |mut set: Set| {
            self.sets.iter().position(|own| *own == set).unwrap_or_else(|| {
                if self.sets.iter().any(|own| own.input == set.input && own.name == set.name) {
                    set.name += suffix;
                }
                self.sets.push(set);
                self.sets.len() - 1
            })
        };
        let places: Vec<usize> = other.sets.into_iter().map(&mut place).collect();
        for mut rule in other.rules {
            for condition in &mut rule.conditions {
                if let Subject::Set(set) = &mut condition.subject {
                    *set = places[*set];
                }
            }
            self.rules.push(rule);
        }
    }
}

impl Rule {
    fn coefficients(&self) -> usize {
        usize::from(self.weight < 1.0)
            + match &self.conclusion {
                Conclusion::Class(_) | Conclusion::Peak(_) => 0,
                Conclusion::Level { .. } => 1,
                Conclusion::Line(line) => 1 + line.slopes.len(),
            }
    }

    pub fn line(&self) -> Option<&Line> {
        if let Conclusion::Line(line) = &self.conclusion { Some(line) } else { None }
    }
}

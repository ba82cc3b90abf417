//! A plain, slow evaluator over a description of a system. It follows the formulas in
//! `docs/format.md` and shares no code with the engine, so that it can judge any faster way.

mod dense;
mod formulas;
mod infer;
mod intervals;
mod json;

pub use infer::evaluate;
pub use intervals::intervals;

/// Inputs are named X0, X1, ..., outputs Y0, Y1, ... and each variable's sets S0, S1, ...
#[derive(Clone, Debug)]
pub struct Description {
    pub and: &'static str,
    pub or: &'static str,
    pub activation: Activation,
    pub method: Method,
    pub inputs: Vec<Variable>,
    pub outputs: Vec<Variable>,
    pub rules: Vec<Rule>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Activation {
    pub method: &'static str,
    pub count: usize,
    pub comparison: &'static str,
    pub threshold: f64,
}

pub const GENERAL: Activation = Activation { method: "General", count: 1, comparison: "AtLeast", threshold: 0.0 };

#[derive(Clone, Copy, Debug)]
pub struct Method {
    pub implication: &'static str,
    pub aggregation: &'static str,
    pub defuzzifier: &'static str,
    pub sampling: &'static str,
    pub samples: usize,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub min: f64,
    pub max: f64,
    pub sets: Vec<Function>,
    pub clamp: Option<bool>,
    pub method: Option<Method>,
    /// NaN stands for "Undefined".
    pub fallback: Option<f64>,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub shape: &'static str,
    /// The parameters in the documented order. `Points` has x and degree by turns, `Linear` a
    /// constant and then a factor for each input, and `Formula` a and b of
    /// `a * sin(X0) - X0^2 / b + V`, where V is the previous output, or pi for the first.
    pub numbers: Vec<f64>,
    pub inverted: bool,
    pub height: f64,
}

#[derive(Clone, Debug)]
pub struct Rule {
    pub condition: Condition,
    pub conclusions: Vec<Clause>,
    pub weight: f64,
    /// The rule's own AND, OR and implication.
    pub operators: Option<[&'static str; 3]>,
    /// The number and the activation of its group.
    pub group: Option<(usize, Activation)>,
}

#[derive(Clone, Debug)]
pub enum Condition {
    Input(Clause),
    Output(Clause),
    Not(Box<Condition>),
    And(Vec<Condition>),
    Or(Vec<Condition>),
}

#[derive(Clone, Debug)]
pub struct Clause {
    pub variable: usize,
    pub hedges: Vec<&'static str>,
    pub set: usize,
}

impl Description {
    pub fn method_of(&self, output: usize) -> Method {
        self.outputs[output].method.unwrap_or(self.method)
    }
}

impl Method {
    pub fn uses_curve(self) -> bool {
        matches!(self.defuzzifier, "Centroid" | "Bisector") || self.defuzzifier.ends_with("Maxima")
    }
}

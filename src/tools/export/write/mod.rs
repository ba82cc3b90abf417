//! The text of each format. A writer is given a system that is within the format's profile.

mod fcl;
mod fis;
mod fll;
mod rules;
mod spelling;

pub use fcl::{fuzzylite_fcl, jfuzzylogic_fcl};
pub use fis::fis;
pub use fll::fll;
pub use spelling::{Spelling, fits_in_fis, name_in_fis};

use crate::runtime::formats::infix::{Printer, number};
use crate::runtime::formats::names::{Shapes, Words};
use crate::runtime::model::formula::Builtin;
use crate::runtime::model::shape::{Curve, Linear};
use crate::runtime::model::{About, Function, Shape, Side, System, Variable, validate};
use crate::tools::codegen::words;

pub type Writer = fn(&Spelling<'_>) -> String;

/// A file's lines so far.
#[derive(Default)]
struct Text(String);

impl Text {
    fn line(&mut self, line: impl AsRef<str>) {
        self.0 += line.as_ref();
        self.0.push('\n');
    }

    /// Adds the label, unit and note as one comment that starts with `mark`, if there are any.
    fn comment(&mut self, mark: &str, about: &About, unit: &str) {
        let parts: Vec<&str> =
            [&about.label, unit, &about.note].into_iter().filter(|it| !it.trim().is_empty()).collect();
        if !parts.is_empty() {
            self.line(format!("{mark} {}", words::comment(&parts.join("; "))));
        }
    }
}

/// A `Linear` or `Formula` of the output at `output`. `functions` are those that the tool names otherwise.
fn formula(names: &Spelling<'_>, output: usize, shape: &Shape, functions: &[(Builtin, &str)]) -> String {
    let expression = validate::expression(names.system, output, shape).expect("a faulty system is not exported");
    Printer { variable: &|&position: &usize| names.operand(position).to_owned(), functions }.print(&expression)
}

fn numbers(values: impl IntoIterator<Item = f64>) -> String {
    values.into_iter().map(number).collect::<Vec<_>>().join(" ")
}

fn word<T: Copy + PartialEq>(words: Words<T>, value: T) -> &'static str {
    words.word(value).expect("a profile admits only what its format has a word for")
}

/// A curve's name, and its numbers in the format's order.
fn shape(shapes: Shapes, curve: &Curve) -> (&'static str, Vec<f64>) {
    let name = shapes.of(curve.kind).expect("a profile admits only the shapes that its format has");
    (name.word, name.numbers(curve))
}

/// The number that a set is, if it is a constant of a weighted output.
fn constant(system: &System, side: Side, variable: &Variable, function: &Function) -> Option<f64> {
    let method = system.inference(variable).defuzzifier;
    let is_inverse = method.is_tsukamoto() && function.inverse(0.5).is_some();
    function.value().filter(|_| side == Side::Output && !method.uses_curve() && !is_inverse)
}

/// A factor for every input, then the constant.
fn factors(system: &System, linear: &Linear) -> Vec<f64> {
    let mut factors = vec![0.0; system.inputs.len()];
    for (input, factor) in &linear.coefficients {
        if let Some(index) = system.find_on(Side::Input, input) {
            factors[index] += factor;
        }
    }
    factors.push(linear.constant);
    factors
}

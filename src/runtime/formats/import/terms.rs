//! From a term's words to a function.

use super::draft::{Dialect, Term};
use super::naming::Scope;
use super::{Remarks, fis, formula, number, repair};
use crate::runtime::formats::names::{FIS_FURTHER_SHAPES, FIS_SHAPES, FLL_SHAPES, JFUZZYLOGIC_SHAPES, ShapeName};
use crate::runtime::model::shape::{Curve, Linear};
use crate::runtime::model::{Function, Kind, Range, Shape, Side, limits, name};

type Parsed<T> = Result<T, String>;

pub struct Reader<'a> {
    /// The set that is being read.
    pub term: &'a Term,
    /// Whether the set belongs to an input or an output.
    pub side: Side,
    /// The tool whose habits apply.
    pub dialect: Dialect,
    /// Our names for the file's variables and sets.
    pub scope: &'a Scope,
    /// How many inputs the system has.
    pub inputs: usize,
    /// Where remarks go.
    pub report: &'a mut Remarks,
}

impl Reader<'_> {
    /// The function, or why there is none.
    pub fn function(&mut self) -> Parsed<Function> {
        let Term { shape, parameters, .. } = self.term;
        let shape = match shape.to_ascii_lowercase().as_str() {
            "" if parameters.starts_with('(') => {
                let points = pairs(parameters)?;
                let steps_up = points.windows(2).any(|pair| pair[0][0] == pair[1][0] && pair[0][1] < pair[1][1]);
                if steps_up && self.dialect == Dialect::JFuzzyLogic {
                    self.warn("has a vertical step, where it takes the highest degree and jFuzzyLogic takes the first");
                }
                self.points(points)?
            }
            "singletons" => {
                self.points(pairs(parameters)?.into_iter().flat_map(|[x, y]| [[x, 0.0], [x, y], [x, 0.0]]).collect())?
            }
            "" | "constant" => self.constant()?,
            "linear" => self.linear()?,
            "function" => self.formula(parameters)?,
            // jFuzzyLogic lets a variable stand in a singleton's place.
            _ if parameters.is_empty()
                && self.side == Side::Output
                && self.scope.find(shape, Side::Input).is_some() =>
            {
                self.formula(shape)?
            }
            "discrete" | "discretemf" => {
                let numbers = self.all_numbers()?;
                let (points, height) = numbers.as_chunks();
                let shape = self.points(points.to_vec())?;
                return Ok(self.with_height(shape, height.first().copied()));
            }
            "binary" | "binarymf" => {
                let numbers = self.numbers(2, 1)?;
                let kind = if numbers[1] > numbers[0] { Kind::StepUp } else { Kind::StepDown };
                let step = Shape::new(kind, &finite(vec![numbers[0]])?);
                let shape = if numbers[0] == numbers[1] { repair::nothing() } else { step };
                return Ok(self.with_height(shape, numbers.get(2).copied()));
            }
            "cosine" if !self.dialect.is_fuzzylite() => {
                let numbers = self.numbers(2, 0)?;
                self.repaired(Curve::new(Kind::Cosine, &[numbers[1], numbers[0] * 2.0]))?
            }
            _ => {
                let named = self.named()?;
                let numbers = self.numbers(named.arity(), 1)?;
                let shape = self.repaired(named.curve(&numbers))?;
                return Ok(self.with_height(shape, numbers.get(named.arity()).copied()));
            }
        };
        Ok(shape.into())
    }

    fn named(&self) -> Parsed<ShapeName> {
        let tables = match self.dialect {
            Dialect::Matlab => [FIS_SHAPES, FIS_FURTHER_SHAPES],
            _ => [FLL_SHAPES, JFUZZYLOGIC_SHAPES],
        };
        let word = &self.term.shape;
        let named = tables.iter().find_map(|table| table.find(word));
        named.ok_or_else(|| format!("the shape {} is not supported", name::quoted(word)))
    }

    fn repaired(&mut self, curve: Curve) -> Parsed<Shape> {
        let (shape, oddity) = repair::legal(curve, self.dialect, &self.term.shape)?;
        if let (Kind::SigmoidDifference, Dialect::Matlab, [a, s, b, t]) = (curve.kind, self.dialect, curve.params)
            && (s != t || s * (b - a) < 0.0)
        {
            let message = "where its second sigmoid is the higher, dsigmf is the absolute difference; Octave gives 0";
            self.report.note(self.term.line, message);
        }
        if let Some(oddity) = oddity {
            self.warn(oddity);
        }
        Ok(shape)
    }

    fn with_height(&mut self, shape: Shape, height: Option<f64>) -> Function {
        match height.unwrap_or(1.0) {
            height if height > 0.0 && height <= 1.0 => Function { height, ..shape.into() },
            height if height > 1.0 => {
                self.warn("has a height above 1, which is lowered to 1");
                shape.into()
            }
            _ => {
                self.warn("has no height, so it is 0 everywhere");
                repair::nothing().into()
            }
        }
    }

    fn points(&mut self, mut points: Vec<[f64; 2]>) -> Parsed<Shape> {
        if points.is_empty() || points.len() > limits::POINTS || !points.as_flattened().iter().all(|n| n.is_finite()) {
            return Err(format!("a point list needs from 1 to {} points, all finite", limits::POINTS));
        }
        if !points.is_sorted_by(|a, b| a[0] <= b[0]) {
            points.sort_by(|a, b| a[0].total_cmp(&b[0]));
            self.warn("has points out of order, which are sorted; other tools may differ");
        }
        Ok(Shape::Points(points.into()))
    }

    /// Reads a constant: the degree itself on a FuzzyLite input, and else the one value that belongs.
    fn constant(&mut self) -> Parsed<Shape> {
        let value = finite(self.numbers(1, 0)?)?;
        let is_constant = self.dialect.is_fuzzylite() || !self.term.shape.is_empty();
        let is_degree = self.side == Side::Input && is_constant && Range::UNIT.contains(value[0]);
        Ok(Shape::new(if is_degree { Kind::Constant } else { Kind::Singleton }, &value))
    }

    fn linear(&mut self) -> Parsed<Shape> {
        // FuzzyLite lets the constant be left out.
        let needed = self.inputs + usize::from(self.dialect == Dialect::Matlab);
        let numbers = finite(self.numbers(needed, self.inputs + 1 - needed)?)?;
        let factors = numbers.iter().take(self.inputs).enumerate().filter(|(_, factor)| **factor != 0.0);
        let named = factors.map(|(index, &factor)| (self.scope.variable(Side::Input.at(index)).to_owned(), factor));
        Ok(Shape::Linear(Linear {
            coefficients: named.collect(),
            constant: numbers.get(self.inputs).copied().unwrap_or(0.0),
        }))
    }

    fn formula(&self, text: &str) -> Parsed<Shape> {
        if text.len() > limits::TEXT_BYTES {
            return Err(format!("the formula is longer than {} bytes", limits::TEXT_BYTES));
        }
        Ok(Shape::Formula(formula::read(&self.scope.translate(text.trim()), self.dialect)))
    }

    /// Reads `needed` numbers, and up to `optional` more.
    fn numbers(&mut self, needed: usize, optional: usize) -> Parsed<Vec<f64>> {
        let mut numbers = self.all_numbers()?;
        // Old MATLAB pads with zeros, and no MATLAB looks past the numbers that it needs.
        if self.dialect == Dialect::Matlab && numbers.len() > needed + usize::from(self.term.has_height) {
            if numbers.split_off(needed).iter().any(|&extra| extra != 0.0) {
                self.warn("has numbers to spare, which are ignored");
            }
        } else if !(needed..=needed + optional).contains(&numbers.len()) {
            return Err(format!("expected {}, but found {}", name::count(needed, "number"), numbers.len()));
        }
        Ok(numbers)
    }

    fn all_numbers(&self) -> Parsed<Vec<f64>> {
        match self.dialect {
            Dialect::Matlab => fis::list(&self.term.parameters),
            _ => self.term.parameters.split_whitespace().map(number).collect(),
        }
    }

    fn warn(&mut self, oddity: &str) {
        self.report.warn(self.term.line, format!("the set {} {oddity}", name::quoted(&self.term.name)));
    }
}

fn finite(numbers: Vec<f64>) -> Parsed<Vec<f64>> {
    if numbers.iter().all(|number| number.is_finite()) { Ok(numbers) } else { Err(repair::NOT_FINITE.into()) }
}

/// Reads `(x, degree) (x, degree)`, with or without commas between.
fn pairs(text: &str) -> Parsed<Vec<[f64; 2]>> {
    let pair = |text: &str| {
        let inside = text.trim_start_matches(',').trim_start().strip_prefix('(').and_then(|it| it.split_once(','));
        let (x, degree) =
            inside.ok_or_else(|| format!("expected a point such as (0, 1), but found {}", name::quoted(text)))?;
        Ok([number(x)?, number(degree)?])
    };
    text.split(')').map(str::trim).filter(|text| !text.is_empty()).map(pair).collect()
}

//! Turns a model into an ordinary system, in the table's own units and with names that read well.

use super::examples::{Examples, Input, Output};
use super::model::{self, Conclusion, Family, Model, Support};
use super::rows::Rows;
use super::written::Written;
use crate::runtime::model::rule::{Clause, Statement};
use crate::runtime::model::shape::Linear;
use crate::runtime::model::{
    Decision, Defuzzifier, Fallback, Function, Implication, Kind, Range, Rule, SNorm, Set, Shape, Side, System, TNorm,
    Variable, name, number,
};
use crate::tools::data::{Column, ReadOptions};

/// How many sets the output has under plain rules.
const LEVELS: usize = 7;
/// The digits of its range that a number may be rounded to, from few to many.
const DIGITS: std::ops::RangeInclusive<i32> = 3..=12;
/// Rounding may move the results by this share of the model's own error.
const ROUNDING_SHARE: f64 = 0.05;
const MAX_COMPARED_ROWS: usize = 2000;

struct Builder<'a> {
    examples: &'a Examples,
    /// The model's inputs.
    inputs: Vec<&'a Input>,
    /// The indices, among the model's inputs, of those that the system has.
    kept: Vec<usize>,
    model: &'a Model,
    support: Vec<Support>,
}

/// The targets at which the output's sets peak under plain rules.
pub fn levels(output: &Output) -> Vec<f64> {
    let Output::Number { range, mean, deviation } = *output else { return Vec::new() };
    (0..LEVELS).map(|level| (range.at(level as f64 / (LEVELS - 1) as f64) - mean) / deviation).collect()
}

/// The system for `model`, and the indices among the examples' inputs of those that it has. `inputs` are the indices of
/// those that `model` has, and `rows` have them all.
pub fn build(examples: &Examples, inputs: &[usize], model: &Model, rows: &Rows) -> (System, Vec<usize>) {
    let rows = rows.thinned(MAX_COMPARED_ROWS);
    let own_rows = rows.with_inputs(inputs);
    let is_kept = |&input: &usize| {
        examples.keeps_inputs || examples.class_count().is_none() || model.sets.iter().any(|set| set.input == input)
    };
    let builder = Builder {
        examples,
        inputs: inputs.iter().map(|&input| &examples.inputs[input]).collect(),
        kept: (0..inputs.len()).filter(is_kept).collect(),
        model,
        support: model.support(&own_rows),
    };
    let kept: Vec<usize> = builder.kept.iter().map(|&input| inputs[input]).collect();
    let written = |system: &System| Written::new(examples, &kept, system);
    let finest = builder.system(*DIGITS.end());
    let mut roundings = DIGITS.map(|digits| builder.system(digits));
    let rounded = match examples.output {
        Output::Classes(_) => {
            let exact = written(&finest).figure(&rows);
            roundings.find(|system| written(system).figure(&rows) >= exact)
        }
        Output::Number { deviation, .. } => {
            let exact = written(&finest).results(&rows);
            let allowed = ROUNDING_SHARE * deviation * model.tally(&own_rows).loss().max(1e-7);
            roundings.find(|system| {
                let squares = written(system).results(&rows).into_iter().zip(&exact).map(|(a, b)| (a - b).powi(2));
                crate::tools::numerics::statistics::mean(squares).is_some_and(|mean| mean.sqrt() <= allowed)
            })
        }
    };
    (rounded.unwrap_or(finest), kept)
}

impl Examples {
    /// The first row's value for each input of a system that was learned from the examples.
    pub fn first_row(&self, system: &System) -> Vec<f64> {
        let value = |variable: &Variable| {
            let heading = if variable.about.label.is_empty() { &variable.name } else { &variable.about.label };
            let index = self.inputs.iter().position(|input| input.column.heading == *heading);
            index.map_or(variable.default, |index| number::tidy(self.inputs[index].range.at(self.rows.row(0).0[index])))
        };
        system.inputs.iter().map(value).collect()
    }

    /// How to read a table like the examples' for a system that was learned from them. Only a
    /// decision needs its column stated, because variables have the headings as their labels.
    pub fn read_options(&self, system: &System, options: &ReadOptions) -> ReadOptions {
        let columns = system.decisions.iter().map(|decision| (decision.name.clone(), Some(self.output_column.clone())));
        ReadOptions { columns: columns.collect(), ..options.clone() }
    }
}

/// `value` rounded to so many digits of `scale`.
fn rounded(value: f64, scale: f64, digits: i32) -> f64 {
    number::round_to(value, 10f64.powi(scale.log10().ceil() as i32 - digits))
}

/// A variable that is named after a column or a class, and labelled with its text if that differs.
fn variable(system: &System, side: Side, text: &str, prefix: &str, range: Range) -> Variable {
    let mut variable = Variable::new(side, system.unused_name(&name::legal(text, prefix)), range);
    if variable.name != text {
        variable.about.label = text.into();
    }
    variable
}

impl Builder<'_> {
    fn system(&self, digits: i32) -> System {
        let mut system = System::default();
        system.settings.and = TNorm::Product;
        // Each set's clause, and its place in the order of its input's sets.
        let mut clauses = vec![(0, Clause::new("", "")); self.model.sets.len()];
        for &index in &self.kept {
            self.add_input(&mut system, index, digits, &mut clauses);
        }
        let conclusions = match self.examples.output {
            Output::Classes(ref classes) => self.add_classes(&mut system, classes),
            Output::Number { range, mean, deviation } if self.model.has_lines() => {
                self.add_lines(&mut system, range, |line| self.linear(line, mean, deviation, digits))
            }
            Output::Number { range, mean, .. } => self.add_levels(&mut system, range, mean),
        };
        let rules = self.model.rules.iter().zip(conclusions).map(|(own, conclusion)| {
            let conditions = own.conditions.iter().map(|&set| clauses[set].1.clone()).collect();
            let rule = Rule::from(&Statement::simple(conditions, conclusion));
            let class = if let Conclusion::Class(class) = own.conclusion { class } else { 0 };
            ((class, Vec::from_iter(own.conditions.iter().map(|&it| (self.model.sets[it].input, clauses[it].0)))), rule)
        });
        let mut rules = Vec::from_iter(rules);
        rules.sort_by(|a, b| a.0.cmp(&b.0));
        system.rules = rules.into_iter().map(|(_, rule)| rule).collect();
        system
    }

    fn add_input(&self, system: &mut System, index: usize, digits: i32, clauses: &mut [(usize, Clause)]) {
        let (Input { column, unit, range }, sets) = (self.inputs[index], &self.model.sets);
        let mut own: Vec<usize> = (0..sets.len()).filter(|&set| sets[set].input == index).collect();
        own.sort_by(|&a, &b| sets[a].centre.total_cmp(&sets[b].centre));
        let names = match own[..] {
            [only] => vec![name::levels(3).swap_remove((sets[only].centre * 3.0).clamp(0.0, 2.0) as usize)],
            _ => name::levels(own.len()),
        };
        let mut input = variable(system, Side::Input, &column.heading, "Column", *range);
        // Lines go on beyond the rows. Clamping them would add an error that no held-back row can show,
        // since the range holds all of those.
        input.clamp = !self.model.has_lines();
        (input.default, input.unit) = (number::tidy(range.middle()), unit.clone());
        for (rank, (set, name)) in own.into_iter().zip(names).enumerate() {
            clauses[set] = (rank, Clause::new(&input.name, &name));
            input.sets.push(Set::new(name, self.shape(&sets[set], *range, digits)));
        }
        system.inputs.push(input);
    }

    fn shape(&self, set: &model::Set, range: Range, digits: i32) -> Shape {
        let centre = rounded(range.at(set.centre), range.span(), digits);
        let width = number::significant(range.span() * set.width, digits as usize);
        match self.model.family {
            Family::Gaussian => Shape::new(Kind::Gaussian, &[centre, width]),
            Family::Bell => Shape::new(Kind::Bell, &[centre, width, number::significant(set.slope, digits as usize)]),
            Family::Triangle => {
                let corner = |side: f64| number::tidy(range.at((set.centre + side * set.width).clamp(0.0, 1.0)));
                Shape::new(Kind::Triangle, &[-1.0, 0.0, 1.0].map(corner))
            }
        }
    }

    fn output(&self, system: &System, range: Range) -> Variable {
        let output = variable(system, Side::Output, &self.examples.output_column.heading, "Column", range);
        Variable { unit: self.examples.output_unit.clone(), ..output }
    }

    /// A line's factors and its constant, in the table's units.
    fn linear(&self, line: &[f64], mean: f64, deviation: f64, digits: i32) -> (Vec<f64>, f64) {
        let factor = |(input, slope): (&&Input, &f64)| {
            rounded(deviation * slope / input.range.span(), deviation / input.range.span(), digits)
        };
        let factors: Vec<f64> = self.inputs.iter().zip(&line[1..]).map(factor).collect();
        // The constant comes from the rounded factors, so that their error does not grow with the distance from 0.
        let at_middle: f64 = self.inputs.iter().zip(&factors).map(|(input, it)| it * input.range.middle()).sum();
        (factors, rounded(mean + deviation * line[0] - at_middle, deviation, digits))
    }

    /// Adds an output with a line for each rule, named by what the table has in that rule's rows.
    /// Where rules overlap, their lines make up for each other, and each alone can say the opposite.
    fn add_lines(
        &self,
        system: &mut System,
        range: Range,
        in_units: impl Fn(&[f64]) -> (Vec<f64>, f64),
    ) -> Vec<Clause> {
        system.settings.defuzzifier = Defuzzifier::WeightedAverage;
        let (mut output, count) = (self.output(system, range), self.model.rules.len());
        let typical = |rule: usize| self.support[rule].targets / self.support[rule].shares;
        let (mut order, mut clauses) = (Vec::from_iter(0..count), vec![Clause::new("", ""); count]);
        order.sort_by(|&a, &b| typical(a).total_cmp(&typical(b)));
        for (rule, name) in order.into_iter().zip(name::levels(count)) {
            let Conclusion::Line(line) = &self.model.rules[rule].conclusion else { continue };
            let (factors, constant) = in_units(line);
            let coefficients = system.names(Side::Input).map(str::to_owned).zip(factors).collect();
            clauses[rule] = Clause::new(&output.name, &name);
            output.sets.push(Set::new(name, Function::from(Linear { coefficients, constant })));
        }
        system.outputs.push(output);
        clauses
    }

    /// Adds a Mamdani output. Its triangles are whole, scaled and summed, so the centroid runs evenly
    /// from one peak to the next and reaches the outermost.
    fn add_levels(&self, system: &mut System, range: Range, mean: f64) -> Vec<Clause> {
        (system.settings.implication, system.settings.aggregation) = (Implication::Scale, SNorm::Sum);
        let at = |level: f64| number::tidy(range.at(level / (LEVELS - 1) as f64));
        let mut output = self.output(system, Range::new(at(-1.0), at(LEVELS as f64)));
        output.output.fallback = Fallback::Value(range.round(mean));
        for (level, name) in name::levels(LEVELS).into_iter().enumerate() {
            let corners = [-1.0, 0.0, 1.0].map(|side| at(level as f64 + side));
            output.sets.push(Set::new(name, Shape::new(Kind::Triangle, &corners)));
        }
        let levels = levels(&self.examples.output);
        let clause = |rule: &model::Rule| {
            let level = levels.iter().position(|&level| rule.conclusion == Conclusion::Level(level));
            Clause::new(&output.name, &output.sets[level.unwrap_or_default()].name)
        };
        let clauses = self.model.rules.iter().map(clause).collect();
        system.outputs.push(output);
        clauses
    }

    /// Adds an output for each class, which is the sum of its rules' strengths, and the decision among them.
    fn add_classes(&self, system: &mut System, classes: &[String]) -> Vec<Clause> {
        const SET: &str = "Likely";
        system.settings.defuzzifier = Defuzzifier::WeightedSum;
        let Column { heading, .. } = &self.examples.output_column;
        system.decisions.push(Decision::new(system.unused_name(&name::legal(heading, "Column")), Vec::new()));
        for class in classes {
            let mut output = variable(system, Side::Output, class, "Class", Range::UNIT);
            output.output.fallback = Fallback::Value(0.0);
            output.sets.push(Set::new(SET, Function::constant(1.0)));
            system.decisions[0].outputs.push(output.name.clone());
            system.outputs.push(output);
        }
        let clause = |rule: &model::Rule| match rule.conclusion {
            Conclusion::Class(class) => Some(Clause::new(&system.outputs[class].name, SET)),
            _ => None,
        };
        self.model.rules.iter().filter_map(clause).collect()
    }
}

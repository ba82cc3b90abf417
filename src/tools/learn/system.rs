//! Turns a draft into an ordinary system, in the table's own units and with no more digits than matter.

use std::sync::Arc;

use super::LearningMethod;
use super::draft::{self, Conclusion, Condition, Draft, Edge, Line, Outline, PEAKS, Subject};
use super::examples::{Examples, Output, Values};
use super::rows::{Rows, Tally};
use super::written::Written;
use crate::runtime::model::rule::{Clause, Statement};
use crate::runtime::model::shape::Linear;
use crate::runtime::model::{
    Activation, ActivationGroup, ActivationMethod, Decision, Defuzzifier, Fallback, Function, Hedge, Implication, Kind,
    Range, Rule, SNorm, Set, Shape, Side, System, TNorm, Variable, math, name, number,
};
use crate::tools::numerics::statistics::mean;

/// The digits that a number may be rounded to, from few to many.
const DIGITS: std::ops::RangeInclusive<i32> = 3..=12;
/// Rounding may move the results by this share of the error in validation.
const ROUNDING_SHARE: f64 = 0.05;
const MAX_COMPARED_ROWS: usize = 2000;
/// The one set of each class's output.
const CLASS_SET: &str = "Likely";
/// The set that a rule tests if it is to hold everywhere.
const EVERYWHERE: &str = "Anything";

struct Builder<'a> {
    examples: &'a Examples,
    draft: &'a Draft,
    /// The indices, among the examples' inputs, of those that the system has.
    kept: &'a [usize],
    digits: i32,
    system: System,
}

/// The system for a draft, with the fewest digits that leave its results on `rows` as good as they are.
pub fn write<'a>(
    examples: &'a Examples,
    draft: &Draft,
    method: LearningMethod,
    rows: &Rows,
    validation: &[Tally],
) -> Written<'a> {
    let rows = rows.thinned(MAX_COMPARED_ROWS);
    let mut kept = Vec::from_iter((0..examples.inputs.len()).filter(|&it| examples.keeps_inputs || draft.uses(it)));
    kept.extend(kept.is_empty().then_some(0));
    let with_digits = |digits: i32| {
        let builder = Builder { examples, draft, kept: &kept, digits, system: System::default() };
        Written::new(examples, kept.clone(), &builder.build(method))
    };
    let finest = with_digits(*DIGITS.end());
    let exact = finest.results(&rows);
    let is_close = |written: &Written<'_>| {
        let (results, width) = (written.results(&rows), exact.len() / rows.len());
        examples.outputs.iter().enumerate().all(|(index, output)| {
            let scale = if let Values::Numbers { deviation, .. } = output.values { deviation } else { 1.0 };
            let own = (0..exact.len()).filter(|at| examples.variables_of(index).contains(&(at % width)));
            let moved = mean(own.map(|at| (results[at] - exact[at]).powi(2))).unwrap_or_default().sqrt();
            moved <= ROUNDING_SHARE * scale * validation[index].loss().max(1e-7)
        })
    };
    DIGITS.map(with_digits).find(is_close).unwrap_or(finest)
}

/// `value` rounded to so many digits of `scale`.
fn rounded(value: f64, scale: f64, digits: i32) -> f64 {
    number::round_to(value, math::powi(10.0, math::log10(scale).ceil() as i32 - digits))
}

/// Where a set of short rules holds by at least one half, in words. Other sets get no text.
fn extent(outline: Outline, range: Range) -> String {
    let ends = match outline {
        Outline::Sigmoids { rising, falling } => [rising, falling].map(|edge| edge.map(|edge| edge.position)),
        Outline::Hyperbola { end, half, is_inverted } if (end < half) == is_inverted => [Some(half), None],
        Outline::Hyperbola { half, .. } => [None, Some(half)],
        _ => [None; 2],
    };
    // One stray cell can widen the range so far that its digits say nothing of an edge.
    let shown = |end: f64| number::exact(rounded(end, end.abs().clamp(range.span() / 100.0, range.span()), 3));
    match ends.map(|end| end.map(|share| shown(range.at(share)))) {
        [Some(low), Some(high)] => format!("As learned, from {low} to {high}"),
        [Some(low), None] => format!("As learned, above {low}"),
        [None, Some(high)] => format!("As learned, below {high}"),
        [None, None] => String::new(),
    }
}

impl Builder<'_> {
    fn build(mut self, method: LearningMethod) -> System {
        self.system.settings.and = TNorm::Product;
        self.kept.iter().for_each(|&input| self.add_input(input));
        let has_numbers = self.examples.outputs.iter().any(|output| output.class_count().is_none());
        let settings = &mut self.system.settings;
        match (has_numbers, method) {
            // Whole triangles, scaled and summed, make a centroid run evenly from one peak to the next.
            (true, LearningMethod::Rules) => {
                (settings.implication, settings.aggregation) = (Implication::Scale, SNorm::Sum)
            }
            (true, _) => settings.defuzzifier = Defuzzifier::WeightedAverage,
            (false, _) => settings.defuzzifier = Defuzzifier::WeightedSum,
        }
        let mut written = Vec::new();
        for (index, output) in self.examples.outputs.iter().enumerate() {
            let mut rules: Vec<&draft::Rule> = self.draft.rules.iter().filter(|rule| rule.output == index).collect();
            rules.sort_by(|a, b| self.order(a, b, method));
            let conclusions = match output.values {
                Values::Classes(ref classes) => self.add_classes(output, classes, &rules),
                Values::Numbers { range, mean, .. } if method == LearningMethod::Rules => {
                    self.add_peaks(output, range, mean, &rules)
                }
                Values::Numbers { range, mean, deviation } => self.add_values(output, range, (mean, deviation), &rules),
            };
            let group = self.share_out(output);
            for (rule, conclusion) in rules.into_iter().zip(conclusions) {
                let mut conditions: Vec<Clause> = rule.conditions.iter().map(|it| self.clause(it)).collect();
                conditions.extend(conditions.is_empty().then(|| self.always()));
                let weight = number::significant(rule.weight, self.digits as usize - 1);
                let mut rule = Rule::from(&Statement { weight, ..Statement::simple(conditions, conclusion) });
                rule.activation_group = group.clone();
                written.push(rule);
            }
        }
        System { rules: written.into_iter().collect(), ..self.system }
    }

    /// Rules go by what they conclude, the heaviest first, and then by their conditions.
    fn order(&self, a: &draft::Rule, b: &draft::Rule, method: LearningMethod) -> std::cmp::Ordering {
        let conclusion = |rule: &draft::Rule| match rule.conclusion {
            Conclusion::Class(class) => class as f64,
            Conclusion::Level { value, .. } => value,
            Conclusion::Line(_) | Conclusion::Peak(_) => 0.0,
        };
        let conditions = |rule: &draft::Rule| {
            let place = |it: &Condition| (self.draft.input_of(it), it.is_negated, it.subject);
            Vec::from_iter(rule.conditions.iter().map(place))
        };
        let weights = if method.is_short() { b.weight.total_cmp(&a.weight) } else { std::cmp::Ordering::Equal };
        conclusion(a).total_cmp(&conclusion(b)).then(weights).then_with(|| conditions(a).cmp(&conditions(b)))
    }

    /// A variable with a name of its own that is made from `wanted`, and `label` if that differs.
    fn named(&self, variable: Variable, wanted: &str, label: &str) -> Variable {
        let mut variable = Variable { name: self.system.unused_name(wanted), ..variable };
        variable.about.label = if variable.name == label { String::new() } else { label.into() };
        variable
    }

    fn add_input(&mut self, index: usize) {
        let own = &self.examples.inputs[index];
        let mut input = self.named(own.variable.clone(), &own.variable.name, &own.column.heading);
        // Lines go on beyond the rows. Clamping them would add an error that no held-back row can show,
        // since the range holds all of those.
        input.clamp = input.is_discrete() || self.draft.rules.iter().all(|rule| rule.line().is_none());
        let tested = || self.draft.rules.iter().flat_map(|rule| &rule.conditions).map(|it| it.subject);
        for (at, set) in self.draft.sets.iter().enumerate() {
            if set.input == index && tested().any(|subject| subject == Subject::Set(at)) {
                let mut own = Set::new(&set.name, self.function(set.outline, input.range));
                own.about.note = extent(set.outline, input.range);
                input.sets.push(own);
            }
        }
        self.system.inputs.push(input);
    }

    /// The system's input for one of the examples'.
    fn input(&self, index: usize) -> &Variable {
        &self.system.inputs[self.kept.partition_point(|&other| other < index)]
    }

    fn function(&self, outline: Outline, range: Range) -> Function {
        let short = |value: f64| number::significant(value, self.digits as usize);
        // A narrow set needs its place given more finely than its range alone would suggest.
        let at = |share: f64, width: f64| rounded(range.at(share), range.span() * (20.0 * width).min(1.0), self.digits);
        let sigmoid = |edge: Edge, sign: f64| [at(edge.position, edge.width), short(sign / edge.width / range.span())];
        let shape = match outline {
            Outline::Gaussian { centre, sigma } => {
                Shape::new(Kind::Gaussian, &[at(centre, 1.0), short(range.span() * sigma)])
            }
            Outline::Bell { centre, width, slope } => {
                Shape::new(Kind::Bell, &[at(centre, 1.0), short(range.span() * width), short(slope)])
            }
            Outline::Triangle { centre, half_base } => {
                let corner = |side: f64| number::tidy(range.at((centre + side * half_base).clamp(0.0, 1.0)));
                Shape::new(Kind::Triangle, &[-1.0, 0.0, 1.0].map(corner))
            }
            Outline::Sigmoids { rising, falling } => {
                let sides =
                    rising.map(|edge| sigmoid(edge, 1.0)).into_iter().chain(falling.map(|edge| sigmoid(edge, -1.0)));
                let kind = if rising.and(falling).is_some() { Kind::SigmoidProduct } else { Kind::Sigmoid };
                Shape::new(kind, &Vec::from_iter(sides.flatten()))
            }
            Outline::Hyperbola { end, half, is_inverted } => {
                let shape = Shape::new(Kind::Concave, &[at(half, (half - end).abs()), range.at(end)]);
                return Function { inverted: is_inverted, ..shape.into() };
            }
        };
        shape.into()
    }

    fn clause(&self, condition: &Condition) -> Clause {
        let input = self.input(self.draft.input_of(condition));
        let set = match condition.subject {
            Subject::Choice { value, .. } => &input.sets[value].name,
            Subject::Set(set) => &self.draft.sets[set].name,
        };
        Clause { hedges: Vec::from_iter(condition.is_negated.then_some(Hedge::Not)), ..Clause::new(&input.name, set) }
    }

    /// A condition that holds everywhere, since a rule cannot do without one.
    fn always(&mut self) -> Clause {
        let Some(input) = self.system.inputs.iter_mut().find(|input| !input.is_discrete()) else {
            let input = &self.system.inputs[0];
            return Clause { hedges: vec![Hedge::Any], ..Clause::new(&input.name, &input.sets[0].name) };
        };
        if input.find_set(EVERYWHERE).is_none() {
            input.sets.push(Set::new(EVERYWHERE, Shape::new(Kind::Constant, &[1.0])));
        }
        Clause::new(&input.name, EVERYWHERE)
    }

    /// An output for a column of numbers, which gives their mean where no rule fires.
    fn number_output(&self, output: &Output, range: Range, mean: f64) -> Variable {
        let heading = &output.column.heading;
        let mut variable = self.named(Variable::new(Side::Output, "", range), &name::legal(heading, "Column"), heading);
        variable.unit = output.unit.clone();
        variable.output.fallback = Fallback::Value(range.round(mean));
        variable
    }

    /// Adds an output whose sets are formulas or named values, and gives each rule's conclusion. `usual` is the targets'
    /// mean and standard deviation.
    fn add_values(&mut self, output: &Output, range: Range, usual: (f64, f64), rules: &[&draft::Rule]) -> Vec<Clause> {
        let (mut variable, (mean, deviation)) = (self.number_output(output, range, usual.0), usual);
        // Only a rule for a category's value can leave a gap, and tools without fallbacks can take the others as they are.
        if !rules.iter().flat_map(|rule| &rule.conditions).any(|it| matches!(it.subject, Subject::Choice { .. })) {
            variable.output.fallback = Fallback::Middle;
        }
        let mut clauses = Vec::new();
        for (index, rule) in rules.iter().enumerate() {
            let (name, function) = match &rule.conclusion {
                Conclusion::Line(line) => (Set::formula_name(index), self.linear(line, usual).into()),
                &Conclusion::Level { name, value } => {
                    (name.to_owned(), Function::constant(rounded(mean + deviation * value, deviation, self.digits)))
                }
                Conclusion::Class(_) | Conclusion::Peak(_) => continue,
            };
            if index == 0 || rule.line().is_some() || rule.conclusion != rules[index - 1].conclusion {
                variable.sets.push(Set::new(variable.unused_set_name(&name), function));
            }
            clauses.extend(variable.sets.last().map(|set| Clause::new(&variable.name, &set.name)));
        }
        self.system.outputs.push(variable);
        clauses
    }

    /// A line in the table's units.
    fn linear(&self, line: &Line, (mean, deviation): (f64, f64)) -> Linear {
        let (mut coefficients, mut constant) = (Vec::new(), mean + deviation * line.middle);
        for &(input, slope) in &line.slopes {
            let input = self.input(input);
            let factor = number::significant(deviation * slope / input.range.span(), self.digits as usize);
            // The constant comes from the rounded factors, so that their error does not grow with the distance from 0.
            constant -= factor * input.range.middle();
            coefficients.push((input.name.clone(), factor));
        }
        Linear { coefficients, constant: rounded(constant, deviation, self.digits) }
    }

    /// Adds a Mamdani output, whose range is wide enough for the centroid to reach the outermost peaks.
    fn add_peaks(&mut self, output: &Output, range: Range, mean: f64, rules: &[&draft::Rule]) -> Vec<Clause> {
        let at = |peak: f64| number::tidy(range.at(peak / (PEAKS - 1) as f64));
        let mut variable = self.number_output(output, Range::new(at(-1.0), at(PEAKS as f64)), mean);
        for (peak, name) in name::levels(PEAKS).into_iter().enumerate() {
            let corners = [-1.0, 0.0, 1.0].map(|side| at(peak as f64 + side));
            variable.sets.push(Set::new(name, Shape::new(Kind::Triangle, &corners)));
        }
        let clause = |rule: &&draft::Rule| match rule.conclusion {
            Conclusion::Peak(peak) => Some(Clause::new(&variable.name, &variable.sets[peak].name)),
            _ => None,
        };
        let clauses = rules.iter().filter_map(clause).collect();
        self.system.outputs.push(variable);
        clauses
    }

    /// Adds an output for each class, which is the sum of its rules' strengths, and the decision among them.
    fn add_classes(&mut self, output: &Output, classes: &[String], rules: &[&draft::Rule]) -> Vec<Clause> {
        let (first, column) =
            (self.system.outputs.len(), self.system.unused_name(&name::legal(&output.column.heading, "Column")));
        let is_sum = self.system.settings.defuzzifier == Defuzzifier::WeightedSum;
        let decision = self.system.decisions.len();
        self.system.decisions.push(Decision::new(column.clone(), Vec::new()));
        // A class such as Yes, High or 2 says nothing without its column's name.
        let is_vague = |class: &String| {
            !class.starts_with(char::is_alphabetic)
                || class.chars().count() < 3
                || ["yes", "true", "high", "good"].iter().any(|word| name::same(word, class))
                || self.system.unused_name(class) != *class
        };
        let prefix = if classes.iter().any(is_vague) { format!("{column}_") } else { String::new() };
        for class in classes {
            let wanted = name::legal(
                &format!("{prefix}{}", class.replacen('-', if class.starts_with('-') { "minus" } else { "-" }, 1)),
                "Class",
            );
            let mut variable = self.named(Variable::new(Side::Output, "", Range::UNIT), &wanted, class);
            variable.output.fallback = Fallback::Value(0.0);
            variable.output.defuzzifier = (!is_sum).then_some(Defuzzifier::WeightedSum);
            variable.sets.push(Set::new(CLASS_SET, Function::constant(1.0)));
            self.system.decisions[decision].outputs.push(variable.name.clone());
            self.system.outputs.push(variable);
        }
        let clause = |rule: &&draft::Rule| match rule.conclusion {
            Conclusion::Class(class) => Some(Clause::new(&self.system.outputs[first + class].name, CLASS_SET)),
            _ => None,
        };
        rules.iter().filter_map(clause).collect()
    }

    /// Makes the scores of an output's classes sum to 1, by dividing its rules' strengths by their total. Gives the group
    /// that those rules need for it, if the system has other rules too.
    fn share_out(&mut self, output: &Output) -> Option<Arc<ActivationGroup>> {
        output.class_count()?;
        let activation = Activation { method: ActivationMethod::Proportional, ..Activation::default() };
        if self.examples.outputs.len() == 1 {
            self.system.settings.activation = activation;
            return None;
        }
        Some(ActivationGroup { name: self.system.decisions.last()?.name.clone(), activation }.into())
    }
}

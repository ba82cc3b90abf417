//! A plant in words, for a report.

use super::definition::{Plant, StateVariable, Track, TransferFunction};
use super::rational;
use crate::runtime::model::formula::{Builtin, Expression};
use crate::runtime::model::signal::{Formula, Function, Named, Parameter, Term};
use crate::runtime::model::{name, number};
use crate::tools::sim::{LoopDiagram, Outline, PlantBlock, titled};

fn table<const COUNT: usize>(headings: [&str; COUNT], rows: impl Iterator<Item = [String; COUNT]>) -> Vec<Vec<String>> {
    [headings.map(str::to_owned)].into_iter().chain(rows).map(Vec::from).collect()
}

fn text(formula: &Formula) -> String {
    formula.text().trim().into()
}

fn definition(Named { name, value }: &Named<Formula>) -> [String; 2] {
    [name.clone(), text(value)]
}

fn setting(Named { name, value }: &Named<Parameter>) -> [String; 2] {
    [name.clone(), number::exact(value.value)]
}

/// A transfer function as it is printed, with raised powers.
fn in_print(block: &TransferFunction) -> String {
    let powers = ('2'..='9').zip("²³⁴⁵⁶⁷⁸⁹".chars());
    powers.fold(rational::print(block), |text, (digit, raised)| {
        text.replace(&format!("s^{digit} "), &format!("s{raised} "))
    })
}

/// Text without the brackets that enclose all of it.
fn unbracketed(text: &str) -> &str {
    let inside = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    inside.filter(|inside| !inside.contains(['(', ')'])).unwrap_or(text)
}

impl Plant {
    /// The plant in words, in a loop with a controller that has these inputs.
    pub fn outline<'a>(&self, inputs: impl Iterator<Item = &'a str>) -> Outline {
        let mentions = |formula: &Formula, wanted: &str| formula.names().any(|own| name::same(own, wanted));
        let is_baselines = |Named { name, .. }: &&Named<Parameter>| {
            let of_baseline = self.baseline.iter().filter(|it| mentions(&it.value, name)).count();
            of_baseline > 0 && of_baseline == self.formulas().filter(|it| mentions(it, name)).count()
        };
        let (of_baseline, own): (Vec<_>, Vec<_>) = self.parameters.iter().partition(is_baselines);
        let block =
            |Named { name, value }: &Named<TransferFunction>| [name.clone(), in_print(value), text(&value.input)];
        let state = |Named { name, value: it }: &Named<StateVariable>| {
            let [start, min, max] = [&it.start, &it.min, &it.max].map(|formula| formula.as_ref().map(text));
            [
                name.clone(),
                text(&it.rate),
                start.unwrap_or("0".into()),
                min.unwrap_or_default(),
                max.unwrap_or_default(),
            ]
        };
        let tracked = self.track.iter().flat_map(|it| {
            [("(Controlled value)", Some(&it.actual)), ("(Target)", Some(&it.target)), ("(Effort)", it.effort.as_ref())]
        });
        let roles = tracked.chain([("(Stop)", self.stop.as_ref())]);
        let roles = roles.filter_map(|(role, formula)| Some([role.to_owned(), text(formula?)]));
        let [duration, step] = [self.duration, self.step].map(number::short);
        Outline {
            diagram: self.track.as_ref().map(|track| self.diagram(track, inputs)),
            timing: format!("A run lasts {duration} s, and the controller takes a sample every {step} s."),
            tables: vec![
                table(["Output", "Transfer function", "Input"], self.transfer_functions.iter().map(block)),
                table(["State", "Rate", "Start", "Least", "Most"], self.states.iter().map(state)),
                table(["Signal", "Formula"], self.signals.iter().map(definition).chain(roles)),
                table(["Parameter", "Value"], own.into_iter().map(setting)),
            ],
            baseline_tables: vec![
                table(["Parameter", "Value"], of_baseline.into_iter().map(setting)),
                table(["Signal", "Formula"], self.baseline.iter().map(definition)),
            ],
        }
    }

    fn diagram<'a>(&self, track: &Track, inputs: impl Iterator<Item = &'a str>) -> LoopDiagram {
        let amount = |value: f64, unit: &str| format!("{} {unit}", number::short(value)).trim().to_owned();
        let target = self.spelled_out(&track.target);
        let setpoint = match target.expression().ok().and_then(|it| self.number(it)) {
            Some(value) => amount(value, &track.unit),
            None => text(target),
        };
        let limits = track.effort.as_ref().and_then(|effort| match self.spelled_out(effort).expression() {
            Ok(Expression::Variable(Term::Call(Function::Clamp, it))) => self.number(&it[1]).zip(self.number(&it[2])),
            _ => None,
        });
        let limits =
            limits.map(|(low, high)| format!("{} to {}", number::short(low), amount(high, &track.effort_unit)));
        let effort = track.effort.as_ref().map(|effort| titled(&text(effort), &track.effort_unit));
        let measured = inputs.map(Formula::new).filter(|input| self.responds(input)).map(|input| {
            let (own, meaning) = (text(&input), text(self.spelled_out(&input)));
            if own == meaning { own } else { format!("{own} = {meaning}") }
        });
        LoopDiagram {
            setpoint: vec![setpoint],
            drive: limits.or(effort).into_iter().collect(),
            plant: self.block(),
            measurement: measured.collect(),
            actual: titled(&text(&track.actual), &track.unit),
            has_load: self.has_load(),
        }
    }

    fn block(&self) -> PlantBlock {
        if let ([], [only]) = (&self.states[..], &self.transfer_functions[..])
            && let Some((above, below)) = in_print(&self.with_numbers(&only.value)).split_once(" / (")
            && above.matches('(').count() == above.matches(')').count()
            && let Some(below) = below.strip_suffix(')')
        {
            return PlantBlock::Fraction([unbracketed(above).into(), below.into()]);
        }
        let blocks = self.transfer_functions.iter().map(|it| it.name.as_str());
        let names: Vec<&str> = self.states.iter().map(|it| it.name.as_str()).chain(blocks).collect();
        PlantBlock::Lines(vec![names.join(", ")])
    }

    /// A transfer function with a number for each coefficient or delay that is only a parameter.
    fn with_numbers(&self, block: &TransferFunction) -> TransferFunction {
        let mut block = block.clone();
        for formula in block.numerator.iter_mut().chain(&mut block.denominator).chain(&mut block.delay) {
            *formula = formula.expression().ok().and_then(|it| self.number(it)).map_or(formula.clone(), Formula::from);
        }
        block
    }

    /// The formula of the signal that `formula` only names, or else `formula` itself.
    fn spelled_out<'a>(&'a self, formula: &'a Formula) -> &'a Formula {
        let signal = self.signals.iter().find(|it| name::same(&it.name, formula.text().trim()));
        signal.map_or(formula, |signal| &signal.value)
    }

    /// The value of an expression that is a number or a parameter, with or without a minus.
    fn number(&self, expression: &Expression<Term>) -> Option<f64> {
        match expression {
            Expression::Number(value) => Some(*value),
            Expression::Call(Builtin::Negate, inner) => self.number(&inner[0]).map(|value| -value),
            Expression::Variable(Term::Name(own)) => {
                self.parameters.iter().find(|it| name::same(&it.name, &own.text)).map(|it| it.value.value)
            }
            _ => None,
        }
    }
}

//! A requirement with its names resolved in one chain.

use super::bounds::Bounds;
use super::extreme::{Way, span};
use super::runner::Runner;
use super::search::Goal;
use super::space::{Cell, Space, whole_extent};
use super::winner::Lead;
use crate::runtime::model::{Claim, Ends, Extent, Interval, Requirement, Side, System, Variable, limits, name};
use crate::runtime::project::Chain;

/// A result may pass a limit by this share of its range, which is rounding.
pub const TOLERANCE: f64 = 1e-9;

#[derive(Clone, Debug, PartialEq)]
pub struct Statement {
    /// The least box that holds the region.
    pub region: Cell,
    /// The values of categories that lie inside that box and outside the region, each after its input's index.
    pub skipped: Vec<(usize, f64)>,
    pub assertion: Assertion,
}

/// A claim, with indices among the chain's inputs, outputs and decisions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Assertion {
    Within { output: usize, ends: Ends },
    Winner { decision: usize, contender: usize, wins: bool },
    Trend { output: usize, input: usize, way: Way, slack: f64 },
}

/// The inputs at which a statement is tried.
#[derive(Clone, Debug, PartialEq)]
pub struct Witness {
    pub at: Vec<f64>,
    /// For a trend, the same inputs with the rising one higher.
    pub against: Option<Vec<f64>>,
}

impl Statement {
    /// Resolves a requirement, or says what is wrong with it and how to put that right.
    pub fn of(chain: &Chain, requirement: &Requirement) -> Result<Self, String> {
        let system = chain.interface();
        let mut region = Vec::from_iter(system.inputs.iter().map(whole_extent));
        let (mut named, mut skipped) = (Vec::new(), Vec::new());
        for (input, extent) in &requirement.region {
            let index = find(system, Side::Input, input)?;
            if named.contains(&index) {
                return Err(format!("it names {} twice; keep one of the two", system.inputs[index].title()));
            }
            named.push(index);
            let input = &system.inputs[index];
            region[index] = if input.is_discrete() { choices(input, extent)? } else { numbers(input, extent)? };
            if input.is_discrete() {
                let (kept, side) = (extent.choices(input), region[index]);
                let others = (side.lower as usize..side.upper as usize).filter(|choice| !kept.contains(choice));
                skipped.extend(others.map(|choice| (index, choice as f64)));
            }
        }
        let assertion = match &requirement.claim {
            Claim::Unreadable { why, .. } => return Err(why.clone()),
            Claim::Within { output, ends: Ends { min: Some(min), max: Some(max) } } if min > max => {
                return Err(format!("the least {} is above the greatest; swap them", name::excerpt(output)));
            }
            Claim::Within { output, ends } => {
                Assertion::Within { output: find(system, Side::Output, output)?, ends: *ends }
            }
            Claim::Winner { decision, contender, wins } => {
                let found = chain.decisions().iter().position(|it| name::same(&it.name, decision));
                let index =
                    found.ok_or_else(|| name::unknown("decision", decision, Vec::from_iter(chain.decision_names())))?;
                let decision = &chain.decisions()[index];
                let found =
                    decision.find(contender).and_then(|own| decision.contenders.iter().position(|it| it == own));
                let unknown = || {
                    let hint = name::hint(contender, decision.contenders.iter().map(|it| it.name.as_str()));
                    format!("{} is no contender in {}; {hint}", name::quoted(contender), decision.name)
                };
                Assertion::Winner { decision: index, contender: found.ok_or_else(unknown)?, wins: *wins }
            }
            Claim::Trend { slack, .. } if *slack < 0.0 => return Err("its slack is below 0; give 0 or more".into()),
            Claim::Trend { output, input, rises, slack } => {
                let (output, input) = (find(system, Side::Output, output)?, find(system, Side::Input, input)?);
                if region[input].is_point() {
                    return Err(format!(
                        "{} is held at one value, so it cannot rise; give it a range",
                        system.inputs[input].title()
                    ));
                }
                Assertion::Trend { output, input, way: if *rises { Way::Up } else { Way::Down }, slack: *slack }
            }
        };
        Ok(Self { region, skipped, assertion })
    }

    /// The part of the region that matters to the outputs of `bounds`.
    pub fn space(&self, bounds: &Bounds<'_>) -> Space {
        Space::new(bounds, &self.region).without(&self.skipped)
    }

    /// A value of an input that lies in the region, and is `value` itself or near it.
    pub fn nearest(&self, input: usize, value: f64) -> f64 {
        let value = self.region[input].clamp(value);
        if self.skipped.contains(&(input, value)) { self.region[input].lower } else { value }
    }

    /// The indices of the outputs that the statement is about.
    pub fn outputs(&self, chain: &Chain) -> Vec<usize> {
        match self.assertion {
            Assertion::Within { output, .. } | Assertion::Trend { output, .. } => vec![output],
            Assertion::Winner { decision, .. } => {
                chain.decisions()[decision].contenders.iter().map(|it| it.output).collect()
            }
        }
    }

    /// How far the engine's own results at a witness are from keeping the statement, as a share of the output's range.
    /// It is above zero just where they break it.
    pub fn excess(&self, chain: &Chain, witness: &Witness) -> f64 {
        let result = |output: usize, point: &[f64]| {
            let mut runner = Runner::new(chain);
            runner.run(point);
            runner.outputs[output]
        };
        let (output, past) = match self.assertion {
            Assertion::Winner { decision, contender, wins } => {
                return Lead::new(chain, &chain.decisions()[decision], contender, wins).value(&witness.at);
            }
            Assertion::Within { output, ends } => {
                let value = result(output, &witness.at);
                let each = [ends.min.map(|min| min - value), ends.max.map(|max| value - max)];
                (output, each.into_iter().flatten().reduce(f64::max).filter(|_| value.is_finite()))
            }
            Assertion::Trend { output, way, slack, .. } => {
                let change =
                    result(output, witness.against.as_ref().unwrap_or(&witness.at)) - result(output, &witness.at);
                (output, change.is_finite().then(|| -way.sign() * change - slack))
            }
        };
        past.map_or(f64::INFINITY, |past| past / span(chain, output) - TOLERANCE)
    }
}

fn find(system: &System, side: Side, wanted: &str) -> Result<usize, String> {
    let by_label = || system.side(side).iter().position(|variable| variable.answers_to(wanted));
    system.find_on(side, wanted).or_else(by_label).ok_or_else(|| name::unknown(side.noun(), wanted, system.names(side)))
}

/// The least interval with the values that an extent gives a yes/no or category input. An extent with none would make any
/// claim true, so it is a fault.
fn choices(input: &Variable, extent: &Extent) -> Result<Interval, String> {
    if let Extent::Named(texts) = extent {
        texts.iter().try_for_each(|text| input.parse_choice(text).map(drop))?;
    }
    let each = extent.choices(input).into_iter().map(|index| Interval::exactly(index as f64));
    each.reduce(Interval::hull).ok_or_else(|| {
        let choices = name::list(input.sets.iter().map(|set| set.title()), "or");
        format!("none of the values of {} is in its region; choose {choices}", name::excerpt(input.title()))
    })
}

/// The interval that an extent gives a numeric input. An empty one is a fault too.
fn numbers(input: &Variable, extent: &Extent) -> Result<Interval, String> {
    let (whole, title, words) = (whole_extent(input), name::excerpt(input.title()), extent.words(None));
    let found = match (extent, extent.number()) {
        (Extent::Between(ends), _) => Interval::new(ends.min.unwrap_or(whole.lower), ends.max.unwrap_or(whole.upper)),
        (_, Some(value)) => Interval::exactly(value),
        (_, None) => {
            return Err(format!("{title} cannot be {}; give a number, or a Min and a Max", name::quoted(&words)));
        }
    };
    match found {
        _ if found.lower > found.upper => Err(format!("no value of {title} is {words}; its range is {}", input.range)),
        _ if found.abs().upper > limits::MAGNITUDE => Err(format!("{title} must stay within ±{:e}", limits::MAGNITUDE)),
        _ => Ok(found),
    }
}

//! Makes a loop for a system from a transfer function, with gains that work and a PID to compare with.

use std::f64::consts::PI;
use std::sync::Arc;

use super::definition::{Plant, Track, TransferFunction};
use super::{rational, transfer};
use crate::runtime::model::signal::{Formula, Named, Parameter};
use crate::runtime::model::{Range, Variable, choices, name, number};
use crate::runtime::project::Chain;
use crate::tools::progress::Progress;
use crate::tools::sim::{Aim, BoundChain, Setup, Until};

/// About so many steps make a run, which is then redrawn within a frame.
const STEPS: f64 = 1000.0;
/// The gains from the rule of thumb are tried at these multiples, and the best is kept: for the
/// whole loop, for the PID's derivative and for its integral.
const LOOP_FACTORS: [f64; 4] = [1.0, 0.5, 0.25, 0.1];
const DERIVATIVE_FACTORS: [f64; 4] = [1.0, 1.5, 2.0, 0.5];
const INTEGRAL_FACTORS: [f64; 6] = [1.0, 0.7, 0.5, 0.35, 0.2, 0.05];

choices! {
    /// A kind of plant to start from.
    Model {
        SecondOrder: "Second order", "A mass on a spring, or two lags in a row";
        FirstOrder: "First order with delay", "An oven, a mixer, or most other processes";
        Integrator: "Integrator", "A level or a position, which adds its input up";
    }
}

choices! {
    /// What one of the system's inputs is given.
    Feed {
        Error: "The error", "The target less the actual value";
        Rate: "Its rate", "How fast the error changes";
        Integral: "Its integral", "The error added up over time";
        Constant: "A constant", "A parameter with a slider";
    }
}

choices! {
    /// What the system's output means.
    Drive {
        Input: "The plant's input", "The output drives the plant";
        Rate: "The rate of that input", "The output is added up, so that no error remains";
    }
}

/// How a system is put into the loop.
#[derive(Clone, Debug, PartialEq)]
pub struct Wiring {
    /// A feed for each of the system's inputs.
    pub feeds: Vec<Feed>,
    /// The index of the output that drives the plant.
    pub output: usize,
    pub drive: Drive,
}

impl Model {
    pub fn transfer_function(self) -> &'static str {
        match self {
            Self::SecondOrder => "1 / (s^2 + 2s + 1)",
            Self::FirstOrder => "exp(-s) / (5s + 1)",
            Self::Integrator => "1 / s",
        }
    }
}

impl Wiring {
    /// A wiring that is guessed from the inputs' names and their order.
    pub fn guess(chain: &Chain) -> Self {
        let by_name = |input: &str| {
            let input = name::fold(input);
            let has = |words: &[&str]| words.iter().any(|word| input.contains(word));
            if has(&["integ", "sum", "total"]) || input == "ie" {
                Some(Feed::Integral)
            } else {
                (has(&["rate", "change", "delta", "dot", "deriv"]) || ["de", "ce", "derror"].contains(&&*input))
                    .then_some(Feed::Rate)
            }
        };
        let mut feeds: Vec<Feed> = Vec::new();
        for guessed in chain.input_names().map(by_name) {
            let is_named = |feed: Feed| chain.input_names().any(|input| by_name(input) == Some(feed));
            let by_order = [Feed::Error, Feed::Rate].into_iter().filter(|&feed| !is_named(feed));
            feeds
                .push(guessed.into_iter().chain(by_order).find(|feed| !feeds.contains(feed)).unwrap_or(Feed::Constant));
        }
        if let Some(first) = Some(0).filter(|_| !feeds.contains(&Feed::Error)).and_then(|at| feeds.get_mut(at)) {
            *first = Feed::Error;
        }
        // A project's last system is the one that the others feed.
        let output = chain
            .order()
            .last()
            .map_or(0, |&member| chain.output_ports().take_while(|port| port.member != member).count());
        Self { feeds, output, drive: Drive::Input }
    }
}

/// The loop of `chain` and the transfer function that `text` spells.
///
/// # Errors
/// Fails with the cause and the fix, if the text or the wiring does not make one.
pub fn closed_loop(chain: &Chain, wiring: &Wiring, text: &str) -> Result<Plant, String> {
    let system = chain.interface();
    let output = system.outputs.get(wiring.output).ok_or("the system needs an output to drive the plant")?;
    if !wiring.feeds.contains(&Feed::Error) {
        return Err("one of the inputs must be given the error".into());
    }
    let block = rational::parse(text, Formula::new(""))?;
    let response = FrequencyResponse::of(&block)?;
    let mut design = response.design();
    let build = |design, strength| {
        Builder { chain, wiring, output, design, strength, plant: Plant::default() }.build(block.clone())
    };
    let cost = |plant: Plant, controller: Option<BoundChain>| {
        let setup =
            Setup { constants: plant.into_constants(), controllers: controller.into_iter().map(Arc::new).collect() };
        let report = setup.run(1, Until::Over, &Progress::default());
        report
            .zip(Aim::stock(setup.spec()))
            .map_or(f64::INFINITY, |(report, aim)| aim.cost(setup.constants.world(), &report))
    };
    let strength = least(&LOOP_FACTORS, |factor| cost(build(design, factor), BoundChain::whole(chain).ok()));
    for (factors, terms) in [(&LOOP_FACTORS[..], 0..3), (&DERIVATIVE_FACTORS, 2..3), (&INTEGRAL_FACTORS, 1..2)] {
        let scaled = |mut design: Design, factor: f64| {
            design.pid[terms.clone()].iter_mut().for_each(|gain| *gain *= factor);
            design
        };
        design = scaled(design, least(factors, |factor| cost(build(scaled(design, factor), strength), None)));
    }
    Ok(build(design, strength))
}

/// The first of the factors that cost least.
fn least(factors: &[f64], cost: impl Fn(f64) -> f64) -> f64 {
    let costed = factors.iter().map(|&factor| (cost(factor), factor));
    costed.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(1.0, |(_, factor)| factor)
}

/// A transfer function whose coefficients are all numbers.
struct FrequencyResponse {
    numerator: Vec<f64>,
    denominator: Vec<f64>,
    delay: f64,
}

/// The gains for the system and for the PID, and what the run around them needs.
#[derive(Clone, Copy)]
struct Design {
    /// The proportional, integral and derivative gains by the rule of thumb.
    rule: [f64; 3],
    /// The proportional, integral and derivative gains that the PID gets.
    pid: [f64; 3],
    /// The most that the drive may be, either way.
    limit: f64,
    duration: f64,
    /// Whether the plant passes its input straight through, so that the loop needs a sensor's delay.
    is_instant: bool,
}

impl FrequencyResponse {
    fn of(block: &TransferFunction) -> Result<Self, String> {
        let value = |formula: &Formula| {
            let name = name::quoted(formula.names().next().unwrap_or(formula.text()));
            formula.number().ok_or_else(|| format!("write a number for {name}; parameters can be added afterwards"))
        };
        let values = |formulas: &[Formula]| formulas.iter().map(value).collect::<Result<Vec<_>, _>>();
        let (numerator, denominator) = (values(&block.numerator)?, values(&block.denominator)?);
        transfer::realise(&numerator, &denominator)?;
        let [numerator, denominator] = [numerator, denominator].map(|it| transfer::trimmed(&it).to_vec());
        match block.delay.as_ref().map_or(Ok(0.0), value)? {
            _ if numerator.is_empty() => Err("the numerator is 0, so nothing would move".into()),
            delay if delay < 0.0 => Err("a dead time needs a minus, as in exp(-2s)".into()),
            delay => Ok(Self { numerator, denominator, delay }),
        }
    }

    /// The response's size and angle at a frequency, without the dead time.
    fn at(&self, frequency: f64) -> (f64, f64) {
        let polar = |coefficients: &[f64]| {
            let (real, imaginary) =
                coefficients.iter().fold((0.0, 0.0), |(re, im): (f64, f64), it| (it - im * frequency, re * frequency));
            (real.hypot(imaginary), imaginary.atan2(real))
        };
        let [above, below] = [&self.numerator, &self.denominator].map(|it| polar(it));
        (above.0 / below.0, above.1 - below.1)
    }

    /// A rule of thumb: cross over where the plant lags by a set angle, with a phase margin of 60°
    /// and an integral time of four derivative times.
    fn design(&self) -> Design {
        let natural = transfer::mean_root(&self.denominator).unwrap_or(1.0 / self.delay.max(1.0));
        let last = self.numerator.iter().rfind(|&&coefficient| coefficient != 0.0).copied().unwrap_or(1.0);
        let sign = (last * self.denominator[0]).signum();
        let wanted = if self.denominator.len() - self.numerator.len() == 1 { 100f64 } else { 150f64 }.to_radians();
        let slowest = natural.min(1.0 / self.delay);
        // The angle is followed up from a low frequency, so that its whole turns are counted.
        let (mut crossover, mut lag) = (slowest / 100.0, PI / 2.0);
        let mut was_below = false;
        while crossover < 4.0 * natural {
            let wrapped = crossover * self.delay - self.at(crossover).1 + if sign < 0.0 { PI } else { 0.0 };
            lag = wrapped + 2.0 * PI * ((lag - wrapped) / (2.0 * PI)).round();
            if was_below && lag >= wanted {
                break;
            }
            (was_below, crossover) = (lag < wanted, crossover * 1.02);
        }
        let lead = (lag - 120f64.to_radians()).clamp(-1.0, 1.1);
        let proportional = sign * lead.cos() / self.at(crossover).0;
        let derivative_time = (lead.tan() + 1.0 / lead.cos()) / 2.0 / crossover;
        let mut rule = [proportional, proportional / (4.0 * derivative_time), proportional * derivative_time];
        let is_direct = self.numerator.len() == self.denominator.len();
        if is_direct {
            // Its gain never falls away, so the loop's must stay under 1, and the integral does the work.
            let peak =
                (-20..=20).map(|power| self.at(slowest * 10f64.powf(f64::from(power) / 10.0)).0).fold(0.0, f64::max);
            crossover = slowest / 2.0;
            rule = [0.3, crossover, 1e-4 / crossover].map(|gain| sign * gain / peak);
        }
        Design {
            is_instant: is_direct && self.delay == 0.0,
            rule,
            pid: rule,
            limit: 2.0 * proportional.abs().max(1.0 / self.at(slowest / 100.0).0),
            duration: number::round_step(18.0 / crossover + 3.0 * self.delay),
        }
    }
}

struct Builder<'a> {
    chain: &'a Chain,
    wiring: &'a Wiring,
    output: &'a Variable,
    design: Design,
    /// The share of the rule's gains that the system gets.
    strength: f64,
    plant: Plant,
}

impl Builder<'_> {
    /// `wanted`, numbered if the system or the plant has that name.
    fn free(&self, wanted: &str) -> String {
        name::unused(wanted, |name| {
            self.chain.interface().find(name).is_some() || self.plant.name_fault(name).is_some()
        })
    }

    fn parameter(&mut self, wanted: &str, value: f64, bounds: Range, is_locked: bool) -> String {
        let name = self.free(wanted);
        self.plant
            .parameters
            .push(Named::new(&name, Parameter { value, bounds: Some(bounds), is_locked: is_locked.then_some(true) }));
        name
    }

    /// A parameter for the tuner, which may go to a tenth of its value or to ten times it.
    fn gain(&mut self, wanted: &str, value: f64) -> String {
        let value = Some(number::significant(value, 2)).filter(|value| value.is_normal()).unwrap_or(1.0);
        let bounds = Range::spanning([value / 10.0, value * 10.0].map(number::tidy)).unwrap_or(Range::UNIT);
        self.parameter(wanted, value, bounds, false)
    }

    fn signal(&mut self, name: &str, formula: String) {
        self.plant.signals.push(Named::new(name, Formula::new(formula)));
    }

    /// How the output changes with an input, about the middles of the inputs' ranges.
    fn slope(&self, input: usize) -> f64 {
        let inputs = &self.chain.interface().inputs;
        let output_at = |fraction: f64| {
            let value = |(at, it): (usize, &Variable)| match self.wiring.feeds[at] {
                Feed::Constant => it.default,
                _ => it.range.at(if at == input { fraction } else { 0.5 }),
            };
            let values: Vec<f64> = inputs.iter().enumerate().map(value).collect();
            self.chain.trace(&values).map_or(f64::NAN, |trace| trace.outputs[self.wiring.output])
        };
        let slope = (output_at(0.75) - output_at(0.25)) / (0.5 * inputs[input].range.span());
        if slope.abs() > 1e-9 { slope } else { self.output.range.span() / inputs[input].range.span() }
    }

    /// The gains on the error, its rate and its integral that the system should come to.
    fn wanted_gains(&self) -> [f64; 3] {
        let [proportional, integral, derivative] = self.design.rule;
        match self.wiring.drive {
            Drive::Input => [proportional, derivative / 2.0, integral / 2.0],
            Drive::Rate => [integral / 2.0, proportional, integral * integral / proportional / 20.0],
        }
    }

    fn build(mut self, block: TransferFunction) -> Plant {
        let (design, inputs) = (self.design, &self.chain.interface().inputs);
        (self.plant.duration, self.plant.step) = (design.duration, number::tidy(design.duration / STEPS));
        let [target, actual, deviation, drive] = ["Target", "Actual", "Deviation", "Drive"].map(|name| self.free(name));

        // A step of 1 takes the error's input from its middle to its end.
        let error = self.wiring.feeds.iter().position(|&feed| feed == Feed::Error).unwrap_or(0);
        let [on_error, on_rate, on_integral] = self.wanted_gains();
        let output_gain = on_error / (self.slope(error) * inputs[error].range.span() / 2.0);
        let mut fed = Vec::new();
        for (index, (input, feed)) in inputs.iter().zip(&self.wiring.feeds).enumerate() {
            let (name, wanted, term) = match feed {
                Feed::Error => ("ErrorGain", on_error, deviation.clone()),
                Feed::Rate => ("RateGain", on_rate, format!("rate({deviation})")),
                Feed::Integral => ("IntegralGain", on_integral, format!("integral({deviation})")),
                Feed::Constant => {
                    let parameter = Parameter {
                        value: input.default,
                        bounds: Some(input.range.or_drawable()),
                        is_locked: Some(true),
                    };
                    self.plant.parameters.push(Named::new(&input.name, parameter));
                    continue;
                }
            };
            let gain = self.gain(name, wanted / (output_gain * self.slope(index)));
            fed.push((&input.name, format!("{}{gain} * {term}", offset(input.range, "", " + "))));
        }
        let output_gain = self.gain("OutputGain", self.strength * output_gain);
        let [kp, ki, kd] = [("Kp", 0), ("Ki", 1), ("Kd", 2)].map(|(name, term)| self.gain(name, design.pid[term]));
        let plant_gain = self.parameter("PlantGain", 1.0, Range::new(0.5, 2.0), true);
        let size = number::significant(design.limit, 2);
        let limit =
            self.parameter("DriveLimit", size, Range::new(number::tidy(size / 10.0), number::tidy(4.0 * size)), true);
        let reach = number::significant(size / 4.0, 1);
        let load = self.parameter("Load", 0.0, Range::new(-reach, reach), true);

        self.signal(&target, "1".into());
        let measured = match design.is_instant {
            true => format!("delay({actual}, {})", number::exact(self.plant.step)),
            false => actual.clone(),
        };
        self.signal(&deviation, format!("{target} - {measured}"));
        fed.into_iter().for_each(|(input, formula)| self.signal(input, formula));
        let (name, shift) = (&self.output.name, offset(self.output.range, " - ", ""));
        let centred = if shift.is_empty() { name.clone() } else { format!("({name}{shift})") };
        let (function, pid) = match self.wiring.drive {
            Drive::Input => {
                ("clamp", format!("{kp} * {deviation} + {ki} * integral({deviation}) + {kd} * rate({deviation})"))
            }
            Drive::Rate => {
                ("integral", format!("{ki} * {deviation} + {kp} * rate({deviation}) + {kd} * rate(rate({deviation}))"))
            }
        };
        self.signal(&drive, format!("{function}({output_gain} * {centred}, -{limit}, {limit})"));
        let baseline = format!("{}({pid}) / {output_gain}", offset(self.output.range, "", " + "));
        self.plant.baseline.push(Named::new(name, Formula::new(baseline)));
        let input =
            Formula::new(format!("{plant_gain} * {drive} + {load} * step({})", number::exact(design.duration / 2.0)));
        self.plant.transfer_functions.push(Named::new(&actual, TransferFunction { input, ..block }));
        let [actual, target, effort] = [actual, target, drive].map(Formula::new);
        Plant { track: Some(Track { actual, target, effort: Some(effort) }), ..self.plant }
    }
}

/// A range's middle between two pieces of text, or nothing if it is 0.
fn offset(range: Range, before: &str, after: &str) -> String {
    let middle = number::tidy(range.middle());
    if middle == 0.0 { String::new() } else { format!("{before}{}{after}", number::exact(middle)) }
}

//! Makes a loop for a system from a transfer function, with a controller whose gains work and a PID to compare with.

use std::f64::consts::PI;
use std::sync::Arc;

use super::definition::{Plant, Track, TransferFunction};
use super::{rational, transfer};
use crate::runtime::design::Design;
use crate::runtime::model::controller::{Controller, ControllerInput};
use crate::runtime::model::signal::{Formula, Named, Parameter};
use crate::runtime::model::{Range, System, Variable, choices, name, number};
use crate::runtime::project::Chain;
use crate::tools::progress::Progress;
use crate::tools::sim::{Aim, BoundChain, Contender, Setup, Until};

/// About so many steps make a run, which is then redrawn within a frame.
const STEPS: f64 = 1000.0;
/// A design that brings its own step runs for at least so many.
const MIN_STEPS: f64 = 50.0;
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
        Target: "The target", "The value that the loop should reach";
        Measured: "The measured value", "The value that the plant has";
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
    /// A feed for each of the recipe's inputs.
    pub feeds: Vec<Feed>,
    /// The index of the output that drives the plant.
    pub output: usize,
    pub drive: Drive,
}

/// A design in a loop with a plant.
#[derive(Clone, Debug, PartialEq)]
pub struct ClosedLoop {
    pub plant: Plant,
    /// The gains and limits that the design needs in this loop, unless it had a controller already.
    pub controller: Option<Arc<Controller>>,
}

impl ClosedLoop {
    /// `chain` as it runs in the loop.
    pub fn chain(&self, chain: &Chain) -> Chain {
        self.controller
            .clone()
            .map_or_else(|| chain.clone(), |controller| chain.with_controller(None, Some(controller)))
    }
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
        if chain.has_controller() {
            return Self::guess_for_controller(&Design::of(chain));
        }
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

    /// A controller works out its own rates, so its inputs are likely to be the target and the measured value.
    fn guess_for_controller(design: &Design) -> Self {
        let by_name = |input: &str| {
            let has = |words: &[&str]| words.iter().any(|word| name::fold(input).contains(word));
            let target = has(&["target", "set", "ref", "desired", "wanted"]).then_some(Feed::Target);
            target.or(has(&["rate"]).then_some(Feed::Rate)).or(has(&["err"]).then_some(Feed::Error))
        };
        let mut feeds: Vec<Feed> = design.input_names().map(|input| by_name(input).unwrap_or(Feed::Constant)).collect();
        let unnamed = feeds.iter().position(|&feed| feed == Feed::Constant);
        if let Some(first) = unnamed.filter(|_| !feeds.contains(&Feed::Error)) {
            feeds[first] = if feeds.contains(&Feed::Target) { Feed::Measured } else { Feed::Error };
        }
        Self { feeds, output: 0, drive: Drive::Input }
    }
}

/// The loop of `chain` and the transfer function that `text` spells.
///
/// # Errors
/// Fails with the cause and the fix, if the text or the wiring does not make one.
pub fn closed_loop(chain: &Chain, wiring: &Wiring, text: &str) -> Result<ClosedLoop, String> {
    let design = Design::of(chain);
    let outside = design.interface().as_ref();
    let output = outside.outputs.get(wiring.output).ok_or("the system needs an output to drive the plant")?;
    if !(wiring.feeds.contains(&Feed::Error) || (chain.has_controller() && wiring.feeds.contains(&Feed::Measured))) {
        return Err("one of the inputs must be given the error".into());
    }
    let block = rational::parse(text, Formula::new(""))?;
    let response = FrequencyResponse::of(&block)?;
    let mut recipe = response.recipe();
    let build = |recipe: Recipe, strength| {
        let (plant, controller) = (Plant::default(), Controller::new(recipe.step()));
        Builder { chain, outside, wiring, output, recipe, strength, plant, controller }.build(block.clone())
    };
    let cost = |made: ClosedLoop, contender: Contender| {
        let bound = BoundChain::whole(&made.chain(chain)).ok().filter(|_| contender == Contender::Systems);
        let setup =
            Setup { constants: made.plant.into_constants(), controllers: bound.into_iter().map(Arc::new).collect() };
        let report = setup.run(1, Until::Over, &Progress::default());
        report
            .zip(Aim::stock(setup.spec()))
            .map_or(f64::INFINITY, |(report, aim)| aim.cost(setup.constants.world(), &report))
    };
    let strength = least(&LOOP_FACTORS, |factor| cost(build(recipe, factor), Contender::Systems));
    for (factors, terms) in [(&LOOP_FACTORS[..], 0..3), (&DERIVATIVE_FACTORS, 2..3), (&INTEGRAL_FACTORS, 1..2)] {
        let scaled = |mut recipe: Recipe, factor: f64| {
            recipe.pid[terms.clone()].iter_mut().for_each(|gain| *gain *= factor);
            recipe
        };
        recipe =
            scaled(recipe, least(factors, |factor| cost(build(scaled(recipe, factor), strength), Contender::Baseline)));
    }
    Ok(build(recipe, strength))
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
struct Recipe {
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

impl Recipe {
    fn step(self) -> f64 {
        number::tidy(self.duration / STEPS)
    }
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
    fn recipe(&self) -> Recipe {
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
        Recipe {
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
    /// The design's inputs and outputs.
    outside: &'a System,
    wiring: &'a Wiring,
    output: &'a Variable,
    recipe: Recipe,
    /// The share of the rule's gains that the system gets.
    strength: f64,
    plant: Plant,
    controller: Controller,
}

impl Builder<'_> {
    /// `wanted`, numbered if the design, its new controller or the plant has that name.
    fn free(&self, wanted: &str) -> String {
        let is_own = |name: &str| self.outside.find(name).is_some() || self.controller.find(name).is_some();
        name::unused(wanted, |name| is_own(name) || self.plant.name_fault(name).is_some())
    }

    /// Adds a parameter to the plant.
    fn parameter(&mut self, wanted: &str, parameter: Parameter) -> String {
        let name = self.free(wanted);
        self.plant.parameters.push(Named::new(&name, parameter));
        name
    }

    /// Adds a parameter to the controller.
    fn own_parameter(&mut self, wanted: &str, parameter: Parameter) -> String {
        let name = self.free(wanted);
        self.controller.parameters.push(Named::new(&name, parameter));
        name
    }

    /// Adds a signal to the plant, and returns its name.
    fn signal(&mut self, wanted: &str, formula: String) -> String {
        let name = self.free(wanted);
        self.plant.signals.push(Named::new(&name, Formula::new(formula)));
        name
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
        let [proportional, integral, derivative] = self.recipe.rule;
        match self.wiring.drive {
            Drive::Input => [proportional, derivative / 2.0, integral / 2.0],
            Drive::Rate => [integral / 2.0, proportional, integral * integral / proportional / 20.0],
        }
    }

    fn build(mut self, block: TransferFunction) -> ClosedLoop {
        let recipe = self.recipe;
        let own_step = self.chain.controllers().next().map(|(_, controller)| controller.step);
        self.plant.step = own_step.unwrap_or(recipe.step());
        self.plant.duration = recipe.duration.max(self.plant.step * MIN_STEPS);
        let actual = self.free("Actual");
        let target = self.signal("Target", "1".into());
        let sensor = match recipe.is_instant {
            true => format!("delay({actual}, {})", number::exact(self.plant.step)),
            false => actual.clone(),
        };
        let measured = self.signal("Measured", sensor);
        let size = number::significant(recipe.limit, 2);
        let inputs = self.outside.inputs.iter().zip(&self.wiring.feeds);
        for (input, &feed) in inputs.filter(|(_, feed)| own_step.is_some() || **feed == Feed::Constant) {
            match feed.formula(&target, &measured) {
                Some(formula) => self.plant.signals.push(Named::new(&input.name, Formula::new(formula))),
                None => {
                    let bounds =
                        Some(input.range.or_drawable()).filter(|&it| it != Range::UNBOUNDED && !input.is_discrete());
                    self.plant
                        .parameters
                        .push(Named::new(&input.name, Parameter { bounds, ..fixed(input.default, Range::UNIT) }));
                }
            }
        }
        let drive = match own_step {
            Some(_) => self.output.name.clone(),
            None => self.build_controller(&target, &measured, size),
        };

        let [kp, ki, kd] =
            [("Kp", 0), ("Ki", 1), ("Kd", 2)].map(|(name, term)| self.parameter(name, gain(recipe.pid[term])));
        let plant_gain = self.parameter("PlantGain", fixed(1.0, Range::new(0.5, 2.0)));
        let limit =
            self.parameter("DriveLimit", fixed(size, Range::new(number::tidy(size / 10.0), number::tidy(4.0 * size))));
        let reach = number::significant(size / 4.0, 1);
        let load = self.parameter("Load", fixed(0.0, Range::new(-reach, reach)));
        let error = self.signal("Deviation", format!("{target} - {measured}"));
        let pid = match self.wiring.drive {
            Drive::Input => format!("{kp} * {error} + {ki} * integral({error}) + {kd} * rate({error})"),
            Drive::Rate => {
                format!(
                    "integral({ki} * {error} + {kp} * rate({error}) + {kd} * rate(rate({error})), -{limit}, {limit})"
                )
            }
        };
        self.plant.baseline.push(Named::new(&drive, Formula::new(pid)));
        let applied = self.signal("Applied", format!("clamp({drive}, -{limit}, {limit})"));
        let halfway = number::exact(self.plant.duration / 2.0);
        let input = Formula::new(format!("{plant_gain} * {applied} + {load} * step({halfway})"));
        self.plant.transfer_functions.push(Named::new(&actual, TransferFunction { input, ..block }));
        let [actual, target, effort] = [actual, target, applied].map(Formula::new);
        let plant = Plant { track: Some(Track::new(actual, target, Some(effort))), ..self.plant };
        ClosedLoop { plant, controller: own_step.is_none().then(|| self.controller.into()) }
    }

    /// Gives the controller its gains and formulas, and returns the name of its output, which stays within `±size`.
    fn build_controller(&mut self, target: &str, measured: &str, size: f64) -> String {
        let input = |name: &str, default: f64| ControllerInput { default, ..ControllerInput::new(name) };
        self.controller.inputs = vec![input(target, 1.0), input(measured, 0.5)];

        // A step of 1 takes the error's input from its middle to its end.
        let inputs = &self.outside.inputs;
        let error = self.wiring.feeds.iter().position(|&feed| feed == Feed::Error).unwrap_or(0);
        let [on_error, on_rate, on_integral] = self.wanted_gains();
        let output_gain = on_error / (self.slope(error) * inputs[error].range.span() / 2.0);
        for (index, (input, feed)) in inputs.iter().zip(&self.wiring.feeds).enumerate() {
            let Some(term) = feed.formula(target, measured) else { continue };
            let mut scaled = |name: &str, wanted: f64| {
                let factor = self.own_parameter(name, gain(wanted / (output_gain * self.slope(index))));
                let term = if *feed == Feed::Error { format!("({term})") } else { term.clone() };
                format!("{}{factor} * {term}", offset(input.range, "", " + "))
            };
            let formula = match feed {
                Feed::Error => scaled("ErrorGain", on_error),
                Feed::Rate => scaled("RateGain", on_rate),
                Feed::Integral => scaled("IntegralGain", on_integral),
                _ => term,
            };
            self.controller.signals.push(Named::new(&input.name, Formula::new(formula)));
        }
        let output_gain = self.own_parameter("OutputGain", gain(self.strength * output_gain));
        let limit = self.own_parameter("OutputLimit", size.into());
        let (name, shift) = (&self.output.name, offset(self.output.range, " - ", ""));
        let centred = if shift.is_empty() { name.clone() } else { format!("({name}{shift})") };
        let function = if self.wiring.drive == Drive::Input { "clamp" } else { "integral" };
        let (drive, formula) =
            (self.free("Drive"), format!("{function}({output_gain} * {centred}, -{limit}, {limit})"));
        self.controller.signals.push(Named::new(&drive, Formula::new(formula)));
        // The design goes on giving its other outputs.
        let others = self.outside.outputs.iter().map(|it| it.name.clone()).filter(|own| own != name);
        self.controller.outputs = Some([drive.clone()].into_iter().chain(others).collect());
        drive
    }
}

impl Feed {
    /// What the input is given, in terms of the target and the measured value, unless it is a constant.
    fn formula(self, target: &str, measured: &str) -> Option<String> {
        Some(match self {
            Self::Error => format!("{target} - {measured}"),
            Self::Rate => format!("rate({target} - {measured})"),
            Self::Integral => format!("integral({target} - {measured})"),
            Self::Target => target.to_owned(),
            Self::Measured => measured.to_owned(),
            Self::Constant => return None,
        })
    }
}

/// A parameter for the tuner, which may go to a tenth of its value or to ten times it.
fn gain(value: f64) -> Parameter {
    let value = Some(number::significant(value, 2)).filter(|value| value.is_normal()).unwrap_or(1.0);
    Parameter { value, bounds: Range::spanning([value / 10.0, value * 10.0].map(number::tidy)), is_locked: None }
}

/// A parameter that has a slider, and that the tuner leaves alone.
fn fixed(value: f64, bounds: Range) -> Parameter {
    Parameter { value, bounds: Some(bounds), is_locked: Some(true) }
}

/// A range's middle between two pieces of text, or nothing if it is 0.
fn offset(range: Range, before: &str, after: &str) -> String {
    let middle = number::tidy(range.middle());
    if middle == 0.0 { String::new() } else { format!("{before}{}{after}", number::exact(middle)) }
}

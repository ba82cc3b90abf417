//! How a design is put into a loop: its structure, what each input gets, and what each output does.

use super::controller::{self, INTEGRAL_GAIN, LOOP_ERROR, MEASURED_RATE};
use crate::runtime::design::Design;
use crate::runtime::model::controller::Controller;
use crate::runtime::model::signal::{Formula, Function};
use crate::runtime::model::{Choice, Side, System, Variable, choices, name};
use crate::runtime::project::Chain;

/// The names of the inputs and the output of a controller that is made here.
pub const SETPOINT: &str = "Setpoint";
pub const MEASURED: &str = "Measured";
pub const DRIVE: &str = "Drive";

choices! {
    /// What is built around a fuzzy system to make it a controller.
    Structure {
        Pid: "Fuzzy PID", "The rules act on the error and its rate, and an integral removes what is left";
        Pi: "Fuzzy PI", "The rules act on the error and its integral, or their output is added up. It is the calmest with a noisy sensor";
        Pd: "Fuzzy PD", "The rules act on the error and its rate. A load or another setpoint leaves an error";
        Scheduled: "Scheduled PID", "A PID whose gains the rules raise and lower";
    }
}

choices! {
    /// What one of a system's inputs is given.
    Feed {
        Error: "The error", "The setpoint less the measured value";
        Rate: "The error's rate", "How fast the error changes, without the jumps of the setpoint";
        Integral: "The error's integral", "The error added up over time";
        ErrorSize: "The size of the error", "The error without its sign";
        RateSize: "The size of the rate", "The error's rate without its sign";
        Setpoint: "The setpoint", "The value that the loop should reach, in its own unit";
        Measured: "The measured value", "The value that the sensor gives, in its own unit";
        Constant: "A constant", "A parameter of the preview, and an input of the design";
    }
}

choices! {
    /// What one of a system's outputs does.
    Use {
        Drive: "The drive", "The output drives the plant, through the structure's gains and limits";
        Kp: "The gain Kp", "The output raises and lowers the proportional gain";
        Ki: "The gain Ki", "The output raises and lowers the integral gain";
        Kd: "The gain Kd", "The output raises and lowers the derivative gain";
        Nothing: "Nothing in the loop", "The output stays one of the design's, and the plant does not see it";
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Wiring {
    /// The structure of a new controller around the fuzzy system. With none the design keeps its own, and the feeds and
    /// uses are those of that controller's inputs and outputs.
    pub structure: Option<Structure>,
    /// What each input is given.
    pub feeds: Vec<Feed>,
    /// What each output does.
    pub uses: Vec<Use>,
}

impl Structure {
    /// The structure of a controller that was made here.
    pub fn of(controller: &Controller) -> Option<Self> {
        let has = |wanted: &str| controller.find(wanted).is_some();
        let drive = formula_of(controller, DRIVE).filter(|_| has(LOOP_ERROR))?;
        Some(match has(INTEGRAL_GAIN) {
            _ if has(&controller::base_gain(Use::Kp)) => Self::Scheduled,
            true if has(MEASURED_RATE) => Self::Pid,
            false if !drive.calls(Function::Previous) => Self::Pd,
            _ => Self::Pi,
        })
    }
}

impl Feed {
    /// The name under which the loop has this value as it is.
    pub(super) fn own_name(self) -> Option<&'static str> {
        match self {
            Self::Setpoint => Some(SETPOINT),
            Self::Measured => Some(MEASURED),
            _ => None,
        }
    }

    /// What an input's name says that it gets.
    fn by_name(input: &str) -> Option<Self> {
        // The letters "rate" within "temperature" must not make an input a rate.
        let input = name::fold(input).replace('_', "").replace("temperat", "temp");
        let has = |words: &[&str]| words.iter().any(|word| input.contains(word));
        let is = |words: &[&str]| words.contains(&input.as_str());
        if has(&["integ", "sum", "total"]) || is(&["ie", "ei"]) {
            Some(Self::Integral)
        } else if has(&["rate", "change", "delta", "dot", "deriv", "δ", "veloc"])
            || is(&["de", "ce", "ec", "ed", "dedt", "derr", "derror"])
        {
            Some(Self::Rate)
        } else if has(&["err"]) || is(&["e"]) {
            Some(Self::Error)
        } else if has(&["target", "setp", "desired", "wanted", "reference"]) || is(&["sp", "ref"]) {
            Some(Self::Setpoint)
        } else {
            (has(&["measure"]) || is(&["pv"])).then_some(Self::Measured)
        }
    }

    /// What a controller that was made here gives to a fuzzy input.
    fn in_controller(controller: &Controller, input: &str) -> Self {
        let Some(formula) = formula_of(controller, input) else {
            return [Self::Setpoint, Self::Measured]
                .into_iter()
                .find(|it| it.own_name() == Some(input))
                .unwrap_or(Self::Constant);
        };
        let (reads, is_size) = (|wanted: &str| formula.names().any(|it| it == wanted), formula.text().contains("abs("));
        match () {
            () if formula.calls(Function::Integral) => Self::Integral,
            () if reads(MEASURED_RATE) => {
                if is_size {
                    Self::RateSize
                } else {
                    Self::Rate
                }
            }
            () if reads(LOOP_ERROR) => {
                if is_size {
                    Self::ErrorSize
                } else {
                    Self::Error
                }
            }
            () if reads(SETPOINT) => Self::Setpoint,
            () => Self::Measured,
        }
    }
}

impl Use {
    pub const GAINS: [Self; 3] = [Self::Kp, Self::Ki, Self::Kd];

    /// The gain that an output's name says that it is.
    fn by_name(output: &str) -> Option<Self> {
        let output = name::fold(output).replace('_', "");
        let bare = ["delta", "δ", "change", "gain", "new", "out", "factor", "scale", "prime"]
            .iter()
            .fold(output, |it, word| it.replace(word, ""));
        let is = |letter: &str, word: &str| {
            let bare = bare.trim_end_matches(|c: char| c.is_ascii_digit());
            bare == letter || bare.contains(word) || (bare.len() <= 4 && bare.contains(&format!("k{letter}")))
        };
        [("p", "propor"), ("i", "integ"), ("d", "deriv")]
            .into_iter()
            .zip(Self::GAINS)
            .find(|((letter, word), _)| is(letter, word))
            .map(|(_, it)| it)
    }
}

impl Wiring {
    /// The likely wiring for a new controller around a design's fuzzy part. It is that of the present controller if
    /// this was made here, and otherwise goes by the names and the order of the variables.
    pub fn guess(chain: &Chain) -> Self {
        let system = chain.interface();
        if let Some((controller, structure)) =
            system.controller.as_deref().and_then(|it| Some((it, Structure::of(it)?)))
        {
            let feeds = system.names(Side::Input).map(|input| Feed::in_controller(controller, input)).collect();
            let uses = system.names(Side::Output).map(|output| controller::use_of(controller, output)).collect();
            return Self { structure: Some(structure), feeds, uses };
        }
        let feeds = guess_feeds(system, &[Feed::Error, Feed::Rate]);
        let outputs = || system.names(Side::Output);
        let is_increment =
            |output: &str| Feed::by_name(output) == Some(Feed::Rate) || ["du", "cu"].contains(&&*name::fold(output));
        // Outputs such as `Kp` or `dKi`, or any three, mean a scheduled PID, and one such as `du` means a PI.
        let has_gains =
            outputs().any(|it| Use::by_name(it).is_some()) || (outputs().count() == 3 && chain.is_one_system());
        let structure = match (feeds.contains(&Feed::Rate), feeds.contains(&Feed::Integral)) {
            _ if has_gains => Structure::Scheduled,
            (true, false) if outputs().any(is_increment) => Structure::Pi,
            (true, _) => Structure::Pid,
            (false, _) => Structure::Pi,
        };
        Self { structure: None, feeds, uses: Vec::new() }.with_structure(structure, chain)
    }

    /// The wiring of a system that has a structure's own variables, whatever they are called.
    pub fn of_new_system(structure: Structure) -> Self {
        let feeds = vec![Feed::Error, if structure == Structure::Pi { Feed::Integral } else { Feed::Rate }];
        let uses = if structure == Structure::Scheduled { Use::GAINS.into() } else { vec![Use::Drive] };
        Self { structure: Some(structure), feeds, uses }
    }

    /// The likely wiring for a design that keeps its own controller, which works out its own rates.
    pub fn of_design(chain: &Chain) -> Self {
        let design = Design::of(chain);
        let is_made_here = [SETPOINT, MEASURED].iter().all(|own| design.input_index(own).is_some());
        let own = |input: &str| {
            [Feed::Setpoint, Feed::Measured]
                .into_iter()
                .find(|it| it.own_name().is_some_and(|own| name::same(own, input)))
        };
        let has_setpoint = design.input_names().any(|input| Feed::by_name(input) == Some(Feed::Setpoint));
        let feeds = match is_made_here {
            true => design.input_names().map(|input| own(input).unwrap_or(Feed::Constant)).collect(),
            false => guess_feeds(design.interface(), &[if has_setpoint { Feed::Measured } else { Feed::Error }]),
        };
        let mut wiring = Self { structure: None, feeds, uses: vec![Use::Nothing; design.output_names().len()] };
        wiring.drive_by(design.output_index(DRIVE).unwrap_or(0));
        wiring
    }

    /// This wiring of a design's fuzzy part with another structure, and with outputs that suit that.
    pub fn with_structure(mut self, structure: Structure, chain: &Chain) -> Self {
        let (system, is_scheduled) = (chain.interface(), structure == Structure::Scheduled);
        let was_scheduled = self.structure.replace(structure).map(|old| old == Structure::Scheduled);
        if was_scheduled == Some(is_scheduled) {
            return self;
        }
        for (input, feed) in system.inputs.iter().zip(&mut self.feeds) {
            *feed = match (*feed, is_scheduled && input.range.min == 0.0) {
                (Feed::Error | Feed::ErrorSize, is_size) => {
                    if is_size {
                        Feed::ErrorSize
                    } else {
                        Feed::Error
                    }
                }
                (Feed::Rate | Feed::RateSize, is_size) => {
                    if is_size {
                        Feed::RateSize
                    } else {
                        Feed::Rate
                    }
                }
                (other, _) => other,
            };
        }
        let named: Vec<Option<Use>> = system.names(Side::Output).map(Use::by_name).collect();
        let mut in_order = Use::GAINS.into_iter().filter(|_| named.iter().all(Option::is_none));
        self.uses = named
            .iter()
            .map(|it| it.or_else(|| in_order.next()).filter(|_| is_scheduled).unwrap_or(Use::Nothing))
            .collect();
        if !is_scheduled {
            // A project's last system is the one that the others feed.
            let last = chain.order().last().copied().unwrap_or(0);
            self.drive_by(chain.output_ports().take_while(|port| port.member != last).count());
        }
        self
    }

    /// Makes the output at this index the only one that drives the plant.
    pub fn drive_by(&mut self, output: usize) {
        self.uses
            .iter_mut()
            .enumerate()
            .for_each(|(at, it)| *it = if at == output { Use::Drive } else { Use::Nothing });
    }

    /// What an output may do in this structure.
    pub fn possible_uses(&self) -> &'static [Use] {
        if self.structure == Some(Structure::Scheduled) { &Use::ALL[1..] } else { &[Use::Drive, Use::Nothing] }
    }

    /// Whether the rules give the drive's change, which is added up.
    pub fn is_incremental(&self) -> bool {
        self.structure == Some(Structure::Pi) && self.feeds.contains(&Feed::Rate)
    }

    /// Refuses a wiring that makes no controller of its structure.
    pub(super) fn check(&self, chain: &Chain) -> Result<(), String> {
        let count = |wanted: Feed| self.feeds.iter().filter(|&&it| it == wanted).count();
        let uses = |wanted: Use| self.uses.iter().filter(|&&it| it == wanted).count();
        let has = |wanted: Feed| count(wanted) > 0;
        if let Some(twice) = Use::ALL.iter().find(|&&it| it != Use::Nothing && uses(it) > 1) {
            return Err(format!("only one output can be {}", twice.caption().replacen('T', "t", 1)));
        }
        let twice = [Feed::Error, Feed::Rate, Feed::Integral].into_iter().find(|&it| count(it) > 1);
        let fault = match self.structure {
            _ if uses(Use::Nothing) == self.uses.len() => "one of the outputs must have a use in the loop",
            None if !(has(Feed::Error) || has(Feed::Measured)) => {
                "one of the inputs must get the error or the measured value"
            }
            None => return Ok(()),
            Some(_) if chain.controllers().any(|(owner, _)| owner.is_some() && !chain.is_one_system()) => {
                "a system of the project has a controller of its own, so the project cannot be given a new one here"
            }
            Some(_) if twice.is_some() => "two inputs get the same value; give one of them another",
            Some(Structure::Scheduled) if has(Feed::Integral) => {
                "a scheduled PID has its own integral; give that input another value"
            }
            Some(Structure::Scheduled) => return Ok(()),
            Some(_) if !has(Feed::Error) => "one of the inputs must get the error",
            Some(Structure::Pd) if has(Feed::Integral) => {
                "a PD has no integral; choose a PI or a PID, or give that input another value"
            }
            Some(Structure::Pi) if has(Feed::Integral) && has(Feed::Rate) => {
                "with both the rate and the integral this is a PID; choose that"
            }
            Some(Structure::Pid | Structure::Pd) if !has(Feed::Rate) => {
                "one of the inputs must get the error's rate; or choose a PI"
            }
            Some(_) => return Ok(()),
        };
        Err(fault.into())
    }

    /// A remark on an output that drives the plant although its name says that it is a gain.
    pub(super) fn doubt(&self, chain: &Chain) -> Option<String> {
        let mut outputs = chain.output_names().zip(&self.uses).filter(|_| self.structure.is_some());
        let (output, _) = outputs.find(|(output, it)| **it == Use::Drive && Use::by_name(output).is_some())?;
        Some(format!("{output} drives the plant, but its name is that of a gain; a scheduled PID would use it as one"))
    }
}

fn formula_of<'a>(controller: &'a Controller, wanted: &str) -> Option<&'a Formula> {
    controller.signals.iter().find(|it| name::same(&it.name, wanted)).map(|it| &it.value)
}

/// A feed for each input: what its name says, or else the next of `in_order` that no name has claimed.
fn guess_feeds(system: &System, in_order: &[Feed]) -> Vec<Feed> {
    let by_name =
        |input: &Variable| if input.is_discrete() { Some(Feed::Constant) } else { Feed::by_name(&input.name) };
    let mut named: Vec<Option<Feed>> = system.inputs.iter().map(by_name).collect();
    // Of `VelocityError` and `VelocityErrorRate`, or `FlowRateError` and its change, only the longer name is a rate.
    let rates = Vec::from_iter((0..named.len()).filter(|&index| named[index] == Some(Feed::Rate)));
    if rates.len() > 1 && !named.contains(&Some(Feed::Error)) {
        let shortest = rates.into_iter().min_by_key(|&index| system.inputs[index].name.len());
        shortest.into_iter().for_each(|index| named[index] = None);
    }
    let mut feeds: Vec<Feed> = Vec::new();
    for own in &named {
        let unclaimed = in_order.iter().copied().filter(|&feed| own.is_none() && !named.contains(&Some(feed)));
        feeds.push(own.iter().copied().chain(unclaimed).find(|feed| !feeds.contains(feed)).unwrap_or(Feed::Constant));
    }
    if let Some(first) = Some(0)
        .filter(|_| !feeds.contains(&in_order[0]) && !feeds.contains(&Feed::Error))
        .and_then(|at| feeds.get_mut(at))
    {
        *first = in_order[0];
    }
    feeds
}

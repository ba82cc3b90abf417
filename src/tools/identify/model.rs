//! A fitted model, as numbers, as a transfer function and in words.

use crate::runtime::model::{Choice, choices, name, number};

choices! {
    /// The form of a model. Each has a dead time too.
    ModelKind {
        FirstOrder: "First order", "One time constant";
        SecondOrder: "Second order", "Two time constants";
        Underdamped: "Underdamped", "Second order, with an overshoot";
        Integrator: "Integrator", "The output ramps while the input is off balance";
        IntegratorWithLag: "Integrator with a lag", "An integrator and one time constant";
    }
}

impl ModelKind {
    /// Whether the output ramps, and does not settle, after a step.
    pub fn integrates(self) -> bool {
        matches!(self, Self::Integrator | Self::IntegratorWithLag)
    }
}

/// How a plant's output follows its input. All times are in seconds.
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    /// The form of the model.
    pub kind: ModelKind,
    /// The output's final change for a unit step of the input, or for an integrator its change each second.
    pub gain: f64,
    /// The time constants, largest first. An underdamped pair has 1 / its natural frequency, twice.
    pub time_constants: Vec<f64>,
    /// The damping ratio of an underdamped pair.
    pub damping: Option<f64>,
    /// The dead time.
    pub delay: f64,
}

impl Model {
    /// The natural frequency of an underdamped pair, in radians a second.
    pub fn natural_frequency(&self) -> Option<f64> {
        self.damping.map(|_| number::significant(1.0 / self.time_constants[0], 5))
    }

    pub(super) fn transfer_function(&self) -> String {
        let lags = self.time_constants.iter().map(|&time| format!("({} s + 1)", number::short(time)));
        let factors = match self.damping {
            Some(damping) => {
                let time = self.time_constants[0];
                vec![format!("({} s^2 + {} s + 1)", number::short(time * time), number::short(2.0 * damping * time))]
            }
            None => self.kind.integrates().then(|| "s".to_owned()).into_iter().chain(lags).collect(),
        };
        let below = if let [only] = &factors[..] { only.clone() } else { format!("({})", factors.join(" ")) };
        let delay = if self.delay > 0.0 { format!(" exp(-{} s)", number::short(self.delay)) } else { String::new() };
        format!("{}{delay} / {below}", number::short(self.gain))
    }

    pub(super) fn in_words(&self, input_unit: &str, output_unit: &str) -> String {
        let rate = if self.kind.integrates() { "a second" } else { "" };
        let per = match (input_unit, output_unit) {
            ("", "") => String::new(),
            ("", _) => "per unit".into(),
            _ => format!("per {input_unit}"),
        };
        let gain = [&number::short(self.gain), output_unit, rate, &per];
        let mut parts =
            vec![format!("gain {}", Vec::from_iter(gain.into_iter().filter(|it| !it.is_empty())).join(" "))];
        let times = name::list(self.time_constants.iter().map(|&time| seconds(time)), "and");
        parts.extend(match (self.damping.zip(self.natural_frequency()), self.time_constants.len()) {
            (Some((damping, frequency)), _) => Some(format!(
                "natural frequency {} rad/s, damping {}",
                number::brief(frequency),
                number::brief(damping)
            )),
            (_, 0) => None,
            (_, 1) => Some(format!("time constant {times}")),
            _ => Some(format!("time constants {times}")),
        });
        parts.push(if self.delay > 0.0 { format!("dead time {}", seconds(self.delay)) } else { "no dead time".into() });
        format!("{}: {}", self.kind.caption(), parts.join(", "))
    }
}

/// A time in a sentence.
pub(super) fn seconds(time: f64) -> String {
    format!("{} s", number::short(number::significant(time, 4)))
}

//! A plant's transfer function in numbers, and what its frequency response tells.

use std::f64::consts::{PI, TAU};

use nalgebra::Complex;

use crate::runtime::model::signal::Formula;
use crate::runtime::model::{math, name};
use crate::tools::sim::worlds::plant::definition::TransferFunction;
use crate::tools::sim::worlds::plant::{rational, transfer};

/// Frequencies are tried at so many to a decade.
pub const PER_DECADE: i32 = 50;
/// A search along the frequencies goes so many decades either way from the plant's own.
const DECADES: i32 = 9;

#[derive(Clone, Debug)]
pub struct LinearModel {
    /// The transfer function as a plant holds it, with no input yet.
    pub block: TransferFunction,
    /// The coefficients, with that of the highest power of s first.
    numerator: Vec<f64>,
    denominator: Vec<f64>,
    /// The dead time in seconds.
    pub delay: f64,
}

impl LinearModel {
    /// # Errors
    /// Fails with the cause and the fix, if `text` spells no plant that can be held at a setpoint.
    pub fn parse(text: &str) -> Result<Self, String> {
        Self::read(text).map_err(|cause| format!("the plant {}: {cause}", name::quoted(text.trim())))
    }

    fn read(text: &str) -> Result<Self, String> {
        let block = rational::parse(text, Formula::new(""))?;
        let value = |formula: &Formula| {
            let name = name::quoted(formula.names().next().unwrap_or(formula.text()));
            formula.number().ok_or_else(|| format!("write a number for {name}; parameters can be added afterwards"))
        };
        let values = |formulas: &[Formula]| formulas.iter().map(value).collect::<Result<Vec<_>, _>>();
        let (numerator, denominator) = (values(&block.numerator)?, values(&block.denominator)?);
        transfer::realise(&numerator, &denominator)?;
        let [numerator, denominator] = [numerator, denominator].map(|it| transfer::trimmed(&it).to_vec());
        match (block.delay.as_ref().map_or(Ok(0.0), value)?, numerator.last()) {
            (_, None) => Err("the numerator is 0, so nothing would move".into()),
            (_, Some(0.0)) if denominator.last() == Some(&0.0) => {
                Err("s is a factor both above and below; cancel it".into())
            }
            (_, Some(0.0)) => {
                Err("a steady drive has no lasting effect on it, so the drive cannot reach any setpoint; \
                                   look for a missing constant in the numerator"
                    .into())
            }
            (delay, _) if delay < 0.0 => Err("a dead time needs a minus, as in exp(-2s)".into()),
            (delay, _) => Ok(Self { block, numerator, denominator, delay }),
        }
    }

    /// The denominator without its integrators.
    fn lags(&self) -> &[f64] {
        &self.denominator[..self.denominator.iter().rposition(|&it| it != 0.0).map_or(0, |last| last + 1)]
    }

    pub fn order(&self) -> usize {
        self.denominator.len() - 1
    }

    pub fn integrates(&self) -> bool {
        self.lags().len() < self.denominator.len()
    }

    /// Whether part of the input reaches the output with no lag.
    pub fn is_direct(&self) -> bool {
        self.numerator.len() == self.denominator.len()
    }

    /// The change of the output for a lasting change of the input. It is infinite if the plant integrates.
    pub fn steady_gain(&self) -> f64 {
        self.numerator[self.numerator.len() - 1] / self.denominator[self.order()]
    }

    /// 1 if more drive takes the output up in the end, and -1 if down.
    pub fn direction(&self) -> f64 {
        self.numerator[self.numerator.len() - 1].signum() * self.denominator[0].signum()
    }

    /// Whether the plant runs away or swings for ever when it is left alone, by Routh's table. One integrator does not
    /// count.
    pub fn is_unstable(&self) -> bool {
        let mut rest: Vec<f64> = self.lags().iter().map(|it| it / self.denominator[0]).collect();
        while rest.len() > 1 {
            if rest[1] <= 0.0 {
                return true;
            }
            let ratio = rest.remove(0) / rest[0];
            (1..rest.len() - 1).step_by(2).for_each(|index| rest[index] -= ratio * rest[index + 1]);
        }
        self.denominator.len() - self.lags().len() > 1
    }

    /// The denominator's value at a frequency.
    pub fn denominator_at(&self, frequency: f64) -> Complex<f64> {
        value_at(&self.denominator, frequency)
    }

    /// The frequency response, with the dead time.
    pub fn at(&self, frequency: f64) -> Complex<f64> {
        value_at(&self.numerator, frequency) / self.denominator_at(frequency) * turn(-frequency * self.delay)
    }

    pub fn size_at(&self, frequency: f64) -> f64 {
        size(self.at(frequency))
    }

    /// Rising frequencies, from far below the plant's own to far above.
    fn frequencies(&self) -> impl DoubleEndedIterator<Item = f64> + use<> {
        let own =
            transfer::mean_root(&self.denominator).unwrap_or(if self.delay > 0.0 { 1.0 / self.delay } else { 1.0 });
        // The half keeps a frequency from falling on an undamped pole.
        (-DECADES * PER_DECADE..DECADES * PER_DECADE)
            .map(move |it| own * math::pow(10.0, (f64::from(it) + 0.5) / f64::from(PER_DECADE)))
    }

    /// About how long a steady drive of 1 takes to move the output by `distance`, without the dead time.
    pub fn time_to_move(&self, distance: f64) -> f64 {
        let followed = self.frequencies().rev().enumerate().find(|(_, frequency)| self.size_at(*frequency) >= distance);
        // A plant that follows even the highest frequency takes no time.
        followed.filter(|(index, _)| *index > 0).map_or(0.0, |(_, frequency)| frequency.recip())
    }

    /// A sample time that is short beside the plant's lags and costs the loop little of its phase. `travel_time` is how
    /// long the drive's limits make a step take, which a run must also have room for.
    pub fn fitting_step(&self, travel_time: f64) -> f64 {
        let slowest = transfer::mean_root(self.lags()).zip(self.lags().last_chunk::<2>());
        let lag = slowest.map_or(0.0, |(root, [first, constant])| (first / constant).abs().max(1.0 / root));
        if self.is_unstable() && lag > 0.0 {
            return (lag / 20.0).min(if self.delay > 0.0 { self.delay / 4.0 } else { lag }).max(lag / 100.0);
        }
        let for_phase = self.half_turn().map_or(f64::INFINITY, |frequency| 0.18 / frequency);
        let for_lags = match lag + self.delay {
            0.0 if travel_time > 0.0 => travel_time / 20.0,
            0.0 => 0.1,
            _ if lag == 0.0 && self.integrates() => f64::INFINITY,
            time => time / 20.0,
        };
        for_phase.min(for_lags).max(travel_time / 300.0)
    }

    /// The lowest frequency at which the output has fallen half a turn behind the drive.
    fn half_turn(&self) -> Option<f64> {
        let mut lag = PI / 2.0;
        let mut was_less = false;
        self.frequencies().find(|&frequency| {
            lag = unwrapped(-angle(self.at(frequency) * self.direction()), lag);
            was_less |= lag < PI;
            was_less && lag > PI + 1e-3
        })
    }
}

fn value_at(coefficients: &[f64], frequency: f64) -> Complex<f64> {
    coefficients.iter().fold(Complex::new(0.0, 0.0), |sum, it| sum * Complex::new(0.0, frequency) + it)
}

/// The point of the unit circle at an angle.
pub fn turn(angle: f64) -> Complex<f64> {
    Complex::new(math::cos(angle), math::sin(angle))
}

pub fn size(value: Complex<f64>) -> f64 {
    math::hypot(value.re, value.im)
}

pub fn angle(value: Complex<f64>) -> f64 {
    math::atan2(value.im, value.re)
}

/// `angle` with the whole turns that bring it nearest to `before`.
pub fn unwrapped(angle: f64, before: f64) -> f64 {
    angle + TAU * ((before - angle) / TAU).round()
}

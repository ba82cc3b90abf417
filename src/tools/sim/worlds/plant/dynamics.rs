//! The plant between two samples, where all that is sampled is held.
//!
//! Dry friction at rest, and a relay, drive the states back to a switch from both of its sides.
//! Following that would take endless tiny steps. The states *slide* along the switch instead, by
//! Filippov's mixture of the two sides' rates.
//!
//! They slide along one comparison at a time. The solver follows any other that chatters in short steps, which is slow.

use super::delay::DelayLines;
use super::program::{Node, Program, Slot, TIME_SLOT};
use super::solver::Dynamics;

/// How far ahead a switch's argument is looked at to find its rate, as a share of the sample.
const LOOK_AHEAD: f64 = 1e-4;

pub struct Rates<'a> {
    pub program: &'a Program,
    pub values: &'a mut [f64],
    pub delays: &'a mut DelayLines,
    pub slide: &'a mut Option<Slide>,
}

/// A comparison that the states slide along.
#[derive(Clone, Debug)]
pub struct Slide {
    /// The two slots that are compared. The first less the second rises from the first side to the second.
    compared: [Slot; 2],
    /// The switches that differ between the two sides, with their values on each.
    switches: Vec<(Slot, [f64; 2])>,
    /// The rates on each side of the switch.
    rates: [Vec<f64>; 2],
    /// Room for the states a moment ahead.
    ahead: Vec<f64>,
}

/// Puts the time and the states into their slots.
pub fn place(program: &Program, time: f64, states: &[f64], values: &mut [f64]) {
    values[TIME_SLOT] = time;
    program.states.iter().zip(states).for_each(|(state, &value)| values[state.slot] = value);
}

/// Works out all that moves, apart from the switches.
fn evaluate(program: &Program, delays: &DelayLines, time: f64, states: &[f64], values: &mut [f64]) {
    place(program, time, states, values);
    delays.place(time, values);
    for &(slot, node) in program.between_samples.iter().filter(|(_, node)| !node.is_switch()) {
        values[slot] = node.evaluate(values).unwrap_or(f64::NAN);
    }
}

fn copy_rates(program: &Program, values: &[f64], rates: &mut [f64]) {
    rates.iter_mut().zip(&program.states).for_each(|(rate, state)| *rate = values[state.rate]);
}

impl Slide {
    /// Works out both sides' rates, and gives the second side's share in the mixture that stays on
    /// the switch. That is between 0 and 1 if both sides drive towards it.
    fn share(&mut self, program: &Program, delays: &DelayLines, time: f64, states: &[f64], values: &mut [f64]) -> f64 {
        let (moment, [a, b]) = (LOOK_AHEAD * program.step, self.compared);
        let [first, second] = [0, 1].map(|side| {
            self.switches.iter().for_each(|&(slot, both)| values[slot] = both[side]);
            evaluate(program, delays, time, states, values);
            copy_rates(program, values, &mut self.rates[side]);
            let now = values[a] - values[b];
            for ((ahead, state), rate) in self.ahead.iter_mut().zip(states).zip(&self.rates[side]) {
                *ahead = state + moment * rate;
            }
            evaluate(program, delays, time + moment, &self.ahead, values);
            values[a] - values[b] - now
        });
        if first > second { first / (first - second) } else { -1.0 }
    }

    fn holds(&mut self, program: &Program, delays: &DelayLines, time: f64, states: &[f64], values: &mut [f64]) -> bool {
        (0.0..=1.0).contains(&self.share(program, delays, time, states, values))
    }
}

impl Rates<'_> {
    /// Gives every switch its value at a point, and says whether one that is not slid along has changed.
    fn update_switches(&mut self, time: f64, states: &[f64]) -> bool {
        let nodes = &self.program.between_samples;
        let Some(last) = nodes.iter().rposition(|(_, node)| node.is_switch()) else { return false };
        let is_slid = |slot: Slot| self.slide.iter().flat_map(|slide| &slide.switches).any(|(own, _)| *own == slot);
        place(self.program, time, states, self.values);
        self.delays.place(time, self.values);
        nodes[..=last].iter().fold(false, |has_changed, &(slot, node)| {
            let value = node.evaluate(self.values).unwrap_or(f64::NAN);
            let old = std::mem::replace(&mut self.values[slot], value);
            has_changed || (node.is_switch() && old != value && !is_slid(slot))
        })
    }

    /// The slide that there would be along the first comparison that differs between two points.
    fn slide_between(&mut self, [before, after]: [(f64, &[f64]); 2]) -> Option<Slide> {
        self.update_switches(before.0, before.1);
        let old = self.values.to_vec();
        self.update_switches(after.0, after.1);
        let new = &*self.values;
        let changed =
            self.program.between_samples.iter().filter(|(slot, node)| node.is_switch() && old[*slot] != new[*slot]);
        let [a, b] = changed.clone().find_map(|(_, node)| match *node {
            Node::Apply(builtin, a, b) if builtin.is_comparison() => Some([a, b]),
            _ => None,
        })?;
        Some(Slide {
            compared: if new[a] - new[b] > old[a] - old[b] { [a, b] } else { [b, a] },
            switches: changed.map(|&(slot, _)| (slot, [old[slot], new[slot]])).collect(),
            rates: [after.1.to_vec(), after.1.to_vec()],
            ahead: after.1.to_vec(),
        })
    }

    /// Ends a slide that no longer holds, as after the held values have jumped at a sample.
    pub fn check_slide(&mut self, time: f64, states: &[f64]) {
        if self.slide.take_if(|slide| !slide.holds(self.program, self.delays, time, states, self.values)).is_some() {
            self.update_switches(time, states);
        }
    }
}

impl Dynamics for Rates<'_> {
    fn rates(&mut self, time: f64, states: &[f64], rates: &mut [f64]) {
        let Some(slide) = self.slide else {
            evaluate(self.program, self.delays, time, states, self.values);
            return copy_rates(self.program, self.values, rates);
        };
        let share = slide.share(self.program, self.delays, time, states, self.values).clamp(0.0, 1.0);
        for ((rate, first), second) in rates.iter_mut().zip(&slide.rates[0]).zip(&slide.rates[1]) {
            *rate = first + share * (second - first);
        }
    }

    fn has_switches(&self) -> bool {
        self.program.between_samples.iter().any(|(_, node)| node.is_switch())
    }

    fn set_switches(&mut self, time: f64, states: &[f64]) -> bool {
        self.update_switches(time, states)
            | self
                .slide
                .as_mut()
                .is_some_and(|slide| !slide.holds(self.program, self.delays, time, states, self.values))
    }

    fn longest_step(&self, period: f64) -> f64 {
        self.delays.longest_step(period)
    }

    fn end_step(&mut self, time: f64, states: &[f64], has_switched: bool) {
        if self.delays.follows_a_course() {
            evaluate(self.program, self.delays, time, states, self.values);
            self.delays.follow(time, has_switched, self.values);
        }
    }

    fn cross_switch(&mut self, points: [(f64, &[f64]); 2]) {
        if self.slide.is_none() {
            *self.slide = self.slide_between(points);
        }
        self.check_slide(points[1].0, points[1].1);
    }
}

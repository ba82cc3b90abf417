//! Dead times, which need not be whole numbers of steps.
//!
//! A delay is a *line* that its input travels along. The run stops between two samples wherever a
//! jump comes out of a line, so that the solvers only ever meet smooth rates.

use std::collections::VecDeque;

use super::program::Slot;

/// An instant or a span of time in parts of a step. Whole numbers keep coinciding instants together.
pub type Ticks = u64;

/// The ticks in one step. Tenths, thirds and quarters of a step are all whole.
pub const STEP_TICKS: Ticks = 900_000_000;

/// The solver takes at least so many steps in a sample while a line follows a moving value.
const KNOTS_IN_A_STEP: f64 = 8.0;
/// A moving value is interpolated by a cubic through so many knots.
const STENCIL: usize = 4;
/// Knots that are closer than this, in ticks, would only add the rounding of their times.
const LEAST_GAP: f64 = 100.0;
/// However short a delay of a moving value is, the run need not stop more often than this.
const SHORTEST_STRETCH: Ticks = STEP_TICKS / 300;
/// Each time that a corner passes through a line and a state, it gets smoother. After so many
/// passes the interpolation no longer notices it.
const PASSES: u8 = 2;

/// One delay of a compiled plant.
#[derive(Clone, Copy, Debug)]
pub struct Delay {
    pub input: Slot,
    pub output: Slot,
    /// How long the input takes to come out, which is more than 0.
    pub length: Ticks,
    pub memory: Memory,
}

/// What a line keeps of its input.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Memory {
    /// The input holds still between jumps, and the line keeps those.
    Jumps,
    /// The input moves, and only samples read the output. The line keeps what is due at each sample.
    Samples,
    /// The input moves, and the output is read between samples. The line keeps the input's whole course.
    Course,
}

/// All that is on its way along a run's delays.
#[derive(Clone, Debug)]
pub struct DelayLines {
    lines: Vec<Line>,
    /// The length of a tick in the plant's time.
    tick: f64,
    /// The run's last instant, after which nothing need come out.
    end: Ticks,
    /// How many lines the roughest corner that has come out at this instant has passed, if there is one.
    corner: Option<u8>,
}

#[derive(Clone, Debug)]
struct Line {
    delay: Delay,
    /// What has yet to come out of the line, in order.
    pending: VecDeque<Arrival>,
    /// What came out of the line last.
    current: Arrival,
    /// The input's value when it was last taken in.
    latest: f64,
}

/// A value, or a smooth stretch of a moving one.
#[derive(Clone, Debug, Default)]
struct Arrival {
    /// When the arrival begins to come out of its line.
    at: Ticks,
    value: f64,
    /// How many lines the corner at the arrival's start has passed before this one.
    passes: u8,
    /// For a stretch, its values, each after the ticks since its start.
    knots: Vec<[f64; 2]>,
}

/// A time of 0 or more as ticks.
pub fn ticks(time: f64, step: f64) -> Ticks {
    (time / step * STEP_TICKS as f64).round() as Ticks
}

impl DelayLines {
    pub fn new(delays: &[Delay], step: f64, steps: usize) -> Self {
        let line = |&delay| Line { delay, pending: VecDeque::new(), current: Arrival::default(), latest: 0.0 };
        let (tick, end) = (step / STEP_TICKS as f64, steps as Ticks * STEP_TICKS);
        Self { lines: delays.iter().map(line).collect(), tick, end, corner: None }
    }

    /// These lines for a run that has no last instant.
    pub fn endless(self) -> Self {
        Self { end: Ticks::MAX / 2, ..self }
    }

    /// Gives another length to the line that has this output, and has carried only 0 so far.
    pub fn restart(&mut self, output: Slot, length: Ticks, now: Ticks) {
        for line in self.lines.iter_mut().filter(|line| line.delay.output == output) {
            (line.delay.length, line.current) = (length, Arrival::default());
            line.pending.clear();
            line.begin(now + length, 0.0, 0);
        }
    }

    /// The plant's time in so many ticks.
    pub fn time(&self, ticks: Ticks) -> f64 {
        ticks as f64 * self.tick
    }

    /// How many values are on their way along the lines.
    pub fn size(&self) -> usize {
        let knots = self.courses().flat_map(|line| &line.pending).map(|stretch| stretch.knots.len());
        self.lines.iter().map(|line| line.pending.len()).chain(knots).sum()
    }

    fn courses(&self) -> impl Iterator<Item = &Line> {
        self.lines.iter().filter(|line| line.delay.memory == Memory::Course)
    }

    /// The next instant after `now` at which the run must stop, which is the next sample at the latest.
    pub fn next_stop(&self, now: Ticks) -> Ticks {
        let sample = now - now % STEP_TICKS + STEP_TICKS;
        let of_line = |Line { delay, pending, .. }: &Line| {
            let arrival = pending.front().map_or(sample, |next| next.at.max(now + 1));
            match delay.memory {
                Memory::Jumps => arrival,
                Memory::Samples => now + STEP_TICKS - (now + delay.length) % STEP_TICKS,
                // Up to there, all that comes out has already gone in.
                Memory::Course => arrival.min(now + delay.length.max(SHORTEST_STRETCH)),
            }
        };
        self.lines.iter().map(of_line).fold(sample, Ticks::min)
    }

    /// The longest step that leaves enough knots, while the solver covers so much time.
    pub fn longest_step(&self, period: f64) -> f64 {
        let longest = (period / (STENCIL - 1) as f64).min(self.time(STEP_TICKS) / KNOTS_IN_A_STEP);
        if self.courses().next().is_some() { longest } else { f64::INFINITY }
    }

    /// Gives each line's output its value at a stop.
    pub fn deliver(&mut self, now: Ticks, values: &mut [f64]) {
        self.corner = now.is_multiple_of(STEP_TICKS).then_some(0);
        for line in &mut self.lines {
            while let Some(arrival) = line.pending.pop_front_if(|next| next.at <= now) {
                let passes = arrival.passes + u8::from(line.delay.memory == Memory::Course);
                self.corner = Some(self.corner.map_or(passes, |known| known.min(passes)));
                line.current = arrival;
            }
            values[line.delay.output] = line.current.value_at(now as f64);
        }
    }

    /// Gives the lines' moving outputs their values at a time between two stops.
    pub fn place(&self, time: f64, values: &mut [f64]) {
        self.courses().for_each(|line| values[line.delay.output] = line.current.value_at(time / self.tick));
    }

    /// Takes in each line's input at a stop, once all values there are worked out.
    pub fn take_in(&mut self, now: Ticks, values: &[f64]) {
        for line in self.lines.iter_mut().filter(|line| now + line.delay.length <= self.end) {
            let (value, at) = (values[line.delay.input], now + line.delay.length);
            let corner = match line.delay.memory {
                Memory::Jumps => (value.to_bits() != line.latest.to_bits()).then_some(0),
                Memory::Samples => at.is_multiple_of(STEP_TICKS).then_some(0),
                Memory::Course => {
                    let has_jumped = (value - line.latest).abs() > 1e-7 * value.abs().max(line.latest.abs());
                    self.corner.filter(|&passes| passes <= PASSES || has_jumped).map(|passes| passes.min(PASSES))
                }
            };
            if let Some(passes) = corner {
                line.begin(at, value, passes);
            }
        }
    }

    /// Whether any line needs [`Self::follow`].
    pub fn follows_a_course(&self) -> bool {
        self.courses().next().is_some()
    }

    /// Takes in the moving inputs after one of the solver's steps. A switch puts a corner into them.
    pub fn follow(&mut self, time: f64, has_switched: bool, values: &[f64]) {
        for line in self.lines.iter_mut().filter(|line| line.delay.memory == Memory::Course) {
            let (value, at) = (values[line.delay.input], time / self.tick + line.delay.length as f64);
            if has_switched {
                line.begin(at.round() as Ticks, value, 0);
                continue;
            }
            line.latest = value;
            let stretch = line.pending.back_mut().unwrap_or(&mut line.current);
            let since = at - stretch.at as f64;
            let is_needed = at <= (self.end + STEP_TICKS) as f64;
            if is_needed && stretch.knots.last().is_some_and(|[last, _]| since >= last + LEAST_GAP) {
                stretch.knots.push([since, value]);
            }
        }
    }
}

impl Line {
    fn begin(&mut self, at: Ticks, value: f64, passes: u8) {
        let knots = if self.delay.memory == Memory::Course { vec![[0.0, value]] } else { Vec::new() };
        self.pending.push_back(Arrival { at, value, passes, knots });
        self.latest = value;
    }
}

impl Arrival {
    /// The arrival's value at an instant in ticks, by Lagrange's formula. It holds still past its last knot.
    fn value_at(&self, instant: f64) -> f64 {
        let Some(&[last, _]) = self.knots.last() else { return self.value };
        let since = (instant - self.at as f64).clamp(0.0, last);
        let next = self.knots.partition_point(|&[own, _]| own < since);
        let end = (next + STENCIL / 2).max(STENCIL).min(self.knots.len());
        let near = &self.knots[end.saturating_sub(STENCIL)..end];
        // Differences from one knot keep a constant exactly constant.
        let base = near[0][1];
        let term = |&[own, value]: &[f64; 2]| {
            let others = near.iter().filter(|[other, _]| *other != own);
            others.fold(value - base, |term, [other, _]| term * (since - other) / (own - other))
        };
        base + near[1..].iter().map(term).sum::<f64>()
    }
}

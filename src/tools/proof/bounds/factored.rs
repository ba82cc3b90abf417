//! A weighted average with the clauses that its rules share taken outside the brackets.
//!
//! In a grid of products, one degree is a factor of many strengths. Bounding each strength alone lets that degree be high
//! for one rule and low for the next. Here it is high or low for a whole branch, which is far nearer to the truth.

use crate::runtime::model::Interval;

/// The search for the greatest mean ends within a few steps, and is given up after so many.
const MAX_STEPS: usize = 12;
/// A bound is set this share of the values' size beyond the mean that was found, which is far more than rounding.
const MARGIN: f64 = 1e-12;

/// A sum of products, as a tree in the order of a walk from its root.
#[derive(Default)]
pub struct Factored {
    entries: Vec<Entry>,
    /// The factors that the last term was under, by their index among the entries.
    open: Vec<usize>,
}

#[derive(Clone, Copy)]
enum Entry {
    /// A degree that multiplies all the entries up to the one at `end`.
    Factor {
        degree: Interval,
        end: usize,
    },
    Term {
        value: Interval,
        weight: f64,
    },
}

impl Factored {
    pub fn clear(&mut self) {
        self.entries.clear();
        self.open.clear();
    }

    /// Goes on to a rule that has the first `shared` factors of the last one, and then `others`.
    pub fn branch(&mut self, shared: usize, others: impl Iterator<Item = Interval>) {
        self.close(shared);
        for degree in others {
            self.open.push(self.entries.len());
            self.entries.push(Entry::Factor { degree, end: 0 });
        }
    }

    /// Adds a conclusion of the present rule.
    pub fn add(&mut self, value: Interval, weight: f64) {
        self.entries.push(Entry::Term { value, weight });
    }

    fn close(&mut self, kept: usize) {
        let next = self.entries.len();
        for index in self.open.drain(kept..) {
            if let Entry::Factor { end, .. } = &mut self.entries[index] {
                *end = next;
            }
        }
    }

    /// The mean's bounds, given wider ones. `work` counts the entries that are visited.
    pub fn mean(&mut self, known: Interval, work: &mut usize) -> Interval {
        self.close(0);
        let margin = MARGIN * known.abs().upper;
        // This is Dinkelbach's method: no mean is above a level once no choice of degrees pulls upward from it.
        let mut greatest = |sign: f64| {
            let Interval { lower: mut level, upper: most } = known * sign;
            for _ in 0..MAX_STEPS {
                *work += 2 * self.entries.len();
                let (pull, weight) = self.pull(0, self.entries.len(), sign, level);
                if pull <= 0.0 {
                    return most.min(level + margin);
                }
                level += pull / weight + margin;
            }
            most
        };
        Interval::between(-greatest(-1.0), greatest(1.0))
    }

    /// The most that some entries can pull the mean above a level, and the weight that they then have.
    fn pull(&self, mut index: usize, stop: usize, sign: f64, level: f64) -> (f64, f64) {
        let (mut pull, mut total) = (0.0, 0.0);
        while index < stop {
            let (own_pull, own_weight, factor, next) = match self.entries[index] {
                Entry::Term { value, weight } => {
                    ((if sign > 0.0 { value.upper } else { -value.lower }) - level, 1.0, weight, index + 1)
                }
                Entry::Factor { degree, end } => {
                    let (pull, weight) = self.pull(index + 1, end, sign, level);
                    (pull, weight, if pull > 0.0 { degree.upper } else { degree.lower }, end)
                }
            };
            (pull, total, index) = (pull + factor * own_pull, total + factor * own_weight, next);
        }
        (pull, total)
    }
}

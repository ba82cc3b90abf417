//! A system of short rules while it is learned: cuts on the inputs, and a rule base for each output.

use super::cut::{Curve, Cut};
use super::sample::Sample;
use crate::runtime::model::Range;
use crate::tools::learn::draft::Line;

/// Two cuts of one input have at least this share of the rows between them.
const MIN_SHARE_BETWEEN_CUTS: f64 = 0.06;

/// A part of a rule's condition. The two sides of an inner set are two tests, and read as one condition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Test {
    Side { cut: usize, is_above: bool },
    Choice { input: usize, value: usize, is_negated: bool },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Conclusion {
    Class(usize),
    /// The index of one of the rule base's levels.
    Level(usize),
    Line(Line),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    pub tests: Vec<Test>,
    pub weight: f64,
    pub conclusion: Conclusion,
}

/// What an output's rules conclude.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Style {
    /// Weighted rules that overlap, and each name a class or a level such as High.
    Words,
    /// Rules that share out the inputs' space as a tree's leaves do, and each have a formula.
    Formulas,
}

/// A value that rules conclude under a name such as High.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Level {
    pub value: f64,
    /// The values that would still be true to the rows of its rules.
    pub bounds: Range,
}

/// The rules for one output.
#[derive(Clone, Debug, PartialEq)]
pub struct RuleBase {
    pub style: Style,
    pub rules: Vec<Rule>,
    pub levels: Vec<Level>,
    /// How much a formula's own miss on its rule's rows counts, beside the miss of the blended result.
    pub own_miss_weight: f64,
    /// The least such weight that has made the formulas true, if a lesser one did not.
    pub least_own_miss_weight: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    pub cuts: Vec<Cut>,
    /// A rule base for each of the sample's outputs.
    pub bases: Vec<RuleBase>,
}

/// What keeps a model readable.
#[derive(Clone, Debug)]
pub struct Limits {
    pub rules: usize,
    pub conditions: usize,
    /// The most sets on each input.
    pub sets: Vec<usize>,
}

impl RuleBase {
    pub fn has_words(&self) -> bool {
        self.style == Style::Words
    }
}

impl Model {
    pub fn empty(styles: &[Style]) -> Self {
        let base = |&style: &Style| RuleBase {
            style,
            rules: Vec::new(),
            levels: Vec::new(),
            own_miss_weight: 1.0,
            least_own_miss_weight: 0.0,
        };
        Self { cuts: Vec::new(), bases: styles.iter().map(base).collect() }
    }

    pub fn rules(&self) -> impl Iterator<Item = &Rule> + Clone {
        self.bases.iter().flat_map(|base| &base.rules)
    }

    pub fn input_of(&self, test: Test) -> usize {
        match test {
            Test::Side { cut, .. } => self.cuts[cut].input,
            Test::Choice { input, .. } => input,
        }
    }

    /// The tests in groups that each read as one condition. The tests must be in the order that [`Self::tidied`] gives.
    pub fn conditions<'a>(&'a self, tests: &'a [Test]) -> impl Iterator<Item = &'a [Test]> + Clone {
        tests.chunk_by(|&a, &b| matches!(a, Test::Side { .. }) && self.input_of(a) == self.input_of(b))
    }

    /// The indices of an input's cuts. In a tidied model they run from low to high.
    pub fn cuts_of(&self, input: usize) -> std::ops::Range<usize> {
        self.cuts.partition_point(|cut| cut.input < input)..self.cuts.partition_point(|cut| cut.input <= input)
    }

    /// The first and the last of its input's sets that a condition on a number spans.
    pub fn sets_spanned(&self, condition: &[Test]) -> (usize, usize) {
        let cuts = self.cuts_of(self.input_of(condition[0]));
        condition.iter().fold((0, cuts.len()), |(first, last), test| match *test {
            Test::Side { cut, is_above: true } => (cut - cuts.start + 1, last),
            Test::Side { cut, is_above: false } => (first, cut - cuts.start),
            Test::Choice { .. } => (first, last),
        })
    }

    /// The distance from a cut to the nearest other one of its input, which is not above 0 if they are out of order.
    pub fn room(&self, index: usize) -> f64 {
        let gap = |low: usize| Some((self.cuts.get(low)?, self.cuts.get(low + 1)?)).filter(|(a, b)| a.input == b.input);
        let gaps = [index.checked_sub(1).and_then(gap), gap(index)];
        gaps.into_iter().flatten().map(|(a, b)| b.position - a.position).fold(f64::INFINITY, f64::min)
    }

    /// How many of the sets between sigmoids hold just one value of an input that has more than two.
    pub fn sets_of_one_value(&self, sample: &Sample) -> usize {
        let of_input = |cuts: &[Cut]| {
            let axis = &sample.inputs[cuts[0].input];
            let ends = cuts.iter().map(|cut| axis.sorted.partition_point(|&value| value < cut.position));
            let ends: Vec<usize> = [0].into_iter().chain(ends).chain([sample.len]).collect();
            let is_one =
                |pair: &&[usize]| axis.sorted[pair[0]..pair[1]].first() == axis.sorted[pair[0]..pair[1]].last();
            if axis.is_switch() || cuts[0].curve != Curve::Sigmoid { 0 } else { ends.windows(2).filter(is_one).count() }
        };
        self.cuts.chunk_by(|a, b| a.input == b.input).map(of_input).sum()
    }

    /// The index of a cut, which is added unless the model has it.
    pub fn index_of(&mut self, cut: Cut) -> usize {
        self.cuts.iter().position(|own| *own == cut).unwrap_or_else(|| {
            self.cuts.push(cut);
            self.cuts.len() - 1
        })
    }

    /// The model with one cut in place of that at `index` and the next. It must be tidied.
    pub fn with_merged_cuts(&self, index: usize) -> Self {
        let mut model = self.clone();
        model.cuts[index] = self.cuts[index].merged(self.cuts[index + 1]);
        for test in model.bases.iter_mut().flat_map(|base| &mut base.rules).flat_map(|rule| &mut rule.tests) {
            if let Test::Side { cut, .. } = test
                && *cut == index + 1
            {
                *cut = index;
            }
        }
        model
    }

    /// Whether the tests do not contradict each other.
    pub fn can_hold(&self, tests: &[Test], sample: &Sample) -> bool {
        without_implied(tests, &self.cuts, sample).is_some()
    }

    /// The model with nothing needless, and everything in order. `None` if it would not read within the limits.
    pub fn tidied(mut self, sample: &Sample, limits: &Limits) -> Option<Self> {
        for rule in self.bases.iter_mut().flat_map(|base| &mut base.rules) {
            rule.tests = without_implied(&rule.tests, &self.cuts, sample)?;
        }
        self.drop_unused();
        for index in 0..self.cuts.len() {
            if self.cuts[index].curve != Curve::Sigmoid && self.cuts_of(self.cuts[index].input).len() > 1 {
                self.cuts[index] = self.cuts[index].with_curve(Curve::Sigmoid);
            }
        }
        let is_short = |rule: &Rule| self.conditions(&rule.tests).count() <= limits.conditions;
        let has_names = |rule: &Rule| self.conditions(&rule.tests).all(|condition| self.has_name(condition));
        let is_readable = self.rules().count() <= limits.rules
            && self.rules().all(|rule| is_short(rule) && has_names(rule))
            && self.cuts.iter().all(|cut| self.cuts_of(cut.input).len() < limits.sets[cut.input]);
        is_readable.then(|| self.with_distinct_sets(sample))?
    }

    /// The model with its cuts narrowed until its sets are distinct. `None` if two cuts are too close for that.
    pub fn with_distinct_sets(mut self, sample: &Sample) -> Option<Self> {
        for index in 0..self.cuts.len() {
            let (cut, room) = (self.cuts[index], self.room(index));
            let axis = &sample.inputs[cut.input];
            let next = self.cuts.get(index + 1).filter(|next| next.input == cut.input);
            let between = next.map(|next| axis.share_below(next.position) - axis.share_below(cut.position));
            if between.is_some_and(|share| share < MIN_SHARE_BETWEEN_CUTS) {
                return None;
            }
            self.cuts[index].width = cut.width.min(cut.widest(axis, room));
        }
        Some(self)
    }

    /// Whether a condition is one set, or everything but an outer set.
    fn has_name(&self, condition: &[Test]) -> bool {
        let ((first, last), top) = (self.sets_spanned(condition), self.cuts_of(self.input_of(condition[0])).len());
        first == last || (first, last) == (1, top) || (first, last + 1) == (0, top)
    }

    /// Drops the cuts and the levels that no rule uses, and puts the cuts and each rule's tests in the inputs' order.
    fn drop_unused(&mut self) {
        let is_used = |index: usize| {
            self.rules()
                .flat_map(|rule| &rule.tests)
                .any(|test| matches!(test, Test::Side { cut, .. } if *cut == index))
        };
        let mut kept: Vec<usize> = (0..self.cuts.len()).filter(|&index| is_used(index)).collect();
        kept.sort_by(|&a, &b| {
            let (a, b) = (self.cuts[a], self.cuts[b]);
            a.input.cmp(&b.input).then(a.position.total_cmp(&b.position))
        });
        self.cuts = kept.iter().map(|&index| self.cuts[index]).collect();
        for base in &mut self.bases {
            let old_levels = std::mem::take(&mut base.levels);
            let mut places = vec![None; old_levels.len()];
            for rule in &mut base.rules {
                for test in &mut rule.tests {
                    if let Test::Side { cut, .. } = test {
                        *cut = kept.iter().position(|old| old == cut).unwrap_or_default();
                    }
                }
                rule.tests.sort_by_key(|&test| match test {
                    Test::Side { cut, .. } => (self.cuts[cut].input, test),
                    Test::Choice { input, .. } => (input, test),
                });
                if let Conclusion::Level(level) = &mut rule.conclusion {
                    *level = *places[*level].get_or_insert_with(|| {
                        base.levels.push(old_levels[*level]);
                        base.levels.len() - 1
                    });
                }
            }
        }
    }
}

/// The tests less those that others imply. `None` if they contradict each other.
fn without_implied(tests: &[Test], cuts: &[Cut], sample: &Sample) -> Option<Vec<Test>> {
    let mut tests = tests.to_vec();
    tests.sort_unstable();
    tests.dedup();
    let mut kept = Vec::new();
    for &test in &tests {
        match test {
            Test::Side { cut, is_above } => {
                // Another cut lies inside the test if it is on the side where the test holds.
                let inside = tests.iter().filter(|&&other| other != test).filter_map(|other| match *other {
                    Test::Side { cut: other, is_above: its_side } if cuts[other].input == cuts[cut].input => {
                        Some((other != cut && (cuts[other].position > cuts[cut].position) == is_above, its_side))
                    }
                    _ => None,
                });
                if inside.clone().any(|(is_inside, its_side)| !is_inside && its_side != is_above) {
                    return None;
                }
                kept.extend(
                    (!inside.clone().any(|(is_inside, its_side)| is_inside && its_side == is_above)).then_some(test),
                );
            }
            Test::Choice { input, is_negated: was_negated, .. } => {
                let allows = |wanted: &usize| {
                    tests.iter().all(|other| match *other {
                        Test::Choice { input: its, value, is_negated } if its == input => {
                            (value == *wanted) != is_negated
                        }
                        _ => true,
                    })
                };
                match Vec::from_iter((0..sample.inputs[input].choices).filter(allows))[..] {
                    [] => return None,
                    [value] => kept.push(Test::Choice { input, value, is_negated: false }),
                    _ => kept.extend(was_negated.then_some(test)),
                }
            }
        }
    }
    kept.dedup();
    Some(kept)
}

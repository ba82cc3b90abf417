//! The ticks of an axis, and their labels.

use super::canvas::SMALL;
use super::font;
use crate::runtime::model::{Range, Variable, math, number};
use crate::tools::numerics::digits::superscript;

/// The most room that the name of a yes/no or category input's value takes.
const NAME_WIDTH: f64 = 56.0;

/// What an axis stands for.
#[derive(Clone, Copy)]
pub enum Extent<'a> {
    Numbers(Range),
    /// The values of this yes/no or category input, each of which has a band.
    Choices(&'a Variable),
}

impl<'a> Extent<'a> {
    /// A variable's values, which are drawn over `range` if they are numbers.
    pub fn of(variable: &'a Variable, range: Range) -> Self {
        if variable.is_discrete() { Self::Choices(variable) } else { Self::Numbers(range) }
    }
}

impl From<Range> for Extent<'_> {
    fn from(range: Range) -> Self {
        Self::Numbers(range)
    }
}

impl<'a> From<&'a Variable> for Extent<'a> {
    fn from(variable: &'a Variable) -> Self {
        Self::of(variable, variable.range)
    }
}

/// A range with labelled ticks.
#[derive(Clone)]
pub struct Scale {
    pub range: Range,
    /// Each tick's value and label, in rising order.
    pub ticks: Vec<(f64, String)>,
    /// Whether the labels are names, each in the middle of a band.
    is_named: bool,
}

impl Scale {
    /// A scale whose labels stand side by side along `length` points.
    pub fn across<'a>(extent: impl Into<Extent<'a>>, length: f64) -> Self {
        match extent.into() {
            Extent::Numbers(range) => Self::fitted(range, length, |scale| (scale.label_width() + 7.0).max(20.0)),
            Extent::Choices(input) => Self::named(input, length, 22.0, |room| room - 3.0),
        }
    }

    /// A scale whose labels stand one above another along `length` points.
    pub fn upright<'a>(extent: impl Into<Extent<'a>>, length: f64) -> Self {
        match extent.into() {
            Extent::Numbers(range) => Self::fitted(range, length, |_| 13.0),
            Extent::Choices(input) => Self::named(input, length, 9.0, |_| NAME_WIDTH),
        }
    }

    /// The names of an input's values, with so many left out that the rest are `least` points apart.
    /// `width` gives the room for a name from the distance between two.
    fn named(input: &Variable, length: f64, least: f64, width: impl Fn(f64) -> f64) -> Self {
        let band = length.max(1.0) / input.axis().span();
        let stride = (least / band).ceil();
        let names = input.sets.iter().enumerate().step_by(stride as usize);
        let ticks = names.map(|(index, set)| (index as f64, font::shortened(set.title(), SMALL, width(band * stride))));
        Self { range: input.axis(), ticks: ticks.collect(), is_named: true }
    }

    pub fn with_ticks(range: Range, values: &[f64]) -> Self {
        Self { range, ticks: values.iter().copied().zip(labels(values)).collect(), is_named: false }
    }

    /// The finest round ticks that each have the `room` that they need. Failing that, the outermost or the first alone.
    fn fitted(range: Range, length: f64, room: impl Fn(&Self) -> f64) -> Self {
        let range = range.or_drawable();
        let is_inside = |value: &f64| (-1e-6..=1.0 + 1e-6).contains(&range.fraction(*value));
        let round = [10.0, 8.0, 6.0, 4.0, 3.0, 2.0].map(|most| number::distinct(range.ticks(most).filter(is_inside)));
        let outermost = match round[0][..] {
            [first, .., last] => [first, last],
            _ => [range.min, range.max],
        };
        let candidates = round.into_iter().filter(|values| values.len() > 1).chain([outermost.to_vec()]);
        let has_room = |scale: &Self| (scale.ticks[1].0 - scale.ticks[0].0) / range.span() * length >= room(scale);
        let mut scales = candidates.map(|values| Self::with_ticks(range, &values));
        scales.find(has_room).unwrap_or_else(|| Self::with_ticks(range, &outermost[..1]))
    }

    /// The width of the widest label.
    pub fn label_width(&self) -> f64 {
        font::widest(self.ticks.iter().map(|(_, label)| label), SMALL)
    }

    /// How far the labels may reach beyond the ends of a scale that runs across.
    pub fn overhang(&self) -> f64 {
        if self.is_named { 0.0 } else { self.label_width() / 2.0 }
    }

    /// How far along the scale each border between two named bands lies.
    pub fn borders(&self) -> impl Iterator<Item = f64> {
        let count = if self.is_named { self.range.span() as u32 } else { 0 };
        (1..count).map(move |band| f64::from(band) / f64::from(count))
    }

    /// How far along the scale `value` lies. What is off the scale lies at its end.
    pub fn fraction(&self, value: f64) -> f64 {
        let fraction = self.range.fraction(value);
        if fraction.is_nan() { 0.0 } else { fraction.clamp(0.0, 1.0) }
    }
}

/// A range that holds the finite `values` with a little room at each end.
pub fn around(values: impl IntoIterator<Item = f64>) -> Range {
    let span = Range::spanning(values).unwrap_or(Range::UNIT);
    let size = span.min.abs().max(span.max.abs());
    let room = match span.span() > size * 1e-9 {
        true => span.span() * 0.05,
        false if size > 0.0 => size * 0.1,
        false => 1.0,
    };
    Range::new(span.min - room, span.max + room).or_drawable()
}

/// A value as a figure writes it: by its name, whole if it has few digits, or else to the precision that suits the
/// variable's range.
pub fn reading(variable: &Variable, value: f64) -> String {
    if let Some(index) = variable.choice_index(value) {
        return font::shortened(variable.sets[index].title(), SMALL, NAME_WIDTH);
    }
    let step = math::pow(10.0, math::log10(variable.range.or_drawable().span()).floor() - 3.0);
    let is_short = number::round_to(value, step / 100.0) == value;
    let shown = if is_short { value } else { number::round_to(value, step) };
    if value.is_finite() { labels(&[shown]).concat() } else { "undefined".into() }
}

/// A degree or a strength. One that is above zero is never written as zero.
pub fn degree(value: f64) -> String {
    if 0.0 < value && value < 0.0005 { "<0.001".into() } else { number::fixed(value, 3) }
}

/// The values with the same number of decimals and, if they are very large or very small, the same power of ten.
fn labels(values: &[f64]) -> Vec<String> {
    let size = values.iter().fold(0.0, |size: f64, value| size.max(value.abs()));
    let is_plain = size == 0.0 || (1e-4..1e6).contains(&size);
    let power = if is_plain { 0 } else { math::log10(size).floor().max(-300.0) as i32 };
    let scaled: Vec<f64> = values.iter().map(|value| number::tidy(value / math::powi(10.0, power))).collect();
    let decimals_of = |value: &f64| value.to_string().split_once('.').map_or(0, |(_, decimals)| decimals.len());
    let decimals = scaled.iter().map(decimals_of).max().unwrap_or(0).min(11);
    let label = |value: f64| match value {
        0.0 => "0".to_owned(),
        _ if is_plain => format!("{value:.decimals$}"),
        _ => format!("{value:.decimals$}×10{}", superscript(power)),
    };
    scaled.into_iter().map(|value| label(value).replace('-', "−")).collect()
}

//! Variables, their sets, and the ids that point at them.

use std::borrow::Cow;

use super::{Function, Hue, InputKind, Kind, OutputSettings, Shape, limits, name, number};
use crate::runtime::model::math;

/// The start of the name of a formula that has none in words.
const FORMULA: &str = "Formula";

/// An input or an output.
#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    /// What rules call the variable.
    pub name: String,
    /// The values that the variable is meant to take.
    pub range: Range,
    /// An input's value until one is given. It takes no part in an output's inference.
    pub default: f64,
    /// Whether a value outside the range is brought back into it.
    pub clamp: bool,
    /// Whether an input is a number, or one of its sets.
    pub kind: InputKind,
    /// The sets, in the author's order.
    pub sets: Vec<Set>,
    /// An output's own settings. An input always has the default.
    pub output: OutputSettings,
    /// The unit that is shown beside values. Nothing is converted.
    pub unit: String,
    /// The variable's label and note.
    pub about: About,
    /// The unknown keys of the variable's entry in a preset.
    pub extras: Extras,
    /// Unknown keys beside `Min` and `Max`.
    pub range_extras: Extras,
}

impl Variable {
    /// A variable with no sets.
    pub fn new(side: Side, name: impl Into<String>, range: Range) -> Self {
        Self {
            name: name.into(),
            range,
            default: 0.0,
            clamp: side.clamps_by_default(),
            kind: InputKind::Number,
            sets: Vec::new(),
            output: OutputSettings::default(),
            unit: String::new(),
            about: About::default(),
            extras: Extras::default(),
            range_extras: Extras::default(),
        }
    }

    /// The index of the first set called `wanted`.
    pub fn find_set(&self, wanted: &str) -> Option<usize> {
        self.sets.iter().position(|set| name::same(&set.name, wanted))
    }

    /// `wanted`, numbered if one of the sets has that name.
    pub fn unused_set_name(&self, wanted: &str) -> String {
        name::unused(wanted, |name| self.find_set(name).is_some())
    }

    /// Whether an input can be evaluated at `value`. Clamping brings even an infinite one into range.
    pub fn accepts(&self, value: f64) -> bool {
        value.is_finite() || (self.clamp && !value.is_nan())
    }

    /// The name as its author typed it; see [`name::as_typed`].
    #[doc(hidden)]
    pub fn title(&self) -> &str {
        name::as_typed(&self.name, &self.about.label)
    }

    /// The unit, unless the title ends in it already, as `Fee (£)` and `Share %` do.
    #[doc(hidden)]
    pub fn unit_after_title(&self) -> &str {
        let rest = self.title().trim_end_matches([')', ']']).strip_suffix(self.unit.trim());
        if rest.is_some_and(|rest| rest.ends_with([' ', '(', '['])) { "" } else { self.unit.trim() }
    }

    /// The name as it goes on an axis, with the unit in brackets.
    pub fn caption(&self) -> String {
        let (title, unit) = (self.title(), self.unit_after_title());
        if unit.is_empty() { title.to_owned() } else { format!("{title} ({unit})") }
    }

    /// A value that was given, with the name and the unit: `Depth = 2.5 m`.
    #[doc(hidden)]
    pub fn equation(&self, value: f64) -> String {
        let unit = if self.is_discrete() { "" } else { self.unit.trim() };
        format!("{} = {}", self.title(), number::with_unit(&self.spelling(value), unit))
    }

    /// A value at the precision that suits the range, with the unit. A discrete input's is its name.
    pub fn with_unit(&self, value: f64) -> String {
        if let Some(name) = self.choice_name(value) {
            return name.to_owned();
        }
        number::with_unit(&self.range.format(value), &self.unit)
    }

    /// Whether `text` is this variable's name or label.
    pub fn answers_to(&self, text: &str) -> bool {
        name::same(&self.name, text) || (!text.is_empty() && name::same(self.about.label.trim(), text))
    }
}

/// A fuzzy set of one variable.
#[derive(Clone, Debug, PartialEq)]
pub struct Set {
    /// What rules call the set.
    pub name: String,
    /// The membership function, or the value that the set concludes.
    pub function: Function,
    /// Whether the tuner may move the set.
    pub tuning: Tuning,
    /// The colour that the author chose, if any.
    #[doc(hidden)]
    pub hue: Option<Hue>,
    /// The set's label and note.
    pub about: About,
    /// The unknown keys of the set's entry in a preset.
    pub extras: Extras,
}

impl Set {
    pub fn new(name: impl Into<String>, function: impl Into<Function>) -> Self {
        Self {
            name: name.into(),
            function: function.into(),
            tuning: Tuning::Default,
            hue: None,
            about: About::default(),
            extras: Extras::default(),
        }
    }

    /// The name as its author typed it; see [`name::as_typed`].
    #[doc(hidden)]
    pub fn title(&self) -> &str {
        name::as_typed(&self.name, &self.about.label)
    }

    /// The name for a formula that has none in words, given its index.
    #[doc(hidden)]
    pub fn formula_name(index: usize) -> String {
        format!("{FORMULA}{}", index + 1)
    }

    /// Whether the set's name only numbers it, as [`Self::formula_name`] does.
    #[doc(hidden)]
    pub fn is_numbered_formula(&self) -> bool {
        self.name.strip_prefix(FORMULA).is_some_and(|rest| rest.parse::<usize>().is_ok())
    }

    /// Whether the set is a formula or a linear function that has an input as a term.
    #[doc(hidden)]
    pub fn has_term(&self, input: &str) -> bool {
        match &self.function.shape {
            Shape::Linear(linear) => linear.coefficients.iter().any(|(named, _)| name::same(named, input)),
            Shape::Formula(formula) => {
                formula.expression().is_ok_and(|expression| expression.mentions(&|word| name::same(&word.text, input)))
            }
            _ => false,
        }
    }

    /// What a rule shows for the set: its title, or its formula if the name only numbers that.
    #[doc(hidden)]
    pub fn wording(&self) -> Cow<'_, str> {
        let is_numbered = self.is_numbered_formula();
        match &self.function.shape {
            Shape::Linear(linear) if is_numbered => linear.to_string().into(),
            Shape::Curve(curve) if is_numbered && curve.kind == Kind::Singleton => {
                number::exact(curve.values()[0]).into()
            }
            _ => self.title().into(),
        }
    }
}

/// Words for people, which take no part in inference.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct About {
    /// A free-form name, such as the one that an imported file used.
    pub label: String,
    /// Any text, of any number of lines.
    pub note: String,
    /// The unknown keys of the subject's entry under `Editor`.
    pub extras: Extras,
    /// The unknown keys of the subject's `Tuning`.
    pub tuning_extras: Extras,
}

/// Keys of a preset that we do not know, kept so that saving loses nothing.
pub type Extras = Vec<(String, serde_json::Value)>;

/// Whether the tuner may move a set or a rule's weight.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Tuning {
    /// The tuner decides.
    #[default]
    Default,
    Locked,
    /// The tuner must stay within these bounds.
    Within(Range),
}

/// An interval with both ends included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    /// The lower end.
    pub min: f64,
    /// The upper end.
    pub max: f64,
}

impl Range {
    pub const UNIT: Self = Self::new(0.0, 1.0);
    /// The range of a value that has none of its own, such as a controller's signal.
    pub const UNBOUNDED: Self = Self::new(-limits::MAGNITUDE, limits::MAGNITUDE);

    pub const fn new(min: f64, max: f64) -> Self {
        Self { min, max }
    }

    /// The smallest range that holds the finite ones of `values`, if there are any.
    pub fn spanning(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        let points = values.into_iter().filter(|value| value.is_finite()).map(|value| Self::new(value, value));
        points.reduce(|a, b| Self::new(a.min.min(b.min), a.max.max(b.max)))
    }

    /// Whether a variable may have this range.
    pub fn is_sound(self) -> bool {
        self.min < self.max && self.min.abs().max(self.max.abs()) <= limits::MAGNITUDE
    }

    /// This range, or a stand-in to draw on while it is unsound.
    pub fn or_drawable(self) -> Self {
        [self, Self::new(self.max, self.min), Self::new(self.min - 1.0, self.min + 1.0)]
            .into_iter()
            .find(|range| range.is_sound())
            .unwrap_or(Self::UNIT)
    }

    pub fn span(self) -> f64 {
        self.max - self.min
    }

    pub fn middle(self) -> f64 {
        self.min / 2.0 + self.max / 2.0
    }

    pub fn contains(self, value: f64) -> bool {
        self.min <= value && value <= self.max
    }

    #[inline(always)]
    pub fn clamp(self, value: f64) -> f64 {
        let above = if value < self.min { self.min } else { value };
        if above > self.max { self.max } else { above }
    }

    /// The value that lies `fraction` of the way along.
    pub fn at(self, fraction: f64) -> f64 {
        if fraction == 1.0 { self.max } else { self.min + self.span() * fraction }
    }

    /// The points that cut the range into so many equal steps, with both ends.
    pub fn steps(self, count: u32) -> impl Iterator<Item = f64> {
        (0..=count).map(move |step| self.at(f64::from(step) / f64::from(count)))
    }

    /// How far along `value` lies.
    pub fn fraction(self, value: f64) -> f64 {
        (value - self.min) / self.span()
    }

    /// At most about `most` round values within the range, for a scale.
    pub fn ticks(self, most: f64) -> impl Iterator<Item = f64> {
        let step = number::round_step(self.span() / most.max(1.0));
        let first = (self.min / step - 1e-9).ceil();
        let values = (0..100).map(move |index| number::tidy((first + f64::from(index)) * step));
        values.take_while(move |&value| value <= self.max + step * 1e-9)
    }

    /// Decimals enough to tell apart a thousandth of the range.
    pub fn decimals(self) -> usize {
        (3.0 - math::log10(self.or_drawable().span()).floor()).max(0.0) as usize
    }

    /// `value` at the precision that suits the range.
    pub fn format(self, value: f64) -> String {
        match self {
            _ if value.is_nan() => "undefined".into(),
            Self::UNBOUNDED => number::short(number::significant(value, 4)),
            _ => number::fixed(value, self.decimals()),
        }
    }

    /// `value` rounded to the precision at which it is shown.
    pub fn round(self, value: f64) -> f64 {
        if self == Self::UNBOUNDED {
            return number::significant(value, 4);
        }
        number::round_to(value, math::powi(10.0, -(self.decimals() as i32)))
    }
}

impl std::fmt::Display for Range {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} to {}", number::short(self.min), number::short(self.max))
    }
}

/// Which of a system's two lists a variable is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Side {
    Input,
    Output,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Input, Self::Output];

    pub fn noun(self) -> &'static str {
        match self {
            Self::Input => "input",
            Self::Output => "output",
        }
    }

    /// Inputs are clamped to their range and results are not, unless a variable says otherwise.
    pub fn clamps_by_default(self) -> bool {
        self == Self::Input
    }

    /// The id of the variable at `index` on this side.
    pub fn at(self, index: usize) -> VariableId {
        VariableId { side: self, index }
    }
}

/// A variable's place in its system.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct VariableId {
    pub side: Side,
    /// The variable's index on its side.
    pub index: usize,
}

impl VariableId {
    /// The id of this variable's set at `index`.
    pub fn set(self, index: usize) -> SetId {
        SetId { variable: self, index }
    }
}

/// A set's place in its system.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SetId {
    pub variable: VariableId,
    /// The set's index in its variable.
    pub index: usize,
}

//! What a scenario's design is tuned for, as the scenario keeps it.

use std::fmt;

use serde_json::Value;

use super::{Aim, Setup, Spec};
use crate::runtime::formats::json::fields::{Node, Read};
use crate::runtime::formats::json::layout::{self, Object};
use crate::runtime::formats::json::signal::read_list;
use crate::runtime::model::signal::Named;
use crate::runtime::model::{Choice, Range, choices, limits, name, number};

/// The user's choices for tuning. All but `wins` are for a world that has no score.
#[derive(Clone, Debug, PartialEq)]
pub struct TuningGoals {
    /// The key of the measure to lower, unless that is the world's default one.
    pub measure: Option<String>,
    /// The keys of measures, each with the greatest size that it may have.
    pub limits: Vec<(String, f64)>,
    /// The least gain margin that a result should have, if any.
    pub gain_margin: Option<f64>,
    /// Whether the tuner sets a limit on the drive's travel, where `limits` has none.
    pub keeps_drive_calm: bool,
    /// Some of the world's constants, each with the values to tune over. Every combination is a case.
    pub over: Vec<Named<Vec<f64>>>,
    /// What may move, if the user has said.
    pub moving: Option<Moving>,
    /// The share of its runs that the design should win, in a world that counts wins.
    pub wins: Option<f64>,
}

/// Which kinds of a design's numbers the tuner may move. Locks hold in each of them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moving {
    /// Whether the parameters that have bounds move.
    pub gains: bool,
    pub sets: Extent,
    /// The rules' weights that move. No weight is an output's.
    pub weights: Extent,
}

choices! {
    /// How many of a system's sets, or of its weights, may move.
    Extent {
        All: "All", "All that are not locked";
        Outputs: "Outputs", "The outputs' sets, and any that are marked as free";
        Marked: "Ticked", "Only those that are marked as free";
        Nothing: "None", "None, however they are marked";
    }
}

/// The values that one case gives to some of a world's constants. With none it is the scenario as it stands.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TuningCase(Vec<(String, f64)>);

impl Default for TuningGoals {
    fn default() -> Self {
        Self {
            measure: None,
            limits: Vec::new(),
            gain_margin: Some(Self::GAIN_MARGIN),
            keeps_drive_calm: true,
            over: Vec::new(),
            moving: None,
            wins: None,
        }
    }
}

impl TuningGoals {
    /// The gain margin that is kept unless the user says.
    pub const GAIN_MARGIN: f64 = 2.0;
    /// The gain margins that may be asked for. The least stands for none.
    pub const GAIN_MARGINS: Range = Range::new(1.0, 10.0);
    /// The most combinations of values that may be tuned over.
    pub const MAX_CASES: usize = 24;
    /// The key of the measure that `keeps_drive_calm` is about.
    pub const DRIVE_TRAVEL: &str = "drive_travel";
    /// The key of the measure that a new loop limits. A limit on it brings limits on other steps with it.
    pub const OVERSHOOT: &str = "overshoot";

    /// The measure and the limits, with their keys as the world spells them.
    ///
    /// # Errors
    /// Fails if one names a measure that the world lacks.
    pub fn aim(&self, spec: &Spec) -> Result<Aim, String> {
        let key = |key: &str| spec.aimable_measure(key).map(|measure| measure.key.clone());
        let measure = key(self.measure.as_deref().or(spec.tuning.measure.as_deref()).unwrap_or_default())?;
        let limits = self.limits.iter().map(|(own, most)| Ok((key(own)?, *most))).collect::<Result<_, String>>()?;
        Ok(Aim { measure, limits })
    }

    /// Whether the drive's travel is held to the tuner's own limit, and not to one of the user's or to none.
    pub fn has_own_drive_limit(&self) -> bool {
        self.keeps_drive_calm && !self.limits.iter().any(|(key, _)| name::same_key(key, Self::DRIVE_TRAVEL))
    }

    /// How many combinations the values to tune over have.
    pub fn case_count(&self) -> usize {
        self.over.iter().fold(1, |count, it| count.saturating_mul(it.value.len()))
    }

    /// Every combination of the values to tune over.
    ///
    /// # Errors
    /// Fails if there are too many, or if a constant is unknown, is listed twice or has no values.
    pub fn cases(&self, spec: &Spec) -> Result<Vec<TuningCase>, String> {
        if self.case_count() > Self::MAX_CASES {
            let (count, most) = (self.case_count(), Self::MAX_CASES);
            return Err(format!("there are {count} cases to tune over, and the limit is {most}; list fewer values"));
        }
        let (mut cases, keys) = (vec![TuningCase::default()], spec.constants.iter().map(|it| it.key.as_str()));
        for Named { name: wanted, value: values } in &self.over {
            let Some(key) = keys.clone().find(|key| name::same(key, wanted)) else {
                let (wanted, hint) = (name::quoted(wanted), name::hint(wanted, keys));
                return Err(format!("the {} has no parameter {wanted} to tune over; {hint}", spec.key));
            };
            if values.is_empty() || cases[0].0.iter().any(|(earlier, _)| earlier == key) {
                return Err(format!("give the values of {key} to tune over in one list, such as 40, 70, 90"));
            }
            let with = |case: &TuningCase, value| TuningCase([&case.0[..], &[(key.to_owned(), value)]].concat());
            cases = cases.iter().flat_map(|case| values.iter().map(|&value| with(case, value))).collect();
        }
        Ok(cases)
    }

    /// Reads the values of one constant as a user types them, such as `40, 70, 90`.
    pub fn parse_values(text: &str) -> Option<Vec<f64>> {
        let words = text.split([',', ';', ' ']).filter(|word| !word.is_empty());
        let values = words.map(|word| number::parse(word).filter(|value| value.abs() <= limits::MAGNITUDE));
        values.collect::<Option<Vec<f64>>>().filter(|values| !values.is_empty())
    }

    /// Reads the goals of a world that counts wins.
    pub(super) fn read_wins(node: Node) -> Read<Self> {
        let mut fields = node.fields()?;
        let wins = fields.optional("Wins", |node| number_within(node, Range::UNIT))?;
        fields.refuse_rest().map(|()| Self { wins, ..Self::default() })
    }

    pub(super) fn read(node: Node) -> Read<Self> {
        let mut fields = node.fields()?;
        let limit = |node| number_within(node, Range::new(0.0, limits::MAGNITUDE));
        let margin = fields.optional("GainMargin", |node| number_within(node, Self::GAIN_MARGINS))?;
        let goals = Self {
            measure: fields.optional("Measure", Node::text)?,
            limits: read_list(&mut fields, "Limits", limit)?.into_iter().map(|it| (it.name, it.value)).collect(),
            gain_margin: Some(margin.unwrap_or(Self::GAIN_MARGIN)).filter(|&margin| margin > 1.0),
            keeps_drive_calm: fields.optional("CalmDrive", Node::flag)?.unwrap_or(true),
            over: read_list(&mut fields, "Over", |node| node.each(Node::number))?,
            moving: fields.optional("Move", Moving::read)?,
            wins: None,
        };
        fields.refuse_rest().map(|()| goals)
    }

    /// The goals that differ from the defaults, unless none does.
    pub(super) fn write(&self) -> Option<Object> {
        let limits = self.limits.iter().fold(Object::default(), |object, (key, most)| object.number(key, *most));
        let values = |values: &[f64]| values.iter().copied().map(layout::number).collect::<Value>();
        let over = self.over.iter().fold(Object::default(), |object, it| object.put(&it.name, values(&it.value)));
        let margin = Some(self.gain_margin.unwrap_or(1.0)).filter(|&margin| margin != Self::GAIN_MARGIN);
        Object::default()
            .maybe("Measure", self.measure.as_deref())
            .maybe("Limits", limits.non_empty())
            .maybe("GainMargin", margin.map(layout::number))
            .maybe("CalmDrive", (!self.keeps_drive_calm).then_some(false))
            .maybe("Over", over.non_empty())
            .maybe("Move", self.moving.map(Moving::write))
            .maybe("Wins", self.wins.map(layout::number))
            .non_empty()
    }
}

impl Moving {
    pub const GAINS: Self = Self { gains: true, sets: Extent::Nothing, weights: Extent::Nothing };

    fn read(node: Node) -> Read<Self> {
        let mut fields = node.fields()?;
        let moving = Self {
            gains: fields.or_default("Gains", Node::flag)?,
            sets: fields.optional("Sets", Node::choice)?.unwrap_or(Extent::Nothing),
            weights: fields.optional("Weights", Node::choice)?.unwrap_or(Extent::Nothing),
        };
        fields.refuse_rest().map(|()| moving)
    }

    fn write(self) -> Object {
        Object::default().put("Gains", self.gains).put("Sets", self.sets.key()).put("Weights", self.weights.key())
    }
}

impl TuningCase {
    /// The setup with this case's values.
    pub fn applied_to(&self, setup: &Setup) -> Setup {
        let mut setup = setup.clone();
        self.0.iter().for_each(|(key, value)| setup.set_number(key, *value));
        setup
    }
}

/// A case is shown as the end of a clause, such as " with Target = 40", which is empty for the scenario as it stands.
impl fmt::Display for TuningCase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let values = self.0.iter().map(|(key, value)| format!("{key} = {}", number::short(*value)));
        if self.0.is_empty() { Ok(()) } else { write!(f, " with {}", name::list(values, "and")) }
    }
}

pub(super) fn number_within(node: Node, range: Range) -> Read<f64> {
    let refusal = node.error(format!("expected a number from {range}"));
    node.number().ok().filter(|&value| range.contains(value)).ok_or(refusal)
}

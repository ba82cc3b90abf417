//! The options that say what to tune for in a world that has no score.

use fuzzyforge::internal::model::limits::MAGNITUDE;
use fuzzyforge::internal::model::signal::Named;
use fuzzyforge::internal::model::{name, number};
use fuzzyforge::internal::sim::{Spec, TuningGoals};

use crate::cli::{Failure, assignment};

/// The word that takes a limit, the margin or the cases away.
const NONE: &str = "none";

#[derive(clap::Args)]
pub struct GoalOptions {
    /// The measure to lower, in a world that has no score
    #[arg(long, value_name = "KEY")]
    measure: Option<String>,
    /// Keep a measure's size at or under a limit, such as overshoot=5. drive_travel has a limit unless it is given `none`
    #[arg(long = "limit", value_name = "KEY=MAX")]
    limits: Vec<String>,
    /// The gain margin to keep, or `none` [default: 2]
    #[arg(long, value_name = "FACTOR")]
    gain_margin: Option<String>,
    /// Tune over each of these values of a parameter, such as Target=40,70,90. Every combination is a case,
    /// and `none` removes the stored ones
    #[arg(long, value_name = "KEY=VALUES")]
    over: Vec<String>,
}

impl GoalOptions {
    /// The first of these options that was given.
    pub fn first_given(&self) -> Option<&'static str> {
        let given = [
            (self.measure.is_some(), "--measure"),
            (!self.limits.is_empty(), "--limit"),
            (self.gain_margin.is_some(), "--gain-margin"),
            (!self.over.is_empty(), "--over"),
        ];
        given.into_iter().find(|(is_given, _)| *is_given).map(|(_, option)| option)
    }

    /// Lays the options over a scenario's own goals. `blame` makes the failure for a measure that the world lacks.
    pub fn lay_over(
        &self,
        goals: &mut TuningGoals,
        spec: &Spec,
        blame: impl Fn(String) -> Failure,
    ) -> Result<(), Failure> {
        let spelt = |key: &str| spec.aimable_measure(key).map(|measure| measure.key.clone()).map_err(&blame);
        if let Some(measure) = &self.measure {
            goals.measure = Some(spelt(measure)?);
        }
        for text in &self.limits {
            let (key, most) = read_limit(text)?;
            let key = spelt(&key)?;
            goals.limits.retain(|(own, _)| !name::same_key(own, &key));
            goals.keeps_drive_calm &= most.is_some() || key != TuningGoals::DRIVE_TRAVEL;
            goals.limits.extend(most.map(|most| (key, most)));
        }
        if let Some(text) = &self.gain_margin {
            goals.gain_margin = read_margin(text)?;
        }
        if !self.over.is_empty() {
            let lists = self.over.iter().filter(|text| !text.eq_ignore_ascii_case(NONE));
            goals.over = lists.map(|text| read_values(text)).collect::<Result<_, _>>()?;
            goals.cases(spec).map_err(|why| Failure::Usage(format!("--over: {why}")))?;
        }
        Ok(())
    }
}

/// Reads `overshoot=5`, which may also be written `overshoot<5%`, or `overshoot=none`.
fn read_limit(text: &str) -> Result<(String, Option<f64>), Failure> {
    let plain = text.replace("<=", "=").replace('<', "=");
    let most = |most: &str| match most.eq_ignore_ascii_case(NONE) {
        true => Some(None),
        false => number::parse(most.trim_end_matches('%')).filter(|most| (0.0..=MAGNITUDE).contains(most)).map(Some),
    };
    assignment(&plain).and_then(|(key, text)| Some((key.to_owned(), most(text)?))).ok_or_else(|| {
        let text = name::excerpt(text);
        Failure::Usage(format!("--limit {text}: write KEY=MAX, with a number that is 0 or more, or KEY={NONE}"))
    })
}

fn read_margin(text: &str) -> Result<Option<f64>, Failure> {
    let allowed = TuningGoals::GAIN_MARGINS;
    match number::parse(text) {
        Some(margin) if allowed.contains(margin) => Ok((margin > allowed.min).then_some(margin)),
        None if text.eq_ignore_ascii_case(NONE) => Ok(None),
        _ => Err(Failure::Usage(format!(
            "--gain-margin {}: give a factor from {allowed}, not decibels, or {NONE}",
            name::excerpt(text)
        ))),
    }
}

fn read_values(text: &str) -> Result<Named<Vec<f64>>, Failure> {
    let values = assignment(text).and_then(|(key, values)| Some(Named::new(key, TuningGoals::parse_values(values)?)));
    values.ok_or_else(|| {
        let text = name::excerpt(text);
        Failure::Usage(format!("--over {text}: write a parameter and its values, such as Target=40,70,90, or {NONE}"))
    })
}

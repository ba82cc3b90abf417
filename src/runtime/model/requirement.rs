//! Requirements: statements about every point in a region of the inputs, which are saved with the system.

use super::{Side, System, Variable, name, number};

/// What must be true wherever the inputs lie in a region.
#[derive(Clone, Debug, PartialEq)]
pub struct Requirement {
    /// The values that some inputs are held to, by input name. The others take their whole range.
    pub region: Vec<(String, Extent)>,
    pub claim: Claim,
    /// The author's reason for the requirement.
    pub note: String,
}

/// The values of one input that a requirement is about.
#[derive(Clone, Debug, PartialEq)]
pub enum Extent {
    Between(Ends),
    Value(f64),
    /// Some values of a yes/no or category input, by their names.
    Named(Vec<String>),
}

/// The ends of a closed range. Either may be left out.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Ends {
    pub min: Option<f64>,
    pub max: Option<f64>,
}

/// What a requirement says of its region.
#[derive(Clone, Debug, PartialEq)]
pub enum Claim {
    /// An output stays within these ends.
    Within { output: String, ends: Ends },
    /// A contender always wins a decision or, if `wins` is false, never does.
    Winner { decision: String, contender: String, wins: bool },
    /// Raising one input never lowers an output by more than `slack` or, if `rises` is false, never raises it so.
    Trend { output: String, input: String, rises: bool, slack: f64 },
    /// What a file had in place of a requirement, kept so that it is saved as it was.
    Unreadable { source: serde_json::Value, why: String },
}

impl Requirement {
    /// A claim about the whole of the inputs' ranges.
    pub fn everywhere(claim: Claim) -> Self {
        Self { region: Vec::new(), claim, note: String::new() }
    }

    /// The name of the output or the decision that the requirement is about.
    pub fn subject(&self) -> Option<&str> {
        match &self.claim {
            Claim::Within { output: subject, .. }
            | Claim::Trend { output: subject, .. }
            | Claim::Winner { decision: subject, .. } => Some(subject),
            Claim::Unreadable { .. } => None,
        }
    }

    /// The name that [`Self::subject`] gives, to be changed.
    pub fn subject_mut(&mut self) -> Option<&mut String> {
        match &mut self.claim {
            Claim::Within { output, .. } | Claim::Trend { output, .. } => Some(output),
            Claim::Winner { decision, .. } => Some(decision),
            Claim::Unreadable { .. } => None,
        }
    }

    /// Each variable's name that the requirement has, with the side that the variable is on.
    pub fn variable_names_mut(&mut self) -> impl Iterator<Item = (Side, &mut String)> {
        let (output, input) = match &mut self.claim {
            Claim::Within { output, .. } | Claim::Winner { contender: output, .. } => (Some(output), None),
            Claim::Trend { output, input, .. } => (Some(output), Some(input)),
            Claim::Unreadable { .. } => (None, None),
        };
        let inputs = self.region.iter_mut().map(|(input, _)| input).chain(input);
        inputs.map(|input| (Side::Input, input)).chain(output.map(|output| (Side::Output, output)))
    }

    /// The extents that the requirement gives the input with this name.
    pub(super) fn extents_mut(&mut self, input: &str) -> impl Iterator<Item = &mut Extent> {
        self.region.iter_mut().filter(move |(own, _)| name::same(own, input)).map(|(_, extent)| extent)
    }

    /// Follows a change of one variable's units. `convert` is a straight line that rises.
    pub(super) fn convert(&mut self, variable: &str, convert: impl Fn(f64) -> f64) {
        let converted = |ends: Ends| Ends { min: ends.min.map(&convert), max: ends.max.map(&convert) };
        for extent in self.extents_mut(variable) {
            match extent {
                Extent::Between(ends) => *ends = converted(*ends),
                single => {
                    if let Some(value) = single.number() {
                        *single = Extent::Value(convert(value));
                    }
                }
            }
        }
        match &mut self.claim {
            Claim::Within { output, ends } if name::same(output, variable) => *ends = converted(*ends),
            Claim::Trend { output, slack, .. } if name::same(output, variable) => {
                *slack = number::tidy(convert(*slack) - convert(0.0));
            }
            _ => {}
        }
    }

    /// The requirement as a sentence without its full stop, in the titles and units of `system`.
    pub fn sentence(&self, system: &System) -> String {
        let variable = |side, wanted: &str| system.find_on(side, wanted).map(|index| &system.side(side)[index]);
        let title = |side, wanted: &str| name::excerpt(variable(side, wanted).map_or(wanted, Variable::title));
        let claim = match &self.claim {
            Claim::Within { output, ends } => {
                format!("{} is {}", title(Side::Output, output), ends.words(variable(Side::Output, output)))
            }
            Claim::Winner { decision, contender, wins } => {
                let how_often = if *wins { "always" } else { "never" };
                format!("{} {how_often} wins {}", title(Side::Output, contender), name::excerpt(decision))
            }
            Claim::Trend { output, input, rises, slack } => {
                let by = Some(*slack).filter(|&slack| slack > 0.0);
                let by = by.map(|slack| format!(" by more than {}", stated(slack, variable(Side::Output, output))));
                let (output, input) = (title(Side::Output, output), title(Side::Input, input));
                let way = if *rises { "falls" } else { "rises" };
                format!("{output} never {way}{} as {input} rises", by.unwrap_or_default())
            }
            Claim::Unreadable { .. } => return "A requirement that cannot be read".into(),
        };
        let condition = |(input, extent): &(String, Extent)| {
            format!("{} is {}", title(Side::Input, input), extent.words(variable(Side::Input, input)))
        };
        match Vec::from_iter(self.region.iter().map(condition)).join(" and ") {
            region if region.is_empty() => claim,
            region => format!("Where {region}, {claim}"),
        }
    }
}

impl Extent {
    /// The one value of a numeric input, which a file may give in quotes.
    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Value(value) => Some(*value),
            Self::Named(texts) if let [text] = &texts[..] => number::parse_in(text, number::Mark::Unknown).ok(),
            Self::Named(_) | Self::Between(_) => None,
        }
    }

    /// The extent of a yes/no or category input that has the values at these indices.
    pub fn of_choices(input: &Variable, indices: impl IntoIterator<Item = usize>) -> Self {
        Self::Named(indices.into_iter().map(|index| input.sets[index].name.clone()).collect())
    }

    /// The indices of those values of a yes/no or category input that the extent has.
    pub fn choices(&self, input: &Variable) -> Vec<usize> {
        match self {
            Self::Between(ends) => ends.choices(input).collect(),
            Self::Value(value) => input.choice_index(*value).into_iter().collect(),
            Self::Named(texts) => texts.iter().filter_map(|text| input.find_choice(text)).collect(),
        }
    }

    /// The extent with a category's values given by name, so that it keeps its meaning wherever they stand.
    pub fn by_name(&self, input: &Variable) -> Self {
        let choices = self.choices(input);
        let is_by_index = input.is_discrete() && !matches!(self, Self::Named(_)) && !choices.is_empty();
        if is_by_index { Self::of_choices(input, choices) } else { self.clone() }
    }

    /// The values as the end of a sentence, such as "at least 9°".
    pub fn words(&self, input: Option<&Variable>) -> String {
        match (self, input) {
            (Self::Named(_), Some(input)) if let Some(value) = self.number().filter(|_| !input.is_discrete()) => {
                stated(value, Some(input))
            }
            (Self::Named(texts), _) if texts.is_empty() => "nothing".into(),
            (Self::Named(texts), _) => {
                let title = |text| input.and_then(|input| Some(input.sets[input.find_choice(text)?].title()));
                name::list(texts.iter().map(|text| name::excerpt(title(text).unwrap_or(text))), "or")
            }
            (Self::Value(value), _) => stated(*value, input),
            (Self::Between(ends), Some(input)) if input.is_discrete() => {
                name::list(ends.choices(input).map(|index| input.sets[index].title()), "or")
            }
            // Such an input can go past its range, where "at least" would promise more than is proved.
            (Self::Between(Ends { min, max }), Some(input)) if !input.clamp => {
                Ends::both(min.unwrap_or(input.range.min), max.unwrap_or(input.range.max)).words(Some(input))
            }
            (Self::Between(ends), _) => ends.words(input),
        }
    }
}

impl Ends {
    pub fn both(min: f64, max: f64) -> Self {
        Self { min: Some(min), max: Some(max) }
    }

    /// The indices of the values of a yes/no or category input that lie between the ends.
    fn choices(self, input: &Variable) -> impl Iterator<Item = usize> + use<> {
        (0..input.sets.len()).filter(move |&index| {
            self.min.is_none_or(|min| min <= index as f64) && self.max.is_none_or(|max| index as f64 <= max)
        })
    }

    fn words(self, variable: Option<&Variable>) -> String {
        match (self.min, self.max) {
            (Some(min), Some(max)) if min == max => stated(min, variable),
            (Some(min), Some(max)) => format!("from {} to {}", number::exact(min), stated(max, variable)),
            (Some(min), None) => format!("at least {}", stated(min, variable)),
            (None, Some(max)) => format!("at most {}", stated(max, variable)),
            (None, None) => "anything".into(),
        }
    }
}

/// A number with all the digits that its author gave it, and with its unit.
fn stated(value: f64, variable: Option<&Variable>) -> String {
    match variable.and_then(|variable| variable.choice_name(value)) {
        Some(choice) => choice.to_owned(),
        None => number::with_unit(&number::exact(value), variable.map_or("", |variable| &variable.unit)),
    }
}

//! What an export or a rewrite cost.

use std::collections::{HashMap, HashSet};

use crate::runtime::model::{Code, Diagnostic, Place, Severity, System, VariableId, math, name, number};

/// The cause that is given for a change that no loss explains.
pub const ROUNDING: &str = "results differ where they turn on rounding, as at an edge or a tie";

/// What the target could not hold, and how far that moved the results.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ExportReport {
    /// Warnings for what can change results, then notes. Places are in the original system.
    pub losses: Vec<Diagnostic>,
    /// The largest change in each output that was seen to change within the inputs' ranges.
    pub changes: Vec<Change>,
    /// The changes in each tool, by name, that reads the file differently from the format's home tool.
    pub other_tools: Vec<(&'static str, Vec<Change>)>,
    /// The names of the outputs that had rules, and now have none.
    pub outputs_without_rules: Vec<String>,
    /// The names of the decisions that were seen to have another winner.
    pub changed_decisions: Vec<String>,
    /// Whether a tool is known to depart from us in a way that the changes do not cover.
    pub is_partly_measured: bool,
    /// Whether a controller, or what keeps a decision to its choice, is left out. The changes are the fuzzy part's.
    pub is_fuzzy_part_only: bool,
    /// Whether a preset that was rewritten for Unreal still has something that only its author can settle.
    pub has_unreal_cautions: bool,
    /// The size of the tables in code for a small chip.
    pub constant_bytes: Option<usize>,
}

/// The largest difference that was found in one output.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Change {
    /// The output's name.
    pub output: String,
    /// The size of the largest difference, which is infinite where only one side has a value.
    pub largest: f64,
    /// The largest difference as a fraction of the output's range.
    pub share_of_range: f64,
    /// The largest difference where a rule fires on either side, which leaves out what the fallbacks cause.
    pub while_firing: f64,
    /// The inputs that give the largest difference.
    pub at: Vec<f64>,
    /// Our result and the export's, where they differ most.
    pub values: [f64; 2],
}

impl ExportReport {
    /// A sentence or two on the largest change in any output.
    pub fn summary(&self) -> String {
        let worst = |changes: &[Change]| {
            changes.iter().max_by(|a, b| a.share_of_range.total_cmp(&b.share_of_range)).map(Change::describe)
        };
        let own = worst(&self.changes);
        let others = self.other_tools.iter().filter_map(|(tool, it)| Some(format!("; in {tool}, {}", worst(it)?)));
        let others: String = others.collect();
        let is_in_doubt = self.warnings() > 0 || self.is_partly_measured;
        let verdict = match &own {
            Some(change) => format!("Output {change}"),
            None if !self.changed_decisions.is_empty() => "No output was seen to change".into(),
            None if !others.is_empty() => "No change was found when fuzzyforge reads it".into(),
            None if self.is_fuzzy_part_only => "No change was found in the fuzzy part itself".into(),
            None if is_in_doubt => "No change in results was found within the inputs' ranges".into(),
            None => "Results are unchanged".into(),
        };
        let emptied = Some(name::list(&self.outputs_without_rules, "and")).filter(|names| !names.is_empty());
        let winners = self.changed_decisions.iter().map(|name| format!("{name} has another winner for some inputs."));
        let sentences = [
            self.is_fuzzy_part_only
                .then(|| "Only the fuzzy part is written, so results differ from the design's.".into()),
            emptied.map(|names| format!("No rule is left for {names}.")),
            Some(format!("{verdict}{others}.")),
            self.is_partly_measured.then(|| "The notes say what was not measured.".into()),
            self.has_unreal_cautions.then(|| "It is not yet Unreal-compatible; the warnings say why.".into()),
            self.constant_bytes.map(|bytes| format!("Constant data takes {bytes} bytes.")),
        ];
        sentences.into_iter().flatten().chain(winners).collect::<Vec<_>>().join(" ")
    }

    /// Takes each tool's changes, without those that would only repeat [`Self::changes`].
    pub(super) fn with_other_tools(self, mut other_tools: Vec<(&'static str, Vec<Change>)>) -> Self {
        let own: HashSet<String> = self.changes.iter().map(Change::describe).collect();
        other_tools.iter_mut().for_each(|(_, changes)| changes.retain(|change| !own.contains(&change.describe())));
        Self { other_tools, ..self }
    }

    /// How many of the losses can change results.
    pub fn warnings(&self) -> usize {
        self.losses.iter().filter(|loss| loss.severity == Severity::Warning).count()
    }
}

impl Change {
    /// The change as a sentence without its full stop.
    pub fn describe(&self) -> String {
        let output = name::excerpt(&self.output);
        let change = if self.largest.is_infinite() {
            format!("{output} gains or loses a value for some inputs")
        } else {
            let [largest, percent] = [self.largest, self.share_of_range * 100.0].map(rounded_up);
            format!("{output} changes by up to {largest} ({percent}% of its range)")
        };
        match self.while_firing {
            0.0 => format!("{change}, but not where rules fire"),
            less if less.is_finite() && self.largest.is_infinite() => {
                format!("{change}, and changes by up to {} where rules fire", rounded_up(less))
            }
            less if less < self.largest / 2.0 => {
                format!("{change}, but by at most {} where rules fire", rounded_up(less))
            }
            _ => change,
        }
    }
}

/// A value rounded up to three digits.
fn rounded_up(value: f64) -> String {
    let step = math::powi(10.0, math::log10(value).floor() as i32 - 2);
    number::short((value / step - 1e-9).ceil() * step)
}

/// Losses as they are found. Those with the same message become one, at the first of their places.
#[derive(Default)]
pub struct Losses {
    found: Vec<Merged>,
    by_message: HashMap<String, usize>,
    outputs_without_rules: Vec<String>,
    is_partly_measured: bool,
}

#[derive(Clone)]
struct Merged {
    first: Diagnostic,
    last_place: Place,
    more: usize,
}

impl Losses {
    /// Notes something that cannot be held even roughly, which forbids the export.
    pub fn refuse(&mut self, place: Place, message: impl Into<String>) {
        self.add(Diagnostic::error(Code::NotKept, place, message));
    }

    /// Notes something that one of the format's tools does its own way.
    pub fn remark(&mut self, place: Place, message: impl Into<String>) {
        self.add(Diagnostic::note(Code::Assumed, place, message));
    }

    /// Notes something that one of the format's tools does its own way, and that no reading of ours follows.
    pub fn unmeasured(&mut self, place: Place, message: &str) {
        self.remark(place, format!("{message}; this is not measured"));
        self.is_partly_measured = true;
    }

    /// Notes something that can change results.
    pub fn warn(&mut self, place: Place, message: impl Into<String>) {
        self.add(Diagnostic::warning(Code::NotKept, place, message));
    }

    /// Notes something left out that takes no part in results.
    pub fn omit(&mut self, place: Place, message: impl Into<String>) {
        self.add(Diagnostic::note(Code::NotKept, place, message));
    }

    /// Notes something put another way, to the same effect.
    pub fn note(&mut self, place: Place, message: impl Into<String>) {
        self.add(Diagnostic::note(Code::Rewritten, place, message));
    }

    /// Notes an output that has lost all its rules.
    pub fn leave_without_rules(&mut self, output: VariableId, name: &str) {
        self.warn(Place::Variable(output), "no rule is left for the output, so it always gives its fallback");
        self.outputs_without_rules.push(name.to_owned());
    }

    /// A rewrite: a note if it is exact, and otherwise a warning.
    pub fn rewrote(&mut self, place: Place, exact: bool, message: &str) {
        if exact { self.note(place, message) } else { self.warn(place, format!("{message}, which is approximate")) }
    }

    fn add(&mut self, loss: Diagnostic) {
        match self.by_message.get(&loss.message) {
            Some(&index) => {
                let merged = &mut self.found[index];
                merged.more += usize::from(merged.last_place != loss.place);
                merged.last_place = loss.place;
            }
            None => {
                self.by_message.insert(loss.message.clone(), self.found.len());
                self.found.push(Merged { last_place: loss.place.clone(), first: loss, more: 0 });
            }
        }
    }

    /// The losses that forbid the export.
    pub fn refusals(&self) -> Vec<Diagnostic> {
        self.found.iter().filter(|merged| merged.first.is_error()).cloned().map(Merged::into_diagnostic).collect()
    }

    /// The report of the losses and `changes`. A loss in a set that `original` lacks is put down to its variable.
    pub fn into_report(mut self, original: &System, changes: Vec<Change>) -> ExportReport {
        if !changes.is_empty() && self.found.iter().all(|merged| merged.first.severity == Severity::Note) {
            self.warn(Place::System, ROUNDING);
        }
        let mut losses: Vec<Diagnostic> = self.found.into_iter().map(Merged::into_diagnostic).collect();
        losses.sort_by_key(|loss| loss.severity);
        for loss in &mut losses {
            if let Place::Set(id) = loss.place
                && original.set(id).is_none()
            {
                loss.place = Place::Variable(id.variable);
            }
        }
        let Self { outputs_without_rules, is_partly_measured, .. } = self;
        ExportReport { losses, changes, outputs_without_rules, is_partly_measured, ..ExportReport::default() }
    }
}

impl Merged {
    fn into_diagnostic(mut self) -> Diagnostic {
        let noun = match self.first.place {
            Place::Rule(..) => "more rule",
            Place::Set(_) => "more set",
            _ => "more variable",
        };
        if self.more > 0 {
            self.first.message += &format!(" (also {})", name::count(self.more, noun));
        }
        self.first
    }
}

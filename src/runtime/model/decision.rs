//! Decisions: named groups of outputs, of which the highest wins.

use std::collections::HashSet;

use super::{Code, Diagnostic, Edit, Extras, Place, Rule, Severity, Side, System, limits, name, stray_keys};

/// A choice among outputs, such as a game's actions. It changes no output.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Decision {
    /// The decision's name, as its author wrote it.
    pub name: String,
    /// The contenders' names. The first wins a tie.
    pub outputs: Vec<String>,
    /// How far the last winner may fall behind the best contender, and still stay.
    pub margin: f64,
    /// The time for which a new winner stays, as long as it contends.
    pub min_time: f64,
    /// For some outputs, the time after they stop winning during which they cannot win again.
    pub cooldowns: Vec<(String, f64)>,
    /// The conditions under which some outputs cannot win.
    pub vetoes: Vec<Veto>,
    /// The unknown keys of the decision's entry in a preset.
    pub extras: Extras,
}

/// A condition that keeps an output from winning while its strength is 0.5 or more.
#[derive(Clone, Debug, PartialEq)]
pub struct Veto {
    /// The output's name.
    pub output: String,
    /// The condition, as a rule that concludes nothing.
    pub rule: Rule,
}

/// The keys of a decision that bear on its winner, with what each holds.
const KEYS: [(&str, &[&str], &str); 4] = [
    ("Margin", &["Hysteresis"], "a number"),
    ("MinTime", &["MinimumTime", "LeastTime", "MinDuration"], "a number of seconds"),
    ("Cooldowns", &[], "each output's seconds, as in { \"Flee\": 2 }"),
    ("Vetoes", &[], "each output's condition, as in { \"Attack\": \"Ammo IS Empty\" }"),
];

impl Veto {
    pub fn new(output: impl Into<String>, condition: impl Into<String>) -> Self {
        Self { output: output.into(), rule: Rule::condition(condition) }
    }
}

impl Decision {
    pub fn new(name: impl Into<String>, outputs: Vec<String>) -> Self {
        Self { name: name.into(), outputs, ..Self::default() }
    }

    /// Whether an output of this name is a contender.
    pub fn has(&self, output: &str) -> bool {
        self.outputs.iter().any(|own| name::same(own, output))
    }

    /// An output's cooldown, which is 0 if it has none.
    pub fn cooldown(&self, output: &str) -> f64 {
        self.cooldowns.iter().find(|(own, _)| name::same(own, output)).map_or(0.0, |&(_, time)| time)
    }

    /// Whether an output has a cooldown or a veto.
    pub fn restricts(&self, output: &str) -> bool {
        self.cooldown(output) > 0.0 || self.vetoes.iter().any(|veto| name::same(&veto.output, output))
    }

    /// Takes an output out of the decision, with its cooldown and its veto.
    pub fn withdraw(&mut self, output: &str) {
        self.outputs.retain(|own| !name::same(own, output));
        self.cooldowns.retain(|(own, _)| !name::same(own, output));
        self.vetoes.retain(|veto| !name::same(&veto.output, output));
    }

    /// Every place where the decision names an output.
    pub fn output_names_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let cooled = self.cooldowns.iter_mut().map(|(output, _)| output);
        self.outputs.iter_mut().chain(cooled).chain(self.vetoes.iter_mut().map(|veto| &mut veto.output))
    }

    /// What is wrong with how the decision keeps to a choice, each with the decision without that fault.
    fn memory_faults(&self) -> Vec<(String, Self)> {
        let mut found = Vec::new();
        let mut fault = |message: String, mend: &dyn Fn(&mut Self)| {
            let mut mended = self.clone();
            mend(&mut mended);
            found.push((message, mended));
        };
        let is_sound = |value: f64| (0.0..=limits::MAGNITUDE).contains(&value);
        if !is_sound(self.margin) {
            fault("the margin must be 0 or more".into(), &|it| it.margin = 0.0);
        }
        if !is_sound(self.min_time) {
            fault("the least time must be 0 or more".into(), &|it| it.min_time = 0.0);
        }
        if let Some(at) = self.cooldowns.iter().position(|&(_, time)| !is_sound(time)) {
            let message = format!("the cooldown of {} must be 0 or more", name::excerpt(&self.cooldowns[at].0));
            fault(message, &|it| drop(it.cooldowns.remove(at)));
        }
        if let Some((at, message)) = self.stray("cooldown", self.cooldowns.iter().map(|(output, _)| output)) {
            fault(message, &|it| drop(it.cooldowns.remove(at)));
        }
        if let Some((at, message)) = self.stray("veto", self.vetoes.iter().map(|veto| &veto.output)) {
            fault(message, &|it| drop(it.vetoes.remove(at)));
        }
        for (key, aliases, content) in KEYS {
            let is_meant = |written: &str| aliases.iter().chain([&key]).any(|it| stray_keys::is_slip_for(written, it));
            if let Some(at) = self.extras.iter().position(|(written, value)| is_meant(written) && !value.is_null()) {
                let message =
                    format!("{} would be ignored; \"{key}\" takes {content}", name::quoted(&self.extras[at].0));
                fault(message, &|it| drop(it.extras.remove(at)));
            }
        }
        found
    }

    /// The first of the outputs that have a `noun` that is no contender, or has one already.
    fn stray<'a>(&self, noun: &str, outputs: impl Iterator<Item = &'a String>) -> Option<(usize, String)> {
        let mut open: HashSet<String> = self.outputs.iter().map(|output| name::fold(output)).collect();
        let (at, output) = outputs.enumerate().find(|(_, output)| !open.remove(&name::fold(output)))?;
        let (quoted, contenders) = (name::quoted(output), self.outputs.iter().map(String::as_str));
        Some(match self.has(output) {
            true => (at, format!("{quoted} has a second {noun}; remove one")),
            false => (
                at,
                format!("{quoted} has a {noun}, but is not one of its outputs; {}", name::hint(output, contenders)),
            ),
        })
    }
}

impl System {
    /// Every fault in the decisions.
    pub(super) fn decision_faults(&self) -> Vec<Diagnostic> {
        let (mut found, mut names) = (Vec::new(), HashSet::new());
        for (index, decision) in self.decisions.iter().enumerate() {
            let fault = |message: &str| {
                let message = format!("decision {}: {message}", name::excerpt(&decision.name));
                Diagnostic::error(Code::BadDecision, Place::System, message)
            };
            // The name heads a column of results and names a function in generated code.
            let is_taken = !names.insert(name::fold(&decision.name)) || self.find(&decision.name).is_some();
            let taken = is_taken.then(|| "a variable or another decision has this name".to_owned());
            found.extend(name::fault(&decision.name).or(taken).map(|message| fault(&message)));

            let is_known = |output: &String| self.find_on(Side::Output, output).is_some();
            if let Some(unknown) = decision.outputs.iter().find(|output| !is_known(output)) {
                let outputs = decision.outputs.iter().filter(|output| is_known(output)).cloned().collect();
                let fix = Edit::ReplaceDecision(index, Decision { outputs, ..decision.clone() });
                let message = name::unknown("output", unknown, self.names(Side::Output));
                found.push(fault(&message).with_fix("Leave it out", fix));
            }
            let mut labels = HashSet::new();
            let mut contenders =
                self.outputs.iter().filter(|it| !it.about.label.trim().is_empty() && decision.has(&it.name));
            if let Some(second) = contenders.find(|it| !labels.insert(name::fold(it.about.label.trim()))) {
                let message =
                    format!("two outputs win under the label {}; change one", name::quoted(second.about.label.trim()));
                found.push(Diagnostic { severity: Severity::Warning, ..fault(&message) });
            }
            for (message, mended) in decision.memory_faults() {
                found.push(fault(&message).with_fix("Leave it out", Edit::ReplaceDecision(index, mended)));
            }
        }
        found
    }

    /// Takes an output out of the decisions, unless another output still has its name.
    pub(super) fn withdraw_from_decisions(&mut self, output: &str) {
        if self.find_on(Side::Output, output).is_none() {
            self.decisions.iter_mut().for_each(|decision| decision.withdraw(output));
        }
    }

    /// Replaces a decision. The pins and requirements on its winner follow a change of name.
    pub(super) fn replace_decision(&mut self, index: usize, new: Decision) -> Option<()> {
        let old = self.decisions.get_mut(index)?;
        let expected = self.pins.iter_mut().flat_map(|pin| &mut pin.winners);
        expected
            .filter(|each| name::same(&each.decision, &old.name))
            .for_each(|each| each.decision.clone_from(&new.name));
        let subjects = self.requirements.iter_mut().filter_map(super::Requirement::subject_mut);
        subjects.filter(|subject| name::same(subject, &old.name)).for_each(|subject| subject.clone_from(&new.name));
        *old = new;
        Some(())
    }
}

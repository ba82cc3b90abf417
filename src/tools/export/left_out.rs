//! What a format that holds only fuzzy systems leaves out of a design.

use super::ExportReport;
use crate::runtime::model::controller::{Controller, ControllerPart};
use crate::runtime::model::{Code, Decision, Diagnostic, Place, System, name, number};

impl ExportReport {
    /// The report on an export that lacks this controller, if there is one. It lists each parameter and formula.
    pub(super) fn without_controller(self, controller: Option<&Controller>) -> Self {
        let Some(controller) = controller else { return self };
        let whole = "only the fuzzy part is written; apply what is left out in your own program, or export as code";
        let parameters = controller.parameters.iter().enumerate().map(|(index, it)| {
            (ControllerPart::Parameter(index), format!("{} = {} is left out", it.name, number::exact(it.value.value)))
        });
        let signals = controller.signals.iter().enumerate().map(|(index, it)| {
            (ControllerPart::Signal(index), format!("{} = {} is left out", it.name, one_line(it.value.text())))
        });
        let parts = [(ControllerPart::Whole, whole.to_owned())].into_iter().chain(parameters).chain(signals);
        self.without(parts.map(|(part, message)| (Place::Controller(part), message)).collect())
    }

    /// The report on an export that lacks these decisions. It lists what keeps each from picking the highest output.
    pub(super) fn without_decisions(self, decisions: &[Decision]) -> Self {
        let of_decision = |decision: &Decision| {
            let cooldowns = decision.cooldowns.iter().map(|(output, time)| (format!("{output}'s cooldown"), *time));
            let numbers = [("the margin".into(), decision.margin), ("the least time".into(), decision.min_time)];
            let numbers = numbers.into_iter().chain(cooldowns).filter(|(_, value)| *value > 0.0);
            let numbers = numbers.map(|(what, value)| format!("{what} of {}", number::exact(value)));
            let vetoes =
                decision.vetoes.iter().map(|it| format!("{}'s veto, {},", it.output, one_line(it.rule.text())));
            let place = name::excerpt(&decision.name);
            Vec::from_iter(numbers.chain(vetoes).map(|what| format!("decision {place}: {what} is left out")))
        };
        self.without(decisions.iter().flat_map(of_decision).map(|message| (Place::System, message)).collect())
    }

    /// The report on an export that lacks the preview of this system or project, if it has one.
    pub(super) fn without_preview(mut self, design: &System) -> Self {
        let note = Diagnostic::note(Code::NotKept, Place::System, "the preview is left out");
        self.losses.extend(design.preview.as_ref().map(|_| note));
        self
    }

    fn without(mut self, parts: Vec<(Place, String)>) -> Self {
        self.is_fuzzy_part_only |= !parts.is_empty();
        let warnings = parts.into_iter().map(|(place, message)| Diagnostic::warning(Code::NotKept, place, message));
        self.losses.splice(..0, warnings);
        self
    }
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

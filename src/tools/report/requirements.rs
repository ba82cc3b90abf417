//! The chapter on a design's requirements.

use super::contents::Writer;
use crate::runtime::model::{Diagnostic, name};
use crate::tools::proof::{self, Effort, Owner};

impl Writer<'_> {
    /// Lists the requirements of the whole design and of each of its systems, with their verdicts. Returns the
    /// diagnostics on those that are not proved.
    pub(super) fn requirements(&mut self) -> Vec<Diagnostic> {
        let (mut rows, mut unproved) = (Vec::new(), Vec::new());
        for owner in Owner::of_requirements(self.chain) {
            let chain = owner.part_of(self.chain);
            let (system, judgements) = (chain.interface(), proof::judge_all(&chain, Effort::FULL, self.progress));
            let whose =
                owner.member().map_or(String::new(), |at| format!("In {} alone: ", self.chain.members()[at].name));
            for (index, (requirement, judgement)) in system.requirements.iter().zip(judgements).enumerate() {
                let note = Some(requirement.note.trim()).filter(|note| !note.is_empty());
                let note = note.map_or(String::new(), |note| format!(" ({note})"));
                let reason = Some(judgement.explanation(&chain)).filter(|reason| !reason.is_empty());
                let reason = reason.map_or(String::new(), |reason| format!(": {reason}"));
                let sentence = format!("{whose}{}{note}", requirement.sentence(system));
                rows.push([(index + 1).to_string(), sentence, format!("{}{reason}", judgement.caption())]);
                unproved.extend(judgement.diagnostic(&chain, index).map(|own| owner.attribute(self.chain, own)));
            }
        }
        if !rows.is_empty() {
            self.heading(1, "Requirements");
            self.say(format!("Proved: {} of {}.", rows.len() - unproved.len(), name::count(rows.len(), "requirement")));
            self.table(["No.", "Requirement", "Verdict"], rows.into_iter());
            let scope = if self.chain.has_controller() {
                " They are about the fuzzy part, without the controller."
            } else {
                ""
            };
            self.remark(&format!(
                "A requirement that is proved holds at every point of its region, and not only at samples. An input \
                 that it does not name takes its whole range.{scope}"
            ));
        }
        unproved
    }
}

//! The chapter on a design's requirements.

use super::contents::Writer;
use crate::runtime::project::Chain;
use crate::tools::proof::{self, Effort};

impl Writer<'_> {
    /// Lists the requirements of the whole design and of each of its systems, with their verdicts.
    pub(super) fn requirements(&mut self) {
        let members = self.chain.members().iter().filter(|_| !self.chain.is_one_system());
        let own = members.map(|member| (format!("In {} alone: ", member.name), Chain::from(member.clone())));
        let mut rows = Vec::new();
        for (whose, chain) in [(String::new(), self.chain.clone())].into_iter().chain(own) {
            let (system, judgements) = (chain.interface(), proof::judge_all(&chain, Effort::FULL, self.progress));
            rows.extend(system.requirements.iter().zip(judgements).map(|(requirement, judgement)| {
                let note = Some(requirement.note.trim()).filter(|note| !note.is_empty());
                let note = note.map_or(String::new(), |note| format!(" ({note})"));
                let reason = Some(judgement.explanation(&chain)).filter(|reason| !reason.is_empty());
                let reason = reason.map_or(String::new(), |reason| format!(": {reason}"));
                [format!("{whose}{}{note}", requirement.sentence(system)), format!("{}{reason}", judgement.caption())]
            }));
        }
        if !rows.is_empty() {
            self.heading(1, "Requirements");
            self.table(["Requirement", "Verdict"], rows.into_iter());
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
    }
}

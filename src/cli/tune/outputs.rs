//! The files that a tuning writes.

use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use fuzzyforge::internal::files::{self, Consent, FileKind, LoadedChain, ProjectCopy};
use fuzzyforge::internal::model::System;
use fuzzyforge::internal::project::{Chain, Member, Project, Source};
use fuzzyforge::internal::sim::{Scenario, load};
use fuzzyforge::internal::tune::Candidate;

use crate::cli::Failure;

/// Where a result goes.
pub struct Outputs<'a> {
    /// The design as it was loaded, and the path for the tuned one.
    pub design: Option<(&'a LoadedChain, &'a Path)>,
    /// Whether the scenario is the design's own preview, and so is written with it.
    pub has_own_preview: bool,
    pub scenario: Option<&'a Path>,
    pub consent: Consent,
}

impl Outputs<'_> {
    /// Whether the gains that are in the scenario get written anywhere.
    pub fn keep_the_scenario(&self) -> bool {
        self.has_own_preview || self.scenario.is_some()
    }

    /// Fails if a file could not be written, which is better heard before the wait than after it.
    pub fn check(&self) -> Result<(), Failure> {
        let consent = self.consent;
        if let Some((loaded, path)) = self.design {
            if loaded.project.is_some() {
                ProjectCopy { path, consent }.check(&loaded.chain)?;
            }
            let kind = if loaded.project.is_some() { FileKind::Project } else { FileKind::Preset };
            files::check_result(path, kind, consent)?;
        }
        Ok(self.scenario.iter().try_for_each(|path| files::check_result(path, FileKind::Scenario, consent))?)
    }

    /// Writes a design, and the scenario that has its gains.
    pub fn save(&self, design: &Chain, scenario: Option<&Scenario>) -> Result<(), Failure> {
        let consent = self.consent;
        if let Some((loaded, path)) = self.design {
            let preview = scenario.filter(|_| self.has_own_preview).map(Scenario::as_preview);
            let preview = preview.or(design.interface().preview.clone());
            match &loaded.project {
                Some(project) => ProjectCopy { path, consent }.save(&Project { preview, ..project.clone() }, design)?,
                None => {
                    let system = System { preview, ..System::clone(design.interface()) };
                    files::save_result(path, FileKind::Preset, system.to_json().as_bytes(), consent)?;
                }
            }
        }
        if let Some((mut scenario, path)) = scenario.cloned().zip(self.scenario) {
            if let Some((_, out)) = self.design {
                let is_replaced = |source: &Source| load::chain(source).is_ok_and(|old| old.shares_an_output(design));
                scenario.systems.retain(|source| !is_replaced(source));
                scenario.systems.push(Source::File(out.into()));
            }
            files::paths::relativize_sources(&mut scenario.systems, path);
            files::save_result(path, FileKind::Scenario, scenario.write().as_bytes(), consent)?;
        }
        Ok(())
    }

    /// Says what was written, given the design that the search started from and the one that it found.
    pub fn tell(&self, original: &Candidate, result: &Candidate, out: &mut impl Write) -> Result<(), Failure> {
        let (has_design_moved, have_gains_moved) = (result.chain != original.chain, result.gains != original.gains);
        let design = self.design.map(|(loaded, path)| {
            let is_tuned = has_design_moved || (have_gains_moved && self.has_own_preview);
            (
                if loaded.project.is_some() { "project" } else { "system" },
                is_tuned,
                loaded.chain != *original.chain,
                path,
            )
        });
        let scenario = self.scenario.map(|path| ("scenario", has_design_moved || have_gains_moved, false, path));
        for (noun, is_tuned, is_overridden, path) in design.into_iter().chain(scenario) {
            let what = match (is_tuned, is_overridden) {
                (true, _) => format!("the tuned {noun}"),
                (false, true) => format!("the untuned {noun}, with what --set or the scenario gave its controller,"),
                (false, false) => format!("the {noun} unchanged"),
            };
            writeln!(out, "Wrote {what} to {}", path.display())?;
        }
        Ok(())
    }
}

/// A result as it will be read from its files, since that is what the verdict must be about.
pub fn as_written(result: Candidate) -> Result<Candidate, Failure> {
    let reread = |member: &Member| match System::from_bytes(member.system.to_json().as_bytes()) {
        Ok(system) => Ok(Member::new(&member.name, system)),
        Err(error) => Err(Failure::Bad(format!("the tuned {} could not be read again: {error}", member.name))),
    };
    let members = result.chain.members().iter().map(reread).collect::<Result<_, _>>()?;
    Ok(Candidate { chain: Arc::new(result.chain.with_members(members)), ..result })
}

//! What a report says of the loop that a design keeps as its preview.

use std::sync::Arc;

use super::contents::Writer;
use crate::runtime::model::{name, number};
use crate::tools::figure::Figure;
use crate::tools::sim::margins::{self, Finding};
use crate::tools::sim::{BoundChain, Measure, Outcome, Scenario, Setup, Timeline};

/// What the design's run is called beside the baseline's.
const DESIGN: &str = "Fuzzy controller";

/// One controller's whole run, with its margins if the world tracks a value.
struct Contestant {
    name: &'static str,
    run: Timeline,
    margins: Option<Finding>,
}

impl Writer<'_> {
    /// Adds the chapter on the loop, if the preview is in a world that the user writes.
    pub(super) fn preview(&mut self, preview: &Result<Arc<Scenario>, String>) {
        let scenario = match preview {
            Ok(scenario) => scenario,
            Err(why) => {
                self.heading(1, "The loop");
                return self.say(format!("The design's preview cannot be read: {why}"));
            }
        };
        let (constants, world) = (&scenario.constants, scenario.constants.world());
        let bound = BoundChain::whole(self.chain).map(Arc::new);
        let setup = Setup { constants: constants.clone(), controllers: bound.iter().cloned().collect() };
        let Some(outline) = world.written().and_then(|written| written.outline(&setup)) else { return };
        self.heading(1, "The loop");
        self.remark(&scenario.summary);
        outline.diagram.iter().for_each(|diagram| self.drawn(Figure::loop_diagram(diagram, &self.controller_lines())));
        self.say(outline.timing);
        setup.departures().iter().for_each(|departure| self.say(format!("Note that {departure}.")));

        let design = bound.inspect_err(|fault| self.say(format!("The design cannot run: {}", fault.message)));
        let sides = [(DESIGN, design.is_ok().then(|| setup.clone())), (world.baseline_name(), setup.baseline())];
        let contestants = sides.into_iter().filter_map(|(name, setup)| self.contestant(name, &setup?, scenario.seed));
        let contestants: Vec<Contestant> = contestants.collect();
        self.responses(&contestants, scenario);

        self.heading(2, "The plant");
        outline.tables.into_iter().for_each(|rows| self.listing(rows));
        if world.has_baseline() {
            self.heading(2, world.baseline_name());
            outline.baseline_tables.into_iter().for_each(|rows| self.listing(rows));
        }
    }

    /// What the controller's block says of the design.
    fn controller_lines(&self) -> Vec<String> {
        let rules = self.chain.members().iter().map(|member| member.system.rules.len()).sum();
        let step = self.chain.interface().controller.as_ref().map(|it| format!("every {} s", number::short(it.step)));
        [name::count(rules, "fuzzy rule")].into_iter().chain(step).collect()
    }

    /// Runs one side. There is none if it fails, which the report then says, or if the work is cancelled.
    fn contestant(&mut self, name: &'static str, setup: &Setup, seed: u64) -> Option<Contestant> {
        let run = Timeline::whole(setup, seed, &self.progress.part())?;
        if let Some(fault) = run.state().faults().first() {
            self.say(format!("{name}: the run fails. {fault}"));
            return None;
        }
        let margins = run.channels.tracked.and_then(|_| margins::of(setup, seed, self.progress));
        Some(Contestant { name, run, margins })
    }

    fn responses(&mut self, all: &[Contestant], scenario: &Scenario) {
        let Ok(figure) = Figure::response(&Vec::from_iter(all.iter().map(|it| (it.name, &it.run)))) else { return };
        let world = scenario.constants.world();
        self.heading(2, "Response");
        self.drawn(figure);
        if world.is_random() {
            self.remark(&format!("Every run has the random draws of seed {}.", scenario.seed));
        }
        if all[0].margins.is_none() {
            return;
        }
        self.heading(2, "Measures and margins");
        let row = |measure: &Measure, cell: &dyn Fn(&Contestant) -> Option<String>| -> Vec<String> {
            let cells = all.iter().map(|it| cell(it).unwrap_or("–".into()));
            [measure.title()].into_iter().chain(cells).chain([measure.help.clone()]).collect()
        };
        let headings = ["Measure"].into_iter().chain(all.iter().map(|it| it.name)).chain(["Meaning"]);
        let mut rows = vec![Vec::from_iter(headings.map(str::to_owned))];
        for (index, measure) in world.spec().measures.iter().enumerate() {
            rows.push(row(measure, &|it| Some(measure.format(it.run.summary().values[index]?, 0))));
        }
        for (index, measure) in margins::measures().iter().enumerate() {
            rows.push(row(measure, &|it| Some(margins::cells(it.margins?)[index].clone())));
        }
        self.listing(rows);
        for Contestant { name, run, margins } in all {
            let summary = run.summary();
            if matches!(summary.outcome, Outcome::Stopped(_)) {
                self.say(format!("{name}: the run stops early, so its sums cover less time."));
            } else if !summary.has_arrived {
                self.say(format!("{name}: the run never nears its target, so its small figures are no merit."));
            }
            if let Some(Err(why)) = margins {
                self.say(format!("{name}: there are no margins, since {why}."));
            }
            if let Some(caveat) = margins.and_then(|found| found.ok()?.caveat()) {
                self.say(format!("{name}: {caveat}, which is well short of its gain margin."));
            }
            for it in &summary.clamped {
                let samples = name::count(it.samples, "sample");
                self.remark(&format!("{} lay outside its range of {} at {samples}.", it.input, it.range));
            }
        }
        self.remark("A dash is a figure that never happens. The margins are those of the settled loop with no noise, for small disturbances. A large step can upset it sooner.");
    }
}

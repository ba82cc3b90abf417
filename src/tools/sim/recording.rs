//! Every sample of one run of a recorded world.

use std::io::{self, Write};
use std::sync::Arc;

use super::{Fault, Outcome, RecordedWorld, RunSummary, Setup, Stepper};
use crate::runtime::model::{name, number};
use crate::runtime::project::Feed;
use crate::tools::data::Writer;
use crate::tools::progress::Progress;

/// The most values that a recording may hold.
pub const MAX_CELLS: usize = 25_000_000;

/// What a run's rows hold. The first column is the time.
#[derive(Debug, Default)]
pub struct Columns {
    /// The names of the first columns. Any others are only for `tracked` and `inputs`.
    pub names: Vec<String>,
    /// How many columns there are.
    pub width: usize,
    /// What the measures are about.
    pub tracked: Option<Tracked>,
    /// For each controller, each of its members and each of that one's inputs, its column.
    pub inputs: Vec<Vec<Vec<usize>>>,
}

/// The columns of the controlled value, its target and the effort.
#[derive(Clone, Copy, Debug)]
pub struct Tracked {
    pub actual: usize,
    pub target: usize,
    pub effort: Option<usize>,
}

#[derive(Debug)]
pub struct Recording {
    /// What ran.
    pub setup: Setup,
    /// Its measures, and how it ended.
    pub report: RunSummary,
    /// What its rows hold.
    pub columns: Arc<Columns>,
    /// The rows, one after another. A failed run has those before its fault.
    cells: Vec<f64>,
}

/// Runs to the end, and shows each sound sample to `observe`. `None` if it is cancelled.
pub(super) fn run(
    started: Result<Box<dyn Stepper>, Vec<Fault>>,
    setup: &Setup,
    seed: u64,
    progress: &Progress,
    mut observe: impl FnMut(&dyn Stepper),
) -> Option<RunSummary> {
    let failed = |faults| RunSummary {
        outcome: Outcome::Failed(faults),
        ..RunSummary::new(seed, vec![None; setup.spec().measures.len()])
    };
    let mut stepper = match started {
        Ok(stepper) => stepper,
        Err(faults) => return Some(failed(faults)),
    };
    while !progress.is_cancelled() {
        match stepper.outcome() {
            Some(Outcome::Failed(faults)) => return Some(failed(faults.clone())),
            Some(outcome) => {
                observe(stepper.as_ref());
                let (values, has_arrived, clamped) = (stepper.measures(), stepper.has_arrived(), stepper.clamped());
                let worse_earlier = stepper.worse_earlier();
                return Some(RunSummary {
                    seed,
                    values,
                    outcome: outcome.clone(),
                    has_arrived,
                    worse_earlier,
                    clamped,
                });
            }
            None => observe(stepper.as_ref()),
        }
        stepper.step();
    }
    None
}

impl Recording {
    /// Runs one seed, and reports each sample as a unit of `progress`. `None` if it is cancelled.
    pub fn of(world: &dyn RecordedWorld, setup: &Setup, seed: u64, progress: &Progress) -> Option<Self> {
        let (mut columns, mut cells) = (Arc::<Columns>::default(), Vec::new());
        let started = world.start(setup, seed).and_then(|stepper| {
            let (rows, width) = (stepper.length() + 1, stepper.columns().width);
            if rows * width > MAX_CELLS {
                let size =
                    format!("{rows} samples of {width} values are more than the limit of {MAX_CELLS} in a trace");
                return Err(vec![Fault::new(world.section(), format!("{size}; shorten the run or lengthen the step"))]);
            }
            progress.expect(rows);
            cells.reserve_exact(rows * width);
            columns = stepper.columns().clone();
            Ok(stepper)
        });
        let report = run(started, setup, seed, progress, |stepper| {
            stepper.push_row(&mut cells);
            progress.advance();
        })?;
        Some(Self { setup: setup.clone(), report, columns, cells })
    }

    /// How many samples it has.
    pub fn rows(&self) -> usize {
        self.cells.len().checked_div(self.columns.width).unwrap_or(0)
    }

    /// The values at a sample, or at the last one if the run ended before it.
    pub fn row(&self, sample: usize) -> Option<&[f64]> {
        let row = sample.min(self.rows().checked_sub(1)?);
        Some(&self.cells[row * self.columns.width..][..self.columns.width])
    }

    /// One column's value at each sample.
    pub fn column(&self, column: usize) -> impl ExactSizeIterator<Item = f64> + Clone {
        self.cells.chunks_exact(self.columns.width.max(1)).map(move |row| row[column])
    }

    /// The column of that name.
    pub fn find(&self, wanted: &str) -> Option<usize> {
        self.columns.names.iter().position(|own| name::same(own, wanted))
    }

    /// The column of an input of a controller: of its member of that name, or of it as a whole.
    pub fn input(&self, controller: usize, member: Option<&str>, wanted: &str) -> Option<usize> {
        let chain = self.setup.controllers.get(controller)?.chain();
        let member = member.filter(|_| !chain.is_one_system());
        let (port, _) = chain.feeds().find(|&(port, feed)| {
            let is_own =
                member.map_or(matches!(feed, Feed::Input(_)), |it| name::same(&chain.members()[port.member].name, it));
            is_own && name::same(&chain.input(port).name, wanted)
        })?;
        Some(self.columns.inputs.get(controller)?[port.member][port.index])
    }

    /// The named columns as CSV, with a row for each sample.
    pub fn to_table(&self) -> Vec<u8> {
        let mut table = Vec::new();
        self.write_table(Writer::new(&mut table)).expect("writing to memory cannot fail");
        table
    }

    fn write_table(&self, mut writer: Writer<impl Write>) -> io::Result<()> {
        let names = &self.columns.names;
        names.iter().for_each(|name| writer.text(name));
        writer.end_row()?;
        for row in self.cells.chunks_exact(self.columns.width.max(1)) {
            writer.number(number::tidy(row[0]));
            row[1..names.len()].iter().for_each(|&value| writer.number(value + 0.0));
            writer.end_row()?;
        }
        Ok(())
    }
}

//! Gathers the methods' drafts as candidates, and chooses among them.

use super::draft::Found;
use super::examples::Examples;
use super::rows::{Rows, Tally};
use super::task::Task;
use super::written::Written;
use super::{Candidate, Figures, LearningMethod, Options, Outcome, Predicted, baseline, full, short, system};
use crate::runtime::model::{System, math};
use crate::tools::numerics::statistics::mean;
use crate::tools::progress::Progress;

/// How the note of a learned system starts.
const ORIGIN: &str = "This system was learned from";

/// The note on how a system did on held-back rows, if it was learned and still has that.
pub fn origin_of(system: &System) -> Option<&str> {
    system.about.note.lines().find(|line| line.starts_with(ORIGIN))
}

/// The candidates that no other beats in both size and validation, from small to large.
struct Shelf<'a> {
    task: &'a Task<'a>,
    held_back: Rows,
    outputs: Vec<Predicted>,
    entries: Vec<Entry>,
}

struct Entry {
    candidate: Candidate,
    validation: Vec<Tally>,
    /// The indices of the examples' inputs that the rules use.
    inputs: Vec<usize>,
}

/// Learns until there is nothing more to try or `progress` is cancelled. `observe` hears of each new
/// candidate. The same seed gives the same outcome on any number of threads.
///
/// The options must have passed [`check`](super::check). It gives `None` if it is cancelled before the first candidate,
/// or if only rules in words are allowed and none is true.
pub fn learn(
    examples: &Examples,
    options: &Options,
    progress: &Progress,
    mut observe: impl FnMut(&Outcome),
) -> Option<Outcome> {
    let (rows, held_back) = examples.rows.shuffled(options.seed).split();
    let outputs = baseline::of_outputs(examples, &rows, &held_back);
    let task = Task { examples, options, folds: rows.folds(), rows, progress };
    let mut shelf = Shelf { task: &task, held_back, outputs, entries: Vec::new() };
    let mut add = |shelf: &mut Shelf<'_>, found: Found| shelf.add(found).iter().for_each(&mut observe);
    if options.actual_method().is_short() {
        short::search(&task, &mut |found| add(&mut shelf, found));
    } else {
        full::search(&task, &mut |found| add(&mut shelf, found));
    }
    let wants_rival = options.actual_method() == LearningMethod::Auto && options.max_conditions.is_none();
    if let (true, Some(best), [output]) = (wants_rival, shelf.entries.last(), &examples.outputs[..])
        && output.class_count().is_none()
    {
        let (inputs, loss) = (best.inputs.clone(), best.validation[0].loss());
        full::rival(&task, &inputs, loss).into_iter().for_each(|found| add(&mut shelf, found));
    }
    shelf.outcome()
}

/// The mean logarithm of the outputs' losses, in which each output counts by how well it is known.
fn overall(tallies: &[Tally]) -> f64 {
    mean(tallies.iter().map(|tally| math::ln(tally.loss() + 1e-6))).unwrap_or_default()
}

/// The index of the first of some candidates that is about as good as the best, given each one's validation on the
/// outputs from `first_output` on.
pub(super) fn first_good(task: &Task<'_>, first_output: usize, validations: &[&[Tally]]) -> Option<usize> {
    let best = validations.iter().min_by(|a, b| overall(a).total_cmp(&overall(b)))?;
    // Classes are compared by their shares, but the user sees the rows that are right, and no fewer of those must do.
    let is_as_good = |(output, (own, best)): (usize, (&Tally, &Tally))| {
        own.loss() <= task.allowance(first_output + output, best.loss()) || (best.right > 0 && own.right >= best.right)
    };
    validations.iter().position(|own| own.iter().zip(*best).enumerate().all(is_as_good))
}

impl Shelf<'_> {
    /// Writes and measures a draft, and gives the new outcome, unless a candidate is as small and as good already.
    fn add(&mut self, Found { draft, method, validation }: Found) -> Option<Outcome> {
        let (size, loss) = (draft.size(), overall(&validation));
        if self.entries.iter().any(|it| it.candidate.size.total() <= size.total() && overall(&it.validation) <= loss) {
            return None;
        }
        let Task { examples, rows, .. } = self.task;
        let written: Written<'_> = system::write(examples, &draft, method, rows, &validation);
        let (training, held_back) = (written.figures(rows), written.figures(&self.held_back));
        let stray_lines = written.stray_lines();
        let figures = examples.outputs.iter().enumerate().map(|(index, output)| {
            let (validation, (held_back, mut interval)) = (output.figure(validation[index]), held_back[index]);
            // A few held-back rows seldom have the rare large miss, which the many validation rows may have shown.
            if output.class_count().is_none() {
                interval.max = interval.max.max(validation);
            }
            Figures { training: training[index].0, validation, held_back, interval, stray_line: stray_lines[index] }
        });
        let (figures, mut system): (Vec<Figures>, _) = (figures.collect(), written.with_notes(method));
        system.about.note = self.origin(&figures);
        let candidate = Candidate { figures, system: system.into(), method, size };
        // A rival with long rules never takes the place of short ones.
        let is_beaten = |it: &Entry| it.candidate.size.total() >= size.total() && overall(&it.validation) >= loss;
        self.entries.retain(|it| !is_beaten(it) || it.candidate.method.is_short() != method.is_short());
        let inputs = (0..examples.inputs.len()).filter(|&input| draft.uses(input)).collect();
        self.entries.push(Entry { candidate, validation, inputs });
        self.entries.sort_by(|a, b| overall(&b.validation).total_cmp(&overall(&a.validation)));
        self.outcome()
    }

    /// A system's note on where it came from, so that its honest figures stay with it.
    fn origin(&self, figures: &[Figures]) -> String {
        let of_output = |(output, figures): (&Predicted, &Figures)| {
            let Predicted { caption, measure, .. } = output;
            let (own, interval) = (measure.format(figures.held_back), measure.format_interval(figures.interval));
            format!(" {} for {caption} then: {own}; on new rows, expect {interval}.", measure.caption())
        };
        let figures: String = self.outputs.iter().zip(figures).map(of_output).collect();
        format!("{ORIGIN} {} rows, and measured on {} others.{figures}", self.task.rows.len(), self.held_back.len())
    }

    fn outcome(&self) -> Option<Outcome> {
        let is_short = self.task.options.actual_method().is_short();
        let eligible = self.entries.iter().take_while(|it| it.candidate.method.is_short() == is_short);
        Some(Outcome {
            chosen: first_good(self.task, 0, &Vec::from_iter(eligible.map(|it| &it.validation[..])))?,
            candidates: self.entries.iter().map(|it| it.candidate.clone()).collect(),
            outputs: self.outputs.clone(),
            held_back_rows: self.held_back.len(),
        })
    }
}

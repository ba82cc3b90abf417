//! The values that each output really reaches. Results that are only the fallback do not count.

use crate::runtime::model::{Code, Diagnostic, Place, Range, Side, System, math};
use crate::runtime::project::Chain;
use crate::tools::progress::Progress;
use crate::tools::proof::extreme::{Counted, Extreme, Way};
use crate::tools::proof::runner::Runner;
use crate::tools::proof::search::{Aim, maximise};
use crate::tools::proof::space::{Space, whole_extent};

/// The work for all of a chain's outputs together, in clauses.
const EFFORT: usize = 60_000_000;
/// An extreme is proved once nothing can lie more than this share of the range beyond it.
const PRECISION: f64 = 1e-3;
/// An output that stays this share of its range away from an end gets a note.
const SHORTFALL: f64 = 0.02;

/// An output's extremes, each with inputs that give it.
#[derive(Clone, Debug, PartialEq)]
pub struct Reach {
    /// The lowest value that was found, and the inputs there.
    pub least: (f64, Vec<f64>),
    /// The highest value that was found, and the inputs there.
    pub most: (f64, Vec<f64>),
    /// The values that the output is proved to stay within. An end is infinite if nothing could be proved of it.
    pub limits: Range,
    /// Whether the limits are as good as the values that were found.
    pub is_proved: bool,
    /// Whether there may be inputs at which no rule fires, so that the output has its fallback there.
    pub may_fall_back: bool,
}

impl Reach {
    pub fn range(&self) -> Range {
        Range::new(self.least.0, self.most.0)
    }

    /// How sure it is that the output goes no further, given its range.
    pub fn certainty(&self, range: Range) -> String {
        let step = math::powi(10.0, -(range.decimals() as i32));
        let [least, most] = [(self.limits.min / step + 1e-6).floor(), (self.limits.max / step - 1e-6).ceil()];
        let certainty = match self.is_proved {
            true => "proved".into(),
            false if !self.limits.span().is_finite() => "it may go further".into(),
            false => format!(
                "it is only proved to stay within {} to {}",
                range.format(least * step),
                range.format(most * step)
            ),
        };
        if self.may_fall_back {
            format!("{certainty} where a rule fires; the fallback is not counted")
        } else {
            certainty
        }
    }
}

/// What each of a chain's outputs reaches, if a rule was seen to give it any value.
pub fn search(chain: &Chain, progress: &Progress) -> Vec<Option<Reach>> {
    let system = chain.interface();
    let region = Vec::from_iter(system.inputs.iter().map(whole_extent));
    let effort = EFFORT / (2 * system.outputs.len()).max(1);
    let aim = Aim { floor: f64::NEG_INFINITY, precision: PRECISION, effort, effort_above_floor: effort };
    let mut runner = Runner::new(chain);
    let mut extreme = |output: usize, way: Way| {
        let mut goal = Extreme::new(chain, output, way, 0.0, Counted::Fired);
        let space = Space::new(&goal.bounds, &region);
        let found = Some(maximise(&mut goal, &space, aim, progress)).filter(|found| found.value.is_finite())?;
        runner.run(&found.at);
        Some(((runner.outputs[output], found.at), goal.result(found.bound), found.bound <= found.value + PRECISION))
    };
    let reach = |output: usize| {
        let (least, min, is_least) = extreme(output, Way::Down).filter(|_| !progress.is_cancelled())?;
        let (most, max, is_most) = extreme(output, Way::Up)?;
        let mut gap = Extreme::new(chain, output, Way::Up, 0.0, Counted::Fallback);
        let (space, any) =
            (Space::new(&gap.bounds, &region), Aim { floor: 0.0, effort: effort / 2, effort_above_floor: 0, ..aim });
        let may_fall_back = maximise(&mut gap, &space, any, progress).bound > 0.0;
        Some(Reach { least, most, may_fall_back, limits: Range::new(min, max), is_proved: is_least && is_most })
    };
    (0..system.outputs.len()).map(reach).collect()
}

pub fn notes(system: &System, reach: &[Option<Reach>]) -> Vec<Diagnostic> {
    let note = |(index, reach): (usize, &Option<Reach>)| {
        let (range, reach) = (system.outputs[index].range, reach.as_ref()?);
        let reached = reach.range();
        let is_whole =
            range.fraction(reached.min).abs() <= SHORTFALL && (range.fraction(reached.max) - 1.0).abs() <= SHORTFALL;
        let (least, most) = (range.format(reached.min), range.format(reached.max));
        let values = if least == most { format!("only {least}") } else { format!("{least} to {most}") };
        let message = format!("it reaches {values}, in a range of {range} ({})", reach.certainty(range));
        (!is_whole).then(|| Diagnostic::note(Code::OutputReach, Place::Variable(Side::Output.at(index)), message))
    };
    reach.iter().enumerate().filter_map(note).collect()
}

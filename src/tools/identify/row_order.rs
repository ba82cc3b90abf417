//! Puts a log's rows in the order of time, and mends what loggers do to their clocks.

use std::collections::HashSet;

use crate::runtime::model::name;
use crate::tools::data::Problem;

/// A time that goes back by more than so many usual steps has started again, and is not just out of order.
const RESTART_STEPS: f64 = 5.0;
/// If more than this share of the rows repeat the time before, the clock is coarser than the rows.
const MAX_REPEATED: f64 = 0.55;

/// One row of a log. The input or the output is NaN where the row has none.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    /// The row's time in seconds.
    pub time: f64,
    /// The row's input.
    pub input: f64,
    /// The row's output.
    pub output: f64,
    /// The row's line in the file.
    pub line: usize,
}

/// The middle one of some values, if there are any.
pub fn median(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let mut values = Vec::from_iter(values);
    let middle = values.len() / 2;
    (!values.is_empty()).then(|| *values.select_nth_unstable_by(middle, f64::total_cmp).1)
}

fn steps(rows: &[Sample]) -> impl Iterator<Item = f64> + Clone {
    rows.windows(2).map(|pair| pair[1].time - pair[0].time)
}

/// The usual time between rows that are not at one time.
pub fn usual_step(rows: &[Sample]) -> Option<f64> {
    median(steps(rows).map(f64::abs).filter(|&step| step > 0.0))
}

/// The rows in the order of time. Where the time, which is called `time`, starts again, only one run of them is kept.
pub fn in_order(mut rows: Vec<Sample>, time: &str, notes: &mut Vec<Problem>) -> Result<Vec<Sample>, Problem> {
    let unusable =
        |fault: &str| Problem::whole(format!("{time} {fault}, so it is not the time; choose another column"));
    let step = usual_step(&rows).ok_or_else(|| unusable("never changes"))?;
    let [rising, falling] = [1.0, -1.0].map(|sign| steps(&rows).filter(|own| sign * own > 0.0).count());
    if 4 * rising.min(falling) > rising.max(falling) {
        return Err(unusable("goes up and down"));
    } else if falling > rising {
        rows.reverse();
    }
    let leap = RESTART_STEPS * step;
    let is_stray = |near: &[Sample]| {
        let [before, own, after] = [0, 1, 2].map(|at| near[at].time);
        before <= after && (own < before - leap || own > after + leap)
    };
    let strays: Vec<usize> = rows.windows(3).filter(|near| is_stray(near)).map(|near| near[1].line).collect();
    if let Some(&line) = strays.first() {
        let count = name::count(strays.len(), "such row");
        notes.push(Problem::at(line, format!("{time} is far from that of the rows around it; {count} left out")));
        let strays = HashSet::<usize>::from_iter(strays);
        rows.retain(|row| !strays.contains(&row.line));
    }
    let runs: Vec<&[Sample]> = rows.chunk_by(|a, b| b.time >= a.time - leap).collect();
    let has_move = |run: &[Sample]| {
        let mut inputs = run.iter().map(|row| row.input).filter(|input| !input.is_nan());
        inputs.next().is_some_and(|first| inputs.any(|input| input != first))
    };
    let mut kept = runs.iter().max_by_key(|run| (has_move(run), run.len())).map_or(Vec::new(), |run| run.to_vec());
    if let ([_, second, ..], [first, .., last]) = (&runs[..], &kept[..]) {
        let (first, last) = (first.line.min(last.line), first.line.max(last.line));
        let message = format!("{time} starts again here, so only the rows on lines {first} to {last} are fitted");
        notes.push(Problem::at(second[0].line, message));
    }
    kept.sort_by(|a, b| a.time.total_cmp(&b.time));
    if steps(&kept).filter(|&own| own == 0.0).count() as f64 > MAX_REPEATED * kept.len() as f64 {
        notes.push(Problem::whole(format!("several rows share each {time}, and are taken to be evenly spaced")));
        spread(&mut kept, step);
    }
    Ok(kept)
}

/// Spaces the rows of each time evenly over the clock's `tick`. The log began during the first tick and ended during
/// the last, so those have the usual spacing.
fn spread(rows: &mut [Sample], tick: f64) {
    let mut groups: Vec<&mut [Sample]> = rows.chunk_by_mut(|a, b| a.time == b.time).collect();
    let (usual, last) = (median(groups.iter().map(|group| group.len() as f64)).unwrap_or(1.0), groups.len() - 1);
    for (index, group) in groups.iter_mut().enumerate() {
        let count = group.len() as f64;
        let places = if index == 0 || index == last { count.max(usual) } else { count };
        let skipped = if index == 0 { places - count } else { 0.0 };
        group.iter_mut().enumerate().for_each(|(at, row)| row.time += tick * (skipped + at as f64) / places);
    }
    rows.sort_by(|a, b| a.time.total_cmp(&b.time));
}

//! How long a plant takes to fit to a log, from the file's bytes to the model.

pub mod support;

use fuzzyforge::internal::data::{Log, ReadOptions};
use fuzzyforge::internal::identify::{Fit, LogColumns, ModelKind};
use fuzzyforge::internal::progress::Progress;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use support::{Target, best_of, heading, time_ratio};

const RUNS: usize = 3;

/// The input in a row, as a share of the way through the log, given a random number from 0 to 1.
type Input = fn(f64, f64) -> f64;

fn main() {
    let step: Input = |share, _| if share < 0.1 { 20.0 } else { 60.0 };
    let restless: Input = |share, random| 40.0 + 20.0 * (share * 90.0).sin().signum() + random;
    heading("A fit to 10,000 rows with its columns guessed, against one second");
    for (caption, input, jitter) in
        [("A step, in even rows", step, 0.0), ("A new input in each of uneven rows", restless, 0.4)]
    {
        time_ratio(caption, [seconds_to_fit(10_000, input, jitter), 1.0], Target::AtMost(1.0));
    }
    heading("A fit to 200,000 rows against one to 20,000");
    time_ratio(
        "A step, in even rows",
        [200_000, 20_000].map(|rows| seconds_to_fit(rows, step, 0.0)),
        Target::AtMost(15.0),
    );
}

/// The time to fit a plant with two lags and a dead time, whose rows may come early or late by `jitter` of a step.
fn seconds_to_fit(rows: usize, input: Input, jitter: f64) -> f64 {
    let (mut random, mut text) = (Pcg64::seed_from_u64(1), "Time,Heater,Temperature\n".to_owned());
    let (mut time, mut lags, scale) = (0.0, [input(0.0, 0.5); 2], rows as f64 / 1000.0);
    let inputs: Vec<f64> = (0..rows).map(|row| input(row as f64 / rows as f64, random.random())).collect();
    for (row, own) in inputs.iter().enumerate() {
        text += &format!("{time:.3},{own:.2},{:.2}\n", 2.5 * lags[1] + random.random_range(-0.5..0.5));
        let step = 1.0 + jitter * random.random_range(-1.0..1.0);
        lags[0] += (inputs[row.saturating_sub(rows / 200)] - lags[0]) * step / (30.0 * scale);
        lags[1] += (lags[0] - lags[1]) * step / (12.0 * scale);
        time += step;
    }
    best_of(RUNS, || {
        let log = Log::read(text.as_bytes(), &[], &ReadOptions::default()).unwrap();
        let model = Fit::of(&log, LogColumns::guess(&log).unwrap(), None, &Progress::default()).unwrap().model;
        assert!(model.kind == ModelKind::SecondOrder && (model.gain - 2.5).abs() < 0.1, "{model:?}");
    })
}

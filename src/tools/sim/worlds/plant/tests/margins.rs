//! Margins that are found by running a loop, against those of its frequency response.

use std::f64::consts::PI;

use nalgebra::{Complex, ComplexField};
use rand::RngExt;

use super::{plant, setup};
use crate::runtime::model::System;
use crate::runtime::project::Chain;
use crate::tools::progress::Progress;
use crate::tools::sim::margins::{self, Margins, NoMargins};
use crate::tools::sim::{Setup, stream};

/// A PID on `gain·exp(−delay·s)` over two different poles, of which the first may be 0 and the second absent.
#[derive(Debug)]
struct LinearLoop {
    step: f64,
    gain: f64,
    poles: (f64, Option<f64>),
    delay: f64,
    pid: [f64; 3],
    target: f64,
}

impl LinearLoop {
    fn seeded(seed: u64) -> Self {
        let mut random = stream(seed, 0);
        let mut between = |low: f64, high: f64| low * (high / low).powf(random.random());
        let (lag, target) = (between(1e-3, 1e4), between(1e-3, 1e4));
        let gain = between(1e-3, 1e3) * if seed.is_multiple_of(2) { 1.0 } else { -1.0 } / lag;
        let delay = lag * between(0.1, if seed.is_multiple_of(3) { 1.0 } else { 4.0 });
        let second = (seed % 4 >= 2).then(|| 1.0 / (lag * between(0.05, 0.5)));
        let poles = (if seed.is_multiple_of(3) { 0.0 } else { 1.0 / lag }, second);
        let slowness = (delay + second.map_or(0.0, f64::recip)) * between(2.0, 4.0);
        let (kp, reset) = (1.0 / (gain * slowness), (4.0 * slowness).min(1.0 / poles.0));
        let kd = if seed % 5 < 2 { 0.0 } else { kp * delay.min(lag) * between(0.1, 0.4) };
        Self { step: delay / between(1.2, 8.0), gain, poles, delay, pid: [kp, kp / reset, kd], target }
    }

    fn setup(&self) -> Setup {
        let Self { step, gain, poles: (first, second), delay, pid: [kp, ki, kd], target } = *self;
        let denominator = second.map_or(vec![1.0, first], |pole| vec![1.0 / pole, 1.0 + first / pole, first]);
        let keys = format!(
            r#""Step": {step}, "Duration": {}, "Signals": {{ "E": "{target} - Y" }},
            "TransferFunctions": {{ "Y": {{ "Input": "U", "Numerator": [{gain}], "Denominator": {denominator:?}, "Delay": {delay} }} }},
            "Baseline": {{ "U": "({kp}) * E + ({ki}) * integral(E) - ({kd}) * rate(Y)" }},
            "Track": {{ "Actual": "Y", "Target": {target}, "Effort": "U" }}"#,
            40.0 * delay
        );
        setup(plant(&keys), &[])
    }

    /// The sampled loop's gain at `angle` radians to a sample, by the modified z-transform of each partial fraction.
    fn response(&self, angle: f64, added: f64) -> Complex<f64> {
        let (h, z, [kp, ki, kd]) = (self.step, Complex::new(0.0, angle).exp(), self.pid);
        let samples = (self.delay + added) / h;
        let late = samples.fract() * h;
        let lag = |pole: f64| {
            let held = |time: f64| if pole == 0.0 { time } else { (1.0 - (-pole * time).exp()) / pole };
            (held(h - late) + (held(h) - held(h - late)) / z) / (z - (-pole * h).exp())
        };
        let (first, second) = self.poles;
        let plant = second.map_or(lag(first), |second| (lag(first) - lag(second)) * second / (second - first));
        let controller = kp + ki * h / (z - 1.0) + kd * (1.0 - 1.0 / z) / h;
        controller * plant * self.gain * Complex::new(0.0, -angle * samples.floor()).exp()
    }

    /// The least factor that takes the response through −1, among the crossings that are inside the unit circle.
    fn gain_margin(&self) -> f64 {
        let points: Vec<_> = (1..=4001).map(|index| self.response(PI * f64::from(index) / 4000.5, 0.0)).collect();
        let crossings = points.windows(2).filter(|pair| pair[0].im * pair[1].im <= 0.0);
        let real = crossings.map(|it| it[0].re + (it[1].re - it[0].re) * it[0].im / (it[0].im - it[1].im));
        real.filter(|real| (-1.0..0.0).contains(real)).map(|real| -1.0 / real).fold(f64::INFINITY, f64::min)
    }

    /// The added delay that uses up the phase at the crossover. That moves a little with the delay's fraction.
    fn delay_margin(&self) -> f64 {
        (0..30).fold(0.0, |added, _| {
            let (mut low, mut high) = (1e-5, 1e-5);
            while self.response(high, added).modulus() > 1.0 {
                (low, high) = (high, 1.2 * high);
            }
            for _ in 0..30 {
                let middle = f64::midpoint(low, high);
                *(if self.response(middle, added).modulus() > 1.0 { &mut low } else { &mut high }) = middle;
            }
            added + (-self.response(low, added)).argument() / low * self.step
        })
    }
}

fn found(setup: &Setup) -> Result<Margins, NoMargins> {
    margins::of(setup, 1, &Progress::default()).unwrap()
}

#[track_caller]
fn assert_margins(setup: &Setup, exact: &LinearLoop) {
    let (found, wanted) = (found(setup), [exact.gain_margin(), exact.delay_margin()]);
    let is_near = |found: Option<f64>, wanted: f64| found.is_some_and(|found| (found / wanted - 1.0).abs() < 0.01);
    let agrees = found.is_ok_and(|it| is_near(it.gain, wanted[0]) && is_near(it.delay, wanted[1]));
    assert!(agrees, "{found:?} is not {wanted:?} for {exact:?}");
    assert!(found.is_ok_and(|it| it.caveat().is_none()), "{found:?} has a caveat, though {exact:?} is linear");
}

/// The loop that [`lag`] makes with [`PI_DRIVE`].
const DEAD_TIME: LinearLoop =
    LinearLoop { step: 0.5, gain: 2.0 / 3.0, poles: (1.0 / 3.0, None), delay: 0.74, pid: [1.2, 0.4, 0.0], target: 1.0 };
const PI_DRIVE: &str = r#""U": "1.2 * E + 0.4 * integral(E)""#;

/// The keys of a lag with a dead time, whose input is a formula.
fn lag(input: &str, signals: &str, baseline: &str) -> String {
    format!(
        r#""Step": 0.5, "Duration": 30, "Signals": {{ {signals} }}, "Baseline": {{ {baseline} }},
        "TransferFunctions": {{ "Y": {{ "Input": "{input}", "Numerator": [2], "Denominator": [3, 1], "Delay": 0.74 }} }},
        "Track": {{ "Actual": "Y", "Target": 1 }}"#
    )
}

fn of_lag(input: &str, signals: &str, baseline: &str) -> Setup {
    setup(plant(&lag(input, signals, baseline)), &[])
}

#[test]
fn margins_of_seeded_linear_loops_are_within_a_percent() {
    for seed in 0..60 {
        let exact = LinearLoop::seeded(seed);
        let setup = exact.setup();
        assert_margins(&setup, &exact);
        let keeps =
            |share: f64| margins::keeps_gain_margin(&setup, 1, share * exact.gain_margin(), &Progress::default());
        assert_eq!([0.5, 0.97, 1.03, 3.0].map(keeps), [true, true, false, false].map(Some), "{exact:?}");
    }
}

#[test]
fn a_fraction_of_a_sample_counts() {
    assert!((DEAD_TIME.gain_margin() - 2.281).abs() < 1e-3 && (DEAD_TIME.delay_margin() - 1.104).abs() < 1e-3);
    assert_margins(&of_lag("U", r#""E": "1 - Y""#, PI_DRIVE), &DEAD_TIME);
}

#[test]
fn noise_loads_waves_and_a_short_run_leave_the_margins_alone() {
    let signals = r#""E": "1 + sin(t) + 1000 * step(31) - Y + noise(0.1)""#;
    assert_margins(&of_lag("U + step(29.9)", signals, PI_DRIVE), &DEAD_TIME);
    let short = lag("U", r#""E": "1 - Y""#, PI_DRIVE).replace(r#""Duration": 30"#, r#""Duration": 1"#);
    assert_margins(&setup(plant(&short), &[]), &DEAD_TIME);
}

#[test]
fn a_controller_reads_its_own_drive_unaltered() {
    // A reset that follows the limited drive is the same PI while that is within its limits.
    let baseline = r#""Reset": "integral((Applied - Reset) / 3)", "U": "1.2 * E + Reset""#;
    assert_margins(&of_lag("Applied", r#""E": "1 - Y", "Applied": "clamp(U, 0, 0.6)""#, baseline), &DEAD_TIME);
}

#[test]
fn a_part_of_the_controller_among_the_signals_is_altered_too() {
    let signals = r#""E": "1 - Y", "Sum": "U + 0.4 * integral(E)""#;
    assert_margins(&of_lag("Sum", signals, r#""U": "1.2 * E""#), &DEAD_TIME);
}

#[test]
fn a_linear_fuzzy_controller_has_the_margins_of_its_pi() {
    let fll = "Engine: Line\nInputVariable: Mix\n range: -9 9\n term: Low Triangle -27 -9 9\n term: High Triangle -9 9 27\n\
        OutputVariable: U\n range: -9 9\n defuzzifier: WeightedAverage TakagiSugeno\n term: Down Constant -9\n \
        term: Up Constant 9\nRuleBlock: Rules\n rule: if Mix is Low then U is Down\n rule: if Mix is High then U is Up\n";
    let system = System::from_bytes(fll.as_bytes()).unwrap();
    let keys = lag("U", r#""E": "1 - Y", "Mix": "1.2 * E + 0.4 * integral(E)""#, "");
    assert_margins(&setup(plant(&keys), &[&Chain::new([("Line", system)], &[])]), &DEAD_TIME);
}

#[test]
fn a_plant_of_sampled_formulas_and_a_drive_that_moves_between_samples_have_margins() {
    let keys = |rest: &str| {
        let track = r#""Track": { "Actual": "Y", "Target": 1, "Effort": "Push" }"#;
        setup(
            plant(&format!(r#""Step": 1, "Duration": 60, "Baseline": {{ "U": "0.5 * (1 - Y)" }}, {rest}, {track}"#)),
            &[],
        )
    };
    // Y gains k·(1 − Y) / 2 in each sample, which overshoots for good from k = 4.
    let sampled = found(&keys(r#""Signals": { "Push": "U", "Y": "integral(Push)" }"#)).unwrap();
    let moving = r#""States": { "Y": { "Rate": "Push" } }, "Signals": { "Push": "U + 1e-9 * Y" }"#;
    let moving = found(&keys(moving)).unwrap();
    let exact = LinearLoop { step: 1.0, gain: 1.0, poles: (0.0, None), delay: 0.0, pid: [0.5, 0.0, 0.0], target: 1.0 };
    assert!([sampled, moving].iter().all(|it| (it.gain.unwrap() - 4.0).abs() < 0.04), "{sampled:?} {moving:?}");
    assert!((moving.delay.unwrap() / exact.delay_margin() - 1.0).abs() < 0.01, "{moving:?}");
}

#[test]
fn a_drift_away_limits_the_gain_as_a_swing_does() {
    // This feedback is positive, and its gain at rest is 0.4.
    let margins = found(&of_lag("U", "", r#""U": "0.3 + 0.2 * Y""#)).unwrap();
    assert!((margins.gain.unwrap() / 2.5 - 1.0).abs() < 0.02 && margins.delay.is_none(), "{margins:?}");
}

#[test]
fn a_loop_with_no_margins_says_why() {
    let why = |drive: &str| found(&of_lag("U", r#""E": "1 - Y""#, &format!(r#""U": "{drive}""#)));
    assert_eq!(why("4 * E + integral(E)"), Err(NoMargins::Unstable));
    assert_eq!(why("-0.1 * integral(E)"), Err(NoMargins::Unstable));
    assert_eq!(why("9 * Y"), Err(NoMargins::Unstable));
    assert_eq!(why("clamp(9 * E, 0, 1)"), Err(NoMargins::Unsettled));
    assert_eq!(why("t / 30 + 0.1 * integral(1)"), Err(NoMargins::Unsettled));
    assert_eq!(why("clamp(E + integral(E), 0, 0.4)"), Err(NoMargins::Open));
    assert_eq!(why("max(-Y, 0)"), Err(NoMargins::Open));
    assert_eq!(why("min(-Y, 0)"), Err(NoMargins::Open));
    assert_eq!(why("0.5"), Err(NoMargins::Open));
    assert_eq!(why("sqrt(E - 2)"), Err(NoMargins::Fails));
    assert_eq!(found(&setup(plant(r#""Step": 1, "Duration": 2"#), &[])), Err(NoMargins::Untracked));
}

#[test]
fn a_cancelled_search_gives_nothing() {
    let progress = Progress::default();
    progress.cancel();
    assert_eq!(margins::of(&of_lag("U", r#""E": "1 - Y""#, PI_DRIVE), 1, &progress), None);
}

#[test]
fn a_small_step_overshoots_as_the_linear_loop_does_however_the_target_is_written() {
    // The loop has a damping ratio of 0.5, and its drive is at a limit for all but the end of its own step.
    let exact = 100.0 * (-PI / 3f64.sqrt()).exp();
    let looped = |target: &str, delay: &str| {
        let keys = format!(
            r#""Step": 0.002, "Duration": 30, "Parameters": {{ "Goal": 9 }}, "Signals": {{ "Later": "Goal * step(1)" }},
            "TransferFunctions": {{ "Y": {{ "Input": "U", "Numerator": [1], "Denominator": [1, 1, 0], "Delay": "{delay}" }} }},
            "Baseline": {{ "U": "clamp({target} - Y + noise(0.01), -1, 1)" }},
            "Track": {{ "Actual": "Y", "Target": "{target}", "Effort": "U" }}"#
        );
        setup(plant(&keys), &[])
    };
    let overshoot = |setup: &Setup| margins::overshoots(setup, 1, [0.05], &Progress::default()).unwrap().unwrap()[0];
    for setup in ["Goal", "Later"].map(|target| looped(target, "0")) {
        assert!((overshoot(&setup) - exact).abs() < 0.3, "{}", overshoot(&setup));
        assert!(super::measure(&super::record(&setup, 1), "overshoot") < Some(5.0));
    }
    // A target that a dead time depends on cannot be moved, and the loop still has its margins.
    assert!(margins::of(&looped("Goal", "Goal / 100"), 1, &Progress::default()).unwrap().is_ok());
}

#[test]
fn a_controller_that_is_steeper_away_from_its_zero_has_a_caveat_on_its_gain_margin() {
    let with_drive = |drive: &str| found(&of_lag("U", r#""E": "1 - Y""#, &format!(r#""U": "{drive}""#))).unwrap();
    assert_eq!(with_drive("0.5 * E + 0.15 * integral(E)").whole_run_gain, None);
    // Further out the slope is 1.5, which a gain of 2.2 or so makes unstable.
    let steep = with_drive("1.5 * E - clamp(E, -0.02, 0.02) + 0.15 * integral(E)");
    assert!(steep.gain > Some(4.0) && steep.whole_run_gain.is_some_and(|it| (1.6..2.4).contains(&it)), "{steep:?}");
}

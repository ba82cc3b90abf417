//! The measures of steps and loads, on responses that are known in closed form.

use super::{measure, plant, run};

/// A run whose controlled value is a formula of the time and of two lags of 1 s: `Step` from 0, and `Load` from 10.
fn response(actual: &str, target: &str) -> crate::tools::sim::Timeline {
    run(&format!(
        r#""Step": 0.01, "Duration": 30, "Parameters": {{ "Size": 0 }}, "Baseline": {{ "U": 0 }},
        "TransferFunctions": {{
            "Rise": {{ "Input": 1, "Numerator": [1], "Denominator": [1, 1] }},
            "Bump": {{ "Input": "step(10)", "Numerator": [1, 0], "Denominator": [1, 1] }},
            "Wrong": {{ "Input": 1, "Numerator": [-1, 1], "Denominator": [1, 2, 1] }} }},
        "Track": {{ "Actual": "U + {actual}", "Target": "{target}", "Effort": "abs(t - 10)" }}"#
    ))
}

#[track_caller]
fn assert_near(found: Option<f64>, wanted: f64, tolerance: f64) {
    assert!(found.is_some_and(|found| (found - wanted).abs() <= tolerance), "{found:?} is not {wanted}");
}

#[test]
fn a_load_ends_the_step_figures_and_has_its_own() {
    let run = response("Rise + 0.5 * Bump", "1");
    assert_eq!(measure(&run, "overshoot"), Some(0.0));
    assert_near(measure(&run, "settling_time"), 50f64.ln(), 0.011);
    assert_near(measure(&run, "load_deviation"), 0.5, 1e-3);
    assert_near(measure(&run, "recovery_time"), 20f64.ln(), 0.011);
    assert_near(measure(&run, "drive_travel"), 30.0, 1e-9);
}

#[test]
fn noise_that_is_wider_than_the_band_does_not_lengthen_the_recovery() {
    let run = response("Rise + 0.5 * Bump + noise(0.05)", "1");
    assert_near(measure(&run, "recovery_time"), 20f64.ln(), 0.011);
    assert!(measure(&run, "load_deviation") > Some(0.51), "the deviation is still that of the run itself");
}

#[test]
fn a_load_that_stays_is_never_recovered_from() {
    let run = response("Rise - 0.2 * (t >= 10)", "1");
    assert_near(measure(&run, "settling_time"), 50f64.ln(), 0.011);
    assert_near(measure(&run, "load_deviation"), 0.2, 1e-3);
    assert_eq!(measure(&run, "recovery_time"), None);
}

#[test]
fn a_gust_is_one_load_and_a_step_of_the_target_ends_it() {
    let run = response("1 + 0.3 * (step(10) - step(12))", "1 + step(20)");
    assert_near(measure(&run, "load_deviation"), 0.3, 1e-9);
    assert_near(measure(&run, "recovery_time"), 2.0, 1e-9);
}

#[test]
fn a_load_of_size_0_does_not_end_the_step_figures() {
    let run = response("Rise + Size * step(1)", "1");
    assert_near(measure(&run, "settling_time"), 50f64.ln(), 0.011);
    assert_eq!(measure(&run, "load_deviation"), None);
}

#[test]
fn a_load_on_the_way_leaves_the_overshoot_unknown() {
    let run = response("Rise + 0.5 * step(1)", "1");
    assert_eq!((measure(&run, "overshoot"), run.summary().has_arrived), (None, true));
}

#[test]
fn the_undershoot_is_how_far_the_response_goes_the_wrong_way() {
    // The response is 1 − (1 + 2t)·exp(−t), which is least at t = 0.5.
    let run = response("Wrong", "1");
    assert_near(measure(&run, "undershoot"), 100.0 * (2.0 * (-0.5f64).exp() - 1.0), 1e-6);
    assert!(run.setup().spec().measures.iter().all(|it| it.key != "load_deviation"));
}

#[test]
fn only_feedback_that_could_be_a_pid_is_called_one() {
    let name = |baseline: &str| {
        let keys = format!(
            r#""Step": 1, "Duration": 9, "States": {{ "Y": {{ "Rate": "U - Y" }} }}, "Signals": {{ "E": "1 - Y" }},
            "Baseline": {{ "U": "{baseline}" }}"#
        );
        plant(&keys).into_constants().world().baseline_name()
    };
    assert_eq!(name("clamp(2 * E + integral(E * (U < 1)) - rate(lowpass(Y, 1)), 0, 1)"), "PID");
    assert_eq!([name("sign(E)"), name("E > 0"), name("0.5")], ["Baseline"; 3]);
}

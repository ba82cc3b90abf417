//! Responses against their closed forms.

use super::*;
use crate::runtime::model::Range;
use crate::tools::sim::worlds::plant::compile::{Purpose, compile};

/// The largest error in a signal, as a share of its swing.
fn error(keys: &str, name: &str, exact: impl Fn(f64) -> f64) -> f64 {
    let recording = run(keys);
    let wanted: Vec<f64> = recording.channel(0).map(exact).collect();
    let swing = Range::spanning(wanted.iter().copied()).unwrap().span();
    values(&recording, name).iter().zip(wanted).map(|(got, want)| (got - want).abs() / swing).fold(0.0, f64::max)
}

/// Holds a transfer function's step response to `exact`, by the exact step and by the solver. A
/// bounded state anywhere in a plant is enough to bring the solver in.
fn check_step_response(times: &str, function: &str, exact: impl Fn(f64) -> f64) {
    let block = format!(r#"{times}, "TransferFunctions": {{ "Y": {{ "Input": "1", {function} }} }}"#);
    let bounded = format!(r#"{block}, "States": {{ "Idle": {{ "Rate": 0, "Min": -1 }} }}"#);
    for (keys, is_linear, limit) in [(&block, true, 1e-9), (&bounded, false, 1e-5)] {
        let program =
            compile(&plant(keys), &[], &[], 1, Purpose::Response { has_load: false, times_recovery: false }).unwrap();
        assert_eq!(program.linear.is_some(), is_linear);
        let error = error(keys, "Y", &exact);
        assert!(error < limit, "{keys}: {error}");
    }
}

const TEN_SECONDS: &str = r#""Step": 0.1, "Duration": 10"#;

#[test]
fn first_order() {
    check_step_response(TEN_SECONDS, r#""Numerator": [3], "Denominator": [2, 1]"#, |t| 3.0 * (1.0 - (-t / 2.0).exp()));
}

#[test]
fn second_order() {
    check_step_response(TEN_SECONDS, r#""Numerator": [1], "Denominator": [1, 2, 1]"#, |t| 1.0 - (1.0 + t) * (-t).exp());
    check_step_response(TEN_SECONDS, r#""Numerator": [26], "Denominator": [1, 2, 26]"#, |t| {
        1.0 - (-t).exp() * ((5.0 * t).cos() + (5.0 * t).sin() / 5.0)
    });
    check_step_response(TEN_SECONDS, r#""Numerator": [0, -1, 1], "Denominator": [0, 1, 2, 1]"#, |t| {
        1.0 - (1.0 + 2.0 * t) * (-t).exp()
    });
    check_step_response(TEN_SECONDS, r#""Numerator": [1], "Denominator": [1, 0, 0]"#, |t| t * t / 2.0);
}

#[test]
fn a_pole_far_faster_than_the_step() {
    for pole in [1e2, 1e4, 1e7, 1e12] {
        let function = format!(r#""Numerator": [{pole}], "Denominator": [1, {}, {pole}]"#, pole + 1.0);
        check_step_response(TEN_SECONDS, &function, |t| 1.0 - (pole * (-t).exp() - (-pole * t).exp()) / (pole - 1.0));
    }
}

#[test]
fn ringing_far_faster_than_the_step() {
    let function = r#""Numerator": [250001], "Denominator": [1, 2, 250001]"#;
    check_step_response(r#""Step": 0.1, "Duration": 2"#, function, |t| {
        1.0 - (-t).exp() * ((500.0 * t).cos() + (500.0 * t).sin() / 500.0)
    });
}

#[test]
fn a_slow_plant_of_high_order() {
    let function = r#""Numerator": [1], "Denominator": [1e15, 5e12, 1e10, 1e7, 5e3, 1]"#;
    check_step_response(r#""Step": 500, "Duration": 20000"#, function, |t| {
        let x = t / 1000.0;
        1.0 - (-x).exp() * (1.0 + x + x.powi(2) / 2.0 + x.powi(3) / 6.0 + x.powi(4) / 24.0)
    });
}

/// The step response of a lag of 2 that begins at `start`.
fn lag_from(start: f64) -> impl Fn(f64) -> f64 {
    move |t| 1.0 - (-(t - start).max(0.0) / 2.0).exp()
}

const DELAYS: [f64; 7] = [0.0, 1e-5, 0.004, 0.03, 0.1, 1.46, 1.5];

#[test]
fn a_delay_of_a_held_value_is_exact() {
    for delay in DELAYS {
        let function = format!(r#""Numerator": [1], "Denominator": [2, 1], "Delay": {delay}"#);
        check_step_response(TEN_SECONDS, &function, lag_from(delay));
        for (input, start) in [("delay(step(1), D)", 1.0 + delay), ("delay(2 * delay(0.5, 0.27), D)", 0.27 + delay)] {
            let keys = format!(
                r#"{TEN_SECONDS}, "Parameters": {{ "D": {delay} }}, "States": {{ "Y": {{ "Rate": "({input} - Y) / 2" }} }}"#
            );
            assert!(error(&keys, "Y", lag_from(start)) < 1e-9, "{keys}");
        }
    }
}

#[test]
fn a_delay_of_a_moving_value_is_exact() {
    for delay in DELAYS {
        let with = |rest: &str| {
            format!(
                r#""Step": 0.1, "Duration": 3, "Parameters": {{ "D": {delay} }},
                "States": {{ "X": {{ "Rate": "(1 - X) / 2" }}, "Fast": {{ "Rate": "200 * (1 - Fast)" }} }}, {rest}"#
            )
        };
        assert!(error(&with(r#""Signals": { "Y": "delay(X, D)" }"#), "Y", lag_from(delay)) < 1e-9, "{delay}");
        let twice = with(r#""Signals": { "Y": "delay(delay(X, D), 0.27)" }"#);
        assert!(error(&twice, "Y", lag_from(delay + 0.27)) < 1e-5, "{delay}");

        let after = |input: &str| {
            with(&format!(
                r#""TransferFunctions": {{ "Y": {{ "Input": "{input}", "Numerator": [1], "Denominator": [1, 0], "Delay": "D" }} }}"#
            ))
        };
        let since = |t: f64| (t - delay).max(0.0);
        let errors = [
            error(&after("X"), "Y", |t| since(t) - 2.0 * lag_from(delay)(t)),
            error(&after("Fast"), "Y", |t| since(t) - (1.0 - (-200.0 * since(t)).exp()) / 200.0),
            error(&after("t > 0.333"), "Y", |t| (since(t) - 0.333).max(0.0)),
        ];
        // A moving value cannot be followed more closely than about a thousandth of a step.
        let limit = if delay == 1e-5 { 1e-4 } else { 1e-5 };
        assert!(errors.iter().all(|&error| error < limit), "{delay}: {errors:?}");
    }
}

#[test]
fn a_state_that_reads_its_own_past_follows_the_method_of_steps() {
    for delay in [0.04, 0.37, 0.5] {
        let keys = format!(
            r#""Step": 0.1, "Duration": 3, "States": {{ "X": {{ "Start": 1, "Rate": "-delay(X, {delay})" }} }}"#
        );
        let term =
            |t: f64, k: u32| (1..=k).map(|j| -(t - f64::from(k) * delay).max(0.0) / f64::from(j)).product::<f64>();
        assert!(error(&keys, "X", |t| (0..80).map(|k| term(t, k)).sum()) < 1e-5, "{delay}");
    }
}

#[test]
fn a_sampled_loop_with_a_dead_time_follows_its_difference_equation() {
    let recording = run(r#""Step": 2, "Duration": 120, "Baseline": { "U": "0.7 * (70 - Y)" },
        "TransferFunctions": { "Y": { "Input": "U", "Numerator": [2.5], "Denominator": [60, 1], "Delay": 8.6 } }"#);
    let (y, u) = (values(&recording, "Y"), values(&recording, "U"));
    let after = |y: f64, u: f64, time: f64| 2.5 * u + (y - 2.5 * u) * (-time / 60.0).exp();
    for k in 5..60 {
        assert!((after(after(y[k], u[k - 5], 0.6), u[k - 4], 1.4) - y[k + 1]).abs() < 1e-9, "{k}");
    }
}

#[test]
fn a_transfer_function_may_pass_its_input_straight_through() {
    check_step_response(TEN_SECONDS, r#""Numerator": [3, 1], "Denominator": [1, 1]"#, |t| 1.0 + 2.0 * (-t).exp());
    check_step_response(TEN_SECONDS, r#""Numerator": [2, 0, 0], "Denominator": [2, 0, 8], "Delay": 0.25"#, |t| {
        if t < 0.25 { 0.0 } else { (2.0 * (t - 0.25)).cos() }
    });
    check_step_response(TEN_SECONDS, r#""Numerator": [3], "Denominator": [2], "Delay": 0.25"#, |t| {
        1.5 * f64::from(t > 0.25)
    });
    let behind_a_lag = format!(
        r#"{TEN_SECONDS}, "TransferFunctions": {{ "Lead": {{ "Input": "1 - Y", "Numerator": [2, 1], "Denominator": [1, 1] }},
        "Y": {{ "Input": "Lead", "Numerator": [1, 1], "Denominator": [4, 2, 0] }} }}"#
    );
    assert!(error(&behind_a_lag, "Y", lag_from(0.0)) < 1e-9);
}

#[test]
fn nonlinear_plants() {
    let check = |state: &str, exact: &dyn Fn(f64) -> f64| {
        let error = error(&format!(r#"{TEN_SECONDS}, "States": {{ "X": {{ {state} }} }}"#), "X", exact);
        assert!(error < 1e-5, "{state}: {error}");
    };
    check(r#""Start": 0.01, "Rate": "3 * X * (1 - X)""#, &|t| 1.0 / (1.0 + 99.0 * (-3.0 * t).exp()));
    check(r#""Rate": "cos(40 * t)""#, &|t| (40.0 * t).sin() / 40.0);
    // A small swing on a large value.
    check(r#""Start": 1e6, "Rate": "-(X - 1e6 - 1)^3""#, &|t| 1e6 + 1.0 - 1.0 / (1.0 + 2.0 * t).sqrt());
    // Prothero and Robinson's stiff test, made nonlinear.
    check(r#""Rate": "cos(t) - 1e7 * (X - sin(t)) * (1 + X^2)""#, &f64::sin);
    // A diode that starts at rest, and whose rate overflows in the first trial step.
    check(r#""Rate": "exp(500 * (20 * t - X)) - 1""#, &|t| {
        20.0 * t + ((1.0 + 20.0 * (-10_500.0 * t).exp()) / 21.0).ln() / 500.0
    });
    // A tank that runs dry, and stays so.
    check(r#""Start": 4, "Rate": "-sqrt(X)", "Min": 0"#, &|t| (2.0 - t / 2.0).max(0.0).powi(2));
    check(r#""Start": 4, "Rate": "-sqrt(X * (X > 0))""#, &|t| (2.0 - t / 2.0).max(0.0).powi(2));
    // Switches between samples.
    check(r#""Rate": "(t > 1.013) * (t <= 1.027)""#, &|t| (t - 1.013).clamp(0.0, 0.014));
    check(r#""Rate": "2.5 - t", "Max": 2"#, &|t| {
        if t < 1.0 { 2.5 * t - t * t / 2.0 } else { 2.0 - (t - 2.5).max(0.0).powi(2) / 2.0 }
    });
}

#[test]
fn robertsons_reactions_keep_their_known_course() {
    let recording = run(r#""Step": 1, "Duration": 40, "States": {
        "A": { "Start": 1, "Rate": "-0.04 * A + 1e4 * B * C" },
        "B": { "Rate": "0.04 * A - 1e4 * B * C - 3e7 * B^2" },
        "C": { "Rate": "3e7 * B^2" } }"#);
    for (name, known) in [("A", 0.715_827_07), ("B", 9.185_535e-6), ("C", 0.284_163_75)] {
        let got = values(&recording, name)[40];
        assert!((got / known - 1.0).abs() < 1e-5, "{name} is {got}");
    }
}

#[test]
fn pulses_far_shorter_than_the_step_are_all_counted() {
    for (wave, duty) in [("t * 50 % 1 < 0.3", 0.3), ("sin(200 * pi * t) > 0", 0.5), ("t * 20 % 1 < 0.05", 0.05)] {
        let keys = format!(r#""Step": 0.1, "Duration": 1, "States": {{ "X": {{ "Rate": "{wave}" }} }}"#);
        assert!(error(&keys, "X", |t| duty * t) < 1e-4, "{wave}");
    }
}

#[test]
fn a_relay_holds_a_moving_target() {
    let keys = format!(r#"{TEN_SECONDS}, "States": {{ "X": {{ "Start": -1, "Rate": "2 * sign(t^2 / 8 - X)" }} }}"#);
    let caught = 8.0 - 56f64.sqrt();
    let exact = |t: f64| {
        if t < caught {
            2.0 * t - 1.0
        } else if t < 8.0 {
            t * t / 8.0
        } else {
            2.0 * t - 8.0
        }
    };
    assert!(error(&keys, "X", exact) < 1e-5);
}

#[test]
fn dry_friction_stops_a_mass_and_holds_it_until_the_force_is_enough() {
    let keys = r#""Step": 0.02, "Duration": 60, "States": {
        "X": { "Rate": "V" }, "V": { "Start": 1, "Rate": "0.5 - 3 * step(59) - 1.5 * sign(V)" } }"#;
    assert!(error(keys, "V", |t| (1.0 - t).max(0.0) - (t - 59.0).max(0.0)) < 1e-5);
    assert!(error(keys, "X", |t| t.min(1.0) - (t.min(1.0).powi(2) + (t - 59.0).max(0.0).powi(2)) / 2.0) < 1e-5);
}

#[test]
fn the_baseline_is_held_between_samples_and_a_signal_is_not() {
    let with = |section: &str| {
        format!(r#"{TEN_SECONDS}, "States": {{ "X": {{ "Start": 1, "Rate": "U" }} }}, "{section}": {{ "U": "-X" }}"#)
    };
    assert!(error(&with("Signals"), "X", |t| (-t).exp()) < 1e-9);
    assert!(error(&with("Baseline"), "X", |t| 0.9f64.powf(t * 10.0)) < 1e-9);
}

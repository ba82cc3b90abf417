//! What is said of a plant that cannot run.

use proptest::prelude::*;

use super::*;
use crate::runtime::testing;
use crate::tools::presets;

fn faults(keys: &str, chains: &[&Chain]) -> Vec<String> {
    let times = if keys.contains("Duration") { "" } else { r#""Step": 0.1, "Duration": 10,"# };
    let recording = record(&setup(plant(&format!("{times} {keys}")), chains), 1);
    assert!(recording.summary().values.iter().all(Option::is_none), "{keys}");
    recording.summary().outcome.faults().iter().map(ToString::to_string).collect()
}

#[test]
fn each_fault_names_its_place_and_its_cause() {
    let block = |function: &str| format!(r#""TransferFunctions": {{ "Y": {{ "Input": "1", {function} }} }}"#);
    let state = |keys: &str| format!(r#""States": {{ "X": {{ {keys} }} }}, "Track": {{ "Actual": "X", "Target": 0 }}"#);
    for (keys, wanted) in [
        (
            r#""Signals": { "Error": "1", "A": "2 * Eror" }"#,
            r#"Plant.Signals.A: there is no name "Eror"; did you mean "Error"?"#,
        ),
        (
            r#""Signals": { "A": "integal(1)" }"#,
            r#"Plant.Signals.A: at character 1: there is no function "integal"; did you mean "integral"?"#,
        ),
        (r#""Signals": { "A": "integral(1, 2)" }"#, "integral takes 1 argument or 3 arguments"),
        (r#""Signals": { "A": "0 < t < 1" }"#, "comparisons do not chain"),
        (
            r#""Parameters": { "m": 1, "M": 2 }"#,
            "Plant.Parameters.M: M clashes with the parameter m, since names ignore case",
        ),
        (r#""Signals": { "T": "1" }"#, "Plant.Signals.T: T clashes with the time t"),
        (
            r#""Signals": { "Z": "A", "A": "B + 1", "B": "rate(C)", "C": "delay(A, 0)" }"#,
            "algebraic loop, in which each needs the next: A → B → C → A;",
        ),
        (r#""Signals": { "A": "delay(1, t)" }"#, "Plant.Signals.A: a delay must be 0 or more"),
        (r#""Signals": { "A": "1", "B": "clamp(t, 2, 1)" }"#, "Plant.Signals.B: the low bound is above"),
        (r#""Signals": { "A": "uniform(0, t)" }"#, "uniform draws once"),
        (
            &block(r#""Numerator": [1, 1, 1], "Denominator": [0, 1, 2]"#),
            "Plant.TransferFunctions.Y: it is not proper: the numerator's degree (2)",
        ),
        (
            r#""TransferFunctions": { "Y": { "Input": "1 - Y", "Numerator": [1, 1], "Denominator": [1, 2] } }"#,
            "Y → Y, and Y passes its input straight through",
        ),
        (r#""Signals": { "A": "1 - delay(A, 1e-8)" }"#, "the delays carry more changes than the solver's limit"),
        (&block(r#""Numerator": [1], "Denominator": []"#), "the denominator is 0"),
        (&block(r#""Numerator": ["t"], "Denominator": [1, 1]"#), "Y.Numerator: this must not change during a run"),
        (&block(r#""Numerator": [1], "Denominator": [1, 1], "Delay": -1"#), "Y.Delay: a delay must be 0 or more"),
        (&state(r#""Rate": 1, "Start": "t""#), "Plant.States.X.Start: this must not change"),
        (&state(r#""Rate": 1, "Min": 2, "Max": 1"#), "Min must not be above Max"),
        (&state(r#""Start": 0.8, "Rate": "X^2""#), "Plant.States.X: at t = 1.25, X blows up"),
        (
            r#""States": { "X": { "Start": 0.8, "Rate": "X^2" }, "Fast": { "Rate": "1e9 * (cos(t) - Fast)" } }"#,
            "at t = 1.25, X blows up",
        ),
        (&state(r#""Start": 1, "Rate": "20 * X""#), "Plant.States.X: at t = 3.5, X blows up"),
        (&state(r#""Start": 1, "Rate": "1e6 * X""#), "X blows up"),
        (
            &state(r#""Start": 4, "Rate": "-1 - 0 * sqrt(X)""#),
            "Plant.States.X.Rate: at t = 4, the rate of X has no finite value",
        ),
        (r#""Signals": { "B": "2 * A", "A": "1 / (t - 2)" }"#, "Plant.Signals.A: at t = 2, A has no finite value"),
        (r#""Signals": { "A": "1 + 1e9 * delay(A, 0.1)" }"#, "at t = 1.2, A blows up"),
        (r#""Step": 0, "Duration": 1"#, "Plant.Step: the step must be above 0"),
        (r#""Step": 1e-9, "Duration": 1e9"#, "Plant.Duration: this is 1e18 steps, and the limit is 1000000"),
        (r#""Step": 1, "Duration": 1000001"#, "this is 1000001 steps, and the limit is 1000000"),
        (r#""Signals": { "A": "delay(1, 1e300)" }"#, "the delays come to more than the limit"),
    ] {
        let said = faults(keys, &[]);
        assert!(said.len() == 1 && said[0].contains(wanted), "{keys}: {said:?}");
    }
}

#[test]
fn faults_between_a_system_and_the_plant() {
    for (signals, wanted) in [
        (r#""Food": "1", "Servise": "1""#, r#"Systems: Tipper has an input "Service", and the plant has no such name"#),
        (r#""Food": "1", "Service": "Tip""#, "Service → Tip → Service"),
        (r#""Food": "1", "Service": "1", "TIP": "1""#, "Plant.Signals.TIP: TIP clashes with the output Tip"),
    ] {
        let said = faults(&format!(r#""Signals": {{ {signals} }}"#), &[&presets::TIPPER.chain()]);
        assert!(said.len() == 1 && said[0].contains(wanted), "{said:?}");
    }
}

#[test]
fn the_limits_hold_and_a_long_chain_of_signals_does_not_overflow_the_stack() {
    let list = |count: usize, entry: &dyn Fn(usize) -> String| (0..count).map(entry).collect::<Vec<_>>().join(",");
    let states = list(101, &|index| format!(r#""X{index}": {{ "Rate": 1 }}"#));
    assert!(faults(&format!(r#""States": {{ {states} }}"#), &[])[0].contains("101 states"));
    let chain = |terms: usize| list(999, &|index| format!(r#""S{index}": "S{}{}""#, index + 1, " + 1".repeat(terms)));
    assert!(
        faults(&format!(r#""Signals": {{ {}, "S999": 0 }}"#, chain(20)), &[])[0].contains("limit of 20000 operations")
    );
    let recording = run(&format!(r#""Step": 1, "Duration": 1, "Signals": {{ {}, "S999": "t" }}"#, chain(8)));
    assert_eq!(values(&recording, "S0"), [7992.0, 7993.0]);
}

#[test]
fn the_solver_gives_up_when_its_allowance_is_spent() {
    use super::super::solver::{Cause, Dynamics, Solver};
    struct Buzz;
    impl Dynamics for Buzz {
        fn rates(&mut self, time: f64, _: &[f64], rates: &mut [f64]) {
            rates[0] = (1e9 * time).cos();
        }
    }
    let mut solver = Solver::new(&[0.0], vec![crate::runtime::model::Range::new(-1.0, 1.0)]);
    solver.allowance = 1000.0;
    assert_eq!(solver.advance(&mut Buzz, 0.0, 1.0, &mut [0.0]).unwrap_err().cause, Cause::TooManySteps);
}

fn formula() -> impl Strategy<Value = String> {
    let leaf = prop::sample::select(&["X", "Y", "A", "t", "0", "1", "-2", "0.3"][..]).prop_map(String::from);
    leaf.prop_recursive(3, 8, 2, |inner| {
        let forms = [
            "(@ + #)",
            "(@ * #)",
            "(@ / #)",
            "(@ - #)",
            "sqrt(@)",
            "rate(@)",
            "step(@)",
            "delay(@, #)",
            "integral(@, -1, #)",
            "noise(@)",
        ];
        (prop::sample::select(forms.to_vec()), inner.clone(), inner)
            .prop_map(|(form, a, b)| form.replace('@', &a).replace('#', &b))
    })
}

proptest! {
    #![proptest_config(testing::seeded(40))]

    #[test]
    fn any_plant_fails_with_a_message_or_gives_finite_figures(rate in formula(), input in formula(), signal in formula()) {
        let keys = format!(r#""Step": 0.25, "Duration": 1, "States": {{ "X": {{ "Start": 1, "Rate": "{rate}" }} }},
            "TransferFunctions": {{ "Y": {{ "Input": "{input}", "Numerator": [1], "Denominator": [1, 1] }} }},
            "Signals": {{ "A": "{signal}" }}, "Track": {{ "Actual": "X", "Target": "Y", "Effort": "A" }}"#);
        let recording = record(&setup(plant(&keys), &[]), 1);
        prop_assert!(recording.summary().values.iter().flatten().all(|value| value.is_finite()));
        prop_assert_eq!(recording.summary().outcome.faults().is_empty(), recording.summary().values[0].is_some());
    }
}

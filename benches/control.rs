//! How long it takes to make a loop: the PID, the fuzzy controller's gains and the preview.

pub mod support;

use fuzzyforge::internal::control::{self, Loop, Structure, Wiring};
use fuzzyforge::internal::model::{Choice, Range, SystemType};
use fuzzyforge::internal::progress::Progress;
use fuzzyforge::internal::project::{Chain, Member};

use support::{Target, best_of, heading, time_ratio};

/// What making a loop may take, in seconds.
const BUDGET: f64 = 1.0;

fn main() {
    let heater = Loop::new("2.5 exp(-8s) / (60s + 1)", 70.0, Range::new(0.0, 100.0));
    let loops = [
        ("A heater", heater.clone()),
        (
            "With three steps, a load and noise",
            Loop { setpoints: vec![70.0, 40.0, 90.0], load: Some(-10.0), noise: Some(0.3), ..heater },
        ),
        ("An integrator with a lag", Loop::new("0.005 exp(-2.4s) / (s (0.4s + 1))", 1.0, Range::new(-200.0, 200.0))),
        ("A long dead time", Loop::new("-0.9 exp(-10000s) / (50s + 1)^2", -300.0, Range::new(0.0, 1000.0))),
    ];
    for (kind, set_count, method) in
        [("25 Takagi-Sugeno", 5, SystemType::TakagiSugeno), ("49 Mamdani", 7, SystemType::Mamdani)]
    {
        heading(&format!("A new loop with {kind} rules, in its slowest structure, against a budget of 1 s"));
        for (caption, description) in &loops {
            let time_of = |&structure: &Structure| {
                let mut system = control::new_system(structure, set_count);
                control::fill_rule_base(&mut system, structure, set_count, method);
                let (chain, wiring) = (Chain::from(Member::new("", system)), Wiring::of_new_system(structure));
                let make = || control::make(&chain, &wiring, description, None, &Progress::default());
                (best_of(3, || make().expect("nothing cancels it").expect("the loop can work")), structure)
            };
            let (time, structure) =
                Structure::ALL.iter().map(time_of).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
            time_ratio(&format!("{caption} ({})", structure.caption()), [time, BUDGET], Target::AtMost(1.0));
        }
    }
}

//! Proofs on seeded random designs, held to the engine. `cargo bench --bench proof -- 0 4000` runs many more.

mod generate;
mod trial;

use std::collections::BTreeSet;

use fuzzyforge::internal::model::{Ends, Interval};
use fuzzyforge::internal::progress::Progress;
use fuzzyforge::internal::project::{Chain, Member};
use fuzzyforge::internal::proof::{Assertion, Doubt, Effort, Statement, Verdict};
use serde_json::json;

use crate::support::{assert_near, engine, fan, in_repository, with};
use trial::Trial;

const EFFORT: Effort = Effort(600_000);

#[test]
fn every_result_in_a_box_lies_within_its_bounds() {
    let mut families = BTreeSet::new();
    for seed in 0..600 {
        let mut trial = Trial::new(seed, 0, EFFORT);
        trial.check_bounds(20);
        families.insert(trial.family);
    }
    assert_eq!(families.len(), 16, "{families:?}");
}

/// In these designs, rounding alone takes a degree or a result across a jump.
#[test]
fn bounds_allow_for_rounding_at_a_jump() {
    let (of_circles, of_wires, of_operators) = ([649, 1229, 1375], [1236, 2555, 4217], [4614, 6931, 16486]);
    [of_circles, of_wires, of_operators]
        .concat()
        .into_iter()
        .for_each(|seed| Trial::new(seed, 0, EFFORT).check_bounds(300));
}

#[test]
fn the_exact_curve_is_not_cut_off_where_a_strength_passes_1() {
    let settings = json!({ "OrOperator": "Sum", "Implication": "Scale", "Aggregation": "Maximum",
        "DefuzzificationMethod": "Centroid", "Sampling": "Exact" });
    let shape = json!({ "Type": "Trapezoid", "LeftFoot": 0, "LeftShoulder": 0, "RightShoulder": 40, "RightFoot": 80 });
    let mut system = with(with(fan(), "/SchemaVersion", 102), "/Outputs/0/Sets/1/Function", shape);
    settings.as_object().unwrap().iter().for_each(|(key, value)| system["Settings"][key] = value.clone());
    system["Rules"] = json!(["IF Heat IS High OR Heat IS High THEN Fan IS Full"]);
    // Scaling a lone set leaves its centroid where it is, which is (40 × 20 + 20 × 160 / 3) / 60.
    for heat in [2.0, 6.0, 8.0] {
        assert_near(engine(&system).trace(&[heat]).unwrap().outputs()[0], 280.0 / 9.0, 1e-9);
    }
    Trial::new(31862, 0, EFFORT).check_bounds(200);
}

#[test]
fn sampling_contradicts_no_proof_and_the_engine_confirms_every_breach() {
    let mut counts = [[0; 2]; 3];
    for seed in 0..250 {
        let mut trial = Trial::new(seed, 200, EFFORT);
        let bounds = [trial.bound(0.01), trial.bound(-1e-6)];
        let verdicts = [bounds, [Some(trial.winner()), None], [Some(trial.trend(0.05)), Some(trial.trend(-1e-6))]];
        for ([proved, broken], verdict) in counts.iter_mut().zip(verdicts) {
            *proved += verdict.iter().filter(|it| **it == Some(Verdict::Proved)).count();
            *broken += verdict.iter().filter(|it| matches!(it, Some(Verdict::Broken(_)))).count();
        }
    }
    assert!(counts.as_flattened().iter().all(|&count| count >= 80), "{counts:?}");
}

#[test]
fn a_proof_that_is_cancelled_or_out_of_effort_is_undecided() {
    let system = fuzzyforge::System::load(in_repository("presets/turret/FireControl.json")).unwrap();
    let chain = Chain::from(Member::new("", system));
    let region = vec![Interval::new(0.0, 180.0), Interval::new(0.0, 1.0), Interval::new(0.0, 1.0)];
    let statement = Statement {
        region,
        skipped: Vec::new(),
        assertion: Assertion::Within { output: 0, ends: Ends { min: None, max: Some(0.875) } },
    };
    let cancelled = Progress::default();
    cancelled.cancel();
    for (effort, progress) in [(Effort::FULL, &cancelled), (Effort(1), &Progress::default())] {
        let verdict = statement.settle(&chain, effort, progress).verdict;
        assert!(
            matches!(verdict, Verdict::Undecided(Doubt::Effort { worst, bound, .. }) if worst < 0.875 && bound > 0.875),
            "{verdict:?}"
        );
    }
    assert_eq!(statement.settle(&chain, Effort::FULL, &Progress::default()).verdict, Verdict::Proved);
}

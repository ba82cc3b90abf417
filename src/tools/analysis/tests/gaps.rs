use super::{generate, said, system, with_code};
use crate::runtime::engine::Engine;
use crate::runtime::model::{Code, Kind, Place, Rule, Shape, System, TNorm};
use crate::tools::analysis::cells::Cells;
use crate::tools::analysis::gaps::{self, Doubt, Gap};
use crate::tools::progress::Progress;
use crate::tools::sim::worlds::turret::presets::RADAR;

fn fires(engine: &Engine, output: usize, point: &[f64]) -> bool {
    engine.trace(point).unwrap().outputs[output].any_rule_fired()
}

#[test]
fn the_offered_rule_closes_the_radars_gap() {
    let mut radar = RADAR.system();
    radar.rules.make_mut().pop();
    let [gap] = &with_code(&radar, Code::Gap)[..] else { panic!("there should be one gap") };
    gap.fixes[0].edit.clone().apply(&mut radar);
    assert!(radar.rules[4].text().starts_with("IF TargetDistance IS Tactical AND ClosingRate IS Slow THEN"));
    assert_eq!(with_code(&radar, Code::Gap), []);
}

#[test]
fn reported_gaps_are_real_and_sampled_gaps_are_reported() {
    let (mut covered, mut sampled) = (0, 0);
    for seed in 0..400 {
        let (system, mut random) = generate::system(seed);
        let engine = Engine::new(&system);
        assert!(!engine.is_partial(), "seed {seed}: {:?}", engine.diagnostics());
        let cells = Cells::of(&system, engine.rules());
        let outputs = gaps::search(&system, &engine, &cells, 10_000_000, &Progress::default());
        for (output, (gaps, doubt)) in outputs.iter().enumerate() {
            assert!(gaps.iter().all(|gap| !fires(&engine, output, &gap.point)), "seed {seed}");
            covered += usize::from(gaps.is_empty() && doubt.is_none());
            for _ in 0..400 {
                let point: Vec<f64> = system.inputs.iter().map(|_| generate::position(&mut random)).collect();
                let is_well_inside = |gap: &Gap| {
                    let extents =
                        cells.axes.iter().zip(gap.region.iter().flatten()).map(|(axis, &cells)| axis.extent(cells));
                    gap.region.is_some() && extents.zip(&point).all(|(extent, &x)| extent.min < x && x < extent.max)
                };
                if fires(&engine, output, &point) {
                    assert!(
                        !gaps.iter().any(is_well_inside),
                        "seed {seed}: a rule fires at {point:?} {} {:?}",
                        system.to_json(),
                        engine.trace(&point).map(|t| t.strengths().to_vec())
                    );
                } else {
                    sampled += 1;
                    assert!(!gaps.is_empty() || doubt.is_some(), "seed {seed}: missed {point:?} of output {output}");
                }
            }
        }
        // Every gap can be put into words.
        assert!(gaps::report(&system, &engine, &cells, outputs).iter().all(|each| !each.message.contains("NaN")));
    }
    assert!(covered > 100 && sampled > 10_000, "{covered} {sampled}");
}

/// Each input's `Low` and `High` leave a millionth of its range between them.
fn sliver() -> System {
    let mut system = system(6, &[]);
    for input in &mut system.inputs {
        input.sets[0].function = Shape::new(Kind::Triangle, &[0.0, 0.0, 3.3]).into();
        input.sets[2].function = Shape::new(Kind::Triangle, &[3.30001, 10.0, 10.0]).into();
        system.rules.make_mut().push(Rule::new(format!("IF {0} IS Low OR {0} IS High THEN Y IS Mid", input.name)));
    }
    system
}

#[test]
fn a_sliver_in_six_dimensions_is_found() {
    let [gap] = &with_code(&sliver(), Code::Gap)[..] else { panic!("there should be one gap") };
    let Place::Point(point) = &gap.place else { panic!("{gap:?}") };
    assert!(point.len() == 6 && point.iter().all(|x| (3.3..=3.30001).contains(x)), "{point:?}");
    assert_eq!(gap.message.matches("3.3 to 3.30001").count(), 6, "{gap}");
}

#[test]
fn a_search_that_runs_out_of_budget_says_so() {
    let system = sliver();
    let engine = Engine::new(&system);
    let cells = Cells::of(&system, engine.rules());
    let outputs = gaps::search(&system, &engine, &cells, 40, &Progress::default());
    assert_eq!(outputs[0].1, Some(Doubt::OutOfBudget));
    let [doubt] = &gaps::report(&system, &engine, &cells, outputs)[..] else { panic!("there should be one finding") };
    assert!(doubt.code == Code::GapSearchIncomplete && doubt.message.contains("incomplete"));
}

#[test]
fn a_gap_with_no_clear_rule_says_what_to_do() {
    let nothing = "no rule fires for Y anywhere; add a rule that concludes it, or fix those that do";
    assert_eq!(said(&system(1, &[]), Code::Gap), [nothing]);
    let mut uncovered = system(1, &["IF A IS Low THEN Y IS Low"]);
    uncovered.inputs[0].sets.truncate(1);
    let widen = "no rule fires for Y where A is 5 or more; no set of A covers that, so widen one or add one";
    assert_eq!(said(&uncovered, Code::Gap), [widen]);
}

#[test]
fn gaps_that_only_the_arithmetic_makes_are_found() {
    let mut system = system(2, &["IF A IS Mid AND B IS Mid THEN Y IS Mid"]);
    // Neither tail is zero within the range, but their product underflows.
    system.inputs.iter_mut().for_each(|input| input.sets[1].function = Shape::new(Kind::Gaussian, &[5.0, 0.15]).into());
    assert_eq!(with_code(&system, Code::Gap), []);
    for (and, doubts) in [(TNorm::Product, 0), (TNorm::BoundedDifference, 1)] {
        system.settings.and = and;
        assert!(said(&system, Code::Gap)[0].contains("combine or round to zero"));
        assert_eq!(with_code(&system, Code::GapSearchIncomplete).len(), doubts);
    }
}

//! How long requirements take to settle, and how many are left undecided.
//!
//! `cargo bench --bench proof -- 0 4000` also holds the verdicts on the random designs of those seeds to the engine.

#[path = "../tests/it/proof/generate.rs"]
mod generate;
pub mod support;
#[path = "../tests/it/proof/trial.rs"]
mod trial;

use std::collections::BTreeMap;

use fuzzyforge::System;
use fuzzyforge::internal::model::{Defuzzifier, Ends, Implication, Interval, Kind, Rule, SNorm, Shape, TNorm};
use fuzzyforge::internal::progress::Progress;
use fuzzyforge::internal::project::{Chain, Member};
use fuzzyforge::internal::proof::{Assertion, Effort, Statement, Verdict, judge_all};
use rayon::prelude::*;

use support::systems::{Workload, full_grid, preset};
use support::{Target, best_of, figure, heading, ratio, seconds, time, time_ratio};
use trial::Trial;

const FRAME: f64 = 1.0 / 60.0;

fn main() {
    match Vec::from_iter(std::env::args().filter_map(|word| word.parse().ok()))[..] {
        [first, end] => survey(first..end),
        _ => speed(),
    }
}

fn speed() {
    heading("FireControl's requirements, against a frame");
    let chain = Chain::from(Member::new("", System::load(preset("turret/FireControl.json")).unwrap()));
    let judge = || judge_all(&chain, Effort::FULL, &Progress::default());
    assert!(!judge().is_empty() && judge().iter().all(|it| it.verdict == Some(Verdict::Proved)));
    time_ratio(&format!("All {} are proved", judge().len()), [best_of(20, judge), FRAME], Target::AtMost(1.0));

    for (kind, method, shape) in [
        ("Triangles and a centroid", Defuzzifier::Centroid, Kind::Triangle),
        ("Triangles and a weighted average", Defuzzifier::WeightedAverage, Kind::Triangle),
        ("Gaussians and a centroid", Defuzzifier::Centroid, Kind::Gaussian),
        ("Gaussians and a weighted average", Defuzzifier::WeightedAverage, Kind::Gaussian),
    ] {
        heading(&format!("{kind}: the slowest of six bounds with 2% to spare, against 1 s at six inputs"));
        for (is_scrambled, inputs) in [false, true].into_iter().flat_map(|it| (2..=8).map(move |inputs| (it, inputs))) {
            let system = grid(inputs, method, shape, is_scrambled);
            let chain = Chain::from(Member::new("", system.clone()));
            let regions = [Interval::new(0.0, 1.0), Interval::new(0.1, 0.9), Interval::new(0.15, 0.6)];
            let runs = regions.into_iter().flat_map(|side| [-1.0, 1.0].map(|sign| bound(&chain, side, sign)));
            let (slowest, undecided) = runs.fold((0.0f64, 0), |(most, count), (time, is_proved)| {
                (most.max(time), count + usize::from(!is_proved))
            });
            let table = if is_scrambled { "scrambled" } else { "smooth" };
            let caption = format!("{inputs} inputs, {} {table} rules, {undecided} undecided", system.rules.len());
            let rows = format!(
                "{}, as long as {:.0} rows",
                time(slowest),
                slowest / Workload::new(&system, 2000).time_alone()
            );
            if inputs == 6 { ratio(&caption, slowest, Target::AtMost(1.0), &rows) } else { figure(&caption, rows) }
        }
    }
}

/// A full grid of rules. The first four inputs have three sets each, and any more have two. The conclusions rise with a weighted
/// mean of the inputs or, if scrambled, go round the output's seven sets, so that neighbours can have opposite ends.
fn grid(inputs: u32, method: Defuzzifier, shape: Kind, is_scrambled: bool) -> System {
    let mut system = full_grid(inputs, 3);
    for input in system.inputs.iter_mut().skip(4) {
        input.sets.remove(1);
        input.sets[0].function = Shape::new(Kind::Triangle, &[-1.0, 0.0, 1.0]).into();
        input.sets[1].function = Shape::new(Kind::Triangle, &[0.0, 1.0, 2.0]).into();
    }
    system.rules.make_mut().retain(|rule| (4..inputs).all(|input| !rule.text().contains(&format!("X{input} IS S1"))));
    for rule in system.rules.make_mut().iter_mut().filter(|_| !is_scrambled) {
        let condition = rule.text().split(" THEN ").next().unwrap();
        let levels = condition.split(" AND ").map(|clause| clause[clause.len() - 1..].parse::<f64>().unwrap() / 2.0);
        let mean = levels.zip(1..).map(|(level, weight)| level * f64::from(weight)).sum::<f64>()
            / f64::from(inputs * (inputs + 1) / 2);
        *rule = Rule::new(format!("{condition} THEN Y IS S{}", (6.0 * mean).round()));
    }
    for set in system.inputs.iter_mut().flat_map(|input| &mut input.sets).filter(|_| shape == Kind::Gaussian) {
        let outline = set.function.outline().unwrap();
        set.function = Shape::new(shape, &[outline.centre(), outline.width() / 4.71]).into();
    }
    system.settings.defuzzifier = method;
    system.settings.and = if method.uses_curve() { TNorm::Minimum } else { TNorm::Product };
    system
}

/// The seconds that it takes to settle a bound 2% beyond the output's extreme, and whether it is proved.
fn bound(chain: &Chain, side: Interval, sign: f64) -> (f64, bool) {
    let statement = |limit: f64| {
        let ends = if sign > 0.0 { Ends { min: None, max: Some(limit) } } else { Ends { min: Some(limit), max: None } };
        Statement {
            region: vec![side; chain.input_names().len()],
            skipped: Vec::new(),
            assertion: Assertion::Within { output: 0, ends },
        }
    };
    let (mut extreme, mut verdict) = (-sign, Verdict::Proved);
    loop {
        let time = seconds(|| {
            verdict = statement(extreme + sign * 0.02).settle(chain, Effort::FULL, &Progress::default()).verdict
        });
        let Verdict::Broken(witness) = &verdict else { return (time, verdict == Verdict::Proved) };
        extreme = chain.trace(&witness.at).unwrap().outputs[0];
    }
}

/// Counts the verdicts on random designs. A trial panics if the engine contradicts one.
fn survey(seeds: std::ops::Range<u64>) {
    let run = |seed: u64| {
        let mut trial = Trial::new(seed, 3000, Effort::FULL);
        trial.check_bounds(200);
        let spared = trial.bound(0.01);
        // The rest only put soundness to the test, and most of the time would go to those that stay undecided.
        let mut trial = Trial::new(seed, 3000, Effort(Effort::FULL.0 / 30));
        let others = [trial.bound(-1e-6), Some(trial.winner()), Some(trial.trend(0.02)), Some(trial.trend(-1e-6))];
        (trial.family, has_common_operators(&trial.chain), [spared].into_iter().chain(others).collect::<Vec<_>>())
    };
    let results: Vec<_> = seeds.into_par_iter().map(run).collect();
    let kinds = [
        "Bounds with 1% to spare",
        "Bounds that a known point breaks by a millionth, with a thirtieth of the effort",
        "Winners, with a thirtieth of the effort",
        "Trends with 2% to spare, with a thirtieth of the effort",
        "Trends with nothing to spare, with a thirtieth of the effort",
    ];
    for (index, kind) in kinds.into_iter().enumerate() {
        heading(&format!("{kind}: proved, broken and undecided"));
        let mut counts = BTreeMap::<(bool, &str), [usize; 3]>::new();
        for (family, is_common, verdicts) in &results {
            let Some(verdict) = &verdicts[index] else { continue };
            let place = ["proved", "broken", "undecided"].iter().position(|key| *key == verdict.key()).unwrap();
            for row in ["All", *family].into_iter().take(if index == 0 { 2 } else { 1 }) {
                counts.entry((false, row)).or_default()[place] += 1;
                counts.entry((true, row)).or_default()[place] += usize::from(*is_common);
            }
        }
        for ((only_common, family), [proved, broken, undecided]) in counts {
            let share = 100.0 * undecided as f64 / (proved + broken + undecided) as f64;
            let which = if only_common { ", common operators" } else { "" };
            figure(&format!("{family}{which}: {proved}, {broken} and {undecided}"), format!("{share:.1}%"));
        }
    }
}

/// Whether a design has only the operators that most tools offer.
fn has_common_operators(chain: &Chain) -> bool {
    chain.members().iter().map(|member| &member.system.settings).all(|settings| {
        matches!(settings.and, TNorm::Minimum | TNorm::Product)
            && matches!(settings.or, SNorm::Maximum | SNorm::ProbabilisticSum)
            && matches!(settings.implication, Implication::Clip | Implication::Scale)
            && matches!(settings.aggregation, SNorm::Maximum | SNorm::ProbabilisticSum | SNorm::Sum | SNorm::BoundedSum)
    })
}

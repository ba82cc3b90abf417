//! How much time a large squad and a scorecard take.

pub mod support;

use fuzzyforge::internal::model::Defuzzifier;
use fuzzyforge::internal::progress::Progress;
use fuzzyforge::internal::project::{Chain, Member, Source};
use fuzzyforge::internal::scaffold::Partition;
use fuzzyforge::internal::sim::worlds::arena::{STEP, presets};
use fuzzyforge::internal::sim::{Scenario, Setup, Until, load};
use support::{Target, best_of, heading, ratio, time};

const RUNS: usize = 5;
const STEPS: usize = 600;
const SCORECARD_SECONDS: f64 = 2.0;

fn main() {
    for (caption, enemy) in
        [("The soldier", presets::SOLDIER.chain()), ("The soldier with centroids", with_centroids())]
    {
        heading(caption);
        for think_interval in [0.1, 0.0] {
            let mut horde = setup("horde", &enemy);
            horde.constants.set_number("think_interval", think_interval);
            let run = || {
                let mut fight = horde.start(1);
                (0..STEPS).for_each(|_| fight.step(&horde));
                fight
            };
            let step = best_of(RUNS, run) / STEPS as f64;
            let often = if think_interval == 0.0 { "at every step" } else { "ten times a second" };
            ratio(
                &format!("200 agents that decide {often}, against real time"),
                STEP / step,
                Target::AtLeast(2.0),
                &format!("{} a step", time(step)),
            );
        }
        let skirmish = setup("skirmish", &enemy);
        let seeds = 2 * skirmish.spec().comparison_seeds;
        let both = best_of(RUNS, || skirmish.run_seeds(1, seeds, Until::Over, &Progress::default()));
        ratio(
            "Two seconds against both sides of a scorecard",
            SCORECARD_SECONDS / both,
            Target::AtLeast(1.0),
            &time(both),
        );
    }
}

fn setup(scenario: &str, enemy: &Chain) -> Setup {
    let kind = Scenario::for_decisions().kind;
    let scenario = Scenario::built_in(kind.scenario(scenario).expect("the scenario is built in"));
    let mut setup = Setup::stock(scenario.constants);
    load::assign_roles(&mut setup, &[Source::Unsaved("Enemy".into())], std::slice::from_ref(enemy))
        .expect("the enemy is sound");
    setup
}

/// The soldier as a Mamdani system, whose conclusions are curves.
fn with_centroids() -> Chain {
    let mut system = presets::SOLDIER.system();
    system.settings.defuzzifier = Defuzzifier::Centroid;
    for output in &mut system.outputs {
        let curves = Partition { count: output.sets.len(), ..Partition::default() }.sets(output.range);
        output.sets.iter_mut().zip(curves).for_each(|(set, curve)| set.function = curve.function);
    }
    Member::new("Enemy", system).into()
}

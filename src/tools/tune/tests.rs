use proptest::prelude::*;

use super::verdict::Judgement;
use super::*;
use crate::runtime::engine::Engine;
use crate::runtime::model::shape::Form;
use crate::runtime::model::{Choice, Defuzzifier, Range, SetId, Side, System, Tuning};
use crate::runtime::project::Member;
use crate::runtime::testing;
use crate::tools::sim::tests::{Runs, on_threads, setup, with_system};
use crate::tools::sim::worlds::swarm::presets::DWEEB;
use crate::tools::sim::worlds::turret::presets::FIRE_CONTROL;

const LOCKED: SetId = SetId { variable: crate::runtime::model::VariableId { side: Side::Input, index: 0 }, index: 0 };
const SMALL: Budget = Budget { particles: 10, iterations: 8 };

/// FireControl without its requirements, which would keep candidates from the ends of their bounds.
fn fire_control() -> System {
    System { requirements: Default::default(), ..FIRE_CONTROL.system() }
}

fn space(system: System, scope: Scope) -> Space {
    Space::new(testing::chain(&system).into(), scope.into(), Vec::new(), Structure::Ignored, SearchMethod::Particles)
}

/// The candidate at these fractions of the bounds, repeated as needed.
fn candidate(space: &Space, fractions: &[f64]) -> Member {
    let pairs = space.dimensions().iter().zip(fractions.iter().cycle());
    space
        .candidate(&pairs.map(|(parameter, &fraction)| parameter.bounds.at(fraction)).collect::<Vec<_>>())
        .chain
        .members()[0]
        .clone()
}

fn fractions() -> impl Strategy<Value = Vec<f64>> {
    prop::collection::vec(prop_oneof![Just(0.0), Just(1.0), 0.0..1.0], 1..40)
}

/// Rewards fire control's output at one point. Each held-out case multiplies that by its number.
struct Eager(&'static [f64]);

impl Objective for Eager {
    fn fitness(&self, candidate: &Candidate, progress: &Progress) -> Option<f64> {
        (!progress.is_cancelled()).then(|| candidate.chain.trace(&[12.0, 0.6, 0.5]).unwrap().outputs[0])
    }

    fn held_out(&self, candidate: &Candidate, progress: &Progress) -> Option<Vec<Trial>> {
        self.0.iter().map(|case| Some(Trial::plain(case * self.fitness(candidate, progress)?))).collect()
    }

    fn caption(&self) -> String {
        "Eagerness".into()
    }

    fn case(&self) -> Option<&'static str> {
        Some("case")
    }

    fn defaults(&self, _: &Chain) -> (Scope, Budget) {
        (Scope::Sets, SMALL)
    }
}

fn tune(space: &Space, objective: &dyn Objective, budget: Budget) -> (Standing, Judgement) {
    let standing = search(space, objective, budget, 1, &Progress::default(), |_| {});
    let judgement = judge(space.original(), &standing, objective, &Progress::default()).unwrap();
    (standing, judgement)
}

/// The objective of a swarm scenario, with the space's system as the dweeb.
fn swarm_objective(scenario: &str, space: &Space, rewards: Vec<String>) -> WorldObjective {
    let mut setup = setup("swarm", scenario);
    let spec = setup.spec();
    setup.controllers[0] =
        crate::tools::sim::BoundChain::bind(spec, &spec.roles[0], &space.original().chain).unwrap().into();
    WorldObjective::new(setup, space.original().chain.clone(), rewards, 1)
}

proptest! {
    #![proptest_config(testing::seeded(12))]

    #[test]
    fn every_candidate_is_sound(fractions in fractions(), own_bounds: bool) {
        for form in Form::all() {
            let mut tried = 0;
            for defuzzifier in [Defuzzifier::Centroid, Defuzzifier::WeightedAverage, Defuzzifier::Tsukamoto] {
                let mut system = fire_control();
                system.settings.defuzzifier = defuzzifier;
                let inputs = system.inputs.iter_mut().filter(|_| !matches!(form, Form::Linear | Form::Formula));
                for variable in inputs.chain(&mut system.outputs) {
                    for set in &mut variable.sets {
                        set.function = set.function.converted(form, variable.range);
                        set.tuning = if own_bounds { Tuning::Within(Range::new(-500.0, 500.0)) } else { set.tuning };
                    }
                }
                for space in Scope::ALL.iter().map(|&scope| space(system.clone(), scope)) {
                    if !space.original().chain.is_partial() {
                        let fresh = Engine::new(&candidate(&space, &fractions).system);
                        prop_assert!(!fresh.is_partial(), "{form:?} {defuzzifier:?}: {:?}", fresh.diagnostics());
                        tried += 1;
                    }
                }
            }
            prop_assert!(tried > 0, "{form:?}");
        }
    }

    #[test]
    fn locks_and_bounds_are_obeyed(fractions in fractions()) {
        let (mut system, bounded, bounds) = (fire_control(), Side::Input.at(0).set(1), Range::new(2.0, 40.0));
        system.set_mut(LOCKED).unwrap().tuning = Tuning::Locked;
        system.set_mut(bounded).unwrap().tuning = Tuning::Within(bounds);
        system.rules.make_mut()[0].tuning = Tuning::Locked;
        system.rules.make_mut()[1].tuning = Tuning::Within(Range::new(0.25, 0.5));
        for &scope in Scope::ALL {
            let Member { system: moved, engine, .. } = candidate(&space(system.clone(), scope), &fractions);
            prop_assert!(moved.set(LOCKED) == system.set(LOCKED) && moved.rules[0] == system.rules[0]);
            // Bounds stretch to take in the present value, which for the weight is 1.
            let [starts, positions] = [&system, &*moved].map(|it| it.set(bounded).unwrap().function.positions());
            let reach = Range::spanning(starts.into_iter().chain([bounds.min, bounds.max])).unwrap();
            prop_assert!(positions.into_iter().all(|x| reach.contains(x)));
            prop_assert!((0.25..=1.0).contains(&engine.rules().rules[1].weight));
            prop_assert!(scope == Scope::Everything || moved.rules[2..] == system.rules[2..]);
            prop_assert!(matches!(scope, Scope::Sets | Scope::Everything) || moved.inputs[1..] == system.inputs[1..]);
            prop_assert!(scope != Scope::Gains || *moved == system);
            prop_assert_eq!(matches!(scope, Scope::Nothing | Scope::Gains), moved.outputs == system.outputs);
        }
    }
}

#[test]
fn the_verdict_rests_on_the_held_out_cases() {
    let space = space(fire_control(), Scope::Sets);
    for (cases, verdict, words) in [
        (&[1.0, 1.1, 0.9], Verdict::Better, "Better. Eagerness on 3 unseen cases"),
        (&[1.0, -1.0, 0.5], Verdict::Unclear, "Not clearly better"),
        (&[-1.0, -1.0, -1.0], Verdict::NothingBetter, "Found nothing better"),
        (&[0.0, 0.0, 0.0], Verdict::NothingBetter, "Found nothing better"),
    ] {
        let (Standing { history, .. }, Judgement { verdict: got, summary, .. }) = tune(&space, &Eager(cases), SMALL);
        assert!(got == verdict && summary.starts_with(words), "{summary}");
        assert!(history.len() == SMALL.iterations + 1 && history.is_sorted() && history[0] < history[8]);
    }
}

#[test]
fn stopping_keeps_the_best_so_far() {
    let (space, objective) = (space(fire_control(), Scope::Sets), Eager(&[1.0, 1.0]));
    let progress = Progress::default();
    let stop = |standing: &Standing| {
        if standing.history.len() == 3 {
            progress.cancel();
        }
    };
    let stopped = search(&space, &objective, SMALL, 1, &progress, stop);
    let (short, judgement) = tune(&space, &objective, Budget { iterations: 2, ..SMALL });
    assert_eq!((&stopped.best, judgement.verdict), (&short.best, Verdict::Better));
    assert!(judge(space.original(), &stopped, &objective, &progress).is_none(), "judging can be stopped too");
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let space = space(DWEEB.system(), Scope::Outputs);
    let objective = swarm_objective("fuzzy dweebs=10 steps=60", &space, vec!["decoy".into()]);
    let budget = Budget { particles: 6, iterations: 3 };
    let [one, four] = [1, 4].map(|threads| on_threads(threads, || tune(&space, &objective, budget)));
    assert_eq!((one.0.history, one.0.best, one.1.summary), (four.0.history, four.0.best, four.1.summary));
}

/// The dweeb that a small search finds in a scenario.
fn evolved(scenario: &str, budget: Budget, seeds: usize) -> System {
    let space = space(DWEEB.system(), Scope::Outputs);
    let mut objective = swarm_objective(scenario, &space, Vec::new());
    objective.seeds = seeds;
    assert_eq!((objective.defaults(&space.original().chain).0, space.dimensions().len()), (Scope::Outputs, 19));
    let (standing, judgement) = tune(&space, &objective, budget);
    assert_eq!(judgement.verdict, Verdict::Better);
    System::clone(standing.best.chain.interface())
}

#[test]
fn evolved_dweebs_outlive_the_hand_written_one_and_plain_flight() {
    let life = |setup| Runs::of(&setup, 10).mean("median_life");
    let world = |words| setup("swarm", words);
    let tuned = life(with_system(world("fuzzy"), evolved("fuzzy", Budget { particles: 16, iterations: 8 }, 1)));
    assert!(tuned >= 1.4 * life(world("fuzzy")), "{tuned}");
    assert!(tuned >= 3.0 * life(world("fuzzy brain=flee dweeb_twiddle=0")), "{tuned}");
}

#[test]
fn tuning_against_anticipating_bullies_discovers_freezing() {
    let system = evolved("possum", Budget { particles: 24, iterations: 4 }, 1);
    let speed = Engine::new(&system).trace(&[1.5, 30.0, 50.0, 40.0]).unwrap().outputs()[6];
    assert!(speed < 0.5, "{speed}");
}

/// Rewards a narrow valley that lies across the axes, with its lowest point at 0.7 in each.
struct Valley;

impl Objective for Valley {
    fn fitness(&self, candidate: &Candidate, _: &Progress) -> Option<f64> {
        let values: Vec<f64> = candidate.gains.iter().map(|gain| gain.value - 0.7).collect();
        let across: f64 = values.windows(2).map(|pair| (pair[0] - pair[1]).powi(2)).sum();
        Some(-1000.0 * across - values.iter().sum::<f64>().powi(2) / 100.0)
    }

    fn held_out(&self, candidate: &Candidate, progress: &Progress) -> Option<Vec<Trial>> {
        Some(vec![Trial::plain(self.fitness(candidate, progress)?)])
    }

    fn caption(&self) -> String {
        "Depth".into()
    }

    fn case(&self) -> Option<&'static str> {
        None
    }

    fn method(&self) -> SearchMethod {
        SearchMethod::Evolution
    }

    fn defaults(&self, _: &Chain) -> (Scope, Budget) {
        (Scope::Sets, SMALL)
    }
}

#[test]
fn evolution_follows_a_narrow_valley_on_any_number_of_threads() {
    let gain = |index| crate::tools::sim::Gain { key: format!("x{index}"), value: 0.1, bounds: Range::UNIT };
    let space = Space::new(
        Default::default(),
        Scope::Sets.into(),
        (0..6).map(gain).collect(),
        Structure::Ignored,
        SearchMethod::Particles,
    );
    let [one, four] =
        [1, 4].map(|threads| on_threads(threads, || tune(&space, &Valley, Budget { particles: 12, iterations: 300 })));
    assert!(one.0.best.gains.iter().all(|gain| (gain.value - 0.7).abs() < 0.01), "{:?}", one.0.best.gains);
    assert_eq!((one.0.best, one.1.verdict), (four.0.best, Verdict::Better));
}

#[test]
fn a_controller_keeps_its_symmetry_and_the_corners_that_its_sets_share() {
    let chain = std::sync::Arc::new(crate::tools::sim::built_in::chain("FuzzyPD").unwrap());
    let [kept, ignored] = [Structure::Kept, Structure::Ignored]
        .map(|it| Space::new(chain.clone(), Scope::Sets.into(), Vec::new(), it, SearchMethod::Particles));
    assert!(2 * kept.dimensions().len() < ignored.dimensions().len());
    let moved = candidate(&kept, &[0.7, 0.2, 0.6, 0.1, 0.4]);
    let output = |inputs: [f64; 2]| moved.engine.trace(&inputs).unwrap().outputs()[0];
    assert!(moved.system != chain.members()[0].system && output([0.0, 0.0]).abs() < 1e-9);
    assert!((output([0.3, 0.6]) + output([-0.3, -0.6])).abs() < 1e-9);

    for (input, x) in moved.system.inputs.iter().flat_map(|input| (-9..=9).map(move |x| (input, f64::from(x) / 10.0))) {
        assert!(
            (input.sets.iter().map(|set| set.function.degree(x)).sum::<f64>() - 1.0).abs() < 1e-9,
            "{} at {x}",
            input.name
        );
    }
}

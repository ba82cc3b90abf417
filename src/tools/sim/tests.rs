//! What the worlds share, and helpers for their own tests.

use std::sync::Arc;

use super::worlds::swarm::Swarm;
use super::worlds::turret::{self, Turret};
use super::*;
use crate::runtime::model::System;
use crate::runtime::project::Source;
use crate::runtime::testing;
use crate::tools::numerics::statistics;
use crate::tools::progress::Progress;
use crate::tools::sim::worlds::swarm::presets::DWEEB;

pub fn kind(key: &str) -> WorldKind {
    WorldKind::find(key).unwrap()
}

/// A built-in scenario's name, then any `key=value` changes.
pub fn setup(world: &str, words: &str) -> Setup {
    let mut words = words.split(' ');
    let mut scenario = Scenario::built_in(kind(world).scenario(words.next().unwrap()).unwrap());
    for (key, value) in words.map(|word| word.split_once('=').unwrap()) {
        scenario.constants.set(key, value).unwrap();
    }
    load::setup(&scenario).unwrap()
}

pub fn with_system(mut setup: Setup, system: System) -> Setup {
    load::assign_roles(&mut setup, &[Source::Unsaved("Test".into())], &[testing::chain(&system)]).unwrap();
    setup
}

pub fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

/// The reports of seeds 1 and up.
pub struct Runs(Vec<RunSummary>, Constants);

impl Runs {
    pub fn of(setup: &Setup, seeds: usize) -> Self {
        Self(setup.run_seeds(1, seeds, Until::Over, &Progress::default()).unwrap(), setup.constants.clone())
    }

    pub fn each(&self, key: &str) -> impl Iterator<Item = f64> {
        self.0.iter().map(move |report| report.get(self.1.world().spec(), key).unwrap())
    }

    pub fn mean(&self, key: &str) -> f64 {
        statistics::mean(self.each(key)).unwrap()
    }
}

/// Enough of a world to tell two instants apart.
fn picture(state: &dyn State) -> String {
    let readings = |turret: &Turret| turret.readings.clone().map(|reading| (reading.inputs, reading.outputs));
    let turret = state.downcast().map(|it: &Turret| (&it.drones, &it.gun, it.barrel, readings(it)));
    format!("{turret:?} {:?}", state.downcast().map(|it: &Swarm| (&it.dweebs, &it.bullies, &it.tally.deaths)))
}

#[test]
fn every_built_in_scenario_reads_runs_and_survives_saving() {
    for (kind, file) in WorldKind::all().flat_map(|kind| kind.examples().scenarios.iter().map(move |file| (kind, file)))
    {
        let scenario = Scenario::built_in(file);
        assert_eq!(scenario.kind, kind);
        assert!(Scenario::is_one(file.json.as_bytes()) && !scenario.summary.is_empty(), "{}", file.name);
        assert_eq!(Scenario::read(scenario.write().as_bytes()).unwrap(), scenario);

        let setup = load::setup(&scenario).unwrap();
        let path = format!("{}/presets/{}/scenarios/{}.json", env!("CARGO_MANIFEST_DIR"), kind.spec().key, file.name);
        if !scenario.systems.is_empty() {
            assert!(load::setup(&load::scenario(path.as_ref()).unwrap()).unwrap() == setup, "{path}");
        }
        let mut timeline = Timeline::new(Arc::new(setup.clone()), 1);
        timeline.step(&Arc::new(setup.clone()));
        assert_eq!(timeline.state().measures().len(), setup.spec().measures.len());
        assert_eq!(timeline.sample(1).map(<[f64]>::len), Some(timeline.channels.width));
    }
    assert!(!Scenario::is_one(DWEEB.system().to_json().as_bytes()));
}

#[test]
fn the_sample_of_version_1_opens_whole() {
    let json = include_str!("../../../tests/samples/scenario-1.json");
    let scenario = Scenario::read(json.as_bytes()).unwrap();
    let value = |text: &str| serde_json::from_str::<serde_json::Value>(text).unwrap();
    assert_eq!(value(&scenario.write()), value(json));
    assert!(scenario.constants.iter().all(|(constant, value)| value != constant.default));
}

#[test]
fn the_turrets_project_runs_as_its_three_systems_do() {
    let scenario = Scenario { systems: vec![Source::BuiltIn("Turret".into())], ..Scenario::stock(kind("turret")) };
    let run = |setup: Setup| setup.run(3, Until::Over, &Progress::default());
    assert_eq!(run(load::setup(&scenario).unwrap()), run(setup("turret", "stock")));
}

#[test]
fn every_constant_refuses_nonsense_by_name_with_its_range() {
    for kind in WorldKind::all() {
        let mut constants = Constants::defaults(kind.world());
        for Constant { key, domain, default, .. } in &kind.spec().constants {
            for text in ["-1", "nan", "inf", "1e999", "1e12", "", "many"] {
                let refusal = constants.set(key, text).unwrap_err();
                assert!(refusal.contains(key) && refusal.contains(&domain.describe()), "{refusal}");
            }
            constants.set(key, &domain.write(*default)).unwrap();
        }
        assert_eq!(constants, Constants::defaults(kind.world()));
    }
}

#[test]
fn seeking_gives_the_past_as_it_was_despite_edits_and_interventions() {
    for (kind, before, after) in
        [("turret", "stock", "stock gate=0.2 weave=900"), ("swarm", "fuzzy", "fuzzy brain=flee bully_speed=1")]
    {
        let [before, after] = [before, after].map(|words| Arc::new(setup(kind, words)));
        let mut timeline = Timeline::new(before.clone(), 3);
        let mut past = Vec::new();
        for step in 0..150 {
            if [0, 40, 47, 48].contains(&step) {
                timeline.intervene(|state| {
                    if let Some(turret) = state.downcast_mut::<Turret>() {
                        turret.add_drone(Point::new(900.0, step as f64));
                    } else if let Some(swarm) = state.downcast_mut::<Swarm>() {
                        swarm.hold_bully(0, (step < 48).then_some(Point::new(70.0, step as f64)));
                    }
                });
            }
            past.push(picture(timeline.state()));
            timeline.step(if step < 70 { &before } else { &after });
        }
        for step in (0..150).rev().chain(0..150).chain([3, 149, 46, 49]) {
            timeline.seek(step);
            assert!(picture(timeline.state()) == past[step], "{kind:?} at {step}");
            assert!(Arc::ptr_eq(timeline.setup(), if step <= 70 { &before } else { &after }));
        }

        timeline.step(&after);
        assert_eq!((timeline.extent(), timeline.is_rewound()), (0..=50, false));
        assert!(picture(timeline.state()) != past[50]);
    }
}

#[test]
fn a_long_fight_can_be_wound_back_and_ends_as_it_does_without_a_timeline() {
    let setup = Arc::new(setup("turret", "stock drones=140"));
    let mut timeline = Timeline::new(setup.clone(), 5);
    while !timeline.state().is_over() {
        timeline.step(&setup);
    }
    let (first, last) = timeline.extent().into_inner();
    assert!(first > 0 && (last - first) as f64 * turret::STEP >= 30.0, "{first} to {last}");
    timeline.seek(0);
    assert_eq!(timeline.state().steps(), first);
    assert!(timeline.sample(first).is_some() && timeline.sample(first - 1).is_none());
    timeline.seek(usize::MAX);
    assert_eq!(timeline.state().measures(), setup.run(5, Until::Over, &Progress::default()).unwrap().values);
}

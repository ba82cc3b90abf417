use super::experiments::{self, Change};
use super::*;
use crate::runtime::model::{Kind, Range, Rule, Set, Shape, Side, System, Variable};
use crate::tools::sim::BoundChain;
use crate::tools::sim::tests::{Runs, with_system};

fn setup(words: &str) -> Setup {
    crate::tools::sim::tests::setup("turret", words)
}

/// Each drone as it first appears, with the time.
fn arrivals(turret: &mut Turret, setup: &Setup) -> Vec<(f64, Point, f64)> {
    let mut arrivals = Vec::new();
    while !turret.is_over() {
        turret.step(setup);
        let new = turret.drones.iter().filter(|drone| drone.age == STEP);
        arrivals.extend(new.map(|drone| (turret.time(), drone.position, drone.speed)));
    }
    arrivals
}

/// Stock fire control that also holds fire while `input` is above `above`.
fn holding_fire(input: &str, above: f64) -> System {
    let mut system = presets::FIRE_CONTROL.system();
    let sets = vec![Set::new("Over", Shape::new(Kind::Ramp, &[above, above + 0.001]))];
    system.inputs.insert(0, Variable { sets, ..Variable::new(Side::Input, input, Range::new(0.0, 10.0)) });
    system.rules.make_mut().push(Rule::new(format!("IF {input} IS Over THEN FireAuthorization IS Inhibit")));
    system
}

#[test]
fn the_stock_turret_is_good_but_not_perfect() {
    let stock = Runs::of(&setup("stock"), 10);
    assert!((75.0..=95.0).contains(&stock.mean("kills")), "{}", stock.mean("kills"));
    assert!((0.6..=0.85).contains(&stock.mean("hit_rate")), "{}", stock.mean("hit_rate"));
    assert!(stock.each("kills").zip(stock.each("breaches")).all(|(kills, breaches)| kills + breaches == 100.0));
    assert_eq!(stock.mean("jams"), 0.0);

    let careless = Runs::of(&setup("stock gate=0"), 10);
    assert!(careless.each("score").zip(stock.each("score")).all(|(careless, stock)| careless < stock));
    assert!(careless.each("jams").all(|jams| jams > 0.0));
}

#[test]
fn each_experiment_moves_its_measure_on_every_seed() {
    let moves: [&[(&str, f64)]; 5] = [
        &[("first_shot_s", -1.0), ("hit_rate", -1.0)],
        &[("max_aim_error_at_shot", 1.0)],
        &[("peak_heat", -1.0)],
        &[("max_aim_error_at_shot", 1.0)],
        &[("mean_authorization_at_shot", 1.0)],
    ];
    let stock = Runs::of(&setup("stock"), 10);
    for (experiment, moves) in experiments::ALL.iter().zip(moves) {
        let changed = match experiment.change {
            Change::Constant(key, value) => setup(&format!("stock {key}={value}")),
            Change::FireControl(edit) => {
                assert_eq!(
                    edit(&crate::tools::presets::TIPPER.system()).is_none(),
                    !experiment.title.contains("maxima")
                );
                let mut system = presets::FIRE_CONTROL.system();
                edit(&system).unwrap().apply(&mut system);
                with_system(setup("stock"), system)
            }
        };
        let changed = Runs::of(&changed, 10);
        for (key, way) in moves {
            let pairs: Vec<_> = stock.each(key).zip(changed.each(key)).collect();
            assert!(pairs.iter().all(|(old, new)| (new - old) * way > 0.0), "{}: {key} {pairs:?}", experiment.title);
        }
    }
}

#[test]
fn rules_that_always_inhibit_fire_nothing() {
    let mut system = presets::FIRE_CONTROL.system();
    let inhibit = |rule: &Rule| rule.text().replace("IS Authorize", "IS Inhibit").replace("IS Standby", "IS Inhibit");
    system.rules = system.rules.iter().map(inhibit).map(Rule::new).collect();
    let runs = Runs::of(&with_system(setup("stock"), system), 2);
    assert_eq!([runs.mean("shots"), runs.mean("score"), runs.mean("breaches")], [0.0, 0.0, 100.0]);
}

#[test]
fn two_designs_face_the_same_drones() {
    let faced = |words: &str, seed: u64| arrivals(&mut Turret::new(&setup(words).constants, seed), &setup(words));
    let stock = faced("stock", 1);
    assert_eq!(stock.len(), 100);
    assert!(stock.iter().all(|(.., speed)| (450.0..=850.0).contains(speed)));
    assert!(stock == faced("stock gate=0.3", 1) && stock != faced("stock", 2));
}

#[test]
fn waves_pause_between_and_quicken() {
    let setup = setup("waves");
    let arrivals = arrivals(&mut Turret::new(&setup.constants, 1), &setup);
    let waves: Vec<(f64, f64)> = arrivals.chunks(12).map(|wave| (wave[0].0, wave[11].0)).collect();
    assert_eq!(waves.len(), 10);
    assert!(waves.windows(2).all(|pair| (pair[1].0 - pair[0].1 - 5.0).abs() < 2.0 * STEP), "{waves:?}");
    assert!(waves[9].1 - waves[9].0 < 0.6 * (waves[0].1 - waves[0].0), "{waves:?}");
}

#[test]
fn drones_added_to_a_spent_wave_do_not_come_all_at_once() {
    let few = setup("stock drones=1 drone_speed=100 gate=1");
    let mut turret = Turret::new(&few.constants, 1);
    (0..1200).for_each(|_| turret.step(&few));
    let arrivals = arrivals(&mut turret, &setup("stock drones=6"));
    assert_eq!(arrivals.len(), 5);
    assert!(arrivals.windows(2).all(|pair| pair[1].0 - pair[0].0 > 0.7), "{arrivals:?}");
}

#[test]
fn the_slowest_drone_with_the_widest_weave_still_arrives() {
    let setup = setup("stock drones=1 drone_speed=50 weave=2000 gate=1");
    let mut turret = Turret::new(&setup.constants, 1);
    (0..6000).for_each(|_| turret.step(&setup));
    assert!(turret.is_over() && turret.breaches == 1);
}

#[test]
fn any_signal_can_be_an_input() {
    let shots = |system| Runs::of(&with_system(setup("stock drones=20"), system), 2).mean("shots");
    assert_eq!(shots(holding_fire("DronesInRange", 0.0)), 0.0);
    assert_eq!(shots(holding_fire("TargetHealth", 1.0)), shots(presets::FIRE_CONTROL.system()));
}

#[test]
fn binding_faults_name_what_is_on_offer() {
    let faults = |system| {
        BoundChain::bind(&spec::spec(), &spec::spec().roles[FIRE_CONTROL], &crate::runtime::testing::chain(&system))
            .unwrap_err()
    };
    let fault = &faults(holding_fire("DronesInRang", 1.0))[0];
    assert_eq!(fault.input.as_ref().map(|(_, id)| *id), Some(Side::Input.at(0)));
    assert!(fault.message.contains("did you mean DronesInRange?"), "{fault:?}");
    assert!(spec::spec().signals.iter().all(|signal| fault.message.contains(&signal.name)), "{fault:?}");
    assert!(faults(presets::RADAR.system())[0].message.contains("named FireAuthorization"));

    let mut broken = presets::FIRE_CONTROL.system();
    broken.rules.make_mut().push(Rule::new("IF AimError IS Perfect THEN FireAuthorization IS Authorize"));
    assert!(faults(broken)[0].message.contains("Perfect"));
}

#[test]
fn a_system_with_other_inputs_takes_over_on_the_next_step() {
    let stock = setup("stock");
    let mut turret = Turret::new(&stock.constants, 1);
    (0..100).for_each(|_| turret.step(&stock));
    let edited = with_system(stock, holding_fire("DronesInRange", 0.0));
    turret.step(&edited);
    let reading = &turret.readings[FIRE_CONTROL];
    assert_eq!(reading.inputs[0], turret.drones.len() as f64);
    assert_eq!(
        edited.controllers[FIRE_CONTROL].chain().trace(&reading.inputs).unwrap().outputs,
        [turret.authorization]
    );
}

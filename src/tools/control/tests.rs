//! New loops are run as `sim` runs them, and held to a textbook controller that is worked out here.

use rand::RngExt;

use super::*;
use crate::runtime::model::signal::Named;
use crate::runtime::model::{Range, Side, SystemType};
use crate::runtime::project::Member;
use crate::tools::sim::{RunSummary, Timeline, Until, built_in, margins, stream};

const HEATER: &str = "2.5 exp(-8s) / (60s + 1)";

fn chain_of(system: System) -> Chain {
    Member::new("Design", system).into()
}

fn heater() -> Loop {
    Loop::new(HEATER, 70.0, Range::new(0.0, 100.0))
}

fn make_new(structure: Structure, description: &Loop) -> Result<Made, String> {
    make_for(&chain_of(new_system(structure, 5)), &Wiring::of_new_system(structure), description)
}

fn make_for(chain: &Chain, wiring: &Wiring, description: &Loop) -> Result<Made, String> {
    make(chain, wiring, description, None, &Progress::default()).unwrap()
}

fn run(setup: &Setup) -> RunSummary {
    setup.run(1, Until::Over, &Progress::default()).unwrap()
}

fn measure(setup: &Setup, key: &str) -> f64 {
    run(setup).get(setup.spec(), key).unwrap_or(f64::NAN)
}

fn trace(setup: &Setup, name: &str) -> Vec<f64> {
    let run = Timeline::whole(setup, 1, &Progress::default()).unwrap();
    run.channel(run.channels.find(name).unwrap()).collect()
}

/// A plant of the kinds that Skogestad's SIMC rules cover.
#[derive(Debug)]
struct Textbook {
    gain: f64,
    /// The longer lag, or none for an integrator.
    first: Option<f64>,
    second: f64,
    delay: f64,
}

impl Textbook {
    fn text(&self) -> String {
        let first = self.first.map_or("s".into(), |lag| format!("({lag} s + 1)"));
        format!("{} exp(-{} s) / ({first} ({} s + 1))", self.gain, self.delay, self.second)
    }

    /// The loop of `made` with the SIMC controller for its sample time, which does not wind up either.
    fn controlled(&self, made: &Made) -> Setup {
        let delay = self.delay + made.step() / 2.0;
        let kc = self.first.unwrap_or(1.0) / (self.gain * 2.0 * delay);
        let (ti, td) = (self.first.unwrap_or(f64::INFINITY).min(8.0 * delay), self.second);
        let formulas = [
            ("E", format!("Setpoint - Measured - {td} * rate(lowpass(Measured, {}))", td / 100.0)),
            ("V", format!("RestDrive + ({kc}) * (E + integral(E * (({kc}) * E * (V - Drive) <= 0)) / {ti})")),
            ("Drive", "clamp(V, DriveMin, DriveMax)".into()),
        ];
        let baseline = formulas.iter().map(|(name, text)| Named::new(*name, text.as_str())).collect();
        trial::setup(Plant { baseline, ..Plant::of(&made.scenario.constants).unwrap() }, None).unwrap()
    }
}

fn seeded(seed: u64) -> (Textbook, Loop) {
    let mut random = stream(seed, 24);
    let mut between = |low: f64, high: f64| number::significant(low * (high / low).powf(random.random()), 3);
    let [time, size, effort] = [(); 3].map(|()| between(0.001, 10_000.0));
    let integrates = seed % 3 == 2;
    let sign = if seed % 4 < 2 { 1.0 } else { -1.0 };
    let plant = Textbook {
        gain: number::significant(sign * size / effort / if integrates { time } else { 1.0 }, 3),
        first: (!integrates).then_some(time),
        second: if seed % 3 == 1 || seed % 9 == 8 { number::tidy(time * between(0.05, 1.0)) } else { 0.0 },
        delay: if seed % 7 == 6 { 0.0 } else { number::tidy(time * between(0.02, 3.0)) },
    };
    let (setpoint, limit) = (if seed % 5 == 3 { -size } else { size }, effort * between(1.3, 30.0));
    let needed = (setpoint / plant.gain).signum() * limit;
    let drive = Range::spanning([needed, if integrates || seed.is_multiple_of(2) { -needed } else { 0.0 }]).unwrap();
    let description = Loop::new(plant.text(), setpoint, drive);
    (plant, description)
}

#[test]
fn the_default_loop_settles_and_its_pid_matches_the_textbook() {
    let mut faults = Vec::new();
    for seed in 0..42 {
        let (plant, description) = seeded(seed);
        let made = make_new(Structure::default(), &description).unwrap_or_else(|why| panic!("{plant:?}: {why}"));
        let pid = made.setup.baseline().unwrap();
        let ratio = measure(&pid, "iae") / measure(&plant.controlled(&made), "iae");
        let overshoot = measure(&made.setup, "overshoot").max(measure(&pid, "overshoot"));
        let off = [&made.setup, &pid].map(|it| (measure(it, "final_error") / description.setpoints[0]).abs());
        let is_robust =
            [&made.setup, &pid].iter().all(|it| margins::keeps_gain_margin(it, 1, 2.0, &Progress::default()).unwrap());
        if !(is_robust
            && ratio <= 1.3
            && overshoot < 20.0
            && off.iter().all(|&it| it < 0.01)
            && made.shortfall.is_none())
        {
            faults
                .push(format!("{plant:?}: {ratio} of SIMC's IAE, {overshoot}% over, {off:?} off, robust: {is_robust}"));
        }
    }
    assert_eq!(faults, [""; 0]);
}

#[test]
fn every_structure_reaches_the_setpoint_of_awkward_plants() {
    let wide = Range::new(-50.0, 50.0);
    let plants = [
        HEATER,
        "-40 / (s^2 + 3s + 2)",
        "5 / (100s + 1)^3",
        "(1 - 2s) / ((3s + 1)(s + 1))",
        "4 / (s^2 + 0.2s + 4)",
        "(0.5s^2 + 6s + 20) / (1.5s^2 + 7s + 20)",
        "2 exp(-3s)",
        "0.002 / s",
        "300 / (s (0.01s + 1))",
    ];
    let mut faults = Vec::new();
    for (text, &structure) in plants.iter().flat_map(|text| Structure::ALL.iter().map(move |it| (text, it))) {
        match make_new(structure, &Loop::new(*text, 7.0, wide)) {
            Err(why) => faults.push(format!("{text} {structure:?}: {why}")),
            Ok(made) => {
                let [overshoot, off] = ["overshoot", "final_error"].map(|key| measure(&made.setup, key));
                if !(overshoot < 20.0 && off.abs() < 0.07 && made.shortfall.is_none()) {
                    faults.push(format!("{text} {structure:?}: {overshoot}% over, {off} off, {:?}", made.shortfall));
                }
            }
        }
    }
    assert_eq!(faults, [""; 0]);
}

#[test]
fn an_unstable_plant_is_held_or_refused() {
    let wide = Range::new(-200.0, 200.0);
    for text in ["1 / (s^2 - 1)", "exp(-0.2s) / (s - 1)", "3 / s^2", "-5 / (s^2 + 9)"] {
        let made = make_new(Structure::Pid, &Loop::new(text, 1.0, wide)).unwrap_or_else(|why| panic!("{text}: {why}"));
        assert!(measure(&made.setup, "final_error").abs() < 0.01, "{text}");
    }
    for (text, structure, drive) in [
        ("1 / (s^2 - 1)", Structure::Pi, wide),
        ("3 / s^2", Structure::Pi, wide),
        ("exp(-3s) / (s - 1)", Structure::Pid, wide),
        ("1 / (s - 1)^3", Structure::Scheduled, wide),
    ] {
        let why = make_new(structure, &Loop::new(text, 1.0, drive)).unwrap_err();
        assert!(why.contains("unstable"), "{text}: {why}");
    }
}

#[test]
fn what_the_drive_cannot_do_is_refused_with_the_reason() {
    let percent = Range::new(0.0, 100.0);
    for (description, why) in [
        (Loop::new(HEATER, 300.0, percent), "between 0 and 250"),
        (Loop::new(HEATER, 250.0, percent), "cannot reach"),
        (Loop::new("-2 / (s + 1)", 70.0, percent), "takes a steady -35"),
        (Loop::new("1 / s", -1.0, percent), "cannot go down"),
        (Loop::new("1 / s", 1.0, Range::new(4.0, 20.0)), "stands still only"),
        (Loop::new("s / (s + 1)", 1.0, percent), "no lasting effect"),
        (Loop { load: Some(-80.0), ..heater() }, "under the load"),
        (Loop { setpoints: vec![70.0, -5.0], ..heater() }, "setpoint of -5"),
        (Loop { rest: OperatingPoint { output: 70.0, drive: 28.0 }, ..heater() }, "nothing would move"),
        (Loop::new("s^2 / (s + 1)", 1.0, percent), "not proper"),
        (Loop::new("K / s", 1.0, percent), "write a number for \"K\""),
        (Loop::new("exp(s) / s", 1.0, percent), "minus"),
        (Loop { step: Some(1e-6), ..heater() }, "steps"),
    ] {
        let refusal = make_new(Structure::Pid, &description).unwrap_err();
        assert!(refusal.contains(why), "{refusal}");
    }
}

#[test]
fn a_loop_starts_from_its_operating_point_and_meets_its_load_and_noise() {
    let rest = OperatingPoint { output: 120.0, drive: 40.0 };
    let description = Loop { rest, setpoints: vec![150.0, 90.0], load: Some(-10.0), noise: Some(0.5), ..heater() };
    let made = make_new(Structure::Pid, &description).unwrap();
    for setup in [made.setup.baseline().unwrap(), made.setup.clone()] {
        let [actual, drive] = ["Actual", "Drive"].map(|name| trace(&setup, name));
        let third = actual.len() / 3;
        let late = |values: &[f64], part: usize| values[part * third - 30..part * third].to_vec();
        let mean = |values: Vec<f64>| values.iter().sum::<f64>() / 30.0;
        assert_eq!(actual[0], 120.0);
        for (part, (value, steady)) in (1..).zip([(150.0, 52.0), (90.0, 28.0), (90.0, 38.0)]) {
            assert!((mean(late(&actual, part)) - value).abs() < 1.0 && (mean(late(&drive, part)) - steady).abs() < 1.5);
        }
        assert!(Range::spanning(late(&drive, 3)).unwrap().span() < 15.0);
    }
}

#[test]
fn the_pid_does_not_wind_up() {
    let made = make_new(Structure::Pid, &Loop { setpoints: vec![240.0], ..heater() }).unwrap();
    let pid = made.setup.baseline().unwrap();
    assert!(trace(&pid, "Drive").iter().filter(|&&drive| drive == 100.0).count() as f64 * made.step() > 60.0);
    assert!(trace(&pid, "PidIntegral").iter().all(|&integral| integral <= 100.0));
}

/// A system as papers have them: Mamdani, with inputs from -6 to 6 and outputs of these names and ranges.
fn imported(structure: Structure, outputs: &[(&str, f64, f64)]) -> Chain {
    let variable = |side, &(name, min, max): &(&str, f64, f64)| {
        crate::runtime::model::Variable::new(side, name, Range::new(min, max))
    };
    let inputs = [("e", -6.0, 6.0), ("ec", -6.0, 6.0)].iter().map(|it| variable(Side::Input, it)).collect();
    let mut system =
        System { inputs, outputs: outputs.iter().map(|it| variable(Side::Output, it)).collect(), ..System::default() };
    fill_rule_base(&mut system, structure, 7, SystemType::Mamdani);
    chain_of(system)
}

#[test]
fn an_imported_system_is_recognised_and_keeps_its_ranges() {
    let scheduler = imported(Structure::Scheduled, &[("delta_Kp", -0.3, 0.3), ("dKi", -0.06, 0.06), ("KD", 0.0, 3.0)]);
    for (chain, structure, uses) in [
        (scheduler, Structure::Scheduled, &Use::GAINS[..]),
        (imported(Structure::Pd, &[("du", -4.5, 4.5)]), Structure::Pi, &[Use::Drive]),
        (imported(Structure::Pd, &[("Drive", 0.0, 255.0)]), Structure::Pid, &[Use::Drive]),
    ] {
        let wiring = Wiring::guess(&chain);
        assert_eq!(
            wiring,
            Wiring { structure: Some(structure), feeds: vec![Feed::Error, Feed::Rate], uses: uses.into() }
        );
        let made = make_for(&chain, &wiring, &Loop { setpoints: vec![40.0, 70.0], ..heater() }).unwrap();
        let system = made.applied_to(System::clone(chain.interface()));
        assert_eq!((&made.shortfall, &system.inputs), (&None, &chain.interface().inputs));
        assert_eq!(Wiring::guess(&chain_of(system)), wiring);
        assert!(measure(&made.setup, "overshoot") < 20.0 && measure(&made.setup, "final_error").abs() < 0.3);
        // The second step comes late in the run, and must not send the value down first.
        let actual = trace(&made.setup, "Actual");
        assert!(actual[actual.len() / 2..].iter().all(|&value| value > 39.0), "{structure:?}");
    }
}

#[test]
fn the_rules_output_moves_the_drive_its_own_way_whatever_the_plants_sign() {
    for structure in [Structure::Pi, Structure::Pd, Structure::Pid] {
        for (plant, setpoint, sign) in [(HEATER, 70.0, 1.0), ("-2.5 exp(-8s) / (60s + 1)", -70.0, -1.0)] {
            let made = make_new(structure, &Loop::new(plant, setpoint, Range::new(0.0, 100.0))).unwrap();
            let gain = |name| made.setup.controllers[0].chain().parameter(name).unwrap();
            assert!(gain("OutputGain") > 0.0 && gain("ErrorGain") * sign > 0.0, "{structure:?} on {plant}");
            assert!(measure(&made.setup, "final_error").abs() < 1.0, "{structure:?} on {plant}");
        }
    }
}

#[test]
fn an_error_is_told_from_its_rate_whatever_it_is_the_error_of() {
    for quantity in ["Temperature", "Velocity", "FlowRate"] {
        let mut system = System::clone(imported(Structure::Pd, &[("Drive", 0.0, 255.0)]).interface());
        system.inputs[0].name = format!("{quantity}Error");
        system.inputs[1].name = format!("{quantity}ErrorChange");
        assert_eq!(Wiring::guess(&chain_of(system.clone())).feeds, [Feed::Error, Feed::Rate], "{quantity}");
        system.inputs.swap(0, 1);
        assert_eq!(Wiring::guess(&chain_of(system)).feeds, [Feed::Rate, Feed::Error], "{quantity}");
    }
}

#[test]
fn a_gain_that_drives_the_plant_is_remarked_on() {
    let chain = imported(Structure::Pd, &[("dKp", -1.0, 1.0)]);
    let made = make_for(&chain, &Wiring::guess(&chain).with_structure(Structure::Pid, &chain), &heater()).unwrap();
    assert!(made.shortfall.unwrap().contains("scheduled"));
}

#[test]
fn any_built_in_design_goes_into_a_loop_or_is_told_why_not() {
    for name in ["Tipper", "Dweeb", "Turret", "TankControl", "CruiseControl"] {
        let chain = built_in::chain(name).unwrap();
        let wiring = if chain.has_controller() { Wiring::of_design(&chain) } else { Wiring::guess(&chain) };
        let made = make_for(&chain, &wiring, &Loop::new("2 / (5s + 1)", 1.0, Range::new(-1.0, 1.0))).unwrap();
        assert_eq!(run(&made.setup).outcome.faults(), [], "{name}");
        assert_eq!(read(&made.scenario, made.setup.controllers[0].chain()).unwrap().0.setpoints, [1.0], "{name}");
    }
    let tank = Wiring::of_design(&built_in::chain("TankControl").unwrap());
    assert_eq!(tank.feeds, [Feed::Setpoint, Feed::Measured]);
}

#[test]
fn editing_a_loop_keeps_its_gains_and_what_was_written_by_hand() {
    let made = make_new(Structure::Pid, &Loop { unit: "°C".into(), load: Some(-5.0), ..heater() }).unwrap();
    let chain = made.setup.controllers[0].chain().with_parameter("OutputGain", 123.0);
    let mut plant = Plant::of(&made.scenario.constants).unwrap();
    plant.parameters.push(Named::new("Lag", 60.0));
    plant.transfer_functions[0].value.denominator[0] = "Lag".into();
    plant.signals.iter_mut().find(|it| it.name == "Measured").unwrap().value = "round(Actual * 10) / 10".into();
    let mut earlier = Scenario { constants: plant.into_constants(), seed: 7, ..made.scenario };
    earlier.constants.set_number("Kp", 1.25);

    let (description, wiring) = read(&earlier, &chain).unwrap();
    assert_eq!((description.plant.as_str(), description.unit.as_str()), ("2.5 exp(-8 s) / (60 s + 1)", "°C"));
    let edit =
        |description: &Loop| make(&chain, &wiring, description, Some(&earlier), &Progress::default()).unwrap().unwrap();
    assert_eq!(edit(&description).scenario.write(), earlier.write());

    let edited = edit(&Loop { setpoints: vec![50.0], drive: Range::new(0.0, 80.0), load: None, ..description.clone() });
    let (constants, design) = (&edited.scenario.constants, edited.setup.controllers[0].chain());
    assert_eq!(
        ["Target", "Kp", "Lag", "DriveMax", "LoadSize"].map(|key| constants.get(key)),
        [Some(50.0), Some(1.25), Some(60.0), Some(80.0), None]
    );
    assert_eq!(["OutputGain", "DriveMax"].map(|key| design.parameter(key)), [Some(123.0), Some(80.0)]);
    assert!(
        edited.replaced.is_empty() && edited.scenario.write().contains("round(Actual") && edited.scenario.seed == 7
    );
    assert_eq!(edit(&Loop { noise: Some(0.1), ..description }).replaced, ["Measured"]);
}

#[test]
fn a_step_that_saturates_the_drive_does_not_hide_a_wild_small_one() {
    let spindle = "142 exp(-0.003s) / ((0.085s + 1)(0.006s + 1))";
    let description = Loop { step: Some(0.002), ..Loop::new(spindle, 1800.0, Range::new(-24.0, 24.0)) };
    let mut made = make_new(Structure::Pid, &description).unwrap();
    assert_eq!(made.scenario.goals.limits, [("overshoot".into(), 10.0)]);
    made.setup.set_number("Target", 50.0);
    assert!(measure(&made.setup, "overshoot") < 20.0);
}

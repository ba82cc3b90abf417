//! Seeded random systems, with every shape, operator and hedge.

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64Mcg as Random;

use crate::runtime::model::shape::Role;
use crate::runtime::model::{Choice, Function, Hedge, Kind, Rule, SNorm, Shape, System, TNorm};

pub fn system(seed: u64) -> (System, Random) {
    let mut random = <Random as rand::SeedableRng>::seed_from_u64(seed);
    let mut system = super::system(random.random_range(1..=3), &[]);
    system.settings.sampling.count = 11;
    for set in system.inputs.iter_mut().flat_map(|input| &mut input.sets) {
        set.function = function(&mut random);
    }
    if random.random_bool(0.4) {
        system.settings.and = *TNorm::ALL.choose(&mut random).unwrap();
        system.settings.or = *SNorm::ALL.choose(&mut random).unwrap();
    }
    if random.random_bool(0.2) {
        system.settings.aggregation = SNorm::ProbabilisticSum;
    }
    system.outputs.push(system.outputs[0].clone());
    system.outputs[1].name = "Z".into();
    let mut names = ["A", "B", "C"][..system.inputs.len()].to_vec();
    names.extend(random.random_bool(0.25).then_some("Z"));
    for _ in 0..random.random_range(1..=12) {
        let (condition, conclusion) = (condition(&mut random, &names, 2), clause(&mut random, &["Y", "Y", "Z"]));
        let conclusion =
            if random.random_bool(0.1) { format!("{} ({conclusion})", hedge(&mut random)) } else { conclusion };
        let weight = [1.0, 1.0, 1.0, 1.0, 0.5, 0.1, 0.0].choose(&mut random).unwrap();
        system.rules.make_mut().push(Rule::new(format!("IF {condition} THEN {conclusion} WITH {weight}")));
    }
    (system, random)
}

/// A value from 0 to 10. Whole ones coincide with the sets' corners.
pub fn position(random: &mut Random) -> f64 {
    if random.random_bool(0.4) { f64::from(random.random_range(0..=10)) } else { random.random_range(0.0..10.0) }
}

fn function(random: &mut Random) -> Function {
    loop {
        let mut places = [(); 4].map(|()| position(random));
        places.sort_by(f64::total_cmp);
        // Shapes that are zero somewhere are the ones that make gaps.
        let kinds = if random.random_bool(0.4) { &[Kind::Triangle, Kind::Trapezoid] } else { Kind::ALL };
        let kind = *kinds.choose(random).unwrap();
        let number = |(param, place): (Role, f64)| match param {
            Role::Vertex => place,
            Role::Position | Role::End => position(random),
            Role::Slope { .. } => random.random_range(-20.0..20.0),
            Role::Level => f64::from(random.random_range(0..=2)) / 2.0,
            _ => 10f64.powf(random.random_range(-1.0..0.5)),
        };
        let numbers: Vec<f64> = kind.spec().params.iter().map(|param| param.role).zip(places).map(number).collect();
        let shape = if random.random_bool(0.08) {
            Shape::Points(places.map(|x| [x, f64::from(random.random_range(0..=2)) / 2.0]).into())
        } else {
            Shape::new(kind, &numbers)
        };
        let height = if random.random_bool(0.1) { 0.7 } else { 1.0 };
        let function = Function { inverted: random.random_bool(0.15), height, ..shape.into() };
        if function.is_drawable() {
            return function;
        }
    }
}

fn condition(random: &mut Random, names: &[&str], depth: usize) -> String {
    if depth == 0 || random.random_bool(0.4) {
        return clause(random, names);
    }
    let (a, b) = (condition(random, names, depth - 1), condition(random, names, depth - 1));
    let hedge = if random.random_bool(0.15) { hedge(random) } else { "" };
    format!("{hedge} ({a} {} {b})", ["AND", "AND", "OR"].choose(random).unwrap())
}

fn clause(random: &mut Random, names: &[&str]) -> String {
    let hedge = if random.random_bool(0.2) { hedge(random) } else { "" };
    format!("{} IS {hedge} {}", names.choose(random).unwrap(), ["Low", "Mid", "High"].choose(random).unwrap())
}

fn hedge(random: &mut Random) -> &'static str {
    if random.random_bool(0.5) { "NOT" } else { Hedge::ALL.choose(random).unwrap().caption() }
}

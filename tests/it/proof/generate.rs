//! Seeded random designs, with every shape, operator, hedge and method.

use fuzzyforge::internal::model::formula::{Builtin, Formula};
use fuzzyforge::internal::model::shape::{Curve, Linear, Outline, Role};
use fuzzyforge::internal::model::*;
use fuzzyforge::internal::project::{Chain, Member};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
pub use rand_pcg::Pcg64Mcg as Random;

const RANGES: [Range; 5] =
    [Range::UNIT, Range::new(-8.0, 8.0), Range::new(-30.0, -10.0), Range::new(100.0, 3300.0), Range::new(0.0, 0.0625)];

pub struct Case {
    /// A design whose last output is the one to test. Its last system has a decision.
    pub chain: Chain,
    /// The method of the last output, or what is special about the design.
    pub family: &'static str,
    pub random: Random,
}

/// A design of up to four inputs. Half of them have orderly sets and a grid of rules, and half have anything at all.
pub fn case(seed: u64) -> Case {
    let mut random = Random::seed_from_u64(seed);
    let common = [Defuzzifier::Centroid, Defuzzifier::WeightedAverage];
    let pick = if random.random_bool(0.4) { &common[..] } else { Defuzzifier::ALL };
    let method = *pick.choose(&mut random).unwrap();
    let special = random.random_range(0..10);
    loop {
        let names = &["A", "B", "C", "D"][..random.random_range(1..=4)];
        let inputs = Vec::from_iter(names.iter().map(|name| (*name, *RANGES.choose(&mut random).unwrap())));
        let mut last = system(&mut random, &inputs, ["Z", "Y"], method);
        let mut members = Vec::new();
        let family = match special {
            0 if method.reduces() => {
                blur(&mut random, &mut last);
                "Type-2"
            }
            1 if method.uses_curve() => {
                last.settings.sampling.grid = Grid::Exact;
                if method == Defuzzifier::Centroid { "Exact centroid" } else { "Exact, other methods" }
            }
            2 => {
                last.settings.activation = Activation {
                    method: *ActivationMethod::ALL[1..].choose(&mut random).unwrap(),
                    count: random.random_range(1..=3),
                    threshold: *[0.0, 0.25, 0.5].choose(&mut random).unwrap(),
                    comparison: *Comparison::ALL.choose(&mut random).unwrap(),
                };
                "With an activation method"
            }
            3 => {
                let method = *common.choose(&mut random).unwrap();
                let own = [&inputs[1..inputs.len().min(2)], &[("E", Range::UNIT)]].concat();
                let mut first = system(&mut random, &own, ["X", "A"], method);
                let from = std::mem::replace(&mut first.outputs[1].range, inputs[0].1);
                Edit::RescaleSets(Side::Output.at(1), from).apply(&mut first);
                members.push(Member::new("First", first));
                "A project"
            }
            _ => method.caption(),
        };
        members.push(Member::new("Last", last));
        let chain = if members.len() == 1 { members.remove(0).into() } else { Chain::of_members(members, Vec::new()) };
        if !chain.is_partial() {
            return Case { chain, family, random };
        }
    }
}

fn system(random: &mut Random, inputs: &[(&str, Range)], outputs: [&str; 2], method: Defuzzifier) -> System {
    let is_orderly = random.random_bool(0.5);
    let mut system = System::default();
    system.inputs.extend(inputs.iter().map(|&(name, range)| variable(random, Side::Input, name, range, is_orderly)));
    if inputs.len() > 2 && random.random_bool(0.2) {
        Edit::SetKind(Side::Input.at(2), InputKind::Category).apply(&mut system);
    }
    let range = *RANGES.choose(random).unwrap();
    for (index, name) in outputs.into_iter().enumerate() {
        let mut output = variable(random, Side::Output, name, range, is_orderly);
        output.output.fallback =
            *[Fallback::Middle, Fallback::Middle, Fallback::Value(range.min)].choose(random).unwrap();
        output.output.fallback = if random.random_bool(0.03) { Fallback::Undefined } else { output.output.fallback };
        for set in output.sets.iter_mut().filter(|_| !method.uses_curve()) {
            let readable = Vec::from_iter(inputs.iter().copied().chain((index == 1).then_some((outputs[0], range))));
            conclusion(random, &mut set.function, range, method, &readable[..inputs.len()], &readable);
        }
        system.outputs.push(output);
    }
    let settings = &mut system.settings;
    settings.defuzzifier = method;
    settings.sampling.grid =
        *[Grid::Automatic, Grid::Automatic, Grid::Ends, Grid::Midpoints, Grid::LeftEnds].choose(random).unwrap();
    settings.sampling.count = *[21, 50, 101].choose(random).unwrap();
    let choices = if random.random_bool(0.4) { usize::MAX } else { 2 };
    settings.and = any_of(random, choices);
    settings.or = any_of(random, choices);
    settings.implication = any_of(random, choices);
    settings.aggregation = any_of(random, choices.max(4));
    let rules = if is_orderly { grid(random, &system) } else { any_rules(random, &system) };
    system.rules = rules.into_iter().map(Rule::new).collect();
    let veto =
        |random: &mut Random| Veto { output: outputs[1].into(), rule: Rule::new(condition(random, &system.inputs, 1)) };
    let vetoes = Vec::from_iter(random.random_bool(0.3).then(|| veto(random)));
    let mut decision = Decision::new(format!("Choice{}", outputs[0]), outputs.map(String::from).into());
    decision.vetoes = vetoes;
    system.decisions.push(decision);
    system
}

/// One of the first so many of a kind.
fn any_of<C: Choice>(random: &mut Random, count: usize) -> C {
    *C::ALL[..count.min(C::ALL.len())].choose(random).unwrap()
}

fn variable(random: &mut Random, side: Side, name: &str, range: Range, is_orderly: bool) -> Variable {
    let count = random.random_range(2..=4);
    let humps =
        [Kind::Triangle, Kind::Triangle, Kind::Trapezoid, Kind::Gaussian, Kind::Bell, Kind::PiShape, Kind::Cosine];
    let (kind, step) = (*humps.choose(random).unwrap(), range.span() / f64::from(count - 1));
    let mut set = |index: i32| {
        let outline = Outline([-1.0, -0.1, 0.1, 1.0].map(|offset| range.min + step * (f64::from(index) + offset)));
        let function =
            if is_orderly { Shape::Curve(Curve::fitted(kind, outline)).into() } else { function(random, range) };
        Set::new(format!("S{index}"), function)
    };
    let sets = (0..count).map(&mut set).collect();
    Variable { sets, clamp: random.random_bool(0.6), ..Variable::new(side, name, range) }
}

/// A place in a range. Eighths often coincide, which makes vertical sides and ties.
pub fn place(random: &mut Random, range: Range) -> f64 {
    range.at(if random.random_bool(0.4) { f64::from(random.random_range(0..=8)) / 8.0 } else { random.random() })
}

fn function(random: &mut Random, range: Range) -> Function {
    loop {
        let mut places = [(); 4].map(|()| place(random, range));
        places.sort_by(f64::total_cmp);
        let kind: Kind = if random.random_bool(0.3) { any_of(random, 3) } else { any_of(random, usize::MAX) };
        let number = |(role, vertex): (Role, f64)| {
            let length = range.span() * 10f64.powf(random.random_range(-1.7..-0.3));
            match role {
                Role::Vertex => vertex,
                Role::Position | Role::End => place(random, range),
                Role::Width { reach, .. } => length / reach.abs(),
                Role::Tolerance { .. } => length * f64::from(random.random_bool(0.7)),
                Role::Slope { .. } => [-2.0, 2.0].choose(random).unwrap() / length,
                Role::Steepness { .. } => 1.0 / (length * length),
                Role::Exponent => *[0.4, 1.0, 2.0, 2.7].choose(random).unwrap(),
                Role::Level => f64::from(random.random_range(0..=2)) / 2.0,
            }
        };
        let numbers = Vec::from_iter(kind.spec().params.iter().map(|param| param.role).zip(places).map(number));
        let shape = match random.random_bool(0.08) {
            true => Shape::Points(places.map(|x| [x, f64::from(random.random_range(0..=4)) / 4.0]).into()),
            false => Shape::new(kind, &numbers),
        };
        let height = if random.random_bool(0.1) { 0.7 } else { 1.0 };
        let function = Function { inverted: random.random_bool(0.12), height, ..shape.into() };
        if function.is_drawable() {
            return function;
        }
    }
}

/// Perhaps turns an output's set into a constant, a linear function, a formula, or a set that can be read backwards.
fn conclusion(
    random: &mut Random,
    set: &mut Function,
    range: Range,
    method: Defuzzifier,
    inputs: &[(&str, Range)],
    readable: &[(&str, Range)],
) {
    while method.is_tsukamoto() && set.inverse(0.5).is_none() {
        *set = function(random, range);
    }
    let shape = match random.random_range(0..10) {
        _ if method.is_tsukamoto() => return,
        0..3 => Shape::new(Kind::Singleton, &[place(random, range), 0.0]),
        3..5 => {
            let mut linear = Linear { coefficients: Vec::new(), constant: place(random, range) };
            for (name, own) in inputs {
                let factor = random.random_range(-0.5..0.5) * range.span() / own.span();
                linear.coefficients.push(((*name).into(), factor));
                linear.constant -= factor * own.middle();
            }
            Shape::Linear(linear)
        }
        5 => {
            let text = format!("({}) + {} * {}", range.middle(), range.span() / 4.0, formula(random, readable, 2));
            Shape::Formula(Formula::new(text))
        }
        _ => return,
    };
    *set = shape.into();
}

fn formula(random: &mut Random, variables: &[(&str, Range)], depth: usize) -> String {
    if depth == 0 || random.random_bool(0.3) {
        let (name, range) = variables.choose(random).unwrap();
        let shift = [0.0, 0.5, -1.0].choose(random).unwrap();
        let scaled = format!("(({name} - ({})) / {} - ({shift}))", range.min, range.span());
        return if random.random_bool(0.25) { ["2", "0.5", "3"].choose(random).unwrap().to_string() } else { scaled };
    }
    let builtin: Builtin = any_of(random, usize::MAX);
    let ([a, b], word) = ([(); 2].map(|()| formula(random, variables, depth - 1)), builtin.caption());
    match (builtin.arity(), word.len()) {
        (1, _) => format!("({word}({a}))"),
        (_, 1) => format!("({a} {word} {b})"),
        _ => format!("{word}({a}, {b})"),
    }
}

/// A rule for each combination of sets, of which a few may be missing.
fn grid(random: &mut Random, system: &System) -> Vec<String> {
    let mut conditions = vec![Vec::new()];
    for input in &system.inputs {
        let longer =
            |before: &Vec<String>, set: &Set| [&before[..], &[format!("{} IS {}", input.name, set.name)]].concat();
        conditions = conditions.iter().flat_map(|before| input.sets.iter().map(|set| longer(before, set))).collect();
    }
    let kept = *[1.0, 1.0, 0.9].choose(random).unwrap();
    conditions.retain(|_| random.random_bool(kept));
    let rule = |clauses: &Vec<String>| {
        let conclusions =
            system.outputs.iter().map(|it| format!("{} IS {}", it.name, it.sets.choose(random).unwrap().name));
        format!("IF {} THEN {}", clauses.join(" AND "), Vec::from_iter(conclusions).join(" AND "))
    };
    conditions.iter().map(rule).collect()
}

fn any_rules(random: &mut Random, system: &System) -> Vec<String> {
    let mut tested = system.inputs.clone();
    if random.random_bool(0.15) && system.outputs[0].sets.iter().all(|set| set.function.has_curve()) {
        tested.push(system.outputs[0].clone());
    }
    let mut rules = Vec::new();
    for _ in 0..random.random_range(2..=14) {
        let output = &system.outputs[usize::from(random.random_bool(0.65))];
        let set = output.sets.choose(random).unwrap();
        let own = if set.function.has_curve() { hedge(random, 0.12) } else { "" };
        let conclusion = format!("{} IS {own} {}", output.name, set.name);
        let conclusion =
            if random.random_bool(0.06) { format!("{} ({conclusion})", hedge(random, 1.0)) } else { conclusion };
        let weight = [1.0, 1.0, 1.0, 1.0, 0.5, 0.1, 0.0].choose(random).unwrap();
        rules.push(format!("IF {} THEN {conclusion} WITH {weight}", condition(random, &tested, 2)));
    }
    rules
}

fn condition(random: &mut Random, variables: &[Variable], depth: usize) -> String {
    if depth == 0 || random.random_bool(0.35) {
        let variable = variables.choose(random).unwrap();
        return format!("{} IS {} {}", variable.name, hedge(random, 0.2), variable.sets.choose(random).unwrap().name);
    }
    let [a, b] = [(); 2].map(|()| condition(random, variables, depth - 1));
    format!("{} ({a} {} {b})", hedge(random, 0.12), ["AND", "AND", "OR"].choose(random).unwrap())
}

fn hedge(random: &mut Random, chance: f64) -> &'static str {
    match random.random_bool(chance) {
        true if random.random_bool(0.4) => "NOT",
        true => any_of::<Hedge>(random, usize::MAX).caption(),
        false => "",
    }
}

/// Gives most sets a lower function.
fn blur(random: &mut Random, system: &mut System) {
    system.settings.reduction = any_of(random, 2);
    let is_weighted = !system.settings.defuzzifier.uses_curve();
    for variable in system.inputs.iter_mut().chain(&mut system.outputs).filter(|it| !it.is_discrete()) {
        for function in variable.sets.iter_mut().map(|set| &mut set.function) {
            let lower = match function.is_value() && is_weighted {
                true => Shape::new(Kind::Singleton, &[place(random, variable.range), 0.0]).into(),
                false => Function { height: function.height * random.random_range(0.4..1.0), ..function.clone() },
            };
            let banded = function.with_lower(Some(lower));
            if random.random_bool(0.8) && banded.large_excess(variable.range).is_none() {
                *function = banded;
            }
        }
    }
}

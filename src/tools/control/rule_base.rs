//! The sets and rules that a new controller starts with.

use super::Structure;
use crate::runtime::model::{Range, Side, System, SystemType, TNorm, Variable};
use crate::tools::scaffold::{Partition, PartitionStyle, rule_table};

/// How many sets each of a new controller's variables can have.
pub const SET_COUNTS: [usize; 3] = [3, 5, 7];
pub const DEFAULT_SET_COUNT: usize = 5;

const SIGNED: [(&str, &str); 7] = [
    ("NB", "Negative big"),
    ("NM", "Negative medium"),
    ("NS", "Negative small"),
    ("ZE", "Zero"),
    ("PS", "Positive small"),
    ("PM", "Positive medium"),
    ("PB", "Positive big"),
];

impl Structure {
    /// The names of a new system's variables on one side.
    pub fn variable_names(self, side: Side) -> &'static [&'static str] {
        match (self, side) {
            (Self::Pi, Side::Input) => &["Error", "ErrorIntegral"],
            (_, Side::Input) => &["Error", "ErrorRate"],
            (Self::Scheduled, Side::Output) => &["KpChange", "KiChange", "KdChange"],
            (_, Side::Output) => &["Control"],
        }
    }
}

/// A system for a structure, with one of [`SET_COUNTS`] sets in each variable. Its rules conclude constants, so that its
/// surface is flat about the zero and its generated code is small.
pub fn new_system(structure: Structure, set_count: usize) -> System {
    let variables = |side: Side| {
        let names = structure.variable_names(side).iter();
        names.map(|&name| Variable { default: 0.0, ..Variable::new(side, name, Range::new(-1.0, 1.0)) }).collect()
    };
    let mut system = System { inputs: variables(Side::Input), outputs: variables(Side::Output), ..System::default() };
    fill_rule_base(&mut system, structure, set_count, SystemType::TakagiSugeno);
    system
}

/// Gives the method, the sets and the rules of a structure to a system that has that structure's variables.
pub fn fill_rule_base(system: &mut System, structure: Structure, set_count: usize, method: SystemType) {
    let is_constant = method == SystemType::TakagiSugeno;
    system.settings.defuzzifier = method.defuzzifier();
    if is_constant {
        // The product makes the surface flat between the rules, where the minimum ripples.
        system.settings.and = TNorm::Product;
    }
    let names: &[usize] = match set_count {
        3 => &[0, 3, 6],
        5 => &[0, 2, 3, 4, 6],
        _ => &[0, 1, 2, 3, 4, 5, 6],
    };
    for side in Side::BOTH {
        let style =
            if is_constant && side == Side::Output { PartitionStyle::Singletons } else { PartitionStyle::Triangles };
        for variable in system.side_mut(side) {
            variable.sets = Partition { count: names.len(), style }.sets(variable.range);
            for (set, &index) in variable.sets.iter_mut().zip(names) {
                (set.name, set.about.label) = (SIGNED[index].0.into(), SIGNED[index].1.into());
            }
        }
    }
    let middle = names.len() as isize / 2;
    let rules = rule_table(system, |sets| {
        let [error, other] = [sets[0], sets[1]].map(|set| set as isize - middle);
        let levels =
            if structure == Structure::Scheduled { schedule(error, other).into() } else { vec![error + other] };
        levels.into_iter().map(|level| (level.clamp(-middle, middle) + middle) as usize).collect()
    });
    system.rules = rules.collect();
}

/// The changes of Kp, Ki and Kd at an error and its rate, each counted in sets from the zero.
///
/// Far from the setpoint the loop pushes harder and adds up less, and while it closes in fast it brakes. When it is driven
/// away, as by a load, it pushes harder and adds up more.
fn schedule(error: isize, rate: isize) -> [isize; 3] {
    let (far, fast) = (error.abs(), rate.abs());
    if error * rate < 0 { [far - fast, -far, (fast - far).max(0)] } else { [far + fast, fast - far, 0] }
}

//! Parts a system in two: a new one with some of its rules, and what remains. Together in a project they do its work.

mod reach;

pub use reach::Tie;

use std::sync::Arc;

use fuzzyforge::internal::analysis::pins;
use fuzzyforge::internal::model::controller::Controller;
use fuzzyforge::internal::model::{Decision, Pin, Requirement, Rule, Side, System, Variable, name};
use fuzzyforge::internal::project::{Address, Chain, Member, Project, Source, Wire};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::usage::{self, Names};
use reach::Reach;

/// How many points the results are compared at.
pub const COMPARED_POINTS: usize = 500;

/// What becomes of the remaining rules that test an output which leaves.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Dependants {
    /// The rules stay, and test the output's value through a wire.
    #[default]
    Wired,
    /// The rules leave too, so they go on testing how strongly the output's sets are concluded.
    TakenAlong,
}

/// A system in two parts.
#[derive(Clone, Debug)]
pub struct Extraction {
    /// The new system.
    pub part: Arc<System>,
    /// What remains of the old system.
    pub rest: Arc<System>,
    /// The old system's controller, which goes around both parts.
    pub controller: Option<Arc<Controller>>,
    /// The old system's requirements that depend on both parts, and so become the project's.
    pub requirements: Vec<Requirement>,
    /// Why more leaves than was selected: each kind of tie, with the outputs that it is about.
    pub ties: Vec<(Tie, Vec<String>)>,
}

impl Extraction {
    /// Takes the `selected` rules out of a compiled system, with all that cannot be parted from them.
    pub fn of(whole: &Chain, selected: &[usize], dependants: Dependants) -> Self {
        let system = whole.interface();
        let reach = Reach::of(system, selected, dependants);
        let [mut part, mut rest] = [true, false].map(|leaves| {
            let is_here = |output: &str| reach.outputs.has(output) == leaves;
            let rules = system.rules.iter().zip(&reach.rules).filter(|(_, it)| **it == leaves);
            let is_decided_here = |it: &&Decision| it.outputs.iter().any(|it| reach.outputs.has(it)) == leaves;
            System {
                settings: system.settings.clone(),
                outputs: system.outputs.iter().filter(|output| is_here(&output.name)).cloned().collect(),
                rules: rules.map(|(rule, _)| Rule::clone(rule)).collect(),
                decisions: system.decisions.iter().filter(is_decided_here).cloned().collect(),
                controller: None,
                ..if leaves { System::default() } else { System::clone(system) }
            }
        });
        let taken: Vec<Variable> = system.inputs.iter().filter(uses(&part)).cloned().collect();
        let is_taken = |input: &Variable| taken.iter().any(|it| it.name == input.name);
        let kept = {
            let is_used = uses(&rest);
            let kept = system.inputs.iter().filter(|input| is_used(input) || !is_taken(input)).cloned();
            kept.chain(part.outputs.iter().filter(&is_used).map(fed_by)).collect()
        };
        (part.inputs, rest.inputs) = (taken, kept);
        part.pins = system.pins.iter().filter_map(|pin| share_of_pin(whole, pin, &part)).collect();
        let stays = |pin: &Pin| share_of_pin(whole, pin, &rest).or_else(|| is_bare(pin).then(|| pin.clone()));
        rest.pins = system.pins.iter().filter_map(stays).collect();
        let is_fed = part.outputs.iter().any(|output| rest.find_on(Side::Input, &output.name).is_some());
        let mut requirements = Vec::new();
        for mut requirement in std::mem::take(&mut rest.requirements) {
            let leaves = requirement.subject().is_some_and(|subject| {
                part.find_on(Side::Output, subject).is_some()
                    || part.decisions.iter().any(|it| name::same(&it.name, subject))
            });
            let home = if leaves { &mut part } else { &mut rest };
            let has_its_names = requirement.variable_names_mut().all(|(side, name)| home.find_on(side, name).is_some());
            (if has_its_names && (leaves || !is_fed) { &mut home.requirements } else { &mut requirements })
                .push(requirement);
        }
        Self {
            part: part.into(),
            rest: rest.into(),
            controller: system.controller.clone(),
            requirements,
            ties: reach.ties,
        }
    }

    /// The new system's outputs that the old one takes as inputs.
    pub fn wired_back(&self) -> impl Iterator<Item = &Variable> {
        self.part.outputs.iter().filter(|output| self.rest.find_on(Side::Input, &output.name).is_some())
    }

    /// Puts the new system after the old one in a project, and has its wires and tests follow the variables. A
    /// controller becomes the project's, so it needs a project that is new.
    pub fn join(&self, project: &mut Project, old: &Source, new: &Source) {
        let after_old = project.systems.iter().position(|it| it == old).map_or(project.systems.len(), |at| at + 1);
        project.systems.insert(after_old, new.clone());
        project.controller = self.controller.clone().or(project.controller.take());
        let (old, new) = (old.name(), new.name());
        let is_in = |system: &System, side, end: &Address| {
            name::same(&end.system, &old) && system.find_on(side, &end.variable).is_some()
        };
        for mut wire in std::mem::take(&mut project.wires) {
            if is_in(&self.part, Side::Output, &wire.from) {
                wire.from.system.clone_from(&new);
            }
            let feeds_part = is_in(&self.part, Side::Input, &wire.to);
            let copy = feeds_part.then(|| Wire { to: Address::new(&new, &wire.to.variable), ..wire.clone() });
            let is_kept = !feeds_part || is_in(&self.rest, Side::Input, &wire.to);
            project.wires.extend(is_kept.then_some(wire).into_iter().chain(copy));
        }
        let back = |it: &Variable| Wire::new(Address::new(&new, &it.name), Address::new(&old, &it.name));
        project.wires.extend(self.wired_back().map(back));

        // A name that several systems share is written with its system's.
        let of_pins = project.pins.iter_mut().flat_map(|pin| {
            let outputs = pin.expectations.iter_mut().map(|expected| &mut expected.output);
            outputs.chain(pin.winners.iter_mut().map(|expected| &mut expected.decision))
        });
        for written in of_pins.chain(project.requirements.iter_mut().filter_map(Requirement::subject_mut)) {
            let moved = Address::parse(written).filter(|it| name::same(&it.system, &old));
            if let Some(moved) = moved.filter(|it| self.part.has_name(&it.variable)) {
                *written = Address::new(&new, &moved.variable).to_string();
            }
        }
        project.requirements.extend_from_slice(&self.requirements);
    }

    /// Runs the two parts beside the `whole` at seeded random points. Returns each output that differs, with its
    /// largest difference, which is infinite if only one of the two is defined.
    pub fn differences(&self, whole: &Chain) -> Vec<(Variable, f64)> {
        let members = vec![Member::new("Rest", self.rest.clone()), Member::new("Part", self.part.clone())];
        let (parted, system) = (Chain::of_members(members, Vec::new()), whole.interface());
        let (mut random, mut largest) = (Pcg64::seed_from_u64(1), vec![0.0; system.outputs.len()]);
        for _ in 0..COMPARED_POINTS {
            let value = |input: &Variable| (input.name.clone(), input.range.or_drawable().at(random.random()));
            let point = Pin { inputs: system.inputs.iter().map(value).collect(), ..Pin::default() };
            let (before, after) = (results(whole, &point), results(&parted, &point));
            for ((output, before), largest) in system.names(Side::Output).zip(before).zip(&mut largest) {
                let after = parted.interface().find_on(Side::Output, output).map_or(f64::NAN, |index| after[index]);
                if before != after && !(before.is_nan() && after.is_nan()) {
                    *largest = (before - after).abs().min(f64::INFINITY).max(*largest);
                }
            }
        }
        let is_past_rounding = |(output, by): &(&Variable, f64)| *by > 1e-9 * output.range.span().abs();
        system.outputs.iter().zip(largest).filter(is_past_rounding).map(|(it, by)| (it.clone(), by)).collect()
    }
}

/// A test of whether a system's rules, vetoes or conclusions use a variable.
fn uses(system: &System) -> impl Fn(&&Variable) -> bool {
    let named = Names::in_rules(system.rules.iter().chain(system.decisions.iter().flat_map(usage::vetoes)));
    move |variable| named.has(&variable.name) || system.outputs.iter().any(|it| usage::reads(it, &variable.name))
}

/// An input that takes an output's value as it is, and has its sets if they can be tested.
fn fed_by(output: &Variable) -> Variable {
    let sets = output.sets.iter().filter(|set| set.function.has_curve()).cloned().collect();
    Variable { sets, default: output.range.middle(), clamp: false, output: Default::default(), ..output.clone() }
}

/// A chain's outputs at a pin, which are undefined if it cannot be run there.
fn results(chain: &Chain, pin: &Pin) -> Vec<f64> {
    let mut outputs = vec![f64::NAN; chain.output_names().len()];
    _ = chain.evaluate(&pins::inputs(chain.interface(), pin), &mut outputs, &mut chain.scratch());
    outputs
}

fn is_bare(pin: &Pin) -> bool {
    pin.expectations.is_empty() && pin.winners.is_empty()
}

/// What a pin expects of one part of a system, if anything. An input that was an output gets the value that it had.
fn share_of_pin(whole: &Chain, pin: &Pin, part: &System) -> Option<Pin> {
    let outputs = whole.output_names().map(str::to_owned).zip(results(whole, pin));
    let mut share = pin.clone();
    share.inputs.extend(outputs.filter(|(_, value)| value.is_finite()));
    share.inputs.retain(|(input, _)| part.find_on(Side::Input, input).is_some());
    share.expectations.retain(|expected| part.find_on(Side::Output, &expected.output).is_some());
    share.winners.retain(|expected| part.has_name(&expected.decision));
    (!is_bare(&share)).then_some(share)
}

//! Parts a plant from the gains and formulas that it has around a system with no controller.
//!
//! The signals between the measurements and the fuzzy inputs, and between the fuzzy outputs and the drive, become a
//! controller. The baseline may have run through some of them, and keeps copies of those. Only a trial can tell whether
//! the run stays the same, and [`Setup::move_gains`](crate::tools::sim::Setup::move_gains) makes that.

use std::collections::HashMap;

use super::Plant;
use super::gains::{Names, Network, closure, declared, folded};
use crate::runtime::model::controller::{Controller, ControllerInput};
use crate::runtime::model::signal::{Formula, Function, Named, Parameter, TIME};
use crate::runtime::model::{Choice, name};
use crate::runtime::project::Chain;
use crate::tools::sim::OutsideGains;

/// A plant, with what is known of its names.
struct Parting<'a> {
    plant: &'a Plant,
    network: &'a Network,
    /// What each signal reads.
    reads: HashMap<String, Vec<String>>,
    /// The names that bear on the system's run.
    used: Names,
    /// The parameters that are the system's gains.
    gains: Names,
    fuzzy_outputs: Names,
    /// The fuzzy outputs, and the signals that depend on one with no state or transfer function in between.
    driven: Names,
}

/// What `plant` has around `system`, if that is any gain, or any formula with a target or a memory in it.
pub fn outside_gains(plant: &Plant, network: &Network, system: &Chain) -> Option<OutsideGains> {
    let parting = Parting::new(plant, network, system);
    let moved = parting.moved_signals(system);
    let (mut rest, of_baseline) = parting.rest(&moved);
    let controller = parting.controller(&moved, &rest);
    let obstacle = parting.obstacle(&moved, &rest);

    let gains = plant.parameters.iter().filter(|it| has(&parting.gains, &it.name));
    let gains: Vec<_> = gains.map(|it| (it.name.clone(), it.value.value)).collect();
    let target = folded(plant.track.iter().map(|track| &track.target));
    let is_control = |it: &Named<Formula>| {
        [Function::Rate, Function::Integral].into_iter().any(|function| it.value.calls(function))
            || it.value.names().any(|own| target.contains(&name::fold(own)))
    };
    if gains.is_empty() && !controller.signals.iter().any(is_control) {
        return None;
    }
    rest.baseline.extend(of_baseline);
    drop_parameters(&mut rest, &controller);
    Some(OutsideGains { gains, controller, rest: obstacle.map_or_else(|| Ok(rest.into_constants()), Err) })
}

fn has(names: &Names, wanted: &str) -> bool {
    names.contains(&name::fold(wanted))
}

fn reads_any(formula: &Formula, names: &Names) -> bool {
    formula.names().any(|own| has(names, own))
}

/// What a formula uses that no controller has, if anything.
fn plant_only(formula: &Formula) -> Option<String> {
    let call = Function::ALL.iter().find(|it| it.is_for_plants() && formula.calls(**it));
    let time = || formula.names().any(|own| name::same(own, TIME)).then(|| format!("the time {TIME}"));
    call.map(|function| format!("{}()", function.caption())).or_else(time)
}

/// The names that a plant reads outside its baseline.
fn read_by(plant: &Plant) -> Names {
    folded(Plant { baseline: Vec::new(), ..plant.clone() }.formulas()).into_iter().collect()
}

impl<'a> Parting<'a> {
    fn new(plant: &'a Plant, network: &'a Network, system: &Chain) -> Self {
        let reads = plant.signals.iter().map(|it| (name::fold(&it.name), folded([&it.value]))).collect();
        let used = network.used_with(system.input_names());
        let gains = plant.parameters.iter().filter(|it| has(&used, &it.name) && network.is_used_as_gain(it));
        let gains = gains.map(|it| name::fold(&it.name)).collect();
        let fuzzy_outputs: Names = system.output_names().map(name::fold).collect();
        let mut parting = Self { plant, network, reads, used, gains, fuzzy_outputs, driven: Names::new() };
        parting.driven = parting.readers_of(&parting.fuzzy_outputs);
        parting
    }

    /// The roots, and the signals that depend on one of them through signals alone.
    fn readers_of(&self, roots: &Names) -> Names {
        let mut readers = HashMap::<String, Vec<String>>::new();
        for (reader, names) in &self.reads {
            names.iter().for_each(|name| readers.entry(name.clone()).or_default().push(reader.clone()));
        }
        closure(&readers, roots.iter().cloned(), |_| true)
    }

    /// The signals that become the controller's.
    fn moved_signals(&self, system: &Chain) -> Names {
        let (plant, track) = (self.plant, self.plant.track.iter());
        let effort: Names = folded(track.clone().flat_map(|it| &it.effort)).into_iter().collect();
        let judged: Names = folded(track.flat_map(|it| [&it.actual, &it.target])).into_iter().collect();
        let physical: Names = folded(plant.dynamics()).into_iter().collect();
        let constants: Names = declared(&plant.parameters).filter(|it| !self.gains.contains(it)).collect();
        let inputs: Names = system.input_names().map(name::fold).collect();

        let portable = plant.signals.iter().filter(|it| plant_only(&it.value).is_none());
        let portable = portable.filter(|it| has(&self.used, &it.name) && !has(&judged, &it.name));
        let (mut roots, mut movable) = (Vec::new(), Names::new());
        for Named { name, value } in portable {
            let (name, has_gain) = (name::fold(name), reads_any(value, &self.gains));
            let is_driven = self.driven.contains(&name);
            let is_root = inputs.contains(&name) || (is_driven && (has_gain || effort.contains(&name)));
            // A signal that is made with the plant's own constants, or that moves the plant, is a measurement.
            let is_measured = physical.contains(&name) || (reads_any(value, &constants) && !has_gain);
            roots.extend(is_root.then(|| name.clone()));
            movable.extend((is_root || is_driven || !is_measured).then_some(name));
        }
        &closure(&self.reads, roots, |name| movable.contains(name)) & &movable
    }

    /// The plant without the `moved` signals, and the formulas that its baseline needs from now on.
    fn rest(&self, moved: &Names) -> (Plant, Vec<Named<Formula>>) {
        let mut rest = self.plant.clone();
        // A signal that only the baseline reads goes to the baseline, if it reads what has left.
        let orphans =
            &(&self.readers_of(&(moved | &self.fuzzy_outputs)) & &self.network.used_by_baseline()) - &self.used;
        let gone = moved | &orphans;
        rest.signals.retain(|it| !has(&gone, &it.name));
        let needed = closure(&self.reads, folded(rest.formulas()), |_| true);
        let copies = self.plant.signals.iter().filter(|it| has(&gone, &it.name) && has(&needed, &it.name));
        (rest, copies.filter(|_| !self.plant.baseline.is_empty()).cloned().collect())
    }

    fn controller(&self, moved: &Names, rest: &Plant) -> Controller {
        let signals: Vec<_> = self.plant.signals.iter().filter(|it| has(moved, &it.name)).cloned().collect();
        let read: Names = folded(signals.iter().map(|it| &it.value)).into_iter().collect();
        let read_by_rest = read_by(rest);
        let own = self.plant.parameters.iter().filter(|it| has(&read, &it.name) && !has(&read_by_rest, &it.name));
        // The tuner moves any of a controller's parameters that has bounds, unless it is locked.
        let parameter = |it: &Named<Parameter>| {
            let is_locked = (it.value.bounds.is_some() && !self.network.is_gain(it)).then_some(true);
            Named::new(&it.name, Parameter { is_locked, ..it.value })
        };
        let parameters: Vec<_> = own.map(parameter).collect();
        let is_own = |wanted: &str| has(&self.fuzzy_outputs, wanted) || parameters.iter().any(|it| it.name == wanted);
        let inputs = rest.names().map(|(_, name)| name).filter(|it| has(&read, it) && !is_own(it));
        let inputs = inputs.map(ControllerInput::new).collect();

        let is_given = |it: &&str| has(moved, it) || has(&self.fuzzy_outputs, it);
        let without_baseline = Plant { baseline: Vec::new(), ..rest.clone() };
        let mut outputs = Vec::<String>::new();
        for output in without_baseline.formulas().flat_map(Formula::names).filter(is_given) {
            if !outputs.iter().any(|known| name::same(known, output)) {
                outputs.push(output.into());
            }
        }
        Controller { step: self.plant.step, inputs, parameters, signals, outputs: Some(outputs) }
    }

    /// Why a part of the controller must stay in the `rest` of the plant, if one must.
    fn obstacle(&self, moved: &Names, rest: &Plant) -> Option<String> {
        let tuned = self.plant.parameters.iter().filter(|it| has(&self.gains, &it.name) && self.network.is_gain(it));
        let tuned: Names = tuned.map(|it| name::fold(&it.name)).collect();
        let controllers = &tuned | &(moved - &self.driven);
        let found = |formula: &Formula, names: &Names| formula.names().find(|it| has(names, it)).map(str::to_owned);

        let of_states = rest.states.iter().find_map(|Named { name, value }| {
            Some(format!(
                "the state {name} reads {}, so it is a part of the controller, which has no continuous states; \
                 write it as a signal with integral() or lowpass()",
                found(&value.rate, &controllers)?
            ))
        });
        let of_blocks = rest.transfer_functions.iter().find_map(|Named { name, value }| {
            let mut formulas = value.numerator.iter().chain(&value.denominator).chain([&value.input]);
            Some(format!(
                "the transfer function {name} reads {}, and a controller has no transfer functions; \
                 give the controller's part a signal of its own, with integral() or lowpass() for any lag",
                formulas.find_map(|formula| found(formula, &controllers))?
            ))
        });
        let of_signals =
            rest.signals.iter().filter(|it| has(&self.used, &it.name)).find_map(|Named { name, value }| {
                let (gain, what) =
                    (found(value, &tuned)?, plant_only(value).unwrap_or("the plant's own values".into()));
                Some(format!("{name} has the gain {gain} together with {what}; give each a signal of its own"))
            });
        let nothing = moved.is_empty().then(|| "no signal stands between the plant and the system".to_owned());
        of_states.or(of_blocks).or(of_signals).or(nothing)
    }
}

/// Takes a controller's parameters out of a plant. The baseline keeps a fixed copy of each that it reads. The copy of a
/// gain gets a name of its own, so that tuning the design leaves the baseline alone, and that of a limit keeps its name.
fn drop_parameters(plant: &mut Plant, controller: &Controller) {
    for moved in &controller.parameters {
        if plant.formulas().flat_map(Formula::names).any(|own| name::same(own, &moved.name)) {
            let is_tuned = moved.value.bounds.is_some() && moved.value.is_locked.is_none();
            let unused = || name::unused(&format!("Baseline{}", moved.name), |it| plant.name_fault(it).is_some());
            let copy = if is_tuned { unused() } else { moved.name.clone() };
            plant.rename(&moved.name, &copy);
            plant.parameters.iter_mut().filter(|it| it.name == copy).for_each(|it| it.value = it.value.value.into());
        } else {
            plant.parameters.retain(|it| it.name != moved.name);
        }
    }
}

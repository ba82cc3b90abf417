//! Tells a controller's gains from the plant's own constants, by where each parameter is used.
//!
//! A tuner that may move the plant makes the plant easier and the controller no better. So a
//! parameter is a gain only if every use of it is one that a controller would have.

use std::collections::{HashMap, HashSet};

use super::definition::Plant;
use crate::runtime::model::formula::{Builtin, CONSTANTS, Expression};
use crate::runtime::model::signal::{Formula, Function, Named, Parameter, STEP, TIME, Term};
use crate::runtime::model::{Range, name};

/// Some of a plant's names, each folded.
pub type Names = HashSet<String>;

/// How a plant's names depend on each other, and which parameters that makes gains.
#[derive(Debug, Default)]
pub struct Network {
    /// What each signal, state and transfer function reads.
    reads: HashMap<String, Vec<String>>,
    /// The names that the measures and `Stop` read.
    judged: Vec<String>,
    /// The names that the baseline's formulas read.
    of_baseline: Vec<String>,
    /// The parameters that are used as gains and as nothing else.
    gains: Names,
    /// The names that say what the controller is judged by, which never move.
    criteria: Names,
}

/// What a value depends on.
#[derive(Clone, Copy, Default)]
struct Sources {
    /// Whether the value depends on one of the plant's own states or transfer functions.
    plant: bool,
    target: bool,
    /// Whether the value depends on an output of a system or of the baseline.
    output: bool,
    /// Whether the value depends on an output that has left the controller, through a limit or as the effort.
    drive: bool,
    /// Whether the value is made of more than numbers and parameters.
    varies: bool,
}

/// Where in the loop a formula is.
#[derive(Clone, Copy, PartialEq)]
enum Site {
    /// The formula is the baseline's, so all of it is the controller's.
    Baseline,
    /// The formula feeds a state, an integral or a transfer function that is the controller's.
    ControllerMemory,
    /// The formula is a signal that reaches the plant only through a controller.
    Feedback,
    /// The formula feeds the plant.
    Forward,
    /// The formula is the input of one of the plant's transfer functions, where a factor may be the plant's own gain.
    PlantInput,
    /// All of the formula is the plant's.
    Plant,
}

/// Sorts the uses of names into those of a gain and those of a plant's constant.
struct Uses {
    /// For each of the [`Sources`], the names that have it.
    plant: Names,
    target: Names,
    output: Names,
    drive: Names,
    varying: Names,
    as_gain: Vec<String>,
    as_constant: Vec<String>,
    /// The names that are compared with the target. Whatever scales them is the sensor's.
    sensed: Vec<String>,
}

pub fn folded<'a>(formulas: impl IntoIterator<Item = &'a Formula>) -> Vec<String> {
    formulas.into_iter().flat_map(Formula::names).map(name::fold).collect()
}

pub fn declared<T>(list: &[Named<T>]) -> impl Iterator<Item = String> {
    list.iter().map(|entry| name::fold(&entry.name))
}

/// The roots and all that `edges` lead to from them. A name that is not `is_open` is reached, and leads no further.
pub fn closure(
    edges: &HashMap<String, Vec<String>>,
    roots: impl IntoIterator<Item = String>,
    is_open: impl Fn(&String) -> bool,
) -> Names {
    let (mut reached, mut pending) = (Names::new(), Vec::from_iter(roots));
    while let Some(next) = pending.pop() {
        if !reached.contains(&next) {
            pending.extend(edges.get(&next).filter(|_| is_open(&next)).into_iter().flatten().cloned());
            reached.insert(next);
        }
    }
    reached
}

impl Network {
    pub fn of(plant: &Plant) -> Self {
        let signals = plant.signals.iter().map(|it| (&it.name, folded([&it.value])));
        let states = plant.states.iter().map(|Named { name, value: it }| {
            (name, folded([&it.start, &it.min, &it.max].into_iter().flatten().chain([&it.rate])))
        });
        let blocks = plant.transfer_functions.iter().map(|Named { name, value: it }| {
            (name, folded(it.numerator.iter().chain(&it.denominator).chain(&it.delay).chain([&it.input])))
        });
        let reads = signals.chain(states).chain(blocks).map(|(own, names)| (name::fold(own), names)).collect();
        let criteria = folded(plant.track.iter().flat_map(|it| [&it.target, &it.actual]).chain(&plant.stop));
        let judged = [criteria.clone(), folded(plant.track.iter().flat_map(|it| &it.effort))].concat();
        let signals: Names = declared(&plant.signals).collect();
        let criteria = closure(&reads, criteria, |name| signals.contains(name));
        let of_baseline = folded(plant.baseline.iter().map(|it| &it.value));
        let mut network = Self { reads, judged, of_baseline, gains: Names::new(), criteria };
        if plant.track.is_none() {
            network.judged.extend(declared(&plant.states).chain(declared(&plant.transfer_functions)));
        }
        network.gains = network.find_gains(plant, &signals);
        network
    }

    /// Whether a parameter is part of a controller, and free for the tuner to move.
    pub fn is_gain(&self, parameter: &Named<Parameter>) -> bool {
        parameter.value.is_locked != Some(true) && self.is_gain_but_for_a_lock(parameter)
    }

    /// Whether a parameter is a gain, or would be one if its lock were taken off.
    pub fn is_gain_but_for_a_lock(&self, Named { name, value }: &Named<Parameter>) -> bool {
        let name = name::fold(name);
        let is_part = value.is_locked == Some(false) || self.gains.contains(&name);
        is_part && value.bounds.is_some_and(Range::is_sound) && !self.criteria.contains(&name)
    }

    /// Whether a parameter is used as a gain and as nothing else, whatever its bounds and its lock.
    pub fn is_used_as_gain(&self, parameter: &Named<Parameter>) -> bool {
        let name = name::fold(&parameter.name);
        self.is_gain(parameter) || (self.gains.contains(&name) && !self.criteria.contains(&name))
    }

    /// The names that bear on a run whose systems have these inputs.
    pub fn used_with<'a>(&self, inputs: impl Iterator<Item = &'a str>) -> Names {
        closure(&self.reads, inputs.map(name::fold).chain(self.judged.clone()), |_| true)
    }

    /// The names that bear on the baseline's outputs.
    pub fn used_by_baseline(&self) -> Names {
        closure(&self.reads, self.of_baseline.clone(), |_| true)
    }

    fn find_gains(&self, plant: &Plant, signals: &Names) -> Names {
        let mut readers = HashMap::<String, Vec<String>>::new();
        for (reader, names) in &self.reads {
            names.iter().for_each(|name| readers.entry(name.clone()).or_default().push(reader.clone()));
        }
        // The roots, and those of `carriers` that depend on them.
        let spread = |roots: Names, carriers: &Names| -> Names {
            let reached = closure(&readers, roots.clone(), |name| roots.contains(name) || carriers.contains(name));
            reached.into_iter().filter(|name| roots.contains(name) || carriers.contains(name)).collect()
        };
        let parameters: Names = declared(&plant.parameters).collect();
        let is_constant =
            |name: &str| parameters.contains(name) || name == STEP || CONSTANTS.iter().any(|(own, _)| *own == name);
        let is_output = |name: &String| !self.reads.contains_key(name) && !is_constant(name) && name != TIME;
        let outputs: Names = folded(plant.formulas()).into_iter().filter(is_output).collect();
        let memories: Names = declared(&plant.states).chain(declared(&plant.transfer_functions)).collect();
        let targets: Names = folded(plant.track.iter().map(|it| &it.target)).into_iter().collect();
        let effort = plant.track.iter().flat_map(|it| &it.effort).map(|it| name::fold(it.text().trim())).next();
        let effort = effort.filter(|effort| self.reads.contains_key(effort));

        // A state or a transfer function is the controller's if it works on the error, or if it adds the output
        // up, or follows the drive beside it, on the way to the effort.
        let actual = plant.track.as_ref().map_or(self.judged.clone(), |it| folded([&it.actual]));
        let forward = closure(&self.reads, actual.clone(), |_| true);
        let past_effort = closure(&self.reads, actual.clone(), |name| Some(name) != effort.as_ref());
        let (of_target, of_output) = (spread(targets.clone(), signals), spread(outputs.clone(), signals));
        let is_bypassed = |own: &String| {
            !closure(&self.reads, effort.clone(), |name| name != own && signals.contains(name)).is_disjoint(&outputs)
        };
        let is_controllers = |own: &String| {
            let any = |names: &Names| self.reads[own].iter().any(|name| names.contains(name));
            let is_state = plant.states.iter().any(|state| name::same(&state.name, own));
            let is_sum =
                || is_state && !closure(&self.reads, self.reads[own].clone(), |it| signals.contains(it)).contains(own);
            match (Some(own) == effort.as_ref(), past_effort.contains(own)) {
                (true, _) => any(&of_output) && !actual.contains(own) && is_sum(),
                (false, true) => false,
                (false, false) if any(&of_output) => {
                    forward.contains(own) && is_state && (is_bypassed(own) || is_sum())
                }
                (false, false) => any(&of_target),
            }
        };
        let (mut of_controller, of_plant): (Names, Names) = memories.iter().cloned().partition(is_controllers);
        // A signal that is nothing but an integral can follow the drive just as a state does.
        let is_integral = |it: &&Named<Formula>| {
            matches!(it.value.expression(), Ok(Expression::Variable(Term::Call(Function::Integral, _))))
        };
        let integrals = plant.signals.iter().filter(is_integral).map(|it| name::fold(&it.name));
        of_controller.extend(integrals.filter(|own| !past_effort.contains(own) && is_bypassed(own)));

        let carriers: Names = signals.union(&of_controller).cloned().collect();
        let with = |is_wanted: &dyn Fn(&Expression<Term>) -> bool| -> Names {
            let wanted = plant.signals.iter().filter(|it| it.value.expression().is_ok_and(|it| has(it, is_wanted)));
            wanted.map(|it| name::fold(&it.name)).collect()
        };
        let output = spread(outputs.clone(), &carriers);
        let limited = with(&is_limit).into_iter().chain(effort.clone()).filter(|name| output.contains(name));
        let calling = with(&|it| matches!(it, Expression::Variable(Term::Call(..))));
        let mut uses = Uses {
            plant: spread(of_plant.into_iter().chain(actual).collect(), &carriers),
            target: spread(targets, &carriers),
            drive: spread(limited.collect(), &carriers),
            varying: spread(calling.into_iter().chain(outputs).chain(memories).chain([TIME.into()]).collect(), signals),
            output,
            as_gain: Vec::new(),
            as_constant: Vec::new(),
            sensed: Vec::new(),
        };
        uses.sort_all(plant, &forward, &of_controller);

        let Uses { as_gain, as_constant, sensed, varying, .. } = uses;
        let through_constants = |roots| closure(&self.reads, roots, |name| !varying.contains(name));
        let (constants, of_sensor) =
            (through_constants(as_constant), closure(&self.reads, sensed, |name| signals.contains(name)));
        through_constants(as_gain).into_iter().filter(|it| !constants.contains(it) && !of_sensor.contains(it)).collect()
    }
}

impl Uses {
    fn sort_all(&mut self, plant: &Plant, forward: &Names, of_controller: &Names) {
        for Named { name, value } in &plant.signals {
            let name = name::fold(name);
            // A signal that never changes is used wherever its name is.
            if of_controller.contains(&name) {
                self.sort_formulas([value], Site::ControllerMemory);
            } else if self.varying.contains(&name) {
                self.sort_formulas([value], if forward.contains(&name) { Site::Forward } else { Site::Feedback });
            }
        }
        for Named { name, value: state } in &plant.states {
            let site = if of_controller.contains(&name::fold(name)) { Site::ControllerMemory } else { Site::Plant };
            self.sort_formulas([&state.rate], site);
            self.sort_formulas([&state.start, &state.min, &state.max].into_iter().flatten(), Site::Plant);
        }
        for Named { name, value: block } in &plant.transfer_functions {
            let coefficients = block.numerator.iter().chain(&block.denominator);
            if of_controller.contains(&name::fold(name)) {
                self.as_gain.extend(folded(coefficients));
                self.sort_formulas([&block.input], Site::ControllerMemory);
            } else {
                self.sort_formulas(coefficients, Site::Plant);
                self.sort_formulas([&block.input], Site::PlantInput);
            }
            self.sort_formulas(&block.delay, Site::Plant);
        }
        self.sort_formulas(plant.baseline.iter().map(|it| &it.value), Site::Baseline);
    }

    fn sort_formulas<'a>(&mut self, formulas: impl IntoIterator<Item = &'a Formula>, site: Site) {
        formulas.into_iter().flat_map(Formula::expression).for_each(|expression| self.sort(expression, site));
    }

    fn sort(&mut self, expression: &Expression<Term>, site: Site) {
        if site == Site::Plant || !self.sources(expression).varies {
            let list = if site == Site::Baseline { &mut self.as_gain } else { &mut self.as_constant };
            return collect_names(expression, list);
        }
        let arguments = arguments(expression);
        match expression {
            Expression::Call(Builtin::Multiply | Builtin::Divide, _) => self.sort_product(expression, site),
            Expression::Variable(Term::Call(Function::Step | Function::Noise | Function::Uniform, _)) => {
                arguments.iter().for_each(|argument| self.sort(argument, Site::Plant));
            }
            // A limit or a dead time is the plant's, wherever it is written.
            _ if is_limit(expression) || matches!(expression, Expression::Variable(Term::Call(Function::Delay, _))) => {
                for argument in arguments {
                    self.sort(argument, if self.sources(argument).varies { site } else { Site::Plant });
                }
            }
            _ => {
                if let Expression::Call(Builtin::Subtract, pair) = expression {
                    for [one, other] in [[&pair[0], &pair[1]], [&pair[1], &pair[0]]] {
                        let [own, theirs] = [one, other].map(|side| self.sources(side));
                        if own.plant && !own.target && !own.output && theirs.target && !theirs.plant {
                            collect_names(one, &mut self.sensed);
                        }
                    }
                }
                arguments.iter().for_each(|argument| self.sort(argument, site));
            }
        }
    }

    /// Sorts a product's factors. A constant one is a gain if the rest is something that a controller would scale.
    fn sort_product(&mut self, product: &Expression<Term>, site: Site) {
        let (Sources { plant, target, output, drive, .. }, mut factors) =
            (self.sources(product), vec![(product, false)]);
        while let Some((factor, divides)) = factors.pop() {
            match factor {
                Expression::Call(builtin @ (Builtin::Multiply | Builtin::Divide), pair) => {
                    factors.extend([(&pair[0], divides), (&pair[1], divides != (*builtin == Builtin::Divide))]);
                }
                _ if self.sources(factor).varies => self.sort(factor, site),
                _ => {
                    let is_gain = match site {
                        Site::Baseline => plant || output || target,
                        Site::ControllerMemory | Site::Feedback => plant || output,
                        Site::PlantInput => plant && target,
                        // What divides a force on its way is a mass or the like.
                        _ => (plant && target) || (output && !plant && !drive && !divides),
                    };
                    collect_names(factor, if is_gain { &mut self.as_gain } else { &mut self.as_constant });
                }
            }
        }
    }

    fn sources(&self, expression: &Expression<Term>) -> Sources {
        if let Expression::Variable(Term::Name(own)) = expression {
            let own = name::fold(&own.text);
            let [plant, target, output, drive, varies] =
                [&self.plant, &self.target, &self.output, &self.drive, &self.varying].map(|it| it.contains(&own));
            return Sources { plant, target, output, drive, varies };
        }
        let varies = matches!(expression, Expression::Variable(Term::Call(..)));
        let parts = arguments(expression).iter().map(|argument| self.sources(argument));
        parts.fold(Sources { varies, ..Sources::default() }, |all, part| Sources {
            plant: all.plant || part.plant,
            target: all.target || part.target,
            output: all.output || part.output,
            drive: all.drive || part.drive || (part.output && is_limit(expression)),
            varies: all.varies || part.varies,
        })
    }
}

fn arguments(expression: &Expression<Term>) -> &[Expression<Term>] {
    match expression {
        Expression::Call(_, arguments) | Expression::Variable(Term::Call(_, arguments)) => arguments,
        Expression::Number(_) | Expression::Variable(Term::Name(_)) => &[],
    }
}

/// Whether an expression keeps a value within bounds.
fn is_limit(expression: &Expression<Term>) -> bool {
    match expression {
        Expression::Call(builtin, _) => matches!(builtin, Builtin::Min | Builtin::Max),
        Expression::Variable(Term::Call(Function::Clamp | Function::Integral, arguments)) => arguments.len() > 1,
        _ => false,
    }
}

/// Whether an expression or any part of it passes a test.
fn has(expression: &Expression<Term>, test: &dyn Fn(&Expression<Term>) -> bool) -> bool {
    test(expression) || arguments(expression).iter().any(|argument| has(argument, test))
}

fn collect_names(expression: &Expression<Term>, names: &mut Vec<String>) {
    if let Expression::Variable(Term::Name(own)) = expression {
        names.push(name::fold(&own.text));
    }
    arguments(expression).iter().for_each(|argument| collect_names(argument, names));
}

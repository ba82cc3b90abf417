//! Changes to a controller that take more than setting one of its fields.

mod pattern;
pub mod recipe;

use std::collections::HashSet;

use fuzzyforge::internal::model::controller::{Controller, ControllerPart};
use fuzzyforge::internal::model::signal::{self, Formula, Named, Parameter, STEP};
use fuzzyforge::internal::model::{Edit, Range, Side, System, name, number};

/// The step of a new controller, which is about one frame of a game.
const FIRST_STEP: f64 = 0.02;

/// A controller that changes nothing yet.
pub fn blank() -> Controller {
    Controller::new(FIRST_STEP)
}

/// The edit that gives a system or a project this controller.
pub fn setting(controller: Controller) -> Edit {
    Edit::SetController(Some(controller.into()))
}

/// Bounds that let a gain grow and shrink tenfold.
pub fn bounds_around(value: f64) -> Range {
    let ends = [0.1, 10.0].map(|factor| number::tidy(factor * value));
    Range::spanning(ends).filter(|bounds| bounds.is_sound()).unwrap_or(Range::new(-1.0, 1.0))
}

/// A parameter that has a slider, and that the tuner may move.
pub fn gain(name: &str, value: f64) -> Named<Parameter> {
    Named::new(name, Parameter { bounds: Some(bounds_around(value)), ..value.into() })
}

/// Why a controller around `inner` cannot declare this name, if it cannot.
pub fn name_fault(controller: &Controller, inner: &System, wanted: &str) -> Option<String> {
    let output = inner.find_on(Side::Output, wanted).map(|index| inner.outputs[index].name.as_str());
    (controller.name_fault(wanted))
        .or(output.map(|output| signal::clash(wanted, "fuzzy output", output)))
        .or(name::same(wanted, STEP).then(|| format!("{STEP} is the time since the last update")))
}

/// `wanted`, numbered if the controller or a fuzzy variable has that name.
pub fn unused_name(controller: &Controller, inner: &System, wanted: &str) -> String {
    name::unused(wanted, |name| controller.find(name).is_some() || inner.has_name(name))
}

/// The names of the design's outputs, whether or not the controller lists them.
pub fn outputs(controller: &Controller, inner: &System) -> Vec<String> {
    controller.outputs.clone().unwrap_or_else(|| inner.names(Side::Output).map(str::to_owned).collect())
}

/// Chooses the design's outputs. If they are just the fuzzy outputs, the list goes, so that later ones join them.
pub fn set_outputs(controller: &mut Controller, inner: &System, names: Vec<String>) {
    let are_fuzzy = inner.names(Side::Output).eq(names.iter().map(String::as_str));
    controller.outputs = (!are_fuzzy && !names.is_empty()).then_some(names);
}

/// Adds a signal that is one of the design's outputs.
pub fn add_output(controller: &mut Controller, inner: &System) {
    let own = unused_name(controller, inner, "Output");
    let formula = Formula::new(inner.names(Side::Output).next().unwrap_or("0"));
    controller.outputs = Some([outputs(controller, inner), vec![own.clone()]].concat());
    controller.signals.push(Named::new(own, formula));
}

/// Removes an input, a parameter or a signal, which then is no output either. Formulas that read it become faulty.
pub fn remove(controller: &mut Controller, inner: &System, part: ControllerPart) {
    let removed = match part {
        ControllerPart::Input(index) => controller.inputs.remove(index).name,
        ControllerPart::Parameter(index) => controller.parameters.remove(index).name,
        ControllerPart::Signal(index) => controller.signals.remove(index).name,
        _ => return,
    };
    if let Some(mut names) = controller.outputs.take() {
        names.retain(|own| !name::same(own, &removed));
        set_outputs(controller, inner, names);
    }
}

/// The edit that renames one of a controller's names and its uses. A fuzzy input of the controller's own `system`
/// that reads the name follows it, unless the new name is that of another.
pub fn renaming(controller: &Controller, system: Option<&System>, old: &str, new: &str) -> Edit {
    let mut renamed = controller.clone();
    renamed.rename(old, new);
    let can_follow = |system: &&System| name::fault(new).is_none() && (!system.has_name(new) || name::same(old, new));
    let reader = system.filter(can_follow).and_then(|system| system.find_on(Side::Input, old));
    let following = reader.map(|index| Edit::RenameVariable(Side::Input.at(index), new.into()));
    Edit::All(following.into_iter().chain([setting(renamed)]).collect())
}

/// The folded names of `sources`, and of every signal that reads one of them, however indirectly.
pub fn downstream<'a>(controller: &Controller, sources: impl IntoIterator<Item = &'a str>) -> HashSet<String> {
    let mut reached: HashSet<String> = sources.into_iter().map(name::fold).collect();
    let folded = |signal: &Named<Formula>| (name::fold(&signal.name), signal.value.names().map(name::fold).collect());
    let mut open: Vec<(String, Vec<String>)> = controller.signals.iter().map(folded).collect();
    while let Some(at) = open.iter().position(|(_, reads)| reads.iter().any(|read| reached.contains(read))) {
        reached.insert(open.remove(at).0);
    }
    reached
}

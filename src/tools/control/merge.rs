//! Carries a change of a loop's description into a plant that may have been edited by hand.

use crate::runtime::model::signal::Named;
use crate::tools::sim::worlds::plant::Plant;
use crate::tools::sim::worlds::plant::definition::{Track, TransferFunction};

/// `present` with all that differs between `old` and `new`, and the names of the formulas of its own that this replaces.
pub fn plants(old: &Plant, new: &Plant, present: &Plant) -> (Plant, Vec<String>) {
    let mut replaced = Vec::new();
    // A block's input and its transfer function are edited apart.
    let mut blocks = [old, new].map(|plant| plant.transfer_functions.clone());
    let is_same_input = old
        .transfer_functions
        .iter()
        .map(|it| &it.value.input)
        .eq(new.transfer_functions.iter().map(|it| &it.value.input));
    let is_same_function = old
        .transfer_functions
        .iter()
        .map(|it| function(&it.value))
        .eq(new.transfer_functions.iter().map(|it| function(&it.value)));
    for block in blocks.iter_mut().flatten() {
        let Some(own) = present.transfer_functions.iter().find(|it| it.name == block.name) else { continue };
        let input = if is_same_input { &own.value } else { &block.value }.input.clone();
        block.value = TransferFunction { input, ..if is_same_function { &own.value } else { &block.value }.clone() };
    }
    let units = |track: &Track| {
        new.track.as_ref().map(|new| Track {
            unit: new.unit.clone(),
            effort_unit: new.effort_unit.clone(),
            ..track.clone()
        })
    };
    let plant = Plant {
        step: new.step,
        duration: new.duration,
        parameters: entries(&old.parameters, &new.parameters, &present.parameters, &mut Vec::new()),
        transfer_functions: entries(&blocks[0], &blocks[1], &present.transfer_functions, &mut replaced),
        signals: entries(&old.signals, &new.signals, &present.signals, &mut replaced),
        baseline: entries(&old.baseline, &new.baseline, &present.baseline, &mut replaced),
        track: present.track.as_ref().and_then(units),
        ..present.clone()
    };
    (plant, replaced)
}

/// A block without its input.
fn function(block: &TransferFunction) -> TransferFunction {
    TransferFunction { input: "".into(), ..block.clone() }
}

fn entries<T: Clone + PartialEq>(
    old: &[Named<T>],
    new: &[Named<T>],
    present: &[Named<T>],
    replaced: &mut Vec<String>,
) -> Vec<Named<T>> {
    let find = |list: &[Named<T>], wanted: &str| list.iter().find(|it| it.name == wanted).cloned();
    let mut merged = Vec::new();
    for own in present {
        match (find(old, &own.name), find(new, &own.name)) {
            (before, after) if before == after => merged.push(own.clone()),
            (before, after) => {
                replaced.extend(Some(own.name.clone()).filter(|_| ![&before, &after].contains(&&Some(own.clone()))));
                merged.extend(after);
            }
        }
    }
    let is_added = |it: &&Named<T>| find(present, &it.name).is_none() && find(old, &it.name).as_ref() != Some(it);
    merged.extend(new.iter().filter(is_added).cloned());
    merged
}

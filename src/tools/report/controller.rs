//! What a report says of a design's controller, and of how its decisions keep to a choice.

use super::contents::Writer;
use crate::runtime::design::{Design, DesignTrace};
use crate::runtime::model::controller::{Controller, ControllerInput, ControllerPart};
use crate::runtime::model::signal::{Function, Named, Parameter};
use crate::runtime::model::{Choice, Decision, System, name, number};

impl Writer<'_> {
    pub(super) fn controller(&mut self, rank: usize, controller: &Controller) {
        self.heading(rank, "Controller");
        let outputs = controller.outputs.as_ref().map_or("the fuzzy outputs".into(), |names| name::list(names, "and"));
        self.say(format!(
            "The formulas below are worked out around the fuzzy part at each update. They were designed for a time \
             between updates, dt, of {} s. The design gives {outputs}.",
            number::short(controller.step)
        ));
        let input = |it: &ControllerInput| {
            [it.name.clone(), it.range.map(|range| range.to_string()).unwrap_or_default(), it.unit.clone()]
        };
        self.table(["Input", "Range", "Unit"], controller.inputs.iter().map(input));
        let parameter = |Named { name, value }: &Named<Parameter>| {
            let bounds = value.bounds.filter(|_| value.is_locked != Some(true));
            [name.clone(), number::exact(value.value), bounds.map(|it| it.to_string()).unwrap_or_default()]
        };
        self.table(["Parameter", "Value", "Tuned within"], controller.parameters.iter().map(parameter));
        let signals = controller.signals.iter().map(|signal| [signal.name.clone(), signal.value.text().to_owned()]);
        self.table(["Signal", "Formula"], signals);
        let is_used = |function: &&Function| controller.signals.iter().any(|signal| signal.value.calls(**function));
        let meanings: Vec<&str> = Function::ALL.iter().filter(is_used).map(|function| function.help()).collect();
        if !meanings.is_empty() {
            self.remark(&format!("Here {}.", meanings.join("; ")));
        }
    }

    pub(super) fn decision(&mut self, system: &System, decision: &Decision) {
        let contenders = system.message_as_typed(&name::list(&decision.outputs, "and"));
        let stays = [
            (decision.min_time > 0.0).then(|| format!("for at least {} s", number::short(decision.min_time))),
            (decision.margin > 0.0).then(|| format!("while it is at most {} behind", number::short(decision.margin))),
        ];
        let stays = stays.into_iter().flatten().reduce(|first, second| format!("{first}, and then {second}"));
        let stays = stays.map_or(String::new(), |stays| format!(" A winner stays {stays}."));
        self.say(format!("{} is the highest of {contenders}.{stays}", decision.name));
        let row = |output: &String| {
            let veto = decision.vetoes.iter().find(|veto| name::same(&veto.output, output));
            let cooldown = Some(decision.cooldown(output)).filter(|&time| time > 0.0);
            (veto.is_some() || cooldown.is_some()).then(|| {
                [
                    system.message_as_typed(output),
                    veto.map(|veto| system.condition_in_words(&veto.rule)).unwrap_or_default(),
                    cooldown.map(|time| format!("{} s", number::short(time))).unwrap_or_default(),
                ]
            })
        };
        self.table(["Output", "Cannot win if", "Cooldown"], decision.outputs.iter().filter_map(row));
    }

    /// Adds each signal's value in a first update, in the order in which they are worked out.
    pub(super) fn first_update(&mut self, design: &Design, inputs: &[f64], trace: &DesignTrace) {
        let outside = design.interface();
        let given = outside.inputs.iter().zip(inputs).map(|(input, &value)| input.equation(value));
        let results = outside.outputs.iter().zip(&trace.outputs);
        let results = results.map(|(it, &value)| format!("{} = {}", it.title(), it.with_unit(value)));
        let [given, results] = [name::list(given, "and"), name::list(results, "and")];
        self.say(format!("At {given}, the controller's first update gives {results}."));
        let signals = design.program().labels.iter().filter(|label| matches!(label.part, ControllerPart::Signal(_)));
        let rows = signals.map(|it| [it.name.clone(), it.formula.clone(), number::short(trace.values[it.slot])]);
        self.table(["Signal", "Formula", "Value"], rows);
    }
}

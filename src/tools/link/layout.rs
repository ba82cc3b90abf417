//! What the numbers of a recorded moment mean, so that it can be read after the design has been edited.

use crate::runtime::design::Design;
use crate::runtime::model::Variable;
use crate::runtime::model::signal::Function;

/// What the numbers of one system's moments are.
#[derive(Debug, Default, PartialEq)]
pub struct RecordLayout {
    /// The system's name.
    pub system: String,
    /// The inputs' names.
    pub inputs: Vec<String>,
    /// What stands in for each input that a request leaves out.
    pub defaults: Vec<f64>,
    /// For each input, the names of its values. Only a yes/no or category input has any.
    pub choices: Vec<Vec<String>>,
    /// The outputs' names.
    pub outputs: Vec<String>,
    /// The decisions' names.
    pub decisions: Vec<String>,
    /// The name of what each winner's index stands for: the outputs, and then contenders that are not among those.
    pub actions: Vec<String>,
    /// What each of the actions is called when it wins.
    pub labels: Vec<String>,
    /// What the moments' states hold, if the design has a memory.
    pub memory: Option<StateLayout>,
}

/// A design by which recorded states are read. Two are equal if they remember the same things in the same order, so a
/// recording does not keep each version of a design whose numbers are being dragged.
#[derive(Debug)]
pub struct StateLayout(pub Design);

/// One thing that a state has room for.
#[derive(PartialEq)]
enum Kept<'a> {
    Call { member: Option<&'a str>, signal: &'a str, function: Function },
    HeldOutput(&'a str),
    Decision(&'a str),
    Contender(&'a str),
}

impl RecordLayout {
    pub fn of(system: &str, design: &Design) -> Self {
        let (chain, outputs) = (design.chain(), design.output_names().map(String::from).collect::<Vec<_>>());
        let (mut actions, mut labels) = (outputs.clone(), outputs.clone());
        for (index, decision) in design.decisions().iter().enumerate() {
            for (contender, &port) in decision.contenders.iter().zip(design.contender_ports(index)) {
                if contender.output == actions.len() {
                    actions.push(chain.interface().outputs[chain.output_index(port)].name.clone());
                    labels.push(String::new());
                }
                labels[contender.output].clone_from(&contender.label);
            }
        }
        let choices =
            |input: &Variable| input.sets.iter().filter(|_| input.is_discrete()).map(|set| set.name.clone()).collect();
        Self {
            system: system.into(),
            inputs: design.input_names().map(String::from).collect(),
            defaults: design.default_inputs(),
            choices: design.interface().inputs.iter().map(choices).collect(),
            outputs,
            decisions: design.decision_names().map(String::from).collect(),
            actions,
            labels,
            memory: design.has_memory().then(|| StateLayout(design.clone())),
        }
    }

    /// How many numbers a moment has: its time, inputs, outputs and winners.
    pub(super) fn width(&self) -> usize {
        1 + self.inputs.len() + self.outputs.len() + self.decisions.len()
    }

    /// The inputs that were evaluated for a request. NaN in `sent` is one that it left out.
    pub fn used_inputs(&self, sent: &[f64]) -> impl Iterator<Item = f64> {
        sent.iter().zip(&self.defaults).map(|(&sent, &default)| if sent.is_nan() { default } else { sent })
    }

    /// The label of a recorded winner.
    pub fn winner(&self, winner: f64) -> Option<&str> {
        (!winner.is_nan()).then(|| self.labels[winner as usize].as_str())
    }
}

impl StateLayout {
    fn kept(&self) -> impl Iterator<Item = Kept<'_>> {
        let (chain, program) = (self.0.chain(), self.0.program());
        let calls = program.cells.iter().map(|cell| {
            let label = &program.labels[cell.label];
            let member = label.owner.map(|owner| chain.members()[owner].name.as_str());
            Kept::Call { member, signal: &label.name, function: cell.call.function() }
        });
        let held = chain.interface().outputs.iter().filter(|it| it.output.hold).map(|it| Kept::HeldOutput(&it.name));
        let decisions = self.0.decisions().iter().flat_map(|decision| {
            let contenders = decision.contenders.iter().map(|it| Kept::Contender(&it.name));
            std::iter::once(Kept::Decision(&decision.name)).chain(contenders)
        });
        calls.chain(held).chain(decisions)
    }
}

impl PartialEq for StateLayout {
    fn eq(&self, other: &Self) -> bool {
        self.kept().eq(other.kept())
    }
}

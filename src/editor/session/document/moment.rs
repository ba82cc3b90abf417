//! One update of a design, which the probe can show.

use fuzzyforge::internal::design::{Design, DesignTrace, State};
use fuzzyforge::internal::model::controller::ControllerPart;
use fuzzyforge::internal::model::{Side, name};

/// An update that happened in a run, a game or a table.
#[derive(Clone, Debug)]
pub struct ProbedMoment {
    /// The design that the update belongs to. It may be an earlier version of the probed one, or have it as a part.
    pub design: Design,
    pub update: Update,
}

/// All that one update of a design starts from.
#[derive(Clone, Debug, PartialEq)]
pub struct Update {
    /// The design's inputs.
    pub inputs: Vec<f64>,
    /// The state before the update.
    pub state: State,
    pub dt: f64,
}

impl Update {
    /// The first update of a fresh state.
    pub fn first(design: &Design, inputs: Vec<f64>) -> Self {
        Self { inputs, state: design.state(), dt: design.step().unwrap_or(1.0) }
    }
}

impl ProbedMoment {
    /// The update as `design` would meet it. An input that the moment has no finite value for keeps its `own`.
    pub fn carried_to(&self, design: &Design, own: &[f64]) -> Update {
        let Update { inputs, state, dt } = &self.update;
        let (whole, member) = (&self.design, member_index(&self.design, design));
        let is_part = member.is_some() || whole.chain().members().len() > design.chain().members().len();
        let trace = is_part.then(|| whole.trace(state, *dt, inputs).ok()).flatten();
        let value = |input: &str| match (member, &trace) {
            (Some(member), Some(trace)) => given_to_member(whole, trace, member, input),
            _ => {
                let given = whole.input_index(input).and_then(|index| inputs.get(index).copied());
                given.or_else(|| Some(trace.as_ref()?.outputs[whole.output_index(input)?]))
            }
        };
        let values = design.input_names().zip(own);
        let values = values.map(|(input, &own)| value(input).filter(|value| value.is_finite()).unwrap_or(own));
        Update { inputs: values.collect(), state: design.adopt(whole, state), dt: *dt }
    }
}

/// The index of a lone system among the members of `whole`, unless that is a lone system too.
fn member_index(whole: &Design, system: &Design) -> Option<usize> {
    let own = system.chain().members().first().filter(|_| system.chain().is_one_system())?;
    let members = Some(whole.chain()).filter(|chain| !chain.is_one_system())?.members();
    members.iter().position(|member| name::same(&member.name, &own.name))
}

/// What an input of one member's own design was given in an update of the `whole`.
pub fn given_to_member(whole: &Design, trace: &DesignTrace, member: usize, input: &str) -> Option<f64> {
    let mut declared = whole.program().labels.iter().filter(|label| matches!(label.part, ControllerPart::Input(_)));
    match declared.find(|label| label.owner == Some(member) && name::same(&label.name, input)) {
        Some(label) => Some(trace.values[label.slot]),
        None => {
            let index = whole.chain().members().get(member)?.system.find_on(Side::Input, input)?;
            Some(trace.fuzzy.given[member][index])
        }
    }
}

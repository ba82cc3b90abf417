//! One update with every stage kept, to explain a result.

use super::{Design, DesignScratch, State};
use crate::runtime::engine::{Contender, Decision, EvalError};
use crate::runtime::model::controller::program::Cell;
use crate::runtime::model::number;
use crate::runtime::model::signal::{Function, Last};
use crate::runtime::project::ChainTrace;

/// The stages of one update.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct DesignTrace {
    /// The design's outputs.
    pub outputs: Vec<f64>,
    /// The values in the slots of the program's names and fuzzy variables, so a label's is `values[label.slot]`.
    pub values: Vec<f64>,
    /// What the chain's inputs were given.
    pub fuzzy_inputs: Vec<f64>,
    /// The fuzzy part's stages. Its `outputs` have any held values.
    pub fuzzy: ChainTrace,
    /// What each call with a memory brought from the update before.
    pub remembered: Vec<Remembered>,
    /// How each decision came about.
    pub verdicts: Vec<Verdict>,
    /// The state after the update.
    pub state: State,
}

/// What one call with a memory brought to an update.
#[derive(Clone, Debug, PartialEq)]
pub struct Remembered {
    /// The index among the program's labels of the signal that the call is written in.
    pub label: usize,
    pub function: Function,
    /// The last argument of `rate` and `previous`, or the last result of the others. A first update has none.
    pub value: Option<f64>,
}

/// How one decision came about.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Verdict {
    /// The winner's index among the contenders.
    pub winner: Option<usize>,
    /// Each contender's value and standing.
    pub contenders: Vec<(f64, Standing)>,
    /// Why each higher score did not win, the highest first, as in "Attack is vetoed: Ammo is Empty".
    pub reasons: Vec<String>,
}

/// Whether an action could win in an update.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Standing {
    Contends,
    /// No rule fired for the action, or its value is undefined.
    NoRule,
    Vetoed,
    /// So much of the action's cooldown is left.
    CoolingDown(f64),
}

#[doc(hidden)]
impl Design {
    /// Works out the update that would follow `state`, and keeps its stages. Unlike [`Self::update`], this allocates.
    pub fn trace(&self, state: &State, dt: f64, inputs: &[f64]) -> Result<DesignTrace, EvalError> {
        let (chain, program) = (self.chain(), self.program());
        let (mut after, mut scratch, mut outputs) = (state.clone(), self.scratch(), vec![0.0; program.outputs.len()]);
        self.update(&mut after, dt, inputs, &mut outputs, &mut scratch)?;

        let values = &scratch.values;
        let given: Vec<Vec<f64>> =
            program.systems.iter().map(|it| it.inputs.iter().map(|&slot| values[slot]).collect()).collect();
        let readers = (0..chain.input_names().len()).map(|input| chain.first_reader(input));
        let remembered = |(cell, last): (&Cell, &Option<Last>)| {
            let function = cell.call.function();
            let keeps_argument = matches!(function, Function::Rate | Function::Previous);
            let value = last.map(|last| if keeps_argument { last.argument } else { last.result });
            Remembered { label: cell.label, function, value }
        };
        Ok(DesignTrace {
            outputs,
            fuzzy_inputs: readers.map(|port| given[port.member][port.index]).collect(),
            fuzzy: ChainTrace {
                members: chain.engines().zip(&given).map(|((_, engine), given)| engine.trace(given).ok()).collect(),
                outputs: chain.output_ports().map(|port| values[self.slot(port)]).collect(),
                given,
            },
            remembered: program.cells.iter().zip(&state.cells).map(remembered).collect(),
            verdicts: (0..self.decisions().len()).map(|index| self.verdict(index, state, &after, &scratch)).collect(),
            values: scratch.values,
            state: after,
        })
    }

    fn verdict(&self, index: usize, before: &State, after: &State, scratch: &DesignScratch) -> Verdict {
        let (decision, commitment) = (&self.decisions()[index], &after.commitments[index]);
        let standings = decision.contenders.iter().zip(self.contender_ports(index)).enumerate();
        let standings = standings.map(|(at, (contender, &port))| {
            // The cooldown of an action that has only now lost did not keep it from contending.
            let left = if before.commitments[index].winner == Some(at) { 0.0 } else { commitment.cooldowns[at] };
            let value = scratch.values[self.slot(port)];
            let standing = if !scratch.fired(port) || value.is_nan() {
                Standing::NoRule
            } else if scratch.members[port.member].0.is_vetoed(contender) {
                Standing::Vetoed
            } else if left > 0.0 {
                Standing::CoolingDown(left)
            } else {
                Standing::Contends
            };
            (value, standing)
        });
        let mut verdict = Verdict { winner: commitment.winner, contenders: standings.collect(), reasons: Vec::new() };
        verdict.reasons = verdict.reasons(decision, commitment.kept_for);
        verdict
    }
}

impl Verdict {
    fn reasons(&self, decision: &Decision, kept_for: f64) -> Vec<String> {
        let own = self.winner.map_or(f64::NEG_INFINITY, |winner| self.contenders[winner].0);
        let mut higher: Vec<_> =
            self.contenders.iter().zip(&decision.contenders).filter(|(it, _)| decision.lead(it.0, own) > 0.0).collect();
        higher.sort_by(|(a, _), (b, _)| b.0.total_cmp(&a.0));
        let time = |seconds: f64| format!("{} s more", number::short(number::significant(seconds, 3)));
        let winner = self.winner.map_or("", |winner| &decision.contenders[winner].label);
        let mut is_keeping_told = false;
        let reason = |(&(_, standing), contender): (&(f64, Standing), &Contender)| {
            let label = &contender.label;
            Some(match standing {
                Standing::NoRule => return None,
                Standing::Vetoed => format!("{label} is vetoed: {}", contender.veto.as_ref()?.words),
                Standing::CoolingDown(left) => format!("{label} is cooling down for {}", time(left)),
                Standing::Contends if std::mem::replace(&mut is_keeping_told, true) => return None,
                Standing::Contends if kept_for > 0.0 => format!("keeping to {winner} for {}", time(kept_for)),
                Standing::Contends => {
                    format!(
                        "keeping to {winner}, since {label} leads by no more than {}",
                        number::short(decision.margin)
                    )
                }
            })
        };
        higher.into_iter().filter_map(reason).collect()
    }
}

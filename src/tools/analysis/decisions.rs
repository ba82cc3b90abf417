//! Looks for contenders that never win their decision.

use crate::runtime::engine::Decision;
use crate::runtime::model::{Code, Diagnostic, Place, Side, Variable, name};
use crate::runtime::project::Chain;
use crate::tools::progress::Progress;
use crate::tools::proof::extreme::{Counted, Extreme, Way};
use crate::tools::proof::runner::Runner;
use crate::tools::proof::search::{Aim, maximise};
use crate::tools::proof::space::{Space, whole_extent};
use crate::tools::proof::winner::Lead;

/// The work for all of a system's contenders together, in clauses.
const EFFORT: usize = 100_000_000;
/// The point at which a contender comes nearest to winning is found to this share of its range.
const PRECISION: f64 = 0.01;

/// The findings on one system, which is the whole of `chain`.
pub fn find(chain: &Chain, progress: &Progress) -> Vec<Diagnostic> {
    let decisions = chain.decisions().iter().filter(|_| !chain.members()[0].engine.rules().rules.is_empty());
    let contenders = Vec::from_iter(decisions.flat_map(|it| (0..it.contenders.len()).map(move |index| (it, index))));
    let effort = EFFORT / contenders.len().max(1);
    let each = contenders.into_iter().take_while(|_| !progress.is_cancelled());
    each.filter_map(|(decision, contender)| never_wins(chain, decision, contender, effort, progress)).collect()
}

fn never_wins(
    chain: &Chain,
    decision: &Decision,
    index: usize,
    effort: usize,
    progress: &Progress,
) -> Option<Diagnostic> {
    let (system, contender) = (chain.interface(), &decision.contenders[index]);
    let region = Vec::from_iter(system.inputs.iter().map(whole_extent));
    let mut goal = Lead::new(chain, decision, index, false);
    let space = Space::new(&goal.bounds, &region);
    let any = Aim { floor: 0.0, precision: PRECISION, effort, effort_above_floor: 0 };
    let win = Some(maximise(&mut goal, &space, any, progress)).filter(|found| found.value <= 0.0)?;
    let brief = Aim { floor: f64::NEG_INFINITY, effort: effort / 8, effort_above_floor: usize::MAX, ..any };
    let nearest = maximise(&mut goal, &space, brief, progress);
    let nearest = Some(if nearest.value > win.value { &nearest } else { &win }).filter(|found| found.value <= 0.0)?;

    let variable = &system.outputs[contender.output];
    let verdict = match win.bound <= 0.0 {
        true => format!("{} never wins {} (proved)", variable.name, decision.name),
        false => format!("{} was not seen to win {}, though it may in a narrow region", variable.name, decision.name),
    };
    let mut runner = Runner::new(chain);
    runner.run(&nearest.at);
    let Some(rival) = runner.winner(decision).filter(|_| runner.contends(contender)) else {
        let mut fired = Extreme::new(chain, contender.output, Way::Up, 0.0, Counted::Fired);
        let has_value =
            maximise(&mut fired, &space, Aim { effort_above_floor: 0, ..brief }, progress).value.is_finite();
        let cause = if has_value { "its veto held wherever a rule gave it a value" } else { "no rule gave it a value" };
        let place = Place::Variable(Side::Output.at(contender.output));
        return Some(Diagnostic::warning(Code::NeverWins, place, format!("{verdict}; {cause}")));
    };
    let equation =
        |(input, &x): (&Variable, &f64)| format!("{} = {}", input.name, input.spelling(input.range.round(x)));
    let at = name::list(system.inputs.iter().zip(&nearest.at).map(equation), "and");
    let (behind, rival) =
        (decision.lead(runner.outputs[rival], runner.outputs[contender.output]), &system.outputs[rival].name);
    let message = match behind {
        0.0 => format!("{verdict}; at best it ties with {rival}, which is listed first, at {at}"),
        _ => format!("{verdict}; at best it is {} behind {rival}, at {at}", variable.range.format(behind)),
    };
    Some(Diagnostic::warning(Code::NeverWins, Place::Point(nearest.at.clone()), message))
}

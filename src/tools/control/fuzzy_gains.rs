//! The gains of a new fuzzy controller.

use super::controller::{self, ERROR_GAIN, RATE_FILTER, Scales};
use super::description::Problem;
use super::pid::Pid;
use super::preview::Layout;
use super::trial::{Response, Trial};
use super::{Structure, Wiring};
use crate::runtime::model::controller::Controller;
use crate::runtime::model::signal::{Named, Parameter};
use crate::runtime::model::{Range, math, number};
use crate::runtime::project::Chain;
use crate::tools::numerics::simplex;
use crate::tools::progress::Progress;
use crate::tools::sim::Setup;
use crate::tools::sim::margins::{self, NoMargins};

/// A controller whose trial costs no more than this above the linear one's is left as it is.
const AS_GOOD: f64 = 0.03;
/// The gain margin that new gains keep. It is above the tuner's, so that tuning starts within its limits.
const GAIN_MARGIN: f64 = 2.2;
/// What it costs to lack that margin.
const FRAGILE: f64 = 2.0;
/// All the gains together are tried at these shares, for a start that is stable.
const SHARES: [f64; 4] = [1.0, 0.7, 0.45, 0.25];
/// How many trial runs refine the gains.
const TRIALS: usize = 50;

/// A controller around `chain` that acts like `linear` near its zero, or has the gains nearby that do best in the trial.
pub fn find(
    chain: &Chain,
    wiring: &Wiring,
    problem: &Problem,
    linear: Pid,
    trial: &Trial,
    progress: &Progress,
) -> Controller {
    let reference = trial.of_pid(linear, progress).ok();
    let scales = Scales {
        linear,
        peaks: reference.as_ref().map_or([1.0; 2], |it| it.peaks),
        bias: problem.description.bias(&problem.model),
    };
    let start = controller::around(chain, wiring, &problem.description, problem.step, scales);
    let with = |controller: Controller| chain.with_controller(None, Some(controller.into()));
    let layout = Layout::new(&with(start.clone()), &Wiring::of_design(&with(start.clone())));

    // The gains that fill the inputs' ranges stay, as do the filter and how far a schedule goes.
    let is_scheduled = wiring.structure == Some(Structure::Scheduled);
    let is_free = |it: &Named<Parameter>| match is_scheduled {
        true => it.name.starts_with("Base"),
        false => it.value.bounds.is_some() && ![ERROR_GAIN, RATE_FILTER].contains(&it.name.as_str()),
    };
    let moved = |by: &[f64]| {
        let mut controller = start.clone();
        let free = controller.parameters.iter_mut().filter(|it| is_free(it));
        free.zip(by).for_each(|(it, by)| it.value = scaled(it.value, math::exp(*by)));
        controller
    };
    // Gains that did better than the linear controller would owe that to being less robust, so that earns them nothing.
    let floor = reference.as_ref().map_or(f64::NEG_INFINITY, Response::cost);
    let mut least = f64::INFINITY;
    let mut cost = |by: &[f64]| {
        let design = with(moved(by));
        let cost = trial.of_design(&layout, &design, progress).map_or(f64::INFINITY, |run| run.cost().max(floor));
        let cost = cost + AS_GOOD * by.iter().map(|it| it * it).sum::<f64>();
        // The margin takes runs of its own, and matters only for gains that would be the best so far.
        let is_robust = |setup: Setup| {
            margins::growth(&setup, 1, GAIN_MARGIN, progress)
                .is_none_or(|it| it.is_ok_and(|growth| growth < 0.0) || it == Err(NoMargins::Open))
        };
        let is_fragile = cost < least && !trial.setup_of(&layout, &design).is_ok_and(is_robust);
        let cost = if is_fragile { cost + FRAGILE } else { cost };
        least = least.min(cost);
        cost
    };
    let has_own_integral = start.find("IntegralTerm").is_some();
    let is_factor =
        |own: &str| is_scheduled || own == "OutputGain" || (has_own_integral && own == controller::INTEGRAL_GAIN);
    let shared = |share: f64| -> Vec<f64> {
        start
            .parameters
            .iter()
            .filter(|it| is_free(it))
            .map(|it| if is_factor(&it.name) { math::ln(share) } else { 0.0 })
            .collect()
    };
    let first = cost(&shared(1.0));
    if first <= floor + AS_GOOD {
        return start;
    }
    let weaker = SHARES[1..].iter().map(|&share| (cost(&shared(share)), share));
    let (_, share) = weaker.fold((first, 1.0), |best, it| if it.0 < best.0 { it } else { best });
    moved(&simplex::minimise(&shared(share), -0.3, TRIALS, cost))
}

/// A parameter times a factor, with its bounds.
fn scaled(parameter: Parameter, factor: f64) -> Parameter {
    let times = |value: f64| number::significant(value * factor, 3);
    let bounds = parameter.bounds.map(|bounds| Range::new(times(bounds.min), times(bounds.max)));
    Parameter { value: times(parameter.value), bounds, ..parameter }
}

//! The requirement that a newly drawn region starts as: one that says what the design does there now.

use fuzzyforge::internal::analysis::surface::Quantity;
use fuzzyforge::internal::model::{Claim, Ends, Extent, Range, Requirement, Variable, number};
use fuzzyforge::internal::progress::Progress;
use fuzzyforge::internal::project::Chain;
use fuzzyforge::internal::proof::extreme::{Counted, Extreme, Way};
use fuzzyforge::internal::proof::runner::Runner;
use fuzzyforge::internal::proof::search::{Aim, maximise};
use fuzzyforge::internal::proof::{Effort, Statement, Verdict};

/// An end of a drawn region that lies within this share of its range's end is taken to be there.
const SNAP: f64 = 0.02;
/// A new bound leaves this share of the output's range to spare.
const SPARE: f64 = 0.02;
/// The most contenders of which it is asked whether they never win.
const MAX_CONTENDERS: usize = 6;

/// The extent of an input between two values that the pointer was at. There is none if that is its whole range.
pub fn drawn_extent(input: &Variable, from: f64, to: f64) -> Option<Extent> {
    let (least, most, range) = (from.min(to), from.max(to), input.range.or_drawable());
    if input.is_discrete() {
        let choices = Extent::Between(Ends::both(least, most)).choices(input);
        return (choices.len() < input.sets.len()).then(|| Extent::of_choices(input, choices));
    }
    let step = number::round_step(range.span() / 200.0);
    let min = (range.fraction(least) > SNAP).then(|| number::round_to(least, step));
    let max = (range.fraction(most) < 1.0 - SNAP).then(|| number::round_to(most, step));
    (min.is_some() || max.is_some()).then_some(Extent::Between(Ends { min, max }))
}

/// A requirement on a quantity in a region. If nothing is true of a winner throughout the region, it asks for the one that
/// wins at `seen`, which is the point that the user was looking at.
pub fn proposal(chain: &Chain, quantity: Quantity, region: Vec<(String, Extent)>, seen: &[f64]) -> Requirement {
    let with = |claim: Claim| Requirement { region: region.clone(), claim, note: String::new() };
    let claim = match quantity {
        Quantity::Output(output) | Quantity::Width(output) => {
            let name = chain.interface().outputs[output].name.clone();
            let whole = with(Claim::Within { output: name.clone(), ends: Ends::default() });
            Claim::Within { output: name, ends: present_ends(chain, output, Statement::of(chain, &whole).ok()) }
        }
        Quantity::Winner(decision) => {
            let decision = &chain.decisions()[decision];
            let claim = |(contender, wins): (&str, bool)| Claim::Winner {
                decision: decision.name.clone(),
                contender: contender.into(),
                wins,
            };
            let names = decision.contenders.iter().map(|contender| contender.name.as_str()).take(MAX_CONTENDERS);
            let mut claims =
                [true, false].into_iter().flat_map(|wins| names.clone().map(move |name| (name, wins))).map(claim);
            let seems_to_hold = |claim: &Claim| {
                let settle =
                    |it: Statement| it.screen(chain, Effort(Effort::BRIEF.0 / 2), &Progress::default()).verdict;
                Statement::of(chain, &with(claim.clone())).is_ok_and(|it| !matches!(settle(it), Verdict::Broken(_)))
            };
            claims.find(seems_to_hold).unwrap_or_else(|| {
                let mut runner = Runner::new(chain);
                runner.run(seen);
                let winner = decision.contenders.iter().find(|it| Some(it.output) == runner.winner(decision));
                claim((winner.or(decision.contenders.first()).map_or("", |it| &it.name), true))
            })
        }
    };
    with(claim)
}

/// Round ends that lie a little beyond what an output comes to in a statement's region.
fn present_ends(chain: &Chain, output: usize, statement: Option<Statement>) -> Ends {
    let range: Range = chain.interface().outputs[output].range.or_drawable();
    let step = number::round_step(range.span() / 100.0);
    let end = |way: Way| {
        let mut goal = Extreme::new(chain, output, way, 0.0, Counted::All);
        let space = statement.as_ref()?.space(&goal.bounds);
        let aim = Aim {
            floor: f64::NEG_INFINITY,
            precision: SPARE / 4.0,
            effort: Effort::BRIEF.0,
            effort_above_floor: usize::MAX,
        };
        let mut runner = Runner::new(chain);
        runner.run(&maximise(&mut goal, &space, aim, &Progress::default()).at);
        let value = Some(runner.outputs[output]).filter(|value| value.is_finite())?;
        let spared = number::round_to(value + way.sign() * SPARE * range.span(), step);
        Some(if range.contains(value) { range.clamp(spared) } else { spared })
    };
    Ends::both(end(Way::Down).unwrap_or(range.min), end(Way::Up).unwrap_or(range.max))
}

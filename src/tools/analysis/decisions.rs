//! Looks for contenders that never win their decision.
//!
//! The search starts from an even spread of points and from where each contender's strongest rules
//! hold, and then climbs toward a win. So a win that it finds is real, and a narrow one may be missed.

use rand::RngExt;

use super::reach::spread;
use super::seeds::Seeds;
use crate::runtime::engine::{Contender, Decision, Engine, Scratch};
use crate::runtime::model::{Code, Diagnostic, Place, Range, Side, System, Variable, name};
use crate::tools::progress::Progress;

const POINTS: usize = 6000;
/// Fewer points are tried where the rules are many, to keep the work within this many clauses.
const WORK: usize = 15_000_000;
/// The fewest points with which not finding a win is worth a warning.
const MIN_POINTS: usize = 500;

/// The nearest that a contender has come to winning.
#[derive(Clone, Default)]
struct Record {
    has_won: bool,
    /// Whether a rule gave the contender a value somewhere that its veto held.
    was_vetoed: bool,
    /// How far the contender was behind, which output won, and the inputs there.
    closest: Option<(f64, usize, Vec<f64>)>,
}

struct Search<'a> {
    system: &'a System,
    engine: &'a Engine,
    decision: &'a Decision,
    scratch: Scratch,
    outputs: Vec<f64>,
    /// A record for each contender.
    records: Vec<Record>,
}

pub fn find(system: &System, engine: &Engine, progress: &Progress) -> Vec<Diagnostic> {
    let tries = (WORK / super::evaluation_cost(engine) / engine.decisions().len().max(1)).min(POINTS);
    let mut found = Vec::new();
    for decision in engine.decisions().iter().filter(|_| !engine.rules().rules.is_empty()) {
        let (scratch, outputs) = (engine.scratch(), vec![0.0; system.outputs.len()]);
        let mut search = Search {
            system,
            engine,
            decision,
            scratch,
            outputs,
            records: vec![Record::default(); decision.contenders.len()],
        };
        search.run(tries, progress);
        for (contender, record) in decision.contenders.iter().zip(search.records) {
            let unbeaten = (!record.has_won && tries >= MIN_POINTS)
                .then(|| never_wins(system, decision, contender.output, &record));
            found.extend(unbeaten);
        }
    }
    found
}

impl Search<'_> {
    fn run(&mut self, tries: usize, progress: &Progress) {
        let ranges: Vec<Range> = self.system.inputs.iter().map(Variable::axis).collect();
        spread(&ranges)
            .take(tries / 3 + 1)
            .take_while(|_| !progress.is_cancelled())
            .for_each(|point| self.consider(&point));
        let losers: Vec<usize> = (0..self.records.len()).filter(|&index| !self.records[index].has_won).collect();
        let share = tries / 3 / losers.len().max(1);
        let (seeds, mut random) = (Seeds::new(self.system, self.engine.rules()), rand_pcg::Pcg64Mcg::new(1));
        for loser in losers.into_iter().filter(|_| !ranges.is_empty() && !progress.is_cancelled()) {
            let own: Vec<_> = seeds.outermost(self.decision.contenders[loser].output, share / 16 + 1).collect();
            for (mut point, seed) in spread(&ranges).zip(own.iter().cycle()).take(share) {
                seed.iter().for_each(|&(input, value)| point[input] = value);
                self.consider(&point);
            }
            for step in 0..share {
                let Record { has_won: false, closest: Some((.., point)), .. } = &self.records[loser] else { break };
                let (mut point, input) = (point.clone(), random.random_range(..ranges.len()));
                let stride = ranges[input].span() * 1e-3f64.powf(step as f64 / share as f64);
                point[input] = ranges[input].clamp(point[input] + stride * (2.0 * random.random::<f64>() - 1.0));
                self.consider(&point);
            }
        }
    }

    fn consider(&mut self, point: &[f64]) {
        let point = self.system.nearest_point(point);
        if self.engine.evaluate(&point, &mut self.outputs, &mut self.scratch).is_err() {
            return;
        }
        let contends = |it: &Contender| self.scratch.fired(it.output) && !self.scratch.is_vetoed(it);
        let winner = self.decision.winner(&self.outputs, contends);
        for (contender, record) in self.decision.contenders.iter().zip(&mut self.records) {
            record.was_vetoed |= self.scratch.fired(contender.output) && !contends(contender);
            let Some(winner) = winner else { continue };
            let behind = self.decision.lead(self.outputs[winner.output], self.outputs[contender.output]);
            let is_in_the_running = contends(contender) && !behind.is_nan();
            if contender.output == winner.output {
                record.has_won = true;
            } else if !record.has_won
                && is_in_the_running
                && record.closest.as_ref().is_none_or(|best| behind <= best.0)
            {
                record.closest = Some((behind, winner.output, point.clone()));
            }
        }
    }
}

fn never_wins(system: &System, decision: &Decision, output: usize, record: &Record) -> Diagnostic {
    let variable = &system.outputs[output];
    let verdict = format!("{} never wins {} in a search of the inputs", variable.name, decision.name);
    let Some((behind, rival, point)) = &record.closest else {
        let cause =
            if record.was_vetoed { "its veto held wherever a rule gave it a value" } else { "no rule gave it a value" };
        let message = format!("{verdict}; {cause}");
        return Diagnostic::warning(Code::NeverWins, Place::Variable(Side::Output.at(output)), message);
    };
    let rival = &system.outputs[*rival].name;
    let equation =
        |(input, &x): (&Variable, &f64)| format!("{} = {}", input.name, input.spelling(input.range.round(x)));
    let at = name::list(system.inputs.iter().zip(point).map(equation), "and");
    let message = match behind {
        0.0 => format!("{verdict}; at best it ties with {rival}, which is listed first, at {at}"),
        _ => format!("{verdict}; at best it is {} behind {rival}, at {at}", variable.range.format(*behind)),
    };
    Diagnostic::warning(Code::NeverWins, Place::Point(point.clone()), message)
}

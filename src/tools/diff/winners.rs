//! The share of the inputs' space in which a decision has another winner.
//!
//! Boxes are cut, the largest first, and put aside once they are known to have changed throughout or not at all. What is
//! left is sampled. So the samples all fall where the change is, however small a part of the space that is.

use std::collections::VecDeque;

use rand::RngExt;

use super::OutputChange;
use super::matching::Matching;
use super::pair::Pair;
use crate::runtime::engine::{Contender, Decision};
use crate::runtime::model::{Interval, number};
use crate::runtime::project::Chain;
use crate::tools::progress::Progress;
use crate::tools::proof::bounds::Truth;
use crate::tools::proof::extreme::span;
use crate::tools::proof::space::{Cell, Space};
use crate::tools::proof::winner::lead;

/// The most boxes that are left to be sampled, and the most samples.
const MAX_BOXES: usize = 20_000;
const MAX_SAMPLES: usize = 200_000;

#[derive(Clone, Debug)]
pub struct WinnerChange {
    /// The decision's index in the new version.
    pub decision: usize,
    /// The share of the inputs' space that has another winner, from 0 to 1.
    pub share: f64,
    pub example: Option<Example>,
    /// Whether the versions keep to a choice in different ways, which no single point can show.
    keeps_otherwise: bool,
}

/// A point that has another winner.
#[derive(Clone, Debug)]
pub struct Example {
    pub at: Vec<f64>,
    /// The label of the old winner and of the new, unless nothing wins.
    pub winners: [Option<String>; 2],
}

struct Survey<'a> {
    pair: Pair<'a>,
    decisions: [&'a Decision; 2],
    space: Space,
}

impl WinnerChange {
    /// Compares a decision of each version. The largest changes of the `outputs` are tried as examples too.
    pub(super) fn of(
        chains: [&Chain; 2],
        matching: &Matching,
        indices: [usize; 2],
        outputs: &[OutputChange],
        effort: usize,
        progress: &Progress,
    ) -> Self {
        let decisions = [0, 1].map(|version| &chains[version].decisions()[indices[version]]);
        let pair = Pair::new(chains, matching, decisions.map(|it| it.contenders.iter().map(|it| it.output).collect()));
        let mut survey = Survey { space: pair.space(), pair, decisions };
        let (mut open, mut changed) = (VecDeque::from([survey.space.root.clone()]), Vec::new());
        let mut points = Vec::new();
        while survey.pair.work() < effort / 2 && open.len() < MAX_BOXES && !progress.is_cancelled() {
            let Some(cell) = open.pop_front() else { break };
            match survey.has_changed(&cell) {
                Truth::Never => {}
                Truth::Always => changed.push(cell),
                Truth::Perhaps => match survey.axis_to_cut(&cell) {
                    Some(axis) => open.extend(survey.space.cut(&cell, axis)),
                    None => points.push(cell),
                },
            }
        }
        open.extend(points);

        let mut share: f64 = changed.iter().map(|cell| survey.volume(cell)).sum();
        let largest = changed.iter().max_by(|a, b| survey.volume(a).total_cmp(&survey.volume(b)));
        let mut examples = Vec::from_iter(largest.map(|cell| survey.space.point(cell, |_| 0.5)));
        let (mut random, mut rounds, mut sampled) = (rand_pcg::Pcg64Mcg::new(1), 0, 0.0);
        while !open.is_empty() && rounds * open.len() < MAX_SAMPLES && (rounds == 0 || survey.pair.work() < effort) {
            for cell in open.iter().take_while(|_| !progress.is_cancelled()) {
                let point = survey.space.point(cell, |_| random.random());
                if survey.example(&point).is_some() {
                    sampled += survey.volume(cell);
                    examples.extend(examples.is_empty().then_some(point));
                }
            }
            rounds += 1;
        }
        share += sampled / rounds.max(1) as f64;

        let space = survey.space.clone();
        let mut candidates = examples.into_iter().chain(outputs.iter().map(|output| output.at.clone()));
        let found = candidates.find(|point| survey.example(point).is_some());
        let at = found.map(|point| space.rounded(point, |point| survey.example(point).is_some()));
        let [old, new] = decisions.map(|it| {
            let cooldowns = it.contenders.iter().filter(|it| it.cooldown > 0.0).map(|it| (&it.name, it.cooldown));
            (it.margin, it.min_time, Vec::from_iter(cooldowns))
        });
        let example = at.and_then(|at| survey.example(&at));
        Self { decision: indices[1], share: share.min(1.0), example, keeps_otherwise: old != new }
    }

    /// The change in a sentence, without the point of its example.
    pub fn words(&self, new: &Chain) -> String {
        let name = &new.decisions()[self.decision].name;
        let Some(Example { winners, .. }) = &self.example else {
            let memory = " from a fresh state, but the new margin, least time or cooldown can change later winners";
            return format!("{name}: no other winner was found{}", if self.keeps_otherwise { memory } else { "" });
        };
        let [old, now] = winners.each_ref().map(|winner| winner.as_deref().unwrap_or("nothing"));
        let part = match self.share {
            0.0 => "a sliver".into(),
            share => format!("{}%", number::exact(number::significant(100.0 * share, 2))),
        };
        format!("{name} has another winner in {part} of the inputs' space, such as {now} in place of {old}")
    }
}

impl Survey<'_> {
    fn volume(&self, cell: &[Interval]) -> f64 {
        (0..cell.len()).map(|axis| self.space.share(cell, axis)).product()
    }

    /// Whether an output of the old version, or the lack of one, is that of the new.
    fn is_same(&self, [old, new]: [Option<usize>; 2]) -> bool {
        new.map_or(old.is_none(), |new| old.is_some() && self.pair.matching.outputs[new] == old)
    }

    fn example(&mut self, point: &[f64]) -> Option<Example> {
        self.pair.run(point)?;
        let winners = [0, 1].map(|version| self.pair.runners[version].winner(self.decisions[version]));
        // An old winner that has been renamed goes by its new name.
        let label = |version: usize| {
            let is_it = |it: &&Contender| version == 0 && self.is_same([winners[0], Some(it.output)]);
            let renamed = self.decisions[1].contenders.iter().find(is_it);
            let own = self.decisions[version].contenders.iter().find(|it| Some(it.output) == winners[version]);
            renamed.or(own).map(|it| it.label.clone())
        };
        (!self.is_same(winners)).then(|| Example { at: point.to_vec(), winners: [0, 1].map(label) })
    }

    fn has_changed(&mut self, cell: &Cell) -> Truth {
        if self.pair.enclose(cell).is_none() || self.is_untouched() {
            return Truth::Never;
        }
        let has_every_choice = self.pair.matching.sources.iter().all(|source| {
            let (side, choices) = (cell[source.input], source.choices.iter().flatten());
            choices.take(side.upper as usize + 1).skip(side.lower as usize).all(Option::is_some)
        });
        match [0, 1].map(|version| self.sure_winner(version)) {
            [Some(old), Some(new)] if self.is_same([old, new]) => Truth::Never,
            [Some(_), Some(_)] if has_every_choice => Truth::Always,
            _ => Truth::Perhaps,
        }
    }

    /// Whether the contenders and their vetoes are alike in both versions, within the last box.
    fn is_untouched(&self) -> bool {
        let contenders = |version: usize| {
            let (own, chain) = (&self.pair.fingerprints[version], self.pair.bounds[version].chain);
            self.decisions[version].contenders.iter().map(move |it| {
                let veto =
                    it.veto.as_ref().map(|veto| own.condition(chain.output_port(it.output).member, &veto.condition));
                (own.outputs[it.output], veto)
            })
        };
        let mut pairs = self.decisions[0].contenders.iter().zip(&self.decisions[1].contenders);
        contenders(0).eq(contenders(1)) && pairs.all(|(old, new)| self.is_same([Some(old.output), Some(new.output)]))
    }

    /// The output that wins throughout the last box, or the lack of one, if that is known.
    fn sure_winner(&mut self, version: usize) -> Option<Option<usize>> {
        let (bounds, decision) = (&mut self.pair.bounds[version], self.decisions[version]);
        if decision.contenders.iter().all(|it| bounds.contends(it) == Truth::Never) {
            return Some(None);
        }
        let least_score =
            |index: &usize| bounds.outcome(decision.contenders[*index].output).fired.map_or(f64::MIN, |it| it.lower);
        let mut order = Vec::from_iter(0..decision.contenders.len());
        order.sort_by(|a, b| least_score(b).total_cmp(&least_score(a)));
        let best = order.into_iter().find(|&index| bounds.contends(&decision.contenders[index]) != Truth::Never)?;
        let output = decision.contenders[best].output;
        (lead(bounds, decision, best, span(bounds.chain, output)).lower > 0.0).then_some(Some(output))
    }

    /// The input whose cut settles most of a box or, if none settles any, its widest.
    fn axis_to_cut(&mut self, cell: &Cell) -> Option<usize> {
        let axes = Vec::from_iter(self.space.open_axes(cell));
        let mut gain = |axis: usize| {
            let mut parts = self.space.cut(cell, axis).into_iter();
            let settles = axes.len() > 1 && parts.any(|part| self.has_changed(&part) != Truth::Perhaps);
            (settles, self.space.share(cell, axis), axis)
        };
        axes.iter()
            .map(|&axis| gain(axis))
            .reduce(|a, b| if (b.0, b.1) > (a.0, a.1) { b } else { a })
            .map(|best| best.2)
    }
}

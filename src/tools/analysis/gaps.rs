//! Gaps: regions of the inputs where no rule fires for an output.
//!
//! The search splits the inputs' space at the edges of the sets' supports. A part is done with as
//! soon as one rule fires throughout it, and is a gap once no rule can fire anywhere in it.
//!
//! A class's score is rightly 0 wherever another class is meant, so the classes of a decision are searched as one.

use super::cells::{Bounds, Cells, Level, Region, either};
use super::gap_report;
use crate::runtime::engine::{CompiledRule, Engine};
use crate::runtime::model::{Code, Decision, Diagnostic, Fallback, Place, Side, System};
use crate::tools::progress::Progress;

/// How many clauses the search may weigh against regions, over all the outputs.
const BUDGET: usize = 25_000_000;
/// The most gaps that are listed for each output.
const MAX_GAPS: usize = 12;
/// Where only the arithmetic can tell, a region is tried at so many points.
const TRIES: usize = 256;

/// Inputs at which no rule fires for an output.
pub struct Gap {
    /// The gap's cells, or `None` if only a point in it is known.
    pub region: Option<Region>,
    /// A value for each input, inside the gap.
    pub point: Vec<f64>,
}

/// Why an output may have more gaps than were found. The gravest is last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Doubt {
    Sampled,
    TooMany,
    OutOfBudget,
}

pub fn find(system: &System, engine: &Engine, cells: &Cells<'_>, progress: &Progress) -> Vec<Diagnostic> {
    report(system, engine, cells, search(system, engine, cells, BUDGET, progress))
}

/// The decision among classes that an output is in, with the indices of its outputs. A class's score is a sum that is 0
/// where no rule fires for it.
pub fn classes_with(system: &System, output: usize) -> Option<(&Decision, Vec<usize>)> {
    let is_score = |&index: &usize| {
        let own = &system.outputs[index];
        system.inference(own).defuzzifier.is_sum() && own.output.fallback == Fallback::Value(0.0)
    };
    let members = |decision: &Decision| -> Vec<usize> {
        decision.outputs.iter().filter_map(|name| system.find_on(Side::Output, name)).collect()
    };
    let decisions = system.decisions.iter().filter(|_| is_score(&output)).map(|decision| (decision, members(decision)));
    decisions.into_iter().find(|(_, members)| members.contains(&output) && members.iter().all(is_score))
}

/// Each output's gaps. Those of a decision's classes are given for its first.
pub fn search(
    system: &System,
    engine: &Engine,
    cells: &Cells<'_>,
    mut budget: usize,
    progress: &Progress,
) -> Vec<(Vec<Gap>, Option<Doubt>)> {
    let (base, outputs, evaluation) = (engine.rules(), engine.output_names().len(), super::evaluation_cost(engine));
    let may_pass_over = base.activation_may_leave_gaps();
    let search = |output: usize| {
        let group = classes_with(system, output).map_or(vec![output], |(_, classes)| classes);
        if group[0] != output {
            return (Vec::new(), None);
        }
        let concludes = |rule: &CompiledRule| rule.conclusions.iter().any(|it| group.contains(&it.output));
        let rules: Vec<&CompiledRule> =
            base.rules.iter().filter(|rule| rule.weight > 0.0 && (base.chained || concludes(rule))).collect();
        // One hard output must not starve the others.
        let share = budget / (outputs - output);
        let mut search = Search {
            engine,
            cells,
            outputs: &group,
            rules: &rules,
            may_pass_over,
            gaps: Vec::new(),
            budget: share,
            evaluation,
            progress,
            doubt: None,
        };
        search.run();
        budget -= share - search.budget;
        (search.gaps, search.doubt)
    };
    (0..outputs).map(search).collect()
}

pub fn report(
    system: &System,
    engine: &Engine,
    cells: &Cells<'_>,
    outputs: Vec<(Vec<Gap>, Option<Doubt>)>,
) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for (output, (gaps, doubt)) in outputs.into_iter().enumerate() {
        found.extend(gaps.iter().map(|gap| gap_report::describe(system, engine, cells, output, gap)));
        found.extend(doubt.map(|doubt| {
            let why = match doubt {
                Doubt::Sampled => {
                    "its operators or activation can give zero inside the sets, so those parts were only sampled"
                }
                Doubt::TooMany => "there are more than are listed; close these to see the rest",
                Doubt::OutOfBudget => "the system is too large to search through, so there may be more",
            };
            let message = format!("the search for gaps is incomplete: {why}");
            Diagnostic::warning(Code::GapSearchIncomplete, Place::Variable(Side::Output.at(output)), message)
        }));
    }
    found
}

struct Search<'a> {
    engine: &'a Engine,
    cells: &'a Cells<'a>,
    /// The outputs of which any one closes a gap.
    outputs: &'a [usize],
    rules: &'a [&'a CompiledRule],
    /// Whether a rule that is above zero may still not be chosen to fire.
    may_pass_over: bool,
    gaps: Vec<Gap>,
    budget: usize,
    /// What one evaluation takes from the budget.
    evaluation: usize,
    progress: &'a Progress,
    doubt: Option<Doubt>,
}

impl<'a> Search<'a> {
    fn run(&mut self) {
        let mut pending = vec![(self.cells.everywhere(), self.rules.to_vec())];
        while let Some((region, rules)) = pending.pop() {
            if self.budget == 0 || self.progress.is_cancelled() {
                self.doubt = Some(Doubt::OutOfBudget);
                return;
            }
            let holds = |gap: &Region| gap.iter().zip(&region).all(|(a, b)| a.0 <= b.0 && b.1 <= a.1);
            if self.gaps.iter().flat_map(|gap| &gap.region).any(holds) {
                continue;
            }
            let Some(live) = self.undecided(&region, &rules) else { continue };
            // Starting from the middle rule halves a grid, where the first would peel off a row.
            let (before, after) = live.split_at(live.len() / 2);
            if let Some(halves) = after.iter().chain(before).find_map(|rule| self.cells.split(&rule.condition, &region))
            {
                pending.extend(halves.into_iter().rev().map(|half| (half, live.clone())));
                continue;
            }
            if !live.is_empty() {
                self.doubt = Some(Doubt::Sampled);
            }
            let gap = if live.is_empty() { self.widened(region) } else { self.sample_for_gap(&region) };
            if gap.is_some() && self.gaps.len() == MAX_GAPS {
                self.doubt = Some(Doubt::TooMany);
                return;
            }
            self.gaps.extend(gap);
        }
        // Degrees that are above zero can still round to it, as the product of two Gaussians' tails does.
        if self.gaps.is_empty() {
            let gap = self.sample_for_gap(&self.cells.everywhere());
            self.gaps.extend(gap);
        }
    }

    /// The rules that may matter somewhere in the region, which are none if it is a gap.
    /// `None` if a rule fires throughout it.
    fn undecided(&mut self, region: &Region, rules: &[&'a CompiledRule]) -> Option<Vec<&'a CompiledRule>> {
        let base = self.engine.rules();
        let mut concluded = vec![Bounds::exactly(Level::Zero); if base.chained { base.slots.len() } else { 0 }];
        let (mut live, mut may_fire) = (Vec::new(), false);
        self.spend(1 + region.len() + concluded.len());
        for &rule in rules {
            self.spend(super::clauses(&rule.condition));
            let mut strength = self.cells.bounds(&rule.condition, region, &|slot| concluded[slot]);
            if strength.most == Level::Zero {
                continue;
            }
            live.push(rule);
            if rule.weight < 1.0 {
                strength = Bounds { least: strength.least.min(Level::Between), most: Level::Between };
            }
            if self.may_pass_over {
                strength.least = Level::Zero;
            }
            for conclusion in &rule.conclusions {
                let mut given =
                    conclusion.strength_hedges.iter().rev().fold(strength, |given, &hedge| given.hedged(hedge));
                // A rule of strength 0 concludes nothing, whatever its hedges would make of that.
                if strength.least == Level::Zero {
                    given.least = Level::Zero;
                }
                if self.outputs.contains(&conclusion.output) && given.least > Level::Zero {
                    return None;
                }
                may_fire |= self.outputs.contains(&conclusion.output) && given.most > Level::Zero;
                if let Some(slot) = concluded.get_mut(conclusion.slot.0) {
                    *slot = either(conclusion.slot.1, *slot, given);
                }
            }
        }
        Some(if may_fire { live } else { Vec::new() })
    }

    /// Grows a gap along each input as far as it stays one, so that it is reported once and whole.
    fn widened(&mut self, seed: Region) -> Option<Gap> {
        let (mut region, everywhere) = (seed.clone(), self.cells.everywhere());
        for input in 0..region.len() {
            for upward in [false, true] {
                let (mut sure, mut limit) =
                    if upward { (region[input].1, everywhere[input].1) } else { (region[input].0, 0) };
                let with = |region: &Region, cell| {
                    let mut wider = region.clone();
                    *(if upward { &mut wider[input].1 } else { &mut wider[input].0 }) = cell;
                    wider
                };
                while sure != limit && self.budget > 0 {
                    let middle = if upward { (sure + limit).div_ceil(2) } else { (sure + limit) / 2 };
                    match self.undecided(&with(&region, middle), self.rules) {
                        Some(live) if live.is_empty() => sure = middle,
                        _ => limit = if upward { middle - 1 } else { middle + 1 },
                    }
                }
                region = with(&region, sure);
            }
        }
        self.spend((2 + gap_report::MAX_EVALUATIONS) * self.evaluation);
        // The engine has the last word, so that every reported point is truly a gap.
        let point =
            [&region, &seed].map(|region| self.cells.point(region)).into_iter().find(|point| self.is_gap(point))?;
        Some(Gap { region: Some(region), point })
    }

    /// Looks for a gap by trying points, where an operator such as the bounded difference can make
    /// zero of degrees that are not.
    fn sample_for_gap(&mut self, region: &Region) -> Option<Gap> {
        if self.gaps.iter().any(|gap| gap.region.is_none()) {
            return None;
        }
        let tries = TRIES.min(self.budget / self.evaluation / 8);
        self.spend(tries * (self.evaluation + 50));
        let extents: Vec<_> = self.cells.axes.iter().zip(region).map(|(axis, &cells)| axis.extent(cells)).collect();
        // Degrees are mostly weakest at the edges, so every other point is pushed out toward them.
        let points = super::spread(&extents).take(tries).enumerate().map(|(index, mut point)| {
            for (x, extent) in point.iter_mut().zip(&extents).filter(|_| index % 2 == 1) {
                *x = extent.clamp(2.0 * *x - extent.middle());
            }
            point.iter_mut().zip(&self.cells.axes).for_each(|(x, axis)| *x = axis.nearest(*x));
            point
        });
        points.into_iter().find(|point| self.is_gap(point)).map(|point| Gap { region: None, point })
    }

    fn spend(&mut self, clauses: usize) {
        self.budget = self.budget.saturating_sub(clauses);
    }

    fn is_gap(&self, point: &[f64]) -> bool {
        self.engine.trace(point).is_ok_and(|trace| self.outputs.iter().all(|&it| !trace.outputs[it].any_rule_fired()))
    }
}

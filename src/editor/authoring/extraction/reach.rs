//! Finds the rules and outputs that cannot stay behind when some rules leave their system.

use fuzzyforge::internal::model::{ActivationMethod, RuleBlock, Side, System, name};

use super::Dependants;
use crate::editor::authoring::usage::{self, Names};

/// Why something that was not selected has to go along.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tie {
    /// The rules conclude an output that leaves.
    SameOutput,
    /// The rules test an output that leaves.
    TestsOutput,
    /// The rules that leave test or read the output.
    Needed,
    /// The output takes part in a decision with one that leaves, as a contender or in a veto.
    Decision,
    /// The rules compete to fire with one that leaves.
    Activation,
}

/// All that leaves a system along with the selected rules.
pub struct Reach {
    /// For each of the system's rules, whether it leaves.
    pub rules: Vec<bool>,
    /// The outputs that leave.
    pub outputs: Names,
    /// Each kind of tie that took something along, with the outputs that it was about.
    pub ties: Vec<(Tie, Vec<String>)>,
}

impl Reach {
    pub fn of(system: &System, selected: &[usize], dependants: Dependants) -> Self {
        let mut reach = Self { rules: vec![false; system.rules.len()], outputs: Names::default(), ties: Vec::new() };
        selected.iter().for_each(|&index| reach.rules[index] = true);
        let groups = system.rules.iter().map(|rule| rule.activation_group.as_deref());
        let mut contests = RuleBlock::partition(groups, system.settings.activation);
        contests.retain(|it| !matches!(it.activation.method, ActivationMethod::General | ActivationMethod::Threshold));
        loop {
            let grew = [reach.take_outputs(system), reach.take_rules(system, dependants), reach.take_rivals(&contests)];
            if !grew.contains(&true) {
                return reach;
            }
        }
    }

    /// Takes the outputs that what leaves depends on, and says whether there were new ones.
    fn take_outputs(&mut self, system: &System) -> bool {
        let (mut concluded, mut tested, mut grew) = (Names::default(), Names::default(), false);
        for (rule, _) in system.rules.iter().zip(&self.rules).filter(|(_, leaves)| **leaves) {
            usage::concluded(rule).for_each(|output| _ = concluded.add(output));
            usage::tested(rule).for_each(|variable| _ = tested.add(variable));
        }
        for output in system.names(Side::Output) {
            if self.outputs.has(output) {
                continue;
            }
            let mut leaving = system.outputs.iter().filter(|other| self.outputs.has(&other.name));
            let decisions = system.decisions.iter().filter(|it| usage::decided_by(it).any(|it| name::same(it, output)));
            let mut rivals = decisions.flat_map(usage::decided_by);
            let tie = if concluded.has(output) {
                None
            } else if tested.has(output) || leaving.any(|other| usage::reads(other, output)) {
                Some(Tie::Needed)
            } else if rivals.any(|rival| self.outputs.has(rival)) {
                Some(Tie::Decision)
            } else {
                continue;
            };
            tie.into_iter().for_each(|tie| self.note(tie, Some(output)));
            grew |= self.outputs.add(output);
        }
        grew
    }

    /// Takes the rules that an output which leaves cannot do without, and says whether there were new ones.
    fn take_rules(&mut self, system: &System, dependants: Dependants) -> bool {
        // A set that stands for a value has no curve, so it could not be tested as an input's.
        let can_be_wired = |output: &str| {
            dependants == Dependants::Wired && system.find(output).is_some_and(|id| system.uses_curves(id))
        };
        let mut grew = false;
        for (index, rule) in system.rules.iter().enumerate() {
            if self.rules[index] {
                continue;
            }
            let concluded = usage::concluded(rule).find(|output| self.outputs.has(output));
            let tested = || usage::tested(rule).find(|output| self.outputs.has(output) && !can_be_wired(output));
            let tie = concluded.map(|it| (Tie::SameOutput, it)).or_else(|| tested().map(|it| (Tie::TestsOutput, it)));
            if let Some((tie, output)) = tie {
                self.note(tie, Some(output));
                (self.rules[index], grew) = (true, true);
            }
        }
        grew
    }

    /// Takes the rest of each block whose rules compete to fire, and says whether there were new rules.
    fn take_rivals(&mut self, contests: &[RuleBlock]) -> bool {
        let mut grew = false;
        for RuleBlock { rules, .. } in contests {
            if (1..rules.len()).contains(&rules.iter().filter(|&&index| self.rules[index]).count()) {
                rules.iter().for_each(|&index| self.rules[index] = true);
                self.note(Tie::Activation, None);
                grew = true;
            }
        }
        grew
    }

    fn note(&mut self, tie: Tie, output: Option<&str>) {
        let at = self.ties.iter().position(|(known, _)| *known == tie).unwrap_or_else(|| {
            self.ties.push((tie, Vec::new()));
            self.ties.len() - 1
        });
        let outputs = &mut self.ties[at].1;
        outputs.extend(output.filter(|new| !outputs.iter().any(|known| name::same(known, new))).map(str::to_owned));
    }
}

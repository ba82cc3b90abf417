//! Writing a system another way where one of the format's tools would refuse or misread it.

use std::collections::HashSet;

use super::Draft;
use crate::runtime::model::{Defuzzifier, Function, Kind, Place, SNorm, SetId, Shape, Side, limits, number};
use crate::tools::export::profile::Quirk;

/// The width that a vertical side inside the range is given, as a share of the range.
const SIDE_WIDTH: f64 = 1e-10;

impl Draft<'_> {
    pub(super) fn avoid(&mut self, quirk: Quirk) {
        match quirk {
            Quirk::RefusesVerticalSides => {
                let ids: Vec<SetId> = self.system.sets().map(|(id, ..)| id).collect();
                ids.into_iter().for_each(|id| self.slant_sides(id));
            }
            // No bell is fitted, and the author's own is right for MATLAB.
            Quirk::RefusesFractionalBells => {}
            Quirk::MisreadsOneRule => self.add_second_rule(),
            Quirk::GroupsTsukamotoRules => self.copy_shared_sets(),
            Quirk::MergesEqualValues => (0..self.system.outputs.len()).for_each(|index| self.separate_values(index)),
        }
    }

    /// Moves the foot of each vertical side outward: far, if no value can lie there, and else a little.
    fn slant_sides(&mut self, id: SetId) {
        let Some(&written) = self.set(id).function.curve() else { return };
        // The indices of each side's foot and shoulder.
        let sides: &[(usize, usize)] = match written.kind {
            Kind::Triangle => &[(0, 1), (2, 1)],
            Kind::Trapezoid | Kind::PiShape => &[(0, 1), (3, 2)],
            Kind::SShape => &[(0, 1)],
            Kind::ZShape => &[(1, 0)],
            _ => &[],
        };
        let (domain, mut curve) = (self.domain(id.variable), written);
        for &(foot, shoulder) in sides.iter().filter(|&&(a, b)| written.params[a] == written.params[b]) {
            let (at, is_left) = (written.params[shoulder], foot < shoulder);
            let is_outside = if is_left { at <= domain.min } else { at >= domain.max };
            let width = number::round_step(domain.span() * if is_outside { 0.1 } else { SIDE_WIDTH });
            let width = width.max(at.abs() * 1e-13);
            curve.params[foot] = number::significant(if is_left { at - width } else { at + width }, 15);
        }
        if curve != written {
            self.set_mut(id).function.shape = Shape::Curve(curve);
            if self.original.set(id).and_then(|set| set.function.curve()) == Some(&written) {
                self.losses.note(self.place(id), "the foot of a vertical side moves outward, since Octave refuses one");
            }
        }
    }

    fn add_second_rule(&mut self) {
        let [only] = Vec::from_iter(self.active_rules().take(2))[..] else { return };
        if self.system.settings.defuzzifier.uses_curve() {
            let mut copy = only.clone();
            copy.statement.weight = 0.0;
            self.losses.note(copy.place(), "a copy of weight 0 is added, since Octave misreads a system of one rule");
            self.rules.push(copy);
        }
    }

    /// Gives each rule a Tsukamoto set of its own.
    fn copy_shared_sets(&mut self) {
        let (read, mut concluded) = (self.sets_in_conditions(), HashSet::new());
        let mut rules = std::mem::take(&mut self.rules);
        for rule in rules.iter_mut().filter(|rule| rule.rule.enabled) {
            for clause in rule.statement.conclusions.iter_mut().map(|conclusion| &mut conclusion.clause) {
                let id = self.id(clause);
                let (output, set) = (self.variable(id.variable), self.set(id).clone());
                let inverts =
                    self.system.inference(output).defuzzifier.is_tsukamoto() && set.function.inverse(0.5).is_some();
                if !inverts || concluded.insert(id) {
                    continue;
                }
                if read.contains(&id) || output.sets.len() >= limits::SETS {
                    let message = "pyfuzzylite 8 adds up this set's rules before it inverts the set";
                    self.losses.unmeasured(self.place(id), message);
                } else {
                    let copy = self.add_set(id.variable, &set.name, set.function);
                    clause.set = self.set(copy).name.as_str().into();
                    let message = "each rule gets a copy of the set, since pyfuzzylite 8 merges the rules on one set";
                    self.losses.note(self.place(id), message);
                }
            }
        }
        self.rules = rules;
    }

    /// Moves equal constants apart by their last bit, so that they stay two sets.
    fn separate_values(&mut self, index: usize) {
        let id = Side::Output.at(index);
        let (inference, count) = (self.system.inference(self.variable(id)), self.variable(id).sets.len());
        if inference.defuzzifier != Defuzzifier::SetAverage || inference.aggregation == SNorm::Sum || count < 2 {
            return;
        }
        let mut taken = HashSet::new();
        for set in (0..count).map(|index| id.set(index)) {
            let Some(wanted) = self.set(set).function.value() else {
                self.losses.warn(Place::Variable(id), "jFuzzyLogic merges two sets wherever their values are equal");
                continue;
            };
            let mut value = wanted + 0.0;
            while !taken.insert(value.to_bits()) {
                value += value.abs().max(self.domain(id).span()) * f64::EPSILON;
            }
            if value != wanted {
                self.set_mut(set).function = Function::constant(value);
                let message = "the value moves in its last digit, since jFuzzyLogic merges sets of equal value";
                self.losses.note(self.place(set), message);
            }
        }
    }
}

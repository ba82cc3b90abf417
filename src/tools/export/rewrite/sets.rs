//! Giving each set a form that the format has.

use std::collections::{HashMap, HashSet};

use super::condition::simplified;
use super::curve::{Goal, candidates};
use super::{Draft, DraftRule, fit, values};
use crate::runtime::engine::inspect::fixed_value;
use crate::runtime::model::rule::Clause;
use crate::runtime::model::shape::Form;
use crate::runtime::model::{Function, Hedge, Kind, SetId, Shape, Side, Variable, VariableId, limits, validate};
use crate::tools::export::profile::{Feature, Quirk};
use crate::tools::numerics::statistics::mean;

/// The mean of strengths from 0 to 1, each weighted by itself.
const TYPICAL_STRENGTH: f64 = 2.0 / 3.0;

/// What the rules must do about a set's new form.
#[derive(PartialEq)]
enum Consequence {
    None,
    /// The set is now its own complement, under this name.
    Negate(String),
    /// The set has no value, so concluding it does nothing.
    Drop,
}

impl Draft<'_> {
    pub(super) fn fit_sets(&mut self) {
        let ids: Vec<SetId> = self.system.sets().map(|(id, ..)| id).collect();
        let (mut negated, mut dropped) = (HashMap::new(), HashSet::new());
        for id in ids {
            match self.fit_set(id) {
                Consequence::None => {}
                Consequence::Negate(name) => drop(negated.insert(id, name)),
                Consequence::Drop => drop(dropped.insert(id)),
            }
        }
        self.each_rule(|draft, mut rule| {
            let mut negate = |clause: &mut Clause| {
                if let Some(name) = negated.get(&draft.id(clause)) {
                    clause.set = name.as_str().into();
                    clause.hedges = simplified(&[&clause.hedges[..], &[Hedge::Not]].concat());
                }
            };
            rule.statement.condition.for_each_clause(&mut negate);
            let conclusions = &mut rule.statement.conclusions;
            conclusions.iter_mut().for_each(|conclusion| negate(&mut conclusion.clause));
            let count = conclusions.len();
            conclusions.retain(|conclusion| !dropped.contains(&draft.id(&conclusion.clause)));
            rule.rule.enabled = !conclusions.is_empty();
            if conclusions.len() < count {
                draft.say_empty_conclusion(&rule);
            }
            vec![rule]
        });
    }

    fn fit_set(&mut self, id: SetId) -> Consequence {
        let function = self.set(id).function.clone();
        if !function.has_curve() {
            self.fit_arithmetic(id, &function);
            Consequence::None
        } else if self.is_weighted(id.variable) {
            self.fit_value(id, &function)
        } else {
            self.fit_curve(id, &function)
        }
    }

    fn replace(&mut self, id: SetId, function: Function) {
        let old = &mut self.set_mut(id).function;
        *old = Function { extras: std::mem::take(&mut old.extras), ..function };
    }

    /// The ramp that equals a set at the end of a clamped input's range, if the format does not clamp. A triangle or a
    /// trapezoid would fall to 0 beyond the range, where no rule would then fire.
    fn end_ramp(&self, id: SetId, function: &Function) -> Option<Function> {
        let loses_clamping = id.variable.side == Side::Input
            && self.original.inputs[id.variable.index].clamp
            && !self.variable(id.variable).clamp;
        let is_type_2 = self.original.set(id).is_some_and(|set| set.function.lower.is_some());
        let curve = function.curve().filter(|_| loses_clamping && !is_type_2)?;
        let slopes = match (curve.kind, curve.params) {
            (Kind::Triangle, [left, peak, right, _]) => [[left, peak], [right, peak]],
            (Kind::Trapezoid, [a, b, c, d]) => [[a, b], [d, c]],
            _ => return None,
        };
        let goal = Goal::of(function, self.domain(id.variable));
        let ramps = slopes.map(|ends| Function { shape: Shape::new(Kind::Ramp, &ends), ..function.clone() });
        ramps.into_iter().find(|ramp| goal.is_met_by(ramp))
    }

    fn fit_curve(&mut self, id: SetId, written: &Function) -> Consequence {
        let (profile, ramp) = (self.profile, self.end_ramp(id, written));
        let function = ramp.as_ref().unwrap_or(written);
        let has_steps =
            matches!(&function.shape, Shape::Points(points) if points.windows(2).any(|p| p[0][0] == p[1][0]));
        if profile.holds(function) && !has_steps && ramp.is_none() {
            return Consequence::None;
        }
        let goal = Goal::of(function, self.domain(id.variable));
        let can_negate = !profile.has(Feature::InvertedSets)
            && (id.variable.side == Side::Input || profile.has(Feature::NegatedConclusions));
        let with_not = |it: &Function| {
            can_negate && it.inverted && it.height == 1.0 && profile.holds(&Function { inverted: false, ..it.clone() })
        };
        let same: Vec<Function> =
            candidates(function, goal.domain).into_iter().filter(|it| goal.is_met_by(it)).collect();
        let polyline = (profile.curves)(Form::Points).then(|| goal.polyline());
        let exact_polyline = polyline.as_ref().filter(|it| goal.is_met_by(it));
        // Two points stay level for ever, which a trapezoid cannot.
        let is_lacking =
            function.curve().is_some_and(|it| it.kind == Kind::Ramp && !(profile.curves)(Form::Curve(it.kind)));
        let exact = (exact_polyline.filter(|_| is_lacking))
            .or(same.iter().find(|it| it.curve().is_some() && profile.holds(it)))
            .or(exact_polyline)
            .or(same.iter().find(|it| with_not(it)))
            .cloned();
        let is_exact = exact.is_some();
        let fits_bells = !profile.quirks.contains(&Quirk::RefusesFractionalBells);
        let may_fit = |it: &Function| {
            (profile.holds(it) || with_not(it)) && (fits_bells || it.form() != Some(Form::Curve(Kind::Bell)))
        };
        let mut given = exact.or(polyline).unwrap_or_else(|| fit::closest(&goal, may_fit));

        let negates = !profile.holds(&given);
        let manner = if negates { " named Not…, which the rules negate" } else { "" };
        given.inverted &= !negates;
        let message = match ramp {
            Some(_) if is_exact && !negates => "the set runs on beyond the range, in place of clamping".into(),
            _ => format!("{} becomes {}{manner}", describe(written), describe(&given)),
        };
        self.losses.rewrote(self.place(id), is_exact, &message);
        self.replace(id, given);
        if !negates {
            return Consequence::None;
        }
        let name = self.claim_name(id, &format!("Not{}", self.set(id).name));
        self.set_mut(id).name.clone_from(&name);
        Consequence::Negate(name)
    }

    /// Fits a set that has a curve, in an output that uses only its value.
    fn fit_value(&mut self, id: SetId, function: &Function) -> Consequence {
        let variable = self.variable(id.variable);
        let range = variable.range;
        if self.system.inference(variable).defuzzifier.is_tsukamoto() && function.inverse(0.5).is_some() {
            self.fit_monotonic(id, function);
            return Consequence::None;
        }
        let method = self.original.inference(&self.original.outputs[id.variable.index]).defuzzifier;
        if let Some(value) = function.inverse(TYPICAL_STRENGTH).filter(|_| method.is_tsukamoto()) {
            self.replace(id, Function::constant(range.clamp(value)));
            self.losses.warn(self.place(id), "the shape becomes one constant in place of a value for each strength");
            return Consequence::None;
        }
        let is_constant = function.value().is_some_and(|value| *function == Function::constant(value));
        if is_constant || (self.profile.has(Feature::WeightedCurves) && self.profile.holds(function)) {
            return Consequence::None;
        }
        let value = fixed_value(function, &[], range);
        self.replace(id, Function::constant(value.unwrap_or(range.middle())));
        self.losses.note(self.place(id), "the shape becomes the constant that it stands for in a weighted method");
        if value.is_some() { Consequence::None } else { Consequence::Drop }
    }

    /// Fits a Tsukamoto conclusion. It has to stay monotonic, so a point list will not do.
    fn fit_monotonic(&mut self, id: SetId, function: &Function) {
        let usable = |it: &Function| self.profile.holds(it) && it.inverse(0.5).is_some();
        if usable(function) {
            return;
        }
        let goal = Goal::of(function, self.domain(id.variable));
        let same = candidates(function, goal.domain).into_iter().find(|it| usable(it) && goal.is_met_by(it));
        let exact = same.is_some();
        let given = same.unwrap_or_else(|| fit::closest(&goal, usable));
        self.losses.rewrote(self.place(id), exact, &format!("{} becomes {}", describe(function), describe(&given)));
        self.replace(id, given);
    }

    /// Fits a set that is a `Linear` or a `Formula`.
    fn fit_arithmetic(&mut self, id: SetId, function: &Function) {
        let needed = if matches!(function.shape, Shape::Linear(_)) { Feature::Linear } else { Feature::Formulas };
        let expression = validate::expression(&self.system, id.variable.index, &function.shape);
        let Some(expression) = expression else { return };
        if self.profile.has(needed) {
            return self.fit_formula(id, &expression);
        }
        let (place, format) = (self.place(id), self.profile.name);
        match values::linear(&self.system, &expression) {
            Some(linear) if linear.coefficients.is_empty() => {
                self.replace(id, Function::constant(linear.constant));
                self.losses.note(place, format!("{} that uses no input becomes a constant", describe(function)));
            }
            Some(linear) if self.profile.has(Feature::Linear) => {
                self.replace(id, Shape::Linear(linear).into());
                self.losses.note(place, "a formula that is linear becomes a list of factors");
            }
            _ if self.profile.has(Feature::Linear) => {
                let message = format!("{format} cannot hold a formula that is not linear in the inputs; use .fll");
                self.losses.refuse(place, message);
            }
            _ => {
                let value =
                    Some(expression.evaluate(&self.typical_inputs(id))).filter(|it| it.abs() <= limits::MAGNITUDE);
                self.replace(id, Function::constant(value.unwrap_or(self.domain(id.variable).middle())));
                self.losses.warn(place, format!("{} becomes its value where its rules fire most", describe(function)));
            }
        }
    }

    /// For each variable, the mean peak of the sets that lead to `concluded`, or else its middle.
    fn typical_inputs(&self, concluded: SetId) -> Vec<f64> {
        let leads = |rule: &&DraftRule| rule.statement.conclusions.iter().any(|it| self.id(&it.clause) == concluded);
        let clauses = self.active_rules().filter(leads).flat_map(|rule| rule.statement.condition.clauses());
        let ids: Vec<SetId> = clauses.filter(|clause| clause.hedges.is_empty()).map(|it| self.id(it)).collect();
        let centre = |(id, variable): (VariableId, &Variable)| {
            let range = variable.range.or_drawable();
            let sets = ids.iter().filter(|set| set.variable == id).filter_map(|&set| self.original.set(set));
            mean(sets.filter_map(|set| set.function.value()).map(|peak| range.clamp(peak))).unwrap_or(range.middle())
        };
        self.system.variables().map(centre).collect()
    }
}

/// A function in words, such as "the shape Ramp (inverted)".
fn describe(function: &Function) -> String {
    let manner = match (function.inverted, function.height != 1.0) {
        (false, false) => "",
        (true, false) => " (inverted)",
        (false, true) => " (with a height)",
        (true, true) => " (inverted, with a height)",
    };
    format!("the shape {}{manner}", function.form().map_or("", Form::caption))
}

//! Operators, methods, sampling, clamping and fallbacks.

use std::collections::HashSet;

use super::nearest::{commonest, nearest, nearest_defuzzifier, nearest_sampling};
use super::{Draft, DraftRule};
use crate::runtime::model::rule::Connective;
use crate::runtime::model::{
    Choice, Defuzzifier, Fallback, Grid, Implication, Inference, OutputSettings, Place, RuleOperators, SNorm, Sampling,
    Side, TNorm, number,
};
use crate::tools::export::profile::Feature;

impl Draft<'_> {
    /// Makes every setting one that the format has, held where the format holds it.
    pub(super) fn fit_settings(&mut self) {
        self.fit_methods();
        self.fit_connectives();
        self.fit_implications();
        self.fit_clamping();
        self.fit_fallbacks();
        if !self.profile.has(Feature::OwnSettings) {
            self.drop_own_settings();
        }
    }

    fn fit_methods(&mut self) {
        let profile = self.profile;
        let allowed = |wanted: Inference| Inference {
            aggregation: nearest(wanted.aggregation, profile.aggregations, SNorm::apply),
            defuzzifier: nearest_defuzzifier(wanted.defuzzifier, profile.defuzzifiers),
            sampling: nearest_sampling(wanted.sampling, profile.samples),
            ..wanted
        };
        let wanted: Vec<Inference> = self.system.outputs.iter().map(|output| self.system.inference(output)).collect();
        let each = || wanted.iter().copied().map(allowed);
        let curved = || each().filter(|inference| inference.defuzzifier.uses_curve());
        let base = allowed(self.system.settings.for_output(&OutputSettings::default()));
        // A weighted method makes sense of any set, whereas a constant has no curve.
        let weighted = commonest(each().map(|inference| inference.defuzzifier).filter(|method| !method.uses_curve()));
        let shared = Inference {
            defuzzifier: weighted.or(commonest(curved().map(|it| it.defuzzifier))).unwrap_or(base.defuzzifier),
            aggregation: commonest(curved().map(|it| it.aggregation)).unwrap_or(base.aggregation),
            sampling: curved().map(|it| it.sampling).max_by_key(|sampling| sampling.count).unwrap_or(base.sampling),
            ..base
        };
        let settings = &mut self.system.settings;
        (settings.defuzzifier, settings.aggregation) = (shared.defuzzifier, shared.aggregation);
        settings.sampling = shared.sampling;

        let mut concluded = HashSet::new();
        let conclusions = self.active_rules().flat_map(|rule| &rule.statement.conclusions);
        let ids = conclusions.map(|conclusion| self.id(&conclusion.clause));
        let merging: HashSet<usize> = ids.filter(|&id| !concluded.insert(id)).map(|id| id.variable.index).collect();

        for (index, &wanted) in wanted.iter().enumerate() {
            let given = if profile.has(Feature::OwnSettings) { allowed(wanted) } else { shared };
            let own = &mut self.system.outputs[index].output;
            (own.defuzzifier, own.aggregation) = (Some(given.defuzzifier), Some(given.aggregation));
            own.sampling = Some(given.sampling);

            let place = Place::Variable(Side::Output.at(index));
            let averages_sets = wanted.defuzzifier == Defuzzifier::SetAverage;
            let adds_up = wanted.aggregation == SNorm::Sum || !merging.contains(&index);
            if averages_sets && given.defuzzifier == Defuzzifier::WeightedAverage && adds_up {
                self.losses.note(place.clone(), "Average of sets becomes Weighted average, which is the same here");
            } else {
                self.replaced(&place, "defuzzifier", wanted.defuzzifier, given.defuzzifier);
            }
            if given.defuzzifier.uses_aggregation() {
                self.replaced(&place, "aggregation", wanted.aggregation, given.aggregation);
            }
            let both_exact = wanted.sampling.grid == Grid::Exact && given.sampling.grid == Grid::Exact;
            if given.defuzzifier.uses_curve() && wanted.sampling.plain() != given.sampling.plain() && !both_exact {
                let (given, wanted) = (describe(given.sampling), describe(wanted.sampling));
                self.losses.warn(place, format!("{} is read with {given} in place of {wanted}", profile.name));
            }
        }
    }

    fn fit_connectives(&mut self) {
        let (profile, settings) = (self.profile, &self.original.settings);
        let and = |rule: &DraftRule| rule.rule.operators.and.unwrap_or(settings.and);
        let or = |rule: &DraftRule| rule.rule.operators.or.unwrap_or(settings.or);
        let allowed_and = |and| nearest(and, profile.ands, TNorm::apply);
        let allowed_or = |or| nearest(or, profile.ors, SNorm::apply);
        let using = |connective| self.active_rules().filter(move |rule| rule.statement.condition.uses(connective));
        let shared_and = allowed_and(commonest(using(Connective::And).map(and)).unwrap_or(settings.and));
        let shared_or = allowed_or(commonest(using(Connective::Or).map(or)).unwrap_or(settings.or));
        (self.system.settings.and, self.system.settings.or) = (shared_and, shared_or);

        let mut rules = std::mem::take(&mut self.rules);
        for rule in rules.iter_mut().filter(|rule| rule.rule.enabled) {
            let (and, or) = (and(rule), or(rule));
            let (given_and, given_or) = if profile.has(Feature::OwnSettings) {
                (allowed_and(and), allowed_or(or))
            } else {
                (shared_and, shared_or)
            };
            let (given_and, given_or) = match profile.ands.iter().find(|and| and.dual() == given_or) {
                _ if profile.has(Feature::UnpairedOperators) => (given_and, given_or),
                Some(&partner) if !rule.statement.condition.uses(Connective::And) => (partner, given_or),
                _ => (given_and, given_and.dual()),
            };
            let place = |own: bool| if own { rule.place() } else { Place::System };
            if rule.statement.condition.uses(Connective::And) {
                self.replaced(&place(rule.rule.operators.and.is_some()), "AND operator", and, given_and);
            }
            if rule.statement.condition.uses(Connective::Or) {
                self.replaced(&place(rule.rule.operators.or.is_some()), "OR operator", or, given_or);
            }
            (rule.rule.operators.and, rule.rule.operators.or) = (Some(given_and), Some(given_or));
        }
        self.rules = rules;
    }

    fn fit_implications(&mut self) {
        let (profile, original) = (self.profile, self.original);
        let allowed = |wanted| nearest(wanted, profile.implications, |it: Implication, a, b| it.norm().apply(a, b));
        let mut in_use = Vec::new();
        for rule in self.active_rules() {
            let outputs = rule.statement.conclusions.iter().map(|conclusion| self.id(&conclusion.clause).variable);
            for output in outputs.filter(|&output| !self.is_weighted(output)) {
                let variable = &original.outputs[output.index];
                in_use.push(match (rule.rule.operators.implication, variable.output.implication) {
                    (Some(own), _) => (rule.place(), own),
                    (None, Some(own)) => (Place::Variable(output), own),
                    (None, None) => (Place::System, original.settings.implication),
                });
            }
        }
        let shared = allowed(commonest(in_use.iter().map(|(_, it)| *it)).unwrap_or(original.settings.implication));
        // A loss counts a place once only if its repeats come together.
        in_use.sort_by_key(|(place, _)| if let Place::Variable(output) = place { Some(output.index) } else { None });
        if !profile.has(Feature::OwnSettings) {
            self.system.settings.implication = shared;
            in_use.iter().for_each(|(place, wanted)| self.replaced(place, "implication", *wanted, shared));
            return;
        }
        in_use.iter().for_each(|(place, wanted)| self.replaced(place, "implication", *wanted, allowed(*wanted)));
        self.system.settings.implication = allowed(original.settings.implication);
        let outputs = self.system.outputs.iter_mut().map(|output| &mut output.output.implication);
        for own in outputs.chain(self.rules.iter_mut().map(|rule| &mut rule.rule.operators.implication)) {
            *own = own.map(allowed);
        }
    }

    fn fit_clamping(&mut self) {
        for (id, variable) in self.original.variables() {
            let (needed, effect) = match (id.side, variable.clamp) {
                (Side::Input, true) => (Feature::ClampedInputs, "does not clamp inputs, so results can differ outside"),
                (Side::Input, false) => (Feature::UnclampedInputs, "clamps inputs, so results can differ outside"),
                (Side::Output, true) => (Feature::ClampedOutputs, "does not clamp outputs, so results can leave"),
                (Side::Output, false) => continue,
            };
            if !self.profile.has(needed) {
                let given = &mut self.system.side_mut(id.side)[id.index];
                given.clamp = !variable.clamp;
                if let Fallback::Value(value) = &mut given.output.fallback {
                    *value = variable.range.clamp(*value);
                }
                self.losses.warn(Place::Variable(id), format!("{} {effect} the range", self.profile.name));
            }
        }
    }

    fn fit_fallbacks(&mut self) {
        let format = self.profile.name;
        for (index, output) in self.system.outputs.iter_mut().enumerate() {
            let place = || Place::Variable(Side::Output.at(index));
            let fallback = output.output.fallback.value(output.range);
            let needed = if fallback.is_nan() { Feature::UndefinedFallback } else { Feature::Fallbacks };
            if !self.profile.has(needed) {
                output.output.fallback = Fallback::Middle;
                if fallback != output.range.middle() {
                    let old = if fallback.is_nan() { "no value".into() } else { number::short(fallback) };
                    let message =
                        format!("when no rule fires, {format} gives the middle of the range in place of {old}");
                    self.losses.warn(place(), message);
                }
            }
            let can_hold =
                self.profile.has(if fallback.is_nan() { Feature::Fallbacks } else { Feature::HoldWithFallback });
            if !can_hold && std::mem::take(&mut output.output.hold) {
                self.losses.warn(
                    place(),
                    format!("when no rule fires, {format} gives the fallback in place of the last value"),
                );
            }
        }
    }

    /// Drops the settings of each output and rule, for which the system's now stand.
    fn drop_own_settings(&mut self) {
        self.system.outputs.iter_mut().for_each(|output| output.output = OutputSettings::default());
        for rule in self.rules.iter_mut().filter(|rule| rule.rule.enabled) {
            rule.rule.operators = RuleOperators::default();
            if self.original.rules[rule.origin].operators != RuleOperators::default() {
                self.losses.note(rule.place(), "the rule's own operators give way to one set for the whole system");
            }
            if self.profile.has(Feature::EditorData) && !std::mem::take(&mut rule.rule.extras).is_empty() {
                self.losses.omit(rule.place(), "the rule's unknown keys are not kept");
            }
        }
        for (index, output) in self.original.outputs.iter().enumerate() {
            if output.output != OutputSettings::default() {
                let message = "the output's own settings give way to one set for the whole system";
                self.losses.note(Place::Variable(Side::Output.at(index)), message);
            }
        }
        let (old, new) = (&self.original.settings, &self.system.settings);
        if self.profile.has(Feature::EditorData) && old != new {
            let message = format!("the system's settings become the nearest in {} to those in use", self.profile.name);
            self.losses.note(Place::System, message);
        }
    }

    fn replaced<C: Choice>(&mut self, place: &Place, setting: &str, wanted: C, given: C) {
        if wanted != given {
            self.losses.warn(place.clone(), format!("the {setting} {} becomes {}", wanted.caption(), given.caption()));
        }
    }
}

fn describe(sampling: Sampling) -> String {
    match sampling.grid {
        Grid::Midpoints => format!("{} midpoints", sampling.count),
        Grid::LeftEnds => format!("{} left ends", sampling.count),
        Grid::Exact => "the exact curve".into(),
        _ => format!("{} even samples", sampling.count),
    }
}

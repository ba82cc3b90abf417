//! Renaming a variable or a set everywhere that it is named.

use super::rule::{Clause, Span};
use super::{Decision, Extent, Requirement, Rule, SetId, Shape, System, VariableId, name};

impl System {
    /// Renames a variable in its declaration, the rules, the conclusions' arithmetic, the controller, the decisions,
    /// the pins and the requirements.
    pub(super) fn rename_variable_at(&mut self, id: VariableId, new: &str) -> Option<()> {
        // Of two variables with one name the first is the one meant, so the second has no uses.
        let is_meant = self.find(&self.variable(id)?.name) == Some(id);
        let old = std::mem::replace(&mut self.variable_mut(id)?.name, new.to_owned());
        if !is_meant || old.is_empty() {
            return Some(());
        }
        self.rewrite_rules(new, |clause| clause.names(&old, None).then_some(clause.variable.span));
        let rename = |text: &mut String| {
            if name::same(text, &old) {
                new.clone_into(text);
            }
        };
        for shape in self.outputs.iter_mut().flat_map(|output| &mut output.sets).flat_map(|it| it.function.shapes_mut())
        {
            match shape {
                Shape::Linear(linear) => linear.coefficients.iter_mut().for_each(|(input, _)| rename(input)),
                Shape::Formula(formula) => *formula = formula.renamed(&old, new),
                _ => {}
            }
        }
        self.decisions.iter_mut().flat_map(Decision::output_names_mut).for_each(rename);
        self.controller.iter_mut().for_each(|controller| controller.follow_rename(&old, new));
        for pin in &mut self.pins {
            pin.winners.iter_mut().for_each(|expected| rename(&mut expected.output));
            pin.inputs.iter_mut().for_each(|(input, _)| rename(input));
            pin.expectations.iter_mut().for_each(|expectation| rename(&mut expectation.output));
        }
        self.requirements.iter_mut().flat_map(Requirement::variable_names_mut).for_each(|(_, name)| rename(name));
        Some(())
    }

    /// Renames a set in its declaration, the rules and the requirements.
    pub(super) fn rename_set_at(&mut self, id: SetId, new: &str) -> Option<()> {
        let variable = self.variable(id.variable)?.name.clone();
        let is_meant = self.find_set(&variable, &self.set(id)?.name) == Some(id);
        let old = std::mem::replace(&mut self.set_mut(id)?.name, new.to_owned());
        if is_meant && !old.is_empty() {
            self.rewrite_rules(new, |clause| clause.names(&variable, Some(&old)).then_some(clause.set.span));
            let extents = self.requirements.iter_mut().flat_map(|it| it.extents_mut(&variable));
            let texts =
                extents.flat_map(|extent| if let Extent::Named(texts) = extent { &mut texts[..] } else { &mut [] });
            texts.filter(|text| name::same(text, &old)).for_each(|text| new.clone_into(text));
        }
        Some(())
    }

    /// Replaces only the chosen words, so that each rule keeps its spacing and letter case.
    fn rewrite_rules(&mut self, new: &str, choose: impl Fn(&Clause) -> Option<Span>) {
        let rewritten = |rule: &Rule| {
            let spans: Vec<Span> = rule.syntax().clauses().into_iter().filter_map(&choose).collect();
            let text = || spans.iter().rev().fold(rule.text().to_owned(), |text, span| span.replace(&text, new));
            (!spans.is_empty()).then(|| rule.with_text(text()))
        };
        for index in 0..self.rules.len() {
            if let Some(rule) = rewritten(&self.rules[index]) {
                self.rules.make_mut()[index] = rule;
            }
        }
        for veto in self.decisions.iter_mut().flat_map(|decision| &mut decision.vetoes) {
            if let Some(rule) = rewritten(&veto.rule) {
                veto.rule = rule;
            }
        }
    }
}

//! Puts a model of short rules into words.

use super::cut::{Curve, Cut};
use super::model::{Conclusion, Model, Rule, Test};
use super::sample::{Sample, Targets};
use crate::runtime::model::Range;
use crate::tools::learn::draft::{self, Condition, Draft, Edge, Outline};
use crate::tools::learn::examples::Examples;
use crate::tools::learn::naming::{self, LevelBands};

/// The draft of a model that was learned on `sample`, which has all outputs.
pub fn draft(examples: &Examples, sample: &Sample, model: &Model) -> Draft {
    let (mut draft, mut first_sets) = (Draft::default(), Vec::new());
    for (input, axis) in sample.inputs.iter().enumerate() {
        first_sets.push(draft.sets.len());
        let cuts = &model.cuts[model.cuts_of(input)];
        let names = match cuts {
            [] => Vec::new(),
            _ if axis.is_switch()
                && examples.inputs[input].variable.range == Range::UNIT
                && axis.quantile(1.0) - axis.quantile(0.0) == 1.0 =>
            {
                vec!["No", "Yes"]
            }
            _ if axis.is_switch() => vec!["Low", "High"],
            _ => naming::between_cuts(&Vec::from_iter(cuts.iter().map(|cut| axis.share_below(cut.position)))),
        };
        let sets = names.into_iter().enumerate();
        draft.sets.extend(sets.map(|(index, name)| draft::Set {
            input,
            name: name.into(),
            outline: outline(cuts, index),
        }));
    }
    for (output, (base, targets)) in model.bases.iter().zip(&sample.targets).enumerate() {
        let bands = if let Targets::Numbers(targets) = targets { Some(LevelBands::of(targets)) } else { None };
        let heaviest = base.rules.iter().map(|rule| rule.weight).fold(0.0, f64::max);
        let described = |rule: &Rule| draft::Rule {
            output,
            conditions: model.conditions(&rule.tests).map(|tests| condition(model, &first_sets, tests)).collect(),
            weight: rule.weight / heaviest,
            conclusion: match &rule.conclusion {
                Conclusion::Class(class) => draft::Conclusion::Class(*class),
                Conclusion::Line(line) => draft::Conclusion::Line(line.clone()),
                &Conclusion::Level(level) => {
                    let level = base.levels[level];
                    let name = bands.as_ref().map_or("", |bands| bands.name(level.bounds.middle()));
                    draft::Conclusion::Level { name, value: level.value }
                }
            },
        };
        draft.rules.extend(base.rules.iter().map(described));
    }
    draft
}

/// The shape of the set that lies below the cut at this index, and above the one before it.
fn outline(cuts: &[Cut], index: usize) -> Outline {
    let edge = |cut: &Cut| Edge { position: cut.position, width: cut.width };
    let (before, after) = (index.checked_sub(1).map(|index| edge(&cuts[index])), cuts.get(index).map(edge));
    match (cuts[0].curve, before, after) {
        (Curve::Sigmoid, rising, falling) => Outline::Sigmoids { rising, falling },
        (Curve::FromStart, ..) => Outline::Hyperbola { end: 0.0, half: cuts[0].position, is_inverted: index == 1 },
        (Curve::FromEnd, ..) => Outline::Hyperbola { end: 1.0, half: cuts[0].position, is_inverted: index == 0 },
    }
}

fn condition(model: &Model, first_sets: &[usize], tests: &[Test]) -> Condition {
    if let Test::Choice { input, value, is_negated } = tests[0] {
        return Condition { subject: draft::Subject::Choice { input, value }, is_negated };
    }
    let (set, is_negated) = match model.sets_spanned(tests) {
        (first, last) if first == last => (first, false),
        (0, last) => (last + 1, true),
        _ => (0, true),
    };
    Condition { subject: draft::Subject::Set(first_sets[model.input_of(tests[0])] + set), is_negated }
}

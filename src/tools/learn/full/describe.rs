//! Puts a model of full rules into words.

use super::model::{Conclusion, Family, Model, Rule, Set};
use crate::runtime::model::name;
use crate::tools::learn::draft::{self, Condition, Draft, Line, Outline, Subject};
use crate::tools::learn::naming;
use crate::tools::learn::rows::Rows;

/// The draft of a model for one output. `inputs` are the examples' indices of the model's inputs, which `rows` have.
pub fn draft(model: &Model, inputs: &[usize], output: usize, rows: &Rows) -> Draft {
    let mut order = Vec::from_iter(0..model.sets.len());
    order.sort_by(|&a, &b| {
        let (a, b) = (model.sets[a], model.sets[b]);
        a.input.cmp(&b.input).then(a.centre.total_cmp(&b.centre))
    });
    let mut draft = Draft::default();
    for own in order.chunk_by(|&a, &b| model.sets[a].input == model.sets[b].input) {
        let sets = || own.iter().map(|&set| &model.sets[set]);
        let share_below =
            |set: &Set| rows.iter().filter(|(row, _)| row[set.input] < set.centre).count() as f64 / rows.len() as f64;
        // A grid's sets lie evenly over the range, and a cluster's lie wherever its rows do.
        let by_rows =
            (model.family == Family::Gaussian).then(|| naming::at_shares(&Vec::from_iter(sets().map(share_below))));
        let names = by_rows
            .flatten()
            .map_or_else(|| name::levels(own.len()), |names| names.into_iter().map(String::from).collect());
        let described = |(set, name): (&Set, String)| draft::Set {
            input: inputs[set.input],
            name,
            outline: outline(model.family, set),
        };
        draft.sets.extend(sets().zip(names).map(described));
    }
    let described = |rule: &Rule| {
        let sets = rule.conditions.iter().filter_map(|set| order.iter().position(|own| own == set)).map(Subject::Set);
        let choices = rule.choices.iter().map(|&(input, value)| Subject::Choice { input: inputs[input], value });
        let mut conditions: Vec<Condition> =
            sets.chain(choices).map(|subject| Condition { subject, is_negated: false }).collect();
        conditions.sort_by_key(|condition| draft.input_of(condition));
        let conclusion = match &rule.conclusion {
            Conclusion::Line(line) => draft::Conclusion::Line(Line {
                middle: line[0],
                slopes: inputs.iter().copied().zip(line[1..].iter().copied()).collect(),
            }),
            &Conclusion::Peak { index, .. } => draft::Conclusion::Peak(index),
            &Conclusion::Class(class) => draft::Conclusion::Class(class),
        };
        draft::Rule { output, conditions, weight: 1.0, conclusion }
    };
    Draft { rules: model.rules.iter().map(described).collect(), ..draft }
}

fn outline(family: Family, &Set { centre, width, slope, .. }: &Set) -> Outline {
    match family {
        Family::Gaussian => Outline::Gaussian { centre, sigma: width },
        Family::Bell => Outline::Bell { centre, width, slope },
        Family::Triangle => Outline::Triangle { centre, half_base: width },
    }
}

//! The names that a file gives the variables and sets.

use std::collections::HashSet;

use crate::runtime::formats::{import, names};
use crate::runtime::model::formula::Builtin;
use crate::runtime::model::rule::{Clause, Keyword};
use crate::runtime::model::{Hedge, Place, SetId, Shape, Side, System, VariableId, name};
use crate::tools::codegen::words;
use crate::tools::export::Target;
use crate::tools::export::report::Losses;

const FCL_KEYWORDS: &str = "ACCU ACT COSINE DEFAULT DEFUZZIFY END_DEFUZZIFY END_FUNCTION_BLOCK END_FUZZIFY END_RULEBLOCK \
    END_VAR FUNCTION FUNCTION_BLOCK FUZZIFY METHOD NC RANGE REAL RULE RULEBLOCK SINGLETONS TERM VAR VAR_INPUT VAR_OUTPUT";

/// A system, with names that are safe in the target.
pub struct Spelling<'a> {
    /// The system, which is within the target's profile.
    pub system: &'a System,
    /// The system's name in the file.
    pub title: String,
    /// The names of the inputs, and then of the outputs.
    variables: Vec<String>,
    sets: Vec<Vec<String>>,
}

impl<'a> Spelling<'a> {
    /// Chooses the names. Each that has to change is listed in `losses`, at its place in `original`.
    pub fn new(system: &'a System, title: &str, target: Target, original: &System, losses: &mut Losses) -> Self {
        // In fuzzylite's formulas, x is the rule's strength.
        let has_formula = system.sets().any(|(.., set)| matches!(set.function.shape, Shape::Formula(_)));
        let taken: &[&str] = if has_formula && target != Target::Fcl { &["x"] } else { &[] };
        let wanted = system.variables().map(|(id, it)| (Place::Variable(id), &*it.name, &*it.about.label));
        let variables = spell(wanted.collect(), taken, target, losses);

        let place = |id: SetId| if original.set(id).is_some() { Place::Set(id) } else { Place::Variable(id.variable) };
        let sets = system.variables().map(|(id, variable)| {
            let sets = variable.sets.iter().enumerate();
            spell(sets.map(|(at, it)| (place(id.set(at)), &*it.name, &*it.about.label)).collect(), &[], target, losses)
        });
        let sets = sets.collect();
        let mut title = words::identifier(title);
        if target == Target::Fis && fits_in_fis(&system.about.label) {
            title = system.about.label.replace('\'', "''");
        } else if is_reserved(&title, target) || name::fault(&title).is_some() {
            title.push('_');
        }
        Self { system, title, variables, sets }
    }

    pub fn variable(&self, id: VariableId) -> &str {
        self.operand(self.position(id))
    }

    /// The name of the variable at a position in a formula, which counts inputs first.
    pub fn operand(&self, position: usize) -> &str {
        &self.variables[position]
    }

    pub fn set(&self, id: SetId) -> &str {
        &self.sets[self.position(id.variable)][id.index]
    }

    pub fn id(&self, clause: &Clause) -> SetId {
        self.system.find_set(&clause.variable.text, &clause.set.text).expect("only sound rules are written")
    }

    fn position(&self, id: VariableId) -> usize {
        id.index + if id.side == Side::Output { self.system.inputs.len() } else { 0 }
    }
}

/// Whether text can stand between a `.fis`'s quotation marks.
pub fn fits_in_fis(text: &str) -> bool {
    !text.is_empty() && !text.contains(|c: char| c.is_control() || (c.is_whitespace() && c != ' '))
}

/// The label, if it is an imported file's name for something that has not been renamed since.
pub fn name_in_fis<'a>(name: &str, label: &'a str) -> Option<&'a str> {
    (fits_in_fis(label) && import::is_made_from(name, label)).then_some(label)
}

/// Distinct names that are safe in the target, given each thing's place, name and label.
fn spell(wanted: Vec<(Place, &str, &str)>, taken: &[&str], target: Target, losses: &mut Losses) -> Vec<String> {
    let mut used: HashSet<String> = wanted.iter().map(|(_, name, _)| name::fold(name)).collect();
    let mut in_fuzzylite = HashSet::new();
    let one = |(place, wanted, label): (Place, &str, &str)| {
        // MATLAB takes any text, but fuzzylite keeps only a part of it.
        let own = name_in_fis(wanted, label).filter(|_| target == Target::Fis);
        let kept = own.unwrap_or(wanted).replace(|c: char| !c.is_ascii_alphanumeric() && c != '_', "");
        let is_distinct = kept == wanted || !used.contains(&name::fold(&kept));
        let is_word = !kept.is_empty() && Keyword::find(&kept).is_none() && !is_reserved(&kept, target);
        let suits_fuzzylite = target == Target::Fis && is_word && is_distinct && in_fuzzylite.insert(kept.clone());
        let is_set = matches!(place, Place::Set(_));
        if let Some(own) = own {
            if !suits_fuzzylite || own.contains(['#', '%', '\'', '=', ':']) {
                losses.remark(place.clone(), "the imported name is kept for MATLAB, but fuzzylite may misread it");
            }
            if is_set && own.contains([' ', '=', '\'', ':', ',', '[', ']']) {
                losses
                    .remark(place, "the imported name is kept for MATLAB, but Octave refuses its space or punctuation");
            }
            return own.replace('\'', "''");
        }
        let stem = match wanted {
            _ if !(wanted.is_ascii() || (suits_fuzzylite && name::fault(&kept).is_none())) => words::identifier(wanted),
            _ if is_reserved(wanted, target) || taken.contains(&wanted) => format!("{wanted}_"),
            _ => return wanted.to_owned(),
        };
        let given = name::unused(&stem, |it| used.contains(&name::fold(it)));
        used.insert(name::fold(&given));
        losses
            .note(place, format!("the {} is written as {}", if is_set { "set" } else { "name" }, name::quoted(&given)));
        given
    };
    wanted.into_iter().map(one).collect()
}

fn is_reserved(word: &str, target: Target) -> bool {
    let is_keyword = || FCL_KEYWORDS.split_whitespace().any(|keyword| keyword.eq_ignore_ascii_case(word));
    if target == Target::Fcl {
        return Hedge::written(word).is_some()
            || Builtin::function(word).is_some()
            || is_keyword()
            || names::JFUZZYLOGIC_SHAPES.find(word).is_some()
            || names::JFUZZYLOGIC_AND.find(word).is_some()
            || names::JFUZZYLOGIC_OR.find(word).is_some()
            || names::JFUZZYLOGIC_ACCU.find(word).is_some()
            || names::JFUZZYLOGIC_DEFUZZIFIERS.find(word).is_some();
    }
    names::is_fuzzylite_word(word) || (target == Target::FclFuzzylite && is_keyword())
}

//! The steps that paste what was copied.

use std::collections::HashMap;

use fuzzyforge::internal::model::{Edit, Rule, System, name};

use super::document::Document;
use super::editing::Step;
use super::settings::Tab;
use crate::editor::authoring::clipboard::{self, Clip};
use crate::editor::authoring::groups::{self, ConclusionGroups};
use crate::editor::authoring::vocabulary::Vocabulary;

/// What a paste comes to.
pub struct Pasted {
    pub step: Step,
    /// The tab that shows what was pasted.
    pub tab: Tab,
    /// The variables and sets that pasted rules bring, in words.
    pub added: Option<String>,
}

/// Puts what was copied after the selection.
pub fn paste(document: &Document, clip: Clip) -> Option<Pasted> {
    let (system, selection, name) = (document.system(), &document.selection, format!("Paste {}", clip.describe()));
    let (step, tab) = match clip {
        Clip::Rules(copied) => return paste_rules(document, &copied),
        Clip::Sets(from) => {
            let (id, at) = (selection.variable?, selection.sets().last().map_or(0, |last| last + 1));
            let step = Step::new(name, clipboard::pasting_sets(system, &from, id.set(at))?);
            (step.selecting_sets(id, at..at + from.sets.len()), Tab::Sets)
        }
        Clip::Variables(part) if part.variables().next().is_none() => return None,
        Clip::Variables(part) => (Step::new(name, clipboard::pasting_variables(system, &part)), Tab::Variables),
    };
    Some(Pasted { step, tab, added: None })
}

/// Pastes rules with the variables that they need. A rule in no group joins that of its conclusion, if there is one.
/// Rules from one known group, or from none, join the selected rule's group. Otherwise each keeps its group: it goes to
/// the end of that, or after the selected rule's group if its own is new here.
fn paste_rules(document: &Document, copied: &System) -> Option<Pasted> {
    let (system, name) = (document.system(), format!("Paste {}", name::count(copied.rules.len(), "rule")));
    let Vocabulary { rules, edit: additions, added } = Vocabulary::of(system, copied);
    let after_selection = document.selection.rules().last().map_or(0, |last| last + 1);
    let here = after_selection.checked_sub(1).and_then(|last| system.rules[last].group.clone());
    let ends: HashMap<&str, usize> =
        system.rules.iter().enumerate().filter_map(|(index, rule)| Some((rule.group.as_deref()?, index + 1))).collect();
    let first = rules.first()?.group.clone();
    let joins = rules.iter().all(|rule| rule.group == first) && first.is_none_or(|group| ends.contains_key(&*group));
    let after_group = after_selection
        + system.rules[after_selection..].iter().take_while(|rule| here.is_some() && rule.group == here).count();
    let (homes, keeps_order) = (ConclusionGroups::of(system, None), groups::order_of_rules_matters(system));

    // Where two land in one place, the one that extends the group before it comes first.
    let mut placed: Vec<(usize, bool, Rule)> = Vec::new();
    for rule in rules {
        let home = homes.group_for(&rule).filter(|_| rule.group.is_none());
        placed.push(match (home, rule.group.as_deref().and_then(|group| ends.get(group))) {
            (Some(home), _) => {
                let at = if keeps_order || here.as_ref() == Some(home) { after_selection } else { ends[&**home] };
                (at, false, rule.filed_under(Some(home.clone())))
            }
            _ if joins => (after_selection, false, rule.filed_under(here.clone())),
            (_, Some(&end)) => (end, false, rule),
            (_, None) => (after_group, true, rule),
        });
    }
    placed.sort_by_key(|&(at, is_new, _)| (at, is_new));
    let indices: Vec<usize> = placed.iter().enumerate().map(|(before, (at, ..))| at + before).collect();
    let runs = placed.chunk_by(|a, b| a.0 == b.0).rev();
    let edits = runs.map(|run| Edit::InsertRules(run[0].0, run.iter().map(|(.., rule)| rule.clone()).collect()));
    let step = Step::new(name, Edit::All([additions].into_iter().chain(edits).collect())).selecting_rules(indices);
    Some(Pasted { step, tab: Tab::Rules, added })
}

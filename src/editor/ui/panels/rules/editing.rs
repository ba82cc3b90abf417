//! Turns what is typed or picked in the selected row into edits, and files a new rule with its conclusion.

use egui::{Rect, Ui};
use fuzzyforge::internal::model::{Edit, Rule, System};

use super::rows::Group;
use super::typing::{self, Outcome, Typing};
use crate::editor::authoring::groups::{self, ConclusionGroups};
use crate::editor::authoring::rewording::Rewording;
use crate::editor::session::document::Gesture;
use crate::editor::session::editing;
use crate::editor::ui::action::{Action, UiAction};
use crate::editor::ui::panels::Scene;
use crate::editor::ui::view::ViewRequest;

/// What is being edited in the list.
#[derive(Default)]
pub struct Editing {
    pub typing: Option<Typing>,
    /// Whether the heading of the selected rules' group is a field for its name.
    pub renames_group: bool,
    /// Whether a new rule has moved to its group in this frame, so that the rows' indices are out of date.
    pub has_moved: bool,
    /// The index and group of a new rule, for as long as it is selected and the user has not chosen its group.
    newcomer: Option<(usize, Group)>,
    /// Whether a whole group was selected in the last frame. A rule that is added then is meant for that group.
    had_group: bool,
}

impl Editing {
    /// Drops what no longer applies to the selection, and starts what the commands ask for.
    pub fn update(&mut self, ui: &Ui, scene: &mut Scene<'_>) {
        let (document, system, selected) = (scene.document, scene.document.system(), scene.document.selection.rules());
        self.typing.take_if(|typing| selected != [typing.rule]);
        self.newcomer.take_if(|(index, group)| selected != [*index] || system.rules[*index].group != *group);
        (self.renames_group, self.has_moved) = (self.renames_group && ui.text_edit_focused(), false);
        for request in scene.requests {
            match (request, selected) {
                (ViewRequest::Rename, &[index]) => {
                    self.typing = Some(Typing::new(ui, system, index, None));
                    if document.undo_name() == Some(editing::ADD_RULE) && !self.had_group {
                        self.newcomer = Some((index, system.rules[index].group.clone()));
                    }
                }
                (ViewRequest::EditRule(span), &[index]) => {
                    self.typing = Some(Typing::new(ui, system, index, Some(*span)))
                }
                (ViewRequest::Rename, _) if editing::whole_group(system, selected).is_none() => {
                    scene.out.push(UiAction::Toast("Select one rule, or one group, to rename it".into()));
                }
                (ViewRequest::Rename | ViewRequest::RenameGroup, _) => self.renames_group = true,
                _ => {}
            }
        }
        let group = |index: &usize| system.rules[*index].group.as_ref();
        self.had_group = matches!(selected, [first, .., last] if group(first) == group(last));
    }

    /// Shows the field of the rule that is being typed, with its text in `rect`.
    pub fn type_in(&mut self, ui: &mut Ui, rect: Rect, scene: &mut Scene<'_>) {
        let Some(typing) = &mut self.typing else { return };
        let (outcome, index) = (typing.show(ui, rect, scene), typing.rule);
        if outcome == Outcome::Cancelled {
            scene.out.push(Action::CancelGesture(scene.document.id));
        } else if outcome != Outcome::Idle && typing.is_touched {
            let rule = typing.typed(scene.document.system());
            self.replace(scene, index, rule, outcome == Outcome::Finished, Some(typing::gesture()));
        }
        if matches!(outcome, Outcome::Finished | Outcome::Cancelled) {
            self.typing = None;
            ui.request_repaint();
        }
    }

    /// Makes a change that was picked for one of a rule's words.
    pub fn reword(&mut self, scene: &mut Scene<'_>, index: usize, change: Rewording) {
        let rule = &scene.document.system().rules[index];
        let mut statement = rule.syntax().clone();
        let conditions = statement.condition.clauses().len();
        let is_of_conclusion = matches!(change, Rewording::ReplaceClause(clause, _) if clause >= conditions);
        change.apply(&mut statement);
        self.replace(scene, index, rule.with_text(statement.to_string()), is_of_conclusion, None);
    }

    /// Replaces a rule. If that `settles` the conclusion of a new one, it also joins the group of its conclusion.
    fn replace(&mut self, scene: &mut Scene<'_>, index: usize, rule: Rule, settles: bool, gesture: Option<Gesture>) {
        let system = scene.document.system();
        let homes = (settles && self.newcomer.is_some()).then(|| ConclusionGroups::of(system, Some(index)));
        let home = homes.as_ref().and_then(|it| it.group_for(&rule)).filter(|home| !rule.is_in(home));
        let mut edit = Edit::ReplaceRule(index, rule);
        if let Some(home) = home {
            let mut replaced = System::clone(system);
            edit.clone().apply(&mut replaced);
            let (filing, moved) = groups::grouping(&replaced, &[index], Some(home));
            (self.newcomer, self.has_moved) = (Some((moved[0], Some(home.clone()))), moved[0] != index);
            edit = Edit::All(vec![edit, filing]);
        }
        scene.out.edit_during(gesture, format!("Edit rule {}", index + 1), edit);
        scene.out.request(ViewRequest::ScrollToSelection);
    }
}

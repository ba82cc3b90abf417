//! Which commands can be used now, and which are switched on.

use fuzzyforge::internal::model::{InputKind, SystemType};

use super::command::Command::{self, *};
use super::view::RulesView;
use crate::editor::authoring::conversion;
use crate::editor::session::document::{Document, Origin, Part, Revision};
use crate::editor::session::editing::{self, Subject};
use crate::editor::session::settings::{PreviewSize, Tab, Theme};
use crate::editor::session::{Direction, Session};

/// Says which commands can be used, for the menus, the palette and the buttons alike.
#[derive(Clone, Copy)]
pub struct Availability<'a> {
    pub session: &'a Session,
    /// What Rename, Duplicate, Delete and Move act on: the selection, as long as it is on show.
    pub subject: Option<Subject<'a>>,
    /// Whether the rule grid is on show, which then takes Copy, Paste and Delete.
    pub shows_grid: bool,
    on_show: OnShow,
}

/// What the panels show, as far as commands depend on it.
#[derive(Clone, Copy)]
pub struct OnShow {
    pub rules_view: RulesView,
    /// Whether the Rules tab has a row for the selected rule. Its other views and the filter can hide that row.
    pub selected_rule: bool,
    /// Whether the Overview has the controller's formulas in the place of the variables and rules.
    pub formulas: bool,
    pub systems: bool,
    pub problems: bool,
}

impl<'a> Availability<'a> {
    pub fn new(session: &'a Session, on_show: OnShow) -> Self {
        let document = session.workspace().active().filter(|it| it.is_system());
        let is_covered = (session.settings.preview == PreviewSize::Full && session.has_preview())
            || (session.settings.tab == Tab::Overview && on_show.formulas);
        let (settings, document) = (&session.settings, document.filter(|_| !is_covered));
        let subject = document.and_then(|document| {
            let tab = match (settings.tab, document.selection.latest) {
                (Tab::Overview, Part::Variable) => Tab::Variables,
                (Tab::Overview, Part::Set) => Tab::Sets,
                (Tab::Overview, Part::Rule) => Tab::Rules,
                (tab, _) => tab,
            };
            Subject::of(document, tab).filter(|subject| !matches!(subject, Subject::Rules(_)) || on_show.selected_rule)
        });
        let shows_grid = document.is_some() && settings.tab == Tab::Rules && on_show.rules_view == RulesView::Grid;
        Self { session, subject, shows_grid, on_show }
    }

    /// The name of the step that Undo, or Redo, would act on.
    pub fn step_name(self, command: Command) -> Option<&'a str> {
        match command {
            Undo => self.session.step_name(Direction::Back),
            Redo => self.session.step_name(Direction::Forward),
            _ => None,
        }
    }

    /// Why a command cannot be used now, if it cannot.
    pub fn disabled_reason(self, command: Command) -> Option<&'static str> {
        let unless = |possible: bool, reason| (!possible).then_some(reason);
        let (workspace, subject) = (self.session.workspace(), self.subject);
        if command == SaveAll {
            return unless(workspace.modified().next().is_some(), "Nothing has changed");
        }
        // Pasted cells may be the start of a new system.
        if command == Paste {
            return None;
        }
        let Some(document) = workspace.active() else {
            return unless(!command.needs_document(), "No system is open");
        };
        let system = document.system();
        match command {
            _ if command.needs_system() && !document.is_system() => Some("Open one of the project's systems first"),
            _ if let Some(reason) = unfit_for_discrete(command, document, subject) => Some(reason),
            Revert => unless(document.is_modified() || document.origin().file().is_some(), "Nothing has changed"),
            MakeUnrealCompatible => unless(!document.obstacles().is_empty(), "It uses nothing that the plugin lacks"),
            ImportReport => unless(matches!(document.origin(), Origin::Imported(..)), "This system was not imported"),
            Undo => unless(self.step_name(Undo).is_some(), "There is nothing to undo"),
            Redo => unless(self.step_name(Redo).is_some(), "There is nothing to redo"),
            AddSet | EvenSets => unless(document.selection.variable.is_some(), "Add an input or an output first"),
            AddRule => {
                unless(editing::add_rule(document).is_some(), "A rule needs an input and an output, each with a set")
            }
            AddDecision => unless(system.outputs.len() > 1, "A decision chooses among two or more outputs"),
            AddController => unless(system.controller.is_none(), "It has one already"),
            RemoveController | ShowController => unless(system.controller.is_some(), "It has no controller"),
            UseMamdani => unless(SystemType::of(system) != Some(SystemType::Mamdani), "It is already"),
            UseSugeno => unless(SystemType::of(system) != Some(SystemType::TakagiSugeno), "It is already"),
            UseType2 => {
                unless(system.sets().any(|(id, ..)| conversion::can_widen(system, id)), "There are no sets to widen")
            }
            UseType1 => unless(system.is_type_2(), "It is already"),
            Tidy => unless(system.rules.len() > 1, "There are no rules to merge"),
            Copy | Delete if self.shows_grid => None,
            Cut | Copy | Rename | Duplicate | Delete | MoveUp | MoveDown if subject.is_none() => {
                Some("Nothing is selected in this tab")
            }
            SelectAll => unless(
                matches!(self.session.settings.tab, Tab::Sets | Tab::Rules)
                    || matches!(subject, Some(Subject::Rules(_))),
                "Only sets and rules can be selected together",
            ),
            MoveUp => unless(subject.is_some_and(|subject| subject.can_shift(system, -1)), "It is first already"),
            MoveDown => unless(subject.is_some_and(|subject| subject.can_shift(system, 1)), "It is last already"),
            Pin => unless(document.probe.outputs().iter().any(|value| value.is_finite()), "There is no result to pin"),
            EditLoop => unless(system.preview.is_some() && system.controller.is_some(), "The design has no loop yet"),
            PreviewFight => unless(!document.chain().decisions().is_empty(), "Add a decision among its actions first"),
            PreviewSystem | PreviewLoop | AddRequirement | ShowChanges | CompareWithFile => {
                unless(!system.inputs.is_empty() && !system.outputs.is_empty(), "Add an input and an output first")
            }
            ExportAgain => {
                unless(!document.content(Revision::Present).exports().is_empty(), "No export is remembered yet")
            }
            ExportResults | ExportWorkbook => unless(document.data().is_some(), "Load a table first"),
            Fit if document
                .data()
                .is_some_and(|data| !data.has_expected() && data.classes.iter().any(Option::is_some)) =>
            {
                Some("Fitting needs a column of numbers. For classes, learn a new system from the table")
            }
            Fit => unless(
                document.data().is_some_and(|data| data.has_expected()),
                "Load a table with a column for an output",
            ),
            ToggleRule | GroupRules | ExtractRules => {
                unless(matches!(subject, Some(Subject::Rules(_))), "Select a rule in the list of rules")
            }
            RunOrPause | Step | StepBack | TogglePreview | EnlargePreview => {
                unless(self.session.has_preview(), "This design has no preview yet")
            }
            MoveGains if self.session.preview().is_tuned => Some("Apply or discard the tuner's result first"),
            MoveGains => unless(
                self.session.has_world() && self.session.preview().taker_of_gains(workspace).is_some(),
                "The preview has no gains around a system that lacks a controller",
            ),
            RemovePreview => unless(self.session.preview_owner().is_some(), "The design keeps no preview"),
            KeepScenario if self.session.has_world() => self.session.preview().keeper(workspace).err(),
            Restart | Compare | SaveScenario | SaveScenarioAs | KeepScenario => {
                unless(self.session.has_world(), "This design runs in no loop or world yet")
            }
            HideGame => unless(self.session.settings.shows_game, "The game is not on show"),
            ShowDiagram => unless(
                !document.is_system() || workspace.home_project(document).is_some(),
                "This system is in no project",
            ),
            _ => None,
        }
    }

    /// Whether a command that switches something has it on.
    pub fn is_on(self, command: Command) -> bool {
        let settings = &self.session.settings;
        match command {
            ToggleSystems => self.on_show.systems,
            ToggleProblems => self.on_show.problems,
            SortByStrength => settings.sort_by_strength,
            CheckUnreal => settings.checks_unreal,
            TogglePreview => self.session.has_preview() && settings.preview != PreviewSize::Hidden,
            EnlargePreview => self.session.has_preview() && settings.preview == PreviewSize::Full,
            Compare => self.session.preview().comparison.is_some(),
            ToggleLink => self.session.live_link().address().is_some(),
            LightTheme => settings.theme == Theme::Light,
            DarkTheme => settings.theme == Theme::Dark,
            DesktopTheme => settings.theme == Theme::Desktop,
            _ => false,
        }
    }
}

/// Why a command cannot be used on the selected variable, if that is because it is yes/no or a category.
fn unfit_for_discrete(command: Command, document: &Document, subject: Option<Subject<'_>>) -> Option<&'static str> {
    let changes_values = command == AddSet
        || (matches!(subject, Some(Subject::Sets(..)))
            && matches!(command, Cut | Rename | Duplicate | Delete | MoveUp | MoveDown));
    match document.system().variable(document.selection.variable?)?.kind {
        InputKind::YesNo if changes_values || command == EvenSets => Some("A yes/no input always has No and Yes"),
        InputKind::Category if command == EvenSets => Some("A category has names, and no curves to spread"),
        _ => None,
    }
}

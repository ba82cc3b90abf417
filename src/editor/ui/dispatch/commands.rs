//! What each command of the menus, the keys and the palette does.

use fuzzyforge::internal::analysis::pins;
use fuzzyforge::internal::model::controller::ControllerPart;
use fuzzyforge::internal::model::{Choice, Edit, Place, Side, SystemType};
use fuzzyforge::internal::sim::Scenario;

use crate::editor::authoring::painting::{Diagonal, Mirror};
use crate::editor::authoring::{controller, conversion, groups};
use crate::editor::session::document::{Change, Revision};
use crate::editor::session::editing::{self, Step, Subject};
use crate::editor::session::figures::FigureChoice;
use crate::editor::session::live_link::LinkAction;
use crate::editor::session::preview::PreviewAction;
use crate::editor::session::settings::{PreviewSize, Tab, Theme};
use crate::editor::session::storage::{Payload, Purpose, SavePlan, Then};
use crate::editor::session::tables::TableUse;
use crate::editor::session::tuning::{Goal, TuningAction};
use crate::editor::ui::action::{Action, UiAction};
use crate::editor::ui::command::Command;
use crate::editor::ui::dialogs::{Dialog, ExportDialog, FigureDialog, Help, LoopForm, Palette, PartitionDialog};
use crate::editor::ui::file_request::FileRequest;
use crate::editor::ui::view::{RulesView, ViewRequest};
use crate::editor::ui::{App, theme};

impl App {
    pub(super) fn run(&mut self, command: Command) {
        let workspace = self.session.workspace();
        let (active, scenario) =
            (workspace.active().map(|it| it.id).unwrap_or_default(), self.session.preview().scenario);
        let shows_game = self.session.settings.shows_game;
        match command {
            Command::New => self.dialogs.push(Dialog::new_system(crate::editor::authoring::template::TemplateKind::Pd)),
            Command::NewBlank => {
                self.act(Action::NewSystem("Untitled".into(), Default::default()));
                self.session.settings.show_tab(Tab::Overview);
            }
            Command::Examples => self.dialogs.push(Dialog::Gallery(Default::default())),
            Command::Learn => self.pick(Purpose::Table(TableUse::Learn)),
            Command::OpenRuleTable => self.pick(Purpose::Table(TableUse::Rules)),
            Command::NewLoop => self.dialogs.push(Dialog::Loop(LoopForm::for_new_design(None).into())),
            Command::FitLog => self.pick(Purpose::Table(TableUse::FitLog)),
            Command::NewProject => {
                self.act(Action::NewProject);
                self.session.settings.show_tab(Tab::Variables);
            }
            Command::Open => self.pick(Purpose::Open),
            Command::OpenByPath => {
                let request = FileRequest::new(&self.session, Purpose::Open);
                self.act(UiAction::TypePath(request.clone(), request.suggestion()));
            }
            Command::Save => {
                let plan = workspace.active().map(|document| SavePlan::with_loops(workspace, document));
                self.act(Action::Save(plan.unwrap_or_default()));
            }
            Command::SaveAs => {
                let plan = workspace.active().map(|document| SavePlan::copy_with_loops(workspace, document));
                self.pick(Purpose::SaveAs(plan.unwrap_or_default()));
            }
            Command::SaveAll => {
                let plan = SavePlan::all(workspace, &workspace.modified().map(|it| it.id).collect::<Vec<_>>(), None);
                self.act(Action::Save(plan));
            }
            Command::ExportFigure => self.export_figure(None),
            Command::LoadTable => self.pick(Purpose::Table(TableUse::Data(active))),
            Command::ExportResults => self.export_results(false),
            Command::ExportWorkbook => self.export_results(true),
            Command::Revert => self.act(Action::Revert(active)),
            Command::Recover => self.act(Action::FindRecovery),
            Command::Export => {
                let dialog = workspace.active().map(|document| ExportDialog::new(&self.session, document));
                self.dialogs.extend(dialog.map(|dialog| Dialog::Export(active, dialog.into())));
            }
            Command::ExportAgain => self.act(Action::ExportAgain(active)),
            Command::ExportReport => self.dialogs.push(Dialog::Report(active, Default::default())),
            Command::MakeUnrealCompatible => {
                self.session.settings.checks_unreal = true;
                self.dialogs.push(Dialog::Unreal(active, Default::default()));
            }
            Command::ImportReport => self.dialogs.push(Dialog::ImportReport(active)),
            Command::Close => self.act(Action::Proceed(Then::Close(active))),
            Command::Quit => self.act(Action::Proceed(Then::Quit)),

            Command::Undo => self.act(Action::Undo),
            Command::Redo => self.act(Action::Redo),
            Command::AddInput | Command::AddOutput | Command::AddDecision | Command::AddSet | Command::AddRule => {
                self.add(command)
            }
            Command::Delete if self.availability().shows_grid => self.views.requests.push(ViewRequest::EraseCell),
            Command::Duplicate
            | Command::Delete
            | Command::MoveUp
            | Command::MoveDown
            | Command::ToggleRule
            | Command::GroupRules => self.change(command),
            Command::Copy => self.copy(),
            Command::Cut => {
                self.copy();
                self.change(Command::Delete);
            }
            Command::Paste => self.ctx.send_viewport_cmd(egui::ViewportCommand::RequestPaste),
            Command::SelectAll => self.views.requests.push(ViewRequest::SelectAll),
            Command::UseMamdani | Command::UseSugeno => {
                let method =
                    if command == Command::UseMamdani { SystemType::Mamdani } else { SystemType::TakagiSugeno };
                let edit = workspace.active().map(|document| conversion::conversion(document.system(), method));
                self.take_step(active, edit.map(|edit| Step::new(format!("Make it {}", method.caption()), edit)));
            }
            Command::UseType2 => self.dialogs.push(Dialog::Widen(active, Default::default())),
            Command::UseType1 => {
                let edit = workspace.active().map(|document| conversion::narrowing(document.system()));
                self.take_step(active, edit.map(|edit| Step::new("Make it type-1", edit)));
            }
            Command::ExtractRules => {
                self.dialogs.extend(workspace.active().map(|it| Dialog::extract(&self.session, it)))
            }
            Command::Tidy => self.dialogs.push(Dialog::Tidy(active, Default::default())),
            Command::FillDiagonally => {
                self.show_rules(RulesView::Grid);
                self.views.requests.push(ViewRequest::Fill(Diagonal::default()));
            }
            Command::MirrorGrid => {
                self.show_rules(RulesView::Grid);
                self.views.requests.push(ViewRequest::Mirror(Mirror::default()));
            }
            Command::EvenSets => {
                self.dialogs.extend(workspace.active().and_then(PartitionDialog::new).map(Dialog::Partition))
            }
            Command::PasteRules => self.dialogs.push(Dialog::PasteRules(active, String::new())),
            Command::Rename => self.views.requests.push(ViewRequest::Rename),
            Command::AddController => {
                self.take_step(active, Some(Step::new(command.caption(), controller::setting(controller::blank()))));
                self.show_controller(ControllerPart::Whole);
            }
            Command::RemoveController => {
                self.take_step(active, Some(Step::new(command.caption(), Edit::SetController(None))))
            }
            Command::Pin => {
                let Some(document) = workspace.active() else { return };
                let (pin, index) =
                    (pins::pin_at(document.chain(), document.probe.shown()), document.system().pins.len());
                if document.probe.update().is_some_and(|update| !update.state.is_fresh()) {
                    self.toasts.add("A pin has no memory, so it may expect another result than this moment had");
                }
                self.take_step(active, Some(Step::new("Pin a point", Edit::AddPin(pin))));
                self.reveal(active, &Place::Pin(index));
            }
            Command::AddRequirement => self.show_analysis(ViewRequest::AddRequirement),
            Command::ShowChanges => {
                self.act(Action::CompareWithSaved(active));
                self.show_analysis(ViewRequest::ShowChanges);
            }
            Command::CompareWithFile => {
                self.show_analysis(ViewRequest::ShowChanges);
                self.pick(Purpose::Compare(active));
            }
            Command::Fit => {
                self.act(Action::Tuning(TuningAction::Goal(Goal::Table)));
                self.act(Action::Tuning(TuningAction::Start));
                self.session.settings.show_tab(Tab::Tune);
            }
            Command::FindRule => {
                self.show_rules(RulesView::List);
                self.views.requests.push(ViewRequest::Filter);
            }

            Command::ShowOverview => self.session.settings.show_tab(Tab::Overview),
            Command::ShowController => self.show_controller(ControllerPart::Whole),
            Command::ShowVariables => self.session.settings.show_tab(Tab::Variables),
            Command::ShowSets => self.session.settings.show_tab(Tab::Sets),
            Command::ShowRules => self.session.settings.show_tab(Tab::Rules),
            Command::ShowGrid | Command::ShowViewer => {
                let view = if command == Command::ShowGrid { RulesView::Grid } else { RulesView::Viewer };
                let is_shown = self.views.rules_view == view && self.session.settings.tab == Tab::Rules;
                self.show_rules(if is_shown { RulesView::List } else { view });
            }
            Command::ShowCalculation => self.show_rules(RulesView::Calculation),
            Command::ShowAnalysis => self.session.settings.show_tab(Tab::Analysis),
            Command::ShowData => self.session.settings.show_tab(Tab::Data),
            Command::ShowTune => self.session.settings.show_tab(Tab::Tune),
            Command::ShowDiagram => {
                let home = workspace.active().and_then(|member| workspace.home_project(member));
                self.act(Action::Select(home.map_or(active, |(project, _)| project.id), Place::System));
                let tab = Some(self.session.settings.tab).filter(|tab| tab.is_for_editing());
                self.session.settings.show_tab(tab.unwrap_or(Tab::Variables));
            }
            Command::NextSystem => self.act(Action::Cycle(1)),
            Command::PreviousSystem => self.act(Action::Cycle(-1)),
            Command::ToggleSystems => match &mut self.views.systems_while_narrow {
                Some(is_shown) => *is_shown ^= true,
                None => self.session.settings.show_systems ^= true,
            },
            Command::ToggleProblems => self.views.show_problems ^= true,
            Command::SortByStrength => self.session.settings.sort_by_strength ^= true,
            Command::CheckUnreal => self.session.settings.checks_unreal ^= true,
            Command::LightTheme => self.set_theme(Theme::Light),
            Command::DarkTheme => self.set_theme(Theme::Dark),
            Command::DesktopTheme => self.set_theme(Theme::Desktop),

            Command::PreviewSystem if workspace.active().is_some_and(|it| !it.chain().decisions().is_empty()) => {
                self.start_fight()
            }
            Command::PreviewFight => self.start_fight(),
            Command::PreviewSystem | Command::PreviewLoop | Command::EditLoop => self.show_loop_form(active, None),
            Command::ShowGame => self.session.settings.show_game(),
            Command::HideGame => self.session.settings.shows_game = false,
            Command::ToggleLink if self.session.live_link().address().is_some() => {
                self.act(Action::Link(LinkAction::TurnOff))
            }
            Command::ToggleLink => {
                self.session.settings.show_game();
                self.act(Action::Link(LinkAction::TurnOn(self.session.settings.link_port)));
            }
            Command::RunOrPause if shows_game => self.act(Action::Link(LinkAction::PauseOrResume)),
            Command::Step if shows_game => self.act(Action::Link(LinkAction::Step(1))),
            Command::StepBack if shows_game => self.act(Action::Link(LinkAction::Step(-1))),
            Command::RunOrPause => self.preview(PreviewAction::RunOrPause),
            Command::Step => self.preview(PreviewAction::Step(1)),
            Command::StepBack => self.preview(PreviewAction::Step(-1)),
            Command::Restart => self.preview(PreviewAction::Restart),
            Command::Compare => self.preview(PreviewAction::ToggleComparison),
            Command::SaveScenario => self.act(Action::Save(SavePlan::one(scenario))),
            Command::KeepScenario => {
                let shown = workspace.get(scenario).and_then(|it| it.scenario(Revision::Present));
                let Some((keeper, shown)) = self.session.preview().keeper(workspace).ok().zip(shown) else { return };
                let (name, scenario) = ("Keep the scenario".into(), Scenario::clone(shown).into());
                self.act(Action::SetPreview { document: keeper.id, name, edit: None, scenario });
            }
            Command::MoveGains => self.dialogs.push(Dialog::MoveGains(Default::default())),
            Command::RemovePreview => {
                let Some(document) = self.session.preview_owner().map(|owner| owner.id) else { return };
                let (name, change) = ("Remove the preview".into(), Change::Preview(None));
                self.act(Action::Edit { document, name, change, gesture: None });
                // Undo reaches a project only while that is selected, or its preview is on show.
                if document != active {
                    self.act(Action::Select(document, Place::System));
                }
            }
            Command::SaveScenarioAs if self.session.preview().is_own() => self.pick(Purpose::SavePreviewAs(scenario)),
            Command::SaveScenarioAs => self.pick(Purpose::SaveAs(SavePlan::one(scenario))),
            Command::TogglePreview => self.session.settings.toggle_preview(PreviewSize::Hidden),
            Command::EnlargePreview => self.session.settings.toggle_preview(PreviewSize::Full),

            Command::Palette => self.dialogs.push(Dialog::Palette(Palette::new(&self.ctx, self.availability()))),
            Command::Tutorial => self.tutorial = Some(Default::default()),
            Command::Shortcuts => self.dialogs.push(Dialog::Help(Help::Shortcuts)),
            Command::RuleLanguage => self.dialogs.push(Dialog::Help(Help::RuleLanguage)),
            Command::About => self.dialogs.push(Dialog::Help(Help::About)),
        }
    }

    /// Shows the tab that lists variables, sets or rules, unless the Overview is on show and has them all.
    pub(in crate::editor::ui) fn show_part(&mut self, tab: Tab) {
        self.views.controller.close();
        match tab {
            _ if self.session.settings.tab == Tab::Overview => self.session.settings.show_tab(Tab::Overview),
            Tab::Rules => self.show_rules(RulesView::List),
            _ => self.session.settings.show_tab(tab),
        }
    }

    pub(super) fn show_controller(&mut self, part: ControllerPart) {
        self.session.settings.show_tab(Tab::Overview);
        self.views.requests.push(ViewRequest::ShowController(part));
    }

    pub(super) fn show_rules(&mut self, view: RulesView) {
        self.views.rules_view = view;
        self.session.settings.show_tab(Tab::Rules);
    }

    fn set_theme(&mut self, theme: Theme) {
        self.session.settings.theme = theme;
        theme::choose(&self.ctx, theme);
    }

    /// Whether the active design has a decision, and no preview yet that a fight would take the place of.
    pub(super) fn could_start_fight(&self) -> bool {
        let has_decision = self.availability().disabled_reason(Command::PreviewFight).is_none();
        has_decision && self.session.preview_owner().is_none()
    }

    /// Runs the active design in the world that takes any decision, and gives it a preview there unless it has one.
    pub(super) fn start_fight(&mut self) {
        let (scenario, Some(document)) = (Scenario::for_decisions(), self.session.workspace().active()) else { return };
        let (kind, id) = (scenario.kind, document.id);
        match document.scenario(Revision::Present).filter(|own| own.kind == kind) {
            Some(_) => self.act(Action::UseScenario(id)),
            None => self.act(Action::SetPreview {
                document: id,
                name: "Add a preview".into(),
                edit: None,
                scenario: scenario.into(),
            }),
        }
        self.session.settings.show_world(kind);
        self.act(Action::Preview(kind, PreviewAction::Run));
    }

    /// Brings the preview into view, and does something to it.
    fn preview(&mut self, action: PreviewAction) {
        let kind = self.session.settings.world;
        self.session.settings.show_world(kind);
        self.act(Action::Preview(kind, action));
    }

    pub(super) fn export_figure(&mut self, wanted: Option<FigureChoice>) {
        let Some(document) = self.session.workspace().active() else { return };
        let mut dialog = FigureDialog::new(&self.session, document, wanted);
        self.views
            .analysis
            .figure(document)
            .filter(|_| wanted.is_none())
            .into_iter()
            .for_each(|it| dialog.offer(document, it));
        self.dialogs.push(Dialog::Figure(document.id, dialog.into()));
    }

    fn export_results(&mut self, as_workbook: bool) {
        let Some((document, table)) = self.session.workspace().active().and_then(|it| Some((it, it.table.as_ref()?)))
        else {
            return;
        };
        let export = table.export(document.chain().clone(), as_workbook);
        let stem = format!("{}-results", table.source().stem());
        let payload = Payload::new(stem, if as_workbook { "xlsx" } else { "csv" }, move |_, progress| export(progress));
        self.pick(Purpose::Export(payload));
    }

    /// Adds something, and offers its name or text to be typed over.
    fn add(&mut self, command: Command) {
        let Some(document) = self.session.workspace().active() else { return };
        let system = document.system();
        let (tab, step) = match command {
            Command::AddInput => (Tab::Variables, Some(editing::add_variable(system, Side::Input))),
            Command::AddOutput => (Tab::Variables, Some(editing::add_variable(system, Side::Output))),
            Command::AddDecision => (Tab::Variables, Some(editing::add_decision(system))),
            Command::AddSet => (Tab::Sets, document.selection.variable.and_then(|id| editing::add_set(system, id))),
            _ => (Tab::Rules, editing::add_rule(document)),
        };
        self.take_step(document.id, step);
        match command {
            Command::AddDecision => self.session.settings.show_tab(tab),
            _ => self.show_part(tab),
        }
        self.views.requests.push(if command == Command::AddDecision {
            ViewRequest::RenameDecision
        } else {
            ViewRequest::Rename
        });
    }

    fn change(&mut self, command: Command) {
        let Some((document, subject)) = self.session.workspace().active().zip(self.availability().subject) else {
            return;
        };
        let system = document.system();
        let step = match (command, subject) {
            (Command::Duplicate, _) => subject.duplicate(system),
            (Command::MoveUp, _) => subject.shift(system, -1),
            (Command::MoveDown, _) => subject.shift(system, 1),
            (Command::ToggleRule, Subject::Rules(indices)) => Some(editing::toggle_rules(system, indices)),
            (Command::GroupRules, Subject::Rules(indices)) => {
                let group = editing::whole_group(system, indices)
                    .map_or_else(|| groups::unused_name(system, "Group"), str::to_owned);
                Some(editing::group_rules(system, indices, Some(&group)))
            }
            (Command::Delete, _) => match subject.dependants(system) {
                broken if broken.is_empty() => Some(subject.delete(system)),
                broken => {
                    return self.dialogs.push(Dialog::Delete {
                        document: document.id,
                        step: subject.delete(system),
                        broken,
                    });
                }
            },
            _ => None,
        };
        self.take_step(document.id, step);
        self.views.requests.extend((command == Command::GroupRules).then_some(ViewRequest::RenameGroup));
    }
}

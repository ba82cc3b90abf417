//! Acts on what the views ask for, and turns the session's events into changes of the window.

mod commands;

use fuzzyforge::internal::analysis::pins;
use fuzzyforge::internal::control::Structure;
use fuzzyforge::internal::identify::Fit;
use fuzzyforge::internal::model::{Place, Severity};

use super::App;
use super::action::{Action, UiAction};
use super::availability::Availability;
use super::command::Command;
use super::dialogs::{Dialog, LoopForm, PathDialog, RuleTableDialog};
use super::file_request::FileRequest;
use super::view::ViewRequest;
use crate::editor::session::document::{DocumentId, Origin};
use crate::editor::session::editing::Step;
use crate::editor::session::probing::ProbeAction;
use crate::editor::session::settings::Tab;
use crate::editor::session::storage::Purpose;
use crate::editor::session::{Event, Question};

impl App {
    pub fn act(&mut self, action: impl Into<UiAction>) {
        match action.into() {
            UiAction::Session(action) => {
                self.session.act(action);
                self.handle_events();
            }
            UiAction::Command(command) if self.availability().disabled_reason(command).is_none() => self.run(command),
            UiAction::Command(_) => {}
            UiAction::Reveal(id, place) => self.reveal(id, &place),
            UiAction::ShowWorld(kind) if kind.spec().has_open_role() && self.could_start_fight() => self.start_fight(),
            UiAction::ShowWorld(kind) => {
                self.act(Action::OpenRoles(kind));
                self.session.settings.show_world(kind);
            }
            UiAction::ForUnreal => {
                self.session.settings.checks_unreal = true;
                match self.availability().disabled_reason(Command::MakeUnrealCompatible) {
                    None => self.run(Command::MakeUnrealCompatible),
                    Some(_) => self.toasts.add("Save it, and load its .json in the plugin"),
                }
            }
            UiAction::LinkPort(port) => self.session.settings.link_port = port,
            UiAction::Paste(text) => self.paste(&text),
            UiAction::ShowRules(view) => self.show_rules(view),
            UiAction::Request(request) => self.views.requests.push(request),
            UiAction::Toast(message) => self.toasts.add(message),
            UiAction::Pick(purpose) => self.pick(purpose),
            UiAction::TypePath(request, path) => self.dialogs.push(Dialog::Path(PathDialog::at(request, &path))),
            UiAction::UseTypedPath(request, path) if path.is_dir() => {
                self.act(UiAction::TypePath(request, path.join("")))
            }
            UiAction::UseTypedPath(request, path) => {
                self.act(Action::UseFile(request.purpose.clone(), request.complete(path)))
            }
            UiAction::NewSystem(template) => self.dialogs.push(Dialog::new_system(template)),
            UiAction::EditLoop(id) => self.show_loop_form(id, None),
            UiAction::CloseLoop(structure) => {
                let active = self.session.workspace().active().map(|document| document.id);
                self.show_loop_form(active.unwrap_or_default(), Some(structure));
            }
            UiAction::UseFit(fit) => self.use_fit(&fit),
            UiAction::NewMember(project) => self.dialogs.push(Dialog::NewMember(project, String::new())),
            UiAction::Fail { title, message } => self.dialogs.push(Dialog::Failure { title, message }),
            UiAction::ExportFigure(choice) => self.export_figure(Some(choice)),
            UiAction::CopyFigure { choice, marks_probe } => self.copy_figure(choice, marks_probe),
        }
    }

    pub(super) fn handle_events(&mut self) {
        for event in self.session.take_events() {
            match event {
                Event::Status(message) => self.toasts.add(message),
                Event::Failed { title, message } => self.dialogs.push(Dialog::Failure { title, message }),
                Event::Ask(question) => {
                    // Closing the window twice asks only once.
                    self.dialogs.retain(|open| {
                        !matches!(
                            open,
                            Dialog::Question(Some(Question::Unsaved { .. } | Question::UnappliedTuning { .. }))
                        )
                    });
                    self.dialogs.push(Dialog::Question(Some(question)));
                }
                Event::Pick(purpose) => self.pick(purpose),
                Event::Opened(id) => self.show_remarks(id),
                Event::Changed { document, selects } => {
                    // A reload from disk can arrive under a dialog, whose indices would then mean other things.
                    self.dialogs.retain(|dialog| !dialog.has_indices_into(document));
                    self.views.requests.extend(selects.then_some(ViewRequest::ScrollToSelection));
                }
                Event::TableLoaded => self.session.settings.show_tab(Tab::Data),
                Event::LearningStarted => {
                    self.dialogs.retain(|dialog| !matches!(dialog, Dialog::Learn));
                    self.dialogs.push(Dialog::Learn);
                }
                Event::LogFitStarted => {
                    self.dialogs.retain(|dialog| !matches!(dialog, Dialog::LogFit));
                    self.dialogs.push(Dialog::LogFit);
                }
                Event::RuleTable(table) => self.dialogs.push(Dialog::RuleTable(RuleTableDialog::new(table).into())),
                Event::Learned => self.session.settings.show_tab(Tab::Overview),
                Event::ScenarioChosen(kind) => self.session.settings.show_world(kind),
                Event::Quit => self.ctx.send_viewport_cmd(egui::ViewportCommand::Close),
            }
        }
    }

    pub fn availability(&self) -> Availability<'_> {
        self.views.availability(&self.session)
    }

    fn pick(&mut self, purpose: Purpose) {
        if let Some(instead) = self.picker.ask(FileRequest::new(&self.session, purpose), self.session.jobs()) {
            self.act(instead);
        }
    }

    fn show_loop_form(&mut self, id: DocumentId, structure: Option<Structure>) {
        let form = self.session.workspace().get(id).map(|document| LoopForm::for_document(document, structure));
        self.dialogs.extend(form.map(|form| Dialog::Loop(form.into())));
    }

    /// Gives a fitted plant to the loop form that asked for it, or else to one for a new design.
    fn use_fit(&mut self, fit: &Fit) {
        if !self.dialogs.iter().any(|dialog| matches!(dialog, Dialog::Loop(_))) {
            let open = self.session.workspace().active().filter(|it| !matches!(it.origin(), Origin::Preset(_)));
            self.dialogs.push(Dialog::Loop(LoopForm::for_new_design(open).into()));
        }
        for dialog in &mut self.dialogs {
            if let Dialog::Loop(form) = dialog {
                form.use_fit(fit);
            }
        }
    }

    /// Brings up what there is to say about a file that has just been opened.
    fn show_remarks(&mut self, id: DocumentId) {
        let Some(document) = self.session.workspace().get(id) else { return };
        // An import's remarks have a report of their own.
        let is_imported = matches!(document.origin(), Origin::Imported(..));
        self.views.show_problems |=
            document.count(Severity::Error) > 0 || !(is_imported || document.remarks.is_empty());
        self.views.show_problems |= document.preview_fault().is_some();
        self.views.fresh_imports.extend(is_imported.then_some(id));
    }

    fn reveal(&mut self, id: DocumentId, place: &Place) {
        self.act(Action::Select(id, place.clone()));
        self.views.requests.push(ViewRequest::ScrollToSelection);
        let Some(document) = self.session.workspace().get(id) else { return };
        let (chain, is_system) = (document.chain().clone(), document.is_system());
        match place {
            Place::Variable(_) | Place::Set(_) if !is_system => {
                chain.place_in_member(place).into_iter().for_each(|inner| self.reveal(id, &inner));
            }
            Place::System | Place::Variable(_) | Place::Wire(_) => {
                self.views.controller.close();
                self.session.settings.show_tab(Tab::Variables);
            }
            Place::Controller(part) => self.show_controller(*part),
            Place::Veto { decision, veto, .. } => {
                self.session.settings.show_tab(Tab::Variables);
                self.views.requests.push(ViewRequest::ShowDecision { decision: *decision, veto: Some(*veto) });
            }
            Place::Set(_) => self.show_part(Tab::Sets),
            Place::Rule(_, span) => {
                self.show_part(Tab::Rules);
                self.views.requests.extend(span.map(ViewRequest::EditRule));
            }
            Place::Point(values) => self.act(Action::Probe(id, ProbeAction::SetAll(values.clone()))),
            Place::Pin(index) => {
                if let Some(pin) = chain.interface().pins.get(*index) {
                    self.act(Action::Probe(id, ProbeAction::SetAll(pins::inputs(chain.interface(), pin))));
                }
                self.show_analysis(ViewRequest::ShowPin(*index));
            }
            Place::Requirement(index) => {
                if let Some(point) = document.point_of_requirement(*index).filter(|it| it != document.probe.shown()) {
                    self.act(Action::Probe(id, ProbeAction::SetAll(point)));
                }
                self.show_analysis(ViewRequest::ShowRequirement { index: *index, is_edited: false });
            }
            Place::Member(index, _) if chain.why_missing(*index).is_some() => self.run(Command::ShowDiagram),
            Place::Member(index, inner) => {
                self.act(Action::OpenMember(id, *index));
                let opened = self.session.workspace().active().map(|member| member.id);
                opened.filter(|&member| member != id).into_iter().for_each(|member| self.reveal(member, inner));
            }
            Place::Line(_) => {}
        }
    }

    fn show_analysis(&mut self, request: ViewRequest) {
        self.session.settings.show_tab(Tab::Analysis);
        self.views.requests.push(request);
    }

    pub(super) fn take_step(&mut self, document: DocumentId, step: Option<Step>) {
        step.into_iter().flat_map(|step| step.actions(document)).for_each(|action| self.act(action));
    }
}

//! Carries out actions and commands.

use super::App;
use super::action::Action;
use super::command::Command;
use super::dialogs::{Dialog, Help, Palette, PartitionDialog, PathDialog};
use super::document::{DocumentId, Gesture, Origin};
use super::editing::{self, Step, Subject};
use super::panels::Wish;
use super::settings::{PreviewSize, Tab, Theme};
use super::storage::Next;
use super::storage::Purpose;
use super::tuning::Goal;
use crate::analysis::pins;
use crate::model::{Edit, Place, Side};
use crate::sim::WorldKind;

impl App {
    pub(super) fn act(&mut self, action: Action) {
        match action {
            Action::Command(command) if self.hindrance(command).is_none() => self.run(command),
            Action::Command(_) => {}
            Action::Edit { document, name, edit, gesture } => self.edit(document, name, edit, gesture),
            Action::Select(id, place) => self.select(id, &place),
            Action::Reveal(id, place) => self.reveal(id, &place),
            Action::KeepProbe => self.keep_probe(),
            Action::OpenScenario(name, scenario) => {
                let failure = self.open_scenario(name, scenario).err();
                self.dialogs.extend(failure.map(|error| Dialog::failure("The scenario cannot be opened", error)));
            }
            Action::UseFile(Purpose::SaveScenario(kind), path) => self.save_scenario(kind, &path),
            Action::Probe(id, input, value) => {
                self.keep_probe();
                if let Some(input) =
                    self.workspace.get_mut(id).and_then(|document| document.probe.inputs.get_mut(input))
                {
                    (input.value, input.follows) = (Some(value), false);
                }
            }
            Action::Follow(id, input, follows) => {
                if let Some(input) =
                    self.workspace.get_mut(id).and_then(|document| document.probe.inputs.get_mut(input))
                {
                    input.follows = follows;
                }
            }
            Action::ResetProbe(id) => {
                self.keep_probe();
                let inputs = self.workspace.get_mut(id).into_iter().flat_map(|document| &mut document.probe.inputs);
                inputs.for_each(|input| (input.value, input.follows) = (None, false));
            }
            Action::OpenPreset(preset) => {
                self.workspace.add_preset(preset);
            }
            Action::UseFile(Purpose::Open, path) => self.open(&path),
            Action::UseFile(Purpose::SaveAs(id, next), path) => self.save_to(id, &path, next),
            Action::Pick(purpose) => self.pick(purpose),
            Action::Save(id, next) => self.save(id, next),
            Action::Choose(id, choice) => self.choose(id, choice),
            Action::Recover(abandoned) => self.recover(abandoned),
            Action::Proceed(next) => self.proceed(next),
            Action::Discard(next) => self.discard(next),
            Action::Ask(dialog) => self.dialogs.push(dialog),
            Action::ExportPlot(plot) => self.export_plot(&plot),
            Action::UseFile(Purpose::Export(payload), path) => self.write_payload(&payload, &path),
            Action::UseFile(Purpose::LoadTable(id), path) => self.load_table(id, &path),
            Action::EditTable(id, edit) => self.edit_table(id, edit),
        }
    }

    pub(super) fn edit(&mut self, id: DocumentId, name: String, edit: Edit, gesture: Option<Gesture>) {
        // A reload from disk can arrive under a dialog, whose indices would then mean other things.
        self.dialogs.retain(|dialog| !dialog.has_indices_into(id));
        match self.workspace.get_mut(id).map(|document| document.apply(name, edit, gesture)) {
            Some(Err(excess)) => self.dialogs.push(Dialog::failure("The system would be too large", excess)),
            Some(Ok(Some(_))) => self.views.wish(Wish::ScrollToSelection),
            _ => {}
        }
    }

    fn keep_probe(&mut self) {
        let stage = &mut self.stages[self.settings.world];
        for document in &mut self.workspace.documents {
            if let Some(values) = stage.probed_inputs(document) {
                document.probe.set_all(&values);
            }
        }
        stage.probe_follows = false;
    }

    /// The name of the step that Undo, or Redo, would act on.
    pub(super) fn step_name(&self, command: Command) -> Option<&str> {
        let document = self.workspace.active()?;
        let tried = |undone| self.stages[WorldKind::Turret].tried_last(&self.workspace, undone);
        match command {
            Command::Undo => tried(false).or(document.undo_name()),
            Command::Redo => tried(true).or(document.redo_name()),
            _ => None,
        }
    }

    fn select(&mut self, id: DocumentId, place: &Place) {
        self.workspace.activate(id);
        if let Some(document) = self.workspace.get_mut(id) {
            document.selection.select(place);
            document.selection.settle(&document.system().clone());
        }
    }

    fn reveal(&mut self, id: DocumentId, place: &Place) {
        self.select(id, place);
        self.views.wish(Wish::ScrollToSelection);
        match place {
            Place::System | Place::Variable(_) => self.show_tab(Tab::Variables),
            Place::Set(_) => self.show_tab(Tab::Sets),
            Place::Rule(_, span) => {
                self.views.show_grid = false;
                self.show_tab(Tab::Rules);
                span.iter().for_each(|&span| self.views.wish(Wish::EditRule(span)));
            }
            Place::Point(values) => self.move_probe(id, values),
            Place::Pin(index) => {
                let system = self.workspace.get(id).map(|document| document.system().clone()).unwrap_or_default();
                if let Some(pin) = system.pins.get(*index) {
                    self.move_probe(id, &pins::inputs(&system, pin));
                }
                self.show_tab(Tab::Analysis);
                self.views.wish(Wish::ShowPins);
            }
            Place::Line(_) | Place::Member(..) | Place::Wire(_) => {}
        }
    }

    fn move_probe(&mut self, id: DocumentId, values: &[f64]) {
        self.keep_probe();
        if let Some(document) = self.workspace.get_mut(id) {
            document.probe.set_all(values);
        }
    }

    pub(super) fn show_tab(&mut self, tab: Tab) {
        self.settings.tab = tab;
        if self.settings.preview == PreviewSize::Full {
            self.settings.preview = PreviewSize::Docked;
        }
    }

    /// What Rename, Duplicate, Delete and Move act on: the selection, as long as it is on show.
    fn subject(&self) -> Option<Subject> {
        let document = self.workspace.active().filter(|_| self.settings.preview != PreviewSize::Full)?;
        Subject::of(document, self.settings.tab).filter(|subject| match *subject {
            Subject::Rule(index) => self.views.lists_rule(&document.system().rules[index]),
            _ => true,
        })
    }

    /// Why a command cannot be used now, if it cannot.
    pub(super) fn hindrance(&self, command: Command) -> Option<&'static str> {
        use Command::*;
        let unless = |possible: bool, reason| (!possible).then_some(reason);
        let Some(document) = self.workspace.active() else {
            return unless(!command.needs_system(), "No system is open");
        };
        let (system, subject) = (document.system(), self.subject());
        match command {
            SaveAll => unless(self.workspace.modified().next().is_some(), "Nothing has changed"),
            Revert => unless(document.is_modified() || document.origin.file().is_some(), "Nothing has changed"),
            MakeUnrealCompatible => unless(!document.obstacles().is_empty(), "It is already"),
            ImportReport => unless(matches!(document.origin, Origin::Imported(..)), "This system was not imported"),
            Undo => unless(self.step_name(Undo).is_some(), "There is nothing to undo"),
            Redo => unless(self.step_name(Redo).is_some(), "There is nothing to redo"),
            AddSet | EvenSets => unless(document.selection.variable.is_some(), "Add an input or an output first"),
            AddRule => {
                unless(editing::add_rule(document).is_some(), "A rule needs an input and an output, each with a set")
            }
            Rename | Duplicate | Delete | MoveUp | MoveDown if subject.is_none() => {
                Some("Nothing is selected in this tab")
            }
            MoveUp => unless(subject.and_then(|subject| subject.shift(system, -1)).is_some(), "It is first already"),
            MoveDown => unless(subject.and_then(|subject| subject.shift(system, 1)).is_some(), "It is last already"),
            Pin => unless(
                document.probe.trace.outputs().iter().any(|value| value.is_finite()),
                "There is no result to pin",
            ),
            ExportResults => unless(document.table().is_some(), "Load a table first"),
            Fit => unless(
                document.table().is_some_and(|data| data.has_expected()),
                "Load a table with a column for an output",
            ),
            ToggleRule => unless(matches!(subject, Some(Subject::Rule(_))), "Select a rule in the list of rules"),
            _ => None,
        }
    }

    /// Whether a command that switches something has it on.
    pub(super) fn is_on(&self, command: Command) -> bool {
        match command {
            Command::ToggleSystems => self.settings.show_systems,
            Command::ToggleProblems => self.views.show_problems,
            Command::TogglePreview => self.settings.preview != PreviewSize::Hidden,
            Command::EnlargePreview => self.settings.preview == PreviewSize::Full,
            Command::Compare => self.stages[self.settings.world].comparison.is_some(),
            Command::LightTheme => self.settings.theme == Theme::Light,
            Command::DarkTheme => self.settings.theme == Theme::Dark,
            Command::DesktopTheme => self.settings.theme == Theme::Desktop,
            _ => false,
        }
    }

    fn run(&mut self, command: Command) {
        let active = self.workspace.active().map(|document| document.id).unwrap_or_default();
        match command {
            Command::New => {
                self.workspace.add_new("Untitled");
                self.show_tab(Tab::Variables);
            }
            Command::Open => self.pick(Purpose::Open),
            Command::OpenByPath => self.dialogs.push(Dialog::Path(PathDialog::new(self.request(Purpose::Open)))),
            Command::Save => self.save(active, Next::Nothing),
            Command::SaveAs => self.pick(Purpose::SaveAs(active, Next::Nothing)),
            Command::SaveAll => self.go_on(Next::SaveTheRest),
            Command::ExportPlot => self.dialogs.push(Dialog::ChoosePlot),
            Command::LoadTable => self.pick(Purpose::LoadTable(active)),
            Command::ExportResults => self.export_results(),
            Command::Revert => self.revert(active, "Revert"),
            Command::Recover => {
                if !self.offer_recovery() {
                    self.toasts.add("There is no unsaved work to recover");
                }
            }
            Command::Export => self.dialogs.push(Dialog::Export(active, Default::default())),
            Command::MakeUnrealCompatible => self.dialogs.push(Dialog::Unreal(active, Default::default())),
            Command::ImportReport => self.dialogs.push(Dialog::ImportReport(active)),
            Command::Close => self.proceed(Next::Close(active)),
            Command::Quit => self.proceed(Next::Quit),

            Command::Undo | Command::Redo
                if self.stages[WorldKind::Turret].tried_last(&self.workspace, command == Command::Redo).is_some() =>
            {
                self.stages[WorldKind::Turret].toggle_tried();
            }
            Command::Undo | Command::Redo => {
                if let Some(document) = self.workspace.active_mut() {
                    if command == Command::Undo { document.undo() } else { document.redo() }
                }
                self.views.wish(Wish::ScrollToSelection);
            }
            Command::AddInput | Command::AddOutput | Command::AddSet | Command::AddRule => self.add(command),
            Command::Duplicate | Command::Delete | Command::MoveUp | Command::MoveDown | Command::ToggleRule => {
                self.change(command)
            }
            Command::EvenSets => {
                self.dialogs.extend(self.workspace.active().and_then(PartitionDialog::new).map(Dialog::Partition))
            }
            Command::PasteRules => self.dialogs.push(Dialog::PasteRules(active, String::new())),
            Command::Rename => self.views.wish(Wish::Rename),
            Command::Pin => {
                let Some(document) = self.workspace.active() else { return };
                let (system, probe) = (document.system(), &document.probe);
                let (pin, index) = (pins::pin_at(system, probe.shown(), probe.trace.outputs()), system.pins.len());
                self.edit(active, "Pin a point".into(), Edit::AddPin(pin), None);
                self.reveal(active, &Place::Pin(index));
            }
            Command::Fit => {
                self.tuning.goal = Some(Goal::Table);
                self.show_tab(Tab::Tune);
                self.views.wish(Wish::StartTuning);
            }
            Command::FindRule => {
                self.views.show_grid = false;
                self.show_tab(Tab::Rules);
                self.views.wish(Wish::Filter);
            }

            Command::ShowVariables => self.show_tab(Tab::Variables),
            Command::ShowSets => self.show_tab(Tab::Sets),
            Command::ShowRules => self.show_tab(Tab::Rules),
            Command::ShowGrid => {
                self.views.show_grid = !(self.views.show_grid && self.settings.tab == Tab::Rules);
                self.show_tab(Tab::Rules);
            }
            Command::ShowAnalysis => self.show_tab(Tab::Analysis),
            Command::ShowData => self.show_tab(Tab::Data),
            Command::ShowTune => self.show_tab(Tab::Tune),
            Command::NextSystem => self.workspace.cycle(1),
            Command::PreviousSystem => self.workspace.cycle(-1),
            Command::ToggleSystems => self.settings.show_systems ^= true,
            Command::ToggleProblems => self.views.show_problems ^= true,
            Command::LightTheme => self.set_theme(Theme::Light),
            Command::DarkTheme => self.set_theme(Theme::Dark),
            Command::DesktopTheme => self.set_theme(Theme::Desktop),

            Command::ShowTurret => self.show_world(WorldKind::Turret),
            Command::ShowSwarm => self.show_swarm(),
            Command::RunOrPause => self.shown_stage().toggle_running(),
            Command::Step => self.shown_stage().step_once(),
            Command::StepBack => {
                let stage = self.shown_stage();
                stage.seek(stage.position().saturating_sub(1));
            }
            Command::Restart => self.shown_stage().reset(),
            Command::Compare => self.shown_stage().toggle_comparison(),
            Command::SaveScenario => self.proceed(Next::SaveScenario(self.settings.world)),
            Command::TogglePreview => self.toggle_preview(PreviewSize::Hidden),
            Command::EnlargePreview => self.toggle_preview(PreviewSize::Full),

            Command::Palette => self.dialogs.push(Dialog::Palette(Palette::new(self))),
            Command::Shortcuts => self.dialogs.push(Dialog::Help(Help::Shortcuts)),
            Command::RuleLanguage => self.dialogs.push(Dialog::Help(Help::RuleLanguage)),
            Command::About => self.dialogs.push(Dialog::Help(Help::About)),
        }
    }

    fn set_theme(&mut self, theme: Theme) {
        self.settings.theme = theme;
        self.ctx.set_theme(theme);
    }

    /// Adds something, and offers its name or text to be typed over.
    fn add(&mut self, command: Command) {
        let Some(document) = self.workspace.active() else { return };
        let system = document.system();
        let (tab, step) = match command {
            Command::AddInput => (Tab::Variables, Some(editing::add_variable(system, Side::Input))),
            Command::AddOutput => (Tab::Variables, Some(editing::add_variable(system, Side::Output))),
            Command::AddSet => (Tab::Sets, document.selection.variable.and_then(|id| editing::add_set(system, id))),
            _ => (Tab::Rules, editing::add_rule(document)),
        };
        self.take_step(document.id, step);
        self.show_tab(tab);
        self.views.show_grid &= tab != Tab::Rules;
        self.views.wish(Wish::Rename);
    }

    fn change(&mut self, command: Command) {
        let Some(document) = self.workspace.active() else { return };
        let Some(subject) = self.subject() else { return };
        let system = document.system();
        let step = match (command, subject) {
            (Command::Duplicate, _) => subject.duplicate(system),
            (Command::MoveUp, _) => subject.shift(system, -1),
            (Command::MoveDown, _) => subject.shift(system, 1),
            (Command::ToggleRule, Subject::Rule(index)) => editing::toggle_rule(system, index),
            (Command::Delete, _) => match subject.dependants(system) {
                rules if rules.is_empty() => Some(subject.delete(system)),
                rules => return self.dialogs.push(Dialog::Delete { document: document.id, subject, rules }),
            },
            _ => None,
        };
        self.take_step(document.id, step);
    }

    fn take_step(&mut self, id: DocumentId, step: Option<Step>) {
        if let Some((name, edit)) = step {
            self.edit(id, name, edit, None);
        }
    }
}

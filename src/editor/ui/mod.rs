//! The editor's window.
//!
//! Each frame, the panels draw the [`Session`] and put what the user asked for in an [`Outbox`].
//! Only then does anything change.

pub(super) mod action;
mod availability;
mod clipboard;
pub(super) mod command;
pub(super) mod dialogs;
mod dispatch;
mod figure_copy;
mod figure_menu;
pub(super) mod file_request;
mod launch;
pub(super) mod panels;
mod picker;
mod problems;
mod theme;
mod toasts;
mod tracking;
mod tutorial;
mod view;
mod widgets;
mod worlds;

pub use launch::run;

use std::path::PathBuf;

use crate::editor::session::document::Gesture;
use crate::editor::session::storage::{Purpose, Then};
use crate::editor::session::{Jobs, Session};
use action::{Action, Outbox, UiAction};
use command::Command;
use dialogs::Dialog;

/// What the editor may use of the machine.
#[derive(Default)]
pub struct Environment {
    /// The folder for settings and recovery files. With none, nothing is remembered.
    pub home: Option<PathBuf>,
    /// Whether to try the desktop's file dialogs before asking for a typed path.
    pub desktop_dialogs: bool,
}

/// The whole editor: a session, and the state of the window that shows it.
pub struct App {
    ctx: egui::Context,
    pub(super) session: Session,
    pub(super) views: panels::Views,
    /// The open dialogs, of which the last is on show.
    pub(super) dialogs: Vec<Dialog>,
    picker: picker::Picker,
    toasts: toasts::Toasts,
    tutorial: Option<tutorial::Tutorial>,
    /// The figure that is being drawn for the clipboard.
    copying: Option<figure_copy::Copying>,
    pub(super) title: String,
    /// Whether the window has been checked against the size of the screen.
    fits_screen: bool,
}

impl App {
    /// Restores the last session, opens `files` as well, and offers any work that a crash left.
    pub fn new(ctx: &egui::Context, environment: Environment, files: &[PathBuf]) -> Self {
        let woken = ctx.clone();
        let session = Session::new(environment.home, files, Jobs::new(move || woken.request_repaint()));
        theme::install(ctx);
        theme::choose(ctx, session.settings.theme);
        let mut app = Self {
            ctx: ctx.clone(),
            session,
            views: Default::default(),
            dialogs: Vec::new(),
            picker: picker::Picker::new(environment.desktop_dialogs),
            toasts: Default::default(),
            tutorial: None,
            copying: None,
            title: String::new(),
            fits_screen: false,
        };
        app.handle_events();
        app
    }

    /// Draws one frame, and then acts on it.
    pub fn frame(&mut self, ui: &mut egui::Ui) {
        let mut out = Outbox::default();
        self.picker.poll(&mut out);
        self.read_input(&mut out);
        self.session.update(ui.input(|input| input.stable_dt).into());
        self.handle_events();
        self.finish_copying();
        if let Some(Dialog::Path(dialog)) = self.dialogs.last_mut() {
            dialog.look_at_disk(self.session.jobs());
        }

        out.document = self.session.workspace().active().map(|document| document.id).unwrap_or_default();
        let toast = self.toasts.current(&self.ctx);
        panels::show(ui, &self.session, &mut self.views, toast, !self.dialogs.is_empty(), &mut out);
        self.tutorial.take_if(|tutorial| !tutorial.show(ui.ctx()));
        dialogs::show(ui, &mut self.dialogs, &self.session, &mut out);

        let actions = out.into_actions();
        let is_frequent = |action: &UiAction| {
            matches!(action, UiAction::Session(Action::Edit { .. } | Action::Probe(..) | Action::Preview(..)))
        };
        let is_worth_remembering = self.title.is_empty() || !actions.iter().all(is_frequent);
        if !actions.is_empty() {
            ui.request_repaint();
        }
        actions.into_iter().for_each(|action| self.act(action));
        for action in self.finished_gestures() {
            self.act(action);
            ui.request_repaint();
        }
        self.session.keep_drafts(None);
        self.update_window();
        if is_worth_remembering {
            self.session.remember();
        }
    }

    fn read_input(&mut self, out: &mut Outbox) {
        let ctx = self.ctx.clone();
        let mut commands = if self.dialogs.is_empty() { Command::take_pressed(&ctx) } else { Vec::new() };
        if self.session.workspace().active().is_some_and(|document| document.gesture() == Some(Gesture::Pointer)) {
            // A drag refers to its set by index, and would go on with whatever took that place.
            commands.retain(|command| !command.rearranges());
        } else if self.dialogs.is_empty() && !ctx.text_edit_focused() {
            let pasted =
                |event: &egui::Event| if let egui::Event::Paste(text) = event { Some(text.clone()) } else { None };
            ctx.input(|input| input.events.iter().filter_map(pasted).for_each(|text| out.push(UiAction::Paste(text))));
        }
        let dropped: Vec<PathBuf> =
            ctx.input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect());
        let closing = ctx.input(|input| input.viewport().close_requested()) && !self.session.is_quitting();
        if closing || !commands.is_empty() || !dropped.is_empty() {
            // A field commits as it loses the keyboard, so Save includes a half-typed name.
            ctx.memory_mut(|memory| memory.stop_text_input());
        }
        for command in commands {
            out.command(command);
        }
        if closing {
            ctx.send_viewport_cmd(egui::ViewportCommand::CancelClose);
            out.command(Command::Quit);
        }
        for path in dropped {
            out.push(Action::UseFile(Purpose::Open, path));
        }
    }

    /// An action for each gesture that the user has ended or cancelled.
    fn finished_gestures(&self) -> Vec<Action> {
        let (ctx, mut actions) = (&self.ctx, Vec::new());
        let escaped = ctx.input(|input| input.key_pressed(egui::Key::Escape));
        for document in self.session.workspace().documents() {
            let goes_on = match document.gesture() {
                None => continue,
                Some(Gesture::Pointer) if escaped => {
                    ctx.stop_dragging();
                    actions.push(Action::CancelGesture(document.id));
                    continue;
                }
                Some(Gesture::Pointer) => ctx.input(|input| input.pointer.any_down()),
                Some(Gesture::Key) => ctx.input(|input| !input.keys_down.is_empty()),
                Some(Gesture::Focus(id)) => ctx.memory(|memory| memory.focused()).is_some_and(|it| it.value() == id),
            };
            if !goes_on {
                actions.push(Action::EndGesture(document.id));
            }
        }
        actions
    }

    fn update_window(&mut self) {
        let title = match self.session.workspace().active() {
            Some(document) => {
                format!("{}{} – fuzzyforge", document.name(), if self.session.is_unsaved(document) { " •" } else { "" })
            }
            None => "fuzzyforge".into(),
        };
        if !self.fits_screen {
            self.fits_screen = launch::fit_to_screen(&self.ctx);
        }
        if title != self.title {
            self.ctx.send_viewport_cmd(egui::ViewportCommand::Title(title.clone()));
            self.title = title;
        }
        self.session.settings.window = (self.ctx.content_rect().size() * self.ctx.zoom_factor()).into();
    }
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        self.frame(ui);
    }

    /// Runs even while the window is hidden and [`Self::ui`] does not, so that closing a
    /// minimised window also asks first.
    fn logic(&mut self, ctx: &egui::Context, _: &mut eframe::Frame) {
        let closing = ctx.input(|input| input.viewport().close_requested()) && !self.session.is_quitting();
        if closing && self.session.has_unsaved_work() {
            ctx.send_viewport_cmd(egui::ViewportCommand::CancelClose);
            ctx.send_viewport_cmd(egui::ViewportCommand::Minimized(false));
            self.act(Action::Proceed(Then::Quit));
        }
    }

    fn on_exit(&mut self, _: Option<&eframe::glow::Context>) {
        self.session.remember();
    }
}

//! The editor.
//!
//! Each frame, the panels draw the [`Workspace`](workspace::Workspace) and put what the user asked
//! for in an [`Outbox`]. Only then does anything change.

mod action;
mod command;
mod dialogs;
mod dispatch;
mod document;
mod editing;
mod launch;
mod panels;
mod previewing;
mod settings;
mod stage;
mod storage;
mod svg;
mod task;
#[cfg(test)]
mod tests;
mod theme;
mod toasts;
mod tracking;
mod tuning;
mod widgets;
mod workspace;

use std::path::PathBuf;

pub use launch::run;

use action::{Action, Outbox};
use command::Command;
use dialogs::Dialog;
use document::Gesture;
use settings::{PreviewSize, Settings};

use crate::model::Choice;
use crate::sim::WorldKind;

/// What the editor may use of the machine.
#[derive(Default)]
pub struct Environment {
    /// The folder for settings and recovery files. With none, nothing is remembered.
    pub home: Option<PathBuf>,
    /// Whether to try the desktop's file dialogs before asking for a typed path.
    pub desktop_dialogs: bool,
}

/// The whole editor.
pub struct App {
    ctx: egui::Context,
    environment: Environment,
    workspace: workspace::Workspace,
    stages: stage::Stages,
    /// The document that the preview was last suited to.
    previewed: Option<document::DocumentId>,
    tuning: tuning::Tuning,
    settings: Settings,
    /// The settings as they were last written.
    stored_settings: Option<Settings>,
    views: panels::Views,
    /// The last one is on show.
    dialogs: Vec<Dialog>,
    picker: storage::Picker,
    watcher: storage::Watcher,
    recovery: storage::RecoveryWriter,
    toasts: toasts::Toasts,
    title: String,
    /// Whether the user has agreed to close the window.
    quitting: bool,
}

impl App {
    /// Restores the last session, opens `files` as well, and offers any work that a crash left.
    pub fn new(ctx: &egui::Context, environment: Environment, files: &[PathBuf]) -> Self {
        let settings = Settings::load(environment.home.as_deref());
        theme::install(ctx);
        ctx.set_theme(settings.theme);
        let mut app = Self {
            ctx: ctx.clone(),
            watcher: storage::Watcher::new(ctx),
            recovery: storage::RecoveryWriter::new(ctx, environment.home.clone()),
            environment,
            workspace: Default::default(),
            stages: Default::default(),
            previewed: None,
            tuning: Default::default(),
            settings,
            stored_settings: None,
            views: Default::default(),
            dialogs: Vec::new(),
            picker: Default::default(),
            toasts: Default::default(),
            title: String::new(),
            quitting: false,
        };
        app.restore_session();
        files.iter().for_each(|path| app.open(path));
        app.offer_recovery();
        app
    }

    /// Draws one frame, and then acts on it.
    pub fn frame(&mut self, ui: &mut egui::Ui) {
        let mut out = Outbox::default();
        self.poll_picker();
        self.follow_files();
        self.read_input(&mut out);
        self.suit_preview_to_system();
        self.tuning.update(&self.ctx, &self.workspace, &mut self.stages);
        for &kind in WorldKind::ALL {
            let visible = kind == self.settings.world && self.settings.preview != PreviewSize::Hidden;
            self.stages[kind].update(&self.ctx, &self.workspace, visible);
        }
        self.workspace.refresh_probes(&|document| self.stages[self.settings.world].probed_inputs(document));

        if let Some(document) = self.workspace.active_mut() {
            document.analyse(&self.ctx);
        }

        out.document = self.workspace.active().map(|document| document.id).unwrap_or_default();
        panels::show(ui, self, &mut out);
        dialogs::show(ui, &mut self.dialogs, &self.workspace, &svg::take_offered(&self.ctx), &mut out);

        let actions = out.into_actions();
        let worth_remembering = actions.iter().any(|action| !matches!(action, Action::Edit { .. } | Action::Probe(..)));
        if !actions.is_empty() {
            ui.request_repaint();
        }
        for action in actions {
            self.act(action);
        }
        self.end_finished_gestures();
        self.keep_drafts(None);
        self.update_window();
        if worth_remembering || self.stored_settings.is_none() {
            self.remember_session();
        }
    }

    fn read_input(&mut self, out: &mut Outbox) {
        let ctx = self.ctx.clone();
        let mut commands = if self.dialogs.is_empty() { Command::take_pressed(&ctx) } else { Vec::new() };
        if self.workspace.active().is_some_and(|document| document.gesture() == Some(Gesture::Pointer)) {
            // A drag refers to its set by index, and would go on with whatever took that place.
            commands.retain(|command| !command.rearranges());
        }
        let dropped: Vec<PathBuf> =
            ctx.input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect());
        let closing = ctx.input(|input| input.viewport().close_requested()) && !self.quitting;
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
            out.push(Action::UseFile(storage::Purpose::Open, path));
        }
    }

    fn end_finished_gestures(&mut self) {
        let ctx = &self.ctx;
        let escaped = ctx.input(|input| input.key_pressed(egui::Key::Escape));
        for document in &mut self.workspace.documents {
            let goes_on = match document.gesture() {
                None => continue,
                Some(Gesture::Pointer) if escaped => {
                    ctx.stop_dragging();
                    document.cancel_gesture();
                    false
                }
                Some(Gesture::Pointer) => ctx.input(|input| input.pointer.any_down()),
                Some(Gesture::Key) => ctx.input(|input| !input.keys_down.is_empty()),
                Some(Gesture::Focus(id)) => ctx.memory(|memory| memory.has_focus(id)),
            };
            if !goes_on {
                document.end_gesture();
                ctx.request_repaint();
            }
        }
    }

    fn update_window(&mut self) {
        let title = match self.workspace.active() {
            Some(document) => {
                format!("{}{} – fuzzyforge", document.name(), if document.is_modified() { " •" } else { "" })
            }
            None => "fuzzyforge".into(),
        };
        if title != self.title {
            self.ctx.send_viewport_cmd(egui::ViewportCommand::Title(title.clone()));
            self.title = title;
        }
        self.settings.window = (self.ctx.content_rect().size() * self.ctx.zoom_factor()).into();
    }
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        self.frame(ui);
    }

    /// This runs even while the window is hidden and [`Self::ui`] does not, so that closing a
    /// minimised window also asks first.
    fn logic(&mut self, ctx: &egui::Context, _: &mut eframe::Frame) {
        if ctx.input(|input| input.viewport().close_requested())
            && !self.quitting
            && self.workspace.modified().next().is_some()
        {
            ctx.send_viewport_cmd(egui::ViewportCommand::CancelClose);
            ctx.send_viewport_cmd(egui::ViewportCommand::Minimized(false));
            self.proceed(storage::Next::Quit);
        }
    }

    fn on_exit(&mut self, _: Option<&eframe::glow::Context>) {
        self.remember_session();
    }
}

//! A typed path, for desktops that have no file dialog.

use std::io::ErrorKind;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use egui::text::{CCursor, CCursorRange};
use egui::{Button, ScrollArea, TextEdit, Ui};
use fuzzyforge::internal::model::Severity;

use super::{buttons, title};
use crate::editor::session::Jobs;
use crate::editor::session::storage::browser::Browser;
use crate::editor::ui::action::{Outbox, UiAction};
use crate::editor::ui::file_request::FileRequest;
use crate::editor::ui::widgets::layout;

pub struct PathDialog {
    request: FileRequest,
    text: String,
    browser: Browser,
    /// Whether to give the field the keyboard, with the cursor at its end. A name to save under is selected, so that
    /// typing replaces it.
    focus: bool,
}

impl PathDialog {
    pub fn at(request: FileRequest, path: &Path) -> Self {
        Self { request, text: path.display().to_string(), browser: Browser::default(), focus: true }
    }

    /// Learns what the typed path leads to. This comes before the dialog is drawn, since drawing touches no disk.
    pub fn look_at_disk(&mut self, jobs: &Jobs) {
        self.browser.look(self.request.complete(self.typed()), self.folder(), self.request.extensions.clone(), jobs);
    }

    pub fn show(&mut self, ui: &mut Ui, out: &mut Outbox) {
        title(ui, &self.request.title);
        let mut field = TextEdit::singleline(&mut self.text).desired_width(f32::INFINITY).margin(6).show(ui);
        let response = field.response.response.clone().accessible_name("Path");
        if !ui.is_sizing_pass() && std::mem::take(&mut self.focus) {
            response.request_focus();
            let name = self.text.rsplit(std::path::is_separator).next().filter(|_| self.request.name.is_some());
            let end = self.text.chars().count();
            let start = end - name.map_or(0, |name| name.chars().count());
            field.state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(start), CCursor::new(end))));
            field.state.store(ui.ctx(), response.id);
        }
        self.entries(ui);

        let exists = self.browser.exists(&self.request.complete(self.typed()));
        if exists.is_none() {
            ui.request_repaint();
        }
        let verb = match &self.request.name {
            None => "Open",
            Some(_) if exists == Some(true) => {
                layout::banner(ui, Severity::Warning, "A file of that name exists, and will be replaced", |_| {});
                "Replace"
            }
            Some(_) => "Save",
        };
        if buttons::confirm(ui, verb) {
            out.push(UiAction::UseTypedPath(self.request.clone(), self.typed()));
        }
    }

    fn typed(&self) -> PathBuf {
        let text = self.text.trim().trim_matches('"');
        // A whole path may have been typed after the folder that was offered.
        let offered = self.request.folder.join("").display().to_string();
        let text = text.strip_prefix(&offered).unwrap_or(text);
        match text.strip_prefix("~/").zip(dirs::home_dir()) {
            Some((rest, home)) => home.join(rest),
            None => self.request.folder.join(text),
        }
    }

    /// The folder whose entries are listed.
    fn folder(&self) -> PathBuf {
        let typed = self.typed();
        typed.parent().filter(|_| !self.text.ends_with(std::path::is_separator)).unwrap_or(&typed).to_owned()
    }

    fn go_to(&mut self, path: PathBuf) {
        (self.text, self.focus) = (path.display().to_string(), true);
    }

    /// The entries of the typed folder, to click through.
    fn entries(&mut self, ui: &mut Ui) {
        let (typed, folder) = (self.typed(), self.folder());
        let folder = folder.as_path();
        let listing = self.browser.entries(folder);
        let entries = listing.unwrap_or_default();
        let kept_name = self
            .request
            .name
            .as_ref()
            .map(|name| typed.file_name().filter(|_| folder != typed).unwrap_or(name.as_ref()));
        let mut target = None;
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().max_height(240.0).min_scrolled_height(240.0).auto_shrink(false).show_rows(
            ui,
            24.0,
            entries.len(),
            |ui, shown| {
                match listing {
                    Err(error) if error.kind() == ErrorKind::NotFound => _ = ui.weak("There is no such folder."),
                    Err(error) => _ = ui.weak(format!("The folder cannot be listed: {}.", error.kind())),
                    Ok(_) => {}
                }
                for entry in &entries[shown] {
                    let button = Button::selectable(typed == folder.join(entry), (entry.as_str(), egui::Atom::grow()));
                    if ui.add_sized([ui.available_width(), 24.0], button).clicked() {
                        let path = if entry.starts_with("..") {
                            folder.parent().unwrap_or(folder).to_owned()
                        } else {
                            folder.join(entry)
                        };
                        target = Some(if entry.ends_with(MAIN_SEPARATOR) {
                            path.join(kept_name.unwrap_or_default())
                        } else {
                            path
                        });
                    }
                }
            },
        );
        ui.spacing_mut().item_spacing.y = 6.0;
        if let Some(path) = target {
            self.go_to(path);
        }
    }
}

//! A typed path, for desktops that have no file dialog.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use egui::text::{CCursor, CCursorRange};
use egui::{Button, Key, ScrollArea, TextEdit, Ui};
use fuzzyforge::internal::model::Severity;

use super::{buttons, title};
use crate::editor::ui::action::{Action, Outbox, UiAction};
use crate::editor::ui::picker::Request;
use crate::editor::ui::widgets::layout;

pub struct PathDialog {
    request: Request,
    text: String,
    /// The folder that was last listed, and its entries; a folder's name ends in a separator.
    listing: Option<(PathBuf, Vec<String>)>,
    /// Whether to give the field the keyboard, with the cursor at its end.
    focus: bool,
}

impl PathDialog {
    pub fn new(request: Request) -> Self {
        let path = request.folder.join(request.name.as_deref().unwrap_or(""));
        Self::at(request, &path)
    }

    pub fn at(request: Request, path: &Path) -> Self {
        Self { request, text: path.display().to_string(), listing: None, focus: true }
    }

    pub fn show(&mut self, ui: &mut Ui, out: &mut Outbox) {
        title(ui, &self.request.title);
        let mut field = TextEdit::singleline(&mut self.text).desired_width(f32::INFINITY).margin(6).show(ui);
        let response = field.response.response.clone().accessible_name("Path");
        if !ui.is_sizing_pass() && std::mem::take(&mut self.focus) {
            response.request_focus();
            field.state.cursor.set_char_range(Some(CCursorRange::one(CCursor::new(self.text.chars().count()))));
            field.state.store(ui.ctx(), response.id);
        }
        self.entries(ui);

        let typed = self.typed();
        let (is_folder, path) = (typed.is_dir() || self.text.trim().is_empty(), self.request.complete(typed));
        if is_folder
            && response.lost_focus()
            && ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, Key::Enter))
        {
            self.go_to(self.typed().join(""));
        }
        let verb = match &self.request.name {
            None => "Open",
            Some(_) if path.is_file() => {
                layout::banner(ui, Severity::Warning, "A file of that name exists, and will be replaced", |_| {});
                "Replace"
            }
            Some(_) => "Save",
        };
        if buttons::confirm(ui, verb) {
            out.push(match is_folder {
                true => UiAction::Ask(super::Dialog::Path(Self::at(self.request.clone(), &self.typed().join("")))),
                false => Action::UseFile(self.request.purpose.clone(), path).into(),
            });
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

    fn go_to(&mut self, path: PathBuf) {
        (self.text, self.focus) = (path.display().to_string(), true);
    }

    /// The entries of the typed folder, to click through.
    fn entries(&mut self, ui: &mut Ui) {
        let typed = self.typed();
        let folder = if self.text.ends_with(std::path::is_separator) {
            typed.as_path()
        } else {
            typed.parent().unwrap_or(&typed)
        };
        if self.listing.as_ref().is_none_or(|(listed, _)| listed != folder) {
            self.listing = Some((folder.to_owned(), list(folder, &self.request.extensions)));
        }
        let entries = self.listing.as_ref().map_or(&[][..], |(_, entries)| entries);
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

fn list(folder: &Path, extensions: &[&str]) -> Vec<String> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten().filter_map(|entry| {
        let (path, name) = (entry.path(), entry.file_name().into_string().ok().filter(|name| !name.starts_with('.'))?);
        let wanted =
            || path.extension().is_some_and(|found| extensions.iter().any(|wanted| found.eq_ignore_ascii_case(wanted)));
        if path.is_dir() { Some(format!("{name}{MAIN_SEPARATOR}")) } else { wanted().then_some(name) }
    });
    let mut entries: Vec<String> = entries.chain(folder.parent().map(|_| format!("..{MAIN_SEPARATOR}"))).collect();
    entries.sort_by_key(|name| (!name.ends_with(MAIN_SEPARATOR), name.to_lowercase()));
    entries
}

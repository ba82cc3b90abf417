//! Cut, Copy and Paste, which go through the desktop's clipboard as text.

use std::sync::Arc;

use fuzzyforge::internal::model::name;
use fuzzyforge::internal::model::rule::{Keyword, TokenKind, tokens};

use super::App;
use super::action::Action;
use super::dialogs::Dialog;
use super::view::ViewRequest;
use crate::editor::authoring::clipboard::Clip;
use crate::editor::authoring::set_rows;
use crate::editor::session::editing::Step;
use crate::editor::session::pasting::{self, Pasted};
use crate::editor::session::settings::Tab;

impl App {
    pub(super) fn copy(&mut self) {
        let availability = self.availability();
        let document = self.session.workspace().active();
        match document.zip(availability.subject).and_then(|(document, subject)| subject.copy(document.system())) {
            Some(clip) => {
                self.ctx.copy_text(clip.to_text());
                self.toasts.add(format!("Copied {}", clip.describe()));
            }
            None => self.views.requests.push(ViewRequest::CopyGrid),
        }
    }

    /// Pastes text. The text says what it holds, so rules, sets and variables can be pasted in any tab.
    pub(super) fn paste(&mut self, text: &str) {
        if let Some(table) = self.as_table(text) {
            return self.act(Action::PasteTable(table));
        }
        let Some(document) = self.session.workspace().active().filter(|it| it.is_system()) else {
            return self
                .toasts
                .add("The clipboard holds no table. Open a system to paste rules, sets or variables into");
        };
        let is_json = text.trim_start().starts_with('{');
        let has_rule = tokens(text).any(|token| matches!(token.kind, TokenKind::Keyword(Keyword::If | Keyword::Then)));
        if !is_json && !has_rule {
            return if self.availability().shows_grid {
                self.views.requests.push(ViewRequest::PasteTable(text.to_owned()))
            } else if document.selection.variable.is_some() && set_rows::looks_like(text) {
                self.paste_set_rows(text)
            } else {
                self.toasts.add("The clipboard holds no rules, sets, variables or table")
            };
        }
        match Clip::from_text(text).map(|clip| pasting::paste(document, clip)) {
            Ok(Some(Pasted { step, tab, added })) => {
                self.take_step(document.id, Some(step));
                added.into_iter().for_each(|added| self.toasts.add(format!("Added {added}")));
                self.show_part(tab);
            }
            Ok(None) => self.toasts.add("There is nothing to paste, or no variable to paste sets into"),
            Err(error) => {
                self.dialogs.push(Dialog::Failure { title: "That cannot be pasted", message: error.to_string() })
            }
        }
    }

    /// Pasted text, if it is cells of a spreadsheet that are not meant for the grid or the sets on show.
    fn as_table(&self, text: &str) -> Option<Arc<str>> {
        const LINES_LOOKED_AT: usize = 100;
        const MOST_LINES_OF_SETS: usize = 12;
        let lines = || text.split(['\n', '\r']).filter(|line| !line.trim().is_empty()).take(LINES_LOOKED_AT);
        let are_most = |fits: &dyn Fn(&str) -> bool| 2 * lines().filter(|line| fits(line)).count() > lines().count();
        let is_rule = |line: &str| {
            [Keyword::Is, Keyword::Then]
                .into_iter()
                .all(|word| tokens(line).any(|it| it.kind == TokenKind::Keyword(word)))
        };
        if lines().count() < 2 || text.trim_start().starts_with('{') || are_most(&is_rule) {
            return None;
        }
        let (table, tab) = (Arc::from(text), self.session.settings.tab);
        if self.session.is_data(&table) {
            return Some(table);
        }
        let system = self.session.workspace().active().filter(|it| it.is_system());
        // A table that is long enough to learn from is no slip in a few sets, and has more rows than a grid.
        let most_sets =
            system.iter().flat_map(|it| &it.system().inputs).map(|input| input.sets.len()).max().unwrap_or(0);
        let is_short = lines().count() <= MOST_LINES_OF_SETS;
        let is_named = |line: &str| line.trim_start().starts_with(char::is_alphabetic);
        let is_for_sets = system.is_some_and(|it| it.selection.variable.is_some())
            && set_rows::looks_like(text)
            && match tab {
                Tab::Data => false,
                Tab::Sets => is_short || (are_most(&is_named) && set_rows::read(text).is_ok()),
                _ => is_short && set_rows::read(text).is_ok(),
            };
        let is_for_grid = self.availability().shows_grid && (is_short || lines().count() <= most_sets + 1);
        let is_cells = are_most(&|line| line.contains('\t')) && lines().any(|line| line.trim().contains('\t'));
        (is_cells && !is_for_sets && !is_for_grid).then_some(table)
    }

    fn paste_set_rows(&mut self, text: &str) {
        let Some(document) = self.session.workspace().active() else { return };
        let (Some(id), system) = (document.selection.variable, document.system().clone()) else { return };
        let rows = match set_rows::read(text) {
            Ok(rows) => rows,
            Err(message) => {
                return self.dialogs.push(Dialog::Failure { title: "These sets cannot be pasted", message });
            }
        };
        let (document, pasted) = (document.id, name::count(rows.len(), "set"));
        self.take_step(
            document,
            set_rows::entering(&system, id, &rows).map(|it| Step::new(format!("Paste {pasted}"), it)),
        );
        let now = self.session.workspace().get(document).and_then(|document| document.system().variable(id));
        if let Some((now, before)) = now.zip(system.variable(id)) {
            let range =
                if now.range == before.range { String::new() } else { format!(", whose range is now {}", now.range) };
            self.toasts.add(format!("Pasted {pasted} into {}{range}", now.title()));
        }
        self.show_part(Tab::Sets);
    }
}

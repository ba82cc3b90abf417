//! Pasting a table of sets into the selected variable.

use fuzzyforge::internal::model::name;
use fuzzyforge::internal::model::rule::{Keyword, TokenKind, tokens};

use super::App;
use super::dialogs::Dialog;
use crate::editor::session::editing::Step;
use crate::editor::session::settings::Tab;
use crate::editor::set_rows;

impl App {
    /// Whether pasted text is meant as rows of sets.
    pub(super) fn takes_set_rows(&self, text: &str) -> bool {
        let has_rule = || tokens(text).any(|token| token.kind == TokenKind::Keyword(Keyword::Then));
        let has_variable =
            self.session.workspace().active().is_some_and(|it| it.is_system() && it.selection.variable.is_some());
        has_variable && !self.availability().shows_grid && set_rows::looks_like(text) && !has_rule()
    }

    pub(super) fn paste_set_rows(&mut self, text: &str) {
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

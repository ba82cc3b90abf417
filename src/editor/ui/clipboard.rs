//! Cut, Copy and Paste, which go through the desktop's clipboard as text.

use fuzzyforge::internal::model::rule::{Keyword, TokenKind, tokens};

use super::App;
use super::dialogs::Dialog;
use super::view::ViewRequest;
use crate::editor::authoring::clipboard::Clip;
use crate::editor::session::pasting::{self, Pasted};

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
        let Some(document) = self.session.workspace().active().filter(|it| it.is_system()) else { return };
        let is_json = text.trim_start().starts_with('{');
        let has_rule = tokens(text).any(|token| matches!(token.kind, TokenKind::Keyword(Keyword::If | Keyword::Then)));
        if !is_json && !has_rule {
            return match self.availability().shows_grid {
                true => self.views.requests.push(ViewRequest::PasteTable(text.to_owned())),
                false => {
                    self.toasts.add("The clipboard holds no rules, sets or variables. A table goes in the rule grid")
                }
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
}

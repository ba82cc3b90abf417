//! The command palette: any command, preset, variable or set, by typing part of its name.

use egui::{Button, Key, Modifiers, ScrollArea, TextEdit, Ui};
use fuzzyforge::internal::model::Place;
use fuzzyforge::internal::sim::{WorldKind, built_in};

use crate::editor::ui::action::{Action, Outbox, UiAction};
use crate::editor::ui::availability::Availability;
use crate::editor::ui::command::Command;

pub struct Palette {
    entries: Vec<Entry>,
    query: String,
    /// An index into the entries that match.
    chosen: usize,
}

struct Entry {
    caption: String,
    detail: String,
    disabled_reason: Option<&'static str>,
    action: UiAction,
}

const MAX_SHOWN: usize = 60;

impl Palette {
    pub fn new(ctx: &egui::Context, availability: Availability<'_>) -> Self {
        let entry = |caption: String, detail: String, action| Entry { caption, detail, disabled_reason: None, action };
        let commands = Command::ALL.iter().filter(|&&command| command != Command::Palette).map(|&command| Entry {
            disabled_reason: availability.disabled_reason(command),
            ..entry(command.caption().into(), command.shortcut_text(ctx), UiAction::Command(command))
        });
        let mut entries: Vec<Entry> = commands.collect();
        let world = |kind: WorldKind| {
            entry(format!("{} preview", kind.spec().caption), String::new(), UiAction::ShowWorld(kind))
        };
        entries.extend(WorldKind::all().map(world));
        entries.extend(built_in::all().map(|preset| {
            entry(format!("Open {}", preset.name), "Built in".into(), Action::OpenBuiltIn(preset).into())
        }));
        for document in availability.session.workspace().documents().iter().filter(|it| it.is_system()) {
            let go = |name: &str, place| {
                entry(format!("Go to {name}"), document.name(), UiAction::Reveal(document.id, place))
            };
            let system = document.system();
            entries.extend(system.variables().map(|(id, variable)| go(&variable.name, Place::Variable(id))));
            entries.extend(
                system.sets().map(|(id, variable, set)| go(&format!("{} {}", variable.name, set.name), Place::Set(id))),
            );
        }
        Self { entries, query: String::new(), chosen: 0 }
    }

    pub fn show(&mut self, ui: &mut Ui, out: &mut Outbox) {
        let pressed = |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key));
        let (down, up, entered) = (pressed(Key::ArrowDown), pressed(Key::ArrowUp), pressed(Key::Enter) > 0);
        let field = TextEdit::singleline(&mut self.query)
            .hint_text("Type a command or a name")
            .desired_width(f32::INFINITY)
            .margin(8);
        let field = ui.add(field).accessible_name("Command");
        field.request_focus();

        let query = self.query.to_lowercase();
        let matches = |entry: &Entry| query.split_whitespace().all(|word| entry.caption.to_lowercase().contains(word));
        let mut found: Vec<usize> =
            (0..self.entries.len()).filter(|&index| matches(&self.entries[index])).take(MAX_SHOWN).collect();
        found.sort_by_key(|&index| {
            (
                self.entries[index].disabled_reason.is_some(),
                !self.entries[index].caption.to_lowercase().starts_with(&query),
            )
        });
        self.chosen = if field.changed() {
            0
        } else {
            (self.chosen + down).saturating_sub(up).min(found.len().saturating_sub(1))
        };

        let mut taken = found.get(self.chosen).copied().filter(|_| entered);
        ScrollArea::vertical().max_height(330.0).min_scrolled_height(330.0).auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            for (row, &index) in found.iter().enumerate() {
                let entry = &self.entries[index];
                let button = Button::selectable(row == self.chosen, &entry.caption)
                    .shortcut_text(entry.disabled_reason.unwrap_or(&entry.detail));
                let response = ui.add_enabled(
                    entry.disabled_reason.is_none(),
                    button.min_size(egui::vec2(ui.available_width(), 26.0)),
                );
                if row == self.chosen && (down + up > 0 || field.changed()) {
                    response.scroll_to_me(None);
                }
                taken = response.clicked().then_some(index).or(taken);
            }
            if found.is_empty() {
                ui.weak("Nothing matches");
            }
        });
        if let Some(index) = taken {
            out.push(self.entries.remove(index).action);
            ui.close();
        }
    }
}

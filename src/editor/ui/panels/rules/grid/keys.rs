//! The grid's cursor, and typing into the cell that it is on.

use std::collections::VecDeque;

use egui::{Event, Key, Ui};
use fuzzyforge::internal::analysis::grid::Cell;
use fuzzyforge::internal::model::{System, Variable, name};

use super::Part;
use crate::editor::authoring::painting::Content;

#[derive(Default)]
pub struct Cursor {
    /// The index of the grid that the cursor is in.
    pub part: usize,
    /// The cell that the cursor is on.
    pub cell: Cell,
    /// What has been typed for the cell so far.
    pub typed: String,
    /// Why the typed text could not be entered.
    pub fault: Option<String>,
    /// Whether the cursor has moved, and should be brought into view.
    pub has_moved: bool,
    /// Keys that wait until the edit before them has been made.
    waiting: VecDeque<Event>,
}

impl Cursor {
    /// Keeps the cursor within the grids.
    pub fn settle(&mut self, parts: &[Part]) {
        self.part = self.part.min(parts.len() - 1);
        let grid = &parts[self.part].grid;
        self.cell = (self.cell.0.min(grid.columns.saturating_sub(1)), self.cell.1.min(grid.rows.saturating_sub(1)));
    }

    pub fn place(&mut self, part: usize, cell: Cell) {
        (self.part, self.cell, self.fault) = (part, cell, None);
        self.typed.clear();
    }

    /// Takes the frame's keys, up to the first that fills a cell. Returns that grid, cell and content.
    pub fn read(
        &mut self,
        ui: &Ui,
        system: &System,
        parts: &[Part],
        brush: Option<Content>,
    ) -> Option<(usize, Cell, Content)> {
        let is_ours = |event: &mut Event| match event {
            Event::Text(_) => true,
            Event::Key { key, pressed: true, modifiers, .. } => {
                !modifiers.command && !modifiers.alt && *key != Key::Tab
            }
            _ => false,
        };
        ui.input_mut(|input| self.waiting.extend(input.events.extract_if(.., is_ours)));
        while let Some(event) = self.waiting.pop_front() {
            ui.request_repaint();
            if !ui.input(|input| input.key_pressed(Key::Tab)) {
                ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
            }
            let (part, cell, output) = (self.part, self.cell, &system.outputs[parts[self.part].layout.output]);
            let content = match event {
                Event::Text(text) if text == " " && self.typed.is_empty() => brush,
                Event::Text(text) if text == " " => self.enter(system, output, Key::Enter, parts),
                Event::Key { key: Key::Backspace, .. } if self.typed.is_empty() => Some(Content::Empty),
                Event::Key { key, .. } if !matches!(key, Key::Backspace | Key::Escape) => {
                    self.enter(system, output, key, parts)
                }
                edit => {
                    match edit {
                        Event::Text(text) => self.typed += &text,
                        Event::Key { key: Key::Backspace, .. } => drop(self.typed.pop()),
                        _ => self.typed.clear(),
                    }
                    (self.fault, self.has_moved) = (None, true);
                    None
                }
            };
            if let Some(content) = content {
                return Some((part, cell, content));
            }
        }
        None
    }

    /// Moves the cursor as a key says, and returns what had been typed. Text that means nothing stops the move.
    fn enter(&mut self, system: &System, output: &Variable, key: Key, parts: &[Part]) -> Option<Content> {
        let (grid, (column, row)) = (&parts[self.part].grid, self.cell);
        let (last_column, last_row) = (grid.columns.saturating_sub(1), grid.rows.saturating_sub(1));
        let (next, previous) = (self.part + 1, self.part.checked_sub(1));
        let (part, cell) = match key {
            Key::ArrowLeft if column == 0 => previous.map_or((self.part, self.cell), |part| (part, (last_column, row))),
            Key::ArrowLeft => (self.part, (column - 1, row)),
            Key::ArrowRight if column == last_column && next < parts.len() => (next, (0, row)),
            Key::Enter if self.cell == (last_column, last_row) => (next % parts.len(), (0, 0)),
            Key::Enter if column == last_column => (self.part, (0, row + 1)),
            Key::ArrowRight | Key::Enter => (self.part, (last_column.min(column + 1), row)),
            Key::ArrowUp => (self.part, (column, row.saturating_sub(1))),
            Key::ArrowDown => (self.part, (column, last_row.min(row + 1))),
            Key::Home => (self.part, (0, row)),
            Key::End => (self.part, (last_column, row)),
            Key::PageUp => (previous.unwrap_or(0), self.cell),
            Key::PageDown => (next.min(parts.len() - 1), self.cell),
            _ => return None,
        };
        let typed = self.completion(output).unwrap_or(&self.typed);
        let content = (!typed.is_empty()).then(|| Content::read(system, output, typed)).transpose();
        match content {
            Ok(content) => {
                self.place(part, cell);
                self.has_moved = true;
                content
            }
            Err(fault) => {
                self.fault = Some(fault);
                self.waiting.clear();
                None
            }
        }
    }

    /// The name of the set that the typed text spells, or is the start of.
    pub fn completion<'a>(&self, output: &'a Variable) -> Option<&'a String> {
        let start = Some(name::fold(&self.typed)).filter(|start| !start.is_empty())?;
        let starting = || {
            output
                .sets
                .iter()
                .position(|set| [&set.name, set.title()].iter().any(|it| name::fold(it).starts_with(&start)))
        };
        Some(&output.sets[output.find_set(&self.typed).or_else(starting)?].name)
    }
}

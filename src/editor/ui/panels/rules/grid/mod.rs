//! The rule grid: its brushes, its patterns, and the rules that it cannot show.

mod cells;
mod keys;
mod view;
mod visits;

use std::rc::Rc;
use std::sync::Arc;

use egui::{Button, EventFilter, Margin, Rect, Role, ScrollArea, Sense, Ui, vec2};
use fuzzyforge::internal::analysis::grid::{Cell, Grid, Layout, Slice};
use fuzzyforge::internal::model::{Choice, Place, Side, System, SystemType, name};

use crate::editor::authoring::painting;
use crate::editor::authoring::painting::{Content, Diagonal, Mirror};
use crate::editor::session::document::{Document, DocumentId, Version};
use crate::editor::ui::action::UiAction;
use crate::editor::ui::command::Command;
use crate::editor::ui::panels::Scene;
use crate::editor::ui::theme::{self, colors};
use crate::editor::ui::tracking::Tracker;
use crate::editor::ui::view::{RulesView, ViewRequest};
use crate::editor::ui::widgets::rule_text::{self, Naming};
use crate::editor::ui::widgets::{Named, dropdown, layout, swatch_button};
use view::View;

/// The most rules in each list of those that the grid cannot show. More are better read in the list view.
const MAX_LISTED: usize = 60;

#[derive(Default)]
pub struct State {
    /// The view, and the state of the document that its indices and the brush's refer to.
    view: Option<(DocumentId, Arc<System>, View)>,
    /// The grids, and what they were read from.
    read: Option<(Rc<[Part]>, Version, View)>,
    brush: Brush,
    cursor: keys::Cursor,
}

/// One of the grids on show.
struct Part {
    layout: Layout,
    grid: Grid,
}

/// What a click on a cell does.
#[derive(Clone, Copy, Default, PartialEq)]
enum Brush {
    /// A click only moves the cursor.
    #[default]
    Select,
    /// A click makes the cell conclude the output's set at this index.
    Set(usize),
    Erase,
}

impl Brush {
    fn content(self) -> Option<Content> {
        match self {
            Self::Select => None,
            Self::Set(index) => Some(Content::Set(index)),
            Self::Erase => Some(Content::Empty),
        }
    }
}

impl State {
    /// The view for the system as it is now. It and the brush stay with the variables and sets
    /// that the user chose, wherever edits have moved those.
    fn current_view(&mut self, document: &Document) -> Option<View> {
        let now = document.system();
        let Some((_, before, view)) = self.view.take().filter(|(id, ..)| *id == document.id) else {
            // A stray click must not repaint a finished table.
            (self.brush, self.cursor) =
                (if now.rules.is_empty() { Brush::Set(0) } else { Brush::Select }, Default::default());
            return View::best(document, 0);
        };
        let tracker = Tracker { before: &before, now };
        if let Brush::Set(index) = self.brush {
            self.brush = Brush::Set(tracker.set(Side::Output.at(view.layout.output).set(index)).unwrap_or(0));
        }
        // A new input may belong on an axis, so the view is then chosen afresh.
        let tracked = view.tracked(tracker).filter(|_| now.inputs.len() <= before.inputs.len());
        tracked.or_else(|| View::best(document, tracker.index(Side::Output, view.layout.output).unwrap_or(0)))
    }

    fn parts(&mut self, document: &Document, view: &View) -> Rc<[Part]> {
        self.read.take_if(|(_, version, read)| *version != document.version() || read != view);
        let part = |layout| Part { grid: Grid::of(document.system(), document.engine().rules(), &layout), layout };
        let read =
            || (view.layouts(document.system()).into_iter().map(part).collect(), document.version(), view.clone());
        self.read.get_or_insert_with(read).0.clone()
    }
}

pub fn show(ui: &mut Ui, state: &mut State, scene: &mut Scene<'_>) {
    let (document, system) = (scene.document, scene.document.system());
    let Some(mut view) = state.current_view(document) else {
        let switched = layout::padded(colors(ui).canvas).show(ui, |ui| super::view_switch(ui, RulesView::Grid)).inner;
        switched.into_iter().for_each(|action| scene.out.push(action));
        return layout::empty(ui, "Nothing to lay out", "The grid needs an input with sets, and an output.", |_| {});
    };
    let (parts, shown) = (state.parts(document, &view), view.clone());
    let sets = &system.outputs[shown.layout.output].sets;
    state.cursor.settle(&parts);
    if matches!(state.brush, Brush::Set(set) if set >= sets.len()) {
        state.brush = Brush::Select;
    }

    let part = &parts[state.cursor.part];
    let frame = layout::padded(colors(ui).canvas);
    egui::Panel::top("grid tools").frame(frame.inner_margin(Margin { bottom: 6, ..frame.inner_margin })).show(
        ui,
        |ui| {
            let mut switched = None;
            layout::sides(
                ui,
                |ui| switched = super::view_switch(ui, RulesView::Grid),
                |ui| fill_menu(ui, scene, part, state.brush),
            );
            switched.into_iter().for_each(|action| scene.out.push(action));
            brushes(ui, &mut state.brush, system, shown.layout.output);
        },
    );
    layout::inspector(ui, |ui| {
        view.form(ui, document);
        others(ui, scene, &parts, &mut view);
    });
    egui::CentralPanel::default().frame(frame.inner_margin(Margin { top: 4, ..frame.inner_margin })).show(ui, |ui| {
        if scene.requests.contains(&ViewRequest::EraseCell) {
            state.cursor.place(state.cursor.part, state.cursor.cell);
        }
        scene.requests.iter().for_each(|request| answer(ui, request, part, state.cursor.cell, scene));

        let whole = ui.available_rect_before_wrap();
        let has_advice = whole.height() > 220.0 || state.cursor.fault.is_some();
        let rect = whole.with_max_y(whole.bottom() - if has_advice { 18.0 } else { 0.0 });
        if takes_keys(ui, rect, scene)
            && let Some((part, cell, content)) = state.cursor.read(ui, system, &parts, state.brush.content())
        {
            parts[part].assign(scene, "Fill a cell", &[(cell, content)]);
        }
        if has_advice {
            advice(ui, whole, &state.cursor, system, shown.layout.output);
        }
        grids(&mut layout::child(ui, rect.expand(2.0), "grids"), state, &parts, shown.split, scene);
    });
    if let Brush::Set(set) = state.brush
        && view.layout.output != shown.layout.output
    {
        state.brush = Brush::Set(system.outputs[view.layout.output].find_set(&sets[set].name).unwrap_or(0));
    }
    if view != shown {
        ui.request_repaint();
    }
    state.view = Some((document.id, system.clone(), view));
}

impl Part {
    fn assign(&self, scene: &mut Scene<'_>, step: &str, cells: &[(Cell, Content)]) {
        painting::assign(&self.grid, scene.document.system(), &self.layout, cells)
            .into_iter()
            .for_each(|edit| scene.out.edit(step, edit));
    }
}

/// Whether the grid has the keys, as it does while nothing else has. The whole grid is one stop for Tab.
fn takes_keys(ui: &Ui, rect: Rect, scene: &Scene<'_>) -> bool {
    let stop =
        ui.interact(rect, ui.scope_id().with("keys"), Sense::focusable_noninteractive()).named(Role::Grid, "Rule grid");
    let filter = EventFilter { horizontal_arrows: true, vertical_arrows: true, ..Default::default() };
    ui.memory_mut(|memory| memory.set_focus_lock_filter(stop.id, filter));
    scene.has_keyboard && ui.memory(|memory| memory.focused().is_none_or(|focused| focused == stop.id))
}

/// Does what a command has asked of the grid that the cursor is in.
fn answer(ui: &Ui, request: &ViewRequest, part: &Part, cursor: Cell, scene: &mut Scene<'_>) {
    let (system, Part { layout, grid }) = (scene.document.system(), part);
    let output = &system.outputs[layout.output];
    match request {
        ViewRequest::Fill(direction) => {
            part.assign(scene, "Fill the grid diagonally", &painting::diagonal(grid, output, *direction))
        }
        ViewRequest::Mirror(mirror) => match &painting::mirrored(grid, output, *mirror)[..] {
            [] => scene
                .out
                .push(UiAction::Toast("Mirroring fills empty cells, and none has a filled one opposite".into())),
            cells => part.assign(scene, "Mirror the grid", cells),
        },
        ViewRequest::EraseCell => part.assign(scene, "Erase a cell", &[(cursor, Content::Empty)]),
        ViewRequest::CopyGrid => {
            ui.copy_text(grid.table(system, layout).iter().map(|row| row.join("\t") + "\n").collect());
            scene.out.push(UiAction::Toast("Copied the grid as a table".into()));
        }
        ViewRequest::PasteTable(text) => match painting::read_table(grid, system, layout, text, cursor) {
            Ok(cells) => part.assign(scene, "Paste a table", &cells),
            Err(message) => scene.out.push(UiAction::Fail { title: "That table does not fit the grid", message }),
        },
        _ => {}
    }
}

fn fill_menu(ui: &mut Ui, scene: &mut Scene<'_>, part: &Part, brush: Brush) {
    let (system, grid) = (scene.document.system(), &part.grid);
    dropdown(ui, "Fill", "Fill", None, |ui| {
        let set = if let Brush::Set(set) = brush { Some(set) } else { None };
        let caption = format!("Fill {}", name::count(grid.empty_count(), "empty cell"));
        let button = ui.add_enabled(set.is_some() && grid.empty_count() > 0, Button::new(&caption));
        let disabled_reason =
            if grid.empty_count() > 0 { "Choose a set to fill with" } else { "Every cell has a rule" };
        let set = set
            .filter(|_| button.on_hover_text("With the chosen set").on_disabled_hover_text(disabled_reason).clicked());
        set.and_then(|set| painting::fill(grid, system, &part.layout, set))
            .into_iter()
            .for_each(|edit| scene.out.edit(&caption, edit));
        if ui.button("Erase every cell").clicked() {
            part.assign(
                scene,
                "Erase the grid",
                &grid.all_cells().map(|cell| (cell, Content::Empty)).collect::<Vec<_>>(),
            );
        }
        layout::menu_heading(ui, "Every cell, diagonally");
        for &direction in Diagonal::ALL.iter().filter(|it| ui.button(it.caption()).on_hover_text(it.help()).clicked()) {
            scene.out.request(ViewRequest::Fill(direction));
        }
        layout::menu_heading(ui, "Empty cells, by mirroring");
        for &mirror in Mirror::ALL.iter().filter(|it| ui.button(it.caption()).on_hover_text(it.help()).clicked()) {
            scene.out.request(ViewRequest::Mirror(mirror));
        }
        layout::menu_heading(ui, "With a spreadsheet");
        scene.menu_item(ui, Command::Copy, "Copy the table");
        scene.menu_item(ui, Command::Paste, "Paste a table");
    });
}

fn brushes(ui: &mut Ui, brush: &mut Brush, system: &System, output: usize) {
    layout::chips(ui, "brushes", |ui| {
        ui.spacing_mut().button_padding.x = 6.0;
        ui.selectable_value(brush, Brush::Select, "Select").on_hover_text("Click a cell, and type into it");
        let sets = system.outputs[output].sets.iter().enumerate();
        let painters = sets.map(|(index, set)| {
            (Brush::Set(index), cells::caption(set), Some(colors(ui).set(&system.outputs[output], index)))
        });
        for (each, name, color) in painters.chain([(Brush::Erase, "Erase".into(), None)]).collect::<Vec<_>>() {
            if swatch_button(ui, &name, color, *brush == each).accessible_name(format!("Paint with {name}")).clicked() {
                *brush = each;
            }
        }
    });
}

/// A line below the grid on how to type into it, or on why that failed.
fn advice(ui: &Ui, rect: Rect, cursor: &keys::Cursor, system: &System, output: usize) {
    let takes_numbers = SystemType::of_output(system, &system.outputs[output]) == Some(SystemType::TakagiSugeno);
    let (words, color) = match &cursor.fault {
        Some(fault) => (layout::sentence(fault), colors(ui).error),
        None => (
            format!("Arrows move. Type a set{}, then Enter", if takes_numbers { " or a number" } else { "" }),
            colors(ui).weak,
        ),
    };
    let rect = layout::text_in(ui.painter(), rect, egui::Align2::LEFT_BOTTOM, &words, theme::SMALL, color);
    ui.interact(rect, ui.scope_id().with("advice"), Sense::hover()).named(Role::Label, &words);
}

/// The grids side by side, in as many columns as gives the largest cells.
fn grids(ui: &mut Ui, state: &mut State, parts: &[Part], split: Option<usize>, scene: &mut Scene<'_>) {
    let (room, count) = (ui.available_size() - vec2(4.0, 4.0), parts.len());
    let least = cells::least_size(ui, scene.document.system(), &parts[0]);
    let size = |columns: usize| vec2(room.x / columns as f32, room.y / count.div_ceil(columns) as f32);
    let fit = |columns: &usize| (size(*columns) / least).min_elem();
    let fitting = (1..=count).filter(|&columns| columns == 1 || size(columns).x >= least.x);
    let columns = fitting.max_by(|a, b| fit(a).total_cmp(&fit(b))).unwrap_or(1);
    let size = vec2(size(columns).x, size(columns).y.max(least.y.min(room.y)));
    ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
        let (_, whole) = ui.allocate_space(size * vec2(columns as f32, count.div_ceil(columns) as f32));
        for (index, part) in parts.iter().enumerate() {
            let corner = whole.min + vec2(2.0, 2.0) + size * vec2((index % columns) as f32, (index / columns) as f32);
            let rect = Rect::from_min_size(corner, size - if count > 1 { vec2(10.0, 8.0) } else { vec2(0.0, 0.0) });
            if index == state.cursor.part && state.cursor.has_moved {
                ui.scroll_to_rect(rect, None);
            }
            let ui = &mut ui.new_child(egui::UiBuilder::new().id_salt(index).max_rect(rect));
            cells::Cells { part, index, split, brush: state.brush, cursor: &mut state.cursor }.show(ui, scene);
        }
    });
}

fn others(ui: &mut Ui, scene: &mut Scene<'_>, parts: &[Part], view: &mut View) {
    let (system, grid) = (scene.document.system(), &parts[0].grid);
    let shown: Vec<Slice> = parts.iter().map(|part| Slice::of(&part.layout.fixed)).collect();
    let elsewhere: Vec<_> = grid.elsewhere.iter().filter(|(_, slice)| !shown.contains(slice)).collect();
    let heading = |ui: &mut Ui, count: usize, words: &str| {
        if count > 0 {
            layout::menu_heading(ui, &format!("{} {words}", name::count(count, "rule")));
        }
    };
    heading(ui, grid.beside.len(), "that no cell can hold");
    for &index in grid.beside.iter().take(MAX_LISTED) {
        if listed(ui, system, index).clicked() {
            scene.out.reveal(Place::Rule(index, None));
        }
    }
    heading(ui, elsewhere.len(), "in other slices of the grid");
    for (index, slice) in elsewhere.iter().take(MAX_LISTED) {
        if listed(ui, system, *index).clicked() {
            view.layout.fixed = slice.fixed();
            view.split = view.split.filter(|&split| view.layout.fixed[split].is_some());
        }
    }
    if grid.beside.len().max(elsewhere.len()) > MAX_LISTED {
        layout::hint(ui, "The list view has them all");
    }
}

fn listed(ui: &mut Ui, system: &System, index: usize) -> egui::Response {
    let (colors, rule) = (colors(ui), &system.rules[index]);
    let mut job = if rule.errors().is_empty() {
        rule_text::brief(rule, system, Naming::All, None, theme::SMALL, colors)
    } else {
        rule_text::full(rule, system, &[], colors)
    };
    job.wrap.max_width = ui.available_width() - 8.0;
    let galley = ui.painter().layout_job(job);
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), galley.size().y + 4.0), egui::Sense::click());
    layout::highlight(ui, rect, &response, false);
    let mut painter = ui.painter().clone();
    painter.multiply_opacity(if rule.enabled { 1.0 } else { 0.45 });
    painter.galley(rect.min + vec2(4.0, 2.0), galley, colors.text);
    let text = format!("Rule {}: {}", index + 1, rule.text());
    response.named(egui::Role::Link, &text).on_hover_text(text)
}

//! The rule grid: its layout, its brushes, and the rules that it cannot show.

use std::sync::Arc;

use egui::{Button, RichText, Ui, vec2};

use super::cells;
use crate::analysis::grid::{Grid, Layout};
use crate::app::panels::Scene;
use crate::app::theme::{self, colors};
use crate::app::tracking::Tracker;
use crate::app::widgets::{Named, dropdown, layout, rule_text, swatch_button};
use crate::model::{Place, Side, System, name};
use crate::session::document::{Document, DocumentId, Version};

/// A longer list of rules is better read in the list view.
const MAX_LISTED: usize = 60;

#[derive(Default)]
pub struct State {
    /// The layout, and the state of the document that its indices and the brush's refer to.
    layout: Option<(DocumentId, Arc<System>, Layout)>,
    /// The grid, and what it was read from.
    read: Option<(Arc<Grid>, Version, Layout)>,
    brush: Brush,
}

/// What a click on a cell does.
#[derive(Clone, Copy, PartialEq)]
pub enum Brush {
    /// Concludes the output's set at this index.
    Set(usize),
    Erase,
}

impl Default for Brush {
    fn default() -> Self {
        Self::Set(0)
    }
}

impl Brush {
    /// The set that it concludes.
    pub fn set(self) -> Option<usize> {
        match self {
            Self::Set(index) => Some(index),
            Self::Erase => None,
        }
    }
}

impl State {
    /// The layout for the system as it is now. It and the brush stay with the variables and sets
    /// that the user chose, wherever edits have moved those.
    fn current_layout(&mut self, document: &Document) -> Option<Layout> {
        let now = document.system();
        let best = |output| Layout::best(now, document.engine().rules(), output);
        let Some((_, before, layout)) = self.layout.take().filter(|(id, ..)| *id == document.id) else {
            self.brush = Brush::default();
            return best(0);
        };
        let tracker = Tracker { before: &before, now };
        if let Brush::Set(index) = self.brush {
            self.brush = tracker.set(Side::Output.at(layout.output).set(index)).map_or(Brush::default(), Brush::Set);
        }
        let Some(output) = tracker.index(Side::Output, layout.output) else { return best(0) };
        let tracked = || {
            let mut fixed = vec![None; now.inputs.len()];
            for (input, set) in layout.fixed.iter().enumerate().filter_map(|(input, set)| Some((input, (*set)?))) {
                if let Some(moved) = tracker.index(Side::Input, input) {
                    fixed[moved] = tracker.set(Side::Input.at(input).set(set));
                }
            }
            let down = layout.down.and_then(|down| tracker.index(Side::Input, down));
            Some(Layout { output, across: tracker.index(Side::Input, layout.across)?, down, fixed })
        };
        // A new input may belong on an axis, so the layout is then chosen afresh.
        tracked().filter(|layout| now.inputs.len() <= before.inputs.len() && layout.fits(now)).or_else(|| best(output))
    }
}

/// `switch` draws the buttons that choose between the list and the grid.
pub fn show(ui: &mut Ui, state: &mut State, scene: &mut Scene<'_>, switch: impl FnOnce(&mut Ui)) {
    let (document, system) = (scene.document, scene.document.system());
    let Some(mut layout) = state.current_layout(document) else {
        layout::padded(colors(ui).canvas).show(ui, |ui| ui.horizontal(switch));
        return layout::empty(ui, "Nothing to lay out", "The grid needs an input with sets, and an output.", |_| {});
    };
    let is_current = |(_, version, read): &(_, Version, Layout)| *version == document.version() && *read == layout;
    let read = state.read.take().filter(is_current);
    let read = read.unwrap_or_else(|| {
        (Arc::new(Grid::of(system, document.engine().rules(), &layout)), document.version(), layout.clone())
    });
    let (grid, shown) = (state.read.insert(read).0.clone(), layout.clone());

    layout::inspector(ui, |ui| {
        choices(ui, scene, &mut layout);
        others(ui, scene, &grid, &mut layout);
    });
    egui::CentralPanel::default().frame(layout::padded(colors(ui).canvas)).show(ui, |ui| {
        let sets = &system.outputs[shown.output].sets;
        let brush = Some(state.brush).filter(|brush| brush.set().is_none_or(|set| set < sets.len()));
        layout::sides(ui, switch, |ui| fill_button(ui, scene, &grid, &shown, brush.and_then(Brush::set)));
        layout::chips(ui, "brushes", |ui| {
            let painters = sets.iter().enumerate().map(|(index, set)| (Brush::Set(index), set.name.as_str()));
            for (each, name) in painters.chain([(Brush::Erase, "Erase")]) {
                let color = each.set().map(|index| colors(ui).set(index));
                let button = swatch_button(ui, name, color, state.brush == each);
                if button.accessible_name(format!("Paint with {name}")).clicked() {
                    state.brush = each;
                }
            }
        });
        cells::show(ui, scene, &grid, &shown, brush);
    });
    if let Some(set) = state.brush.set().filter(|_| layout.output != shown.output) {
        let chosen = system.outputs[shown.output].sets.get(set);
        let namesake = chosen.and_then(|set| system.outputs[layout.output].find_set(&set.name));
        state.brush = namesake.map_or(Brush::default(), Brush::Set);
    }
    state.layout = Some((document.id, system.clone(), layout));
}

fn fill_button(ui: &mut Ui, scene: &mut Scene<'_>, grid: &Grid, layout: &Layout, brush: Option<usize>) {
    let (system, empty) = (scene.document.system(), name::count(grid.empty_count(), "empty cell"));
    let caption = if grid.empty_count() == 0 { "No empty cells".into() } else { format!("Fill {empty}") };
    let button = ui.add_enabled(brush.is_some() && grid.empty_count() > 0, Button::new(caption));
    let button = button.on_hover_text("Adds a rule for each, which concludes the chosen set");
    let disabled_reason = if brush.is_none() { "Choose a set to fill with" } else { "Every cell has a rule" };
    let brush = brush.filter(|_| button.on_disabled_hover_text(disabled_reason).clicked());
    if let Some(edit) = brush.and_then(|set| grid.fill(system, layout, set)) {
        scene.out.edit(format!("Fill {empty}"), edit);
    }
}

fn choices(ui: &mut Ui, scene: &Scene<'_>, layout: &mut Layout) {
    let system = scene.document.system();
    let pick = |ui: &mut Ui, caption: &str, current: Option<usize>, names: Vec<&str>, none: Option<&str>| {
        let mut picked = current;
        let needed = ui.painter().layout_no_wrap(caption.into(), theme::BODY, colors(ui).weak).size().x;
        layout::wide_row(ui, caption, (needed + 1.0).clamp(54.0, 100.0), |ui| {
            dropdown(
                ui,
                caption,
                current.map_or(none.unwrap_or_default(), |index| names[index]),
                Some(ui.available_width()),
                |ui| {
                    if let Some(none) = none {
                        drop(ui.selectable_value(&mut picked, None, none));
                    }
                    names
                        .iter()
                        .enumerate()
                        .for_each(|(index, name)| drop(ui.selectable_value(&mut picked, Some(index), *name)));
                },
            );
        });
        picked
    };
    let names = |side| system.names(side).collect::<Vec<&str>>();
    let output = pick(ui, "Output", Some(layout.output), names(Side::Output), None).unwrap_or(0);
    let across = pick(ui, "Columns", Some(layout.across), names(Side::Input), None).unwrap_or(0);
    let down = pick(ui, "Rows", layout.down, names(Side::Input), Some("None"));
    // Choosing the other axis's input swaps the two.
    (layout.across, layout.down) = match down {
        Some(down) if down == across => (layout.down.unwrap_or(across), layout.down.map(|_| layout.across)),
        _ => (across, down),
    };
    for (index, input) in system.inputs.iter().enumerate() {
        let sets = input.sets.iter().map(|set| set.name.as_str()).collect();
        let is_axis = index == layout.across || Some(index) == layout.down;
        layout.fixed[index] =
            if is_axis { None } else { pick(ui, &input.name, layout.fixed[index], sets, Some("Not tested")) };
    }
    if output != layout.output {
        *layout = Layout::best(system, scene.document.engine().rules(), output).unwrap_or(layout.clone());
    }
}

fn others(ui: &mut Ui, scene: &mut Scene<'_>, grid: &Grid, layout: &mut Layout) {
    let system = scene.document.system();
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
    heading(ui, grid.elsewhere.len(), "for other sets of the rest");
    for (index, fixed) in grid.elsewhere.iter().take(MAX_LISTED) {
        if listed(ui, system, *index).clicked() {
            layout.fixed.clone_from(fixed);
        }
    }
    if grid.beside.len().max(grid.elsewhere.len()) > MAX_LISTED {
        ui.label(RichText::new("The list view has them all").small().weak());
    }
}

fn listed(ui: &mut Ui, system: &System, index: usize) -> egui::Response {
    let (colors, rule) = (colors(ui), &system.rules[index]);
    let mut job = if rule.errors().is_empty() {
        rule_text::brief(rule, system, true, None, theme::SMALL, colors)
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

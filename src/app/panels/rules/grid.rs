//! The rule grid: its layout, its brushes, and the rules that it cannot show.

use std::sync::Arc;

use egui::{Button, RichText, Ui, vec2};

use super::cells;
use crate::analysis::grid::{Grid, Layout};
use crate::app::document::DocumentId;
use crate::app::panels::Scene;
use crate::app::theme::{self, colors};
use crate::app::widgets::{Named, dropdown, layout, rule_text, swatch_button};
use crate::engine::Engine;
use crate::model::{Place, System, name};

/// A longer list of rules is better read in the list view.
const MAX_LISTED: usize = 60;

#[derive(Default)]
pub struct State {
    layout: Option<(DocumentId, Layout)>,
    /// The grid, and what it was read from.
    read: Option<(Arc<Grid>, Arc<Engine>, Layout)>,
    /// The index of the set to paint with, or one past the last for the eraser.
    brush: usize,
}

/// `switch` draws the buttons that choose between the list and the grid.
pub fn show(ui: &mut Ui, state: &mut State, scene: &mut Scene<'_>, switch: impl FnOnce(&mut Ui)) {
    let (document, system) = (scene.document, scene.document.system());
    let kept = state.layout.take().filter(|(id, layout)| *id == document.id && layout.fits(system));
    let Some(mut layout) =
        kept.map(|(_, layout)| layout).or_else(|| Layout::best(system, document.engine().rules(), 0))
    else {
        layout::padded(colors(ui).canvas).show(ui, |ui| ui.horizontal(switch));
        return layout::empty(ui, "Nothing to lay out", "The grid needs an input with sets, and an output.", |_| {});
    };
    let is_current =
        |(_, engine, read): &(_, Arc<Engine>, Layout)| Arc::ptr_eq(engine, document.engine()) && *read == layout;
    let read = state.read.take().filter(is_current);
    let read = read.unwrap_or_else(|| {
        (Arc::new(Grid::of(system, document.engine().rules(), &layout)), document.engine().clone(), layout.clone())
    });
    let (grid, shown) = (state.read.insert(read).0.clone(), layout.clone());

    layout::inspector(ui, |ui| {
        choices(ui, scene, &mut layout);
        others(ui, scene, &grid, &mut layout);
    });
    egui::CentralPanel::default().frame(layout::padded(colors(ui).canvas)).show(ui, |ui| {
        let sets = &system.outputs[shown.output].sets;
        state.brush = state.brush.min(sets.len());
        let brush = Some(state.brush).filter(|&brush| brush < sets.len());
        layout::sides(ui, switch, |ui| fill_button(ui, scene, &grid, &shown, brush));
        layout::chips(ui, "brushes", |ui| {
            for (index, name) in sets.iter().map(|set| set.name.as_str()).chain(["Erase"]).enumerate() {
                let color = (index < sets.len()).then(|| colors(ui).set(index));
                if swatch_button(ui, name, color, state.brush == index)
                    .accessible_name(format!("Paint with {name}"))
                    .clicked()
                {
                    state.brush = index;
                }
            }
        });
        cells::show(ui, scene, &grid, &shown, brush);
    });
    state.layout = Some((document.id, layout));
}

fn fill_button(ui: &mut Ui, scene: &mut Scene<'_>, grid: &Grid, layout: &Layout, brush: Option<usize>) {
    let (system, empty) = (scene.document.system(), name::count(grid.empty_count(), "empty cell"));
    let caption = if grid.empty_count() == 0 { "No empty cells".into() } else { format!("Fill {empty}") };
    let button = ui.add_enabled(brush.is_some() && grid.empty_count() > 0, Button::new(caption));
    let button = button.on_hover_text("Adds a rule for each, which concludes the chosen set");
    let hindrance = if brush.is_none() { "Choose a set to fill with" } else { "Every cell has a rule" };
    let brush = brush.filter(|_| button.on_disabled_hover_text(hindrance).clicked());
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
    let output = pick(ui, "Output", Some(layout.output), names(crate::model::Side::Output), None).unwrap_or(0);
    let across = pick(ui, "Columns", Some(layout.across), names(crate::model::Side::Input), None).unwrap_or(0);
    let down = pick(ui, "Rows", layout.down, names(crate::model::Side::Input), Some("None"));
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

//! The Sets tab: one variable's sets on a large plot, to be dragged into shape.

mod color;
mod conclusions;
mod drag;
mod inspector;
mod lower;
mod parameters;
pub mod plot;
mod shape;
mod snap;
pub mod table;
pub mod values;

use egui::{Button, CentralPanel, Response, RichText, Ui};
use fuzzyforge::internal::model::{Choice, Place, Range, SetId, Side, System, SystemType, Variable, VariableId};

use super::Scene;
use crate::editor::session::document::DocumentId;
use crate::editor::ui::command::Command;
use crate::editor::ui::problems;
use crate::editor::ui::theme::colors;
use crate::editor::ui::widgets::{Icon, dropdown, icon_button, layout, primary_button, segments, swatch_button};

#[derive(Default)]
pub struct State {
    /// The stretch of the axis on show, once the user has zoomed or panned.
    zoom: Option<Range>,
    /// The document, name and range of the variable that `zoom` is for.
    zoomed_variable: Option<(DocumentId, String, Range)>,
    drag: Option<drag::Drag>,
    /// How the sets' numbers are shown, once the user has chosen.
    layout: Option<Layout>,
}

/// Where the numbers of the sets are.
#[derive(Clone, Copy, PartialEq)]
enum Layout {
    /// All of them are in a table below the plot.
    Table,
    /// The selected set's are beside the plot.
    Details,
}

/// Draws one of the tables that go below the plot.
type Table = fn(&mut Ui, &mut Scene<'_>, VariableId, &Variable);

/// The least height that the plot keeps above a table.
const LEAST_PLOT_HEIGHT: f32 = 130.0;
/// From this height on, the tab has room for the table unasked.
const TALL: f32 = 440.0;
/// The plot is at most this many times as tall as it is wide.
const PLOT_SHAPE: f32 = 0.62;

pub fn show(ui: &mut Ui, state: &mut State, scene: &mut Scene<'_>) {
    let document = scene.document;
    let Some((id, variable)) =
        document.selection.set().and_then(|id| Some((id, document.system().variable(id.variable)?)))
    else {
        return layout::empty(ui, "No variables yet", "Sets belong to an input or an output.", |ui| {
            scene.command(ui, Command::AddInput, |ui| primary_button(ui, Command::AddInput.caption()));
        });
    };
    let shown = Some((document.id, variable.name.clone(), variable.range));
    if state.zoomed_variable != shown {
        (state.zoom, state.zoomed_variable) = (None, shown);
    }
    if variable.is_discrete() {
        return drop(CentralPanel::default().frame(layout::padded(colors(ui).canvas)).show(ui, |ui| {
            values_toolbar(ui, scene, id.variable, variable);
            values::list(
                &mut layout::child(ui, ui.available_rect_before_wrap(), "values"),
                scene,
                id.variable,
                variable,
            );
        }));
    }
    let is_weighted = id.variable.side == Side::Output
        && SystemType::of_output(document.system(), variable) == Some(SystemType::TakagiSugeno);
    let usual = if ui.available_height() >= TALL && !is_weighted { Layout::Table } else { Layout::Details };
    let chosen = state.layout.unwrap_or(usual);
    if chosen == Layout::Details && id.index < variable.sets.len() {
        layout::inspector(ui, |ui| drop(ui.push_id(id, |ui| inspector::show(ui, scene, id, variable))));
    }
    CentralPanel::default().frame(layout::padded(colors(ui).canvas)).show(ui, |ui| {
        toolbar(ui, state, chosen, scene, id.variable, variable);
        if variable.sets.is_empty() {
            let advice =
                "A set says how far each value counts as, say, Low or High. You can also paste a table of them.";
            return layout::empty(ui, &format!("{} has no sets", variable.title()), advice, |ui| {
                scene.command(ui, Command::EvenSets, |ui| primary_button(ui, "Give it even sets…"));
            });
        }
        if scene.requests.contains(&super::ViewRequest::SelectAll) {
            scene.out.select_several(Place::Set(id), (0..variable.sets.len()).collect());
        }
        let (table_height, table): (f32, Table) = match chosen {
            Layout::Table => (table::height(variable), table::show),
            Layout::Details if is_weighted => (conclusions::height(variable), conclusions::show),
            Layout::Details => {
                legend(ui, scene, id.variable, variable);
                let size = layout::landscape(ui.available_size(), PLOT_SHAPE);
                return plot::large(ui, size, state, scene, id, variable);
            }
        };
        // Where there is no room for both, the probe has the picture.
        let room = ui.available_size() - egui::vec2(0.0, layout::GAP);
        if room.y >= LEAST_PLOT_HEIGHT + 82.0 {
            let height = (room.y - table_height).max(room.y * 0.42).max(LEAST_PLOT_HEIGHT);
            plot::large(
                ui,
                layout::landscape(egui::vec2(room.x, height), PLOT_SHAPE * 0.8),
                state,
                scene,
                id,
                variable,
            );
        }
        table(&mut layout::child(ui, ui.available_rect_before_wrap(), "table"), scene, id.variable, variable);
    });
}

fn toolbar(ui: &mut Ui, state: &mut State, shown: Layout, scene: &mut Scene<'_>, id: VariableId, variable: &Variable) {
    let system = scene.document.system();
    let (mut picked, mut switched) = (None, None);
    let left = |ui: &mut Ui| {
        picked = variable_list(ui, system, id, variable);
        let range = format!("{} {}", variable.range, variable.unit);
        if ui.available_width() > 6.5 * range.chars().count() as f32 {
            layout::hint(ui, range.trim_end());
        }
    };
    let is_narrow = ui.available_width() < 470.0;
    layout::sides(ui, left, |ui| {
        switched = segments(ui, Some(shown), [(Layout::Table, "Table"), (Layout::Details, "One set")]);
        ui.add_space(4.0);
        if shown == Layout::Table {
            scene.add_button(ui, Command::AddSet);
        } else if is_narrow {
            scene.command(ui, Command::AddSet, |ui| icon_button(ui, Icon::Add, Command::AddSet.caption()));
            scene.command(ui, Command::EvenSets, |ui| icon_button(ui, Icon::Sliders, Command::EvenSets.caption()));
        } else {
            scene.add_button(ui, Command::AddSet);
            scene.command(ui, Command::EvenSets, |ui| ui.button(Command::EvenSets.caption()));
        }
        if state.zoom.is_some() && icon_button(ui, Icon::Fit, "Show the whole range").clicked() {
            state.zoom = None;
        }
    });
    state.layout = switched.or(state.layout);
    if let Some(id) = picked {
        scene.out.select(Place::Variable(id));
    }
}

/// The line above the values of a yes/no or category input.
fn values_toolbar(ui: &mut Ui, scene: &mut Scene<'_>, id: VariableId, variable: &Variable) {
    ui.horizontal(|ui| {
        variable_list(ui, scene.document.system(), id, variable)
            .into_iter()
            .for_each(|id| scene.out.select(Place::Variable(id)));
        layout::hint(ui, variable.kind.caption());
    });
    for fault in scene.document.declaration_faults().filter(|fault| fault.place == Place::Variable(id)) {
        problems::banner(ui, scene.document, fault, scene.out);
    }
    ui.add_space(4.0);
}

/// The drop-down of the variables. Returns the one that was picked.
fn variable_list(ui: &mut Ui, system: &System, id: VariableId, variable: &Variable) -> Option<VariableId> {
    let (title, mut picked) = (RichText::new(variable.title()).color(colors(ui).strong), None);
    let width = Some(ui.available_width()).filter(|&width| width < 220.0);
    dropdown(ui, "Variable", title, width, |ui| {
        for (other, each) in system.variables() {
            if ui.add(Button::selectable(other == id, each.title()).shortcut_text(other.side.noun())).clicked() {
                picked = Some(other);
            }
        }
    });
    picked
}

/// A button for each set, which is also how the keyboard chooses one.
fn legend(ui: &mut Ui, scene: &mut Scene<'_>, id: VariableId, variable: &Variable) {
    let colors = colors(ui);
    layout::chips(ui, "sets", |ui| {
        for (index, set) in variable.sets.iter().enumerate() {
            let place = Place::Set(id.set(index));
            let selected = scene.document.selection.sets().contains(&index);
            let is_sound = !scene.document.declaration_faults().any(|fault| fault.place == place);
            let response = swatch_button(ui, set.title(), is_sound.then(|| colors.set(variable, index)), selected);
            if selected && scene.requests.contains(&super::ViewRequest::ScrollToSelection) {
                response.scroll_to_me(None);
            }
            select(&response, scene, id.set(index));
        }
    });
}

/// Acts on a click on a set's name: alone it selects the set, with Ctrl it adds it or takes it
/// out, and with Shift it selects all up to it.
fn select(response: &Response, scene: &mut Scene<'_>, id: SetId) {
    let selection = &scene.document.selection;
    let is_selected = selection.sets().contains(&id.index);
    response.context_menu(|ui| scene.selection_menu(ui));
    if !(response.clicked() || (response.secondary_clicked() && !is_selected)) {
        return;
    }
    response.surrender_focus();
    let (modifiers, from) = (response.ctx.input(|input| input.modifiers), selection.set().map_or(0, |set| set.index));
    let others: Vec<usize> = match (modifiers.shift, modifiers.command) {
        (true, _) => (from.min(id.index)..=from.max(id.index)).collect(),
        (_, true) => selection.sets().iter().copied().filter(|&set| set != id.index).collect(),
        _ => Vec::new(),
    };
    let main = others.first().copied().filter(|_| modifiers.command && is_selected).unwrap_or(id.index);
    scene.out.select_several(Place::Set(id.variable.set(main)), others);
}

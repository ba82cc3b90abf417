//! The Sets tab: one variable's sets on a large plot, to be dragged into shape.

mod drag;
mod inspector;
mod lower;
mod parameters;
mod plot;
mod shape;
mod snap;
mod table;

use egui::{Button, CentralPanel, Response, RichText, Ui};
use fuzzyforge::internal::model::{Place, Range, SetId, Side, SystemType, Variable, VariableId};

use super::Scene;
use crate::editor::session::document::DocumentId;
use crate::editor::ui::command::Command;
use crate::editor::ui::theme::colors;
use crate::editor::ui::widgets::{Icon, dropdown, icon_button, layout, primary_button, swatch_button};

#[derive(Default)]
pub struct State {
    /// The stretch of the axis on show, once the user has zoomed or panned.
    zoom: Option<Range>,
    /// The document, name and range of the variable that `zoom` is for.
    zoomed_variable: Option<(DocumentId, String, Range)>,
    drag: Option<drag::Drag>,
}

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
    if let Some(set) = variable.sets.get(id.index) {
        layout::inspector(ui, |ui| drop(ui.push_id(id, |ui| inspector::show(ui, scene, id, variable, set))));
    }
    CentralPanel::default().frame(layout::padded(colors(ui).canvas)).show(ui, |ui| {
        toolbar(ui, state, scene, id.variable, variable);
        if variable.sets.is_empty() {
            let advice = "A set says how far each value counts as, say, Low or High.";
            return layout::empty(ui, &format!("{} has no sets", variable.name), advice, |ui| {
                scene.command(ui, Command::EvenSets, |ui| primary_button(ui, "Give it even sets…"));
            });
        }
        if scene.requests.contains(&super::ViewRequest::SelectAll) {
            scene.out.select_several(Place::Set(id), (0..variable.sets.len()).collect());
        }
        if id.variable.side == Side::Output
            && SystemType::of_output(document.system(), variable) == Some(SystemType::TakagiSugeno)
        {
            let whole = ui.available_rect_before_wrap();
            if whole.height() < 220.0 {
                // There is no room for both, and the probe shows the stems too.
                return table::show(ui, scene, id.variable, variable);
            }
            let height = table::height(variable).min(whole.height() - 130.0);
            let (plot, table) = layout::split_down(whole, whole.height() - height - layout::GAP);
            table::show(&mut layout::child(ui, table, "table"), scene, id.variable, variable);
            return plot::show(&mut layout::child(ui, plot, "plot"), state, scene, id, variable);
        }
        legend(ui, scene, id.variable, variable);
        plot::show(ui, state, scene, id, variable);
    });
}

fn toolbar(ui: &mut Ui, state: &mut State, scene: &mut Scene<'_>, id: VariableId, variable: &Variable) {
    let system = scene.document.system();
    let mut picked = None;
    let left = |ui: &mut Ui| {
        let shown = RichText::new(&variable.name).color(colors(ui).strong);
        dropdown(ui, "Variable", shown, Some(ui.available_width().min(150.0)), |ui| {
            for (other, each) in system.variables() {
                if ui.add(Button::selectable(other == id, &each.name).shortcut_text(other.side.noun())).clicked() {
                    picked = Some(other);
                }
            }
        });
        let unit = if variable.unit.is_empty() { String::new() } else { format!(" {}", variable.unit) };
        if ui.available_width() > 70.0 {
            layout::short_hint(ui, format!("{}{unit}", variable.range));
        }
    };
    layout::sides(ui, left, |ui| {
        scene.add_button(ui, Command::AddSet);
        scene.command(ui, Command::EvenSets, |ui| ui.button(Command::EvenSets.caption()));
        if state.zoom.is_some() && icon_button(ui, Icon::Fit, "Show the whole range").clicked() {
            state.zoom = None;
        }
    });
    if let Some(id) = picked {
        scene.out.select(Place::Variable(id));
    }
}

/// A button for each set, which is also how the keyboard chooses one.
fn legend(ui: &mut Ui, scene: &mut Scene<'_>, id: VariableId, variable: &Variable) {
    let colors = colors(ui);
    layout::chips(ui, "sets", |ui| {
        for (index, set) in variable.sets.iter().enumerate() {
            let place = Place::Set(id.set(index));
            let selected = scene.document.selection.sets().contains(&index);
            let is_sound = !scene.document.declaration_faults().any(|fault| fault.place == place);
            let response = swatch_button(ui, &set.name, is_sound.then(|| colors.set(variable, index)), selected);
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

//! The controls that choose what the surface shows and how.

use egui::Ui;
use fuzzyforge::internal::analysis::surface::Quantity;
use fuzzyforge::internal::model::Variable;
use fuzzyforge::internal::project::Chain;

use super::{Choice, Pane, State};
use crate::editor::ui::action::UiAction;
use crate::editor::ui::command::Command;
use crate::editor::ui::panels::Scene;
use crate::editor::ui::widgets::{Icon, dropdown, dropdown_width, icon_button, layout, one_of, segments};

const VIEWS: [(bool, &str); 2] = [(false, "Map"), (true, "3-D")];

/// One line for a small surface. Its drop-downs appear only where there is a choice to make.
pub fn heading(ui: &mut Ui, state: &mut State, choice: &mut Choice, scene: &mut Scene<'_>) {
    let (chain, system) = (scene.document.chain(), scene.document.system());
    let has_choice = quantities(chain).len() > 1 || system.inputs.len() > 2;
    layout::heading(ui, "Surface", |ui| {
        if has_choice {
            let button = icon_button(ui, Icon::More, "Choose what the surface shows");
            layout::flyout(&button, 420.0, |ui| drop(ui.horizontal_wrapped(|ui| axis_lists(ui, choice, scene))));
        }
        if choice.up.is_some() && !matches!(choice.quantity, Quantity::Winner(_)) {
            state.in_relief = segments(ui, Some(state.in_relief), VIEWS).unwrap_or(state.in_relief);
        }
    });
}

/// Everything that can be plotted, each with its name.
pub fn quantities(chain: &Chain) -> Vec<(Quantity, String)> {
    let winners = chain.decision_names().enumerate().map(|(index, name)| (Quantity::Winner(index), name.to_owned()));
    let outputs = chain.interface().outputs.iter().map(Variable::title).enumerate();
    let is_type_2 = |&(index, _): &(usize, &str)| chain.members()[chain.output_port(index).member].engine.is_type_2();
    let widths =
        outputs.clone().filter(is_type_2).map(|(index, name)| (Quantity::Width(index), format!("Width of {name}")));
    let outputs = outputs.map(|(index, name)| (Quantity::Output(index), name.to_owned()));
    winners.chain(outputs).chain(widths).collect()
}

/// The drop-downs for what is plotted and against what.
fn axis_lists(ui: &mut Ui, choice: &mut Choice, scene: &Scene<'_>) {
    let (quantities, system, before) = (quantities(scene.document.chain()), scene.document.system(), *choice);
    ui.spacing_mut().item_spacing.x = 4.0;
    let shown = quantities.iter().find(|(each, _)| *each == choice.quantity).map_or("", |(_, name)| name);
    let name = |input: usize| system.inputs[input].title();
    let caption = |up: Option<usize>| up.map_or("Nothing else", name);
    let [of_output, of_first, of_second] =
        [shown, name(choice.across), caption(choice.up)].map(|it| dropdown_width(ui, it).min(240.0));
    dropdown(ui, "Output to plot", shown, Some(of_output), |ui| {
        quantities.iter().for_each(|(each, name)| drop(ui.selectable_value(&mut choice.quantity, *each, name)));
    });
    layout::hint(ui, "by");
    let inputs = 0..system.inputs.len();
    choice.across = one_of(ui, "First input", choice.across, inputs.clone(), of_first, name).unwrap_or(choice.across);
    layout::hint(ui, "and");
    let others = [None].into_iter().chain(inputs.filter(|&input| input != choice.across).map(Some));
    choice.up = one_of(ui, "Second input", choice.up, others, of_second, caption).unwrap_or(choice.up);
    if choice.up == Some(choice.across) {
        choice.up = Some(before.across);
    }
}

pub fn toolbar(ui: &mut Ui, state: &mut State, choice: &mut Choice, scene: &mut Scene<'_>) {
    let system = scene.document.system();
    let is_output = !matches!(choice.quantity, Quantity::Winner(_));
    // In a short tab the plot needs the room, so the second line's switches fold into a menu.
    let is_short = ui.available_height() < 270.0;
    let has_second = choice.up.is_some();

    ui.horizontal_wrapped(|ui| {
        axis_lists(ui, choice, scene);
        if is_short && is_output {
            let button = icon_button(ui, Icon::More, "How to draw it");
            layout::flyout(&button, 270.0, |ui| drop(ui.horizontal(|ui| switches(ui, state, has_second))));
        }
    });
    if !is_short {
        let (mut is_hidden, figure) = (state.hides_rows, choice.figure(state.in_relief));
        let left = |ui: &mut Ui| {
            if is_output {
                switches(ui, state, has_second);
            }
            let hint = match state.pane {
                Pane::Tests if is_output && has_second && state.in_relief => "On the map, a drag makes a requirement",
                Pane::Tests => "Drag a region to make a requirement",
                _ if system.inputs.len() > 2 => "The other inputs are where the probe has them",
                _ => "Click or drag to probe",
            };
            layout::short_hint(ui, hint);
        };
        layout::sides(ui, left, |ui| {
            if icon_button(ui, Icon::Export, Command::ExportFigure.caption()).clicked() {
                scene.out.push(UiAction::ExportFigure(figure));
            }
            if scene.document.results().is_some_and(|results| results.are_of_fuzzy_part()) {
                let toggle =
                    ui.selectable_label(!is_hidden, "Rows").on_hover_text("Draw the table's rows over the plot");
                is_hidden ^= toggle.clicked();
            }
        });
        state.hides_rows = is_hidden;
    }
}

fn switches(ui: &mut Ui, state: &mut State, has_second_input: bool) {
    let views = |ui: &mut Ui| segments(ui, has_second_input.then_some(state.in_relief), VIEWS);
    let shown = ui.add_enabled_ui(has_second_input, views);
    state.in_relief = shown.inner.unwrap_or(state.in_relief);
    shown.response.on_disabled_hover_text("Choose a second input");
}

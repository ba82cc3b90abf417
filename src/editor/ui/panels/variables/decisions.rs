//! The decisions: which outputs compete, under what name, and how the winner is kept to.

use egui::{Button, Checkbox, Frame, Ui, vec2};
use fuzzyforge::internal::model::{Code, Decision, Edit, Side, Variable, name};

use crate::editor::authoring::naming::TypedName;
use crate::editor::ui::command::Command;
use crate::editor::ui::panels::Scene;
use crate::editor::ui::problems;
use crate::editor::ui::theme::{RADIUS, ROW, colors};
use crate::editor::ui::view::ViewRequest;
use crate::editor::ui::widgets::{Icon, icon_button, layout, name_field, swatch_button};

/// Why an action cannot leave its decision, which would lose what was typed for it.
const CLEAR_FIRST: &str = "To take it out, first clear its veto and its cooldown";

pub fn show(ui: &mut Ui, scene: &mut Scene<'_>) {
    let (document, system) = (scene.document, scene.document.system());
    if system.outputs.len() < 2 && system.decisions.is_empty() {
        return;
    }
    layout::heading(ui, "Decisions", |ui| scene.add_button(ui, Command::AddDecision));
    if system.decisions.is_empty() {
        layout::hint(ui, "A decision picks the highest of several outputs, such as a game's actions.");
    }
    for (index, decision) in system.decisions.iter().enumerate() {
        let frame =
            Frame::NONE.fill(colors(ui).card).stroke(colors(ui).outline()).corner_radius(RADIUS).inner_margin(6);
        frame.show(ui, |ui| ui.push_id(("decision", index), |ui| card(ui, scene, index, decision)));
    }
    for fault in document.declaration_faults().filter(|fault| fault.code == Code::BadDecision) {
        problems::banner(ui, document, fault, scene.out);
    }
    ui.add_space(4.0);
}

/// A box for each decision, which says whether an output is one of its contenders.
pub fn membership(ui: &mut Ui, scene: &mut Scene<'_>, output: &Variable) {
    for (index, decision) in scene.document.system().decisions.iter().enumerate() {
        let (mut changed, mut competes) = (decision.clone(), decision.has(&output.name));
        let is_free = !(competes && decision.restricts(&output.name));
        let checkbox = Checkbox::new(&mut competes, format!("Competes in {}", decision.name));
        if ui.add_enabled(is_free, checkbox).on_disabled_hover_text(CLEAR_FIRST).changed() {
            changed.withdraw(&output.name);
            changed.outputs.extend(competes.then(|| output.name.clone()));
            scene.out.edit(format!("Change {}", decision.name), Edit::ReplaceDecision(index, changed));
        }
    }
}

fn card(ui: &mut Ui, scene: &mut Scene<'_>, index: usize, decision: &Decision) {
    let (system, mut changed) = (scene.document.system(), decision.clone());
    let focus = scene.requests.contains(&ViewRequest::RenameDecision) && index + 1 == system.decisions.len();
    let read = |text: &str| match TypedName::new(text, "Decision")?.name {
        new if system.has_name(&new) && !name::same(&new, &decision.name) => {
            Err("a variable or another decision has this name".to_owned())
        }
        new => Ok(new),
    };
    let left = |ui: &mut Ui| {
        let (_, rect) = ui.allocate_space(vec2(ui.available_width().min(140.0), ROW));
        if focus {
            ui.scroll_to_rect(rect, None);
        }
        let field = &mut layout::child(ui, rect, "name");
        let typed = name_field(field, "Decision name", &decision.name, focus, |text| read(text).err());
        if let Some(Ok(new)) = typed.map(|text| read(&text)) {
            changed.name = new;
        }
        ui.add(egui::Label::new(egui::RichText::new("is the highest of").weak()).truncate());
    };
    layout::sides(ui, left, |ui| {
        if icon_button(ui, Icon::Delete, &format!("Delete the decision {}", decision.name)).clicked() {
            scene.out.edit(format!("Delete {}", decision.name), Edit::RemoveDecision(index));
        }
    });
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = vec2(3.0, 3.0);
        for (at, output) in decision.outputs.iter().enumerate() {
            let button = swatch_button(ui, &system.message_as_typed(output), Some(colors(ui).series(at)), true)
                .accessible_name(format!("Take {output} out of {}", decision.name));
            let is_restricted = decision.restricts(output);
            let hint = if is_restricted { CLEAR_FIRST } else { "Click to take it out" };
            let button =
                button.on_hover_text(format!("{hint}. The first wins a tie, and a right click changes the order"));
            if button.clicked() && !is_restricted {
                changed.withdraw(output);
            }
            button.context_menu(|ui| {
                for (caption, to) in [("Move earlier", at.wrapping_sub(1)), ("Move later", at + 1)] {
                    if ui.add_enabled(to < decision.outputs.len(), Button::new(caption)).clicked() {
                        changed.outputs.swap(at, to);
                    }
                }
            });
        }
        for output in system.names(Side::Output).filter(|output| !decision.has(output)) {
            let button =
                ui.add(Button::new(format!("+ {}", system.message_as_typed(output))).frame_when_inactive(false));
            if button.accessible_name(format!("Put {output} in {}", decision.name)).clicked() {
                changed.outputs.push(output.to_owned());
            }
        }
    });
    super::commitment::show(ui, scene, index, decision);
    if changed != *decision {
        scene.out.edit(format!("Change {}", decision.name), Edit::ReplaceDecision(index, changed));
    }
}

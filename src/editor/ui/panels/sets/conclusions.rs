//! A Takagi-Sugeno output's conclusions as a table: a row for each set, and a column for each input.

use egui::{Align2, Rect, ScrollArea, Ui, vec2};
use fuzzyforge::internal::model::shape::Linear;
use fuzzyforge::internal::model::{Edit, Function, Range, SetId, Shape, Variable, VariableId, name};

use super::select;
use crate::editor::ui::panels::Scene;
use crate::editor::ui::theme::{self, ROW, colors};
use crate::editor::ui::view::ViewRequest;
use crate::editor::ui::widgets::{Number, layout, swatch_button};

const LINE: f32 = ROW + 3.0;
const HEAD: f32 = 18.0;
const MIN_COLUMN: f32 = 64.0;

/// The height at which every row shows.
pub fn height(variable: &Variable) -> f32 {
    HEAD + LINE * variable.sets.len() as f32 + 4.0
}

pub fn show(ui: &mut Ui, scene: &mut Scene<'_>, id: VariableId, variable: &Variable) {
    let inputs = &scene.document.system().inputs;
    let names = (ui.available_width() * 0.26).clamp(70.0, 130.0);
    let width = ((ui.available_width() - names - 6.0) / (inputs.len() + 1) as f32).floor().clamp(MIN_COLUMN, 150.0);
    let size = vec2(names + width * (inputs.len() + 1) as f32, ui.available_height());
    ScrollArea::horizontal().id_salt("conclusions").auto_shrink(false).show(ui, |ui| {
        let (_, whole) = ui.allocate_space(size + vec2(6.0, 0.0));
        let column = |band: Rect, index: usize| {
            let left = band.left() + names + width * index as f32;
            Rect::from_min_size(egui::pos2(left, band.top()), vec2(width - 4.0, ROW))
        };
        let headings =
            ["Constant".to_owned()].into_iter().chain(inputs.iter().map(|input| format!("× {}", input.title())));
        for (index, heading) in headings.enumerate() {
            let cell = column(whole, index);
            layout::text_in(ui.painter(), cell, Align2::CENTER_TOP, &heading, theme::SMALL, colors(ui).weak);
        }
        let body = &mut layout::child(ui, whole.with_min_y(whole.top() + HEAD), "rows");
        body.spacing_mut().item_spacing.y = 0.0;
        let mut area = ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0);
        if let Some(set) =
            scene.document.selection.set().filter(|_| scene.requests.contains(&ViewRequest::ScrollToSelection))
        {
            area = area.vertical_scroll_offset(((set.index + 1) as f32 * LINE - body.available_height()).max(0.0));
        }
        area.show_rows(body, LINE, variable.sets.len(), |ui, shown| {
            for index in shown {
                let (_, band) = ui.allocate_space(vec2(size.x, LINE));
                row(ui, scene, id.set(index), variable, band.with_max_x(band.left() + names - 4.0), |at| {
                    column(band, at)
                });
            }
        });
    });
}

fn row(ui: &mut Ui, scene: &mut Scene<'_>, id: SetId, variable: &Variable, name: Rect, column: impl Fn(usize) -> Rect) {
    let (set, system) = (&variable.sets[id.index], scene.document.system());
    let mut place = |at: usize, rect: Rect| {
        ui.new_child(egui::UiBuilder::new().scope_id(ui.scope_id().with((id, at))).max_rect(rect))
    };
    let title = &mut place(usize::MAX, name);
    title.shrink_clip_rect(name);
    let is_selected = scene.document.selection.sets().contains(&id.index);
    let response = swatch_button(title, set.title(), Some(colors(title).set(variable, id.index)), is_selected);
    select(&response, scene, id);

    // A set with a shape counts for one value, so it can become a constant by being typed over.
    let stands_for = || set.function.value().map(|constant| Linear { coefficients: Vec::new(), constant });
    let Some(mut linear) = set.function.as_linear().or_else(stands_for) else {
        let words =
            if let Shape::Formula(formula) = &set.function.shape { formula.text() } else { "The centre of its shape" };
        let at = column(0).left_center() + vec2(6.0, 0.0);
        layout::text(
            ui.painter(),
            at,
            Align2::LEFT_CENTER,
            words,
            theme::NUMBER,
            colors(ui).text,
            ui.max_rect().right() - at.x,
        );
        return;
    };
    let (range, width) = (variable.range.or_drawable(), column(0).width());
    let constant = Number::new(&format!("Constant of {}", set.name), linear.constant, range)
        .width(width)
        .show(&mut place(0, column(0)));
    let mut gesture = constant.map(|change| change.store(&mut linear.constant));
    for (index, input) in system.inputs.iter().enumerate() {
        let factor =
            linear.coefficients.iter().find(|(named, _)| name::same(named, &input.name)).map_or(0.0, |it| it.1);
        let (label, scale) = (
            format!("{} in {}", input.name, set.name),
            Range::new(0.0, range.span() / input.range.or_drawable().span()),
        );
        let cell = &mut place(index + 1, column(index + 1));
        cell.multiply_opacity(if factor == 0.0 { 0.55 } else { 1.0 });
        if let Some(change) = Number::new(&label, factor, scale).width(width).show(cell) {
            linear.coefficients.retain(|(named, _)| !name::same(named, &input.name));
            linear.coefficients.push((input.name.clone(), change.value));
            linear.coefficients.sort_by_key(|(named, _)| system.find(named));
            gesture = Some(change.gesture);
        }
    }
    if let Some(gesture) = gesture {
        let function = Function { extras: set.function.extras.clone(), ..linear.into() };
        scene.out.edit_during(
            gesture,
            format!("Change {}", set.name),
            Edit::Reshape(id, set.function.with_upper(&function, range)),
        );
    }
}

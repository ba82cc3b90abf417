//! The numeric fields of a shape, which stay in step with its handles.

use egui::Ui;
use fuzzyforge::internal::model::formula::Formula;
use fuzzyforge::internal::model::shape::{Curve, Linear, Role};
use fuzzyforge::internal::model::{Function, Range, Shape, System, Variable, name};

use crate::editor::authoring::handles;
use crate::editor::ui::widgets::{Change, Icon, Number, icon_button, layout, text_field};

/// More points than this are edited on the plot.
const MAX_POINT_ROWS: usize = 60;

/// Draws a shape's fields. A singleton that `is_constant` shows only its value, unless it has a tolerance.
pub fn show(
    ui: &mut Ui,
    system: &System,
    variable: &Variable,
    function: &Function,
    is_constant: bool,
) -> Option<Change<Function>> {
    let range = variable.range.or_drawable();
    let change = match &function.shape {
        Shape::Curve(curve) if is_constant && curve.params[1] == 0.0 => field(ui, "Value", curve.params[0], range)
            .map(|change| change.map(|value| Shape::new(curve.kind, &[value, 0.0]))),
        Shape::Curve(curve) => curve_fields(ui, function, *curve, range),
        Shape::Points(points) => point_fields(ui, function, points, range),
        Shape::Linear(linear) => linear_fields(ui, system, linear, range),
        Shape::Formula(formula) => {
            let change = text_field(ui, "Formula", formula.text(), "2 * x + sin(y)", 3);
            layout::hint(
                ui,
                "Use the inputs, earlier outputs, + − * / ^ and functions such as sin, sqrt, abs and min.",
            );
            change.map(|change| change.map(|text| Shape::Formula(Formula::new(text))))
        }
        Shape::Unreadable { .. } => None,
    };
    change.map(|change| change.map(|shape| Function { shape, ..function.clone() }))
}

fn field(ui: &mut Ui, label: &str, value: f64, scale: Range) -> Option<Change<f64>> {
    Number::new(label, value, scale).row(ui, label)
}

fn curve_fields(ui: &mut Ui, function: &Function, curve: Curve, range: Range) -> Option<Change<Shape>> {
    let changes = curve.kind.spec().params.iter().enumerate().filter_map(|(index, param)| {
        let label = layout::words(param.key);
        layout::row(ui, &label, |ui| number(ui, &label, function, curve, index, range))
    });
    changes.last()
}

/// Draws the field for one of a curve's parameters. A dragged value never breaks the shape. A typed one
/// is taken as it is, since the next one typed may make the shape sound again.
pub fn number(
    ui: &mut Ui,
    name: &str,
    function: &Function,
    mut curve: Curve,
    index: usize,
    range: Range,
) -> Option<Change<Shape>> {
    let value = curve.params[index];
    let scale = match curve.kind.spec().params[index].role {
        Role::Level => Range::UNIT,
        Role::Slope { .. } | Role::Steepness { .. } | Role::Exponent => Range::new(0.0, 4.0 * value.abs().max(1e-9)),
        _ => range,
    };
    let change = Number::new(name, value, scale).width(ui.available_width()).show(ui)?;
    let dragged = change.is_dragged();
    Some(change.map(|value| {
        curve.params[index] = value;
        if dragged { handles::with_param(function, index, value).shape } else { Shape::Curve(curve) }
    }))
}

fn point_fields(ui: &mut Ui, function: &Function, points: &[[f64; 2]], range: Range) -> Option<Change<Shape>> {
    let mut found = None;
    let mut edited = points.to_vec();
    for (index, &[x, degree]) in points.iter().enumerate().take(MAX_POINT_ROWS) {
        ui.horizontal(|ui| {
            let width = (ui.available_width() - 36.0) / 2.0;
            if let Some(change) = Number::new(&format!("Position {}", index + 1), x, range).width(width).show(ui) {
                let dragged = change
                    .is_dragged()
                    .then(|| handles::dragged(function, index, [change.value, function.degree(x)], 0.0));
                found = Some(change.store(&mut edited[index][0]));
                if let Some(Function { shape: Shape::Points(pushed), .. }) = dragged {
                    edited.iter_mut().zip(pushed.iter()).for_each(|(point, pushed)| point[0] = pushed[0]);
                }
            }
            let name = format!("Degree {}", index + 1);
            if let Some(change) = Number::new(&name, degree, Range::UNIT).within(Range::UNIT).width(width).show(ui) {
                found = Some(change.store(&mut edited[index][1]));
            }
            if points.len() > 1 && icon_button(ui, Icon::Close, &format!("Remove point {}", index + 1)).clicked() {
                edited.remove(index);
                found = Some(None);
            }
        });
    }
    if ui.button("Add point").on_hover_text("Or double-click on the plot").clicked() {
        edited.push(
            points.last().map_or([range.middle(), 1.0], |&[x, degree]| [range.round(x + range.span() / 10.0), degree]),
        );
        found = Some(None);
    }
    found.map(|gesture| Change { value: Shape::Points(edited.into()), gesture })
}

fn linear_fields(ui: &mut Ui, system: &System, linear: &Linear, range: Range) -> Option<Change<Shape>> {
    let mut edited = linear.clone();
    let mut found = field(ui, "Constant", linear.constant, range).map(|change| change.store(&mut edited.constant));
    // A coefficient whose input is gone is shown too, so that it can be cleared.
    let strays = linear
        .coefficients
        .iter()
        .filter(|(input, _)| system.find_on(fuzzyforge::internal::model::Side::Input, input).is_none());
    let inputs = system.inputs.iter().map(|input| (&input.name, input.range.or_drawable().span()));
    for (input, span) in inputs.chain(strays.map(|(input, _)| (input, 1.0))) {
        let at = linear.coefficients.iter().position(|(named, _)| name::same(named, input));
        let scale = Range::new(0.0, range.span() / span);
        if let Some(change) = field(ui, &format!("× {input}"), at.map_or(0.0, |at| linear.coefficients[at].1), scale) {
            match at {
                Some(at) if change.value == 0.0 && !change.is_dragged() => drop(edited.coefficients.remove(at)),
                Some(at) => edited.coefficients[at].1 = change.value,
                None => edited.coefficients.push((input.clone(), change.value)),
            }
            found = Some(change.gesture);
        }
    }
    found.map(|gesture| Change { value: Shape::Linear(edited), gesture })
}

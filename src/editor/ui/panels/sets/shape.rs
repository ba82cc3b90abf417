//! The drop-down that gives a set another shape.

use egui::{Ui, vec2};
use fuzzyforge::internal::formats::json::schema;
use fuzzyforge::internal::model::shape::Form;
use fuzzyforge::internal::model::{
    Defuzzifier, Edit, Function, Kind, Range, SetId, Settings, Shape, Side, Variable, number, validate,
};

use crate::editor::session::document::Document;
use crate::editor::ui::panels::Scene;
use crate::editor::ui::theme::colors;
use crate::editor::ui::widgets::{Axes, curves, dropdown, layout};

const SINGLETON: Form = Form::Curve(Kind::Singleton);
/// The flat curve. A preset calls it "Constant", which to users means a Takagi-Sugeno conclusion.
const FLAT: Form = Form::Curve(Kind::Constant);

/// An item of the drop-down.
#[derive(Clone, Copy, PartialEq)]
pub enum ShapeChoice {
    Form(Form),
    /// A Takagi-Sugeno constant, which is stored as a singleton in a weighted output.
    Constant,
}

impl ShapeChoice {
    /// What a form is called in a variable that is a weighted output, or is not.
    fn of(form: Form, is_weighted: bool) -> Self {
        if is_weighted && form == SINGLETON { Self::Constant } else { Self::Form(form) }
    }

    /// The items that a variable is offered, in order.
    fn offered(side: Side, is_weighted: bool) -> impl Iterator<Item = Self> {
        let with_constant = move |form| {
            let constant = (form == SINGLETON && side == Side::Output && !is_weighted).then_some(Self::Constant);
            std::iter::once(Self::of(form, is_weighted)).chain(constant)
        };
        Form::all().flat_map(with_constant).filter(move |choice| side == Side::Output || choice.example().has_curve())
    }

    fn form(self) -> Form {
        match self {
            Self::Form(form) => form,
            Self::Constant => SINGLETON,
        }
    }

    fn caption(self) -> &'static str {
        match self {
            Self::Form(FLAT) => "Flat degree",
            Self::Form(form) => form.caption(),
            Self::Constant => "Constant",
        }
    }

    fn help(self) -> &'static str {
        match self {
            Self::Form(form) => form.words()[2],
            Self::Constant => "One value, for a weighted average (Takagi-Sugeno)",
        }
    }

    /// `function` with this shape, in the same place.
    fn convert(self, function: &Function, range: Range) -> Function {
        let mut converted = function.converted(self.form(), range);
        if self == Self::Constant {
            let value = function.value().or(converted.value()).unwrap_or(range.middle());
            converted = Function { extras: converted.extras, ..Function::constant(value) };
        }
        converted
    }

    fn example(self) -> Function {
        self.convert(&Shape::new(Kind::Trapezoid, &[0.1, 0.4, 0.6, 0.9]).into(), Range::UNIT)
    }
}

/// Draws the drop-down of shapes, and returns the set's present one, unless that could not be read.
pub fn show(ui: &mut Ui, scene: &mut Scene<'_>, id: SetId, variable: &Variable) -> Option<ShapeChoice> {
    let (set, side) = (&variable.sets[id.index], id.variable.side);
    let is_weighted = side == Side::Output && !scene.document.system().inference(variable).defuzzifier.uses_curve();
    let current = set.function.form().map(|form| ShapeChoice::of(form, is_weighted));
    let picked = layout::row(ui, "Shape", |ui| pick(ui, current, ShapeChoice::offered(side, is_weighted)));
    if let Some(choice) = picked.filter(|&choice| Some(choice) != current) {
        let mut changed = variable.clone();
        let function = choice.convert(&placed(scene.document, id, &set.function), variable.range.or_drawable());
        // A conclusion that is a value needs a weighted output, so it becomes one in the same step.
        let (system, mut edits) = (scene.document.system(), Vec::new());
        if !is_weighted && (choice == ShapeChoice::Constant || !function.has_curve()) {
            // Unreal's plugin has no settings for one output, so a sole output changes the system's.
            if system.outputs.len() == 1 {
                let defuzzifier = Defuzzifier::WeightedAverage;
                edits.push(Edit::SetSettings(Settings { defuzzifier, ..system.settings.clone() }));
            }
            changed.output.defuzzifier = edits.is_empty().then_some(Defuzzifier::WeightedAverage);
        }
        changed.sets[id.index].function = function;
        edits.push(Edit::ReplaceVariable(id.variable, changed.into()));
        scene.out.edit(format!("Change the shape of {}", set.name), Edit::All(edits));
    }
    current
}

/// `function` with a place on the axis. A formula has none, so its value at the probe stands in for it.
fn placed(document: &Document, id: SetId, function: &Function) -> Function {
    let trace = &document.probe.trace;
    let formula =
        Some(&function.shape).filter(|shape| matches!(shape, Shape::Formula(_)) && id.variable.side == Side::Output);
    let expression = formula.and_then(|shape| validate::expression(document.system(), id.variable.index, shape));
    match expression.map(|expression| expression.evaluate(&[trace.inputs(), trace.outputs()].concat())) {
        Some(value) if value.is_finite() => {
            Function { shape: Function::constant(number::tidy(value)).shape, ..function.clone() }
        }
        _ => function.clone(),
    }
}

fn pick(ui: &mut Ui, current: Option<ShapeChoice>, offered: impl Iterator<Item = ShapeChoice>) -> Option<ShapeChoice> {
    let mut picked = None;
    dropdown(ui, "Shape", current.map_or("Choose one", ShapeChoice::caption), Some(ui.available_width()), |ui| {
        let mut plain = true;
        for choice in offered {
            if std::mem::replace(&mut plain, schema::has_form(choice.form())) != plain {
                layout::menu_heading(ui, "Not in Unreal's plugin");
            }
            let room = egui::Atom { size: Some(vec2(34.0, 12.0)), ..Default::default() };
            let response = ui.add(egui::Button::selectable(current == Some(choice), (room, choice.caption())));
            let thumbnail = egui::Rect::from_min_size(response.rect.left_center() + vec2(4.0, -6.0), vec2(30.0, 12.0));
            let axes = Axes::degrees(thumbnail, Range::UNIT);
            curves::paint_function(ui.painter(), &axes, &choice.example(), (1.2, colors(ui).accent).into(), 0.2);
            picked = response.on_hover_text(choice.help()).clicked().then_some(choice).or(picked);
        }
    });
    picked
}

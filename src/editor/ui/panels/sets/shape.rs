//! The drop-down that gives a set another shape.

use egui::{Ui, vec2};
use fuzzyforge::internal::formats::json::schema;
use fuzzyforge::internal::model::shape::Form;
use fuzzyforge::internal::model::{
    Defuzzifier, Edit, Function, Kind, Range, SetId, Settings, Shape, Side, System, Variable, number, validate,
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

/// What a shape is like, by which the list is grouped.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Family {
    Straight,
    Hump,
    Slope,
    Value,
}

impl Family {
    fn caption(self) -> &'static str {
        match self {
            Self::Straight => "Straight sides",
            Self::Hump => "Smooth humps",
            Self::Slope => "Rising or falling",
            Self::Value => "Values",
        }
    }
}

impl ShapeChoice {
    /// A set's present shape, unless that could not be read.
    pub fn of_set(system: &System, id: SetId, variable: &Variable) -> Option<Self> {
        variable.sets[id.index].function.form().map(|form| Self::of(form, is_weighted(system, id, variable)))
    }

    fn family(self) -> Family {
        use Kind::*;
        match self.form() {
            Form::Curve(Triangle | Trapezoid | Rectangle) | Form::Points => Family::Straight,
            Form::Curve(Ramp | Sigmoid | JShape | SShape | ZShape | StepUp | StepDown | Concave | Arc) => Family::Slope,
            Form::Curve(Singleton | Constant) | Form::Linear | Form::Formula => Family::Value,
            Form::Curve(_) => Family::Hump,
        }
    }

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
        if self == Self::Constant || self == Self::of(SINGLETON, false) {
            return Shape::new(Kind::Singleton, &[0.5, 0.01]).into();
        }
        self.convert(&Shape::new(Kind::Trapezoid, &[0.1, 0.4, 0.6, 0.9]).into(), Range::UNIT)
    }
}

/// Draws the drop-down of shapes, as wide as there is room for.
pub fn show(ui: &mut Ui, name: &str, scene: &mut Scene<'_>, id: SetId, variable: &Variable) {
    let (set, system) = (&variable.sets[id.index], scene.document.system());
    let (is_weighted, current) = (is_weighted(system, id, variable), ShapeChoice::of_set(system, id, variable));
    let offered = ShapeChoice::offered(id.variable.side, is_weighted);
    let picked = pick(ui, name, current, offered, scene.session.settings.checks_unreal);
    if let Some(choice) = picked.filter(|&choice| Some(choice) != current) {
        let mut changed = variable.clone();
        let function = choice.convert(&placed(scene.document, id, &set.function), variable.range.or_drawable());
        // A conclusion that is a value needs a weighted output, so it becomes one in the same step.
        let mut edits = Vec::new();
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
}

/// Whether a set belongs to an output that weighs values, rather than aggregating curves.
fn is_weighted(system: &System, id: SetId, variable: &Variable) -> bool {
    id.variable.side == Side::Output && !system.inference(variable).defuzzifier.uses_curve()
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

/// The list has a column for each family, so that all of it is in view.
fn pick(
    ui: &mut Ui,
    name: &str,
    current: Option<ShapeChoice>,
    offered: impl Iterator<Item = ShapeChoice>,
    checks_unreal: bool,
) -> Option<ShapeChoice> {
    let mut picked = None;
    dropdown(ui, name, current.map_or("Choose one", ShapeChoice::caption), Some(ui.available_width()), |ui| {
        let offered: Vec<ShapeChoice> = offered.collect();
        let mut column = |ui: &mut Ui, families: &[Family]| {
            for &family in families {
                ui.add_space(4.0);
                layout::hint(ui, family.caption());
                ui.add_space(4.0);
                for &choice in offered.iter().filter(|choice| choice.family() == family) {
                    let is_marked = checks_unreal && !schema::has_form(choice.form());
                    picked = item(ui, choice, current == Some(choice), is_marked).then_some(choice).or(picked);
                }
            }
        };
        ui.horizontal_top(|ui| {
            for families in [&[Family::Straight, Family::Value][..], &[Family::Hump], &[Family::Slope]] {
                ui.vertical(|ui| column(ui, families));
            }
        });
        if checks_unreal {
            layout::menu_heading(ui, "* Not in Unreal's plugin");
        }
    });
    picked
}

/// One shape with its picture. Says whether it was clicked.
fn item(ui: &mut Ui, choice: ShapeChoice, is_current: bool, is_marked: bool) -> bool {
    let room = egui::Atom { size: Some(vec2(34.0, 12.0)), ..Default::default() };
    let caption = format!("{}{}", choice.caption(), if is_marked { " *" } else { "" });
    let response = ui.add(egui::Button::selectable(is_current, (room, caption)));
    let thumbnail = egui::Rect::from_min_size(response.rect.left_center() + vec2(4.0, -6.0), vec2(30.0, 12.0));
    let axes = Axes::degrees(thumbnail, Range::UNIT);
    curves::paint_function(ui.painter(), &axes, &choice.example(), (1.2, colors(ui).accent).into(), 0.2);
    response.on_hover_text(choice.help()).clicked()
}

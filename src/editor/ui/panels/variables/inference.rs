//! The inference settings, for the system and for one output.

use egui::{Align, Layout, RichText, Ui};
use fuzzyforge::internal::formats::json::schema;
use fuzzyforge::internal::model::{
    Choice, Edit, Fallback, Grid, OutputSettings, Place, Reduction, RuleOperators, Sampling, Settings, Side, System,
    SystemType, Variable, limits,
};

use super::in_force::{InForce, Own, rule_exceptions};
use crate::editor::session::document::Gesture;
use crate::editor::ui::command::Command;
use crate::editor::ui::panels::{Scene, activation};
use crate::editor::ui::widgets::{
    Change, Number, dropdown, layout, mixed_choice, optional_choice, segments, text_field,
};

/// More outputs with their own value of one setting than this are only counted.
const MAX_EXCEPTIONS: usize = 3;

pub fn show(ui: &mut Ui, scene: &mut Scene<'_>) {
    let system = scene.document.system();
    let outputs = system.outputs.iter().map(|output| output.output).collect();
    let checks_unreal = scene.session.settings.checks_unreal;
    let mut form =
        Form { system, checks_unreal, settings: system.settings.clone(), outputs, gesture: None, followed: None };
    layout::heading(ui, "Inference", |ui| {
        match segments(ui, SystemType::of(system), SystemType::ALL.iter().map(|&it| (it, it.caption()))) {
            Some(SystemType::Mamdani) => scene.out.command(Command::UseMamdani),
            Some(SystemType::TakagiSugeno) => scene.out.command(Command::UseSugeno),
            None => {}
        }
    });
    if ui.available_width() > 470.0 {
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.x = 20.0;
            ui.columns_const(|[left, right]| {
                (left.spacing_mut().item_spacing.x, right.spacing_mut().item_spacing.x) = (0.0, 0.0);
                form.operators(left);
                form.defuzzification(right);
            });
        });
    } else {
        form.operators(ui);
        form.defuzzification(ui);
    }
    if let Some(edit) = form.edit() {
        scene.out.edit_during(form.gesture, "Change the inference settings", edit);
    }
    form.followed.into_iter().for_each(|place| scene.out.reveal(place));

    ui.add_space(4.0);
    if let Some(note) = text_field(ui, "System note", &system.about.note, "A note on the whole system", 2) {
        scene.out.edit_during(note.gesture, "Change the system's note", Edit::SetNote(note.value));
    }
}

/// The system's settings, each shown as it is in force, with its exceptions below it.
struct Form<'a> {
    system: &'a System,
    checks_unreal: bool,
    /// The system's and the outputs' settings, as the user has changed them in this frame.
    settings: Settings,
    outputs: Vec<OutputSettings>,
    gesture: Option<Gesture>,
    /// Where a clicked exception leads.
    followed: Option<Place>,
}

impl Form<'_> {
    fn operators(&mut self, ui: &mut Ui) {
        let Settings { and, or, implication, aggregation, .. } = self.system.settings;
        self.settings.and = self.pick(ui, "AND", Some(and), schema::ANDS).unwrap_or(and);
        self.rule_exceptions(ui, Some(and), |own| own.and);
        self.settings.or = self.pick(ui, "OR", Some(or), schema::ORS).unwrap_or(or);
        self.rule_exceptions(ui, Some(or), |own| own.or);

        let own: Own<_> = |own| &mut own.implication;
        self.settings.implication = self.overridable(ui, "Implication", implication, own, schema::IMPLICATIONS);
        self.rule_exceptions(ui, InForce::of(&self.system.outputs, implication, own).value, |own| own.implication);
        self.settings.aggregation =
            self.overridable(ui, "Aggregation", aggregation, |own| &mut own.aggregation, schema::AGGREGATIONS);
        if self.system.is_type_2() {
            let reduction = self.system.settings.reduction;
            self.settings.reduction = self.pick(ui, "Reduction", Some(reduction), Reduction::ALL).unwrap_or(reduction);
        }
    }

    fn defuzzification(&mut self, ui: &mut Ui) {
        let system = self.system;
        let Settings { defuzzifier, sampling, .. } = system.settings;
        self.settings.defuzzifier =
            self.overridable(ui, "Defuzzifier", defuzzifier, |own| &mut own.defuzzifier, schema::DEFUZZIFIERS);

        let in_force = InForce::of(&system.outputs, sampling, |own| &mut own.sampling);
        let mut changed = in_force.value;
        if let Some(grid) = self.pick(ui, "Sampling", changed.map(|sampling| sampling.grid), &[Grid::Automatic]) {
            changed = Some(Sampling { grid, ..changed.unwrap_or(sampling) });
        }
        self.gesture = changed.as_mut().and_then(|sampling| count(ui, "Samples", sampling));
        if let Some(changed) = changed.filter(|&changed| Some(changed) != in_force.value) {
            self.settings.sampling = changed;
            in_force.release(&mut self.outputs);
        }
        self.output_exceptions(ui, &in_force, |own| match own.grid {
            Grid::Exact => own.grid.caption().into(),
            Grid::Automatic => format!("{} automatic samples", own.count),
            grid => format!("{} {}", own.count, grid.caption().to_lowercase()),
        });
        let uses_curve = |output| system.inference(output).defuzzifier.uses_curve();
        if !system.outputs.is_empty() && !system.outputs.iter().any(uses_curve) {
            layout::hint(ui, "Implication and sampling are not used");
        }

        if let Some(change) = activation::form(ui, system.settings.activation) {
            self.gesture = change.store(&mut self.settings.activation);
        }
        if let Some((first, words)) = activation::exceptions(system) {
            self.exception(ui, &words, Place::Rule(first, None));
        }
    }

    /// A setting's drop-down. For those who check for Unreal, the choices that are not `plain` are set apart.
    fn pick<C: Choice>(&self, ui: &mut Ui, name: &str, current: Option<C>, plain: &[C]) -> Option<C> {
        let plain = if self.checks_unreal { plain } else { C::ALL };
        layout::row(ui, name, |ui| mixed_choice(ui, name, current, plain, ui.available_width()))
    }

    /// A setting that an output may have its own value of. Returns the system's new value.
    fn overridable<C: Choice>(&mut self, ui: &mut Ui, name: &str, system: C, own: Own<C>, plain: &[C]) -> C {
        let in_force = InForce::of(&self.system.outputs, system, own);
        let picked = self.pick(ui, name, in_force.value, plain).inspect(|_| in_force.release(&mut self.outputs));
        self.output_exceptions(ui, &in_force, |own| own.caption().into());
        picked.unwrap_or(system)
    }

    fn output_exceptions<T: Copy>(&mut self, ui: &mut Ui, in_force: &InForce<T>, caption: impl Fn(T) -> String) {
        if in_force.exceptions.len() > MAX_EXCEPTIONS {
            let words = format!("{} outputs use their own", in_force.exceptions.len());
            return self.exception(ui, &words, Place::Variable(in_force.exceptions[0].0));
        }
        for &(id, own) in &in_force.exceptions {
            let words = format!("{} uses {}", self.system.outputs[id.index].name, caption(own));
            self.exception(ui, &words, Place::Variable(id));
        }
    }

    fn rule_exceptions<C: Choice>(&mut self, ui: &mut Ui, shown: Option<C>, own: fn(&RuleOperators) -> Option<C>) {
        if let Some((first, words)) = rule_exceptions(self.system, shown, own) {
            self.exception(ui, &words, Place::Rule(first, None));
        }
    }

    fn exception(&mut self, ui: &mut Ui, words: &str, place: Place) {
        let link = |ui: &mut Ui| ui.link(RichText::new(words).small());
        if ui.with_layout(Layout::top_down(Align::Max), link).inner.clicked() {
            self.followed = Some(place);
        }
    }

    /// The edit that makes what the user changed, if anything.
    fn edit(&self) -> Option<Edit> {
        let outputs = self.system.outputs.iter().zip(&self.outputs).enumerate();
        let released = outputs.filter(|(_, (output, own))| output.output != **own).map(|(index, (output, &own))| {
            Edit::ReplaceVariable(Side::Output.at(index), Variable { output: own, ..output.clone() }.into())
        });
        let settings = (self.settings != self.system.settings).then(|| Edit::SetSettings(self.settings.clone()));
        let edits: Vec<Edit> = released.chain(settings).collect();
        (!edits.is_empty()).then_some(Edit::All(edits))
    }
}

fn count(ui: &mut Ui, name: &str, sampling: &mut Sampling) -> Option<Gesture> {
    if sampling.grid == Grid::Exact {
        return None;
    }
    let field = Number::whole(name, sampling.count, limits::SAMPLES);
    let change = field.row(ui, "Samples")?;
    sampling.count = change.value.round() as usize;
    change.gesture
}

/// The form for one output's own settings.
pub fn for_output(ui: &mut Ui, system: &Settings, output: &Variable) -> Option<Change<OutputSettings>> {
    let mut own = output.output;
    layout::row(ui, "Implication", |ui| {
        optional_choice(ui, "Own implication", &mut own.implication, system.implication)
    });
    layout::row(ui, "Aggregation", |ui| {
        optional_choice(ui, "Own aggregation", &mut own.aggregation, system.aggregation)
    });
    layout::row(ui, "Defuzzifier", |ui| {
        optional_choice(ui, "Own defuzzifier", &mut own.defuzzifier, system.defuzzifier)
    });
    let mut grid = own.sampling.map(|sampling| sampling.grid);
    if layout::row(ui, "Sampling", |ui| optional_choice(ui, "Own sampling", &mut grid, system.sampling.grid)) {
        own.sampling = grid.map(|grid| Sampling { grid, ..own.sampling.unwrap_or(system.sampling) });
    }
    let mut gesture = own.sampling.as_mut().and_then(|sampling| count(ui, "Own samples", sampling));

    let value = if let Fallback::Value(value) = own.fallback { value } else { output.range.middle() };
    let fallbacks =
        [(Fallback::Middle, "The middle"), (Fallback::Value(value), "A value"), (Fallback::Undefined, "Undefined")];
    let shown = fallbacks.iter().find(|(fallback, _)| *fallback == own.fallback).map_or("", |(_, caption)| caption);
    layout::row(ui, "If none fires", |ui| {
        dropdown(ui, "Fallback", shown, Some(ui.available_width()), |ui| {
            for (fallback, caption) in fallbacks {
                ui.selectable_value(&mut own.fallback, fallback, caption);
            }
        });
    });
    if own.fallback == Fallback::Value(value)
        && let Some(change) = Number::new("Fallback value", value, output.range).row(ui, "")
    {
        (own.fallback, gesture) = (Fallback::Value(change.value), change.gesture);
    }
    ui.checkbox(&mut own.hold, "Hold the last value")
        .on_hover_text("In a running system, keep the last value when no rule fires. The probe shows the fallback.");
    (own != output.output).then_some(Change { value: own, gesture })
}

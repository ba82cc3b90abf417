//! The measure to lower, the limits to keep and the cases to tune over.

use egui::{Label, RichText, Ui, vec2};
use fuzzyforge::internal::model::signal::Named;
use fuzzyforge::internal::model::{Range, limits, name, number};
use fuzzyforge::internal::sim::{Effect, Spec, TuningGoals};

use crate::editor::session::preview::Preview;
use crate::editor::ui::theme::ROW;
use crate::editor::ui::widgets::{Change, Icon, Number, dropdown, icon_button, layout, name_field};

/// The value that a new limit on a percentage starts at. Any other starts at the present run's value.
const FIRST_PERCENT: f64 = 5.0;
/// The factors on a parameter's value that its first cases have.
const FIRST_CASES: [f64; 3] = [0.8, 1.0, 1.2];
/// The width of a limit's number.
const FIELD: f32 = 44.0;

const MARGIN_HELP: &str = "The loop stays stable with the plant's gain multiplied by this";
const OVERSHOOT_HELP: &str = "How far it may go past each setpoint. Smaller and larger steps then get limits too";
const CALM_HELP: &str = "The drive may not chatter or amplify noise. Add a limit on its travel to choose the number";

/// Draws the form for the goals, and returns them if the user has changed them.
pub fn form(ui: &mut Ui, goals: &TuningGoals, preview: &Preview) -> Option<Change<TuningGoals>> {
    let (mut new, spec) = (Change { value: goals.clone(), gesture: None }, preview.setup.spec());
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = vec2(4.0, 4.0);
        measure(ui, &mut new.value, spec);
        limit_chips(ui, &mut new, spec);
        dropdown(ui, "Add a limit", "Add a limit", None, |ui| limit_choices(ui, &mut new.value, preview));
        let constants = preview.setup.constants.iter().filter(|(constant, _)| constant.effect != Effect::Design);
        let is_listed = |key: &str| goals.over.iter().any(|it| name::same(&it.name, key));
        let unlisted: Vec<_> = constants.filter(|(constant, _)| !is_listed(&constant.key)).collect();
        if !unlisted.is_empty() {
            let button = dropdown(ui, "Tune over", "Tune over", None, |ui| {
                for (constant, value) in unlisted {
                    if ui.button(&constant.key).clicked() {
                        let values = FIRST_CASES.map(|factor| number::tidy(factor * value));
                        new.value.over.push(Named::new(&constant.key, number::distinct(values)));
                    }
                }
            });
            button.on_hover_text("Tune for several setpoints, or values of the plant, at once");
        }
    });
    new.value.over.retain_mut(|over| values_row(ui, over));
    (new.value != *goals).then_some(new)
}

fn caption(spec: &Spec, key: &str) -> String {
    spec.aimable_measure(key).map_or(key.to_owned(), |measure| measure.caption.clone())
}

fn measure(ui: &mut Ui, goals: &mut TuningGoals, spec: &Spec) {
    let chosen = goals.measure.clone().or(spec.tuning.measure.clone()).unwrap_or_default();
    ui.weak("Least");
    dropdown(ui, "Measure to lower", caption(spec, &chosen), None, |ui| {
        for measure in spec.aimable() {
            let is_chosen = measure.key == chosen;
            if ui.selectable_label(is_chosen, &measure.caption).on_hover_text(&measure.help).clicked() && !is_chosen {
                goals.measure = Some(measure.key.clone());
            }
        }
    });
}

fn limit_chips(ui: &mut Ui, Change { value: goals, gesture }: &mut Change<TuningGoals>, spec: &Spec) {
    let mut field = |ui: &mut Ui, label: &str, value: &mut f64, allowed: Range| {
        let field = Number::new(label, *value, Range::new(0.0, 4.0 * value.max(0.25)));
        if let Some(change) = field.within(allowed).width(FIELD).show(ui) {
            *gesture = change.store(value);
        }
    };
    if let Some(least) = &mut goals.gain_margin {
        let allowed = Range::new(1.1, TuningGoals::GAIN_MARGINS.max);
        let value = |ui: &mut Ui| field(ui, "Least gain margin", least, allowed);
        if !chip(ui, "Gain margin ≥", MARGIN_HELP, "Keep no gain margin", Some(value)) {
            goals.gain_margin = None;
        }
    }
    if goals.has_own_drive_limit() {
        goals.keeps_drive_calm = chip(ui, "Calm drive", CALM_HELP, "Let the drive move freely", None::<fn(&mut Ui)>);
    }
    goals.limits.retain_mut(|(key, most)| {
        let (name, help) = (caption(spec, key), spec.aimable_measure(key).map_or("", |measure| &measure.help));
        let value = |ui: &mut Ui| field(ui, &format!("Limit on {name}"), most, Range::new(0.0, limits::MAGNITUDE));
        let help = if name::same_key(key, TuningGoals::OVERSHOOT) { OVERSHOOT_HELP } else { help };
        chip(ui, &format!("{name} ≤"), help, &format!("Remove the limit on {name}"), Some(value))
    });
}

/// Draws one limit, which wraps as a whole, and returns whether the user keeps it.
fn chip(ui: &mut Ui, caption: &str, help: &str, removal: &str, value: Option<impl FnOnce(&mut Ui)>) -> bool {
    let text = egui::WidgetText::from(RichText::new(caption).weak());
    let galley = text.into_galley(ui, Some(egui::TextWrapMode::Extend), f32::INFINITY, egui::TextStyle::Body);
    let width = 4.0 + galley.size().x + if value.is_some() { 4.0 + FIELD } else { 0.0 } + ROW;
    let (_, rect) = ui.allocate_space(vec2(width, ROW));
    let builder = egui::UiBuilder::new().scope_id(ui.scope_id().with(caption)).max_rect(rect);
    let ui = &mut ui.new_child(builder.layout(egui::Layout::left_to_right(egui::Align::Center)));
    ui.spacing_mut().item_spacing.x = 0.0;
    ui.add_space(4.0);
    ui.add(Label::new(galley)).on_hover_text(help);
    if let Some(value) = value {
        ui.add_space(4.0);
        value(ui);
    }
    !icon_button(ui, Icon::Close, removal).clicked()
}

fn limit_choices(ui: &mut Ui, goals: &mut TuningGoals, preview: &Preview) {
    if goals.gain_margin.is_none() && ui.button("Gain margin").on_hover_text(MARGIN_HELP).clicked() {
        goals.gain_margin = Some(TuningGoals::GAIN_MARGIN);
    }
    if !goals.keeps_drive_calm && ui.button("Calm drive").on_hover_text(CALM_HELP).clicked() {
        goals.keeps_drive_calm = true;
    }
    for measure in preview.setup.spec().aimable() {
        let is_limited = goals.limits.iter().any(|(key, _)| name::same_key(key, &measure.key));
        if !is_limited && ui.button(&measure.caption).on_hover_text(&measure.help).clicked() {
            let run = preview.runs.edited.timeline.as_ref().filter(|_| !measure.caption.ends_with('%'));
            let present = run.and_then(|run| run.summary().get(run.setup().spec(), &measure.key));
            let most = present.map_or(FIRST_PERCENT, |value| number::significant(value.abs(), 3));
            goals.limits.push((measure.key.clone(), most));
        }
    }
}

/// Draws the values of one parameter, and returns whether the user keeps them.
fn values_row(ui: &mut Ui, Named { name: key, value: values }: &mut Named<Vec<f64>>) -> bool {
    let mut is_kept = true;
    let field = |ui: &mut Ui| {
        ui.add(Label::new(RichText::new(format!("With {key} at")).weak()).truncate());
        let text = values.iter().copied().map(number::exact).collect::<Vec<_>>().join(", ");
        let fault = |text: &str| match TuningGoals::parse_values(text) {
            Some(_) => None,
            None => Some("list some numbers, such as 40, 70, 90".to_owned()),
        };
        let typed = name_field(ui, &format!("Values of {key}"), &text, false, fault);
        typed.and_then(|text| TuningGoals::parse_values(&text)).into_iter().for_each(|new| *values = new);
    };
    let removal = |ui: &mut Ui| is_kept = !icon_button(ui, Icon::Close, &format!("Do not tune over {key}")).clicked();
    layout::sides(ui, field, removal);
    is_kept
}

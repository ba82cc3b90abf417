//! Choosing what to vary, and what the runs then range over.

use egui::{Button, Ui};
use fuzzyforge::internal::model::signal::{Named, Parameter};
use fuzzyforge::internal::model::{Range, name, number};
use fuzzyforge::internal::sim::sweep::{Band, Sweep};
use fuzzyforge::internal::sim::worlds::plant::Plant;
use fuzzyforge::internal::sim::{Aim, Effect, Measure, Outcome};

use super::{SeriesKind, measures};
use crate::editor::session::document::{DocumentId, ScenarioEdit};
use crate::editor::session::preview::Bands;
use crate::editor::ui::theme::{self, colors};
use crate::editor::ui::widgets::{MeasureTable, Number, dropdown, layout};
use crate::editor::ui::worlds::WorldScene;

const RUNS: usize = 21;
const LABEL_WIDTH: f32 = 60.0;

/// The user's choices, which are for one scenario.
#[derive(Default)]
pub struct State(Option<(DocumentId, Sweep, Aim)>);

/// A parameter's name and the range to vary it over: its slider's, or else 0.5 to 1.5 times its value.
fn over(parameter: &Named<Parameter>) -> Option<(String, Range)> {
    let around = Range::spanning([0.5, 1.5].map(|factor| number::tidy(factor * parameter.value.value)));
    Some((parameter.name.clone(), parameter.value.bounds.or(around)?.or_drawable()))
}

impl State {
    /// The sweep to show. At first it is over what seems most likely to differ in the real plant.
    pub fn wanted(&mut self, plant: &Plant, scene: &WorldScene<'_>) -> Option<(Sweep, Aim)> {
        plant.track.as_ref()?;
        let exists = |sweep: &Sweep| match &sweep.constant {
            Some((key, _)) => plant.parameters.iter().any(|parameter| parameter.name == *key),
            None => plant.is_random(),
        };
        self.0.take_if(|(scenario, sweep, _)| *scenario != scene.document.id || !exists(sweep));
        if self.0.is_none() {
            let parameters = plant.parameters.iter().zip(&scene.preview.setup.spec().constants);
            let likeliest =
                parameters.min_by_key(|(it, own)| (own.effect == Effect::Design, it.value.bounds.is_none()));
            let likeliest = likeliest.map(|(parameter, _)| parameter);
            let sweep = Some(Sweep { constant: likeliest.and_then(over), count: RUNS }).filter(exists)?;
            self.0 = Some((scene.document.id, sweep, Aim::stock(scene.preview.setup.spec())?));
        }
        self.0.clone().map(|(_, sweep, aim)| (sweep, aim))
    }

    /// Draws the robustness test, and says whether the user has stopped it.
    pub fn show(&mut self, ui: &mut Ui, plant: &Plant, scene: &mut WorldScene<'_>) -> bool {
        let Some((_, sweep, aim)) = self.wanted(plant, scene).and(self.0.as_mut()) else {
            layout::hint(
                ui,
                "A robustness test needs something to track, and a parameter or some noise to vary. Add them under Formulas.",
            );
            return false;
        };
        layout::wide_row(ui, "Vary", LABEL_WIDTH, |ui| varied(ui, sweep, plant));
        if let Some((_, range)) = &mut sweep.constant {
            layout::wide_row(ui, "From, to", LABEL_WIDTH, |ui| {
                let (width, scale) = ((ui.available_width() - 6.0) / 2.0, *range);
                for (name, end) in [("From", &mut range.min), ("To", &mut range.max)] {
                    *end = Number::new(name, *end, scale).width(width).show(ui).map_or(*end, |change| change.value);
                }
            });
        }
        let spec = scene.preview.setup.spec();
        layout::wide_row(ui, "Worst by", LABEL_WIDTH, |ui| {
            let shown = spec.aimable_measure(&aim.measure).map_or("", |measure| &measure.caption);
            dropdown(ui, "Worst by", shown, Some(ui.available_width()), |ui| {
                spec.aimable().for_each(|it| _ = ui.selectable_value(&mut aim.measure, it.key.clone(), &it.caption));
            });
        });
        match (scene.preview.robustness.bands(), scene.preview.robustness.progress()) {
            (None, Some(done)) => return layout::progress(ui, done, ""),
            (Some(bands), progress) => {
                worst(ui, bands, scene);
                ui.multiply_opacity(if progress.is_some() { 0.6 } else { 1.0 });
                table(ui, bands, super::edited_caption(scene));
                return progress.is_some_and(|done| layout::progress(ui, done, ""));
            }
            (None, None) => {}
        }
        false
    }
}

fn varied(ui: &mut Ui, sweep: &mut Sweep, plant: &Plant) {
    let shown = sweep.constant.as_ref().map_or("The seed".into(), |(key, _)| key.clone());
    dropdown(ui, "Vary", &shown, Some(ui.available_width() - 84.0), |ui| {
        let seed = ui.add_enabled(plant.is_random(), Button::selectable(sweep.constant.is_none(), "The seed"));
        if seed.on_disabled_hover_text("No formula has noise or uniform in it").clicked() {
            sweep.constant = None;
        }
        for parameter in &plant.parameters {
            if ui.selectable_label(parameter.name == shown, &parameter.name).clicked() {
                sweep.constant = over(parameter);
            }
        }
    });
    if let Some(change) = Number::whole("Runs", sweep.count, Sweep::COUNTS).width(42.0).show(ui) {
        sweep.count = change.value.round() as usize;
    }
    ui.add_sized([30.0, theme::ROW], egui::Label::new(egui::RichText::new("runs").weak()));
}

/// Names the worst case, and offers to make it the present one.
fn worst(ui: &mut Ui, bands: &Bands, scene: &mut WorldScene<'_>) {
    let (words, timeline) = &bands.edited.worst;
    let label = egui::RichText::new(format!("Worst: {words}")).color(colors(ui).error);
    layout::labelled(ui, label, |ui| {
        if ui.button("Go to it").on_hover_text("Change the scenario to this case").clicked() {
            let swept = scene.preview.robustness.sweep.as_ref().and_then(|(sweep, _)| Some(sweep.constant.clone()?.0));
            let value = swept.and_then(|key| Some((key.clone(), timeline.setup().constants.get(&key)?)));
            let edit =
                value.map_or(ScenarioEdit::Seed(timeline.summary().seed), |value| ScenarioEdit::Numbers(vec![value]));
            scene.edit("Go to the worst case", edit, None);
        }
    });
}

/// Each measure's worst value over the runs.
fn table(ui: &mut Ui, bands: &Bands, edited_caption: &str) {
    let (colors, spec) = (colors(ui), bands.edited.worst.1.setup().spec());
    let sides = [
        (edited_caption, SeriesKind::Edited, Some(&bands.edited)),
        (bands.edited.worst.1.setup().constants.world().baseline_name(), SeriesKind::Baseline, bands.baseline.as_ref()),
    ];
    let sides: Vec<(&str, SeriesKind, &Band)> =
        sides.into_iter().filter_map(|(name, kind, band)| Some((name, kind, band?))).collect();
    ui.spacing_mut().item_spacing.y = 0.0;
    let headings: Vec<_> = sides.iter().map(|(name, kind, _)| ((*name).to_owned(), kind.color(ui))).collect();
    let table = MeasureTable::narrow(sides.len());
    table.heading(ui, "Worst of each", &headings);
    let ended = |band: &Band| band.reports.iter().filter(|report| report.outcome != Outcome::Whole).count();
    if sides.iter().any(|(.., band)| ended(band) > 0) {
        let cells: Vec<_> = sides.iter().map(|(.., band)| (name::count(ended(band), "run"), colors.error)).collect();
        table.row(ui, "Ended early", &cells).on_hover_text("These runs stopped or blew up, and are left out below");
    }
    let astray = |band: &Band| band.reports.iter().filter(|it| it.outcome == Outcome::Whole && !it.has_arrived).count();
    if sides.iter().any(|(.., band)| astray(band) > 0) {
        let cells: Vec<_> = sides.iter().map(|(.., band)| (name::count(astray(band), "run"), colors.warning)).collect();
        table
            .row(ui, "Never arrived", &cells)
            .on_hover_text("These runs never cover 90% of the step, so their lack of overshoot is no merit");
    }
    let largest = |band: &Band, measure: &Measure| {
        let whole = band.reports.iter().filter(|report| report.outcome == Outcome::Whole);
        let sizes: Option<Vec<f64>> = whole.map(|report| report.get(spec, &measure.key).map(f64::abs)).collect();
        sizes.and_then(Range::spanning).map_or("–".into(), |sizes| measure.format(sizes.max, 0))
    };
    for measure in measures::in_order(spec).filter(|measure| spec.aimable_measure(&measure.key).is_ok()) {
        let cells: Vec<_> = sides.iter().map(|(.., band)| (largest(band, measure), colors.text)).collect();
        table
            .row(ui, &measure.title(), &cells)
            .on_hover_text("The largest over the runs. It has no value if one of them has none");
    }
}

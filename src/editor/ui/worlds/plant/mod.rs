//! The plant's view: its response, and beside it the measures, the plant's form or a robustness test.

mod curve;
mod fields;
mod form;
mod line;
mod measures;
mod picture;
mod plot;
mod robustness;
mod sliders;

use std::sync::Arc;

use egui::{Color32, Frame, Panel, Popup, Rect, ScrollArea, Ui, vec2};
use fuzzyforge::internal::model::{Choice, Severity, choices};
use fuzzyforge::internal::sim::Timeline;
use fuzzyforge::internal::sim::worlds::plant::Plant;
use fuzzyforge::internal::sim::worlds::plant::definition::path;

use super::{RunSide, WorldScene, WorldView};
use crate::editor::session::document::Revision;
use crate::editor::session::figures::FigureChoice;
use crate::editor::session::preview::{PreviewAction, RunMargins, Runs};
use crate::editor::session::storage::{Payload, Purpose};
use crate::editor::ui::action::UiAction;
use crate::editor::ui::figure_menu::figure_menu;
use crate::editor::ui::theme::{ROW, colors};
use crate::editor::ui::widgets::layout::{self, GAP, child, split, split_down};
use crate::editor::ui::widgets::{Icon, icon_button, icon_toggle};

/// From this height on, the measures stay in view under the formulas.
const TALL: f32 = 440.0;
const PICTURE_WIDTH: f32 = 92.0;

choices! {
    /// What is beside the plot.
    Page {
        Measures: "Measures", "The figures of each run, and the parameters' sliders";
        Form: "Formulas", "Edit the plant, the loop and the PID";
        Robustness: "Robustness", "Vary a parameter or the seed, and see the worst case";
    }
}

#[derive(Default)]
struct PlantView {
    page: Page,
    measures: measures::State,
    plot: plot::State,
    robustness: robustness::State,
}

/// One of the runs on show.
#[derive(Clone, Copy)]
struct Series<'a> {
    kind: SeriesKind,
    caption: &'a str,
    timeline: &'a Arc<Timeline>,
    /// Whether the run is the last good one of something that now fails.
    is_stale: bool,
    margins: RunMargins,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum SeriesKind {
    Edited,
    Saved,
    Baseline,
}

pub fn view() -> Box<dyn WorldView> {
    Box::<PlantView>::default()
}

impl SeriesKind {
    fn color(self, ui: &Ui) -> Color32 {
        match self {
            Self::Edited => colors(ui).accent,
            Self::Saved => colors(ui).weak,
            Self::Baseline => colors(ui).series(1),
        }
    }
}

fn baseline_name(scene: &WorldScene<'_>) -> &'static str {
    scene.preview.setup.constants.world().baseline_name()
}

/// What to call the run of the documents as they are.
fn edited_caption<'a>(scene: &WorldScene<'a>) -> &'a str {
    match scene.preview.roles() {
        _ if scene.preview.is_tuned => "Tuned",
        _ if let Some(name) = &scene.preview.own_name => name,
        [] if scene.preview.setup.constants.world().has_baseline() => baseline_name(scene),
        [] => "Plant",
        _ => "Fuzzy",
    }
}

/// The runs that there are, the edited one first.
fn all_series<'a>(scene: &WorldScene<'a>, runs: &'a Runs) -> Vec<Series<'a>> {
    let all = [
        (SeriesKind::Edited, edited_caption(scene), &runs.edited),
        (SeriesKind::Saved, scene.title(RunSide::Compared).unwrap_or_default(), &runs.compared),
        (SeriesKind::Baseline, baseline_name(scene), &runs.baseline),
    ];
    let series = all.into_iter().filter_map(|(kind, caption, response)| {
        Some(Series {
            kind,
            caption,
            timeline: response.timeline.as_ref()?,
            is_stale: !response.faults.is_empty(),
            margins: response.margins,
        })
    });
    series.filter(|series| series.kind != SeriesKind::Saved || !series.is_stale).collect()
}

impl WorldView for PlantView {
    fn arena(&mut self, ui: &mut Ui, _: RunSide, scene: &mut WorldScene<'_>) {
        let plant = Plant::of(&scene.scenario(Revision::Present).constants);
        let (Some(plant), runs) = (plant, &scene.preview.runs) else { return };
        let (mut main, series) = (ui.max_rect(), all_series(scene, runs));
        if let Some(picture) = plant.picture.filter(|_| main.width() > 400.0) {
            let frame;
            (frame, main) = split(main, PICTURE_WIDTH);
            layout::card(ui, frame);
            let frame = Rect::from_center_size(frame.center(), layout::landscape(frame.size(), 2.2));
            picture::paint(ui, frame, picture, &series, runs.position());
        }
        self.plot.show(&mut child(ui, main, "response"), &series, runs, scene);
        self.notices(&mut child(ui, main.shrink(4.0), "notices"), runs, scene);
    }

    fn aspect(&self) -> f32 {
        2.0
    }

    fn side_width(&self, whole: f32) -> f32 {
        if self.page == Page::Measures { (whole * 0.4).clamp(276.0, 304.0) } else { (whole * 0.44).min(460.0) }
    }

    fn needs_height_beside(&self) -> bool {
        self.page == Page::Form
    }

    fn instruments(&mut self, ui: &mut Ui, scene: &mut WorldScene<'_>) {
        let plant = Plant::of(&scene.scenario(Revision::Present).constants);
        let (Some(plant), runs) = (plant, &scene.preview.runs) else { return };
        let (mut side, series) = (ui.max_rect(), all_series(scene, runs));
        if side.height() >= TALL && self.page == Page::Form && plant.track.is_some() {
            let below;
            (side, below) =
                split_down(side, side.height() - self.measures.height(scene.preview.setup.spec()) - 2.0 * GAP - GAP);
            layout::card(ui, below);
            self.measures.table(&mut child(ui, below.shrink(GAP), "measures"), &series);
        }
        layout::card(ui, side);
        let ui = &mut child(ui, side.shrink2(vec2(1.0, 4.0)), ("side", scene.document.id));
        self.side(ui, &plant, &series, runs, scene);
        let wanted = (self.page == Page::Robustness).then(|| self.robustness.wanted(&plant, scene)).flatten();
        if wanted != scene.preview.robustness.sweep {
            scene.act(PreviewAction::Sweep(wanted));
        }
    }

    fn header(&mut self, ui: &mut Ui, scene: &mut WorldScene<'_>) {
        let runs = &scene.preview.runs;
        ui.spacing_mut().item_spacing.x = 2.0;
        let help = "The plant, the setpoints, the limits and the structure";
        if !scene.document.is_scenario() && ui.button("Loop…").on_hover_text(help).clicked() {
            scene.out.push(UiAction::EditLoop(scene.document.id));
        }
        let is_pinned = scene.preview.comparison.as_ref().is_some_and(|comparison| comparison.pinned.is_some());
        if icon_toggle(ui, Icon::Pin, "Keep this design to compare with", is_pinned).clicked() {
            if scene.preview.comparison.is_none() {
                scene.act(PreviewAction::ToggleComparison);
            }
            scene.act(PreviewAction::PinComparison(!is_pinned));
        }
        Popup::menu(&icon_button(ui, Icon::Export, "Export the run")).show(|ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            let name = scene.document.name();
            let of_baseline = format!("The {}'s trace as CSV…", scene.preview.setup.constants.world().baseline_noun());
            for (caption, suffix, response) in
                [("Trace as CSV…", "trace", &runs.edited), (&of_baseline, "baseline", &runs.baseline)]
            {
                let timeline = response.timeline.clone().filter(|_| response.faults.is_empty());
                let button = ui.add_enabled(timeline.is_some(), egui::Button::new(caption));
                if let Some(timeline) = timeline.filter(|_| button.clicked()) {
                    let payload = Payload::new(format!("{name}-{suffix}"), "csv", move |_, _| Ok(timeline.to_table()));
                    scene.out.push(UiAction::Pick(Purpose::Export(payload)));
                }
                button.on_disabled_hover_text("There is no such run now");
            }
            figure_menu(ui, FigureChoice::Response, scene.out);
        });
    }
}

impl PlantView {
    fn side(&mut self, ui: &mut Ui, plant: &Plant, series: &[Series<'_>], runs: &Runs, scene: &mut WorldScene<'_>) {
        let inset = Frame::NONE.inner_margin(egui::Margin::symmetric(7, 0));
        ui.spacing_mut().item_spacing.y = 3.0;
        ui.horizontal(|ui| {
            ui.add_space(3.0);
            (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (1.0, 6.0);
            for &page in Page::ALL {
                ui.selectable_value(&mut self.page, page, page.caption()).on_hover_text(page.help());
            }
        });
        ScrollArea::vertical().id_salt(self.page).auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
            inset.show(ui, |ui| match self.page {
                Page::Measures => {
                    if plant.track.is_none() {
                        layout::hint(ui, "There are no measures until the plant says what to track, under Formulas.");
                    }
                    if ui.available_width() > 600.0 {
                        ui.spacing_mut().item_spacing.x = 24.0;
                        ui.columns_const(|[left, right]| {
                            right.spacing_mut().item_spacing.x = 6.0;
                            self.measures.table(left, series);
                            sliders::show(right, plant, scene);
                        });
                    } else {
                        self.measures.table(ui, series);
                        sliders::show(ui, plant, scene);
                    }
                }
                Page::Form => form::show(ui, plant, runs, scene),
                Page::Robustness if self.robustness.show(ui, plant, scene) => self.page = Page::Measures,
                Page::Robustness => {}
            });
        });
    }

    /// Draws the progress and the faults over the plot, so that nothing moves as they come and go.
    fn notices(&mut self, ui: &mut Ui, runs: &Runs, scene: &mut WorldScene<'_>) {
        if let Some(done) = scene.preview.catching_up() {
            let row =
                Rect::from_center_size(ui.max_rect().center(), vec2(ui.max_rect().width().min(300.0) - 24.0, ROW));
            layout::card(ui, row.expand(6.0));
            if layout::progress(&mut child(ui, row, "progress"), done, "Running") {
                scene.act(PreviewAction::StopComputing);
            }
        } else if scene.preview.is_pending() {
            ui.request_repaint_after(std::time::Duration::from_millis(100));
        }
        let lead = format!("The {} fails. ", scene.preview.setup.constants.world().baseline_noun());
        let of_baseline = runs.baseline.faults.first().map(|fault| (Severity::Warning, lead.as_str(), fault));
        let fault = runs.edited.faults.first().map(|fault| (Severity::Error, "", fault)).or(of_baseline);
        if fault.is_none() && scene.preview.crash.is_none() {
            return;
        }
        Panel::bottom("faults").frame(Frame::NONE).resizable(false).show_separator_line(false).show(ui, |ui| {
            scene.preview.crash.iter().for_each(|crash| layout::crash_banner(ui, crash));
            let Some((severity, lead, fault)) = fault else { return };
            let place = fault.path.strip_prefix(&path("")).map(|place| format!("{place}: ")).unwrap_or_default();
            layout::banner(ui, severity, &format!("{lead}{place}{}", fault.message), |ui| {
                if !fault.path.is_empty() && self.page != Page::Form && ui.button("Show the formulas").clicked() {
                    self.page = Page::Form;
                }
            });
        });
    }
}

/// Names for a narrow place. A long one loses the words that it shares at its start with another, so that cutting its end
/// cannot make the two alike.
fn told_apart<'a>(names: impl Iterator<Item = &'a str> + Clone) -> Vec<String> {
    const SHORT: usize = 9;
    let shortened = |name: &'a str| {
        let starts_word = |at: usize| {
            let (last, next) = (name[..at].chars().next_back(), name[at..].chars().next());
            last.zip(next).is_some_and(|(last, next)| {
                !last.is_alphanumeric()
                    || (next.is_uppercase() && last.is_lowercase())
                    || next.is_numeric() != last.is_numeric()
            })
        };
        let is_shared = |at: usize| names.clone().any(|other| other != name && other.starts_with(&name[..at]));
        let cut = name.char_indices().map(|(at, _)| at).rfind(|&at| starts_word(at) && is_shared(at));
        cut.filter(|_| name.chars().count() > SHORT).map_or(name.into(), |at| format!("…{}", &name[at..]))
    };
    names.clone().map(shortened).collect()
}

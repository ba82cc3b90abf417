//! The view of a world that has no picture of its own.

use egui::Ui;
use fuzzyforge::internal::model::number;

use super::{RunSide, WorldScene, WorldView};

/// Lists a run's named channels at the step on show.
pub struct Readings;

impl WorldView for Readings {
    fn arena(&mut self, ui: &mut Ui, side: RunSide, scene: &mut WorldScene<'_>) {
        let Some(timeline) = &scene.run(side).timeline else { return };
        let sample = timeline.sample_or_last(scene.preview.runs.position()).unwrap_or_default();
        for (name, &value) in timeline.channels.names.iter().zip(sample) {
            let title = scene.title(side).map(|title| format!("{title}: ")).unwrap_or_default();
            ui.label(format!("{title}{name} {}", number::brief(value)));
        }
    }
}

//! The view of the world that only tests have.

use egui::Ui;
use fuzzyforge::internal::sim::worlds::toy::Room;

use super::{RunSide, WorldScene, WorldView};

pub fn view() -> Box<dyn WorldView> {
    Box::new(ToyView)
}

struct ToyView;

impl WorldView for ToyView {
    fn arena(&mut self, ui: &mut Ui, side: RunSide, scene: &mut WorldScene<'_>) {
        if let Some(room) = scene.state::<Room>(side) {
            ui.label(format!("{} room: {:.2}°", scene.title(side).unwrap_or("The"), room.temperature));
        }
    }
}

//! How each world is drawn. A view has a folder here, named as its world's in `tools/sim/worlds`.

mod arena;
mod plant;
mod plate;
mod readings;
mod scene;
mod swarm;
mod turret;

pub use scene::{RunSide, WorldScene};

use egui::Ui;
use fuzzyforge::internal::sim::WorldKind;

/// One world's pictures and controls. The preview panel supplies all that worlds have in common:
/// running, rewinding, constants, roles and comparing.
pub trait WorldView {
    /// Draws one run, in all of `ui`. A world that is computed whole is asked once, and draws all of its runs.
    fn arena(&mut self, ui: &mut Ui, side: RunSide, scene: &mut WorldScene<'_>);

    /// Draws charts and readings beside the arena, unless a comparison needs the room.
    fn instruments(&mut self, _ui: &mut Ui, _scene: &mut WorldScene<'_>) {}

    /// How many times as wide as it is tall the arena should be.
    fn aspect(&self) -> f32 {
        1.15
    }

    /// The least width that the instruments need in a preview of this width.
    fn side_width(&self, _whole: f32) -> f32 {
        0.0
    }

    /// Whether the instruments must stay beside the arena even in a tall preview.
    fn needs_height_beside(&self) -> bool {
        false
    }

    /// Adds controls to the preview's header, after the list of scenarios.
    fn header(&mut self, _ui: &mut Ui, _scene: &mut WorldScene<'_>) {}
}

/// The view of a listed world.
fn view_of(kind: WorldKind) -> Box<dyn WorldView> {
    match kind.spec().key.as_str() {
        "turret" => turret::view(),
        "arena" => arena::view(),
        "swarm" => swarm::view(),
        "plant" => plant::view(),
        _ => Box::new(readings::Readings),
    }
}

/// A view for each of the listed worlds.
pub struct WorldViews(Vec<Box<dyn WorldView>>);

impl Default for WorldViews {
    fn default() -> Self {
        Self(WorldKind::all().map(view_of).collect())
    }
}

impl WorldViews {
    pub fn of(&mut self, kind: WorldKind) -> &mut dyn WorldView {
        self.0[kind.index()].as_mut()
    }
}

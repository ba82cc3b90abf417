//! How each world is drawn. A view has a folder here, named as its world's in `tools/sim/worlds`.

mod plant;
mod readings;
mod scene;
mod swarm;
mod turret;

pub use scene::{RunSide, WorldScene};

use std::sync::Arc;

use egui::Ui;
use fuzzyforge::internal::model::controller::Controller;
use fuzzyforge::internal::sim::{Constants, WorldKind};

use crate::editor::session::document::Document;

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

    /// The questions with which this world makes a scenario for any system, if it can.
    fn starter(&self) -> Option<Box<dyn Starter>> {
        None
    }
}

/// A world's part of the dialog "Preview this system…".
pub trait Starter {
    /// Draws the questions, and gives what the answers make.
    ///
    /// # Errors
    /// Fails with the reason, if the answers make no world.
    fn show(&mut self, ui: &mut Ui, document: &Document) -> Result<NewPreview, String>;
}

/// A world that is made for one design.
#[derive(Clone)]
pub struct NewPreview {
    pub constants: Constants,
    /// The controller that the design needs there, unless it has one.
    pub controller: Option<Arc<Controller>>,
}

/// The first world that can run any system, with its questions.
pub fn starter() -> Option<(WorldKind, Box<dyn Starter>)> {
    WorldKind::all().find_map(|kind| Some((kind, view_of(kind).starter()?)))
}

/// The view of a listed world.
fn view_of(kind: WorldKind) -> Box<dyn WorldView> {
    match kind.spec().key.as_str() {
        "turret" => turret::view(),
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

//! The list of worlds. Each has a folder here, and one for its view in `editor/ui/worlds`.

pub mod arena;
pub mod plant;
pub mod swarm;
pub mod turret;

use std::sync::{Arc, OnceLock};

use super::{Spec, World};
use crate::tools::presets::Preset;

/// A world as it is listed, with what it ships with.
pub type Listing = (Arc<dyn World>, Examples);

static WORLDS: OnceLock<Vec<Listing>> = OnceLock::new();

/// The worlds in the order of a menu. The first is what a new user sees.
fn built_in() -> Vec<Listing> {
    vec![
        (turret::world(), turret::presets::EXAMPLES),
        (arena::world(), arena::presets::EXAMPLES),
        (swarm::world(), swarm::presets::EXAMPLES),
        (plant::world(), plant::presets::EXAMPLES),
    ]
}

/// Lists one more world after the built-in ones, as the editor's tests do.
///
/// # Panics
/// Panics if the list has been read already.
pub fn add(listing: Listing) {
    WORLDS.set(built_in().into_iter().chain([listing]).collect()).expect("the list has not been read yet");
}

fn listed() -> &'static [Listing] {
    WORLDS.get_or_init(built_in)
}

/// The files that are compiled into the program for one world.
#[derive(Debug)]
pub struct Examples {
    /// The world's systems, its roles' stock ones included.
    pub systems: &'static [Preset],
    /// The world's projects, which may name its systems.
    pub projects: &'static [Preset],
    /// The world's scenarios. The first is the default, and there must be one.
    pub scenarios: &'static [Preset],
}

/// One of the listed worlds. The default is the first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct WorldKind(usize);

impl WorldKind {
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..listed().len()).map(Self)
    }

    /// Finds a world by its key, in any case.
    pub fn find(key: &str) -> Option<Self> {
        Self::all().find(|kind| kind.spec().key.eq_ignore_ascii_case(key.trim()))
    }

    /// The world's place in the list.
    pub fn index(self) -> usize {
        self.0
    }

    /// The world as it is listed. If users write such worlds, each scenario has another of its own.
    pub fn world(self) -> &'static Arc<dyn World> {
        &listed()[self.0].0
    }

    pub fn spec(self) -> &'static Spec {
        self.world().spec()
    }

    pub fn examples(self) -> &'static Examples {
        &listed()[self.0].1
    }
}

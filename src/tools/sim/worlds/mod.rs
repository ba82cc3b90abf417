//! The list of worlds. Each has a folder here, and one for its view in `app/worlds`.

use std::sync::{Arc, LazyLock};

use super::{Spec, World};

/// Declares each world's module, which has a function `world`, and lists them all.
macro_rules! worlds {
    ($($(#[$condition:meta])* $world:ident,)+) => {
        $($(#[$condition])* pub mod $world;)+

        static WORLDS: LazyLock<Vec<Arc<dyn World>>> = LazyLock::new(|| vec![$($(#[$condition])* $world::world()),+]);
    };
}

// In the order of a menu. The first is what a new user sees.
worlds! {
    turret,
    swarm,
    plant,
    #[cfg(test)] toy,
}

/// One of the listed worlds. The default is the first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct WorldKind(usize);

impl WorldKind {
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..WORLDS.len()).map(Self)
    }

    /// Finds a world by its key, in any case.
    pub fn find(key: &str) -> Option<Self> {
        Self::all().find(|kind| kind.spec().key.eq_ignore_ascii_case(key.trim()))
    }

    /// Its place in the list.
    pub fn index(self) -> usize {
        self.0
    }

    pub fn world(self) -> &'static Arc<dyn World> {
        &WORLDS[self.0]
    }

    pub fn spec(self) -> &'static Spec {
        self.world().spec()
    }
}

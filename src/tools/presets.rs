//! Files that are compiled into the program, and the starter systems. Each world brings its own.

use crate::runtime::model::System;
use crate::runtime::project::{Chain, Member};

/// A built-in system, project or scenario.
#[derive(Debug, PartialEq)]
pub struct Preset {
    /// The stem of the preset's file name.
    pub name: &'static str,
    /// One line on what the preset is. A scenario has that in its file instead.
    pub summary: &'static str,
    /// Inputs at which several rules fire, for a first look.
    pub probe: &'static [f64],
    /// The file's text.
    pub json: &'static str,
}

/// The [`Preset`] for a file under `presets/`.
macro_rules! preset {
    ($folder:literal / $name:literal) => {
        $crate::tools::presets::preset!($folder / $name, [], "")
    };
    ($folder:literal / $name:literal, $probe:expr, $summary:literal) => {
        $crate::tools::presets::Preset {
            name: $name,
            summary: $summary,
            probe: &$probe,
            json: include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/presets/", $folder, "/", $name, ".json")),
        }
    };
}
pub(crate) use preset;

pub const TIPPER: Preset =
    preset!("starters" / "Tipper", [6.5, 7.0], "The classic first system: a tip from the service and the food");
pub const GUARD: Preset =
    preset!("starters" / "Guard", [55.0, 12.0, 14.0], "A game character that decides how to fight, hide and move");

/// The systems that belong to no world.
pub const STARTERS: &[Preset] = &[TIPPER, GUARD];

impl Preset {
    /// The preset's system.
    pub fn system(&self) -> System {
        System::from_bytes(self.json.as_bytes()).expect("a test reads every built-in system")
    }

    /// The preset's system, compiled.
    pub fn chain(&self) -> Chain {
        Member::new(self.name, self.system()).into()
    }
}

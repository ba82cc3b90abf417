//! What is remembered between runs. A missing or damaged file gives the defaults.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::document::Origin;
use crate::files::{self, FileError};
use crate::sim::WorldKind;

const FILE: &str = "settings.json";
const MAX_RECENT: usize = 10;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub struct Settings {
    version: u32,
    pub theme: Theme,
    /// `None` before the first run.
    pub open: Option<Vec<Remembered>>,
    /// An index into `open`.
    pub active: usize,
    /// The latest first.
    pub recent: Vec<PathBuf>,
    pub tab: Tab,
    pub preview: PreviewSize,
    /// Whether the preview is hidden only because the active system plays in no world.
    pub preview_is_parked: bool,
    #[serde(with = "by_key")]
    pub world: WorldKind,
    pub show_systems: bool,
    pub sort_by_strength: bool,
    pub window: [f32; 2],
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: 1,
            theme: Theme::Desktop,
            open: None,
            active: 0,
            recent: Vec::new(),
            tab: Tab::Sets,
            preview: PreviewSize::Docked,
            preview_is_parked: false,
            world: WorldKind::Turret,
            show_systems: true,
            sort_by_strength: false,
            window: [1280.0, 800.0],
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Theme {
    Desktop,
    Light,
    Dark,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Tab {
    Variables,
    Sets,
    Rules,
    Analysis,
    Data,
    Tune,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum PreviewSize {
    Hidden,
    Docked,
    Full,
}

mod by_key {
    use serde::Deserialize;

    use crate::model::Choice;

    pub fn serialize<S: serde::Serializer>(choice: &impl Choice, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(choice.key())
    }

    pub fn deserialize<'de, D: serde::Deserializer<'de>, C: Choice + Default>(deserializer: D) -> Result<C, D::Error> {
        Ok(C::from_key(&String::deserialize(deserializer)?).unwrap_or_default())
    }
}

/// A document that was open.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Remembered {
    #[serde(flatten)]
    pub source: Source,
    #[serde(default)]
    pub probe: Vec<Option<f64>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Source {
    File(PathBuf),
    Preset(String),
}

impl Source {
    /// `None` for what cannot be opened again, or named in JSON.
    pub fn of(origin: &Origin) -> Option<Self> {
        match origin {
            Origin::Preset(preset) => Some(Self::Preset(preset.name.into())),
            _ => Some(Self::File(origin.file()?.to_str()?.into())),
        }
    }
}

/// The folder for settings and recovery files, unless the platform has none.
pub fn home() -> Option<PathBuf> {
    std::env::var_os("FUZZYFORGE_HOME").map(PathBuf::from).or_else(|| Some(dirs::config_dir()?.join("fuzzyforge")))
}

impl Settings {
    pub fn load(home: Option<&Path>) -> Self {
        let bytes = home.and_then(|home| files::read(&home.join(FILE)).ok());
        bytes.and_then(|bytes| serde_json::from_str(&crate::formats::text::decode(&bytes)).ok()).unwrap_or_default()
    }

    pub fn save(&self, home: &Path) -> Result<(), FileError> {
        // If the folder cannot be made, saving says why.
        let _ = std::fs::create_dir_all(home);
        files::save(&home.join(FILE), &serde_json::to_vec_pretty(self).expect("only paths in UTF-8 are remembered"))
    }

    pub fn note_recent(&mut self, path: &Path) {
        if path.to_str().is_some() {
            self.recent.retain(|recent| recent != path);
            self.recent.insert(0, path.to_owned());
            self.recent.truncate(MAX_RECENT);
        }
    }
}

impl From<Theme> for egui::ThemePreference {
    fn from(theme: Theme) -> Self {
        match theme {
            Theme::Desktop => Self::System,
            Theme::Light => Self::Light,
            Theme::Dark => Self::Dark,
        }
    }
}

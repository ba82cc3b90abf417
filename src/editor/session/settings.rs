//! What is remembered between runs. A missing or damaged file gives the defaults.

use std::path::{Path, PathBuf};

use fuzzyforge::internal::files::{self, FileError};
use fuzzyforge::internal::link;
use fuzzyforge::internal::project::Source;
use fuzzyforge::internal::sim::WorldKind;
use serde::{Deserialize, Serialize};

use super::document::{Origin, TableSource};

const FILE: &str = "settings.json";
const MAX_RECENT: usize = 10;
const MAX_AGREED: usize = 1000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub struct Settings {
    version: u32,
    /// The colours of the window.
    pub theme: Theme,
    /// The documents that were open, or `None` before the first run.
    pub open: Option<Vec<Remembered>>,
    /// The built-in scenarios that were open, with the one that each world ran last.
    pub scenarios: Vec<RememberedScenario>,
    /// The active document's index in `open`.
    pub active: usize,
    /// The files that were opened or saved lately, the latest first.
    pub recent: Vec<PathBuf>,
    /// The tab on show.
    pub tab: Tab,
    /// How much room the preview takes.
    pub preview: PreviewSize,
    /// Earlier releases stored a preview as hidden, and set this, while the design had none. It is only read.
    #[serde(skip_serializing)]
    preview_is_parked: bool,
    /// The world that the preview shows.
    #[serde(with = "by_key")]
    pub world: WorldKind,
    /// Whether the preview shows the user's own game in the world's place.
    pub shows_game: bool,
    /// The port that the live link listens on once it is turned on.
    pub link_port: u16,
    /// Where documents may write their remembered exports, the latest last.
    pub agreed_exports: Vec<AgreedExport>,
    /// What each remembered export's file held when it was last written, the latest last.
    pub written_exports: Vec<WrittenExport>,
    /// Whether the list of systems is open.
    pub show_systems: bool,
    /// Whether the probe lists the strongest rules first.
    pub sort_by_strength: bool,
    /// Whether the window says what Unreal's plugin cannot load.
    pub checks_unreal: bool,
    /// The window's width and height.
    pub window: [f32; 2],
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: 1,
            theme: Theme::Desktop,
            open: None,
            scenarios: Vec::new(),
            active: 0,
            recent: Vec::new(),
            tab: Tab::Sets,
            preview: PreviewSize::Docked,
            preview_is_parked: false,
            world: WorldKind::default(),
            shows_game: false,
            link_port: link::DEFAULT_PORT,
            agreed_exports: Vec::new(),
            written_exports: Vec::new(),
            show_systems: true,
            sort_by_strength: false,
            checks_unreal: false,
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
    Overview,
    Variables,
    Sets,
    Rules,
    Analysis,
    Data,
    Tune,
}

impl Tab {
    /// Whether the tab edits one system. For a project, the diagram takes the place of such tabs.
    pub fn is_for_editing(self) -> bool {
        matches!(self, Self::Overview | Self::Variables | Self::Sets | Self::Rules)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum PreviewSize {
    Hidden,
    Docked,
    Full,
}

mod by_key {
    use serde::Deserialize;

    use fuzzyforge::internal::sim::WorldKind;

    pub fn serialize<S: serde::Serializer>(kind: &WorldKind, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&kind.spec().key)
    }

    pub fn deserialize<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<WorldKind, D::Error> {
        Ok(WorldKind::find(&String::deserialize(deserializer)?).unwrap_or_default())
    }
}

/// A place that this user lets one document's exports go to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct AgreedExport {
    /// The document's file.
    pub document: PathBuf,
    /// The file that the document may write.
    pub target: PathBuf,
}

/// A file as a remembered export left it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct WrittenExport {
    /// The file that was written.
    pub target: PathBuf,
    /// The checksum of the file's text.
    pub checksum: files::Checksum,
}

/// A document that was open.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Remembered {
    /// Where the document came from.
    #[serde(flatten)]
    pub source: Location,
    /// Each slider's value, if it had one of its own.
    #[serde(default)]
    pub probe: Vec<Option<f64>>,
    /// The table that was loaded beside the document.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub table: Option<TableSource>,
    /// The members of a built-in project, since one may have been saved under another name.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub systems: Vec<Location>,
}

/// A built-in scenario that was open.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct RememberedScenario {
    /// The world that the scenario comes with.
    #[serde(with = "by_key")]
    pub world: WorldKind,
    /// The scenario's name among its world's built-in ones.
    pub name: String,
    /// The systems that the scenario ran, which may be the user's own.
    pub systems: Vec<Location>,
}

/// Where a document can be opened from again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Location {
    File(PathBuf),
    Preset(String),
}

impl Location {
    /// How a project or a scenario would refer to the document at this location.
    pub fn source(self) -> Source {
        match self {
            Self::File(path) => Source::File(files::paths::normalized(&path)),
            Self::Preset(name) => Source::BuiltIn(name),
        }
    }

    /// The location of what a project or a scenario names, unless it is unsaved or its path cannot be written in JSON.
    pub fn of_source(source: &Source) -> Option<Self> {
        match source {
            Source::BuiltIn(name) => Some(Self::Preset(name.clone())),
            Source::File(path) => Some(Self::File(path.to_str()?.into())),
            Source::Unsaved(_) => None,
        }
    }

    /// The location of a document, unless it has never been saved or its path cannot be written in JSON.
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
        let mut settings: Self = bytes
            .and_then(|bytes| serde_json::from_str(&fuzzyforge::internal::formats::text::decode(&bytes)).ok())
            .unwrap_or_default();
        if std::mem::take(&mut settings.preview_is_parked) {
            settings.preview = PreviewSize::Docked;
        }
        settings
    }

    pub fn save(&self, home: &Path) -> Result<(), FileError> {
        // If the folder cannot be made, saving says why.
        let _ = std::fs::create_dir_all(home);
        files::save(&home.join(FILE), &serde_json::to_vec_pretty(self).expect("only paths in UTF-8 are remembered"))
    }

    /// Shows a tab, which an enlarged preview would cover.
    pub fn show_tab(&mut self, tab: Tab) {
        self.tab = tab;
        if self.preview == PreviewSize::Full {
            self.preview = PreviewSize::Docked;
        }
    }

    /// Shows a world in the preview, and reveals the preview if it is hidden.
    pub fn show_world(&mut self, kind: WorldKind) {
        (self.world, self.shows_game) = (kind, false);
        self.reveal_preview();
    }

    /// Shows the user's own game in the preview, and reveals the preview if it is hidden.
    pub fn show_game(&mut self) {
        self.shows_game = true;
        self.reveal_preview();
    }

    fn reveal_preview(&mut self) {
        if self.preview == PreviewSize::Hidden {
            self.toggle_preview(PreviewSize::Hidden);
        }
    }

    /// Gives the preview this size or, if it has it already, its usual one.
    pub fn toggle_preview(&mut self, size: PreviewSize) {
        self.preview = if self.preview == size { PreviewSize::Docked } else { size };
    }

    pub fn agree(&mut self, agreed: AgreedExport) {
        if !self.agreed_exports.contains(&agreed) {
            self.agreed_exports.drain(..self.agreed_exports.len().saturating_sub(MAX_AGREED - 1));
            self.agreed_exports.push(agreed);
        }
    }

    pub fn note_export(&mut self, written: WrittenExport) {
        self.written_exports.retain(|old| old.target != written.target);
        self.written_exports.drain(..self.written_exports.len().saturating_sub(MAX_AGREED - 1));
        self.written_exports.push(written);
    }

    pub fn note_recent(&mut self, path: &Path) {
        if path.to_str().is_some() {
            self.recent.retain(|recent| recent != path);
            self.recent.insert(0, path.to_owned());
            self.recent.truncate(MAX_RECENT);
        }
    }
}

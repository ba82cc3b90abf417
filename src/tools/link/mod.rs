//! The live link: a running game asks for each answer, and what it asked is kept.
//!
//! The [`Server`] only evaluates. No request reads, writes or names a file, or changes a system.

mod agents;
mod layout;
mod protocol;
mod recording;
mod server;
mod table;

pub use agents::{Agents, Past, ServedVersion, first_dt};
pub use layout::RecordLayout;
pub use protocol::{Answerer, Served};
pub use recording::{Record, Snapshot, winners};
pub use server::{Server, Status};
pub use table::CsvWriter;

/// The port that the clients try unless they are told another.
pub const DEFAULT_PORT: u16 = 7455;

/// A file that a game includes in order to use the link.
pub struct Client {
    /// The client's language, and who uses it.
    pub caption: &'static str,
    /// The file's name, without its extension.
    pub stem: &'static str,
    /// The extension, without its dot.
    pub extension: &'static str,
    pub text: &'static str,
}

pub const CLIENTS: [Client; 3] = [
    Client {
        caption: "C#, for Unity or Godot",
        stem: "FuzzyLink",
        extension: "cs",
        text: include_str!("../../../assets/clients/FuzzyLink.cs"),
    },
    Client {
        caption: "GDScript, for Godot",
        stem: "fuzzy_link",
        extension: "gd",
        text: include_str!("../../../assets/clients/fuzzy_link.gd"),
    },
    Client {
        caption: "Python",
        stem: "fuzzy_link",
        extension: "py",
        text: include_str!("../../../assets/clients/fuzzy_link.py"),
    },
];

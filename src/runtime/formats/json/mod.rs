//! The JSON preset: schema 2 of Unreal's Fuzzy Logic plugin, and our extensions of it, 102 to 104.

mod activation;
pub mod comments;
pub mod controller;
mod decision;
mod editor_data;
mod exports;
pub mod fields;
mod function;
pub mod layout;
pub mod preview;
mod read;
pub mod requirement;
pub mod schema;
pub mod signal;
pub mod syntax;
mod write;

pub use editor_data::{read_pin, write_pin};
pub use exports::{read_exports, write_export};
pub use read::read;
pub use write::write;

//! What a game links: a system, its engine, its file formats, projects of several systems, and the disk.

pub mod design;
pub mod engine;
pub mod files;
pub mod formats;
pub mod model;
pub mod project;
#[cfg(test)]
pub mod testing;

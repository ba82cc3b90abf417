//! The ways in which a person changes a design. Each function here reads the model, and returns an edit or a new value.

pub mod clipboard;
pub mod completion;
pub mod controller;
pub mod conversion;
pub mod extraction;
pub mod groups;
pub mod handles;
pub mod labels;
pub mod naming;
pub mod painting;
pub mod project_edit;
pub mod query;
pub mod requirement;
pub mod rewording;
pub mod set_rows;
pub mod template;
pub mod tidy;
pub mod usage;
pub mod values;
pub mod vocabulary;

//! The editor's parts, each on its own.

mod clipboard;
mod command;
mod conversion;
mod file_request;
mod groups;
mod handles;
mod labels;
mod merging;
mod movement;
mod partition;
mod placement;
mod project_edit;
mod query;
mod recipes;
mod rewording;
mod rule_tools;
mod set_rows;
mod template;

//! The editor's parts, each on its own.

mod clipboard;
mod command;
mod conversion;
mod groups;
mod handles;
mod merging;
mod movement;
mod partition;
mod picker;
mod placement;
mod project_edit;
mod query;
mod rule_tools;
mod template;

//! The `fuzzyforge` program: a subcommand, or else the editor.

#![cfg_attr(all(windows, feature = "gui"), windows_subsystem = "windows")]

mod cli;
#[cfg(feature = "gui")]
mod editor;

/// What stands in for the editor in a build without one.
#[cfg(not(feature = "gui"))]
mod editor {
    pub fn run(_: Vec<std::path::PathBuf>) -> Result<(), String> {
        Err("this build has no editor; run `fuzzyforge --help` for the command line".into())
    }
}

fn main() -> std::process::ExitCode {
    cli::run(editor::run)
}

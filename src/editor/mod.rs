//! The editor: a session that holds the user's work, and the window that shows it.

mod authoring;
#[path = "authoring/naming.rs"]
mod naming;
mod session;
#[path = "authoring/set_rows.rs"]
mod set_rows;
#[cfg(test)]
mod tests;
mod ui;

pub use ui::run;

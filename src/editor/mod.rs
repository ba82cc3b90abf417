//! The editor: a session that holds the user's work, and the window that shows it.

mod authoring;
mod session;
#[cfg(test)]
mod tests;
mod ui;

pub use ui::run;

//! All that the editor does with files: asking for them, opening, saving, exporting and watching
//! them, and keeping unsaved work safe.

mod exporting;
mod picker;
mod recovery;
mod recovery_store;
mod recovery_writer;
mod saving;
mod scenarios;
mod session;
mod watcher;
mod watching;

pub use exporting::Payload;
pub use picker::{Picker, Purpose, Request};
pub use recovery_store::Abandoned;
pub use recovery_writer::RecoveryWriter;
pub use saving::Next;
pub use watcher::Watcher;
pub use watching::Choose;

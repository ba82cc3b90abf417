//! Short messages that go away by themselves.

use std::time::{Duration, Instant};

/// The latest message, which the status bar shows for a while.
#[derive(Default)]
pub struct Toasts(Option<(String, Instant)>);

impl Toasts {
    pub fn add(&mut self, message: impl Into<String>) {
        let message = message.into();
        let reading_time = Duration::from_millis(3000 + 60 * message.len() as u64);
        self.0 = Some((message, Instant::now() + reading_time));
    }

    /// The message to show, if its time is not up.
    pub fn current(&self, ctx: &egui::Context) -> Option<&str> {
        let (message, until) = self.0.as_ref()?;
        ctx.request_repaint_after(until.checked_duration_since(Instant::now())?);
        Some(message)
    }
}

//! The scenario that presets and projects both keep under `Editor`.

use std::sync::Arc;

use serde_json::Value;

use super::fields::Fields;

pub const KEY: &str = "Preview";
/// The way to the scenario from the top of its file.
pub const PATH: &str = "Editor.Preview";

/// Takes the scenario as it is, so that a fault in it keeps no design from opening. Anything but an object is another
/// tool's, and stays an unknown key.
pub fn take(editor: &mut Fields) -> Option<Arc<Value>> {
    editor.take_if(KEY, |value| value.is_object().then(|| Arc::new(value.clone())))
}

//! The commands' shortcuts.

use crate::editor::ui::command::*;

#[test]
fn no_two_commands_share_a_shortcut_or_a_caption() {
    for (index, a) in Command::ALL.iter().enumerate() {
        for b in &Command::ALL[..index] {
            assert_ne!(a.caption(), b.caption());
            assert!(a.shortcuts().iter().all(|shortcut| !b.shortcuts().contains(shortcut)), "{a:?} and {b:?}");
        }
    }
}

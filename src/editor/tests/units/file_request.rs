//! The desktop's file dialogs.

use crate::editor::session::storage::Purpose;
use crate::editor::ui::file_request::*;

#[test]
fn any_file_can_be_opened_on_every_platform() {
    let (title, folder) = Default::default();
    let open = FileRequest { purpose: Purpose::Open, title, folder, name: None, extensions: vec!["json"] };
    assert_eq!(open.filters(true), []);
    assert_eq!(open.filters(false)[1].1, ["*"]);
    assert_eq!(FileRequest { name: Some("a.json".into()), ..open }.filters(true)[0].1, ["json"]);
}

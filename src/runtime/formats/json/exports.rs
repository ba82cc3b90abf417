//! The list of remembered exports, which presets and projects both keep under `Editor`.

use serde_json::Value;

use super::fields::{Node, Read};
use super::layout::Object;
use crate::runtime::model::{Diagnostic, MAX_EXPORTS, RememberedExport};

pub fn read_exports(node: Node, remarks: &mut Vec<Diagnostic>) -> Read<Vec<RememberedExport>> {
    node.at_most(MAX_EXPORTS, "exports")?.each(|node| {
        let mut fields = node.fields()?;
        Ok(RememberedExport {
            path: fields.required("Path", Node::text)?.replace('\\', "/").into(),
            is_float: fields.or_default("Float", Node::flag)?,
            table: fields.optional("Table", |node| node.whole(2..=1 << 20))?,
            has_test_rows: fields.or_default("TestRows", Node::flag)?,
            is_for_fuzzylite: fields.or_default("ForFuzzylite", Node::flag)?,
            on_save: fields.or_default("OnSave", Node::flag)?,
            extras: fields.finish(remarks),
        })
    })
}

pub fn write_export(export: &RememberedExport) -> Value {
    Object::default()
        .put("Path", export.path.to_string_lossy().replace('\\', "/"))
        .maybe("Float", export.is_float.then_some(true))
        .maybe("Table", export.table)
        .maybe("TestRows", export.has_test_rows.then_some(true))
        .maybe("ForFuzzylite", export.is_for_fuzzylite.then_some(true))
        .maybe("OnSave", export.on_save.then_some(true))
        .extras(&export.extras)
        .into()
}

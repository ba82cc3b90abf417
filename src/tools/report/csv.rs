//! A table as CSV.

use super::document::Table;
use crate::tools::data::Writer;

pub fn table(table: &Table, has_title: bool) -> String {
    let mut bytes = Vec::new();
    let mut writer = Writer::new(&mut bytes);
    for row in has_title.then(|| vec![table.title.clone()]).iter().chain(&table.rows) {
        row.iter().for_each(|cell| writer.text(cell));
        writer.end_row().expect("writing to memory cannot fail");
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

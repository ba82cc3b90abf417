//! A run's samples as a table.

use std::io::{self, Write};

use super::Timeline;
use crate::runtime::model::number;
use crate::tools::data::Writer;

impl Timeline {
    /// The named channels as CSV, with a row for each sample.
    pub fn to_table(&self) -> Vec<u8> {
        let mut table = Vec::new();
        self.write_table(Writer::new(&mut table)).expect("writing to memory cannot fail");
        table
    }

    fn write_table(&self, mut writer: Writer<impl Write>) -> io::Result<()> {
        let names = &self.channels.names;
        names.iter().for_each(|name| writer.text(name));
        writer.end_row()?;
        for row in self.extent().filter_map(|step| self.sample(step)) {
            writer.number(number::tidy(row[0]));
            row[1..names.len()].iter().for_each(|&value| writer.number(value + 0.0));
            writer.end_row()?;
        }
        Ok(())
    }
}

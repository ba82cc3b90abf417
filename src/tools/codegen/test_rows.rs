//! Rows of inputs and expected results that come with a program, so that it can be checked on its target.

use super::program::{Program, Table, TableId};

/// Updates, and what the design gives for them.
pub struct TestRows {
    /// The updates in order.
    pub rows: Vec<TestRow>,
    /// For each output, how far the program's may be from the expected one.
    pub tolerances: Vec<f64>,
}

/// One update, and what the design gives for it.
#[derive(Clone, Debug)]
pub struct TestRow {
    /// Whether the update is the first of a fresh state, and does not follow on from the row before.
    pub is_fresh: bool,
    pub dt: f64,
    pub inputs: Vec<f64>,
    pub outputs: Vec<f64>,
    /// For each decision, the index of the output that wins.
    pub winners: Vec<Option<usize>>,
}

/// Where a program keeps its test rows. The table's columns are a [`TestRow`]'s fields in order.
pub struct TestTable {
    pub table: TableId,
    /// For each output, how far it may be from the expected one.
    pub tolerances: Vec<f64>,
}

impl Program {
    pub(super) fn add_test_rows(&mut self, TestRows { rows, tolerances }: TestRows) {
        let cells = rows.iter().flat_map(|row| {
            let winners = row.winners.iter().map(|winner| winner.map_or(-1.0, |index| index as f64));
            [f64::from(row.is_fresh), row.dt]
                .into_iter()
                .chain(row.inputs.clone())
                .chain(row.outputs.clone())
                .chain(winners)
        });
        let (cells, inputs) = (Vec::from_iter(cells), self.inputs.iter().map(|port| port.name.clone()));
        let outputs = self.outputs.iter().map(|port| format!("expected {}", port.name));
        let winners = self.decisions.iter().map(|decision| format!("the winner of {} or -1", decision.name));
        let columns =
            ["1 for a fresh state".into(), "dt".into()].into_iter().chain(inputs).chain(outputs).chain(winners);
        let columns: Vec<String> = columns.collect();
        let about =
            vec!["Test rows: updates in order, with the editor's results. The columns are:".into(), columns.join("; ")];
        self.test_table = Some(TestTable { table: TableId(self.tables.len()), tolerances });
        self.tables.push(Table { name: "test_rows".into(), about, width: columns.len(), cells, notes: Vec::new() });
    }
}

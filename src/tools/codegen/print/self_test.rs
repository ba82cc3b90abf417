//! The function that runs a program's test rows, as far as it is the same in every language.

use super::{Printer, indented};

pub const ABOUT: &str = "Runs the test rows, and says whether every result agrees with the editor's.";

/// The parts of the self-test, each already in the language. Its numbers are cells of the row in hand.
pub struct SelfTest {
    /// The declaration of the table.
    pub table: String,
    /// The name of the counter of rows.
    pub counter: String,
    pub rows: usize,
    /// The number that is above 0 where the state starts afresh.
    pub is_fresh: String,
    pub dt: String,
    pub inputs: Vec<String>,
    /// Each output's expected value, and how far off it may be.
    pub outputs: Vec<[String; 2]>,
    /// Each decision's expected winner, or -1.
    pub winners: Vec<String>,
}

/// What a language says within the loop over the rows.
pub struct Phrases<'a> {
    /// The statement that makes the state fresh.
    pub reset: &'a str,
    /// The statements that run one update.
    pub update: &'a str,
    /// The operator that negates a test in brackets.
    pub not: &'a str,
    /// The function that gives a number's size.
    pub abs: &'a str,
    /// The output at an index, after the update.
    pub output: &'a dyn Fn(usize) -> String,
    /// The winner of the decision at an index as a number, which is -1 for none.
    pub winner: &'a dyn Fn(usize) -> String,
    /// The statements that end the test as failed.
    pub fail: &'a str,
}

impl SelfTest {
    /// The loop over the rows, which is left only if one fails.
    pub fn run(&self, printer: &dyn Printer, phrases: &Phrases<'_>) -> String {
        let Phrases { reset, update, not, abs, output, winner, fail } = phrases;
        let half = printer.number(0.5);
        let block = |[first, last]: [String; 2], body: &str| {
            indented(&first, "") + &indented(body, printer.indent()) + &indented(&last, "")
        };
        let fresh = (!reset.is_empty()).then(|| block(printer.when(&format!("{} > {half}", self.is_fresh)), reset));
        // Each test is written so that NaN fails it.
        let outputs =
            self.outputs.iter().enumerate().map(|(at, [expected, room])| (output(at), expected, room.clone()));
        let winners = self.winners.iter().enumerate().map(|(at, expected)| (winner(at), expected, half.clone()));
        let checks = outputs.chain(winners).map(|(got, expected, room)| {
            block(printer.when(&format!("{not}({abs}({got} - {expected}) <= {room})")), fail)
        });
        let body: String = fresh.into_iter().chain([indented(update, "")]).chain(checks).collect();
        block(printer.count(&self.counter, self.rows), &body)
    }
}

//! What the columns of the rows are, and what each says.

use egui::{Color32, Ui};
use fuzzyforge::internal::model::{Range, Set, number};

use crate::editor::session::document::{ResultColumn, Results};
use crate::editor::ui::theme::colors;

/// One column as it is shown.
pub struct Shown {
    pub column: ResultColumn,
    pub heading: String,
    /// The name of the column's button, which tells it from another with the same heading.
    pub name: String,
    /// The most letters in a cell.
    pub letters: usize,
    /// Whether the cells are words, which start at the left.
    pub is_text: bool,
}

/// The columns in three groups: what tells the rows apart, what goes in, and what comes out.
pub fn groups(results: &Results, in_words: bool) -> [Vec<Shown>; 3] {
    let (system, data) = (&results.variables, &results.data);
    let digits = |range: Range| range.format(range.min).len().max(range.format(range.max).len());
    let longest = |sets: &[Set]| sets.iter().map(|set| set.title().chars().count()).max().unwrap_or(0);
    let new = |column, heading: &str, letters, is_text| Shown {
        column,
        heading: heading.into(),
        name: heading.into(),
        letters,
        is_text,
    };
    let of = |owner: &str, shown: Shown| Shown { name: format!("{} for {owner}", shown.heading), ..shown };

    let last_line = data.lines.last().map_or(1, |line| line.to_string().len());
    let mut first = vec![new(ResultColumn::Line, "Line", last_line, false)];
    let mut others = Vec::from_iter(results.others.iter().enumerate().map(|(at, other)| {
        let heading = other.heading.split_whitespace().collect::<Vec<_>>().join(" ");
        let heading = if heading.is_empty() { format!("Column {}", other.index + 1) } else { heading };
        new(ResultColumn::Other(at), &heading, other.letters, other.numbers.is_none())
    }));
    first.extend(results.naming_column.map(|at| others.remove(at)));
    let inputs = system.inputs.iter().enumerate().map(|(at, input)| {
        let letters = if input.is_discrete() { longest(&input.sets) } else { digits(input.range) };
        new(ResultColumn::Input(at), input.title(), letters, input.is_discrete())
    });

    let mut last = Vec::new();
    for (at, decided) in results.decisions.iter().enumerate() {
        let (name, contenders) = (&decided.decision.name, &decided.decision.contenders);
        let letters = contenders.iter().map(|it| it.label.chars().count()).max().unwrap_or(0);
        last.push(new(ResultColumn::Winner(at), name, letters, true));
        last.extend(
            decided
                .confusion
                .is_some()
                .then(|| of(name, new(ResultColumn::ExpectedWinner(at), "Expected", letters, true))),
        );
    }
    for (at, output) in system.outputs.iter().enumerate() {
        let (title, letters) = (output.title(), digits(output.range));
        last.push(new(ResultColumn::Result(at), title, letters, false));
        if in_words && results.has_words(at) {
            last.push(of(title, new(ResultColumn::Words(at), "In words", longest(&output.sets), true)));
        }
        if data.expected[at].is_some() {
            last.push(of(title, new(ResultColumn::Expected(at), "Expected", letters, false)));
            last.push(of(title, new(ResultColumn::Miss(at), "Error", letters + 1, false)));
        }
    }
    [first, inputs.chain(others).collect(), last]
}

/// What a column says in a row, and in which colour.
pub fn cell(ui: &Ui, results: &Results, column: ResultColumn, row: usize) -> (String, Color32) {
    let (colors, system, data) = (colors(ui), &results.variables, &results.data);
    let absent = || ("–".to_owned(), colors.weak);
    let words = |words: Option<&str>, color| words.map_or_else(absent, |it| (it.into(), color));
    let number = |range: Range, value: f64, color| if value.is_nan() { absent() } else { (range.format(value), color) };
    match column {
        ResultColumn::Line => (data.lines[row].to_string(), colors.weak),
        ResultColumn::Other(at) => {
            let color = if results.naming_column == Some(at) { colors.text } else { colors.weak };
            (shortened(results.others[at].cell(row)), color)
        }
        ResultColumn::Input(at) => match (&system.inputs[at], data.row(row)[at]) {
            (input, value) if input.is_discrete() => words(input.choice_name(value), colors.text),
            (input, value) => number(input.range, value, colors.text),
        },
        ResultColumn::Winner(at) => {
            let decided = &results.decisions[at];
            words(decided.winner(row), if decided.is_wrong(row) { colors.warning } else { colors.strong })
        }
        ResultColumn::ExpectedWinner(at) => words(data.classes[at].as_ref().and_then(|it| it.of(row)), colors.text),
        ResultColumn::Result(at) => (system.outputs[at].range.format(results.result(row, at)), colors.strong),
        ResultColumn::Words(at) => {
            words(results.strongest_set(row, at).map(|set| system.outputs[at].sets[set].title()), colors.strong)
        }
        ResultColumn::Expected(at) => number(system.outputs[at].range, results.expected(row, at), colors.text),
        ResultColumn::Miss(at) => {
            let (range, miss) = (system.outputs[at].range, results.result(row, at) - results.expected(row, at));
            number(range, miss, if miss.abs() > 0.05 * range.span() { colors.warning } else { colors.text })
        }
    }
}

/// A cell of the user's on one line, and without the long tail of digits that a formula leaves.
fn shortened(cell: &str) -> String {
    const MAX_LETTERS: usize = 200;
    const MAX_DIGITS: usize = 10;
    let (digits, sign) = cell.strip_suffix('%').map_or((cell, ""), |digits| (digits, "%"));
    match digits.parse().ok().filter(|_| digits.len() > MAX_DIGITS && digits.contains('.')) {
        Some(value) => number::short(value) + sign,
        None => cell.chars().take(MAX_LETTERS).map(|letter| if letter.is_control() { ' ' } else { letter }).collect(),
    }
}

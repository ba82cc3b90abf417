//! What the columns of the rows are, and what each says.

use egui::{Color32, Ui};
use fuzzyforge::internal::model::{Range, Set, number};

use crate::editor::session::document::{ResultColumn, Results};
use crate::editor::ui::theme::colors;

/// One column as it is shown.
pub struct Shown {
    pub column: ResultColumn,
    /// The heading's upper and lower line.
    pub heading: [String; 2],
    /// The name of the column's button, which tells it from another with the same heading.
    pub name: String,
    /// The title that stands over this column and the next few, and how many columns that is in all.
    pub title: Option<(String, usize)>,
    /// A text that is about as wide as the widest cell.
    pub widest: String,
    /// Whether the cells are words, which start at the left.
    pub is_text: bool,
}

/// What a column's cells are like.
#[derive(Clone, Copy)]
enum Cells<'a> {
    /// Numbers of up to so many characters.
    Numbers(usize),
    /// Words, of which this is the longest.
    Words(&'a str),
}

impl<'a> Cells<'a> {
    fn within(range: Range) -> Self {
        Self::Numbers(range.format(range.min).len().max(range.format(range.max).len()))
    }

    fn among(words: impl Iterator<Item = &'a str>) -> Self {
        Self::Words(words.max_by_key(|word| word.chars().count()).unwrap_or_default())
    }
}

impl Shown {
    fn new(column: ResultColumn, heading: &str, cells: Cells<'_>) -> Self {
        let (widest, is_text) = match cells {
            Cells::Numbers(length) => ("0".repeat(length), false),
            Cells::Words(longest) => (longest.into(), true),
        };
        Self { column, heading: two_lines(heading), name: heading.into(), title: None, widest, is_text }
    }
}

/// The columns in three groups: what tells the rows apart, what goes in, and what comes out, of which the
/// `leading` output is first.
pub fn groups(results: &Results, in_words: bool, leading: Option<usize>) -> [Vec<Shown>; 3] {
    const MAX_LETTERS: usize = 30;
    let (system, data) = (&results.variables, &results.data);
    let last_line = data.lines.last().map_or(1, |line| line.to_string().len());
    let mut first = vec![Shown::new(ResultColumn::Line, "Line", Cells::Numbers(last_line))];
    let mut others = Vec::from_iter(results.others.iter().enumerate().map(|(at, other)| {
        let heading = other.heading.split_whitespace().collect::<Vec<_>>().join(" ");
        let heading = if heading.is_empty() { format!("Column {}", other.index + 1) } else { heading };
        let filler = "s".repeat(other.letters.min(MAX_LETTERS));
        let cells = if other.numbers.is_some() { Cells::Numbers(filler.len()) } else { Cells::Words(&filler) };
        Shown::new(ResultColumn::Other(at), &heading, cells)
    }));
    first.extend(results.naming_column.map(|at| others.remove(at)));
    let inputs = system.inputs.iter().enumerate().map(|(at, input)| {
        let cells = match input.is_discrete() {
            true => Cells::among(input.sets.iter().map(Set::title)),
            false => Cells::within(input.range),
        };
        Shown::new(ResultColumn::Input(at), input.title(), cells)
    });

    let mut last = Vec::new();
    for (at, decided) in results.decisions.iter().enumerate() {
        let cells = Cells::among(decided.decision.contenders.iter().map(|it| it.label.as_str()));
        let actual =
            decided.confusion.is_some().then(|| Shown::new(ResultColumn::ExpectedWinner(at), "In table", cells));
        last.extend(titled(Shown::new(ResultColumn::Winner(at), &decided.decision.name, cells), actual));
    }
    for (at, output) in system.outputs.iter().enumerate() {
        let (cells, mut beside) = (Cells::within(output.range), Vec::new());
        if in_words && results.has_words(at) {
            let words = Cells::among(output.sets.iter().map(Set::title));
            beside.push(Shown::new(ResultColumn::Words(at), "In words", words));
        }
        if data.expected[at].is_some() {
            let span = output.range.span();
            beside.push(Shown::new(ResultColumn::Expected(at), "In table", cells));
            let signed = Cells::Numbers(output.range.format(-span / 2.0).len());
            beside.push(Shown::new(ResultColumn::Miss(at), "Error", signed));
        }
        let place = if leading == Some(at) { 0 } else { last.len() };
        last.splice(place..place, titled(Shown::new(ResultColumn::Result(at), output.title(), cells), beside));
    }
    [first, inputs.chain(others).collect(), last]
}

/// A result's column and those that go with it, which then share the result's name as their title.
fn titled(mut result: Shown, beside: impl IntoIterator<Item = Shown>) -> Vec<Shown> {
    let named = |it: Shown| Shown {
        name: format!("{} for {}", it.name, result.name),
        heading: [String::new(), it.name.clone()],
        ..it
    };
    let mut columns: Vec<Shown> = beside.into_iter().map(named).collect();
    if !columns.is_empty() {
        result.title = Some((result.name.clone(), columns.len() + 1));
        result.heading = [String::new(), "Result".into()];
    }
    columns.insert(0, result);
    columns
}

/// A heading broken at the space that is nearest to its middle. One without a space is all on the lower line.
fn two_lines(heading: &str) -> [String; 2] {
    let space = heading.match_indices(' ').map(|(at, _)| at).min_by_key(|at| at.abs_diff(heading.len() / 2));
    space.map_or(["", heading], |at| [&heading[..at], &heading[at + 1..]]).map(str::to_owned)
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

//! A paper's table of sets, a row for each: `Low [0 0 10 20]`.
//!
//! Four numbers are a trapezoid, three a triangle and one a constant. A word before the numbers names any other shape.

use std::collections::HashSet;

use fuzzyforge::internal::formats::names::{FIS_FURTHER_SHAPES, FIS_SHAPES};
use fuzzyforge::internal::model::number::{self, Mark, Unclear};
use fuzzyforge::internal::model::shape::Curve;
use fuzzyforge::internal::model::{Choice, Edit, Function, Kind, Range, Set, Shape, System, VariableId, limits, name};
use fuzzyforge::internal::scaffold::Partition;

use super::naming::TypedName;

/// What parts the columns of a spreadsheet, of Markdown and of LaTeX.
const CELL_MARKS: [char; 3] = ['\t', '|', '&'];
const EXAMPLE: &str = "write a name and its numbers, as in Low [0 0 10 20]";

/// Reads a set from each line. A first line with no numbers is a heading.
///
/// # Errors
/// Fails with the line, the cause and the fix.
pub fn read(text: &str) -> Result<Vec<Set>, String> {
    fuzzyforge::internal::formats::check_size(text.as_bytes()).map_err(|error| error.to_string())?;
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let has_content = |line: &str| line.chars().any(char::is_alphanumeric) && line.trim() != r"\hline";
    let mut lines = (1..).zip(text.split(['\n', '\r'])).filter(|(_, line)| has_content(line)).peekable();
    let is_alone = lines.clone().nth(1).is_none();
    lines.next_if(|(_, line)| !is_alone && Row::split(line).numbers.is_empty());

    let (mut sets, mut names) = (Vec::new(), HashSet::new());
    for (number, line) in lines {
        let place = |fault: String| if is_alone { fault } else { format!("line {number}: {fault}") };
        let set = Row::split(line).set().map_err(place)?;
        if !names.insert(name::fold(&set.name)) {
            let fix = "paste one variable's rows at a time, and put the numbers in brackets if a name ends in one";
            return Err(place(format!("two rows are called {}; {fix}", name::quoted(set.title()))));
        }
        if sets.len() == limits::SETS {
            return Err(place(format!("a variable can have {} sets", limits::SETS)));
        }
        sets.push(set);
    }
    if sets.is_empty() { Err(EXAMPLE.into()) } else { Ok(sets) }
}

/// Whether pasted text is meant as rows of sets, and not as a name or a number for one field.
pub fn looks_like(text: &str) -> bool {
    let has_numbers = |line: &str| !Row::split(line).numbers.is_empty();
    let is_table = text.trim().contains(['\n', '\r', '\t', '[']);
    is_table && !text.trim_start().starts_with('{') && text.split(['\n', '\r']).take(8).any(has_numbers)
}

/// The edit that puts rows into a variable.
///
/// A row reshapes the set of its name, or else adds one. Even sets that nobody has moved and no rule uses give way, and
/// the range grows to take in a set whose top would lie outside it. A category takes only the rows' names.
pub fn entering(system: &System, id: VariableId, rows: &[Set]) -> Option<Edit> {
    let old = system.variable(id)?;
    let mut new = old.clone();
    let is_placeholder = Partition::of(old).is_some() && !system.clauses().any(|it| it.names(&old.name, None));
    let is_unset = is_placeholder && old.range == Range::UNIT;
    // A new variable has three sets, and a book's first row is often called Low too.
    let reshapes_one = !is_unset && old.sets.len() > 3 && matches!(rows, [only] if old.find_set(&only.name).is_some());
    if is_placeholder && !reshapes_one {
        new.sets.clear();
    }
    for row in rows {
        match new.find_set(&row.name) {
            Some(index) => {
                let set = &mut new.sets[index];
                set.function = Function { extras: std::mem::take(&mut set.function.extras), ..row.function.clone() };
            }
            None => new.sets.push(row.clone()),
        }
    }
    if !old.is_discrete() && rows.iter().filter_map(|row| row.function.value()).any(|top| !old.range.contains(top)) {
        let kept = [old.range.min, old.range.max].into_iter().filter(|_| !is_unset);
        let corners = rows.iter().flat_map(|row| row.function.positions());
        new.range = Range::spanning(corners.clone().chain(kept))
            .filter(|range| range.is_sound())
            .or_else(|| Range::spanning(corners.chain([old.range.min, old.range.max])))?;
        if old.default == old.range.middle() || !new.range.contains(old.default) {
            new.default = new.range.middle();
        }
    }
    Some(Edit::ReplaceVariable(id, new.into()))
}

/// One line, parted into what comes before its numbers and the numbers' own text.
struct Row<'a> {
    words: Vec<&'a str>,
    numbers: Vec<&'a str>,
}

impl<'a> Row<'a> {
    fn split(line: &'a str) -> Self {
        let line = line.trim().trim_end_matches(['\\', ';', ',', '.', ' ']);
        // A row of a MATLAB file starts with its own number, as in MF1='poor'.
        let line = line.strip_prefix("MF").and_then(|rest| rest.split_once("='")).map_or(line, |(_, rest)| rest);
        let mut row = Self { words: Vec::new(), numbers: Vec::new() };
        let is_filled = |cell: &&str| cell.chars().any(char::is_alphanumeric) || cell.contains('∞');
        let cells: Vec<&str> = line.split(CELL_MARKS).map(str::trim).filter(is_filled).collect();
        for (index, cell) in cells.iter().enumerate() {
            // Among several cells, one that ends in a number is a name such as "Stage 1".
            let start = numbers_start(cell).filter(|&at| cells.len() == 1 || at == 0 || cell[at..].starts_with('['));
            match start {
                Some(0) if index > 0 => row.numbers.push(cell),
                Some(at) if at > 0 => {
                    (row.words, row.numbers) = ([&row.words, &[&cell[..at]][..]].concat(), vec![&cell[at..]])
                }
                _ if row.numbers.is_empty() || shape_of(cell).is_some() => row.words.push(cell),
                // The numbers so far are followed by something else, which reading them will name.
                _ => row.numbers.push(cell),
            }
        }
        row
    }

    fn set(mut self) -> Result<Set, String> {
        if let Some(cell) =
            self.numbers.iter().find(|it| self.numbers.len() > 1 && it.starts_with('(') && it.ends_with(')'))
        {
            return Err(format!(
                "the brackets in {} could mean a negative number; write a minus, or remove them",
                name::quoted(cell)
            ));
        }
        let values = self.numbers.iter().map(|cell| values(cell)).collect::<Result<Vec<_>, _>>()?.concat();
        let is_mark = |c: char| c.is_whitespace() || ",;:='\"".contains(c);
        let mut shape = None;
        if let Some(at) = self.words.iter().rposition(|word| shape_of(word).is_some()).filter(|&at| at > 0) {
            shape = shape_of(self.words.remove(at));
        }
        let mut typed = self.words.last().map_or("", |last| last.trim_matches(is_mark));
        if let Some((before, word)) = typed.rsplit_once(is_mark).filter(|(_, word)| shape_of(word).is_some()) {
            (typed, shape) = (before.trim_matches(is_mark), shape_of(word));
        }
        let names_a_number = |(before, after): (&str, &str)| {
            before.trim_end().ends_with(char::is_alphanumeric)
                && after.trim_start().starts_with(|c: char| c.is_ascii_digit() || "-−.".contains(c))
        };
        if typed.split_once('=').is_some_and(names_a_number) {
            return Err(
                "write the numbers without their names, as in Low [0 5 10] or Warm gaussmf [sigma center]".into()
            );
        }
        let Some(typed) = TypedName::new(typed, "Set").ok().filter(|_| !values.is_empty()) else {
            return Err(EXAMPLE.into());
        };
        let curve = curve(shape, &values)?;
        if let Some(fault) = curve.fault() {
            return Err(format!("{} cannot be a {}: {fault}", typed.name, curve.kind.caption().to_lowercase()));
        }
        let mut set = Set::new(&typed.name, Shape::Curve(curve));
        set.about.label = typed.label("", "");
        Ok(set)
    }
}

/// Where the numbers that end a cell begin: at their bracket, or at the first of a run of them.
fn numbers_start(cell: &str) -> Option<usize> {
    let has_digit = |text: &str| text.contains(|c: char| c.is_ascii_digit());
    let bare = cell.trim_end_matches('"');
    if bare.ends_with([']', ')', '}']) {
        return cell.rfind(['[', '(', '{']).filter(|&at| has_digit(&cell[at..]));
    }
    let is_gap = |c: char| c.is_whitespace() || ",;:=".contains(c);
    let mut start = None;
    let mut end = cell.len();
    for word in cell.rsplit(is_gap) {
        let at = end - word.len();
        match word {
            "" => {}
            word if number::parse(&word.replace('–', "-")).is_some() => start = Some(at),
            _ => break,
        }
        end = cell[..at].char_indices().next_back().map_or(0, |(gap, _)| gap);
    }
    start
}

/// The numbers in one cell. A comma parts them, unless spaces or semicolons do that and it is a decimal comma.
fn values(cell: &str) -> Result<Vec<f64>, String> {
    let cell = cell.trim_matches(['[', ']', '(', ')', '{', '}', '"', ' ']).replace(['–', '−'], "-");
    let mut words: Vec<&str> =
        cell.split(|c: char| c.is_whitespace() || c == ';').filter(|it| !it.is_empty()).collect();
    let is_listed = words.iter().any(|word| word.ends_with(','));
    if is_listed && words.iter().any(|word| word.trim_end_matches(',').contains(',')) {
        return Err(format!(
            "the commas in {} could be decimal commas; part the numbers by spaces",
            name::quoted(&cell)
        ));
    }
    if is_listed || matches!(words[..], [only] if only.matches(',').count() > 1) {
        words = words.iter().flat_map(|word| word.split(',')).filter(|word| !word.is_empty()).collect();
    }
    let value = |word: &&str| {
        number::parse_in(word, Mark::Unknown).map_err(|unclear| match unclear {
            Unclear::NotANumber => format!("{} is not a finite number", name::quoted(word)),
            Unclear::Ambiguous => format!("the comma in {word} could be decimal or group thousands; write it without"),
        })
    };
    words.iter().map(value).collect()
}

/// A shape as a row names it.
#[derive(Clone, Copy)]
enum Named {
    /// One of MATLAB's words, which also gives the order of the numbers.
    Matlab(fuzzyforge::internal::formats::names::ShapeName),
    Plain(Kind),
}

fn shape_of(word: &str) -> Option<Named> {
    let word = word.trim_matches(|c: char| !c.is_alphanumeric());
    let plain = match word.to_lowercase().as_str() {
        "triangular" => Some(Kind::Triangle),
        "trapezoidal" | "trapezium" => Some(Kind::Trapezoid),
        "constant" => Some(Kind::Singleton),
        _ => Kind::ALL.iter().copied().find(|kind| name::same(kind.caption(), word)),
    };
    FIS_SHAPES.find(word).or(FIS_FURTHER_SHAPES.find(word)).map(Named::Matlab).or(plain.map(Named::Plain))
}

fn curve(shape: Option<Named>, values: &[f64]) -> Result<Curve, String> {
    let (found, keys) = (name::count(values.len(), "number"), |kind: Kind| kind.spec().params.iter().map(|it| it.key));
    let kind = match (shape, values.len()) {
        (Some(Named::Matlab(shape)), count) if count == shape.arity() => return Ok(shape.curve(values)),
        (Some(Named::Matlab(shape)), _) => return Err(format!("{} takes {}, not {found}", shape.word, shape.arity())),
        (Some(Named::Plain(Kind::Singleton)) | None, 1) => return Ok(Curve::new(Kind::Singleton, values)),
        (Some(Named::Plain(kind)), _) => kind,
        (None, 3) => Kind::Triangle,
        (None, 4) => Kind::Trapezoid,
        (None, _) => {
            return Err(format!("{found} need a shape before them, as in gaussmf [sigma center]; a triangle has 3"));
        }
    };
    // Books differ on whether a centre or a width comes first, so such a shape needs the word that settles it.
    let places = Curve::new(kind, &[0.0, 1.0, 2.0, 3.0]);
    if let Some(shape) = FIS_SHAPES.of(kind).filter(|shape| shape.numbers(&places) != places.values()) {
        let order: Vec<&str> = shape.numbers(&places).iter().filter_map(|&at| keys(kind).nth(at as usize)).collect();
        let (caption, order) = (kind.caption(), order.join(" ").to_lowercase());
        return Err(format!("{caption} does not say which number comes first; write {} [{order}]", shape.word));
    }
    match keys(kind).count() {
        count if count == values.len() => Ok(Curve::new(kind, values)),
        count => Err(format!("{} takes {count}, not {found}", kind.caption())),
    }
}

//! IEC 61131-7's Fuzzy Control Language, as the standard, jFuzzyLogic and FuzzyLite each write it.

mod dialect;
mod scan;

use scan::Scanner;
pub use scan::{comments, without_comments};

use super::draft::{Declared, Dialect, Draft, Term};
use super::keys::{Entry, Keys};
use super::naming::Index;
use super::{Read, Remarks, choose, flag, implication, is_one_of, number, refusal};
use crate::runtime::formats::ReadError;
use crate::runtime::formats::names::{
    FLL_AND, FLL_DEFUZZIFIERS, FLL_OR, FUZZYLITE_FCL_AND, FUZZYLITE_FCL_DEFUZZIFIERS, FUZZYLITE_FCL_OR,
    JFUZZYLOGIC_ACCU, JFUZZYLOGIC_AND, JFUZZYLOGIC_DEFUZZIFIERS, JFUZZYLOGIC_OR, Words,
};
use crate::runtime::model::{Defuzzifier, Range, SNorm, Side, TNorm, name};

const ANDS: &[Words<TNorm>] = &[JFUZZYLOGIC_AND, FUZZYLITE_FCL_AND, FLL_AND];
const ORS: &[Words<SNorm>] = &[JFUZZYLOGIC_OR, JFUZZYLOGIC_ACCU, FUZZYLITE_FCL_OR, FLL_OR];
const METHODS: &[Words<Defuzzifier>] = &[JFUZZYLOGIC_DEFUZZIFIERS, FUZZYLITE_FCL_DEFUZZIFIERS, FLL_DEFUZZIFIERS];
const VARIABLE_KEYS: &[&str] = &["RANGE", "METHOD", "ACCU", "ENABLED", "DEFAULT", "LOCK"];
const BLOCK_KEYS: &[&str] = &["AND", "OR", "ACT", "ACCU", "ENABLED"];

/// Whether only FCL can have this line.
pub fn starts(line: &str) -> bool {
    Scanner::new(line).peek().is_some_and(scan::is_heading)
}

/// Reads the first function block, and warns if there is another.
pub fn read(text: &str, report: &mut Remarks) -> Read<Draft> {
    let text = without_comments(text);
    let mut blocks = Blocks::new(&text);
    let draft = blocks.read(report)?;
    if let Some(line) = blocks.find_next() {
        report.warn(line, "only the first function block is read; give each of the others a file of its own");
    }
    Ok(draft)
}

/// Reads the function blocks of a file one after another.
pub struct Blocks<'a>(Scanner<'a>);

impl<'a> Blocks<'a> {
    /// Starts on `text`, which has no comments.
    pub fn new(text: &'a str) -> Self {
        Self(Scanner::new(text))
    }

    /// Reads as far as the next `END_FUNCTION_BLOCK`.
    pub fn read(&mut self, report: &mut Remarks) -> Read<Draft> {
        let mut reader = Reader {
            scanner: self.0,
            draft: Draft::new(Dialect::Standard),
            section: Section::Outside,
            keys: Keys::default(),
            indices: Default::default(),
            signs: dialect::Signs::default(),
            report,
        };
        reader.function_block()?;
        let Reader { scanner, mut draft, signs, .. } = reader;
        self.0 = scanner;
        dialect::settle(&mut draft, &signs, report);
        Ok(draft)
    }

    /// Skips to the start of the next block, and gives its line.
    pub fn find_next(&mut self) -> Option<usize> {
        loop {
            let mut ahead = self.0;
            if scan::is_heading(ahead.word()?) {
                return Some(ahead.line);
            }
            self.0 = ahead;
        }
    }
}

#[derive(Clone, Copy)]
enum Section {
    Outside,
    Declarations(Side),
    Variable(Side, usize),
    Block(usize),
}

struct Reader<'a, 'r> {
    scanner: Scanner<'a>,
    draft: Draft,
    section: Section,
    keys: Keys,
    /// The variables' names, by side.
    indices: [Index; 2],
    signs: dialect::Signs,
    report: &'r mut Remarks,
}

impl Reader<'_, '_> {
    fn function_block(&mut self) -> Read<()> {
        while let Some(word) = self.scanner.word() {
            let line = self.scanner.line;
            if scan::is_heading(word) {
                self.keys = Keys::default();
            }
            match word.to_ascii_uppercase().as_str() {
                ";" => {}
                "FUNCTION_BLOCK" if self.draft.side(Side::Input).is_empty() => {
                    self.draft.title = self.scanner.rest_of_line().to_owned();
                }
                "FUNCTION_BLOCK" => return Err(refusal(line, "END_FUNCTION_BLOCK is missing before this")),
                "END_FUNCTION_BLOCK" => return Ok(()),
                "VAR_INPUT" => self.section = Section::Declarations(Side::Input),
                "VAR_OUTPUT" => self.section = Section::Declarations(Side::Output),
                "FUZZIFY" => self.open_variable(Side::Input)?,
                "DEFUZZIFY" => self.open_variable(Side::Output)?,
                "RULEBLOCK" => self.section = Section::Block(self.draft.open_block(self.scanner.rest_of_line(), line)?),
                "END_VAR" | "END_FUZZIFY" | "END_DEFUZZIFY" | "END_RULEBLOCK" => self.section = Section::Outside,
                key => match self.section {
                    Section::Declarations(side) => self.declaration(side, word)?,
                    Section::Variable(side, index) if key == "TERM" => self.term(side, index)?,
                    Section::Variable(side, index) => self.variable_setting(side, index, key, word)?,
                    Section::Block(block) if key == "RULE" => self.rule(block)?,
                    Section::Block(block) => self.block_setting(block, key, word)?,
                    Section::Outside if is_one_of(key, &["VAR", "OPTION", "OPTIONS"]) => {
                        let end = format!("END_{key}");
                        while self.scanner.word().is_some_and(|word| !word.eq_ignore_ascii_case(&end)) {}
                        self.keys.check(Entry { key: word, value: "", line }, &[], &[], self.report)?;
                    }
                    Section::Outside => {
                        return Err(self.unexpected("VAR_INPUT, VAR_OUTPUT, FUZZIFY, DEFUZZIFY or RULEBLOCK", word));
                    }
                },
            }
        }
        self.report.warn(self.scanner.line, "the file ends without END_FUNCTION_BLOCK; it may be cut short");
        Ok(())
    }

    /// Reads `a, b : REAL;`, or the range of the variable before.
    fn declaration(&mut self, side: Side, first: &str) -> Read<()> {
        let line = self.scanner.line;
        let mut written = first;
        while self.scanner.take(",") {
            self.declare(side, written)?;
            written = self.scanner.word().unwrap_or("");
        }
        let is_range = written.eq_ignore_ascii_case("RANGE");
        if !self.scanner.assignment() && !is_range {
            return Err(self.unexpected("a declaration such as speed : REAL;", written));
        }
        let value = self.scanner.rest_of_line();
        match self.draft.side_mut(side).last_mut() {
            Some(variable) if is_range && value.starts_with('(') => {
                (variable.range, variable.range_is_declared) = (Some(range(value, line)?), true);
            }
            _ => drop(self.declare(side, written)?),
        }
        Ok(())
    }

    fn open_variable(&mut self, side: Side) -> Read<()> {
        let (line, written) = (self.scanner.line, self.scanner.word().unwrap_or(""));
        let find = |side: Side| Some(Section::Variable(side, self.indices[side as usize].find(written)?));
        // jFuzzyLogic lets FUZZIFY give an output its sets.
        self.section = match find(side).or(find(Side::Output)) {
            Some(section) => section,
            None => {
                self.report.warn(
                    line,
                    format!("{} is not declared, and is added as an {}", name::quoted(written), side.noun()),
                );
                Section::Variable(side, self.declare(side, written)?)
            }
        };
        Ok(())
    }

    fn declare(&mut self, side: Side, written: &str) -> Read<usize> {
        let index = self.draft.declare(side, written, self.scanner.line)?;
        self.indices[side as usize].add(written, index);
        Ok(index)
    }

    fn term(&mut self, side: Side, variable: usize) -> Read<()> {
        let (line, name) = (self.scanner.line, self.scanner.word().unwrap_or(""));
        if !self.scanner.assignment() {
            return Err(self.unexpected(":= after the term's name", self.scanner.peek().unwrap_or("")));
        }
        let text = self.scanner.statement().0;
        let named = text.starts_with(name::starts) && number(text).is_err();
        let length = if named { text.find(|c| !name::continues(c)).unwrap_or(text.len()) } else { 0 };
        self.draft.add_term(side, variable, Term::new(name, line, &text[..length], text[length..].trim()))
    }

    fn variable_setting(&mut self, side: Side, index: usize, key: &str, word: &str) -> Read<()> {
        let line = self.scanner.line;
        if !self.scanner.assignment() && key != "RANGE" {
            return Err(self.unexpected("TERM, a setting or the block's end", word));
        }
        let value = self.scanner.statement().0;
        let entry = Entry { key, value, line };
        self.keys.check(Entry { key: word, ..entry }, VARIABLE_KEYS, BLOCK_KEYS, self.report)?;
        let variable = &mut self.draft.side_mut(side)[index];
        self.signs.standard_layout |= key == "ACCU" || (key == "RANGE" && side == Side::Input);
        match key {
            "RANGE" => (variable.range, variable.range_is_declared) = (Some(range(value, line)?), false),
            "METHOD" => variable.defuzzifier = choose(METHODS, entry)?,
            "ACCU" => variable.aggregation = choose(ORS, entry)?,
            "ENABLED" => variable.disabled = !flag(value, line)?,
            "DEFAULT" | "LOCK" => value.split('|').try_for_each(|part| default_or_lock(variable, part.trim(), line))?,
            _ => {}
        }
        Ok(())
    }

    fn rule(&mut self, block: usize) -> Read<()> {
        let line = self.scanner.line;
        let (text, has_semicolon) = self.scanner.statement();
        let (label, text) = text.split_once(':').unwrap_or_else(|| match super::first_word(text) {
            (word, _) if word.eq_ignore_ascii_case("IF") => ("", text),
            parts => parts,
        });
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        self.signs.formal_rule |= has_semicolon || !text.starts_with("if");
        self.draft.add_rule(block, line, if number(label).is_ok() { "" } else { label.trim() }, &text)
    }

    fn block_setting(&mut self, index: usize, key: &str, word: &str) -> Read<()> {
        let line = self.scanner.line;
        if !self.scanner.assignment() {
            return Err(self.unexpected("RULE, a setting or END_RULEBLOCK", word));
        }
        let (value, block) = (self.scanner.statement().0, &mut self.draft.blocks[index]);
        let entry = Entry { key, value, line };
        self.keys.check(Entry { key: word, ..entry }, BLOCK_KEYS, VARIABLE_KEYS, self.report)?;
        match key {
            "AND" => block.operators.and = choose(ANDS, entry)?,
            "OR" => {
                block.operators.or = choose(ORS, entry)?;
                self.signs.or_last.extend(block.operators.and.map(|_| index));
            }
            "ACT" => block.operators.implication = choose(ANDS, entry)?.map(implication),
            "ACCU" => block.aggregation = choose(ORS, entry)?,
            "ENABLED" => block.disabled = !flag(value, line)?,
            _ => {}
        }
        Ok(())
    }

    fn unexpected(&self, what: &str, found: &str) -> ReadError {
        refusal(self.scanner.line, format!("expected {what}, but found {}", name::quoted(found)))
    }
}

/// Reads `(min .. max)`.
fn range(text: &str, line: usize) -> Read<Range> {
    let inside = text.trim_start_matches('(').trim_end_matches(')');
    let (min, max) =
        inside.split_once("..").ok_or_else(|| refusal(line, "a range is written as in RANGE := (0 .. 10)"))?;
    number(min).and_then(|min| Ok(Range::new(min, number(max)?))).map_err(|why| refusal(line, why))
}

fn default_or_lock(variable: &mut Declared, word: &str, line: usize) -> Read<()> {
    if is_one_of(word, &["NC", "PREVIOUS", "VALID"]) {
        variable.hold = true;
    } else if word.eq_ignore_ascii_case("RANGE") {
        variable.clamp = true;
    } else {
        variable.default = Some(number(word).map_err(|why| refusal(line, why))?);
    }
    Ok(())
}

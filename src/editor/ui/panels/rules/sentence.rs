//! A rule as the list shows it: one sentence that wraps between its clauses, with names as their author typed them.

use std::ops::Range;
use std::sync::Arc;

use egui::text::{CCursor, LayoutJob};
use egui::{Color32, Galley, Rect, Stroke, TextFormat, Ui};
use fuzzyforge::internal::model::rule::{Clause, Condition};
use fuzzyforge::internal::model::{Choice, Diagnostic, Hedge, Rule, System, number};

use crate::editor::ui::theme::{self, Colors, colors};
use crate::editor::ui::widgets::rule_text;

/// The height of one line of a sentence.
pub const LINE: f32 = 20.0;
/// About the width of a letter, for judging a text's without laying it out.
pub const LETTER: f32 = 7.2;
/// How much wider than a space the gap between two words is, which leaves room to outline each.
const GAP: f32 = 3.0;
/// The width below which a line seldom holds two clauses.
const NARROW: f32 = 320.0;
const NO_BREAK: &str = "\u{a0}";

/// A word that can be picked. Clauses and runs are counted as a `Rewording` counts them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Word {
    Variable(usize),
    /// IS, with the hedges after it.
    Verb(usize),
    Set(usize),
    /// An AND or an OR of this run of joined conditions.
    Connective(usize),
    Weight,
}

/// A rule, laid out.
pub struct Sentence {
    pub galley: Arc<Galley>,
    /// The words that can be picked, each with its characters in the galley. A rule that cannot be read has none.
    words: Vec<(Word, Range<usize>)>,
}

impl Sentence {
    /// Lays a rule out in `width`. If it takes several lines, its conclusion starts one, and in a narrow list those
    /// after the first may be `spare` wider.
    pub fn new(ui: &Ui, system: &System, rule: &Rule, faults: &[Diagnostic], width: f32, spare: f32) -> Self {
        if !rule.errors().is_empty() {
            return Self {
                galley: wrapped(ui, rule_text::full(rule, system, faults, colors(ui)), width),
                words: Vec::new(),
            };
        }
        let lay_out = |width, breaks| {
            let writer = Writer::write(system, rule, faults, colors(ui), width, breaks);
            Self { galley: wrapped(ui, writer.job, width), words: writer.words }
        };
        let plain = lay_out(width, Breaks::None);
        if plain.galley.rows.len() == 1 {
            return plain;
        }
        let wider = (width < NARROW).then(|| lay_out(width + spare, Breaks::AfterFirstClauseAndBeforeThen));
        let wider = wider.filter(|wider| wider.galley.rows[0].rect().width() <= width);
        wider.unwrap_or_else(|| lay_out(width, Breaks::BeforeThen))
    }

    /// The sentence as plain text on one line.
    pub fn text(&self) -> String {
        self.galley.text().replace(['\u{a0}', '\n'], " ")
    }

    /// Each word with its text, and its place relative to the galley. Of a word that is split, that is its first part.
    pub fn words(&self) -> impl Iterator<Item = (Word, String, Rect)> {
        let text: Vec<char> = self.text().chars().collect();
        self.words.iter().map(move |(word, range)| {
            let start = self.galley.pos_from_cursor(CCursor { prefer_next_row: true, ..CCursor::new(range.start) });
            let end = self.galley.pos_from_cursor(CCursor::new(range.end));
            let right = if end.top() == start.top() { end.right() } else { self.galley.rect.right() };
            (*word, text[range.clone()].iter().collect(), start.with_max_x(right))
        })
    }
}

/// Lays a rule's text out with the list's spacing of lines.
pub fn wrapped(ui: &Ui, mut job: LayoutJob, width: f32) -> Arc<Galley> {
    job.wrap.max_width = width;
    job.sections.iter_mut().for_each(|section| section.format.line_height = Some(LINE));
    ui.painter().layout_job(job)
}

/// Where a sentence starts a new line even if there is room.
#[derive(Clone, Copy, PartialEq)]
enum Breaks {
    None,
    BeforeThen,
    AfterFirstClauseAndBeforeThen,
}

struct Writer<'a> {
    system: &'a System,
    faults: &'a [Diagnostic],
    colors: &'a Colors,
    width: f32,
    breaks: Breaks,
    job: LayoutJob,
    words: Vec<(Word, Range<usize>)>,
    /// How many characters, clauses and runs have been written.
    characters: usize,
    clauses: usize,
    runs: usize,
}

impl<'a> Writer<'a> {
    fn write(
        system: &'a System,
        rule: &Rule,
        faults: &'a [Diagnostic],
        colors: &'a Colors,
        width: f32,
        breaks: Breaks,
    ) -> Self {
        let (job, words, statement) = (LayoutJob::default(), Vec::new(), rule.syntax());
        let mut writer = Self { system, faults, colors, width, breaks, job, words, characters: 0, clauses: 0, runs: 0 };
        writer.keyword("IF", None);
        writer.condition(&statement.condition);
        for (index, conclusion) in statement.conclusions.iter().enumerate() {
            writer.space(if index == 0 && breaks != Breaks::None { "\n" } else { " " });
            writer.keyword(if index == 0 { "THEN" } else { "AND" }, None);
            conclusion.strength_hedges.iter().for_each(|&hedge| writer.open(Some(hedge)));
            writer.clause(&conclusion.clause, rule_text::number_for(&conclusion.clause, rule, system));
            writer.quiet(&")".repeat(conclusion.strength_hedges.len()));
        }
        if statement.weight != 1.0 {
            writer.space(" ");
            writer.keyword("WITH", None);
            writer.word(&number::exact(statement.weight), Some(Word::Weight), plain(colors.text));
        }
        writer
    }

    fn condition(&mut self, condition: &Condition) {
        match condition {
            Condition::Is(clause) => self.clause(clause, None),
            Condition::Hedged(hedge, inner) => self.bracketed(Some(*hedge), inner),
            Condition::Joined(connective, parts) => {
                let run = self.runs;
                self.runs += 1;
                for (index, part) in parts.iter().enumerate() {
                    if index > 0 {
                        let breaks = self.clauses == 1 && self.breaks == Breaks::AfterFirstClauseAndBeforeThen;
                        self.space(if breaks { "\n" } else { " " });
                        self.keyword(&connective.to_string(), Some(Word::Connective(run)));
                    }
                    if matches!(part, Condition::Joined(..)) {
                        self.bracketed(None, part)
                    } else {
                        self.condition(part)
                    }
                }
            }
        }
    }

    fn bracketed(&mut self, hedge: Option<Hedge>, inner: &Condition) {
        self.open(hedge);
        self.condition(inner);
        self.quiet(")");
    }

    fn open(&mut self, hedge: Option<Hedge>) {
        hedge.into_iter().for_each(|hedge| self.keyword(hedge.caption(), None));
        self.quiet("(");
    }

    /// Writes a clause, with `number` in place of its set's name if there is one.
    fn clause(&mut self, clause: &Clause, number: Option<String>) {
        let (index, colors) = (self.clauses, self.colors);
        self.clauses += 1;
        let (variable, set) = self.system.clause_titles(clause);
        let set = number.as_deref().unwrap_or(&set);
        let verb = clause.hedges.iter().fold("IS".to_owned(), |verb, hedge| format!("{verb} {}", hedge.caption()));
        let letters = "THEN ".len() + [variable, &verb, set].map(|word| word.chars().count() + 1).iter().sum::<usize>();
        let space = if letters as f32 * LETTER > self.width { " " } else { NO_BREAK };
        let marked = |span, color| match rule_text::fault_at(self.faults, span) {
            Some(fault) => {
                let color = colors.severity(fault.severity);
                TextFormat { underline: Stroke::new(1.0, color), ..plain(color) }
            }
            None => plain(color),
        };
        let set_format = marked(clause.set.span, rule_text::set_color(clause, self.system, colors));
        self.word(variable, Some(Word::Variable(index)), marked(clause.variable.span, colors.text));
        self.space(space);
        self.word(&verb, Some(Word::Verb(index)), plain(colors.weak));
        self.space(space);
        self.word(set, Some(Word::Set(index)), set_format);
    }

    /// Writes a keyword, which stays on one line with what follows it.
    fn keyword(&mut self, text: &str, word: Option<Word>) {
        self.word(text, word, plain(self.colors.weak));
        self.space(NO_BREAK);
    }

    fn quiet(&mut self, text: &str) {
        self.word(text, None, plain(self.colors.weak));
    }

    fn word(&mut self, text: &str, word: Option<Word>, format: TextFormat) {
        let start = self.characters;
        self.characters += text.chars().count();
        self.words.extend(word.map(|word| (word, start..self.characters)));
        if !text.is_empty() {
            // A formula can be longer than a line, so it may break before each of its terms.
            let whole = ["+", "-"].iter().fold(text.replace(' ', NO_BREAK), |text, sign| {
                text.replace(&format!("{NO_BREAK}{sign}{NO_BREAK}"), &format!(" {sign}{NO_BREAK}"))
            });
            self.job.append(&whole, 0.0, format);
        }
    }

    fn space(&mut self, space: &str) {
        self.characters += 1;
        self.job.append(space, GAP, plain(self.colors.weak));
    }
}

fn plain(color: Color32) -> TextFormat {
    TextFormat::simple(theme::BODY, color)
}

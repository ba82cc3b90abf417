//! A rule's text in colour.

use egui::text::LayoutJob;
use egui::{Color32, FontId, Stroke, TextFormat};
use fuzzyforge::internal::model::rule::{Clause, Condition, Connective, Span, TokenKind, tokens};
use fuzzyforge::internal::model::{Choice, Diagnostic, Hedge, Kind, Place, Rule, SetId, System, name, number};

use crate::editor::authoring::labels;
use crate::editor::ui::theme::{self, Colors};

/// The rule as it is written, with each set in its colour and each fault marked.
pub fn full(rule: &Rule, system: &System, faults: &[Diagnostic], colors: &Colors) -> LayoutJob {
    let (text, clauses) = (rule.text(), rule.syntax().clauses());
    let mut job = LayoutJob::default();
    let mut at = 0;
    for token in tokens(text).take(2000) {
        let mut format = TextFormat::simple(theme::BODY, colors.text);
        job.append(&text[at..token.span.start], 0.0, format.clone());
        if let Some(clause) = clauses.iter().find(|clause| clause.set.span == token.span) {
            format.color = set_color(clause, system, colors);
        } else if !matches!(token.kind, TokenKind::Word | TokenKind::Number) {
            format.color = colors.weak;
        }
        if let Some(fault) = fault_at(faults, token.span) {
            format.color = colors.severity(fault.severity);
            format.underline = Stroke::new(1.5, format.color);
        }
        job.append(token.span.of(text), 0.0, format);
        at = token.span.end;
    }
    job.append(&text[at..], 0.0, TextFormat::simple(theme::BODY, colors.text));
    job
}

/// Text that is being typed, with each set that it mentions by name or by label in its colour.
pub fn typed(text: &str, system: &System, colors: &Colors) -> LayoutJob {
    let (mut job, mut mentions) = (LayoutJob::default(), labels::mentions(system, text).into_iter().peekable());
    let write_up_to = |job: &mut LayoutJob, end: usize, color| {
        job.append(&text[job.text.len().min(end)..end], 0.0, TextFormat::simple(theme::BODY, color));
    };
    for token in tokens(text) {
        let (end, color) = match mentions.next_if(|mention| mention.span.start < token.span.end) {
            Some(mention) => (mention.span.end, mention.set.and_then(|set| color_of(set, system, colors))),
            None => (token.span.end, matches!(token.kind, TokenKind::Keyword(_)).then_some(colors.weak)),
        };
        write_up_to(&mut job, end, color.unwrap_or(colors.text));
    }
    write_up_to(&mut job, text.len(), colors.text);
    job
}

/// The fault that marks a stretch of a rule's text, if one does.
pub fn fault_at(faults: &[Diagnostic], span: Span) -> Option<&Diagnostic> {
    faults.iter().find(|fault| matches!(fault.place, Place::Rule(_, Some(marked)) | Place::Veto { span: Some(marked), .. } if marked.covers(span)))
}

/// Which variables a brief rule names. Where a name is left out, the set's stands alone.
#[derive(Clone, Copy, PartialEq)]
pub enum Naming {
    All,
    Inputs,
}

/// The rule in few words, as "Locked and High → Authorize", with one clause underlined.
pub fn brief(
    rule: &Rule,
    system: &System,
    naming: Naming,
    underlined: Option<usize>,
    font: FontId,
    colors: &Colors,
) -> LayoutJob {
    let mut brief =
        Brief { job: LayoutJob::default(), system, colors, font, with_variables: true, underlined, clauses: 0 };
    brief.condition(&rule.syntax().condition);
    for (index, conclusion) in rule.syntax().conclusions.iter().enumerate() {
        brief.quiet(if index == 0 { " →\u{a0}" } else { ", " });
        brief.hedges(&conclusion.strength_hedges);
        brief.with_variables = naming == Naming::All && system.outputs.len() > 1;
        brief.clause(&conclusion.clause, number_for(&conclusion.clause, rule, system));
    }
    if rule.syntax().weight != 1.0 {
        brief.quiet(&format!(" ×{}", number::short(rule.syntax().weight)));
    }
    brief.job
}

/// The constant that a rule concludes, if the name of its set would say nothing: one such as `WhenClose` that only
/// repeats the rule's condition, or `Always`.
pub fn number_for(conclusion: &Clause, rule: &Rule, system: &System) -> Option<String> {
    let set = system.set(system.find_set(&conclusion.variable.text, &conclusion.set.text)?)?;
    let own = name::fold(set.title());
    let repeated = ["when", "if"].iter().find_map(|start| own.strip_prefix(start));
    let tests = |rest: &str| rule.syntax().clauses().iter().any(|clause| name::same_key(&clause.set.text, rest));
    let value = set.function.curve().filter(|curve| curve.kind == Kind::Singleton)?.values()[0];
    (own == "always" || repeated.is_some_and(tests)).then(|| number::short(number::significant(value, 3)))
}

/// The colour of the set that a clause names.
pub fn set_color(clause: &Clause, system: &System, colors: &Colors) -> Color32 {
    let set = system.find_set(&clause.variable.text, &clause.set.text);
    set.and_then(|set| color_of(set, system, colors)).unwrap_or(colors.text)
}

fn color_of(set: SetId, system: &System, colors: &Colors) -> Option<Color32> {
    Some(colors.set(system.variable(set.variable)?, set.index))
}

/// The colour of the set that a rule concludes first.
pub fn conclusion_color(rule: &Rule, system: &System, colors: &Colors) -> Color32 {
    rule.syntax().conclusions.first().map_or(colors.text, |conclusion| set_color(&conclusion.clause, system, colors))
}

struct Brief<'a> {
    job: LayoutJob,
    system: &'a System,
    colors: &'a Colors,
    font: FontId,
    with_variables: bool,
    underlined: Option<usize>,
    /// How many clauses have been written.
    clauses: usize,
}

impl Brief<'_> {
    fn condition(&mut self, condition: &Condition) {
        match condition {
            Condition::Is(clause) => self.clause(clause, None),
            Condition::Hedged(hedge, inner) => {
                self.hedges(&[*hedge]);
                self.part(inner);
            }
            Condition::Joined(connective, parts) => {
                for (index, part) in parts.iter().enumerate() {
                    if index > 0 {
                        self.quiet(if *connective == Connective::And { " and " } else { " or " });
                    }
                    self.part(part);
                }
            }
        }
    }

    fn part(&mut self, part: &Condition) {
        let (open, close) = if matches!(part, Condition::Joined(..)) { ("(", ")") } else { ("", "") };
        self.quiet(open);
        self.condition(part);
        self.quiet(close);
    }

    /// Writes a clause, with `number` in place of its set's name if there is one.
    fn clause(&mut self, clause: &Clause, number: Option<String>) {
        let (variable, set) = self.system.clause_titles(clause);
        if self.with_variables {
            self.job.append(&format!("{variable} "), 0.0, TextFormat::simple(self.font.clone(), self.colors.text));
        }
        self.hedges(&clause.hedges);
        let mut format = TextFormat::simple(self.font.clone(), set_color(clause, self.system, self.colors));
        if self.underlined == Some(self.clauses) {
            format.underline = Stroke::new(1.0, format.color);
        }
        self.job.append(number.as_deref().unwrap_or(&set), 0.0, format);
        self.clauses += 1;
    }

    fn hedges(&mut self, hedges: &[Hedge]) {
        for hedge in hedges {
            self.quiet(&format!("{} ", hedge.caption().to_lowercase()));
        }
    }

    fn quiet(&mut self, text: &str) {
        self.job.append(text, 0.0, TextFormat::simple(self.font.clone(), self.colors.weak));
    }
}

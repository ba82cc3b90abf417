//! Rules. A rule is its text; the syntax tree is derived from it once and kept beside it.

mod lexer;
mod parser;
mod syntax;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use lexer::{Keyword, Token, TokenKind, tokens};
use parser::Form;
pub use syntax::{Clause, Conclusion, Condition, Connective, Name, Span, Statement, SyntaxError};

use super::{About, ActivationGroup, Extras, Implication, SNorm, TNorm, Tuning, number};

/// One rule, sound or not.
#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    source: Arc<Source>,
    /// Whether the rule is on. One that is off keeps its place and has strength 0.
    pub enabled: bool,
    /// Where the rule departs from the system's operators.
    pub operators: RuleOperators,
    /// The group that the rule competes in to fire. Without one, the system's activation applies.
    pub activation_group: Option<Arc<ActivationGroup>>,
    /// The name under which the author has filed the rule. It takes no part in inference.
    pub group: Option<Arc<str>>,
    /// Whether the rule is off only because its group is, and so comes back on with the group.
    pub off_with_group: bool,
    /// Whether the tuner may change the rule's weight.
    pub tuning: Tuning,
    /// The rule's label and note.
    pub about: About,
    /// The unknown keys of the rule's entry in a preset.
    pub extras: Extras,
}

/// Where one rule departs from the system's operators.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct RuleOperators {
    pub and: Option<TNorm>,
    pub or: Option<SNorm>,
    pub implication: Option<Implication>,
}

#[derive(Debug)]
struct Source {
    text: String,
    form: Form,
    parsed: parser::Parsed,
}

impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || self.text == other.text
    }
}

impl Source {
    fn new(text: String, form: Form) -> Arc<Self> {
        Arc::new(Self { parsed: parser::parse(&text, form), form, text })
    }
}

impl Rule {
    pub fn new(text: impl Into<String>) -> Self {
        Self {
            source: Source::new(text.into(), Form::Rule),
            enabled: true,
            operators: RuleOperators::default(),
            activation_group: None,
            group: None,
            off_with_group: false,
            tuning: Tuning::Default,
            about: About::default(),
            extras: Extras::new(),
        }
    }

    /// A condition on its own, such as a veto's, as a rule that concludes nothing.
    pub fn condition(text: impl Into<String>) -> Self {
        Self { source: Source::new(text.into(), Form::Condition), ..Self::new("") }
    }

    pub fn text(&self) -> &str {
        &self.source.text
    }

    /// The syntax tree of as much of the rule as could be understood.
    pub fn syntax(&self) -> &Statement {
        &self.source.parsed.statement
    }

    /// Every fault in the text that can be seen without knowing the system's names.
    pub fn errors(&self) -> &[SyntaxError] {
        &self.source.parsed.errors
    }

    /// This rule with other text.
    pub fn with_text(&self, text: impl Into<String>) -> Self {
        Self { source: Source::new(text.into(), self.source.form), ..self.clone() }
    }

    pub fn is_in(&self, group: &str) -> bool {
        self.group.as_deref() == Some(group)
    }

    /// This rule, switched on or off on its own.
    pub fn switched(&self, enabled: bool) -> Self {
        Self { enabled, off_with_group: false, ..self.clone() }
    }

    /// This rule in another group, or in none.
    pub fn filed_under(&self, group: Option<Arc<str>>) -> Self {
        Self { off_with_group: self.off_with_group && group == self.group, group, ..self.clone() }
    }

    /// This rule with another weight, and the rest of its text untouched.
    pub fn with_weight(&self, weight: f64) -> Self {
        let (text, written) = (self.text(), number::exact(weight));
        self.with_text(match self.source.parsed.weight {
            Some(span) if weight == 1.0 => format!("{}{}", text[..span.start].trim_end(), &text[span.end..]),
            Some(span) => span.replace(text, &format!("WITH {written}")),
            None if weight == 1.0 => return self.clone(),
            None => format!("{} WITH {written}", text.trim_end()),
        })
    }
}

impl From<&Statement> for Rule {
    fn from(statement: &Statement) -> Self {
        Self::new(statement.to_string())
    }
}

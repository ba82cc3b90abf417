//! Things to tell an author about a system, each with its place.

use std::fmt;

use super::controller::ControllerPart;
use super::rule::Span;
use super::{Edit, SetId, System, VariableId, name};

/// A fault in a system, or a remark on it. `Display` gives the message, and the methods give its place.
///
/// ```
/// use fuzzyforge::{Engine, System};
///
/// let mut system = System::load("presets/starters/Tipper.json")?;
/// let text = "IF Service IS Por THEN Tip IS Small";
/// let index = system.add_rule(text)?;
///
/// let engine = Engine::new(&system);
/// let fault = &engine.diagnostics()[0];
/// assert_eq!((fault.code(), fault.rule()), ("unknown-set", Some(index)));
/// assert_eq!(fault.span().map(|span| &text[span]), Some("Por"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    #[doc(hidden)]
    pub severity: Severity,
    /// The diagnostic's kind.
    #[doc(hidden)]
    pub code: Code,
    /// The cause and the fix, without the place.
    #[doc(hidden)]
    pub message: String,
    /// What the diagnostic is about.
    #[doc(hidden)]
    pub place: Place,
    /// Edits that would settle the fault, the likeliest first.
    #[doc(hidden)]
    pub fixes: Vec<Fix>,
}

impl Diagnostic {
    /// How much the diagnostic matters.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// A stable word for the diagnostic's kind, such as `unknown-set`.
    pub fn code(&self) -> &'static str {
        self.code.key()
    }

    /// The index of the rule that the diagnostic is about.
    pub fn rule(&self) -> Option<usize> {
        if let Place::Rule(index, _) = self.place.within_member() { Some(*index) } else { None }
    }

    /// The bytes of a rule's text that the diagnostic is about, if it is about only a part.
    pub fn span(&self) -> Option<std::ops::Range<usize>> {
        if let Place::Rule(_, Some(span)) = self.place.within_member() { Some(span.start..span.end) } else { None }
    }

    /// The name in `system` of the variable that the diagnostic is about, or whose set it is about.
    pub fn variable<'a>(&self, system: &'a System) -> Option<&'a str> {
        match self.place.within_member() {
            Place::Variable(id) | Place::Set(SetId { variable: id, .. }) => Some(&system.variable(*id)?.name),
            _ => None,
        }
    }

    /// The name in `system` of the set that the diagnostic is about.
    pub fn set<'a>(&self, system: &'a System) -> Option<&'a str> {
        if let Place::Set(id) = self.place.within_member() { Some(&system.set(*id)?.name) } else { None }
    }

    /// The line of the file that a reader's remark is about, counted from 1.
    pub fn line(&self) -> Option<usize> {
        if let Place::Line(line) = self.place.within_member() { Some(*line) } else { None }
    }

    /// The index of the system in a [`Chain`](crate::Chain) that the diagnostic is about.
    pub fn system(&self) -> Option<usize> {
        if let Place::Member(index, _) = self.place { Some(index) } else { None }
    }

    /// The index of the wire in a [`Chain`](crate::Chain) that the diagnostic is about.
    pub fn wire(&self) -> Option<usize> {
        if let Place::Wire(index) = self.place { Some(index) } else { None }
    }

    /// The message, led by its place in the `system` that it came from, as in `rule 3: …`.
    pub fn located(&self, system: &System) -> String {
        match self.place.describe(system) {
            Some(place) => format!("{place}: {}", self.message),
            None => self.message.clone(),
        }
    }
}

#[doc(hidden)]
impl Diagnostic {
    pub fn new(severity: Severity, code: Code, place: Place, message: impl Into<String>) -> Self {
        Self { severity, code, message: message.into(), place, fixes: Vec::new() }
    }

    pub fn error(code: Code, place: Place, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, code, place, message)
    }

    pub fn warning(code: Code, place: Place, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, code, place, message)
    }

    pub fn note(code: Code, place: Place, message: impl Into<String>) -> Self {
        Self::new(Severity::Note, code, place, message)
    }

    pub fn with_fix(mut self, caption: impl Into<String>, edit: Edit) -> Self {
        self.fixes.push(Fix { caption: caption.into(), edit });
        self
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

/// How much a [`Diagnostic`] matters. The gravest sorts first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// Part of the system cannot be used, or fails its own test.
    Error,
    /// The system works, but probably not as meant.
    Warning,
    /// Something is worth knowing, in a system that may well be sound.
    Note,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
        })
    }
}

/// An edit that would fix a fault.
#[derive(Clone, Debug, PartialEq)]
pub struct Fix {
    /// What the fix does, as a button would say.
    pub caption: String,
    pub edit: Edit,
}

impl Fix {
    /// The caption, with the text of the rule that it would write, if it writes one.
    pub fn describe(&self) -> String {
        match &self.edit {
            Edit::InsertRules(_, rules) if rules.len() == 1 => format!("{}: {}", self.caption, rules[0].text()),
            Edit::ReplaceRule(_, rule) => format!("{}: {}", self.caption, rule.text()),
            _ => self.caption.clone(),
        }
    }
}

/// Where something is in a system.
#[derive(Clone, Debug, PartialEq)]
pub enum Place {
    System,
    Variable(VariableId),
    Set(SetId),
    /// A rule by index, and the part of its text that is meant, if only a part.
    Rule(usize, Option<Span>),
    /// A part of the controller of the system, or of the project.
    Controller(ControllerPart),
    /// The veto at index `veto` of the decision at index `decision`, and the part of its text that is meant.
    Veto {
        decision: usize,
        veto: usize,
        span: Option<Span>,
    },
    Pin(usize),
    /// The requirement at this index.
    Requirement(usize),
    /// A value for each input.
    Point(Vec<f64>),
    /// A line of the file that was read, counted from 1.
    Line(usize),
    /// In a project, a place within the system at this index.
    Member(usize, Box<Place>),
    /// In a project, the wire at this index.
    Wire(usize),
}

impl Place {
    /// In a project, the system at this index as a whole.
    pub fn member(index: usize) -> Self {
        Self::Member(index, Box::new(Self::System))
    }

    /// The place within a project's member, or else this place.
    fn within_member(&self) -> &Self {
        if let Self::Member(_, place) = self { place } else { self }
    }

    /// The place in words, unless the message has to speak for itself.
    pub fn describe(&self, system: &System) -> Option<String> {
        let variable = |id| system.variable(id).map(|variable| name::excerpt(&variable.name));
        match self {
            Self::System | Self::Point(_) | Self::Member(..) => None,
            Self::Wire(index) => Some(format!("wire {}", index + 1)),
            Self::Variable(id) => Some(format!("{} {}", id.side.noun(), variable(*id)?)),
            Self::Set(id) => Some(format!("set {}.{}", variable(id.variable)?, name::excerpt(&system.set(*id)?.name))),
            Self::Rule(index, _) => Some(format!("rule {}", index + 1)),
            Self::Controller(part) => Some(system.controller.as_ref()?.describe(*part)),
            Self::Veto { decision, veto, .. } => Some(format!(
                "the veto of {}",
                name::excerpt(&system.decisions.get(*decision)?.vetoes.get(*veto)?.output)
            )),
            Self::Pin(index) => Some(format!("pin {}", index + 1)),
            Self::Requirement(index) => Some(format!("requirement {}", index + 1)),
            Self::Line(line) => Some(format!("line {line}")),
        }
    }
}

macro_rules! codes {
    ($($variant:ident = $key:literal,)+) => {
        /// The kind of a diagnostic. Scripts rely on the keys, so none may change.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Code {
            $($variant,)+
        }

        impl Code {
            pub fn key(self) -> &'static str {
                match self { $(Self::$variant => $key,)+ }
            }
        }
    };
}

codes! {
    Unreadable = "unreadable",
    UnknownKey = "unknown-key",
    OrphanedData = "orphaned-data",
    TooLarge = "too-large",
    Assumed = "assumed",
    NotGenerated = "not-generated",
    Rewritten = "rewritten",
    NotKept = "not-kept",
    BadName = "bad-name",
    DuplicateName = "duplicate-name",
    BadRange = "bad-range",
    BadChoices = "bad-choices",
    BadShape = "bad-shape",
    Syntax = "syntax",
    MixedConnectives = "mixed-connectives",
    BadWeight = "bad-weight",
    UnknownVariable = "unknown-variable",
    UnknownSet = "unknown-set",
    BadCondition = "bad-condition",
    BadConclusion = "bad-conclusion",
    BadDecision = "bad-decision",
    BadController = "bad-controller",
    UnusedName = "unused-name",
    BadScenario = "bad-scenario",
    NotForType2 = "not-for-type-2",
    Gap = "gap",
    GapSearchIncomplete = "gap-search-incomplete",
    ConflictingRules = "conflicting-rules",
    BlendedException = "blended-exception",
    RepeatedRule = "repeated-rule",
    RedundantRule = "redundant-rule",
    NeverFires = "never-fires",
    RuleOrder = "rule-order",
    UnusedSet = "unused-set",
    UnusedInput = "unused-input",
    SetOutsideRange = "set-outside-range",
    SetBetweenSamples = "set-between-samples",
    NoInverse = "no-inverse",
    OutputReach = "output-reach",
    NeverWins = "never-wins",
    PinBroken = "pin-broken",
    BadRequirement = "bad-requirement",
    RequirementBroken = "requirement-broken",
    RequirementUndecided = "requirement-undecided",
    MissingSystem = "missing-system",
    BadWire = "bad-wire",
    AmbiguousInput = "ambiguous-input",
    Cycle = "cycle",
    RangeMismatch = "range-mismatch",
    SetNotReached = "set-not-reached",
}

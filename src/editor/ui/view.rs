//! What actions, commands and dialogs can ask of the tab on show.

use fuzzyforge::internal::model::controller::ControllerPart;
use fuzzyforge::internal::model::rule::Span;

use crate::editor::authoring::painting::{Diagonal, Mirror};

/// How the Rules tab shows the rules.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum RulesView {
    #[default]
    List,
    Grid,
    /// The textbook's picture of the inference.
    Viewer,
    /// The inference worked out line by line.
    Calculation,
}

/// Something that a command wants the tab on show to do.
#[derive(Clone, Debug, PartialEq)]
pub enum ViewRequest {
    ScrollToSelection,
    /// Offers the selection's name, or a rule's whole text, to be typed over.
    Rename,
    /// Puts the cursor on this part of the selected rule.
    EditRule(Span),
    RenameGroup,
    /// Offers the last decision's name to be typed over.
    RenameDecision,
    /// Brings a decision's margin, cooldowns and vetoes into view, with the cursor in the veto at this index.
    ShowDecision {
        decision: usize,
        veto: Option<usize>,
    },
    /// Opens the controller's formulas and gains, with the cursor in this part.
    ShowController(ControllerPart),
    SelectAll,
    Filter,
    Fill(Diagonal),
    Mirror(Mirror),
    EraseCell,
    CopyGrid,
    PasteTable(String),
    ShowPin(usize),
    /// Picks out a requirement among the tests, and perhaps opens its form.
    ShowRequirement {
        index: usize,
        is_edited: bool,
    },
    /// Adds a requirement on what the Analysis tab plots.
    AddRequirement,
    ShowChanges,
}

//! What can be exported, and in which forms.

use std::path::Path;

use crate::runtime::model::{Choice, RememberedExport, choices};
use crate::tools::codegen::{Approximation, Language, Precision};

choices! {
    /// What a system can be exported as.
    Target {
        Fis: "MATLAB .fis", "For MATLAB's Fuzzy Logic Toolbox, with its built-in names only";
        Fcl: "FCL for jFuzzyLogic", "IEC 61131-7 Fuzzy Control Language, as jFuzzyLogic reads it";
        FclFuzzylite: "FCL for fuzzylite", "IEC 61131-7 Fuzzy Control Language, as fuzzylite reads it";
        Fll: "FuzzyLite .fll", "For fuzzylite, pyfuzzylite and jfuzzylite; it holds the most";
        C: "C header", "One C99 header for C, C++, Unreal and microcontrollers";
        CSharp: "C# class", "One static class for Unity or Godot, which allocates nothing";
        GdScript: "GDScript", "One script for Godot 3 and 4";
        Rust: "Rust module", "One module with no dependencies, for Bevy or any other program";
        Python: "Python module", "One module that needs only the standard library";
        JavaScript: "JavaScript module", "One ES module, with its types in JSDoc";
        StructuredText: "Structured Text", "One IEC 61131-3 function block for a PLC";
    }
}

/// A target with its options.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Format {
    pub target: Target,
    /// What is traded for size and speed, which is nothing unless the target is C.
    pub approximation: Approximation,
    /// Whether code comes with rows of inputs and expected results, and a function that runs them.
    pub has_test_rows: bool,
}

impl From<Target> for Format {
    fn from(target: Target) -> Self {
        Self { target, ..Self::default() }
    }
}

impl Format {
    /// The format of a remembered export, or `None` if no format has its path's extension.
    pub fn of_remembered(export: &RememberedExport) -> Option<Self> {
        let precision = if export.is_float { Precision::Single } else { Precision::Double };
        let target = match Target::of_path(&export.path)? {
            Target::Fcl if export.is_for_fuzzylite => Target::FclFuzzylite,
            target => target,
        };
        let approximation = (target == Target::C).then_some(Approximation { precision, table: export.table });
        let has_test_rows = export.has_test_rows && target.language().is_some();
        Some(Self { target, approximation: approximation.unwrap_or_default(), has_test_rows })
    }

    /// An export to remember with the format's options, and no path yet.
    pub fn to_remembered(self) -> RememberedExport {
        RememberedExport {
            is_float: self.approximation.precision == Precision::Single,
            table: self.approximation.table,
            has_test_rows: self.has_test_rows,
            is_for_fuzzylite: self.target == Target::FclFuzzylite,
            ..RememberedExport::default()
        }
    }
}

impl Target {
    /// The first target that has the path's extension.
    pub fn of_path(path: &Path) -> Option<Self> {
        let extension = path.extension()?;
        Self::ALL.iter().copied().find(|target| extension.eq_ignore_ascii_case(target.extension()))
    }

    /// The extension of the target's files, without the dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Fis => "fis",
            Self::Fcl | Self::FclFuzzylite => "fcl",
            Self::Fll => "fll",
            Self::C => "h",
            Self::CSharp => "cs",
            Self::GdScript => "gd",
            Self::Rust => "rs",
            Self::Python => "py",
            Self::JavaScript => "js",
            Self::StructuredText => "st",
        }
    }

    /// What opens and what closes a comment of one line, if every tool reads one.
    pub fn comment_marks(self) -> Option<[&'static str; 2]> {
        match self {
            Self::Fis => None,
            Self::Fll | Self::Python | Self::GdScript => Some(["#", ""]),
            Self::StructuredText => Some(["(*", "*)"]),
            Self::Fcl | Self::FclFuzzylite | Self::C | Self::CSharp | Self::Rust | Self::JavaScript => Some(["//", ""]),
        }
    }

    /// The programming language, if the target is code.
    pub fn language(self) -> Option<Language> {
        match self {
            Self::C => Some(Language::C),
            Self::CSharp => Some(Language::CSharp),
            Self::GdScript => Some(Language::GdScript),
            Self::Rust => Some(Language::Rust),
            Self::Python => Some(Language::Python),
            Self::JavaScript => Some(Language::JavaScript),
            Self::StructuredText => Some(Language::StructuredText),
            Self::Fis | Self::Fcl | Self::FclFuzzylite | Self::Fll => None,
        }
    }
}

//! The commands. Each one's caption and shortcut are declared once, for the menus, the keys and
//! the palette.

use egui::{Key, KeyboardShortcut, Modifiers};

const NONE: Modifiers = Modifiers::NONE;
const CTRL: Modifiers = Modifiers::COMMAND;
const SHIFT: Modifiers = Modifiers::SHIFT;
const ALT: Modifiers = Modifiers::ALT;
const CTRL_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

macro_rules! commands {
    ($($variant:ident $caption:literal $([$($modifiers:ident $key:ident),+])?;)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd)]
        pub enum Command {
            $($variant,)+
        }

        impl Command {
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            pub fn caption(self) -> &'static str {
                match self { $(Self::$variant => $caption,)+ }
            }

            /// The command's shortcuts, of which menus show the first.
            pub fn shortcuts(self) -> &'static [KeyboardShortcut] {
                match self {
                    $(Self::$variant => &[$($(KeyboardShortcut { modifiers: $modifiers, logical_key: Key::$key }),+)?],)+
                }
            }
        }
    };
}

commands! {
    New "New system…" [CTRL N];
    NewBlank "New blank system";
    Learn "New system from a table…";
    OpenRuleTable "New system from a table of rules…";
    NewLoop "New control loop…";
    FitLog "Fit a plant to a log…";
    NewProject "New project" [CTRL_SHIFT N];
    Open "Open…" [CTRL O];
    OpenByPath "Open by path…" [CTRL_SHIFT O];
    Examples "Examples…";
    Recover "Recover unsaved work…";
    Save "Save" [CTRL S];
    SaveAs "Save as…" [CTRL_SHIFT S];
    SaveAll "Save all";
    Export "Export system…" [CTRL_SHIFT E];
    ExportAgain "Export again" [NONE F7];
    ExportReport "Export report…";
    MakeUnrealCompatible "Make Unreal-compatible…";
    ImportReport "Import report";
    ExportFigure "Export figure…" [CTRL_SHIFT F];
    LoadTable "Load table…";
    ExportResults "Export results as CSV…";
    ExportWorkbook "Export results as a workbook…";
    Revert "Revert to saved";
    ShowChanges "Changes since saving";
    CompareWithFile "Compare with a file…";
    Close "Close" [CTRL W];
    Quit "Quit" [CTRL Q];

    Undo "Undo" [CTRL Z];
    Redo "Redo" [CTRL_SHIFT Z, CTRL Y];
    AddInput "Add input" [CTRL I];
    AddOutput "Add output" [CTRL_SHIFT I];
    AddSet "Add set" [CTRL T];
    EvenSets "Even sets…";
    AddDecision "Add decision";
    AddRule "Add rule" [CTRL R];
    PasteRules "Paste rules…";
    Cut "Cut" [CTRL X];
    Copy "Copy" [CTRL C];
    Paste "Paste" [CTRL V];
    SelectAll "Select all" [CTRL A];
    UseMamdani "Make it Mamdani";
    UseSugeno "Make it Takagi-Sugeno";
    UseType2 "Make it type-2…";
    UseType1 "Make it type-1";
    GroupRules "Group rules" [CTRL_SHIFT G];
    ExtractRules "Extract rules to a new system…";
    Tidy "Tidy rules…";
    FillDiagonally "Fill the grid diagonally";
    MirrorGrid "Mirror the grid";
    Rename "Rename" [NONE F2];
    Duplicate "Duplicate" [CTRL D];
    Delete "Delete" [NONE Delete];
    MoveUp "Move up" [ALT ArrowUp];
    MoveDown "Move down" [ALT ArrowDown];
    ToggleRule "Switch rule on or off" [CTRL E];
    AddController "Add controller";
    RemoveController "Remove controller";
    AddRequirement "Add requirement";
    Pin "Pin this point" [CTRL P];
    Fit "Fit to the table";
    FindRule "Filter rules" [CTRL F];

    ShowOverview "Overview tab" [CTRL Num7];
    ShowController "Controller's formulas and gains" [CTRL Num8];
    ShowVariables "Variables tab" [CTRL Num1];
    ShowSets "Sets tab" [CTRL Num2];
    ShowRules "Rules tab" [CTRL Num3];
    ShowGrid "Rule grid" [CTRL G];
    ShowViewer "Rule viewer" [CTRL_SHIFT R];
    ShowCalculation "Worked calculation";
    ShowAnalysis "Analysis tab" [CTRL Num4];
    ShowData "Data tab" [CTRL Num5];
    ShowTune "Tune tab" [CTRL Num6];
    ShowDiagram "Project diagram" [CTRL L];
    NextSystem "Next system" [CTRL PageDown];
    PreviousSystem "Previous system" [CTRL PageUp];
    ToggleSystems "Systems panel" [CTRL B];
    ToggleProblems "Problems panel" [CTRL M];
    SortByStrength "Strongest rules first";
    CheckUnreal "Check for Unreal's plugin";
    LightTheme "Light theme";
    DarkTheme "Dark theme";
    DesktopTheme "Desktop's theme";

    PreviewSystem "Preview this system…";
    PreviewFight "Preview in the arena";
    PreviewLoop "Preview in a control loop…";
    EditLoop "Edit the control loop…";
    RunOrPause "Run or pause" [NONE F5];
    Step "Step forward" [NONE F6];
    StepBack "Step back" [SHIFT F6];
    Restart "Reset the run" [SHIFT F5];
    Compare "Compare with saved";
    SaveScenario "Save scenario";
    SaveScenarioAs "Save scenario as…";
    KeepScenario "Keep this scenario in the design";
    RemovePreview "Remove the design's preview";
    MoveGains "Move the gains into the design…";
    ShowGame "Game preview";
    HideGame "Leave the game preview";
    ToggleLink "Live link";
    TogglePreview "Preview panel" [CTRL J];
    EnlargePreview "Enlarge the preview" [CTRL_SHIFT J];

    Palette "Command palette…" [CTRL K, CTRL_SHIFT P];
    Tutorial "Tutorial";
    Shortcuts "Shortcuts" [NONE F1];
    RuleLanguage "Rule language";
    About "About fuzzyforge";
}

impl Command {
    /// Whether the command acts on one system, and so not on a project.
    pub fn needs_system(self) -> bool {
        use Command::*;
        matches!(self, MakeUnrealCompatible | FindRule | ShowGrid | ShowViewer | ShowCalculation)
            || (AddInput..=ToggleRule).contains(&self)
    }

    /// Whether the command acts on the active system or project.
    pub fn needs_document(self) -> bool {
        matches!(
            self,
            Self::PreviewSystem
                | Self::PreviewFight
                | Self::PreviewLoop
                | Self::EditLoop
                | Self::KeepScenario
                | Self::RemovePreview
                | Self::MoveGains
        ) || (Self::Save..=Self::Close).contains(&self)
            || (Self::Undo..=Self::PreviousSystem).contains(&self)
    }

    /// Whether the command can change what an index into the active system refers to.
    pub fn rearranges(self) -> bool {
        use Command::*;
        matches!(self, New | NewBlank | NewProject | Close | ShowDiagram | NextSystem | PreviousSystem)
            || (Undo..=MoveDown).contains(&self)
    }

    /// The command's first shortcut as this platform writes it, or nothing.
    pub fn shortcut_text(self, ctx: &egui::Context) -> String {
        self.shortcuts().first().map(|shortcut| ctx.format_shortcut(shortcut)).unwrap_or_default()
    }

    /// The command whose shortcut this event is. While the user is `typing`, most keys are text.
    pub fn of_event(event: &egui::Event, typing: bool) -> Option<Self> {
        let (key, modifiers) = match event {
            egui::Event::Key { key, pressed: true, modifiers, .. } => (key, modifiers),
            egui::Event::Cut => (&Key::X, &CTRL),
            egui::Event::Copy => (&Key::C, &CTRL),
            _ => return None,
        };
        // Matching exactly keeps Ctrl+Shift+S from also being Ctrl+S.
        let matches =
            |shortcut: &KeyboardShortcut| shortcut.logical_key == *key && modifiers.matches_exact(shortcut.modifiers);
        let is_for_text = match key {
            Key::F1 | Key::F2 | Key::F5 | Key::F6 | Key::F7 => false,
            Key::A | Key::C | Key::V | Key::X => true,
            _ => !modifiers.command,
        };
        let belongs_to_text = typing && is_for_text;
        Self::ALL.iter().copied().find(|command| !belongs_to_text && command.shortcuts().iter().any(matches))
    }

    /// Takes the shortcuts that were pressed out of the input.
    pub fn take_pressed(ctx: &egui::Context) -> Vec<Self> {
        let typing = ctx.text_edit_focused();
        let mut pressed = Vec::new();
        ctx.input_mut(|input| {
            input.events.retain(|event| {
                let command = Self::of_event(event, typing);
                pressed.extend(command);
                command.is_none()
            });
        });
        pressed
    }
}

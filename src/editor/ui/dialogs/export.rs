//! Exports a system or a project, showing beforehand the text and what the format cannot hold.

use egui::{Align, Label, Layout, RichText, ScrollArea, Ui};
use fuzzyforge::internal::codegen::{Approximation, MAX_TABLE_INPUTS, Precision};
use fuzzyforge::internal::export::{Export, Format, Target, export_chain};
use fuzzyforge::internal::model::{Choice, Diagnostic, RememberedExport, Severity, choices};
use fuzzyforge::internal::sim::Pace;

use super::{buttons, remarks, title};
use crate::editor::session::document::{Change, Document, Origin, Revision, Version};
use crate::editor::session::storage::{Payload, Purpose};
use crate::editor::session::{Derived, Jobs, Session};
use crate::editor::ui::action::{Action, Outbox, UiAction};
use crate::editor::ui::command::Command;
use crate::editor::ui::theme::{self, colors};
use crate::editor::ui::widgets::{Icon, Number, choice, icon_button, layout, segments};

/// The points on each axis when a table is first turned on.
const TABLE_POINTS: usize = 17;
/// The most characters that are shown of one line of the exported text.
const MAX_COLUMNS: usize = 400;

#[derive(Default)]
pub struct ExportDialog {
    trial: Derived<(Version, Format), Result<Export, Vec<Diagnostic>>>,
    /// The page on show, once the user has chosen one.
    page: Option<Page>,
    /// Whether to remember the export, once the user has said.
    memory: Option<Memory>,
    /// The gains and formulas that a scenario puts around what is exported.
    gains: Vec<String>,
    /// Whether the editor offers to move those into the design.
    can_move_gains: bool,
    /// Whether the tuner has a result that the document lacks, which the preview may be showing.
    lacks_tuning: bool,
    /// Whether the design's preview is a control loop, or else a game or a world like one.
    is_in_loop: bool,
    is_in_game: bool,
    /// The name of the project that the exported system is only a part of.
    project: Option<String>,
}

choices! {
    /// Whether an export is remembered.
    Memory {
        Once: "Export just this once", "The document does not change";
        Remember: "Remember it for Export again", "The document keeps the path and the options";
        OnSave: "Export again on each save", "Your game's copy then stays current";
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Page {
    Text,
    Usage,
    Notes,
}

impl ExportDialog {
    pub fn new(session: &Session, document: &Document) -> Self {
        let is_in_loop = session.has_world() && session.preview().pace() == Pace::Whole;
        let is_in_game = session.has_preview() && !is_in_loop;
        let project = session.workspace().home_project(document).map(|(project, _)| project.name());
        let lacks_tuning = session.tuning().unapplied(session.workspace()).any(|id| id == document.id);
        Self {
            gains: session.left_in_scenario(document),
            can_move_gains: session
                .preview()
                .taker_of_gains(session.workspace())
                .is_some_and(|it| it.id == document.id),
            lacks_tuning,
            is_in_loop,
            is_in_game,
            project,
            ..Self::default()
        }
    }

    /// The format that the document was last exported or imported in, or else the one that its kind of design ships in.
    fn proposal(&self, document: &Document) -> Format {
        let remembered = document.content(Revision::Present).exports().last().and_then(Format::of_remembered);
        let imported = if let Origin::Imported(path, _) = document.origin() { Target::of_path(path) } else { None };
        let target = if self.is_in_loop || (document.chain().has_controller() && !self.is_in_game) {
            Target::C
        } else if document.table.is_some() {
            Target::Python
        } else if self.is_in_game || !document.chain().decisions().is_empty() {
            Target::CSharp
        } else if document.is_system() {
            Target::Fis
        } else {
            // Other fuzzy tools' files hold one system each.
            Target::C
        };
        remembered.unwrap_or(Format { target: imported.unwrap_or(target), ..Format::default() })
    }

    pub fn show(&mut self, ui: &mut Ui, document: &Document, jobs: &Jobs, out: &mut Outbox) {
        title(ui, &format!("Export {}", document.name()));
        // The format outlives the dialog, since a document's next export is likely to be of the same kind.
        let key = egui::Id::unique(("export format", document.id));
        let mut format = ui.data(|data| data.get_temp(key)).unwrap_or_else(|| self.proposal(document));
        let proposed = format;
        choose_format(ui, &mut format, document.system().inputs.len());
        if format != proposed {
            ui.data_mut(|data| data.insert_temp(key, format));
        }

        let (question, name) = ((document.version(), format), document.name());
        self.trial
            .update(jobs, question.clone(), move |(Version(chain), format), _| export_chain(&chain, &name, format));
        let trial = self.trial.answer(&question);
        // The height is fixed, so that the buttons stay where they are.
        let (_, rect) = ui
            .allocate_space(egui::vec2(ui.available_width(), (ui.content_rect().height() - 270.0).clamp(160.0, 380.0)));
        let area = &mut layout::child(ui, rect, "trial");
        match (self.trial.crash(), trial) {
            (Some(crash), _) => layout::crash_banner(area, crash),
            (_, None) => drop(area.weak("Trying the export…")),
            (_, Some(Ok(export))) => {
                gains_left_out(area, &self.gains, self.can_move_gains);
                if self.lacks_tuning {
                    let words = "This is without the tuner's result. To export that, first press Apply in the Tune tab";
                    layout::banner(area, Severity::Warning, words, |_| {});
                }
                pages(area, &mut self.page, document, export, out);
            }
            (_, Some(Err(refusals))) => {
                layout::banner(area, Severity::Error, "This cannot be exported as it is", |_| {});
                remarks::list(area, document, refusals, out);
            }
        }
        // Code is what a game must keep current, and only a document with a file can remember for long.
        if let Some(project) = &self.project {
            layout::hint(ui, format!("This is one system of {project}. To get them all, export the project."));
        }
        let usual = if format.target.language().is_some() && document.path().is_some() {
            Memory::Remember
        } else {
            Memory::Once
        };
        let mut chosen = self.memory.unwrap_or(usual);
        memory(ui, &mut chosen, document, out);
        self.memory = (self.memory.is_some() || chosen != usual).then_some(chosen);

        let is_ready = trial.is_some_and(Result::is_ok);
        let disabled_reason = if trial.is_none() { "The trial has not finished" } else { "Fix the errors first" };
        if buttons::confirm_unless(ui, (!is_ready).then_some(disabled_reason), "Export…") {
            let payload = Payload::of_chain(document.name(), document.chain().clone(), format);
            let export = RememberedExport { on_save: chosen == Memory::OnSave, ..format.to_remembered() };
            out.push(UiAction::Pick(match chosen {
                Memory::Once => Purpose::Export(payload),
                Memory::Remember | Memory::OnSave => Purpose::RememberedExport(payload, document.id, export),
            }));
        }
    }
}

fn choose_format(ui: &mut Ui, Format { target, approximation, has_test_rows }: &mut Format, inputs: usize) {
    ui.horizontal(|ui| {
        *target = choice(ui, "Format", *target, 200.0).unwrap_or(*target);
        *has_test_rows &= target.language().is_some();
        if target.language().is_some() {
            ui.checkbox(has_test_rows, "Add test rows").on_hover_text(
                "A few inputs with their expected outputs, and a function that checks them on the target",
            );
        }
        if *target != Target::C {
            *approximation = Approximation::default();
            layout::short_hint(ui, target.help());
            return;
        }
        let mut is_single = approximation.precision == Precision::Single;
        ui.checkbox(&mut is_single, "Use float").on_hover_text("For a microcontroller: no double anywhere");
        approximation.precision = if is_single { Precision::Single } else { Precision::Double };

        let can_tabulate = (1..=MAX_TABLE_INPUTS).contains(&inputs);
        let mut is_table = approximation.table.is_some() && can_tabulate;
        ui.add_enabled(can_tabulate, egui::Checkbox::new(&mut is_table, "Look results up in a table"))
            .on_hover_text("For the smallest chips: it interpolates, and does no inference")
            .on_disabled_hover_text(format!("A table can have from 1 to {MAX_TABLE_INPUTS} inputs"));
        approximation.table = is_table.then(|| {
            let mut points = approximation.table.unwrap_or(TABLE_POINTS) as f64;
            Number::whole("Points on each axis", points as usize, 2..=1024)
                .width(48.0)
                .show(ui)
                .map(|it| it.store(&mut points));
            ui.weak("points on each axis");
            points as usize
        });
    });
}

/// Lists what a scenario has around the design, and says how to include that if it `can_move`.
fn gains_left_out(ui: &mut Ui, lines: &[String], can_move: bool) {
    const MAX_LISTED: usize = 12;
    if !lines.is_empty() {
        let short = |line: &String| line.chars().take(80).collect::<String>();
        let listed = lines.iter().take(MAX_LISTED).map(short).chain((lines.len() > MAX_LISTED).then(|| "…".into()));
        let cure = can_move.then(|| format!(" To include these, choose Preview > {}", Command::MoveGains.caption()));
        let (cure, listed) = (cure.unwrap_or_default(), listed.collect::<Vec<_>>().join(";   "));
        let words = format!("This is the system without its loop.{cure}\nLeft out: {listed}");
        layout::banner(ui, Severity::Warning, &words, |_| {});
    }
}

fn pages(ui: &mut Ui, page: &mut Option<Page>, document: &Document, export: &Export, out: &mut Outbox) {
    let Export { text, report, usage } = export;
    let severity =
        if report.warnings() > 0 || !report.changed_decisions.is_empty() { Severity::Warning } else { Severity::Note };
    layout::banner(ui, severity, &report.summary(), |_| {});
    let notes = format!("Notes ({})", report.losses.len());
    // What another tool's format loses matters more than its text.
    let mut choices = vec![(Page::Text, if usage.is_some() { "Code" } else { "Text" })];
    choices.extend(usage.is_some().then_some((Page::Usage, "How to call it")));
    if !report.losses.is_empty() {
        choices.insert(if usage.is_some() { 2 } else { 0 }, (Page::Notes, &notes));
    }
    let mut shown = page.filter(|page| choices.iter().any(|it| it.0 == *page)).unwrap_or(choices[0].0);
    let contents = |page| match page {
        Page::Text => Some(text),
        Page::Usage => usage.as_ref(),
        Page::Notes => None,
    };
    ui.horizontal(|ui| {
        if let Some(chosen) = segments(ui, Some(shown), choices.iter().copied()) {
            (*page, shown) = (Some(chosen), chosen);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if let Some(contents) = contents(shown).filter(|_| ui.button("Copy").clicked()) {
                ui.copy_text(contents.clone());
                out.push(UiAction::Toast("Copied".into()));
            }
        });
    });
    match contents(shown) {
        Some(contents) => listing(ui, shown, contents),
        None => remarks::list(ui, document, &report.losses, out),
    }
}

/// Text in a fixed-width font, with its comments dimmed.
fn listing(ui: &mut Ui, page: Page, text: &str) {
    let lines: Vec<&str> = text.lines().collect();
    layout::padded(colors(ui).canvas).corner_radius(theme::RADIUS).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.spacing_mut().interact_size.y = 0.0;
        let height = ui.fonts_mut(|fonts| fonts.row_height(&theme::SMALL_NUMBER));
        ScrollArea::both().id_salt(page as u8).auto_shrink(false).show_rows(ui, height, lines.len(), |ui, rows| {
            for line in &lines[rows] {
                let is_comment = ["//", "# ", "(*"].iter().any(|marker| line.trim_start().starts_with(marker));
                let shown = RichText::new(line.chars().take(MAX_COLUMNS).collect::<String>()).font(theme::SMALL_NUMBER);
                ui.add(Label::new(if is_comment { shown.weak() } else { shown }).extend());
            }
        });
    });
}

/// Asks whether to remember this export, and lists the exports that are remembered already.
fn memory(ui: &mut Ui, memory: &mut Memory, document: &Document, out: &mut Outbox) {
    let exports = document.content(Revision::Present).exports();
    ui.horizontal(|ui| {
        *memory = choice(ui, "When to export", *memory, 240.0).unwrap_or(*memory);
        let unreal = "Unreal's Fuzzy Logic plugin loads the saved JSON. This checks that it can";
        if document.is_system() && ui.link("For Unreal's plugin…").on_hover_text(unreal).clicked() {
            out.push(UiAction::ForUnreal);
            ui.close();
        }
        if exports.is_empty() {
            return;
        }
        let button = ui.button(format!("Remembered ({})", exports.len()));
        layout::flyout(&button, 480.0, |ui| {
            let mut changed = exports.to_vec();
            changed.retain_mut(|export| {
                let (mut is_kept, path) = (true, export.path.display().to_string());
                layout::labelled(ui, &path, |ui| {
                    is_kept = !icon_button(ui, Icon::Delete, "Forget this export").clicked();
                    ui.checkbox(&mut export.on_save, "On each save");
                });
                is_kept
            });
            if changed != exports {
                let (name, change) = ("Change the remembered exports".into(), Change::Exports(changed));
                out.push(Action::Edit { document: document.id, name, change, gesture: None });
            }
        });
    });
}

//! The menu bar.

use egui::{Button, MenuBar, Ui, vec2};
use fuzzyforge::internal::model::name;

use crate::editor::session::storage::Purpose;
use crate::editor::ui::action::{Action, Outbox};
use crate::editor::ui::availability::Availability;
use crate::editor::ui::command::Command::{self, *};
use crate::editor::ui::theme::colors;
use crate::editor::ui::widgets::Icon;

pub fn show(ui: &mut Ui, availability: Availability<'_>, out: &mut Outbox) {
    MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 8.0;
        ui.spacing_mut().item_spacing.x = 0.0;
        menu(ui, "File", |ui| {
            groups(
                ui,
                availability,
                &[&[New, NewBlank, Learn, OpenRuleTable, NewLoop, FitLog, NewProject, Open, OpenByPath]],
                out,
            );
            submenu(ui, "Open recent", |ui| recent(ui, availability, out));
            groups(
                ui,
                availability,
                &[
                    &[Examples, Recover],
                    &[Save, SaveAs, SaveAll, Revert],
                    &[ShowChanges, CompareWithFile],
                    &[Export, ExportAgain, ImportReport],
                    &[ExportReport, ExportFigure, LoadTable, ExportResults, ExportWorkbook],
                    &[Close, Quit],
                ],
                out,
            );
        });
        let view: &[&[Command]] = &[
            &[
                ShowOverview,
                ShowController,
                ShowVariables,
                ShowSets,
                ShowRules,
                ShowGrid,
                ShowViewer,
                ShowCalculation,
                ShowAnalysis,
                ShowData,
                ShowTune,
            ],
            &[ShowDiagram, NextSystem, PreviousSystem],
            &[ToggleSystems, ToggleProblems, TogglePreview, EnlargePreview, SortByStrength],
            &[LightTheme, DarkTheme, DesktopTheme],
        ];
        let edit: &[&[Command]] = &[
            &[Undo, Redo],
            &[Cut, Copy, Paste, SelectAll],
            &[Rename, Duplicate, MoveUp, MoveDown, Delete],
            &[ExtractRules],
        ];
        let system: &[&[Command]] = &[
            &[AddInput, AddOutput, AddDecision, AddSet, EvenSets],
            &[AddRule, PasteRules, ToggleRule, GroupRules, FindRule],
            &[FillDiagonally, MirrorGrid, Tidy],
            &[UseMamdani, UseSugeno, UseType2, UseType1],
            &[AddController, RemoveController],
            &[AddRequirement, Pin, Fit],
            &[CheckUnreal, MakeUnrealCompatible],
        ];
        menu(ui, "Edit", |ui| groups(ui, availability, edit, out));
        menu(ui, "System", |ui| groups(ui, availability, system, out));
        menu(ui, "View", |ui| groups(ui, availability, view, out));
        menu(ui, "Preview", |ui| {
            let commands: &[&[Command]] = &[
                &[PreviewSystem, EditLoop, ShowGame, ToggleLink],
                &[RunOrPause, Step, StepBack, Restart],
                &[Compare, SaveScenario, SaveScenarioAs],
                &[KeepScenario, MoveGains, RemovePreview],
            ];
            groups(ui, availability, commands, out);
        });
        menu(ui, "Help", |ui| {
            groups(ui, availability, &[&[Tutorial, Examples], &[Palette, Shortcuts, RuleLanguage], &[About]], out)
        });
        if !availability.is_on(ToggleSystems) {
            let workspace = availability.session.workspace();
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                super::systems::switcher(ui, workspace, out)
            });
        }
    });
}

fn menu(ui: &mut Ui, title: &str, items: impl FnOnce(&mut Ui)) {
    ui.menu_button(title, |ui| {
        ui.set_min_width(230.0);
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        let height = ui.content_rect().height() - 52.0;
        egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, items);
    });
}

/// Room at the left of an item, for a tick.
fn gutter() -> egui::Atom<'static> {
    egui::Atom { size: Some(vec2(14.0, 14.0)), ..Default::default() }
}

fn submenu(ui: &mut Ui, title: &str, items: impl FnOnce(&mut Ui)) {
    ui.menu_button((gutter(), title), |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        items(ui);
    });
}

fn groups(ui: &mut Ui, availability: Availability<'_>, groups: &[&[Command]], out: &mut Outbox) {
    for (index, group) in groups.iter().enumerate() {
        if index > 0 {
            ui.separator();
        }
        for &command in *group {
            let step = availability.step_name(command);
            let caption =
                step.map_or(command.caption().into(), |step| format!("{}: {}", command.caption(), name::excerpt(step)));
            let disabled_reason = availability.disabled_reason(command);
            let button = Button::new((gutter(), caption)).shortcut_text(command.shortcut_text(ui.ctx()));
            let response = ui
                .add_enabled(disabled_reason.is_none(), button)
                .on_disabled_hover_text(disabled_reason.unwrap_or_default());
            if availability.is_on(command) {
                Icon::Check.paint(ui.painter(), response.rect.left_center() + vec2(9.0, 0.0), colors(ui).accent);
            }
            if response.clicked() {
                out.command(command);
            }
        }
    }
}

fn recent(ui: &mut Ui, availability: Availability<'_>, out: &mut Outbox) {
    if availability.session.settings.recent.is_empty() {
        ui.weak("No files yet");
    }
    for path in &availability.session.settings.recent {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let folder = name::excerpt(&path.parent().unwrap_or(path).to_string_lossy());
        if ui.add(Button::new(name.as_ref()).shortcut_text(folder)).clicked() {
            out.push(Action::UseFile(Purpose::Open, path.clone()));
        }
    }
}

//! The window's layout, and a module for each panel.

mod activation;
pub mod analysis;
mod controller;
mod data;
mod game;
mod menu;
mod notice;
mod overview;
mod preview;
mod probe;
pub mod project;
mod rules;
mod sets;
mod starts;
mod status;
mod systems;
mod tune;
mod variables;
mod welcome;

use std::sync::Arc;

use egui::{CentralPanel, Frame, Margin, Panel, Response, Ui};
use fuzzyforge::internal::model::System;

use super::action::Outbox;
use super::availability::{Availability, OnShow};
use super::command::Command;
use super::problems;
use super::theme::{MARGIN, colors};
use super::view::{RulesView, ViewRequest};
use super::widgets::{Icon, icon_button, labelled_button, layout, tab};
use crate::editor::session::Session;
use crate::editor::session::document::{Document, DocumentId};
use crate::editor::session::editing::Subject;
use crate::editor::session::settings::{Settings, Tab};
use crate::editor::ui::widgets::enabled_unless;

/// What the panels remember between frames. None of it belongs to a system.
#[derive(Default)]
pub struct Views {
    pub show_problems: bool,
    /// How the Rules tab shows the rules.
    pub rules_view: RulesView,
    /// Whether the list of systems was asked for, while the window is too narrow to show it unasked.
    pub systems_while_narrow: Option<bool>,
    /// The imported documents whose notice is still up.
    pub fresh_imports: Vec<DocumentId>,
    /// What the tab on show is to do in the next frame.
    pub requests: Vec<ViewRequest>,
    pub analysis: analysis::State,
    pub controller: controller::State,
    data: data::State,
    overview: overview::State,
    variables: variables::State,
    sets: sets::State,
    rules: rules::State,
    worlds: super::worlds::WorldViews,
}

impl Views {
    /// Which commands can be used with what these views show.
    pub fn availability<'a>(&self, session: &'a Session) -> Availability<'a> {
        let is_listed = |document: &Document| match session.settings.tab {
            Tab::Overview => self.overview.shows_rules(document.id),
            _ => self.rules_view == RulesView::List && self.rules.lists_selection(document),
        };
        let on_show = OnShow {
            rules_view: self.rules_view,
            selected_rule: session.workspace().active().is_some_and(is_listed),
            formulas: session.workspace().active().is_some_and(|document| self.controller.is_open(document)),
            systems: self.shows_systems(&session.settings),
            problems: self.show_problems,
        };
        Availability::new(session, on_show)
    }

    pub fn shows_systems(&self, settings: &Settings) -> bool {
        self.systems_while_narrow.unwrap_or(settings.show_systems)
    }
}

/// What a tab draws from, and where it sends what the user asks for.
pub struct Scene<'a> {
    session: &'a Session,
    document: &'a Document,
    /// The tuner's best so far.
    tuned: Option<Arc<System>>,
    requests: &'a [ViewRequest],
    availability: Availability<'a>,
    /// Whether keys pressed now are meant for the tab, rather than a field, menu or dialog.
    has_keyboard: bool,
    out: &'a mut Outbox,
}

impl Scene<'_> {
    /// Draws one of several parts that are on show together. Keys and requests reach it only if it `is_meant`.
    fn for_part<R>(&mut self, is_meant: bool, show: impl FnOnce(&mut Scene<'_>) -> R) -> R {
        let (requests, has_keyboard) = (if is_meant { self.requests } else { &[] }, self.has_keyboard && is_meant);
        show(&mut Scene { requests, has_keyboard, tuned: self.tuned.clone(), out: self.out, ..*self })
    }

    /// Shows a widget that runs a command, disabled with the reason while it cannot.
    fn command(&mut self, ui: &mut Ui, command: Command, widget: impl FnOnce(&mut Ui) -> Response) {
        if enabled_unless(ui, self.availability.disabled_reason(command), widget).clicked() {
            self.out.command(command);
        }
    }

    /// A button with a plus that runs one of the Add commands.
    fn add_button(&mut self, ui: &mut Ui, command: Command) {
        self.command(ui, command, |ui| {
            labelled_button(ui, Icon::Add, command.caption()).on_hover_text(command.shortcut_text(ui.ctx()))
        });
    }

    /// The buttons that delete, duplicate and move the selection, from right to left.
    fn selection_buttons(&mut self, ui: &mut Ui) {
        ui.spacing_mut().item_spacing.x = 0.0;
        let buttons = [
            (Command::Delete, Icon::Delete),
            (Command::Duplicate, Icon::Duplicate),
            (Command::MoveDown, Icon::Down),
            (Command::MoveUp, Icon::Up),
        ];
        for (command, icon) in buttons {
            self.command(ui, command, |ui| icon_button(ui, icon, command.caption()));
        }
    }

    /// A menu's item that runs a command, with its shortcut.
    fn menu_item(&mut self, ui: &mut Ui, command: Command, caption: &str) {
        let button = egui::Button::new(caption).shortcut_text(command.shortcut_text(ui.ctx()));
        self.command(ui, command, |ui| ui.add(button));
    }

    /// The items of a context menu that act on the selection.
    fn selection_menu(&mut self, ui: &mut Ui) {
        use Command::*;
        let for_rules = matches!(self.availability.subject, Some(Subject::Rules(_))).then_some([
            GroupRules,
            ToggleRule,
            ExtractRules,
        ]);
        for command in [Cut, Copy, Paste, Rename, Duplicate, MoveUp, MoveDown, Delete]
            .into_iter()
            .chain(for_rules.into_iter().flatten())
        {
            self.menu_item(ui, command, command.caption());
        }
    }
}

const TABS: &[(Tab, &str, Command)] = &[
    (Tab::Overview, "Overview", Command::ShowOverview),
    (Tab::Variables, "Variables", Command::ShowVariables),
    (Tab::Sets, "Sets", Command::ShowSets),
    (Tab::Rules, "Rules", Command::ShowRules),
    (Tab::Analysis, "Analysis", Command::ShowAnalysis),
    (Tab::Data, "Data", Command::ShowData),
    (Tab::Tune, "Tune", Command::ShowTune),
];

/// Draws all the panels. `toast` is the message for the status bar.
pub fn show(
    ui: &mut Ui,
    session: &Session,
    views: &mut Views,
    toast: Option<&str>,
    has_dialog: bool,
    out: &mut Outbox,
) {
    let (colors, workspace, settings) = (colors(ui), session.workspace(), &session.settings);
    views.systems_while_narrow = (ui.available_width() < 1000.0).then(|| views.systems_while_narrow.unwrap_or(false));
    let availability = views.availability(session);
    let bar = Frame::NONE.fill(colors.panel).inner_margin(Margin::symmetric(6, 2));
    Panel::top("menu").frame(bar).show(ui, |ui| menu::show(ui, availability, out));
    Panel::bottom("status").frame(bar).show(ui, |ui| status::show(ui, session, toast, out));

    let has_keyboard = !has_dialog && !ui.text_edit_focused() && !egui::Popup::is_any_open(ui.ctx());
    let requests = std::mem::take(&mut views.requests);
    let Some(document) = workspace.active() else {
        CentralPanel::default().frame(layout::padded(colors.canvas)).show(ui, |ui| welcome::show(ui, settings, out));
        return;
    };

    // Each width has its own id, so that a small window starts with narrow panels.
    let narrow = ui.available_width() < 1150.0;
    let side = Frame::NONE.fill(colors.panel);
    let systems =
        Panel::left(("systems", narrow)).default_size(if narrow { 176.0 } else { 208.0 }).size_range(150.0..=340.0);
    let mut is_open = views.shows_systems(settings);
    systems.frame(side).show_collapsible(ui, &mut is_open, |ui| systems::show(ui, workspace, settings.tab, out));
    if is_open != views.shows_systems(settings) {
        out.command(Command::ToggleSystems);
    }
    let probe =
        Panel::right(("probe", narrow)).default_size(if narrow { 256.0 } else { 296.0 }).size_range(230.0..=480.0);
    probe.frame(side).show(ui, |ui| probe::show(ui, session, document, out));

    CentralPanel::default().frame(Frame::NONE.fill(colors.canvas)).show(ui, |ui| {
        session.storage().recovery_failure().into_iter().for_each(|cause| notice::recovery_failure(ui, cause, out));
        for each in
            std::iter::once(document).chain(workspace.get(session.preview().scenario).filter(|it| it.id != document.id))
        {
            notice::show(ui, each, &mut views.fresh_imports, out);
        }
        if views.show_problems {
            let panel = Panel::bottom("problems").resizable(true).default_size(150.0).size_range(90.0..=400.0);
            panel.frame(layout::padded(colors.panel)).show(ui, |ui| problems::panel(ui, document, out));
        }
        if !preview::panel(ui, availability, &mut views.worlds, out) {
            return;
        }
        out.document = document.id;
        let tabs = Frame::NONE.fill(colors.canvas).inner_margin(Margin::symmetric(MARGIN - 6, 0));
        Panel::top("tabs").frame(tabs).show(ui, |ui| ui.horizontal(|ui| tab_bar(ui, availability, document, out)));
        let tuned = session.tuning().best_for(document.id).cloned();
        let scene = &mut Scene { session, document, tuned, requests: &requests, availability, has_keyboard, out };
        let is_diagram = settings.tab.is_for_editing() && !document.is_system();
        let has_controller = is_diagram || settings.tab == Tab::Overview;
        ui.push_id(document.id, |ui| match settings.tab {
            _ if has_controller && !controller::show(ui, &mut views.controller, scene) => {}
            _ if is_diagram => project::show(ui, scene),
            Tab::Overview => overview::show(ui, views, scene),
            Tab::Variables => variables::show(ui, &mut views.variables, scene),
            Tab::Sets => sets::show(ui, &mut views.sets, scene),
            Tab::Analysis => analysis::show(ui, &mut views.analysis, scene),
            Tab::Data => data::show(ui, &mut views.data, scene),
            Tab::Tune => tune::show(ui, scene),
            Tab::Rules => rules::show(ui, &mut views.rules, views.rules_view, scene),
        });
    });
    welcome::paint_drop_target(ui);
}

/// The tabs, led by the project's diagram where there is one.
fn tab_bar(ui: &mut Ui, availability: Availability<'_>, document: &Document, out: &mut Outbox) {
    let (session, shown) = (availability.session, availability.session.settings.tab);
    ui.spacing_mut().item_spacing.x = if ui.available_width() < 640.0 { 0.0 } else { 2.0 };
    if !document.is_system() || session.workspace().home_project(document).is_some() {
        let response = tab(ui, "Diagram", !document.is_system() && shown.is_for_editing());
        if response.on_hover_text("The project's systems and their wires").clicked() {
            out.command(Command::ShowDiagram);
        }
        if document.is_system() {
            Icon::Right.show(ui, egui::vec2(8.0, 16.0), colors(ui).weak);
        }
    }
    for &(each, caption, command) in TABS.iter().filter(|(each, ..)| document.is_system() || !each.is_for_editing()) {
        if tab(ui, caption, shown == each).clicked() {
            out.command(command);
        }
    }
    if !session.has_preview() && ui.available_width() > 92.0 {
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            ui.add_space(6.0);
            preview::offer(ui, availability, out);
        });
    }
}

//! The selected rule's words as drop-downs, in the places where they stand in its sentence.

use egui::{Popup, Pos2, Response, RichText, Role, ScrollArea, Sense, StrokeKind, Ui, WidgetInfo, vec2};
use fuzzyforge::internal::model::rule::{Clause, Connective, Statement};
use fuzzyforge::internal::model::{Choice, Hedge, Side, System, name};

use super::details;
use super::sentence::{Sentence, Word};
use crate::editor::authoring::rewording::{Rewording, fresh_clause};
use crate::editor::ui::command::Command;
use crate::editor::ui::panels::Scene;
use crate::editor::ui::theme::colors;
use crate::editor::ui::widgets::{Icon, icon_button, layout};

/// Outlines the words of a sentence that is about to be painted at `origin`, and returns what was picked for one.
pub fn words(ui: &mut Ui, scene: &mut Scene<'_>, index: usize, sentence: &Sentence, origin: Pos2) -> Option<Rewording> {
    let (colors, system) = (colors(ui), scene.document.system());
    let statement = system.rules[index].syntax();
    let (mut picked, mut connectives) = (None, 0);
    // With Ctrl, a click is meant for the row.
    let sense = if ui.input(|input| input.modifiers.command) { Sense::hover() } else { Sense::click() };
    for (word, text, rect) in sentence.words() {
        connectives += usize::from(matches!(word, Word::Connective(_)));
        let name = match word {
            Word::Variable(clause) => format!("Variable of {}", clause_name(statement, clause)),
            Word::Verb(clause) => format!("Verb of {}", clause_name(statement, clause)),
            Word::Set(clause) => format!("Set of {}", clause_name(statement, clause)),
            Word::Connective(_) => format!("Connective {connectives}"),
            Word::Weight => "Weight of the rule".into(),
        };
        let rect = rect.translate(origin.to_vec2()).expand2(vec2(2.0, -1.0));
        let response = ui.interact(rect, ui.scope_id().with(&name), sense);
        response.widget_info(|| WidgetInfo {
            current_text_value: Some(text.clone()),
            ..WidgetInfo::labeled(Role::ComboBox, true, &name)
        });
        let is_lit = response.hovered() || response.has_focus() || Popup::is_id_open(ui.ctx(), list_id(&response));
        let outline = if is_lit { colors.accent } else { egui::Color32::TRANSPARENT };
        ui.painter().rect(rect, 3, colors.canvas.gamma_multiply(0.75), (1.0, outline), StrokeKind::Inside);
        response.context_menu(|ui| scene.selection_menu(ui));
        if response.double_clicked() {
            scene.out.command(Command::Rename);
            continue;
        }
        match word {
            Word::Variable(clause) => list(&response, &mut picked, |ui| variables(ui, system, statement, clause)),
            Word::Verb(clause) => list(&response, &mut picked, |ui| verbs(ui, statement, clause)),
            Word::Set(clause) => list(&response, &mut picked, |ui| sets(ui, system, statement, clause)),
            Word::Connective(run) => list(&response, &mut picked, |ui| joints(ui, system, statement, run, &text)),
            Word::Weight => layout::flyout(&response, 170.0, |ui| details::weight(ui, scene, index)),
        }
    }
    picked
}

/// The button that adds a condition or a conclusion.
pub fn add_button(ui: &mut Ui, system: &System, statement: &Statement) -> Option<Rewording> {
    let mut picked = None;
    list(&icon_button(ui, Icon::Add, "Add a condition or a conclusion"), &mut picked, |ui| {
        let fresh = |side| fresh_clause(system, side, Some(statement));
        let condition = |connective| fresh(Side::Input).map(|clause| Rewording::AddCondition(connective, clause));
        let no_input = "There is no input with a set";
        let items = [
            ("AND another condition", condition(Connective::And), no_input),
            ("OR another condition", condition(Connective::Or), no_input),
            ("Another conclusion", fresh(Side::Output).map(Rewording::AddConclusion), "There is no other output"),
        ];
        last_picked(items.map(|(caption, change, reason)| {
            let button = ui.add_enabled(change.is_some(), egui::Button::new(caption)).on_disabled_hover_text(reason);
            change.filter(|_| button.clicked())
        }))
    });
    picked
}

fn list_id(word: &Response) -> egui::Id {
    word.id.with("list")
}

/// The list that a word opens. What its `items` return goes to `picked`.
fn list(word: &Response, picked: &mut Option<Rewording>, items: impl FnOnce(&mut Ui) -> Option<Rewording>) {
    Popup::menu(word).id(list_id(word)).gap(2.0).show(|ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        (ui.spacing_mut().item_spacing.y, ui.spacing_mut().button_padding.x) = (0.0, 6.0);
        *picked =
            ScrollArea::vertical().max_height(360.0).min_scrolled_height(360.0).show(ui, items).inner.or(picked.take());
    });
}

/// Draws every item, and returns the change of the one that was clicked.
fn last_picked(items: impl IntoIterator<Item = Option<Rewording>>) -> Option<Rewording> {
    items.into_iter().flatten().last()
}

/// The side of THEN that a clause is on, its number there from 1, and how many clauses that side has.
fn place_of(statement: &Statement, clause: usize) -> (Side, usize, usize) {
    let conditions = statement.condition.clauses().len();
    match clause.checked_sub(conditions) {
        None => (Side::Input, clause + 1, conditions),
        Some(conclusion) => (Side::Output, conclusion + 1, statement.conclusions.len()),
    }
}

fn noun(side: Side) -> &'static str {
    if side == Side::Input { "condition" } else { "conclusion" }
}

fn clause_name(statement: &Statement, clause: usize) -> String {
    let (side, number, _) = place_of(statement, clause);
    format!("{} {number}", noun(side))
}

fn variables(ui: &mut Ui, system: &System, statement: &Statement, index: usize) -> Option<Rewording> {
    let (clause, (side, _, count)) = (statement.clauses()[index], place_of(statement, index));
    let offered = system.variables().filter(|(id, it)| !it.sets.is_empty() && (side == Side::Input || id.side == side));
    let picked = last_picked(offered.map(|(id, variable)| {
        if id.side != side && id.index == 0 {
            layout::menu_heading(ui, "What the rules above conclude");
        }
        ui.selectable_label(clause.names(&variable.name, None), variable.title()).clicked().then(|| {
            let set = &variable.sets[variable.find_set(&clause.set.text).unwrap_or(0)];
            let new = Clause { hedges: clause.hedges.clone(), ..Clause::new(&variable.name, &set.name) };
            Rewording::ReplaceClause(index, new)
        })
    }));
    if count > 1 {
        ui.separator();
        if ui.button(format!("Remove this {}", noun(side))).clicked() {
            return Some(Rewording::RemoveClause(index));
        }
    }
    picked
}

fn verbs(ui: &mut Ui, statement: &Statement, index: usize) -> Option<Rewording> {
    let clause = statement.clauses()[index];
    last_picked([None].into_iter().chain(Hedge::ALL.iter().copied().map(Some)).map(|hedge| {
        let (hedges, caption) = (Vec::from_iter(hedge), hedge.map_or("IS".into(), |it| format!("IS {}", it.caption())));
        let item = ui.selectable_label(clause.hedges == hedges, caption);
        let is_picked = item.on_hover_text(hedge.map_or("The set's own degree, μ", Hedge::help)).clicked();
        is_picked.then(|| Rewording::ReplaceClause(index, Clause { hedges, ..clause.clone() }))
    }))
}

fn sets(ui: &mut Ui, system: &System, statement: &Statement, index: usize) -> Option<Rewording> {
    let clause = statement.clauses()[index];
    let Some(variable) = system.find(&clause.variable.text).and_then(|id| system.variable(id)) else {
        ui.weak("Pick a variable first");
        return None;
    };
    last_picked(variable.sets.iter().enumerate().map(|(at, set)| {
        let caption = RichText::new(set.wording()).color(colors(ui).set(variable, at));
        let is_picked = ui.selectable_label(name::same(&set.name, &clause.set.text), caption).clicked();
        is_picked.then(|| Rewording::ReplaceClause(index, Clause { set: set.name.as_str().into(), ..clause.clone() }))
    }))
}

fn joints(ui: &mut Ui, system: &System, statement: &Statement, run: usize, current: &str) -> Option<Rewording> {
    let picked = last_picked([Connective::And, Connective::Or].map(|each| {
        ui.selectable_label(each.to_string() == current, each.to_string())
            .clicked()
            .then_some(Rewording::Join(run, each))
    }));
    ui.separator();
    let extends = ui.button(format!("{current} another condition")).clicked();
    fresh_clause(system, Side::Input, Some(statement))
        .filter(|_| extends)
        .map(|it| Rewording::Extend(run, it))
        .or(picked)
}

//! Starts a system from a template, with a picture that follows the answers.

use egui::{Align2, Key, Modifiers, Rect, Role, ScrollArea, Sense, Ui, WidgetInfo, vec2};
use fuzzyforge::internal::analysis::surface::Quantity;
use fuzzyforge::internal::control;
use fuzzyforge::internal::model::{Choice, InputKind, Side, System, SystemType, name};
use fuzzyforge::internal::project::{Chain, Member};
use fuzzyforge::internal::sim::Scenario;

use super::{buttons, title};
use crate::editor::authoring::template::{Plan, Template, TemplateKind, Trigger};
use crate::editor::session::preview::PreviewAction;
use crate::editor::ui::action::{Action, Outbox, UiAction};
use crate::editor::ui::command::Command;
use crate::editor::ui::theme::{self, ROW, colors};
use crate::editor::ui::widgets::{
    Axes, Icon, Number, Thumbnail, curves, entry, icon_button, labelled_button, layout, map, one_of, segments,
};

const MIN_HEIGHT: f32 = 330.0;
const LIST_WIDTH: f32 = 164.0;
const PICTURE_WIDTH: f32 = 180.0;

pub struct NewSystem {
    /// A draft for each kind of template, so that looking at another loses nothing that was typed.
    drafts: Vec<Draft>,
    chosen: usize,
    name: String,
    is_new: bool,
}

/// A template, and what it generates.
struct Draft {
    template: Template,
    chain: Chain,
    picture: Option<Thumbnail>,
}

impl Draft {
    fn new(template: Template) -> Self {
        let chain = Chain::from(Member::new("", template.system()));
        Self { template, picture: Thumbnail::of(&chain), chain }
    }

    fn paint(&self, ui: &Ui, rect: Rect) {
        match &self.picture {
            Some(picture) => picture.paint(ui, rect),
            None => _ = ui.painter().rect_stroke(rect, 2, (1.0, colors(ui).weak), egui::StrokeKind::Inside),
        }
    }
}

impl NewSystem {
    pub fn new(kind: TemplateKind) -> Self {
        let drafts = TemplateKind::ALL.iter().map(|&kind| Draft::new(Template::new(kind))).collect();
        let chosen = TemplateKind::ALL.iter().position(|&each| each == kind).unwrap_or(0);
        Self { drafts, chosen, name: String::new(), is_new: true }
    }

    pub fn show(&mut self, ui: &mut Ui, out: &mut Outbox) {
        title(ui, "New system");
        let pressed = |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key));
        self.chosen =
            (self.chosen + pressed(Key::PageDown)).saturating_sub(pressed(Key::PageUp)).min(self.drafts.len() - 1);

        let shown = &self.drafts[self.chosen].template;
        let needed = 216.0 + (ROW + 5.0) * (shown.inputs.len() + shown.outputs.len()) as f32;
        let height = needed.max(MIN_HEIGHT).min(ui.content_rect().bottom() - ui.cursor().top() - 84.0);
        let (_, whole) = ui.allocate_space(vec2(ui.available_width(), height));
        let (list, rest) = layout::split(whole, LIST_WIDTH);
        let (form, picture) = layout::split(rest, rest.width() - PICTURE_WIDTH - layout::GAP);
        self.list(&mut layout::child(ui, list, "templates"));
        let mut template = self.drafts[self.chosen].template.clone();
        ScrollArea::vertical().auto_shrink(false).show(
            &mut layout::child(ui, form.shrink2(vec2(8.0, 0.0)), "form"),
            |ui| {
                ui.set_max_width(ui.available_width() - 6.0);
                self.form(ui, &mut template);
            },
        );
        if template != self.drafts[self.chosen].template {
            self.drafts[self.chosen] = Draft::new(template);
        }
        let draft = &self.drafts[self.chosen];
        let fault = draft.template.fault().map(|fault| layout::sentence(&fault));
        summary(&mut layout::child(ui, picture, "picture"), draft, fault.as_deref());

        let preview = draft.template.kind.is_controller().then_some("Create and preview…");
        if let Some(previews) = buttons::confirm_either(ui, fault.as_deref(), "Create", preview) {
            let name = super::file_stem(&self.name, default_name(draft.template.kind));
            let fight = (draft.template.kind == TemplateKind::Decision).then(Scenario::for_decisions);
            let preview = fight.as_ref().map(Scenario::as_preview);
            out.push(Action::NewSystem(name, System { preview, ..System::clone(draft.chain.interface()) }.into()));
            out.command(Command::ShowOverview);
            fight.into_iter().for_each(|fight| out.push(Action::Preview(fight.kind, PreviewAction::Run)));
            if let Some(structure) = draft.template.kind.structure().filter(|_| previews) {
                out.push(UiAction::CloseLoop(structure));
            }
        }
    }

    fn list(&mut self, ui: &mut Ui) {
        let colors = colors(ui);
        ui.spacing_mut().item_spacing.y = 2.0;
        for (index, draft) in self.drafts.iter().enumerate() {
            let (kind, is_chosen) = (draft.template.kind, index == self.chosen);
            let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 48.0), Sense::click());
            layout::highlight(ui, rect, &response, is_chosen);
            draft.paint(ui, Rect::from_min_size(rect.min + vec2(7.0, 7.0), vec2(34.0, 34.0)));
            let color = if is_chosen { colors.strong } else { colors.text };
            ui.painter().text(
                rect.left_center() + vec2(50.0, 0.0),
                Align2::LEFT_CENTER,
                kind.caption(),
                theme::BODY,
                color,
            );
            response.widget_info(|| WidgetInfo::selected(Role::RadioButton, true, is_chosen, kind.caption()));
            if response.on_hover_text(kind.help()).on_hover_text("Page Up and Page Down choose too").clicked() {
                self.chosen = index;
            }
        }
    }

    fn form(&mut self, ui: &mut Ui, template: &mut Template) {
        ui.spacing_mut().item_spacing = vec2(4.0, 5.0);
        layout::wide_row(ui, "Name", 54.0, |ui| {
            let field = entry(ui, "System name", &mut self.name, default_name(template.kind), ui.available_width());
            if !ui.is_sizing_pass() && std::mem::take(&mut self.is_new) {
                field.request_focus();
            }
        });
        if template.kind != TemplateKind::Blank {
            Side::BOTH.into_iter().for_each(|side| variables(ui, template, side));
        }
        ui.add_space(8.0);
        if template.kind.is_controller() {
            let counts = control::SET_COUNTS.map(|count| (count, count.to_string()));
            let picked = layout::wide_row(ui, "Sets", 54.0, |ui| segments(ui, Some(template.set_count), counts));
            template.set_count = picked.unwrap_or(template.set_count);
        }
        let methods = SystemType::ALL.iter().map(|&method| (method, method.caption()));
        let picked = layout::wide_row(ui, "Method", 54.0, |ui| segments(ui, Some(template.method), methods));
        template.method = picked.unwrap_or(template.method);
        layout::wide_row(ui, "", 54.0, |ui| {
            ui.add(egui::Label::new(egui::RichText::new(template.method.help()).small().weak()).wrap())
        });
    }
}

fn default_name(kind: TemplateKind) -> &'static str {
    match kind {
        TemplateKind::Pd | TemplateKind::Pi | TemplateKind::Pid | TemplateKind::Scheduled => "Controller",
        TemplateKind::Decision => "Enemy",
        TemplateKind::Rating => "Rating",
        TemplateKind::Blank => "Untitled",
    }
}

/// A row for each variable on one side.
fn variables(ui: &mut Ui, template: &mut Template, side: Side) {
    const NUMBER: f32 = 62.0;
    const UNIT: f32 = 52.0;
    const DETAILS: f32 = 2.0 * NUMBER + UNIT + 8.0;
    let (kind, counts) = (template.kind, template.kind.counts(side));
    let is_action = kind == TemplateKind::Decision && side == Side::Output;
    let noun = if is_action { "action" } else { side.noun() };
    let name_width =
        ui.available_width() - 2.0 * NUMBER - UNIT - 12.0 - if kind.is_controller() { 0.0 } else { ROW + 4.0 };

    ui.add_space(4.0);
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), 13.0));
    let title = layout::sentence(noun) + if *counts.end() > 1 { "s" } else { "" };
    let columns = [title.as_str(), if is_action { "Called for when" } else { "From" }, "To", "Unit"];
    let lefts = [0.0, name_width + 4.0, name_width + NUMBER + 8.0, name_width + 2.0 * NUMBER + 12.0];
    for (caption, left) in columns.into_iter().zip(lefts).take(if is_action { 2 } else { 4 }) {
        ui.painter().text(rect.min + vec2(left, 0.0), Align2::LEFT_TOP, caption, theme::SMALL, colors(ui).weak);
    }

    let (before, takes_values) = (template.clone(), kind == TemplateKind::Decision && side == Side::Input);
    let (count, mut removed) = (template.side_mut(side).len(), None);
    let added_id = ui.scope_id().with(("added", side));
    let added = ui.data_mut(|data| data.remove_temp::<usize>(added_id));
    for (index, plan) in template.side_mut(side).iter_mut().enumerate() {
        let which = format!("{noun} {}", index + 1);
        ui.horizontal(|ui| {
            let field = entry(ui, &format!("Name of {which}"), &mut plan.name, "", name_width);
            if added == Some(index) {
                field.request_focus();
                field.scroll_to_me(None);
            }
            // Text that has come after the colon, as by pasting, stays in the field until that is left.
            let is_at_colon = plan.name.trim_end().ends_with(':');
            let is_split = takes_values && (is_at_colon || !field.has_focus()) && plan.split_name();
            if is_action {
                trigger(ui, &which, &mut plan.trigger, &before, DETAILS);
            } else if let Some(values) = &mut plan.values {
                let field = entry(ui, &format!("Values of {which}"), values, "Sword, Bow, Staff", DETAILS);
                if is_split && is_at_colon {
                    field.request_focus();
                }
            } else {
                range(ui, &which, plan, kind.is_controller(), NUMBER);
                entry(ui, &format!("Unit of {which}"), &mut plan.unit, "", UNIT);
            }
            if count > *counts.start() && icon_button(ui, Icon::Close, &format!("Remove {which}")).clicked() {
                removed = Some(index);
            }
        });
    }
    removed.into_iter().for_each(|index| template.remove(side, index));
    if count < *counts.end() && ui.horizontal(|ui| add_buttons(ui, template, side, noun, takes_values)).inner {
        ui.data_mut(|data| data.insert_temp(added_id, count));
    }
}

/// The buttons that add a variable. Says whether one did.
fn add_buttons(ui: &mut Ui, template: &mut Template, side: Side, noun: &str, takes_values: bool) -> bool {
    let count = template.side_mut(side).len();
    if labelled_button(ui, Icon::Add, &format!("Add {noun}")).clicked() {
        template.add(side);
    }
    let kinds = [
        (InputKind::YesNo, "Add yes/no", "Or type it as a name, as in HasCover: yes/no"),
        (InputKind::Category, "Add category", "Or type it as a name, as in Weapon: Sword, Bow"),
    ];
    for (kind, caption, help) in kinds.into_iter().filter(|_| takes_values) {
        if labelled_button(ui, Icon::Add, caption).on_hover_text(help).clicked() {
            template.add_discrete(kind);
        }
    }
    template.side_mut(side).len() > count
}

/// The fields for a range. With `mirrors`, one that is even about zero stays so when its lower end is typed.
fn range(ui: &mut Ui, which: &str, plan: &mut Plan, mirrors: bool, width: f32) {
    let range = plan.range;
    if let Some(min) = Number::new(&format!("Minimum of {which}"), range.min, range).width(width).show(ui) {
        plan.range.min = min.value;
        if mirrors && range.min == -range.max && min.value < 0.0 {
            plan.range.max = -min.value;
        }
    }
    if let Some(max) = Number::new(&format!("Maximum of {which}"), range.max, range).width(width).show(ui) {
        plan.range.max = max.value;
    }
}

fn trigger(ui: &mut Ui, which: &str, trigger: &mut Trigger, template: &Template, width: f32) {
    let (all, shown) = (template.triggers(), template.trigger_in_force(*trigger));
    let caption = |wanted: Trigger| all.iter().find(|(each, _)| *each == wanted).map_or("", |(_, words)| words);
    let choices = all.iter().map(|(each, _)| *each);
    *trigger = one_of(ui, &format!("What calls for {which}"), shown, choices, width, caption).unwrap_or(*trigger);
}

/// The surface or the map of winners, the first input's sets, and what there will be.
fn summary(ui: &mut Ui, draft: &Draft, fault: Option<&str>) {
    let (colors, system): (_, &System) = (colors(ui), draft.chain.interface());
    if let Some(Thumbnail { slice, surface }) = &draft.picture {
        let (_, rect) = ui.allocate_space(vec2(PICTURE_WIDTH, PICTURE_WIDTH + 24.0));
        let plot = rect.shrink2(vec2(0.0, 16.0));
        draft.paint(ui, plot);
        if let Quantity::Winner(decision) = slice.quantity {
            map::name_regions(ui, plot, surface, &draft.chain.decisions()[decision]);
        }
        let up = slice.up.map(|(input, _)| (rect.left_top(), Align2::LEFT_TOP, "↑", input));
        for (at, anchor, arrow, input) in
            up.into_iter().chain([(rect.right_bottom(), Align2::RIGHT_BOTTOM, "→", slice.across.0)])
        {
            let caption = format!("{arrow} {}", system.inputs[input].caption());
            layout::text(ui.painter(), at, anchor, &caption, theme::TINY, colors.weak, rect.width());
        }
        let (_, rect) = ui.allocate_space(vec2(PICTURE_WIDTH, 26.0));
        let input = &system.inputs[slice.across.0];
        curves::paint_sets(ui, &Axes::degrees(rect, input.axis()), input, 1.0);
        let sets: Vec<&str> = input.sets.iter().map(|set| set.name.as_str()).collect();
        layout::hint(ui, format!("{}, on {}", name::count(system.rules.len(), "rule"), sets.join(" ")));
    }
    match fault {
        Some(fault) => drop(ui.colored_label(colors.error, fault)),
        None => drop(layout::hint(ui, draft.template.kind.help())),
    }
}

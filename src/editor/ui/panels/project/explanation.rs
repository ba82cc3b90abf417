//! A project's part of the probe: each system in the order in which it runs, with its results and
//! its strongest rules.

use egui::{Align2, CursorIcon, Frame, Margin, Rect, RichText, Role, ScrollArea, Sense, Ui, pos2, vec2};
use fuzzyforge::internal::engine::Trace;
use fuzzyforge::internal::model::{Place, Severity, Side, number};
use fuzzyforge::internal::project::{Member, Port};

use crate::editor::session::document::Document;
use crate::editor::ui::action::{Action, Outbox};
use crate::editor::ui::theme::{self, MARGIN, colors};
use crate::editor::ui::widgets::rule_text::Naming;
use crate::editor::ui::widgets::{Axes, Named, curves, layout, rule_text};

/// The most rules that are listed for a system. The rest are one click away, in its own probe.
const MAX_RULES: usize = 3;
/// The least strength of a listed rule. A weaker one would be shown as 0.00.
const MIN_STRENGTH: f64 = 0.005;

pub fn explain(ui: &mut Ui, project: &Document, out: &mut Outbox) {
    let chain = project.chain();
    ScrollArea::vertical().id_salt(("chain", project.id)).auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
        Frame::NONE.inner_margin(Margin::symmetric(MARGIN + 2, 0)).show(ui, |ui| {
            if chain.members().is_empty() {
                ui.weak("Each system explains its results here");
            } else if chain.is_partial() {
                layout::banner(ui, Severity::Error, "Partial result: faulty parts are left out", |_| {});
            }
            for &member in chain.order() {
                ui.push_id(member, |ui| system(ui, project, member, out));
                ui.add_space(6.0);
            }
        });
    });
}

fn system(ui: &mut Ui, project: &Document, index: usize, out: &mut Outbox) {
    let (colors, chain) = (colors(ui), project.chain());
    let member = &chain.members()[index];
    let title = egui::Label::new(RichText::new(&member.name).small().weak()).truncate().sense(Sense::click());
    let title = ui.add(title).named(Role::Link, &format!("Explain {}", member.name));
    if chain.why_missing(index).is_some() {
        return drop(ui.colored_label(colors.error, "Missing"));
    }
    if title.on_hover_cursor(CursorIcon::PointingHand).on_hover_text("Open it, probed at these values").clicked() {
        out.push(Action::OpenMember(project.id, index));
    }
    let Some(trace) = &project.probe.chain_trace.members[index] else {
        return drop(ui.colored_label(colors.warning, "Not run: it is fed an undefined value"));
    };
    for output in 0..member.system.outputs.len() {
        let name = &project.system().outputs[chain.output_index(Port { member: index, index: output })].name;
        if result(ui, member, trace, output, name).clicked() {
            out.reveal(Place::Member(index, Box::new(Place::Set(Side::Output.at(output).set(0)))));
        }
    }
    if !ui.is_rect_visible(Rect::from_min_size(ui.cursor().min, vec2(10.0, rule_height(ui) * MAX_RULES as f32))) {
        return ui.add_space(rule_height(ui) * member.system.rules.len().min(MAX_RULES) as f32);
    }
    let strengths = trace.strengths();
    let mut fired: Vec<usize> = (0..strengths.len()).filter(|&rule| strengths[rule] >= MIN_STRENGTH).collect();
    fired.sort_by(|&a, &b| strengths[b].total_cmp(&strengths[a]));
    // Empty rows are kept, so that nothing below moves as rules start and stop firing.
    for row in 0..strengths.len().min(MAX_RULES) {
        match fired.get(row) {
            Some(&rule) if self::rule(ui, member, trace, rule).clicked() => {
                out.reveal(Place::Member(index, Box::new(Place::Rule(rule, None))));
            }
            Some(_) => {}
            None => ui.add_space(rule_height(ui)),
        }
    }
}

/// The room that is kept for a rule, which is two lines. A longer rule takes more.
const RULE_ROW: f32 = 29.0;

fn rule_height(ui: &Ui) -> f32 {
    RULE_ROW + ui.spacing().item_spacing.y
}

/// An output's name, its aggregated curve and its value, on one line. `name` is the project's name for it.
fn result(ui: &mut Ui, member: &Member, trace: &Trace, index: usize, name: &str) -> egui::Response {
    let (colors, variable, result) = (colors(ui), &member.system.outputs[index], &trace.outputs[index]);
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 24.0), Sense::click());
    let value = variable.range.format(result.value);
    if ui.is_rect_visible(rect) {
        let color = if result.fell_back { colors.warning } else { colors.strong };
        ui.painter().text(rect.right_center(), Align2::RIGHT_CENTER, &value, theme::NUMBER, color);
        let plot = Rect::from_min_max(pos2(rect.right() - 128.0, rect.top() + 2.0), rect.max - vec2(58.0, 6.0));
        let axes = Axes::degrees(plot, variable.range);
        curves::paint_conclusion(ui, &axes, (index, variable), &member.engine, trace);
        ui.painter().hline(plot.x_range(), plot.bottom(), colors.outline());
        curves::paint_marker(ui.painter(), &axes, result.value, if result.fell_back { color } else { colors.accent });
        let room = rect.with_max_x(plot.left() - 6.0);
        layout::text_in(ui.painter(), room, Align2::LEFT_CENTER, variable.title(), theme::BODY, colors.text);
    }
    let response = response.named(Role::Link, &format!("{name} is {value}"));
    response.on_hover_text(match result.fell_back {
        true => layout::sentence(&result.fallback_reason(variable)),
        false => format!("{name} is {}", number::exact(result.value)),
    })
}

fn rule(ui: &mut Ui, member: &Member, trace: &Trace, index: usize) -> egui::Response {
    let (colors, system, strength) = (colors(ui), &member.system, trace.strengths()[index]);
    const INDENT: f32 = 34.0;
    let (rule, figure) = (&system.rules[index], number::fixed(strength, 2));
    let deciding = member.engine.deciding_clause(trace, index);
    let mut job = rule_text::brief(rule, system, Naming::All, deciding, theme::SMALL, colors);
    job.wrap.max_width = ui.available_width() - INDENT;
    let galley = ui.painter().layout_job(job);
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), galley.size().y.max(RULE_ROW)), Sense::click());
    layout::highlight(ui, rect.expand2(vec2(4.0, 1.0)), &response, false);
    ui.painter().text(rect.min, Align2::LEFT_TOP, &figure, theme::SMALL_NUMBER, colors.text);
    let bar = Rect::from_min_size(rect.min + vec2(0.0, 18.0), vec2(26.0, 5.0));
    layout::bar(ui, bar, strength, rule_text::conclusion_color(rule, system, colors));
    ui.painter().galley(rect.min + vec2(INDENT, 0.0), galley, colors.text);
    let name = format!("Strength of rule {} in {}: {figure}", index + 1, member.name);
    response.named(Role::Link, &name).on_hover_text(format!("Rule {}: {}", index + 1, system.rule_as_typed(rule)))
}

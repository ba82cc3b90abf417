//! Each rule's strength, with the condition that limits it. Only the rows in view are laid out.
//!
//! A long list starts with the rules that fire. Where there are several outputs those stand under
//! the output that they conclude, the winner's first, which answers why it won.

use egui::{Align2, Rect, Role, ScrollArea, Sense, Ui, pos2, vec2};
use fuzzyforge::internal::model::rule::{Condition, Connective};
use fuzzyforge::internal::model::{Place, Rule, number};

use super::decision;
use crate::editor::session::document::Document;
use crate::editor::ui::action::Outbox;
use crate::editor::ui::theme::{self, colors};
use crate::editor::ui::widgets::rule_text::{self, Naming};
use crate::editor::ui::widgets::{Named, layout};

pub const HEIGHT: f32 = 34.0;
const HEADING: f32 = 20.0;
/// A list with no more rules than this can keep its order, since all of it is in view.
pub const MAX_UNSORTED: usize = 8;

/// Some rules under one heading.
struct Section<'a> {
    title: Option<String>,
    rules: std::borrow::Cow<'a, [usize]>,
    /// The index of the output that the section's rules are listed for, if there is one.
    output: Option<usize>,
}

fn sections(document: &Document, sorted: bool) -> Vec<Section<'_>> {
    let (system, probe) = (document.system(), &document.probe);
    if system.rules.len() <= MAX_UNSORTED {
        let rules = if sorted { probe.by_strength[..].into() } else { (0..system.rules.len()).collect() };
        return vec![Section { title: None, rules, output: None }];
    }
    let (firing, idle) =
        probe.by_strength.split_at(probe.by_strength.partition_point(|&rule| probe.trace.strengths()[rule] > 0.0));
    let mut sections = Vec::new();
    if system.outputs.len() == 1 {
        sections.push(Section { title: None, rules: firing.into(), output: None });
    } else {
        let mut by_output = vec![Vec::new(); system.outputs.len()];
        for rule in firing.iter().filter_map(|&rule| document.engine().rules().get(rule)) {
            rule.conclusions.iter().for_each(|conclusion| by_output[conclusion.output].push(rule.index));
        }
        let decisions = document.chain().decisions().iter();
        let ranked =
            decisions.flat_map(|it| decision::ranking(document, it).into_iter().map(|at| it.contenders[at].output));
        for output in ranked.chain(0..system.outputs.len()) {
            let mut rules = std::mem::take(&mut by_output[output]);
            rules.dedup();
            let title = Some(format!("For {}", system.outputs[output].name));
            sections.push(Section { title, rules: rules.into(), output: Some(output) });
        }
    }
    sections.push(Section { title: Some("Not firing".into()), rules: idle.into(), output: None });
    sections.retain(|section| !section.rules.is_empty());
    sections
}

pub fn show(ui: &mut Ui, document: &Document, sorted: bool, out: &mut Outbox) {
    // Even a short list must not leave the rules that fire out of sight.
    let is_cut_off = HEIGHT * document.system().rules.len() as f32 > ui.available_height();
    let sections = sections(document, sorted || is_cut_off);
    let heading = |section: &Section<'_>| if section.title.is_some() { HEADING } else { 0.0 };
    let height: f32 = sections.iter().map(|section| heading(section) + HEIGHT * section.rules.len() as f32).sum();
    ScrollArea::vertical().id_salt(document.id).auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
        let (_, whole) = ui.allocate_space(vec2(ui.available_width(), height));
        let mut top = whole.top();
        for (number, section) in sections.iter().enumerate() {
            if let Some(title) = &section.title {
                let (colors, at) = (colors(ui), pos2(whole.left() + 12.0, top + HEADING / 2.0 + 1.0));
                let color = if number == 0 { colors.strong } else { colors.weak };
                let text = layout::text(
                    ui.painter(),
                    at,
                    Align2::LEFT_CENTER,
                    title,
                    theme::SMALL,
                    color,
                    whole.width() - 40.0,
                );
                ui.painter().hline(text.right() + 6.0..=whole.right() - 12.0, at.y, colors.outline());
            }
            top += heading(section);
            let [first, last] =
                [ui.clip_rect().top(), ui.clip_rect().bottom() + HEIGHT].map(|y| ((y - top) / HEIGHT) as usize);
            for (at, &index) in section.rules.iter().enumerate().take(last).skip(first) {
                let rect =
                    Rect::from_min_size(pos2(whole.left(), top + HEIGHT * at as f32), vec2(whole.width(), HEIGHT));
                let response = ui.interact(rect, ui.scope_id().with((number, index)), Sense::click());
                row(ui, response, document, index, section.output, out);
            }
            top += HEIGHT * section.rules.len() as f32;
        }
    });
}

fn row(ui: &Ui, response: egui::Response, document: &Document, index: usize, output: Option<usize>, out: &mut Outbox) {
    let (colors, system, trace) = (colors(ui), document.system(), &document.probe.trace);
    let (rule, strength) = (&system.rules[index], trace.strengths()[index]);
    layout::highlight(ui, response.rect.shrink2(vec2(6.0, 0.0)), &response, false);
    let rect = response.rect.shrink2(vec2(12.0, 2.5));
    let mut painter = ui.painter().clone();
    painter.multiply_opacity(if strength > 0.0 { 1.0 } else { 0.62 });
    let interval = trace.strength_interval(index);
    let (figure, width) = interval.map_or((number::fixed(strength, 2), 27.0), |interval| (interval.format(2), 60.0));
    painter.text(rect.min + vec2(0.0, 1.0), Align2::LEFT_TOP, &figure, theme::SMALL_NUMBER, colors.strong);
    let (bar, color) = (
        Rect::from_min_size(rect.min + vec2(0.0, 18.0), vec2(width, 5.0)),
        rule_text::conclusion_color(rule, system, colors),
    );
    layout::bar(ui, bar, strength, if interval.is_some() { color.gamma_multiply(0.45) } else { color });
    if let Some(interval) = interval.filter(|interval| interval.lower > 0.0) {
        ui.painter().rect_filled(bar.with_max_x(bar.left() + width * interval.lower.min(1.0) as f32), 2, color);
    }

    let (deciding, text) = (document.engine().deciding_clause(trace, index), rect.with_min_x(bar.right() + 8.0));
    // Under an output's heading, what the rule concludes for other outputs is left out.
    let narrowed = output.filter(|_| rule.syntax().conclusions.len() > 1).map(|output| {
        let mut statement = rule.syntax().clone();
        statement.conclusions.retain(|conclusion| conclusion.clause.names(&system.outputs[output].name, None));
        Rule::from(&statement)
    });
    let naming = if output.is_some() { Naming::Inputs } else { Naming::All };
    let lay_out = |naming| {
        let mut job =
            rule_text::brief(narrowed.as_ref().unwrap_or(rule), system, naming, deciding, theme::SMALL, colors);
        (job.wrap.max_width, job.wrap.max_rows) = (text.width(), 2);
        painter.layout_job(job)
    };
    let galley = Some(lay_out(naming)).filter(|galley| !galley.elided).unwrap_or_else(|| lay_out(Naming::Outputs));
    let (remark, color) = match deciding {
        _ if !rule.enabled => ("switched off".into(), colors.weak),
        _ if document.engine().rules().get(index).is_none() => ("faulty, left out".into(), colors.error),
        Some(clause) => {
            let verb =
                if matches!(rule.syntax().condition, Condition::Joined(Connective::Or, _)) { "set" } else { "limited" };
            (format!("{verb} by {}", rule.syntax().clauses()[clause].variable.text), colors.weak)
        }
        None => (String::new(), colors.weak),
    };
    // The author's own words say most, and the underline still shows which condition decides.
    let group = rule.group.as_deref().filter(|group| system.find(group).is_none());
    let remark = match (rule.about.note.as_str(), group) {
        (note, _) if !note.is_empty() && document.engine().rules().get(index).is_some() => note.replace('\n', " "),
        (_, Some(group)) if !remark.is_empty() => format!("{group} · {remark}"),
        (_, group) => group.map_or(remark, str::to_owned),
    };
    if galley.rows.len() == 1 {
        layout::text(ui.painter(), text.left_bottom(), Align2::LEFT_BOTTOM, &remark, theme::TINY, color, text.width());
    }
    painter.galley(text.min, galley, colors.text);

    let name = format!("Strength of rule {}: {figure}", index + 1);
    let tip = format!("Rule {}: {}\n{remark}", index + 1, rule.text());
    if response.named(Role::Link, &name).on_hover_text(tip.trim_end()).clicked() {
        out.reveal(Place::Rule(index, None));
    }
}

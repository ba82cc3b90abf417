//! The rules that fire, each with its strength and the condition that limits it. The idle ones are folded away.
//!
//! Where there are many rules and several outputs, the rules stand under the output that they conclude, the winner's
//! first, which answers why it won.

use egui::{Align2, Frame, Margin, Rect, Role, ScrollArea, Sense, Ui, pos2, vec2};
use fuzzyforge::internal::model::rule::{Condition, Connective};
use fuzzyforge::internal::model::{ActivationMethod, Hedge, Place, Rule, name, number};

use super::decision;
use crate::editor::session::document::Document;
use crate::editor::ui::action::Outbox;
use crate::editor::ui::theme::{self, colors};
use crate::editor::ui::widgets::rule_text::{self, Naming};
use crate::editor::ui::widgets::{Named, layout};

/// The height of a rule that takes one or two lines.
pub const HEIGHT: f32 = 34.0;
/// A system with no more rules than this can keep their order, since all of them are in view.
pub const MAX_UNSORTED: usize = 8;
/// The most rules that are listed under one heading. The Rules tab has the others.
const MAX_LISTED: usize = 60;

/// The firing rules that are listed for one output, or for all.
struct Section<'a> {
    output: Option<usize>,
    rules: std::borrow::Cow<'a, [usize]>,
}

fn sections<'a>(document: &Document, firing: &'a [usize], sorted: bool) -> Vec<Section<'a>> {
    let system = document.system();
    if system.rules.len() <= MAX_UNSORTED && !sorted {
        let in_order = (0..system.rules.len()).filter(|rule| firing.contains(rule));
        return vec![Section { output: None, rules: in_order.collect() }];
    }
    if system.rules.len() <= MAX_UNSORTED || system.outputs.len() == 1 {
        return vec![Section { output: None, rules: firing.into() }];
    }
    let mut by_output = vec![Vec::new(); system.outputs.len()];
    for rule in firing.iter().filter_map(|&rule| document.engine().rules().get(rule)) {
        rule.conclusions.iter().for_each(|conclusion| by_output[conclusion.output].push(rule.index));
    }
    let decisions = document.chain().decisions().iter().zip(&document.probe.decided);
    let ranked = decisions
        .flat_map(|(it, decided)| decision::ranking(&decided.verdict).into_iter().map(|at| it.contenders[at].output));
    let section = |output: usize| {
        let mut rules = std::mem::take(&mut by_output[output]);
        rules.dedup();
        (!rules.is_empty()).then(|| Section { output: Some(output), rules: rules.into() })
    };
    ranked.chain(0..system.outputs.len()).filter_map(section).collect()
}

pub fn show(ui: &mut Ui, document: &Document, sorted: bool, out: &mut Outbox) {
    let probe = &document.probe;
    let (firing, idle) =
        probe.by_strength.split_at(probe.by_strength.partition_point(|&rule| probe.trace.strengths()[rule] > 0.0));
    ScrollArea::vertical().id_salt(document.id).auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        Frame::NONE.inner_margin(Margin::symmetric(12, 0)).show(ui, |ui| {
            if are_all_faint(document, firing) {
                layout::hint(ui, "No rule fits these inputs well. The figures are shares, so the nearest rules decide");
                ui.add_space(4.0);
            }
            for (number, section) in sections(document, firing, sorted).iter().enumerate() {
                if let Some(output) = section.output {
                    heading(ui, &format!("For {}", document.system().outputs[output].title()), number == 0);
                }
                list(ui, document, &section.rules, section.output, out);
            }
            if !idle.is_empty() {
                let count = name::count(idle.len(), "rule");
                layout::counted_fold(ui, "Not firing", &count, false, |ui| list(ui, document, idle, None, out));
            }
        });
    });
}

/// Whether strengths are scaled up to sum to 1, although each rule has a condition that holds by less than one half.
fn are_all_faint(document: &Document, firing: &[usize]) -> bool {
    let (system, engine, trace) = (document.system(), document.engine(), &document.probe.trace);
    let degree = |rule: usize| {
        let clause = system.rules[rule].syntax().clauses()[engine.deciding_clause(trace, rule).unwrap_or(0)];
        let variable = system.find(&clause.variable.text)?;
        let set = variable.set(system.variable(variable)?.find_set(&clause.set.text)?);
        Some(Hedge::apply_all(&clause.hedges, engine.degree(trace, set)))
    };
    system.settings.activation.method == ActivationMethod::Proportional
        && !firing.is_empty()
        && firing.iter().all(|&rule| degree(rule).is_some_and(|degree| degree < 0.5))
}

fn heading(ui: &mut Ui, title: &str, is_first: bool) {
    let (colors, (_, rect)) = (colors(ui), ui.allocate_space(vec2(ui.available_width(), 20.0)));
    let color = if is_first { colors.strong } else { colors.weak };
    let text = layout::text_in(ui.painter(), rect, Align2::LEFT_CENTER, title, theme::SMALL, color);
    ui.painter().hline((text.right() + 6.0).min(rect.right())..=rect.right(), rect.center().y, colors.outline());
}

fn list(ui: &mut Ui, document: &Document, rules: &[usize], output: Option<usize>, out: &mut Outbox) {
    for &index in rules.iter().take(MAX_LISTED) {
        // A row below the view moves nothing that can be seen, so it is not laid out.
        if ui.cursor().top() > ui.clip_rect().bottom() {
            ui.add_space(HEIGHT);
        } else {
            row(ui, document, index, output, out);
        }
    }
    if rules.len() > MAX_LISTED {
        layout::hint(ui, format!("And {} more, in the Rules tab", rules.len() - MAX_LISTED));
    }
}

fn row(ui: &mut Ui, document: &Document, index: usize, output: Option<usize>, out: &mut Outbox) {
    let (colors, system, trace) = (colors(ui), document.system(), &document.probe.trace);
    let (rule, strength) = (&system.rules[index], trace.strengths()[index]);
    let interval = trace.strength_interval(index);
    // A rule that fires must not read as one that does not.
    let plain = if strength > 0.0 && strength < 0.005 { "≈ 0".into() } else { number::fixed(strength, 2) };
    let (figure, width) = interval.map_or((plain, 27.0), |interval| (interval.format(2), 60.0));

    // Under an output's heading, what the rule concludes for other outputs is left out.
    let narrowed = output.filter(|_| rule.syntax().conclusions.len() > 1).map(|output| {
        let mut statement = rule.syntax().clone();
        statement.conclusions.retain(|conclusion| conclusion.clause.names(&system.outputs[output].name, None));
        Rule::from(&statement)
    });
    let naming = if output.is_some() { Naming::Inputs } else { Naming::All };
    let deciding = document.engine().deciding_clause(trace, index);
    let mut job = rule_text::brief(narrowed.as_ref().unwrap_or(rule), system, naming, deciding, theme::SMALL, colors);
    job.wrap.max_width = ui.available_width() - width - 8.0;
    let galley = ui.painter().layout_job(job);

    let (_, whole) = ui.allocate_space(vec2(ui.available_width(), HEIGHT.max(galley.size().y + 6.0)));
    let response = ui.interact(whole.expand2(vec2(6.0, 0.0)), ui.scope_id().with((output, index)), Sense::click());
    layout::highlight(ui, response.rect, &response, false);
    let blame = document.blamed_for(index).map(|requirement| format!("to blame for requirement {}", requirement + 1));
    if blame.is_some() {
        ui.painter().rect_stroke(
            response.rect.shrink(1.0),
            theme::RADIUS,
            (1.0, colors.error),
            egui::StrokeKind::Inside,
        );
    }
    let rect = whole.shrink2(vec2(0.0, 2.5));
    let ink = if strength > 0.0 { colors.strong } else { colors.weak };
    ui.painter().text(rect.min + vec2(0.0, 1.0), Align2::LEFT_TOP, &figure, theme::SMALL_NUMBER, ink);
    let bar = Rect::from_min_size(rect.min + vec2(0.0, 18.0), vec2(width, 5.0));
    let color = rule_text::conclusion_color(rule, system, colors);
    layout::bar(ui, bar, strength, if interval.is_some() { color.gamma_multiply(0.45) } else { color });
    if let Some(interval) = interval.filter(|interval| interval.lower > 0.0) {
        ui.painter().rect_filled(bar.with_max_x(bar.left() + width * interval.lower.min(1.0) as f32), 2, color);
    }

    let (text, remark) =
        (rect.with_min_x(bar.right() + 8.0), blame.clone().unwrap_or_else(|| remark(document, index, deciding)));
    if galley.rows.len() == 1 {
        let is_faulty = rule.enabled && document.engine().rules().get(index).is_none();
        let color = if is_faulty || blame.is_some() { colors.error } else { colors.weak };
        layout::text_in(ui.painter(), text, Align2::LEFT_BOTTOM, &remark, theme::TINY, color);
    }
    ui.painter().galley(pos2(text.left(), text.top()), galley, colors.text);

    let name = format!("Strength of rule {}: {figure}", index + 1);
    let tip = format!("Rule {}: {}\n{remark}", index + 1, rule.text());
    if response.named(Role::Link, &name).on_hover_text(tip.trim_end()).clicked() {
        out.reveal(Place::Rule(index, None));
    }
}

/// The rule's note, or else its group and the condition that decides its strength.
fn remark(document: &Document, index: usize, deciding: Option<usize>) -> String {
    let (system, is_in_use) = (document.system(), document.engine().rules().get(index).is_some());
    let rule = &system.rules[index];
    let cause = match deciding {
        _ if !rule.enabled => "switched off".into(),
        _ if !is_in_use => "faulty, left out".into(),
        Some(clause) => {
            let is_or = matches!(rule.syntax().condition, Condition::Joined(Connective::Or, _));
            let written = &rule.syntax().clauses()[clause].variable.text;
            let variable = system.find(written).and_then(|id| system.variable(id));
            format!("{} by {}", if is_or { "set" } else { "limited" }, variable.map_or(&**written, |it| it.title()))
        }
        None => String::new(),
    };
    // The author's own words say most, and the underline still shows which condition decides.
    match (rule.about.note.as_str(), rule.group.as_deref().filter(|group| system.find(group).is_none())) {
        (note, _) if !note.is_empty() && is_in_use => note.replace('\n', " "),
        (_, Some(group)) if !cause.is_empty() => format!("{group} · {cause}"),
        (_, group) => group.map_or(cause, str::to_owned),
    }
}

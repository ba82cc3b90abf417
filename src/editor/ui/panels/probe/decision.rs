//! A decision's contenders as ranked bars, with the winner, its lead, and why no higher score won.

use egui::{Align2, Rect, RichText, Role, Sense, Ui, pos2, vec2};
use fuzzyforge::internal::design::{Standing, Verdict};
use fuzzyforge::internal::engine::Decision;
use fuzzyforge::internal::model::{Place, Range, Side, number};

use crate::editor::session::document::{Decided, Document};
use crate::editor::ui::action::Outbox;
use crate::editor::ui::theme::{self, ROW, colors};
use crate::editor::ui::view::ViewRequest;
use crate::editor::ui::widgets::{Named, layout};

const BAR_ROW: f32 = 18.0;
const REASON_ROW: f32 = 15.0;

pub fn height(decision: &Decision) -> f32 {
    let reasons = if can_overrule(decision) { REASON_ROW } else { 0.0 };
    ROW + 6.0 + (BAR_ROW + 2.0) * decision.contenders.len() as f32 + reasons
}

/// Whether the decision's winner can be another than the highest score.
fn can_overrule(decision: &Decision) -> bool {
    decision.has_memory() || decision.contenders.iter().any(|contender| contender.veto.is_some())
}

/// The contenders' indices: the winner, and then the highest first. Those that tie keep their order, and those for
/// which no rule fired come last.
pub fn ranking(verdict: &Verdict) -> Vec<usize> {
    let rank = |&index: &usize| {
        let (value, standing) = verdict.contenders[index];
        (verdict.winner == Some(index), (standing != Standing::NoRule).then_some(value))
    };
    let mut order: Vec<usize> = (0..verdict.contenders.len()).collect();
    order.sort_by(|a, b| rank(b).partial_cmp(&rank(a)).unwrap_or(std::cmp::Ordering::Equal));
    order
}

/// Leads to where the decision at this index is edited, or in a project to its system.
pub fn reveal(document: &Document, index: usize, out: &mut Outbox) {
    match document.design().contender_ports(index).first().filter(|_| !document.is_system()) {
        Some(port) => out.reveal(Place::member(port.member)),
        None => {
            out.reveal(Place::System);
            out.request(ViewRequest::ShowDecision { decision: index, veto: None });
        }
    }
}

pub fn show(ui: &mut Ui, document: &Document, at: usize, out: &mut Outbox) {
    let (colors, outputs) = (colors(ui), &document.system().outputs);
    let (decision, Decided { verdict, lead }) = (&document.chain().decisions()[at], &document.probe.decided[at]);
    let (title, color, margin) = match verdict.winner.map(|winner| &decision.contenders[winner]) {
        Some(winner) => {
            let range = outputs[winner.output].range;
            let margin = match *lead {
                0.0 => "by a tie".into(),
                f64::INFINITY => String::new(),
                lead if lead < 0.0 => format!("{} behind", range.format(-lead)),
                lead => format!("by {}", range.format(lead)),
            };
            (winner.label.as_str(), colors.strong, margin)
        }
        None => ("No winner", colors.warning, String::new()),
    };
    let left = |ui: &mut Ui| {
        ui.add(egui::Label::new(RichText::new(&decision.name).weak()).truncate());
        let label = ui.add(egui::Label::new(RichText::new(title).heading().color(color)).truncate());
        label.named(Role::Label, format!("{}: {title} {margin}", decision.name).trim_end());
    };
    layout::sides(ui, left, |ui| drop(ui.label(RichText::new(&margin).font(theme::SMALL_NUMBER).color(colors.text))));

    // The values are compared as they are, so the bars share one scale.
    let ends = decision.contenders.iter().map(|it| outputs[it.output].range).flat_map(|range| [range.min, range.max]);
    let scale = Range::spanning(ends).unwrap_or(Range::UNIT).or_drawable();
    let labels =
        decision.contenders.iter().map(|it| layout::short_name(ui.painter(), &it.label, theme::SMALL).size().x);
    let label_width = labels.fold(36.0, f32::max).min(ui.available_width() * 0.36);
    for index in ranking(verdict) {
        let contender = &decision.contenders[index];
        let (variable, (value, standing)) = (&outputs[contender.output], verdict.contenders[index]);
        let fired = standing != Standing::NoRule;
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), BAR_ROW));
        let response = ui.interact(rect, ui.scope_id().with((&decision.name, index)), Sense::click());
        layout::highlight(ui, rect.expand2(vec2(4.0, 1.0)), &response, false);
        let wins = verdict.winner == Some(index);
        let ink = if standing != Standing::Contends {
            colors.weak
        } else if wins {
            colors.strong
        } else {
            colors.text
        };
        let room = rect.with_max_x(rect.left() + label_width + 1.0);
        layout::text_in(ui.painter(), room, Align2::LEFT_CENTER, &contender.label, theme::SMALL, ink);
        let figure = if fired { variable.range.format(value) } else { "–".into() };
        let end = ui
            .painter()
            .text(rect.right_center(), Align2::RIGHT_CENTER, &figure, theme::NUMBER, ink)
            .left()
            .min(rect.right() - 40.0);
        let bar = Rect::from_min_max(
            pos2(rect.left() + label_width + 8.0, rect.top() + 4.0),
            pos2(end - 8.0, rect.bottom() - 4.0),
        );
        let hindrance = match standing {
            Standing::Contends => None,
            Standing::NoRule => Some("no rule fired".to_owned()),
            Standing::Vetoed => Some("vetoed".into()),
            Standing::CoolingDown(left) => Some(format!("cooling down, {} s", number::fixed(left, 1))),
        };
        let strength = if wins { 1.0 } else { hindrance.as_ref().map_or(0.6, |_| 0.22) };
        let fill = colors.series(index).gamma_multiply(strength);
        layout::bar(ui, bar, if fired { scale.fraction(value) } else { 0.0 }, fill);
        if let Some(words) = &hindrance {
            let (room, ink) = (bar.shrink2(vec2(4.0, 0.0)), if fired { colors.text } else { colors.weak });
            layout::text_in(ui.painter(), room, Align2::LEFT_CENTER, words, theme::TINY, ink);
        }
        let (name, exact) = (variable.title(), number::exact(value));
        let (summary, tip) = match fired {
            true => {
                let aside = hindrance.map_or(String::new(), |words| format!(", but is {words}"));
                (format!("{name} is {figure}{aside}"), format!("{name} is {exact}{aside}"))
            }
            false => (
                format!("{name} cannot win"),
                format!("No rule fired for {name}, so it cannot win. Its value is its fallback, {exact}."),
            ),
        };
        if response.named(Role::Link, &summary).on_hover_text(tip).clicked() {
            out.reveal(Place::Set(Side::Output.at(contender.output).set(0)));
        }
    }
    for reason in &verdict.reasons {
        let words = RichText::new(layout::sentence(reason)).small().color(colors.warning);
        let response = ui.add(egui::Label::new(words).wrap().sense(Sense::click()));
        if response.on_hover_cursor(egui::CursorIcon::PointingHand).clicked() {
            reveal(document, at, out);
        }
    }
    // A line is kept, so that nothing below moves as a reason comes and goes.
    ui.add_space(if verdict.reasons.is_empty() && can_overrule(decision) { REASON_ROW + 4.0 } else { 4.0 });
}

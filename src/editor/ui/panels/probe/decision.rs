//! A decision's contenders as ranked bars, with the winner and its margin.

use egui::{Align2, Rect, RichText, Role, Sense, Ui, pos2, vec2};
use fuzzyforge::internal::engine::Decision;
use fuzzyforge::internal::model::{Place, Range, Side, number};

use crate::editor::session::document::Document;
use crate::editor::ui::action::Outbox;
use crate::editor::ui::theme::{self, ROW, colors};
use crate::editor::ui::widgets::{Named, layout};

const BAR_ROW: f32 = 18.0;

pub fn height(decision: &Decision) -> f32 {
    ROW + 6.0 + (BAR_ROW + 2.0) * decision.contenders.len() as f32
}

/// The contenders' indices, the highest first. Those that tie keep their order, as they do to win,
/// and those for which no rule fired come last.
pub fn ranking(document: &Document, decision: &Decision) -> Vec<usize> {
    let value = |&index: &usize| {
        let output = decision.contenders[index].output;
        Some(document.probe.outputs()[output]).filter(|it| document.fired(output) && !it.is_nan())
    };
    let mut order: Vec<usize> = (0..decision.contenders.len()).collect();
    order.sort_by(|a, b| value(b).partial_cmp(&value(a)).unwrap_or(std::cmp::Ordering::Equal));
    order
}

pub fn show(ui: &mut Ui, document: &Document, decision: &Decision, out: &mut Outbox) {
    let (colors, outputs, values) = (colors(ui), &document.system().outputs, document.probe.outputs());
    let winner = decision.winner(values, |it| document.probe.trace.contends(it));
    let (verdict, color, margin) = match winner {
        Some(winner) => {
            let margin = match winner.margin {
                0.0 => "by a tie".into(),
                f64::INFINITY => String::new(),
                margin => format!("by {}", outputs[winner.output].range.format(margin)),
            };
            (winner.label, colors.strong, margin)
        }
        None => ("No winner", colors.warning, String::new()),
    };
    let left = |ui: &mut Ui| {
        ui.add(egui::Label::new(RichText::new(&decision.name).weak()).truncate());
        let label = ui.add(egui::Label::new(RichText::new(verdict).heading().color(color)).truncate());
        label.named(Role::Label, format!("{}: {verdict} {margin}", decision.name).trim_end());
    };
    layout::sides(ui, left, |ui| drop(ui.label(RichText::new(&margin).font(theme::SMALL_NUMBER).color(colors.text))));

    // The values are compared as they are, so the bars share one scale.
    let ends = decision.contenders.iter().map(|it| outputs[it.output].range).flat_map(|range| [range.min, range.max]);
    let scale = Range::spanning(ends).unwrap_or(Range::UNIT).or_drawable();
    let labels =
        decision.contenders.iter().map(|it| layout::short_name(ui.painter(), &it.label, theme::SMALL).size().x);
    let label_width = labels.fold(36.0, f32::max).min(ui.available_width() * 0.36);
    for index in ranking(document, decision) {
        let contender = &decision.contenders[index];
        let (variable, value, fired) =
            (&outputs[contender.output], values[contender.output], document.fired(contender.output));
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), BAR_ROW));
        let response = ui.interact(rect, ui.scope_id().with((&decision.name, index)), Sense::click());
        layout::highlight(ui, rect.expand2(vec2(4.0, 1.0)), &response, false);
        let wins = winner.is_some_and(|winner| winner.output == contender.output);
        let ink = if !fired {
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
        let fill = colors.series(index).gamma_multiply(if wins { 1.0 } else { 0.6 });
        layout::bar(ui, bar, if fired { scale.fraction(value) } else { 0.0 }, fill);
        if !fired {
            ui.painter().text(
                bar.left_center() + vec2(4.0, 0.0),
                Align2::LEFT_CENTER,
                "no rule fired",
                theme::TINY,
                colors.weak,
            );
        }
        let (name, exact) = (variable.title(), number::exact(value));
        let (summary, tip) = match fired {
            true => (format!("{name} is {figure}"), format!("{name} is {exact}")),
            false => (
                format!("{name} cannot win"),
                format!("No rule fired for {name}, so it cannot win. Its value is its fallback, {exact}."),
            ),
        };
        if response.named(Role::Link, &summary).on_hover_text(tip).clicked() {
            out.reveal(Place::Set(Side::Output.at(contender.output).set(0)));
        }
    }
    ui.add_space(4.0);
}

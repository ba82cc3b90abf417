//! Each rule's strength, with the condition that limits it. Only the rows in view are laid out.

use egui::{Align2, Rect, Role, ScrollArea, Sense, Ui, pos2, vec2};

use crate::app::action::Outbox;
use crate::app::theme::{self, colors};
use crate::app::widgets::{Named, layout, rule_text};
use crate::model::rule::{Condition, Connective};
use crate::model::{Place, number};
use crate::session::document::Document;

pub const HEIGHT: f32 = 36.0;

pub fn show(ui: &mut Ui, document: &Document, sorted: bool, out: &mut Outbox) {
    let count = document.system().rules.len();
    ui.spacing_mut().item_spacing.y = 0.0;
    ScrollArea::vertical().id_salt(document.id).auto_shrink(false).min_scrolled_height(0.0).show_rows(
        ui,
        HEIGHT,
        count,
        |ui, shown| {
            shown.for_each(|at| row(ui, document, if sorted { document.probe.by_strength[at] } else { at }, out));
        },
    );
}

fn row(ui: &mut Ui, document: &Document, index: usize, out: &mut Outbox) {
    let (colors, system, trace) = (colors(ui), document.system(), &document.probe.trace);
    let (rule, strength) = (&system.rules[index], trace.strengths()[index]);
    let (whole, response) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::click());
    layout::highlight(ui, whole.shrink2(vec2(6.0, 0.0)), &response, false);
    let rect = whole.shrink2(vec2(12.0, 3.0));
    let mut painter = ui.painter().clone();
    painter.multiply_opacity(if strength > 0.0 { 1.0 } else { 0.62 });

    let deciding = document.engine().deciding_clause(trace, index);
    let line = |with_variables| {
        layout::one_line(
            &painter,
            rule_text::brief(rule, system, with_variables, deciding, theme::SMALL, colors),
            rect.width(),
        )
    };
    let galley = Some(line(true)).filter(|galley| !galley.elided).unwrap_or_else(|| line(false));
    painter.galley(rect.min, galley, colors.text);

    let y = rect.bottom() - 7.0;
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
    let bar = Rect::from_min_size(pos2(rect.left(), y - 3.0), vec2((rect.width() - 180.0).clamp(40.0, 140.0), 6.0));
    layout::bar(ui, bar, strength, rule_text::conclusion_color(rule, system, colors));
    let value = painter.text(
        pos2(bar.right() + 6.0, y),
        Align2::LEFT_CENTER,
        number::fixed(strength, 2),
        theme::SMALL_NUMBER,
        colors.strong,
    );
    layout::text(
        ui.painter(),
        pos2(rect.right(), y),
        Align2::RIGHT_CENTER,
        &remark,
        theme::TINY,
        color,
        rect.right() - value.right() - 6.0,
    );

    let name = format!("Strength of rule {}: {}", index + 1, number::fixed(strength, 2));
    if response.named(Role::Link, &name).on_hover_text(format!("Rule {}: {}", index + 1, rule.text())).clicked() {
        out.reveal(Place::Rule(index, None));
    }
}

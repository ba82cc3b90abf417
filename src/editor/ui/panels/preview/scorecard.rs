//! The edited and the compared side's figures over many seeds.

use egui::{Role, ScrollArea, Ui};
use fuzzyforge::internal::model::{name, number};
use fuzzyforge::internal::numerics::statistics::Comparison;
use fuzzyforge::internal::sim::{Better, Measure, Setup};

use crate::editor::session::preview::PreviewAction;
use crate::editor::session::preview::scorecard::Scorecard;
use crate::editor::ui::theme::colors;
use crate::editor::ui::widgets::{MeasureTable, Named, dropdown, layout};
use crate::editor::ui::worlds::{RunSide, WorldScene};

pub fn show(ui: &mut Ui, scene: &mut WorldScene<'_>) {
    let titles = [RunSide::Compared, RunSide::Edited].map(|side| scene.title(side).unwrap_or_default());
    let (setup, Some(comparison)) = (&scene.preview.setup, &scene.preview.comparison) else { return };
    ui.spacing_mut().item_spacing.y = 3.0;
    layout::heading(ui, "Scorecard", |ui| {
        dropdown(ui, "Compare with", format!("Against {}", titles[0].to_lowercase()), None, |ui| {
            for (caption, pins) in [("The saved systems", false), ("Pin the present ones", true)] {
                if ui.button(caption).clicked() {
                    scene.act(PreviewAction::PinComparison(pins));
                }
            }
        });
    });
    let is_scored = comparison.is_scored(setup, scene.preview.seed);
    if let Some(job) = &comparison.job {
        if layout::progress(ui, job.fraction(), "") {
            scene.act(PreviewAction::StopScorecard);
        }
    } else if let Some(Ok(card)) = &comparison.scorecard {
        let (words, color) = match is_scored {
            true => verdict(ui, card, comparison.setup == *setup, setup),
            false => ("Waiting for the edit to end".into(), colors(ui).weak),
        };
        layout::labelled(ui, egui::RichText::new(words).color(color), |_| {});
    }
    if comparison.pinned.is_none() && !comparison.stand_ins.is_empty() {
        layout::hint(
            ui,
            format!(
                "The saved system for {} cannot run, so the stock one stands in.",
                name::list(&comparison.stand_ins, "or")
            ),
        );
    }
    match &comparison.scorecard {
        Some(Ok(card)) => {
            ui.multiply_opacity(if is_scored { 1.0 } else { 0.45 });
            table(ui, card, titles);
        }
        Some(Err(crash)) => layout::crash_banner(ui, crash),
        None if comparison.job.is_none() && ui.button("Work it out").clicked() => {
            scene.act(PreviewAction::RestartScorecard)
        }
        None => {}
    }
}

fn verdict(ui: &Ui, card: &Scorecard, identical: bool, setup: &Setup) -> (String, egui::Color32) {
    let (colors, seeds, spec) = (colors(ui), card.seeds, setup.spec());
    let has_opponent =
        spec.roles.iter().any(|role| role.is_opponent && role.switch_that_is_off(&setup.constants).is_none());
    match card.rows.first().map(|row| row.1) {
        _ if identical => ("The same so far. Make an edit".into(), colors.weak),
        // The stronger side of a contest is not the better design.
        Some(score) if score.is_clear() && (spec.tuning.counts_wins || has_opponent) => {
            let words = match (spec.tuning.counts_wins, score.difference() > 0.0) {
                (true, true) => "Stronger",
                (true, false) => "Weaker",
                (false, true) => "A higher score",
                (false, false) => "A lower score",
            };
            (format!("{words}, over {seeds} seeds"), colors.strong)
        }
        Some(score) if score.is_clear() && score.difference() > 0.0 => {
            (format!("Better, over {seeds} seeds"), colors.good)
        }
        Some(score) if score.is_clear() => (format!("Worse, over {seeds} seeds"), colors.error),
        _ if spec.tuning.counts_wins => (format!("About as strong, over {seeds} seeds"), colors.text),
        _ => (format!("No clear difference, over {seeds} seeds"), colors.text),
    }
}

fn table(ui: &mut Ui, card: &Scorecard, titles: [&str; 2]) {
    let colors = colors(ui);
    let table = MeasureTable(vec![1.0, 1.0, 1.85]);
    // The table stops short of the scroll bar, which floats over the right edge.
    let width = ui.available_width().min(460.0) - 6.0;
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.scope(|ui| {
        ui.set_max_width(width);
        table.heading(ui, "", &[titles[0], titles[1], "Change ±95%"].map(|title| (title.into(), colors.weak)));
    });
    ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
        ui.set_max_width(width);
        for ((Measure { caption, decimals, better, .. }, comparison), &seeds) in
            card.rows.iter().zip(&card.paired_seeds)
        {
            let caption = &if seeds < card.seeds {
                format!("{caption} ({})", name::count(seeds, "seed"))
            } else {
                caption.clone()
            };
            let Comparison { before, after, margin } = *comparison;
            let size = before.abs().max(after.abs());
            let decimals = if size >= 100.0 {
                0
            } else if size >= 10.0 {
                1
            } else {
                decimals.unwrap_or(2).max(1)
            };
            let figure = |value| number::fixed(value, decimals);
            let color = match (comparison.is_clear() && figure(after - before) != figure(0.0), better) {
                (false, _) => colors.weak,
                (true, Better::Neither) => colors.strong,
                (true, _) if (*better == Better::Higher) == (after > before) => colors.good,
                (true, _) => colors.error,
            };
            let margin = if margin.is_finite() { figure(margin) } else { "?".into() };
            let change = format!("{}{}±{margin}", if after > before { "+" } else { "" }, figure(after - before));
            let words = format!("{caption}: {} to {}", figure(before), figure(after));
            let sureness =
                if comparison.is_clear() { "larger than chance would give" } else { "within what chance could give" };
            let figures = [(figure(before), colors.weak), (figure(after), colors.weak), (change, color)];
            let response = table.row(ui, caption, &figures);
            response.named(Role::Label, &words).on_hover_text(format!("{words}, a change {sureness}"));
        }
    });
}

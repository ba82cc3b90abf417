//! The edited and the compared side's figures over many seeds.

use egui::{Role, ScrollArea, Ui};
use fuzzyforge::internal::model::{name, number};
use fuzzyforge::internal::numerics::statistics::Comparison;
use fuzzyforge::internal::sim::{Better, Measure, Setup};

use crate::editor::session::preview::PreviewAction;
use crate::editor::session::preview::scorecard::Scorecard;
use crate::editor::ui::theme::{Colors, colors};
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
            true => verdict(ui, card, &comparison.setup, setup),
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
            table(ui, card, titles, Stake::of(&comparison.setup, setup));
        }
        Some(Err(crash)) => layout::crash_banner(ui, crash),
        None if comparison.job.is_none() && ui.button("Work it out").clicked() => {
            scene.act(PreviewAction::RestartScorecard)
        }
        None => {}
    }
}

/// Whose gain a higher score is, judged by the roles whose systems differ between the two sides.
#[derive(Clone, Copy, PartialEq)]
enum Stake {
    Edited,
    Opponent,
    /// Both sides of a contest were edited, or the stronger design is not the better one.
    Neither,
}

impl Stake {
    fn of(compared: &Setup, edited: &Setup) -> Self {
        let spec = edited.spec();
        let is_edited = |role: &usize| compared.controllers.get(*role) != edited.controllers.get(*role);
        let roles = (0..spec.roles.len()).filter(is_edited).map(|role| spec.roles[role].is_opponent);
        match [true, false].map(|wanted| roles.clone().any(|is_opponent| is_opponent == wanted)) {
            _ if spec.tuning.counts_wins => Self::Neither,
            [true, true] => Self::Neither,
            [true, false] => Self::Opponent,
            [false, _] => Self::Edited,
        }
    }

    /// The colour of a clear change that is good or bad for the side that the measures are about.
    fn color(self, is_good: bool, colors: &Colors) -> egui::Color32 {
        match self {
            Self::Neither => colors.strong,
            _ if is_good == (self == Self::Edited) => colors.good,
            _ => colors.error,
        }
    }
}

fn verdict(ui: &Ui, card: &Scorecard, compared: &Setup, edited: &Setup) -> (String, egui::Color32) {
    let (colors, stake, counts_wins) = (colors(ui), Stake::of(compared, edited), edited.spec().tuning.counts_wins);
    let clear = card.rows.first().map(|row| row.1).filter(Comparison::is_clear);
    let is_higher = clear.map(|score| score.difference() > 0.0);
    let words = match (is_higher, stake) {
        _ if compared == edited => return ("The same so far. Make an edit".into(), colors.weak),
        (None, _) if counts_wins => "About as strong",
        (None, _) => "No clear difference",
        (Some(true), _) if counts_wins => "Stronger",
        (Some(false), _) if counts_wins => "Weaker",
        (Some(true), Stake::Neither) => "A higher score",
        (Some(false), Stake::Neither) => "A lower score",
        (Some(true), Stake::Edited) | (Some(false), Stake::Opponent) => "Better",
        (Some(_), _) => "Worse",
    };
    (format!("{words}, over {} seeds", card.seeds), is_higher.map_or(colors.text, |it| stake.color(it, colors)))
}

fn table(ui: &mut Ui, card: &Scorecard, titles: [&str; 2], stake: Stake) {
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
                (true, _) => stake.color((*better == Better::Higher) == (after > before), colors),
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

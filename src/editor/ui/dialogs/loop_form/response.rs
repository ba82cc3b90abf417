//! The response of the loop that the form would make, beside its PID's.

use egui::{Frame, Panel, RichText, Ui, vec2};
use egui_plot::{Corner, Legend, Line, LineStyle};
use fuzzyforge::internal::control::Made;
use fuzzyforge::internal::model::{Severity, name};
use fuzzyforge::internal::progress::Progress;
use fuzzyforge::internal::sim::{Setup, Timeline, Tracked};

use crate::editor::ui::theme::{self, colors};
use crate::editor::ui::widgets::{chart, layout};

/// A longer run is drawn by every so many of its samples.
const MAX_POINTS: usize = 2000;

/// A loop, and the curves of its runs.
pub struct Answer {
    pub made: Made,
    fuzzy: Curves,
    pid: Curves,
}

/// The values of one run against its time.
struct Curves {
    actual: Vec<[f64; 2]>,
    target: Vec<[f64; 2]>,
    drive: Vec<[f64; 2]>,
}

impl Answer {
    /// Runs a loop with its design and with its PID, unless `progress` is cancelled.
    pub fn of(made: Made, progress: &Progress) -> Option<Self> {
        let curves = |setup: &Setup| Some(Curves::of(&Timeline::whole(setup, made.scenario.seed, &progress.part())?));
        let (fuzzy, pid) = (curves(&made.setup)?, curves(made.setup.baseline().as_ref().unwrap_or(&made.setup))?);
        Some(Self { made, fuzzy, pid })
    }
}

impl Curves {
    fn of(run: &Timeline) -> Self {
        let curve = |which: fn(Tracked) -> Option<usize>| {
            let points =
                run.channels.tracked.and_then(which).into_iter().flat_map(|it| run.channel(0).zip(run.channel(it)));
            points.step_by(run.sample_count().div_ceil(MAX_POINTS).max(1)).map(Into::into).collect()
        };
        Self { actual: curve(|it| Some(it.actual)), target: curve(|it| Some(it.target)), drive: curve(|it| it.effort) }
    }
}

/// Draws the latest answer, faded if it `is_stale`. A loop that cannot be made has its reason, and no curve. The `units`
/// are those of the controlled value and of the drive.
pub fn show(ui: &mut Ui, answer: Option<&Result<Answer, String>>, is_stale: bool, units: [&str; 2], remark: &str) {
    layout::card(ui, ui.max_rect());
    let ui = &mut layout::child(ui, ui.max_rect().shrink(6.0), "inside");
    if is_stale {
        ui.multiply_opacity(0.45);
    }
    let answer = match answer {
        None => return drop(layout::hint(ui, "Finding the gains…")),
        Some(Err(fault)) => return layout::banner(ui, Severity::Error, fault, |_| {}),
        Some(Ok(answer)) => answer,
    };
    Panel::bottom("remarks").frame(Frame::NONE).resizable(false).show_separator_line(false).show(ui, |ui| {
        let Made { shortfall, replaced, .. } = &answer.made;
        let replacing =
            (!replaced.is_empty()).then(|| format!("this replaces what you wrote for {}", name::list(replaced, "and")));
        shortfall.iter().chain(&replacing).for_each(|warning| layout::banner(ui, Severity::Warning, warning, |_| {}));
        if shortfall.is_none() && replacing.is_none() && !remark.is_empty() {
            layout::hint(ui, remark);
        }
    });
    let (colors, height) = (colors(ui), ui.available_height());
    let pair = |name: &str, which: fn(&Curves) -> &Vec<[f64; 2]>| {
        let pid = Line::new("PID", which(&answer.pid).clone()).color(colors.series(1)).style(LineStyle::dashed_loose());
        [Line::new(name, which(&answer.fuzzy).clone()).color(colors.accent).width(2.0), pid]
    };
    let rises =
        answer.fuzzy.actual.first().zip(answer.fuzzy.actual.last()).is_none_or(|(first, last)| first[1] <= last[1]);
    let legend = Legend::default()
        .position(if rises { Corner::RightBottom } else { Corner::RightTop })
        .follow_insertion_order(true);
    let caption = |ui: &mut Ui, words: &str, unit: &str| {
        let text = if unit.is_empty() { words.into() } else { format!("{words}, {}", name::excerpt(unit)) };
        ui.label(RichText::new(text).font(theme::TINY).weak());
    };
    let plot = |ui: &Ui, name: &str, height: f32| chart(ui, name).height(height).set_margin_fraction(vec2(0.02, 0.1));
    ui.spacing_mut().item_spacing.y = 1.0;
    caption(ui, "Response", units[0]);
    plot(ui, "The loop's response", 0.55 * height).show_axes([false, true]).legend(legend).show(ui, |plot| {
        plot.line(Line::new("Setpoint", answer.fuzzy.target.clone()).color(colors.weak));
        pair("Fuzzy", |it| &it.actual).into_iter().for_each(|line| plot.line(line));
    });
    caption(ui, "Drive", units[1]);
    plot(ui, "The loop's drive", ui.available_height() - 14.0).show(ui, |plot| {
        pair("Drive", |it| &it.drive).into_iter().for_each(|line| plot.line(line));
    });
    ui.vertical_centered(|ui| caption(ui, "Time", "s"));
}

//! Survival and deaths over time, with the median marked.

use egui::Ui;
use egui_plot::{Bar, BarChart, Line, LineStyle, VLine};
use fuzzyforge::internal::sim::worlds::swarm::Swarm;

use crate::editor::ui::theme::colors;
use crate::editor::ui::widgets::{chart, layout};

const BARS: usize = 100;

pub fn show(ui: &mut Ui, swarm: &Swarm) {
    let colors = colors(ui);
    let (population, median) = (swarm.population() as f64, swarm.median_death());
    // The axis grows by doubling, so that it does not creep.
    let end =
        swarm.steps.div_ceil(BARS).next_power_of_two().saturating_mul(BARS).min(swarm.params.steps.max(swarm.steps));
    let width = end.div_ceil(BARS);
    let mut deaths = vec![0.0; BARS + 1];
    swarm.tally.killing_steps().for_each(|(step, kills)| deaths[step / width] += kills as f64);

    let free_at = |step: usize| population - swarm.tally.deaths.partition_point(|death| death.step <= step) as f64;
    let steps = (0..swarm.steps).step_by(end.div_ceil(4 * BARS)).chain([swarm.steps]);
    let (survival, free): (Vec<[f64; 2]>, _) =
        (steps.map(|step| [step as f64, free_at(step)]).collect(), swarm.dweebs.len());
    let mark =
        median.map(|step| VLine::new("Median", step as f64).color(colors.strong).style(LineStyle::dashed_dense()));

    // Two charts in too little room would both be unreadable, and the first says most.
    let has_deaths = ui.available_height() > 120.0;
    let height = if has_deaths { (ui.available_height() - 56.0) * 0.55 } else { ui.available_height() - 18.0 };
    let life = median.map_or("no median yet".into(), |step| format!("median life {step}"));
    layout::hint(ui, format!("{free} of {population} free · {life}"));
    chart(ui, "Survival")
        .height(height)
        .show_axes([!has_deaths, true])
        .default_x_bounds(0.0, end as f64)
        .default_y_bounds(0.0, population.max(1.0) * 1.1)
        .show(ui, |plot| {
            plot.line(Line::new("Free", survival).color(colors.series(0)).width(1.6).fill(0.0).fill_alpha(0.15));
            if let Some(mark) = mark.clone() {
                plot.vline(mark);
            }
        });
    if !has_deaths {
        return;
    }
    ui.add_space(6.0);
    layout::hint(ui, if width == 1 { "Deaths in each step".into() } else { format!("Deaths in each {width} steps") });
    let top = deaths.iter().copied().fold(4.0, f64::max) * 1.15;
    let bars = deaths.iter().enumerate().filter(|(_, deaths)| **deaths > 0.0);
    let bars = bars.map(|(bar, &deaths)| {
        Bar::new((bar as f64 + 0.5) * width as f64, deaths).width(width as f64).fill(colors.series(3))
    });
    chart(ui, "Deaths")
        .height(ui.available_height())
        .default_x_bounds(0.0, end as f64)
        .default_y_bounds(0.0, top)
        .show(ui, |plot| {
            plot.bar_chart(BarChart::new("Deaths", bars.collect()));
            if let Some(mark) = mark {
                plot.vline(mark);
            }
        });
}

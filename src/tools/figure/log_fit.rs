//! A fitted plant over the log that it was fitted to.

use super::axes::{Axes, UprightAxis};
use super::canvas::{Canvas, MARGIN, PAGE, Pen, QUIET};
use super::legend::{self, Sample};
use super::palette::on_light;
use super::{Figure, scale};
use crate::runtime::model::{Hue, Range, number};
use crate::tools::identify::Fit;

impl Figure {
    /// The logged output with the model's over it, and the input in a strip below.
    pub fn log_fit(fit: &Fit) -> Self {
        let ([logged, simulated, input], series) = (fit.curves(), &fit.series);
        let (span, times) = ([MARGIN, PAGE - MARGIN], Range::new(0.0, series.duration()));
        let outputs = scale::around(logged.iter().chain(&simulated).map(|point| point[1]));
        let upper = UprightAxis::new(outputs, &series.output.caption(), 130.0);
        let lower = UprightAxis::new(scale::around(input.iter().map(|point| point[1])), &series.input.caption(), 56.0);
        let (mut canvas, indent) = (Canvas::default(), upper.width().max(lower.width()));
        let upper = Axes::indented(&mut canvas, span, indent, 7.0, times, upper);
        let lower = Axes::indented(&mut canvas, span, indent, upper.bottom + 11.0, times, lower);
        [&upper, &lower].into_iter().for_each(|axes| axes.grid(&mut canvas));

        let model = Pen::solid(on_light(Hue::Blue), 1.2);
        logged.iter().for_each(|&[time, value]| canvas.dot(upper.at(time, value), 0.9, QUIET, 0.45));
        upper.curve(&mut canvas, &simulated, model);
        lower.curve(&mut canvas, &input, Pen::solid(QUIET, 0.9));
        upper.lines(&mut canvas);
        upper.label_up(&mut canvas);
        let bottom = lower.finish(&mut canvas, "Time (s)");

        let miss = series.output.amount(number::significant(fit.rms, 3));
        let entries = [(Sample::Dot(QUIET), "Log".into()), (Sample::Line(model), format!("Model, RMS error {miss}"))];
        let bottom = legend::draw(&mut canvas, span, bottom, &entries);
        let doubts = fit.doubts.iter().map(|doubt| format!(" In doubt: {}.", doubt.message));
        let note = format!("{}.{}", fit.in_words(), String::from_iter(doubts));
        let bottom = canvas.note([MARGIN, bottom], PAGE - 2.0 * MARGIN, &note);
        canvas.finish(format!("Model of {} from {}", series.output.name, series.input.name), PAGE, bottom)
    }
}

//! A variable's sets, alone or on one sheet with the other variables'.

use super::axes::{Axes, UprightAxis};
use super::canvas::{Anchor, COLUMN, Canvas, INK, LINE, MARGIN, PAGE, Pen, Point, QUIET, SMALL};
use super::legend::{self, Sample};
use super::palette::{on_light, tint};
use super::scale::{self, Extent};
use super::{Figure, FigureError, font};
use crate::runtime::engine::Trace;
use crate::runtime::model::{Bound, Function, Range, Shape, Side, System, Variable, VariableId, name, validate};
use crate::runtime::project::{Chain, ChainTrace, Member};

/// The most sets of one variable that are drawn.
const MAX_SETS: usize = 40;
/// The most variables on one sheet.
const MAX_PANELS: usize = 24;
const PLOT_HEIGHT: f64 = 84.0;
const AGGREGATE_FILL: f64 = 0.4;
/// The line that marks an input's value or a result.
pub const MARKER: Pen = Pen::solid(INK, 0.7);

/// One variable's sets. With a trace, its value is marked.
pub fn of_variable(member: &Member, id: VariableId, trace: Option<&Trace>) -> Result<Figure, FigureError> {
    let variable = member.system.variable(id).ok_or_else(|| FigureError::because("there is no such variable"))?;
    let mut canvas = Canvas::default();
    let bottom = Panel { member, id, variable, trace }.draw(&mut canvas, [0.0, MARGIN], &variable.caption());
    Ok(canvas.finish(format!("Sets of {}", variable.title()), COLUMN, bottom))
}

/// Every variable's sets, two to a row.
pub fn sheet(chain: &Chain, trace: Option<&ChainTrace>) -> Result<Figure, FigureError> {
    let panels = chain.members().iter().enumerate().flat_map(|(index, member)| {
        let trace = trace.and_then(|trace| trace.members[index].as_ref());
        member.system.variables().map(move |(id, variable)| Panel { member, id, variable, trace })
    });
    let panels: Vec<Panel<'_>> = panels.collect();
    if panels.is_empty() {
        return Err(FigureError::because("there are no variables to draw; add an input or an output"));
    }
    let (mut canvas, mut bottom) = (Canvas::default(), 0.0);
    for row in panels[..panels.len().min(MAX_PANELS)].chunks(2) {
        let top = if bottom == 0.0 { MARGIN } else { bottom + LINE };
        for (panel, left) in row.iter().zip([0.0, COLUMN]) {
            let owner = if chain.is_one_system() { String::new() } else { format!("{}: ", panel.member.name) };
            bottom = panel.draw(&mut canvas, [left, top], &(owner + &panel.variable.caption())).max(bottom);
        }
    }
    if panels.len() > MAX_PANELS {
        let note = format!("The first {MAX_PANELS} of {} variables are shown.", panels.len());
        bottom = canvas.note([MARGIN, bottom + 3.0], PAGE - 2.0 * MARGIN, &note);
    }
    Ok(canvas.finish("Sets of all variables".into(), if panels.len() > 1 { PAGE } else { COLUMN }, bottom))
}

/// The points through which a curve made of `functions` is drawn, with one on each side of every corner.
pub fn plotted_points<'a>(functions: impl Iterator<Item = &'a Function>, range: Range) -> Vec<f64> {
    const MAX_KNOTS: usize = 600;
    let (beside, mut xs) = (range.span() * 1e-7, Vec::from_iter(range.steps(160)));
    for function in functions {
        let knots = function.band_knots(range);
        xs.extend(
            knots.iter().step_by(knots.len().div_ceil(MAX_KNOTS).max(1)).flat_map(|&x| [x - beside, x, x + beside]),
        );
        // A smooth set that is much narrower than the range would fall between the even steps.
        if let Some(outline) =
            function.outline().filter(|it| !function.is_straight() && it.width() < range.span() / 4.0)
        {
            xs.extend(
                Range::new(outline.left() - outline.width() / 2.0, outline.right() + outline.width() / 2.0).steps(48),
            );
        }
    }
    xs.retain(|&x| range.contains(x));
    xs.sort_by(f64::total_cmp);
    xs
}

/// `Name = value unit`.
pub fn equation(variable: &Variable, value: f64, room: f64) -> String {
    let unit = if value.is_finite() { font::shortened(&variable.unit, SMALL, room / 4.0) } else { String::new() };
    let reading = format!(" = {} {unit}", scale::reading(variable, value));
    font::shortened(variable.title(), SMALL, room - font::width(&reading, SMALL)) + reading.trim_end()
}

struct Panel<'a> {
    member: &'a Member,
    id: VariableId,
    variable: &'a Variable,
    trace: Option<&'a Trace>,
}

/// A set that can be drawn.
struct Drawn<'a> {
    index: usize,
    function: &'a Function,
    pen: Pen,
    /// Where the lower and the upper function stand, if the set is a value and not a curve.
    values: Option<[f64; 2]>,
}

impl Panel<'_> {
    /// Draws the panel one column wide, and returns its bottom.
    fn draw(&self, canvas: &mut Canvas, [left, top]: Point, title: &str) -> f64 {
        let (span, drawn) = ([left + MARGIN, left + COLUMN - MARGIN], self.drawn_sets());
        let value = self.trace.map(|trace| match self.id.side {
            Side::Input => trace.inputs()[self.id.index],
            Side::Output => trace.outputs()[self.id.index],
        });
        let own = self.variable.range.or_drawable();
        let places = drawn.iter().filter_map(|set| set.values).flatten().chain(value).chain([own.min, own.max]);
        let range = Range::spanning(places).unwrap_or(own);
        let is_numbered = drawn.len() > Pen::DASHES.len();
        let headroom = 3.0 + LINE * (f64::from(is_numbered) + f64::from(value.is_some()));
        let up = UprightAxis::new(Range::UNIT, "Membership degree", PLOT_HEIGHT);
        let axes = Axes::new(canvas, span, top + headroom, Extent::of(self.variable, range), up);
        axes.grid(canvas);
        let bottom = axes.finish(canvas, title);
        let aggregate = self.aggregate(&drawn, range);
        aggregate.iter().for_each(|curve| axes.area(canvas, curve, QUIET, AGGREGATE_FILL));
        drawn.iter().for_each(|set| set.draw(canvas, &axes));
        if is_numbered {
            number_peaks(canvas, &axes, &drawn);
        }
        if let Some(value) = value {
            self.mark(canvas, &axes, &drawn, value, top + LINE / 2.0);
        }
        let entries = drawn.iter().map(|set| (Sample::Line(set.pen), self.entry(set, is_numbered)));
        let shaded = aggregate.map(|_| (Sample::Area(tint(QUIET, AGGREGATE_FILL)), "Aggregate".into()));
        let bottom = legend::draw(canvas, span, bottom, &Vec::from_iter(entries.chain(shaded)));
        canvas.note([span[0], bottom], span[1] - span[0], &self.notes(&drawn).join(" "))
    }

    /// The curve that an output's result is taken from, if it has one that fits under a degree of 1.
    fn aggregate(&self, drawn: &[Drawn<'_>], range: Range) -> Option<Vec<Point>> {
        let trace = self.trace.filter(|_| self.id.side == Side::Output && self.member.system.uses_curves(self.id))?;
        let xs = plotted_points(drawn.iter().map(|set| set.function).filter(|it| it.is_drawable()), range);
        let curve = Vec::from_iter(xs.iter().map(|&x| [x, self.member.engine.aggregated(trace, self.id.index, x)]));
        let top = curve.iter().map(|point| point[1]).fold(0.0, f64::max);
        (0.0 < top && top <= 1.0).then_some(curve)
    }

    fn drawn_sets(&self) -> Vec<Drawn<'_>> {
        let Member { system, engine, .. } = self.member;
        let has_formulas = self.variable.sets.iter().any(|set| !set.function.has_curve());
        let at_defaults =
            (has_formulas && self.trace.is_none()).then(|| engine.trace(&system.defaults()).ok()).flatten();
        let trace = self.trace.or(at_defaults.as_ref());
        let is_weighted = self.id.side == Side::Output && !system.uses_curves(self.id);
        let sets = self.variable.sets.iter().map(|set| &set.function).enumerate().take(MAX_SETS);
        let drawn = sets.filter(|(_, function)| function.fault().is_none()).filter_map(|(index, function)| {
            let has_no_width = function.curve().is_some_and(|curve| curve.params[1] == 0.0);
            let is_value = !function.has_curve() || (function.as_constant().is_some() && (is_weighted || has_no_width));
            let value = |bound| concluded_value(system, self.id, function.concluded(bound, &[], false), trace);
            let values = match is_value {
                _ if self.variable.is_discrete() => Some([index as f64; 2]),
                true => Some([value(Bound::Lower)?, value(Bound::Upper)?]),
                false => None,
            };
            Some(Drawn { index, function, pen: Pen::of_series(index, on_light(self.variable.hue(index))), values })
        });
        drawn.collect()
    }

    fn mark(&self, canvas: &mut Canvas, axes: &Axes, drawn: &[Drawn<'_>], value: f64, y: f64) {
        let text = equation(self.variable, value, axes.right - axes.left);
        let half = font::width(&text, SMALL) / 2.0;
        let x = axes.at(value, 0.0)[0].max(axes.left + half).min(axes.right - half);
        canvas.text([x, y], Anchor::Middle, SMALL, INK, &text);
        if value.is_finite() {
            axes.marker(canvas, value, MARKER);
        }
        for set in drawn.iter().filter(|_| self.id.side == Side::Input) {
            let degrees = set.function.degrees(value);
            for degree in [degrees.lower, degrees.upper].into_iter().filter(|&degree| degree >= 0.005) {
                canvas.dot(axes.at(value, degree), 2.0, set.pen.color, 1.0);
            }
        }
    }

    fn entry(&self, set: &Drawn<'_>, is_numbered: bool) -> String {
        let (engine, id) = (&self.member.engine, self.id.set(set.index));
        let number = if is_numbered { format!("{}. ", set.index + 1) } else { String::new() };
        let formula = match &set.function.shape {
            Shape::Linear(linear) => format!(" = {linear}"),
            Shape::Formula(formula) => format!(" = {}", formula.text()),
            _ => String::new(),
        };
        let is_told = |trace: &&Trace| self.id.side == Side::Input && (!is_numbered || engine.degree(trace, id) > 0.0);
        let degree = self.trace.filter(is_told).map(|trace| {
            let interval = engine.degree_interval(trace, id).filter(|it| it.lower != it.upper);
            format!(": {}", interval.map_or(scale::degree(engine.degree(trace, id)), |it| it.format(2)))
        });
        format!("{number}{}{formula}{}", self.variable.sets[set.index].title(), degree.unwrap_or_default())
    }

    fn notes(&self, drawn: &[Drawn<'_>]) -> Vec<String> {
        let count = self.variable.sets.len();
        let is_left_out = |index: &usize| drawn.iter().all(|set| set.index != *index);
        let left_out: Vec<_> =
            (0..count.min(MAX_SETS)).filter(is_left_out).map(|at| self.variable.sets[at].title()).collect();
        let place = if self.trace.is_some() { "the given inputs" } else { "the inputs' defaults" };
        let notes = [
            (count == 0).then(|| "This variable has no sets.".into()),
            (!self.variable.range.is_sound()).then(|| "This variable's range is faulty.".into()),
            (count > MAX_SETS).then(|| format!("The first {MAX_SETS} of {count} sets are shown.")),
            drawn
                .iter()
                .any(|set| !set.function.has_curve())
                .then(|| format!("Each formula stands at its value for {place}.")),
            drawn
                .iter()
                .any(|set| set.function.lower.is_some())
                .then(|| "A band lies between a set's lower and upper function.".into()),
            (!left_out.is_empty())
                .then(|| format!("Faulty or undefined, and not drawn: {}.", name::list(left_out, "and"))),
        ];
        notes.into_iter().flatten().collect()
    }
}

impl Drawn<'_> {
    fn draw(&self, canvas: &mut Canvas, axes: &Axes) {
        let (function, pen, thin) = (self.function, self.pen, Pen { width: 0.7, ..self.pen });
        if let Some([lower, upper]) = self.values {
            if lower != upper {
                axes.area(canvas, &[[lower, function.height], [upper, function.height]], pen.color, 0.25);
                axes.stem(canvas, [lower, function.height], thin);
            }
            return axes.stem(canvas, [upper, function.height], pen);
        }
        let xs = plotted_points([function].into_iter(), axes.across.range);
        let upper: Vec<Point> = xs.iter().map(|&x| [x, function.degree(x)]).collect();
        if function.lower.is_some() {
            let lower: Vec<Point> = xs.iter().map(|&x| [x, function.degrees(x).lower]).collect();
            axes.band(canvas, &lower, &upper, pen.color, 0.25);
            axes.curve(canvas, &off_the_floor(&lower), thin);
        } else {
            axes.area(canvas, &upper, pen.color, 0.08);
        }
        axes.curve(canvas, &off_the_floor(&upper), pen);
    }
}

/// A set's curve without the stretches where it is zero, along which all sets would hide one another.
pub fn off_the_floor(curve: &[Point]) -> Vec<Point> {
    const UNSEEN: f64 = 0.002;
    let is_seen =
        |at: usize| curve[at.saturating_sub(1)..curve.len().min(at + 2)].iter().any(|point| point[1] > UNSEEN);
    curve.iter().enumerate().map(|(at, &[x, y])| [x, if is_seen(at) { y } else { f64::NAN }]).collect()
}

/// Writes each set's number above its peak, where there is room.
fn number_peaks(canvas: &mut Canvas, axes: &Axes, drawn: &[Drawn<'_>]) {
    let mut taken: Vec<f64> = Vec::new();
    for set in drawn {
        let peak = set.values.map(|[_, upper]| upper).or_else(|| set.function.value());
        let Some(peak) = peak.or_else(|| set.function.outline().map(|outline| outline.centre())) else { continue };
        let [x, _] = axes.at(peak, 1.0);
        if taken.iter().all(|other| (other - x).abs() > 10.0) {
            canvas.text([x, axes.top - 6.5], Anchor::Middle, SMALL, set.pen.color, &(set.index + 1).to_string());
            taken.push(x);
        }
    }
}

/// The number that a constant or a formula comes to.
fn concluded_value(system: &System, id: VariableId, function: &Function, trace: Option<&Trace>) -> Option<f64> {
    let value = match function.as_constant() {
        Some(constant) => constant,
        None if id.side == Side::Input => return None,
        None => validate::expression(system, id.index, &function.shape)?.evaluate(trace?.values()),
    };
    Some(value).filter(|value| value.is_finite())
}

//! The textbook's picture of one evaluation: a row for each rule, and the aggregate with its result below.

use super::axes::Axes;
use super::canvas::{Anchor, Canvas, INK, LINE, MARGIN, PAGE, Pen, Point, QUIET, SMALL, TITLE};
use super::legend::{self, Sample};
use super::palette::{on_light, tint};
use super::scale::{self, Extent, Scale};
use super::sets::{MARKER, equation, off_the_floor, plotted_points};
use super::{Figure, FigureError, font};
use crate::runtime::engine::{CompiledRule, Trace};
use crate::runtime::model::{Bound, Choice, Hedge, Interval, Range, Side, Variable, VariableId, name};
use crate::runtime::project::Member;

/// The most rules that fit on a page.
const MAX_ROWS: usize = 9;
const MAX_INPUTS: usize = 4;
const MAX_OUTPUTS: usize = 2;
const ROW_HEIGHT: f64 = 26.0;
/// The room for the upright axis's title and labels.
const INDENT: f64 = MARGIN + 24.0;
const FILL: f64 = 0.35;
const RESULT: Pen = Pen::solid(INK, 1.8);

pub fn draw(member: &Member, trace: &Trace) -> Result<Figure, FigureError> {
    let all = &member.engine.rules().rules;
    if all.is_empty() {
        return Err(FigureError::because("there is no rule to show; add one, or fix those that are faulty"));
    }
    let (rules, mut notes) = chosen_rules(all, trace);
    let viewer = Viewer::new(member, trace, &rules, &mut notes);
    let (mut canvas, mut y, mut foot) = (Canvas::default(), MARGIN, MARGIN);
    for (row, rule) in rules.iter().enumerate() {
        [y, foot] = viewer.rule(&mut canvas, rule, y, row + 1 == rules.len());
        y += 8.0;
    }
    let bottom = viewer.results(&mut canvas, y).max(foot);
    canvas.turned_text([MARGIN + LINE / 2.0, bottom / 2.0], -90.0, Anchor::Middle, (TITLE, INK), "Membership degree");
    let entries = [
        (Sample::Line(MARKER), "Input".into()),
        (Sample::Area(tint(QUIET, FILL)), "Filled to its degree".into()),
        (Sample::Line(RESULT), "Result".into()),
    ];
    let bottom = legend::draw(&mut canvas, [MARGIN, PAGE - MARGIN], bottom, &entries);
    let bottom = canvas.note([MARGIN, bottom], PAGE - 2.0 * MARGIN, &notes.join(" "));
    let inputs = member.system.inputs.iter().zip(trace.inputs()).map(|(input, &value)| input.equation(value));
    Ok(canvas.finish(format!("The rules at {}", name::list(inputs, "and")), PAGE, bottom))
}

/// All the rules if they fit, and otherwise the strongest of those that fire, with a note that says so.
fn chosen_rules<'a>(all: &'a [CompiledRule], trace: &Trace) -> (Vec<&'a CompiledRule>, Vec<String>) {
    if all.len() <= MAX_ROWS {
        return (all.iter().collect(), Vec::new());
    }
    let strength = |rule: &CompiledRule| trace.strengths()[rule.index];
    let mut firing: Vec<&CompiledRule> = all.iter().filter(|rule| strength(rule) > 0.0).collect();
    let note = match (firing.len(), all.len()) {
        (0, all) => format!("None of the {all} rules fires."),
        (1, all) => format!("Of the {all} rules, only the one that fires is shown."),
        (count @ ..=MAX_ROWS, all) => format!("Of the {all} rules, only the {count} that fire are shown."),
        (count, all) => {
            format!("Of the {all} rules, {count} fire. The {MAX_ROWS} strongest are shown; all count in the result.")
        }
    };
    firing.sort_by(|a, b| strength(b).total_cmp(&strength(a)));
    firing.truncate(MAX_ROWS);
    firing.sort_by_key(|rule| rule.index);
    (firing, vec![note])
}

struct Viewer<'a> {
    member: &'a Member,
    trace: &'a Trace,
    columns: Vec<Column<'a>>,
}

/// One variable's plots, which stand one above another.
struct Column<'a> {
    id: VariableId,
    variable: &'a Variable,
    value: f64,
    span: [f64; 2],
    scale: Scale,
}

impl Column<'_> {
    fn axes(&self, top: f64, height: f64, highest: f64) -> Axes {
        let ([left, right], up) = (self.span, Scale::with_ticks(Range::new(0.0, highest), &[0.0, highest]));
        Axes { left, right, top, bottom: top + height, across: self.scale.clone(), up }
    }

    fn room(&self) -> f64 {
        self.span[1] - self.span[0]
    }
}

impl<'a> Viewer<'a> {
    fn new(member: &'a Member, trace: &'a Trace, rules: &[&CompiledRule], notes: &mut Vec<String>) -> Self {
        let (system, base) = (&member.system, member.engine.rules());
        let tested = rules.iter().flat_map(|rule| rule.condition.slots()).map(|slot| base.slots[slot].variable);
        let concluded = rules.iter().flat_map(|rule| &rule.conclusions).map(|it| Side::Output.at(it.output));
        let used: Vec<VariableId> = tested.filter(|id| id.side == Side::Input).chain(concluded).collect();
        let mut ids = Vec::new();
        for (side, most) in [(Side::Input, MAX_INPUTS), (Side::Output, MAX_OUTPUTS)] {
            let of_side = (0..system.side(side).len()).map(|index| side.at(index));
            let is_wanted = |id: &VariableId| used.contains(id) || (rules.is_empty() && side == Side::Output);
            let wanted: Vec<VariableId> = of_side.filter(is_wanted).collect();
            ids.extend(wanted.iter().take(most));
            if wanted.len() > most {
                let names = wanted[most..].iter().map(|id| system.side(side)[id.index].title());
                notes.push(format!("There is no room for {}.", name::list(names, "and")));
            }
        }
        let pitch = (PAGE - MARGIN - INDENT) / ids.len() as f64;
        let column = |(at, &id): (usize, &VariableId)| {
            let variable = &system.side(id.side)[id.index];
            let own = variable.range.or_drawable();
            let (value, stems) = match id.side {
                Side::Input => (trace.inputs()[id.index], None),
                Side::Output => (trace.outputs()[id.index], member.engine.weighted_values(trace, id.index)),
            };
            let places = stems.into_iter().flatten().map(|(_, value, _)| value).chain([value, own.min, own.max]);
            let extent = Extent::of(variable, Range::spanning(places).unwrap_or(own));
            let overhang = Scale::across(extent, pitch).overhang().min(pitch / 4.0);
            let left = INDENT + pitch * at as f64;
            let span = [left + (overhang - 4.0).max(0.0), left + pitch - overhang - 8.0];
            Column { id, variable, value, span, scale: Scale::across(extent, span[1] - span[0]) }
        };
        Self { member, trace, columns: ids.iter().enumerate().map(column).collect() }
    }

    /// Draws a rule's text and its row of plots. Returns the bottom of the plots, and of any labels below them.
    fn rule(&self, canvas: &mut Canvas, rule: &CompiledRule, top: f64, is_last: bool) -> [f64; 2] {
        let upper = self.trace.strengths()[rule.index];
        let strength = self.trace.strength_interval(rule.index).unwrap_or(Interval::exactly(upper));
        let system = &self.member.system;
        let text = format!("{}. {}", rule.index + 1, system.rule_as_typed(&system.rules[rule.index]));
        let mut y = top;
        for line in font::wrapped(&text, SMALL, PAGE - MARGIN - INDENT, 2) {
            canvas.text([INDENT, y + LINE / 2.0], Anchor::Start, SMALL, INK, &line);
            y += LINE;
        }
        let bottom = y + LINE + 2.0 + ROW_HEIGHT;
        let mut foot = bottom;
        for (at, column) in self.columns.iter().enumerate() {
            let axes = column.axes(bottom - ROW_HEIGHT, ROW_HEIGHT, 1.0);
            axes.lines(canvas);
            if at == 0 {
                axes.label_up(canvas);
            }
            let labels = match column.id.side {
                Side::Input => self.conditions(canvas, &axes, column, rule),
                Side::Output => self.conclusions(canvas, &axes, column, rule, strength),
            };
            let label = font::shortened(&labels.join(", "), SMALL, column.room());
            canvas.text([axes.left, y + LINE / 2.0], Anchor::Start, SMALL, QUIET, &label);
            if is_last && column.id.side == Side::Input {
                let y = axes.label_across(canvas, &column.variable.caption());
                let reading = format!("Input: {}", scale::reading(column.variable, column.value));
                let reading = font::shortened(&reading, SMALL, column.room());
                canvas.text([axes.left.midpoint(axes.right), y + LINE / 2.0], Anchor::Middle, SMALL, QUIET, &reading);
                foot = foot.max(y + LINE);
            }
        }
        [bottom, foot]
    }

    /// Draws the sets that a rule tests of one input, each filled to its degree. Returns a label for each.
    fn conditions(&self, canvas: &mut Canvas, axes: &Axes, column: &Column<'_>, rule: &CompiledRule) -> Vec<String> {
        const MAX_CLAUSES: usize = 6;
        let clauses = self.member.system.rules[rule.index].syntax().condition.clauses();
        let sets = rule.condition.slots().into_iter().map(|slot| self.member.engine.rules().slots[slot]);
        let mut labels = Vec::new();
        for (clause, id) in clauses.into_iter().zip(sets).filter(|(_, id)| id.variable == column.id).take(MAX_CLAUSES) {
            let degree = column.variable.sets[id.index].function.degrees(column.value).hedged(&clause.hedges);
            shaped_set(canvas, axes, (column.variable, id.index), &clause.hedges, degree, f64::min);
            labels.push(label(column, id.index, &clause.hedges, degree));
        }
        axes.marker(canvas, column.value, MARKER);
        labels
    }

    /// Draws what a rule concludes of one output, shaped by its strength. Returns a label for each conclusion.
    fn conclusions(
        &self,
        canvas: &mut Canvas,
        axes: &Axes,
        column: &Column<'_>,
        rule: &CompiledRule,
        strength: Interval,
    ) -> Vec<String> {
        let (engine, output, mut labels) = (&self.member.engine, column.id.index, Vec::new());
        for conclusion in rule.conclusions.iter().filter(|conclusion| conclusion.output == output) {
            let term = &engine.rules().terms[output][conclusion.term];
            let strength = strength.hedged(&conclusion.strength_hedges);
            let shape = |strength: f64, degree: f64| term.implication.norm().apply(strength, degree);
            if self.member.system.uses_curves(column.id) {
                shaped_set(canvas, axes, (column.variable, term.set), &term.hedges, strength, shape);
            } else {
                let function = &column.variable.sets[term.set].function;
                if !function.is_value() {
                    shaped_set(canvas, axes, (column.variable, term.set), &term.hedges, Interval::default(), shape);
                }
                let value = engine.term_value(self.trace, output, conclusion.term, strength.upper, Bound::Upper);
                if let Some(value) =
                    value.filter(|&it| axes.across.range.contains(it) && (function.is_value() || strength.upper > 0.0))
                {
                    axes.stem(
                        canvas,
                        [value, strength.upper],
                        Pen::solid(on_light(column.variable.hue(term.set)), 1.2),
                    );
                }
            }
            labels.push(label(column, term.set, &term.hedges, strength));
        }
        labels
    }

    /// Draws each output's aggregate and result, and returns their bottom.
    fn results(&self, canvas: &mut Canvas, top: f64) -> f64 {
        let (Member { system, engine, .. }, mut bottom) = (self.member, top);
        for column in self.columns.iter().filter(|column| column.id.side == Side::Output) {
            let (output, outcome) = (column.id.index, &self.trace.outputs[column.id.index]);
            let stems = engine.weighted_values(self.trace, output);
            let sets = column.variable.sets.iter().map(|set| &set.function).filter(|it| it.is_drawable()).take(40);
            let xs = if stems.is_none() { plotted_points(sets, column.scale.range) } else { Vec::new() };
            let upper: Vec<Point> = xs.iter().map(|&x| [x, engine.aggregated(self.trace, output, x)]).collect();
            let heights = upper.iter().map(|point| point[1]).chain(stems.iter().flatten().map(|stem| stem.2));
            let axes = column.axes(top + 2.0 * LINE + 3.0, 1.5 * ROW_HEIGHT, heights.fold(1.0, f64::max).ceil());
            let lower = xs.iter().filter_map(|&x| Some([x, engine.lower_aggregated(self.trace, output, x)?]));
            axes.area(canvas, &upper, QUIET, FILL);
            axes.area(canvas, &lower.collect::<Vec<_>>(), QUIET, FILL);
            axes.curve(canvas, &off_the_floor(&upper), Pen::solid(QUIET, 0.8));
            for &(set, value, strength) in stems.iter().flatten().filter(|stem| stem.1.is_finite()).take(200) {
                axes.stem(canvas, [value, strength], Pen::solid(on_light(column.variable.hue(set)), 1.2));
            }
            if column.value.is_finite() {
                axes.marker(canvas, column.value, RESULT);
            }
            let method = system.inference(column.variable).defuzzifier.caption();
            let how = font::shortened(if outcome.fell_back { "Fallback" } else { method }, SMALL, column.room());
            canvas.text([axes.left, top + LINE / 2.0], Anchor::Start, SMALL, QUIET, &how);
            let reading = equation(column.variable, column.value, column.room());
            canvas.text([axes.left, top + 1.5 * LINE], Anchor::Start, SMALL, INK, &reading);
            bottom = bottom.max(axes.finish(canvas, &column.variable.caption()));
        }
        bottom
    }
}

/// Draws a hedged set's outline, and fills what `shape` leaves of it at `level`.
fn shaped_set(
    canvas: &mut Canvas,
    axes: &Axes,
    (variable, set): (&Variable, usize),
    hedges: &[Hedge],
    level: Interval,
    shape: impl Fn(f64, f64) -> f64,
) {
    let (function, color) = (&variable.sets[set].function, on_light(variable.hue(set)));
    if variable.is_discrete() {
        let values = (0..variable.sets.len()).map(|index| index as f64);
        let stems = values.map(|x| [x, function.degrees(x).hedged(hedges).upper]).filter(|stem| stem[1] > 0.0);
        let pen = Pen::solid(color, if level.upper > 0.0 { 1.8 } else { 0.9 });
        return stems.for_each(|stem| axes.stem(canvas, stem, pen));
    }
    let xs = plotted_points([function].into_iter(), axes.across.range);
    let curve = |height: &dyn Fn(Interval) -> f64| {
        Vec::from_iter(xs.iter().map(|&x| [x, height(function.degrees(x).hedged(hedges))]))
    };
    if level.upper > 0.0 {
        axes.area(canvas, &curve(&|degree| shape(level.upper, degree.upper)), color, FILL);
    }
    if level.lower > 0.0 && (function.lower.is_some() || level.lower != level.upper) {
        axes.area(canvas, &curve(&|degree| shape(level.lower, degree.lower)), color, FILL);
    }
    if function.lower.is_some() {
        axes.curve(canvas, &off_the_floor(&curve(&|degree| degree.lower)), Pen::solid(color, 0.5));
    }
    axes.curve(canvas, &off_the_floor(&curve(&|degree| degree.upper)), Pen::solid(color, 0.9));
    // A singleton has no area to fill.
    if let Some(value) = function.as_constant().filter(|_| hedges.is_empty() && level.upper > 0.0) {
        axes.stem(canvas, [value, shape(level.upper, function.height)], Pen::solid(color, 1.8));
    }
}

/// A hedged set's name with its degree, within a column's width.
fn label(column: &Column<'_>, set: usize, hedges: &[Hedge], degree: Interval) -> String {
    let words: Vec<&str> = hedges.iter().map(|it| it.caption()).chain([column.variable.sets[set].title()]).collect();
    let figure =
        format!(": {}", if degree.lower == degree.upper { scale::degree(degree.upper) } else { degree.format(2) });
    font::shortened(&words.join(" "), SMALL, column.room() - font::width(&figure, SMALL) - 1.0) + &figure
}

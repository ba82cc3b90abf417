//! The textbook's picture of inference: a row for each rule, with each condition's set filled to
//! its degree and each conclusion cut to the rule's strength, and the aggregates below.

use egui::{Align2, CentralPanel, CursorIcon, Rect, Role, ScrollArea, Sense, Stroke, Ui, WidgetInfo, pos2, vec2};
use fuzzyforge::internal::figure::Subject;
use fuzzyforge::internal::model::rule::{Clause, Condition, Connective};
use fuzzyforge::internal::model::{
    Choice, Function, Hedge, Interval, Place, Side, System, Variable, VariableId, name, number, validate,
};

use crate::editor::session::document::Document;
use crate::editor::session::figures::FigureChoice;
use crate::editor::ui::action::UiAction;
use crate::editor::ui::command::Command;
use crate::editor::ui::panels::Scene;
use crate::editor::ui::theme::{self, colors};
use crate::editor::ui::view::RulesView;
use crate::editor::ui::widgets::{Axes, Icon, Named, arrow_steps, curves, icon_button, layout, primary_pointer};

/// The room at the left for each rule's number and strength.
const GUTTER: f32 = 44.0;
/// The room between the inputs and the outputs.
const ARROW: f32 = 16.0;
const MIN_COLUMN: f32 = 48.0;
const HEAD: f32 = 44.0;
const MIN_ROW: f32 = 38.0;
const MAX_ROW: f32 = 120.0;
/// With more rules than this, only those that fire are shown until the user asks for all.
const MAX_SHOWN_UNASKED: usize = 12;

#[derive(Default)]
pub struct State {
    /// Whether to show only the rules that fire, once the user has said.
    only_firing: Option<bool>,
}

/// Where each variable's plots go across the picture.
#[derive(Clone, Copy)]
struct PlotLayout {
    left: f32,
    width: f32,
    inputs: usize,
}

impl PlotLayout {
    /// A variable's part of a band across the picture.
    fn cell(self, id: VariableId, band: Rect) -> Rect {
        let skipped = if id.side == Side::Input { 0.0 } else { self.inputs as f32 * self.width + ARROW };
        let left = self.left + GUTTER + skipped + id.index as f32 * self.width;
        band.with_min_x(left).with_max_x(left + self.width).shrink(2.0)
    }
}

/// The plot within a cell, below a line for its caption.
fn axes(cell: Rect, variable: &Variable) -> Axes {
    Axes::degrees(Rect::from_min_max(cell.min + vec2(4.0, 14.0), cell.max - vec2(4.0, 3.0)), variable.range)
}

pub fn show(ui: &mut Ui, state: &mut State, scene: &mut Scene<'_>) {
    let (document, system) = (scene.document, scene.document.system());
    let strengths = document.probe.trace.strengths();
    CentralPanel::default().frame(layout::padded(colors(ui).canvas)).show(ui, |ui| {
        let mut only_firing = state.only_firing.unwrap_or(system.rules.len() > MAX_SHOWN_UNASKED);
        let mut switched = None;
        let firing = strengths.iter().filter(|&&strength| strength > 0.0).count();
        let left = |ui: &mut Ui| {
            switched = super::view_switch(ui, RulesView::Viewer);
            if ui.available_width() > 110.0 {
                layout::hint(ui, format!("{firing} of {} fire", name::count(system.rules.len(), "rule")));
            }
        };
        layout::sides(ui, left, |ui| {
            if icon_button(ui, Icon::Export, Command::ExportFigure.caption()).clicked() {
                scene.out.push(UiAction::ExportFigure(FigureChoice::Of(Subject::Rules { member: 0 })));
            }
            if ui.checkbox(&mut only_firing, "Only rules that fire").changed() {
                state.only_firing = Some(only_firing);
            }
        });
        switched.into_iter().for_each(|action| scene.out.push(action));

        let rules: Vec<usize> = (0..strengths.len()).filter(|&rule| !only_firing || strengths[rule] > 0.0).collect();
        let (count, room) = ((system.inputs.len() + system.outputs.len()).max(1) as f32, ui.available_size());
        let width = ((room.x - GUTTER - ARROW - 6.0) / count).floor().max(least_column(ui, system));
        ScrollArea::horizontal().auto_shrink(false).show(ui, |ui| {
            let (_, rect) = ui.allocate_space(vec2(GUTTER + ARROW + width * count + 6.0, room.y));
            let columns = PlotLayout { left: rect.left(), width, inputs: system.inputs.len() };
            // Rows keep one height while rules start and stop firing.
            let overlapping = 1 << system.inputs.len().clamp(2, 4);
            let expected = if only_firing { system.rules.len().min(overlapping) } else { rules.len() };
            picture(ui, rect, columns, &rules, expected, scene);
        });
    });
}

/// The width of a column in which the names of the variables, on two lines, and of their sets can be read.
fn least_column(ui: &Ui, system: &System) -> f32 {
    let width = |name: &str| layout::short_name(ui.painter(), name, theme::TINY).size().x;
    let of_sets = system.sets().take(100).map(|(.., set)| width(set.title()) + 10.0);
    let of_variables = system.variables().take(100).map(|(_, variable)| width(variable.title()) * 0.62 + 6.0);
    of_sets.chain(of_variables).fold(MIN_COLUMN, f32::max).min(1.55 * MIN_COLUMN).ceil()
}

fn picture(ui: &mut Ui, rect: Rect, columns: PlotLayout, rules: &[usize], expected: usize, scene: &mut Scene<'_>) {
    let (document, system) = (scene.document, scene.document.system());
    let foot_height = (rect.height() * 0.2).clamp(60.0, 104.0);
    let height = ((rect.height() - HEAD - foot_height - 6.0) / expected as f32).floor().clamp(MIN_ROW, MAX_ROW);
    let head = rect.with_max_y(rect.top() + HEAD);
    let foot = rect.with_min_y(rect.bottom() - foot_height);
    let body = rect.with_min_y(head.bottom()).with_max_y(foot.top() - 4.0);

    let inner = &mut layout::child(ui, body, "rows");
    inner.spacing_mut().item_spacing.y = 0.0;
    ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).show_rows(
        inner,
        height,
        rules.len(),
        |ui, shown| {
            for &rule in &rules[shown] {
                let (_, band) = ui.allocate_space(vec2(ui.available_width(), height));
                row(ui, band, columns, rule, scene);
            }
        },
    );
    if rules.is_empty() {
        ui.painter().text(body.center(), Align2::CENTER_CENTER, "No rule fires here", theme::BODY, colors(ui).warning);
    }
    ui.painter().hline(rect.x_range(), foot.top() - 2.0, colors(ui).outline());
    for (id, variable) in system.variables().filter(|(id, _)| ui.is_rect_visible(columns.cell(*id, rect))) {
        let value =
            if id.side == Side::Input { document.used_input(id.index) } else { document.probe.outputs()[id.index] };
        title(ui, columns.cell(id, head), variable, value);
        let plot = summary(ui, columns.cell(id, foot), document, id, value);
        if id.side == Side::Input {
            line(ui, &plot, body.top(), id.index, scene);
        }
    }
}

fn title(ui: &Ui, cell: Rect, variable: &Variable, value: f64) {
    let (colors, painter) = (colors(ui), ui.painter());
    let name = variable.title();
    let is_short = layout::short_name(painter, name, theme::SMALL).size().x <= cell.width();
    let (first, last) = name.split_at(if is_short { 0 } else { line_break(name) });
    for (line, lift) in [(first, 28.0), (last, 15.0)] {
        let rect = cell.with_max_y(cell.bottom() - lift);
        layout::text_in(painter, rect, Align2::CENTER_BOTTOM, line.trim(), theme::SMALL, colors.text);
    }
    let fits = |reading: &String| 6.7 * reading.chars().count() as f32 <= cell.width();
    let reading = [variable.with_unit(value), variable.range.format(value)].into_iter().find(fits);
    let reading = reading.unwrap_or_else(|| number::brief(value));
    layout::text_in(painter, cell, Align2::CENTER_BOTTOM, &reading, theme::SMALL_NUMBER, colors.strong);
}

/// Where the word that is nearest to a name's middle begins, or 0 if the name is one word.
fn line_break(name: &str) -> usize {
    let pairs = name.chars().zip(name.char_indices().skip(1));
    let starts =
        pairs.filter(|&(before, (_, c))| " -_".contains(before) || (before.is_lowercase() && c.is_uppercase()));
    starts.map(|(_, (at, _))| at).min_by_key(|at| at.abs_diff(name.len() / 2)).unwrap_or(0)
}

/// An input's sets or an output's aggregate, with the ends of its range. Returns the plot's axes.
fn summary(ui: &Ui, cell: Rect, document: &Document, id: VariableId, value: f64) -> Axes {
    let (colors, variable) = (colors(ui), &document.system().side(id.side)[id.index]);
    let card = cell.with_max_y(cell.bottom() - 13.0);
    let plot = axes(card, variable);
    layout::card(ui, card);
    curves::paint_sets(ui, &plot, variable, if id.side == Side::Input { 0.8 } else { 0.35 });
    if id.side == Side::Output {
        let color = if document.fired(id.index) { colors.accent } else { colors.warning };
        curves::paint_conclusion(ui, &plot, (id.index, variable), document.engine(), &document.probe.trace);
        curves::paint_marker(ui.painter(), &plot, value, color);
        let wins = document.probe.wins(id.index);
        let words = if wins {
            "Wins"
        } else if document.fired(id.index) {
            if card.width() > 64.0 { "Aggregate" } else { "" }
        } else {
            "No rule"
        };
        let color = if wins || !document.fired(id.index) { color } else { colors.weak };
        let room = Rect::from_min_max(card.min + vec2(4.0, 1.0), card.max - vec2(2.0, 0.0));
        layout::text_in(ui.painter(), room, Align2::LEFT_TOP, words, theme::TINY, color);
    }
    if variable.is_discrete() {
        return plot;
    }
    // Inset, so that one variable's maximum is not read together with the next one's minimum.
    let ends = cell.shrink2(vec2(4.0, 0.0));
    let [min, max] =
        [plot.x.min, plot.x.max].map(|end| ui.painter().layout_no_wrap(number::short(end), theme::TINY, colors.weak));
    let (top, right) = (ends.bottom() - max.size().y, ends.right() - max.size().x);
    // Where both ends do not fit, the maximum says more.
    if ends.left() + min.size().x + 4.0 <= right {
        ui.painter().galley(pos2(ends.left(), top), min, colors.weak);
    }
    ui.painter().with_clip_rect(cell).galley(pos2(right, top), max, colors.weak);
    plot
}

/// An input's line, from `top` down to its axis. Its whole column takes a drag.
fn line(ui: &Ui, plot: &Axes, top: f32, input: usize, scene: &mut Scene<'_>) {
    let (colors, value) = (colors(ui), scene.document.used_input(input));
    let rect = plot.rect.expand(4.0).with_min_y(top);
    let response = ui.interact(rect, ui.scope_id().with(("line", input)), Sense::click_and_drag());
    response.widget_info(|| {
        WidgetInfo::slider(true, value, format!("Line of {}", scene.document.system().inputs[input].name))
    });
    let response = response.on_hover_cursor(CursorIcon::ResizeHorizontal);
    let color =
        if response.hovered() || response.dragged() || response.has_focus() { colors.accent } else { colors.strong };
    let knob = plot.screen(plot.x.clamp(value), 0.0);
    ui.painter().vline(knob.x, top..=knob.y, (1.0, color.gamma_multiply(0.7)));
    ui.painter().circle(knob, 4.5, color, (1.5, colors.card));

    let is_discrete = scene.document.system().inputs[input].is_discrete();
    let step = if is_discrete { 1.0 } else { number::round_step(plot.x.span() / 200.0) };
    let moved = match (primary_pointer(&response), arrow_steps(ui, &response)) {
        (Some(pointer), _) if is_discrete => plot.pointed_x(pointer).round(),
        (Some(pointer), _) => plot.pointed_x(pointer),
        (None, 0) => return,
        (None, steps) => plot.x.clamp(number::round_to(value + steps as f64 * step, step)),
    };
    if moved != value {
        scene.out.probe(input, moved);
    }
}

fn row(ui: &Ui, band: Rect, columns: PlotLayout, index: usize, scene: &mut Scene<'_>) {
    let (colors, document, system) = (colors(ui), scene.document, scene.document.system());
    let (rule, strength) = (&system.rules[index], document.probe.trace.strengths()[index]);
    let gutter = band.with_max_x(band.left() + GUTTER - 2.0).shrink2(vec2(0.0, 2.0));
    let response = ui.interact(gutter, ui.scope_id().with(index), Sense::click());
    layout::highlight(ui, gutter, &response, false);
    let is_used = document.engine().rules().get(index).is_some();
    let (figure, color) = match (is_used, rule.enabled) {
        (true, _) => (number::fixed(strength, 2), if strength > 0.0 { colors.strong } else { colors.weak }),
        (false, true) => ("Faulty".into(), colors.error),
        (false, false) => ("Off".into(), colors.weak),
    };
    let joint = if matches!(rule.syntax().condition, Condition::Joined(Connective::Or, _)) { " or" } else { "" };
    ui.painter().text(
        gutter.center(),
        Align2::CENTER_BOTTOM,
        format!("{}{joint}", index + 1),
        theme::TINY,
        colors.weak,
    );
    ui.painter().text(gutter.center(), Align2::CENTER_TOP, &figure, theme::SMALL_NUMBER, color);
    let name = format!("Rule {}: {}", index + 1, rule.text());
    if response.named(Role::Link, &name).on_hover_text(&name).clicked() {
        scene.out.reveal(Place::Rule(index, None));
    }
    let arrow = pos2(columns.cell(Side::Output.at(0), band).left() - 2.0 - ARROW / 2.0, band.center().y);
    ui.painter().text(arrow, Align2::CENTER_CENTER, "→", theme::SMALL, colors.weak);

    let conditions = rule.syntax().condition.clauses();
    for (id, variable) in system.variables().filter(|(id, _)| ui.is_rect_visible(columns.cell(*id, band))) {
        let cell = Cell { ui, rect: columns.cell(id, band), variable };
        let tested = conditions.iter().copied().filter(|clause| clause.names(&variable.name, None));
        let concluded = rule
            .syntax()
            .conclusions
            .iter()
            .filter(|it| id.side == Side::Output && it.clause.names(&variable.name, None));
        let mut captions = Vec::new();
        if tested.clone().next().is_none() && concluded.clone().next().is_none() {
            ui.painter().rect_stroke(cell.rect, theme::RADIUS, (1.0, colors.grid), egui::StrokeKind::Inside);
            continue;
        }
        layout::card(ui, cell.rect);
        for (clause, set) in tested.filter_map(|clause| Some((clause, variable.find_set(&clause.set.text)?))) {
            let (engine, trace) = (document.engine(), &document.probe.trace);
            let degrees = engine.degree_interval(trace, id.set(set));
            let degree =
                degrees.unwrap_or(Interval::exactly(engine.degree(trace, id.set(set)))).hedged(&clause.hedges).upper;
            let degree = if is_used { degree } else { 0.0 };
            if variable.is_discrete() {
                let holds_at = |value: &usize| Hedge::apply_all(&clause.hedges, f64::from(*value == set)) > 0.0;
                for value in (0..variable.sets.len()).filter(holds_at) {
                    let is_present = variable.choice_index(document.used_input(id.index)) == Some(value);
                    cell.stem(value, Some(value as f64), if is_present { degree } else { 0.0 });
                }
            } else {
                cell.set(set, &clause.hedges, |height| height.min(degree));
            }
            captions.push((
                set,
                format!(
                    "{}{}",
                    if id.side == Side::Output { "if " } else { "" },
                    caption(clause, variable.sets[set].title())
                ),
            ));
        }
        for (conclusion, set) in concluded.filter_map(|it| Some((it, variable.find_set(&it.clause.set.text)?))) {
            let strength = if strength > 0.0 { Hedge::apply_all(&conclusion.strength_hedges, strength) } else { 0.0 };
            let (inference, function) = (system.inference(variable), &variable.sets[set].function);
            if inference.defuzzifier.uses_curve() {
                let implication = rule.operators.implication.unwrap_or(inference.implication).norm();
                cell.set(set, &conclusion.clause.hedges, |height| implication.apply(strength.min(1.0), height));
            } else {
                cell.stem(
                    set,
                    concluded_value(document, id.index, function, &conclusion.clause.hedges, strength),
                    strength,
                );
            }
            captions.push((set, caption(&conclusion.clause, variable.sets[set].title())));
        }
        cell.captions(&captions);
    }
}

fn caption(clause: &Clause, title: &str) -> String {
    clause.hedges.iter().map(|hedge| hedge.caption().to_lowercase() + " ").collect::<String>() + title
}

/// The number that a rule gives a weighted output at the probe.
fn concluded_value(
    document: &Document,
    output: usize,
    function: &Function,
    hedges: &[Hedge],
    strength: f64,
) -> Option<f64> {
    let (system, trace) = (document.system(), &document.probe.trace);
    let variable = &system.outputs[output];
    let computed = validate::expression(system, output, &function.shape)
        .map(|tree| tree.evaluate(&[trace.inputs(), trace.outputs()].concat()));
    let inverse = || function.inverse(strength).filter(|_| system.inference(variable).defuzzifier.is_tsukamoto());
    let fixed = || {
        function.is_drawable().then(|| {
            fuzzyforge::internal::engine::inspect::fixed_value(function, hedges, variable.range.or_drawable())
        })?
    };
    computed.or_else(inverse).or_else(fixed).filter(|value| !value.is_nan())
}

/// One variable's plot in one rule's row.
struct Cell<'a> {
    ui: &'a Ui,
    rect: Rect,
    variable: &'a Variable,
}

impl Cell<'_> {
    /// A set's outline, and within it the part that `cut` leaves.
    fn set(&self, set: usize, hedges: &[Hedge], cut: impl Fn(f64) -> f64) {
        let (colors, painter, plot) = (colors(self.ui), self.ui.painter(), axes(self.rect, self.variable));
        let Some(function) = Some(&self.variable.sets[set].function).filter(|it| it.is_drawable()) else { return };
        let height = |x: f64| function.degrees(x).hedged(hedges).upper;
        let trace = |height: &dyn Fn(f64) -> f64| curves::trace_curve(&plot, function.band_knots(plot.x), true, height);
        curves::fill(
            painter,
            &trace(&|x| cut(height(x))),
            plot.rect.bottom(),
            colors.faint(colors.set(self.variable, set), 0.5),
        );
        curves::stroke(painter, &trace(&height), plot.rect.bottom(), Stroke::new(1.2, colors.set(self.variable, set)));
        if function.lower.is_some() {
            let lower = trace(&|x| function.degrees(x).hedged(hedges).lower);
            curves::stroke(painter, &lower, plot.rect.bottom(), Stroke::new(0.8, colors.set(self.variable, set)));
        }
    }

    /// A Takagi-Sugeno conclusion or a category's value: a thin stem where it is, and a thick one as tall as `strength`.
    fn stem(&self, set: usize, value: Option<f64>, strength: f64) {
        let (color, plot) = (colors(self.ui).set(self.variable, set), axes(self.rect, self.variable));
        let Some(x) = value.map(|value| plot.x.clamp(value)) else { return };
        for (height, width) in [(1.0, 1.0), (strength.min(1.0), 5.0)] {
            self.ui.painter().line_segment([plot.screen(x, 0.0), plot.screen(x, height)], (width, color));
        }
    }

    fn captions(&self, captions: &[(usize, String)]) {
        let mut at = self.rect.min + vec2(4.0, 1.0);
        for (set, caption) in captions {
            let (color, room) = (colors(self.ui).set(self.variable, *set), self.rect.right() - at.x - 2.0);
            if room > 12.0 {
                at.x = layout::text(self.ui.painter(), at, Align2::LEFT_TOP, caption, theme::TINY, color, room).right()
                    + 5.0;
            }
        }
    }
}

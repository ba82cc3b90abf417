//! One grid's cells, which are painted by click or drag. Only those in view are laid out.

use egui::{Align2, Rect, Response, Role, ScrollArea, Sense, StrokeKind, Ui, Vec2, pos2, vec2};
use fuzzyforge::internal::analysis::grid::{Cell, constant_of};
use fuzzyforge::internal::model::{Place, Set, Side, System, number};

use super::keys::Cursor;
use super::visits::Visits;
use super::{Brush, Part};
use crate::editor::authoring::painting;
use crate::editor::session::document::{Document, Gesture};
use crate::editor::ui::panels::Scene;
use crate::editor::ui::theme::{self, colors};
use crate::editor::ui::widgets::{Icon, Named, layout, rule_text};

const MIN_CELL: Vec2 = vec2(30.0, 19.0);
const MAX_CELL: Vec2 = vec2(150.0, 96.0);

pub struct Cells<'a> {
    /// The grid and its layout.
    pub part: &'a Part,
    /// The grid's index among the grids on show.
    pub index: usize,
    /// The input that has a grid for each of its sets.
    pub split: Option<usize>,
    /// What a click does.
    pub brush: Brush,
    /// The cursor, which a click moves here.
    pub cursor: &'a mut Cursor,
}

/// A set's name or, if it was made for a number or a formula, that.
pub fn caption(set: &Set) -> String {
    constant_of(set).map_or(set.wording().into(), number::short)
}

/// The room for the sets' names at the left and the top.
fn headers(ui: &Ui, system: &System, part: &Part) -> Vec2 {
    let sets = part.layout.down.iter().flat_map(|&down| &system.inputs[down].sets).take(40);
    let widest =
        sets.map(|set| layout::short_name(ui.painter(), set.title(), theme::SMALL).size().x).fold(0.0, f32::max);
    vec2(if part.layout.down.is_some() { widest.min(76.0) + 26.0 } else { 0.0 }, 34.0)
}

/// The room in which a grid can still be read without scrolling.
pub fn least_size(ui: &Ui, system: &System, part: &Part) -> Vec2 {
    headers(ui, system, part)
        + vec2(10.0, 26.0)
        + vec2(44.0, 24.0) * vec2(part.grid.columns as f32, part.grid.rows as f32)
}

impl Cells<'_> {
    pub fn show(mut self, ui: &mut Ui, scene: &mut Scene<'_>) {
        let (system, grid) = (scene.document.system(), &self.part.grid);
        let mut whole = ui.max_rect();
        if let Some(split) = self.split {
            let title =
                format!("{} is {}", system.inputs[split].title(), system.inputs[split].sets[self.index].title());
            layout::text_in(
                ui.painter(),
                whole,
                Align2::LEFT_TOP,
                &title,
                theme::BODY,
                colors(ui).set(&system.inputs[split], self.index),
            );
            whole.min.y += 18.0;
        }
        let (counts, headers) = (vec2(grid.columns as f32, grid.rows as f32), headers(ui, system, self.part));
        let size = ((whole.size() - headers) / counts.max(Vec2::splat(1.0))).clamp(MIN_CELL, MAX_CELL).floor();
        let body = Rect::from_min_max(whole.min + headers, whole.max);
        let visits = scene.session.run_path(scene.document).map(|path| Visits::of(&path, system, self.part));
        let inner = &mut ui.new_child(egui::UiBuilder::new().max_rect(body));
        let shown =
            ScrollArea::both().auto_shrink(false).min_scrolled_height(0.0).show_viewport(inner, |ui, viewport| {
                let origin = ui.allocate_space(size * counts).1.min;
                let span = |from: f32, to: f32, step: f32, count: usize| {
                    (from / step) as usize..((to / step).ceil() as usize).min(count)
                };
                let columns = span(viewport.left(), viewport.right(), size.x, grid.columns);
                let rows = span(viewport.top(), viewport.bottom(), size.y, grid.rows);
                let rect_of = |(column, row): Cell| {
                    Rect::from_min_size(origin + size * vec2(column as f32, row as f32), size).shrink(1.5)
                };
                let cells: Vec<Cell> =
                    rows.clone().flat_map(|row| columns.clone().map(move |column| (column, row))).collect();
                self.interact(ui, scene, &cells, rect_of);
                visits.iter().for_each(|visits| visits.paint(ui, &cells, origin, size));
                if self.cursor.part == self.index && !cells.is_empty() {
                    self.paint_cursor(ui, system, rect_of(self.cursor.cell));
                }
                (origin, columns, rows)
            });

        let ((origin, columns, rows), layout) = (shown.inner, &self.part.layout);
        let (colors, inputs) = (colors(ui), &system.inputs);
        let name = |clip: Rect, at, anchor, input: usize, set: usize, width| {
            let painter = ui.painter().with_clip_rect(clip);
            layout::text(
                &painter,
                at,
                anchor,
                inputs[input].sets[set].title(),
                theme::SMALL,
                colors.set(&inputs[input], set),
                width,
            );
        };
        let extent = body.intersect(Rect::from_min_size(body.min, size * counts));
        for column in columns {
            let at = pos2(origin.x + size.x * (column as f32 + 0.5), body.top() - 3.0);
            name(whole.with_min_x(body.left()), at, Align2::CENTER_BOTTOM, layout.across, column, size.x - 4.0);
        }
        let (top, across) = (pos2(extent.center().x, whole.top()), inputs[layout.across].title());
        layout::text(ui.painter(), top, Align2::CENTER_TOP, across, theme::SMALL, colors.weak, extent.width());
        if let Some(summary) = visits.filter(|_| extent.width() > 300.0).map(|visits| visits.summary()) {
            let at = pos2(extent.right(), whole.top());
            let rect = layout::text(
                ui.painter(),
                at,
                Align2::RIGHT_TOP,
                &summary,
                theme::TINY,
                colors.weak,
                extent.width() * 0.4,
            );
            let label = ui.interact(rect, ui.scope_id().with((self.index, "visits")), Sense::hover());
            label
                .named(Role::Label, &summary)
                .on_hover_text("The line is its way through the cells. It never reaches the dim ones");
        }
        let Some(down) = layout.down else { return };
        for row in rows {
            let at = pos2(body.left() - 6.0, origin.y + size.y * (row as f32 + 0.5));
            name(whole.with_min_y(body.top()), at, Align2::RIGHT_CENTER, down, row, headers.x - 25.0);
        }
        let job = egui::text::LayoutJob::simple_singleline(inputs[down].title().into(), theme::SMALL, colors.weak);
        let galley = layout::one_line(ui.painter(), job, extent.height());
        let at = pos2(whole.left(), extent.center().y + galley.size().x / 2.0);
        ui.painter()
            .add(egui::epaint::TextShape::new(at, galley, colors.weak).with_angle(-std::f32::consts::FRAC_PI_2));
    }

    fn interact(&mut self, ui: &Ui, scene: &mut Scene<'_>, cells: &[Cell], rect_of: impl Fn(Cell) -> Rect) {
        let Part { grid, layout } = self.part;
        let (mut painted, mut held) = (Vec::new(), false);
        for &cell in cells {
            let response = self.cell(ui, scene.document, cell, rect_of(cell));
            held |= response.is_pointer_button_down_on() && ui.input(|input| input.pointer.primary_down());
            painted.extend(response.clicked().then_some(cell));
            let opens = response.secondary_clicked() || (response.double_clicked() && self.brush == Brush::Select);
            if let Some(&(rule, _)) = grid.entries(cell).first().filter(|_| opens) {
                scene.out.reveal(Place::Rule(rule, None));
            }
        }
        // A quick stroke skips cells between two frames, so the whole way is painted.
        if let Some((to, moved)) =
            ui.input(|input| Some((input.pointer.latest_pos()?, input.pointer.delta()))).filter(|_| held)
        {
            let from = if ui.input(|input| input.pointer.primary_pressed()) { to } else { to - moved };
            let steps = (from.distance(to) / 6.0) as usize + 1;
            let is_crossed = |cell: &Cell| {
                (0..=steps).any(|step| rect_of(*cell).contains(from.lerp(to, step as f32 / steps as f32)))
            };
            painted = cells.iter().copied().filter(is_crossed).collect();
        }
        if let Some(&cell) = painted.last() {
            self.cursor.place(self.index, cell);
        }
        let contents: Vec<_> = painted.into_iter().filter_map(|cell| Some((cell, self.brush.content()?))).collect();
        if let Some(edit) =
            (!contents.is_empty()).then(|| painting::assign(grid, scene.document.system(), layout, &contents)).flatten()
        {
            let step = if self.brush == Brush::Erase { "Erase rules" } else { "Paint rules" };
            scene.out.edit_during(Some(Gesture::Pointer), step, edit);
        }
    }

    /// The cursor's outline, and what has been typed with the rest of the name that it starts.
    fn paint_cursor(&mut self, ui: &Ui, system: &System, rect: Rect) {
        let (colors, cursor) = (colors(ui), &mut *self.cursor);
        if std::mem::take(&mut cursor.has_moved) {
            ui.scroll_to_rect(rect, None);
        }
        if !cursor.typed.is_empty() {
            let whole = cursor.completion(&system.outputs[self.part.layout.output]);
            let rest: String = whole.iter().flat_map(|name| name.chars().skip(cursor.typed.chars().count())).collect();
            let mut job = egui::text::LayoutJob::simple_singleline(cursor.typed.clone(), theme::SMALL, colors.strong);
            job.append(&rest, 0.0, egui::TextFormat::simple(theme::SMALL, colors.weak));
            let galley = layout::one_line(ui.painter(), job, rect.width() - 4.0);
            ui.painter().rect_filled(rect, 4, colors.control);
            ui.painter().galley(rect.center() - galley.size() / 2.0, galley, colors.strong);
        }
        let color = if cursor.fault.is_some() { colors.error } else { colors.strong };
        ui.painter().rect_stroke(rect, 4, (1.5, color), StrokeKind::Middle);
    }

    fn cell(&self, ui: &Ui, document: &Document, cell: Cell, rect: Rect) -> Response {
        let (colors, painter, system) = (colors(ui), ui.painter(), document.system());
        let Part { grid, layout } = self.part;
        let axes = [
            Some((layout.across, cell.0)),
            layout.down.map(|down| (down, cell.1)),
            self.split.map(|split| (split, self.index)),
        ];
        let place: Vec<&str> =
            axes.into_iter().flatten().map(|(input, set)| system.inputs[input].sets[set].name.as_str()).collect();
        let response = ui.interact(rect, ui.scope_id().with((self.index, cell)), Sense::CLICK | Sense::DRAG);
        let response = response.named(Role::Button, &format!("Cell {}", place.join(", ")));

        let tip = match (grid.entries(cell), grid.cover(cell)) {
            ([], Some(rule)) => {
                painter.rect_stroke(rect, 4, (1.0, colors.hover), StrokeKind::Inside);
                let words = format!("{}rule {}", if rect.width() > 56.0 { "by " } else { "" }, rule + 1);
                let color = rule_text::conclusion_color(&system.rules[rule], system, colors).gamma_multiply(0.8);
                layout::text_in(painter, rect, Align2::CENTER_CENTER, &words, theme::TINY, color);
                format!("No rule of its own, but rule {} covers it: {}", rule + 1, system.rules[rule].text())
            }
            ([], None) => {
                // How strongly a rule here would fire, so that a hole under the probe shows.
                let sets = layout.sets(cell).into_iter().enumerate();
                let degrees = sets.filter_map(|(input, set)| Some(document.degree(Side::Input.at(input).set(set?))));
                painter.rect_filled(rect, 4, colors.warning.gamma_multiply(0.2 * degrees.fold(1.0, f64::min) as f32));
                let corners =
                    [rect.left_top(), rect.right_top(), rect.right_bottom(), rect.left_bottom(), rect.left_top()];
                painter.extend(egui::Shape::dashed_line(
                    &corners,
                    (1.0, colors.warning.gamma_multiply(0.55)),
                    4.0,
                    4.0,
                ));
                if rect.width() > 38.0 {
                    painter.text(rect.center(), Align2::CENTER_CENTER, "empty", theme::TINY, colors.weak);
                }
                "No rule. Paint one, or type its set.".into()
            }
            (entries, _) => {
                self.paint_rule(ui, document, cell, rect);
                let rules = entries
                    .iter()
                    .take(6)
                    .map(|&(rule, _)| format!("Rule {}: {}\n", rule + 1, system.rules[rule].text()));
                rules.collect::<String>() + "Right-click to edit its text."
            }
        };
        if response.hovered() {
            painter.rect_stroke(rect, 4, (1.0, colors.weak), StrokeKind::Outside);
        }
        response.on_hover_text(tip)
    }

    /// What a cell concludes and, as far as there is room, its other conclusions and its strength.
    fn paint_rule(&self, ui: &Ui, document: &Document, cell: Cell, rect: Rect) {
        let (colors, painter, system) = (colors(ui), ui.painter(), document.system());
        let (grid, output) = (&self.part.grid, &system.outputs[self.part.layout.output]);
        let (entries, conflicts) = (grid.entries(cell), grid.conflicts(cell));
        let (rule, set) = (&system.rules[entries[0].0], &output.sets[entries[0].1]);
        let strength = entries.iter().map(|entry| document.probe.trace.strengths()[entry.0]).fold(0.0, f64::max);
        let (color, glow) = (colors.set(output, entries[0].1), strength as f32);
        let fill = colors.canvas.lerp_to_gamma(color, 0.24 + 0.35 * glow);
        painter.rect(rect, 4, fill, (2.0, color.gamma_multiply(glow.sqrt())), StrokeKind::Inside);

        let mut lines = vec![if conflicts {
            ("Conflict".into(), theme::SMALL, colors.error)
        } else {
            (caption(set), theme::SMALL, colors.strong)
        }];
        let others = rule.syntax().conclusions.iter().map(|it| &it.clause).filter(|it| !it.names(&output.name, None));
        lines.extend(
            others.clone().map(|it| (format!("{} {}", it.variable.text, it.set.text), theme::TINY, colors.text)),
        );
        let value = set.function.as_constant().filter(|_| constant_of(set).is_none());
        lines.extend(value.map(|value| (number::short(number::significant(value, 3)), theme::TINY, colors.text)));
        lines.extend(
            (strength > 0.0 && value.is_none()).then(|| (number::fixed(strength, 2), theme::SMALL_NUMBER, colors.text)),
        );
        lines.truncate(((rect.height() - 4.0) / 13.0).max(1.0) as usize);
        if lines.len() <= others.count() {
            // There are conclusions that found no room.
            painter.text(rect.right_top() + vec2(-3.0, 0.0), Align2::RIGHT_TOP, "+", theme::TINY, colors.strong);
        }
        let top = rect.center() - vec2(0.0, 6.5 * (lines.len() - 1) as f32);
        for (line, (text, font, color)) in lines.into_iter().enumerate() {
            layout::text(
                painter,
                top + vec2(0.0, 13.0 * line as f32),
                Align2::CENTER_CENTER,
                &text,
                font,
                color,
                rect.width() - 4.0,
            );
        }
        if conflicts {
            painter.rect_stroke(rect, 4, (2.0, colors.error), StrokeKind::Inside);
            Icon::Warning.paint(painter, rect.left_top() + vec2(10.0, 10.0), colors.error);
        }
    }
}

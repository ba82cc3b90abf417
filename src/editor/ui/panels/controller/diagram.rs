//! The diagram: the design's inputs, formulas, the fuzzy system, more formulas and the outputs, with live values.

use egui::{Align2, Color32, CursorIcon, Rect, Role, Sense, Shape, StrokeKind, Ui, pos2, vec2};
use fuzzyforge::internal::model::controller::{Controller, ControllerPart};
use fuzzyforge::internal::model::{Place, Severity, Side, name};

use crate::editor::authoring::controller::downstream;
use crate::editor::session::document::Document;
use crate::editor::ui::theme::{self, RADIUS, ROW, colors};
use crate::editor::ui::widgets::{Icon, Named, icon_toggle, layout};

const LINE: f32 = 15.0;
const PADDING: f32 = 4.0;
const ARROW: f32 = 16.0;
const MOST_WIDTH: f32 = 190.0;
/// In a tab that is less tall than this, the boxes have no captions and two lines.
const ROOMY_HEIGHT: f32 = 420.0;

/// What the user asked to see.
pub enum Pick {
    System,
    Controller,
}

/// The diagram's boxes, from left to right.
pub struct Diagram {
    stages: Vec<Stage>,
    /// How many lines each box has room for, below any caption.
    lines: usize,
    has_captions: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Kind {
    Inputs,
    Before,
    System,
    After,
    Outputs,
}

struct Stage {
    kind: Kind,
    caption: String,
    /// Each line's words, and the value at its end if it has one.
    lines: Vec<(String, Option<String>)>,
    /// The worst of the faults in what the box stands for.
    fault: Option<Severity>,
}

impl Diagram {
    /// The diagram of a document, in a tab of this height.
    pub fn of(document: &Document, controller: &Controller, room: f32) -> Self {
        let (design, inner) = (document.design(), document.inside_controller());
        let line = |own: &str| (own.to_owned(), Some(document.figure_of(own).unwrap_or("–".into())));
        let feeds = |own: &str| inner.find_on(Side::Input, own).is_some();
        let results = downstream(controller, inner.names(Side::Output));
        let kind_of = |signal: &str| {
            let follows = results.contains(&name::fold(signal)) || design.output_index(signal).is_some();
            if follows && !feeds(signal) { Kind::After } else { Kind::Before }
        };
        let signals = |kind: Kind| controller.signals.iter().filter(move |signal| kind_of(&signal.name) == kind);
        let mut before: Vec<_> = signals(Kind::Before).map(|signal| line(&signal.name)).collect();
        before.sort_by_key(|(signal, _)| !feeds(signal));
        // An output's value is in the last box, so this one says how it is worked out.
        let after = signals(Kind::After).map(|signal| match design.output_index(&signal.name) {
            Some(_) => (format!("{} = {}", signal.name, signal.value.text()), None),
            None => line(&signal.name),
        });

        let mut inside: Vec<_> =
            inner.names(Side::Output).filter(|it| design.output_index(it).is_none()).map(line).collect();
        if inside.is_empty() {
            let (rules, members) = (document.system().rules.len(), document.chain().members().len());
            inside.push((
                if document.is_system() { name::count(rules, "rule") } else { name::count(members, "system") },
                None,
            ));
        }

        let stage = |kind: Kind, caption: &str, lines: Vec<(String, Option<String>)>| {
            let owner = |place: &Place| match place {
                Place::Controller(ControllerPart::Signal(index)) => {
                    Some(kind_of(&controller.signals.get(*index)?.name))
                }
                Place::Controller(ControllerPart::Output(_)) => Some(Kind::Outputs),
                Place::Controller(_) => Some(Kind::Inputs),
                _ => None,
            };
            let faults = document.controller_faults().filter(|fault| owner(&fault.place) == Some(kind));
            Stage { kind, caption: caption.into(), lines, fault: faults.map(|fault| fault.severity).min() }
        };
        let mut stages = vec![
            stage(Kind::Inputs, "Inputs", design.input_names().map(line).collect()),
            stage(Kind::Before, "Formulas", before),
            stage(Kind::System, &document.name(), inside),
            stage(Kind::After, "Formulas", after.collect()),
            stage(Kind::Outputs, "Outputs", design.output_names().map(line).collect()),
        ];
        stages.retain(|stage| !(stage.lines.is_empty() && matches!(stage.kind, Kind::Before | Kind::After)));
        let has_captions = room >= ROOMY_HEIGHT;
        let longest = stages.iter().map(|stage| stage.lines.len()).max().unwrap_or(0);
        Self { stages, lines: if has_captions { longest.clamp(2, 4) } else { 2 }, has_captions }
    }

    pub fn height(&self) -> f32 {
        (self.lines + usize::from(self.has_captions)) as f32 * LINE + 2.0 * PADDING
    }

    /// Draws the diagram. `is_open` says whether the formulas are on show below it, rather than the system.
    pub fn show(&self, ui: &mut Ui, document: &Document, is_open: bool) -> Option<Pick> {
        let (_, whole) = ui.allocate_space(vec2(ui.available_width(), self.height()));
        let count = self.stages.len() as f32;
        let row = whole.with_max_x(whole.right() - ROW - 4.0);
        let width = ((row.width() - ARROW * (count - 1.0)) / count).min(MOST_WIDTH).floor();
        let gap = ((row.width() - width * count) / (count - 1.0)).min(3.0 * ARROW).floor();
        let (mut pick, mut rect) = (None, row.with_max_x(row.left() + width));
        for (index, stage) in self.stages.iter().enumerate() {
            if index > 0 {
                rect = rect.translate(vec2(width + gap, 0.0));
                arrow(ui, rect.left() - gap, rect.left(), rect.center().y);
            }
            let is_system = stage.kind == Kind::System;
            let (name, tip) = match stage.kind {
                Kind::System => {
                    ("Inside the controller", if document.is_system() { "sets and rules" } else { "systems" })
                }
                Kind::Inputs => ("The design's inputs", "inputs"),
                Kind::Before => ("Formulas before the system", "formulas and gains"),
                Kind::After => ("Formulas after the system", "formulas and gains"),
                Kind::Outputs => ("The design's outputs", "outputs"),
            };
            let response = ui.interact(rect, ui.scope_id().with(stage.kind), Sense::click()).named(Role::Button, name);
            self.paint(ui, stage, rect, response.hovered() || response.has_focus(), is_system != is_open);
            if response.on_hover_cursor(CursorIcon::PointingHand).on_hover_text(format!("Show the {tip}")).clicked() {
                pick = Some(if is_system { Pick::System } else { Pick::Controller });
            }
        }
        let button = Rect::from_center_size(rect.right_center() + vec2(4.0 + ROW / 2.0, 0.0), vec2(ROW, ROW));
        if icon_toggle(&mut layout::child(ui, button, "open"), Icon::Sliders, "Formulas and gains", is_open).clicked() {
            pick = Some(if is_open { Pick::System } else { Pick::Controller });
        }
        pick
    }

    /// Paints one box. Those that stand for what `is_on_show` below the diagram are lit.
    fn paint(&self, ui: &Ui, stage: &Stage, rect: Rect, is_pointed: bool, is_on_show: bool) {
        let (colors, painter, is_system) = (colors(ui), ui.painter(), stage.kind == Kind::System);
        let idle = if is_pointed { colors.accent } else { colors.edge };
        let outline = stage.fault.map_or(idle, |severity| colors.severity(severity));
        let radius = if matches!(stage.kind, Kind::Inputs | Kind::Outputs) { 2 * RADIUS } else { RADIUS };
        let fill = if is_on_show { colors.selected.lerp_to_gamma(colors.card, 0.45) } else { colors.card };
        painter.rect(rect, radius, fill, (1.0, outline), StrokeKind::Inside);

        // The system's box has its name even where the others have no room for a caption.
        let has_caption = self.has_captions || is_system;
        let room = self.lines - usize::from(has_caption && !self.has_captions);
        let shown = stage.lines.len().min(room);
        let mut line = rect.shrink2(vec2(8.0, PADDING));
        let unused = if self.has_captions { 0.0 } else { (room - shown) as f32 * LINE / 2.0 };
        line = line.with_max_y(line.top() + LINE).translate(vec2(0.0, unused));
        if let Some(severity) = stage.fault {
            painter.circle_filled(rect.right_top() + vec2(-3.0, 3.0), 7.0, colors.canvas);
            Icon::of(severity).paint(painter, rect.right_top() + vec2(-3.0, 3.0), colors.severity(severity));
        }
        let more = Some(stage.lines.len() - shown).filter(|&more| more > 0).map(|more| format!("+{more}"));
        if has_caption {
            let (font, color) = if is_system { (theme::SMALL, colors.strong) } else { (theme::TINY, colors.weak) };
            let count = more.as_deref().unwrap_or_default();
            let end = painter.text(line.right_center(), Align2::RIGHT_CENTER, count, theme::TINY, colors.weak).left();
            layout::text_in(painter, line.with_max_x(end), Align2::LEFT_CENTER, &stage.caption, font, color);
            line = line.translate(vec2(0.0, LINE));
        }
        for (index, (words, figure)) in stage.lines.iter().take(shown).enumerate() {
            let figure = figure.as_deref().unwrap_or_default();
            let half = line.with_min_x(line.center().x);
            let end = layout::text_in(painter, half, Align2::RIGHT_CENTER, figure, theme::SMALL_NUMBER, colors.strong);
            let words = match more.as_ref().filter(|_| !has_caption && index + 1 == shown) {
                Some(more) => &format!("{words} {more}"),
                None => words,
            };
            let room = line.with_max_x(end.left() - if figure.is_empty() { 0.0 } else { 4.0 });
            layout::text_in(painter, room, Align2::LEFT_CENTER, words, theme::SMALL, colors.text);
            line = line.translate(vec2(0.0, LINE));
        }
    }
}

fn arrow(ui: &Ui, from: f32, to: f32, y: f32) {
    let color: Color32 = colors(ui).weak;
    ui.painter().hline(from..=to - 4.0, y, (1.2, color));
    let head = vec![pos2(to - 6.5, y - 3.5), pos2(to - 0.5, y), pos2(to - 6.5, y + 3.5)];
    ui.painter().add(Shape::convex_polygon(head, color, egui::Stroke::NONE));
}

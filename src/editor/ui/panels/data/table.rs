//! The rows with their results. Only those in view are laid out.
//!
//! The rows' names stay at the left and their results at the right, while the columns between them scroll.

use egui::scroll_area::{ScrollBarVisibility, ScrollSource};
use egui::{Align2, FontId, Rect, Role, ScrollArea, Sense, Ui, pos2, vec2};

use super::cells::{self, Shown};
use crate::editor::session::document::{ResultColumn, Results, Sort};
use crate::editor::ui::theme::{self, colors};
use crate::editor::ui::widgets::{Icon, Named, layout};

const HEIGHT: f32 = 20.0;
const HEADER_HEIGHT: f32 = 38.0;
/// The height of each of the two lines of a heading.
const LINE_HEIGHT: f32 = 15.0;
/// The room under the rows for the panes' scroll bars.
const BAR_HEIGHT: f32 = 6.0;
const PADDING: f32 = 6.0;
/// The room in a heading for the arrow of the column that is sorted by.
const ARROW: f32 = 11.0;
const MAX_WIDTH: f32 = 150.0;
/// The most that a column grows to fill spare room.
const MAX_SPARE: f32 = 70.0;
/// The shares of the width that the names and the results may take, while the inputs need the rest.
const MAX_SHARES: [f32; 2] = [0.36, 0.5];

/// How the rows are listed.
pub struct Listing<'a> {
    pub in_words: bool,
    /// The output whose columns come before all other results.
    pub leading: Option<usize>,
    pub sort: Option<Sort>,
    /// The rows in their order, unless that is the table's own.
    pub order: Option<&'a [usize]>,
}

/// What was clicked.
pub enum Click {
    Row(usize),
    Heading(ResultColumn),
}

/// Lists the rows, marking those that are `probed`.
pub fn show(ui: &mut Ui, results: &Results, listing: &Listing<'_>, probed: &impl Fn(usize) -> bool) -> Option<Click> {
    let (room, groups) = (ui.available_rect_before_wrap(), cells::groups(results, listing.in_words, listing.leading));
    let mut widths =
        groups.each_ref().map(|group| Vec::from_iter(group.iter().map(|shown| width(ui, shown, listing.sort))));
    let panes = pane_widths(&mut widths, main_columns(&groups[2]), room.width());
    let body = room.with_min_y(room.top() + HEADER_HEIGHT).with_max_y(room.bottom() - BAR_HEIGHT);
    let (mut rows, mut click) = (Vec::new(), None);
    let list = &mut layout::child(ui, body, "rows");
    list.spacing_mut().item_spacing.y = 0.0;
    let area = ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0);
    area.show_rows(list, HEIGHT, results.data.rows(), |ui, shown| {
        for row in shown.map(|at| listing.order.map_or(at, |order| order[at])) {
            let (rect, response) = ui.allocate_exact_size(vec2(panes.iter().sum(), HEIGHT), Sense::click());
            layout::highlight(ui, rect, &response, probed(row));
            let name = results.naming_column.map_or(String::new(), |at| format!(", {}", results.others[at].cell(row)));
            if response.named(Role::Row, &format!("Line {}{name}", results.data.lines[row])).clicked() {
                click = Some(Click::Row(row));
            }
            rows.push((row, rect.center().y));
        }
    });
    let (mut left, rule) = (room.left(), colors(ui).outline());
    ui.painter().hline(left..=left + panes.iter().sum::<f32>(), body.top(), rule);
    for (index, (group, widths)) in groups.iter().zip(&widths).enumerate() {
        let pane = Rect::from_x_y_ranges(left..=left + panes[index], room.y_range());
        let is_cut = widths.iter().sum::<f32>() > pane.width() + 0.5;
        let bar = if is_cut { ScrollBarVisibility::AlwaysVisible } else { ScrollBarVisibility::AlwaysHidden };
        let source = ScrollSource { scroll_bar: true, mouse_wheel: true, ..ScrollSource::NONE };
        let area = ScrollArea::horizontal().scroll_source(source).scroll_bar_visibility(bar).min_scrolled_width(0.0);
        area.auto_shrink(false).show(&mut layout::child(ui, pane, index), |ui| {
            let (_, whole) = ui.allocate_space(vec2(widths.iter().sum(), pane.height()));
            let mut left = whole.left();
            for (at, (shown, width)) in group.iter().zip(widths).enumerate() {
                let strip = Rect::from_x_y_ranges(left..=left + width, pane.y_range());
                if heading(ui, shown, strip.with_max_y(body.top()), listing.sort) {
                    click = Some(Click::Heading(shown.column));
                }
                if let Some((text, count)) = &shown.title {
                    title(ui, text, strip.with_max_x(left + widths[at..][..*count].iter().sum::<f32>()));
                }
                if strip.intersects(pane) {
                    column(ui, results, shown, Rect::from_x_y_ranges(strip.x_range(), body.y_range()), &rows);
                }
                left += width;
            }
        });
        // A line shows where columns go out of sight.
        for edge in [pane.left(), pane.right()]
            .into_iter()
            .filter(|&edge| is_cut && edge > room.left() && edge < room.right() - 1.0)
        {
            ui.painter().vline(edge, room.y_range(), rule);
        }
        left = pane.right();
    }
    click
}

/// Draws a heading, and says whether it was clicked.
fn heading(ui: &mut Ui, shown: &Shown, rect: Rect, sort: Option<Sort>) -> bool {
    let (colors, sort) = (colors(ui), sort.filter(|sort| sort.column == shown.column));
    let response = ui.interact(rect, ui.make_persistent_id(format!("{:?}", shown.column)), Sense::click());
    layout::highlight(ui, rect.shrink2(vec2(0.0, 2.0)), &response, false);
    let is_result = matches!(shown.column, ResultColumn::Winner(_) | ResultColumn::Result(_));
    let color = if is_result || sort.is_some() { colors.strong } else { colors.weak };
    let (inner, anchor) = (rect.shrink2(vec2(PADDING, 0.0)), anchor(shown));
    let line = |text: &str, y: f32, room: f32| {
        layout::text(ui.painter(), pos2(anchor.pos_in_rect(&inner).x, y), anchor, text, theme::SMALL, color, room)
    };
    let ([upper, lower], y) = (&shown.heading, rect.bottom() - 3.0 - LINE_HEIGHT / 2.0);
    line(upper, y - LINE_HEIGHT, inner.width());
    let text = line(lower, y, inner.width() - if sort.is_some() { ARROW } else { 0.0 });
    if let Some(sort) = sort {
        let x = if shown.is_text { text.right() + ARROW / 2.0 + 1.0 } else { text.left() - ARROW / 2.0 - 1.0 };
        (if sort.is_descending { Icon::Down } else { Icon::Up }).paint(ui.painter(), pos2(x, y), color);
    }
    let name = format!("Sort by {}", shown.name);
    response.named(Role::Button, &name).on_hover_text(name).clicked()
}

/// Paints the title of some columns at the top of their `rect`, with a line that shows how far it reaches.
fn title(ui: &Ui, text: &str, rect: Rect) {
    let (colors, rect) = (colors(ui), rect.shrink2(vec2(PADDING, 0.0)).with_max_y(rect.top() + LINE_HEIGHT + 3.0));
    layout::text_in(ui.painter(), rect, Align2::CENTER_CENTER, text, theme::SMALL, colors.strong);
    ui.painter().hline(rect.x_range(), rect.bottom(), colors.outline());
}

/// Paints a column's cells in the `rows` that are in view, each of which comes with the height of its middle.
fn column(ui: &Ui, results: &Results, shown: &Shown, rect: Rect, rows: &[(usize, f32)]) {
    let (painter, inner, anchor) = (ui.painter().with_clip_rect(rect), rect.shrink2(vec2(PADDING, 0.0)), anchor(shown));
    for &(row, middle) in rows {
        let (text, color) = cells::cell(ui, results, shown.column, row);
        let job = egui::text::LayoutJob::simple_singleline(text, font(shown), color);
        let galley = layout::one_line(&painter, job, inner.width() + PADDING);
        let at = pos2(anchor.pos_in_rect(&inner).x, middle);
        painter.galley(anchor.anchor_size(at, galley.size()).min, galley, color);
    }
}

fn anchor(shown: &Shown) -> Align2 {
    if shown.is_text { Align2::LEFT_CENTER } else { Align2::RIGHT_CENTER }
}

fn font(shown: &Shown) -> FontId {
    if shown.is_text { theme::SMALL } else { theme::SMALL_NUMBER }
}

/// The width that a column's heading and cells need.
fn width(ui: &Ui, shown: &Shown, sort: Option<Sort>) -> f32 {
    let of = |text: &str, font: FontId| ui.painter().layout_no_wrap(text.into(), font, colors(ui).weak).size().x;
    let arrow = if sort.is_some_and(|sort| sort.column == shown.column) { ARROW } else { 0.0 };
    let [upper, lower] = shown.heading.each_ref().map(|line| of(line, theme::SMALL));
    (upper.max(lower + arrow).max(of(&shown.widest, font(shown))) + 2.0 * PADDING).min(MAX_WIDTH).ceil()
}

/// The width that all columns need.
pub fn natural_width(ui: &Ui, results: &Results, in_words: bool) -> f32 {
    cells::groups(results, in_words, None).iter().flatten().map(|shown| width(ui, shown, None)).sum()
}

/// How many of the results' first columns must stay in view: those of the first title, or else all.
fn main_columns(results: &[Shown]) -> usize {
    match results.first() {
        Some(Shown { title: Some((_, count)), .. }) => *count,
        Some(Shown { column: ResultColumn::Winner(_), .. }) => 1,
        _ => results.len(),
    }
}

/// The width of each group's pane. Spare room widens the columns, and a lack of it narrows the middle pane first.
/// The results' columns after the `main` ones take only the room that the inputs leave.
fn pane_widths(widths: &mut [Vec<f32>; 3], main: usize, room: f32) -> [f32; 3] {
    let sums = |widths: &[Vec<f32>; 3]| widths.each_ref().map(|group| group.iter().sum::<f32>());
    let [names, inputs, results] = sums(widths);
    let spare = room - names - inputs - results;
    if spare >= 0.0 {
        let each = (spare / (widths[1].len() + widths[2].len()) as f32).min(MAX_SPARE).floor();
        widths[1..].iter_mut().flatten().for_each(|width| *width += each);
        return sums(widths);
    }
    let kept = names.min(MAX_SHARES[0] * room);
    if let [_, name] = &mut widths[0][..] {
        *name = (*name - (names - kept)).max(0.0);
    }
    let needed: f32 = widths[2][..main].iter().sum();
    let most = needed.min(MAX_SHARES[1] * room).max(room - kept - inputs);
    let results = whole_columns(&widths[2], most).1;
    let middle = room - kept - results;
    // A number that is cut off at the pane's edge would read as another.
    let (count, filled) = whole_columns(&widths[1], middle);
    widths[1][..count].iter_mut().for_each(|width| *width += (middle - filled) / count as f32);
    [kept, middle, results]
}

/// How many of the first columns fit in some room, though never none, and how much of it they fill.
fn whole_columns(widths: &[f32], room: f32) -> (usize, f32) {
    let ends = widths.iter().scan(0.0, |end, width| {
        *end += width;
        Some(*end)
    });
    (1..).zip(ends).take_while(|&(count, end)| count == 1 || end <= room).last().unwrap_or_default()
}

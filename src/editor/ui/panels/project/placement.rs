//! Where the diagram's boxes and wires go.
//!
//! Systems stand in columns, each to the right of all that feed it. A wire that skips a column gets
//! a slot of its own there, so that no wire runs behind a box.

use std::collections::HashMap;

use egui::{Pos2, Rect, Vec2, pos2, vec2};
use fuzzyforge::internal::model::Side;
use fuzzyforge::internal::project::{Chain, Feed, Port};

pub const HEADER: f32 = 28.0;
pub const ROW: f32 = 20.0;
const PADDING: f32 = 5.0;
/// A box with no variables holds a message instead, which takes this many rows.
const EMPTY_ROWS: usize = 4;
const SLOT: f32 = 4.0;
const ROW_GAP: f32 = 14.0;
/// The least and the greatest width of a box. Boxes shrink to fit the room.
const WIDTH: (f32, f32) = (132.0, 196.0);
const GAP: (f32, f32) = (58.0, 104.0);

/// The places of a chain's parts.
pub struct Placement {
    /// The size of the whole diagram.
    pub size: Vec2,
    /// For each member, its box.
    pub boxes: Vec<Rect>,
    /// For each member, its column and how many inputs it has.
    members: Vec<(usize, usize)>,
    /// Where an output's wires cross a column.
    slots: HashMap<(Port, usize), Rect>,
}

/// What a column holds.
#[derive(Clone, Copy)]
enum Item {
    Box(usize),
    Slot(Port),
}

impl Placement {
    pub fn of(chain: &Chain, room: Vec2) -> Self {
        let levels = levels(chain);
        let mut columns = vec![Vec::new(); levels.iter().max().map_or(0, |last| last + 1)];
        levels.iter().enumerate().for_each(|(member, &level)| columns[level].push(Item::Box(member)));
        let mut slots = HashMap::new();
        for (from, to) in chain.links() {
            for (column, items) in columns.iter_mut().enumerate().take(levels[to.member]).skip(levels[from.member] + 1)
            {
                items.extend(slots.insert((from, column), Rect::ZERO).is_none().then_some(Item::Slot(from)));
            }
        }

        let total = |width: f32, gap: f32| columns.len() as f32 * (width + gap) - gap + 4.0 * PADDING;
        let share = egui::remap_clamp(room.x, total(WIDTH.0, GAP.0)..=total(WIDTH.1, GAP.1), 0.0..=1.0);
        // What has to scroll anyway might as well be roomy.
        let share = if room.x < total(WIDTH.0, GAP.0) { 0.8 } else { share };
        let [width, gap] = [WIDTH, GAP].map(|(least, most)| egui::lerp(least..=most, share).floor());
        let members = levels.iter().zip(chain.members()).map(|(&level, it)| (level, it.system.inputs.len())).collect();
        let mut placement = Self { size: Vec2::ZERO, boxes: vec![Rect::ZERO; levels.len()], members, slots };
        for (column, items) in columns.into_iter().enumerate() {
            placement.stack(chain, column, items, column as f32 * (width + gap), width);
        }
        let all = placement.boxes.iter().chain(placement.slots.values());
        let whole = all.copied().reduce(Rect::union).unwrap_or(Rect::ZERO).expand(2.0 * PADDING);
        placement.translate(-whole.min.to_vec2());
        Self { size: whole.size(), ..placement }
    }

    /// Puts a column's items one above another, each as near as may be to where its wires come from.
    fn stack(&mut self, chain: &Chain, column: usize, items: Vec<Item>, left: f32, width: f32) {
        let source_y = |from: Port| {
            self.slots.get(&(from, column.wrapping_sub(1))).map_or(self.port(Side::Output, from).y, |it| it.center().y)
        };
        let wanted = items.into_iter().map(|item| match item {
            Item::Slot(from) => (item, source_y(from) - SLOT / 2.0, SLOT),
            Item::Box(member) => {
                let tops = chain.inputs_of(member).filter_map(|to| match chain.feed(to) {
                    Feed::Output(from) => Some(source_y(from) - row_offset(to.index)),
                    Feed::Input(_) => None,
                });
                let (sum, count) = tops.fold((0.0, 0.0f32), |(sum, count), top| (sum + top, count + 1.0));
                let rows = Some(chain.members()[member].system.variables().count()).filter(|&rows| rows > 0);
                (item, sum / count.max(1.0), HEADER + 2.0 * PADDING + ROW * rows.unwrap_or(EMPTY_ROWS) as f32)
            }
        });
        let mut wanted: Vec<(Item, f32, f32)> = wanted.collect();
        if column > 0 {
            wanted.sort_by(|a, b| (a.1 + a.2 / 2.0).total_cmp(&(b.1 + b.2 / 2.0)));
        }
        let mut bottom = f32::NEG_INFINITY;
        let mut stacked = Vec::new();
        for &(_, top, height) in &wanted {
            stacked.push(Rect::from_min_size(pos2(left, top.max(bottom + ROW_GAP)), vec2(width, height)));
            bottom = stacked[stacked.len() - 1].bottom();
        }
        // Items were only ever pushed down. Lifting the column keeps it level with the last one.
        let last = self.boxes.iter().zip(&self.members).filter(|(_, (own, _))| own + 1 == column);
        let last = last.map(|(rect, _)| *rect).reduce(Rect::union);
        let own = stacked.iter().copied().reduce(Rect::union).unwrap_or(Rect::ZERO);
        let lift = last.map_or(0.0, |last| last.center().y - own.center().y).round();
        for ((item, ..), rect) in wanted.into_iter().zip(stacked) {
            let rect = rect.translate(vec2(0.0, lift + rect.top().round() - rect.top()));
            match item {
                Item::Box(member) => self.boxes[member] = rect,
                Item::Slot(from) => _ = self.slots.insert((from, column), rect),
            }
        }
    }

    pub fn translate(&mut self, by: Vec2) {
        self.boxes.iter_mut().chain(self.slots.values_mut()).for_each(|rect| *rect = rect.translate(by));
    }

    /// The row of a member's input or output. Inputs come first.
    pub fn row(&self, side: Side, port: Port) -> Rect {
        let (whole, first) =
            (self.boxes[port.member], if side == Side::Input { 0 } else { self.members[port.member].1 });
        Rect::from_center_size(whole.center_top() + vec2(0.0, row_offset(first + port.index)), vec2(whole.width(), ROW))
    }

    /// Where a wire meets an input or an output.
    pub fn port(&self, side: Side, port: Port) -> Pos2 {
        let row = self.row(side, port);
        if side == Side::Input { row.left_center() } else { row.right_center() }
    }

    /// The points that a wire passes: its output, both ends of each slot, and its input.
    pub fn route(&self, from: Port, to: Port) -> Vec<Pos2> {
        let slots =
            (self.members[from.member].0 + 1..self.members[to.member].0).map(|column| self.slots[&(from, column)]);
        let between = slots.flat_map(|slot| [slot.left_center(), slot.right_center()]);
        [self.port(Side::Output, from)].into_iter().chain(between).chain([self.port(Side::Input, to)]).collect()
    }
}

/// The distance from a box's top to the middle of one of its rows.
fn row_offset(row: usize) -> f32 {
    HEADER + PADDING + ROW * (row as f32 + 0.5)
}

/// For each member, the length of the longest path of wires that leads to it.
fn levels(chain: &Chain) -> Vec<usize> {
    let mut levels = vec![0; chain.members().len()];
    for &member in chain.order() {
        for input in chain.inputs_of(member) {
            if let Feed::Output(from) = chain.feed(input) {
                levels[member] = levels[member].max(levels[from.member] + 1);
            }
        }
    }
    levels
}

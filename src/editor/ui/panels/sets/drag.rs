//! What the pointer and the arrow keys do on the plot.

use egui::{CursorIcon, EventFilter, Key, PointerButton, Pos2, Rect, Response, Role, Sense, Ui, Vec2};
use fuzzyforge::internal::model::{
    Bound, Edit, Function, Place, Range, SetId, Shape, Side, Variable, VariableId, number,
};

use super::snap::Snap;
use crate::editor::authoring::handles;
use crate::editor::authoring::handles::Handle;
use crate::editor::session::document::Gesture;
use crate::editor::ui::panels::Scene;
use crate::editor::ui::widgets::{Axes, Named, layout};

/// How much of the screen a handle answers to.
const GRIP: Vec2 = Vec2::splat(18.0);

/// How far from its stem a singleton can be grabbed.
const STEM_REACH: f32 = 10.0;

/// A drag in progress. It always works from where it began, so that it can be taken back.
pub struct Drag {
    grip: Grip,
    /// The variable whose plot the drag is on.
    pub variable: VariableId,
    /// The axis as the drag found it. If it changed, the shape would run from the pointer.
    pub view: Range,
    origin: Pos2,
    /// Whether the pointer has moved enough to mean it.
    moved: bool,
    pub guide: Option<f64>,
}

enum Grip {
    Handle(SetId, Function, Handle),
    Body(SetId, Function),
    Probe,
}

/// The plot's input for one frame.
pub struct Input<'a, 's> {
    pub scene: &'a mut Scene<'s>,
    pub drag: &'a mut Option<Drag>,
    pub axes: Axes,
    pub variable: &'a Variable,
    pub selected: SetId,
    /// Whether `selected` is the set that is being worked on. Otherwise it only says whose plot this is.
    pub has_handles: bool,
}

/// What to draw as lit.
#[derive(Default)]
pub struct Hover {
    pub set: Option<usize>,
    pub handle: Option<Handle>,
}

impl Input<'_, '_> {
    pub fn handle(&mut self, ui: &Ui, background: &Response) -> Hover {
        let set = self.background(ui, background);
        let handle = self.has_handles.then(|| self.handles(ui)).flatten();
        if !ui.input(|input| input.pointer.primary_down()) || ui.input(|input| input.key_pressed(Key::Escape)) {
            *self.drag = None;
        }
        if let Some(pointer) = ui.input(|input| input.pointer.latest_pos()) {
            self.follow(pointer, ui.input(|input| input.modifiers.alt || input.modifiers.command));
        }
        Hover { set, handle }
    }

    fn function(&self) -> &Function {
        &self.variable.sets[self.selected.index].function
    }

    fn range(&self) -> Range {
        self.variable.range.or_drawable()
    }

    fn begin(&mut self, ui: &Ui, grip: Grip) {
        let origin = ui.input(|input| input.pointer.press_origin());
        *self.drag = origin.map(|origin| Drag {
            grip,
            variable: self.selected.variable,
            view: self.axes.x,
            origin,
            moved: false,
            guide: None,
        });
    }

    /// Handles the pointer and the keys on the plot, away from the handles. Returns the set under the pointer.
    fn background(&mut self, ui: &Ui, response: &Response) -> Option<usize> {
        let id = self.selected.variable;
        let pointer =
            ui.input(|input| input.pointer.press_origin()).filter(|_| response.drag_started()).or(response.hover_pos());
        let probe_x =
            (id.side == Side::Input).then(|| self.axes.screen_x(self.scene.document.probe.trace.inputs()[id.index]));
        let on_probe = pointer.zip(probe_x).is_some_and(|(at, x)| (at.x - x).abs() < 5.0);
        let under = pointer.filter(|_| !on_probe).and_then(|at| self.set_at(at));
        if self.drag.is_none() && (on_probe || under.is_some()) {
            ui.set_cursor_icon(if on_probe { CursorIcon::ResizeHorizontal } else { CursorIcon::Grab });
        }

        let (clicked, dragged) =
            (response.clicked() || response.secondary_clicked(), response.drag_started_by(PointerButton::Primary));
        // In a slow frame the pointer can have left a handle before its press is seen.
        if let Some(handle) = pointer.filter(|_| dragged && self.has_handles).and_then(|at| self.handle_at(at)) {
            self.begin(ui, Grip::Handle(self.selected, self.function().clone(), handle));
            return None;
        }
        if clicked || dragged {
            response.request_focus();
            let selected = if self.has_handles { self.scene.document.selection.sets() } else { &[] };
            let adds = ui.input(|input| input.modifiers.shift || input.modifiers.command) && response.clicked();
            if let Some(index) = under {
                let keeps = adds || (response.secondary_clicked() && selected.contains(&index));
                self.scene
                    .out
                    .select_several(Place::Set(id.set(index)), if keeps { selected.to_vec() } else { Vec::new() });
            } else if !self.has_handles {
                self.scene.out.select(Place::Variable(id));
            }
        }
        match (under, pointer) {
            (_, Some(at)) if response.double_clicked() && self.has_handles => self.add_point(at),
            (Some(index), _) if dragged => {
                self.begin(ui, Grip::Body(id.set(index), self.variable.sets[index].function.clone()))
            }
            (None, _) if dragged && probe_x.is_some() => self.begin(ui, Grip::Probe),
            (None, Some(at)) if response.clicked() && probe_x.is_some() => self.move_probe(at),
            _ => {}
        }
        let unclaimed = self.scene.has_keyboard && ui.memory(|memory| memory.focused().is_none());
        if let Some([by, _]) =
            (self.has_handles && (unclaimed || response.has_focus())).then(|| self.nudge(ui, response)).flatten()
        {
            self.reshape(Gesture::Key, "Move", self.selected, self.function().shifted(by));
        }
        under.filter(|_| self.drag.is_none())
    }

    /// The selected set if the pointer is in it, or else the one whose outline is nearest above.
    fn set_at(&self, at: Pos2) -> Option<usize> {
        let [x, y] = self.axes.value(at);
        let (near, slack) = (self.axes.per_point() * 4.0, 4.0 / f64::from(self.axes.rect.height()));
        // A singleton has no inside, so the nearest one answers to the room around its stem and head.
        let stems =
            self.variable.sets.iter().enumerate().filter_map(|(index, set)| Some((index, set.function.as_constant()?)));
        let stems = stems.map(|(index, value)| (index, (self.axes.screen_x(value) - at.x).abs()));
        let nearest = stems
            .filter(|stem| stem.1 <= STEM_REACH && self.axes.rect.expand(STEM_REACH).contains(at))
            .min_by(|a, b| a.1.total_cmp(&b.1));
        if let Some((index, _)) = nearest {
            return Some(index);
        }
        let heights =
            self.variable.sets.iter().enumerate().filter(|(_, set)| set.function.is_drawable()).map(|(index, set)| {
                let around = set.function.knots(Range::new(x - near, x + near));
                (index, around.into_iter().map(|x| set.function.degree(x)).fold(0.0, f64::max))
            });
        let hit = heights.filter(|&(_, height)| height > slack && y >= 0.0 && y <= height + slack);
        let rank = |&(index, height): &(usize, f64)| {
            if self.has_handles && index == self.selected.index { -1.0 } else { height }
        };
        hit.min_by(|a, b| rank(a).total_cmp(&rank(b))).map(|(index, _)| index)
    }

    /// The nearest handle within reach, since those of a narrow band overlap.
    fn handle_at(&self, at: Pos2) -> Option<Handle> {
        let handles = handles::band_handles(self.function(), self.variable.range.middle()).into_iter().rev();
        let placed = handles.map(|handle| (handle, self.axes.screen(handle.x, handle.y)));
        let near = placed.filter(|&(_, centre)| Rect::from_center_size(centre, GRIP).contains(at));
        near.min_by(|a, b| a.1.distance(at).total_cmp(&b.1.distance(at))).map(|(handle, _)| handle)
    }

    /// Lets the user move the selected set's handles, and returns the one that is hovered, dragged or focused.
    fn handles(&mut self, ui: &Ui) -> Option<Handle> {
        let (function, mut lit) = (self.function().clone(), None);
        let set = &self.variable.sets[self.selected.index].name;
        let nearest = ui.input(|input| input.pointer.latest_pos()).and_then(|at| self.handle_at(at));
        for handle in handles::band_handles(&function, self.variable.range.middle()) {
            let at = self.axes.screen(handle.x, handle.y);
            if !self.axes.rect.expand(10.0).contains(at) {
                continue;
            }
            let id = ui.scope_id().with((self.selected, handle.bound, handle.index));
            // Only the nearest answers the pointer, wherever it lies in the order.
            let reach = if nearest.is_some_and(|nearest| nearest != handle) { Vec2::ZERO } else { GRIP };
            let response = ui.interact(Rect::from_center_size(at, reach), id, Sense::drag());
            let response = response.named(Role::Button, &format!("{} handle of {set}", handle_name(&function, handle)));
            if response.hovered() || response.dragged() || (response.has_focus() && lit.is_none()) {
                lit = Some(handle);
            }
            let response = response.on_hover_cursor(match (handle.slides, handle.lifts) {
                (true, false) => CursorIcon::ResizeHorizontal,
                (false, _) => CursorIcon::ResizeVertical,
                (true, true) => CursorIcon::Move,
            });
            if response.drag_started_by(PointerButton::Primary) {
                let pressed = ui.input(|input| input.pointer.press_origin()).and_then(|at| self.handle_at(at));
                self.begin(ui, Grip::Handle(self.selected, function.clone(), pressed.unwrap_or(handle)));
            }
            if response.dragged() || response.drag_stopped() {
                response.request_focus();
            }
            if response.contains_pointer()
                && handle.bound == Bound::Upper
                && ui.input(|input| input.pointer.button_double_clicked(PointerButton::Primary))
            {
                self.change_points("Remove a point of", |points| {
                    if points.len() > 2 {
                        points.remove(handle.index);
                    }
                });
            }
            if let Some([dx, dy]) = response.has_focus().then(|| self.nudge(ui, &response)).flatten() {
                let to = [number::tidy(handle.x + dx), handle.y + dy];
                self.reshape(
                    Gesture::Key,
                    "Reshape",
                    self.selected,
                    handles::band_dragged(&function, handle, to, self.axes.per_point(), self.range()),
                );
            }
        }
        lit
    }

    /// How far the arrow keys ask to move, if at all.
    fn nudge(&self, ui: &Ui, response: &Response) -> Option<[f64; 2]> {
        let filter = EventFilter { horizontal_arrows: true, vertical_arrows: true, ..EventFilter::default() };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(response.id, filter));
        let net = |more, less| ui.input(|input| input.num_presses(more) as f64 - input.num_presses(less) as f64);
        let [across, up] = [net(Key::ArrowRight, Key::ArrowLeft), net(Key::ArrowUp, Key::ArrowDown)];
        if [across, up] == [0.0; 2] {
            return None;
        }
        ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
        let size = if ui.input(|input| input.modifiers.shift) { 10.0 } else { 1.0 };
        Some([across * size * number::round_step(self.axes.x.span() / 400.0), up * size * 0.01])
    }

    fn follow(&mut self, pointer: Pos2, free: bool) {
        let Some(mut drag) = self.drag.take_if(|drag| drag.variable == self.selected.variable) else { return };
        if !drag.moved && pointer.distance(drag.origin) > 2.0 {
            drag.moved = true;
            // Of handles on one spot the last lies on top, but a pull to the left means the first.
            if let Grip::Handle(_, start, held) = &mut drag.grip
                && pointer.x < drag.origin.x
            {
                let twin = handles::band_handles(start, held.x)
                    .into_iter()
                    .find(|it| (it.bound, it.x, it.y) == (held.bound, held.x, held.y));
                *held = twin.unwrap_or(*held);
            }
        }
        let ([x0, y0], [x1, y1]) = (self.axes.value(drag.origin), self.axes.value(pointer));
        match &drag.grip {
            _ if !drag.moved => {}
            Grip::Probe => self.move_probe(pointer),
            Grip::Handle(id, start, handle) => {
                let x =
                    Snap::new(&self.axes, self.variable, id.index).point(self.axes.x.clamp(handle.x + x1 - x0), free);
                let y = number::round_to(handle.y + y1 - y0, if free { 0.001 } else { 0.05 });
                drag.guide = x.guide.filter(|_| handle.slides);
                self.reshape(
                    Gesture::Pointer,
                    "Reshape",
                    *id,
                    handles::band_dragged(start, *handle, [x.value, y], self.axes.per_point(), self.range()),
                );
            }
            Grip::Body(id, start) => {
                let by = Snap::new(&self.axes, self.variable, id.index).shift(
                    &start.positions(),
                    self.axes.x.clamp(x1) - x0,
                    free,
                );
                drag.guide = by.guide;
                self.reshape(Gesture::Pointer, "Move", *id, start.shifted(by.value));
            }
        }
        *self.drag = Some(drag);
    }

    fn move_probe(&mut self, pointer: Pos2) {
        let (input, x) = (self.selected.variable.index, self.axes.pointed_x(pointer));
        let x = if self.variable.clamp { self.variable.range.clamp(x) } else { x };
        if self.scene.document.probe.shown()[input] != x {
            self.scene.out.probe(input, x);
        }
    }

    fn add_point(&mut self, at: Pos2) {
        let point = [self.axes.pointed_x(at), number::round_to(self.axes.value(at)[1].clamp(0.0, 1.0), 0.01)];
        self.change_points("Add a point to", |points| {
            points.insert(points.partition_point(|other| other[0] <= point[0]), point)
        });
    }

    fn change_points(&mut self, verb: &str, change: impl FnOnce(&mut Vec<[f64; 2]>)) {
        if let Shape::Points(points) = &self.function().shape {
            let mut points = points.to_vec();
            change(&mut points);
            self.reshape(
                Gesture::Key,
                verb,
                self.selected,
                Function { shape: Shape::Points(points.into()), ..self.function().clone() },
            );
        }
    }

    fn reshape(&mut self, gesture: Gesture, verb: &str, id: SetId, function: Function) {
        if let Some(set) = self.variable.sets.get(id.index).filter(|set| set.function != function) {
            // A move can bring a crossing from outside the range into it.
            let function = function.with_lower_fitted(self.range());
            self.scene.out.edit_during(Some(gesture), format!("{verb} {}", set.name), Edit::Reshape(id, function));
        }
    }
}

/// "Left foot", "Point 3" or "Lower peak".
pub fn handle_name(function: &Function, handle: Handle) -> String {
    let key = function.bound(handle.bound).curve().map(|curve| curve.kind.spec().params[handle.index].key);
    let name = key.map_or(format!("Point {}", handle.index + 1), layout::words);
    if handle.bound == Bound::Lower { format!("Lower {}", name.to_lowercase()) } else { name }
}

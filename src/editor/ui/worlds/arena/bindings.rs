//! The table that shows and changes how a design is wired to the arena.

use egui::{Align2, Button, RichText, Role, ScrollArea, Sense, Ui, WidgetText, vec2};
use fuzzyforge::internal::model::{Choice, InputKind, Range, Variable, name, number};
use fuzzyforge::internal::sim::worlds::arena::bindings::bind;
use fuzzyforge::internal::sim::worlds::arena::{Behaviour, Bindings, Feed, Params, Signal, Skill, Weapon, Wiring};

use crate::editor::session::document::{DocumentId, Gesture, Revision, ScenarioEdit};
use crate::editor::ui::theme::{self, ROW, colors};
use crate::editor::ui::widgets::{Change, Named, Number, dropdown, layout, one_of};
use crate::editor::ui::worlds::WorldScene;

const WIDTH: f32 = 560.0;
const NAME: f32 = 110.0;
const PICKER: f32 = 150.0;
const UNBOUND: &str = "Unbound";

#[derive(Default)]
pub struct Table {
    /// The wiring of the design that the preview has, which is kept since making one takes a look at every name.
    wiring: Option<Wiring>,
    /// The document whose bindings were last on show.
    shown_for: Option<DocumentId>,
}

impl Table {
    /// The button that opens the table. It opens by itself for a design that comes with something unbound.
    pub fn button(&mut self, ui: &mut Ui, scene: &mut WorldScene<'_>) {
        let setup = &scene.preview.setup;
        let (design, own) = (setup.controllers[0].design(), Bindings::of(setup.constants.world()));
        self.wiring.take_if(|wiring| !wiring.design.is(design) || wiring.bindings != *own);
        let wiring = self.wiring.get_or_insert_with(|| Wiring::of(setup));
        let unbound = wiring.unbound().iter().map(Vec::len).sum::<usize>();
        let caption = match unbound {
            0 => RichText::new("Bindings"),
            _ => RichText::new(format!("Bindings: {unbound} unbound")).color(colors(ui).warning),
        };
        let button = ui.add(Button::new(caption).frame_when_inactive(unbound > 0));
        let is_new = self.shown_for.replace(scene.document.id) != Some(scene.document.id);
        if is_new && unbound > 0 && scene.preview.running {
            layout::open_flyout(&button);
        }
        layout::flyout(&button, WIDTH, |ui| form(ui, wiring, scene));
    }
}

fn form(ui: &mut Ui, wiring: &Wiring, scene: &mut WorldScene<'_>) {
    let constants = &scene.scenario(Revision::Present).constants;
    let (mut new, mut gesture) = (wiring.bindings.clone(), None);
    layout::heading(ui, "Bindings", |ui| {
        let button = ui.add_enabled(new != Bindings::default(), Button::new("Reset all"));
        if button
            .on_hover_text("Forget every choice made here, and bind by names alone")
            .on_disabled_hover_text("All are bound by their names")
            .clicked()
        {
            new = Bindings::default();
        }
    });
    let height = (0.5 * ui.content_rect().height() - 70.0).max(160.0);
    ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
        gesture = inputs(ui, wiring, &Params::of(constants), &mut new);
        weapons(ui, wiring, &mut new);
        actions(ui, wiring, &mut new);
        outputs(ui, wiring, &mut new);
    });
    if new != wiring.bindings {
        scene.edit("Change a binding", ScenarioEdit::Constants(new.into_constants(constants)), gesture);
    }
}

/// A drop-down's caption, which warns if nothing is chosen.
fn shown(ui: &Ui, caption: Option<&str>) -> WidgetText {
    caption.map_or_else(|| RichText::new(UNBOUND).color(colors(ui).warning).into(), Into::into)
}

/// An item for each choice, with its help. Returns the one that is picked.
fn items<C: Choice>(ui: &mut Ui, current: Option<C>) -> Option<C> {
    let item = |each: C| {
        Button::selectable(current == Some(each), each.caption()).shortcut_text(RichText::new(each.help()).small())
    };
    C::ALL.iter().copied().fold(None, |picked, each| ui.add(item(each)).clicked().then_some(each).or(picked))
}

fn remark(ui: &mut Ui, words: &str) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::hover());
    layout::text_in(ui.painter(), rect, Align2::LEFT_CENTER, words, theme::SMALL, colors(ui).weak);
    if !words.is_empty() {
        response.named(Role::Label, words).on_hover_text(words);
    }
}

fn inputs(ui: &mut Ui, wiring: &Wiring, params: &Params, new: &mut Bindings) -> Option<Gesture> {
    let mut gesture = None;
    layout::menu_heading(ui, "Each input is given");
    for (input, feed) in wiring.design.interface().inputs.iter().zip(&wiring.feeds) {
        if let Some(change) =
            layout::wide_row(ui, input.title(), NAME, |ui| feed_fields(ui, input, feed.as_ref(), params))
        {
            bind(&mut new.inputs, &input.name, change.value);
            gesture = change.gesture;
        }
    }
    gesture
}

fn feed_fields(ui: &mut Ui, input: &Variable, feed: Option<&Feed>, params: &Params) -> Option<Change<Feed>> {
    const CONSTANT: &str = "A constant";
    let (signal, mut picked) = (feed.and_then(Feed::signal), None);
    let caption = shown(ui, feed.map(|_| signal.map_or(CONSTANT, Signal::caption)));
    dropdown(ui, &format!("Signal for {}", input.name), caption, Some(PICKER), |ui| {
        picked = items(ui, signal).map(Feed::Signal);
        if ui.selectable_label(feed.is_some() && signal.is_none(), CONSTANT).clicked() {
            picked = Some(Feed::Number(input.default));
        }
    });
    let name = format!("Constant for {}", input.name);
    match feed {
        None => remark(ui, &format!("Stays at {}", input.with_unit(input.default))),
        Some(&Feed::Number(value)) if input.is_discrete() => {
            let (current, caption) =
                (input.nearest_value(value) as usize, |at: usize| input.sets.get(at).map_or("", |it| it.title()));
            picked = picked
                .or(one_of(ui, &name, current, 0..input.sets.len(), 110.0, caption).map(|at| Feed::Number(at as f64)));
        }
        Some(&Feed::Number(value)) => {
            let scale = Some(input.range).filter(|&range| range != Range::UNBOUNDED).unwrap_or(Range::UNIT);
            if let Some(change) = Number::new(&name, value, scale).width(70.0).show(ui) {
                return Some(change.map(Feed::Number));
            }
        }
        Some(_) if signal == Some(Signal::Weapon) && input.kind == InputKind::Category => {
            remark(ui, "The agents take its values in turn")
        }
        Some(&Feed::Signal(signal) | &Feed::Reversed(signal)) => {
            let mut is_reversed = matches!(feed, Some(Feed::Reversed(_)));
            let toggle = ui.checkbox(&mut is_reversed, RichText::new("Reverse").small());
            if toggle
                .accessible_name(format!("Reverse {}", input.name))
                .on_hover_text("More of the signal is less of the input")
                .changed()
            {
                picked = Some(if is_reversed { Feed::Reversed(signal) } else { Feed::Signal(signal) });
            }
            remark(ui, &scaling(input, signal, is_reversed, params));
        }
    }
    picked.map(|value| Change { value, gesture: None })
}

/// How a signal's ends come out in an input, such as "0 to 30 m as 0 to 800 px".
fn scaling(input: &Variable, signal: Signal, is_reversed: bool, params: &Params) -> String {
    let (top, unit) = signal.top(input, params);
    if input.is_discrete() || input.range == Range::UNBOUNDED {
        return String::new();
    }
    let (from, to) = if is_reversed { (input.range.max, input.range.min) } else { (input.range.min, input.range.max) };
    let span = |from: f64, to: f64, unit: &str| {
        format!("{} to {} {}", number::short(from), number::short(to), name::excerpt(unit))
    };
    format!("{} as {}", span(0.0, top, unit).trim_end(), span(from, to, &input.unit))
}

fn weapons(ui: &mut Ui, wiring: &Wiring, new: &mut Bindings) {
    let Some(input) = wiring.armoury() else { return };
    layout::menu_heading(ui, &format!("Each value of {} is a", name::excerpt(input.title())));
    for (value, &weapon) in input.sets.iter().zip(&wiring.weapons) {
        layout::wide_row(ui, value.title(), NAME, |ui| {
            let caption = shown(ui, weapon.map(Weapon::caption));
            dropdown(ui, &format!("Weapon for {}", value.name), caption, Some(PICKER), |ui| {
                items(ui, weapon).into_iter().for_each(|picked| bind(&mut new.weapons, &value.name, picked));
            });
            remark(ui, weapon.unwrap_or_default().help());
        });
    }
}

fn actions(ui: &mut Ui, wiring: &Wiring, new: &mut Bindings) {
    let (decisions, Some((at, decision))) = (wiring.design.decisions(), wiring.decision.zip(wiring.decision())) else {
        return;
    };
    layout::menu_heading(ui, "Each action is carried out as");
    if decisions.len() > 1 {
        let picker =
            |ui: &mut Ui| one_of(ui, "Decision to act on", at, 0..decisions.len(), PICKER, |it| &*decisions[it].name);
        let picked = layout::wide_row(ui, "Decision", NAME, picker);
        new.decision = picked.map(|at| decisions[at].name.clone()).or(new.decision.take());
    }
    for (action, &behaviour) in decision.contenders.iter().zip(&wiring.behaviours) {
        layout::wide_row(ui, &action.label, NAME, |ui| {
            let caption = shown(ui, behaviour.map(Behaviour::caption));
            dropdown(ui, &format!("Behaviour for {}", action.name), caption, Some(PICKER), |ui| {
                items(ui, behaviour).into_iter().for_each(|picked| bind(&mut new.actions, &action.name, picked));
            });
            remark(ui, behaviour.unwrap_or(Behaviour::Idle).help());
        });
    }
}

fn outputs(ui: &mut Ui, wiring: &Wiring, new: &mut Bindings) {
    const NOTHING: &str = "Nothing";
    if !wiring.skills.is_empty() {
        layout::menu_heading(ui, "Each other output sets");
    }
    for &(at, skill) in &wiring.skills {
        let output = &wiring.design.interface().outputs[at];
        layout::wide_row(ui, output.title(), NAME, |ui| {
            dropdown(
                ui,
                &format!("Use of {}", output.name),
                skill.map_or(NOTHING, Skill::caption),
                Some(PICKER),
                |ui| {
                    let picked = items(ui, skill).map(Some);
                    let none = ui.selectable_label(skill.is_none(), NOTHING).clicked().then_some(None);
                    picked.or(none).into_iter().for_each(|picked| bind(&mut new.outputs, &output.name, picked));
                },
            );
            remark(ui, skill.map_or("", Skill::help));
        });
    }
}

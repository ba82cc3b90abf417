//! What will move: the gains with their bounds and locks, the sets, and the rules' weights.

use egui::{Checkbox, RichText, Ui};
use fuzzyforge::internal::model::signal::Parameter;
use fuzzyforge::internal::model::{Choice, Range, number};
use fuzzyforge::internal::sim::{Extent, Moving};

use super::freedom;
use crate::editor::session::tuning::ListedGain;
use crate::editor::ui::action::Action;
use crate::editor::ui::panels::Scene;
use crate::editor::ui::theme::ROW;
use crate::editor::ui::widgets::{Change, Icon, Number, enabled_unless, icon_toggle, layout, one_of};

/// The width of a bound's field.
const FIELD: f32 = 46.0;

/// Draws the three kinds of a design's numbers, and returns the user's new choice of those that move.
pub fn kinds(ui: &mut Ui, moving: Moving, gains: &[ListedGain], scene: &mut Scene<'_>) -> Option<Moving> {
    let mut new = moving;
    if !gains.is_empty() {
        layout::sides(ui, |ui| drop(ui.checkbox(&mut new.gains, "Gains")), |ui| bounds_heading(ui, moving.gains));
        if moving.gains {
            gain_rows(ui, gains, scene);
        }
    }
    new.sets = extent(ui, "Sets", moving.sets, &[Extent::All, Extent::Outputs, Extent::Marked]);
    if moving.sets != Extent::Nothing {
        freedom::sets(ui, scene, moving);
    }
    new.weights = extent(ui, "Rule weights", moving.weights, &[Extent::All, Extent::Marked]);
    if moving.weights != Extent::Nothing {
        freedom::weights(ui, scene, moving);
    }
    (new != moving).then_some(new)
}

/// Draws the gains of the baseline that has this name.
pub fn baseline(ui: &mut Ui, name: &str, gains: &[ListedGain], scene: &mut Scene<'_>) {
    let heading = |ui: &mut Ui| {
        let help = format!("The {name} is tuned to the same goal and limits, so that the comparison is fair");
        ui.label(format!("The {name}'s gains")).on_hover_text(help);
    };
    layout::sides(ui, heading, |ui| bounds_heading(ui, true));
    gain_rows(ui, gains, scene);
}

fn bounds_heading(ui: &mut Ui, is_shown: bool) {
    if is_shown {
        ui.add_space(ROW + 3.0);
        for caption in ["Most", "Least"] {
            ui.add_sized([FIELD, 14.0], egui::Label::new(RichText::new(caption).small().weak()));
        }
    }
}

/// A checkbox for a kind of number, with a choice among `extents` while it is on.
fn extent(ui: &mut Ui, caption: &str, current: Extent, extents: &[Extent]) -> Extent {
    let (mut is_on, mut picked) = (current != Extent::Nothing, None);
    let which = |ui: &mut Ui| {
        if current != Extent::Nothing {
            let name = format!("Which {} move", caption.to_lowercase());
            picked = one_of(ui, &name, current, extents.iter().copied(), 96.0, Extent::caption);
        }
    };
    layout::sides(ui, |ui| drop(ui.add(Checkbox::new(&mut is_on, caption))), which);
    match (is_on, current) {
        (false, _) => Extent::Nothing,
        (true, Extent::Nothing) => Extent::All,
        (true, _) => picked.unwrap_or(current),
    }
}

fn gain_rows(ui: &mut Ui, gains: &[ListedGain], scene: &mut Scene<'_>) {
    for (index, gain) in gains.iter().enumerate() {
        let Some((name, Change { value, gesture })) = ui.push_id((index, &gain.name), |ui| gain_row(ui, gain)).inner
        else {
            continue;
        };
        if let Some((document, change)) = gain.replaced(value, scene.session.workspace()) {
            scene.out.push(Action::Edit { document, name, change, gesture });
        }
    }
}

/// Draws one gain, and returns it with the name of the undo step if the user has changed it.
fn gain_row(ui: &mut Ui, gain: &ListedGain) -> Option<(String, Change<Parameter>)> {
    let (name, parameter, mut changed) = (&gain.name, gain.parameter, None);
    let (bounds, is_locked) = (parameter.bounds?, parameter.is_locked == Some(true));
    let label = |ui: &mut Ui| {
        let text = if is_locked { RichText::new(name).weak() } else { RichText::new(name) };
        let label = egui::Label::new(text.small()).truncate().show_tooltip_when_elided(false);
        ui.add(label).on_hover_text(format!("{name} is {}", number::short(parameter.value)));
    };
    layout::sides(ui, label, |ui| {
        let reason = (!gain.is_open()).then_some("Open its system to change it");
        let icon = if is_locked { Icon::Locked } else { Icon::Unlocked };
        if enabled_unless(ui, reason, |ui| icon_toggle(ui, icon, &format!("Lock {name}"), is_locked)).clicked() {
            let value = Parameter { is_locked: (!is_locked).then_some(true), ..parameter };
            let step = format!("{} {name}", if is_locked { "Unlock" } else { "Lock" });
            changed = Some((step, Change { value, gesture: None }));
        }
        if is_locked || reason.is_some() {
            ui.disable();
        }
        let mut field = |caption: &str, end: f64| {
            let size = if end == 0.0 { bounds.span() } else { end.abs() };
            Number::new(&format!("{caption} for {name}"), end, Range::new(0.0, 4.0 * size)).width(FIELD).show(ui)
        };
        let most = field("Most", bounds.max).map(|change| change.map(|max| Range::new(bounds.min, max)));
        let least = field("Least", bounds.min).map(|change| change.map(|min| Range::new(min, bounds.max)));
        if let Some(change) = most.or(least).filter(|change| change.value.is_sound()) {
            let within = |new: Range| Parameter { value: new.clamp(parameter.value), bounds: Some(new), ..parameter };
            changed = Some((format!("Change the bounds of {name}"), change.map(within)));
        }
    });
    changed
}

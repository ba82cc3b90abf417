//! The pages of the Help menu.

use egui::{Grid, RichText, ScrollArea, Ui};

use super::{buttons, title};
use crate::editor::ui::command::Command;
use crate::editor::ui::theme::colors;
use crate::editor::ui::widgets::layout;

#[derive(Clone, Copy)]
pub enum Help {
    Shortcuts,
    RuleLanguage,
    About,
}

const GESTURES: &[(&str, &str)] = &[
    ("Reshape a set", "Drag a handle"),
    ("Move a set", "Drag inside it"),
    ("Drag without snapping", "Hold Alt or Ctrl"),
    ("Cancel a drag", "Escape"),
    ("Nudge a set or handle", "← →, with Shift ×10"),
    ("Add or remove a point", "Double-click"),
    ("Move the probe", "Drag its line"),
    ("Zoom a plot", "Wheel"),
    ("Pan a plot", "Middle button"),
    ("Choose a rule", "↑ ↓"),
    ("Reorder rules", "Drag a row"),
    ("Complete a word", "Tab"),
    ("Select several", "Click with Ctrl or Shift"),
    ("Fold or unfold a group", "← →"),
    ("Move in the grid", "Arrows"),
    ("Fill a cell", "Type a set or number, Enter"),
    ("Paint or erase a cell", "Space, Delete"),
    ("Zoom the window", "Ctrl+Plus, Ctrl+Minus"),
];

const LANGUAGE: &[(&str, &str)] = &[
    ("IF Heat IS High THEN Fan IS Fast", "A rule is as strong as its condition is true."),
    (
        "IF Heat IS High AND Load IS NOT Low THEN …",
        "AND takes the weaker side, OR the stronger, and NOT is one minus the degree.",
    ),
    ("… THEN Fan IS Fast WITH 0.5", "A weight from 0 to 1 multiplies the strength."),
    ("… THEN Fan IS NOT Slow", "Concludes the complement of the set."),
    ("IF a IS x AND (b IS y OR c IS z) THEN …", "Mixing AND with OR needs brackets."),
    ("IF NOT (a IS x OR b IS y) THEN …", "NOT and the hedges also apply to a bracket."),
    ("IF Heat IS VERY High THEN …", "The hedges are VERY, SOMEWHAT, EXTREMELY, SELDOM and ANY."),
    ("… THEN Fan IS Fast AND Vent IS Open", "A rule may have several conclusions."),
    ("IF Fan IS Fast THEN Vent IS Open", "An output's set is as true as the rules above have made it."),
];

impl Help {
    pub fn show(self, ui: &mut Ui) {
        let height = (ui.content_rect().height() - 200.0).min(440.0);
        let page = ScrollArea::vertical().max_height(height).min_scrolled_height(height).auto_shrink([false, true]);
        ui.spacing_mut().interact_size.y = 16.0;
        match self {
            Self::Shortcuts => {
                title(ui, "Shortcuts");
                let keyed = Command::ALL.iter().filter(|command| !command.shortcuts().is_empty());
                let keys: Vec<_> = keyed.map(|command| (command.caption(), command.shortcut_text(ui.ctx()))).collect();
                page.show(ui, |ui| {
                    ui.columns_const(|[left, right]| {
                        table(left, "keys", keys.iter().map(|(caption, keys)| (*caption, keys.as_str())));
                        table(right, "gestures", GESTURES.iter().copied());
                    });
                });
            }
            Self::RuleLanguage => {
                title(ui, "Rule language");
                page.show(ui, |ui| {
                    for (example, meaning) in LANGUAGE {
                        ui.label(RichText::new(*example).monospace().color(colors(ui).strong));
                        ui.add_space(-4.0);
                        ui.weak(*meaning);
                    }
                });
                layout::hint(ui, "Keywords and names ignore letter case.");
            }
            Self::About => {
                title(ui, concat!("fuzzyforge ", env!("CARGO_PKG_VERSION")));
                ui.label(concat!(env!("CARGO_PKG_DESCRIPTION"), "."));
                ui.weak(concat!(
                    "Licensed under ",
                    env!("CARGO_PKG_LICENSE"),
                    ". Set in Inter, under the SIL Open Font License."
                ));
            }
        }
        buttons::close(ui, "Close");
    }
}

fn table<'a>(ui: &mut Ui, id: &str, rows: impl Iterator<Item = (&'a str, &'a str)>) {
    Grid::new(id).min_col_width(150.0).show(ui, |ui| {
        for (what, how) in rows {
            ui.label(what);
            ui.weak(how);
            ui.end_row();
        }
    });
}

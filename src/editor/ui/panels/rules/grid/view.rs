//! Which grids are on show, and the form that chooses them.

use egui::Ui;
use fuzzyforge::internal::analysis::grid::{Grid, Layout};
use fuzzyforge::internal::model::{Side, System, Variable};

use crate::editor::session::document::Document;
use crate::editor::ui::theme::{self, colors};
use crate::editor::ui::tracking::Tracker;
use crate::editor::ui::widgets::{dropdown, dropdown_width, layout};

/// An input with more sets than this is too many grids to show at once.
const MAX_GRIDS: usize = 12;

#[derive(Clone, PartialEq)]
pub struct View {
    /// What the grids share.
    pub layout: Layout,
    /// A third input, which has a small grid for each of its sets.
    pub split: Option<usize>,
}

/// What is chosen for an input that is on neither axis.
#[derive(Clone, Copy, PartialEq)]
enum Fixed {
    NotTested,
    EachSet,
    Set(usize),
}

fn can_split(system: &System, input: usize) -> bool {
    (2..=MAX_GRIDS).contains(&system.inputs[input].sets.len())
}

impl View {
    /// The view that shows most of an output's rules.
    pub fn best(document: &Document, output: usize) -> Option<Self> {
        let (system, rules) = (document.system(), document.engine().rules());
        let layout = Layout::best(system, rules, output)?;
        let is_spare = |input: &usize| *input != layout.across && layout.down.is_some_and(|down| down != *input);
        let spare = (0..system.inputs.len()).filter(is_spare).filter(|&input| can_split(system, input));
        let plain = Grid::of(system, rules, &layout);
        let shown = plain.all_cells().filter(|&cell| !plain.entries(cell).is_empty()).count();
        // How many rules would be in the grids of this input's sets.
        let gathered = |input: usize| {
            let agrees = |fixed: &Vec<Option<usize>>| {
                fixed[input].is_some()
                    && (0..fixed.len()).all(|other| other == input || fixed[other] == layout.fixed[other])
            };
            plain.elsewhere.iter().filter(|(_, slice)| agrees(&slice.fixed())).count()
                + if layout.fixed[input].is_some() { shown } else { 0 }
        };
        let is_blank = system.rules.is_empty() && system.inputs.len() == 3;
        let split = spare.max_by_key(|&input| gathered(input)).filter(|&input| is_blank || gathered(input) > shown);
        Some(Self { layout, split })
    }

    /// The view with its variables and sets found again after an edit, unless they no longer make a grid.
    pub fn tracked(&self, tracker: Tracker<'_>) -> Option<Self> {
        let (layout, input) = (&self.layout, |input| tracker.index(Side::Input, input));
        let mut fixed = vec![None; tracker.now.inputs.len()];
        for (old, set) in layout.fixed.iter().enumerate().filter_map(|(input, set)| Some((input, (*set)?))) {
            if let Some(moved) = input(old) {
                fixed[moved] = tracker.set(Side::Input.at(old).set(set));
            }
        }
        let output = tracker.index(Side::Output, layout.output)?;
        let layout = Layout { output, across: input(layout.across)?, down: layout.down.and_then(input), fixed };
        let split = self.split.and_then(input).filter(|&split| can_split(tracker.now, split));
        layout.fits(tracker.now).then_some(Self { layout, split })
    }

    /// The layout of each grid.
    pub fn layouts(&self, system: &System) -> Vec<Layout> {
        let Some(split) = self.split else { return vec![self.layout.clone()] };
        let of_set = |set| {
            let mut layout = self.layout.clone();
            layout.fixed[split] = Some(set);
            layout
        };
        (0..system.inputs[split].sets.len()).map(of_set).collect()
    }

    pub fn form(&mut self, ui: &mut Ui, document: &Document) {
        let (system, layout) = (document.system(), &mut self.layout);
        let names = |side| system.side(side).iter().map(Variable::title).enumerate();
        let output = pick(ui, "Output", layout.output, names(Side::Output));
        let across = pick(ui, "Columns", layout.across, names(Side::Input));
        let down = pick(
            ui,
            "Rows",
            layout.down,
            [(None, "None")].into_iter().chain(names(Side::Input).map(|(at, name)| (Some(at), name))),
        );
        // Choosing the other axis's input swaps the two.
        (layout.across, layout.down) = match down {
            Some(down) if down == across => (layout.down.unwrap_or(across), layout.down.map(|_| layout.across)),
            _ => (across, down),
        };
        for (index, input) in system.inputs.iter().enumerate() {
            let current = if self.split == Some(index) {
                Fixed::EachSet
            } else {
                layout.fixed[index].map_or(Fixed::NotTested, Fixed::Set)
            };
            let each = can_split(system, index).then_some((Fixed::EachSet, "A grid for each set"));
            let sets = input.sets.iter().enumerate().map(|(at, set)| (Fixed::Set(at), set.title()));
            let is_axis = index == layout.across || Some(index) == layout.down;
            let choices = [(Fixed::NotTested, "Not tested")].into_iter().chain(each).chain(sets);
            let chosen = if is_axis { Fixed::NotTested } else { pick(ui, input.title(), current, choices) };
            layout.fixed[index] = if let Fixed::Set(set) = chosen { Some(set) } else { None };
            self.split =
                if chosen == Fixed::EachSet { Some(index) } else { self.split.filter(|&split| split != index) };
        }
        if output != layout.output {
            *self = Self::best(document, output).unwrap_or(self.clone());
        }
    }
}

fn pick<'a, T: Copy + PartialEq>(
    ui: &mut Ui,
    caption: &str,
    current: T,
    choices: impl Iterator<Item = (T, &'a str)> + Clone,
) -> T {
    let mut picked = current;
    let needed = ui.painter().layout_no_wrap(caption.into(), theme::BODY, colors(ui).weak).size().x;
    let shown = choices.clone().find(|(each, _)| *each == current).map_or("", |(_, name)| name);
    let list = |ui: &mut Ui| {
        dropdown(ui, caption, shown, Some(ui.available_width()), |ui| {
            choices.for_each(|(each, name)| drop(ui.selectable_value(&mut picked, each, name)));
        });
    };
    // A long name has a line of its own.
    if needed.max(54.0) + 8.0 + dropdown_width(ui, shown) > ui.available_width() {
        layout::short_hint(ui, caption);
        list(ui);
    } else {
        layout::wide_row(ui, caption, (needed + 1.0).max(54.0), list);
    }
    picked
}

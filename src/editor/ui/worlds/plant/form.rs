//! The plant as a form, with each fault under the field that causes it.

use egui::{Button, Checkbox, Label, RichText, Ui, vec2};
use fuzzyforge::internal::model::signal::{Formula, Function, Named, Parameter, TIME};
use fuzzyforge::internal::model::{Choice, Range, limits, name, number};
use fuzzyforge::internal::project::Source;
use fuzzyforge::internal::sim::worlds::plant::Plant;
use fuzzyforge::internal::sim::worlds::plant::definition::{
    Picture, SECTION, Section, StateVariable, Track, TransferFunction, path,
};
use fuzzyforge::internal::sim::{Effect, Fault};

use super::fields;
use crate::editor::session::document::{Gesture, Revision, ScenarioEdit};
use crate::editor::session::preview::Runs;
use crate::editor::ui::action::Action;
use crate::editor::ui::theme::ROW;
use crate::editor::ui::widgets::formula::{self, Names};
use crate::editor::ui::widgets::layout::complain;
use crate::editor::ui::widgets::{Change, Icon, Number, dropdown, icon_button, layout, name_field, one_of};
use crate::editor::ui::worlds::WorldScene;

const NAME_WIDTH: f32 = 84.0;

/// What the fields draw on, and what the user has done in them.
struct Form<'a> {
    /// The plant as the frame found it. The fields change a copy.
    plant: &'a Plant,
    names: Names,
    /// The names of the systems' outputs, which formulas may read.
    outputs: Vec<String>,
    /// The parameters that are part of a controller, and that the tuner may move.
    gains: Vec<String>,
    faults: Vec<&'a Fault>,
    /// The name of the undo step, and its gesture.
    step: Option<(String, Option<Gesture>)>,
    renamed: Option<(String, String)>,
    new_parameter: Option<String>,
}

pub fn show(ui: &mut Ui, plant: &Plant, runs: &Runs, scene: &mut WorldScene<'_>) {
    let chains = scene.preview.setup.controllers.iter().map(|controller| controller.chain());
    let outputs: Vec<String> = chains.flat_map(|chain| chain.output_names()).map(str::to_owned).collect();
    let own = plant.names().map(|(_, name)| name).filter(|own| !outputs.iter().any(|output| name::same(output, own)));
    let names = Names {
        declared: own.map(str::to_owned).chain(outputs.iter().cloned()).collect(),
        built_in: &[TIME],
        functions: Function::ALL.iter().map(|it| (it.caption(), it.help())).collect(),
    };
    let of_baseline = runs.baseline.faults.iter().filter(|it| runs.edited.faults.iter().all(|own| own.path != it.path));
    let faults = runs.edited.faults.iter().chain(of_baseline).collect();
    let constants = scene.scenario(Revision::Present).constants.iter();
    let gains = constants.filter(|(it, _)| it.effect == Effect::Design).map(|(it, _)| it.key.clone()).collect();
    let mut form = Form { plant, names, outputs, gains, faults, step: None, renamed: None, new_parameter: None };

    let mut edited = plant.clone();
    ui.spacing_mut().item_spacing.x = 4.0;
    form.all(ui, &mut edited);
    if !scene.preview.is_own() {
        systems(ui, scene);
    }
    form.faults_at(ui, Fault::SYSTEMS);

    form.renamed.iter().for_each(|(old, new)| edited.rename(old, new));
    edited.parameters.extend(form.new_parameter.map(|name| Named::new(name, 1.0)));
    if let Some((name, gesture)) = form.step {
        scene.edit(name, ScenarioEdit::Constants(edited.into_constants()), gesture);
    }
}

impl Form<'_> {
    fn all(&mut self, ui: &mut Ui, plant: &mut Plant) {
        self.faults_at(ui, SECTION);
        let lag = TransferFunction {
            input: "0".into(),
            numerator: vec!["1".into()],
            denominator: vec!["1".into(); 2],
            delay: None,
        };
        self.list(
            ui,
            Section::TransferFunctions,
            &mut plant.transfer_functions,
            ("Response", lag),
            Self::transfer_function,
        );
        let state = StateVariable { start: None, rate: "0".into(), min: None, max: None };
        self.list(ui, Section::States, &mut plant.states, ("State", state), Self::state);
        self.list(ui, Section::Signals, &mut plant.signals, ("Signal", "0".into()), Self::plain);
        let lacking =
            self.outputs.iter().find(|output| plant.baseline.iter().all(|it| !name::same(&it.name, output))).cloned();
        self.list(
            ui,
            Section::Baseline,
            &mut plant.baseline,
            (lacking.as_deref().unwrap_or("Output"), "0".into()),
            Self::plain,
        );
        self.list(ui, Section::Parameters, &mut plant.parameters, ("Parameter", 1.0.into()), Self::parameter);
        layout::stable(ui, "track", |ui| self.track(ui, &mut plant.track));
        layout::stable(ui, "run", |ui| self.run(ui, plant));
    }

    /// Notes a change as the frame's undo step, and gives its value.
    fn take<T>(&mut self, label: &str, change: Option<Change<T>>) -> Option<T> {
        let Change { value, gesture } = change?;
        self.step = Some((format!("Change {label}"), gesture));
        Some(value)
    }

    fn faults_at(&mut self, ui: &mut Ui, path: &str) {
        self.faults.iter().filter(|fault| fault.path == path).take(2).for_each(|fault| complain(ui, &fault.message));
    }

    /// A section's heading and entries. `fields` draws the rest of an entry after its name.
    fn list<T>(
        &mut self,
        ui: &mut Ui,
        section: Section,
        entries: &mut Vec<Named<T>>,
        (stem, blank): (&str, T),
        fields: fn(&mut Self, &mut Ui, Section, &mut Named<T>),
    ) {
        let mut is_added = false;
        layout::stable(ui, section.key(), |ui| {
            layout::heading(ui, &layout::words(section.key()), |ui| {
                let has_room = self.plant.names().count() < limits::SIGNAL_NAMES;
                let add = ui
                    .add_enabled_ui(has_room, |ui| icon_button(ui, Icon::Add, &format!("Add a {}", section.caption())));
                is_added = add.inner.on_disabled_hover_text("The plant has as many names as it may").clicked();
            });
            self.faults_at(ui, &path(section.key()));
            let focus_id = ui.scope_id().with("focus");
            let focused = ui.data_mut(|data| data.remove_temp::<usize>(focus_id));
            if is_added {
                ui.data_mut(|data| data.insert_temp(focus_id, entries.len()));
            }
            let (mut removed, size) = (None, vec2(ui.available_width() - NAME_WIDTH - ROW - 8.0, ROW));
            for (index, entry) in entries.iter_mut().enumerate() {
                layout::stable(ui, &index.to_string(), |ui| {
                    ui.horizontal_top(|ui| {
                        self.name(ui, section, &entry.name, focused == Some(index));
                        ui.allocate_ui_with_layout(size, egui::Layout::top_down(egui::Align::Min), |ui| {
                            ui.set_width(size.x);
                            layout::stable(ui, "fields", |ui| fields(self, ui, section, entry));
                            self.faults_at(ui, &section.path(&entry.name));
                        });
                        if icon_button(ui, Icon::Close, &format!("Delete {}", entry.name)).clicked() {
                            removed = Some(index);
                        }
                    });
                });
            }
            if let Some(index) = removed {
                self.step = Some((format!("Delete {}", entries.remove(index).name), None));
            }
        });
        if is_added {
            let is_taken = |name: &str| {
                self.plant.name_fault(name).is_some() || (section != Section::Baseline && self.names.has(name))
            };
            entries.push(Named { name: name::unused(stem, is_taken), value: blank });
            self.step = Some((format!("Add a {}", section.caption()), None));
        }
    }

    fn name(&mut self, ui: &mut Ui, section: Section, current: &str, focus: bool) {
        ui.allocate_ui(vec2(NAME_WIDTH, ROW), |ui| {
            let fault = |wanted: &str| if name::same(wanted, current) { None } else { self.plant.name_fault(wanted) };
            if let Some(new) =
                name_field(ui, &format!("Name of the {} {current}", section.caption()), current, focus, fault)
            {
                self.step = Some((format!("Rename {current}"), None));
                self.renamed = Some((current.into(), new));
            }
        });
    }

    /// A formula that may be left empty.
    fn optional(&mut self, ui: &mut Ui, label: &str, hint: &str, width: f32, formula: &mut Option<Formula>) {
        let change = formula::field(ui, label, formula.as_ref().map_or("", Formula::text), hint, width, &self.names);
        if let Some(new) = self.take(label, change) {
            *formula = Some(Formula::new(new)).filter(|new| !new.text().is_empty());
        }
    }

    /// A formula after a word on what it is, if that needs saying.
    fn formula(&mut self, ui: &mut Ui, word: &str, label: &str, formula: &mut Formula) {
        ui.horizontal_top(|ui| {
            lead(ui, word);
            let change = formula::field(ui, label, formula.text(), "A formula", ui.available_width(), &self.names);
            self.take(label, change).into_iter().for_each(|new| *formula = Formula::new(new));
        });
    }

    /// Offers to make a parameter of the first name that is not known.
    fn offer_parameter<'a>(&mut self, ui: &mut Ui, formulas: impl IntoIterator<Item = &'a Formula>) {
        let unknown = formulas.into_iter().flat_map(Formula::names).find(|name| !self.names.has(name));
        if let Some(name) = unknown.filter(|_| self.plant.names().count() < limits::SIGNAL_NAMES)
            && ui
                .add(Button::new(RichText::new(format!("Add a parameter {}", name::excerpt(name))).small()).truncate())
                .clicked()
        {
            self.step = Some((format!("Add {name}"), None));
            self.new_parameter = Some(name.into());
        }
    }

    fn faults_in(&mut self, ui: &mut Ui, section: Section, name: &str, keys: &[&str]) {
        keys.iter().for_each(|key| self.faults_at(ui, &format!("{}.{key}", section.path(name))));
    }

    fn plain(&mut self, ui: &mut Ui, _: Section, Named { name, value }: &mut Named<Formula>) {
        self.formula(ui, "", &format!("the formula of {name}"), value);
        self.offer_parameter(ui, [&*value]);
    }

    fn state(&mut self, ui: &mut Ui, section: Section, Named { name, value: state }: &mut Named<StateVariable>) {
        self.formula(ui, "rate", &format!("the rate of {name}"), &mut state.rate);
        ui.horizontal_top(|ui| {
            lead(ui, "start");
            let width = (ui.available_width() - 8.0) / 3.0;
            for (what, hint, formula) in [
                ("start", "0", &mut state.start),
                ("least value", "Min", &mut state.min),
                ("greatest value", "Max", &mut state.max),
            ] {
                self.optional(ui, &format!("the {what} of {name}"), hint, width, formula);
            }
        });
        self.faults_in(ui, section, name, &["Rate", "Start", "Min", "Max"]);
        self.offer_parameter(ui, [&state.start, &state.min, &state.max].into_iter().flatten().chain([&state.rate]));
    }

    fn transfer_function(
        &mut self,
        ui: &mut Ui,
        section: Section,
        Named { name, value: block }: &mut Named<TransferFunction>,
    ) {
        let label = format!("the transfer function {name}");
        let typed = ui.horizontal_top(|ui| {
            lead(ui, "G(s)");
            fields::transfer_function(ui, &label, block, ui.available_width())
        });
        let unread = typed.inner.map(|change| self.take(&label, change).into_iter().for_each(|new| *block = new)).err();
        self.formula(ui, "input", &format!("the input of {name}"), &mut block.input);
        unread.iter().for_each(|why| complain(ui, &format!("G(s) is not in use yet: {why}")));
        self.faults_in(ui, section, name, &["Numerator", "Denominator", "Delay", "Input"]);
        self.offer_parameter(
            ui,
            block.numerator.iter().chain(&block.denominator).chain(&block.delay).chain([&block.input]),
        );
    }

    fn parameter(&mut self, ui: &mut Ui, _: Section, Named { name, value: parameter }: &mut Named<Parameter>) {
        let scale = Range::new(0.0, 4.0 * parameter.value.abs().max(1e-3));
        ui.horizontal(|ui| {
            let change = Number::new(&format!("Value of {name}"), parameter.value, scale).width(72.0).show(ui);
            self.take(name, change).into_iter().for_each(|value| parameter.set(value));
            let words = match parameter.bounds {
                Some(bounds) => format!("{bounds}{}", if self.is_gain(name) { "" } else { ", not tuned" }),
                None => "No slider".into(),
            };
            let button = Button::new(RichText::new(words).small().weak()).frame_when_inactive(false).truncate();
            let button = ui.add(button).accessible_name(format!("Slider of {name}"));
            layout::flyout(&button, 250.0, |ui| self.bounds(ui, name, parameter, scale));
        });
    }

    fn is_gain(&self, parameter: &str) -> bool {
        self.gains.iter().any(|gain| gain == parameter)
    }

    fn bounds(&mut self, ui: &mut Ui, name: &str, parameter: &mut Parameter, scale: Range) {
        let label = format!("the slider of {name}");
        if ui.checkbox(&mut parameter.bounds.is_some(), "It has a slider").changed() {
            let around = Range::spanning([0.2, 5.0].map(|factor| number::tidy(factor * parameter.value)));
            parameter.bounds = around.filter(|_| parameter.bounds.is_none()).map(Range::or_drawable);
            parameter.is_locked = None;
            self.take(&label, Some(Change { value: (), gesture: None }));
        }
        let Some(bounds) = &mut parameter.bounds else { return };
        for (caption, end) in [("Min", &mut bounds.min), ("Max", &mut bounds.max)] {
            let change = Number::new(caption, *end, scale).row(ui, caption);
            *end = self.take(&label, change).unwrap_or(*end);
        }
        if bounds.is_sound() {
            parameter.value = bounds.clamp(parameter.value);
        }
        let is_gain = self.is_gain(name);
        // A parameter that has been freed and is still no gain is one that the measures themselves read.
        let is_criterion = !is_gain && parameter.is_locked == Some(false) && bounds.is_sound();
        let checkbox = ui.add_enabled(!is_criterion, Checkbox::new(&mut { is_gain }, "The tuner may move it"));
        if checkbox.on_disabled_hover_text("The target, the tracked value or Stop reads it").changed() {
            parameter.is_locked = Some(is_gain);
            self.take(&label, Some(Change { value: (), gesture: None }));
        }
    }

    fn track(&mut self, ui: &mut Ui, track: &mut Option<Track>) {
        layout::heading(ui, "Track", |_| {});
        let given = |formula: &Formula| Some(formula.clone()).filter(|formula| !formula.text().is_empty());
        let mut parts =
            track.as_ref().map_or([None, None, None], |it| [given(&it.actual), given(&it.target), it.effort.clone()]);
        let before = parts.clone();
        let rows = [("Actual", "The controlled value"), ("Target", "What it should be"), ("Effort", "What that costs")];
        for ((key, hint), part) in rows.into_iter().zip(&mut parts) {
            self.row(ui, key, &format!("Track.{key}"), |form, ui| {
                form.optional(ui, &format!("the tracked {}", key.to_lowercase()), hint, ui.available_width(), part);
            });
        }
        if parts != before {
            let is_used = parts.iter().any(Option::is_some);
            let ([actual, target, effort], empty) = (parts, || Formula::new(""));
            let (unit, effort_unit) = track.take().map(|it| (it.unit, it.effort_unit)).unwrap_or_default();
            *track = is_used.then(|| Track {
                unit,
                effort_unit,
                actual: actual.unwrap_or_else(empty),
                target: target.unwrap_or_else(empty),
                effort,
            });
        }
    }

    fn run(&mut self, ui: &mut Ui, plant: &mut Plant) {
        layout::heading(ui, "Run", |_| {});
        for (key, seconds) in [("Step", &mut plant.step), ("Duration", &mut plant.duration)] {
            self.row(ui, key, key, |form, ui| {
                let change = Number::new(key, *seconds, Range::new(0.0, 4.0 * seconds.abs())).show(ui);
                *seconds = form.take(&format!("the {}", key.to_lowercase()), change).unwrap_or(*seconds);
                ui.add_sized([10.0, ROW], Label::new(RichText::new("s").weak()));
            });
        }
        self.row(ui, "Stop when", "Stop", |form, ui| {
            form.optional(ui, "the stop condition", "Never", ui.available_width(), &mut plant.stop)
        });
        self.row(ui, "Picture", "Picture", |form, ui| {
            let pictures = [None].into_iter().chain(Picture::ALL.iter().copied().map(Some));
            let picked = one_of(ui, "Picture", plant.picture, pictures, 120.0, |it| it.map_or("None", Choice::caption));
            let change = picked.map(|value| Change { value, gesture: None });
            plant.picture = form.take("the picture", change).unwrap_or(plant.picture);
        });
    }

    /// One of the plant's own keys, with its faults.
    fn row(&mut self, ui: &mut Ui, caption: &str, key: &str, field: impl FnOnce(&mut Self, &mut Ui)) {
        layout::stable(ui, key, |ui| layout::wide_row(ui, caption, NAME_WIDTH, |ui| field(self, ui)));
        self.faults_at(ui, &path(key));
    }
}

/// A word in front of a field.
fn lead(ui: &mut Ui, word: &str) {
    if !word.is_empty() {
        ui.add_sized([28.0, ROW], Label::new(RichText::new(word).small().weak()));
    }
}

/// The systems in the loop, each of which can be swapped for another that is open.
fn systems(ui: &mut Ui, scene: &mut WorldScene<'_>) {
    let present = &scene.scenario(Revision::Present).systems;
    let mut systems = present.clone();
    let others: Vec<&Source> =
        scene.workspace.listed().into_iter().map(|(it, _)| it.source()).filter(|it| !present.contains(it)).collect();
    let pick = |ui: &mut Ui, label: &str, shown: &str| {
        let mut picked = None;
        dropdown(ui, label, shown, Some(150.0), |ui| {
            picked = others.iter().filter(|other| ui.button(other.name()).clicked()).last().map(|&other| other.clone());
            if others.is_empty() {
                ui.weak("No other system is open");
            }
        });
        picked
    };
    layout::stable(ui, "systems", |ui| {
        layout::heading(ui, "Systems", |_| {});
        for (index, source) in present.iter().enumerate() {
            ui.horizontal(|ui| {
                pick(ui, &format!("System {}", index + 1), &source.name())
                    .into_iter()
                    .for_each(|new| systems[index] = new);
                if ui.button("Open").accessible_name(format!("Open {}", source.name())).clicked() {
                    scene.out.push(Action::Open(source.clone()));
                }
                if icon_button(ui, Icon::Close, &format!("Take {} out of the loop", source.name())).clicked() {
                    systems.remove(index);
                }
            });
        }
        systems.extend(pick(ui, "Add a system", "Add a system"));
    });
    if systems != *present {
        scene.edit("Change the systems", ScenarioEdit::Systems(systems), None);
    }
}

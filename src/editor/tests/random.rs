//! Long, seeded stretches of use.

use egui::{Event, Key, Modifiers, pos2, vec2};
use fuzzyforge::internal::model::shape::Form;
use fuzzyforge::internal::model::{Choice, Defuzzifier, Edit, Place, Range, Settings, Side, System, Variable};
use fuzzyforge::internal::sim::{WorldKind, stream};
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use super::Editor;
use crate::editor::authoring::handles;
use crate::editor::session::settings::Tab;
use crate::editor::ui::action::{Action, UiAction};
use crate::editor::ui::command::Command::{self, *};

const COMMANDS: &[Command] = &[
    AddInput,
    AddOutput,
    AddSet,
    AddSet,
    AddRule,
    AddRule,
    Duplicate,
    Delete,
    Delete,
    MoveUp,
    MoveDown,
    ToggleRule,
    Pin,
    Undo,
    Redo,
    ShowVariables,
    ShowSets,
    ShowSets,
    ShowRules,
    ShowGrid,
    ShowAnalysis,
];
const WORDS: &[&str] = &["Near", "hot", "7", "-3,5", "1e99", "0", " AND ", "(", "IS NOT ", "ö", " WITH 0.5"];

impl Editor {
    /// One thing that a user might do, by menu, field, pointer or keyboard.
    fn do_something(&mut self, random: &mut impl Rng) {
        let (document, system) = (self.document().id, self.system().clone());
        // A system that only grew would make the test slow.
        let is_large = system.sets().count() + system.rules.len() + system.pins.len() > 50;
        match random.random_range(0..200) {
            0..60 if is_large && !system.pins.is_empty() => self.act(Action::Edit {
                document,
                name: "Unpin".into(),
                change: Edit::RemovePin(0).into(),
                gesture: None,
            }),
            0..30 if is_large => self.act(UiAction::Command(Delete)),
            0..80 => self.act(UiAction::Command(*COMMANDS.choose(random).unwrap())),
            80..95 => {
                let sets = system.sets().map(|(id, ..)| Place::Set(id));
                let places: Vec<_> = sets.chain((0..system.rules.len()).map(|rule| Place::Rule(rule, None))).collect();
                if let Some(place) = places.choose(random) {
                    self.act(Action::Select(document, place.clone()));
                }
            }
            95..198 => {
                if let Some(edit) = random_edit(&system, random) {
                    self.act(Action::Edit { document, name: "Edit".into(), change: edit.into(), gesture: None });
                }
            }
            198 if self.app().session.settings.tab != Tab::Analysis => {
                let from = pos2(random.random_range(260.0..970.0), random.random_range(130.0..420.0));
                self.drag(from, vec2(random.random_range(-90.0..90.0), random.random_range(-30.0..30.0)));
            }
            _ => {
                self.press(Modifiers::NONE, Key::F2);
                self.harness.event(Event::Text((*WORDS.choose(random).unwrap()).into()));
                self.key(Key::Enter);
            }
        }
        if !self.app().dialogs.is_empty() {
            self.harness.step();
            self.harness.key_press(Key::Enter);
            self.harness.step();
            self.app_mut().dialogs.clear();
        }
    }
}

fn random_edit(system: &System, random: &mut impl Rng) -> Option<Edit> {
    let &(id, variable, set) = system.sets().collect::<Vec<_>>().choose(random)?;
    let range = variable.range.or_drawable();
    let to = [range.at(random.random_range(-0.2..1.2)), random.random()];
    Some(match random.random_range(0..8) {
        0..3 => {
            let handle = handles::handles(&set.function, range.middle()).choose(random)?.index;
            Edit::Reshape(id, handles::dragged(&set.function, handle, to, range.span() / 500.0))
        }
        3 => Edit::Reshape(id, set.function.converted(*Form::all().collect::<Vec<_>>().choose(random)?, range)),
        4 => Edit::RenameSet(id, variable.unused_set_name("Renamed")),
        5 => Edit::RenameVariable(id.variable, system.unused_name("Renamed")),
        6 => {
            let changed = Variable { range: Range::new(to[0], range.max), ..variable.clone() };
            Edit::All(vec![Edit::ReplaceVariable(id.variable, changed.into()), Edit::RescaleSets(id.variable, range)])
        }
        _ => Edit::SetSettings(Settings { defuzzifier: *Defuzzifier::ALL.choose(random)?, ..system.settings.clone() }),
    })
}

#[test]
fn thousands_of_random_edits_are_all_undone_and_redone() {
    let mut editor = Editor::new();
    let (original, mut random) = (editor.system().clone(), stream(8, 0));
    for turn in 0..4000 {
        editor.do_something(&mut random);
        if turn % 20 == 0 {
            editor.harness.step();
        }
    }
    editor.key(Key::Escape);
    let (edited, mut steps) = (editor.system().clone(), 0);
    assert_eq!(System::from_bytes(edited.to_json().as_bytes()).unwrap().to_json(), edited.to_json());

    while editor.document().undo_name().is_some() {
        editor.act(UiAction::Command(Undo));
        steps += 1;
    }
    editor.settle();
    assert!(steps >= 2000, "only {steps} edits were made");
    assert_eq!((editor.system(), editor.document().is_modified()), (&original, false));
    (0..steps).for_each(|_| editor.act(UiAction::Command(Redo)));
    assert_eq!(*editor.system(), edited);
}

#[test]
fn no_mix_of_selecting_grouping_pasting_and_filling_breaks_a_view_or_the_file() {
    const AUTHORING: &[Command] = &[
        Cut,
        Duplicate,
        Delete,
        MoveUp,
        MoveDown,
        ToggleRule,
        GroupRules,
        SelectAll,
        AddRule,
        AddOutput,
        AddDecision,
        UseSugeno,
        UseMamdani,
        FillDiagonally,
        MirrorGrid,
        Pin,
        Undo,
        ShowSets,
        ShowVariables,
        ShowRules,
        ShowGrid,
        ShowViewer,
        ShowCalculation,
        ShowAnalysis,
    ];
    const PASTED: &[&str] =
        &["Low\t2,5\n-\tHigh", "\t\n|", "[Flee]\nIF Health IS Low THEN Flee IS Low # why\n[]\nif", "{}"];
    const KEYS: &[Key] =
        &[Key::ArrowDown, Key::ArrowLeft, Key::ArrowRight, Key::End, Key::PageDown, Key::Enter, Key::Escape];
    let (mut editor, mut random) = (Editor::of_template("Game decision"), stream(13, 0));
    let original = editor.system().clone();
    for _ in 0..500 {
        let (document, system) = (editor.document().id, editor.system().clone());
        let mut several = |count: usize| (0..count).filter(|_| random.random_bool(0.3)).collect::<Vec<usize>>();
        let (rules, sets) = (several(system.rules.len()), several(3));
        let clip = editor.app().availability().subject.and_then(|subject| subject.copy(&system));
        match random.random_range(0..10) {
            0 => editor.act(Action::SelectSeveral(document, Place::Rule(random.random_range(0..9), None), rules)),
            1 => editor.act(Action::SelectSeveral(document, Place::Set(Side::Output.at(0).set(0)), sets)),
            2 if system.rules.len() + system.sets().count() < 80 => editor
                .act(UiAction::Paste(clip.map_or((*PASTED.choose(&mut random).unwrap()).into(), |it| it.to_text()))),
            3 => editor.harness.key_press(*KEYS.choose(&mut random).unwrap()),
            _ => editor.act(UiAction::Command(*AUTHORING.choose(&mut random).unwrap())),
        }
        editor.harness.step();
        editor.app_mut().dialogs.clear();
        assert_eq!(System::from_bytes(editor.system().to_json().as_bytes()).unwrap().rules, editor.system().rules);
    }
    while editor.document().undo_name().is_some() {
        editor.act(UiAction::Command(Undo));
    }
    assert_eq!(*editor.system(), original);
}

#[test]
fn with_nothing_moving_no_tab_asks_for_a_repaint() {
    let mut editor = Editor::new();
    let commands = [
        ShowOverview,
        ShowVariables,
        ShowSets,
        ShowRules,
        ShowGrid,
        ShowViewer,
        ShowCalculation,
        ShowAnalysis,
        ShowData,
        ShowTune,
        ShowDiagram,
    ];
    for action in commands.map(UiAction::Command).into_iter().chain(WorldKind::all().map(UiAction::ShowWorld)) {
        editor.act(action);
        editor.settle();
        let is_idle = |editor: &Editor| {
            editor.harness.output().viewport_output[&egui::ViewportId::ROOT].repaint_delay == std::time::Duration::MAX
        };
        editor.until(|editor| editor.document().is_analysed() && is_idle(editor));
    }
}

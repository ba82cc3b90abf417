//! Type-2 sets in the editor.

use egui::Vec2;
use egui_kittest::kittest::Queryable;

use super::Editor;

fn widened() -> Editor {
    let mut editor = Editor::new();
    editor.run("make it type-2");
    editor.click("Widen the sets");
    editor
}

#[test]
fn a_system_is_widened_and_taken_back_whole() {
    let (before, mut editor) = (Editor::new().system().clone(), widened());
    let interval = editor.document().interval(0).unwrap();
    assert!(
        !editor.document().engine().is_partial()
            && interval.lower < editor.result()
            && editor.result() < interval.upper
    );
    assert!(editor.harness.query_all_by_label_contains("Strength of rule").any(|it| format!("{it:?}").contains('–')));
    editor.run("make it type-1");
    assert_eq!(*editor.system(), before);
}

#[test]
fn no_drag_makes_the_curves_cross() {
    let mut editor = widened();
    let curves = |editor: &Editor| {
        let function = &editor.system().inputs[0].sets[0].function;
        [function, function.lower.as_ref().unwrap()].map(|curve| *curve.positions().last().unwrap())
    };
    let [upper, lower] = curves(&editor);
    editor.drag(editor.centre("Lower right foot handle of Locked"), Vec2::new(200.0, 0.0));
    assert!(curves(&editor)[0] == upper && (lower + 0.01..2.0 * upper).contains(&curves(&editor)[1]));
    editor.drag(editor.centre("Right foot handle of Locked"), Vec2::new(-12.0, 0.0));
    assert!(curves(&editor)[0] < upper && !editor.document().engine().is_partial());
}

#[test]
fn the_surface_shows_the_width_of_the_interval() {
    let mut editor = widened();
    editor.click("Analysis");
    editor.choose("Output to plot", "Width of FireAuthorization");
    editor.run("make it type-1");
    editor.click("Output to plot");
    assert!(!editor.shows("Width of"));
}

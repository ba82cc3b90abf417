//! Dragging a set's handles, with no window.

use fuzzyforge::internal::model::shape::Form;
use fuzzyforge::internal::model::{Function, Kind, Range, Shape};
use proptest::prelude::*;

use crate::editor::authoring::handles::{dragged, handles};
use crate::editor::tests::fixtures::seeded;

fn every_shape() -> Vec<Function> {
    let triangle = Function::from(Shape::new(Kind::Triangle, &[20.0, 40.0, 60.0]));
    Form::all().map(|form| triangle.converted(form, Range::new(0.0, 100.0))).filter(Function::has_curve).collect()
}

#[test]
fn a_dragged_handle_follows_the_pointer() {
    for shape in every_shape() {
        for handle in handles(&shape, 50.0).into_iter().filter(|handle| handle.slides) {
            let moved = dragged(&shape, handle.index, [handle.x + 1.0, handle.y], 0.01);
            assert!((handles(&moved, 50.0)[handle.index].x - handle.x - 1.0).abs() < 0.02, "{shape:?} {handle:?}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn no_drag_breaks_a_shape(drags in prop::collection::vec((0..4usize, -3..13i32, -1.0..2.0f64), 1..12)) {
        for mut shape in every_shape() {
            for &(index, x, y) in &drags {
                shape = dragged(&shape, index, [f64::from(x) * 10.0, y], 0.01).shifted(y);
                prop_assert_eq!(shape.fault(), None);
                prop_assert!((0.0..=1.0).contains(&shape.degree(f64::from(x) * 7.0)), "{:?}", shape);
            }
        }
    }
}

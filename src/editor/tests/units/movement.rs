//! The list of what a tuning moved.

use fuzzyforge::internal::model::{Kind, Shape};

use crate::editor::authoring::template::{Template, TemplateKind};
use crate::editor::session::tuning::movement::*;

#[test]
fn only_what_changed_is_listed_with_its_share_of_the_range() {
    let original = Template::new(TemplateKind::Rating).system();
    let mut tuned = original.clone();
    tuned.inputs[1].sets[1].function = Shape::new(Kind::Triangle, &[0.0, 4.0, 10.0]).into();
    tuned.rules.make_mut()[2] = original.rules[2].with_weight(0.75);
    let moved: Vec<_> =
        Movement::between(&original, &tuned).iter().map(|it| (it.what.clone(), it.share().unwrap())).collect();
    assert_eq!(moved, [("Food Fair: Peak".into(), -0.1), ("Rule 3: Weight".into(), -0.25)]);
}

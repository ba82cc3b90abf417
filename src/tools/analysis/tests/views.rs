//! The grid and the surface.

use super::system;
use crate::runtime::engine::Engine;
use crate::runtime::model::Range;
use crate::tools::analysis::grid::Layout;
use crate::tools::analysis::surface::{Quantity, Slice, Surface};
use crate::tools::progress::Progress;

#[test]
fn the_best_layout_shows_the_rules_and_a_stale_one_does_not_fit() {
    let system = system(3, &["IF B IS Low AND C IS High THEN Y IS Low"]);
    let best = Layout::best(&system, Engine::new(&system).rules(), 0).unwrap();
    assert!((best.across, best.down) == (1, Some(2)) && best.fits(&system));
    assert!(!Layout { across: 3, ..best.clone() }.fits(&system) && !Layout { across: 2, ..best }.fits(&system));
}

#[test]
fn a_surface_has_the_engines_values_and_marks_gaps() {
    let chain = crate::runtime::testing::chain(&system(2, &["IF A IS Low AND B IS High THEN Y IS Low"]));
    let range = Range::new(0.0, 10.0);
    let slice = Slice { quantity: Quantity::Output(0), across: (0, range), up: Some((1, range)), point: vec![0.0; 2] };
    let surface = Surface::of(&chain, &slice, 3, &Progress::default()).unwrap();
    assert_eq!(surface.fired, (0..9).map(|cell| cell == 6).collect::<Vec<_>>());
    assert_eq!(surface.values[2 * surface.columns], chain.trace(&[0.0, 10.0]).unwrap().outputs[0]);
}

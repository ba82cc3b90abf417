//! The grid and the surface.

use super::system;
use crate::analysis::grid::{Content, Grid, Layout};
use crate::analysis::surface::{Quantity, Slice, Surface};
use crate::engine::Engine;
use crate::model::{Range, System};
use crate::progress::Progress;

const BESIDE: [&str; 7] = [
    "IF A IS Low OR B IS Low THEN Y IS Low",
    "IF A IS Low AND B IS NOT Low THEN Y IS Low",
    "IF A IS Low THEN Y IS Low",
    "IF A IS Low AND B IS Low THEN Y IS VERY Low",
    "IF A IS Low AND B IS Low THEN Y IS Low AND Y IS Mid",
    "IF A IS Low AND B IS Lwo THEN Y IS Low",
    "IF A IS Low AND B IS Low THEN Y IS Low",
];

fn layout() -> Layout {
    Layout { output: 0, across: 0, down: Some(1), fixed: vec![None; 3] }
}

fn grid(system: &System) -> Grid {
    Grid::of(system, Engine::new(system).rules(), &layout())
}

#[test]
fn painting_and_filling_touch_only_the_rules_in_cells() {
    let others = [
        "IF A IS Low AND B IS Low AND C IS Low THEN Y IS Low",
        "if b is low and a is low then Y is low with 0.5",
        "IF A IS Low AND B IS Low THEN Y IS Mid",
    ];
    let mut system = system(3, &[&BESIDE[..], &others].concat());
    system.rules.make_mut()[6].enabled = false;
    let (untouchable, first) = (system.rules[..8].to_vec(), grid(&system));
    assert_eq!(first.beside, [0, 1, 2, 3, 4, 5, 6]);
    assert_eq!(first.elsewhere, [(7, vec![None, None, Some(0)])]);
    assert!(first.conflicts((0, 0)) && first.empty_count() == 4);
    assert_eq!([(2, 0), (0, 2), (1, 1)].map(|cell| first.cover(cell)), [Some(0), Some(0), None]);

    first
        .assign(&system, &layout(), &[(0, 0), (2, 1), (2, 1), (3, 0)].map(|cell| (cell, Content::Set(2))))
        .unwrap()
        .apply(&mut system);
    let painted: Vec<&str> = system.rules[8..].iter().map(|rule| rule.text()).collect();
    assert_eq!(
        painted,
        ["if b is low and a is low then Y is High with 0.5", "IF A IS High AND B IS Mid THEN Y IS High"]
    );

    grid(&system).fill(&system, &layout(), 1).unwrap().apply(&mut system);
    let full = grid(&system);
    assert_eq!((full.empty_count(), full.entries((0, 0)), system.rules.len()), (0, &[(8, 2)][..], 13));
    assert_eq!(full.fill(&system, &layout(), 0), None);

    let all: Vec<_> = (0..9).map(|cell| ((cell % 3, cell / 3), Content::Empty)).collect();
    full.assign(&system, &layout(), &all).unwrap().apply(&mut system);
    assert_eq!(system.rules[..], untouchable);
}

#[test]
fn the_best_layout_shows_the_rules_and_a_stale_one_does_not_fit() {
    let system = system(3, &["IF B IS Low AND C IS High THEN Y IS Low"]);
    let best = Layout::best(&system, Engine::new(&system).rules(), 0).unwrap();
    assert!((best.across, best.down) == (1, Some(2)) && best.fits(&system));
    assert!(!Layout { across: 3, ..best.clone() }.fits(&system) && !Layout { across: 2, ..best }.fits(&system));
}

#[test]
fn a_surface_has_the_engines_values_and_marks_gaps() {
    let chain = crate::testing::chain(&system(2, &["IF A IS Low AND B IS High THEN Y IS Low"]));
    let range = Range::new(0.0, 10.0);
    let slice = Slice { quantity: Quantity::Output(0), across: (0, range), up: Some((1, range)), point: vec![0.0; 2] };
    let surface = Surface::of(&chain, &slice, 3, &Progress::default()).unwrap();
    assert_eq!(surface.fired, (0..9).map(|cell| cell == 6).collect::<Vec<_>>());
    assert_eq!(surface.values[2 * surface.columns], chain.trace(&[0.0, 10.0]).unwrap().outputs[0]);
}

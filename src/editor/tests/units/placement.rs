//! Where the boxes of a project go.

use egui::{Pos2, Rect, vec2};

use crate::editor::tests::fixtures::{compile, project};
use crate::editor::ui::panels::project::placement::*;

#[test]
fn boxes_never_overlap_and_wires_run_left_to_right_clear_of_them() {
    let systems = ["Top: p q r a > z", "A: x > a p", "B: x y > b", "C: a b > q", "D: a > d", "E: d b > r", "F: y > f"];
    let chain = compile(&project(&systems, &[]));
    for room in [vec2(300.0, 200.0), vec2(2000.0, 900.0)] {
        let placement = Placement::of(&chain, room);
        for (index, rect) in placement.boxes.iter().enumerate() {
            assert!(Rect::from_min_size(Pos2::ZERO, placement.size).contains_rect(*rect));
            assert!(placement.boxes[..index].iter().all(|other| !other.intersects(*rect)));
        }
        for (from, to) in chain.links() {
            for pair in placement.route(from, to).windows(2) {
                let stretch = Rect::from_two_pos(pair[0], pair[1]).shrink2(vec2(1.0, 0.0));
                assert!(pair[0].x < pair[1].x && placement.boxes.iter().all(|rect| !rect.intersects(stretch)));
            }
        }
    }
}

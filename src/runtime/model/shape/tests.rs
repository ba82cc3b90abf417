use super::*;
use crate::runtime::model::Choice;

const RANGE: Range = Range::new(0.0, 100.0);

fn function(kind: Kind, params: &[f64]) -> Function {
    Shape::new(kind, params).into()
}

fn every_shape() -> Vec<Function> {
    let triangle = function(Kind::Triangle, &[20.0, 40.0, 60.0]);
    Form::all().map(|form| triangle.converted(form, RANGE)).filter(Function::has_curve).collect()
}

#[test]
fn a_vertical_side_belongs_to_the_top() {
    let spike = function(Kind::Triangle, &[2.0, 2.0, 2.0]);
    assert_eq!([1.9, 2.0, 2.1].map(|x| spike.degree(x)), [0.0, 1.0, 0.0]);
    let block = function(Kind::Trapezoid, &[0.0, 0.0, 4.0, 4.0]);
    assert_eq!([-0.1, 0.0, 4.0, 4.1].map(|x| block.degree(x)), [0.0, 1.0, 1.0, 0.0]);
    let step = Function::from(Shape::Points([[0.0, 0.25], [1.0, 0.25], [1.0, 1.0], [2.0, 0.5]].into()));
    assert_eq!([-5.0, 0.5, 1.0, 1.5, 9.0].map(|x| step.degree(x)), [0.25, 0.25, 1.0, 0.75, 0.5]);
}

#[test]
fn faults_name_the_parameter_and_the_fix() {
    for (kind, params, want) in [
        (Kind::Triangle, &[0.0, 5.0, 3.0][..], "Right is 3, and must be at least Peak (5)"),
        (Kind::Ramp, &[1.0, 1.0], "Shoulder is 1, and must differ from Foot"),
        (Kind::Gaussian, &[1.0, 0.0], "Sigma is 0, and must be above 0"),
        (Kind::Bell, &[1.0, -1.0, 2.0], "Width is -1, and must be above 0"),
        (Kind::JShape, &[1.0, 0.0], "Steepness is 0, and must be above 0"),
        (Kind::Singleton, &[1.0, -0.5], "Tolerance is -0.5, and must not be negative"),
        (Kind::Constant, &[1.5], "Level is 1.5, and must lie from 0 to 1"),
    ] {
        assert_eq!(function(kind, params).fault().as_deref(), Some(want));
    }
    assert!(function(Kind::Sigmoid, &[f64::NAN, 1.0]).fault().is_some());
}

#[test]
fn a_change_of_type_keeps_position_and_width() {
    for shape in every_shape() {
        assert_eq!(shape.fault(), None, "{shape:?}");
        let Some(outline) = shape.outline().filter(|outline| outline.width() > 0.0) else {
            let placeless = [Kind::Constant, Kind::StepUp, Kind::StepDown];
            assert!(placeless.contains(&shape.curve().unwrap().kind));
            continue;
        };
        assert!((outline.left() - 20.0).abs() < 0.02 && (outline.right() - 60.0).abs() < 0.02, "{shape:?}");
    }
}

#[test]
fn a_set_at_the_end_of_the_range_becomes_a_step_inside_it() {
    let step = function(Kind::Triangle, &[0.0, 0.0, 50.0]).converted(Form::Curve(Kind::StepDown), RANGE);
    assert_eq!([20.0, 30.0].map(|x| step.degree(x)), [1.0, 0.0]);
}

#[test]
fn inverses_undo_their_shapes() {
    for kind in Kind::ALL.iter().filter(|kind| kind.spec().inverse.is_some()) {
        let shape = Function::from(Shape::Curve(Curve::fitted(*kind, Outline::slope(10.0, 30.0))));
        for degree in [0.1, 0.5, 0.9] {
            assert!((shape.degree(shape.inverse(degree).unwrap()) - degree).abs() < 1e-12, "{kind:?}");
        }
    }
}

#[test]
fn rescaling_keeps_every_degree() {
    let wider = Range::new(-50.0, 350.0);
    for shape in every_shape() {
        let rescaled = shape.rescaled(RANGE, wider);
        for fraction in [0.0, 0.25, 0.33, 0.47, 0.9] {
            let change = shape.degree(RANGE.at(fraction)) - rescaled.degree(wider.at(fraction));
            assert!(change.abs() < 1e-9, "{shape:?}");
        }
    }
}

#[test]
fn a_gaussian_under_a_triangle_stays_a_gaussian_when_the_triangle_is_moved() {
    let triangle = |right: f64| Function::from(Shape::new(Kind::Triangle, &[0.0, 3.0, right]));
    let lower = Function { height: 0.6, ..Shape::new(Kind::Gaussian, &[3.0, 1.0]).into() };
    let range = Range::new(0.0, 10.0);
    let band = triangle(6.0).with_lower(Some(lower.clone()));
    assert_eq!(band.with_upper(&triangle(6.2), range).lower.as_deref(), Some(&lower));
    assert_eq!(band.with_upper(&triangle(4.5), range).large_excess(range), None);
}

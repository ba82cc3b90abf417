//! Curves whose numbers we do not allow, as legal shapes with the degrees that their home tool gives.

use super::draft::Dialect;
use crate::runtime::model::shape::{Curve, Role};
use crate::runtime::model::{Kind, Range, Shape};

pub const NOT_FINITE: &str = "a number is not finite";
const DISORDERED: &str = "has vertices out of order; it is given the curve that they make as they stand";
const EMPTY: &str = "is 0 everywhere, since its vertices are out of order or it has no width";
/// How many straight pieces follow a Pi-shape to about 1e-4.
const STEPS: u32 = 256;

/// A shape, and what was odd about it if its author should know.
type Fixed = (Shape, Option<&'static str>);

/// The set that nothing belongs to.
pub fn nothing() -> Shape {
    Shape::new(Kind::Constant, &[0.0])
}

/// A legal shape with the curve's degrees. `word` is the file's name for the curve.
pub fn legal(curve: Curve, dialect: Dialect, word: &str) -> Result<Fixed, &'static str> {
    let [a, b, c, d] = curve.params;
    let is_finite = curve.params.iter().all(|number| number.is_finite());
    let step = |kind, edge| (Shape::new(kind, &[edge]), Some("has no room for its slope, so it is a step"));
    // MATLAB puts the step of a backward S or Z halfway, and FuzzyLite at the first number.
    let edge = |a: f64, b: f64| if dialect == Dialect::Matlab { a.midpoint(b) } else { a };
    Ok(match curve.kind {
        // Where the first sigmoid is never the lower, the plain difference is the same in an older schema.
        Kind::FlooredSigmoidDifference if b == d && b * (c - a) >= 0.0 && is_finite => {
            (Shape::new(Kind::SigmoidDifference, &curve.params), None)
        }
        _ if curve.fault().is_none() => (Shape::Curve(curve), None),
        Kind::Triangle => trapezoid([a, b, b, c])?,
        Kind::Trapezoid => trapezoid([a, b, c, d])?,
        Kind::Rectangle if dialect == Dialect::PyFuzzyLite && a > b => trapezoid([b, b, a, a])?,
        Kind::Rectangle => trapezoid([a, a, b, b])?,
        _ if !is_finite => return Err(NOT_FINITE),
        Kind::Ramp if a == b && word.eq_ignore_ascii_case("linsmf") => step(Kind::StepUp, a),
        Kind::Ramp if a == b && word.eq_ignore_ascii_case("linzmf") => step(Kind::StepDown, a),
        Kind::Ramp | Kind::Arc | Kind::SemiEllipse if a == b => (nothing(), Some(EMPTY)),
        Kind::Cosine if b <= 0.0 => (nothing(), Some(EMPTY)),
        Kind::Concave if a == b => step(Kind::StepUp, a),
        Kind::SShape if a > b => step(Kind::StepUp, edge(a, b)),
        Kind::ZShape if a > b => step(Kind::StepDown, edge(a, b)),
        Kind::PiShape => {
            let flank = |a, b| if a > b { [edge(a, b); 2] } else { [a, b] };
            (pi_shape(Curve::new(Kind::PiShape, [flank(a, b), flank(c, d)].as_flattened())), Some(DISORDERED))
        }
        Kind::Gaussian | Kind::Bell | Kind::Spike if b == 0.0 => {
            (Shape::new(Kind::Singleton, &[a]), Some("has no width, so it is a singleton"))
        }
        // A width's sign makes no difference. Any other fault is left for the engine to report.
        _ => {
            let unsigned = |role, value: f64| if matches!(role, Role::Width { .. }) { value.abs() } else { value };
            (Shape::Curve(curve.mapped(unsigned)), None)
        }
    })
}

fn trapezoid(corners @ [a, b, c, d]: [f64; 4]) -> Result<Fixed, &'static str> {
    let slope = |foot: f64, shoulder: f64, step| match (foot.is_finite() && shoulder.is_finite(), foot == shoulder) {
        (false, _) => Err(NOT_FINITE),
        (true, true) => Ok((Shape::new(step, &[foot]), None)),
        (true, false) => Ok((Shape::new(Kind::Ramp, &[foot, shoulder]), None)),
    };
    // A foot at infinity makes a shoulder.
    match (a == f64::NEG_INFINITY, d == f64::INFINITY) {
        (true, true) => return Ok((Shape::new(Kind::Constant, &[1.0]), None)),
        (true, false) => return slope(d, c.min(d), Kind::StepDown),
        (false, true) => return slope(a, b.max(a), Kind::StepUp),
        _ if !corners.iter().all(|corner| corner.is_finite()) => return Err(NOT_FINITE),
        _ if corners.is_sorted() => return Ok((Shape::new(Kind::Trapezoid, &corners), None)),
        _ if a > d => return Ok((nothing(), Some(EMPTY))),
        _ => {}
    }
    let squared = [a, b.max(a), c.min(d), d];
    let shape = if squared.is_sorted() { Shape::new(Kind::Trapezoid, &squared) } else { cut_trapezoid(corners) };
    Ok((shape, Some(DISORDERED)))
}

/// A disordered trapezoid as points: between the feet, the rise up to `b`, the top up to `c`, then the fall.
fn cut_trapezoid([a, b, c, d]: [f64; 4]) -> Shape {
    let feet = Range::new(a, d);
    let (b_within, c_within) = (feet.clamp(b), feet.clamp(c.max(b)));
    let mut points = vec![[a, 0.0]];
    if a < b_within {
        points.push([b_within, (b_within - a) / (b - a)]);
    }
    if b_within < c_within {
        points.extend([[b_within, 1.0], [c_within, 1.0]]);
    }
    if c_within < d {
        points.push([c_within, (d - c_within) / (d - c)]);
    }
    points.push([d, 0.0]);
    points.dedup();
    points_or_nothing(points)
}

/// A Pi-shape, as a point list if its flanks overlap and so are multiplied.
fn pi_shape(curve: Curve) -> Shape {
    let feet = Range::new(curve.params[0], curve.params[3]);
    if curve.params.is_sorted() {
        return Shape::Curve(curve);
    } else if !feet.is_sound() {
        return nothing();
    }
    let inside = feet.steps(STEPS).map(|x| [x, curve.degree(x)]);
    let mut points: Vec<_> = [[feet.min, 0.0]].into_iter().chain(inside).chain([[feet.max, 0.0]]).collect();
    points.dedup();
    points_or_nothing(points)
}

/// A point list, or the empty set if arithmetic on the very largest numbers overflowed.
fn points_or_nothing(points: Vec<[f64; 2]>) -> Shape {
    if points.as_flattened().iter().all(|number| number.is_finite()) { Shape::Points(points.into()) } else { nothing() }
}

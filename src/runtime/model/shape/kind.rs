//! The catalogue of parametric shapes.
//!
//! Each shape is declared here once. Files, the parameter form, the drag handles and the tuner
//! all work from its [`Spec`], and from the [`Role`] of each parameter.

use std::f64::consts::TAU;

use super::outline::Outline;
use crate::runtime::model::{choices, math};

choices! {
    /// A family of curves with a few numeric parameters.
    #[non_exhaustive]
    Kind {
        Triangle: "Triangle", "Rises to a peak and falls again";
        Trapezoid: "Trapezoid", "Rises to a plateau and falls again";
        Ramp: "Ramp", "0 at the foot, 1 at the shoulder, level beyond both";
        Gaussian: "Gaussian", "exp(−(x − c)² / 2σ²)";
        Bell: "Bell", "1 / (1 + |(x − c) / w|^2s)";
        Sigmoid: "Sigmoid", "1 / (1 + exp(−s(x − c)))";
        JShape: "J-shape", "0 up to the threshold, then 1 − exp(−k(x − t)²)";
        Singleton: "Singleton", "1 within the tolerance of the value; as a conclusion, a constant";
        Constant: "Constant", "The same degree everywhere";
        SShape: "S-shape", "A smooth rise made of two parabolas";
        ZShape: "Z-shape", "A smooth fall made of two parabolas";
        PiShape: "Pi-shape", "An S-shape times a Z-shape";
        Rectangle: "Rectangle", "1 between two edges, else 0";
        StepUp: "Step up", "1 from the edge upward";
        StepDown: "Step down", "1 up to the edge";
        Cosine: "Cosine", "One period of a raised cosine";
        Spike: "Spike", "exp(−|10(x − c) / w|)";
        Concave: "Concave", "A hyperbola that is ½ at the inflection and 1 from the end onward";
        GaussianProduct: "Two Gaussians", "A Gaussian flank on each side of a plateau";
        SigmoidDifference: "Sigmoid difference", "The distance between two sigmoids";
        SigmoidProduct: "Sigmoid product", "The product of two sigmoids";
        FlooredSigmoidDifference: "Floored sigmoid difference", "One sigmoid minus another, but at least 0";
        Arc: "Arc", "A quarter of an ellipse from the foot to the shoulder, level beyond both";
        SemiEllipse: "Semi-ellipse", "The upper half of an ellipse between two edges";
    }
}

/// A shape's parameters in the order of `Spec::params`. Those past the last are zero.
pub type Params = [f64; 4];

/// Everything that is known of one [`Kind`].
pub struct Spec {
    /// The shape's parameters, in order.
    pub params: &'static [Param],
    /// The degree at a point.
    pub degree: fn(&Params, f64) -> f64,
    /// Whether the curve is made of straight lines between its knots.
    pub straight: bool,
    /// The number that the set stands for in a weighted average, where it has an obvious one.
    pub value: Option<fn(&Params) -> f64>,
    /// The point at which a monotonic shape has a given degree.
    pub inverse: Option<fn(&Params, f64) -> f64>,
    /// Roughly where the shape lies, if it lies anywhere.
    pub outline: Option<fn(&Params) -> Outline>,
    /// Parameters that fill an outline.
    pub fit: fn(Outline) -> Params,
}

/// One parameter of a shape.
pub struct Param {
    /// The spelling in a preset.
    pub key: &'static str,
    pub role: Role,
}

/// What a parameter measures, from which follows how it is checked, moved, scaled and dragged.
/// `from` is the index of the position that it is measured from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// A position that may not lie left of the vertex before it.
    Vertex,
    /// A position that may lie anywhere.
    Position,
    /// A position that must differ from the shape's other one.
    End,
    /// A length above zero, whose handle lies `reach` lengths away.
    Width { from: usize, reach: f64 },
    /// A length that may be zero.
    Tolerance { from: usize },
    /// One over a length, of either sign.
    Slope { from: usize },
    /// One over the square of a length, above zero.
    Steepness { from: usize },
    /// A bell's exponent, which has no unit.
    Exponent,
    /// A degree.
    Level,
}

impl Role {
    /// Whether the parameter is a place on the variable's axis.
    pub fn is_position(self) -> bool {
        matches!(self, Self::Vertex | Self::Position | Self::End)
    }
}

/// A Gaussian with this many sigmas to a triangle's base is as wide as it at half height.
const SIGMAS: f64 = 4.71;
/// A sigmoid rises from 0.02 to 0.98 over this many times one over its slope.
const RISE: f64 = 8.0;

macro_rules! params {
    ($($key:ident: $role:expr),+) => { &[$(Param { key: stringify!($key), role: $role }),+] };
}

#[doc(hidden)]
impl Kind {
    /// The shape's declaration.
    #[inline]
    pub const fn spec(self) -> &'static Spec {
        use Role::*;
        match self {
            Self::Triangle => &Spec {
                params: params![Left: Vertex, Peak: Vertex, Right: Vertex],
                degree: |&[a, b, c, _], x| trapezoid(&[a, b, b, c], x),
                straight: true,
                value: Some(|p| p[1]),
                inverse: None,
                outline: Some(|&[a, b, c, _]| Outline([a, b, b, c])),
                fit: |o| [o.left(), o.centre(), o.right(), 0.0],
            },
            Self::Trapezoid => &Spec {
                params: params![LeftFoot: Vertex, LeftShoulder: Vertex, RightShoulder: Vertex, RightFoot: Vertex],
                degree: trapezoid,
                straight: true,
                value: Some(|p| p[1].midpoint(p[2])),
                inverse: None,
                outline: Some(|&p| Outline(p)),
                fit: |o| o.0,
            },
            Self::Ramp => &Spec {
                params: params![Foot: End, Shoulder: End],
                degree: |&[foot, shoulder, ..], x| ((x - foot) / (shoulder - foot)).clamp(0.0, 1.0) + 0.0,
                straight: true,
                value: Some(|p| p[1]),
                inverse: Some(|&[foot, shoulder, ..], y| foot + y * (shoulder - foot)),
                outline: Some(|p| Outline::slope(p[0], p[1])),
                fit: |o| [o.foot(), o.shoulder(), 0.0, 0.0],
            },
            Self::Gaussian => &Spec {
                params: params![Center: Position, Sigma: Width { from: 0, reach: 1.0 }],
                degree: |p, x| gaussian(p[0], p[1], x),
                straight: false,
                value: Some(|p| p[0]),
                inverse: None,
                outline: Some(|p| Outline::around(p[0], p[1] * SIGMAS)),
                fit: |o| [o.centre(), o.width() / SIGMAS, 0.0, 0.0],
            },
            Self::Bell => &Spec {
                params: params![Center: Position, Width: Width { from: 0, reach: 1.0 }, Slope: Exponent],
                degree: bell,
                straight: false,
                value: Some(|p| p[0]),
                inverse: None,
                outline: Some(|p| Outline::around(p[0], p[1] * 4.0)),
                fit: |o| [o.centre(), o.width() / 4.0, 2.0, 0.0],
            },
            Self::Sigmoid => &Spec {
                params: params![Center: Position, Slope: Slope { from: 0 }],
                degree: |p, x| sigmoid(p[0], p[1], x),
                straight: false,
                value: None,
                inverse: Some(|&[centre, slope, ..], y| centre - math::ln(1.0 / y - 1.0) / slope),
                outline: Some(|&[c, s, ..]| Outline::slope(c - RISE / 2.0 / s, c + RISE / 2.0 / s)),
                fit: |o| [o.left().midpoint(o.right()), RISE / (o.shoulder() - o.foot()), 0.0, 0.0],
            },
            Self::JShape => &Spec {
                params: params![Threshold: Position, Steepness: Steepness { from: 0 }],
                degree: |&[t, k, ..], x| if x > t { -math::exp_m1(-k * (x - t) * (x - t)) } else { 0.0 },
                straight: false,
                value: None,
                inverse: Some(|&[t, k, ..], y| t + (-math::ln_1p(-y) / k).sqrt()),
                outline: Some(|&[t, k, ..]| Outline::slope(t, t + 2.0 / k.sqrt())),
                fit: |o| [o.left(), 4.0 / (o.width() * o.width()), 0.0, 0.0],
            },
            Self::Singleton => &Spec {
                params: params![Value: Position, Tolerance: Tolerance { from: 0 }],
                degree: |&[value, tolerance, ..], x| f64::from((x - value).abs() <= tolerance),
                straight: true,
                value: Some(|p| p[0]),
                inverse: None,
                outline: Some(|p| Outline::around(p[0], p[1] * 2.0)),
                fit: |o| [o.centre(), o.width() / 2.0, 0.0, 0.0],
            },
            Self::Constant => &Spec {
                params: params![Level: Level],
                degree: |p, _| p[0],
                straight: true,
                value: None,
                inverse: None,
                outline: None,
                fit: |_| [0.5, 0.0, 0.0, 0.0],
            },
            Self::SShape => &Spec {
                params: params![Foot: Vertex, Shoulder: Vertex],
                degree: |p, x| s_curve(p[0], p[1], x),
                straight: false,
                value: Some(|p| p[1]),
                inverse: Some(|p, y| s_curve_inverse(p[0], p[1], y)),
                outline: Some(|p| Outline::slope(p[0], p[1])),
                fit: |o| [o.left(), o.right(), 0.0, 0.0],
            },
            Self::ZShape => &Spec {
                params: params![Shoulder: Vertex, Foot: Vertex],
                degree: |p, x| s_curve(-p[1], -p[0], -x),
                straight: false,
                value: Some(|p| p[0]),
                inverse: Some(|p, y| s_curve_inverse(p[1], p[0], y)),
                outline: Some(|p| Outline::slope(p[1], p[0])),
                fit: |o| [o.left(), o.right(), 0.0, 0.0],
            },
            Self::PiShape => &Spec {
                params: params![LeftFoot: Vertex, LeftShoulder: Vertex, RightShoulder: Vertex, RightFoot: Vertex],
                degree: |&[a, b, c, d], x| s_curve(a, b, x) * s_curve(-d, -c, -x),
                straight: false,
                value: Some(|p| p[1].midpoint(p[2])),
                inverse: None,
                outline: Some(|&p| Outline(p)),
                fit: |o| o.0,
            },
            Self::Rectangle => &Spec {
                params: params![Left: Vertex, Right: Vertex],
                degree: |p, x| f64::from(p[0] <= x && x <= p[1]),
                straight: true,
                value: Some(|p| p[0].midpoint(p[1])),
                inverse: None,
                outline: Some(|&[a, b, ..]| Outline([a, a, b, b])),
                fit: |o| [o.left(), o.right(), 0.0, 0.0],
            },
            Self::StepUp => &Spec { degree: |p, x| f64::from(x >= p[0]), ..STEP },
            Self::StepDown => &Spec { degree: |p, x| f64::from(x <= p[0]), ..STEP },
            Self::Cosine => &Spec {
                params: params![Center: Position, Width: Width { from: 0, reach: 0.5 }],
                degree: |&[c, w, ..], x| {
                    if (x - c).abs() < w / 2.0 { (1.0 + math::cos(TAU * (x - c) / w)) / 2.0 } else { 0.0 }
                },
                ..HUMP
            },
            Self::Spike => &Spec {
                params: params![Center: Position, Width: Width { from: 0, reach: 0.1 }],
                degree: |&[c, w, ..], x| math::exp(-(10.0 * (x - c) / w).abs()),
                ..HUMP
            },
            Self::Concave => &Spec {
                params: params![Inflection: End, End: End],
                degree: |&[i, e, ..], x| if (x < e) == (i < e) { (e - i) / ((e - i) + (e - x)) } else { 1.0 },
                straight: false,
                value: Some(|p| p[1]),
                inverse: Some(|&[i, e, ..], y| 2.0 * e - i - (e - i) / y),
                outline: Some(|&[i, e, ..]| Outline::slope(2.0 * i - e, e)),
                fit: |o| [o.left().midpoint(o.right()), o.shoulder(), 0.0, 0.0],
            },
            Self::GaussianProduct => &Spec {
                params: params![
                    LeftCenter: Position,
                    LeftSigma: Width { from: 0, reach: -1.0 },
                    RightCenter: Position,
                    RightSigma: Width { from: 2, reach: 1.0 }
                ],
                degree: gaussian_product,
                straight: false,
                value: Some(|p| p[0].midpoint(p[2])),
                inverse: None,
                outline: Some(|&[a, s, b, t]| Outline::sorted([a - s * SIGMAS / 2.0, a, b, b + t * SIGMAS / 2.0])),
                fit: |o| [o.0[1], o.flanks()[0] * 2.0 / SIGMAS, o.0[2], o.flanks()[1] * 2.0 / SIGMAS],
            },
            Self::SigmoidDifference => {
                &Spec { degree: sigmoid_difference, fit: |o| two_sigmoids(o, 1.0), ..TWO_SIGMOIDS }
            }
            Self::SigmoidProduct => &TWO_SIGMOIDS,
            Self::FlooredSigmoidDifference => &Spec {
                degree: |&[a, s, b, t], x| (sigmoid(a, s, x) - sigmoid(b, t, x)).max(0.0),
                fit: |o| two_sigmoids(o, 1.0),
                ..TWO_SIGMOIDS
            },
            Self::Arc => &Spec {
                params: params![Foot: End, Shoulder: End],
                degree: |&[foot, shoulder, ..], x| quarter_circle((x - foot) / (shoulder - foot)),
                straight: false,
                value: Some(|p| p[1]),
                inverse: Some(|&[foot, shoulder, ..], y| shoulder + (1.0 - y * y).sqrt() * (foot - shoulder)),
                outline: Some(|p| Outline::slope(p[0], p[1])),
                fit: |o| [o.foot(), o.shoulder(), 0.0, 0.0],
            },
            Self::SemiEllipse => &Spec {
                params: params![Left: End, Right: End],
                degree: |&[a, b, ..], x| quarter_circle(2.0 * ((x - a) / (b - a)).min((b - x) / (b - a))),
                straight: false,
                value: Some(|p| p[0].midpoint(p[1])),
                inverse: None,
                outline: Some(|&[a, b, ..]| Outline::around(a.midpoint(b), (b - a).abs())),
                fit: |o| [o.left(), o.right(), 0.0, 0.0],
            },
        }
    }
}

const STEP: Spec = Spec {
    params: params![Edge: Role::Position],
    degree: |_, _| 0.0,
    straight: true,
    value: Some(|p| p[0]),
    inverse: None,
    outline: Some(|p| Outline::around(p[0], 0.0)),
    fit: |o| [o.left().midpoint(o.right()), 0.0, 0.0, 0.0],
};

const HUMP: Spec = Spec {
    straight: false,
    outline: Some(|p| Outline::around(p[0], p[1])),
    fit: |o| [o.centre(), o.width(), 0.0, 0.0],
    ..STEP
};

const TWO_SIGMOIDS: Spec = Spec {
    params: params![
        LeftCenter: Role::Position,
        LeftSlope: Role::Slope { from: 0 },
        RightCenter: Role::Position,
        RightSlope: Role::Slope { from: 2 }
    ],
    degree: sigmoid_product,
    straight: false,
    value: None,
    inverse: None,
    outline: Some(|&[a, s, b, t]| {
        let (left, right) = (RISE / 2.0 / s, RISE / 2.0 / t);
        Outline::sorted([a - left, a + left, b - right, b + right])
    }),
    fit: |o| two_sigmoids(o, -1.0),
};

fn two_sigmoids(outline: Outline, right_sign: f64) -> Params {
    let [left, right] = outline.flanks();
    [outline.left() + left / 2.0, RISE / left, outline.right() - right / 2.0, right_sign * RISE / right]
}

/// A trapezoid's degree. The plateau is settled first, so that a vertical side never divides by zero.
#[inline]
fn trapezoid(&[a, b, c, d]: &Params, x: f64) -> f64 {
    if b <= x && x <= c {
        1.0
    } else if x <= a || d <= x {
        0.0
    } else if x < b {
        (x - a) / (b - a)
    } else {
        (d - x) / (d - c)
    }
}

/// Rises from 0 to 1 along a circle as `t` does, and is level beyond.
#[inline(always)]
fn quarter_circle(t: f64) -> f64 {
    let t = t.clamp(0.0, 1.0) + 0.0;
    (t * (2.0 - t)).sqrt()
}

#[inline(always)]
fn gaussian(centre: f64, sigma: f64, x: f64) -> f64 {
    let z = (x - centre) / sigma;
    math::exp(-0.5 * z * z)
}

#[inline(always)]
fn sigmoid(centre: f64, slope: f64, x: f64) -> f64 {
    1.0 / (1.0 + math::exp(-slope * (x - centre)))
}

// These four are too long to be inlined into a column's loop as closures.
#[inline(always)]
fn bell(&[centre, width, slope, _]: &Params, x: f64) -> f64 {
    1.0 / (1.0 + power(((x - centre) / width).abs(), 2.0 * slope))
}

#[inline(always)]
fn gaussian_product(&[a, s, b, t]: &Params, x: f64) -> f64 {
    gaussian(a, s, x.min(a)) * gaussian(b, t, x.max(b))
}

#[inline(always)]
fn sigmoid_difference(&[a, s, b, t]: &Params, x: f64) -> f64 {
    (sigmoid(a, s, x) - sigmoid(b, t, x)).abs()
}

#[inline(always)]
fn sigmoid_product(&[a, s, b, t]: &Params, x: f64) -> f64 {
    sigmoid(a, s, x) * sigmoid(b, t, x)
}

/// `base`, which is not negative, to a power. Bells mostly have a small whole exponent, for which multiplying is quicker.
#[inline(always)]
fn power(base: f64, exponent: f64) -> f64 {
    let whole = exponent as i32;
    if f64::from(whole) != exponent || !(0..=16).contains(&whole) {
        return math::exp(exponent * math::ln(base));
    }
    // This is what `powi` does, written out so that a loop over many values can be vectorised.
    let (mut product, mut square) = (1.0, base);
    for bit in [1, 2, 4, 8, 16] {
        product *= if whole & bit == 0 { 1.0 } else { square };
        square *= square;
    }
    product
}

#[inline(always)]
fn s_curve(foot: f64, shoulder: f64, x: f64) -> f64 {
    let t = (x - foot) / (shoulder - foot);
    if x >= shoulder {
        1.0
    } else if x <= foot {
        0.0
    } else if t <= 0.5 {
        2.0 * t * t
    } else {
        1.0 - 2.0 * (1.0 - t) * (1.0 - t)
    }
}

#[inline(always)]
fn s_curve_inverse(foot: f64, shoulder: f64, degree: f64) -> f64 {
    let t = if degree <= 0.5 { (degree / 2.0).sqrt() } else { 1.0 - ((1.0 - degree) / 2.0).sqrt() };
    foot + t * (shoulder - foot)
}

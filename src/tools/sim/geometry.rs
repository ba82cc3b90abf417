//! Points and vectors in the plane.

use std::ops::{Add, Mul, Sub};

use crate::runtime::model::math;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

impl Point {
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    /// The unit vector at an angle in radians.
    pub fn toward(angle: f64) -> Self {
        let (y, x) = math::sin_cos(angle);
        Self { x, y }
    }

    pub fn angle(self) -> f64 {
        math::atan2(self.y, self.x)
    }

    pub fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    pub fn distance(self, other: Self) -> f64 {
        (self - other).length()
    }

    /// This vector scaled to length 1. The zero vector has no direction, and stays zero.
    pub fn unit(self) -> Self {
        let length = self.length();
        if length > 0.0 { Self::new(self.x / length, self.y / length) } else { Self::default() }
    }

    /// This vector after a quarter turn anticlockwise.
    pub fn sideways(self) -> Self {
        Self::new(-self.y, self.x)
    }

    /// This vector, shortened if it is longer than `most`.
    pub fn at_most(self, most: f64) -> Self {
        let length = self.length();
        if length > most { self * (most / length) } else { self }
    }

    /// The point `fraction` of the way to `other`.
    pub fn lerp(self, other: Self, fraction: f64) -> Self {
        self + (other - self) * fraction
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Point {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

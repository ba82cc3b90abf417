//! The position and width that survive a change of shape.

/// A trapezoid that roughly covers a shape: left foot, both shoulders and right foot, in order.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outline(pub [f64; 4]);

impl Outline {
    /// A symmetric hump.
    pub fn around(centre: f64, width: f64) -> Self {
        Self([centre - width / 2.0, centre, centre, centre + width / 2.0])
    }

    /// A slope in either direction.
    pub fn slope(foot: f64, shoulder: f64) -> Self {
        Self::sorted([foot, shoulder, shoulder, shoulder])
    }

    pub fn sorted(mut corners: [f64; 4]) -> Self {
        corners.sort_by(f64::total_cmp);
        Self(corners)
    }

    pub fn left(self) -> f64 {
        self.0[0]
    }

    pub fn right(self) -> f64 {
        self.0[3]
    }

    /// The middle of the top.
    pub fn centre(self) -> f64 {
        self.0[1].midpoint(self.0[2])
    }

    pub fn width(self) -> f64 {
        self.right() - self.left()
    }

    /// The end that is nearer to the top.
    pub fn shoulder(self) -> f64 {
        if self.rises() { self.right() } else { self.left() }
    }

    /// The end that is farther from the top.
    pub fn foot(self) -> f64 {
        if self.rises() { self.left() } else { self.right() }
    }

    /// The widths of the two sides, never so small that a smooth shape could not have them.
    pub fn flanks(self) -> [f64; 2] {
        [self.0[1] - self.0[0], self.0[3] - self.0[2]].map(|flank| flank.max(self.width() / 20.0))
    }

    fn rises(self) -> bool {
        self.centre() >= self.left().midpoint(self.right())
    }
}

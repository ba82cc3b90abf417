//! A result before its last division.

/// The weight, 2^-1000, below which a strength times a value may be subnormal and keep few digits. That
/// happens far out on a Gaussian.
pub const TINY_WEIGHT: f64 = f64::from_bits((1023 - 1000) << 52);
/// The factor, 2^80, that lifts strengths clear of [`TINY_WEIGHT`] and rounds nothing.
pub const TINY_WEIGHT_SCALE: f64 = f64::from_bits((1023 + 80) << 52);

/// A weighted sum over its total weight. With no weight, the rules give no result.
#[derive(Clone, Copy, Debug, Default)]
pub struct Quotient {
    /// The dividend.
    pub sum: f64,
    /// The divisor.
    pub weight: f64,
}

impl Quotient {
    /// Adds a value with its weight.
    #[inline(always)]
    pub fn add(&mut self, value: f64, weight: f64) {
        self.sum += weight * value;
        self.weight += weight;
    }

    /// The result, if there is one.
    #[inline(always)]
    pub fn value(self) -> Option<f64> {
        (self.weight > 0.0).then(|| self.sum / self.weight)
    }

    /// Whether the result has to be worked out again with larger strengths to be accurate.
    #[inline(always)]
    pub fn is_tiny(self) -> bool {
        (self.weight < TINY_WEIGHT) & (self.weight > 0.0)
    }
}

/// A result that needs no division.
impl From<Option<f64>> for Quotient {
    #[inline(always)]
    fn from(value: Option<f64>) -> Self {
        value.map_or(Self::default(), |sum| Self { sum, weight: 1.0 })
    }
}

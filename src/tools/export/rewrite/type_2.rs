//! Lower curves. The other passes work on upper curves alone, so these are put aside until the end.

use super::Draft;
use crate::runtime::model::{Choice, Function, Place, Reduction, SetId, Shape};
use crate::tools::export::profile::Feature;

/// A lower curve is compared with what is written at so many points.
const POINTS: u32 = 400;
/// About the most by which a point list misses the smooth curve that it follows.
const TOLERANCE: f64 = 1e-4;

impl Draft<'_> {
    pub(super) fn remove_lower_curves(&mut self) {
        let variables = self.system.inputs.iter_mut().chain(&mut self.system.outputs);
        variables.flat_map(|variable| &mut variable.sets).for_each(|set| set.function = set.function.without_lower());
        if self.original.is_type_2() && !self.profile.has(Feature::Lags) {
            let message = format!("{} has no type-2 sets, so the lower curves are lost", self.profile.name);
            self.losses.warn(Place::System, message);
        }
    }

    /// Makes the type reduction Karnik-Mendel, whose result all of MATLAB's give. No other format has one.
    pub(super) fn fit_reduction(&mut self) {
        let wanted = std::mem::replace(&mut self.system.settings.reduction, Reduction::KarnikMendel);
        if wanted != Reduction::KarnikMendel && self.original.is_type_2() && self.profile.has(Feature::Lags) {
            let (wanted, given) = (wanted.caption(), Reduction::KarnikMendel.caption());
            self.losses.warn(Place::System, format!("the type reduction {wanted} becomes {given}"));
        }
    }

    /// Puts back each lower curve that a scale and lags can stand for.
    pub(super) fn restore_lower_curves(&mut self) {
        let original = self.original;
        for (id, _, set) in original.sets().filter(|(.., set)| set.function.lower.is_some()) {
            if set.function.is_interval_of_values() && self.is_weighted(id.variable) {
                self.losses.warn(Place::Set(id), "an interval of values becomes its middle");
            } else if self.set(id).name != set.name || !set.function.is_drawable() {
                self.losses.warn(Place::Set(id), "the lower curve is lost");
            } else if !self.is_weighted(id.variable) {
                self.restore_lower_curve(id, &set.function);
            }
        }
    }

    fn restore_lower_curve(&mut self, id: SetId, wanted: &Function) {
        let (range, band) =
            (self.variable(id.variable).range, self.set(id).function.with_lower(wanted.lower.as_deref().cloned()));
        let lag = band.nearest_lag(range);
        let mut points = range.steps(POINTS);
        if !points.all(|x| (band.lagged_degree(lag, x) - wanted.degrees(x).lower).abs() <= TOLERANCE) {
            self.losses
                .warn(Place::Set(id), "the lower curve becomes a scale and lags of the upper, which is approximate");
        }
        if band.lagged(lag).is_none() && !matches!(band.shape, Shape::Points(_)) {
            let message = "MATLAB is assumed to lag a curved shape as it does a straight one";
            self.losses.unmeasured(Place::Set(id), message);
        }
        self.set_mut(id).function = band;
    }
}

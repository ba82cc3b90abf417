//! A rule for each class that starts out as Fisher's linear discriminant.
//!
//! A rule's sets each see one input, so sets at a class's means count inputs that vary together
//! twice over. Gaussians that share a width on each input part classes by planes, and their centres
//! can be put where those planes are the discriminant's, which allows for that.

use nalgebra::{DMatrix, DVector};

use super::model::{Model, WIDTHS};
use super::rows::Rows;

/// The share by which the inputs' covariances are lessened, since few rows overstate them.
const SHRINKAGE: f64 = 0.1;
/// A set's variance over that of its input within a class, once the other inputs are known.
const VARIANCE_RATIO: f64 = 2.0;
/// The ridge that keeps the shift that all centres share small.
const SHIFT_RIDGE: f64 = 25.0;

/// Moves the sets of `model`, which has a rule for each class in order, with a set at the class's mean on each input.
pub fn moved_to_discriminant(model: &Model, rows: &Rows) -> Option<Model> {
    let (inputs, classes) = (rows.width(), model.rules.len());
    let mut means = DMatrix::from_iterator(inputs, classes, model.sets.iter().map(|set| set.centre));
    let mut covariance = DMatrix::zeros(inputs, inputs);
    for (row, target) in rows.iter() {
        let offset = DVector::from_column_slice(row) - means.column(target.class()?);
        covariance.ger(1.0 / rows.len() as f64, &offset, &offset, 1.0);
    }
    let variances = covariance.diagonal().add_scalar(WIDTHS.min * WIDTHS.min);
    covariance *= 1.0 - SHRINKAGE;
    covariance.set_diagonal(&variances);
    let precision = covariance.cholesky()?.inverse();

    let middle = means.column_mean();
    means.column_iter_mut().for_each(|mut mean| mean -= &middle);
    let (slopes, variances) = (&precision * &means, precision.diagonal().map(|it| VARIANCE_RATIO / it));
    let offsets = DMatrix::from_diagonal(&variances) * &slopes;
    // The offsets tilt the planes rightly. Shifting all centres alike then moves them into place.
    let wanted = DVector::from_fn(classes, |class, _| {
        0.5 * slopes.column(class).dot(&(means.column(class) - offsets.column(class)))
    });
    let mut normal = &slopes * slopes.transpose();
    normal.set_diagonal(&normal.diagonal().add_scalar(SHIFT_RIDGE));
    let shift = normal.cholesky()?.solve(&(&slopes * wanted.add_scalar(-wanted.mean())));

    let mut model = model.clone();
    for (set, offset) in model.sets.iter_mut().zip(&offsets) {
        set.centre = set.centres().clamp(middle[set.input] + shift[set.input] + offset);
        set.width = WIDTHS.clamp(variances[set.input].sqrt());
    }
    Some(model)
}

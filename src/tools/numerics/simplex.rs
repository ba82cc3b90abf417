//! Nelder and Mead's simplex search, for a few numbers whose cost has no gradient.

/// The place of the least cost that about `budget` evaluations find. The first simplex reaches `step` from `start` along
/// each axis. A cost may be infinite.
pub fn minimise(start: &[f64], step: f64, budget: usize, mut cost: impl FnMut(&[f64]) -> f64) -> Vec<f64> {
    let spent = std::cell::Cell::new(0);
    let mut corner = |place: Vec<f64>| {
        spent.set(spent.get() + 1);
        (cost(&place).min(f64::INFINITY), place)
    };
    let along =
        |axis: usize| start.iter().enumerate().map(|(at, it)| if at == axis { it + step } else { *it }).collect();
    let mut corners: Vec<(f64, Vec<f64>)> = (0..=start.len()).rev().map(|axis| corner(along(axis))).collect();
    let between =
        |from: &[f64], to: &[f64], share: f64| from.iter().zip(to).map(|(a, b)| a + share * (b - a)).collect();
    loop {
        corners.sort_by(|a, b| a.0.total_cmp(&b.0));
        let last = start.len();
        if spent.get() >= budget || last == 0 {
            return corners.swap_remove(0).1;
        }
        let mean = |axis: usize| corners[..last].iter().map(|it| it.1[axis]).sum::<f64>() / last as f64;
        let (centre, worst) = (Vec::from_iter((0..last).map(mean)), corners[last].clone());
        let mirrored = corner(between(&centre, &worst.1, -1.0));
        if mirrored.0 < corners[0].0 {
            let further = corner(between(&centre, &worst.1, -2.0));
            corners[last] = if further.0 < mirrored.0 { further } else { mirrored };
        } else if mirrored.0 < corners[last - 1].0 {
            corners[last] = mirrored;
        } else {
            let nearer = corner(between(&centre, &worst.1, if mirrored.0 < worst.0 { -0.5 } else { 0.5 }));
            if nearer.0 < worst.0.min(mirrored.0) {
                corners[last] = nearer;
            } else {
                (1..=last).for_each(|index| corners[index] = corner(between(&corners[0].1, &corners[index].1, 0.5)));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn it_follows_a_curved_valley_and_keeps_out_of_what_is_forbidden() {
        let valley = |at: &[f64]| (1.0 - at[0]).powi(2) + 100.0 * (at[1] - at[0] * at[0]).powi(2);
        let found = super::minimise(&[-1.2, 1.0], 0.5, 300, valley);
        assert!(found.iter().all(|it| (it - 1.0).abs() < 1e-3), "{found:?}");
        let walled = super::minimise(&[0.0], 0.3, 60, |at| if at[0] > 2.0 { f64::NAN } else { -at[0] });
        assert!((1.99..=2.0).contains(&walled[0]), "{walled:?}");
    }
}

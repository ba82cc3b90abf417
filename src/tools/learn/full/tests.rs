//! The arithmetic of full rules.

use rand::RngExt;

use super::firing::{Block, Firing};
use super::model::{Conclusion, Family, Model};
use super::training::Trainer;
use super::{clusters, grids};
use crate::tools::learn::rows::{Rows, Target};
use crate::tools::progress::Progress;
use crate::tools::sim::stream;

fn rows(target: impl Fn(f64, f64) -> Target) -> Rows {
    let mut random = stream(7, 0);
    let inputs: Vec<f64> = (0..160).map(|_| random.random()).collect();
    let targets = inputs.chunks(2).map(|row| target(row[0], row[1])).collect();
    Rows::new(vec![0, 0], inputs, vec![targets])
}

#[test]
fn gradients_match_finite_differences() {
    let numbers = rows(|x, y| Target::Number((5.0 * x).sin() * y));
    let classes = rows(|x, y| Target::Class(usize::from(x > y) + usize::from(x > 0.7)));
    let starts = [
        (&numbers, clusters::for_numbers(&numbers, 4)),
        (&numbers, grids::full(&[3, 2])),
        (&classes, clusters::for_classes(&classes, 3, 2)),
        (&classes, grids::visited(&classes, Family::Bell, &[3, 3], 100, &[])),
    ];
    for (rows, start) in starts {
        let model = Trainer::new(rows, 1e-3).train(start, 2, &Progress::default()).unwrap();
        let position: Vec<f64> = model.unknowns().iter().map(|unknown| unknown.start).collect();
        let block = &Block::all(rows)[0];
        let (derivatives, mut largest) = (Firing::new(&model, block).derivatives().0, 0.0);
        assert_eq!(derivatives.len(), position.len() * rows.len());
        for (index, column) in derivatives.chunks(rows.len()).enumerate() {
            let [below, above] = [-1e-6, 1e-6].map(|nudge| {
                let mut position = position.clone();
                position[index] += nudge;
                Firing::new(&model.moved(&position), block).results()
            });
            for (row, derivative) in column.iter().enumerate() {
                let slope = (above[row] - below[row]) / 2e-6;
                assert!((derivative - slope).abs() < 1e-6, "{:?}, number {index}", model.family);
                largest = derivative.abs().max(largest);
            }
        }
        assert!(largest > 0.1, "the comparison was of zeros");
    }
}

#[test]
fn a_strong_ridge_gives_every_rule_the_linear_fit() {
    let rows = rows(|x, y| Target::Number(3.0 * x - y + (9.0 * x).sin()));
    let Model { rules, .. } = Trainer::new(&rows, 1e9).train(grids::full(&[2, 2]), 0, &Progress::default()).unwrap();
    for rule in rules {
        let Conclusion::Line(line) = rule.conclusion else { panic!("a grid concludes lines") };
        assert!(line.iter().zip(rows.linear_fit()).all(|(own, global)| (own - global).abs() < 1e-6), "{line:?}");
    }
}

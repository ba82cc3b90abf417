//! The learner's arithmetic, against finite differences and against the engine.

use rand::RngExt;

use super::model::{Conclusion, Family, Firing, Model};
use super::rows::{Rows, Target};
use super::training::Trainer;
use super::{ChosenColumns, Examples, LearningMethod, Options, clusters, grids, learn};
use crate::tools::data::{Data, ReadOptions, Sheet, Variables};
use crate::tools::progress::Progress;
use crate::tools::sim::stream;

fn rows(target: impl Fn(f64, f64) -> Target) -> Rows {
    let mut random = stream(7, 0);
    let inputs: Vec<f64> = (0..160).map(|_| random.random()).collect();
    let targets = inputs.chunks(2).map(|row| target(row[0], row[1])).collect();
    Rows::new(2, inputs, targets)
}

#[test]
fn gradients_match_finite_differences() {
    let numbers = rows(|x, y| Target::Number((5.0 * x).sin() * y));
    let classes = rows(|x, y| Target::Class(usize::from(x > y) + usize::from(x > 0.7)));
    let starts = [
        (&numbers, clusters::for_numbers(&numbers, 4)),
        (&numbers, grids::full(2, 3)),
        (&classes, clusters::for_classes(&classes, 3, 2)),
        (&classes, grids::visited(&classes, Family::Bell, 3, 100, &[])),
    ];
    for (rows, start) in starts {
        let model = Trainer::new(rows, 1e-3).train(start, 2, &Progress::default()).unwrap();
        let position: Vec<f64> = model.unknowns().iter().map(|unknown| unknown.start).collect();
        let (mut firing, mut gradient, mut largest) = (Firing::default(), vec![0.0; position.len()], 0.0);
        for (row, target) in rows.iter().take(20) {
            model.fire(row, &mut firing);
            model.gradient(row, target, &firing, &mut gradient);
            for (index, &derivative) in gradient.iter().enumerate() {
                let [below, above] = [-1e-6, 1e-6].map(|nudge| {
                    let mut position = position.clone();
                    position[index] += nudge;
                    let moved = model.moved(&position);
                    moved.fire(row, &mut firing);
                    moved.result(row, target, &firing)
                });
                assert!((derivative - (above - below) / 2e-6).abs() < 1e-6, "{:?}, number {index}", model.family);
                largest = derivative.abs().max(largest);
            }
        }
        assert!(largest > 0.1, "the comparison was of zeros");
    }
}

#[test]
fn a_strong_ridge_gives_every_rule_the_linear_fit() {
    let rows = rows(|x, y| Target::Number(3.0 * x - y + (9.0 * x).sin()));
    let Model { rules, .. } = Trainer::new(&rows, 1e9).train(grids::full(2, 2), 0, &Progress::default()).unwrap();
    for rule in rules {
        let Conclusion::Line(line) = rule.conclusion else { panic!("a grid concludes lines") };
        assert!(line.iter().zip(rows.linear_fit()).all(|(own, global)| (own - global).abs() < 1e-6), "{line:?}");
    }
}

/// Learns from inputs that lie far from 0 and in different units, which is where rounding a line goes wrong.
#[test]
fn every_candidate_has_in_the_engine_the_figures_that_are_reported() {
    let mut random = stream(3, 0);
    let line = |_| {
        let (x, y): (f64, f64) = (random.random(), random.random());
        let class = ["red", "green", "blue"][usize::from(x + y > 0.8) + usize::from(x > 0.7)];
        format!("{},{},{},{class}\n", 1e6 + 50.0 * x, y / 1e4, (4.0 * x).sin() + x * y)
    };
    let table = format!("x,y,z,colour\n{}", (0..120).map(line).collect::<String>());
    let sheet = Sheet::read(table.as_bytes(), &[], &ReadOptions::default()).unwrap();
    for (output, method) in [2, 3]
        .into_iter()
        .flat_map(|it| [LearningMethod::Clusters, LearningMethod::Grid, LearningMethod::Rules].map(|m| (it, m)))
    {
        let examples = Examples::of(&sheet, &ChosenColumns { output, inputs: vec![0, 1], keeps_inputs: true }).unwrap();
        let options = Options { method, max_rules: Some(9), ..Options::default() };
        for candidate in learn(&examples, &options, &Progress::default(), |_| {}).unwrap().candidates {
            let chain = crate::runtime::testing::chain(&candidate.system);
            assert!(!chain.is_partial(), "{method:?}: {:?}", chain.members()[0].engine.diagnostics());
            let data =
                Data::read(table.as_bytes(), &Variables::of(&candidate.system), &ReadOptions::default()).unwrap();
            let figure = match output {
                2 => data.error(&data.results(&chain), 0).unwrap().rms,
                _ => data.confusion(&chain, 0, &data.winners_apart(&chain)[0]).unwrap().accuracy(),
            };
            // 96 rows are for training and 24 are held back. Errors add up as squares.
            let power = if output == 2 { 2.0 } else { 1.0 };
            let both = (0.8 * candidate.training.powf(power) + 0.2 * candidate.held_back.powf(power)).powf(1.0 / power);
            assert!((figure - both).abs() < 1e-6 * both, "{method:?}: {figure}, {both}");
        }
    }
}

#[test]
fn stopping_keeps_the_candidates_so_far() {
    let rows: String = (0..200).map(|row| f64::from(row) / 20.0).map(|x| format!("{x},{}\n", x.sin())).collect();
    let sheet = Sheet::read(format!("x,y\n{rows}").as_bytes(), &[], &ReadOptions::default()).unwrap();
    let (examples, progress) = (Examples::of(&sheet, &ChosenColumns::guess(&sheet, 1).0).unwrap(), Progress::default());
    let stopped = learn(&examples, &Options::default(), &progress, |_| progress.cancel()).unwrap();
    assert_eq!(stopped.candidates.len(), 1);
    assert!(learn(&examples, &Options::default(), &Progress::default(), |_| {}).unwrap().candidates.len() > 1);
}

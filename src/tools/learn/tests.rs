//! The learner's figures, against the engine.

use rand::RngExt;

use super::{ChosenColumns, Examples, LearningMethod, Options, learn};
use crate::tools::data::{Data, ReadOptions, Sheet, Variables};
use crate::tools::progress::Progress;
use crate::tools::sim::stream;

/// Learns from inputs that lie far from 0 and in different units, which is where rounding a line goes wrong.
#[test]
fn every_candidate_has_in_the_engine_the_figures_that_are_reported() {
    let mut random = stream(3, 0);
    let line = |_| {
        let (x, y): (f64, f64) = (random.random(), random.random());
        let class = ["red", "green", "blue"][usize::from(x + y > 0.8) + usize::from(x > 0.7)];
        let (site, shift) = [("north", 0.0), ("south", 0.5), ("far east", -0.4)][random.random_range(0..3)];
        format!("{},{},{site},{},{class}\n", 1e6 + 50.0 * x, y / 1e4, (4.0 * x).sin() + x * y + shift)
    };
    let table = format!("x,y,site,z,colour\n{}", (0..120).map(line).collect::<String>());
    let sheet = Sheet::read(table.as_bytes(), &[], &ReadOptions::default()).unwrap();
    let methods = [LearningMethod::Auto, LearningMethod::Clusters, LearningMethod::Grid, LearningMethod::Rules];
    for (outputs, method) in [vec![3], vec![4], vec![4, 3]].iter().flat_map(|it| methods.map(|method| (it, method))) {
        let columns =
            ChosenColumns { outputs: outputs.clone(), coded: Vec::new(), inputs: vec![0, 1, 2], keeps_inputs: true };
        let examples = Examples::of(&sheet, &columns).unwrap();
        let options = Options { method, max_rules: Some(if method.is_short() { 6 } else { 12 }), ..Options::default() };
        for candidate in learn(&examples, &options, &Progress::default(), |_| {}).unwrap().candidates {
            let chain = crate::runtime::testing::chain(&candidate.system);
            assert!(!chain.is_partial(), "{method:?}: {:?}", chain.members()[0].engine.diagnostics());
            let data =
                Data::read(table.as_bytes(), &Variables::of(&candidate.system), &ReadOptions::default()).unwrap();
            for (index, (&column, own)) in outputs.iter().zip(&candidate.figures).enumerate() {
                let (figure, power) = match column {
                    3 => (data.error(&data.results(&chain), examples.variables_of(index).start).unwrap().rms, 2.0),
                    _ => (data.confusion(&chain, 0, &data.winners_apart(&chain)[0]).unwrap().accuracy(), 1.0),
                };
                // 96 rows are for training and 24 are held back. Errors add up as squares.
                let both = (0.8 * own.training.powf(power) + 0.2 * own.held_back.powf(power)).powf(1.0 / power);
                assert!((figure - both).abs() < 1e-6 * both, "{method:?}: {figure}, {both}");
                assert!(own.interval.contains(own.held_back));
            }
        }
    }
}

#[test]
fn stopping_keeps_the_candidates_so_far() {
    let rows: String = (0..200).map(|row| f64::from(row) / 20.0).map(|x| format!("{x},{}\n", x.sin())).collect();
    let sheet = Sheet::read(format!("x,y\n{rows}").as_bytes(), &[], &ReadOptions::default()).unwrap();
    let (examples, progress) =
        (Examples::of(&sheet, &ChosenColumns::guess(&sheet, &[1]).0).unwrap(), Progress::default());
    let stopped = learn(&examples, &Options::default(), &progress, |_| progress.cancel()).unwrap();
    let whole = learn(&examples, &Options::default(), &Progress::default(), |_| {}).unwrap();
    assert!(stopped.candidates.iter().all(|it| it.method == LearningMethod::Formulas));
    assert!(whole.candidates.iter().any(|it| it.method != LearningMethod::Formulas));
}

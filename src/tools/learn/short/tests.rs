//! The arithmetic of short rules, against finite differences and against the engine.

use rand::RngExt;

use super::describe;
use super::firing::Firing;
use super::growth::Grower;
use super::model::{Limits, Model, Style};
use super::sample::Sample;
use super::training::Solved;
use crate::tools::data::{ReadOptions, Sheet};
use crate::tools::learn::{ChosenColumns, Examples, LearningMethod, system};
use crate::tools::progress::Progress;
use crate::tools::sim::stream;

/// Calls `check` with each model that grows on a table with a category, for a number, for classes and for both.
fn for_each_model(check: impl Fn(&Examples, &Sample, &Model)) {
    let mut random = stream(5, 0);
    let line = |_| {
        let [x, y, noise]: [f64; 3] = random.random();
        let (soil, shift) = [("clay", 0.0), ("loam", 0.6), ("sand", 0.1)][random.random_range(0..3)];
        let class = ["red", "green", "blue"][usize::from(x + noise / 3.0 > 0.5) + usize::from(y + shift > 0.9)];
        format!(
            "{x},{y},{soil},{},{},{class}\n",
            (5.0 * x).sin() + y + shift + noise / 5.0,
            1.0 + y / 4.0 + 0.3 / (x + 0.1)
        )
    };
    let table = format!("x,y,soil,wave,ratio,colour\n{}", (0..150).map(line).collect::<String>());
    let sheet = Sheet::read(table.as_bytes(), &[], &ReadOptions::default()).unwrap();
    let (words, formulas) = (Style::Words, Style::Formulas);
    let cases: [&[(usize, Style)]; 5] =
        [&[(3, words)], &[(3, formulas)], &[(4, formulas)], &[(5, words)], &[(3, formulas), (5, words)]];
    for case in cases {
        let (outputs, styles): (Vec<usize>, Vec<Style>) = case.iter().copied().unzip();
        let columns = ChosenColumns { outputs, coded: Vec::new(), inputs: vec![0, 1, 2], keeps_inputs: true };
        let examples = Examples::of(&sheet, &columns).unwrap();
        let sample = Sample::new(&examples, &examples.rows, &Vec::from_iter(0..styles.len()));
        let limits = Limits { rules: 7, conditions: 3, sets: vec![4; 3] };
        let stages = Grower::new(&sample, &styles, &limits).grow(&Progress::default());
        assert!(stages.worthwhile().any(|(_, model)| !model.cuts.is_empty()), "{case:?} gave nothing to check");
        stages.worthwhile().for_each(|(_, model)| check(&examples, &sample, model));
    }
}

#[test]
fn gradients_match_finite_differences() {
    for_each_model(|_, sample, model| {
        let solved = Solved::new(model.clone(), sample).unwrap();
        let position: Vec<f64> = solved.unknowns().into_iter().map(|(_, value)| value).collect();
        for index in 0..position.len() {
            let [below, above] = [-1e-6, 1e-6].map(|nudge| {
                let mut position = position.clone();
                position[index] += nudge;
                Solved::new(solved.moved(&position), sample).unwrap().squares()
            });
            let (own, slope) = (solved.equations().gradient[index], (below - above) / 4e-6);
            assert!((own - slope).abs() < 1e-3 * (1.0 + slope.abs()), "number {index}: {own}, {slope} in {model:?}");
        }
    });
}

#[test]
fn the_written_system_gives_what_the_model_does() {
    for_each_model(|examples, sample, model| {
        let firing = Firing::new(model, sample);
        let tallies = Vec::from_iter((0..model.bases.len()).map(|output| firing.tally(model, output)));
        let draft = describe::draft(examples, sample, model);
        let figures =
            system::write(examples, &draft, LearningMethod::Words, &examples.rows, &tallies).figures(&examples.rows);
        for ((output, tally), (figure, _)) in examples.outputs.iter().zip(tallies).zip(figures) {
            assert!((figure / output.figure(tally) - 1.0).abs() < 0.02, "{figure}, {tally:?} in {model:?}");
        }
    });
}

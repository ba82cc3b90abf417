//! The figure that `learn` reports, against the written file's figure on fresh rows.
//!
//! If the held-back rows had no part in making the system, they are one more random sample of fresh
//! rows. The reported figure's rank among the figures of such samples is then uniform from 0 to 1,
//! whatever the misses' distribution. So the tolerances below come from that law, and from no run.

use fuzzyforge::{Engine, System};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::cli::Folder;

const TABLES: usize = 120;
const FRESH_ROWS: usize = 4000;
const SAMPLES: usize = 2000;
const CLASSES: [&str; 3] = ["red", "green", "blue"];
/// Where an input starts and how far it runs, as for volts, amperes, pascals, farads, seconds since 1970 and degrees.
const UNITS: [(f64, f64); 7] =
    [(210.0, 40.0), (0.5, 15.0), (98e3, 6e3), (1e-9, 4e-8), (1.7e9, 3e6), (-40.0, 90.0), (0.0, 1.0)];
const ROW_COUNTS: [usize; 7] = [30, 80, 50, 80, 120, 60, 1500];

/// A kind of table, from which any number of rows can be drawn.
#[derive(Clone, Copy, Debug)]
struct Source {
    index: usize,
}

impl Source {
    fn has_classes(self) -> bool {
        self.index % 6 == 5
    }

    /// Two inputs, and the output or the index of the class.
    fn row(self, random: &mut Pcg64Mcg) -> ([f64; 2], f64) {
        let [a, b, noise]: [f64; 3] = random.random();
        // In a quarter of the tables, the first input has a long tail.
        let a = if self.index / 6 % 4 == 3 { -(1.0 - a).ln() / 4.0 } else { a };
        let in_unit = |unit: usize, share: f64| UNITS[unit % UNITS.len()].0 + UNITS[unit % UNITS.len()].1 * share;
        let inputs = [in_unit(self.index / 6, a), in_unit(self.index / 6 + 1 + self.index % 3, b)];
        let noise = (noise - 0.5) * [0.0, 0.0, 0.05, 0.0, 0.4][self.index % 5];
        let output = match self.index % 6 {
            0 | 1 => inputs[0] * inputs[1] * (1.0 + noise),
            2 => 5e4 + 300.0 * ((3.0 * a).sin() + b * b + noise),
            3 => 1e-4 * (a / (0.5 + b) + noise),
            4 => -20.0 * ((-2.0 * a).exp() * (1.0 + b) + noise),
            _ => f64::from(u8::from(a + b + noise > 0.8) + u8::from(a * b + noise > 0.35)),
        };
        (inputs, output)
    }

    fn table(self, random: &mut Pcg64Mcg) -> String {
        let line = |_| match self.row(random) {
            ([a, b], class) if self.has_classes() => format!("{a},{b},{}\n", CLASSES[class as usize]),
            ([a, b], output) => format!("{a},{b},{output}\n"),
        };
        format!("A,B,Y\n{}", (0..ROW_COUNTS[self.index % ROW_COUNTS.len()]).map(line).collect::<String>())
    }

    /// For each of many fresh rows, the squared miss, or 1 for a wrong class and 0 for the right one.
    fn losses(self, engine: &Engine, random: &mut Pcg64Mcg) -> Vec<f64> {
        let (mut outputs, mut scratch) = (vec![0.0; engine.output_names().len()], engine.scratch());
        let loss = |_| {
            let (both, expected) = self.row(random);
            let inputs: Vec<f64> = engine.input_names().map(|name| both[usize::from(name == "B")]).collect();
            engine.evaluate(&inputs, &mut outputs, &mut scratch).unwrap();
            match self.has_classes() {
                true => {
                    let winner = engine.winner(0, &outputs, &scratch).map(|winner| winner.label);
                    f64::from(winner != Some(CLASSES[expected as usize]))
                }
                false => (outputs[0] - expected).powi(2),
            }
        };
        (0..FRESH_ROWS).map(loss).collect()
    }

    /// Learns from a table, and returns the reported figure's rank, and whether its interval holds the figure on fresh
    /// rows. A low rank flatters the system.
    fn rank(self) -> (f64, bool) {
        let mut random = Pcg64Mcg::seed_from_u64(self.index as u64);
        let folder = Folder::new().with("t.csv", self.table(&mut random));
        let report = folder.run("learn t.csv --output Y --out new.json --max-rules 4 --json").json();
        let (figure, rows) = (report["held_back"].as_f64().unwrap(), report["held_back_rows"].as_u64().unwrap());
        let reported = if self.has_classes() { 1.0 - figure } else { figure * figure };
        let losses = self.losses(&Engine::new(&System::load(folder.path("new.json")).unwrap()), &mut random);
        let mut sample = || (0..rows).map(|_| losses[random.random_range(0..FRESH_ROWS)]).sum::<f64>() / rows as f64;
        // Shares of rows tie, and a tie counts for a half.
        let below = |sample: f64| match (sample - reported).abs() <= 1e-9 * reported {
            true => 0.5,
            false => f64::from(sample < reported),
        };
        let rank = (0..SAMPLES).map(|_| below(sample())).sum::<f64>() / SAMPLES as f64;
        let fresh = losses.iter().sum::<f64>() / FRESH_ROWS as f64;
        let (reported, fresh) = if self.has_classes() { (reported, fresh) } else { (figure, fresh.sqrt()) };
        println!("table {}: reported {reported:.3e} on {rows} rows, fresh {fresh:.3e}, rank {rank:.4}", self.index);
        let [least, most] = [0, 1].map(|end| report["interval"][end].as_f64().unwrap());
        (rank, (least..=most).contains(&if self.has_classes() { 1.0 - fresh } else { fresh }))
    }
}

#[test]
fn the_reported_figure_is_that_of_the_written_system_on_fresh_rows() {
    let (ranks, are_held): (Vec<f64>, Vec<bool>) = (0..TABLES).map(|index| Source { index }.rank()).unzip();
    let held = are_held.iter().filter(|&&is_held| is_held).count();
    println!("the interval holds the figure on fresh rows in {held} of {TABLES} tables");
    // An interval that holds 95% of the time misses more than 14 of 120 with a chance of 0.1%.
    assert!(TABLES - held <= 14);
    // A true figure is below all 2,000 samples once in 2,001 tables, so 6% of seeds would fail here by chance.
    assert!(ranks.iter().all(|&rank| rank > 0.0), "a figure is too good to be true: {ranks:?}");
    // Of 120 uniform ranks, 6 are expected in the outer 5%, and more than 14 with a chance of 0.1%.
    let outer = ranks.iter().filter(|&&rank| !(0.025..=0.975).contains(&rank)).count();
    assert!(outer <= 14, "{outer} figures are outside the range of 95% of samples: {ranks:?}");
    // The mean of 120 uniform ranks has a standard error of 0.026, and 3.3 of those are passed with a chance of 0.1%.
    let mean = ranks.iter().sum::<f64>() / TABLES as f64;
    assert!((mean - 0.5).abs() < 0.087, "the figures are biased, with a mean rank of {mean}");
}

/// Merging sets can ruin a fit, and a product of inputs is where it did.
#[test]
fn a_product_is_learned_well_whatever_rows_are_drawn() {
    for seed in 0..12 {
        let watts = |rows: usize, seed: u64| {
            super::table("Volts,Amps,Watts", rows, seed, |[a, b, _], _| {
                let (volts, amps) = (210.0 + 40.0 * a, 0.5 + 15.0 * b);
                format!("{volts:.4},{amps:.4},{:.4}", volts * amps)
            })
        };
        let folder = Folder::new().with("t.csv", watts(80, seed)).with("new.csv", watts(200, 100 + seed));
        let report = folder
            .run("learn t.csv --output Watts --out w.json --method clusters --max-rules 3 --check new.csv --json")
            .json();
        assert!(report["check"].as_f64().unwrap() < 1.0, "seed {seed}: {report}");
    }
}

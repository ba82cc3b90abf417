//! Rows of totals, in learning and fitting.

use rand::{RngExt, SeedableRng};

use crate::cli::{Folder, Run};
use crate::support::assert_mentions;

/// Twenty rows of `Heat` and `Fan`, with two decimals.
fn rows() -> Vec<[f64; 2]> {
    let mut random = rand_pcg::Pcg64Mcg::seed_from_u64(1);
    let mut row = || {
        let heat = f64::from(random.random_range(50..800));
        [heat / 100.0, (9.0 * heat + f64::from(random.random_range(0..300))) / 100.0]
    };
    (0..20).map(|_| row()).collect()
}

fn named(rows: &[[f64; 2]]) -> String {
    rows.iter().map(|[heat, fan]| format!("room,{heat},{fan}\n")).collect()
}

/// The cells of the columns' sums, each divided by `count`.
fn sums(rows: &[[f64; 2]], count: f64) -> String {
    [0, 1].map(|column| format!("{:.2}", rows.iter().map(|row| row[column]).sum::<f64>() / count)).join(",")
}

/// What learning and fitting print on stderr, and the systems that they write.
fn learn_and_fit(table: String) -> [(String, String); 2] {
    let folder = Folder::new().with("t.csv", table);
    ["learn t.csv --output Fan --max-rules 2", "tune data --system fan.json --csv t.csv --iterations 3"].map(|call| {
        let run = folder.run(&format!("{call} --out new.json"));
        assert_eq!(run.status, 0, "{run:?}");
        (run.stderr, folder.read("new.json") + &run.stdout)
    })
}

#[test]
fn a_row_of_totals_is_left_out_whatever_its_label() {
    let (rows, header) = (rows(), "Place,Heat,Fan\n");
    let (all, total, average) = (named(&rows), sums(&rows, 1.0), sums(&rows, 20.0));
    let with_subtotal = |part: &[[f64; 2]]| format!("{}Yläkerta,{}\n", named(part), sums(part, 1.0));
    let clean = learn_and_fit(format!("{header}{all}"));
    for (body, line) in [
        (format!("{all}Gesamt,{total}\n"), 22),
        (format!("{all}Σύνολο,{total}\n"), 22),
        (format!("{all}\n,{total}\n"), 23),
        (format!("Alles,{total}\n{all}"), 2),
        (format!("{all}Keskiarvo,{average}\n"), 22),
        (format!("{all}Total,{total}\nAverage,{average}\n"), 23),
        (format!("{all}Total,120,1100\n"), 22),
        (format!("{all}room,Kokku,{}\n", total.split_once(',').unwrap().1), 22),
        (format!("{}{}Kaikki,{total}\n", with_subtotal(&rows[..8]), with_subtotal(&rows[8..])), 10),
    ] {
        for ((notes, written), (_, expected)) in learn_and_fit(format!("{header}{body}")).iter().zip(&clean) {
            assert_mentions(notes, &[&format!("line {line}: the row has the totals or averages of others")]);
            assert_eq!(written, expected, "{body}");
        }
    }
}

#[test]
fn a_real_row_is_kept_although_it_looks_like_totals() {
    let doubling = (0..16).map(|step| format!("a,{step},{}\n", 1 << step)).collect();
    let planned = (0..25).filter(|&at| at != 12).chain([12]).map(|at| (at / 5, at % 5));
    let planned =
        planned.map(|(a, b)| format!("a,{},{}\n", 1.37 * f64::from(a), 7.13 * f64::from(a + 2 * b))).collect();
    let counting = (1..=20).map(|step| format!("a,{step},{}\n", 3.217 * f64::from(step))).collect();
    let all = named(&rows());
    for body in [format!("{all}Total,3.5,33\n"), format!("{all}Giant,80,700\n"), doubling, planned, counting] {
        let folder = Folder::new().with("t.csv", format!("Place,Heat,Fan\n{body}"));
        let run: Run = folder.run("learn t.csv --output Fan --max-rules 2 --out new.json --json");
        assert_eq!(run.json()["rows"], body.lines().count(), "{run:?}");
    }
}

//! Ratios against ferrifuzz and pyit2fls, which are run and never linked.
//!
//! `FUZZYFORGE_PYTHON` may name an interpreter that has them.

pub mod support;

use std::fs;

use fuzzyforge::System;

use support::process::python_peer;
use support::systems::{Workload, preset, type_2};
use support::{Target, by_turns, heading, time_ratio};

const RUNS: usize = 3;
const OUR_ROWS: usize = 200_000;
/// Every output's range is 0 to 1.
const TOLERANCE: f64 = 1e-6;

fn main() {
    heading("Batches on one core: the peer's time for a row against ours");
    let file = preset("turret/FireControl.json");
    let (system, work) = (System::load(&file).unwrap(), |rows| Workload::fire_control(&file, rows));
    compare("FireControl", &system, work, ("ferrifuzz", 100_000, 150.0));
    for (caption, system) in [("Type-2 Mamdani", type_2(false)), ("Type-2 Takagi-Sugeno", type_2(true))] {
        for peer in [("pyit2fls", 500, 300.0), ("ferrifuzz", 20_000, 10.0)] {
            compare(caption, &system, |rows| Workload::new(&system, rows), peer);
        }
    }
}

/// The peer takes fewer rows than we do, and has a ratio that we should reach.
fn compare(caption: &str, system: &System, work: impl Fn(usize) -> Workload, (peer, rows, least): (&str, usize, f64)) {
    let folder = tempfile::tempdir().unwrap();
    let (file, table) = (folder.path().join("system.json"), folder.path().join("rows.csv"));
    let (theirs, ours) = (work(rows), work(OUR_ROWS));
    system.save(&file).unwrap();
    fs::write(&table, theirs.table(",")).unwrap();
    let Some((_, results)) = python_peer(peer, [&file, &table]) else { return };

    // ferrifuzz has no result where no rule fires.
    let gap =
        |(row, result): (&[f64], &Option<f64>)| Some((theirs.engine.trace(row).ok()?.outputs()[0] - (*result)?).abs());
    let gap = theirs.each_row().zip(&results).filter_map(gap).reduce(f64::max).unwrap_or(f64::INFINITY);
    let remark = if gap <= TOLERANCE { String::new() } else { format!(" (results differ by up to {gap:.1e})") };
    let times = by_turns(
        RUNS,
        || python_peer(peer, [&file, &table]).unwrap().0 / rows as f64,
        || (0..RUNS).map(|_| ours.time_batch()).fold(f64::INFINITY, f64::min),
    );
    time_ratio(&format!("{caption}, against {peer}{remark}"), times, Target::AtLeast(least));
}

//! The command line as a whole process: start-up, tables, memory and tuning.

pub mod support;

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use support::process::{fuzzyforge, peak_memory, run};
use support::systems::{Workload, preset};
use support::{Target, best_of, by_turns, figure, heading, ratio, rounded, time, time_ratio};

const ROWS: usize = 200_000;

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let system = preset("turret/FireControl.json");
    let eval = |rows: usize| {
        let (table, mut command) = (folder.path().join(format!("{rows}.csv")), fuzzyforge());
        fs::write(&table, Workload::fire_control(&system, rows).table(",")).unwrap();
        command.arg("eval").arg(&system).arg("--csv").arg(table);
        command
    };
    let (mut few, mut short, mut long) = (eval(4000), eval(ROWS), eval(10 * ROWS));

    heading("The command line");
    figure(
        "Starting, and evaluating one FireControl row",
        time(best_of(50, || run(fuzzyforge().arg("eval").arg(&system)))),
    );
    figure("eval --csv, 200,000 rows", time(best_of(7, || run(&mut short))));

    heading("Peak memory");
    let mut swarm = fuzzyforge();
    let constants = ["brain=fuzzy", "dweebs=100000", "bullies=1000", "arena=1060", "steps=60"];
    swarm.args(["sim", "swarm"]).args(constants.iter().flat_map(|constant| ["--set", constant]));
    if let [Some(short), Some(long), Some(swarm)] = [&mut short, &mut long, &mut swarm].map(peak_memory) {
        let detail = format!("{} MB against {} MB", rounded(long), rounded(short));
        ratio("eval --csv, 2,000,000 rows against 200,000", long / short, Target::AtMost(1.1), &detail);
        figure("sim swarm, 100,000 fuzzy dweebs", format!("{} MB", rounded(swarm)));
    } else {
        println!("  Not measured: this system has no /proc to read it from.");
    }

    heading("Tuning on two cores");
    let out = folder.path().join("Tuned.json");
    let mut in_world = tune("swarm", &preset("swarm/Dweeb.json"), &out);
    compare_cores("tune swarm", in_world.args(["--scenario", "fuzzy", "--iterations", "5"]));
    let expected = folder.path().join("expected.csv");
    run(few.args(["--samples", "11"]).stdout(File::create(&expected).unwrap()));
    // Proving the requirements of each candidate would take most of the time, and many minutes in all.
    let (bare, mut fire_control) = (folder.path().join("Bare.json"), fuzzyforge::System::load(&system).unwrap());
    fire_control.requirements = Default::default();
    fire_control.save(&bare).unwrap();
    compare_cores("tune data", tune("data", &bare, &out).arg("--csv").arg(expected).args(["--iterations", "300"]));
}

fn tune(goal: &str, system: &Path, out: &Path) -> Command {
    let mut command = fuzzyforge();
    command.args(["tune", goal, "--system"]).arg(system).arg("--out").arg(out);
    command
}

fn compare_cores(caption: &str, command: &mut Command) {
    let command = std::cell::RefCell::new(command);
    let on = |threads| run(command.borrow_mut().env("RAYON_NUM_THREADS", threads));
    time_ratio(caption, by_turns(7, || on("1"), || on("2")), Target::AtLeast(1.7));
}

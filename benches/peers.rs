//! Ratios against the `fuzzylite` command, which is run and never linked.
//!
//! `cargo bench --bench peers -- FOLDER` compares the systems under FOLDER as well as the presets.
//! Both sides read one `.fll` file, so they take the same samples: our export of a preset, or
//! fuzzylite's own of any other file.

pub mod support;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};

use fuzzyforge::System;

use support::process::{fuzzyforge, run};
use support::systems::{Workload, gaussians, preset, ranges};
use support::{Target, by_turns, heading, ratio, time_ratio};

const RUNS: usize = 3;
/// Results agree if they lie within this share of the output's range.
const TOLERANCE: f64 = 1e-6;
/// fuzzylite takes a degree under 1e-6 for zero and close degrees for equal, which decides a few rows.
const SHARE_THAT_MAY_DIFFER: f64 = 0.01;

fn main() -> ExitCode {
    if Command::new("fuzzylite").output().is_err() {
        println!("\nNothing was compared: there is no fuzzylite command. On Debian, run `apt install fuzzylite`.");
        return ExitCode::SUCCESS;
    }
    let mut groups = vec![preset("")];
    groups.extend(std::env::args_os().skip(1).filter(|argument| argument != "--bench").map(PathBuf::from));
    if let Some(missing) = groups.iter().find(|folder| !folder.is_dir()) {
        eprintln!("error: {} is not a folder", missing.display());
        return ExitCode::FAILURE;
    }
    let folder = tempfile::tempdir().unwrap();
    let peer = Peer { system: folder.path().join("system.fll"), rows: folder.path().join("rows.fld") };
    if let Err(why) = fire_control(&peer).and_then(|()| gaussian_tables(&peer)) {
        eprintln!("error: {why}");
        return ExitCode::FAILURE;
    }
    groups.iter().for_each(|folder| compare_all(&peer, folder));
    ExitCode::SUCCESS
}

fn fire_control(peer: &Peer) -> Result<(), String> {
    heading("FireControl as exported, one core: fuzzylite's time against ours");
    let system = peer.take(&preset("turret/FireControl.json"))?;
    let work = Workload::fire_control(&peer.system, 200_000);
    if let Some(difference) = peer.check(&system, &work)? {
        return Err(difference);
    }
    time_ratio("A batch", peer.race(&work), Target::AtLeast(80.0));
    time_ratio("A table of 200,000 rows, whole process", peer.race_table(&work), Target::AtLeast(20.0));
    Ok(())
}

fn gaussian_tables(peer: &Peer) -> Result<(), String> {
    heading("Tables of 100,000 rows through 25 rules on five Gaussians, whole process, one core");
    let file = peer.system.with_extension("json");
    for (aggregation, defuzzifier) in [
        ("Maximum", "Centroid"),
        ("Maximum", "Bisector"),
        ("Maximum", "MeanOfMaxima"),
        ("ProbabilisticSum", "Centroid"),
    ] {
        gaussians(aggregation, defuzzifier).save(&file).map_err(|error| error.to_string())?;
        let system = peer.take(&file)?;
        let difference = peer.check(&system, &Workload::new(&system, 2000))?;
        let remark = difference.map(|it| format!(" ({it})")).unwrap_or_default();
        let times = peer.race_table(&Workload::new(&system, 100_000));
        time_ratio(&format!("{aggregation}, {defuzzifier}{remark}"), times, Target::AtLeast(60.0));
    }
    Ok(())
}

fn compare_all(peer: &Peer, folder: &Path) {
    heading(&format!("Batches of the systems under {}", folder.display()));
    let (mut agreeing, mut differing, mut left_out) = (Vec::new(), Vec::new(), Vec::new());
    for file in systems_under(folder) {
        let name = file.strip_prefix(folder).unwrap_or(&file).display().to_string();
        let compared = peer.take(&file).and_then(|system| {
            let work = Workload::new(&system, 10_000);
            peer.check(&system, &work).map(|difference| (difference, peer.race(&work)))
        });
        match compared {
            Ok((None, times)) => {
                time_ratio(&name, times, Target::AtLeast(20.0));
                agreeing.push(times[0] / times[1]);
            }
            Ok((Some(difference), times)) => {
                time_ratio(&format!("{name} ({difference})"), times, Target::AtLeast(20.0));
                differing.push(times[0] / times[1]);
            }
            Err(why) => left_out.push(format!("  {name} is left out: {why}")),
        }
    }
    left_out.iter().for_each(|line| println!("{line}"));
    summarise("that agree", &agreeing);
    if !differing.is_empty() {
        summarise("that both sides run", &[agreeing, differing].concat());
    }
}

fn summarise(which: &str, ratios: &[f64]) {
    if let Some(least) = ratios.iter().copied().reduce(f64::min) {
        let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
        ratio(&format!("Geometric mean of the {} {which}", ratios.len()), mean, Target::AtLeast(60.0), "");
        ratio("The least of them", least, Target::AtLeast(20.0), "");
    }
}

fn systems_under(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let found = paths.into_iter().flat_map(|path| match extension(&path).as_str() {
        _ if path.is_dir() => systems_under(&path),
        "fis" | "fcl" | "fll" => vec![path],
        // Scenarios are JSON too.
        "json" if System::load(&path).is_ok() => vec![path],
        _ => Vec::new(),
    });
    found.collect()
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The files through which fuzzylite is driven.
struct Peer {
    system: PathBuf,
    rows: PathBuf,
}

impl Peer {
    /// Turns a file into the `.fll` that both sides read.
    fn take(&self, file: &Path) -> Result<System, String> {
        fs::write(&self.system, "").unwrap();
        if extension(file) == "json" {
            let status = fuzzyforge().arg("convert").arg(file).arg(&self.system).status().unwrap();
            status.success().then_some(()).ok_or("it cannot be exported")?;
        } else {
            let mut command = fuzzylite(file, &extension(file), &self.system, "fll");
            command.status().unwrap();
        }
        // fuzzylite's exit status does not tell.
        if fs::metadata(&self.system).unwrap().len() == 0 {
            return Err("fuzzylite does not load it".into());
        }
        System::load(&self.system).map_err(|error| format!("we do not load fuzzylite's copy: {error}"))
    }

    /// Evaluates the rows that were last checked.
    fn evaluation(&self, results: &Path) -> Command {
        let mut command = fuzzylite(&self.system, "fll", results, "fld");
        command.arg("-d").arg(&self.rows).args(["-dheader", "false"]);
        command
    }

    /// Gives fuzzylite the rows, and says how its results differ from ours, if they do.
    fn check(&self, system: &System, work: &Workload) -> Result<Option<String>, String> {
        fs::write(&self.rows, work.table(" ")).unwrap();
        let (results, ranges) = (self.rows.with_extension("out"), ranges(system, "Outputs"));
        self.evaluation(&results).args(["-dinputs", "false"]).status().unwrap();
        let text = fs::read_to_string(&results).unwrap_or_default();
        let theirs: Vec<f64> = text.split_whitespace().map_while(|word| word.parse().ok()).collect();
        let ours = results_over_time(work);
        if theirs.len() != ours.len() {
            return Err("fuzzylite does not evaluate it".into());
        }
        let pairs = ours.iter().zip(theirs).zip(ranges.iter().cycle());
        let agreeing = pairs.filter(|((ours, theirs), range)| {
            (ours.is_nan() && theirs.is_nan()) || (*ours - theirs).abs() <= TOLERANCE * (range.end - range.start)
        });
        let share = 1.0 - agreeing.count() as f64 / ours.len() as f64;
        Ok((share > SHARE_THAT_MAY_DIFFER).then(|| format!("{:.0}% of results differ", share * 100.0)))
    }

    /// The seconds that fuzzylite's command takes to write the results for a table, and that ours does.
    fn race_table(&self, work: &Workload) -> [f64; 2] {
        let (table, results) = (self.rows.with_extension("csv"), self.rows.with_extension("out"));
        fs::write(&self.rows, work.table(" ")).unwrap();
        fs::write(&table, work.table(",")).unwrap();
        let ours = |_| {
            let mut command = fuzzyforge();
            command.env("RAYON_NUM_THREADS", "1").arg("eval").arg(&self.system).arg("--csv").arg(&table);
            run(command.stdout(File::create(&results).unwrap()))
        };
        by_turns(2, || run(&mut self.evaluation(&results)), || (0..RUNS).map(ours).fold(f64::INFINITY, f64::min))
    }

    /// fuzzylite's seconds for each of the rows that were last checked, and ours.
    fn race(&self, work: &Workload) -> [f64; 2] {
        let theirs = || {
            let output = Command::new("fuzzylite").arg("benchmark").args([&self.system, &self.rows]).arg("1").output();
            let report = String::from_utf8_lossy(&output.unwrap().stdout).into_owned();
            let nanoseconds = report.split_whitespace().last().and_then(|word| word.parse::<f64>().ok());
            nanoseconds.expect("the report ends with the time of the run") * 1e-9 / work.rows as f64
        };
        by_turns(RUNS, theirs, || work.time_batch())
    }
}

fn fuzzylite(from: &Path, from_format: &str, to: &Path, to_format: &str) -> Command {
    let mut command = Command::new("fuzzylite");
    command.arg("-i").arg(from).args(["-if", from_format, "-o"]).arg(to).args(["-of", to_format, "-decimals", "12"]);
    command.stdout(Stdio::null()).stderr(Stdio::null());
    command
}

/// The batch's results, except that an output may hold its last value, as it does in fuzzylite.
fn results_over_time(work: &Workload) -> Vec<f64> {
    let (mut results, mut scratch, engine) = (work.outputs(), work.engine.scratch(), &work.engine);
    engine.evaluate_batch(&work.inputs, &mut results, &mut scratch).unwrap();
    let mut last = vec![f64::NAN; engine.output_names().len()];
    for (row, results) in work.each_row().zip(results.chunks_mut(last.len().max(1))) {
        engine.step(row, &mut last, &mut scratch).unwrap();
        if scratch.fallbacks() > 0 {
            results.copy_from_slice(&last);
        }
    }
    results
}

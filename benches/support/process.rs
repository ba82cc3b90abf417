//! Measures whole processes.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

/// The real binary, with nothing to print to.
pub fn fuzzyforge() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_fuzzyforge"));
    command.stdout(std::process::Stdio::null()).stderr(std::process::Stdio::null());
    command
}

/// The seconds from starting a command to its end.
pub fn run(command: &mut Command) -> f64 {
    super::seconds(|| assert!(command.status().unwrap().success(), "{command:?} failed"))
}

/// The most megabytes that a command held, where the system tells. It is read every millisecond.
pub fn peak_memory(command: &mut Command) -> Option<f64> {
    let (mut child, mut peak) = (command.spawn().unwrap(), None);
    loop {
        std::thread::sleep(Duration::from_millis(1));
        peak = peak_memory_of(child.id()).or(peak);
        if let Some(status) = child.try_wait().unwrap() {
            assert!(status.success(), "{command:?} failed");
            return peak;
        }
    }
}

/// The most megabytes that a running process has held, where the system tells.
pub fn peak_memory_of(id: u32) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{id}/status")).ok()?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next())?;
    Some(kibibytes.parse::<f64>().ok()? * 1024.0 / 1e6)
}

/// The seconds that a peer in `python_peers.py` takes on one core, and its results. `None` if it is not installed.
pub fn python_peer(peer: &str, files: [&Path; 2]) -> Option<(f64, Vec<Option<f64>>)> {
    let mut command = Command::new(std::env::var_os("FUZZYFORGE_PYTHON").unwrap_or("python3".into()));
    command.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/python_peers.py")).arg(peer).args(files);
    let output = command.envs([("RAYON_NUM_THREADS", "1"), ("OMP_NUM_THREADS", "1")]).output().ok()?;
    let found = serde_json::from_slice(&output.stdout).ok();
    if found.is_none() {
        let errors = String::from_utf8_lossy(&output.stderr);
        println!("  {peer} did not run; FUZZYFORGE_PYTHON may name an interpreter that has it");
        println!("  {}", errors.lines().last().unwrap_or_default());
    }
    found
}

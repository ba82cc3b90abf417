//! The real binary, run in a folder of its own.

mod arena;
mod categories;
mod check;
mod comments;
mod controller;
mod convert;
mod decisions;
mod diff;
mod eval;
mod forms;
mod help;
mod identify;
mod learn;
mod limits;
mod manual;
mod margins;
mod new;
mod plant;
mod plot;
mod preview;
mod project;
mod replacing;
mod report;
mod requirements;
mod rule_table;
#[cfg(unix)]
mod saving;
mod scenario;
mod sim;
mod table;
mod tune;
mod tune_data;
mod type_2;
mod workbook;

use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;

use crate::support::{assert_mentions, fan};

/// A temporary folder that starts with `fan.json`.
pub struct Folder(tempfile::TempDir);

#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap()).with("fan.json", fan().to_string())
    }

    pub fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        std::fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// `arguments` are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_fuzzyforge"));
        command.current_dir(&self.0).args(arguments.split(' '));
        command
    }

    /// A shell script in which `$0` is the program.
    #[cfg(unix)]
    pub fn script(&self, script: &str) -> Command {
        let mut command = Command::new("sh");
        command.current_dir(&self.0).args(["-c", script, env!("CARGO_BIN_EXE_fuzzyforge")]);
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        Run::of(&mut self.command(arguments))
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code().unwrap(), stdout, stderr }
    }

    /// Asserts success with nothing on stderr.
    #[track_caller]
    pub fn prints(&self, expected: &str) {
        assert_eq!((self.status, &*self.stdout, &*self.stderr), (0, expected, ""));
    }

    #[track_caller]
    pub fn fails(&self, status: i32, parts: &[&str]) {
        assert_eq!(self.status, status, "{self:?}");
        assert_mentions(&self.stderr, parts);
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

/// A system whose `Noise` is ten times `Fan`, up to a `Fan` of 8.
pub fn noise() -> String {
    fan().to_string().replace("Fan", "Noise").replace("Heat", "Fan")
}

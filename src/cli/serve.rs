//! `fuzzyforge serve`.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use fuzzyforge::Design;
use fuzzyforge::internal::files::{self, Consent, FileKind, Watcher, paths};
use fuzzyforge::internal::link::{self, CsvWriter, Served, Server};
use fuzzyforge::internal::model::name;

use super::{Failure, Force, messages};

/// How often the files are looked at.
const POLL: Duration = Duration::from_millis(100);

/// Answer a running game over the live link, with no window
#[derive(clap::Args)]
#[command(after_help = r#"Examples:
  fuzzyforge serve Guard.json                        listen on the usual port
  fuzzyforge serve *.json --port 0 --record run.csv  pick a free port, and keep every request

Each request is one line of JSON, such as {"system": "Guard", "inputs": {"Health": 0.4}}.
A file is loaded again when it changes. Ctrl-C ends the program."#)]
pub struct Serve {
    /// The systems and projects to answer for. A request names one by its file's stem
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The port on 127.0.0.1; 0 picks a free one
    #[arg(long, value_name = "N", default_value_t = link::DEFAULT_PORT)]
    port: u16,
    /// Write each request and its answer to this table, after the rows of an earlier recording
    #[arg(long, value_name = "FILE.csv")]
    record: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
}

/// A file that is served, and watched together with its members.
struct Watched {
    path: PathBuf,
    watcher: Watcher,
    served: Served,
}

impl Watched {
    /// Reads the file, and says whether it is sound. If it is not, stderr has the reasons.
    fn load(&mut self) -> bool {
        // The file is watched before it is read, so that a write in between is seen later.
        self.watcher.add(&self.path);
        let loaded = files::load_chain(&self.path, |system| system);
        let Ok(loaded) = loaded.inspect_err(|error| messages::say(format_args!("error: {error}"))) else {
            return false;
        };
        loaded.files.iter().for_each(|(path, _)| self.watcher.add(path));
        messages::say_chain_faults(&self.path, &loaded);
        let design = Design::of(&loaded.chain);
        self.served.offer(&design);
        !design.is_partial()
    }
}

impl Serve {
    pub fn run(self, out: &mut impl Write) -> Result<(), Failure> {
        let mut files = self.load()?;
        let all = |files: &[Watched]| files.iter().map(|file| file.served.clone()).collect();
        let (wake, woken) = mpsc::sync_channel(1);
        let (is_stopped, is_recording) = (Arc::new(AtomicBool::new(false)), self.record.is_some());
        let server = Server::start(self.port, all(&files), move || _ = is_recording && wake.try_send(()).is_ok());
        let server = server.map_err(|error| Failure::Bad(format!("{error} with --port")))?;
        let mut table = self.record.as_ref().map(|path| start_table(path, &files, self.force.consent())).transpose()?;
        let stop = is_stopped.clone();
        // Without the handler, Ctrl-C ends the program as usual, and at worst the last rows are lost.
        let _ = ctrlc::set_handler(move || stop.store(true, Ordering::Relaxed));
        writeln!(out, "listening on {}", server.address())?;
        out.flush()?;

        let (mut polled, mut last_fault) = (Instant::now(), None);
        loop {
            let _ = woken.recv_timeout(POLL);
            let (is_last, fault, recording) =
                (is_stopped.load(Ordering::Relaxed), server.status().fault, server.take_recording());
            if let Some((table, path)) = table.as_mut().zip(self.record.as_ref()) {
                table.write(&recording).map_err(|error| unwritable(path, &error))?;
            }
            if let Some(fault) = fault.filter(|fault| Some(fault) != last_fault.as_ref()) {
                messages::say(format_args!("warning: {}", last_fault.insert(fault)));
            }
            if is_last {
                return Ok(());
            }
            if polled.elapsed() >= POLL {
                polled = Instant::now();
                let changed: Vec<_> = files
                    .iter_mut()
                    .filter_map(|file| (!file.watcher.changed().is_empty()).then(|| reload(file, table.as_ref())))
                    .collect();
                server.serve(all(&files));
                changed.into_iter().for_each(messages::say);
            }
        }
    }

    fn load(&self) -> Result<Vec<Watched>, Failure> {
        let mut files: Vec<Watched> = Vec::new();
        for path in &self.files {
            let served = Served::new(files::system_name(path));
            if let Some(twin) = files.iter().find(|file| name::same(&file.served.name, &served.name)) {
                let (first, second) = (twin.path.display(), path.display());
                return Err(Failure::Usage(format!(
                    "{first} and {second} would both be called {}; rename one",
                    served.name
                )));
            }
            let mut file = Watched { path: path.clone(), watcher: Watcher::default(), served };
            if !file.load() {
                return Err(Failure::Reported);
            }
            files.push(file);
        }
        Ok(files)
    }
}

/// Reads a changed file, and gives a line that says what came of it.
fn reload(file: &mut Watched, table: Option<&CsvWriter<impl Write>>) -> String {
    let is_sound = file.load();
    let lacks_columns = table.zip(file.served.columns()).is_some_and(|(table, columns)| !table.holds(columns));
    match (file.path.display(), is_sound) {
        (path, false) => format!("warning: {path} is broken, so its last sound version goes on answering"),
        (path, true) if lacks_columns => {
            format!("warning: loaded {path} again; start afresh to record its new variables")
        }
        (path, true) => format!("note: loaded {path} again"),
    }
}

/// Opens the recording. An earlier one with the same columns is added to, since a game cannot be played again.
fn start_table(path: &Path, files: &[Watched], consent: Consent) -> Result<CsvWriter<BufWriter<File>>, Failure> {
    if files.iter().flat_map(|file| file.watcher.paths()).any(|served| paths::is_same_file(served, path)) {
        return Err(Failure::Usage(format!("{} is being served; record to another file", path.display())));
    }
    let columns = || files.iter().filter_map(|file| file.served.columns()).map(|columns| &**columns);
    let mut heading = Vec::new();
    CsvWriter::new(&mut heading, columns())?;
    let table = if consent != Consent::Anything && path.is_file() && files::read(path)?.starts_with(&heading) {
        messages::say(format_args!("note: adding to the recording in {}; --force starts it afresh", path.display()));
        open_at_next_row(path).map(|file| CsvWriter::resume(BufWriter::new(file), columns()))
    } else {
        files::check_result(path, FileKind::Recording, consent)?;
        File::create(path).and_then(|file| CsvWriter::new(BufWriter::new(file), columns()))
    };
    table.map_err(|error| unwritable(path, &error))
}

/// Opens a table to add rows. A kill may have cut its last row short.
fn open_at_next_row(path: &Path) -> io::Result<File> {
    let (mut file, mut last) = (File::options().read(true).append(true).open(path)?, [0]);
    file.seek(SeekFrom::End(-1))?;
    file.read_exact(&mut last)?;
    if last != *b"\n" {
        file.write_all(b"\n")?;
    }
    Ok(file)
}

fn unwritable(path: &Path, error: &io::Error) -> Failure {
    Failure::Bad(format!("cannot write {}: {error}", path.display()))
}

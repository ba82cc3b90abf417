//! What `eval` works on: its files joined into one chain, and the values given for its inputs.

use std::path::{Path, PathBuf};

use fuzzyforge::internal::files;
use fuzzyforge::internal::model::{Diagnostic, Side, System, Variable, name};
use fuzzyforge::internal::project::{Chain, Feed, Port};

use crate::cli::{Failure, messages};

/// The systems and projects on the command line, in a row.
pub struct Subject {
    /// The systems of all the files.
    pub chain: Chain,
    /// For each of the chain's inputs, the value that the command line gives it.
    pub given: Vec<Option<f64>>,
    /// Where each of the chain's members came from.
    origins: Vec<Origin>,
}

/// Where a member came from.
struct Origin {
    /// The system's own file.
    file: PathBuf,
    /// The index of the command line's file that is this system, or that lists it.
    argument: usize,
    is_in_project: bool,
}

impl Subject {
    /// Loads each file and reports its faults. `prepare` may change a system before it is compiled.
    ///
    /// A project with faulty wiring is refused, because an input would silently lose its source.
    pub fn load(paths: &[PathBuf], prepare: impl Fn(System) -> System) -> Result<Self, Failure> {
        let (mut parts, mut origins) = (Vec::new(), Vec::new());
        for (argument, path) in paths.iter().enumerate() {
            let loaded = files::load_chain(path, &prepare)?;
            messages::say_chain_faults(path, &loaded);
            if loaded.chain.diagnostics().iter().any(Diagnostic::is_error) {
                return Err(Failure::Reported);
            }
            let is_in_project = loaded.project.is_some();
            origins.extend(loaded.files.into_iter().map(|(file, _)| Origin { file, argument, is_in_project }));
            parts.push(loaded.chain);
        }
        let chain = Chain::sequence(parts);
        let given = vec![None; chain.input_names().len()];
        Ok(Self { chain, given, origins })
    }

    /// Gives a value to the inputs whose name or, failing that, label is `wanted`.
    pub fn give(&mut self, wanted: &str, value: f64) -> Result<(), Failure> {
        let chain = &self.chain;
        let by_name = chain.feeds().any(|(port, _)| name::same(&chain.input(port).name, wanted));
        let is_meant =
            |input: &Variable| if by_name { name::same(&input.name, wanted) } else { input.answers_to(wanted) };
        let (mut open, mut link) = (Vec::new(), None);
        for (port, feed) in chain.feeds().filter(|&(port, _)| is_meant(chain.input(port))) {
            match feed {
                Feed::Input(index) if self.given[index].is_some() => {
                    return Err(Failure::Usage(format!("{} is given twice", chain.input(port).name)));
                }
                Feed::Input(index) => open.push(index),
                Feed::Output(from) => link = Some((from, port)),
            }
        }
        if open.is_empty() {
            return Err(Failure::Usage(self.why_not_open(wanted, link)));
        }
        open.into_iter().for_each(|index| self.given[index] = Some(value));
        Ok(())
    }

    /// Why no input called `wanted` takes a value. `link` is the connection that feeds it, if any.
    fn why_not_open(&self, wanted: &str, link: Option<(Port, Port)>) -> String {
        let quoted = name::quoted(wanted);
        match link {
            Some(link) if self.crosses_files(link) => {
                format!("{quoted} is worked out by an earlier file; leave that file out to give it yourself")
            }
            Some((from, to)) => format!(
                "{quoted} is fed by {}; evaluate {} alone to give it yourself",
                self.chain.address(Side::Output, from),
                self.chain.members()[to.member].name
            ),
            None => {
                let mut names: Vec<&str> = self.chain.input_names().collect();
                names.sort_unstable();
                names.dedup();
                format!("there is no input {quoted}; {}", name::hint(wanted, names))
            }
        }
    }

    /// The chain's inputs: each one's given value, or else its default.
    pub fn inputs(&self) -> Vec<f64> {
        self.given.iter().zip(self.chain.default_inputs()).map(|(given, default)| given.unwrap_or(default)).collect()
    }

    /// The file that holds a member.
    pub fn file(&self, member: usize) -> &Path {
        &self.origins[member].file
    }

    /// Whether a member is part of a project, rather than a file of the command line.
    pub fn is_in_project(&self, member: usize) -> bool {
        self.origins[member].is_in_project
    }

    /// What to call a member's input: `System.Input` if another system of its project has one of
    /// that name, and otherwise its plain name.
    pub fn input_name(&self, port: Port) -> String {
        let plain = &self.chain.input(port).name;
        let is_shared = self.chain.members().iter().zip(&self.origins).enumerate().any(|(index, (other, origin))| {
            index != port.member
                && origin.argument == self.origins[port.member].argument
                && other.system.find_on(Side::Input, plain).is_some()
        });
        if is_shared { self.chain.address(Side::Input, port).to_string() } else { plain.clone() }
    }

    /// The connections from one file of the command line to a later one.
    pub fn links_between_files(&self) -> Vec<(Port, Port)> {
        self.chain.links().filter(|&link| self.crosses_files(link)).collect()
    }

    fn crosses_files(&self, (from, to): (Port, Port)) -> bool {
        self.origins[from.member].argument != self.origins[to.member].argument
    }

    /// Why a row of `outputs` ends the run, if one of `links` carries an undefined value in it.
    pub fn refusal(&self, links: &[(Port, Port)], outputs: &[f64]) -> Option<String> {
        let is_undefined =
            |&&(from, to): &&(Port, Port)| !self.chain.input(to).accepts(outputs[self.chain.output_index(from)]);
        links.iter().find(is_undefined).map(|&(_, to)| {
            let (file, input) = (self.file(to.member).display(), &self.chain.input(to).name);
            format!("{file}: {input} is undefined, because an earlier file gave it no value")
        })
    }
}

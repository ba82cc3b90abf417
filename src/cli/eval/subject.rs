//! What `eval` works on: its files joined into one chain, and the values given for its inputs.

use std::path::{Path, PathBuf};

use fuzzyforge::EvalError;
use fuzzyforge::internal::design::{Design, DesignTrace};
use fuzzyforge::internal::files;
use fuzzyforge::internal::model::{Diagnostic, Side, System, Variable, name, number};
use fuzzyforge::internal::project::{Chain, Feed, Port};

use crate::cli::{Failure, messages};

/// The systems and projects on the command line, in a row.
pub struct Subject {
    /// The systems of all the files.
    pub chain: Chain,
    /// The chain with its controllers.
    pub design: Design,
    /// For each of the design's inputs, the value that the command line gives it.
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
        Ok(Self::of(Chain::sequence(parts), origins))
    }

    fn of(chain: Chain, origins: Vec<Origin>) -> Self {
        let design = Design::of(&chain);
        let given = vec![None; design.input_names().len()];
        Self { given, chain, design, origins }
    }

    /// The same files with no controllers, and no values given.
    pub fn fuzzy_part(self) -> Self {
        Self::of(self.chain.without_controllers(), self.origins)
    }

    /// Whether `wanted` is a fuzzy input that a controller works out, and so none of the design's inputs.
    pub fn is_behind_controller(&self, wanted: &str) -> bool {
        let has = |system: &System| system.inputs.iter().any(|input| input.answers_to(wanted));
        has(self.chain.interface()) && !has(self.design.interface())
    }

    /// Gives the value that `text` spells to the inputs whose name or, failing that, label is `wanted`.
    pub fn give(&mut self, wanted: &str, text: &str) -> Result<(), Failure> {
        let (chain, inputs) = (&self.chain, &self.design.interface().inputs);
        let fed = || self.links().map(|link| (link, chain.input(link.1)));
        let by_name = inputs.iter().chain(fed().map(|(_, input)| input)).any(|it| name::same(&it.name, wanted));
        let is_meant =
            |input: &Variable| if by_name { name::same(&input.name, wanted) } else { input.answers_to(wanted) };
        // Members that share an input may each have a label of their own for it.
        let is_read = |index: usize| {
            let mut readers = chain.feeds().filter(|&(_, feed)| feed == Feed::Input(index));
            !self.design.has_controller() && readers.any(|(port, _)| is_meant(chain.input(port)))
        };
        let open: Vec<usize> = (0..inputs.len()).filter(|&index| is_meant(&inputs[index]) || is_read(index)).collect();
        if open.is_empty() {
            number(wanted, text)?;
            let link = fed().filter(|(_, input)| is_meant(input)).map(|(link, _)| link).last();
            return Err(Failure::Usage(self.why_not_open(wanted, link)));
        }
        for index in open {
            let input = &inputs[index];
            let value = if input.is_discrete() {
                input.parse_choice(text).map_err(Failure::Usage)?
            } else {
                number(wanted, text)?
            };
            if self.given[index].replace(value).is_some() {
                return Err(Failure::Usage(format!("{} is given twice", input.name)));
            }
        }
        Ok(())
    }

    /// The connections from a fuzzy output to a fuzzy input. Behind a controller they are the design's own business.
    pub fn links(&self) -> impl Iterator<Item = (Port, Port)> {
        self.chain.links().filter(|_| !self.design.has_controller())
    }

    /// The first update of a fresh state, at the given values.
    pub fn first_update(&self) -> Result<DesignTrace, Failure> {
        let design = &self.design;
        design.trace(&design.state(), design.step().unwrap_or(1.0), &self.inputs()).map_err(|error| match error {
            // The faults were listed when the files were loaded.
            EvalError::FaultyController => Failure::Reported,
            error => Failure::Bad(format!("{}: {}", self.file(0).display(), design.explain(error))),
        })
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
            None if self.is_behind_controller(wanted) => format!(
                "{quoted} is worked out by the controller; give {}, or add --no-controller",
                name::list(self.design.input_names(), "and")
            ),
            None => {
                let mut names: Vec<&str> = self.design.input_names().collect();
                names.sort_unstable();
                names.dedup();
                format!("there is no input {quoted}; {}", name::hint(wanted, names))
            }
        }
    }

    /// The design's inputs: each one's given value, or else its default.
    pub fn inputs(&self) -> Vec<f64> {
        self.given.iter().zip(self.design.default_inputs()).map(|(given, default)| given.unwrap_or(default)).collect()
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
        self.links().filter(|&link| self.crosses_files(link)).collect()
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

/// The number in an argument `NAME=VALUE`.
fn number(input: &str, text: &str) -> Result<f64, Failure> {
    let assignment = name::quoted(&format!("{input}={text}"));
    let fault =
        || Failure::Usage(format!("{assignment} is not a file, and its value is not a finite number such as 1.5"));
    number::parse_in(text, number::Mark::Unknown).map_err(|_| fault())
}

//! The system that `plot` and `report` describe, with the values given for its inputs.

use std::path::Path;

use fuzzyforge::internal::files;
use fuzzyforge::internal::model::name;
use fuzzyforge::internal::project::Chain;

use super::eval::{self, Subject};
use super::{Failure, assignment, messages};

#[derive(clap::Args)]
pub struct GivenValues {
    /// Values for inputs, as `eval` takes them. An input that is not given takes its default
    #[arg(value_name = "NAME=VALUE")]
    values: Vec<String>,
}

impl GivenValues {
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }
}

/// Loads a system or a project, faults and all. If any value is given, there is one for each input.
pub fn load(path: &Path, given: &GivenValues) -> Result<(Chain, Option<Vec<f64>>), Failure> {
    if given.is_empty() {
        let chain = files::load_chain(path, |system| system)?.chain;
        if chain.is_partial() {
            messages::say(format_args!("warning: {}: it has errors, which `fuzzyforge check` lists", path.display()));
        }
        return Ok((chain, None));
    }
    let mut subject = Subject::load(&[path.to_owned()], |system| system)?;
    for argument in &given.values {
        let misshapen =
            || Failure::Usage(format!("{} is not an input's value; write NAME=VALUE", name::quoted(argument)));
        let (input, text) = assignment(argument).ok_or_else(misshapen)?;
        subject.give(input, eval::value(input, text)?)?;
    }
    eval::warn_of_row(&subject)?;
    let inputs = subject.inputs();
    Ok((subject.chain, Some(inputs)))
}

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

/// The point that the given values stand for.
pub struct Point {
    /// A value for each fuzzy input.
    pub fuzzy: Vec<f64>,
    /// A value for each of the design's inputs, if the fuzzy ones are those of a controller's first update.
    pub design: Option<Vec<f64>>,
}

/// Loads a system or a project, faults and all, with the point if any value is given. Naming an input that a
/// controller works out means the fuzzy part alone.
pub fn load(path: &Path, given: &GivenValues) -> Result<(Chain, Option<Point>), Failure> {
    if given.is_empty() {
        let chain = files::load_chain(path, |system| system)?.chain;
        if chain.is_partial() {
            messages::say(format_args!("warning: {}: it has errors, which `fuzzyforge check` lists", path.display()));
        }
        return Ok((chain, None));
    }
    let mut subject = Subject::load(&[path.to_owned()], |system| system)?;
    let chain = subject.chain.clone();
    if given.values.iter().filter_map(|it| assignment(it)).any(|(input, _)| subject.is_behind_controller(input)) {
        subject = subject.fuzzy_part();
    }
    for argument in &given.values {
        let misshapen =
            || Failure::Usage(format!("{} is not an input's value; write NAME=VALUE", name::quoted(argument)));
        let (input, text) = assignment(argument).ok_or_else(misshapen)?;
        subject.give(input, text)?;
    }
    let fuzzy = eval::warn_of_row(&subject)?.fuzzy_inputs;
    Ok((chain, Some(Point { fuzzy, design: subject.design.has_controller().then(|| subject.inputs()) })))
}

//! What a client of the live link needs to know of a design, beyond its names.

use super::listed;
use crate::tools::codegen::program::{Domain, Port, Program};
use crate::tools::codegen::words::quoted;

/// Two lists, each under a comment. `declare` gives the line for one, from its name in snake case and its quoted items.
pub fn lists(program: &Program, marker: &str, declare: impl Fn(&str, &str) -> String) -> String {
    // No name has a space in it.
    let choices = |input: &Port| match &input.domain {
        Domain::Category(names) => quoted(&names.join(" ")),
        Domain::Number | Domain::YesNo => quoted(""),
    };
    let choices = declare("input_choices", &listed(program.inputs.iter().map(choices)));
    let needs = declare("agent_needs", &listed(program.needs_state.then(|| quoted("state"))));
    format!(
        "{marker} For each input that is a category, the names of its values\n{choices}\n\
         {marker} What the live link's client keeps for each agent\n{needs}\n"
    )
}

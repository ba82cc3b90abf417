//! Keeps a project from giving a yes/no or category input a number that means something else to it.

use super::wiring::{Wiring, describe};
use super::{Feed, Member, Port};
use crate::runtime::model::{Code, Diagnostic, Side, Variable, name};

/// An error for each such input that an output feeds, or that is shared with an input whose values differ.
pub fn mismatches(members: &[Member], wiring: &Wiring) -> Vec<Diagnostic> {
    let input = |port: Port| &members[port.member].system.inputs[port.index];
    let mismatch = |to: Port, feed: Feed| {
        let own = || describe(members, Side::Input, to);
        let message = match feed {
            Feed::Output(from) if input(to).is_discrete() => {
                let from = describe(members, Side::Output, from);
                format!(
                    "{from} can be any number, but feeds {}, which takes {}; make that a number",
                    own(),
                    takes(input(to))
                )
            }
            Feed::Input(shared) if !input(wiring.inputs[shared]).has_choices_of(input(to)) => {
                let first = wiring.inputs[shared];
                format!(
                    "{} takes {}, but {} takes {}; give them the same values in the same order, or rename one",
                    describe(members, Side::Input, first),
                    takes(input(first)),
                    own(),
                    takes(input(to))
                )
            }
            _ => return None,
        };
        Some(Diagnostic::error(Code::BadChoices, to.as_input(), message))
    };
    let feeds =
        wiring.feeds.iter().enumerate().flat_map(|(member, feeds)| {
            feeds.iter().enumerate().map(move |(index, &feed)| (Port { member, index }, feed))
        });
    feeds.filter_map(|(to, feed)| mismatch(to, feed)).collect()
}

/// What an input takes, in words.
fn takes(input: &Variable) -> String {
    if input.is_discrete() { name::list(input.sets.iter().map(|set| set.title()), "or") } else { "a number".into() }
}

//! What shows only when a project's systems run together.

use super::{Findings, Reach, reach};
use crate::runtime::model::{Code, Diagnostic, Interval, Place, Range, Side, name, number};
use crate::runtime::project::{Chain, Member, Port};
use crate::tools::progress::Progress;
use crate::tools::proof::bounds;

/// A project lists so many diagnostics of each member. The rest are in the member itself.
const MAX_FROM_MEMBER: usize = 100;

/// What is wrong with a project's wiring, and the compiler's diagnostics on its members.
pub fn faults(chain: &Chain) -> Vec<Diagnostic> {
    let members = chain.members().iter().enumerate().filter(|_| !chain.is_one_system());
    let own = members.flat_map(|(index, member)| of_member(index, member, member.engine.diagnostics()));
    chain.diagnostics().iter().cloned().chain(own).collect()
}

/// A member's diagnostics as the project's. Their fixes are made in the member, so they are left out.
pub fn of_member(index: usize, member: &Member, found: &[Diagnostic]) -> impl Iterator<Item = Diagnostic> {
    found.iter().take(MAX_FROM_MEMBER).map(move |diagnostic| member.attribute(index, diagnostic))
}

/// What a project's outputs reach from its inputs, and what that means for the inputs that they feed.
pub fn findings(chain: &Chain, progress: &Progress) -> Findings {
    let reach = reach::search(chain, progress);
    let reached = |(from, to): (Port, Port)| Some((from, to, reach[chain.output_index(from)].as_ref()?));
    let on_wires = chain.links().filter_map(reached).flat_map(|(from, to, reach)| on_wire(chain, from, to, reach));
    Findings { diagnostics: on_wires.collect(), reach }
}

fn on_wire(chain: &Chain, from: Port, to: Port, reach: &Reach) -> Vec<Diagnostic> {
    let (source, target, reached) = (chain.output(from), chain.input(to), reach.range());
    let [from_name, to_name] = [(Side::Output, from), (Side::Input, to)].map(|(side, port)| chain.address(side, port));
    let at = |place| Place::Member(to.member, Box::new(place));
    let seen =
        format!("{from_name} reaches {} to {}", source.range.format(reached.min), source.range.format(reached.max));
    let holds =
        |outer: Range, inner: Range| outer.contains(number::tidy(inner.min)) && outer.contains(number::tidy(inner.max));

    let mut found = Vec::new();
    // Where the declared ranges disagree, the wiring has said so already.
    if holds(target.range, source.range) && !holds(target.range, reached) {
        let message = format!("{seen}, but feeds {to_name}, which covers {}", target.range);
        found.push(Diagnostic::warning(Code::RangeMismatch, at(Place::Variable(Side::Input.at(to.index))), message));
    }
    // The fallback goes down the wire too, but it is no value that the sets are drawn for.
    let limits = Interval::new(reach.limits.min, reach.limits.max);
    let given = if target.clamp { limits.map(|end| target.range.clamp(end)) } else { limits };
    for (index, set) in target.sets.iter().enumerate().filter(|_| given.is_finite()) {
        if bounds::degrees(&set.function, given.map(number::tidy)).upper <= 0.0 {
            let message = format!("{seen}, so {to_name} is never {}", name::excerpt(&set.name));
            found.push(Diagnostic::note(
                Code::SetNotReached,
                at(Place::Set(Side::Input.at(to.index).set(index))),
                message,
            ));
        }
    }
    found
}

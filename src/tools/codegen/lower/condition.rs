//! A rule's condition as an expression.

use super::Builder;
use crate::runtime::engine::Node;
use crate::runtime::model::{Bound, Choice, Hedge};
use crate::tools::codegen::program::Real;

/// A longer run of ANDs or ORs is cut into steps, since compilers limit how deeply calls nest.
const MAX_RUN: usize = 16;

/// Gives one end of the degree that a [`Node::Is`] with this number stands for.
pub type Clauses<'a> = dyn Fn(usize, Bound) -> Real + 'a;

/// One end of the condition's degree.
pub fn degree(builder: &mut Builder, node: &Node, bound: Bound, clauses: &Clauses<'_>) -> Real {
    match node {
        Node::Is(slot) => clauses(*slot, bound),
        Node::Hedged(hedge, inner) => {
            let degree = degree(builder, inner, bound.before(&[*hedge]), clauses);
            builder.hedged(&[*hedge], degree)
        }
        Node::All(and, parts) => joined(builder, *and, parts, bound, clauses),
        Node::Any(or, parts) => joined(builder, *or, parts, bound, clauses),
    }
}

fn joined(builder: &mut Builder, operator: impl Choice, parts: &[Node], bound: Bound, clauses: &Clauses<'_>) -> Real {
    let mut run = degree(builder, &parts[0], bound, clauses);
    for (index, part) in parts.iter().enumerate().skip(1) {
        if index % MAX_RUN == 0 {
            run = builder.declare("rule_part", run).into();
        }
        let next = degree(builder, part, bound, clauses);
        run = builder.apply(operator, run, next);
    }
    run
}

/// One end of what a rule gives a conclusion with these `hedges` on its strength.
pub fn concluded(builder: &mut Builder, hedges: &[Hedge], bound: Bound, [lower, upper]: [&Real; 2]) -> Real {
    let strength = if bound.before(hedges) == Bound::Lower { lower } else { upper }.clone();
    if hedges.is_empty() {
        return strength;
    }
    let hedged = builder.hedged(hedges, strength);
    builder.call("only_if", [upper.clone(), hedged])
}

//! Changing one word of a rule that has brackets.

use fuzzyforge::internal::model::Rule;
use fuzzyforge::internal::model::rule::{Clause, Connective};

use crate::editor::authoring::rewording::Rewording::*;

#[test]
fn a_change_reaches_the_clause_or_the_run_that_it_names() {
    let rule = Rule::new("IF a IS x AND NOT (b IS x OR c IS x) THEN y IS x AND z IS x");
    let new = || Clause::new("n", "w");
    for (change, text) in [
        (ReplaceClause(2, new()), "IF a IS x AND NOT (b IS x OR n IS w) THEN y IS x AND z IS x"),
        (ReplaceClause(4, new()), "IF a IS x AND NOT (b IS x OR c IS x) THEN y IS x AND n IS w"),
        (RemoveClause(1), "IF a IS x AND c IS NOT x THEN y IS x AND z IS x"),
        (RemoveClause(3), "IF a IS x AND NOT (b IS x OR c IS x) THEN z IS x"),
        (Join(1, Connective::And), "IF a IS x AND NOT (b IS x AND c IS x) THEN y IS x AND z IS x"),
        (Extend(1, new()), "IF a IS x AND NOT (b IS x OR c IS x OR n IS w) THEN y IS x AND z IS x"),
        (
            AddCondition(Connective::Or, new()),
            "IF (a IS x AND NOT (b IS x OR c IS x)) OR n IS w THEN y IS x AND z IS x",
        ),
    ] {
        let mut statement = rule.syntax().clone();
        change.apply(&mut statement);
        assert_eq!(statement.to_string(), text);
    }
}

//! A rule that is meant as an exception.

use fuzzyforge::internal::model::{Code, Edit, Rule};

use super::{Action, Editor};

#[test]
fn an_exception_is_reported_and_one_click_takes_it_out_of_the_general_rule() {
    let mut editor = Editor::new();
    editor.act(Action::OpenBuiltIn(fuzzyforge::internal::sim::built_in::find("Tipper").unwrap()));
    let exception = Rule::new("IF Food IS Tasty AND Service IS Fair THEN Tip IS Large");
    let (document, change) = (editor.document().id, Edit::InsertRules(3, vec![exception]).into());
    editor.act(Action::Edit { document, name: "Add".into(), change, gesture: None });
    editor.run("analysis");
    editor.until(|editor| editor.document().is_analysed());
    editor.settle();
    assert!(!editor.shows("No gaps, conflicts or faults") && editor.shows("rule 4 makes an exception"));

    editor.click_containing("Narrow rule ");
    assert_eq!(editor.rule_texts()[1], "IF Service IS Fair AND Food IS NOT Tasty THEN Tip IS Usual");
    editor.until(|editor| editor.document().is_analysed());
    assert!(editor.document().problems().all(|problem| problem.code != Code::BlendedException));
}

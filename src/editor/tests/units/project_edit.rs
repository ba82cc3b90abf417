//! A project's wires, as the variables that they join are renamed.

use std::sync::Arc;

use fuzzyforge::internal::model::{Edit, Side, System};

use crate::editor::authoring::project_edit::{Rename, follow_rename};
use crate::editor::tests::fixtures::{compile, project};

#[test]
fn renaming_any_variable_keeps_every_connection_and_renaming_back_restores_the_project() {
    let before = project(&["A: x > p s", "B: p x > q", "C: p level q > r"], &["A.s > C.level"]);
    let links = Vec::from_iter(compile(&before).links());
    for (member, system) in before.1.iter().enumerate() {
        for (id, variable) in system.variables() {
            let mut parts = before.clone();
            for name in ["Fresh", &variable.name] {
                let old = parts.1[member].clone();
                Edit::RenameVariable(id, name.into()).apply(Arc::make_mut(&mut parts.1[member]));
                let [rename] = &Rename::between(&old, &parts.1[member])[..] else { panic!() };
                follow_rename(&mut parts.0, member, rename, &parts.1);
                assert_eq!(Vec::from_iter(compile(&parts).links()), links, "{rename:?}");
            }
            assert_eq!(parts.0, before.0, "{}", variable.name);
        }
    }
    let mut moved = System::clone(&before.1[2]);
    Edit::MoveVariable(Side::Input.at(0), 1).apply(&mut moved);
    assert_eq!(Rename::between(&before.1[2], &moved), []);
}

//! Generated Python takes a table of rows, in whichever form its user has one.

use crate::cli::{Folder, Run};
use crate::generated_programs::tool;
use crate::support::{fan, with};

const CALLER: &str = r#"
import sys
import brain
assert not {"numpy", "pandas"} & set(sys.modules)
import numpy, pandas

rows = [[2, 1], [6, 0]]
frame = pandas.DataFrame({"Note": ["a", "b"], "Spare": [1, 0], "Heat": [2, 6]})
for table in [rows, map(tuple, rows), numpy.array(rows), numpy.array(rows, dtype="float32"), frame]:
    assert brain.evaluate_rows(table) == [[20.0], [60.0]], table
assert brain.update_rows(brain.State(), 0.1, numpy.array(rows)) == [[20.0], [60.0]]
assert brain.evaluate_rows(numpy.empty((0, 2))) == []
assert numpy.isnan(brain.evaluate_rows([[numpy.nan, 0], [2, 0]])).tolist() == [[True], [False]]
for table in [numpy.ones((2, 3)), numpy.ones(2), [[1, 2], [3]]]:
    try:
        brain.evaluate_rows(table)
    except ValueError as error:
        print(error)

import archer
typed = pandas.DataFrame({"Heat (°)": [6, None], "class": 1, "Weapon": " bow", "Has cover": ["Yes", "no"]})
first, blank = archer.evaluate_rows(typed.convert_dtypes())
assert first == archer.evaluate([6, 1, 1, 1]) != archer.evaluate([6, 1, 0, 1]) and numpy.isnan(blank).all()
for row in [[6, 1, "1", 1], ["yes", 1, 1, 1]]:
    try:
        archer.evaluate_rows([row])
    except ValueError as error:
        print(error)
"#;

#[test]
#[ignore = "needs NumPy and pandas, which .ci/languages installs"]
fn lists_arrays_and_data_frames_give_the_same_rows() {
    let heat = &fan()["Inputs"][0];
    let preset = with(fan(), "/Inputs", [heat.clone(), with(heat.clone(), "/Name", "Spare")].as_slice());
    let folder = Folder::new().with("fan.json", preset.to_string()).with("main.py", CALLER);
    assert_eq!(folder.run("convert fan.json brain.py").status, 0);
    let folder = folder.with("archer.json", super::named::archer().to_string());
    assert_eq!(folder.run("convert archer.json archer.py").status, 0);
    let refusals = [0, 0, 1].map(|row| format!("row {row} must have a number for each of ['Heat', 'Spare']\n"));
    Run::of(&mut tool(&folder, "python3 -B main.py"))
        .prints(&(refusals.concat() + "'1' is none of ['Sword', 'Bow']\ncould not convert string to float: 'yes'\n"));
}

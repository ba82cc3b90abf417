//! `new controller`, and what the other subcommands do with its design.

use std::process::Command;

use super::{Folder, Run};
use crate::generated_programs::build_c;
use crate::support::assert_mentions;

/// A freezer with a negative gain, which rests at -5 °C with its compressor at 20%.
const FREEZER: &str = "new controller --plant -0.4*exp(-12*s)/(90*s+1) --rest -5 --rest-drive 20 --setpoint -22 \
                       --drive 0:100 --step 2 --unit °C --out Freezer.json";

fn column(table: &str, name: &str) -> Vec<f64> {
    let at = table.lines().next().unwrap().split(',').position(|heading| heading == name).unwrap();
    table.lines().skip(1).map(|line| line.split(',').nth(at).unwrap().parse().unwrap()).collect()
}

#[test]
fn a_new_controller_checks_clean_and_reaches_its_setpoint_in_every_structure() {
    let folder = Folder::new();
    for structure in ["pid", "pi", "pd", "scheduled"] {
        let made = folder.run(&format!("{FREEZER} --structure {structure} --sets 3"));
        assert_eq!((made.status, &*made.stderr), (0, ""), "{structure}");
        let checked = folder.run("check Freezer.json");
        assert!(checked.status == 0 && !format!("{checked:?}").contains("warning:"), "{checked:?}");
        for side in ["", " --baseline"] {
            let measures = folder.run(&format!("sim plant --scenario Freezer.json --margins --json{side}")).json();
            let figure = |key: &str| measures[key].as_f64().unwrap();
            let is_sound =
                figure("overshoot") < 20.0 && figure("final_error").abs() < 0.1 && figure("gain_margin") > 2.0;
            assert!(is_sound, "{structure}{side}: {measures}");
        }
    }
}

#[test]
fn a_program_that_closes_the_loop_around_the_header_gives_the_previews_response() {
    let folder = Folder::new();
    for arguments in [
        &format!("{FREEZER} --structure scheduled"),
        "sim plant --scenario Freezer.json --trace run.csv",
        "convert Freezer.json freezer.h",
    ] {
        assert_eq!(folder.run(arguments).status, 0, "{arguments}");
    }
    let previewed = column(&folder.read("run.csv"), "Actual");
    let program = format!(
        r#"#include <math.h>
#include <stdio.h>
#include "freezer.h"
int main(void) {{
    double waiting[6] = {{20, 20, 20, 20, 20, 20}}, temperature = -5, kept = exp(-2.0 / 90);
    freezer_state state;
    freezer_reset(&state);
    puts("Actual");
    for (int sample = 0; sample < {}; sample++) {{
        freezer_inputs in = freezer_unset_inputs();
        in.setpoint = -22;
        in.measured = temperature;
        printf("%.12f\n", temperature);
        temperature = kept * temperature + (1 - kept) * (-5 - 0.4 * (waiting[sample % 6] - 20));
        waiting[sample % 6] = freezer_update_named(&state, FREEZER_STEP, &in).drive;
    }}
    return 0;
}}
"#,
        previewed.len()
    );
    let folder = folder.with("main.c", program);
    build_c(&folder, "");
    let shipped = column(&Run::of(&mut Command::new(folder.path("program"))).stdout, "Actual");
    assert!(shipped.len() == previewed.len() && (shipped[shipped.len() - 1] + 22.0).abs() < 0.1);
    assert!(shipped.iter().zip(&previewed).all(|(a, b)| (a - b).abs() < 1e-8), "{shipped:?}\n{previewed:?}");
}

#[test]
fn a_loop_that_cannot_work_is_refused_and_writes_nothing() {
    let folder = Folder::new();
    let run = |rest: &str| folder.run(&format!("new controller --out No.json {rest}"));
    run("--plant 2.5/(60s+1) --setpoint 300 --drive 0:100").fails(1, &["cannot reach the setpoint of 300", "250"]);
    run("--plant 1/(s^2-1) --setpoint 1 --drive -50:50 --structure pi").fails(1, &["unstable", "PID"]);
    run("--plant 1/(s+ --setpoint 1 --drive 0:2").fails(1, &["the plant \"1/(s+\""]);
    run("--plant 1/s --setpoint 1 --drive 5:0").fails(2, &["LOW must be below HIGH"]);
    run("--plant 1/s --setpoint 70C --drive -1:1").fails(2, &["with no unit"]);
    run("--plant 1/s --setpoint 1 --drive -1:1 --sets 4").fails(2, &["3, 5 or 7"]);
    assert!(!folder.path("No.json").exists());
}

#[test]
fn a_loops_commands_do_not_pass_over_a_slip_or_an_override() {
    let folder = Folder::new();
    assert_eq!(
        folder.run("new controller --plant 2.5exp(-8s)/(60s+1) --setpoint 70 --drive 0:100 --out H.json").status,
        0
    );
    folder.run("sim plant --baseline --system typo.json").fails(1, &["typo.json"]);
    folder.run("sim plant --system H.json --trace run.xlsx").fails(2, &["run.xlsx", ".csv"]);

    // With the PID's gains locked, a search of two tries leaves the override as all that is new.
    let mut design: serde_json::Value = serde_json::from_str(&folder.read("H.json")).unwrap();
    let parameters = design["Editor"]["Preview"]["Plant"]["Parameters"].as_object_mut().unwrap();
    parameters.values_mut().filter(|it| it.is_object()).for_each(|it| it["Locked"] = true.into());
    let call = "tune plant --system L.json --out W.json --move gains --particles 2 --iterations 1 --gain-margin none";
    let run = folder.with("L.json", design.to_string()).run(&format!("{call} --set ErrorGain=0.012"));
    assert_mentions(&run.stdout, &["Found nothing better", "the untuned system, with what --set"]);
}

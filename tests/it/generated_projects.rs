//! A project's generated C and Rust give its chain's numbers.

use fuzzyforge::Chain;
use serde_json::{Value, json};

use crate::cli::{Folder, Run, noise};
use crate::generate::{schema_102, schema_103};
use crate::generated::{HOSTILE, random, trial};
use crate::generated_programs::{Script, build_c, build_rust, convert_file, program, programs_agree};
use crate::support::{fan, in_repository, with};

/// Writes the systems and a project of them with this stem, and converts it to each language.
fn convert(folder: &Folder, stem: &str, systems: &[(&str, Value)], wires: &[(String, String)]) -> Chain {
    std::fs::create_dir(folder.path(stem)).unwrap();
    let files = systems.iter().map(|(name, preset)| {
        let file = format!("{stem}/{name}.json");
        std::fs::write(folder.path(&file), preset.to_string()).unwrap();
        file
    });
    let wires: Value = wires.iter().map(|(from, to)| json!({ "From": from, "To": to })).collect();
    let file = format!("{stem}.json");
    std::fs::write(folder.path(&file), json!({ "Systems": files.collect::<Value>(), "Wires": wires }).to_string())
        .unwrap();
    convert_file(folder, &file, stem);
    Chain::load(folder.path(&file)).unwrap()
}

/// Rows over each input's range in the first system that has it.
fn with_rows(chain: Chain) -> Script {
    let range = |name| (0..).map_while(|index| chain.system(index)).find_map(|system| system.range(name)).unwrap();
    let inputs = chain.input_names().map(range).map(|it| json!({ "Range": { "Min": it.start(), "Max": it.end() } }));
    let (_, rows) = trial(json!({ "Inputs": inputs.collect::<Value>() }));
    Script::steady(&chain, rows)
}

/// The random systems share all their names, so their functions and local variables would clash.
#[test]
fn random_systems_on_three_levels() {
    let folder = Folder::new();
    let presets = [random(45, schema_102(), 102), random(45, schema_103(), 103)].concat();
    let projects = presets.chunks_exact(3).enumerate().map(|(at, three)| {
        let systems: Vec<_> = ["top", "low", "mid"].into_iter().zip(three.iter().map(|it| it.0.clone())).collect();
        let port = |system: usize, side: &str| {
            format!("{}.{}", systems[system].0, systems[system].1[side][0]["Name"].as_str().unwrap())
        };
        let wires = [(1, 2), (2, 0)].map(|(from, to)| (port(from, "Outputs"), port(to, "Inputs")));
        with_rows(convert(&folder, &format!("s{at}"), &systems, &wires))
    });
    let projects: Vec<_> = projects.collect();
    programs_agree(folder, &projects);
}

#[test]
fn the_turret_and_unusual_projects() {
    let folder = Folder::new();
    let turret = in_repository("presets/turret/projects/Turret.json");
    convert_file(&folder, &turret, "s0");

    let extended = with(fan(), "/SchemaVersion", 102);
    let bare = with(extended.clone(), "/Rules", json!([]));
    let gap = with(with(extended, "/Outputs/0/Fallback", "Undefined"), "/Rules/0", fan()["Rules"][1].clone());
    let noise: Value = serde_json::from_str(&noise()).unwrap();
    let noted = |note: &str| with(fan(), "/Editor", json!({ "Label": note, "Note": note }));
    let names = ["eval", "3d", "é", "in", "last", "a b", "a-b"];
    let unusual = [
        vec![],
        vec![("gap", gap), ("noise", noise.clone())],
        vec![("source", with(bare.clone(), "/Inputs", json!([]))), ("noise", noise)],
        vec![("sink", with(bare, "/Outputs", json!([])))],
        names.into_iter().zip(HOSTILE.map(noted)).collect(),
    ];
    let chains =
        unusual.iter().enumerate().map(|(at, systems)| convert(&folder, &format!("s{}", at + 1), systems, &[]));
    let projects: Vec<_> = [Chain::load(turret).unwrap()].into_iter().chain(chains).map(with_rows).collect();
    programs_agree(folder, &projects);
}

#[test]
fn a_held_value_goes_on_feeding_the_next_system() {
    let holding = with(with(fan(), "/SchemaVersion", 102), "/Outputs/0/HoldLastValue", true);
    let holding = with(holding, "/Rules", ["IF Heat IS High THEN Fan IS Full"].as_slice());
    let holding = with(holding, "/Outputs/0/Sets/1/Function/Value", 3);
    let c = r#"
        #include <stdio.h>
        #include "brain.h"
        int main(void) {
            double in[BRAIN_INPUTS], out[BRAIN_OUTPUTS];
            brain_state state;
            brain_reset(&state);
            for (int i = 0; i < 3; i++) {
                in[BRAIN_IN_HEAT] = i % 2;
                brain_update(&state, 1, in, out);
                printf("%g ", out[BRAIN_OUT_NOISE]);
            }
        }
    "#;
    let rust = r#"
        mod brain;
        fn main() {
            let mut state = brain::State::new();
            for heat in [0.0, 1.0, 0.0] {
                let outputs = brain::update(&mut state, 1.0, &[heat]).unwrap();
                print!("{} ", outputs[brain::OUT_NOISE]);
            }
        }
    "#;
    let folder = Folder::new().with("main.c", c.trim()).with("main.rs", rust);
    convert(&folder, "brain", &[("noise", serde_json::from_str(&noise()).unwrap()), ("fan", holding)], &[]);
    build_c(&folder, "");
    Run::of(&mut program(&folder)).prints("80 30 30 ");
    build_rust(&folder);
    Run::of(&mut program(&folder)).prints("80 30 30 ");
}

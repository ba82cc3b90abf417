//! The invariants of `docs/architecture.md` that can be read off the source.

use std::fs;
use std::path::{Path, PathBuf};

/// Each module may name only those before it.
const LAYERS: &[&str] = &[
    "progress",
    "statistics",
    "palette",
    "model",
    "least_squares",
    "engine",
    "formats",
    "project",
    "files",
    "codegen",
    "export",
    "presets",
    "data",
    "link",
    "analysis",
    "report",
    "sim",
    "tune",
    "learn",
    "session",
    "app",
    "cli",
];

/// Each source file's path under `src`, with its code. Tests and comments are left out.
fn sources() -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let (mut pending, mut found) = (vec![root.clone()], Vec::new());
    while let Some(path) = pending.pop() {
        let stem = path.file_stem().unwrap().to_string_lossy();
        if stem == "tests" || stem == "testing" {
            continue;
        } else if path.is_dir() {
            pending.extend(fs::read_dir(&path).unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let text = fs::read_to_string(&path).unwrap();
            let lines =
                text.lines().take_while(|line| *line != "mod tests {").filter(|line| !line.trim().starts_with("//"));
            found.push((path.strip_prefix(&root).unwrap().to_owned(), lines.collect::<Vec<_>>().join("\n")));
        }
    }
    found
}

fn layer_of(path: &Path) -> Option<usize> {
    LAYERS.iter().position(|layer| path.with_extension("").starts_with(layer))
}

#[test]
fn imports_point_one_way_and_only_the_window_knows_egui() {
    for (path, code) in sources() {
        let Some(own) = layer_of(&path) else { continue };
        let forbidden = LAYERS[own + 1..].iter().chain((LAYERS[own] == "cli").then_some(&"app"));
        for later in forbidden {
            assert!(!code.contains(&format!("crate::{later}::")), "{} uses {later}", path.display());
        }
        assert!(LAYERS[own] == "app" || !code.contains("egui"), "{} uses egui", path.display());
    }
}

#[test]
fn no_world_is_named_outside_its_folders_and_the_two_lists() {
    let sources = sources();
    let worlds = sources.iter().filter(|(path, _)| path.starts_with("sim/worlds") && path.iter().count() == 4);
    for world in worlds.map(|(path, _)| path.iter().nth(2).unwrap().to_str().unwrap()) {
        let is_outside = |path: &Path| layer_of(path).is_some() && !path.iter().any(|part| part == world);
        let naming = sources.iter().filter(|(path, code)| {
            let words = || code.split(|c: char| !c.is_alphanumeric());
            is_outside(path) && words().any(|word| word.eq_ignore_ascii_case(world))
        });
        let mut naming: Vec<&Path> = naming.map(|(path, _)| path.as_path()).collect();
        naming.sort();
        assert_eq!(naming, ["app/worlds/mod.rs", "sim/worlds/mod.rs"].map(Path::new), "{world}");
    }
}

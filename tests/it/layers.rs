//! The invariants of `docs/architecture.md` that can be read off the source, which is parsed for that.

use std::fs;
use std::path::Path;

use proc_macro2::{TokenStream, TokenTree};
use syn::visit::{self, Visit};

/// Each layer may name only those before it. A module belongs to the longest of these that its path starts with.
const LAYERS: &str = "
    runtime::model runtime::engine runtime::formats runtime::project runtime::design runtime::files
    tools::progress tools::numerics tools::scaffold tools::codegen tools::presets tools::data tools::rule_table
    tools::identify tools::link
    tools::proof tools::diff tools::analysis tools::sim tools::control tools::export tools::figure tools::calculation tools::report tools::tune tools::learn
    editor::authoring editor::session
    editor::ui::theme editor::ui::command editor::ui::widgets editor::ui::tracking editor::ui::view
    editor::ui::file_request editor::ui::action editor::ui::availability editor::ui::problems editor::ui::figure_menu
    editor::ui::worlds editor::ui::panels editor::ui::dialogs editor::ui
    cli";
/// The first of each pair may not name the second either, although it comes later.
const STRANGERS: [(&str, &str); 2] = [("cli", "editor"), ("editor::ui::dialogs", "editor::ui::panels")];

const WINDOW_CRATES: [&str; 5] = ["egui", "egui_plot", "eframe", "rfd", "winit"];
const DISK: &str = "std::fs tempfile .exists .try_exists .is_dir .is_file .metadata .canonicalize .read_dir .read_link";
const OTHER_IO: &str = "std::net std::env std::process std::io::stdin std::io::stdout std::io::stderr println eprintln
    std::time::Instant std::time::SystemTime";
/// These call the platform's library, and `runtime::model::math` has each of them without it.
const PLATFORM_MATHS: &str =
    ".exp .exp2 .exp_m1 .ln .ln_1p .log2 .log10 .powf .cbrt .hypot .sin .cos .sin_cos .tan .asin
    .acos .atan .atan2 .sinh .cosh .tanh .asinh .acosh .atanh f64::exp f64::ln f64::sin f64::cos f64::powf";
const MAY_DO_IO: [&str; 4] = ["runtime::files", "tools::link", "editor", "cli"];
const DRAWING: [&str; 6] = [
    "editor::ui::widgets",
    "editor::ui::problems",
    "editor::ui::figure_menu",
    "editor::ui::worlds",
    "editor::ui::panels",
    "editor::ui::dialogs",
];

/// What one source file names outside its tests.
#[derive(Default)]
struct Module {
    /// The module's path from `src`, such as `tools::sim`.
    path: String,
    /// Every path in full, with the project's own starting from `src`. A method that is called has a dot before it.
    names: Vec<String>,
    /// Every attribute but doc comments, as text.
    attributes: Vec<String>,
}

fn is_within(path: &str, outer: &str) -> bool {
    path.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with("::"))
}

fn layer_of(path: &str) -> Option<(usize, &'static str)> {
    LAYERS.split_whitespace().enumerate().filter(|(_, layer)| is_within(path, layer)).max_by_key(|(_, it)| it.len())
}

impl Module {
    fn parse(path: &str, text: &str) -> Self {
        let mut module = Self { path: path.into(), ..Self::default() };
        module.visit_file(&syn::parse_file(text).unwrap());
        module
    }

    fn add(&mut self, segments: &[String]) {
        let mut full: Vec<&str> = Vec::new();
        for segment in segments {
            if full.is_empty() && (segment == "self" || segment == "super") {
                full.extend(self.path.split("::"));
            }
            match segment.as_str() {
                "super" => drop(full.pop()),
                "crate" | "fuzzyforge" | "self" => {}
                name => full.push(name),
            }
        }
        let path = full.join("::");
        // The program reaches both halves of the library through one module.
        let inside = path.strip_prefix("internal::").into_iter();
        let mut homes = inside.flat_map(|rest| ["runtime", "tools"].map(|half| format!("{half}::{rest}")));
        self.names.push(homes.find(|home| layer_of(home).is_some()).unwrap_or(path.clone()));
    }

    fn add_tree(&mut self, before: &[String], tree: &syn::UseTree) {
        let with = |name: &syn::Ident| [before, &[name.to_string()]].concat();
        match tree {
            syn::UseTree::Path(path) => self.add_tree(&with(&path.ident), &path.tree),
            syn::UseTree::Name(name) => self.add(&with(&name.ident)),
            syn::UseTree::Rename(rename) => self.add(&with(&rename.ident)),
            syn::UseTree::Glob(_) => self.add(before),
            syn::UseTree::Group(group) => group.items.iter().for_each(|tree| self.add_tree(before, tree)),
        }
    }

    /// Finds the paths among a macro's arguments, which have no syntax tree.
    fn add_tokens(&mut self, tokens: TokenStream) {
        let (mut path, mut is_joined) = (Vec::new(), false);
        for token in tokens {
            match token {
                TokenTree::Ident(name) => {
                    if !std::mem::take(&mut is_joined) {
                        self.add(&std::mem::take(&mut path));
                    }
                    path.push(name.to_string());
                }
                TokenTree::Punct(mark) if mark.as_char() == ':' => {
                    is_joined |= mark.spacing() == proc_macro2::Spacing::Joint
                }
                TokenTree::Group(group) => self.add_tokens(group.stream()),
                _ => is_joined = false,
            }
        }
        self.add(&path);
    }

    /// The first of the module's names that lies within any of `outer`.
    fn first_within<'a>(&self, outer: impl IntoIterator<Item = &'a str> + Clone) -> Option<&String> {
        self.names.iter().find(|name| outer.clone().into_iter().any(|outer| is_within(name, outer)))
    }

    fn is_in(&self, layers: &[&str]) -> bool {
        layers.iter().any(|layer| is_within(&self.path, layer))
    }

    /// The first name that the module's layer may not use.
    fn trespass(&self) -> Option<&String> {
        let (own, _) = layer_of(&self.path)?;
        let strangers = STRANGERS.into_iter().filter(|(one, _)| self.is_in(&[one])).map(|(_, other)| other);
        let later = self.names.iter().find(|name| layer_of(name).is_some_and(|(layer, _)| layer > own));
        later
            .or(self.first_within(strangers))
            .or(self.first_within(WINDOW_CRATES).filter(|_| !self.is_in(&["editor::ui"])))
            .or(self.first_within(PLATFORM_MATHS.split_whitespace()).filter(|_| self.is_in(&["runtime", "tools"])))
            .or(self.first_within(OTHER_IO.split_whitespace()).filter(|_| !self.is_in(&MAY_DO_IO)))
            .or(self.first_within(DISK.split_whitespace()).filter(|_| !self.is_in(&MAY_DO_IO) || self.is_in(&DRAWING)))
    }
}

impl Visit<'_> for Module {
    fn visit_item_mod(&mut self, item: &syn::ItemMod) {
        if item.ident != "tests" {
            visit::visit_item_mod(self, item);
        }
    }

    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        item.attrs.iter().for_each(|attribute| self.visit_attribute(attribute));
        self.add_tree(&[], &item.tree);
    }

    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    fn visit_path(&mut self, path: &syn::Path) {
        let segments: Vec<String> = path.segments.iter().map(|segment| segment.ident.to_string()).collect();
        if segments != ["self"] {
            self.add(&segments);
        }
        visit::visit_path(self, path);
    }

    fn visit_expr_method_call(&mut self, call: &syn::ExprMethodCall) {
        self.names.extend(call.args.is_empty().then(|| format!(".{}", call.method)));
        visit::visit_expr_method_call(self, call);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.visit_path(&call.path);
        self.add_tokens(call.tokens.clone());
    }

    fn visit_attribute(&mut self, attribute: &syn::Attribute) {
        if let syn::Meta::List(list) = &attribute.meta {
            self.attributes.push(list.tokens.to_string());
        }
    }
}

/// Every file under `src` that is not for tests alone.
fn modules() -> Vec<Module> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let (mut pending, mut found) = (vec![root.clone()], Vec::new());
    while let Some(file) = pending.pop() {
        let stem = file.file_stem().unwrap();
        if stem == "tests" || stem == "testing" {
            continue;
        } else if file.is_dir() {
            pending.extend(fs::read_dir(&file).unwrap().map(|entry| entry.unwrap().path()));
        } else if file.extension().is_some_and(|extension| extension == "rs") {
            let relative = file.strip_prefix(&root).unwrap().with_extension("");
            let parts: Vec<&str> =
                relative.iter().map(|part| part.to_str().unwrap()).filter(|&it| it != "mod").collect();
            found.push(Module::parse(&parts.join("::"), &fs::read_to_string(&file).unwrap()));
        }
    }
    found
}

#[test]
fn every_module_keeps_to_its_layer() {
    let (layered, mut loose): (Vec<_>, Vec<_>) = modules().into_iter().partition(|it| layer_of(&it.path).is_some());
    loose.sort_by(|a, b| a.path.cmp(&b.path));
    assert_eq!(Vec::from_iter(loose.iter().map(|it| &it.path)), ["editor", "lib", "main", "runtime", "tools"]);
    let faults = layered.iter().filter_map(|module| Some(format!("{} uses {}", module.path, module.trespass()?)));
    assert_eq!(Vec::from_iter(faults), [""; 0]);
}

#[test]
fn a_trespass_is_found_however_it_is_spelt() {
    for (path, code, expected) in [
        ("runtime::model::rule", "use crate::{runtime::{engine::Engine as E}};", "runtime::engine::Engine"),
        ("runtime::model::rule", "use super::super::files::*;", "runtime::files"),
        ("tools::data", "fn f() { assert!(g(crate::tools::sim::h())); }", "tools::sim::h"),
        ("tools::data", "fn f(_: Vec<super::tune::Budget>) {}", "tools::tune::Budget"),
        ("tools::sim", "use std::{sync::Arc, time::{Duration, Instant}};", "std::time::Instant"),
        ("editor::session", "fn f(_: egui::Id) {}", "egui::Id"),
        ("editor::ui::action", "use super::{command::Command, dialogs::Dialog};", "editor::ui::dialogs::Dialog"),
        ("editor::ui::dialogs::path", "fn f(path: &Path) { path.is_dir(); }", ".is_dir"),
        ("tools::sim", "fn f(x: f64) -> f64 { (x + 1.0).sin() }", ".sin"),
        ("cli::eval", "use crate::editor::session;", "editor::session"),
    ] {
        assert_eq!(Module::parse(path, code).trespass().map(String::as_str), Some(expected), "{code}");
    }
    assert_eq!(Module::parse("cli", "use fuzzyforge::internal::sim::Setup;").names, ["tools::sim::Setup"]);
}

#[test]
fn features_are_tested_only_at_the_roots_and_no_code_is_allowed_to_be_dead() {
    for Module { path, attributes, .. } in modules() {
        let is_root = path == "lib" || path == "main";
        let is_banned = |text: &&String| text.contains("dead_code") || (text.contains("feature =") && !is_root);
        assert_eq!(attributes.iter().find(is_banned), None, "{path}");
    }
}

#[test]
fn no_world_is_named_outside_its_folders_and_the_two_lists() {
    let modules = modules();
    let worlds = modules.iter().filter_map(|module| module.path.strip_prefix("tools::sim::worlds::"));
    for world in worlds.filter(|world| !world.contains("::")) {
        let has_it = |path: &str| path.split("::").any(|part| part.eq_ignore_ascii_case(world));
        // The plant has a third folder, in which its loops are designed. Its name is also a word of control theory,
        // and every world has an arena, so for those two only the ways to their modules count.
        let (is_plant, is_common) = (world == "plant", ["plant", "arena"].contains(&world));
        let is_own = |path: &str| has_it(path) || (is_plant && is_within(path, "tools::control"));
        let is_named = |name: &String| has_it(name) && (!is_common || name.contains(&format!("{world}::")));
        let naming = modules.iter().filter(|it| !is_own(&it.path) && it.names.iter().any(is_named));
        let mut naming: Vec<&str> = naming.map(|module| module.path.as_str()).collect();
        naming.sort_unstable();
        assert_eq!(naming, ["editor::ui::worlds", "tools::sim::worlds"], "{world}");
    }
}

//! Pictures of whole views, compared with the ones in this folder so that layouts stay as they are.
//!
//! After a change that is meant, run the tests with `UPDATE_SNAPSHOTS=1` and look at the new files.

mod raster;

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use egui::{Key, Modifiers};

use super::Editor;
use raster::Picture;

/// A pixel has changed if one of its bytes has by more than this, which rounding never does.
const MAX_BYTE_CHANGE: u8 = 40;
/// Edges may fall differently on another processor. One moved word changes more pixels than this.
const MAX_CHANGED_PIXELS: usize = 60;

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src/editor/tests/snapshots")
}

impl Editor {
    /// An enemy with six inputs, four actions and forty rules, probed where it flees.
    fn orc() -> Self {
        let mut editor = Self::start(None, vec![folder().join("Orc.json")]);
        let inputs = vec![22.0, 15.0, 7.0, 1.0, 7.0, 1.5];
        editor.act(super::Action::Probe(
            editor.document().id,
            crate::editor::session::probing::ProbeAction::SetAll(inputs),
        ));
        editor
    }

    fn picture(&mut self, size: [f32; 2], theme: &str) -> Picture {
        self.harness.set_size(size.into());
        self.harness.ctx.set_theme(if theme == "dark" { egui::Theme::Dark } else { egui::Theme::Light });
        self.harness.event(egui::Event::PointerGone);
        self.settle();
        let has_surface = self.shows("Control surface");
        self.until(|editor| {
            editor.document().is_analysed() && !(has_surface && editor.app().views.analysis.sampling.job.is_some())
        });
        self.settle();
        let ctx = &self.harness.ctx;
        let primitives = ctx.tessellate(self.harness.output().shapes.clone(), 1.0);
        Picture::of(size.into(), &primitives, &ctx.fonts(|fonts| fonts.image()))
    }

    #[track_caller]
    fn looks_like(&mut self, name: &str, size: [f32; 2], theme: &str) {
        let (now, path) = (self.picture(size, theme), folder().join(format!("{name}.png")));
        if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
            return write(&now, &path);
        }
        let changed = changed_pixels(&read(&path), &now);
        if changed > MAX_CHANGED_PIXELS {
            let new = path.with_extension("new.png");
            write(&now, &new);
            panic!("{changed} pixels differ; if {} is as meant, run again with UPDATE_SNAPSHOTS=1", new.display());
        }
    }
}

fn changed_pixels(old: &[u8], now: &Picture) -> usize {
    let differs = |(a, b): &(&[u8], &[u8])| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > MAX_BYTE_CHANGE);
    old.chunks(3).zip(now.bytes.chunks(3)).filter(differs).count() + old.len().abs_diff(now.bytes.len())
}

fn read(path: &Path) -> Vec<u8> {
    let mut reader = png::Decoder::new(BufReader::new(File::open(path).unwrap())).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut bytes).unwrap();
    bytes
}

fn write(picture: &Picture, path: &Path) {
    let mut encoder = png::Encoder::new(File::create(path).unwrap(), picture.width as u32, picture.height as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::High);
    encoder.write_header().unwrap().write_image_data(&picture.bytes).unwrap();
}

#[test]
fn the_list_of_rules_and_a_full_probe() {
    let mut editor = Editor::orc();
    editor.ctrl(Key::Num3);
    for group in ["Attack", "Flee", "Patrol", "Heal"] {
        editor.click(&format!("Fold {group}"));
    }
    editor.click_containing("Rule 18: ");
    editor.looks_like("rules", [1280.0, 800.0], "dark");

    editor.click("Rule 16 is on");
    let changed = changed_pixels(&read(&folder().join("rules.png")), &editor.picture([1280.0, 800.0], "dark"));
    assert!(changed > MAX_CHANGED_PIXELS, "one dimmed row must be enough to fail");
}

#[test]
fn the_map_of_winners_in_the_room_that_a_zoom_of_one_and_a_half_leaves() {
    let mut editor = Editor::orc();
    editor.ctrl(Key::Num4);
    editor.looks_like("winners", [853.0, 533.0], "light");
}

#[test]
fn the_rule_viewer_and_the_grid_in_a_small_window() {
    let mut editor = Editor::orc();
    editor.ctrl(Key::N);
    editor.click("Create");
    editor.fill("Error value", "0.2");
    editor.fill("ErrorRate value", "-0.45");
    editor.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::R);
    editor.looks_like("viewer", [1024.0, 640.0], "light");
    editor.ctrl(Key::G);
    editor.looks_like("grid", [1024.0, 640.0], "dark");
}

#[test]
fn the_overview_of_a_large_system_and_of_a_small_one_with_its_table() {
    let mut editor = Editor::orc();
    editor.ctrl(Key::Num7);
    editor.looks_like("overview", [1280.0, 800.0], "light");
    editor.run("Open Tipper");
    editor.click("Edit Food");
    editor.looks_like("overview-table", [1024.0, 640.0], "dark");
}

#[test]
fn the_table_of_sets_and_the_worked_calculation() {
    let mut editor = Editor::new();
    editor.run("Open Tipper");
    editor.looks_like("sets", [1024.0, 640.0], "light");
    editor.run("Worked calculation");
    editor.looks_like("calculation", [1024.0, 640.0], "dark");
}

#[test]
fn the_first_start_and_the_gallery() {
    let mut editor = Editor::new();
    editor.looks_like("first-start", [1280.0, 800.0], "dark");
    editor.run("Examples");
    editor.looks_like("gallery", [1024.0, 640.0], "light");
}

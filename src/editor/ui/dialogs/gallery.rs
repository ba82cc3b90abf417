//! The gallery of examples.

use egui::{Align2, Rect, Role, ScrollArea, Sense, Ui, vec2};
use fuzzyforge::internal::presets::{Preset, STARTERS};
use fuzzyforge::internal::sim::{WorldKind, built_in};

use super::{buttons, title};
use crate::editor::ui::action::{Action, Outbox};
use crate::editor::ui::theme::{self, RADIUS, colors};
use crate::editor::ui::widgets::{Named, Thumbnail, layout};

const CARD_HEIGHT: f32 = 76.0;
const LEAST_CARD_WIDTH: f32 = 300.0;

pub struct Gallery {
    shelves: Vec<Shelf>,
}

/// The examples that run in one world, or in none.
struct Shelf {
    title: String,
    examples: Vec<(&'static Preset, Option<Thumbnail>)>,
}

impl Shelf {
    fn new(title: String, presets: impl IntoIterator<Item = &'static Preset>) -> Self {
        let with_picture =
            |preset: &'static Preset| (preset, built_in::chain(preset.name).and_then(|it| Thumbnail::of(&it)));
        Self { title, examples: presets.into_iter().map(with_picture).collect() }
    }
}

impl Default for Gallery {
    fn default() -> Self {
        let of_world = |kind: WorldKind| {
            let (spec, examples) = (kind.spec(), kind.examples());
            let members: Vec<_> =
                examples.projects.iter().filter_map(built_in::project).flat_map(|it| it.systems).collect();
            let alone = examples.systems.iter().filter(|preset| members.iter().all(|it| it.name() != preset.name));
            Shelf::new(format!("{}: {}", spec.caption, spec.help), examples.projects.iter().chain(alone))
        };
        let mut shelves = vec![Shelf::new("First systems".into(), STARTERS)];
        shelves.extend(WorldKind::all().map(of_world).filter(|shelf| !shelf.examples.is_empty()));
        Self { shelves }
    }
}

impl Gallery {
    pub fn show(&self, ui: &mut Ui, out: &mut Outbox) {
        title(ui, "Examples");
        let height = (ui.content_rect().bottom() - ui.cursor().top() - 90.0).min(520.0);
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).auto_shrink(false).show(ui, |ui| {
            let (room, gap) = (ui.available_width() - 8.0, ui.spacing().item_spacing.x);
            let columns = ((room / LEAST_CARD_WIDTH) as usize).max(1);
            let size = vec2(((room + gap) / columns as f32 - gap).floor(), CARD_HEIGHT);
            for shelf in &self.shelves {
                ui.weak(&shelf.title);
                for row in shelf.examples.chunks(columns) {
                    ui.horizontal(|ui| {
                        for (preset, picture) in row {
                            if card(ui, size, preset, picture.as_ref()) {
                                out.push(Action::OpenBuiltIn(preset));
                                ui.close();
                            }
                        }
                    });
                }
                ui.add_space(6.0);
            }
        });
        buttons::close(ui, "Close");
    }
}

/// Draws one example, and says whether it was chosen.
fn card(ui: &mut Ui, size: egui::Vec2, preset: &Preset, picture: Option<&Thumbnail>) -> bool {
    let colors = colors(ui);
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    let outline = if response.hovered() || response.has_focus() { colors.accent } else { colors.border };
    ui.painter().rect(rect, RADIUS, colors.canvas, (1.0, outline), egui::StrokeKind::Inside);
    let inner = rect.shrink(8.0);
    picture.into_iter().for_each(|it| it.paint(ui, Rect::from_min_size(inner.min, egui::Vec2::splat(inner.height()))));
    let words = inner.with_min_x(inner.left() + inner.height() + 10.0);
    let name = layout::text_in(ui.painter(), words, Align2::LEFT_TOP, preset.name, theme::BODY, colors.strong);
    let summary = ui.painter().layout(preset.summary.into(), theme::SMALL, colors.weak, words.width());
    ui.painter().galley(name.left_bottom() + vec2(0.0, 2.0), summary, colors.weak);
    if response.gained_focus() {
        response.scroll_to_me(None);
    }
    response.named(Role::Button, &format!("Open {}", preset.name)).clicked()
}

//! Chooses a figure, shows it as it will be printed, and copies or saves it.

use std::sync::Arc;

use egui::{Align, Button, ColorImage, Layout, Rect, ScrollArea, TextureHandle, TextureOptions, Ui, vec2};
use fuzzyforge::internal::figure::{Figure, FigureError, ImageFormat, Pixels};
use fuzzyforge::internal::model::{Choice, Severity, name};

use super::title;
use crate::editor::session::document::{Document, Version};
use crate::editor::session::figures::FigureChoice;
use crate::editor::session::storage::{Payload, Purpose};
use crate::editor::session::{Derived, Session};
use crate::editor::ui::action::{Outbox, UiAction};
use crate::editor::ui::theme::{BODY, RADIUS, ROW, colors};
use crate::editor::ui::widgets::{Named, enabled_unless, layout, primary_button};

const LIST_WIDTH: f32 = 270.0;
/// How many pixels the picture in the dialog has to a printer's point.
const PREVIEW_SCALE: f64 = 2.5;
/// A tall figure is shown much smaller than it is drawn.
const SMOOTH: TextureOptions = TextureOptions::LINEAR.with_mipmap_mode(Some(egui::TextureFilter::Linear));
const MILLIMETRES_PER_POINT: f64 = 25.4 / 72.0;

type Question = (Version, FigureChoice, bool);

struct Drawn {
    figure: Arc<Figure>,
    pixels: Pixels,
    /// The characters that no font has.
    missing: String,
}

pub struct FigureDialog {
    offered: Vec<FigureChoice>,
    chosen: FigureChoice,
    marks_probe: bool,
    drawn: Derived<Question, Result<Drawn, FigureError>>,
    texture: Option<(Question, TextureHandle)>,
}

/// A figure's pixels as egui takes them.
pub fn image(pixels: &Pixels) -> ColorImage {
    ColorImage::from_rgba_unmultiplied(pixels.size, &pixels.rgba)
}

impl FigureDialog {
    /// `wanted` is the figure to start with. It is listed even if it is not among the usual ones.
    pub fn new(session: &Session, document: &Document, wanted: Option<FigureChoice>) -> Self {
        let offered = FigureChoice::all(session, document);
        let chosen = wanted.unwrap_or(offered[0]);
        let marks_probe = chosen.follows_probe(document);
        let mut dialog = Self { offered, chosen, marks_probe, drawn: Derived::default(), texture: None };
        dialog.offer(document, chosen);
        dialog
    }

    /// Lists a figure, in the place of the one with its title if there is one.
    pub fn offer(&mut self, document: &Document, figure: FigureChoice) {
        if self.offered.contains(&figure) {
            return;
        }
        match self.offered.iter_mut().find(|it| it.title(document) == figure.title(document)) {
            Some(alike) => *alike = figure,
            None => self.offered.push(figure),
        }
    }

    pub fn show(&mut self, ui: &mut Ui, session: &Session, document: &Document, out: &mut Outbox) {
        title(ui, &format!("Figures of {}", document.name()));
        let height = (ui.content_rect().bottom() - ui.cursor().top() - 90.0).clamp(200.0, 440.0);
        let (_, whole) = ui.allocate_space(vec2(ui.available_width(), height));
        let (list, page) = layout::split(whole, LIST_WIDTH);
        self.list(&mut layout::child(ui, list, "figures"), document);

        let question = (document.version(), self.chosen, self.marks_probe);
        let drawing =
            self.drawn.answer(&question).is_none().then(|| self.chosen.drawing(session, document, self.marks_probe));
        if let Some(draw) = drawing {
            self.drawn.update(session.jobs(), question.clone(), |_, progress| {
                let figure = draw(progress)?;
                let (pixels, missing) = (figure.pixels(PREVIEW_SCALE), figure.missing_characters());
                Ok(Drawn { figure: figure.into(), pixels, missing })
            });
        }
        let figure = self.page(&mut layout::child(ui, page, "page"), question);
        ui.add_space(8.0);
        ui.allocate_ui_with_layout(vec2(ui.available_width(), 26.0), Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().button_padding = vec2(12.0, 5.0);
            self.buttons(ui, document, figure, out);
        });
    }

    fn list(&mut self, ui: &mut Ui, document: &Document) {
        ui.spacing_mut().item_spacing.y = 1.0;
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW, self.offered.len(), |ui, shown| {
            for &choice in &self.offered[shown] {
                let title = choice.title(document);
                let font = layout::fitting_font(ui.painter(), &title, BODY, ui.available_width() - 30.0);
                let caption = (egui::RichText::new(title).font(font), egui::Atom::grow());
                let button = Button::selectable(choice == self.chosen, caption);
                if ui.add(button.truncate().min_size(vec2(ui.available_width() - 6.0, ROW))).clicked() {
                    self.chosen = choice;
                }
            }
        });
    }

    /// Shows the figure with its size below it, and returns it once it is drawn.
    fn page(&mut self, ui: &mut Ui, question: Question) -> Option<Arc<Figure>> {
        let (room, foot) = layout::split_down(ui.max_rect(), ui.max_rect().height() - ROW - layout::GAP);
        ui.painter().rect_filled(room, RADIUS, colors(ui).canvas);
        let inside = &mut layout::child(ui, room.shrink(10.0), "inside");
        let (mut size, mut drawn) = (String::new(), None);
        match (self.drawn.crash(), self.drawn.answer(&question)) {
            (Some(crash), _) => layout::crash_banner(inside, crash),
            (_, None) => drop(inside.weak("Drawing…")),
            (_, Some(Err(error))) => layout::banner(inside, Severity::Warning, &error.to_string(), |_| {}),
            (_, Some(Ok(Drawn { figure, pixels, missing }))) => {
                self.texture.take_if(|(shown, _)| *shown != question);
                let load = || (question, ui.ctx().load_texture("figure", image(pixels), SMOOTH));
                let (_, texture) = self.texture.get_or_insert_with(load);
                let scale = (inside.max_rect().size() / texture.resolution_vec2()).min_elem().min(0.8);
                let rect = Rect::from_center_size(room.center(), texture.resolution_vec2() * scale);
                inside
                    .put(rect, egui::Image::new((texture.id(), rect.size())))
                    .named(egui::Role::Image, figure.title());
                let [width, height] = figure.size().map(|length| length * MILLIMETRES_PER_POINT);
                size = match missing.as_str() {
                    "" => format!("{width:.0} × {height:.0} mm"),
                    missing => format!("No installed font has {}", name::excerpt(missing)),
                };
                drawn = Some(figure.clone());
            }
        }
        let left = |ui: &mut Ui| {
            if self.chosen.can_mark_probe() {
                ui.checkbox(&mut self.marks_probe, "Show it at the probe's inputs");
            }
        };
        layout::sides(&mut layout::child(ui, foot, "foot"), left, |ui| drop(layout::hint(ui, size)));
        drawn
    }

    /// The buttons, from right to left. They leave the dialog open, since a report needs several figures.
    fn buttons(&self, ui: &mut Ui, document: &Document, figure: Option<Arc<Figure>>, out: &mut Outbox) {
        let reason = figure.is_none().then_some("There is no figure yet");
        if enabled_unless(ui, reason, |ui| primary_button(ui, "Copy image")).clicked() {
            out.push(UiAction::CopyFigure { choice: self.chosen, marks_probe: Some(self.marks_probe) });
        }
        for &format in ImageFormat::ALL.iter().rev() {
            let caption = format!("Save {}…", format.caption());
            let button = enabled_unless(ui, reason, |ui| ui.button(caption)).on_hover_text(format.help());
            if let Some(figure) = figure.clone().filter(|_| button.clicked()) {
                let stem =
                    format!("{}-{}", document.name(), name::legal(&self.chosen.title(document), "").to_lowercase());
                let payload =
                    Payload::new(stem.replace('_', "-"), format.extension(), move |_, _| Ok(figure.bytes(format)));
                out.push(UiAction::Pick(Purpose::Export(payload)));
            }
        }
        if ui.button("Close").clicked() {
            ui.close();
        }
    }
}

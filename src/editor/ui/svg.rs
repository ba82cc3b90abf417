//! Turns what a plot painted into an SVG file, so that every plot can be exported as it looks.

use std::fmt::Write;

use egui::epaint::{ColorMode, Mesh, TextShape};
use egui::{Color32, Context, FontFamily, Id, LayerId, Pos2, Rect, Shape, Stroke, TextureId, Ui};
use fuzzyforge::internal::figure::xml_text as html_text;

/// A plot that is on the screen.
#[derive(Clone)]
pub struct Plot {
    pub name: String,
    pub rect: Rect,
}

fn list_id() -> Id {
    Id::unique("plots")
}

/// Offers whatever is painted in `rect` for export.
pub fn offer(ui: &Ui, rect: Rect, name: impl Into<String>) {
    if ui.clip_rect().expand(2.0).contains_rect(rect) {
        ui.data_mut(|data| data.get_temp_mut_or_default::<Vec<Plot>>(list_id()).push(Plot { name: name.into(), rect }));
    }
}

/// The plots that were offered since the last call, the largest first.
pub fn take_offered(ctx: &Context) -> Vec<Plot> {
    let mut plots: Vec<Plot> = ctx.data_mut(|data| data.remove_temp(list_id())).unwrap_or_default();
    plots.sort_by(|a, b| b.rect.area().total_cmp(&a.rect.area()));
    plots
}

/// The plot as it has been painted in this frame.
pub fn capture(ctx: &Context, plot: &Plot, background: Color32) -> String {
    let (page, room) = (plot.rect.expand(6.0), plot.rect.expand(3.0));
    let (min, size) = (page.min, page.size());
    let mut svg = Svg(String::new());
    svg.line(format_args!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{0:.0}" height="{1:.0}" viewBox="{2:.1} {3:.1} {0:.1} {1:.1}">"#,
        size.x, size.y, min.x, min.y
    ));
    svg.line(format_args!("<title>{}</title>", html_text(&plot.name)));
    svg.shape(&Shape::rect_filled(page, 0, background));
    ctx.graphics(|layers| {
        for entry in layers.get(LayerId::background()).into_iter().flat_map(|list| list.all_entries()) {
            let shown = entry.shape.visual_bounding_rect().intersect(entry.clip_rect);
            if shown.min.x <= shown.max.x && shown.min.y <= shown.max.y && room.contains_rect(shown) {
                svg.shape(&entry.shape);
            }
        }
    });
    svg.0 + "</svg>\n"
}

struct Svg(String);

impl Svg {
    fn line(&mut self, line: std::fmt::Arguments<'_>) {
        writeln!(self.0, "{line}").expect("writing to a string cannot fail");
    }

    fn shape(&mut self, shape: &Shape) {
        match shape {
            Shape::Vec(shapes) => shapes.iter().for_each(|shape| self.shape(shape)),
            Shape::Circle(circle) => self.circle(circle.center, circle.radius, circle.fill, circle.stroke),
            Shape::LineSegment { points, stroke } => self.path(points, false, Color32::TRANSPARENT, *stroke),
            Shape::Path(path) => {
                let color = if let ColorMode::Solid(color) = path.stroke.color { color } else { Color32::GRAY };
                self.path(&path.points, path.closed, path.fill, Stroke::new(path.stroke.width, color));
            }
            Shape::Rect(shape) => {
                let (min, size, paint) = (shape.rect.min, shape.rect.size(), paint(shape.fill, shape.stroke));
                let radius = shape.corner_radius.nw;
                self.line(format_args!(
                    r#"<rect x="{:.2}" y="{:.2}" width="{:.2}" height="{:.2}" rx="{radius}"{paint}/>"#,
                    min.x, min.y, size.x, size.y
                ));
            }
            Shape::Text(text) => self.text(text),
            Shape::Mesh(mesh) => self.mesh(mesh),
            _ => {}
        }
    }

    fn circle(&mut self, centre: Pos2, radius: f32, fill: Color32, stroke: Stroke) {
        self.line(format_args!(
            r#"<circle cx="{:.2}" cy="{:.2}" r="{radius:.2}"{}/>"#,
            centre.x,
            centre.y,
            paint(fill, stroke)
        ));
    }

    fn path(&mut self, points: &[Pos2], closed: bool, fill: Color32, stroke: Stroke) {
        self.line(format_args!(
            r#"<path d="{}{}"{} stroke-linejoin="round"/>"#,
            outline(points),
            if closed { "Z" } else { "" },
            paint(fill, stroke)
        ));
    }

    /// Writes a mesh. Triangles of one colour that follow each other become one path, so that no seam shows.
    fn mesh(&mut self, mesh: &Mesh) {
        if mesh.texture_id != TextureId::default() {
            // The only textured mesh is the swarm's, in which each square is a dot.
            for square in mesh.vertices.chunks_exact(4) {
                let rect = Rect::from_two_pos(square[0].pos, square[3].pos);
                self.circle(rect.center(), rect.width() * 0.42, square[0].color, Stroke::NONE);
            }
            return;
        }
        let vertex = |index: &u32| mesh.vertices[*index as usize];
        let triangles: Vec<&[u32]> = mesh.indices.chunks_exact(3).collect();
        for run in triangles.chunk_by(|a, b| vertex(&a[0]).color == vertex(&b[0]).color) {
            let color = vertex(&run[0][0]).color;
            let path: String = run
                .iter()
                .map(|triangle| outline(&triangle.iter().map(|index| vertex(index).pos).collect::<Vec<_>>()) + "Z")
                .collect();
            let seam = if color.is_opaque() { Stroke::new(0.6, color) } else { Stroke::NONE };
            self.line(format_args!(r#"<path d="{path}"{} stroke-linejoin="round"/>"#, paint(color, seam)));
        }
    }

    fn text(&mut self, shape: &TextShape) {
        let Some(format) = shape.galley.job.sections.first().map(|section| &section.format) else { return };
        let own = if format.color == Color32::PLACEHOLDER { shape.fallback_color } else { format.color };
        let paint = paint(shape.override_text_color.unwrap_or(own).gamma_multiply(shape.opacity_factor), Stroke::NONE);
        let family = if format.font_id.family == FontFamily::Monospace {
            "Hack, monospace"
        } else {
            "Inter, Helvetica, Arial, sans-serif"
        };
        let turn = if shape.angle == 0.0 {
            String::new()
        } else {
            format!(r#" transform="rotate({:.1} {:.2} {:.2})""#, shape.angle.to_degrees(), shape.pos.x, shape.pos.y)
        };
        for (row, first) in shape.galley.rows.iter().filter_map(|row| Some((row, row.glyphs.first()?))) {
            let (at, size) = (shape.pos + row.pos.to_vec2() + first.pos.to_vec2(), format.font_id.size);
            let text = html_text(&row.text());
            self.line(format_args!(
                r#"<text x="{:.2}" y="{:.2}" font-family="{family}" font-size="{size}"{paint}{turn}>{text}</text>"#,
                at.x, at.y
            ));
        }
    }
}

fn outline(points: &[Pos2]) -> String {
    points
        .iter()
        .enumerate()
        .map(|(index, point)| format!("{}{:.1} {:.1}", if index == 0 { 'M' } else { 'L' }, point.x, point.y))
        .collect()
}

fn paint(fill: Color32, stroke: Stroke) -> String {
    let attribute = |name: &str, color: Color32| match color.to_srgba_unmultiplied() {
        [.., 0] => format!(r#" {name}="none""#),
        [r, g, b, 255] => format!(r##" {name}="#{r:02x}{g:02x}{b:02x}""##),
        [r, g, b, a] => format!(r##" {name}="#{r:02x}{g:02x}{b:02x}" {name}-opacity="{:.2}""##, f32::from(a) / 255.0),
    };
    let line = if stroke.is_empty() {
        String::new()
    } else {
        format!(r#"{} stroke-width="{}""#, attribute("stroke", stroke.color), stroke.width)
    };
    attribute("fill", fill) + &line
}

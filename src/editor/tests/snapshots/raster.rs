//! Paints egui's triangles into pixels, so that a picture needs neither a display nor a GPU.

use egui::epaint::{ClippedPrimitive, Primitive, Vertex};
use egui::{ColorImage, Rect, TextureId};

/// Rows of red, green and blue bytes, at one pixel for each point.
pub struct Picture {
    pub width: usize,
    pub height: usize,
    pub bytes: Vec<u8>,
}

impl Picture {
    /// `atlas` is egui's texture of glyphs. No view under test uses another.
    pub fn of(size: egui::Vec2, primitives: &[ClippedPrimitive], atlas: &ColorImage) -> Self {
        let (width, height) = (size.x as usize, size.y as usize);
        let mut picture = Self { width, height, bytes: vec![0; 3 * width * height] };
        for ClippedPrimitive { clip_rect, primitive } in primitives {
            let Primitive::Mesh(mesh) = primitive else { panic!("only meshes can be painted") };
            assert_eq!(mesh.texture_id, TextureId::default());
            let clip = clip_rect.intersect(Rect::from_min_size(egui::Pos2::ZERO, size));
            for corners in mesh.indices.chunks_exact(3) {
                picture.triangle([0, 1, 2].map(|corner| mesh.vertices[corners[corner] as usize]), clip, atlas);
            }
        }
        picture
    }

    /// Blends the pixels whose centres are inside. One on an edge goes to only one of two neighbours.
    fn triangle(&mut self, mut corners: [Vertex; 3], clip: Rect, atlas: &ColorImage) {
        corners.sort_by(|a, b| a.pos.y.total_cmp(&b.pos.y));
        let [top, middle, bottom] = corners.map(values);
        let pixels = |from: f32, to: f32| (from - 0.5).ceil() as usize..(to - 0.5).ceil() as usize;
        for row in pixels(top[1].max(clip.top()), bottom[1].min(clip.bottom())) {
            let y = row as f32 + 0.5;
            let short = if y < middle[1] { mix(top, middle, 1, y) } else { mix(middle, bottom, 1, y) };
            let long = mix(top, bottom, 1, y);
            let (left, right) = if short[0] < long[0] { (short, long) } else { (long, short) };
            let is_flat = left[2..] == right[2..];
            let mut color = shade(left, atlas);
            for column in pixels(left[0].max(clip.left()), right[0].min(clip.right())) {
                if !is_flat {
                    color = shade(mix(left, right, 0, column as f32 + 0.5), atlas);
                }
                let pixel = &mut self.bytes[3 * (row * self.width + column)..][..3];
                for (byte, part) in pixel.iter_mut().zip(color) {
                    *byte = (part + f32::from(*byte) * (1.0 - color[3] / 255.0) + 0.5) as u8;
                }
            }
        }
    }
}

/// A position, a place in the texture and a premultiplied colour, which all vary evenly.
type Values = [f32; 8];

fn values(vertex: Vertex) -> Values {
    let [red, green, blue, alpha] = vertex.color.to_array().map(f32::from);
    [vertex.pos.x, vertex.pos.y, vertex.uv.x, vertex.uv.y, red, green, blue, alpha]
}

/// The point between two at which the value with index `axis` is `at`.
fn mix(from: Values, to: Values, axis: usize, at: f32) -> Values {
    let along = (at - from[axis]) / (to[axis] - from[axis]);
    std::array::from_fn(|index| from[index] + (to[index] - from[index]) * along)
}

fn shade(values: Values, atlas: &ColorImage) -> [f32; 4] {
    let [x, y] = [0, 1]
        .map(|axis| ((values[2 + axis] * atlas.resolution()[axis] as f32) as usize).min(atlas.resolution()[axis] - 1));
    let texel = atlas[(x, y)].to_array();
    std::array::from_fn(|part| values[4 + part] * f32::from(texel[part]) / 255.0)
}

//! A figure as the bytes of a file, or as pixels.

use resvg::tiny_skia::{Color, Pixmap, Transform};
use resvg::usvg;

use super::{Figure, font};
use crate::runtime::files::FIGURE_MARK;
use crate::runtime::model::choices;

const PRINT_DPI: f64 = 300.0;
const POINTS_PER_INCH: f64 = 72.0;
/// The most pixels along one side of a picture.
const MAX_SIDE: f64 = 16_384.0;

choices! {
    /// A kind of file that a figure is saved as.
    ImageFormat {
        Svg: "SVG", "A drawing for the web, for Word, or to edit";
        Png: "PNG", "A picture at 300 dpi, which any program takes";
        Pdf: "PDF", "A drawing with its font embedded, for LaTeX";
    }
}

impl ImageFormat {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Svg => "svg",
            Self::Png => "png",
            Self::Pdf => "pdf",
        }
    }
}

/// An opaque picture.
#[derive(Clone, Debug, PartialEq)]
pub struct Pixels {
    /// The width and the height.
    pub size: [usize; 2],
    /// Each pixel's red, green, blue and alpha, row by row from the top.
    pub rgba: Vec<u8>,
}

impl Figure {
    pub fn bytes(&self, format: ImageFormat) -> Vec<u8> {
        match format {
            ImageFormat::Svg => self.svg.clone().into_bytes(),
            ImageFormat::Png => self.png(),
            ImageFormat::Pdf => self.pdf(),
        }
    }

    /// The figure with `scale` pixels to a point.
    pub fn pixels(&self, scale: f64) -> Pixels {
        let scale = scale.min(MAX_SIDE / self.size[0].max(self.size[1])).max(0.01);
        let [width, height] = self.size.map(|length| (length * scale).round().max(1.0) as u32);
        let (tree, mut pixmap) = (self.tree(), Pixmap::new(width, height).expect("the size is within bounds"));
        pixmap.fill(Color::WHITE);
        let factor = (self.size[0] * scale) as f32 / tree.size().width();
        resvg::render(&tree, Transform::from_scale(factor, factor), &mut pixmap.as_mut());
        Pixels { size: [width as usize, height as usize], rgba: pixmap.take() }
    }

    /// A PNG at 300 dpi, which records that resolution so that it is placed at its true size.
    pub fn png(&self) -> Vec<u8> {
        let Pixels { size: [width, height], rgba } = self.pixels(PRINT_DPI / POINTS_PER_INCH);
        let rgb: Vec<u8> =
            rgba.as_chunks::<4>().0.iter().flat_map(|&[red, green, blue, _]| [red, green, blue]).collect();
        let (mut bytes, per_metre) = (Vec::new(), (PRINT_DPI / 0.0254).round() as u32);
        let mut encoder = png::Encoder::new(&mut bytes, width as u32, height as u32);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_pixel_dims(Some(png::PixelDimensions { xppu: per_metre, yppu: per_metre, unit: png::Unit::Meter }));
        let write = || {
            encoder.add_text_chunk("Comment".into(), FIGURE_MARK.into())?;
            let mut writer = encoder.write_header()?;
            writer.write_image_data(&rgb)?;
            writer.finish()
        };
        write().expect("writing to memory cannot fail");
        bytes
    }

    /// A PDF of one page that is as large as the figure.
    pub fn pdf(&self) -> Vec<u8> {
        const LAST_KEYWORD: &[u8] = b"startxref";
        let page = svg2pdf::PageOptions { dpi: usvg::Options::default().dpi };
        // An installed font may be of a kind that cannot be embedded, so with one the text becomes outlines.
        let options = svg2pdf::ConversionOptions { embed_text: font::is_embedded(&self.svg), ..Default::default() };
        let converted = svg2pdf::to_pdf(&self.tree(), options, page);
        let mut bytes = converted.expect("a figure has only paths, and text in the embedded font");
        // A comment after the table of objects moves none of them.
        let end = bytes.windows(LAST_KEYWORD.len()).rposition(|word| word == LAST_KEYWORD).unwrap_or(bytes.len());
        bytes.splice(end..end, format!("% {FIGURE_MARK}\n").into_bytes());
        bytes
    }

    pub(super) fn tree(&self) -> usvg::Tree {
        let options = usvg::Options { fontdb: font::database_for(&self.svg), ..usvg::Options::default() };
        usvg::Tree::from_str(&self.svg, &options).expect("the canvas writes sound SVG")
    }
}

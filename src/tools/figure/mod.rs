//! Figures for print, drawn from the data: one writer for `plot`, `report` and the window.
//!
//! Each kind of figure has a file, and draws on a [`canvas`] whose unit is the printer's point. The result is SVG,
//! from which [`image`] makes the other formats. Text is measured and set in one embedded font.

mod axes;
mod canvas;
mod contour;
mod diagram;
mod fit;
mod font;
mod image;
mod legend;
mod log_fit;
pub mod palette;
mod relief;
mod response;
mod rule_viewer;
mod scale;
mod sets;
mod subject;
mod surface;
#[cfg(test)]
mod tests;

pub use canvas::xml_text;
pub use image::{ImageFormat, Pixels};
pub use subject::Subject;

/// A finished drawing.
#[derive(Clone, Debug, PartialEq)]
pub struct Figure {
    title: String,
    svg: String,
    size: [f64; 2],
}

/// Why there is no figure.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum FigureError {
    /// What is lacking, and what to do about it.
    #[error("{0}")]
    Undrawable(String),
    #[error("the figure was cancelled")]
    Cancelled,
}

impl FigureError {
    fn because(reason: impl Into<String>) -> Self {
        Self::Undrawable(reason.into())
    }
}

impl Figure {
    /// What the figure shows, for a caption. It is not part of the drawing.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// The width and the height in points, of which there are 72 to the inch.
    pub fn size(&self) -> [f64; 2] {
        self.size
    }

    /// Whether the figure spans a page, and not one column of two.
    pub fn is_wide(&self) -> bool {
        self.size[0] > canvas::COLUMN
    }

    pub fn svg(&self) -> &str {
        &self.svg
    }

    /// The characters that no font on this computer has, which every format but SVG shows as boxes.
    pub fn missing_characters(&self) -> String {
        font::missing(&self.svg)
    }
}

//! The fonts that figures are set in, and measuring text in them.

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use resvg::usvg::fontdb::{Database, Source};
use rustybuzz::{Face, UnicodeBuffer};

const DATA: &[u8] = ttf_inter::REGULAR;
/// More characters than fit on any line, so that a huge text is not measured whole.
const MAX_LINE: usize = 240;

static FACE: LazyLock<Face<'static>> = LazyLock::new(|| Face::from_slice(DATA, 0).expect("the embedded font is sound"));

/// The fonts to set `text` in: the embedded one and, only if that is not enough, those installed on the computer.
pub fn database_for(text: &str) -> Arc<Database> {
    fn embedded() -> Database {
        let mut fonts = Database::new();
        fonts.load_font_source(Source::Binary(Arc::new(DATA)));
        fonts
    }
    static EMBEDDED: LazyLock<Arc<Database>> = LazyLock::new(|| embedded().into());
    static ALL: LazyLock<Arc<Database>> = LazyLock::new(|| {
        let mut fonts = embedded();
        fonts.load_system_fonts();
        fonts.into()
    });
    if is_embedded(text) { EMBEDDED.clone() } else { ALL.clone() }
}

/// Whether the embedded font has all of `text`.
pub fn is_embedded(text: &str) -> bool {
    text.chars().all(|letter| letter.is_ascii() || FACE.glyph_index(letter).is_some())
}

/// How wide `text` is at `size` points. A character from another font counts as a square.
pub fn width(text: &str, size: f64) -> f64 {
    let mut buffer = UnicodeBuffer::new();
    buffer.push_str(text);
    let shaped = rustybuzz::shape(&FACE, &[], buffer);
    let glyphs = shaped.glyph_infos().iter().zip(shaped.glyph_positions());
    let advances = glyphs.map(|(glyph, place)| if glyph.glyph_id == 0 { FACE.units_per_em() } else { place.x_advance });
    let units: f64 = advances.map(f64::from).sum();
    units * size / f64::from(FACE.units_per_em())
}

/// The width of the widest of `texts`.
pub fn widest(texts: impl IntoIterator<Item = impl AsRef<str>>, size: f64) -> f64 {
    texts.into_iter().map(|text| width(text.as_ref(), size)).fold(0.0, f64::max)
}

/// `text` on one line of at most `room` points. Its middle gives way, since names tend to differ at their ends.
pub fn shortened(text: &str, size: f64, room: f64) -> String {
    let letters = on_one_line(text);
    let keeping = |count: usize| {
        let (head, tail) = (&letters[..count - count / 3], &letters[letters.len() - count / 3..]);
        head.iter().chain((count < letters.len()).then_some(&'…')).chain(tail).collect::<String>()
    };
    keeping(most_that_fit(letters.len(), |count| width(&keeping(count), size) <= room))
}

/// `text` broken into at most `most` lines of `room` points.
pub fn wrapped(text: &str, size: f64, room: f64, most: usize) -> Vec<String> {
    let (letters, mut lines) = (on_one_line(text), Vec::new());
    let mut rest = &letters[..];
    while !rest.is_empty() && lines.len() + 1 < most {
        let fits = |count: usize| width(&String::from_iter(&rest[..count]), size) <= room;
        let count = most_that_fit(rest.len(), fits).max(1);
        let end = if count < rest.len() { line_end(&rest[..=count]).unwrap_or(count) } else { count };
        lines.push(String::from_iter(&rest[..end]));
        rest = rest[end..].strip_prefix(&[' ']).unwrap_or(&rest[end..]);
    }
    lines.extend((!rest.is_empty()).then(|| shortened(&String::from_iter(rest), size, room)));
    lines
}

/// Each character of `text` that no font has a glyph for.
pub fn missing(text: &str) -> String {
    let (fonts, mut lacking) = (database_for(text), BTreeSet::from_iter(text.chars().filter(|it| !it.is_ascii())));
    for font in fonts.faces() {
        if lacking.is_empty() {
            break;
        }
        fonts.with_face_data(font.id, |data, index| {
            let face = rustybuzz::ttf_parser::Face::parse(data, index).ok();
            lacking.retain(|&letter| face.as_ref().is_none_or(|face| face.glyph_index(letter).is_none()));
        });
    }
    lacking.into_iter().collect()
}

/// Where best to break a line that is one letter too long: before a unit's bracket, at a space, or within a name.
fn line_end(line: &[char]) -> Option<usize> {
    let last = |wanted: &[char]| line.windows(wanted.len()).rposition(|letters| letters == wanted);
    let open_bracket = last(&[' ', '(']).filter(|&at| at > line.len() / 2 && !line[at..line.len() - 1].contains(&')'));
    let joint = || line[..line.len() - 1].iter().rposition(|letter| "_-".contains(*letter)).map(|at| at + 1);
    open_bracket.or_else(|| last(&[' '])).or_else(joint)
}

fn on_one_line(text: &str) -> Vec<char> {
    let words = text.split(|letter: char| letter.is_whitespace() || letter.is_control()).filter(|it| !it.is_empty());
    words.collect::<Vec<_>>().join(" ").chars().collect()
}

/// The greatest count up to `length` that `fits`.
fn most_that_fit(length: usize, fits: impl Fn(usize) -> bool) -> usize {
    if length <= MAX_LINE && fits(length) {
        return length;
    }
    Vec::from_iter(1..length.min(MAX_LINE)).partition_point(|&count| fits(count))
}

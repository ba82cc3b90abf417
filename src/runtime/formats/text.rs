//! Text as people's editors and spreadsheets save it.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

/// Decodes UTF-8, UTF-16 or a legacy encoding, with or without a byte-order mark, and ends every
/// line with a line feed.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let text = match utf16(bytes) {
        Some(encoding) => encoding.decode(bytes).0,
        None => utf8_or(without_bom(bytes), || {
            let mut detector = Detector::default();
            bytes.split_inclusive(|&byte| byte == b'\n').for_each(|line| detector.feed(line));
            detector.guess()
        }),
    };
    // Some DOS programs end a file with Ctrl-Z.
    if text.contains(['\r', '\x1a']) { text.replace("\r\n", "\n").replace(['\r', '\x1a'], "\n").into() } else { text }
}

/// Decodes UTF-8 if the bytes are that, and else the `legacy` encoding.
pub fn utf8_or(bytes: &[u8], legacy: impl FnOnce() -> &'static Encoding) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| legacy().decode_without_bom_handling(bytes).0, Cow::Borrowed)
}

/// The bytes after UTF-8's byte-order mark, if they have one.
pub fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}

/// Tells the encoding of text that is not Unicode.
pub struct Detector {
    inner: EncodingDetector,
    /// How many more bytes are worth looking at. Detection is slow, and soon sure.
    budget: usize,
}

impl Default for Detector {
    fn default() -> Self {
        Self { inner: EncodingDetector::new(Iso2022JpDetection::Deny), budget: 1 << 20 }
    }
}

impl Detector {
    /// Takes in one line of the text.
    pub fn feed(&mut self, line: &[u8]) {
        if self.budget > 0 && !line.is_ascii() {
            self.budget = self.budget.saturating_sub(line.len());
            self.inner.feed(line, false);
        }
    }

    /// The likeliest encoding of the lines so far.
    pub fn guess(&self) -> &'static Encoding {
        // The detector takes its expectations from a top-level domain. For this one it expects
        // Windows-1252 or Windows-1251. With none, it reads a lone µ as Polish or Chinese.
        const WESTERN_OR_CYRILLIC: &[u8] = b"am";
        self.inner.guess(Some(WESTERN_OR_CYRILLIC), Utf8Detection::Deny)
    }
}

/// Which UTF-16 the start of a file is in, if either. No other text has a zero byte.
pub fn utf16(start: &[u8]) -> Option<&'static Encoding> {
    match start {
        [0xff, 0xfe, ..] | [1..=0xff, 0, ..] => Some(UTF_16LE),
        [0xfe, 0xff, ..] | [0, 1..=0xff, ..] => Some(UTF_16BE),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use encoding_rs::{WINDOWS_1251, WINDOWS_1252};

    use super::decode;

    #[test]
    fn every_usual_encoding_gives_the_same_text() {
        let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
        for bytes in [
            "Größe\n".into(),
            "\u{feff}Größe\r\n".into(),
            b"Gr\xf6\xdfe\r".to_vec(),
            utf16("\u{feff}Größe\n", u16::to_le_bytes),
            utf16("\u{feff}Größe\n", u16::to_be_bytes),
            utf16("Größe\n", u16::to_le_bytes),
        ] {
            assert_eq!(decode(&bytes), "Größe\n");
        }
    }

    #[test]
    fn one_word_is_enough_to_tell_western_from_cyrillic() {
        let western = ["°", "µ", "é", "°C", "µs", "µg/m³", "m²", "±5°", "£", "€", "½", "naïve", "señal", "très élevé"];
        let cyrillic = ["Ток", "вес", "Газ", "Вход", "Выход", "низкая", "Температура"];
        for (encoding, words) in [(WINDOWS_1252, &western[..]), (WINDOWS_1251, &cyrillic[..])] {
            for word in words {
                for text in [format!("Name='{word}'\n"), format!("{{\"Unit\":\"{word}\"}}")] {
                    assert_eq!(decode(&encoding.encode(&text).0), text);
                }
            }
        }
    }
}

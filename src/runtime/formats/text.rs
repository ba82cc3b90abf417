//! Text as people's editors and spreadsheets save it.

use std::borrow::Cow;

use encoding_rs::{UTF_8, WINDOWS_1252};

/// The text of a file, with every line ended by a line feed.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let text = characters(bytes);
    // Some DOS programs end a file with Ctrl-Z.
    if text.contains(['\r', '\x1a']) { text.replace("\r\n", "\n").replace(['\r', '\x1a'], "\n").into() } else { text }
}

/// Decodes UTF-8 or Windows-1252, or the encoding that a byte-order mark names.
pub fn characters(bytes: &[u8]) -> Cow<'_, str> {
    if str::from_utf8(bytes).is_ok() { UTF_8 } else { WINDOWS_1252 }.decode(bytes).0
}

#[cfg(test)]
mod tests {
    use super::decode;

    #[test]
    fn every_usual_encoding_gives_the_same_text() {
        let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
        for bytes in [
            "Größe µ€\n".into(),
            "\u{feff}Größe µ€\r\n".into(),
            b"Gr\xf6\xdfe \xb5\x80\r".to_vec(),
            utf16("\u{feff}Größe µ€\n", u16::to_le_bytes),
            utf16("\u{feff}Größe µ€\n", u16::to_be_bytes),
        ] {
            assert_eq!(decode(&bytes), "Größe µ€\n");
        }
    }
}

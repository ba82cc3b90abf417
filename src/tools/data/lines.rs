//! The bytes of a table, turned into whole lines of text as they arrive.

use std::io::{ErrorKind, Read};

use super::Problem;
use super::row::{Extent, MAX_ROW_BYTES};
use crate::runtime::formats::text::{self, Detector};

const CHUNK_BYTES: usize = 64 << 10;

/// A buffer of decoded lines, each of which ends with one line feed.
pub struct Lines<'a> {
    source: Box<dyn Read + 'a>,
    chunk: Vec<u8>,
    encoding: Encoding,
    detector: Detector,
    /// Bytes that do not yet make a whole line.
    partial: Vec<u8>,
    /// Whether the last byte was a carriage return, so that a line feed after it ends no line.
    after_return: bool,
    has_ended: bool,
    text: String,
    /// Where the unread part of `text` starts.
    start: usize,
    /// The number of the first unread line.
    line: usize,
}

enum Encoding {
    /// Too little has arrived to tell.
    Unknown,
    /// Any encoding in which line ends are single bytes.
    Bytes,
    Utf16(encoding_rs::Decoder),
}

impl<'a> Lines<'a> {
    pub fn new(source: impl Read + 'a) -> Self {
        Self {
            source: Box::new(source),
            chunk: vec![0; CHUNK_BYTES],
            encoding: Encoding::Unknown,
            detector: Detector::default(),
            partial: Vec::new(),
            after_return: false,
            has_ended: false,
            text: String::new(),
            start: 0,
            line: 1,
        }
    }

    /// The lines that have arrived and are not yet consumed.
    #[inline]
    pub fn unread(&self) -> &str {
        &self.text[self.start..]
    }

    /// The number of the first unread line.
    pub fn line(&self) -> usize {
        self.line
    }

    /// Whether the source has no more to give.
    pub fn has_ended(&self) -> bool {
        self.has_ended
    }

    #[inline]
    pub fn consume(&mut self, extent: Extent) {
        self.start += extent.bytes;
        self.line += extent.lines;
    }

    /// The text that was just consumed, given its extent.
    pub fn consumed(&self, extent: Extent) -> &str {
        &self.text[self.start - extent.bytes..self.start]
    }

    /// The unread lines, after the consumed ones that are not yet discarded.
    pub fn buffered(&self) -> &str {
        &self.text
    }

    pub fn discard_consumed(&mut self) {
        self.text.drain(..std::mem::take(&mut self.start));
    }

    /// Waits until at least one more line has arrived or the source has ended, and no longer.
    pub fn fill(&mut self) -> Result<(), Problem> {
        self.discard_consumed();
        while !self.has_ended {
            let known = self.partial.len();
            self.read_chunk()?;
            if self.has_ended && !self.partial.is_empty() {
                self.partial.push(b'\n');
            }
            if self.partial[known..].contains(&b'\n') {
                self.decode_whole_lines();
                break;
            }
            if self.partial.len() > MAX_ROW_BYTES {
                let message = format!("the row is longer than the limit of {} MiB", MAX_ROW_BYTES >> 20);
                return Err(Problem::at(self.line + self.text.lines().count(), message));
            }
        }
        Ok(())
    }

    /// Adds what one read gives to `partial`.
    fn read_chunk(&mut self) -> Result<(), Problem> {
        let mut count = self.read_into(0)?;
        if let Encoding::Unknown = self.encoding {
            if count == 1 {
                count += self.read_into(1)?;
            }
            self.encoding =
                text::utf16(&self.chunk[..count]).map_or(Encoding::Bytes, |utf16| Encoding::Utf16(utf16.new_decoder()));
        }
        let mut transcoded = String::new();
        let mut bytes = &self.chunk[..count];
        if let Encoding::Utf16(decoder) = &mut self.encoding {
            transcoded.reserve(decoder.max_utf8_buffer_length(count).unwrap_or_default());
            let _ = decoder.decode_to_string(bytes, &mut transcoded, self.has_ended);
            bytes = transcoded.as_bytes();
        }
        if !self.after_return && !bytes.contains(&b'\r') {
            self.partial.extend_from_slice(bytes);
            return Ok(());
        }
        for piece in bytes.split_inclusive(|&byte| byte == b'\r') {
            let piece = piece.strip_prefix(b"\n").filter(|_| self.after_return).unwrap_or(piece);
            let line = piece.strip_suffix(b"\r");
            self.after_return = line.is_some();
            self.partial.extend_from_slice(line.unwrap_or(piece));
            self.partial.extend(line.map(|_| b'\n'));
        }
        Ok(())
    }

    fn read_into(&mut self, offset: usize) -> Result<usize, Problem> {
        loop {
            match self.source.read(&mut self.chunk[offset..]) {
                Ok(count) => {
                    self.has_ended = count == 0;
                    return Ok(count);
                }
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(Problem::whole(error.to_string())),
            }
        }
    }

    fn decode_whole_lines(&mut self) {
        let end = self.partial.iter().rposition(|&byte| byte == b'\n').map_or(0, |last| last + 1);
        let is_first = self.line == 1 && self.text.is_empty();
        let whole = if is_first { text::without_bom(&self.partial[..end]) } else { &self.partial[..end] };
        if let Ok(text) = str::from_utf8(whole) {
            self.text.push_str(text);
        } else {
            // Tables get joined from several sources, so lines that are UTF-8 stay so.
            let lines = || whole.split_inclusive(|&byte| byte == b'\n');
            lines().filter(|line| str::from_utf8(line).is_err()).for_each(|line| self.detector.feed(line));
            let encoding = self.detector.guess();
            self.text.extend(lines().map(|line| text::utf8_or(line, || encoding)));
        }
        self.partial.drain(..end);
    }
}

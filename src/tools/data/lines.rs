//! The bytes of a table, turned into whole lines of text as they arrive.

use std::io::{ErrorKind, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::Problem;
use super::row::{Extent, MAX_ROW_BYTES};
use crate::runtime::formats::text;

const CHUNK_BYTES: usize = 64 << 10;

/// A buffer of decoded lines, each of which ends with one line feed.
pub struct Lines<'a> {
    source: Box<dyn Read + 'a>,
    chunk: Vec<u8>,
    /// Bytes that do not yet make a whole line.
    partial: Vec<u8>,
    /// Whether the last byte was a carriage return, so that a line feed after it ends no line.
    after_return: bool,
    has_ended: bool,
    /// Whether the source ended in the middle of a line.
    is_unterminated: bool,
    text: String,
    /// Where the unread part of `text` starts.
    start: usize,
    /// The number of the first unread line.
    line: usize,
}

impl<'a> Lines<'a> {
    pub fn new(source: impl Read + 'a) -> Self {
        let source = DecodeReaderBytesBuilder::new()
            .utf8_passthru(true)
            .strip_bom(true)
            .build_with_buffer(source, vec![0; CHUNK_BYTES])
            .expect("the buffer has room for a character");
        Self {
            source: Box::new(source),
            chunk: vec![0; CHUNK_BYTES],
            partial: Vec::new(),
            after_return: false,
            has_ended: false,
            is_unterminated: false,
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

    /// Whether all is consumed, and the source gave its last line no line break.
    pub fn is_after_unterminated_line(&self) -> bool {
        self.is_unterminated && self.unread().is_empty()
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

    /// The unread lines, after any consumed lines that are not yet discarded.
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
                self.is_unterminated = true;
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
        let count = self.read()?;
        let bytes = &self.chunk[..count];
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

    fn read(&mut self) -> Result<usize, Problem> {
        loop {
            match self.source.read(&mut self.chunk) {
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
        let whole = &self.partial[..end];
        match str::from_utf8(whole) {
            Ok(text) => self.text.push_str(text),
            // Tables get joined from several sources, so each line has an encoding of its own.
            Err(_) => self.text.extend(whole.split_inclusive(|&byte| byte == b'\n').map(text::characters)),
        }
        self.partial.drain(..end);
    }
}

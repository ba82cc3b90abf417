//! The zip archive of an `.xlsx` or an `.ods`: its limits, and how far it has been read.

use std::io::{self, BufReader, Cursor, Read, Seek, SeekFrom, Write};

use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;
use zip::result::ZipError;

use super::{Problem, damaged, encrypted, stopped, too_large};
use crate::tools::progress::Progress;

const MAX_UNPACKED_BYTES: u64 = 512 << 20;
/// The limit on an `.xlsx`'s shared texts, and on its styles. Unlike its cells, those are held in memory whole.
const MAX_LIST_BYTES: u64 = 64 << 20;
/// How many of the file's bytes are one unit of progress.
const UNIT: usize = 4096;

/// The standard that an archive follows.
pub enum Family {
    OfficeOpenXml { may_have_formulas: bool },
    OpenDocument,
}

/// A file's bytes, which report progress as they are read and fail once the work is cancelled.
pub struct Watched<'a> {
    bytes: Cursor<&'a [u8]>,
    progress: &'a Progress,
    uncounted: usize,
}

impl<'a> Watched<'a> {
    pub fn new(bytes: &'a [u8], progress: &'a Progress) -> Self {
        progress.expect(bytes.len() / UNIT);
        Self { bytes: Cursor::new(bytes), progress, uncounted: 0 }
    }
}

impl Read for Watched<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.progress.is_cancelled() {
            return Err(io::Error::other(stopped()));
        }
        let count = self.bytes.read(buffer)?;
        self.uncounted += count;
        (0..self.uncounted / UNIT).for_each(|_| self.progress.advance());
        self.uncounted %= UNIT;
        Ok(count)
    }
}

impl Seek for Watched<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.bytes.seek(to)
    }
}

/// Takes unpacked bytes, and looks among them for the tag `f`, in which an `.xlsx` keeps a formula.
#[derive(Default)]
struct FormulaSearch {
    is_found: bool,
    /// The two bytes before the next.
    last: [u8; 2],
}

impl Write for FormulaSearch {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        for &byte in bytes {
            self.is_found |= matches!(self.last, [b'<' | b':', b'f']) && !byte.is_ascii_alphanumeric();
            self.last = [self.last[1], byte];
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Refuses an archive that is no workbook, is damaged, or would unpack past the limits.
pub fn check(bytes: &[u8], progress: &Progress) -> Result<Family, Problem> {
    let unreported = progress.part();
    let mut archive = ZipArchive::new(Watched::new(bytes, &unreported)).map_err(damaged)?;
    let (mut names, mut total) = (Vec::new(), 0u64);
    for index in 0..archive.len() {
        let part = archive.by_index_raw(index).map_err(damaged)?;
        let name = String::from_utf8_lossy(part.name_raw()).to_lowercase().replace('\\', "/");
        total = total.saturating_add(part.size());
        if total > MAX_UNPACKED_BYTES {
            return Err(too_large(format!("{} MiB when it is unpacked", MAX_UNPACKED_BYTES >> 20)));
        }
        if (name.ends_with("sharedstrings.xml") || name.ends_with("styles.xml")) && part.size() > MAX_LIST_BYTES {
            return Err(too_large(format!("{} MiB of texts or styles", MAX_LIST_BYTES >> 20)));
        }
        names.push(name);
    }
    let mut search = FormulaSearch::default();
    // A part may be larger than it says, which shows only as it is unpacked.
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(|error| match error {
            ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => encrypted(),
            other => damaged(other),
        })?;
        let size = part.size();
        if io::copy(&mut part.take(size + 1), &mut search).map_err(damaged)? > size {
            return Err(damaged("a part is larger than it says"));
        }
    }
    let has = |ending: &str| names.iter().any(|name| name.ends_with(ending));
    if has("encrypted-package") {
        Err(encrypted())
    } else if names.iter().any(|name| name == "content.xml") {
        Ok(Family::OpenDocument)
    } else if has("_rels/.rels") && names.iter().any(|name| name.contains("workbook") && name.ends_with(".xml")) {
        Ok(Family::OfficeOpenXml { may_have_formulas: search.is_found })
    } else {
        Err(no_workbook())
    }
}

pub fn no_workbook() -> Problem {
    Problem::whole("this is no text table, and no workbook of a kind that can be read; save it as .xlsx or CSV")
}

/// Calls `visit` with each event of a part's XML. An empty element gives a start and an end.
pub fn walk(part: impl Read, mut visit: impl FnMut(Event<'_>) -> Result<(), Problem>) -> Result<(), Problem> {
    let (mut reader, mut buffer) = (quick_xml::Reader::from_reader(BufReader::new(part)), Vec::new());
    reader.config_mut().expand_empty_elements = true;
    loop {
        buffer.clear();
        match reader.read_event_into(&mut buffer).map_err(damaged)? {
            Event::Eof => return Ok(()),
            event => visit(event)?,
        }
    }
}

/// The value of an element's attribute, whatever its namespace.
pub fn attribute(element: &BytesStart<'_>, name: &str) -> Option<String> {
    let found = element.attributes().with_checks(false).flatten().find(|it| it.key.local_name().as_ref() == name)?;
    quick_xml::escape::unescape(&found.value).ok().map(String::from)
}

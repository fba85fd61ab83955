//! A file's bytes as text, and places in that text.

use std::io::{self, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

const BLOCK: u64 = 128 << 10;

/// Reads UTF-8, UTF-16 with its byte order mark, or a legacy code page, a block at a time.
pub struct Source<R> {
    input: DecodeReaderBytes<R, Vec<u8>>,
    /// Bytes read but not yet decoded.
    bytes: Vec<u8>,
}

impl<R: Read> Source<R> {
    pub fn new(input: R) -> Self {
        Self {
            input: DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input),
            bytes: Vec::new(),
        }
    }

    /// Appends the next block to `text`, and returns whether there may be more.
    pub fn read_into(&mut self, text: &mut String) -> io::Result<bool> {
        let more = self.input.by_ref().take(BLOCK).read_to_end(&mut self.bytes)? as u64 == BLOCK;
        // Cutting after a space or line feed splits neither a character nor a CR LF.
        let cut = memchr::memrchr2(b'\n', b' ', &self.bytes)
            .filter(|_| more)
            .map_or(self.bytes.len(), |at| at + 1);
        let block = &mut self.bytes[..cut];
        let mut from = 0;
        while let Some(at) = memchr::memchr(b'\r', &block[from..]) {
            from += at + 1;
            if block.get(from) != Some(&b'\n') {
                block[from - 1] = b'\n';
            }
        }
        match str::from_utf8(block) {
            Ok(block) => text.push_str(block),
            Err(_) => text.push_str(&guess_encoding(block).decode_without_bom_handling(block).0),
        }
        self.bytes.drain(..cut);
        Ok(more)
    }
}

/// The detector is slow, and learns nothing from plain ASCII lines.
fn guess_encoding(block: &[u8]) -> &'static encoding_rs::Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    for line in
        block.split_inclusive(|&byte| byte == b'\n').filter(|line| !line.is_ascii()).take(200)
    {
        detector.feed(line, false);
    }
    detector.guess(None, Utf8Detection::Deny)
}

/// A line and a column, both from 1. Columns count characters.
///
/// ```
/// let reports = kouprey::Transcript::check_all("1. e4 e5\n2. Ke3", &Default::default());
/// assert_eq!(reports[0].problems[0].place, kouprey::Place { line: 2, column: 4 });
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[allow(missing_docs)]
pub struct Place {
    pub line: usize,
    pub column: usize,
}

impl Place {
    pub(crate) const START: Self = Self { line: 1, column: 1 };

    /// The place after `text`, if that starts here.
    pub(crate) fn after(self, text: &str) -> Self {
        match memchr::memrchr(b'\n', text.as_bytes()) {
            Some(last) => {
                let lines = memchr::memchr_iter(b'\n', text.as_bytes()).count();
                Self { line: self.line + lines, column: 1 + text[last + 1..].chars().count() }
            }
            None => Self { column: self.column + text.chars().count(), ..self },
        }
    }
}

impl std::fmt::Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}", self.line, self.column)
    }
}

//! A file's bytes as text.

use std::borrow::Cow;
use std::io::{self, Read};
use std::str::FromStr;

use encoding_rs::{Decoder, UTF_8};

use super::unpack::{self, Peeked, Unpacked};

const BLOCK: u64 = 128 << 10;

/// A text encoding, named by any of its labels in the WHATWG Encoding Standard.
///
/// ```
/// use kouprey::{ReadOptions, Reader};
///
/// let options = ReadOptions::default().encoding("windows-1251".parse()?);
/// let game = Reader::with(&b"[White \"\xd2\xe0\xeb\xfc\"] *"[..], options)?.games().next().unwrap()?;
/// assert_eq!(game.tag("White"), Some("Таль"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(&'static encoding_rs::Encoding);

impl FromStr for Encoding {
    type Err = String;

    fn from_str(label: &str) -> Result<Self, String> {
        encoding_rs::Encoding::for_label_no_replacement(label.as_bytes()).map(Self).ok_or_else(
            || "give the name of an encoding, such as windows-1251, iso-8859-2 or utf-16le".into(),
        )
    }
}

/// Reads UTF-8, UTF-16 or a code page a block at a time, and makes lone carriage returns line
/// feeds.
pub struct Source<R: Read> {
    input: Peeked<Unpacked<R>>,
    /// For an encoding such as UTF-16, which cannot be cut into lines until it is made UTF-8.
    wide: Option<Decoder>,
    /// Bytes read but not yet decoded.
    bytes: Vec<u8>,
    named: Option<Encoding>,
    has_other_than_utf8: bool,
}

impl<R: Read> Source<R> {
    pub fn new(input: R, named: Option<Encoding>) -> io::Result<Self> {
        let mut input = unpack::open(input)?;
        let marked = encoding_rs::Encoding::for_bom(unpack::head(&input));
        let encoding = marked.map(|(it, _)| it).or(named.map(|it| it.0)).unwrap_or(UTF_8);
        let wide = (!encoding.is_ascii_compatible()).then(|| encoding.new_decoder());
        if wide.is_none() {
            unpack::require_text(unpack::head(&input))?;
            input.get_mut().0.set_position(marked.map_or(0, |(_, length)| length as u64));
        }
        Ok(Self { input, wide, bytes: Vec::new(), named, has_other_than_utf8: false })
    }

    pub fn has_assumed_encoding(&self) -> bool {
        self.has_other_than_utf8 && self.named.is_none()
    }

    /// Appends the next block to `text`, and returns whether there may be more. What came before
    /// an error is appended too.
    pub fn read_into(&mut self, text: &mut String) -> io::Result<bool> {
        let more = self.read_block();
        let cut =
            if matches!(more, Ok(true)) { last_safe_cut(&self.bytes) } else { self.bytes.len() };
        let block = &mut self.bytes[..cut];
        let mut from = 0;
        while let Some(at) = memchr::memchr(b'\r', &block[from..]) {
            from += at + 1;
            if block.get(from) != Some(&b'\n') {
                block[from - 1] = b'\n';
            }
        }
        let decoded = decode(block, self.named);
        self.has_other_than_utf8 |= matches!(decoded, Cow::Owned(_));
        text.push_str(&decoded);
        self.bytes.drain(..cut);
        more
    }

    fn read_block(&mut self) -> io::Result<bool> {
        let start = self.bytes.len();
        let read = self.input.by_ref().take(BLOCK).read_to_end(&mut self.bytes);
        let more = read.map(|length| length as u64 == BLOCK);
        if let Some(decoder) = &mut self.wide {
            let block = self.bytes.split_off(start);
            let room = decoder.max_utf8_buffer_length(block.len()).unwrap_or_default();
            let mut text = String::with_capacity(room);
            let _ = decoder.decode_to_string(&block, &mut text, !matches!(more, Ok(true)));
            self.bytes.extend(text.into_bytes());
        }
        more
    }
}

/// The last place that splits neither a character nor a CR LF.
fn last_safe_cut(bytes: &[u8]) -> usize {
    let after = |byte| memchr::memrchr(byte, bytes).map(|at| at + 1);
    let starts_character = |byte: &u8| byte & 0xc0 != 0x80;
    let in_word = || bytes.iter().rposition(starts_character).filter(|&at| at > 0);
    after(b'\n').or_else(|| after(b' ')).or_else(in_word).unwrap_or(bytes.len())
}

/// Bytes as UTF-8 where they are that, and otherwise in the `named` encoding or Windows-1252.
///
/// Files get joined, so this goes word by word. But a word in an Asian or Cyrillic code page can
/// be valid UTF-8 by chance, so with a named encoding it goes line by line.
pub fn decode(bytes: &[u8], named: Option<Encoding>) -> Cow<'_, str> {
    let legacy = named.map_or(encoding_rs::WINDOWS_1252, |named| named.0);
    let ends_piece = |&byte: &u8| byte == b'\n' || byte == b' ' && named.is_none();
    let decode_piece = |piece| {
        str::from_utf8(piece)
            .map_or_else(|_| legacy.decode_without_bom_handling(piece).0, Cow::from)
    };
    let mixed = |_| Cow::Owned(bytes.split_inclusive(ends_piece).map(decode_piece).collect());
    str::from_utf8(bytes).map_or_else(mixed, Cow::from)
}

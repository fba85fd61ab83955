//! Cutting a stream of PGN into runs of whole games, which threads can read apart.

use std::io::{self, Read};

use memchr::memmem;

use super::{Games, Item};
use crate::notation::{Epd, Place, Source};

/// The most bytes that one game may take: about a million half-moves.
pub const LARGEST_GAME: usize = 8 << 20;

pub struct Chunk {
    pub text: String,
    /// Where it starts in the stream.
    pub place: Place,
    /// Whether it is a piece of a game beyond the limit: 1 for the first piece, and so on.
    pub oversize: usize,
    /// Whether the stream turned out to be lines of FEN or EPD, not games.
    pub has_positions: bool,
}

pub struct Chunks<R> {
    source: Source<R>,
    pending: String,
    place: Place,
    oversize: usize,
    more: bool,
    has_positions: Option<bool>,
}

impl<R: Read> Chunks<R> {
    pub fn new(input: R) -> Self {
        Self {
            source: Source::new(input),
            pending: String::new(),
            place: Place::START,
            oversize: 0,
            more: true,
            has_positions: None,
        }
    }

    /// Reads until some games are complete, and says where they end and if they are oversize.
    fn find_cut(&mut self) -> io::Result<(usize, bool)> {
        // Looking again only when the text has doubled keeps a long game's cost in proportion.
        let mut next_look = 0;
        while self.more {
            self.more = self.source.read_into(&mut self.pending)?;
            let text = self.pending.as_str();
            if *self.has_positions.get_or_insert_with(|| Epd::fills(text))
                && self.more
                && let Some(at) = text.rfind('\n')
            {
                self.oversize = 0;
                return Ok((at + 1, false));
            }
            if self.oversize > 0 {
                // The game runs on to the next line that starts with a tag.
                let end = text
                    .match_indices("\n[")
                    .map(|(at, _)| at + 1)
                    .find(|&at| super::Tag::read(&text[at..]).is_some());
                let piece = (end.unwrap_or(text.len()), true);
                self.oversize = if end.is_some() { usize::MAX } else { self.oversize };
                return Ok(piece);
            }
            if self.more && (text.len() >= next_look || text.len() > LARGEST_GAME) {
                match evident_boundary(text).or_else(|| last_boundary(text)) {
                    Some(cut) => return Ok((cut, false)),
                    None if text.len() > LARGEST_GAME => return Ok((text.len(), true)),
                    None => next_look = 2 * text.len(),
                }
            }
        }
        Ok((self.pending.len(), false))
    }
}

impl<R: Read> Iterator for Chunks<R> {
    type Item = io::Result<Chunk>;

    fn next(&mut self) -> Option<io::Result<Chunk>> {
        if !self.more && self.pending.is_empty() {
            return None;
        }
        let pieces_before = self.oversize;
        let (cut, is_oversize) = match self.find_cut() {
            Ok(found) => found,
            Err(error) => {
                (self.more, self.pending) = (false, String::new());
                return Some(Err(error));
            }
        };
        let oversize = if is_oversize { pieces_before + 1 } else { 0 };
        self.oversize = if self.oversize == usize::MAX { 0 } else { oversize };
        let rest = self.pending.split_off(cut);
        let (text, place) = (std::mem::replace(&mut self.pending, rest), self.place);
        self.place = place.after(&text);
        Some(Ok(Chunk { text, place, oversize, has_positions: self.has_positions == Some(true) }))
    }
}

/// The usual boundary, found without reading the games: the last `Event` tag, if it follows a
/// result and cannot be inside a comment.
fn evident_boundary(text: &str) -> Option<usize> {
    let at = memmem::rfind(text.as_bytes(), b"\n[Event \"")?;
    let before = text[..at].trim_end();
    let last_line = before.rsplit('\n').next()?;
    let after_result = ["1-0", "0-1", "1/2-1/2", "*"].iter().any(|result| before.ends_with(result))
        && !last_line.starts_with(['%', ';']);
    let in_comment = memchr::memrchr2(b'{', b'}', before.as_bytes())
        .is_some_and(|brace| before.as_bytes()[brace] == b'{');
    (after_result && !in_comment).then_some(at + 1)
}

/// The start of the last game but one. The very last may be cut short in a way that misleads.
fn last_boundary(text: &str) -> Option<usize> {
    let (mut games, mut starts) = (Games::new(text), [0; 2]);
    while let Some(item) = games.next_item() {
        let (Item::Game(&super::RawGame { text: slice, .. })
        | Item::Comments(slice)
        | Item::Title(slice)) = item;
        starts = [starts[1], Games::offset(text, slice)];
    }
    // Near the limit, one whole game is enough.
    [starts[0], if text.len() > LARGEST_GAME { starts[1] } else { 0 }]
        .into_iter()
        .find(|&start| start > 0)
}

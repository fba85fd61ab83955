//! Cutting a stream of PGN into runs of whole games, which threads can read apart.

use std::io::{self, Read};

use memchr::memmem;

use super::{Games, Item, Tag};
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

/// Where the next chunk ends.
enum Cut {
    AfterGames(usize),
    WithinOversize,
    AfterOversize(usize),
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

    /// Reads until there is a chunk to give.
    fn find_cut(&mut self) -> io::Result<Cut> {
        // Looking again only when the text has doubled keeps a long game's cost in proportion.
        let mut next_look = 0;
        while self.more {
            self.more = self.source.read_into(&mut self.pending)?;
            let text = self.pending.as_str();
            let mut line_starts =
                [0].into_iter().chain(memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1));
            let has_positions = *self.has_positions.get_or_insert_with(|| Epd::fills(text));
            if self.oversize > 0 {
                // The game runs on to the next line that starts with a tag.
                let end = line_starts
                    .find(|&at| Tag::read(&text[at..]).is_some() || has_positions && at > 0);
                return Ok(end.map_or(Cut::WithinOversize, Cut::AfterOversize));
            }
            if self.more && (text.len() >= next_look || text.len() > LARGEST_GAME) {
                let cut = if has_positions {
                    line_starts.skip(1).last()
                } else {
                    evident_boundary(text).or_else(|| last_boundary(text))
                };
                match cut {
                    Some(at) => return Ok(Cut::AfterGames(at)),
                    None if text.len() > LARGEST_GAME => return Ok(Cut::WithinOversize),
                    None => next_look = 2 * text.len(),
                }
            }
        }
        Ok(Cut::AfterGames(self.pending.len()))
    }
}

impl<R: Read> Iterator for Chunks<R> {
    type Item = io::Result<Chunk>;

    fn next(&mut self) -> Option<io::Result<Chunk>> {
        if !self.more && self.pending.is_empty() {
            return None;
        }
        let (cut, oversize, pieces_given) = match self.find_cut() {
            Ok(Cut::AfterGames(at)) => (at, 0, 0),
            Ok(Cut::WithinOversize) => (self.pending.len(), self.oversize + 1, self.oversize + 1),
            Ok(Cut::AfterOversize(at)) => (at, self.oversize + 1, 0),
            Err(error) => {
                (self.more, self.pending) = (false, String::new());
                return Some(Err(error));
            }
        };
        self.oversize = pieces_given;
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

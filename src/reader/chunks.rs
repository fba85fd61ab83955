//! Cutting a stream into runs of whole games or positions, which threads can read apart.

use std::io::{self, Read};

use memchr::memmem;

use super::Source;
use crate::notation::pgn::{Bookmark, Games, Tag, line_len, starts_with_move};
use crate::notation::{Epd, Place, offset};

/// The most bytes that one game may take: about a million half-moves.
pub const LARGEST_GAME: usize = 8 << 20;

pub struct Chunk {
    pub text: String,
    /// Where it starts in the stream.
    pub place: Place,
    pub form: Form,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Games,
    /// Lines of FEN or EPD.
    Positions,
    /// The first piece of a game beyond the limit.
    Oversize,
    /// Any later piece of it.
    Excess,
}

pub struct Chunks<R: Read> {
    source: Source<R>,
    pending: String,
    place: Place,
    /// `Games` or `Positions`, as the first lines show.
    form: Option<Form>,
    is_in_oversize: bool,
    more: bool,
    /// It is given after all the text that came before it.
    failure: Option<io::Error>,
}

impl<R: Read> Chunks<R> {
    pub fn new(source: Source<R>) -> Self {
        Self {
            source,
            pending: String::new(),
            place: Place::START,
            form: None,
            is_in_oversize: false,
            more: true,
            failure: None,
        }
    }

    pub fn source(&self) -> &Source<R> {
        &self.source
    }

    /// Reads until there is a chunk to give, and returns its length and form.
    fn find_cut(&mut self) -> (usize, Form) {
        // Looking again only when the text has doubled keeps a long game's cost in proportion.
        let mut next_look = 0;
        loop {
            if self.more {
                let read = self.source.read_into(&mut self.pending);
                self.more = read.map_err(|error| self.failure = Some(error)).unwrap_or(false);
            }
            let text = self.pending.as_str();
            let form = *self.form.get_or_insert_with(|| form_of(text));
            if self.is_in_oversize {
                // The game runs on to the next line that starts with a tag.
                let line_starts = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1);
                let end = [0].into_iter().chain(line_starts).find(|&at| {
                    Tag::read(&text[at..]).is_some() || form == Form::Positions && at > 0
                });
                self.is_in_oversize = end.is_none();
                return (end.unwrap_or(text.len()), Form::Excess);
            }
            if !self.more {
                return (text.len(), form);
            }
            if text.len() >= next_look || text.len() > LARGEST_GAME {
                let cut = match form {
                    Form::Positions => last_position(text),
                    _ => evident_boundary(text).or_else(|| last_boundary(text)),
                };
                match cut {
                    Some(at) => return (at, form),
                    None if text.len() <= LARGEST_GAME => next_look = 2 * text.len(),
                    None => {
                        self.is_in_oversize = true;
                        return (text.len(), Form::Oversize);
                    }
                }
            }
        }
    }
}

impl<R: Read> Iterator for Chunks<R> {
    type Item = io::Result<Chunk>;

    fn next(&mut self) -> Option<io::Result<Chunk>> {
        if !self.more && self.pending.is_empty() {
            return self.failure.take().map(Err);
        }
        let (cut, form) = self.find_cut();
        let rest = self.pending.split_off(cut);
        let (text, place) = (std::mem::replace(&mut self.pending, rest), self.place);
        self.place = place.after(&text);
        Some(Ok(Chunk { text, place, form }))
    }
}

/// A text is a list of positions if one comes before any sign of a game, and no tag is near.
fn form_of(text: &str) -> Form {
    const FIRST_LINES: usize = 20;
    let is_telling = |line: &&str| !line.is_empty() && !line.starts_with(['#', ';', '%']);
    let lines = text.lines().map(str::trim).filter(is_telling).take(FIRST_LINES);
    let is_of_game =
        |line: &str| line.starts_with('[') || line.contains('{') || starts_with_move(line);
    let first = lines.clone().find(|line| Epd::is_attempt(line) || is_of_game(line));
    if first.is_some_and(Epd::is_attempt) && lines.into_iter().all(|line| Tag::read(line).is_none())
    {
        Form::Positions
    } else {
        Form::Games
    }
}

/// The start of the last position, which may have moves on lines that are yet to come.
fn last_position(text: &str) -> Option<usize> {
    let mut line_starts = memchr::memrchr_iter(b'\n', text.as_bytes()).map(|at| at + 1);
    line_starts.find(|&at| {
        text.len() > LARGEST_GAME || Epd::is_attempt(&text[at..][..line_len(&text[at..])])
    })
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
    let items = Games::resume(text, Bookmark::default());
    let starts = items.fold([0; 2], |[_, last], item| [last, offset(text, item.text())]);
    // Near the limit, one whole game is enough.
    [starts[0], if text.len() > LARGEST_GAME { starts[1] } else { 0 }]
        .into_iter()
        .find(|&start| start > 0)
}

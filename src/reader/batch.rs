//! Cutting a chunk into its records.

use super::ReadOptions;
use super::chunks::{Chunk, Form};
use super::record::{Body, Record};
use crate::notation::pgn::{Bookmark, Games, Item, RawGame, is_space, line_len, starts_with_move};
use crate::notation::{Epd, Locator, Place, offset};

/// A run of whole records, usually some 128 KB of them, which can be sent to another thread.
///
/// ```
/// let mut reader = kouprey::Reader::new("1. e4 e5 * 1. d4 *".as_bytes())?;
/// let mut batch = reader.next_batch()?.unwrap();
/// let worker = std::thread::spawn(move || {
///     std::iter::from_fn(|| batch.next_record().map(|record| record.check().plies)).sum::<usize>()
/// });
/// assert_eq!(worker.join().unwrap(), 3);
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct Batch {
    text: String,
    form: Form,
    options: ReadOptions,
    locator: Locator,
    bookmark: Bookmark,
    /// In a list of positions, only the lines above the first may be prose.
    allows_title: bool,
}

impl Batch {
    pub(super) fn new(Chunk { text, place, form }: Chunk, options: ReadOptions) -> Self {
        let (locator, allows_title) = (Locator::new(place), place == Place::START);
        Self { text, form, options, locator, bookmark: Bookmark::default(), allows_title }
    }

    pub(super) fn is_finished(&self) -> bool {
        let rest = &self.text[self.bookmark.at..];
        // Even white space must be reported, if it is what passed the limit.
        if self.form == Form::Oversize { rest.is_empty() } else { rest.chars().all(is_space) }
    }

    /// The next record, with none of its moves looked at yet.
    pub fn next_record(&mut self) -> Option<Record<'_>> {
        let (text, rest) = (self.text.as_str(), &self.text[self.bookmark.at..]);
        let body = match self.form {
            Form::Games => {
                let mut games = Games::resume(text, self.bookmark);
                let item = games.next()?;
                self.bookmark = games.bookmark();
                match item {
                    Item::Game(game) => Body::Game(game),
                    Item::Comments(text) => Body::Comments(text),
                    Item::Title(text) => Body::Title(text),
                }
            }
            Form::Positions => listed(rest.trim_start_matches(is_space), &mut self.allows_title)?,
            _ if rest.is_empty() => return None,
            Form::Oversize => Body::Oversize(rest),
            Form::Excess => Body::Excess(rest),
        };
        self.bookmark.at = offset(text, body.text()) + body.text().len();
        let is_listed = self.form == Form::Positions;
        Some(Record {
            body,
            chunk: text,
            locator: &self.locator,
            options: &self.options,
            is_listed,
        })
    }
}

/// The record that the rest of a list of positions starts with.
fn listed<'a>(rest: &'a str, allows_title: &mut bool) -> Option<Body<'a>> {
    let (line, below) = rest.split_at(line_len(rest));
    let line = Some(line.trim_end()).filter(|line| !line.is_empty())?;
    if !Epd::is_attempt(line) {
        return Some(match line.starts_with(['#', ';', '%']) {
            true => Body::Comments(line),
            false if *allows_title => Body::Title(line),
            false => Body::Position(line),
        });
    }
    *allows_title = false;

    // A FEN that is followed by moves, and not by operations, is the head of a game.
    let (fen, after) = Epd::split(line);
    let is_in_game = |line: &&str| !Epd::is_attempt(line) && !line.starts_with('[');
    let mut lines = below.lines().filter(|line| !line.trim().is_empty()).take_while(is_in_game);
    let has_moves = match after {
        "" => lines.clone().next().is_some_and(starts_with_move),
        // The opcodes `c1` to `c8` are squares too.
        _ => starts_with_move(after) && !after.contains([';', '"']),
    };
    if !has_moves {
        return Some(Body::Position(line));
    }
    let last = lines.by_ref().last().unwrap_or(line).trim_end();
    Some(Body::Game(RawGame::after_fen(&rest[..offset(rest, last) + last.len()], fen)))
}

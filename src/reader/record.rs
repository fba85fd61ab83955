//! One game, position or remark of the input, and what comes of reading it.

use std::borrow::Cow;

use super::builder::Builder;
use super::chunks::LARGEST_GAME;
use super::problem::{Faults, first_error};
use super::{Problem, ReadOptions, Severity, Step, Transcript};
use crate::game::Game;
use crate::notation::pgn::{RawGame, holds_moves};
use crate::notation::{Epd, Locator, Place};

pub(super) enum Body<'a> {
    Game(RawGame<'a>),
    Position(&'a str),
    Title(&'a str),
    Comments(&'a str),
    /// The first piece of a game beyond the limit, and any later one.
    Oversize(&'a str),
    Excess(&'a str),
}

impl<'a> Body<'a> {
    pub fn text(&self) -> &'a str {
        let (Self::Game(RawGame { text, .. })
        | Self::Position(text)
        | Self::Title(text)
        | Self::Comments(text)
        | Self::Oversize(text)
        | Self::Excess(text)) = self;
        text
    }
}

/// What a [`Record`] is meant as, rightly written or not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RecordKind {
    /// PGN, a list of moves, or a FEN with moves below it.
    Game,
    /// A line of FEN or EPD.
    Position,
    /// A line of prose outside any game.
    Title,
    /// Comments that belong to no game.
    Comment,
    /// More of a game that has been refused as too large.
    Excess,
}

/// A stretch of the input whose moves have not been looked at yet.
///
/// ```
/// let text = "[White \"Tal\"] 1. e4 * [White \"Petrosian\"] 1. d4 d5 *";
/// let (mut reader, mut plies) = (kouprey::Reader::new(text.as_bytes())?, 0);
/// while let Some(record) = reader.next_record()? {
///     if record.kind() == kouprey::RecordKind::Game && record.tag("White").unwrap() != "Tal" {
///         plies += record.check().plies;
///     }
/// }
/// assert_eq!(plies, 2);
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct Record<'a> {
    pub(super) body: Body<'a>,
    pub(super) chunk: &'a str,
    pub(super) locator: &'a Locator,
    pub(super) options: &'a ReadOptions,
    /// Whether it stands in a list of positions.
    pub(crate) is_listed: bool,
}

/// A record that has been read; [`Reader`](super::Reader) has an example.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Entry {
    /// Where it starts.
    pub place: Place,
    /// What it holds.
    pub content: Content,
    /// In the order of the text.
    pub problems: Vec<Problem>,
}

/// What an [`Entry`] holds.
#[derive(Clone, Debug)]
pub enum Content {
    /// A game. If it has errors, each bad line ends before its bad move.
    Game(Game),
    /// A position with its operations.
    Position(Epd),
    /// Anything else, as written: a remark, or a record whose errors leave nothing to give.
    Text(String),
}

impl Entry {
    /// The first problem that is an error.
    pub fn error(&self) -> Option<&Problem> {
        first_error(&self.problems)
    }

    /// The game, or the first error, or `None` for a remark. A position is a game that starts
    /// there.
    pub fn into_game(self) -> Result<Option<Game>, Problem> {
        self.error().cloned().map_or(Ok(()), Err)?;
        Ok(match self.content {
            Content::Game(game) => Some(game),
            Content::Position(epd) => Some(Game::from(&epd)),
            Content::Text(_) => None,
        })
    }
}

impl From<&Epd> for Game {
    /// The FEN's position and any `moves` after it, as far as they are legal.
    fn from(epd: &Epd) -> Self {
        let mut game = Self::from(epd.start);
        let _ = epd.moves.iter().try_fold(game.root().id(), |node, &mv| game.add_move(node, mv));
        game
    }
}

impl<'a> Record<'a> {
    /// What it is meant as.
    pub fn kind(&self) -> RecordKind {
        match self.body {
            Body::Game(_) | Body::Oversize(_) => RecordKind::Game,
            Body::Position(_) => RecordKind::Position,
            Body::Title(_) => RecordKind::Title,
            Body::Comments(_) => RecordKind::Comment,
            Body::Excess(_) => RecordKind::Excess,
        }
    }

    /// Whether it is part of a game beyond the limit, and so may end anywhere.
    pub(crate) fn is_piece(&self) -> bool {
        matches!(self.body, Body::Oversize(_) | Body::Excess(_))
    }

    /// The whole of it, as written.
    pub fn text(&self) -> &'a str {
        self.body.text()
    }

    /// Where it starts.
    pub fn place(&self) -> Place {
        self.locate(self.text())
    }

    /// The names and values of its PGN tags.
    pub fn tags(&self) -> impl Iterator<Item = (&'a str, Cow<'a, str>)> {
        let tags = if let Body::Game(game) = &self.body { &game.tags[..] } else { &[] };
        tags.iter().map(|tag| (tag.name, tag.value()))
    }

    /// The value of a PGN tag.
    pub fn tag(&self, name: &str) -> Option<Cow<'a, str>> {
        self.tags().find(|(known, _)| *known == name).map(|(_, value)| value)
    }

    /// Checks every move, and builds no tree.
    pub fn check(&self) -> Transcript {
        self.check_with(|_| {})
    }

    /// The same, showing `visit` each step of a game.
    pub(crate) fn check_with(&self, visit: impl FnMut(Step)) -> Transcript {
        let mut faults = Faults::default();
        let mut transcript = match &self.body {
            Body::Game(game) => Transcript::of_game(game, self.options, &mut faults, visit),
            _ => self.read_other(&mut faults).map_or(Transcript::EMPTY, |epd| (&epd).into()),
        };
        transcript.problems = faults.locate(|slice| self.locate(slice));
        transcript
    }

    /// Checks every move, and builds the game or position.
    pub fn read(&self) -> Entry {
        let (place, mut faults) = (self.place(), Faults::default());
        let content = match &self.body {
            Body::Game(game) => Builder::build(game, self.options, &mut faults).map(Content::Game),
            _ => self.read_other(&mut faults).map(Content::Position),
        };
        Entry {
            place,
            content: content.unwrap_or_else(|| Content::Text(self.text().into())),
            problems: faults.locate(|slice| self.locate(slice)),
        }
    }

    /// Finds the faults of all but a game, and returns the position if this is one.
    fn read_other(&self, faults: &mut Faults<'a>) -> Option<Epd> {
        let text = self.text();
        match self.body {
            Body::Position(line) => {
                let read = Epd::read(line, &self.options.pieces, self.options.variant);
                let (epd, caveat) = read
                    .map_err(|error| faults.add(Severity::Error, text, error.to_string()))
                    .ok()?;
                caveat.into_iter().for_each(|caveat| faults.add(Severity::Warning, text, caveat));
                return Some(epd);
            }
            Body::Title(_) if holds_moves(text) => {
                faults.warn(text, "this line is read as a title, so its moves were not checked");
            }
            Body::Title(_) if Epd::is_attempt(text) => {
                faults.warn(text, "this FEN is read as a title; among games it needs a FEN tag");
            }
            Body::Oversize(_) => {
                let message =
                    format!("this game is larger than the limit of {} MB", LARGEST_GAME >> 20);
                faults.add(Severity::Error, text, message);
            }
            _ => {}
        }
        None
    }

    fn locate(&self, slice: &str) -> Place {
        self.locator.locate(self.chunk, self.text(), slice)
    }
}

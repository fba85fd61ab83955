//! Short ways through the reader, for a text that is already in memory.

use std::io;

use super::{Problem, ReadOptions, Reader, RecordKind, Transcript};
use crate::game::Game;
use crate::notation::{PieceLetters, Place};

/// Reading from memory fails only if the text is not text at all.
fn refusal(error: io::Error) -> Problem {
    Problem::error(Place::START, format!("this cannot be read: {error}"))
}

impl Game {
    /// The one game in a text, which may be anything that a [`Reader`] reads.
    pub fn from_pgn(text: &str) -> Result<Self, Problem> {
        Self::with_warnings(text).map(|(game, _)| game)
    }

    pub(crate) fn with_warnings(text: &str) -> Result<(Self, Vec<Problem>), Problem> {
        let (mut found, mut warnings) = (None, Vec::new());
        for entry in Reader::new(text.as_bytes()).map_err(refusal)? {
            let entry = entry.map_err(refusal)?;
            let place = entry.place;
            warnings.extend_from_slice(&entry.problems);
            match entry.into_game() {
                Ok(None) => {}
                _ if found.is_some() => {
                    return Err(Problem::error(place, "a second game starts here"));
                }
                game => found = game?,
            }
        }
        let game =
            found.ok_or_else(|| Problem::error(Place::START, "there is no game in the text"));
        Ok((game?, warnings))
    }
}

impl Transcript {
    /// Checks every game or position of a text. A [`Reader`] also tells of what is between them.
    pub fn check_all(text: &str, letters: &PieceLetters) -> Vec<Self> {
        let mut all = Vec::new();
        let mut check = || {
            let mut reader =
                Reader::with(text.as_bytes(), ReadOptions::default().pieces(*letters))?;
            while let Some(record) = reader.next_record()? {
                if matches!(record.kind(), RecordKind::Game | RecordKind::Position) {
                    all.push(record.check());
                }
            }
            Ok(())
        };
        if let Err(error) = check() {
            all.push(Self { problems: vec![refusal(error)], ..Self::EMPTY });
        }
        all
    }
}

//! A review as it is saved with its game.

use serde::{Deserialize, Serialize};

use crate::review::{self, Mark, Note, Player};
use crate::{Color, Evaluation, Game, Move, Ply, Position};

const MARKS: [Mark; 5] =
    [Mark::Inaccuracy, Mark::Mistake, Mark::Blunder, Mark::Good, Mark::Brilliant];

#[derive(Deserialize, Serialize)]
#[serde(remote = "Evaluation", rename_all = "lowercase")]
enum SavedEvaluation {
    #[serde(rename = "cp")]
    Centipawns(i32),
    Mate(i32),
}

#[derive(Deserialize, Serialize)]
#[serde(remote = "Player")]
struct SavedPlayer {
    accuracy: Option<f64>,
    inaccuracies: usize,
    mistakes: usize,
    blunders: usize,
}

#[derive(Clone, Copy, Deserialize, Serialize)]
pub struct Figures {
    #[serde(with = "SavedPlayer")]
    pub white: Player,
    #[serde(with = "SavedPlayer")]
    pub black: Player,
}

/// A [`Note`] with its mark as a symbol and its moves in coordinates.
#[derive(Clone, Deserialize, Serialize)]
pub struct SavedNote {
    #[serde(with = "SavedEvaluation")]
    eval: Evaluation,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    mark: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    reason: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    better: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    refutation: String,
}

impl From<Note> for SavedNote {
    fn from(Note { eval, mark, reason, better, refutation }: Note) -> Self {
        let spell = |line: Vec<Move>| Vec::from_iter(line.iter().map(Move::to_string)).join(" ");
        let mark = mark.map_or("", Mark::symbol).into();
        Self { eval, mark, reason, better: spell(better), refutation: spell(refutation) }
    }
}

impl SavedNote {
    fn read(&self, ply: &Ply) -> Option<Note> {
        ply.mv?;
        let line = |mut position: Position, text: &str| {
            let step = |word| position.parse_move(word).inspect(|&mv| _ = position.make(mv)).ok();
            text.split_whitespace().map(step).collect::<Option<Vec<Move>>>()
        };
        Some(Note {
            eval: self.eval,
            mark: MARKS.into_iter().find(|mark| mark.symbol() == self.mark),
            reason: self.reason.clone(),
            better: line(ply.before, &self.better)?,
            refutation: line(ply.after(), &self.refutation)?,
        })
    }
}

#[derive(Clone, Deserialize, Serialize)]
pub struct SavedReview {
    /// By half-move of the main line; none for a null move, or one that is not judged yet.
    notes: Vec<Option<SavedNote>>,
    /// Set while the notes cover the whole main line.
    pub figures: Option<Figures>,
}

impl SavedReview {
    /// Keeps what still holds when only the first `plies` half-moves are as they were.
    pub fn cut(&mut self, plies: usize) {
        self.notes.truncate(plies);
        self.figures = None;
    }

    pub fn notes(&self, game: &Game) -> Result<Vec<Option<Note>>, String> {
        let read = |(at, note): (usize, &Option<SavedNote>)| {
            let Some(note) = note else { return Ok(None) };
            let note = game.plies().get(at).and_then(|ply| note.read(ply));
            note.map(Some).ok_or_else(|| format!("the review does not fit half-move {}", at + 1))
        };
        self.notes.iter().enumerate().map(read).collect()
    }

    /// The game as `analyse` writes it.
    pub fn annotated(&self, game: &Game) -> Result<Game, String> {
        let (notes, mut game) = (self.notes(game)?, review::without_notes(game));
        for (at, note) in notes.iter().enumerate() {
            if let Some((note, node)) = note.as_ref().zip(game.after(at + 1)) {
                let node = node.id();
                review::annotate(&mut game, node, note).map_err(|error| error.to_string())?;
            }
        }
        if let Some(Figures { white, black }) = &self.figures {
            review::set_figures(&mut game, Color::White, white);
            review::set_figures(&mut game, Color::Black, black);
        }
        Ok(game)
    }
}

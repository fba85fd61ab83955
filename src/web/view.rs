//! All that the page shows of a game.

use serde::Serialize;

use super::record::{Record, sentence};
use crate::review::Shown;
use crate::{Color, Game, IllegalMove, Move, MoveError, Outcome, Role, Variant};

#[derive(Serialize)]
struct Offer {
    uci: String,
    from: String,
    /// The squares that choose the move: for castling, the rook's as well as the king's.
    to: Vec<String>,
    promotion: Option<char>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct View {
    start: Shown,
    moves: Vec<Shown>,
    turn: &'static str,
    offers: Vec<Offer>,
    /// What White and Black have taken, dearest first, and White's lead in pawns.
    captured: [String; 2],
    lead: i32,
    status: String,
    /// Set once the game is over.
    result: Option<String>,
    can_claim: bool,
}

impl View {
    pub fn new(record: &Record, game: &Game) -> Self {
        let (position, end) = (game.position(), record.end(game));
        let claim = game.outcome().filter(|_| end.is_none()).as_ref().map(Outcome::to_string);
        let offer = |mv: Move| {
            let mut to =
                vec![mv.written_target(Variant::Standard).to_string(), mv.to().to_string()];
            to.dedup();
            Offer {
                uci: mv.to_string(),
                from: mv.from().to_string(),
                to,
                promotion: mv.promotion().map(Role::letter),
            }
        };
        let captured = |color| {
            let mut pieces = game.captured_by(color);
            pieces.sort_by_key(|piece| std::cmp::Reverse(piece.role()));
            pieces.into_iter().map(|piece| piece.symbol()).collect()
        };
        let material = |color| {
            game.board()
                .pieces(color)
                .filter_map(|(_, piece)| piece.value())
                .map(i32::from)
                .sum::<i32>()
        };
        let going_on = || {
            let check = if game.in_check() { "Check! " } else { "" };
            format!(
                "{check}{} to move.{}",
                game.turn(),
                claim.as_ref().map_or(String::new(), |claim| format!(" {}", sentence(claim)))
            )
        };
        Self {
            start: Shown::start(game.start()),
            moves: game.plies().iter().map(|ply| Shown::new(&ply.before, ply.mv)).collect(),
            turn: game.turn().adjective(),
            offers: record
                .rules
                .offer(position)
                .into_iter()
                .filter(|_| end.is_none())
                .map(offer)
                .collect(),
            captured: Color::ALL.map(captured),
            lead: material(Color::White) - material(Color::Black),
            status: end.as_ref().map_or_else(going_on, |(_, words)| words.clone()),
            result: end.map(|(result, _)| result.to_string()),
            can_claim: claim.is_some(),
        }
    }
}

/// Plays a move that was clicked, dragged or typed, or says why not.
pub fn attempt(record: &Record, game: &mut Game, text: &str) -> Result<(), String> {
    if record.end(game).is_some() {
        return Err("The game is over.".into());
    }
    let mv = game.position().parse_move(text).map_err(|error| {
        // Dragging a pawn to the last rank names no piece, but that is not what is wrong with it.
        let queening = game.position().parse_move(&format!("{}q", text.trim())).ok();
        queening
            .and_then(|mv| record.rules.objection(mv))
            .map_or_else(|| refusal(&error), String::from)
    })?;
    record.rules.objection(mv).map_or(Ok(()), Err)?;
    game.play_move(mv).map(drop).map_err(|error| refusal(&error))
}

fn refusal(error: &MoveError) -> String {
    let heading = match error {
        MoveError::Illegal(IllegalMove::NotYours { piece, from }) => {
            return format!("Not your piece: that is a {piece} on {from}.");
        }
        MoveError::Illegal(IllegalMove::StaysInCheck { by, attacker, .. }) => {
            return format!("You must escape check from the {by} on {attacker}.");
        }
        MoveError::Illegal(IllegalMove::MustPromote | IllegalMove::NoPiece { .. })
        | MoveError::Pass => return sentence(&error.to_string()),
        MoveError::Unreadable | MoveError::ForeignLetter { .. } => {
            return "Not a move: type one such as Nf3, e2e4 or O-O.".into();
        }
        MoveError::Ambiguous(_) => "Which one",
        _ => "Invalid destination",
    };
    format!("{heading}: {error}.")
}

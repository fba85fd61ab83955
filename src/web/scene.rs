//! One position under the house rules: all that the page shows of it, and what may be played in it.

use serde::Serialize;

use super::remarks::whites_eval;
use super::sentence;
use crate::notation::Written;
use crate::review::{Eval, Shown};
use crate::search::HouseRules;
use crate::{
    Color, Game, GameResult, History, IllegalMove, Move, MoveError, Node, Outcome, Piece, Ply,
    Position, Score, Variant,
};

#[derive(Serialize)]
pub struct Scene {
    #[serde(flatten)]
    shown: Shown,
    turn: &'static str,
    /// The moves that may be made, in coordinates. Other squares that choose a castling move follow
    /// it, as in `e1g1/h1`.
    offers: String,
    /// What White and Black have taken, dearest first, and White's lead in pawns.
    captured: [String; 2],
    lead: i32,
    pub status: String,
    /// The score, if play cannot go on.
    #[serde(skip_serializing_if = "Option::is_none")]
    end: Option<Eval>,
}

/// The pieces that have been taken on the way to a position, dearest first.
#[derive(Clone, Default)]
pub struct Captures(Vec<Piece>);

impl Captures {
    pub fn after(mut self, before: &Position, mv: Option<Move>) -> Self {
        if let Some(role) = mv.and_then(|mv| before.captured_role(mv)) {
            let at = self.0.partition_point(|piece| piece.role() > role);
            self.0.insert(at, Piece::new(!before.turn(), role));
        }
        self
    }
}

/// A place in a line of play, with what its past adds to the position.
#[derive(Clone)]
pub struct Walker {
    history: History,
    rules: HouseRules,
    captures: Captures,
    /// The move that led here, which may be a null move, and where it was made.
    last: Option<(Position, Option<Move>)>,
}

impl Walker {
    pub fn at(node: Node, captures: Captures, rules: HouseRules) -> Self {
        let last = node.ply().map(|ply| (ply.before, ply.mv));
        Self { history: node.history(), rules, captures, last }
    }

    /// At the end of a game's main line.
    pub fn through(game: &Game, rules: HouseRules) -> Self {
        let take = |captures: Captures, ply: &Ply| captures.after(&ply.before, ply.mv);
        Self::at(game.end(), game.plies().iter().fold(Captures::default(), take), rules)
    }

    pub fn after(&self, mv: Move) -> Self {
        let (before, mut history) = (*self.history.position(), self.history.clone());
        history.make(mv);
        let captures = self.captures.clone().after(&before, Some(mv));
        Self { history, rules: self.rules, captures, last: Some((before, Some(mv))) }
    }

    /// The scene after each move of a line.
    pub fn line(&self, moves: &[Move]) -> Vec<Scene> {
        let step = |at: &mut Self, &mv: &Move| {
            *at = at.after(mv);
            Some(at.scene())
        };
        moves.iter().scan(self.clone(), step).collect()
    }

    pub fn scene(&self) -> Scene {
        let (position, end) = (self.history.position(), forced_end(&self.history, self.rules));
        let offers = if end.is_none() { self.rules.moves(position) } else { Vec::new() };
        let taken_by = |color| {
            let theirs = self.captures.0.iter().filter(|piece| piece.color() != color);
            theirs.map(|piece| piece.symbol()).collect()
        };
        let material = |color| -> i32 {
            let pieces = position.board().pieces(color);
            pieces.filter_map(|(_, piece)| piece.value()).map(i32::from).sum()
        };
        let score =
            |result| if result == GameResult::Draw { Score::DRAW } else { -Score::mating(0) };
        Scene {
            shown: match &self.last {
                Some((before, mv)) => Shown::new(before, *mv),
                None => Shown::start(position),
            },
            turn: position.turn().adjective(),
            offers: Vec::from_iter(offers.into_iter().map(offer)).join(" "),
            captured: Color::ALL.map(taken_by),
            lead: material(Color::White) - material(Color::Black),
            end: end.as_ref().map(|&(result, _)| whites_eval(score(result), position)),
            status: end.map_or_else(|| self.going_on(), |(_, words)| words),
        }
    }

    fn going_on(&self) -> String {
        let position = self.history.position();
        let check = if position.in_check() { "Check! " } else { "" };
        let claim = self.history.outcome().map(|claim| sentence(&claim.to_string()));
        let claim = claim.map(|words| format!(" {words}")).unwrap_or_default();
        format!("{check}{} to move.{claim}", position.turn())
    }
}

fn offer(mv: Move) -> String {
    // Where the king has only a step to go, that square means the step.
    let leap = Some(mv.destination()).filter(|&to| mv.from().distance(to) > 1);
    let others = [Some(mv.to()), leap].into_iter().flatten();
    let others = others.filter(|&to| to != mv.written_target(Variant::Standard));
    others.fold(mv.to_string(), |text, to| format!("{text}/{to}"))
}

/// The result and the words for it, if the rules end play here with no claim.
pub fn forced_end(history: &History, rules: HouseRules) -> Option<(GameResult, String)> {
    let (position, winner) = (history.position(), !history.position().turn());
    match history.outcome() {
        Some(end) if !end.needs_claim() => Some((end.result(), sentence(&end.to_string()))),
        _ if rules.are_usual() || !rules.moves(position).is_empty() => None,
        _ if position.in_check() => Some((
            Outcome::Checkmate { winner }.result(),
            format!("Checkmate under the house rules, {winner} wins."),
        )),
        _ => Some((GameResult::Draw, "Draw by stalemate under the house rules.".into())),
    }
}

/// A FEN and moves in coordinates, as a game. House rules are not asked, since they may have been
/// different when the moves were made.
pub fn replay(start: &str, moves: &[String]) -> Result<Game, String> {
    let mut game = Game::from_fen(start).map_err(|error| format!("bad FEN: {error}"))?;
    for (at, text) in moves.iter().enumerate() {
        let (mv, _) = Written::find(game.position(), text, &Default::default())
            .map_err(|error| format!("half-move {} is wrong: {error}", at + 1))?;
        game.push(mv);
    }
    Ok(game)
}

/// The move that was clicked, dragged or typed, or why it cannot be made.
pub fn find_move(history: &History, rules: HouseRules, text: &str) -> Result<Move, String> {
    if forced_end(history, rules).is_some() {
        return Err("The game is over.".into());
    }
    let position = history.position();
    // Dragging a pawn to the last rank names no piece, but that need not be what is wrong with it.
    let queening = || position.parse_move(&format!("{}q", text.trim())).ok();
    let forbidden_queening = |error| queening().filter(|&mv| !rules.allow(mv)).ok_or(error);
    match position.parse_move(text).or_else(forbidden_queening) {
        Ok(mv) if rules.allow(mv) => Ok(mv),
        Ok(mv) if mv.promotion().is_none() => Err("House rule: no en passant.".into()),
        Ok(_) => Err("House rule: no promotion, so a pawn may not step onto the last rank.".into()),
        Err(error) => Err(refusal(&error)),
    }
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

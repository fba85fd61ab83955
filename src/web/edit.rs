//! The changes that the page can make to a game.

use serde::Deserialize;

use super::notes::SavedReview;
use super::record::{Ending, OpenGame, check_counts};
use super::scene::find_move;
use crate::review::without_notes;
use crate::search::HouseRules;
use crate::{
    Board, Color, Comment, EditError, Game, GameResult, Move, Node, NodeId, Outcome, Role,
    SquareSet,
};

/// Tags that tell how the game ended, or that were worked out from all its moves.
const END_TAGS: &str = "Termination Result PlyCount CurrentPosition EndDate EndTime GameEndTime \
    GameDuration WhiteRatingDiff BlackRatingDiff";
const REVIEW_TAGS: [&str; 4] = ["Accuracy", "Inaccuracies", "Mistakes", "Blunders"];
/// Tags that name the opening, and the half-moves within which a change may make them untrue.
const OPENING_TAGS: (&str, usize) = ("ECO ECOUrl Opening Variation SubVariation", 30);

const GONE: &str = "That move is no longer in the game.";

/// A node's [`path`](crate::Node::path).
type Path = Vec<usize>;

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Edit {
    /// The next move of the game. `engine` is the engine's name, if the move is its own.
    Play {
        text: String,
        engine: Option<String>,
    },
    /// Takes back the result and so many half-moves.
    TakeBack {
        plies: usize,
    },
    Resign {
        white: bool,
    },
    Claim,
    /// Moves from any node. They do not lengthen a main line that is kept or has a result.
    Add {
        at: Path,
        moves: Vec<String>,
        keeps_main_line: bool,
    },
    Promote {
        at: Path,
    },
    MakeMainLine {
        at: Path,
    },
    Delete {
        at: Path,
    },
    /// The words of a comment; its commands stay.
    Comment {
        at: Path,
        text: String,
    },
    Rules {
        rules: HouseRules,
    },
    /// Fills in those of these tags that are missing or unknown.
    Tags {
        tags: Vec<(String, String)>,
    },
    Review {
        review: SavedReview,
    },
}

impl OpenGame {
    /// Makes an edit, and returns the node to show after it if that is not the one shown before.
    pub fn edit(&mut self, edit: Edit) -> Result<Option<Path>, String> {
        let (line, result) = (self.main_line(), self.game.result());
        let shown = self.apply(edit)?.and_then(|id| self.game.node(id)).map(|node| node.path());

        let now = self.main_line();
        if now != line {
            let shared = now.iter().zip(&line).take_while(|(now, then)| now == then).count();
            self.forget_after(shared, shared < line.len());
        }
        if now != line || self.game.result() != result {
            END_TAGS.split_whitespace().for_each(|name| self.game.remove_tag(name));
        }
        self.check_length().map(|()| shown)
    }

    fn main_line(&self) -> Vec<Option<Move>> {
        self.game.plies().iter().map(|ply| ply.mv).collect()
    }

    /// Drops what was said of the old main line, of which `shared` half-moves are left.
    fn forget_after(&mut self, shared: usize, has_lost_moves: bool) {
        self.ending = None;
        self.review.iter_mut().for_each(|review| review.cut(shared));
        for name in REVIEW_TAGS {
            Color::ALL.iter().for_each(|color| self.game.remove_tag(&format!("{color}{name}")));
        }
        if has_lost_moves && shared < OPENING_TAGS.1 {
            OPENING_TAGS.0.split_whitespace().for_each(|name| self.game.remove_tag(name));
        }
    }

    fn apply(&mut self, edit: Edit) -> Result<Option<NodeId>, String> {
        if matches!(edit, Edit::Play { .. } | Edit::Resign { .. } | Edit::Claim)
            && self.end().is_some()
        {
            return Err("The game is over.".into());
        }
        match edit {
            Edit::Play { text, engine } => self.play(&text, engine)?,
            Edit::TakeBack { plies } => {
                (0..plies.min(self.game.plies().len())).for_each(|_| _ = self.game.undo());
                self.conclude(GameResult::Unfinished, None);
            }
            Edit::Resign { white } => self.resign(if white { Color::White } else { Color::Black }),
            Edit::Claim if self.game.outcome().is_some_and(Outcome::needs_claim) => {
                self.conclude(GameResult::Draw, Some(Ending::Claimed));
            }
            Edit::Claim => return Err("There is no draw to claim.".into()),
            Edit::Add { at, moves, keeps_main_line } => {
                let keeps = keeps_main_line || self.declared_end().is_some();
                let at = self.find(&at)?;
                return moves.iter().try_fold(at, |at, text| self.add(at, text, keeps)).map(Some);
            }
            Edit::Promote { at } => return self.at(&at, |game, id| game.promote(id)),
            Edit::MakeMainLine { at } => return self.at(&at, |game, id| game.make_main_line(id)),
            Edit::Delete { at } => {
                self.at(&at, |game, id| game.delete(id).map(drop))?;
                return self.find(&at[..at.len() - 1]).map(Some);
            }
            Edit::Comment { at, text } => {
                return self.at(&at, |game, id| {
                    let mut comment = Comment::from(game.node(id).map_or("", |it| it.comment()));
                    comment.text = text;
                    game.set_comment(id, &comment.to_string())
                });
            }
            Edit::Rules { rules } => {
                self.rules = rules;
                return Ok(None);
            }
            Edit::Tags { tags } => {
                check_counts(0, tags.len())?;
                tags.iter().for_each(|(name, value)| self.fill_tag(name, value));
            }
            Edit::Review { review } => {
                (self.game, self.review) = (without_notes(&self.game), Some(review));
                return Ok(None);
            }
        }
        Ok(Some(self.game.end().id()))
    }

    fn find(&self, path: &[usize]) -> Result<NodeId, String> {
        let node = self.game.root().descend(path).map(|node| node.id());
        node.ok_or_else(|| GONE.into())
    }

    /// Changes the tree at a node, which is then the one to show.
    fn at(
        &mut self,
        path: &[usize],
        change: impl FnOnce(&mut Game, NodeId) -> Result<(), EditError>,
    ) -> Result<Option<NodeId>, String> {
        let id = self.find(path)?;
        change(&mut self.game, id).map(|()| Some(id)).map_err(|error| error.to_string())
    }

    fn fill_tag(&mut self, name: &str, value: &str) {
        if self.game.tag(name).is_none_or(|old| old.chars().all(|c| "?.".contains(c))) {
            self.game.set_tag(name, value);
        }
    }

    fn conclude(&mut self, result: GameResult, ending: Option<Ending>) {
        self.game.declare(result);
        self.ending = ending;
    }

    fn play(&mut self, text: &str, engine: Option<String>) -> Result<(), String> {
        let side = self.game.turn().to_string();
        self.game.push(Some(find_move(&self.game.history(), self.rules, text)?));
        let Some(engine) = engine else { return Ok(()) };
        // A player keeps their name, so the record must say where the engine's moves begin.
        self.fill_tag(&side, &engine);
        let notice = format!("{engine} plays {side} from here.");
        let has_notice = self.game.plies().iter().any(|ply| ply.comment.contains(&notice));
        if self.game.tag(&side) != Some(&engine) && !has_notice {
            self.game.set_comment(self.game.end().id(), &notice).map_err(|it| it.to_string())?;
        }
        Ok(())
    }

    fn resign(&mut self, loser: Color) {
        let result = match can_mate(self.game.board(), !loser) {
            true => Outcome::Checkmate { winner: !loser }.result(),
            false => GameResult::Draw,
        };
        self.conclude(result, Some([Ending::WhiteResigned, Ending::BlackResigned][loser.index()]));
    }

    fn add(&mut self, at: NodeId, text: &str, keeps_main_line: bool) -> Result<NodeId, String> {
        let node = self.game.node(at).ok_or(GONE)?;
        let mv = find_move(&node.history(), self.rules, text)?;
        // PGN has no variation after the last move, so such a line repeats that move.
        let last = node.parent().zip(node.ply());
        let at = match last.filter(|_| keeps_main_line && at == self.game.end().id()) {
            None => Ok(at),
            Some((parent, last)) => {
                let is_twin = |it: &Node| it.ply().is_some_and(|ply| ply.mv == last.mv);
                let twin = parent.children().skip(1).find(is_twin);
                let (twin, parent, last) = (twin.map(|twin| twin.id()), parent.id(), last.mv);
                twin.map_or_else(|| self.game.add_line(parent, [last]).map(|added| added[0]), Ok)
            }
        };
        at.and_then(|at| self.game.add_move(at, mv)).map_err(|error| error.to_string())
    }
}

/// Whether a side has the material to mate, even with the other's help. If it has not, the other's
/// resignation is a draw.
fn can_mate(board: &Board, us: Color) -> bool {
    let army = board.side(us) & !board.role(Role::King);
    let (knights, bishops) = (board.role(Role::Knight), board.role(Role::Bishop));
    if army.len() == 1 && army.meets(knights) {
        // The king must be hemmed in by a piece of its own that cannot take the knight.
        return board.side(!us).meets(!board.role(Role::King) & !board.role(Role::Queen));
    }
    let has_both_colours = bishops.meets(SquareSet::LIGHT) && bishops.meets(!SquareSet::LIGHT);
    let has_blockers = has_both_colours || !(knights | board.role(Role::Pawn)).is_empty();
    army.meets(!bishops) || !army.is_empty() && has_blockers
}

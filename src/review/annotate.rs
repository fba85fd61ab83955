//! Writing the engine's judgements into a game, beside all that it had.

use super::{Judgement, Player, Review};
use crate::chess::Color;
use crate::game::{EditError, Game, Node};
use crate::notation::pgn::{Comment, Evaluation};
use crate::score::Score;

impl From<Score> for Evaluation {
    fn from(score: Score) -> Self {
        score.mate_in().map_or(Self::Centipawns(score.centipawns()), Self::Mate)
    }
}

impl Review<'_> {
    /// The game with an `[%eval]` for each move; a mark, a reason and the better line for each bad
    /// one; and each player's figures as tags.
    pub fn annotated(&self) -> Game {
        let mut game = self.game.clone();
        let nodes = std::iter::successors(self.game.root().next(), |node| node.next());
        for (node, judgement) in nodes.zip(&self.judgements) {
            if let Some(judgement) = judgement {
                annotate(&mut game, node, judgement).expect("the judgement is of this game's move");
            }
        }
        for color in Color::ALL {
            let Player { accuracy, inaccuracies, mistakes, blunders } = self.player(color);
            if let Some(accuracy) = accuracy {
                game.set_tag(&format!("{color}Accuracy"), &format!("{accuracy:.1}"));
            }
            let counts =
                [("Inaccuracies", inaccuracies), ("Mistakes", mistakes), ("Blunders", blunders)];
            for (name, count) in counts {
                game.set_tag(&format!("{color}{name}"), &count.to_string());
            }
        }
        game
    }
}

/// `node` is of the game that `game` is a copy of.
fn annotate(game: &mut Game, node: Node, judgement: &Judgement) -> Result<(), EditError> {
    let (ply, parent) = node.ply().zip(node.parent()).ok_or(EditError::Root)?;
    let mut comment = Comment::from(node.comment());
    comment.others.retain(|(name, _)| name != "eval");
    (comment.eval, comment.depth) = (Some(judgement.score_after().into()), None);
    if let Some(mark) = judgement.mark() {
        let stop = if comment.text.is_empty() { "" } else { ". " };
        comment.text = format!("{}{stop}{}", judgement.reason(), comment.text);
        game.set_nags(node.id(), &[&[mark as u8], &ply.nags[..]].concat())?;
        game.add_line(parent.id(), judgement.better_line().iter().copied())?;
    }
    game.set_comment(node.id(), &comment.to_string())
}

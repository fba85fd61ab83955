//! Changing a game's tree.

use super::tree::{Index, ROOT};
use super::{Game, NodeId, Ply};
use crate::chess::{IllegalMove, Move};
use crate::notation::pgn::{GameResult, append_words};

/// Why a game cannot be changed so. The game is then as it was.
///
/// ```
/// let mut game = kouprey::Game::from_pgn("1. e4")?;
/// let e4 = game.end().id();
/// game.delete(e4)?;
/// assert_eq!(game.set_comment(e4, "best by test"), Err(kouprey::EditError::NoSuchNode));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum EditError {
    #[error("the node has been deleted, or is of another game")]
    NoSuchNode,
    #[error("this needs a move, and none leads to the starting position")]
    Root,
    #[error(transparent)]
    Illegal(#[from] IllegalMove),
}

/// An edit that changes the moves of the main line also clears a declared result.
impl Game {
    /// Makes a move at a node, or a null move for `None`, and returns the node after it. A move
    /// that is there already is followed. A new one starts a variation, or at the end of a line
    /// carries that on, even past a draw.
    pub fn add_move(
        &mut self,
        at: NodeId,
        mv: impl Into<Option<Move>>,
    ) -> Result<NodeId, EditError> {
        let (parent, mv) = (self.find(at)?, mv.into());
        let is_same = |&child: &Index| self.tree.ply(child).is_some_and(|ply| ply.mv == mv);
        let known = self.tree.children(parent).find(is_same);
        match known {
            Some(child) => Ok(self.tree.id(child)),
            None => self.add_line(at, [mv]).map(|added| added[0]),
        }
    }

    /// Adds a line of its own at a node, even if another starts with the same move, and returns
    /// the node after each of its moves.
    pub fn add_line(
        &mut self,
        at: NodeId,
        moves: impl IntoIterator<Item = impl Into<Option<Move>>>,
    ) -> Result<Vec<NodeId>, EditError> {
        let (mut node, moves) = (self.find(at)?, Vec::from_iter(moves.into_iter().map(Into::into)));
        let mut position = self.tree.position(node);
        for &mv in &moves {
            mv.map_or(position.require_pass(), |mv| position.require_legal(mv))?;
            position.make_or_pass(mv);
        }
        let add = |mv| {
            node = self.grow(node, mv);
            self.tree.id(node)
        };
        Ok(moves.into_iter().map(add).collect())
    }

    /// Raises the variation that a node lies in by one level: it changes places with the line
    /// that it branches from. On the main line this does nothing.
    pub fn promote(&mut self, id: NodeId) -> Result<(), EditError> {
        self.find(id).map(|node| _ = self.raise(node))
    }

    /// Makes the line through a node the main line.
    pub fn make_main_line(&mut self, id: NodeId) -> Result<(), EditError> {
        let mut node = self.find(id)?;
        while let Some(fork) = self.raise(node) {
            node = fork;
        }
        Ok(())
    }

    /// Deletes a half-move with all that follows it, and returns it. If it had variations, the
    /// first takes its place.
    pub fn delete(&mut self, id: NodeId) -> Result<Ply, EditError> {
        let node = self.find(id)?;
        if node != ROOT && self.tree.is_on_main_line(node) {
            self.declared = GameResult::Unfinished;
        }
        self.tree.remove(node).ok_or(EditError::Root)
    }

    /// Sets the comment after a node's half-move, or at the root the one that opens the game. It
    /// is kept as PGN can hold it: white space becomes single spaces, and `}` becomes `)`.
    pub fn set_comment(&mut self, id: NodeId, text: &str) -> Result<(), EditError> {
        let node = self.find(id)?;
        rewrite(self.tree.comment_mut(node), text);
        Ok(())
    }

    /// Sets the comment before a node's half-move, in the same way.
    pub fn set_comment_before(&mut self, id: NodeId, text: &str) -> Result<(), EditError> {
        self.ply_mut(id).map(|ply| rewrite(&mut ply.comment_before, text))
    }

    /// Sets the numeric annotation glyphs of a node's half-move.
    pub fn set_nags(&mut self, id: NodeId, nags: &[u8]) -> Result<(), EditError> {
        let ply = self.ply_mut(id)?;
        ply.nags.clear();
        ply.add_nags(nags.iter().copied());
        Ok(())
    }

    /// Gives a node a last child, by a move that is known to be legal or by a pass.
    pub(super) fn grow(&mut self, parent: Index, mv: Option<Move>) -> Index {
        let node = self.tree.append(parent, Ply::new(self.tree.position(parent), mv));
        self.settle(parent, node);
        node
    }

    /// Puts first the variation that `node` lies in, and returns the node where it branches off.
    fn raise(&mut self, mut node: Index) -> Option<Index> {
        loop {
            let parent = self.tree.parent(node)?;
            if self.tree.first_child(parent) != Some(node) {
                self.tree.make_first(node);
                self.settle(parent, node);
                return Some(parent);
            }
            node = parent;
        }
    }

    /// Sees to it if `child` has just joined the main line.
    fn settle(&mut self, parent: Index, child: Index) {
        if self.tree.is_on_main_line(parent) && self.tree.first_child(parent) == Some(child) {
            self.tree.gather_main_line(parent);
            self.declared = GameResult::Unfinished;
        }
    }

    fn find(&self, id: NodeId) -> Result<Index, EditError> {
        self.tree.find(id).ok_or(EditError::NoSuchNode)
    }

    fn ply_mut(&mut self, id: NodeId) -> Result<&mut Ply, EditError> {
        let node = self.find(id)?;
        self.tree.ply_mut(node).ok_or(EditError::Root)
    }
}

fn rewrite(comment: &mut String, text: &str) {
    comment.clear();
    append_words(comment, text);
}

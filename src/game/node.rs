//! Looking around a game's tree.

use std::fmt;
use std::iter::{from_fn, successors};

use super::history::SEVENTY_FIVE_MOVES;
use super::tree::{Index, ROOT, Tree};
use super::{Game, History, NodeId, Ply};
use crate::chess::Position;

/// A position in a game's tree, with the half-move that led to it. The root has none.
///
/// ```
/// let mut game = kouprey::Game::from_pgn("1. e4 e5 (1... c5 { the Sicilian } 2. Nf3) 2. Nf3")?;
/// let sicilian = game.root().next().unwrap().children().nth(1).unwrap();
/// assert_eq!((sicilian.comment(), sicilian.is_on_main_line()), ("the Sicilian", false));
///
/// let id = sicilian.id();
/// game.promote(id)?;
/// assert_eq!(game.plies()[1].san(), "c5");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy)]
pub struct Node<'a> {
    tree: &'a Tree,
    index: Index,
}

/// A step of [`Game::walk`].
///
/// ```
/// use kouprey::{Game, Visit};
///
/// let game = Game::from_pgn("1. e4 (1. d4 d5) e5")?;
/// let spell = |visit| match visit {
///     Visit::Move(_, ply) => ply.san(),
///     Visit::Open => "(".into(),
///     Visit::Close => ")".into(),
/// };
/// assert_eq!(game.walk().map(spell).collect::<Vec<_>>(), ["e4", "(", "d4", "d5", ")", "e5"]);
/// # Ok::<(), kouprey::Problem>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub enum Visit<'a> {
    /// A half-move, and the node that it leads to.
    Move(Node<'a>, &'a Ply),
    /// A variation starts: another choice in place of the last move of the line that it is in.
    Open,
    /// It ends.
    Close,
}

impl<'a> Node<'a> {
    fn at(self, index: Index) -> Self {
        Self { index, ..self }
    }

    /// Its name, which the methods that edit a game take.
    pub fn id(self) -> NodeId {
        self.tree.id(self.index)
    }

    /// The half-move that led here.
    pub fn ply(self) -> Option<&'a Ply> {
        self.tree.ply(self.index)
    }

    /// The position here.
    pub fn position(self) -> Position {
        self.tree.position(self.index)
    }

    /// The comment after its half-move; for the root, the comment that opens the game.
    pub fn comment(self) -> &'a str {
        self.tree.comment(self.index)
    }

    /// The node before.
    pub fn parent(self) -> Option<Self> {
        self.tree.parent(self.index).map(|parent| self.at(parent))
    }

    /// The next node of its own line: its first child.
    pub fn next(self) -> Option<Self> {
        self.children().next()
    }

    /// The moves made here: the line's own, and then the first move of each variation.
    pub fn children(self) -> impl Iterator<Item = Self> {
        self.tree.children(self.index).map(move |child| self.at(child))
    }

    /// Whether it is the root or a node of the main line.
    pub fn is_on_main_line(self) -> bool {
        self.tree.is_on_main_line(self.index)
    }

    /// The position with the past that the draw rules need, as a search takes it.
    pub fn history(self) -> History {
        let mut position = self.position();
        let reversible = position.halfmove_clock().min(SEVENTY_FIVE_MOVES) as usize;
        let past: Vec<&Ply> = self.ancestry().map_while(Self::ply).take(reversible).collect();
        let mut history = History::from(past.last().map_or(position, |ply| ply.before));
        for (ago, ply) in past.iter().enumerate().rev() {
            position = ago.checked_sub(1).map_or_else(|| ply.after(), |later| past[later].before);
            history.follow(&position, ply.mv.is_some());
        }
        history
    }

    /// Which child to take at each step from the root. Unlike an id, it names the same node when
    /// the game is written and read again.
    pub fn path(self) -> Vec<usize> {
        let rank = |node: Self| node.parent()?.children().position(|it| it.index == node.index);
        let mut path: Vec<usize> = self.ancestry().map_while(rank).collect();
        path.reverse();
        path
    }

    /// The node that a [`Node::path`] leads to from here.
    pub fn descend(self, path: &[usize]) -> Option<Self> {
        path.iter().try_fold(self, |node, &child| node.children().nth(child))
    }

    /// This node, its parent, and so on up to the root.
    pub fn ancestry(self) -> impl Iterator<Item = Self> {
        successors(Some(self), |node| node.parent())
    }
}

impl fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Node").field(&self.id()).field(&self.ply().map(Ply::san)).finish()
    }
}

/// What a walk has still to do.
enum Task {
    /// A first child: its move, its siblings, and the rest of its line.
    Line(Index),
    /// A later child, and then the siblings after it.
    Variation(Index),
    Move(Index),
    Close,
}

impl Game {
    /// The node of the starting position.
    pub fn root(&self) -> Node<'_> {
        Node { tree: &self.tree, index: ROOT }
    }

    /// The last node of the main line.
    pub fn end(&self) -> Node<'_> {
        self.root().at(self.tree.last_of_main_line())
    }

    /// The node after so many half-moves of the main line.
    pub fn after(&self, plies: usize) -> Option<Node<'_>> {
        self.tree.on_main_line(plies).map(|index| self.root().at(index))
    }

    /// The node with this id, unless it has been deleted.
    pub fn node(&self, id: NodeId) -> Option<Node<'_>> {
        self.tree.find(id).map(|index| self.root().at(index))
    }

    /// Every half-move, in the order of PGN: a move, the variations on it, and the next move.
    pub fn walk(&self) -> impl Iterator<Item = Visit<'_>> {
        let (tree, root) = (&self.tree, self.root());
        let line_after = move |node| tree.first_child(node).map(Task::Line);
        let variation_after = move |node| tree.next_sibling(node).map(Task::Variation);
        let visit = move |node| Some(Visit::Move(root.at(node), tree.ply(node)?));
        let mut stack = Vec::from_iter(line_after(ROOT));
        from_fn(move || match stack.pop()? {
            Task::Line(node) => {
                stack.extend(line_after(node).into_iter().chain(variation_after(node)));
                visit(node)
            }
            Task::Variation(node) => {
                let own = [Some(Task::Close), line_after(node), Some(Task::Move(node))];
                stack.extend(variation_after(node).into_iter().chain(own.into_iter().flatten()));
                Some(Visit::Open)
            }
            Task::Move(node) => visit(node),
            Task::Close => Some(Visit::Close),
        })
    }
}

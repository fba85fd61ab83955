//! How a game's tree is stored.
//!
//! Nodes live in one vector and refer to each other by index, so copying or dropping a tree never
//! recurses, however deep it is. Their half-moves live in a second vector, which starts with the
//! main line in order: that is what lets `Game::plies` be a slice.

use std::iter::successors;

use super::Ply;
use crate::chess::Position;

pub type Index = u32;

/// The node of the starting position. It has no half-move.
pub const ROOT: Index = 0;

/// Names a node of one [`Game`](super::Game), or of its clones. It lasts through every edit but
/// the deletion of its node; [`Node`](super::Node) has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeId {
    index: Index,
    generation: u32,
}

#[derive(Clone, Copy, Debug, Default)]
struct Links {
    parent: Index,
    /// The first child carries the line on, and its siblings are the variations.
    first_child: Option<Index>,
    last_child: Option<Index>,
    next_sibling: Option<Index>,
    /// Where its half-move is in `plies`.
    slot: u32,
    /// Raised when the node is deleted, so that its id cannot name the next to use the index.
    generation: u32,
}

#[derive(Clone, Debug)]
pub struct Tree {
    start: Position,
    /// The position after the main line.
    end: Position,
    opening_comment: String,
    links: Vec<Links>,
    /// The indexes of deleted nodes.
    free: Vec<Index>,
    plies: Vec<Ply>,
    /// The node of each of `plies`.
    owners: Vec<Index>,
    /// How many of `plies` are the main line.
    main_len: usize,
}

impl Tree {
    /// A tree with room for `plies` half-moves.
    pub fn new(start: Position, plies: usize) -> Self {
        let mut links = Vec::with_capacity(plies + 1);
        links.push(Links::default());
        Self {
            start,
            end: start,
            opening_comment: String::new(),
            links,
            free: Vec::new(),
            plies: Vec::with_capacity(plies),
            owners: Vec::with_capacity(plies),
            main_len: 0,
        }
    }

    pub fn start(&self) -> &Position {
        &self.start
    }

    pub fn end(&self) -> &Position {
        &self.end
    }

    pub fn main_line(&self) -> &[Ply] {
        &self.plies[..self.main_len]
    }

    /// The node after so many half-moves of the main line.
    pub fn on_main_line(&self, plies: usize) -> Option<Index> {
        plies
            .checked_sub(1)
            .map_or(Some(ROOT), |slot| self.owners[..self.main_len].get(slot).copied())
    }

    pub fn last_of_main_line(&self) -> Index {
        self.on_main_line(self.main_len).unwrap_or(ROOT)
    }

    pub fn is_on_main_line(&self, node: Index) -> bool {
        self.slot(node).is_none_or(|slot| slot < self.main_len)
    }

    pub fn id(&self, index: Index) -> NodeId {
        NodeId { index, generation: self.links(index).generation }
    }

    pub fn find(&self, id: NodeId) -> Option<Index> {
        let links = self.links.get(id.index as usize)?;
        // An id from another game may name an index that is free here.
        let is_in_use = id.index == ROOT || self.owners.get(links.slot as usize) == Some(&id.index);
        (is_in_use && links.generation == id.generation).then_some(id.index)
    }

    pub fn parent(&self, node: Index) -> Option<Index> {
        (node != ROOT).then(|| self.links(node).parent)
    }

    pub fn first_child(&self, node: Index) -> Option<Index> {
        self.links(node).first_child
    }

    pub fn next_sibling(&self, node: Index) -> Option<Index> {
        self.links(node).next_sibling
    }

    pub fn children(&self, node: Index) -> impl Iterator<Item = Index> {
        successors(self.first_child(node), |&child| self.next_sibling(child))
    }

    pub fn ply(&self, node: Index) -> Option<&Ply> {
        self.slot(node).map(|slot| &self.plies[slot])
    }

    pub fn ply_mut(&mut self, node: Index) -> Option<&mut Ply> {
        self.slot(node).map(|slot| &mut self.plies[slot])
    }

    pub fn position(&self, node: Index) -> Position {
        self.ply(node).map_or(self.start, Ply::after)
    }

    pub fn comment(&self, node: Index) -> &str {
        self.ply(node).map_or(&self.opening_comment, |ply| &ply.comment)
    }

    pub fn comment_mut(&mut self, node: Index) -> &mut String {
        match self.slot(node) {
            Some(slot) => &mut self.plies[slot].comment,
            None => &mut self.opening_comment,
        }
    }

    /// Gives `parent` a last child. If that lengthens the main line, the caller must
    /// [`Tree::gather_main_line`] before the tree is read.
    #[inline(always)]
    pub fn append(&mut self, parent: Index, ply: Ply) -> Index {
        let node = self.free.pop().unwrap_or_else(|| {
            self.links.push(Links::default());
            self.links.len() as Index - 1
        });
        let (slot, generation) = (self.plies.len() as u32, self.links(node).generation);
        *self.links_mut(node) = Links { parent, slot, generation, ..Links::default() };
        match self.links_mut(parent).last_child.replace(node) {
            Some(sibling) => self.links_mut(sibling).next_sibling = Some(node),
            None => self.links_mut(parent).first_child = Some(node),
        }
        self.plies.push(ply);
        self.owners.push(node);
        node
    }

    /// Puts a node before its siblings. The main line may need gathering after this, too.
    pub fn make_first(&mut self, node: Index) {
        let parent = self.unlink(node);
        self.links_mut(node).next_sibling = self.links_mut(parent).first_child.replace(node);
        self.links_mut(parent).last_child.get_or_insert(node);
    }

    /// Deletes a node with all that follows it, and returns its half-move. The root stays.
    pub fn remove(&mut self, node: Index) -> Option<Ply> {
        let was_main = self.slot(node)? < self.main_len;
        let parent = self.unlink(node);
        if was_main {
            self.gather_main_line(parent);
        }
        let (mut doomed, mut first) = (vec![node], None);
        while let Some(node) = doomed.pop() {
            doomed.extend(self.children(node));
            self.move_ply(node, self.plies.len() - 1);
            self.owners.pop();
            first = first.or(self.plies.pop());
            self.links_mut(node).generation = self.links(node).generation.wrapping_add(1);
            self.free.push(node);
        }
        first
    }

    /// Brings the main line to the front of `plies` again, after a change below `node`, which is
    /// on it.
    pub fn gather_main_line(&mut self, mut node: Index) {
        self.main_len = self.slot(node).map_or(0, |slot| slot + 1);
        while let Some(next) = self.first_child(node) {
            self.move_ply(next, self.main_len);
            (node, self.main_len) = (next, self.main_len + 1);
        }
        self.end = self.position(node);
    }

    /// Swaps a node's half-move with the one in `slot`.
    fn move_ply(&mut self, node: Index, slot: usize) {
        let (old_slot, other) = (self.links(node).slot, self.owners[slot]);
        if other != node {
            self.plies.swap(old_slot as usize, slot);
            self.owners.swap(old_slot as usize, slot);
            self.links_mut(node).slot = slot as u32;
            self.links_mut(other).slot = old_slot;
        }
    }

    /// Takes a node from among its siblings, and returns its parent.
    fn unlink(&mut self, node: Index) -> Index {
        let Links { parent, next_sibling, .. } = *self.links(node);
        let previous = self.children(parent).take_while(|&child| child != node).last();
        match previous {
            Some(previous) => self.links_mut(previous).next_sibling = next_sibling,
            None => self.links_mut(parent).first_child = next_sibling,
        }
        if next_sibling.is_none() {
            self.links_mut(parent).last_child = previous;
        }
        parent
    }

    fn slot(&self, node: Index) -> Option<usize> {
        (node != ROOT).then(|| self.links(node).slot as usize)
    }

    fn links(&self, node: Index) -> &Links {
        &self.links[node as usize]
    }

    fn links_mut(&mut self, node: Index) -> &mut Links {
        &mut self.links[node as usize]
    }
}

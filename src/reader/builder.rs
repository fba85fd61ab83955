//! Growing a tree from the steps of a replay.

use std::mem::take;

use super::problem::Faults;
use super::transcript::read_start;
use super::{ReadOptions, Step, Transcript};
use crate::game::tree::{Index, ROOT, Tree};
use crate::game::{Game, Ply};
use crate::notation::pgn::{Kind, RawGame, Token, append_words};

/// How far one line of play has got.
#[derive(Clone, Copy)]
struct Cursor {
    now: Index,
    /// The node before the last move, where a variation would start. It is `now` until the line
    /// has a move.
    before: Index,
}

/// What the last token was, which decides whose a comment or a glyph is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Last {
    /// Both are this move's.
    Move,
    /// A glyph is the last move's, and a comment leads up to the next.
    Close,
    /// After a move number or a `(`, both are the next move's.
    Lead,
}

pub struct Builder {
    tree: Tree,
    line: Cursor,
    outer: Vec<Cursor>,
    last: Last,
    /// What waits for the next move.
    comment: String,
    nags: Vec<u8>,
    is_quoted: bool,
}

impl Builder {
    /// The game as far as it is legal, unless its set-up cannot be read.
    pub fn build<'a>(
        raw: &RawGame<'a>,
        options: &ReadOptions,
        faults: &mut Faults<'a>,
    ) -> Option<Game> {
        let start = read_start(raw, options.variant, faults)?;
        let moves = raw.tokens.iter().filter(|token| token.kind == Kind::Word).count();
        let mut builder = Self {
            tree: Tree::new(start, moves),
            line: Cursor { now: ROOT, before: ROOT },
            outer: Vec::new(),
            last: Last::Move,
            comment: String::new(),
            nags: Vec::new(),
            is_quoted: raw.is_quoted,
        };
        let transcript = Transcript::from_start(
            start,
            raw,
            options,
            faults,
            #[inline(always)]
            |step| builder.take(step),
        );
        builder.flush();
        builder.tree.gather_main_line(ROOT);
        let tags = raw.tags.iter().map(|tag| (tag.name.into(), tag.value().into())).collect();
        Some(Game { tags, tree: builder.tree, declared: transcript.result })
    }

    #[inline(always)]
    fn take(&mut self, step: Step) {
        match step {
            Step::Move { before, mv, .. } => {
                let ply = Ply {
                    comment_before: take(&mut self.comment),
                    nags: take(&mut self.nags),
                    ..Ply::new(*before, mv)
                };
                let (parent, node) = (self.line.now, self.tree.append(self.line.now, ply));
                if self.outer.is_empty() && self.tree.first_child(parent) != Some(node) {
                    self.tree.make_first(node);
                }
                (self.line, self.last) = (Cursor { now: node, before: parent }, Last::Move);
            }
            Step::Other(Token { kind: Kind::Number(_) | Kind::Dots, .. }) => self.last = Last::Lead,
            Step::Other(token) => self.punctuate(token),
        }
    }

    fn punctuate(&mut self, token: &Token) {
        match token.kind {
            Kind::Comment if self.is_quoted => {
                let lines = token.comment().lines();
                lines.for_each(|line| self.remark(line.trim_start_matches(['>', ' '])));
            }
            Kind::Comment => self.remark(token.comment()),
            Kind::Glyph(nag) => match self.tree.ply_mut(self.line.now) {
                Some(ply) if self.last != Last::Lead => ply.add_nags([nag]),
                _ if self.nags.contains(&nag) => {}
                _ => self.nags.push(nag),
            },
            Kind::Result(_) if self.outer.is_empty() => self.flush(),
            Kind::Result(_) => self.remark(token.text),
            Kind::Open => {
                self.flush();
                self.outer.push(self.line);
                (self.line.now, self.last) = (self.line.before, Last::Lead);
            }
            Kind::Close => {
                if self.line.now != self.line.before {
                    self.flush();
                }
                self.line = self.outer.pop().unwrap_or(self.line);
                self.flush();
                self.last = Last::Close;
            }
            _ => {}
        }
    }

    fn remark(&mut self, text: &str) {
        match self.last {
            Last::Move => append_words(self.tree.comment_mut(self.line.now), text),
            Last::Close | Last::Lead => append_words(&mut self.comment, text),
        }
    }

    /// No move follows, so what waited for one goes to the last.
    fn flush(&mut self) {
        let (comment, nags) = (take(&mut self.comment), take(&mut self.nags));
        self.last = Last::Move;
        match self.tree.ply_mut(self.line.now) {
            Some(ply) => ply.add_nags(nags),
            None => nags.iter().for_each(|nag| self.remark(&format!("${nag}"))),
        }
        self.remark(&comment);
    }
}

//! Playing through a game's tokens, variations included.

use super::problem::Faults;
use super::{History, Severity};
use crate::chess::{Move, MoveKind, Position};
use crate::cpu::Cpu;
use crate::notation::pgn::{Kind, Token};
use crate::notation::{Mark, MoveError, PieceLetters, Written};

/// How deep variations may lie within each other.
const DEEPEST_VARIATION: usize = 1000;

/// A legal move or a pass, as the replay comes to it.
pub struct Step<'a> {
    /// Its place among the game's tokens.
    pub token: usize,
    /// 0 in the main line.
    pub depth: usize,
    pub before: &'a Position,
    pub mv: Option<Move>,
}

/// Shows `visit` each legal move. Returns where the main line got to, and its half-moves.
pub fn replay<'a>(
    start: Position,
    tokens: &[Token<'a>],
    letters: &PieceLetters,
    faults: &mut Faults<'a>,
    visit: impl FnMut(Step),
) -> (History, usize) {
    let (main, line) = (start.into(), Branch::new(start));
    let mut replay = Replay { letters, faults, main, plies: 0, line, outer: Vec::new() };
    Cpu::best().run(
        #[inline(always)]
        || replay.run(tokens, visit),
    );
    (replay.main, replay.plies)
}

/// One line of play: the main one, or a variation.
#[derive(Clone, Copy)]
struct Branch {
    now: Position,
    /// The position before the last move, where a variation would start.
    before: Position,
    last: Option<Option<Move>>,
    /// After a bad move nothing more in the line means anything.
    broken: bool,
}

impl Branch {
    fn new(start: Position) -> Self {
        Self { now: start, before: start, last: None, broken: false }
    }
}

struct Replay<'r, 'a> {
    letters: &'r PieceLetters,
    faults: &'r mut Faults<'a>,
    main: History,
    plies: usize,
    line: Branch,
    /// The lines that are waiting for a variation to close, each with its `(`.
    outer: Vec<(Branch, &'a str)>,
}

impl<'a> Replay<'_, 'a> {
    #[inline(always)]
    fn run(&mut self, tokens: &[Token<'a>], mut visit: impl FnMut(Step)) {
        for (index, token) in tokens.iter().enumerate() {
            match token.kind {
                Kind::Word if self.line.broken => {}
                Kind::Word => match self.play(token.text) {
                    Ok(mv) => visit(Step {
                        token: index,
                        depth: self.outer.len(),
                        before: &self.line.before,
                        mv,
                    }),
                    Err(error) => self.refuse(token.text, &error),
                },
                Kind::Number | Kind::Comment | Kind::Glyph(_) | Kind::Tag => {}
                Kind::Open if self.outer.len() == DEEPEST_VARIATION => {
                    return self.faults.add(
                        Severity::Error,
                        token.text,
                        format!("variations are nested more than {DEEPEST_VARIATION} deep"),
                    );
                }
                _ => self.punctuate(token),
            }
        }
        if let Some(&(_, bracket)) = self.outer.first() {
            self.faults.add(Severity::Error, bracket, "this variation is never closed");
        }
    }

    #[inline(always)]
    fn play(&mut self, text: &'a str) -> Result<Option<Move>, MoveError> {
        let written = Written::parse(text, self.letters)?;
        let Branch { now, before, last, .. } = &mut self.line;
        let mv = written.resolve(now)?;
        (*before, *last) = (*now, Some(mv));
        now.make_or_pass(mv);
        if self.outer.is_empty() {
            self.main.follow(now, mv.is_some());
            self.plies += 1;
        }
        if written.captures && mv.and_then(|mv| before.victim(mv)).is_none() {
            self.faults.add_move(
                Severity::Warning,
                text,
                before,
                "is written as a capture, but takes nothing",
            );
        }
        match written.mark {
            Mark::Check if !now.in_check() => self.faults.add_move(
                Severity::Warning,
                text,
                before,
                "is written as check, but is not",
            ),
            Mark::Mate if !now.is_checkmate() => self.faults.add_move(
                Severity::Warning,
                text,
                before,
                "is written as mate, but is not",
            ),
            _ => {}
        }
        Ok(mv)
    }

    #[cold]
    fn refuse(&mut self, text: &'a str, error: &MoveError) {
        let now = &self.line.now;
        let complaint = match error {
            _ if text.contains('\0') => {
                "is unreadable: the file has zero bytes, as UTF-16 without a byte order mark does"
                    .into()
            }
            MoveError::Unreadable | MoveError::ForeignLetter { .. } => {
                format!("is unreadable: {error}")
            }
            MoveError::Ambiguous(_) => format!("is ambiguous: {error}"),
            _ if now.count_moves() == 0 => format!(
                "is illegal: the game has ended in {}",
                if now.in_check() { "checkmate" } else { "stalemate" }
            ),
            _ => format!("is illegal: {error}"),
        };
        self.faults.add_move(Severity::Error, text, now, &complaint);
        self.line.broken = true;
    }

    fn punctuate(&mut self, token: &Token<'a>) {
        let mut fault = |severity, message: &str| self.faults.add(severity, token.text, message);
        match token.kind {
            Kind::Open => {
                self.outer.push((self.line, token.text));
                self.line = Branch { broken: self.line.broken, ..Branch::new(self.line.before) };
            }
            Kind::Close => match self.outer.pop() {
                Some((line, _)) => self.line = line,
                None => fault(Severity::Error, "this bracket closes no variation"),
            },
            Kind::EnPassant
                if !self.line.broken
                    && self
                        .line
                        .last
                        .flatten()
                        .is_none_or(|mv| mv.kind() != MoveKind::EnPassant) =>
            {
                fault(Severity::Warning, "e.p. follows a move that is not a capture en passant");
            }
            Kind::Result(_) if !self.outer.is_empty() => {
                fault(Severity::Warning, "a result inside a variation does not end the game")
            }
            Kind::BrokenTag => {
                fault(Severity::Error, "this is not a tag of the form [Name \"value\"]")
            }
            Kind::UnclosedComment => fault(Severity::Error, "this comment is never closed"),
            _ => {}
        }
    }
}

//! Playing through a game's tokens, variations included.

use std::cell::OnceCell;

use super::Severity;
use super::problem::Faults;
use crate::chess::{Move, MoveKind, Position, Role};
use crate::cpu::Cpu;
use crate::game::{Outcome, Trail};
use crate::notation::pgn::{Kind, RawGame, Token, holds_moves, starts_with_move};
use crate::notation::{Mark, MoveError, PieceLetters, Written};

/// How deep variations may lie within each other.
const DEEPEST_VARIATION: usize = 1000;

/// What the replay comes to. Of a line after a bad move it shows only the brackets.
pub enum Step<'a> {
    /// A legal move or a pass. The main line has depth 0.
    Move {
        depth: usize,
        before: &'a Position,
        mv: Option<Move>,
    },
    Other(&'a Token<'a>),
}

/// Where the main line got to.
pub struct Finish {
    pub position: Position,
    pub plies: usize,
    pub outcome: Option<Outcome>,
}

pub fn replay<'a>(
    start: Position,
    game: &RawGame<'a>,
    letters: &PieceLetters,
    faults: &mut Faults<'a>,
    visit: impl FnMut(Step),
) -> Finish {
    let mut replay = Replay {
        game,
        letters,
        faults,
        line: Branch::new(start),
        outer: Vec::new(),
        trail: Trail::default(),
        plies: 0,
        // Moves from a set-up position are often numbered afresh.
        number_shift: (start == Position::standard()).then_some(0),
        is_past_draw: false,
        has_capitals: OnceCell::new(),
    };
    Cpu::best().run(
        #[inline(always)]
        || {
            replay.run(visit);
            let position = replay.outer.first().map_or(&replay.line, |(main, _)| main).now;
            Finish { position, plies: replay.plies, outcome: replay.trail.outcome(&position) }
        },
    )
}

/// One line of play: the main one, or a variation.
#[derive(Clone, Copy)]
struct Branch {
    now: Position,
    /// The position before the last move, where a variation would start.
    before: Position,
    last: Option<Option<Move>>,
    /// After a bad move nothing more in the line means anything.
    is_broken: bool,
    /// One wrong number puts out all that follow, so only the first is reported.
    is_misnumbered: bool,
}

impl Branch {
    fn new(start: Position) -> Self {
        Self { now: start, before: start, last: None, is_broken: false, is_misnumbered: false }
    }
}

struct Replay<'r, 'a> {
    game: &'r RawGame<'a>,
    letters: &'r PieceLetters,
    faults: &'r mut Faults<'a>,
    line: Branch,
    /// The lines that are waiting for a variation to close, each with its `(`.
    outer: Vec<(Branch, &'a str)>,
    /// The past and the length of the main line.
    trail: Trail,
    plies: usize,
    /// What the record's move numbers add to the position's, once that is known.
    number_shift: Option<u32>,
    is_past_draw: bool,
    /// Whether the record writes any piece with a capital.
    has_capitals: OnceCell<bool>,
}

impl<'a> Replay<'_, 'a> {
    #[inline(always)]
    fn run(&mut self, mut visit: impl FnMut(Step)) {
        let mut number = None;
        for token in &self.game.tokens {
            match token.kind {
                Kind::Word | Kind::Number(_) | Kind::Dots | Kind::Comment | Kind::Glyph(_)
                    if self.line.is_broken =>
                {
                    continue;
                }
                Kind::Word => {
                    if let Some((value, text)) = number.take() {
                        self.check_number(value, text);
                    }
                    match self.play(token.text) {
                        Ok(mv) => visit(Step::Move {
                            depth: self.outer.len(),
                            before: &self.line.before,
                            mv,
                        }),
                        Err(error) => self.refuse(token.text, &error),
                    }
                    continue;
                }
                Kind::Number(value) => number = Some((value, token.text)),
                Kind::Comment if token.text.starts_with(';') => self.check_line_comment(token),
                Kind::Comment | Kind::Dots | Kind::Glyph(_) => {}
                Kind::Open if self.outer.len() == DEEPEST_VARIATION => {
                    let message =
                        format!("variations are nested more than {DEEPEST_VARIATION} deep");
                    return self.faults.add(Severity::Error, token.text, message);
                }
                _ => {
                    number = None;
                    self.punctuate(token);
                }
            }
            visit(Step::Other(token));
        }
        if let Some(&(_, bracket)) = self.outer.first() {
            self.faults.add(Severity::Error, bracket, "this variation is never closed");
        }
    }

    #[inline(always)]
    fn play(&mut self, text: &'a str) -> Result<Option<Move>, MoveError> {
        let Branch { now, before, last, .. } = &mut self.line;
        let (mv, claims) = Written::find(now, text, self.letters)?;
        (*before, *last) = (*now, Some(mv));
        now.make_or_pass(mv);
        let mut warn =
            |complaint: &str| self.faults.add_move(Severity::Warning, text, before, complaint);

        if self.outer.is_empty() {
            if !self.is_past_draw
                && let Some(draw) = self.trail.automatic_draw(before)
            {
                self.is_past_draw = true;
                warn(&format!("comes after the game was already a {draw}"));
            }
            self.trail.follow(before, now, mv.is_some());
            self.plies += 1;
        }
        if claims.captures && mv.and_then(|mv| before.captured_role(mv)).is_none() {
            warn("is written as a capture, but takes nothing");
        }
        match claims.mark {
            Mark::Check if !now.in_check() => warn("is written as check, but is not"),
            Mark::Mate if !now.is_checkmate() => warn("is written as mate, but is not"),
            _ => {}
        }
        if claims.is_recased
            && let Some(mv) = mv
        {
            self.check_case(text, self.line.before.mover(mv).role());
        }
        Ok(mv)
    }

    #[inline(always)]
    fn check_number(&mut self, written: u32, text: &'a str) {
        let actual = self.line.now.move_number();
        let due =
            actual.wrapping_add(*self.number_shift.get_or_insert(written.wrapping_sub(actual)));
        if written != due && !self.line.is_misnumbered {
            self.line.is_misnumbered = true;
            let cause = if written > due { "missing" } else { "repeated" };
            self.faults
                .warn(text, format!("move {due} is due here, not {written}: moves may be {cause}"));
        }
    }

    /// Among moves with capitals, `bxc3` for a bishop is more likely a slip than a style.
    #[cold]
    fn check_case(&mut self, text: &'a str, role: Role) {
        let has_capital = |token: &Token| {
            token.kind == Kind::Word
                && token.text.starts_with(|c: char| c.is_uppercase() && c != 'O')
        };
        if *self.has_capitals.get_or_init(|| self.game.tokens.iter().any(has_capital)) {
            let complaint = format!("is read as a {role}'s move, since no pawn can make it");
            self.faults.add_move(Severity::Warning, text, &self.line.before, &complaint);
        }
    }

    /// People part moves with semicolons, not knowing that one starts a comment. A record with
    /// tags was written as PGN, and means it.
    #[cold]
    fn check_line_comment(&mut self, token: &Token<'a>) {
        let text = token.comment();
        if self.game.tags.is_empty() && (starts_with_move(text) || holds_moves(text)) {
            self.faults.warn(token.text, "the text after ; is a comment, and was not checked");
        }
    }

    #[cold]
    fn refuse(&mut self, text: &'a str, error: &MoveError) {
        let now = &self.line.now;
        let complaint = match error {
            _ if text.contains('\0') => "is unreadable: it has zero bytes".into(),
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
        self.line.is_broken = true;
    }

    fn punctuate(&mut self, token: &Token<'a>) {
        let mut fault = |severity, message: &str| self.faults.add(severity, token.text, message);
        let Branch { last, is_broken, .. } = self.line;
        match token.kind {
            Kind::Open => {
                if last.is_none() && !is_broken && self.outer.is_empty() {
                    fault(
                        Severity::Warning,
                        "this variation comes before any move that it could replace",
                    );
                }
                self.outer.push((self.line, token.text));
                (self.line.now, self.line.last) = (self.line.before, None);
            }
            Kind::Close => match self.outer.pop() {
                Some((line, _)) => self.line = line,
                None => fault(Severity::Error, "this bracket closes no variation"),
            },
            Kind::EnPassant
                if !is_broken
                    && last.flatten().is_none_or(|mv| mv.kind() != MoveKind::EnPassant) =>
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

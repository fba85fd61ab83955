//! Replaying the record of a game, variations included, and noting all that is wrong with it.

use super::{History, Locator, Outcome, Problem, Severity};
use crate::chess::{Color, Move, MoveKind, Position, Variant};
use crate::cpu::Cpu;
use crate::notation::pgn::{GameResult, Games, Item, Kind, RawGame, Token};
use crate::notation::{Fen, Mark, MoveError, PieceLetters, Place, Written};

/// How deep variations may lie within each other.
const DEEPEST_VARIATION: usize = 1000;

/// The result of checking one game.
///
/// ```
/// let reports = kouprey::Transcript::check_all("1. f3 e5 2. g4 Qh4# 1-0", &Default::default());
/// assert_eq!(reports[0].plies, 4);
/// assert_eq!(reports[0].problems[0].message, "the result is 1-0, but the game ends in checkmate, Black wins");
/// ```
#[derive(Clone, Debug)]
pub struct Transcript {
    /// Where the game starts, unless its set-up cannot be read.
    pub start: Option<Position>,
    /// Where the main line got to.
    pub end: Option<Position>,
    /// Legal half-moves in the main line.
    pub plies: usize,
    /// What the rules say at `end`.
    pub outcome: Option<Outcome>,
    /// The result that the record gives.
    pub result: GameResult,
    /// In the order of the text. After a bad move, the rest of its line cannot be checked.
    pub problems: Vec<Problem>,
}

/// A legal move or a pass, as the replay comes to it.
pub struct Step<'a> {
    /// Its place among the game's tokens.
    pub token: usize,
    /// 0 in the main line.
    pub depth: usize,
    pub before: &'a Position,
    pub mv: Option<Move>,
}

impl Transcript {
    /// Checks every game of a PGN text or bare list of moves.
    pub fn check_all(text: &str, letters: &PieceLetters) -> Vec<Self> {
        let (mut games, mut locator, mut all) =
            (Games::new(text), Locator::new(text, Place::START), Vec::new());
        while let Some(item) = games.next_item() {
            if let Item::Game(game) = item {
                all.push(Self::check(game, letters, &mut locator, |_| {}));
            }
        }
        all
    }

    /// Whether there is no error; there may be warnings.
    pub fn is_ok(&self) -> bool {
        self.first_error().is_none()
    }

    pub(crate) fn first_error(&self) -> Option<&Problem> {
        self.problems.iter().find(|problem| problem.severity == Severity::Error)
    }

    pub(crate) fn check(
        game: &RawGame,
        letters: &PieceLetters,
        locator: &mut Locator,
        visit: impl FnMut(Step),
    ) -> Self {
        let mut faults = Faults(Vec::new());
        let start = read_start(game, &mut faults);
        let mut transcript = Self {
            start,
            end: start,
            plies: 0,
            outcome: None,
            result: GameResult::Unfinished,
            problems: Vec::new(),
        };
        if let Some(start) = start {
            let mut replay = Replay {
                letters,
                faults: &mut faults,
                main: start.into(),
                plies: 0,
                line: Branch::new(start),
                outer: Vec::new(),
            };
            Cpu::best().run(
                #[inline(always)]
                || replay.run(&game.tokens, visit),
            );
            (transcript.end, transcript.plies, transcript.outcome) =
                (Some(*replay.main.position()), replay.plies, replay.main.outcome());
        }
        transcript.result = check_result(game, transcript.outcome, &mut faults);

        faults.0.sort_by_key(|fault| fault.at.as_ptr());
        let place = |Fault { severity, at, is_move, message }| Problem {
            severity,
            place: locator.locate(game.text, at),
            written: is_move.then(|| excerpt(at)),
            message,
        };
        transcript.problems = faults.0.into_iter().map(place).collect();
        transcript
    }
}

/// A problem whose place is still a slice of the text.
struct Fault<'a> {
    severity: Severity,
    at: &'a str,
    is_move: bool,
    message: String,
}

struct Faults<'a>(Vec<Fault<'a>>);

impl<'a> Faults<'a> {
    #[cold]
    fn add(&mut self, severity: Severity, at: &'a str, message: impl Into<String>) {
        self.0.push(Fault { severity, at, is_move: false, message: message.into() });
    }

    #[cold]
    fn add_move(&mut self, severity: Severity, at: &'a str, before: &Position, complaint: &str) {
        let dots = if before.turn() == Color::White { "." } else { "..." };
        let message = format!("{}{dots} {} {complaint}", before.move_number(), excerpt(at));
        self.0.push(Fault { severity, at, is_move: true, message });
    }
}

/// Enough of a token to recognise it by, with nothing in it that a terminal would obey.
fn excerpt(text: &str) -> String {
    text.chars().take(40).map(|c| if c.is_control() { '\u{fffd}' } else { c }).collect()
}

fn read_start<'a>(game: &RawGame<'a>, faults: &mut Faults<'a>) -> Option<Position> {
    let mut variant = Variant::Standard;
    if let Some(tag) = game.tag("Variant") {
        let name = tag.value().to_lowercase();
        if ["960", "fischer", "freestyle", "frc"].iter().any(|word| name.contains(word)) {
            variant = Variant::Chess960;
        } else if ![
            "",
            "?",
            "standard",
            "normal",
            "chess",
            "classical",
            "from position",
            "odds chess",
        ]
        .contains(&name.trim())
        {
            faults.add(
                Severity::Error,
                tag.name,
                format!("the variant {} is not chess or Chess960", excerpt(&name)),
            );
            return None;
        }
    }
    let Some(tag) = game.tag("FEN").filter(|tag| !tag.value().trim().is_empty()) else {
        return Some(Position::standard());
    };
    // With no Variant tag, four rights that all make sense in Chess960 show that it is that.
    let as_chess960 = Fen::read(&tag.value(), Variant::Chess960)
        .ok()
        .filter(|fen| fen.position.castling().len() == 4);
    match as_chess960.map_or_else(|| Fen::read(&tag.value(), variant), Ok) {
        Ok(Fen { position, impossible_rights }) => {
            if !impossible_rights.is_empty() {
                let message = format!(
                    "the castling rights {} are impossible: the king or rook is not in place",
                    excerpt(&impossible_rights)
                );
                faults.add(Severity::Warning, tag.name, message);
            }
            Some(position)
        }
        Err(error) => {
            faults.add(Severity::Error, tag.name, format!("the FEN tag is wrong: {error}"));
            None
        }
    }
}

/// Compares the result after the moves and the Result tag with the board and with each other.
fn check_result<'a>(
    game: &RawGame<'a>,
    outcome: Option<Outcome>,
    faults: &mut Faults<'a>,
) -> GameResult {
    let last = game.tokens.iter().rfind(|token| token.kind != Kind::Comment);
    let marker = last.and_then(|token| {
        if let Kind::Result(result) = token.kind { Some((result, token.text)) } else { None }
    });
    let tagged =
        game.tag("Result").and_then(|tag| Some((GameResult::read(tag.value().trim())?, tag.name)));
    let mut claims =
        marker.into_iter().chain(tagged).filter(|&(result, _)| result != GameResult::Unfinished);
    let (first, second) = (claims.next(), claims.next());
    let ending =
        outcome.filter(|outcome| matches!(outcome, Outcome::Checkmate { .. } | Outcome::Stalemate));
    let wrong = ending.and_then(|ending| {
        Some((ending, first.into_iter().chain(second).find(|claim| claim.0 != ending.result())?))
    });
    match (wrong, first, second) {
        (Some((ending, (result, at))), ..) => faults.add(
            Severity::Error,
            at,
            format!("the result is {result}, but the game ends in {ending}"),
        ),
        (_, Some((result, at)), Some((tagged, _))) if result != tagged => {
            faults.add(
                Severity::Warning,
                at,
                format!("the result is {result}, but the Result tag says {tagged}"),
            );
        }
        _ => {}
    }
    first.map_or(GameResult::Unfinished, |(result, _)| result)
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

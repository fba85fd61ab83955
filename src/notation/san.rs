//! Matching a written move to a legal one, and writing standard algebraic notation.

use super::written::{Action, Unreadable, Written};
use super::{Claims, PieceLetters, shortcut};
use crate::chess::movegen::{Each, Filter};
use crate::chess::{Color, IllegalMove, Move, MoveKind, Position, Role, Square, SquareSet, Wing};

/// Why a text is not a move that can be played.
///
/// ```
/// let position: kouprey::Position = "4k3/8/8/8/8/8/4K3/R6R w - -".parse()?;
/// let error = position.parse_move("Rd1").unwrap_err();
/// assert_eq!(error.to_string(), "it could be Rad1 or Rhd1");
/// # Ok::<(), kouprey::FenError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum MoveError {
    #[error("it is not a move in any notation, such as Nf3, Ng1-f3 or g1f3")]
    Unreadable,
    #[error("{}", .letters.complaint(*.letter))]
    ForeignLetter { letter: char, letters: PieceLetters },
    /// These moves, in SAN, all fit.
    #[error("it could be {}", .0.join(" or "))]
    Ambiguous(Vec<String>),
    #[error("{color} has no {role} that can go to {to}")]
    NoSuchPiece { color: Color, role: Role, to: Square },
    #[error("the piece on {from} is a {found}, not a {named}")]
    OtherPiece { from: Square, named: Role, found: Role },
    #[error("passing is not a move")]
    Pass,
    #[error("the game is over")]
    GameOver,
    #[error(transparent)]
    Illegal(#[from] IllegalMove),
}

impl Written {
    /// Reads a move, putting what is wrong with its spelling into words.
    #[inline(always)]
    pub fn parse(text: &str, letters: &PieceLetters) -> Result<Self, MoveError> {
        Self::read(text, letters).map_err(|error| match error {
            Unreadable::Shape => MoveError::Unreadable,
            Unreadable::Letter(letter) => MoveError::ForeignLetter { letter, letters: *letters },
        })
    }

    /// Reads a text and finds its move; `None` is a pass.
    #[inline(always)]
    pub fn find(
        position: &Position,
        text: &str,
        letters: &PieceLetters,
    ) -> Result<(Option<Move>, Claims), MoveError> {
        if *letters == PieceLetters::ENGLISH
            && let Some((mv, claims)) = shortcut::find(position, text.as_bytes())
        {
            return Ok((Some(mv), claims));
        }
        Self::find_fully(position, text, letters)
    }

    #[inline(never)]
    pub(super) fn find_fully(
        position: &Position,
        text: &str,
        letters: &PieceLetters,
    ) -> Result<(Option<Move>, Claims), MoveError> {
        let text = text.trim();
        let written = Self::parse(text, letters)?;
        match written.resolve(position) {
            Ok(mv) => Ok((mv, written.claims)),
            Err(error) => Self::find_with_capital(position, text, letters).ok_or(error),
        }
    }

    /// `bc4` is a pawn's capture if it can be, and otherwise a bishop's move in small letters.
    #[cold]
    fn find_with_capital(
        position: &Position,
        text: &str,
        letters: &PieceLetters,
    ) -> Option<(Option<Move>, Claims)> {
        let [first @ b'a'..=b'h', b'a'..=b'z' | b':', ..] = text.as_bytes() else { return None };
        let capitalised = format!("{}{}", char::from(first.to_ascii_uppercase()), &text[1..]);
        let written = Self::read(&capitalised, letters).ok()?;
        Some((written.resolve(position).ok()?, Claims { is_recased: true, ..written.claims }))
    }

    /// The one legal move that fits; `None` is a pass.
    #[inline(always)]
    fn resolve(&self, position: &Position) -> Result<Option<Move>, MoveError> {
        let (board, us) = (position.board(), position.turn());
        let (role, from, to, promotion) = match self.action {
            Action::Pass => return Ok(position.require_pass().map(|()| None)?),
            Action::Castle(wing) => return Ok(Some(castle(position, wing)?)),
            Action::Go { role, from, to, promotion } => (role, from, to, promotion),
        };
        let movers = from & role.map_or(board.side(us), |role| board.of(us, role));
        let filter = Filter { from: movers, to: SquareSet::of(to), ..Filter::ALL };
        let fits = |mv: Move| mv.promotion() == promotion && mv.wing().is_none();
        let (mut found, mut count) = (None, 0);
        position.generate(
            filter,
            &mut Each(
                #[inline(always)]
                |mv| {
                    if fits(mv) {
                        (found, count) = (Some(mv), count + 1)
                    }
                },
            ),
        );
        match (count, from.first().filter(|_| !from.has_several())) {
            (1, _) => Ok(found),
            // Two squares may also spell castling.
            (0, Some(from)) => match (role, board[from]) {
                (Some(named), Some(piece)) if piece.role() != named => {
                    Err(MoveError::OtherPiece { from, named, found: piece.role() })
                }
                _ => Ok(Some(position.find_move(from, to, promotion)?)),
            },
            (0, None) => {
                Err(best_objection(position, role.unwrap_or(Role::Pawn), movers, to, promotion))
            }
            _ => Err(ambiguity(position, filter, &fits)),
        }
    }
}

#[inline(always)]
fn castle(position: &Position, wing: Wing) -> Result<Move, IllegalMove> {
    let (king, rook) =
        (position.king(position.turn()), position.castling_rook(position.turn(), wing));
    let mv = rook.map(|rook| Move::new(king, rook, MoveKind::Castle));
    mv.filter(|&mv| position.is_legal(mv)).map_or_else(|| position.judge_castling(wing), Ok)
}

#[cold]
fn ambiguity(position: &Position, filter: Filter, fits: &dyn Fn(Move) -> bool) -> MoveError {
    let moves = position.moves_matching(filter).into_iter().filter(|&mv| fits(mv));
    MoveError::Ambiguous(moves.map(|mv| position.san(mv)).collect())
}

/// Of the pieces that could be meant, the one that comes nearest to being allowed says why not.
#[cold]
fn best_objection(
    position: &Position,
    role: Role,
    movers: SquareSet,
    to: Square,
    promotion: Option<Role>,
) -> MoveError {
    let nearness = |objection: &IllegalMove| match objection {
        IllegalMove::NotItsMove { .. } => 0,
        IllegalMove::Blocked { .. } => 1,
        _ => 2,
    };
    let objections = movers.filter_map(|from| position.find_move(from, to, promotion).err());
    match objections.max_by_key(nearness) {
        Some(objection) if nearness(&objection) > 0 => objection.into(),
        _ => MoveError::NoSuchPiece { color: position.turn(), role, to },
    }
}

impl Position {
    /// The legal move written as `Nf3`, `Ng1-f3`, `g1f3`, `e4xd5` or the like. A false `x`, `+`
    /// or `#` is overlooked.
    pub fn parse_move(&self, text: &str) -> Result<Move, MoveError> {
        self.parse_move_in(text, &PieceLetters::default())
    }

    /// The same with another language's piece letters.
    #[inline(always)]
    pub fn parse_move_in(&self, text: &str, letters: &PieceLetters) -> Result<Move, MoveError> {
        Written::find(self, text, letters)?.0.ok_or(MoveError::Pass)
    }

    /// A move in standard algebraic notation. One that is not legal here is given in coordinates.
    pub fn san(&self, mv: Move) -> String {
        if !self.is_legal(mv) {
            return mv.to_string();
        }
        let mut text = match mv.wing() {
            Some(Wing::King) => "O-O".into(),
            Some(Wing::Queen) => "O-O-O".into(),
            None => self.spell(mv),
        };
        let after = self.after(mv);
        if after.in_check() {
            text.push(if after.is_checkmate() { '#' } else { '+' });
        }
        text
    }

    fn spell(&self, mv: Move) -> String {
        let (role, from, to, captures) =
            (self.mover(mv).role(), mv.from(), mv.to(), self.captured_role(mv).is_some());
        let (mut needs_file, mut needs_rank) = (captures, false);
        let mut text = String::with_capacity(8);
        if role != Role::Pawn {
            text.push(role.letter());
            let twins = self.board().of(self.turn(), role) ^ SquareSet::of(from);
            let mut rivals = SquareSet::EMPTY;
            let filter = Filter { from: twins, to: SquareSet::of(to), ..Filter::ALL };
            self.generate(filter, &mut Each(|rival: Move| rivals |= SquareSet::of(rival.from())));
            needs_rank = rivals.meets(SquareSet::file(from.file()));
            needs_file = if needs_rank {
                rivals.meets(SquareSet::rank(from.rank()))
            } else {
                !rivals.is_empty()
            };
        }
        let rank_digit = |square: Square| char::from(b'1' + square.rank());
        text.extend(needs_file.then(|| from.file_letter()));
        text.extend(needs_rank.then(|| rank_digit(from)));
        text.extend(captures.then_some('x'));
        text.extend([to.file_letter(), rank_digit(to)]);
        text.extend(mv.promotion().into_iter().flat_map(|role| ['=', role.letter()]));
        text
    }
}

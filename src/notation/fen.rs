//! FEN, with X-FEN and Shredder-FEN castling rights.

use std::fmt::Write;
use std::num::IntErrorKind;
use std::str::FromStr;

use arrayvec::ArrayVec;

use super::excerpt;
use crate::chess::{
    Board, Color, Piece, Position, Role, Setup, SetupError, Square, SquareSet, Variant, Wing,
};

/// Why a text is not the FEN of a playable position.
///
/// ```
/// let error = "8/8/8/8/8/8/8/K6x w - -".parse::<kouprey::Position>().unwrap_err();
/// assert_eq!(error.to_string(), "'x' on rank 1 is not a piece letter or a digit from 1 to 8");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FenError {
    /// It has this many fields.
    #[error("a FEN has 4 to 6 fields (pieces, turn, castling, en passant, two counters), not {0}")]
    Fields(usize),
    /// It has this many ranks.
    #[error("the board has {0} ranks, not 8")]
    Ranks(usize),
    /// This rank has too many or too few squares.
    #[error("rank {0} does not have 8 squares")]
    RankLength(u8),
    /// This character, on this rank, means nothing.
    #[error("{0:?} on rank {1} is not a piece letter or a digit from 1 to 8")]
    Symbol(char, u8),
    /// The second field.
    #[error("the side to move is {0:?}, not w or b")]
    Turn(String),
    /// The third field.
    #[error("the castling rights {0:?} are not -, letters from KQkq, or rook files")]
    Castling(String),
    /// The fourth field.
    #[error("the en passant field {0:?} is not - or a square")]
    EnPassant(String),
    /// The fifth or sixth field.
    #[error("the move counter {0:?} is not a whole number")]
    Counter(String),
    /// The text is well formed, but the position is not legal.
    #[error(transparent)]
    Setup(#[from] SetupError),
}

/// A position read from FEN, with what had to be left out of it.
///
/// `text.parse::<Position>()` is the short way. It is the inverse of [`Position::fen`], and so reads
/// castling as Chess960 does.
///
/// ```
/// use kouprey::{Fen, Variant};
///
/// let fen = Fen::read("4k3/8/8/8/8/8/8/R3K3 w KQ -", Variant::Standard)?;
/// assert_eq!(fen.impossible_rights, "K");
/// assert_eq!(fen.position.fen(), "4k3/8/8/8/8/8/8/R3K3 w Q - 0 1");
/// # Ok::<(), kouprey::FenError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fen {
    /// The position.
    pub position: Position,
    /// The castling letters that were dropped, because their king or rook is not in place.
    pub impossible_rights: String,
}

impl Fen {
    /// Reads a FEN; the two counters may be left out. `variant` decides whether `KQkq` mean the
    /// corner rooks or the outermost ones. File letters always mean the rook on that file.
    pub fn read(text: &str, variant: Variant) -> Result<Self, FenError> {
        let fields = split_fields(text);
        let &[placement, turn, castling, en_passant, ref counters @ ..] = fields.as_slice() else {
            return Err(FenError::Fields(fields.len()));
        };
        if counters.len() > 2 {
            return Err(FenError::Fields(text.split_whitespace().count()));
        }
        let board = read_placement(placement)?;
        let turn = match turn {
            "w" | "W" => Color::White,
            "b" | "B" => Color::Black,
            other => return Err(FenError::Turn(other.into())),
        };
        let letters = castling.chars().filter(|&letter| letter != '-');
        if !letters
            .clone()
            .all(|letter| matches!(letter.to_ascii_lowercase(), 'k' | 'q' | 'a'..='h'))
        {
            return Err(FenError::Castling(castling.into()));
        }
        let rook = |letter| named_rook(letter, &board, variant);
        let (mut rooks, mut has_all) = (SquareSet::EMPTY, true);
        for named in letters.clone().map(rook) {
            rooks |= named.map_or(SquareSet::EMPTY, SquareSet::of);
            has_all &= named.is_some();
        }
        let en_passant = match en_passant {
            "-" => None,
            name => Some(name.parse().map_err(|_| FenError::EnPassant(name.into()))?),
        };
        let position = Position::new(Setup {
            board,
            turn,
            castling: rooks,
            en_passant,
            halfmove_clock: counters.first().map_or(Ok(0), |text| read_counter(text))?,
            move_number: counters.get(1).map_or(Ok(1), |text| read_counter(text))?,
        })?;
        let mut impossible_rights = String::new();
        if !has_all || position.castling() != rooks {
            let is_kept =
                |letter| rook(letter).is_some_and(|rook| position.castling().contains(rook));
            impossible_rights.extend(letters.filter(|&letter| !is_kept(letter)));
        }
        Ok(Self { position, impossible_rights })
    }

    /// Reads a FEN that a user gave, by the one rule that every front end follows, and words what
    /// the user should be told of it. Stale castling letters are far more common than Chess960
    /// that is not `declared`, so that is assumed only where all four rights speak for it.
    pub(crate) fn interpret(
        text: &str,
        declared: Variant,
    ) -> Result<(Position, Option<String>), FenError> {
        let Self { position, impossible_rights } = Self::read(text, declared)?;
        if impossible_rights.is_empty() {
            return Ok((position, None));
        }
        let as_chess960 = Self::read(text, Variant::Chess960)?.position;
        if as_chess960 != position && is_evidently_chess960(&as_chess960) {
            let caveat = "the FEN is read as Chess960, since only there can it castle as it says";
            return Ok((as_chess960, Some(caveat.into())));
        }
        let mut caveat = format!(
            "the castling rights {} are impossible: the king or rook is not in place",
            excerpt(&impossible_rights)
        );
        if as_chess960 != position {
            let fen = as_chess960.shredder_fen();
            let by_file = fen.split(' ').nth(2).unwrap_or_default();
            let _ = write!(caveat, "; if this is Chess960, write the rights as {by_file}");
        }
        Ok((position, Some(caveat)))
    }
}

/// Whether both sides may castle both ways, and either mirror each other or have yet to move.
fn is_evidently_chess960(position: &Position) -> bool {
    let (board, rooks) = (position.board(), position.castling());
    let castlers = rooks | board.role(Role::King);
    let is_mirrored = castlers.0 == castlers.0.swap_bytes();
    let home_ranks = SquareSet::BACK_RANKS | SquareSet::rank(1) | SquareSet::rank(6);
    rooks.len() == 4 && (is_mirrored || board.occupied() == home_ranks)
}

/// Up to seven words. The first is long, so in plain text its end is found many bytes at a time.
#[inline(always)]
fn split_fields(text: &str) -> ArrayVec<&str, 7> {
    let is_plain = text.bytes().fold(true, |plain, byte| plain & (b' '..=b'~').contains(&byte));
    match memchr::memchr(b' ', text.as_bytes()) {
        Some(end @ 1..) if is_plain => {
            [&text[..end]].into_iter().chain(text[end..].split_ascii_whitespace()).take(7).collect()
        }
        _ => text.split_whitespace().take(7).collect(),
    }
}

/// What a byte of the first field does to a cursor that runs over a 0x88 board from the top.
#[derive(Clone, Copy)]
#[repr(align(4))]
struct Symbol {
    piece: Option<Piece>,
    cells: u8,
    /// It may stand only where `cursor & mask == wanted`.
    mask: u8,
    wanted: u8,
}

static SYMBOLS: [Symbol; 256] = {
    let mut symbols = [Symbol { piece: None, cells: 0, mask: 0, wanted: 1 }; 256];
    // A slash stands just past the h-file, and skips the half of the row that is off the board.
    symbols[b'/' as usize] = Symbol { piece: None, cells: 8, mask: 0x8f, wanted: 8 };
    let mut nth = 0;
    while nth < Piece::COUNT {
        let piece = Piece::new(Color::ALL[nth % 2], Role::ALL[nth / 2]);
        let on_board = Symbol { piece: Some(piece), cells: 1, mask: 0x88, wanted: 0 };
        symbols[piece.symbol() as usize] = on_board;
        symbols[b'1' as usize + nth % 8] =
            Symbol { piece: None, cells: 1 + nth as u8 % 8, ..on_board };
        nth += 1;
    }
    symbols
};

#[inline(always)]
fn read_placement(text: &str) -> Result<Board, FenError> {
    const PAST_H1: u8 = 0x78;
    // Every symbol is written to the list, and only a piece is then counted. That spares a branch
    // which no processor could guess.
    let (mut listed, mut pieces, mut cursor) = ([(0, None); 128], 0, 0);
    for (at, byte) in text.bytes().enumerate() {
        let Symbol { piece, cells, mask, wanted } = SYMBOLS[usize::from(byte)];
        if cursor & mask != wanted {
            let unknown = text[at..].chars().next().filter(|_| cells == 0);
            return Err(misplaced(text, unknown, 8_u8.saturating_sub(cursor >> 4)));
        }
        listed[pieces % listed.len()] = (cursor, piece);
        (pieces, cursor) = (pieces + usize::from(piece.is_some()), cursor + cells);
    }
    if cursor != PAST_H1 {
        return Err(misplaced(text, None, 1));
    }
    let mut board = Board::empty();
    for &(cell, piece) in &listed[..pieces] {
        piece.into_iter().for_each(|piece| board.put(Square::at(cell, !cell >> 4), piece));
    }
    Ok(board)
}

/// What is wrong with a first field that could not be read past a place on `rank`.
#[cold]
fn misplaced(text: &str, unknown: Option<char>, rank: u8) -> FenError {
    match text.split('/').count() {
        8 => unknown.map_or(FenError::RankLength(rank), |symbol| FenError::Symbol(symbol, rank)),
        ranks => FenError::Ranks(ranks),
    }
}

/// The rook that a castling letter names, if there is such a rook.
#[inline]
fn named_rook(letter: char, board: &Board, variant: Variant) -> Option<Square> {
    let color = if letter.is_ascii_uppercase() { Color::White } else { Color::Black };
    let on_file = |file| Square::at(file, color.rank(0));
    let wing = match letter.to_ascii_lowercase() {
        'k' => Wing::King,
        'q' => Wing::Queen,
        file => return Some(on_file(file as u8 - b'a')),
    };
    outermost_rook(board, color, wing).filter(|rook| {
        variant == Variant::Chess960
            || matches!(rook.file(), 0 | 7) && board.king(color) == Some(on_file(4))
    })
}

/// The rook that X-FEN's `K` or `Q` means.
fn outermost_rook(board: &Board, color: Color, wing: Wing) -> Option<Square> {
    let king = board.king(color)?;
    let rooks = board.of(color, Role::Rook) & SquareSet::rank(color.rank(0));
    let outermost = if wing == Wing::King { rooks.last() } else { rooks.first() };
    outermost.filter(|&rook| Wing::of(king, rook) == wing)
}

fn read_counter(text: &str) -> Result<u32, FenError> {
    text.parse().or_else(|error: std::num::ParseIntError| match error.kind() {
        IntErrorKind::PosOverflow => Ok(u32::MAX),
        _ => Err(FenError::Counter(text.into())),
    })
}

impl FromStr for Position {
    type Err = FenError;

    fn from_str(text: &str) -> Result<Self, FenError> {
        Fen::read(text, Variant::Chess960).map(|fen| fen.position)
    }
}

impl Position {
    /// The FEN. Castling is in X-FEN, which for standard chess is the usual `KQkq`; an en passant
    /// square is named only when the capture is legal.
    pub fn fen(&self) -> String {
        self.write_fen(false)
    }

    /// The FEN with castling rights as rook files.
    pub fn shredder_fen(&self) -> String {
        self.write_fen(true)
    }

    fn write_fen(&self, always_files: bool) -> String {
        let mut fen = String::with_capacity(96);
        for rank in (0..8).rev() {
            let mut next_file = 0;
            for (square, piece) in self.board().pieces_on(SquareSet::rank(rank)) {
                push_gap(&mut fen, square.file() - next_file);
                fen.push(piece.symbol());
                next_file = square.file() + 1;
            }
            push_gap(&mut fen, 8 - next_file);
            fen.push(if rank > 0 { '/' } else { ' ' });
        }
        fen.push_str(if self.turn() == Color::White { "w " } else { "b " });
        for color in Color::ALL {
            for (wing, usual) in [(Wing::King, 'k'), (Wing::Queen, 'q')] {
                let Some(rook) = self.castling_rook(color, wing) else { continue };
                let by_file =
                    always_files || outermost_rook(self.board(), color, wing) != Some(rook);
                let letter = if by_file { rook.file_letter() } else { usual };
                fen.push(if color == Color::White { letter.to_ascii_uppercase() } else { letter });
            }
        }
        if self.castling().is_empty() {
            fen.push('-');
        }
        let en_passant = self.en_passant().map_or("-".into(), |square| square.to_string());
        let _ = write!(fen, " {en_passant} {} {}", self.halfmove_clock(), self.move_number());
        fen
    }
}

fn push_gap(fen: &mut String, empty_squares: u8) {
    if empty_squares > 0 {
        fen.push(char::from(b'0' + empty_squares));
    }
}

//! EPD: a position on a line, followed by operations such as `bm Nf3; id "test 1";`.

use std::fmt;
use std::str::FromStr;

use super::pgn::is_space;
use super::{Fen, FenError, MoveError, PieceLetters, excerpt, offset};
use crate::chess::{Move, Position, Square, Variant};

/// The most bytes that a line may take.
const LONGEST_LINE: usize = 1 << 20;

/// Why a line is not EPD.
///
/// ```
/// let error = "4k3/8/8/8/8/8/8/R3K3 w - - bm Rb2;".parse::<kouprey::Epd>().unwrap_err();
/// assert_eq!(error.to_string(), "bm \"Rb2\": White has no rook that can go to b2");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum EpdError {
    #[error("bad FEN: {0}")]
    Fen(FenError),
    #[error("{opcode} {written:?}: {error}")]
    Move { opcode: &'static str, written: String, error: MoveError },
    #[error("the mate in {0:?} is not a whole number of moves")]
    Mate(String),
    #[error("the line is longer than the limit of {} MB", LONGEST_LINE >> 20)]
    TooLong,
}

/// A line of EPD, or a FEN with or without operations. `to_string` writes it as the standard does.
///
/// ```
/// let epd: kouprey::Epd = "6k1/5ppp/8/8/8/8/8/R3K3 w - - id \"easy\"; bm a1a8;".parse()?;
/// assert_eq!((epd.operand("id"), epd.best[0].to_string().as_str()), (Some("easy"), "a1a8"));
/// assert_eq!(epd.to_string(), "6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Ra8#; id \"easy\";");
/// # Ok::<(), kouprey::EpdError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Epd {
    /// The position that the operations are about: the FEN's, after any `moves`.
    pub position: Position,
    /// The FEN's position.
    pub start: Position,
    /// Those after the word `moves`, which may follow a FEN as it does in UCI.
    pub moves: Vec<Move>,
    /// Each opcode with its operands as written, but for `bm` and `am`, which are put into SAN.
    pub operations: Vec<(String, String)>,
    /// The best moves, from `bm`.
    pub best: Vec<Move>,
    /// The moves to avoid, from `am`.
    pub avoid: Vec<Move>,
    /// Moves to mate, from `dm` or `bm #N`.
    pub mate: Option<i32>,
}

/// A line less the quotes that a spreadsheet puts around it, and any label before its FEN.
fn unwrapped(line: &str) -> &str {
    let line = line.trim_start_matches(is_space).trim_end_matches(|c| is_space(c) && c != '>');
    let line = line.strip_prefix('"').and_then(|inside| inside.strip_suffix('"')).unwrap_or(line);
    let labels = ["position fen ", "fen ", "FEN ", "FEN:", "Fen:"];
    labels.iter().find_map(|label| line.strip_prefix(label)).unwrap_or(line).trim_start()
}

impl Epd {
    /// Whether a line is meant as a position, rightly written or not. A date or a web address has
    /// slashes too, but no side to move after them.
    pub(crate) fn is_attempt(line: &str) -> bool {
        let mut words = unwrapped(line).split_whitespace();
        let Some(board) = words.next().filter(|word| !word.starts_with(['#', ';', '%'])) else {
            return false;
        };
        let has_turn = matches!(words.next(), Some("w" | "b" | "W" | "B"));
        let has_rights = words.nth(1).is_some_and(|word| {
            word.trim_end_matches(';') == "-" || word.parse::<Square>().is_ok()
        });
        match board.matches('/').count() {
            0 => has_turn && has_rights,
            1..5 => has_turn,
            _ => has_turn || !board.contains(['.', ':']),
        }
    }

    /// A line's FEN, and what follows that.
    pub(crate) fn split(line: &str) -> (&str, &str) {
        let line = unwrapped(line);
        let (mut end, mut rest, mut fields) = (0, line, 0);
        while fields < 6 {
            let field = rest.split(|c: char| c.is_whitespace() || c == ';').next().unwrap_or("");
            // The counters may be left out, and then an opcode or a move number follows.
            let is_past = field.starts_with(char::is_alphabetic) || field.contains(['.', ')']);
            if field.is_empty() || fields >= 4 && is_past {
                break;
            }
            fields += usize::from(fields < 4 || field != "-");
            end = offset(line, field) + field.len();
            rest = line[end..].trim_start();
        }
        (&line[..end], rest)
    }

    /// The FEN of [`Epd::split`], less any spare dash after its fourth field.
    pub(crate) fn tidy_fen(fen: &str) -> String {
        let fields = fen.split_whitespace().enumerate();
        let kept = fields.filter(|&(nth, field)| nth < 4 || field != "-");
        kept.map(|(_, field)| field).collect::<Vec<_>>().join(" ")
    }

    /// Reads a line. With it comes what [`Fen::interpret`] has to say of its castling rights.
    pub(crate) fn read(
        line: &str,
        letters: &PieceLetters,
        variant: Variant,
    ) -> Result<(Self, Option<String>), EpdError> {
        if line.len() > LONGEST_LINE {
            return Err(EpdError::TooLong);
        }
        let (fen, rest) = Self::split(line);
        let mut operations = read_operations(rest);
        let played: Vec<_> = operations.extract_if(.., |(opcode, _)| opcode == "moves").collect();

        let mut fen = Self::tidy_fen(fen);
        if fen.split(' ').count() == 4 {
            let counter = |opcode, usual| find(&operations, opcode).unwrap_or(usual);
            fen.extend([" ", counter("hmvc", "0"), " ", counter("fmvn", "1")]);
        }
        let (start, caveat) = Fen::interpret(&fen, variant).map_err(EpdError::Fen)?;

        let (mut position, mut moves) = (start, Vec::new());
        for word in played.iter().flat_map(|(_, words)| words.split_whitespace()) {
            let mv = read_move(&position, "moves", word, letters)?;
            position.make(mv);
            moves.push(mv);
        }
        let (best, avoid) = (Vec::new(), Vec::new());
        let mut epd = Self { position, start, moves, operations, best, avoid, mate: None };
        epd.read_test(letters).map(|()| (epd, caveat))
    }

    /// Fills in `best`, `avoid` and `mate`.
    fn read_test(&mut self, letters: &PieceLetters) -> Result<(), EpdError> {
        let read_mate = |text: &str| text.parse().map_err(|_| EpdError::Mate(excerpt(text)));
        for (opcode, operands) in &mut self.operations {
            let (opcode, moves) = match opcode.as_str() {
                "bm" => ("bm", &mut self.best),
                "am" => ("am", &mut self.avoid),
                "dm" => {
                    self.mate = Some(read_mate(operands)?);
                    continue;
                }
                _ => continue,
            };
            let mut standard = Vec::new();
            for word in operands.split(is_space).filter(|word| !word.is_empty()) {
                if let Some(number) = word.strip_prefix('#') {
                    self.mate = Some(read_mate(number)?);
                    standard.push(word.into());
                } else {
                    let mv = read_move(&self.position, opcode, word, letters)?;
                    moves.push(mv);
                    standard.push(self.position.san(mv));
                }
            }
            *operands = standard.join(" ");
        }
        Ok(())
    }

    /// What follows an opcode, less the quotes around it.
    pub fn operand(&self, opcode: &str) -> Option<&str> {
        find(&self.operations, opcode).map(|text| text.trim_matches('"'))
    }

    /// Whether a move, and the mate claimed for it, pass all of the line's test. It is `None` if
    /// the line sets none.
    pub fn is_solved_by(&self, mv: Option<Move>, mate: Option<i32>) -> Option<bool> {
        let mates = self.mate.map(|wanted| {
            mate.is_some_and(|found| {
                found.signum() == wanted.signum() && found.unsigned_abs() <= wanted.unsigned_abs()
            })
        });
        let is_good = |mv: Move| {
            (self.best.is_empty() || self.best.contains(&mv)) && !self.avoid.contains(&mv)
        };
        let has_moves = !self.best.is_empty() || !self.avoid.is_empty();
        has_moves.then(|| mv.is_some_and(is_good)).into_iter().chain(mates).reduce(|a, b| a && b)
    }
}

fn find<'a>(operations: &'a [(String, String)], opcode: &str) -> Option<&'a str> {
    operations.iter().find(|(known, _)| known == opcode).map(|(_, text)| text.as_str())
}

fn read_operations(text: &str) -> Vec<(String, String)> {
    let mut quoted = false;
    let ends_operation = |c: char| {
        quoted ^= c == '"';
        c == ';' && !quoted
    };
    let split = |text: &str| {
        let (opcode, operands) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        (opcode.into(), operands.trim().into())
    };
    text.split(ends_operation).map(str::trim).filter(|text| !text.is_empty()).map(split).collect()
}

fn read_move(
    position: &Position,
    opcode: &'static str,
    word: &str,
    letters: &PieceLetters,
) -> Result<Move, EpdError> {
    let refuse = |error| EpdError::Move { opcode, written: excerpt(word), error };
    position.parse_move_in(word, letters).map_err(refuse)
}

impl FromStr for Epd {
    type Err = EpdError;

    /// Castling is read as [`Position`] reads it.
    fn from_str(line: &str) -> Result<Self, EpdError> {
        Self::read(line, &PieceLetters::default(), Variant::Chess960).map(|(epd, _)| epd)
    }
}

/// Four fields, then the operations in ASCII order, with the counters as `fmvn` and `hmvc`.
impl fmt::Display for Epd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let position = &self.position;
        let counters = [("fmvn", position.move_number()), ("hmvc", position.halfmove_clock())];
        let mut operations = self.operations.clone();
        operations.retain(|(opcode, _)| counters.iter().all(|(counter, _)| counter != opcode));
        if operations.len() < self.operations.len() || counters.map(|(_, count)| count) != [1, 0] {
            operations.extend(counters.map(|(opcode, count)| (opcode.into(), count.to_string())));
        }
        operations.sort_by(|a, b| a.0.cmp(&b.0));
        // EPD has no other way to say that a position is Chess960's.
        let is_chess960 = position.variant() == Variant::Chess960;
        let fen = if is_chess960 { position.shredder_fen() } else { position.fen() };
        f.write_str(&fen.split(' ').take(4).collect::<Vec<_>>().join(" "))?;
        // A label such as `[1-0]` is no opcode, and must not be taken for a counter.
        if operations.first().is_some_and(|(opcode, _)| !opcode.starts_with(char::is_alphabetic)) {
            f.write_str(";")?;
        }
        operations.iter().try_for_each(|(opcode, operands)| {
            write!(f, " {};", format!("{opcode} {operands}").trim_end().replace(['\n', '\r'], " "))
        })
    }
}

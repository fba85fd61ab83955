//! Reading a line of UCI.
//!
//! vampirc-uci parses every standard message, but never sees a raw line: it panics on a trailing
//! space, cuts move lists short without a word, and cannot read Chess960's FEN. So each line is
//! tidied first, and FEN goes to our own reader.

use vampirc_uci::{UciMessage, UciMove, UciPiece, parse_strict};

use super::go::Go;
use crate::{Fen, History, Move, Position, Role, Square, Variant};

/// A line's meaning.
pub enum Command {
    Uci,
    IsReady,
    NewGame,
    Stop,
    PonderHit,
    Quit,

    SetOption {
        name: String,
        value: String,
    },
    /// The words after `position`, which can be read only once the variant is known.
    Position(String),
    Go(Box<Go>),
    Perft(u8),
    Display,
    Eval,
    Bench,
    Help,
    /// Nothing can be done, for this reason.
    Refused(String),
    TooLong,
    Nothing,
}

const KEYWORDS: [&str; 11] = [
    "uci",
    "debug",
    "isready",
    "setoption",
    "register",
    "ucinewgame",
    "position",
    "go",
    "stop",
    "ponderhit",
    "quit",
];

/// The crate's reading of one tidy line.
pub fn message(line: &str) -> Option<UciMessage> {
    parse_strict(&format!("{line}\n")).ok()?.pop()
}

/// The first word and the rest.
fn split_word(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    text.split_once(char::is_whitespace)
        .map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

/// Enough of a user's text to recognise it by.
pub fn excerpt(text: &str) -> String {
    text.chars().take(100).collect()
}

pub fn command(line: &str) -> Command {
    let line = line.trim_start_matches('\u{feff}').trim();
    let (mut word, mut rest) = split_word(line);
    match word.to_ascii_lowercase().as_str() {
        "d" => return Command::Display,
        "eval" => return Command::Eval,
        "bench" => return Command::Bench,
        "help" => return Command::Help,
        comment if comment.is_empty() || comment.starts_with('#') => return Command::Nothing,
        _ => {}
    }
    // The protocol asks for unknown words to be skipped.
    while !KEYWORDS.iter().any(|keyword| keyword.eq_ignore_ascii_case(word)) {
        if rest.is_empty() {
            return Command::Refused(format!(
                "unknown command: {}; type help for a list",
                excerpt(line)
            ));
        }
        (word, rest) = split_word(rest);
    }
    match word.to_ascii_lowercase().as_str() {
        "position" => Command::Position(rest.into()),
        "go" => match split_word(rest) {
            ("perft", depth) => match depth.parse() {
                Ok(depth @ 1..=64) => Command::Perft(depth),
                _ => Command::Refused(format!(
                    "go perft needs a depth from 1 to 64, not {:?}",
                    excerpt(depth)
                )),
            },
            _ => Command::Go(Go::read(rest).into()),
        },
        "setoption" => set_option(rest),

        keyword => simple(keyword),
    }
}

fn simple(line: &str) -> Command {
    match message(line) {
        Some(UciMessage::Uci) => Command::Uci,
        Some(UciMessage::IsReady) => Command::IsReady,
        Some(UciMessage::UciNewGame) => Command::NewGame,
        Some(UciMessage::Stop) => Command::Stop,
        Some(UciMessage::PonderHit) => Command::PonderHit,
        Some(UciMessage::Quit) => Command::Quit,
        // `debug` and `register` ask for nothing that this engine has.
        _ => Command::Nothing,
    }
}

fn set_option(rest: &str) -> Command {
    let emptied = rest.split_whitespace().position(|word| word == "value")
        == rest.split_whitespace().count().checked_sub(1);
    match message(&format!("setoption {rest}{}", if emptied { " <empty>" } else { "" })) {
        Some(UciMessage::SetOption { name, value }) => {
            let value = value
                .as_deref()
                .map(str::trim)
                .filter(|&value| value != "<empty>")
                .unwrap_or_default();
            Command::SetOption {
                name: name.split_whitespace().collect::<Vec<_>>().join(" "),
                value: value.into(),
            }
        }
        _ => Command::Refused(format!(
            "expected setoption name NAME value VALUE, not setoption {}",
            excerpt(rest)
        )),
    }
}

/// Reads the words after `position`. Warnings are added to `notes`.
pub fn position(text: &str, variant: Variant, notes: &mut Vec<String>) -> Result<History, String> {
    let words: Vec<&str> = text.split_whitespace().collect();
    let (start, moves) =
        words.split_at(words.iter().position(|&word| word == "moves").unwrap_or(words.len()));
    let mut history = History::from(match start {
        ["startpos"] => Position::standard(),
        ["fen", fields @ ..] => {
            let text = fields.join(" ");
            let fen = Fen::read(text.trim_matches('"'), variant)
                .map_err(|error| format!("bad FEN {:?}: {error}", excerpt(&text)))?;
            if !fen.impossible_rights.is_empty() {
                notes.push(format!(
                    "dropped the castling rights {}: the king or rook is not in place",
                    excerpt(&fen.impossible_rights)
                ));
            }
            fen.position
        }
        _ => {
            return Err(format!(
                "expected startpos or fen FEN, then moves; not {:?}",
                excerpt(&start.join(" "))
            ));
        }
    });
    let words = moves.get(1..).unwrap_or_default();
    // All at once is faster; one by one finds the word at fault, and lets null moves through.
    let all = read_moves(&words.join(" ")).filter(|moves| moves.len() == words.len());
    for (nth, &word) in words.iter().enumerate() {
        let refuse = |why: &str| {
            format!("illegal move {} (half-move {} of the list): {why}", excerpt(word), nth + 1)
        };
        if word == "0000" {
            history.pass().map_err(|why| refuse(&why.to_string()))?;
            continue;
        }
        let written = all.as_ref().map(|moves| moves[nth]).or_else(|| read_move(word));
        let written = written.ok_or_else(|| {
            refuse("a move is two squares and perhaps a promotion, such as e2e4 or a7a8q")
        })?;
        history.make(resolve(history.position(), written).map_err(|why| refuse(&why))?);
    }
    Ok(history)
}

fn read_moves(words: &str) -> Option<Vec<UciMove>> {
    match message(&format!("position startpos moves {}", words.to_ascii_lowercase()))? {
        UciMessage::Position { moves, .. } => Some(moves),
        _ => None,
    }
}

pub fn read_move(word: &str) -> Option<UciMove> {
    read_moves(word).filter(|moves| moves.len() == 1)?.pop()
}

/// The legal move that the crate's move stands for, or why there is none.
pub fn resolve(position: &Position, written: UciMove) -> Result<Move, String> {
    let [from, to] = [written.from, written.to]
        .map(|square| Square::at(square.file as u8 - b'a', square.rank - 1));
    let promotion = written.promotion.and_then(UciPiece::as_char).and_then(Role::from_letter);
    position.find_move(from, to, promotion).map_err(|why| why.to_string())
}
